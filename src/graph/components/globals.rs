//! A component of app.json belongs to the pages and components that render it, as if each had declared it.

use rustc_hash::FxHashMap;

use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Graph, Node, Role, Unit};
use crate::syntax::reference::References;

pub fn connect(graph: &mut Graph<'_>) {
    let project = graph.project;
    let by_tag: FxHashMap<_, _> = graph
        .globals
        .iter()
        .filter_map(|global| Some((project.entries.uses[global.0].tag.as_deref()?, *global)))
        .collect();
    if by_tag.is_empty() {
        return;
    }
    for id in graph.units.ids() {
        let unit = &graph.units[id];
        let mut rendered: Vec<_> = undeclared_tags(graph, unit).into_iter().filter_map(|tag| by_tag.get(tag)).collect();
        if rendered.is_empty() || !gets_globals(graph, unit) {
            continue;
        }
        // As in app.json, since that is the order of their sheets.
        rendered.sort_unstable();
        let name = format!("{}.json", unit.route);
        let config = unit.config.unwrap_or_else(|| {
            let empty = Node::new(&name, File::new(""), Role::Config(References::default()));
            graph.add_file(Node { unit: Some(id), ..empty })
        });
        graph.units[id].config = Some(config);
        graph.nodes[config].edges.extend(rendered.into_iter().map(|&(used, target)| Edge {
            kind: EdgeKind::Component { used, can_wait: false },
            target,
            span: Span::at(0),
        }));
    }
}

/// The host hands none to a component of an npm package, or to an independent subpackage.
pub fn gets_globals(graph: &Graph<'_>, unit: &Unit<'_>) -> bool {
    !path::is_built_npm(unit.route) && !graph.project.app.is_apart(unit.route)
}

/// The tags that `unit` renders or has as a placeholder, less those that its own JSON gives a meaning.
fn undeclared_tags<'g>(graph: &'g Graph<'_>, unit: &'g Unit<'_>) -> indexmap::IndexSet<&'g str> {
    let members = |key| unit.entry.json.iter().flat_map(move |json| json.root().get(key).members()).flatten();
    let rendered = graph.templates_of(unit).into_iter().flat_map(|template| &template.tags).map(String::as_str);
    let placeholders = members("componentPlaceholder").filter_map(|(_, tag)| tag.as_str());
    let mut tags: indexmap::IndexSet<_> = rendered.chain(placeholders).collect();
    for (tag, _) in members("usingComponents").chain(members("componentGenerics")) {
        tags.shift_remove(tag);
    }
    tags
}
