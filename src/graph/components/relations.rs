//! A component's `relations` name other components by paths that are read from its own directory, at run time.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Graph, Node, Pin, Unit};
use crate::input::entries::EntryKind;
use crate::syntax::reference::{Mention, Pattern};

/// One path in the code of a component, and the components that it may name.
struct Reading {
    component: FileId,
    /// Where the path is written.
    site: (FileId, Span),
    /// Whether it is read from the root, and whether from the component. One that climbs past the root is both.
    is_absolute: bool,
    is_relative: bool,
    related: Vec<FileId>,
    /// Whether a part of it is computed, and no string in sight fills that in.
    is_guess: bool,
}

/// Ties together the components that a relative path relates, and pins those that an absolute one names.
pub fn tie(graph: &mut Graph<'_>) {
    if !graph.scripts().any(|script| graph[script].facts().components.has_relations) {
        return;
    }
    let mut readings: Vec<_> = graph.components().flat_map(|unit| read(graph, unit)).collect();
    let sure = || readings.iter().filter(|reading| !reading.is_guess);
    let given_names: FxHashSet<_> = sure().map(|reading| reading.site).collect();
    let known: FxHashSet<_> =
        sure().filter(|reading| !reading.related.is_empty()).map(|reading| reading.component).collect();
    // A kit's components share a helper. If some give it names, it makes no relation for one that gives none,
    // unless that one speaks of relations and vpt has found none of them.
    let has_unseen = |component: FileId| {
        let facts = &graph[component].facts().components;
        !known.contains(&component) && (facts.has_relations || facts.has_relation)
    };
    readings
        .retain(|reading| !reading.is_guess || !given_names.contains(&reading.site) || has_unseen(reading.component));
    for Reading { component, site: (script, span), is_absolute, is_relative, related, .. } in readings {
        for other in related {
            if is_absolute {
                graph.pin(other, Pin::Relation(script, span));
            }
            if is_relative {
                graph.ties.push((component, other));
                graph.relations.extend([component, other].map(|end| (end, (script, span))));
            }
        }
    }
}

fn read(graph: &Graph<'_>, unit: &Unit<'_>) -> Vec<Reading> {
    let code = graph.closure([unit.script], Node::synchronous_needs);
    let mut readings = Vec::new();
    if !code.iter().any(|script| graph[*script].facts().components.has_relations) {
        return readings;
    }
    for script in code {
        let has_relations = graph[script].facts().components.has_relations;
        // A path may be a constant from any file, but one that is computed elsewhere is for something else.
        for Mention { pattern, span, .. } in graph[script].mentions() {
            if pattern.start.is_empty() || *span == Span::default() || !(has_relations || pattern.rest.is_empty()) {
                continue;
            }
            let mut add = |routes: &[String], is_guess, is_absolute, is_relative| {
                let units = routes.iter().filter_map(|route| graph.unit_at(route));
                let related = units.filter(|it| it.entry.kind == EntryKind::Component).map(|it| it.script).collect();
                let site = (script, *span);
                readings.push(Reading { component: unit.script, site, is_absolute, is_relative, related, is_guess });
            };
            let (routes, is_guess) = routes(graph, unit, script, pattern);
            let passes_root = path::join(path::dir_of(unit.route), pattern.dir()).is_none();
            add(&routes, is_guess, pattern.is_absolute() || passes_root, !pattern.is_absolute());
            // A relation's `target` is a path from the root, with no `/` in front.
            if has_relations && pattern.rest.is_empty() && graph.unit_at(&pattern.start).is_some() {
                add(std::slice::from_ref(&pattern.start), false, true, false);
            }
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
        let has_word = |code: &Node| {
            code.facts().paths.words.contains(&Atom::from(word))
                || code.mentions().iter().any(|it| it.pattern.start == word)
        };
        has_word(&graph[unit.script]) || has_word(&graph[script])
    };
    let (spelled, others): (Vec<_>, Vec<_>) = fitting.map(str::to_owned).partition(is_spelled);
    if spelled.is_empty() { (others, true) } else { (spelled, false) }
}
