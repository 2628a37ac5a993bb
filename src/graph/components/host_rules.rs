//! The `:host` rules of main's components come before app.wxss, and those of a subpackage's after it.

use rustc_hash::FxHashMap;

use super::styles::Styles;
use super::tags;
use crate::base::ids::FileId;
use crate::graph::{EdgeKind, Graph, Hold, Pin};

/// Keeps each component on its side of app.wxss, if the two may set the same property of its element.
pub fn hold(graph: &mut Graph<'_>) {
    for component in contested(graph) {
        if graph.starts_in_main(component) {
            graph.hold(component, Hold::HostRule);
        } else {
            graph.pin(component, Pin::NotForMain);
        }
    }
}

fn contested(graph: &Graph<'_>) -> Vec<FileId> {
    let Some(app) = graph.app().filter(|app| app.style.is_some()) else { return Vec::new() };
    let styles = Styles::new(graph);
    // Only the sheets that have the word are parsed for it.
    let has_word = |script: &FileId| styles.sheets_of(*script).any(|sheet| graph[sheet].file.contains(":host"));
    let with_rules = graph.components().map(|unit| unit.script).filter(has_word);
    let rules: FxHashMap<_, _> = with_rules.map(|script| (script, styles.of_unit(script).of_host)).collect();

    let mut contested = Vec::new();
    for user in graph.units.values() {
        let edges = user.config.into_iter().flat_map(|config| &graph[config].edges);
        for (edge, of_host) in edges.filter_map(|edge| Some((edge, *rules.get(&edge.target)?))) {
            let EdgeKind::Component { used, .. } = edge.kind else { continue };
            let overrides = |classes| styles.of_classes(app.script, classes).overlap(of_host);
            let is_contested = match &graph.project.entries.uses[used].tag {
                Some(tag) if user.script != app.script => tags::elements(graph, user).any(|element| {
                    (element.name() == tag && overrides(element.words(|name| name == "class")))
                        || (element.lends(tag) && overrides(None))
                }),
                _ => overrides(None),
            };
            if is_contested || styles.of_unit(app.script).like_a_class.overlap(of_host) {
                contested.push(edge.target);
            }
        }
    }
    contested
}
