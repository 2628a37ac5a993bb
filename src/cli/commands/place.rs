//! `vpt place`.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::inputs::{open_target, read_project};
use crate::base::diagnostic::{self, Diagnostic, files};
use crate::base::tree::Tree;
use crate::cli::args::PlaceArgs;
use crate::cli::config::Config;
use crate::cli::watch::Watcher;
use crate::place::{self, Placement};
use crate::report;
use crate::report::plan::Plan;
use crate::store::{self, Stage, Workspace};

pub fn run(args @ PlaceArgs { dir, options }: &PlaceArgs) -> Result<()> {
    // The directory may not be there yet, so this first look at the settings does without it.
    let config = Config::load(options, dir, &Tree::default());
    if options.watch || config.as_ref().is_ok_and(|config| config.destination.is_live) {
        return watch(args, &config?);
    }
    place_once(args, &mut History::default()).map(drop)
}

/// What one rebuild of `--watch` leaves for the next.
#[derive(Default)]
struct History {
    place: place::Cache,
    files: store::Cache,
    /// The identities of the last success's warnings. `None` before the first.
    warnings: Option<BTreeSet<String>>,
}

fn watch(args: &PlaceArgs, config: &Config) -> Result<()> {
    config.destination.out.as_ref().ok_or_else(diagnostic::place::watch_needs_out)?;
    config.destination.check(&args.dir)?;
    let mut watcher = Watcher::new(&args.dir, &config.path, config.destination.out.iter().chain(&config.report))?;
    let mut history =
        History { place: place::Cache::remembering(), files: store::Cache::remembering(), warnings: None };
    loop {
        let started = Instant::now();
        let outcome = place_once(args, &mut history);
        history.place.sweep(outcome.is_err());
        history.files.sweep(outcome.is_err());
        match outcome {
            Ok(_) if config.quiet || config.json => {}
            Ok(changed) => {
                let elapsed = started.elapsed().as_secs_f64() * 1000.0;
                let dir = args.dir.display();
                report::print(&format!("Placed in {elapsed:.1} ms. Files changed: {changed}. Watching {dir}\n"))?;
            }
            Err(error) => diagnostic::print_error(&error),
        }
        watcher.wait()?;
    }
}

/// Returns how many files changed.
fn place_once(PlaceArgs { dir, options }: &PlaceArgs, history: &mut History) -> Result<usize> {
    let workspace = Workspace::open(dir, &history.files)?;
    let (mut input, undone) = workspace.unplaced()?;
    let config = Config::load(options, dir, &input)?;
    let target = open_target(workspace, &input, &config.destination, &history.files)?;
    keep_report_apart(dir, &config, &mut input)?;

    let mut project = read_project(dir, &mut input, config.destination.out.as_deref(), config.manifest.as_deref())?;
    project.bystanders = target.bystanders()?.subtree(&project.tools.app_root);
    let placement = place::place(&project, &config.settings, &history.place)?;
    // The reports come before the limits, since they show what to do about a refusal.
    write_reports(&placement, &config)?;
    placement.diagnostics.check()?;

    let output = placement.whole_output(&mut input, &config.settings)?;
    let changed = target.write(Stage::Place, &input, output)?;
    history.place.earlier = placement.to_earlier();
    let warnings: Vec<_> = undone.into_iter().chain(placement.diagnostics.warnings()).collect();
    let told = history.warnings.replace(warnings.iter().map(Diagnostic::identity).collect());
    let is_news = |warning: &&Diagnostic| told.as_ref().is_none_or(|told| !told.contains(&warning.identity()));
    warnings.iter().filter(is_news).for_each(Diagnostic::print);
    if told.is_none() && !config.quiet && !config.json {
        report::print(&report::summary::summary(&placement))?;
    }
    Ok(changed)
}

/// The report names source files, so it must not lie where it could ship, or be read as input next time.
fn keep_report_apart(dir: &Path, config: &Config, input: &mut Tree) -> Result<()> {
    let Some(report) = &config.report else { return Ok(()) };
    let shipped = config.destination.out.as_deref().unwrap_or(dir);
    if store::real_path(report)?.starts_with(store::real_path(shipped)?) {
        return Err(files::report_inside(report, shipped).into());
    }
    if let Some(name) = store::name_within(dir, report)? {
        input.remove(&name);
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
