//! `vpt place`.

use anyhow::Result;

use crate::cli::PlaceArgs;
use crate::diagnostic::Diagnostic;
use crate::place::{self, Settings};
use crate::project::Project;
use crate::store::{Stage, Workspace};
use crate::{host, report};

pub fn run(args: &PlaceArgs) -> Result<()> {
    let settings = Settings { budget: args.budget.unwrap_or(host::DEFAULT_BUDGET), target: args.target.unwrap_or_default() };
    let workspace = Workspace::open(&args.dir, args.out.as_deref())?;
    let on_disk = workspace.read()?;
    let mut input = Stage::Place.undo(&on_disk)?;
    let project = Project::read(&args.dir, &input, args.manifest.as_deref())?;
    let mut placement = place::place(&project, &settings)?;
    placement.check(&settings)?;
    if !args.dry_run {
        let output = placement.take_output(&mut input);
        workspace.write(Stage::Place, &on_disk, &input, output)?;
    }
    placement.warnings.iter().for_each(Diagnostic::print);
    report::print(&report::summary::summary(&placement))
}
