//! `vpt why`.

use std::path::Path;

use anyhow::Result;

use super::inputs::{default_dir, read_project};
use crate::base::consent::Consent;
use crate::base::diagnostic::shrink;
use crate::cli::args::PlaceOptions;
use crate::cli::config::Config;
use crate::passes::Driver;
use crate::store::{Cache, DiskShelf, Workspace};
use crate::{place, report};

pub fn run(name: &str, dir: Option<&Path>, manifest: Option<&Path>) -> Result<()> {
    let dir = dir.unwrap_or_else(|| default_dir());
    let workspace = Workspace::open(dir, &Cache::default())?;
    let (mut input, _) = workspace.unplaced()?;
    let mut config =
        Config::load(&PlaceOptions { manifest: manifest.map(Path::to_owned), ..PlaceOptions::default() }, dir, &input)?;
    // A placed directory is explained as it was placed, whatever flags that took.
    if let Some(settings) = workspace.place_settings() {
        config.settings = settings;
    }
    let stand_ins = input.values().filter(|file| file.is_stand_in).count();
    if stand_ins > 0 {
        shrink::explained_as_shrunk(stand_ins).print();
        config.settings.lossy = Consent::No;
    }
    let project = read_project(dir, &mut input, config.destination.out.as_deref(), config.manifest.as_deref())?;
    // Limits go unchecked: a main package that is too large is the usual reason to ask.
    let cache = &place::Cache::new(DiskShelf::default());
    let driver = Driver { chosen: &config.passes(), settings: &config.settings, cache };
    driver.run(&project, |placement, _| {
        let placement = driver.try_libraries(&project, placement, Some(&name.replace('\\', "/")));
        report::print(&report::why::why(&placement, &config.settings, name)?)
    })
}
