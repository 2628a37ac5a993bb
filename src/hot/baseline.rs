//! The scripts on disk, and what the running app has been told of each since it started.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::frames::{Carried, Frames, Update};
use super::restart::{MOST_ENTRIES, Restart};
use super::scripts::{Script, Scripts, Treatment};
use super::walk::Loads;
use crate::base::ids::FileId;
use crate::base::memo::key_of;
use crate::base::path;
use crate::base::search::Found;
use crate::base::tree::Tree;
use crate::host;

pub struct Baseline {
    /// With their source maps, by their names in the whole output.
    on_disk: Tree,
    /// By path. A file that has gone stays, since the app still has it.
    known: FxHashMap<String, Known>,
    /// By module ID.
    shapes: FxHashMap<String, Shape>,
    /// The hashes of the files that DevTools reads only at launch.
    configs: BTreeMap<String, u64>,
    revision: u64,
}

#[derive(Clone, Copy)]
struct Known {
    hash: u64,
    /// 0 until it first changes.
    revision: u64,
    is_new: bool,
}

/// Hashes of what cannot change in a running app.
#[derive(Clone, Copy)]
struct Shape {
    /// Its paths, and how it is loaded.
    place: u128,
    /// Those of webpack's that it holds.
    modules: u128,
}

impl Baseline {
    /// `stamp` goes into app.js, so that the app restarts.
    pub fn new(scripts: &Scripts<'_>, output: &Tree, frames: &Frames, stamp: u128) -> Result<Self> {
        let framed = scripts.by_path.par_iter().map(|(_, script)| frames.baseline(scripts, script, stamp));
        let known = |script: &Script<'_>| Known { hash: script.file.hash, revision: 0, is_new: false };
        let graph = scripts.graph();
        Ok(Self {
            on_disk: framed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
            known: scripts.by_path.values().map(|script| (script.path.to_owned(), known(script))).collect(),
            shapes: graph.scripts().map(|module| (graph[module].id().to_owned(), shape(scripts, module))).collect(),
            configs: configs(scripts, output),
            revision: 0,
        })
    }

    /// Puts the scripts on disk in place of those that `output` has.
    pub fn replace_scripts(&self, scripts: &Scripts<'_>, output: &mut Tree) {
        for name in scripts.by_path.keys().map(|path| scripts.name_in_output(path)) {
            if !self.on_disk.contains_key(&name) {
                output.remove(&name);
                output.remove(&format!("{name}.map"));
            }
        }
        output.extend(self.on_disk.iter().map(|(name, file)| (name.clone(), file.clone())));
    }

