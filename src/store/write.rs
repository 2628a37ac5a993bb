//! The changes that make a directory hold what a command wants.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::journal::{self, Change};
use super::lock::DirLock;
use super::read::read_remembered;
use super::record::{Original, Record, digest};
use super::{Cache, Destination, Stage, delta};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::memo::Memo;
use crate::base::output::Output;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;

pub(super) fn with_record(mut output: Output, stage: Stage, input: &Tree, memo: &Memo<String>) -> Result<Tree> {
    output.files.check_letter_case()?;
    let passes = |name: &String| input.get(name).zip(output.files.get(name)).is_some_and(|(a, b)| a.hash == b.hash);
    let changed: Vec<_> = input.iter().filter(|(name, _)| !passes(name)).collect();
    let originals = changed.into_par_iter().map(|(name, file)| {
        let base = output.files.get_key_value(output.successors.get(name).unwrap_or(name));
        let encode = || delta::encode(file.bytes(), base.map_or(&[], |(_, base)| base.bytes()));
        let delta = memo.get((file.hash, base.map(|(_, base)| base.hash)), encode);
        (name.clone(), Original { base: base.map(|(name, _)| name.clone()), delta })
    });
    let mut record = Record::new(output.settings.clone(), originals.collect());
    record.stale = record.originals.keys().filter(|name| input[*name].age == Age::Stale).cloned().collect();
    for (name, file) in output.files.iter() {
        let hashes = if passes(name) { &mut record.copied } else { &mut record.generated };
        hashes.insert(name.clone(), digest(file));
    }
    output.files.insert(stage.record_name().to_owned(), File::new(serde_json::to_vec_pretty(&record)?));
    Ok(output.files)
}

pub(super) fn write_in_place(dir: &Path, on_disk: &Tree, wanted: &Tree, dry_run: bool) -> Result<usize> {
    journal::commit(dir, &changes(on_disk, wanted, false), dry_run)
}

pub(super) fn write_elsewhere(
    out: &Path,
    wanted: &Tree,
    &Destination { dry_run, is_live, .. }: &Destination,
    cache: &Cache,
) -> Result<usize> {
    if dry_run && !out.exists() {
        return Ok(0);
    }
    std::fs::create_dir_all(out).map_err(|cause| files::cannot_write(out, &cause))?;
    let _lock = DirLock::acquire(out)?;
    journal::recover(out)?;

    let read =
        |name: &str| out.join(name).is_file().then(|| read_remembered(&out.join(name), &cache.files)).transpose();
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
