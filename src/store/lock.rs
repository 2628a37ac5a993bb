//! Keeps two runs from working on one directory at once. The system frees the lock when a process dies.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::files;

pub struct DirLock {
    _handle: File,
}

impl DirLock {
    pub fn acquire(dir: &Path) -> Result<Self> {
        let handle = handle_for(dir).map_err(|cause| files::cannot_read(dir, &cause))?;
        // Some network file systems have no locks.
        super::disk::ignore_unsupported(handle.lock()).map_err(|cause| files::cannot_write(dir, &cause))?;
        Ok(Self { _handle: handle })
    }
}

#[cfg(unix)]
fn handle_for(dir: &Path) -> io::Result<File> {
    File::open(dir)
}

/// Windows cannot lock a directory, so a file named after it stands in.
#[cfg(not(unix))]
fn handle_for(dir: &Path) -> io::Result<File> {
    let name = xxhash_rust::xxh3::xxh3_64(dunce::canonicalize(dir)?.as_os_str().as_encoded_bytes());
    let stand_in = std::env::temp_dir().join(format!("vpt-{name:016x}.lock"));
    File::options().create(true).write(true).truncate(false).open(stand_in)
}
