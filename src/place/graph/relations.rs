//! A component's `relations` name other components by paths that are read from its own directory, at run time.

use super::model::{Graph, Unit};
use super::node::{Node, Pin};
use crate::base::ids::FileId;
use crate::base::path;
use crate::input::entries::EntryKind;
use crate::syntax::reference::Pattern;

/// Ties together the components that a relative path relates, and pins those that an absolute one names.
pub fn tie(graph: &mut Graph<'_>) {
    if !graph.scripts().any(|script| graph[script].facts().paths.has_relations) {
        return;
    }
    let mut ties = Vec::new();
    let mut pins = Vec::new();
    for unit in graph.units.values().filter(|unit| unit.entry.kind == EntryKind::Component) {
        let code = graph.closure([unit.script], Node::synchronous_needs);
        if !code.iter().any(|script| graph[*script].facts().paths.has_relations) {
            continue;
        }
        for script in code {
            let paths = &graph[script].facts().paths;
            // A path may be a constant from any file, but one that is computed elsewhere is for something else.
            let patterns = paths.mentions.iter().map(|mention| &mention.pattern);
            for pattern in patterns.filter(|pattern| paths.has_relations || pattern.rest.is_empty()) {
                for other in related(graph, unit, script, pattern) {
                    if pattern.is_absolute() {
                        pins.push((other, Pin::Relation(script)));
                    } else {
                        ties.push((unit.script, other));
                    }
                }
            }
        }
    }
    graph.ties.extend(ties);
    pins.into_iter().for_each(|(component, pin)| graph.pin(component, pin));
}

/// The scripts of the components in use that `pattern`, which is written in `script`, may name for `unit`.
fn related(graph: &Graph<'_>, unit: &Unit<'_>, script: FileId, pattern: &Pattern) -> Vec<FileId> {
    if pattern.start.is_empty() {
        return Vec::new();
    }
    let start = path::under(&path::join_url(path::dir_of(unit.route), pattern.dir()), pattern.stem());
    let routes =
        if pattern.rest.is_empty() { vec![start] } else { completions(graph, &start, pattern, [unit.script, script]) };
    let units = routes.iter().filter_map(|route| graph.unit_at(route));
    units.filter(|other| other.entry.kind == EntryKind::Component).map(|other| other.script).collect()
}

/// The routes that a computed path may be. In `'../' + name + '/index'`, as Vant has it, the name is a string in
/// one of `scripts`. If no string there fits, it may be any.
fn completions(graph: &Graph<'_>, start: &str, pattern: &Pattern, scripts: [FileId; 2]) -> Vec<String> {
    let routes = graph.project.tree.names_from(start.to_owned()).filter_map(|name| name.strip_suffix(".wxml"));
    let fitting: Vec<_> =
        routes.filter(|route| route.get(start.len()..).is_some_and(|rest| pattern.continues_with(rest))).collect();
    let is_spelled = |route: &&&str| {
        let word = &route[start.len()..route.len() - pattern.end().len()];
        let has = |quote| scripts.iter().any(|script| graph[*script].file.contains(&format!("{quote}{word}{quote}")));
        ['"', '\'', '`'].into_iter().any(has)
    };
    let spelled: Vec<_> = fitting.iter().filter(is_spelled).copied().collect();
    (if spelled.is_empty() { fitting } else { spelled }).into_iter().map(str::to_owned).collect()
}
