//! What a command wants a directory to hold, and the changes that get it there.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::journal::{self, Change};
use super::lock::DirLock;
use super::record::{Original, Record, digest};
use super::{Destination, File, Stage, Tree, delta};
use crate::diagnostic::files;
use crate::memo::Memo;
use crate::{host, path};

#[derive(Default)]
pub struct Output {
    pub files: Tree,
    /// Kept in the record, for a later command to make the same output again.
    pub settings: serde_json::Value,
    /// For an input file, the output file that has its content now.
    successors: BTreeMap<String, String>,
}

impl Output {
    /// Starts with every file passing through.
    pub fn copy_of(input: &Tree) -> Self {
        Self { files: input.clone(), ..Self::default() }
    }

    /// Adds a file that was made from the input file `source`.
    pub fn derive(&mut self, source: &str, name: &str, file: File) {
        self.successors.entry(source.to_owned()).or_insert_with(|| name.to_owned());
        self.files.insert(name.to_owned(), file);
    }

    /// Replaces an output file with one at another path.
    pub fn rename(&mut self, old: &str, new: &str, file: File) {
        self.files.remove(old);
        self.successors
            .values_mut()
            .filter(|successor| *successor == old)
            .for_each(|successor| new.clone_into(successor));
        self.derive(old, new, file);
    }

    /// Moves the output under `dir`, among the files of `whole` that lie outside it.
    pub fn nest(&self, dir: &str, whole: &Tree) -> Self {
        let outside = whole.iter().filter(|(name, _)| !path::is_inside(name, dir));
        let inside = self.files.iter().map(|(name, file)| (path::under(dir, name), file.clone()));
        Self {
            settings: self.settings.clone(),
            files: outside.map(|(name, file)| (name.clone(), file.clone())).chain(inside).collect(),
            successors: self
                .successors
                .iter()
                .map(|(from, to)| (path::under(dir, from), path::under(dir, to)))
                .collect(),
        }
    }

    pub(super) fn with_record(mut self, stage: Stage, input: &Tree, memo: &Memo) -> Result<Tree> {
        self.files.check_letter_case()?;
        let passes = |name: &String| input.get(name).zip(self.files.get(name)).is_some_and(|(a, b)| a.hash == b.hash);
        let changed: Vec<_> = input.iter().filter(|(name, _)| !passes(name)).collect();
        let originals = changed.into_par_iter().map(|(name, file)| {
            let base = self.files.get_key_value(self.successors.get(name).unwrap_or(name));
            let encode = || delta::encode(file.bytes(), base.map_or(&[], |(_, base)| base.bytes()));
            let delta = memo.get(("delta", file.hash, base.map(|(_, base)| base.hash)), encode);
            (name.clone(), Original { base: base.map(|(name, _)| name.clone()), delta })
        });
        let mut record = Record::new(self.settings.clone(), originals.collect());
        for (name, file) in self.files.iter() {
            let hashes = if passes(name) { &mut record.copied } else { &mut record.generated };
            hashes.insert(name.clone(), digest(file));
        }
        self.files.insert(stage.record_name().to_owned(), File::new(serde_json::to_vec_pretty(&record)?));
        Ok(self.files)
    }
}

pub(super) fn write_in_place(dir: &Path, on_disk: &Tree, wanted: &Tree, dry_run: bool) -> Result<usize> {
    journal::commit(dir, &changes(on_disk, wanted, false), dry_run)
}

pub(super) fn write_elsewhere(
    out: &Path,
    wanted: &Tree,
    &Destination { dry_run, is_live, .. }: &Destination,
    memo: &Memo,
) -> Result<usize> {
    if dry_run && !out.exists() {
        return Ok(0);
    }
    std::fs::create_dir_all(out).map_err(|cause| files::cannot_write(out, &cause))?;
    let _lock = DirLock::acquire(out)?;
    journal::recover(out)?;

    let read = |name: &str| out.join(name).is_file().then(|| File::read_remembered(&out.join(name), memo)).transpose();
    let (mut ours, mut records) = (Tree::default(), Vec::new());
    for name in [Stage::Place.record_name(), Stage::Hotcode.record_name()] {
        if let Some(file) = read(name)? {
            records.push(Record::parse(name, &file)?);
            ours.insert(name.to_owned(), file);
        }
    }
    let was_written = |name: &str, file: &File| records.iter().any(|record| record.wrote(name, file));
    let names: std::collections::BTreeSet<_> = records.iter().flat_map(Record::names).chain(wanted.keys()).collect();
    let departed: BTreeMap<_, _> =
        names.iter().filter(|name| !wanted.contains_key(**name)).map(|name| (name.to_lowercase(), *name)).collect();
    let mut wanted = wanted.clone();
    for name in names {
        if ours.contains_key(name) {
            continue;
        }
        let Some(file) = read(name)? else { continue };
        // Where letter case does not count, a name that has only changed its case finds the file of the old one.
        if !was_written(name, &file) && departed.get(&name.to_lowercase()).is_some_and(|old| was_written(old, &file)) {
            continue;
        }
        match wanted.get(name) {
            _ if was_written(name, &file) => drop(ours.insert(name.clone(), file)),
            Some(new) if new.hash == file.hash => drop(ours.insert(name.clone(), file)),
            // DevTools edits its settings in place. They stand for as long as vpt has nothing new to say.
            Some(new) if host::is_project_file(name) && was_written(name, new) => drop(wanted.remove(name)),
            Some(_) => return Err(files::not_ours(&out.join(name)).into()),
            None => {}
        }
    }
    journal::commit(out, &changes(&ours, &wanted, is_live), dry_run)
}

fn changes<'a>(present: &'a Tree, wanted: &'a Tree, is_live: bool) -> Vec<Change<'a>> {
    let removed = present.iter().filter(|(name, _)| !wanted.contains_key(*name));
    let removed = removed.map(|(name, old)| Change { name, old: Some(old), new: None });
    let written = wanted.iter().map(|(name, new)| Change { name, old: present.get(name), new: Some(new) });
    let app_json =
        wanted.keys().filter(|name| path::name_of(name) == "app.json" && !is_live).min_by_key(|name| name.len());
    let mut changes: Vec<_> = removed
        .chain(written.filter(|change| change.is_real() || app_json.is_some_and(|name| name == change.name)))
        .collect();
    changes.sort_by_key(|change| app_json.is_none_or(|name| name != change.name));
    changes
}
