//! Which pages wait, and what their gates must be able to do.

use std::collections::BTreeMap;

use super::flow::Flow;
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::graph::{Graph, Node, Unit};
use crate::input::libraries::PageNeeds;

/// The key in a page's data that is true while it waits.
pub const WAITING_KEY: &str = "vptWait";

/// The script of `unit`, and those of all the components that it may render.
pub fn with_components(graph: &Graph<'_>, unit: &Unit<'_>) -> Vec<FileId> {
    search::closure([unit.script], |script| graph.components_of(script)).into_iter().collect()
}

pub fn needs(graph: &Graph<'_>, flow: &Flow) -> BTreeMap<String, PageNeeds> {
    let needs = |(_, page): (_, &Unit<'_>)| {
        let scripts = with_components(graph, page);
        (page.route.to_owned(), PageNeeds { awaited: flow.needed_by(&scripts), all: flow.wanted_by(&scripts) })
    };
    graph.pages().map(needs).filter(|(_, needs)| !needs.all.is_empty()).collect()
}

/// The script that is running when `page` is registered. A bundler may have left its entry only the import of that.
pub fn registering_script(graph: &Graph<'_>, page: &Unit<'_>) -> FileId {
    let is_own = |script: &FileId| *script == page.script || graph[*script].unit.is_none();
    let imported = graph.closure([page.script], |node| node.static_imports().filter(is_own));
    imported.into_iter().find(|script| registers(&graph[*script], &["Page", "Component"])).unwrap_or(page.script)
}

fn registers(script: &Node, registrars: &[&str]) -> bool {
    let mut calls = script.facts().registration.calls.iter();
    calls.any(|call| call.is_immediate && registrars.contains(&call.reference.name.as_str()))
}

/// Those of `runtime-js/types.d.ts` that the `waiting` pages need.
pub fn features(graph: &Graph<'_>, waiting: &[&Unit<'_>]) -> Vec<&'static str> {
    let units = waiting.iter().flat_map(|page| with_components(graph, page));
    // A framework's code is loaded by the app, and the app may wrap `Page`.
    let scripts: Found<_> = graph.closure(units.chain(graph.app().map(|app| app.script)), Node::synchronous_needs);
    let has = |word: &str| scripts.iter().any(|script| graph[*script].file.contains(word));
    let is_plain = |page: &&Unit<'_>| registers(&graph[page.script], &["Page"]);
    let is_page_wrapped = graph
        .closure(graph.app().map(|app| app.script), Node::synchronous_needs)
        .iter()
        .any(|it| graph[*it].facts().registration.is_mentioned && graph[*it].file.contains("Component"));
    let (shows, behaviors) = (has("pageLifetimes"), has("Behavior"));
    let has_other_kind = is_page_wrapped || !waiting.iter().all(is_plain);
    let features = [
        ("pages", true),
        ("components", has_other_kind || shows),
        ("behaviors", behaviors),
        ("observers", has("observer")),
        ("shows", shows),
    ];
    features.into_iter().filter(|(_, is_used)| *is_used && !waiting.is_empty()).map(|(feature, _)| feature).collect()
}
