//! Where a command writes: the directory that it read, or another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::journal::Transaction;
use super::merge::merge;
use super::read::{self, MAX_FILE_BYTES};
use super::record::{Record, Stage};
use super::undo::{OnEdit, Undo};
use super::workspace::Workspace;
use super::{Cache, real_path};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::output::Output;
use crate::base::tree::Tree;
use crate::host;
use crate::input::classify;

#[derive(Default)]
pub struct Destination {
    /// `None` for in place.
    pub out: Option<PathBuf>,
    /// Whether to work in place even on what looks like source.
    pub may_rewrite_source: bool,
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
        } else if real_out.starts_with(&real_dir) && !read::is_kept_apart(&real_dir, &real_out) {
            return Err(files::out_is_input(out).into());
        }
        Ok(())
    }
}

pub struct Target<'a> {
    destination: &'a Destination,
    cache: &'a Cache,
    /// `None` for an `--out` that is not there yet. It is made only once there is something to write.
    workspace: Option<Workspace>,
    /// The files of an `--out` that are not vpt's, as they were put there.
    strangers: Tree,
    /// Those that have been taken from `strangers` to be input.
    adopted: BTreeSet<String>,
}

impl<'a> Target<'a> {
    pub fn open(input: Workspace, destination: &'a Destination, cache: &'a Cache) -> Result<Self> {
        destination.check(&input.dir)?;
        let mut target =
            Self { destination, cache, workspace: Some(input), strangers: Tree::default(), adopted: BTreeSet::new() };
        if let Some(out) = &destination.out {
            // Never hold two locks: two runs in opposite directions would wait for each other.
            target.workspace = None;
            if out.exists() {
                target.open_out(out)?;
            }
        }
        Ok(target)
    }

    fn open_out(&mut self, out: &Path) -> Result<()> {
        let workspace = Workspace::open(out, self.cache)?;
        let is_bundlers = self.destination.is_bundlers;
        if workspace.has_record() && !workspace.is_output() && !is_bundlers {
            return Err(files::out_has_only_copy(out).into());
        }
        let names = workspace.stranger_names();
        self.strangers = match workspace.last_record() {
            _ if names.is_empty() => Tree::default(),
            // A bundler writes over any edit.
            _ if is_bundlers => workspace.original(OnEdit::SetAside)?,
            Some(record) if !record.strangers.is_empty() => workspace.original(OnEdit::Refuse)?,
            Some(record) => {
                Undo { record, current: &workspace.on_disk, dir: out }.edited(OnEdit::Refuse)?;
                workspace.on_disk.clone()
            }
            None => workspace.on_disk.clone(),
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
        if let Some(out) = out.as_ref()
            && self.workspace.is_none()
        {
            if *dry_run {
                return Ok(0);
            }
            std::fs::create_dir_all(out).map_err(|cause| files::cannot_write(out, &cause))?;
            self.open_out(out)?;
        }
        let workspace = self.workspace.as_ref().expect("it has just been opened");

        let mut record = Record::of(stage, input, &output, &self.cache.originals);
        record.strangers = std::mem::take(&mut self.adopted);
        if out.is_none() && workspace.is_output() {
            record.strangers = workspace.stranger_names().into_iter().filter(|name| input.contains_key(name)).collect();
        }
        let text = serde_json::to_vec_pretty(&record)?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(files::record_too_large(record.name, MAX_FILE_BYTES).into());
        }
        let mut wanted = output.files;
        wanted.insert(record.name.to_owned(), File::new(text));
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
        let record = workspace.last_record();
        for (name, stranger) in self.strangers.iter() {
            let kept = match wanted.get(name) {
                Some(ours) if ours.hash == stranger.hash => continue,
                Some(ours) if self.is_shared(name) => {
                    let earlier = record.filter(|record| !record.strangers.contains(name));
                    let earlier = earlier.and_then(|record| record.texts.get(name)).map_or("{}", String::as_str);
                    merge(name, &File::new(earlier), ours, stranger)?
                }
                Some(_) if self.destination.is_bundlers => continue,
                Some(_) => return Err(files::not_ours(&workspace.dir.join(name)).into()),
                None => stranger.clone(),
            };
            wanted.insert(name.clone(), kept);
        }
        Ok(wanted.check_letter_case()?)
    }
}
