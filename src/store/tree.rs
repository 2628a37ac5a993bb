//! A directory's files, held in memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::journal;
use crate::diagnostic::{Diagnostic, Excerpt, files};
use crate::js::Span;
use crate::memo::Memo;
use crate::path;

const MAX_FILES: usize = 200_000;
const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// That of FAT, the coarsest in use.
const CLOCK_RESOLUTION: std::time::Duration = std::time::Duration::from_secs(2);

/// What package managers leave in a `node_modules` that they installed, as opposed to one that a bundler wrote.
const INSTALL_MARKERS: [&str; 4] = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

#[derive(Clone)]
pub struct File {
    /// Text if it is UTF-8, which is checked once.
    content: Arc<Result<String, Vec<u8>>>,
    pub hash: u64,
    /// Recovered from vpt's record, so older than anything that a bundler has written since.
    pub restored: bool,
}

impl File {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
        Self {
            hash,
            content: Arc::new(String::from_utf8(bytes).map_err(std::string::FromUtf8Error::into_bytes)),
            restored: false,
        }
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let cannot_read = |cause| files::cannot_read(path, &cause);
        let size = path.metadata().map_err(cannot_read)?.len();
        if size > MAX_FILE_BYTES {
            return Err(files::too_large(&path.display().to_string(), MAX_FILE_BYTES));
        }
        // A device or a pipe has no size to go by, so the reading has a limit too.
        Self::read_all(std::fs::File::open(path).map_err(cannot_read)?, size as usize, path)
    }

    /// Does not read a file again whose size and time are the same, once that time is too old to hide a second write.
    pub fn read_remembered(path: &Path, memo: &Memo) -> Result<Self, Diagnostic> {
        let stamp =
            path.metadata().ok().and_then(|found| Some((found.len(), found.modified().ok()?, change_time(&found))));
        match stamp.filter(|(_, modified, _)| modified.elapsed().is_ok_and(|age| age > CLOCK_RESOLUTION)) {
            Some(stamp) => memo.get((path, stamp), || Self::read(path)),
            None => Self::read(path),
        }
    }

    /// Reads a stream, which `name` stands for in messages.
    pub fn read_all(stream: impl std::io::Read, expected: usize, name: &Path) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::with_capacity(expected);
        std::io::Read::read_to_end(&mut stream.take(MAX_FILE_BYTES + 1), &mut bytes)
            .map_err(|cause| files::cannot_read(name, &cause))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Err(files::too_large(&name.display().to_string(), MAX_FILE_BYTES))
        } else {
            Ok(Self::new(bytes))
        }
    }

    /// The text of one of vpt's own files, which editors and shells on Windows also save as UTF-16.
    pub fn decoded(&self, name: &str) -> Result<std::borrow::Cow<'_, str>, Diagnostic> {
        match encoding_rs::UTF_8.decode(self.bytes()) {
            (text, _, false) => Ok(text),
            _ => self.text(name).map(Into::into),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.as_ref().as_ref().map_or_else(|bytes| &bytes[..], |text| text.as_bytes())
    }

    pub fn size(&self) -> u64 {
        self.bytes().len() as u64
    }

    /// The text without its byte order mark. `name` is for the message.
    pub fn text(&self, name: &str) -> Result<&str, Diagnostic> {
        let text = self.content.as_ref().as_ref().map_err(|bytes| {
            let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            files::not_utf8(name, Excerpt::new(name, before, Span::at(before.len() as u32)))
        })?;
        Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
    }
}

#[derive(Clone, Default)]
pub struct Tree(BTreeMap<String, File>);

impl std::ops::Deref for Tree {
    type Target = BTreeMap<String, File>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::ops::DerefMut for Tree {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Tree {
    pub fn read(dir: &Path, memo: &Memo) -> Result<Self> {
        let names = Self::list(dir)?;
        let read = |name: String| Ok((File::read_remembered(&dir.join(&name), memo)?, name));
        let files: Vec<Result<_, Diagnostic>> = names.into_par_iter().map(read).collect();
        let tree: Self =
            files.into_iter().map(|read| read.map(|(file, name)| (name, file))).collect::<Result<_, _>>()?;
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

    /// The files under `dir`, by their paths from there.
    pub fn subtree(&self, dir: &str) -> Self {
        self.iter().filter_map(|(name, file)| Some((path::strip_dir(name, dir)?.to_owned(), file.clone()))).collect()
    }

    pub fn names_under<'a>(&'a self, dir: &str) -> impl Iterator<Item = &'a String> + use<'a> {
        let prefix = path::under(dir, "");
        self.range(prefix.clone()..).map(|(name, _)| name).take_while(move |name| name.starts_with(&prefix))
    }

    /// `wanted`, or `wanted` with a number, such that no top-level file or directory has that name in any case.
    pub fn unused_dir(&self, wanted: &str) -> String {
        let is_taken =
            |dir: &str| self.keys().any(|name| name.split('/').next().unwrap_or(name).eq_ignore_ascii_case(dir));
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(|dir| !is_taken(dir)).unwrap_or_default()
    }

    pub(super) fn check_letter_case(&self) -> Result<(), Diagnostic> {
        let mut seen: FxHashMap<String, &str> = FxHashMap::default();
        for name in self.keys() {
            for spelling in std::iter::once(name.as_str()).chain(path::ancestors(name)) {
                match seen.insert(spelling.to_lowercase(), spelling) {
                    Some(other) if other != spelling => return Err(files::case_clash(other, spelling)),
                    Some(_) => break,
                    None => {}
                }
            }
        }
        Ok(())
    }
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
