//! What could not move, and so is not where its user wants it.

use crate::base::diagnostic::{Diagnostics, place};
use crate::base::ids::PackageId;
use crate::graph::EdgeKind;
use crate::host::Loader;
use crate::place::assign::Artifact;
use crate::place::placement::Placement;
use crate::scan::{Certainty, RequestKind};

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
                let (artifact, is_as_before) = match request.kind {
                    RequestKind::Static if !node.is_module() => (Artifact::File(target.node), !has_moved),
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
                    Certainty::Always | Certainty::Maybe => Some("the app starts, but this will fail when it runs"),
                };
                let root = &layout.packages[there].root;
                faults.fault(consequence, || {
                    place::out_of_reach(graph[target.node].name(), root, graph.excerpt(script, request.span))
                });
            }
        }
    }
}

/// Says why a component that vpt.config.json names is still in main.
pub fn staying_components(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    let is_in_main =
        |file| placement.layout.copies_of(Artifact::File(file)).any(|placed| placed.copy.package == PackageId::MAIN);
    for unit in
        graph.units.values().filter(|unit| graph.placeholders.contains_key(&unit.script) && is_in_main(unit.script))
    {
        let pinned = unit.files().find_map(|file| graph[file].pin).map(|pin| graph.describe(pin));
        let needed = || {
            let holds = |kind| {
                !matches!(kind, EdgeKind::Import | EdgeKind::DynamicImport | EdgeKind::Component { can_wait: true, .. })
            };
            let mut others =
                graph.nodes.iter().filter(|(id, node)| node.unit != graph[unit.script].unit && is_in_main(*id));
            let (_, user) = others.find(|(_, node)| {
                node.targets_where(holds).any(|target| graph[target].unit == graph[unit.script].unit)
            })?;
            Some(format!("{} needs it at once", user.path))
        };
        let tied = || {
            let is_tied = graph.ties.iter().any(|(one, other)| [one, other].contains(&&unit.script));
            (if is_tied { "`relations` tie it to a component that stays" } else { "several packages need it" })
                .to_owned()
        };
        faults.push(place::component_stays(unit.route, &pinned.or_else(needed).unwrap_or_else(tied)));
    }
}
