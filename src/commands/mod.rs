//! One module for each command: read the input, do the work, write and report.

pub mod entries;
pub mod place;
pub mod why;
