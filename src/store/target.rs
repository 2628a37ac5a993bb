//! Where a command writes: the directory that it read, or another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use relative_path::{PathExt, RelativePathBuf};

use super::journal::Transaction;
use super::listing;
use super::merge::merge;
use super::read::MAX_FILE_BYTES;
use super::record::{Record, Stage};
use super::undo::{OnEdit, Undo, set_aside};
use super::workspace::{Workspace, check_is_whole};
use super::{Cache, real_path};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::output::Output;
use crate::base::terminal::command_with;
use crate::base::tree::Tree;
use crate::host;
use crate::input::classify;

#[derive(Default)]
pub struct Destination {
    /// `None` for in place.
    pub out: Option<PathBuf>,
    /// Whether to work in place even on what looks like source.
    pub may_rewrite_source: bool,
    /// Whether to go on where a file in `out` is in the way, and keep that under another name.
    pub is_forced: bool,
    /// Whether to stop after the checks.
    pub dry_run: bool,
    /// Whether DevTools has it open, and would start afresh if app.json went away for a moment.
    pub is_live: bool,
    /// Whether `out` is where a bundler would have written, were it not for vpt's plugin.
    pub is_bundlers: bool,
}

impl Destination {
    /// Refuses to write where that could harm the input `dir`.
    pub fn check(&self, dir: &Path) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let real_dir = real_path(dir)?;
        let real_out = real_path(out)?;
        if real_dir.starts_with(&real_out) {
            return Err(files::overlap(dir, out).into());
        } else if real_out.starts_with(&real_dir) && !listing::is_kept_apart(&real_dir, &real_out) {
            return Err(files::out_is_input(out).into());
        }
        Ok(())
    }
}

pub struct Target<'a> {
    destination: &'a Destination,
    cache: &'a Cache,
    /// The directories that the input was read from.
    pub inputs: Vec<PathBuf>,
    /// `None` for an `--out` that is not there yet. It is made only once there is something to write.
    workspace: Option<Workspace>,
    /// The files of an `--out` that are not vpt's, as they were put there.
    strangers: Tree,
    /// Those that have been taken from `strangers` to be input.
    adopted: BTreeSet<String>,
    /// The files of an `--out` that someone has edited, and that still hold vpt's code.
    edited: Tree,
}

impl<'a> Target<'a> {
    pub fn open(input: Workspace, destination: &'a Destination, cache: &'a Cache) -> Result<Self> {
        destination.check(&input.dir)?;
        let mut target =
            Self { inputs: vec![input.dir.clone()], workspace: Some(input), ..Self::nowhere(destination, cache) };
        if let Some(out) = &destination.out {
            // Never hold two locks: two runs in opposite directions would wait for each other.
            target.workspace = None;
            if out.exists() {
                target.open_out(out)?;
            }
        }
        Ok(target)
    }

    /// For a dry run that stands for a run with an `--out` which is not there yet.
    pub fn nowhere(destination: &'a Destination, cache: &'a Cache) -> Self {
        let (strangers, edited) = Default::default();
        Self { destination, cache, inputs: Vec::new(), workspace: None, strangers, adopted: BTreeSet::new(), edited }
    }

    /// Whether the output takes the place of the input.
    pub fn is_in_place(&self) -> bool {
        self.destination.out.is_none() && self.workspace.is_some()
    }

    fn open_out(&mut self, out: &Path) -> Result<()> {
        let workspace = Workspace::open(out, self.cache)?;
        let is_bundlers = self.destination.is_bundlers;
        if workspace.has_record() && !workspace.is_output() && !is_bundlers {
            return Err(files::out_has_only_copy(out).into());
        }
        let mut names = workspace.stranger_names();
        let record = if names.is_empty() { None } else { workspace.last_record() };
        // A bundler writes over any edit.
        if let (Some(record), false) = (record, is_bundlers) {
            for name in (Undo { record, current: &workspace.on_disk, dir: out }).find_edited()? {
                names.remove(name);
                self.edited.insert(name.to_owned(), workspace.on_disk[name].clone());
            }
        }
        self.strangers = match record {
            Some(record) if is_bundlers || !record.strangers.is_empty() => workspace.original(OnEdit::SetAside)?,
            _ => workspace.on_disk.clone(),
        };
        self.strangers.retain(|name, _| names.contains(name));
        self.workspace = Some(workspace);
        Ok(())
    }

    /// Makes `build` what it would be had the bundler written it here: among the files that others have put here.
    pub fn adopt_strangers(&mut self, build: &mut Tree) {
        let strangers = std::mem::take(&mut self.strangers);
        for (name, file) in strangers.iter() {
            let is_replaced = build.contains_key(name);
            let stays_apart = (is_replaced && self.is_shared(name)) || classify::is_tooling(&strangers, name);
            if stays_apart {
                self.strangers.insert(name.clone(), file.clone());
            } else if !is_replaced {
                build.entry(name.clone()).or_insert(file.clone()).age = Age::New;
                self.adopted.insert(name.clone());
            }
        }
    }

