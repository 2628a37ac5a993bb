//! Reads files and directories into memory.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::journal;
use crate::base::diagnostic::{Diagnostic, files};
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::tree::Tree;

const MAX_FILES: usize = 200_000;
const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// That of FAT, the coarsest in use.
const CLOCK_RESOLUTION: std::time::Duration = std::time::Duration::from_secs(2);

/// What package managers leave in a `node_modules` that they installed, as opposed to one that a bundler wrote.
const INSTALL_MARKERS: [&str; 4] = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

pub fn read_file(path: &Path) -> Result<File, Diagnostic> {
    let cannot_read = |cause| files::cannot_read(path, &cause);
    let size = path.metadata().map_err(cannot_read)?.len();
    if size > MAX_FILE_BYTES {
        return Err(files::too_large(&path.display().to_string(), MAX_FILE_BYTES));
    }
    // A device or a pipe has no size to go by, so the reading has a limit too.
    read_stream(std::fs::File::open(path).map_err(cannot_read)?, size as usize, path)
}

/// Does not read a file again whose size and time are the same, once that time is too old to hide a second write.
pub fn read_remembered(path: &Path, memo: &Memo<Result<File, Diagnostic>>) -> Result<File, Diagnostic> {
    let stamp = path.metadata().ok().and_then(|found| Some((found.len(), found.modified().ok()?, change_time(&found))));
    match stamp.filter(|(_, modified, _)| modified.elapsed().is_ok_and(|age| age > CLOCK_RESOLUTION)) {
        Some(stamp) => memo.get((path, stamp), || read_file(path)),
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

pub fn read_tree(dir: &Path, memo: &Memo<Result<File, Diagnostic>>) -> Result<Tree> {
    let names = list(dir)?;
    let read = |name: String| Ok((read_remembered(&dir.join(&name), memo)?, name));
    let files: Vec<Result<_, Diagnostic>> = names.into_par_iter().map(read).collect();
    let tree: Tree = files.into_iter().map(|read| read.map(|(file, name)| (name, file))).collect::<Result<_, _>>()?;
    tree.check_letter_case()?;
    Ok(tree)
}

/// The names of the files under `dir`, refused before any is read if they are too many or too large.
fn list(dir: &Path) -> Result<Vec<String>> {
    if !dir.is_dir() {
        return Err(files::cannot_read(dir, &"it is not a directory").into());
    }
    let (mut names, mut total) = (Vec::new(), 0);
    for entry in WalkDir::new(dir).follow_links(true).min_depth(1).into_iter().filter_entry(is_content) {
        let entry = entry.map_err(|cause| files::cannot_read(cause.path().unwrap_or(dir), &cause))?;
        if !entry.file_type().is_file() {
            continue;
        }
        let segments: Option<Vec<_>> = entry.path().strip_prefix(dir)?.iter().map(|name| name.to_str()).collect();
        let name = segments.ok_or_else(|| files::name_not_unicode(entry.path()))?.join("/");
        let size = entry.metadata().map_err(|cause| files::cannot_read(entry.path(), &cause))?.len();
        total += size;
        if size > MAX_FILE_BYTES {
            return Err(files::too_large(&name, MAX_FILE_BYTES).into());
        } else if total > MAX_TOTAL_BYTES {
            return Err(files::too_large(&dir.display().to_string(), MAX_TOTAL_BYTES).into());
        } else if names.len() == MAX_FILES {
            return Err(files::too_many_files(dir, MAX_FILES).into());
        }
        names.push(name);
    }
    Ok(names)
}

/// A copy may keep the time of its source, but on Unix it cannot keep this one.
#[cfg(unix)]
fn change_time(found: &std::fs::Metadata) -> (i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (found.ctime(), found.ctime_nsec())
}

#[cfg(not(unix))]
fn change_time(found: &std::fs::Metadata) -> Option<std::time::SystemTime> {
    found.created().ok()
}

fn is_content(entry: &DirEntry) -> bool {
    match entry.file_name().to_str() {
        Some(".git" | journal::STAGING) => false,
        Some("node_modules") => !INSTALL_MARKERS.iter().any(|marker| entry.path().join(marker).exists()),
        _ => true,
    }
}
