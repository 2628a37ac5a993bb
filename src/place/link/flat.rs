//! An app that was written for the tools' transpiler, and uses nothing that only vpt offers, needs no runtime.
//! It is *flat*: each of its modules becomes plain CommonJS, as it would have without vpt.

use crate::base::ids::FileId;
use crate::place::graph::{EdgeKind, Graph, Kind, Node, Role};

pub fn is_possible(graph: &Graph<'_>) -> bool {
    let mut modules = graph.scripts().filter(|script| graph[*script].is_module()).peekable();
    modules.peek().is_some() && modules.all(|module| can_be_commonjs(graph, module))
}

fn can_be_commonjs(graph: &Graph<'_>, module: FileId) -> bool {
    let script = graph[module].script();
    let facts = &script.facts;
    let writes_import = facts.imports.iter().flat_map(|import| &import.uses).any(|used| used.reference.is_write());
    let needs_runtime =
        facts.has_dynamic_import() || facts.has_deferred_import || facts.uses_meta || facts.top_level_await.is_some();
    script.is_transpiled
        && !needs_runtime
        && !writes_import
        && !facts.shadows_commonjs
        && !is_registered_by_vpt(graph, module)
}

/// Whether it is an entry that only default-exports its options.
fn is_registered_by_vpt(graph: &Graph<'_>, module: FileId) -> bool {
    let registers = |script: &FileId| {
        graph[*script].facts().registrations.iter().any(|call| *script == module || !call.is_immediate)
    };
    graph.entry_kind(module).is_some_and(|kind| kind.registrar().is_some())
        && graph[module].facts().exports.contains_key(&swc_atoms::atom!("default"))
        && !graph.closure([module], Node::synchronous_needs).iter().any(registers)
}

/// From here on, every script is native and every import is a `require`.
pub fn flatten(graph: &mut Graph<'_>) {
    for id in graph.scripts() {
        let node = &mut graph.nodes[id];
        node.edges
            .iter_mut()
            .filter(|edge| edge.kind == EdgeKind::Import)
            .for_each(|edge| edge.kind = EdgeKind::Require);
        if let Role::Script(script) = &mut node.role {
            script.kind = Kind::Native;
        }
    }
}
