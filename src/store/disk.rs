//! The steps that change the disk, made to outlast a loss of power and a file that is briefly held open.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::base::file::Access;

/// The pauses between tries, about a second in all.
const RETRY_MILLISECONDS: [u64; 7] = [10, 20, 40, 80, 160, 320, 400];

/// Windows's ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
const HELD_OPEN: [i32; 2] = [32, 33];

/// macOS's ENOTSUP. No call on a file gives this number on Linux.
const APPLE_NOT_SUPPORTED: i32 = 45;

/// Its bytes have left the system's cache when this returns. Its name lasts once the directory is flushed.
pub fn write(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let mut file = creation(access).write(true).create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    ignore_unsupported(flush(&file))
}

#[cfg(unix)]
fn creation(Access { is_executable, withheld }: Access) -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    let mode = if is_executable { 0o777 } else { 0o666 };
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode & !withheld);
    options
}

#[cfg(not(unix))]
fn creation(_: Access) -> fs::OpenOptions {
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
    ignore_missing(ignore_unsupported(fs::File::open(dir).and_then(|dir| dir.sync_all())))
}

/// Network and foreign file systems lack some calls. For SMB and NTFS, macOS says so by a code that Rust does not class.
pub fn ignore_unsupported(result: io::Result<()>) -> io::Result<()> {
    let is_unsupported = |cause: &io::Error| {
        matches!(cause.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported)
            || (cfg!(unix) && cause.raw_os_error() == Some(APPLE_NOT_SUPPORTED))
    };
    result.or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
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
