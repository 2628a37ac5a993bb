//! Adds images, sounds, wasm and data, and works out what could show or read each.
//!
//! A path that vpt can rewrite becomes an edge. Any other pins what it may name. A path of which nothing is known may
//! name any asset, but for one that is private to a page or component, or that the user has freed.

mod askers;
mod data;
mod findings;
mod game;
mod index;
mod levels;
mod owners;
mod pages;
mod query;
mod usage;
mod verdict;

use indexmap::IndexMap;

use self::findings::{Claim, Findings};
use self::index::Assets;
use self::owners::Owners;
use super::model::Graph;
use super::node::Node;
use super::reasons::Naming;
use crate::base::consent::Consent;
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::FileId;
use crate::base::search::Found;
use crate::host;
use crate::input::entries::EntryKind;

/// `move_assets` is the user's word that no path of some assets comes from outside the app's code. `for_cdn` says the
/// same of some images.
pub fn add(graph: &mut Graph<'_>, move_assets: &Consent, for_cdn: &Consent, faults: &mut Diagnostics) {
    let assets = Assets::add(graph);
    let named = assets.by_path.iter().map(|(name, asset)| (*name, *asset));
    let images = named.clone().filter(|(name, _)| host::is_image(name));
    let freed = faults.keep(move_assets.select("moveAssets", named)).unwrap_or_default();
    let for_cdn = faults.keep(for_cdn.select("cdn.include", images)).unwrap_or_default();
    let workers = graph.units.values().filter(|unit| unit.entry.kind == EntryKind::Worker);
    let survey = Survey {
        graph,
        assets: &assets,
        owners: Owners::find(graph),
        freed: freed.union(&for_cdn).copied().collect(),
        resolvers: askers::resolvers(graph),
        of_workers: graph.closure(workers.map(|unit| unit.script), Node::loaded_scripts),
    };
    let mut findings = Findings::new(graph, &assets);
    if graph.project.host().has_pages {
        pages::read(&survey, &mut findings);
    } else {
        game::read(&survey, &mut findings);
    }
    let (changes, freed) = (verdict::reach(&survey, findings), survey.freed);
    changes.apply(graph);
    (graph.freed, graph.for_cdn) = (freed, for_cdn);
}

/// What is known before any path is read.
struct Survey<'g> {
    graph: &'g Graph<'g>,
    assets: &'g Assets<'g>,
    owners: Owners<'g>,
    freed: Found<FileId>,
    /// The scripts of the units that resolve computed paths against their own directories, each with the path.
    resolvers: IndexMap<FileId, Naming>,
    of_workers: Found<FileId>,
}

impl Survey<'_> {
    /// For a path that the host takes straight from `source`.
    fn claim_for_read(&self, source: FileId) -> Claim {
        if self.of_workers.contains(&source) { Claim::ForWorker } else { Claim::Rewritten }
    }
}
