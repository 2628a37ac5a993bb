//! Gives a directory as it would be had one run of vpt never happened.
//!
//! Every command starts with this. That one rule gives `vpt restore`, the idle second run, the rebuild over placed
//! output, and questions asked of a placed directory.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::merge::{is_mergeable, merge};
use super::original::{Likeness, Original};
use super::read::read_file;
use super::record::{Record, digest};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;
use crate::input::marks;

/// What to do with a file that someone has edited, and that still holds vpt's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnEdit {
    Refuse,
    /// Keep it under another name, and bring the original back.
    SetAside,
}

/// Puts someone's version of the file `name` into `tree`, under a name that WeChat does not upload.
pub fn set_aside(tree: &mut Tree, name: &str, file: File) {
    let mut names = std::iter::successors(Some(format!("{name}.edited")), |taken| Some(format!("{taken}.edited")));
    let free = names.find(|name| !tree.contains_key(name)).expect("the names do not run out");
    tree.insert(free, file);
}

pub struct Undo<'a> {
    pub record: &'a Record,
    /// What the run wrote, with all that has happened to it since.
    pub current: &'a Tree,
    pub dir: &'a Path,
}

impl<'a> Undo<'a> {
    pub fn run(&self, on_edit: OnEdit) -> Result<Tree> {
        let edited = self.edited(on_edit)?;
        let mut tree = self.current.clone();
        tree.remove(self.record.name);
        tree.retain(|name, _| !(self.record.generated.contains_key(name) && self.is_intact(name)));
        for name in &edited {
            let file = tree.remove(*name).expect("an edited file is there");
            set_aside(&mut tree, name, file);
        }

        // A file that vpt rewrote and that is missing was deleted, unless it is among the edited under a new name.
        let has_renamed = edited.iter().any(|name| self.record.hash_of(name).is_none());
        let deleted_dirs = self.deleted_dirs();
        let is_due =
            |name: &&String| match (self.record.generated.contains_key(*name), self.current.contains_key(*name)) {
                _ if self.is_taken(name, &tree) => false,
                (true, is_there) => is_there || has_renamed,
                (false, _) => !path::ancestors(name).any(|dir| deleted_dirs.contains(dir)),
            };
        let due: Vec<_> = self.record.originals.keys().filter(is_due).collect();
        let originals = due.into_par_iter().map(|name| Ok(self.original(name)?.map(|file| (name.clone(), file))));
        tree.extend(originals.collect::<Result<Vec<_>>>()?.into_iter().flatten());

        for name in self.record.texts.keys().filter(|name| !self.is_intact(name)) {
            if let Some(file) = self.without_our_changes(name)? {
                tree.insert(name.clone(), file);
            }
        }
        Ok(tree)
    }

    /// Fails if `on_edit` does not allow for them.
    fn edited(&self, on_edit: OnEdit) -> Result<Vec<&str>> {
        let edited = self.find_edited()?;
        let is_recoverable = |name: &&str| self.record.originals.get(*name).is_none_or(|it| it.base().is_none());
        let can_set_aside = edited.iter().all(is_recoverable);
        if edited.is_empty() || (on_edit == OnEdit::SetAside && can_set_aside) {
            Ok(edited)
        } else {
            Err(files::edited(self.dir, &edited, can_set_aside).into())
        }
    }

