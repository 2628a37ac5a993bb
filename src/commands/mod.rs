//! One module for each command: read the input, do the work, write and report.

mod collect;
pub mod entries;
pub mod hotcode;
pub mod place;
pub mod why;

use std::path::Path;

/// The build to answer questions about, when none is named.
fn default_dir() -> &'static Path {
    Path::new(if Path::new("dist").is_dir() { "dist" } else { "." })
}
