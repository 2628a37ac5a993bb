//! `vpt place`.

use std::path::Path;

use anyhow::Result;

use crate::cli::PlaceArgs;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, files};
use crate::place::{self, Placement};
use crate::project::Project;
use crate::report;
use crate::report::plan::Plan;
use crate::store::{self, Stage, Workspace};

pub fn run(PlaceArgs { dir, options }: &PlaceArgs) -> Result<()> {
    let workspace = Workspace::open(dir)?;
    let mut input = Stage::Place.undo(&workspace.on_disk)?;
    let config = Config::load(options, dir, &input)?;
    workspace.check(&config.destination)?;
    check_report_path(dir, &config)?;

    let project = Project::read(dir, &mut input, config.destination.out.as_deref(), config.manifest.as_deref())?;
    let mut placement = place::place(&project, &config.settings)?;
    // The reports come before the limits, since they show what to do about a refusal.
    let verdict = placement.check(&config.settings);
    write_reports(&placement, &config)?;
    verdict?;

    let output = placement.take_output(&mut input, &config.settings)?;
    workspace.write(&config.destination, Stage::Place, &input, output)?;
    placement.warnings.iter().for_each(Diagnostic::print);
    if config.quiet || config.json { Ok(()) } else { report::print(&report::summary::summary(&placement)) }
}

/// The report names source files, so it must not lie where it could ship, or be read as input next time.
fn check_report_path(dir: &Path, config: &Config) -> Result<()> {
    let Some(report) = &config.report else { return Ok(()) };
    for shipped in std::iter::once(dir).chain(config.destination.out.as_deref()) {
        if store::real_path(report)?.starts_with(store::real_path(shipped)?) {
            return Err(files::report_inside(report, shipped).into());
        }
    }
    Ok(())
}

fn write_reports(placement: &Placement<'_>, config: &Config) -> Result<()> {
    if !config.json && config.report.is_none() {
        return Ok(());
    }
    let plan = Plan::of(placement, config.settings.budget);
    if let Some(file) = &config.report {
        store::write_file(file, report::html::page(&plan)?.as_bytes())?;
    }
    if config.json { report::print(&(serde_json::to_string_pretty(&plan)? + "\n")) } else { Ok(()) }
}
