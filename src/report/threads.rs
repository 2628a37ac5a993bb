//! What is told of the modules that have `'use worker'` or `'use shared'`.

use serde::Serialize;

use crate::base::ids::{FileId, PackageId};
use crate::input::manifest::Manifest;
use crate::input::threads::Home;
use crate::place::Placement;

#[derive(Serialize)]
pub struct ThreadModule<'a> {
    /// Its source, if a plugin has named that.
    pub module: &'a str,
    pub home: Home,
}

pub fn modules<'a>(placement: &'a Placement<'_>) -> Vec<ThreadModule<'a>> {
    let project = placement.graph().project;
    let homes = project.threads.iter().flat_map(|threads| &threads.homes);
    homes.map(|(script, home)| ThreadModule { module: project.manifest.thread_source(script), home: *home }).collect()
}

/// Why `file` lies in `package`, if that is for the worker's sake.
pub fn reason(placement: &Placement<'_>, package: PackageId, file: FileId) -> Option<String> {
    let graph = placement.graph();
    let (name, threads) = (graph[file].name(), graph.project.threads.as_ref()?);
    let is_in_worker = placement.layout.packages[package].root == threads.root;
    let origin = threads.twins.iter().find(|(_, twin)| *twin == name).map_or(name, |(script, _)| script);
    let is_own = origin == name && threads.added.contains(name);
    Some(match (threads.homes.get(origin), is_in_worker) {
        (Some(Home::Worker), true) => {
            tr!("It has 'use worker', so it runs in the worker, which the first call downloads.")
        }
        (Some(Home::Worker), false) => tr!("It has 'use worker', so these are only stubs that call the worker."),
        (Some(Home::App), true) => tr!("It has 'use shared', so these are only stubs that call the app's thread."),
        (Some(Home::App), false) => {
            tr!("It has 'use shared', so it runs on the app's thread, where the worker can call it.")
        }
        (None, true) if is_own => tr!("It is the entry of the worker, which runs the 'use worker' modules."),
        (None, true) if holds_worker_module(&graph.project.manifest, name) => {
            tr!("It holds a module with 'use worker', so it runs in the worker, which the first call downloads.")
        }
        (None, true) => tr!("The worker needs it, and has a copy of its own."),
        (None, false) if is_own => tr!("It serves to start the worker, and to call it."),
        (None, false) => return None,
    })
}

/// A bundler may put the code of such a module into another chunk than the one with its exports.
fn holds_worker_module(manifest: &Manifest, chunk: &str) -> bool {
    let inputs = manifest.chunks.get(chunk).into_iter().flat_map(|chunk| &chunk.inputs);
    inputs.filter_map(|(source, _)| manifest.threads.get(source)).any(|module| module.interface.home == Home::Worker)
}
