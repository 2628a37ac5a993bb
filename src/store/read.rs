//! Reads files and directories into memory.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::record::Stage;
use super::{Cache, journal};
use crate::base::diagnostic::{Diagnostic, files};
use crate::base::file::{Access, File};
use crate::base::memo::Memo;
use crate::base::tree::Tree;
use crate::host::{PRIVATE_PROJECT_FILE, PROJECT_FILE};

const MAX_FILES: usize = 200_000;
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
fn read_remembered(path: &Path, memo: &Memo<Result<File, Diagnostic>>) -> Result<File, Diagnostic> {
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

pub fn read_tree(dir: &Path, cache: &Cache) -> Result<Tree> {
    read_files(dir, Listing::of(dir)?.files, &cache.files)
}

pub fn read_files(dir: &Path, names: Vec<String>, memo: &Memo<Result<File, Diagnostic>>) -> Result<Tree> {
    let read = |name: String| Ok((read_remembered(&dir.join(&name), memo)?, name));
    let files: Vec<Result<_, Diagnostic>> = names.into_par_iter().map(read).collect();
    let tree: Tree = files.into_iter().map(|read| read.map(|(file, name)| (name, file))).collect::<Result<_, _>>()?;
    tree.check_letter_case()?;
    Ok(tree)
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    /// The directories that vpt has written, whose files are not listed.
    pub outputs: Vec<String>,
}

impl Listing {
    /// Refuses before any file is read if they are too many or too large.
    pub fn of(dir: &Path) -> Result<Self> {
        if !dir.is_dir() {
            return Err(files::cannot_read(dir, &"it is not a directory").into());
        }
        let app_root = app_root(dir);
        let mut listing = Self::default();
        let mut total = 0;
        let mut entries = WalkDir::new(dir).follow_links(true).min_depth(1).into_iter().filter_entry(is_content);
        while let Some(entry) = entries.next() {
            let entry = match entry {
                // Editors lock a file with a link that leads nowhere.
                Err(cause) if cause.path().is_some_and(|path| path.is_symlink() && !path.exists()) => continue,
                entry => entry.map_err(|cause| files::cannot_read(cause.path().unwrap_or(dir), &cause))?,
            };
            let segments: Option<Vec<_>> = entry.path().strip_prefix(dir)?.iter().map(|name| name.to_str()).collect();
            let name = segments.ok_or_else(|| files::name_not_unicode(entry.path()))?.join("/");
            if entry.file_type().is_dir() && is_output(entry.path()) && Some(entry.path()) != app_root.as_deref() {
                entries.skip_current_dir();
                listing.outputs.push(name);
            } else if entry.file_type().is_file() {
                let size = entry.metadata().map_err(|cause| files::cannot_read(entry.path(), &cause))?.len();
                total += size;
                if size > MAX_FILE_BYTES {
                    return Err(files::too_large(&name, MAX_FILE_BYTES).into());
                } else if total > MAX_TOTAL_BYTES {
                    return Err(files::too_large(&dir.display().to_string(), MAX_TOTAL_BYTES).into());
                } else if listing.files.len() == MAX_FILES {
                    return Err(files::too_many_files(dir, MAX_FILES).into());
                }
                listing.files.push(name);
            }
        }
        Ok(listing)
    }
}

#[cfg(unix)]
fn access(found: &std::fs::Metadata) -> Access {
    let mode = std::os::unix::fs::MetadataExt::mode(found);
    let of_group = if mode & 0o040 == 0 { 0o070 } else { 0 };
    let of_others = if mode & 0o004 == 0 { 0o007 } else { 0 };
    Access { is_executable: mode & 0o100 != 0, withheld: of_group | of_others }
}

#[cfg(not(unix))]
fn access(_: &std::fs::Metadata) -> Access {
    Access::default()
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
        Some("node_modules") => !is_installed(entry.path()),
        _ => true,
    }
}

/// Whether a package manager has filled this `node_modules`, as opposed to a bundler that keeps the paths of modules.
fn is_installed(node_modules: &Path) -> bool {
    const MARKERS: [&str; 4] = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
    let mut packages = WalkDir::new(node_modules).min_depth(1).max_depth(2).into_iter().flatten();
    MARKERS.iter().any(|marker| node_modules.join(marker).exists())
        || packages.any(|package| package.path().join("package.json").exists())
}

fn is_output(dir: &Path) -> bool {
    [Stage::Place.record_name(), Stage::Hotcode.record_name(), journal::STAGING]
        .iter()
        .any(|name| dir.join(name).exists())
}

/// The directory that the project file in `dir` names as the app, which is read even if vpt has written there.
fn app_root(dir: &Path) -> Option<std::path::PathBuf> {
    let file = read_file(&dir.join(PROJECT_FILE)).ok()?;
    let json: serde_json::Value = serde_json::from_str(file.text("").ok()?).ok()?;
    Some(dir.join(crate::base::path::join("", json["miniprogramRoot"].as_str()?)?))
}

/// Whether `out`, which lies in `dir`, holds nothing of the app's.
pub(super) fn is_kept_apart(dir: &Path, out: &Path) -> bool {
    let is_no_content = |entry: DirEntry| entry.file_type().is_dir() || is_litter(&entry.file_name().to_string_lossy());
    let is_empty = || WalkDir::new(out).into_iter().flatten().all(is_no_content);
    app_root(dir).as_deref() != Some(out) && (is_output(out) || is_empty())
}

/// What a file manager, git or DevTools leaves in a directory that is otherwise empty.
fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", PRIVATE_PROJECT_FILE].contains(&name)
}
