//! A component's path shows in its `is`, and is the base of its router. Where anything looks at those, it keeps that path.

use super::styles::Styles;
use crate::base::ids::FileId;
use crate::base::{path, search};
use crate::graph::{Graph, Node, Pin, Role};
use crate::input::entries::EntryKind;
use crate::input::framework::Framework;

pub fn pin(graph: &mut Graph<'_>) {
    let mut seen = seen_by_scripts(graph);
    seen.extend(seen_by_sheets(graph));
    for script in graph.scripts() {
        let compared = graph[script].facts().components.compared_paths.iter().filter_map(|route| graph.unit_at(route));
        seen.extend(compared.map(|unit| (unit.script, script)));
    }
    for (component, by) in seen {
        graph.pin(component, Pin::SeenPath(by));
    }
}

fn all_components(graph: &Graph<'_>, by: FileId) -> Vec<(FileId, FileId)> {
    graph.components().map(|unit| (unit.script, by)).collect()
}

fn seen_by_scripts(graph: &Graph<'_>) -> Vec<(FileId, FileId)> {
    let facts = |script: FileId| &graph[script].facts().components;
    // A library that gets no component from the host has some other `is` in mind.
    let may_read_others = |script: FileId| {
        facts(script).reads_other_paths && (facts(script).gets_instances || !path::is_built_npm(graph[script].name()))
    };
    let of_app = graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs);
    let is_reader = |script: &FileId| {
        if graph.project.framework.is_some_and(Framework::is_uni) && of_app.contains(script) {
            // The rest is Vue's own `is`, and the framework's logging.
            return facts(*script).reads_path_of_scope;
        }
        let has_own_notion =
            facts(*script).writes_is && !facts(*script).gets_instances && graph[*script].unit.is_none();
        !has_own_notion && (facts(*script).reads_own_path || may_read_others(*script))
    };
    let readers: Vec<_> = graph.scripts().filter(is_reader).collect();
    if readers.is_empty() {
        return Vec::new();
    }
    let users = graph.users(Node::loaded_scripts);
    let mut seen = Vec::new();
    for reader in readers {
        let reaching = search::closure([reader], |script| users[script].iter().copied());
        let gets_instances = |script: &FileId| facts(*script).gets_instances || facts(*script).has_relations;
        // What app.js loads may be mixed into every component.
        let is_mixin = facts(reader).reads_own_path && graph[reader].unit.is_none();
        let is_everywhere = of_app.contains(&reader) && (is_mixin || graph[reader].facts().registration.is_mentioned);
        if is_everywhere || (may_read_others(reader) && reaching.iter().any(gets_instances)) {
            return all_components(graph, reader);
        }
        let components = reaching.into_iter().filter(|script| graph.entry_kind(*script) == Some(EntryKind::Component));
        seen.extend(components.map(|component| (component, reader)));
    }
    seen
}

fn seen_by_sheets(graph: &Graph<'_>) -> Vec<(FileId, FileId)> {
    let styles = Styles::new(graph);
    let mut seen = Vec::new();
    // Few sheets have a selector of any attribute, and only those are parsed for one.
    for (sheet, _) in
        graph.nodes.iter().filter(|(_, node)| matches!(node.role, Role::Style(_)) && node.file.contains("["))
    {
        for asked in &styles.of_sheet(sheet).paths {
            let Some(route) = asked else { return all_components(graph, sheet) };
            seen.extend(graph.unit_at(route).map(|unit| (unit.script, sheet)));
        }
    }
    seen
}
