//! The only writer of directories. A change happens wholly or not at all, even if vpt is killed or the power fails.
//!
//! New files are staged first, under names that WeChat does not upload. Writing the journal is the point of no
//! return: before it the next run discards the staging, and after it the next run finishes the steps.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::merge::merge;
use super::{disk, is_contained, read_file, write_file};
use crate::base::diagnostic::files;
use crate::base::file::{Access, File};
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;
use crate::input::marks;

/// With no dot, so that `rm -r dist/*` takes it along with the files that it speaks of.
pub const STAGING: &str = "vpt-staging";
const JOURNAL: &str = "journal";

#[derive(Default, Serialize, Deserialize)]
struct Step {
    name: String,
    /// The hash of the file that this step replaces or removes.
    old: Option<String>,
    /// The number of the staged file to put there.
    staged: Option<usize>,
    /// The number under which the file is set aside instead of removed.
    parked: Option<usize>,
    /// The text of a project file that it replaces, since DevTools may edit that while the step is waiting.
    old_text: Option<String>,
}

impl Step {
    fn on(name: &str, old: Option<&File>) -> Self {
        let old_text =
            if host::is_project_file(name) { old.and_then(|old| Some(old.text(name).ok()?.to_owned())) } else { None };
        Self { name: name.to_owned(), old: old.map(File::digest), old_text, ..Self::default() }
    }
}

/// The steps that make a directory hold what is wanted, checked and not yet taken.
pub struct Transaction<'a> {
    dir: &'a Path,
    steps: Vec<Step>,
    /// By number.
    staged: Vec<&'a File>,
    changed: usize,
}

impl<'a> Transaction<'a> {
    /// app.json leaves first and returns last, so that DevTools cannot take a half-written directory for an app.
    /// If `is_live`, one that does not change stays.
    pub fn new(dir: &'a Path, present: &Tree, wanted: &'a Tree, is_live: bool) -> Result<Self> {
        let removed = present.iter().filter(|(name, _)| !wanted.contains_key(*name));
        let mut steps: Vec<_> = removed.map(|(name, old)| Step::on(name, Some(old))).collect();
        let mut staged = Vec::new();
        let is_as_wanted =
            |old: &File, new: &File| old.hash == new.hash && new.access.withheld & !old.access.withheld == 0;
        for (name, file) in
            wanted.iter().filter(|(name, new)| !present.get(*name).is_some_and(|old| is_as_wanted(old, new)))
        {
            steps.push(Step { staged: Some(staged.len()), ..Step::on(name, present.get(name)) });
            staged.push(file);
        }
        let changed = steps.len();
        if is_live {
            // A script makes DevTools reload, and app.js makes it restart, so all that they need comes before.
            let turn = |name: &str| (path::is_script(name), path::name_of(name) == "app.js");
            steps.sort_by_key(|step| step.staged.map(|_| turn(&step.name)));
        }
        check_paths(dir, &steps)?;
        check_targets(dir, &steps)?;

        let app_json = wanted.keys().filter(|name| host::is_config(name)).min_by_key(|name| name.len());
        if let Some(name) = app_json
            && changed > 0
        {
            let own_step = steps.iter().position(|step| step.name == *name).map(|index| steps.remove(index));
            if own_step.is_some() || !is_live {
                let parked = Some(staged.len());
                if let Some(old) = present.get(name) {
                    steps.insert(0, Step { parked, ..Step::on(name, Some(old)) });
                }
                let staged = own_step.map_or(parked, |step| step.staged);
                steps.push(Step { staged, ..Step::on(name, None) });
            }
        }
        Ok(Self { dir, steps, staged, changed })
    }

    /// Returns how many files it changed.
    pub fn commit(self) -> Result<usize> {
        if self.changed == 0 {
            return Ok(0);
        }
        let staging = self.dir.join(STAGING);
        if let Err(cause) = self.stage(&staging) {
            // If this fails too, the next run discards what is left, or finishes it.
            let _ = discard(&staging);
            return Err(files::cannot_write(self.dir, &cause).into());
        }
        finish(self.dir, &self.steps, |_| true)?;
        Ok(self.changed)
    }

    /// The staged files last before the journal does, and the journal before the first step is taken.
    fn stage(&self, staging: &Path) -> io::Result<()> {
        fs::create_dir(staging)?;
        self.staged
            .par_iter()
            .enumerate()
            .try_for_each(|(number, file)| disk::write(&staging.join(number.to_string()), file.bytes(), file.access))?;
        disk::write(&staging.join("draft"), &serde_json::to_vec(&self.steps)?, Access::default())?;
        disk::flush_dir(staging)?;
        disk::rename(&staging.join("draft"), &staging.join(JOURNAL))?;
        disk::flush_dir(staging)?;
        disk::flush_dir(self.dir)
    }
}

