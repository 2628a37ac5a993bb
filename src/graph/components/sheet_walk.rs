//! The order in which the host applies the sheets of a page's components. It walks the declarations depth first, and
//! the sheet that it meets first applies last. What arrives behind a placeholder comes after all that.

use super::globals::gets_globals;
use crate::base::ids::FileId;
use crate::base::search::Found;
use crate::graph::{EdgeKind, Graph, Unit};

/// The components of `page`, as they would be ordered if `moved` had left main.
pub fn order(graph: &Graph<'_>, page: &Unit<'_>, moved: &Found<FileId>, globals_first: bool) -> Found<FileId> {
    let movable = graph.globals.iter().map(|(_, script)| *script).filter(|script| !moved.contains(script));
    let mut globals: Vec<_> =
        movable.chain(graph.app().into_iter().flat_map(|app| graph.components_of(app.script))).collect();
    globals.reverse();
    let mut walk = Walk { graph, moved, globals, globals_first, met: Found::default(), late: vec![page.script] };
    let mut order = Found::default();
    let mut next = 0;
    while let Some(&root) = walk.late.get(next) {
        let earlier = walk.met.len();
        walk.visit(root);
        order.extend(walk.met[earlier..].iter().rev().filter(|script| **script != page.script));
        next += 1;
    }
    order
}

pub struct Declaration {
    pub component: FileId,
    pub can_wait: bool,
    /// Whether it is app.json's, which the unit repeats only if the component leaves main.
    is_global: bool,
}

pub fn declarations(graph: &Graph<'_>, script: FileId) -> impl Iterator<Item = Declaration> {
    let config = graph.unit_of(script).and_then(|unit| unit.config);
    config.into_iter().flat_map(|config| &graph[config].edges).filter_map(|edge| {
        let EdgeKind::Component { used, can_wait } = edge.kind else { return None };
        Some(Declaration {
            component: edge.target,
            can_wait,
            is_global: graph.project.entries.uses[used].user == "app",
        })
    })
}

struct Walk<'g> {
    graph: &'g Graph<'g>,
    moved: &'g Found<FileId>,
    /// Those that have yet to be met, the next one last.
    globals: Vec<FileId>,
    globals_first: bool,
    met: Found<FileId>,
    /// The page, and then the components that arrive after it.
    late: Vec<FileId>,
}

impl Walk<'_> {
    fn visit(&mut self, script: FileId) {
        let graph = self.graph;
        if !self.met.insert(script) {
            return;
        }
        let gets_globals = graph.unit_of(script).is_some_and(|unit| gets_globals(graph, unit));
        if gets_globals && self.globals_first {
            self.visit_globals();
        }
        for Declaration { component, can_wait, is_global } in declarations(graph, script) {
            let has_moved = self.moved.contains(&component);
            if can_wait && (has_moved || !graph.starts_in_main(component)) {
                self.late.push(component);
            } else if has_moved || !is_global {
                self.visit(component);
            }
        }
        if gets_globals {
            self.visit_globals();
        }
    }

    fn visit_globals(&mut self) {
        while let Some(global) = self.globals.pop() {
            self.visit(global);
        }
    }
}
