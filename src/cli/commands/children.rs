//! `vpt sass`: the process in which `vpt place` has Sass compiled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;

use crate::place::preprocessor::{Reply, Request};
use crate::report;
use crate::syntax::style::sass;

/// For one sheet. The largest style kits take less than a second.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub fn run() -> Result<()> {
    for line in std::io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let (finished, end) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if end.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(1);
            }
        });
        let entry = request.entry.clone();
        let reply: Reply = sass::compile(&entry, &request.decoded_files()?);
        drop(finished);
        report::print(&(serde_json::to_string(&reply)? + "\n"))?;
    }
    Ok(())
}