/// Finishes or discards the work of a run that was interrupted.
pub fn recover(dir: &Path) -> Result<()> {
    let staging = dir.join(STAGING);
    if staging.is_symlink() {
        return Err(files::not_ours(&staging).into());
    } else if !staging.exists() {
        return Ok(());
    }
    let mut steps: Vec<Step> = Vec::new();
    if staging.join(JOURNAL).exists() {
        steps = serde_json::from_slice(read_file(&staging.join(JOURNAL))?.bytes())
            .ok()
            .filter(|steps: &Vec<Step>| steps.iter().all(|step| is_contained(&step.name)))
            .ok_or_else(|| files::damaged_record(STAGING))?;
    }
    check_paths(dir, &steps)?;
    steps.iter_mut().try_for_each(|step| take_in_edit(dir, step))?;
    // A file that a bundler has written since the interruption is newer than the journal, and stays.
    finish(dir, &steps, |step| {
        let slot = |number: usize| staging.join(number.to_string()).symlink_metadata().ok();
        // A link that is put in place could lead a later step astray. Only the last, app.json, may be one.
        let is_last = steps.last().is_some_and(|last| std::ptr::eq(last, step));
        let is_staged = step.staged.is_none_or(|number| slot(number).is_some_and(|found| found.is_file() || is_last));
        let is_same = read_file(&dir.join(&step.name)).ok().map(|file| step.old == Some(file.digest()));
        match (step.parked, is_same) {
            (Some(number), _) => slot(number).is_none() && is_same == Some(true),
            (None, Some(is_same)) => is_staged && is_same,
            // A file that was to be replaced, and has been deleted, stays deleted.
            (None, None) => is_staged && (step.old.is_none() || step.staged.is_none()),
        }
    })
}

/// A file that was edited while `step` was waiting still has the last run's changes, and that run's record is about to go.
fn take_in_edit(dir: &Path, step: &mut Step) -> Result<()> {
    let staged = step.staged.map(|number| dir.join(STAGING).join(number.to_string()));
    let is_waiting = step.old.is_some() && staged.as_ref().is_none_or(|staged| staged.is_file());
    if !is_waiting {
        return Ok(());
    }
    let current = read_file(&dir.join(&step.name)).ok().filter(|current| step.old != Some(current.digest()));
    match (current, staged, &step.old_text) {
        (Some(current), Some(staged), Some(old)) => {
            let merged = merge(&step.name, &File::new(old.as_str()), &read_file(&staged)?, &current)?;
            write_file(&staged, merged.bytes())?;
            step.old = Some(current.digest());
        }
        (Some(current), ..) if path::is_script(&step.name) && !marks::find(&step.name, &current).is_empty() => {
            return Err(files::edited(dir, &[&step.name], false).into());
        }
        _ => {}
    }
    Ok(())
}

fn finish(dir: &Path, steps: &[Step], is_due: impl Fn(&Step) -> bool) -> Result<()> {
    let staging = dir.join(STAGING);
    let mut made = BTreeSet::new();
    for step in steps.iter().filter(|step| is_due(step)) {
        let target = dir.join(&step.name);
        let parent = path::dir_of(&step.name);
        let done = match (step.staged, step.parked) {
            (_, Some(number)) => disk::rename(&target, &staging.join(number.to_string())),
            (Some(number), _) => (if made.insert(parent) { fs::create_dir_all(dir.join(parent)) } else { Ok(()) })
                .and_then(|()| disk::rename(&staging.join(number.to_string()), &target)),
            (None, None) => remove_with_empty_parents(dir, &step.name),
        };
        done.map_err(|cause| files::cannot_write(&target, &cause))?;
    }
    let touched: BTreeSet<_> = steps.iter().flat_map(|step| path::ancestors(&step.name)).collect();
    let flushed = touched.into_par_iter().try_for_each(|touched| disk::flush_dir(&dir.join(touched)));
    Ok(flushed.and_then(|()| discard(&staging)).map_err(|cause| files::cannot_write(&staging, &cause))?)
}

/// The journal goes first: without its staged files, it would remove what they were to replace.
fn discard(staging: &Path) -> io::Result<()> {
    disk::remove(&staging.join(JOURNAL))?;
    disk::flush_dir(staging)?;
    disk::remove_all(staging)
}

fn remove_with_empty_parents(dir: &Path, name: &str) -> io::Result<()> {
    disk::remove(&dir.join(name))?;
    for parent in path::ancestors(name).filter(|parent| !parent.is_empty()) {
        if disk::ignore_missing(fs::remove_dir(dir.join(parent))).is_err() {
            break;
        }
    }
    Ok(())
}

/// Refuses steps that would leave `dir` through a link, or that something stands in the way of.
fn check_paths(dir: &Path, steps: &[Step]) -> Result<()> {
    let removed: BTreeSet<_> =
        steps.iter().filter(|step| step.staged.is_none()).map(|step| step.name.as_str()).collect();
    let mut checked = BTreeSet::new();
    for step in steps {
        for parent in path::ancestors(&step.name).take_while(|parent| !parent.is_empty() && checked.insert(*parent)) {
            match dir.join(parent).symlink_metadata() {
                Ok(found) if found.is_symlink() => {
                    return Err(files::through_symlink(&dir.join(parent), &step.name).into());
                }
                Ok(found) if found.is_file() && !removed.contains(parent) => {
                    return Err(files::not_ours(&dir.join(parent)).into());
                }
                _ => {}
            }
        }
        let target = dir.join(&step.name);
        if step.old.is_none() && target.is_dir() && !removed.iter().any(|name| path::is_inside(name, &step.name)) {
            return Err(files::not_ours(&target).into());
        }
    }
    Ok(())
}

/// Refuses to replace what no record could bring back: a link, or a file that was not read.
fn check_targets(dir: &Path, steps: &[Step]) -> Result<()> {
    // Where letter case does not count, a name that has only changed its case finds the file of the old one.
    let removed: BTreeSet<_> =
        steps.iter().filter(|step| step.staged.is_none()).map(|step| step.name.to_lowercase()).collect();
    for step in steps {
        let target = dir.join(&step.name);
        match target.symlink_metadata() {
            Ok(found) if found.is_symlink() => return Err(files::through_symlink(&target, &step.name).into()),
            Ok(found) if found.is_file() && step.old.is_none() && !removed.contains(&step.name.to_lowercase()) => {
                return Err(files::not_ours(&target).into());
            }
            _ => {}
        }
    }
    Ok(())
}