    /// Rewrites the entries that the changes in `scripts` affect. After a refusal it is of no more use.
    pub fn take_changes(
        &mut self,
        scripts: &Scripts<'_>,
        output: &Tree,
        frames: &Frames,
    ) -> Result<Result<(), Restart>> {
        let changed = match self.check_configs(scripts, output).and_then(|()| self.note_changes(scripts)) {
            Ok(changed) if changed.is_empty() => return Ok(Ok(())),
            Ok(changed) => changed,
            Err(restart) => return Ok(Err(restart)),
        };
        let loads = Loads::of(scripts.graph());
        let affected = loads.above(changed);
        let files = affected.iter().flat_map(|module| scripts.files_of(*module));
        let entries = Vec::from_iter(files.filter(|script| script.is_entry));
        let too_wide = || (entries.len() > MOST_ENTRIES).then_some(Restart::TooWide);
        if let Some(restart) = loads.find_obstacle(scripts, &affected).or_else(too_wide) {
            return Ok(Err(restart));
        }
        let updates = match entries.iter().map(|entry| self.update_for(scripts, &loads, entry)).collect() {
            Ok::<Vec<_>, _>(updates) => updates,
            Err(restart) => return Ok(Err(restart)),
        };
        let written = entries.par_iter().zip(&updates).map(|(entry, update)| frames.updated(scripts, entry, update));
        self.on_disk.extend(written.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        Ok(Ok(()))
    }

    fn check_configs(&self, scripts: &Scripts<'_>, output: &Tree) -> Result<(), Restart> {
        let now = configs(scripts, output);
        let changed = now.keys().chain(self.configs.keys()).find(|name| now.get(*name) != self.configs.get(*name));
        changed.map_or(Ok(()), |name| Err(Restart::Config(name.clone())))
    }

    /// Gives each changed file a new revision, and returns the modules that have changed or are new.
    fn note_changes(&mut self, scripts: &Scripts<'_>) -> Result<Found<FileId>, Restart> {
        let graph = scripts.graph();
        let mut changed = Found::default();
        self.revision += 1;
        for script in scripts.by_path.values() {
            let known = self.known.get(script.path).copied();
            if known.is_some_and(|known| known.hash == script.file.hash) {
                continue;
            }
            let is_new = known.is_none_or(|known| known.is_new);
            self.known
                .insert(script.path.to_owned(), Known { hash: script.file.hash, revision: self.revision, is_new });
            let Some(module) = script.module else {
                if script.is_renewable() {
                    continue;
                }
                return Err(Restart::Runtime);
            };
            let (shape, name) = (shape(scripts, module), || graph.project.origin_of(graph[module].name()).to_owned());
            match self.shapes.insert(graph[module].id().to_owned(), shape) {
                Some(earlier) if earlier.modules != shape.modules => return Err(Restart::Webpack(name())),
                Some(earlier) if earlier.place != shape.place => return Err(Restart::Moved(name())),
                _ if !script.is_framed => return Err(Restart::Unframed(name())),
                // A module that gains a bridge or a shell is the same module.
                Some(_) if known.is_none() => {}
                _ => _ = changed.insert(module),
            }
        }
        Ok(changed)
    }

    fn update_for<'s>(
        &self,
        scripts: &'s Scripts<'s>,
        loads: &Loads,
        entry: &Script<'_>,
    ) -> Result<Update<'s>, Restart> {
        let graph = scripts.graph();
        let needed = loads.below(entry.module.expect("an entry is a module"));
        let own = scripts.by_path.values().filter(|script| script.is_renewable());
        let mut carried = Vec::new();
        for script in needed.iter().flat_map(|module| scripts.files_of(*module)).chain(own) {
            let Known { revision, is_new, .. } = self.known[script.path];
            if revision == 0 || script.realm != entry.realm || script.is_entry {
                continue;
            }
            if script.treatment.is_some_and(|needed| needed != entry.treatment.unwrap_or(Treatment::Untouched)) {
                return Err(Restart::Treatment(entry.path.to_owned(), script.path.to_owned()));
            }
            carried.push(Carried { script, revision, is_new });
        }
        let ids = |modules: &[FileId]| modules.iter().map(|module| graph[*module].id()).collect();
        let above = loads.above(carried.iter().filter_map(|carried| carried.script.module));
        let users = above.into_iter().map(|module| (graph[module].id(), ids(&loads.users[module]))).collect();
        Ok(Update { revision: self.known[entry.path].revision, carried, users })
    }
}

fn shape(scripts: &Scripts<'_>, module: FileId) -> Shape {
    let (graph, layout) = (scripts.graph(), &scripts.placement.layout);
    let paths = Vec::from_iter(layout.contents_of(graph, module).map(|placed| placed.path.as_str()));
    let node = &graph[module];
    let modules = Vec::from_iter(node.facts().webpack.modules.iter().map(|module| module.span.text(node.text())));
    Shape { place: key_of((node.kind() as u8, paths)), modules: key_of(modules) }
}

fn configs(scripts: &Scripts<'_>, output: &Tree) -> BTreeMap<String, u64> {
    let (root, sheet) = (&scripts.graph().project.tools.app_root, scripts.name_in_output("app"));
    let is_config = |name: &str| match path::extension(name) {
        "json" => path::is_inside(name, root) || host::is_project_file(name),
        "wxss" | "less" | "scss" | "sass" => path::without_extension(name) == sheet,
        _ => false,
    };
    output.iter().filter(|(name, _)| is_config(name)).map(|(name, file)| (name.clone(), file.hash)).collect()
}
