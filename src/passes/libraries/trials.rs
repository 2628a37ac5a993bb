//! Finds the libraries that `async` could take out of main. Only a plan that is made with one can tell.

use std::cmp::Reverse;

use anyhow::Result;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::base::ids::{FileId, PackageId};
use crate::base::path;
use crate::base::retention::Retention;
use crate::graph::Graph;
use crate::place::{Placement, Settings, Sizes, Trial};

/// A smaller one is not worth a wait.
const LEAST_BYTES: u64 = 50_000;

/// Each costs another plan.
const MOST_TRIALS: usize = 4;

struct Candidate {
    pattern: String,
    script: FileId,
    /// Its own, and with what only it needs.
    bytes: (u64, u64),
}

/// `measure` fails for settings that are refused, or draw a warning. Those whose names have `wanted` are tried first.
pub fn try_heaviest(
    placement: &Placement<'_>,
    settings: &Settings,
    wanted: Option<&str>,
    measure: impl Fn(&Settings) -> Result<Sizes>,
) -> Vec<Trial> {
    let graph = placement.graph();
    let mut candidates = candidates(placement);
    let is_wanted =
        |it: &Candidate| wanted.is_some_and(|name| it.pattern.contains(name) || graph[it.script].name().contains(name));
    candidates.sort_by_key(|it| Reverse((is_wanted(it), it.bytes.0 >= LEAST_BYTES, it.bytes.1)));

    let before = placement.package_bytes(PackageId::MAIN);
    let mut trials: Vec<Trial> = Vec::new();
    for Candidate { pattern, script, bytes } in candidates.into_iter().take(MOST_TRIALS) {
        // A small file that only leads to a library is second best to that library.
        let below = graph.closure([script], |node| node.synchronous_needs());
        if bytes.0 < LEAST_BYTES && trials.iter().any(|trial| below.contains(&trial.script)) {
            continue;
        }
        let libraries = settings.libraries.iter().chain([&pattern]).cloned().collect();
        let Ok(sizes) = measure(&Settings { libraries, ..settings.clone() }) else { continue };
        let freed = before.saturating_sub(sizes.by_root[""]);
        if freed >= LEAST_BYTES / 2 && sizes.excess <= placement.excess() {
            trials.push(Trial { pattern, script, freed, sizes });
        }
    }
    trials
}

fn candidates(placement: &Placement<'_>) -> Vec<Candidate> {
    let graph = placement.graph();
    let in_main = placement.contents[PackageId::MAIN].iter();
    let sizes: FxHashMap<_, _> = in_main.filter_map(|file| Some((placement.script_in(file)?, file.bytes))).collect();
    let next = |script: Option<FileId>| -> Vec<_> {
        match script {
            Some(script) => graph[script].synchronous_needs().map(Some).collect(),
            None => graph.scripts().filter(|it| graph[*it].is_root_script()).map(Some).collect(),
        }
    };
    let size_of = |script: Option<FileId>| script.and_then(|it| sizes.get(&it).copied()).unwrap_or(0);
    let retention = Retention::find(None, next, size_of);

    let mut by_pattern: IndexMap<String, Candidate> = IndexMap::new();
    for script in graph.scripts().filter(|it| sizes.contains_key(it) && retention.contains(Some(*it))) {
        for (name, bytes) in named_in(graph, script, (sizes[&script], retention.retained(Some(script)))) {
            let pattern = globset::escape(path::npm_package(name).unwrap_or(name));
            let all = by_pattern.entry(pattern.clone()).or_insert(Candidate { pattern, script, bytes: (0, 0) });
            if bytes.1 > all.bytes.1 {
                all.script = script;
            }
            all.bytes = (all.bytes.0 + bytes.0, bytes.1.max(all.bytes.1).max(all.bytes.0 + bytes.0));
        }
    }
    by_pattern.into_values().filter(|candidate| candidate.bytes.1 >= LEAST_BYTES).collect()
}

/// The files by which a user could name code of `script`, which has `bytes`.
fn named_in<'g>(graph: &'g Graph<'_>, script: FileId, bytes: (u64, u64)) -> Vec<(&'g str, (u64, u64))> {
    let (node, project) = (&graph[script], graph.project);
    let modules = &node.facts().webpack.modules;
    if !modules.is_empty() {
        let sized = modules.iter().map(|module| (&module.id, u64::from(module.span.size())));
        return sized.filter_map(|(id, size)| Some((graph.source_of_module(script, id)?, (size, size)))).collect();
    } else if node.is_root_script() || project.is_library_loader(node.name()) {
        return Vec::new();
    }
    let name = project.origin_of(node.name());
    // A chunk's own name has a hash, and may not come again.
    let largest = project.manifest.chunks.get(name).map(|chunk| {
        chunk.inputs.iter().max_by_key(|(_, bytes)| *bytes).map(|(source, _)| source).or(chunk.source.as_ref())
    });
    Vec::from_iter(largest.map_or(Some(name), |source| source.map(String::as_str)).map(|name| (name, bytes)))
}
