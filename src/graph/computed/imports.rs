//! What a computed `import()` may ask for. A script that nothing else gives a module's ID is an *orphan*.

use std::collections::BTreeSet;

use super::candidates::{self, candidates, is_commonjs, is_of_old_build};
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, Id};
use crate::base::path;
use crate::graph::discovery::Discovery;
use crate::input::Project;

/// What the paths begin with that have been aimed at.
#[derive(Default)]
pub struct Imports {
    all: BTreeSet<String>,
    pending: Vec<String>,
}

impl Imports {
    pub fn note(&mut self, scripts: &mut Discovery<'_, '_>, script: FileId, faults: &mut Diagnostics) {
        let project = scripts.reader.project;
        let facts = scripts.found[script.index()].facts.clone();
        for prefix in &facts.loads.import_prefixes {
            let starts = starts_of(project, scripts.name(script), prefix);
            self.pending.extend(starts.into_iter().filter(|start| self.all.insert(start.clone())));
        }
        for prefix in &facts.loads.json_prefixes {
            add_json_orphans(scripts, script, prefix, faults);
        }
    }

    pub fn add_orphans(&mut self, scripts: &mut Discovery<'_, '_>, faults: &mut Diagnostics) {
        let project = scripts.reader.project;
        let starts = std::mem::take(&mut self.pending);
        if starts.is_empty() {
            return;
        }
        // A bundler's chunk may be named by any path, since it can be one that the bundler has rewritten.
        let is_own = |file: &&str| project.class(file).is_for_app() && !path::is_built_npm(file);
        let own: Vec<_> =
            candidates(project, "").filter(is_own).filter(|file| !scripts.found.contains_key(*file)).collect();
        let aimed_at: BTreeSet<_> = starts.iter().flat_map(|start| candidates(project, start)).collect();
        scripts.reader.prefetch(own.iter().chain(&aimed_at).copied());
        let chunks: Vec<_> = own.into_iter().filter(|file| !is_commonjs(scripts, file)).collect();
        for file in chunks.into_iter().chain(aimed_at) {
            if let Some(found) = scripts.found.get_mut(file) {
                let is_entry = project.entries.by_route.contains_key(path::without_extension(file));
                found.is_orphan |= !found.is_imported && !is_entry;
            } else if scripts.reader.can_load(file) && !is_of_old_build(scripts, file) {
                add_orphan(scripts, file, faults);
            }
        }
        scripts.follow(faults);
    }
}

pub fn starts_of(project: &Project, importer: &str, prefix: &str) -> Vec<String> {
    if prefix.is_empty() { vec![String::new()] } else { candidates::beginnings(project, importer, prefix) }
}

/// What the paths of the files begin with that a computed `import()` is known to aim at.
pub fn beginnings(scripts: &Discovery<'_, '_>) -> Vec<String> {
    let prefixes = scripts
        .found
        .iter()
        .flat_map(|(name, found)| found.facts.loads.import_prefixes.iter().map(move |it| (name, it)));
    let known = prefixes.filter(|(_, prefix)| !prefix.is_empty());
    known.flat_map(|(name, prefix)| candidates::beginnings(scripts.reader.project, name, prefix)).collect()
}

/// Whether a computed `import()` with one of these `beginnings` may mean `file`.
pub fn may_be_imported(scripts: &Discovery<'_, '_>, beginnings: &[String], file: &str) -> bool {
    beginnings.iter().any(|start| file.starts_with(start)) && !is_commonjs(scripts, file)
}

fn add_orphan(scripts: &mut Discovery<'_, '_>, file: &str, faults: &mut Diagnostics) {
    let (_, found) = scripts.add(file, faults);
    found.is_orphan = true;
    found.is_imported = true;
}

fn add_json_orphans(scripts: &mut Discovery<'_, '_>, script: FileId, prefix: &str, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let is_data = |file: &&String| {
        let is_config =
            project.is_app_config(file) || project.is_unit_config(file) || crate::host::is_project_file(file);
        file.ends_with(".json") && !is_config && project.class(file).is_for_app()
    };
    let starts = starts_of(project, scripts.name(script), prefix);
    for file in starts.into_iter().flat_map(|start| project.tree.names_from(start)).filter(is_data) {
        if !scripts.found.contains_key(file) && scripts.reader.can_load(file) {
            add_orphan(scripts, file, faults);
        }
    }
}
