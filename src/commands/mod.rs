//! One module for each command: read the input, do the work, write and report.

pub mod place;
