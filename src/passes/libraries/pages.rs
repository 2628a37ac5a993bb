//! Which pages wait, and what their gates must be able to do.

use std::collections::BTreeMap;

use super::flow::Flow;
use crate::base::ids::{FileId, UnitId};
use crate::base::search::{self, Found};
use crate::graph::{Graph, Navigation, Node, Unit};
use crate::host;
use crate::input::Project;

/// The key in a page's data that is true while it waits.
pub const WAITING_KEY: &str = "vptWait";

/// The script of `unit`, and those of all the components that it may render.
pub fn with_components(graph: &Graph<'_>, unit: &Unit<'_>) -> Vec<FileId> {
    search::closure([unit.script], |script| graph.components_of(script)).into_iter().collect()
}

/// What a page does about libraries, by their numbers.
pub struct Duties<'g> {
    pub page: &'g Unit<'g>,
    pub awaited: Vec<usize>,
    /// It downloads these for the pages that it leads to.
    pub ahead: Vec<usize>,
}

/// For each page that has any. `bytes` is about what each library weighs.
pub fn duties<'g>(graph: &'g Graph<'g>, flow: &Flow, bytes: &[u64]) -> Vec<Duties<'g>> {
    let app = &graph.project.app;
    let awaited: BTreeMap<_, _> =
        graph.pages().map(|(id, page)| (id, flow.needed_by(&with_components(graph, page)))).collect();
    let (navigation, tab_routes) = (Navigation::of(graph), app.tab_pages());
    let is_tab = |page: &Unit<'_>| tab_routes.iter().any(|route| route == page.route);
    let tabs = Vec::from_iter(graph.pages().filter(|(_, page)| is_tab(page)).map(|(id, _)| id));
    let duties = |(id, page): (UnitId, &'g Unit<'g>)| {
        let next = navigation.links(id).chain(if is_tab(page) { tabs.clone() } else { Vec::new() });
        let is_near = |other: &UnitId| !app.is_apart(page.route) && !app.is_apart(graph.units[*other].route);
        let wanted = Found::from_iter(next.filter(is_near).flat_map(|other| awaited[&other].iter().copied()));
        let mut ahead = Vec::from_iter(wanted.into_iter().filter(|library| !awaited[&id].contains(library)));
        let mut room =
            if ahead.is_empty() { 0 } else { host::PRELOAD_LIMIT.saturating_sub(preloaded_bytes(graph, page)) };
        ahead.retain(|library| room.checked_sub(bytes[*library]).inspect(|left| room = *left).is_some());
        Duties { page, awaited: awaited[&id].clone(), ahead }
    };
    graph.pages().map(duties).filter(|it| !it.awaited.is_empty() || !it.ahead.is_empty()).collect()
}

/// The files that the user's own `preloadRule` has `page` download.
fn preloaded_bytes(graph: &Graph<'_>, page: &Unit<'_>) -> u64 {
    let Project { app, tree, .. } = graph.project;
    let rules = app.json.root().get("preloadRule").members().unwrap_or_default();
    let own = rules.iter().filter(|(route, _)| route.trim_start_matches('/') == page.route);
    let names =
        Vec::from_iter(own.flat_map(|(_, rule)| rule.get("packages").items()).flatten().filter_map(|it| it.as_str()));
    let packages = app.subpackages.iter().filter(|subpackage| names.iter().any(|name| subpackage.is_called(name)));
    packages
        .flat_map(|it| tree.names_under(&it.root))
        .filter(|it| !it.ends_with(".map"))
        .map(|it| tree[it].size())
        .sum()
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

/// Those of `runtime-js/types.d.ts` that these pages need.
pub fn features(graph: &Graph<'_>, duties: &[Duties<'_>]) -> Vec<&'static str> {
    let waiting = duties.iter().filter(|it| !it.awaited.is_empty());
    // A framework's code is loaded by the app, and the app may wrap `Page`.
    let of_app = graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs);
    let scripts = graph.closure(waiting.flat_map(|it| with_components(graph, it.page)), Node::synchronous_needs);
    let has = |word: &str| scripts.iter().chain(&of_app).any(|script| graph[*script].file.contains(word));
    let has_other_kind = of_app.iter().any(|script| graph[*script].file.contains("Component"))
        || !duties.iter().all(|it| registers(&graph[it.page.script], &["Page"]));
    let features = [
        ("pages", true),
        ("ahead", duties.iter().any(|it| !it.ahead.is_empty())),
        ("components", has_other_kind || has("pageLifetimes")),
        ("behaviors", has("Behavior")),
        ("observers", has("observer")),
        ("shows", has("pageLifetimes")),
    ];
    features.into_iter().filter(|(_, is_used)| *is_used && !duties.is_empty()).map(|(feature, _)| feature).collect()
}
