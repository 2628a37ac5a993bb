//! The way by which the app comes to each file.

use crate::base::ids::{FileId, IdVec, PackageId};
use crate::base::search::Chains;
use crate::graph::{EdgeKind, Graph};
use crate::place::Placement;
use crate::place::holders::{Holders, Needs};

/// Of a longer chain, only the links nearest to the file are told.
const MOST_LINKS: usize = 24;

pub struct Ways {
    /// From the entries of each package, within it.
    within: IdVec<PackageId, Chains<FileId>>,
    /// From any entry, by any kind of edge.
    from_anywhere: Chains<FileId>,
}

impl Ways {
    pub fn find(placement: &Placement<'_>) -> Self {
        let graph = placement.graph();
        let needs = Needs::of(graph);
        let entries = graph.nodes.ids().filter(|file| graph.is_entry(*file));
        let pinned = graph.nodes.ids().filter(|file| graph[*file].is_root_script() && graph[*file].unit.is_none());
        let calls = placement.downloads.iter().flat_map(|downloads| &downloads.calls);
        let computed = calls.filter(|call| call.importers.is_empty()).map(|call| call.target);
        Self {
            within: placement.layout.packages.ids().map(|it| Holders::of(placement, &needs, it).chains()).collect(),
            from_anywhere: Chains::search(entries.chain(pinned).chain(computed), |file| needs.by(file, |_| true)),
        }
    }

    /// From an entry to the copy of `file` in `package`. Empty if nothing leads to it.
    pub fn to(&self, file: FileId, package: PackageId) -> Vec<FileId> {
        let chains = if self.within[package].contains(file) { &self.within[package] } else { &self.from_anywhere };
        let mut chain: Vec<_> = chains.way_back(file).take(MOST_LINKS).collect();
        chain.reverse();
        if chain.len() < 2 { Vec::new() } else { chain }
    }
}

/// How `user` names `file`.
pub fn how(graph: &Graph<'_>, user: FileId, file: FileId) -> String {
    let edges = graph[user].edges.iter().filter(|edge| edge.target == file);
    match edges.map(|edge| edge.kind).min_by_key(|kind| kind.is_later()) {
        Some(EdgeKind::Import) => "import".to_owned(),
        Some(EdgeKind::DynamicImport) => "import()".to_owned(),
        Some(EdgeKind::Require) => "require".to_owned(),
        Some(EdgeKind::RequireAsync) => "require.async".to_owned(),
        Some(EdgeKind::ComputedRequire) => tr!("a computed require"),
        Some(EdgeKind::Component { .. }) => tr!("a component"),
        Some(EdgeKind::Markup | EdgeKind::Sheet) => tr!("pulled in"),
        Some(EdgeKind::SharedRules) => tr!("rules that it shares with other sheets"),
        Some(EdgeKind::Asset { .. }) => tr!("by its path"),
        None => tr!("goes with it"),
    }
}
