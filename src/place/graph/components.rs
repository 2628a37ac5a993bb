//! The edges from each JSON file to the components that it uses.

use super::model::Graph;
use super::node::{Edge, EdgeKind};
use crate::base::diagnostic::{Diagnostics, closest, place};
use crate::base::path;
use crate::base::span::Span;
use crate::input::entries::ComponentUse;

/// `named` are the components that are to be given a placeholder, each with that placeholder.
pub fn connect(graph: &mut Graph<'_>, named: &[(String, String)], faults: &mut Diagnostics) {
    let uses = &graph.project.entries.uses;
    let script_of =
        |graph: &Graph<'_>, route| graph.unit_at(route).expect("a use is of a component that was found").script;
    for (name, placeholder) in named {
        let meant: Vec<_> = uses.iter().filter(|used| is_named(used, name)).collect();
        if meant.is_empty() {
            faults.push(place::unknown_component(name, closest(name, uses.iter().map(|used| &*used.component))));
        }
        for used in meant {
            graph.placeholders.insert(script_of(graph, &used.component), placeholder.clone());
        }
    }
    for (index, used) in uses.iter().enumerate() {
        // There is none only if app.js is missing, which is an error already.
        let Some(config) = graph.unit_at(&used.user).and_then(|user| user.config) else { continue };
        let target = script_of(graph, &used.component);
        let gets_placeholder = graph.placeholders.contains_key(&target) && used.tag.is_some() && used.user != "app";
        let can_wait = !used.is_placeholder && (used.has_placeholder || gets_placeholder);
        let kind = EdgeKind::Component { used: index, can_wait };
        graph.nodes[config].edges.push(Edge { kind, target, span: Span::at(0) });
    }
}

/// A name is a component's path, with or without `/index` and `miniprogram_npm/`, or a tag that it is used by.
fn is_named(used: &ComponentUse, name: &str) -> bool {
    let wanted = path::join_url("", &name.replace('\\', "/"));
    let routes = [Some(&*used.component), used.component.strip_prefix("miniprogram_npm/")];
    routes.into_iter().flatten().any(|route| route == wanted || route.strip_suffix("/index") == Some(&wanted))
        || used.tag.as_deref() == Some(name)
}
