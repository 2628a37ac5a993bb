//! Finds the bindings that can be read before their module has finished. Only those need the exact, dearer forms.
//!
//! Off a cycle, a module's dependencies have all finished before any of its code runs. On one, they may not have.
//! And a module that is read early can have its hoisted functions called early, which read its own imports early.

use super::exports::{Key, Linked, Origin};
use crate::base::ids::{FileId, IdVec};
use crate::graph::{Cycles, Graph, ScriptKind};
use crate::scan::Use;

pub struct Exposure {
    cycles: Cycles,
    /// A deferred chunk runs after its importers, so it may call back into one that reads it.
    is_deferred: IdVec<FileId, bool>,
    /// Whether another module can read its variables before it has finished.
    is_read_early: IdVec<FileId, bool>,
    /// Whether its hoisted functions can be called before it has started.
    is_called_early: IdVec<FileId, bool>,
}

impl Exposure {
    pub fn find(graph: &Graph<'_>, linked: &IdVec<FileId, Linked>, is_deferred: impl Fn(FileId) -> bool) -> Self {
        let none = linked.each(false);
        let mut exposure = Self {
            cycles: Cycles::of(graph),
            is_deferred: graph.scripts().map(is_deferred).collect(),
            is_read_early: none.clone(),
            is_called_early: none.clone(),
        };
        let mut has_early_namespace = none;

        let early_imports = |exposure: &Self, node: FileId| -> Vec<Origin> {
            let imports = graph[node].facts().module.imports.iter().zip(&linked[node].imports);
            let early = imports.filter(|(import, _)| {
                import.uses.iter().any(|used| exposure.is_early(graph, node, import.request, used))
            });
            early.map(|(_, origin)| origin.clone()).collect()
        };
        let mut pending = Vec::new();
        for node in graph.scripts() {
            pending.extend(early_imports(&exposure, node));
            let is_wrapped = graph[node].kind() == ScriptKind::Wrapped;
            let required: Vec<_> =
                if is_wrapped { graph[node].synchronous_needs().collect() } else { graph[node].requires().collect() };
            let on_cycle = required.into_iter().filter(|other| exposure.cycles.join(*other, node));
            pending.extend(on_cycle.map(|node| Origin { node, key: Key::Namespace }));
        }
        while let Some(Origin { node, key }) = pending.pop() {
            match key {
                _ if graph[node].kind() != ScriptKind::Chunk => {}
                Key::Slot(slot) => {
                    exposure.is_read_early[node] = true;
                    if graph[node].facts().module.locals[slot].is_hoisted_function
                        && !std::mem::replace(&mut exposure.is_called_early[node], true)
                    {
                        pending.extend(early_imports(&exposure, node));
                    }
                }
                Key::Namespace if !std::mem::replace(&mut has_early_namespace[node], true) => {
                    pending.extend(
                        linked[node]
                            .namespace
                            .iter()
                            .flat_map(|namespace| &namespace.exports)
                            .map(|(_, origin)| origin.clone()),
                    );
                }
                // A deferred namespace throws unless its module can run to the end.
                Key::Namespace | Key::DeferredNamespace | Key::Property(_) | Key::Absent => {}
            }
        }
        exposure
    }

    /// Whether a use of what `node` imports by `request` can come before that module has finished.
    pub fn is_early(&self, graph: &Graph<'_>, node: FileId, request: usize, used: &Use) -> bool {
        let imported = graph[node].imported(request);
        self.cycles.join(imported, node)
            || self.is_deferred[imported]
            || (used.is_hoisted && self.is_called_early[node])
    }

    pub fn is_read_early(&self, node: FileId) -> bool {
        self.is_read_early[node]
    }
}
