//! An app that was written for the tools' transpiler, and uses nothing that only vpt offers, needs no runtime.
//! It is *flat*: each of its modules becomes plain CommonJS, as it would have without vpt.

use crate::base::ids::FileId;
use crate::graph::{EdgeKind, Graph, Node, Role, ScriptKind};

pub fn is_possible(graph: &Graph<'_>) -> bool {
    let modules = graph.scripts().filter(|script| graph[*script].is_module());
    let (foreign, own): (Vec<_>, Vec<_>) = modules.partition(|module| is_foreign(graph, *module));
    let imports_only_its_like = |module: &FileId| {
        let imported = graph[*module].static_imports().chain(graph[*module].dynamic_imports());
        let mut modules = imported.filter(|other| graph[*other].is_module());
        modules.all(|other| is_foreign(graph, other) == is_foreign(graph, *module))
    };
    !own.is_empty()
        && own.iter().all(|module| can_be_commonjs(graph, *module))
        && own.iter().chain(&foreign).all(imports_only_its_like)
}

/// Whether `module` is one that a flat app can `require` as it is, such as the runtime of `hotcode split`.
fn is_foreign(graph: &Graph<'_>, module: FileId) -> bool {
    let script = graph[module].script();
    !script.is_transpiled
        && graph[module].unit.is_none()
        && script.facts.registration.calls.is_empty()
        && !script.facts.has_computed_import()
}

fn can_be_commonjs(graph: &Graph<'_>, module: FileId) -> bool {
    let script = graph[module].script();
    let facts = &script.facts;
    let writes_import =
        facts.module.imports.iter().flat_map(|import| &import.uses).any(|used| used.reference.is_write());
    let needs_runtime = facts.has_dynamic_import()
        || facts.loads.has_deferred_import
        || facts.module.uses_meta
        || facts.module.top_level_await.is_some();
    script.is_transpiled
        && !needs_runtime
        && !writes_import
        && !facts.shadows_commonjs
        && !is_registered_by_vpt(graph, module)
}

/// Whether it is an entry that only default-exports its options.
fn is_registered_by_vpt(graph: &Graph<'_>, module: FileId) -> bool {
    let registers = |script: &FileId| {
        graph[*script].facts().registration.calls.iter().any(|call| *script == module || !call.is_immediate)
    };
    graph.entry_kind(module).is_some_and(|kind| kind.registrar().is_some())
        && graph[module].facts().module.exports.contains_key(&swc_atoms::atom!("default"))
        && !graph.closure([module], Node::synchronous_needs).iter().any(registers)
}

/// From here on, the app's own scripts are native and their imports are `require`s.
pub fn flatten(graph: &mut Graph<'_>) {
    for id in graph.scripts() {
        if graph[id].is_module() && is_foreign(graph, id) {
            continue;
        }
        let node = &mut graph.nodes[id];
        node.edges
            .iter_mut()
            .filter(|edge| edge.kind == EdgeKind::Import)
            .for_each(|edge| edge.kind = EdgeKind::Require);
        if let Role::Script(script) = &mut node.role {
            script.kind = ScriptKind::Native;
        }
    }
}
