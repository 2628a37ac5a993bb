//! The libraries that `async` might take out of main.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::advice::proposal::Proposal;
use crate::advice::setting::Setting;
use crate::advice::targets::Targets;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node};
use crate::place::Settings;

/// A smaller one is not worth a wait.
const LEAST_BYTES: u64 = 50_000;

const MOST_LIBRARIES: usize = 4;

struct Candidate {
    pattern: String,
    /// The script that has most of it.
    script: FileId,
    own_bytes: u64,
    /// With what only it needs.
    kept_bytes: u64,
}

pub fn propose(targets: &Targets<'_>, settings: &Settings) -> Vec<Proposal> {
    let graph = targets.placement.graph();
    let mut candidates = candidates(targets);
    let is_asked_for = |it: &Candidate| targets.question.is_some_and(|question| it.pattern.contains(question.name));
    candidates.sort_by_key(|it| Reverse((is_asked_for(it), it.own_bytes >= LEAST_BYTES, it.kept_bytes)));

    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates.into_iter().take(MOST_LIBRARIES) {
        // A small file that only leads to a library is second best to that library.
        let below = graph.closure([candidate.script], Node::synchronous_needs);
        if candidate.own_bytes >= LEAST_BYTES || !chosen.iter().any(|other| below.contains(&other.script)) {
            chosen.push(candidate);
        }
    }
    let proposal = |Candidate { pattern, script, .. }| {
        let file = graph.project.origin_of(graph[script].name()).to_owned();
        Proposal::of_settings(vec![Setting::Async(pattern)], Some(file), settings)
    };
    chosen.into_iter().map(proposal).collect()
}

fn candidates(targets: &Targets<'_>) -> Vec<Candidate> {
    let graph = targets.placement.graph();
    let mut by_pattern: IndexMap<String, Candidate> = IndexMap::new();
    for crowd in &targets.packages {
        let is_held = |script: &FileId| crowd.retention.contains(Some(*script));
        for script in graph.scripts().filter(is_held).filter(|script| targets.bears_on_question(crowd, *script)) {
            for (name, (own, kept)) in named_in(graph, script, (crowd.holders.bytes(script), crowd.retained(script))) {
                let pattern = globset::escape(path::npm_package(name).unwrap_or(name));
                let empty = Candidate { pattern: pattern.clone(), script, own_bytes: 0, kept_bytes: 0 };
                let library = by_pattern.entry(pattern).or_insert(empty);
                if kept > library.kept_bytes {
                    library.script = script;
                }
                library.own_bytes += own;
                library.kept_bytes = library.kept_bytes.max(kept).max(library.own_bytes);
            }
        }
    }
    by_pattern.into_values().filter(|candidate| candidate.kept_bytes >= LEAST_BYTES).collect()
}

/// The files by which a user could name code of `script`, each with its own bytes and those that it keeps.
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
    let source =
        project.manifest.chunks.get(name).map_or(Some(name), |it| it.largest_source().or(it.source.as_deref()));
    Vec::from_iter(source.map(|source| (source, bytes)))
}
