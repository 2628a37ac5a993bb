//! What could not move, and so is not where its user wants it.

use rustc_hash::FxHashSet;

use crate::base::diagnostic::{Diagnostics, libraries, place};
use crate::base::ids::FileId;
use crate::graph::{Edge, EdgeKind, Graph};
use crate::host::Loader;
use crate::place::assign::Artifact;
use crate::place::emit::Placed;
use crate::place::placement::Placement;
use crate::scan::{Certainty, RequestKind};
use crate::syntax::style::is_preprocessed;

/// A native script stays in its subpackage, so it may be out of reach of a script that needs it synchronously.
pub fn scripts(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    let layout = &placement.layout;
    let at_launch = graph.at_launch();
    for script in graph.scripts() {
        let node = &graph[script];
        for copy in layout.contents_of(graph, script).map(|placed| placed.copy) {
            let has_moved = copy.package != layout.packages.containing(&graph.host_path(script));
            for (request, target) in node.requests() {
                let is_converted = request.kind == RequestKind::Static && !node.is_module();
                let (artifact, is_as_before) = match if is_converted { RequestKind::Require } else { request.kind } {
                    RequestKind::Static if copy.is_startup => {
                        (Artifact::Capsule(target.node), node.script().is_transpiled)
                    }
                    RequestKind::Require if layout.is_found_by_id(target.node, copy.realm) => continue,
                    RequestKind::Require => (Artifact::File(target.node), !has_moved),
                    _ => continue,
                };
                let there = layout
                    .seen_from(artifact, copy.package)
                    .expect("what a placed script needs is placed too")
                    .copy
                    .package;
                if there == copy.package || there == copy.realm.base {
                    continue;
                }
                let stops_launch = request.certainty == Certainty::Always && at_launch.contains(&script);
                // A game can require from a subpackage once it has loaded it.
                let is_loaded_first =
                    graph.project.host().loader == Loader::LoadSubpackage && matches!(artifact, Artifact::File(_));
                let consequence = match request.certainty {
                    _ if stops_launch => None,
                    _ if is_loaded_first => continue,
                    _ if !is_as_before => None,
                    Certainty::Guarded | Certainty::Listed => continue,
                    Certainty::Always | Certainty::Maybe => {
                        Some(tr!("the app starts, but this will fail when it runs"))
                    }
                };
                let root = &layout.packages[there].root;
                faults.fault(consequence, || {
                    place::out_of_reach(graph[target.node].name(), root, graph.excerpt(script, request.span))
                });
            }
        }
    }
}

/// Markup and assets come from the same package or from main. What could be moved there has been.
pub fn markup(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    let layout = &placement.layout;
    let mut told = FxHashSet::default();
    for Placed { copy, .. } in &layout.placed {
        let file = copy.artifact.file();
        for edge in &graph[file].edges {
            let Some(target) = layout.seen_from(Artifact::File(edge.target), copy.package) else { continue };
            let there = target.copy.package;
            let is_within_reach = there == copy.package || there == copy.realm.base;
            if is_within_reach || !is_followed_on_phone(graph, file, edge) || !told.insert((file, edge.target)) {
                continue;
            }
            let consequence = (edge.kind != EdgeKind::Markup)
                .then_some(tr!("a phone shows it only once that subpackage has been opened"));
            let (target, root) = (graph[edge.target].name(), &layout.packages[there].root);
            faults.fault(consequence, || place::markup_out_of_reach(target, root, graph.excerpt(file, edge.span)));
        }
    }
}

fn is_followed_on_phone(graph: &Graph<'_>, file: FileId, edge: &Edge) -> bool {
    let node = &graph[file];
    match edge.kind {
        // Less and Sass are put together before the upload.
        EdgeKind::Markup => !(is_preprocessed(node.name()) && is_preprocessed(graph[edge.target].name())),
        EdgeKind::SharedRules => true,
        // Of the many assets that a computed path may name, only some need be within reach.
        EdgeKind::Asset { .. } if node.as_script().is_none() => {
            node.mentions().iter().any(|mention| mention.dir_span() == edge.span && mention.pattern.rest.is_empty())
        }
        _ => false,
    }
}

/// Says why a component that vpt.config.json names is still in main.
pub fn staying_components(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    for unit in graph.components().filter(|unit| graph.placeholders.contains_key(&unit.script)) {
        if let Some(reason) = placement.reasons.get(&unit.script) {
            faults.push(place::component_stays(unit.route, &placement.describe(unit.script, reason)));
        }
    }
}

/// Says why a library that `async` names is still in main.
pub fn staying_libraries(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    for library in &graph.project.libraries.list {
        let Some(script) = graph.module(&library.script) else { continue };
        if let Some(reason) = placement.reasons.get(&script) {
            faults.push(libraries::stays(&library.name, &placement.describe(script, reason)));
        }
    }
}
