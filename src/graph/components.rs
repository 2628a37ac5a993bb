//! The edges from each JSON file to the components that it uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Graph, Unit};
use super::node::{Edge, EdgeKind, Node, Role};
use crate::base::diagnostic::{Diagnostics, closest, place};
use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::input::entries::ComponentUse;
use crate::syntax::json::Json;
use crate::syntax::reference::References;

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
    // A key of ext.json replaces the one that vpt would edit.
    let is_replaced =
        |ext: &Json| ["usingComponents", "extPages"].iter().any(|key| ext.root().get(key).value().is_some());
    let app = &graph.project.app;
    // kbone renders them from templates that are not in the app.
    let globals_can_move = !app.ext.iter().any(is_replaced) && !app.is_extended("app", "miniprogram-element");
    for (index, used) in uses.iter().enumerate() {
        // There is none only if app.js is missing, which is an error already.
        let Some(config) = graph.unit_at(&used.user).and_then(|user| user.config) else { continue };
        let target = script_of(graph, &used.component);
        if globals_can_move && used.user == "app" && used.tag.is_some() && !used.has_placeholder && !used.is_placeholder
        {
            graph.globals.push((index, target));
            continue;
        }
        let gets_placeholder = graph.placeholders.contains_key(&target) && used.tag.is_some() && used.user != "app";
        let can_wait = !used.is_placeholder && (used.has_placeholder || gets_placeholder);
        let kind = EdgeKind::Component { used: index, can_wait };
        graph.nodes[config].edges.push(Edge { kind, target, span: Span::at(0) });
    }
    connect_globals(graph);
}

/// A component of app.json belongs to the pages and components that render it, as if each had declared it.
fn connect_globals(graph: &mut Graph<'_>) {
    let project = graph.project;
    let by_tag: FxHashMap<_, _> = graph
        .globals
        .iter()
        .filter_map(|global| Some((project.entries.uses[global.0].tag.as_deref()?, *global)))
        .collect();
    for id in graph.units.ids().filter(|_| !by_tag.is_empty()) {
        let unit = &graph.units[id];
        let rendered: Vec<_> = undeclared_tags(graph, unit).into_iter().filter_map(|tag| by_tag.get(tag)).collect();
        if rendered.is_empty() {
            continue;
        }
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

    // One that nothing renders is left out, unless it is there for what its script does at launch.
    let rendered: FxHashSet<_> = graph.nodes.values().flat_map(Node::components).collect();
    let Some(app) = graph.unit_at("app").and_then(|app| app.config) else { return };
    for (used, target) in graph.globals.clone() {
        if !rendered.contains(&target) && graph[target].facts().effect.is_some() {
            let kind = EdgeKind::Component { used, can_wait: false };
            graph.nodes[app].edges.push(Edge { kind, target, span: Span::at(0) });
        }
    }
}

/// The tags that `unit` renders or has as a placeholder, less those that its own JSON gives a meaning.
fn undeclared_tags<'g>(graph: &'g Graph<'_>, unit: &'g Unit<'_>) -> indexmap::IndexSet<&'g str> {
    let members = |key| unit.entry.json.iter().flat_map(move |json| json.root().get(key).members()).flatten();
    let rendered = graph.templates_of(unit).into_iter().flat_map(|template| &template.tags).map(String::as_str);
    let placeholders = members("componentPlaceholder").filter_map(|(_, tag)| tag.string().ok());
    let mut tags: indexmap::IndexSet<_> = rendered.chain(placeholders).collect();
    for (tag, _) in members("usingComponents").chain(members("componentGenerics")) {
        tags.shift_remove(tag);
    }
    tags
}

/// A name is a component's path, with or without `/index` and `miniprogram_npm/`, or a tag that it is used by.
fn is_named(used: &ComponentUse, name: &str) -> bool {
    let wanted = path::join_url("", &name.replace('\\', "/"));
    let routes = [Some(&*used.component), used.component.strip_prefix("miniprogram_npm/")];
    routes.into_iter().flatten().any(|route| route == wanted || route.strip_suffix("/index") == Some(&wanted))
        || used.tag.as_deref() == Some(name)
}
