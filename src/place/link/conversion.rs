//! A module that was written for the tools' transpiler becomes CommonJS, as it would have without vpt.
//!
//! Most become *native*, and need no runtime. One that calls `import()` is *wrapped* in a capsule, and so is one that
//! `import()` can reach, so that it can be fetched from any package.
//! Only one that uses what CommonJS cannot do stays a module. So no script's meaning depends on an `import()` elsewhere.

use rustc_hash::FxHashSet;

use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::{self, Found};
use crate::graph::{Cycles, EdgeKind, Graph, Node, Role, Script, ScriptKind};
use crate::scan::Form;

#[derive(Default)]
pub struct Conversion {
    /// The kind that each takes.
    kinds: Vec<(FileId, ScriptKind)>,
    /// The scripts whose `exports` other code can look at as a whole, and not only read names from.
    seen_whole: FxHashSet<FileId>,
    /// Those of them that a module or an `import()` asks for, and that so need a namespace.
    imported: FxHashSet<FileId>,
}

impl Conversion {
    /// `deferred` are the scripts that `--lazy` names.
    pub fn plan(graph: &Graph<'_>, deferred: &Found<FileId>) -> Self {
        let is_transpiled = |script: &FileId| graph[*script].is_module() && graph[*script].script().is_transpiled;
        if !graph.scripts().any(|script| is_transpiled(&script)) {
            return Self::default();
        }
        let exact = exact_modules(graph, deferred);
        let converted: Found<_> = graph.scripts().filter(is_transpiled).filter(|it| !exact.contains(it)).collect();

        let is_orphan = |script: &FileId| graph[*script].script().is_orphan;
        let targets = graph.scripts().flat_map(|script| graph[script].dynamic_imports());
        let mut imported: FxHashSet<_> = targets.chain(graph.scripts().filter(is_orphan)).collect();
        let within_reach = graph.closure(imported.iter().copied(), Node::synchronous_needs);
        let modules = graph.scripts().filter(|script| !converted.contains(script));
        imported.extend(modules.flat_map(|script| graph[script].static_imports()));
        if graph.has_computed_import() || graph.project.is_hot {
            imported.extend(&converted);
        }
        let on_cycles = on_cycles_with_require(graph);
        // Under code protection, a file of npm's cannot require the table that leads to its capsule.
        let is_hidden =
            |script: FileId| graph.project.tools.protects_code() && path::is_built_npm(graph[script].name());
        let kind = |script: FileId| {
            let gains = within_reach.contains(&script) && !on_cycles.contains(&script) && !is_hidden(script);
            (script, if gains || needs_context(&graph[script]) { ScriptKind::Wrapped } else { ScriptKind::Native })
        };
        let mut seen_whole = imported.clone();
        for script in graph.scripts() {
            let Script { facts, is_required, is_computed_target, .. } = graph[script].script();
            let namespaces = facts.module.imports.iter().filter(|import| import.name.is_none());
            let requests = namespaces.map(|import| import.request).chain(facts.module.stars.iter().copied());
            seen_whole.extend(requests.map(|request| graph[script].imported(request)));
            if *is_required || *is_computed_target || !matches!(facts.form, Form::Esm) {
                seen_whole.insert(script);
            }
        }
        Self { kinds: converted.into_iter().map(kind).collect(), seen_whole, imported }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Gives the scripts their new kinds. From here on, the imports of a native one are `require`s.
    pub fn apply(&self, graph: &mut Graph<'_>) {
        let mut required = Vec::new();
        for &(id, kind) in &self.kinds {
            script_mut(graph, id).kind = kind;
            for edge in &mut graph.nodes[id].edges {
                if kind == ScriptKind::Native && edge.kind == EdgeKind::Import {
                    edge.kind = EdgeKind::Require;
                    required.push(edge.target);
                }
            }
        }
        for script in required {
            script_mut(graph, script).is_required = true;
        }
    }

    pub fn is_seen_whole(&self, script: FileId) -> bool {
        self.seen_whole.contains(&script)
    }

    pub fn needs_namespace(&self, script: FileId) -> bool {
        self.imported.contains(&script)
    }
}

fn script_mut<'g>(graph: &'g mut Graph<'_>, id: FileId) -> &'g mut Script {
    match &mut graph.nodes[id].role {
        Role::Script(script) => script,
        _ => unreachable!("only scripts import and are imported"),
    }
}

/// On such a cycle the host would keep a wrapped script's unfinished exports, even if that throws and runs again.
fn on_cycles_with_require(graph: &Graph<'_>) -> Found<FileId> {
    let cycles = &Cycles::of(graph);
    let requiring = graph.scripts().filter(|script| graph[*script].requires().any(|other| cycles.join(other, *script)));
    search::closure(requiring, |script| {
        graph[script].synchronous_needs().filter(move |other| cycles.join(*other, script))
    })
}

/// Whether it needs more than the host gives a script: a way to the runtime, or to the `exports` that it hides.
fn needs_context(node: &Node) -> bool {
    let facts = node.facts();
    facts.has_dynamic_import() || facts.module.uses_meta || facts.shadows_commonjs
}

/// The scripts that take part in what only modules can do: waiting at the top level, and being deferred.
fn exact_modules(graph: &Graph<'_>, deferred: &Found<FileId>) -> Found<FileId> {
    let importers = graph.users(Node::static_imports);
    let awaiting = graph.scripts().filter(|script| graph[*script].facts().module.top_level_await.is_some());
    let mut exact =
        search::closure(awaiting.chain(deferred.iter().copied()), |script| importers[script].iter().copied());

    let mut sleeping = deferred.clone();
    for script in graph.scripts() {
        let requests = graph[script].requests().filter(|(request, _)| request.is_deferred);
        sleeping.extend(requests.map(|(_, target)| target.node));
        if graph[script].facts().loads.has_deferred_import || is_registered_by_vpt(graph, script) {
            exact.insert(script);
        }
    }
    exact.extend(graph.closure(sleeping, Node::static_imports));
    exact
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
