//! A component's `relations` name other components by paths that are read from its own directory, at run time.

use rustc_hash::FxHashSet;

use super::model::{Graph, Unit};
use super::node::{Node, Pin};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::input::entries::EntryKind;
use crate::syntax::reference::{Mention, Pattern};

/// One path in the code of a component, and the components that it may name.
struct Reading {
    component: FileId,
    /// Where the path is written.
    site: (FileId, Span),
    is_absolute: bool,
    related: Vec<FileId>,
    /// Whether a part of it is computed, and no string in sight fills that in.
    is_guess: bool,
}

/// Ties together the components that a relative path relates, and pins those that an absolute one names.
pub fn tie(graph: &mut Graph<'_>) {
    if !graph.scripts().any(|script| graph[script].facts().paths.has_relations) {
        return;
    }
    let components = graph.units.values().filter(|unit| unit.entry.kind == EntryKind::Component);
    let mut readings: Vec<_> = components.flat_map(|unit| read(graph, unit)).collect();
    let sure = || readings.iter().filter(|reading| !reading.is_guess);
    let given_names: FxHashSet<_> = sure().map(|reading| reading.site).collect();
    let known: FxHashSet<_> =
        sure().filter(|reading| !reading.related.is_empty()).map(|reading| reading.component).collect();
    // A kit's components share a helper. If some give it names, it makes no relation for one that gives none,
    // unless that one speaks of relations and vpt has found none of them.
    let has_unseen = |component| !known.contains(&component) && graph[component].file.contains("elation");
    readings
        .retain(|reading| !reading.is_guess || !given_names.contains(&reading.site) || has_unseen(reading.component));
    for Reading { component, site: (script, _), is_absolute, related, .. } in readings {
        for other in related {
            if is_absolute {
                graph.pin(other, Pin::Relation(script));
            } else {
                graph.ties.push((component, other));
            }
        }
    }
}

fn read(graph: &Graph<'_>, unit: &Unit<'_>) -> Vec<Reading> {
    let code = graph.closure([unit.script], Node::synchronous_needs);
    let mut readings = Vec::new();
    if !code.iter().any(|script| graph[*script].facts().paths.has_relations) {
        return readings;
    }
    for script in code {
        let paths = &graph[script].facts().paths;
        // A path may be a constant from any file, but one that is computed elsewhere is for something else.
        for Mention { pattern, span, .. } in &paths.mentions {
            if pattern.start.is_empty() || !(paths.has_relations || pattern.rest.is_empty()) {
                continue;
            }
            let (routes, is_guess) = routes(graph, unit, script, pattern);
            let units = routes.iter().filter_map(|route| graph.unit_at(route));
            let related =
                units.filter(|other| other.entry.kind == EntryKind::Component).map(|other| other.script).collect();
            let is_absolute = pattern.is_absolute();
            readings.push(Reading { component: unit.script, site: (script, *span), is_absolute, related, is_guess });
        }
    }
    readings
}

/// The routes that `pattern`, which is written in `script`, may be for `unit`; and whether they are a guess.
/// In `'../' + name + '/index'`, as Vant has it, the name is a string in one of the two scripts.
fn routes(graph: &Graph<'_>, unit: &Unit<'_>, script: FileId, pattern: &Pattern) -> (Vec<String>, bool) {
    let start = path::under(&path::join_url(path::dir_of(unit.route), pattern.dir()), pattern.stem());
    if pattern.rest.is_empty() {
        return (vec![start], false);
    }
    let routes = graph.project.tree.names_from(start.clone()).filter_map(|name| name.strip_suffix(".wxml"));
    let fitting = routes.filter(|route| route.get(start.len()..).is_some_and(|rest| pattern.continues_with(rest)));
    let is_spelled = |route: &String| {
        let word = &route[start.len()..route.len() - pattern.end().len()];
        let has = |quote| {
            [unit.script, script].iter().any(|code| graph[*code].file.contains(&format!("{quote}{word}{quote}")))
        };
        ['"', '\'', '`'].into_iter().any(has)
    };
    let (spelled, others): (Vec<_>, Vec<_>) = fitting.map(str::to_owned).partition(is_spelled);
    if spelled.is_empty() { (others, true) } else { (spelled, false) }
}
