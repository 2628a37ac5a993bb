//! The steps that change the disk, made to outlast a loss of power and a file that is briefly held open.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// The pauses between tries, about a second in all.
const RETRY_MILLISECONDS: [u64; 7] = [10, 20, 40, 80, 160, 320, 400];

/// Windows's ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
const HELD_OPEN: [i32; 2] = [32, 33];

/// Its bytes have left the system's cache when this returns. Its name lasts once the directory is flushed.
pub fn write(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    let mut file = creation(is_executable).write(true).create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    flush(&file)
}

#[cfg(unix)]
fn creation(is_executable: bool) -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });
    options
}

#[cfg(not(unix))]
fn creation(_is_executable: bool) -> fs::OpenOptions {
    fs::OpenOptions::new()
}

/// On macOS `sync_all` empties the drive's whole cache, which is slow, and [`flush_dir`] does that once for all files.
#[cfg(target_vendor = "apple")]
fn flush(file: &fs::File) -> io::Result<()> {
    Ok(rustix::fs::fsync(file)?)
}

#[cfg(not(target_vendor = "apple"))]
fn flush(file: &fs::File) -> io::Result<()> {
    file.sync_all()
}

/// Makes the names in `dir` last. Windows cannot be asked to, and nor can some network file systems.
pub fn flush_dir(dir: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match fs::File::open(dir).and_then(|dir| dir.sync_all()) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        result => ignore_missing(result),
    }
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

pub fn remove(file: &Path) -> io::Result<()> {
    ignore_missing(patiently(|| fs::remove_file(file)))
}

pub fn remove_all(dir: &Path) -> io::Result<()> {
    patiently(|| fs::remove_dir_all(dir))
}

pub fn ignore_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// On Windows, and on its drives under WSL, DevTools and virus scanners hold a file open for a moment.
fn patiently(step: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let is_held = |cause: &io::Error| {
        matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
            || (cfg!(windows) && cause.raw_os_error().is_some_and(|code| HELD_OPEN.contains(&code)))
    };
    for pause in RETRY_MILLISECONDS {
        match step() {
            Err(cause) if is_held(&cause) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    step()
}
