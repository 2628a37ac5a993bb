//! What vpt tells of a placing.

pub mod summary;

use std::io::{ErrorKind, Write};

/// Writes to standard output, in colour if that is a terminal. A reader that has gone away is no error.
pub fn print(text: &str) -> anyhow::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}
