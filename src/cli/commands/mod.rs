//! One module for each command: read the input, do the work, write and report.

pub mod children;
mod collect;
pub mod diff;
pub mod entries;
pub mod hotcode;
pub mod place;
pub mod plugin;
pub mod restore;
pub mod verify;
pub mod why;
