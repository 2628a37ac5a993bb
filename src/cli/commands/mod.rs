//! One module for each command: read the input, do the work, write and report.

mod collect;
pub mod entries;
pub mod hotcode;
pub mod place;
pub mod why;

use std::path::Path;

use anyhow::Result;

use crate::base::tree::Tree;
use crate::hotcode::build::Build;
use crate::hotcode::profile::Profile;
use crate::store::{self, Stage};

/// The build to answer questions about, when none is named.
fn default_dir() -> &'static Path {
    Path::new(if Path::new("dist").is_dir() { "dist" } else { "." })
}

/// Undoes both halves of vpt, so that any command can follow any other in one directory.
fn read_build(on_disk: &Tree) -> Result<Build> {
    Build::new(Stage::Hotcode.undo(&Stage::Place.undo(on_disk)?)?)
}

fn read_profile(path: &Path) -> Result<Profile> {
    Profile::parse(&path.display().to_string(), &store::read_file(path)?)
}
