//! A directory that a command has opened, with the records of what vpt has done there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::listing::{Listing, read_tree};
use super::lock::DirLock;
use super::read::read_files;
use super::record::{Record, Stage, is_record};
use super::undo::{OnEdit, Undo};
use super::{Cache, journal, source};
use crate::base::diagnostic::{Diagnostic, files, hotcode, shrink};
use crate::base::file::Age;
use crate::base::path;
use crate::base::tree::Tree;

/// An empty directory which says that the record holds the only copy of the input, as it does not after `--out`.
/// It is no file, since in place and `--out` give the same files.
const IN_PLACE: &str = "vpt-in-place";

/// Held against other runs for as long as it lives.
pub struct Workspace {
    pub dir: PathBuf,
    pub(super) on_disk: Tree,
    /// Directories in it that hold other outputs of vpt. They are no part of `on_disk`.
    nested_outputs: Vec<String>,
    place: Option<Record>,
    hotcode: Option<Record>,
    _lock: DirLock,
}

impl Workspace {
    /// Waits for any other run on `dir`, and finishes one that was interrupted.
    pub fn open(dir: &Path, cache: &Cache) -> Result<Self> {
        let lock = DirLock::acquire(dir)?;
        journal::recover(dir)?;
        let Listing { files, outputs } = Listing::of(dir)?;
        let mut on_disk = read_files(dir, files, &cache.files)?;
        let place = Record::read(Stage::Place, &on_disk)?;
        let hotcode = Record::read(Stage::Hotcode, &on_disk)?;
        if let Some(last) = place.as_ref().or(hotcode.as_ref()) {
            let kept = on_disk.iter_mut().filter(|(name, file)| last.wrote(name, file));
            kept.for_each(|(_, file)| file.age = Age::Kept);
        }
        Ok(Self { dir: dir.to_owned(), on_disk, nested_outputs: outputs, place, hotcode, _lock: lock })
    }

    /// The record of the last run. `place` comes after `hotcode`, which undoes it.
    pub(super) fn last_record(&self) -> Option<&Record> {
        self.place.as_ref().or(self.hotcode.as_ref())
    }

    pub fn has_record(&self) -> bool {
        self.last_record().is_some()
    }

    /// The settings that `place` last ran with, if it has run.
    pub fn place_settings<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.place.as_ref()?.settings).ok()
    }

    /// The directory as it would be had vpt never run.
    pub fn original(&self, on_edit: OnEdit) -> Result<Tree> {
        self.undo(self.hotcode.as_ref(), &self.undo(self.place.as_ref(), &self.on_disk, on_edit)?, on_edit)
    }

    /// The input of `place`. What hotcode did holds only for the build that it was done to, so a newer build gets it
    /// undone, with a warning if any of it was left.
    pub fn unplaced(&self) -> Result<(Tree, Option<Diagnostic>)> {
        let tree = self.undo(self.place.as_ref(), &self.on_disk, OnEdit::Refuse)?;
        let Some(record) = self.hotcode.as_ref().filter(|record| record.is_outdated(&tree)) else {
            return Ok((tree, None));
        };
        let is_left =
            |name: &&String| path::is_script(name) && tree.get(*name).is_some_and(|file| record.wrote(name, file));
        let left: Vec<_> = record.originals.keys().filter(is_left).collect();
        let warning = (!left.is_empty()).then(|| hotcode::undone(&left));
        Ok((self.undo(Some(record), &tree, OnEdit::Refuse)?, warning))
    }

    fn undo(&self, record: Option<&Record>, current: &Tree, on_edit: OnEdit) -> Result<Tree> {
        record.map_or_else(|| Ok(current.clone()), |record| Undo { record, current, dir: &self.dir }.run(on_edit))
    }

    /// Why it looks like source, if it does. `input` holds its files with the last run undone.
    pub fn sign_of_source(&self, input: &Tree) -> Option<String> {
        if self.is_output() { None } else { source::sign(&self.dir, input) }
    }

    /// Whether it began as an `--out`.
    pub(super) fn is_output(&self) -> bool {
        self.has_record() && !self.dir.join(IN_PLACE).is_dir()
    }

    pub(super) fn mark_in_place(&self, is_in_place: bool) -> Result<()> {
        let mark = self.dir.join(IN_PLACE);
        let done = match (is_in_place, mark.is_dir()) {
            (true, false) => std::fs::create_dir(&mark),
            (false, true) => std::fs::remove_dir(&mark),
            _ => Ok(()),
        };
        Ok(done.map_err(|cause| files::cannot_write(&mark, &cause))?)
    }

    /// The files that vpt did not write, or that it found there and has changed since.
    pub(super) fn stranger_names(&self) -> BTreeSet<String> {
        let Some(record) = self.last_record() else { return self.on_disk.keys().cloned().collect() };
        let new = self.on_disk.iter().filter(|(name, file)| file.age == Age::New && !is_record(name));
        new.map(|(name, _)| name).chain(&record.strangers).cloned().collect()
    }

    /// The files of the other outputs in it, which would be uploaded with the app.
    pub(super) fn nested_files(&self, cache: &Cache) -> Result<Tree> {
        let mut files = Tree::default();
        for dir in &self.nested_outputs {
            let nested = read_tree(&self.dir.join(dir), cache)?;
            files.extend(nested.iter().map(|(name, file)| (path::under(dir, name), file.clone())));
        }
        Ok(files)
    }

    /// Makes it hold `original`, with no trace of vpt. Returns how many files changed.
    pub fn restore(self, original: &Tree) -> Result<usize> {
        check_is_whole(&self.dir, original)?;
        let changed = journal::Transaction::new(&self.dir, &self.on_disk, original, false)?.commit()?;
        self.mark_in_place(false)?;
        Ok(changed)
    }
}

/// Refuses to go on from `input`, which was read from `dir`, if some of its originals could not be found.
pub fn check_is_whole(dir: &Path, input: &Tree) -> Result<(), Diagnostic> {
    let missing: Vec<_> = input.iter().filter(|(_, file)| file.is_stand_in).map(|(name, _)| name.as_str()).collect();
    if missing.is_empty() { Ok(()) } else { Err(shrink::originals_elsewhere(dir, &missing)) }
}