    /// DevTools edits the project file that it finds, and makes the private one of its own accord.
    fn is_shared(&self, name: &str) -> bool {
        let record = self.workspace.as_ref().and_then(Workspace::last_record);
        name == host::PRIVATE_PROJECT_FILE
            || (name == host::PROJECT_FILE && record.is_some_and(|record| record.hash_of(name).is_some()))
    }

    /// What the project file `name` will hold, if vpt's own is `ours`.
    pub fn shared_file(&self, name: &str, ours: Option<&File>) -> Option<File> {
        match (ours, self.strangers.get(name)) {
            (Some(ours), Some(stranger)) => self.merged(name, ours, stranger).ok(),
            (ours, stranger) => ours.or(stranger).cloned(),
        }
    }

    /// `stranger` with the changes that vpt has to make since it last wrote that file.
    fn merged(&self, name: &str, ours: &File, stranger: &File) -> Result<File> {
        let record = self.workspace.as_ref().and_then(Workspace::last_record);
        let earlier = record.filter(|record| !record.strangers.contains(name));
        let earlier = earlier.and_then(|record| record.texts.get(name)).map_or("{}", String::as_str);
        merge(name, &File::new(earlier), ours, stranger)
    }

    /// The files that will lie there beside the output.
    pub fn bystanders(&self) -> Result<Tree> {
        let mut files = self.strangers.clone();
        if let Some(workspace) = &self.workspace {
            files.append(&mut *workspace.nested_files(self.cache)?);
        }
        Ok(files)
    }

    /// Writes `output`, which `stage` made from `input`. Returns how many files changed.
    pub fn write(mut self, stage: Stage, input: &Tree, output: Output) -> Result<usize> {
        let Destination { out, dry_run, is_live, .. } = self.destination;
        if let Some(dir) = self.inputs.first() {
            check_is_whole(dir, input)?;
        }
        if self.workspace.is_none() {
            let (Some(out), false) = (out, dry_run) else { return Ok(0) };
            std::fs::create_dir_all(out).map_err(|cause| files::cannot_write(out, &cause))?;
            self.open_out(out)?;
        }
        let workspace = self.workspace.as_ref().expect("it has just been opened");

        let inputs = self.inputs.iter().map(|dir| way_to(dir, &workspace.dir)).collect::<Result<_>>()?;
        // One that a record has brought back lies on disk only as what vpt made of it.
        let is_on_disk = |name: &str| input[name].age <= Age::Kept && !self.adopted.contains(name);
        let stays_in_input = |name: &str| out.is_some() && is_on_disk(name);
        let mut record = Record::of(stage, input, &output, (inputs, stays_in_input), &self.cache.originals);
        record.strangers = std::mem::take(&mut self.adopted);
        if out.is_none() && workspace.is_output() {
            record.strangers = workspace.stranger_names().into_iter().filter(|name| input.contains_key(name)).collect();
        }
        let text = serde_json::to_vec_pretty(&record)?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(files::record_too_large(record.name, MAX_FILE_BYTES).into());
        }
        let mut wanted = output.files;
        for (name, file) in wanted.iter_mut() {
            file.access.withheld |= input.get(name).map_or(0, |before| before.access.withheld);
        }
        // The record holds what the private files held.
        let mut lock = File::new(text);
        lock.access.withheld = record.private.values().fold(0, |all, withheld| all | withheld);
        wanted.insert(record.name.to_owned(), lock);
        drop(record);
        self.keep_strangers(workspace, &mut wanted)?;

        let plan = Transaction::new(&workspace.dir, &workspace.on_disk, &wanted, *is_live)?;
        if *dry_run {
            return Ok(0);
        }
        workspace.mark_in_place(out.is_none() && !workspace.is_output())?;
        plan.commit()
    }

    fn keep_strangers(&self, workspace: &Workspace, wanted: &mut Tree) -> Result<()> {
        let mut in_the_way = self.edited.clone();
        for (name, stranger) in self.strangers.iter() {
            let kept = match wanted.get(name) {
                Some(ours) if ours.hash == stranger.hash => continue,
                Some(ours) if self.is_shared(name) => self.merged(name, ours, stranger)?,
                Some(_) if self.destination.is_bundlers => continue,
                Some(_) => {
                    in_the_way.insert(name.clone(), stranger.clone());
                    continue;
                }
                None => stranger.clone(),
            };
            wanted.insert(name.clone(), kept);
        }
        if !in_the_way.is_empty() && !self.destination.is_forced {
            let names: Vec<_> = in_the_way.keys().map(String::as_str).collect();
            return Err(files::in_the_way(&workspace.dir, &names, &command_with(&["--force".as_ref()])).into());
        }
        for (name, file) in in_the_way.iter() {
            set_aside(wanted, name, file.clone());
        }
        Ok(wanted.check_letter_case()?)
    }
}

/// The path of `dir` from `base`. It is absolute only if the two are on different drives.
fn way_to(dir: &Path, base: &Path) -> Result<String> {
    let dir = real_path(dir)?;
    Ok(dir.relative_to(real_path(base)?).map_or_else(|_| dir.display().to_string(), RelativePathBuf::into_string))
}
