//! The edges from each JSON file to the components that it uses, and what keeps a component the same when it moves.

mod globals;
mod host_rules;
mod identity;
mod order;
mod relations;
mod rivals;
mod sheet_walk;
mod styles;
mod tags;
mod waiting;

pub use self::order::SheetOrder;
use self::waiting::Waiting;
use super::model::Graph;
use super::node::{Edge, EdgeKind};
use crate::base::diagnostic::{Diagnostics, closest, place};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::input::entries::ComponentUse;
use crate::syntax::json::Json;

/// `named` are the components that are to be given a placeholder, each with that placeholder.
pub fn connect(graph: &mut Graph<'_>, named: &[(String, String)], faults: &mut Diagnostics) {
    let uses = &graph.project.entries.uses;
    for (name, placeholder) in named {
        let meant: Vec<_> = uses.iter().filter(|used| is_named(used, name)).collect();
        if meant.is_empty() {
            faults.push(place::unknown_component(name, closest(name, uses.iter().map(|used| &*used.component))));
        }
        for used in meant {
            graph.placeholders.insert(script_of(graph, used), placeholder.clone());
        }
    }
    add_edges(graph);
    globals::connect(graph);
    relations::tie(graph);
    identity::pin(graph);
    host_rules::hold(graph);
}

fn add_edges(graph: &mut Graph<'_>) {
    // A key of ext.json replaces the one that vpt would edit.
    let is_replaced =
        |ext: &Json| ["usingComponents", "extPages"].iter().any(|key| ext.root().get(key).value().is_some());
    let app = &graph.project.app;
    // kbone renders them from templates that are not in the app.
    let globals_can_move = !app.ext.iter().any(is_replaced) && !app.is_extended("app", "miniprogram-element");
    let waiting = Waiting::new(graph);
    let mut globals = Vec::new();
    let mut edges = Vec::new();
    for (index, used) in graph.project.entries.uses.iter().enumerate() {
        // There is none only if app.js is missing, which is an error already.
        let Some(config) = graph.unit_at(&used.user).and_then(|user| user.config) else { continue };
        let target = script_of(graph, used);
        if globals_can_move && used.user == "app" && used.tag.is_some() && !used.has_placeholder && !used.is_placeholder
        {
            globals.push((index, target));
        } else {
            let kind = EdgeKind::Component { used: index, can_wait: waiting.allows(used, target) };
            edges.push((config, Edge { kind, target, span: Span::at(0) }));
        }
    }
    graph.globals = globals;
    edges.into_iter().for_each(|(config, edge)| graph.nodes[config].edges.push(edge));
}

fn script_of(graph: &Graph<'_>, used: &ComponentUse) -> FileId {
    graph.unit_at(&used.component).expect("a use is of a component that was found").script
}

/// A name is a component's path, with or without `/index` and `miniprogram_npm/`, or a tag that it is used by.
fn is_named(used: &ComponentUse, name: &str) -> bool {
    let wanted = path::join_url("", &name.replace('\\', "/"));
    let routes = [Some(&*used.component), used.component.strip_prefix("miniprogram_npm/")];
    routes.into_iter().flatten().any(|route| route == wanted || route.strip_suffix("/index") == Some(&wanted))
        || used.tag.as_deref() == Some(name)
}
