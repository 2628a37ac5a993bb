//! Directories on disk: reading one whole, undoing what vpt did to it, and writing one safely.

mod disk;
mod journal;
mod listing;
mod lock;
mod merge;
mod original;
mod read;
mod record;
mod shelf;
mod source;
mod target;
mod undo;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::listing::read_tree;
use self::lock::DirLock;
use self::original::Original;
pub use self::read::{read_file, read_stream};
pub use self::record::Stage;
pub use self::shelf::DiskShelf;
pub use self::target::{Destination, Target};
pub use self::undo::OnEdit;
pub use self::workspace::Workspace;
use crate::base::diagnostic::{Diagnostic, files};
use crate::base::file::{Access, File};
use crate::base::memo::Memo;

/// What one rebuild of `--watch` keeps for the next. The default keeps nothing.
#[derive(Default)]
pub struct Cache {
    files: Memo<Result<File, Diagnostic>>,
    originals: Memo<Original>,
}

impl Cache {
    pub fn remembering() -> Self {
        Self { files: Memo::remembering(), originals: Memo::remembering() }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.files.sweep(failed);
        self.originals.sweep(failed);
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
        let draft = Path::new(&draft);
        disk::write(draft, bytes, Access::default()).and_then(|()| disk::rename(draft, path)).inspect_err(|_| {
            let _ = std::fs::remove_file(draft);
        })
    };
    Ok(write().map_err(|cause| files::cannot_write(path, &cause))?)
}

/// Whether a path from one of vpt's own records stays below the directory on every platform.
fn is_contained(file: &str) -> bool {
    let is_plain = |component| matches!(component, std::path::Component::Normal(_));
    !file.is_empty() && Path::new(file).components().all(is_plain)
}
