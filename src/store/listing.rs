//! Which files of a directory are its content.

use std::fs::{DirEntry, FileType};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::read::{read_file, read_files};
use super::record::Stage;
use super::{Cache, journal};
use crate::base::diagnostic::files;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::{PRIVATE_PROJECT_FILE, PROJECT_FILE};

const MAX_FILES: usize = 200_000;

/// A directory that has one of these has been written by vpt.
const OUTPUT_SIGNS: [&str; 3] = [Stage::Place.record_name(), Stage::Hotcode.record_name(), journal::STAGING];

pub fn read_tree(dir: &Path, cache: &Cache) -> Result<Tree> {
    read_files(dir, Listing::of(dir)?.files, &cache.files)
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    /// The directories that vpt has written, whose files are not listed.
    pub outputs: Vec<String>,
}

impl Listing {
    /// Refuses if they are too many.
    pub fn of(dir: &Path) -> Result<Self> {
        if !dir.is_dir() {
            return Err(files::cannot_read(dir, &io::Error::other(tr!("it is not a directory"))).into());
        }
        Walk { root: dir, app_root: app_root(dir).as_deref(), count: AtomicUsize::new(0) }.list("")
    }
}

/// Lists directories in parallel, since that is a good part of a rebuild.
struct Walk<'a> {
    root: &'a Path,
    app_root: Option<&'a Path>,
    count: AtomicUsize,
}

impl Walk<'_> {
    /// `name` is that of a directory, from the root.
    fn list(&self, name: &str) -> Result<Listing> {
        let dir = self.root.join(name);
        let entries = std::fs::read_dir(&dir).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|cause| files::cannot_read(&dir, &cause))?;
        let has_sign = entries.iter().map(DirEntry::file_name).any(|own| OUTPUT_SIGNS.iter().any(|sign| own == *sign));
        if has_sign && !name.is_empty() && Some(&*dir) != self.app_root {
            return Ok(Listing { files: Vec::new(), outputs: vec![name.to_owned()] });
        }
        let (mut listing, mut below) = (Listing::default(), Vec::new());
        for entry in entries.iter().filter(|entry| is_content(entry)) {
            let own = entry.file_name().into_string().map_err(|_| files::name_not_unicode(&entry.path()))?;
            match self.kind_of(name, entry)? {
                Some(kind) if kind.is_dir() => below.push(path::under(name, &own)),
                Some(kind) if kind.is_file() => listing.files.push(path::under(name, &own)),
                _ => {}
            }
        }
        if self.count.fetch_add(listing.files.len(), Ordering::Relaxed) + listing.files.len() > MAX_FILES {
            return Err(files::too_many_files(self.root, MAX_FILES).into());
        }
        for inner in Vec::from_par_iter(below.par_iter().map(|name| self.list(name))) {
            let Listing { files, outputs } = inner?;
            listing.files.extend(files);
            listing.outputs.extend(outputs);
        }
        Ok(listing)
    }

    /// What an entry of the directory `parent` is, or leads to. Editors lock a file with a link that leads nowhere.
    fn kind_of(&self, parent: &str, entry: &DirEntry) -> Result<Option<FileType>> {
        let kind = entry.file_type().map_err(|cause| files::cannot_read(&entry.path(), &cause))?;
        if !kind.is_symlink() {
            return Ok(Some(kind));
        }
        let Ok(target) = dunce::canonicalize(entry.path()) else { return Ok(None) };
        let mut way = std::iter::once(parent).chain(path::ancestors(parent));
        if way.any(|dir| dunce::canonicalize(self.root.join(dir)).is_ok_and(|dir| dir == target)) {
            return Err(
                files::cannot_read(&entry.path(), &io::Error::other(tr!("it is a link that makes a loop"))).into()
            );
        }
        Ok(Some(target.metadata().map_err(|cause| files::cannot_read(&entry.path(), &cause))?.file_type()))
    }
}

fn is_content(entry: &DirEntry) -> bool {
    match entry.file_name().to_str() {
        Some(".git" | journal::STAGING) => false,
        Some("node_modules") => !is_installed(&entry.path()),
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
    OUTPUT_SIGNS.iter().any(|name| dir.join(name).exists())
}

/// The directory that the project file in `dir` names as the app, which is read even if vpt has written there.
fn app_root(dir: &Path) -> Option<std::path::PathBuf> {
    let file = read_file(&dir.join(PROJECT_FILE)).ok()?;
    let json: serde_json::Value = serde_json::from_str(file.text("").ok()?).ok()?;
    Some(dir.join(path::join("", json["miniprogramRoot"].as_str()?)?))
}

/// Whether `out`, which lies in `dir`, holds nothing of the app's.
pub(super) fn is_kept_apart(dir: &Path, out: &Path) -> bool {
    let is_no_content =
        |entry: walkdir::DirEntry| entry.file_type().is_dir() || is_litter(&entry.file_name().to_string_lossy());
    let is_empty = || WalkDir::new(out).into_iter().flatten().all(is_no_content);
    app_root(dir).as_deref() != Some(out) && (is_output(out) || is_empty())
}

/// What a file manager, git or DevTools leaves in a directory that is otherwise empty.
fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", PRIVATE_PROJECT_FILE].contains(&name)
}
