//! The places that ask the host for a path which vpt cannot bound.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::base::ids::FileId;
use crate::base::search::Chains;
use crate::base::span::Span;
use crate::graph::{Graph, Naming, Node, Pin, Unit};

/// The pin that the first of them puts on every asset within its reach. `is_apart` picks the independent subpackages.
pub fn first(graph: &Graph<'_>, is_apart: bool) -> Option<Pin> {
    let is_meant = |node: &Node| is_apart || !graph.project.app.is_apart(node.name());
    let mut nodes = graph.nodes.iter().filter(|(_, node)| is_meant(node));
    // A template tells the user more than a script of some library does.
    let mut templates = graph.nodes.iter().filter(|(_, node)| node.as_template().is_some() && is_meant(node));
    let pin = |(id, node): (FileId, &Node)| Some(Pin::OpenPath(id, node.references().open_path?));
    templates.find_map(pin).or_else(|| nodes.find_map(pin)).or_else(|| foreign_component(graph))
}

/// A component of a plugin, or of a library that the host supplies, may show whatever it is handed.
fn foreign_component(graph: &Graph<'_>) -> Option<Pin> {
    let uses = &graph.project.entries.uses;
    let known: FxHashSet<_> = uses.iter().map(|used| (used.user.as_str(), used.tag.as_deref())).collect();
    let has_foreign = |unit: &&Unit<'_>| {
        let json = unit.entry.json.as_ref().or((unit.route == "app").then_some(&graph.project.app.json));
        let mut tags = json.into_iter().flat_map(|json| json.root().get("usingComponents").members()).flatten();
        tags.any(|(tag, _)| !known.contains(&(unit.route, Some(tag))))
    };
    Some(Pin::OpenPath(graph.units.values().find(has_foreign)?.config?, Span::at(0)))
}

/// The scripts of the units that resolve computed paths against their own directories, each with the path.
pub fn resolvers(graph: &Graph<'_>) -> IndexMap<FileId, Naming> {
    let users = graph.users(Node::markup);
    let path_in = |file: FileId| Some(Naming { file, span: graph[file].as_template()?.resolved_path?, is_guess: true });
    let resolving = graph.nodes.ids().filter(|file| path_in(*file).is_some());
    let chains = Chains::search(resolving, |template| users[template].iter().copied());
    chains
        .nodes()
        .filter_map(|file| Some((graph.unit_of(file)?.script, path_in(chains.way_back(file).last()?)?)))
        .collect()
}