    /// The files that are not what vpt wrote at their paths, and yet hold its code.
    pub fn find_edited(&self) -> Result<Vec<&'a str>> {
        let Record { generated, originals, .. } = self.record;
        let has_missing = generated.keys().any(|name| originals.contains_key(name) && !self.current.contains_key(name));
        let mut edited = Vec::new();
        for (name, file) in self.current.iter().filter(|(name, _)| !self.is_intact(name) && !is_mergeable(name)) {
            let may_be_renamed = has_missing && path::is_script(name) && self.record.hash_of(name).is_none();
            if (generated.contains_key(name) || may_be_renamed) && self.holds_our_code(name, file)? {
                edited.push(name.as_str());
            }
        }
        Ok(edited)
    }

    fn is_intact(&self, name: &str) -> bool {
        self.current.get(name).is_some_and(|file| self.record.wrote(name, file))
    }

    fn holds_our_code(&self, name: &str, file: &File) -> Result<bool> {
        let found = marks::find(name, file);
        if found.is_empty() {
            return Ok(false);
        }
        let original = self.original(name)?;
        Ok(original.is_none_or(|original| !found.is_subset(&marks::find(name, &original))))
    }

    fn original(&self, name: &str) -> Result<Option<File>> {
        let Some(original) = self.record.originals.get(name) else { return Ok(None) };
        let base = match original.base() {
            Some(base) if !self.is_intact(base) => return Ok(None),
            Some(base) => self.current[base].bytes(),
            None => &[],
        };
        let mut file = match original {
            Original::Elsewhere { hash, stand_in } => {
                self.in_input(name, hash).unwrap_or_else(|| self.stand_in(stand_in))
            }
            _ => original.unpack(base).ok_or_else(|| files::damaged_record(self.record.name))?,
        };
        let was_stale = self.current.get(name).is_some_and(|replacement| replacement.age == Age::Stale);
        file.age = if was_stale || self.record.stale.contains(name) { Age::Stale } else { Age::Restored };
        file.access.is_executable = self.record.executable.contains(name);
        file.access.withheld = self.record.private.get(name).copied().unwrap_or(0);
        Ok(Some(file))
    }

    fn in_input(&self, name: &str, hash: &str) -> Option<File> {
        let dir = super::real_path(self.dir).ok()?;
        let paths = self.record.inputs.iter().map(|input| dir.join(input).join(name));
        paths.filter(|path| path.is_file()).filter_map(|path| read_file(&path).ok()).find(|file| file.digest() == hash)
    }

    /// It is empty if the file that it was like has changed.
    fn stand_in(&self, likeness: &Likeness) -> File {
        let model = likeness.of.as_deref().filter(|name| self.is_intact(name)).map(|name| self.current[name].bytes());
        let mut file = File::new(likeness.unpack(model.unwrap_or_default()).unwrap_or_default());
        file.is_stand_in = true;
        file
    }

    /// A settings file with only the changes that were made after vpt's. `None` if it was replaced whole.
    fn without_our_changes(&self, name: &str) -> Result<Option<File>> {
        let (Some(current), Some(original)) = (self.current.get(name), self.original(name)?) else { return Ok(None) };
        let written = File::new(self.record.texts[name].as_str());
        let has_our_changes = if host::is_project_file(name) {
            merge(name, &original, &written, current)?.hash == current.hash
        } else {
            self.holds_our_code(name, current)?
        };
        has_our_changes.then(|| merge(name, &written, &original, current)).transpose()
    }

    /// Whether something that has been written since would have taken the place of a file at `name`.
    fn is_taken(&self, name: &str, tree: &Tree) -> bool {
        // Only the disk knows whether letter case counts on it.
        let has_other_spelling = || {
            !self.current.contains_key(name)
                && self.dir.join(name).is_file()
                && tree.keys().any(|other| other.to_lowercase() == name.to_lowercase())
        };
        std::iter::once(name).chain(path::ancestors(name)).any(|path| tree.contains_key(path))
            || tree.names_under(name).next().is_some()
            || has_other_spelling()
    }

    /// The user's directories that are gone with all that was in them, and have not turned up under another name.
    fn deleted_dirs(&self) -> BTreeSet<&str> {
        let Record { generated, originals, .. } = self.record;
        let is_users = |name: &&String| !generated.contains_key(*name) || originals.contains_key(*name);
        let missing = self.record.names().filter(is_users).filter(|name| !self.current.contains_key(*name));
        let added = self.current.iter().filter(|(name, _)| self.record.hash_of(name).is_none());
        let added: BTreeSet<_> = added.map(|(_, file)| digest(file)).collect();
        let (renamed, deleted): (Vec<_>, Vec<_>) =
            missing.partition(|name| self.record.hash_of(name).is_some_and(|hash| added.contains(hash)));

        let renamed: BTreeSet<_> = renamed.into_iter().flat_map(|name| path::ancestors(name)).collect();
        let mut dirs: BTreeSet<_> = deleted.into_iter().flat_map(|name| path::ancestors(name)).collect();
        dirs.retain(|dir| {
            !renamed.contains(dir) && self.current.names_under(dir).next().is_none() && !self.dir.join(dir).is_dir()
        });
        dirs
    }
}
