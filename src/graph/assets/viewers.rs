//! Finds the units against which a relative path in a file may be resolved.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::base::ids::{FileId, IdVec, UnitId};
use crate::base::search;
use crate::graph::model::Graph;
use crate::graph::node::Node;
use crate::input::entries::EntryKind;

pub struct Viewers {
    /// For each file, those that load it or pull it in.
    users: IdVec<FileId, Vec<FileId>>,
    /// The units whose templates show a path that comes from data.
    open: FxHashSet<UnitId>,
}

impl Viewers {
    pub fn find(graph: &Graph<'_>) -> Self {
        let mut users = graph.nodes.each(Vec::new());
        for (id, node) in graph.nodes.iter() {
            node.loaded_scripts().chain(node.markup()).for_each(|target| users[target].push(id));
        }
        let is_open = |node: &Node| node.as_template().is_some_and(|template| template.has_open_source);
        let open = graph.nodes.ids().filter(|node| is_open(&graph[*node]));
        let reaching = search::closure(open, |node| users[node].iter().copied());
        Self { open: reaching.iter().filter_map(|node| graph[*node].unit).collect(), users }
    }

    /// The units that `file` is part of.
    pub fn owners(&self, graph: &Graph<'_>, file: FileId) -> BTreeSet<UnitId> {
        search::closure([file], |node| self.users[node].iter().copied())
            .iter()
            .filter_map(|node| graph[*node].unit)
            .collect()
    }

    /// The owners of `file`, and the components below them that they may pass a path to.
    pub fn receivers(&self, graph: &Graph<'_>, file: FileId) -> BTreeSet<UnitId> {
        let mut units = self.owners(graph, file);
        // Any code can read what the app holds, or a data file.
        if units.is_empty() || units.iter().any(|unit| graph.units[*unit].entry.kind == EntryKind::App) {
            return graph.units.ids().filter(|unit| units.contains(unit) || self.open.contains(unit)).collect();
        }
        let app = graph.unit_at("app").and_then(|app| graph[app.script].unit);
        let below = search::closure(units.iter().copied().chain(app), |unit| {
            let config = graph.units[unit].config;
            config.into_iter().flat_map(|config| graph[config].components()).filter_map(|script| graph[script].unit)
        });
        units.extend(below.into_iter().filter(|unit| self.open.contains(unit)));
        units
    }
}
