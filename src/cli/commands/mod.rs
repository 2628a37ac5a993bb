//! One module for each command: read the input, do the work, write and report.

mod collect;
pub mod entries;
pub mod hotcode;
mod inputs;
pub mod place;
pub mod plugin;
pub mod restore;
pub mod sass;
pub mod why;
