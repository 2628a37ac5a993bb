//! `vpt why`.

use anyhow::Result;

use crate::advice::{Advice, Question};
use crate::base::consent::Consent;
use crate::base::diagnostic::shrink;
use crate::cli::args::{PlaceOptions, WhyArgs};
use crate::cli::config::Config;
use crate::cli::inputs::{default_dir, keep_apart, read_project};
use crate::passes::Driver;
use crate::store::{Cache, DiskShelf, Workspace};
use crate::{place, report};

pub fn run(WhyArgs { name, dir, settings: flags }: &WhyArgs) -> Result<()> {
    let dir = dir.as_deref().unwrap_or_else(|| default_dir());
    let workspace = Workspace::open(dir, &Cache::default())?;
    let (mut input, _) = workspace.unplaced()?;
    let mut config = Config::load(&PlaceOptions { settings: flags.clone(), ..PlaceOptions::default() }, dir, &input)?;
    // A placed directory is explained as it was placed, whatever flags that took, unless a file of settings is named.
    if let (Some(settings), None) = (workspace.place_settings(), &flags.config) {
        let given = std::mem::replace(&mut config.settings, settings);
        if flags.plan.is_some() {
            config.settings.planned_moves = given.planned_moves;
        }
        flags.overrule(&mut config.settings)?;
    }
    let stand_ins = input.values().filter(|file| file.is_stand_in).count();
    if stand_ins > 0 {
        shrink::explained_as_shrunk(stand_ins).print();
        config.settings.lossy = Consent::No;
    }
    if let Some(plan) = &config.plan {
        keep_apart(dir, &plan.path, &mut input)?;
    }
    let project = read_project(dir, &mut input, config.destination.out.as_deref(), config.manifest.as_deref())?;
    // Limits go unchecked: a main package that is too large is the usual reason to ask.
    let cache = &place::Cache::new(DiskShelf::default());
    let driver = Driver { chosen: &config.passes(), settings: &config.settings, cache };
    driver.run(&project, |placement, _| {
        let advise = |question: &Question<'_>| Advice::of(&placement, &project, &driver, Some(question));
        report::print(&report::why::why(&placement, name, advise)?)
    })
}
