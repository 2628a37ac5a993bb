//! The only writer of directories. A change happens wholly or not at all, even if vpt is killed.
//!
//! New files are staged first, under names that WeChat does not upload. Writing the journal is the point of no
//! return: before it the next run discards the staging, and after it the next run finishes the steps.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::record::digest;
use super::{is_contained, read_file};
use crate::base::diagnostic::files;
use crate::base::file::File;
use crate::base::path;

/// With no dot, so that `rm -r dist/*` takes it along with the files that it speaks of.
pub const STAGING: &str = "vpt-staging";
const JOURNAL: &str = "journal";

pub struct Change<'a> {
    pub name: &'a str,
    pub old: Option<&'a File>,
    pub new: Option<&'a File>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    name: String,
    /// The hash of the file that this step replaces or removes.
    old: Option<String>,
    /// The number of the staged file to put there.
    staged: Option<usize>,
    /// The number under which the file is set aside instead of removed.
    parked: Option<usize>,
}

impl Change<'_> {
    pub fn is_real(&self) -> bool {
        self.old.map(|old| old.hash) != self.new.map(|new| new.hash)
    }
}

/// Returns how many files it changed. An app.json among `changes` is away meanwhile, even if it stays the same.
pub fn commit(dir: &Path, changes: &[Change<'_>], dry_run: bool) -> Result<usize> {
    let count = changes.iter().filter(|change| change.is_real()).count();
    if count == 0 {
        return Ok(0);
    }
    let mut steps: Vec<_> = (changes.iter().enumerate())
        .map(|(number, change)| Step {
            name: change.name.to_owned(),
            old: change.old.map(digest),
            staged: change.new.map(|_| number),
            parked: None,
        })
        .collect();
    // app.json leaves first and returns last, so that DevTools cannot take a half-written directory for an app.
    if let Some(index) = steps.iter().position(|step| path::name_of(&step.name) == "app.json") {
        let Step { name, old, staged, .. } = steps.remove(index);
        let parked = Some(if changes[index].is_real() { changes.len() } else { index });
        steps.splice(..0, old.is_some().then(|| Step { name: name.clone(), old, staged: None, parked }));
        steps.extend(staged.is_some().then_some(Step { name, old: None, staged, parked: None }));
    }
    check_paths(dir, &steps)?;
    if dry_run {
        return Ok(0);
    }

    let staging = dir.join(STAGING);
    let stage = || {
        fs::create_dir(&staging)?;
        for (number, change) in changes.iter().enumerate() {
            if let Some(file) = change.new.filter(|_| change.is_real()) {
                fs::write(staging.join(number.to_string()), file.bytes())?;
            }
        }
        fs::write(staging.join("draft"), serde_json::to_vec(&steps)?)?;
        fs::rename(staging.join("draft"), staging.join(JOURNAL))
    };
    if let Err(cause) = stage() {
        // If this fails too, the next run discards what is left.
        let _ = fs::remove_dir_all(&staging);
        return Err(files::cannot_write(dir, &cause).into());
    }
    finish(dir, &steps, |_| true).map(|()| count)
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
    // A file that a bundler has written since the interruption is newer than the journal, and stays.
    finish(dir, &steps, |step| {
        let slot = |number: usize| staging.join(number.to_string()).symlink_metadata().ok();
        // A link that is put in place could lead a later step astray. Only the last, app.json, may be one.
        let is_last = steps.last().is_some_and(|last| std::ptr::eq(last, step));
        let is_staged = step.staged.is_none_or(|number| slot(number).is_some_and(|found| found.is_file() || is_last));
        let is_same = read_file(&dir.join(&step.name)).ok().map(|file| step.old == Some(digest(&file)));
        match step.parked {
            Some(number) => slot(number).is_none() && is_same == Some(true),
            None => is_staged && is_same != Some(false),
        }
    })
}

fn finish(dir: &Path, steps: &[Step], is_due: impl Fn(&Step) -> bool) -> Result<()> {
    let staging = dir.join(STAGING);
    let mut made = BTreeSet::new();
    for step in steps.iter().filter(|step| is_due(step)) {
        let target = dir.join(&step.name);
        let parent = path::dir_of(&step.name);
        let done = match (step.staged, step.parked) {
            (_, Some(number)) => fs::rename(&target, staging.join(number.to_string())),
            (Some(number), _) => (if made.insert(parent) { fs::create_dir_all(dir.join(parent)) } else { Ok(()) })
                .and_then(|()| fs::rename(staging.join(number.to_string()), &target)),
            (None, None) => remove_with_empty_parents(dir, &step.name),
        };
        done.map_err(|cause| files::cannot_write(&target, &cause))?;
    }
    // The journal goes first: replaying it over the finished directory could remove what it has just put there.
    let clean = || ignore_missing(fs::remove_file(staging.join(JOURNAL))).and_then(|()| fs::remove_dir_all(&staging));
    Ok(clean().map_err(|cause| files::cannot_write(&staging, &cause))?)
}

fn remove_with_empty_parents(dir: &Path, name: &str) -> io::Result<()> {
    ignore_missing(fs::remove_file(dir.join(name)))?;
    for parent in path::ancestors(name).filter(|parent| !parent.is_empty()) {
        if ignore_missing(fs::remove_dir(dir.join(parent))).is_err() {
            break;
        }
    }
    Ok(())
}

fn ignore_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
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
