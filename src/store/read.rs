//! Reads files and directories into memory.

use std::fs::Metadata;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, files};
use crate::base::file::{Access, File};
use crate::base::memo::Memo;
use crate::base::tree::Tree;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// That of FAT, the coarsest in use.
const CLOCK_RESOLUTION: std::time::Duration = std::time::Duration::from_secs(2);

pub fn read_file(path: &Path) -> Result<File, Diagnostic> {
    let cannot_read = |cause| files::cannot_read(path, &cause);
    let metadata = path.metadata().map_err(cannot_read)?;
    let size = metadata.len();
    if size > MAX_FILE_BYTES {
        return Err(files::too_large(&path.display().to_string(), MAX_FILE_BYTES));
    }
    // A device or a pipe has no size to go by, so the reading has a limit too.
    let mut file = read_stream(std::fs::File::open(path).map_err(cannot_read)?, size as usize, path)?;
    file.access = access(&metadata);
    Ok(file)
}

/// Does not read a file again whose size and time are the same, once that time is too old to hide a second write.
fn read_remembered(path: &Path, found: &Metadata, memo: &Memo<Result<File, Diagnostic>>) -> Result<File, Diagnostic> {
    match found.modified().ok().filter(|modified| modified.elapsed().is_ok_and(|age| age > CLOCK_RESOLUTION)) {
        Some(modified) => memo.get((path.as_os_str(), found.len(), modified, change_time(found)), || read_file(path)),
        None => read_file(path),
    }
}

/// Reads a stream, which `name` stands for in messages.
pub fn read_stream(stream: impl Read, expected: usize, name: &Path) -> Result<File, Diagnostic> {
    let mut bytes = Vec::with_capacity(expected);
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| files::cannot_read(name, &cause))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(files::too_large(&name.display().to_string(), MAX_FILE_BYTES))
    } else {
        Ok(File::new(bytes))
    }
}

/// Refuses before any file is read if they are too large.
pub fn read_files(dir: &Path, names: Vec<String>, memo: &Memo<Result<File, Diagnostic>>) -> Result<Tree> {
    let look = |name: String| {
        let path = dir.join(&name);
        match path.metadata().map_err(|cause| files::cannot_read(&path, &cause))? {
            found if found.len() > MAX_FILE_BYTES => Err(files::too_large(&name, MAX_FILE_BYTES)),
            found => Ok((name, path, found)),
        }
    };
    let listed = Vec::from_par_iter(names.into_par_iter().map(look)).into_iter().collect::<Result<Vec<_>, _>>()?;
    if listed.iter().map(|(_, _, found)| found.len()).sum::<u64>() > MAX_TOTAL_BYTES {
        return Err(files::too_large(&dir.display().to_string(), MAX_TOTAL_BYTES).into());
    }
    let files = listed.into_par_iter().map(|(name, path, found)| Ok((name, read_remembered(&path, &found, memo)?)));
    let tree: Tree = Vec::from_par_iter(files).into_iter().collect::<Result<_, Diagnostic>>()?;
    tree.check_letter_case()?;
    Ok(tree)
}

#[cfg(unix)]
fn access(found: &Metadata) -> Access {
    let mode = std::os::unix::fs::MetadataExt::mode(found);
    let of_group = if mode & 0o040 == 0 { 0o070 } else { 0 };
    let of_others = if mode & 0o004 == 0 { 0o007 } else { 0 };
    Access { is_executable: mode & 0o100 != 0, withheld: of_group | of_others }
}

#[cfg(not(unix))]
fn access(_: &Metadata) -> Access {
    Access::default()
}

/// A copy may keep the time of its source, but on Unix it cannot keep this one.
#[cfg(unix)]
fn change_time(found: &Metadata) -> (i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (found.ctime(), found.ctime_nsec())
}

#[cfg(not(unix))]
fn change_time(found: &Metadata) -> Option<std::time::SystemTime> {
    found.created().ok()
}
