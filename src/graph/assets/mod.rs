//! Adds images, sounds, wasm and data, and works out which of them each path in the app may name.
//!
//! A path that vpt can rewrite becomes an edge. Any other pins what it may name, and what it is relative to.

mod findings;
mod game;
mod index;
mod pages;
mod viewers;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::findings::Findings;
use self::index::Assets;
use self::viewers::Viewers;
use super::model::Graph;
use super::node::{Pin, Role};
use crate::base::ids::FileId;
use crate::base::search;

pub fn add(graph: &mut Graph<'_>) {
    let assets = Assets::add(graph);
    let has_pages = graph.project.host().has_pages;
    let findings = if has_pages { read_mini_program(graph, &assets) } else { read_game(graph, &assets) };

    let mut named = FxHashSet::default();
    for (source, Findings { edges, pins, ties, paths }) in findings {
        named.extend(edges.iter().map(|edge| edge.target));
        graph.nodes[source].edges.extend(edges);
        graph.nodes[source].asset_paths = paths;
        graph.ties.extend(ties);
        pins.into_iter().for_each(|(node, pin)| graph.pin(node, pin));
    }
    if !has_pages {
        graph.ties.extend(game::namesakes(&assets));
        named = with_companions(graph, named);
    }
    for asset in assets.by_path.into_values().filter(|asset| !named.contains(asset)) {
        graph.pin(asset, Pin::Unnamed);
    }
}

fn read_mini_program(graph: &Graph<'_>, assets: &Assets<'_>) -> Vec<(FileId, Findings)> {
    let viewers = &Viewers::find(graph);
    let sources: Vec<_> = graph.nodes.ids().filter(|node| !graph[*node].mentions().is_empty()).collect();
    sources.into_par_iter().map(|source| (source, pages::Reading { graph, assets, viewers, source }.run())).collect()
}

fn read_game(graph: &Graph<'_>, assets: &Assets<'_>) -> Vec<(FileId, Findings)> {
    let read = |source: FileId| match graph[source].role {
        Role::Script(_) => (source, game::read_script(graph, assets, source)),
        _ => (source, game::read_data(graph, assets, source)),
    };
    Vec::from_iter(graph.nodes.ids()).into_par_iter().map(read).collect()
}

/// `named`, and the assets that are tied to one of them.
fn with_companions(graph: &Graph<'_>, named: FxHashSet<FileId>) -> FxHashSet<FileId> {
    let mut partners: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
    for &(one, other) in &graph.ties {
        partners.entry(one).or_default().push(other);
        partners.entry(other).or_default().push(one);
    }
    search::closure(named, |asset| partners.remove(&asset).unwrap_or_default()).into_iter().collect()
}
