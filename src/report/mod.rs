//! What vpt tells of a placing.

mod assets;
pub mod diff;
mod explain;
pub mod hotcode;
pub mod html;
mod imports;
mod libraries;
mod moves;
mod names;
mod pages;
mod parts;
pub mod plan;
mod shrunk;
mod sources;
pub mod summary;
mod table;
mod threads;
pub mod why;

use std::io::{ErrorKind, Write};

/// Writes to standard output, in colour if that is a terminal. A reader that has gone away is no error.
pub fn print(text: &str) -> anyhow::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}
