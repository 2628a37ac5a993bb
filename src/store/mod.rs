//! Directories on disk: reading one whole, undoing what vpt did to it, and writing one safely.

mod delta;
mod journal;
mod lock;
mod read;
mod record;
mod write;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use read::{read_file, read_stream, read_tree};
pub use record::Stage;

use crate::base::diagnostic::{Diagnostic, files};
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::output::Output;
use crate::base::tree::Tree;
use lock::DirLock;

/// What one rebuild of `--watch` keeps for the next. The default keeps nothing.
#[derive(Default)]
pub struct Cache {
    files: Memo<Result<File, Diagnostic>>,
    deltas: Memo<String>,
}

impl Cache {
    pub fn remembering() -> Self {
        Self { files: Memo::remembering(), deltas: Memo::remembering() }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.files.sweep(failed);
        self.deltas.sweep(failed);
    }
}

#[derive(Default)]
pub struct Destination {
    /// `None` for in place.
    pub out: Option<PathBuf>,
    /// Whether to stop after the checks.
    pub dry_run: bool,
    /// Whether DevTools has it open, and would start afresh if app.json went away for a moment.
    pub is_live: bool,
}

impl Destination {
    /// Refuses to write where that could harm the input `dir`.
    pub fn check(&self, dir: &Path) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let (real_dir, real_out) = (real_path(dir)?, real_path(out)?);
        if real_dir.starts_with(&real_out) {
            return Err(files::overlap(dir, out).into());
        } else if real_out.starts_with(&real_dir) && !read::is_kept_apart(&real_dir, &real_out) {
            return Err(files::out_is_input(out).into());
        }
        Ok(())
    }
}

/// The directory that a command reads, held against other runs until the command has written.
pub struct Workspace {
    dir: PathBuf,
    /// The directory as it is.
    pub on_disk: Tree,
    lock: DirLock,
}

impl Workspace {
    /// Waits for any other run on `dir`, and finishes one that was interrupted.
    pub fn open(dir: &Path) -> Result<Self> {
        Self::reopen(dir, &Cache::default())
    }

    pub fn reopen(dir: &Path, cache: &Cache) -> Result<Self> {
        let lock = DirLock::acquire(dir)?;
        journal::recover(dir)?;
        Ok(Self { dir: dir.to_owned(), on_disk: read_tree(dir, &cache.files)?, lock })
    }

    /// Writes `output`, which `stage` made from `input`. Returns how many files changed.
    pub fn write(
        self,
        destination @ Destination { out, dry_run, .. }: &Destination,
        stage: Stage,
        input: &Tree,
        output: Output,
        cache: &Cache,
    ) -> Result<usize> {
        let files = write::with_record(output, stage, input, &cache.deltas)?;
        let Some(out) = out else { return write::write_in_place(&self.dir, &self.on_disk, &files, *dry_run) };
        // Never hold two locks: two runs in opposite directions would wait for each other.
        drop(self.lock);
        write::write_elsewhere(out, &files, destination, cache)
    }
}

/// Where `path` really is, or will be once its missing directories exist.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|cause| files::cannot_read(path, &cause))?;
    let mut real = PathBuf::new();
    for component in absolute.components() {
        if component == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        if real.has_root() {
            real = dunce::canonicalize(&real).unwrap_or(real);
        }
    }
    Ok(real)
}

/// The path of `file` from `dir`, with `/`, if it lies there.
pub fn name_within(dir: &Path, file: &Path) -> Result<Option<String>> {
    let inside = real_path(file)?.strip_prefix(real_path(dir)?).map(relative_path::RelativePathBuf::from_path);
    Ok(inside.ok().and_then(Result::ok).map(relative_path::RelativePathBuf::into_string))
}

/// Whether `path` is a file that [`write_file`] is about to rename.
pub fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "vpt-draft")
}

/// Holds back other runs that would read and then replace the file at `path`.
pub fn lock_for_update(path: &Path) -> Result<impl Sized> {
    let dir = real_path(path)?.parent().map(Path::to_owned).unwrap_or_default();
    std::fs::create_dir_all(&dir).map_err(|cause| files::cannot_write(&dir, &cause))?;
    DirLock::acquire(&dir)
}

/// Replaces one file so that a reader sees the old content or the new, never a part.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        let mut draft = path.as_os_str().to_owned();
        draft.push(format!(".{}.vpt-draft", std::process::id()));
        std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, path)).inspect_err(|_| {
            let _ = std::fs::remove_file(&draft);
        })
    };
    Ok(write().map_err(|cause| files::cannot_write(path, &cause))?)
}

/// Whether a path from one of vpt's own records stays below the directory on every platform.
fn is_contained(file: &str) -> bool {
    let is_plain = |component| matches!(component, std::path::Component::Normal(_));
    !file.is_empty() && Path::new(file).components().all(is_plain)
}
