//! `vpt place`.

use anyhow::Result;

use crate::cli::PlaceArgs;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::place;
use crate::project::Project;
use crate::report;
use crate::store::{Stage, Workspace};

pub fn run(PlaceArgs { dir, options }: &PlaceArgs) -> Result<()> {
    let workspace = Workspace::open(dir)?;
    let mut input = Stage::Place.undo(&workspace.on_disk)?;
    let config = Config::load(options, dir, &input)?;
    workspace.check(&config.destination)?;
    let project = Project::read(dir, &input, &config)?;
    let mut placement = place::place(&project, &config.settings)?;
    placement.check(&config.settings)?;
    let output = placement.take_output(&mut input)?;
    workspace.write(&config.destination, Stage::Place, &input, output)?;
    placement.warnings.iter().for_each(Diagnostic::print);
    report::print(&report::summary::summary(&placement))
}
