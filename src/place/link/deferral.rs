//! Which imports are deferred: those written `import defer`, and those of the chunks that `--lazy` names.

use rustc_hash::FxHashSet;

use super::exports::Linked;
use super::registration::Registrations;
use crate::base::diagnostic::{Diagnostic, place};
use crate::base::ids::{FileId, IdVec};
use crate::base::search::Found;
use crate::graph::{Cycles, Graph, Node};

#[derive(Default)]
pub struct Deferral {
    named: FxHashSet<FileId>,
    /// They and all that they import, which may not have run when an importer of a re-export does.
    sleeping: FxHashSet<FileId>,
}

impl Deferral {
    pub fn find(
        graph: &Graph<'_>,
        linked: &IdVec<FileId, Linked>,
        registrations: &Registrations,
        named: Found<FileId>,
    ) -> Result<Self, Diagnostic> {
        check_deferred_imports(graph, linked)?;
        if named.is_empty() {
            return Ok(Self::default());
        }
        let cycles = Cycles::of(graph);
        for &node in &named {
            let neighbour = graph[node].synchronous_needs().find(|other| cycles.join(*other, node));
            if let Some(entry) = registrations.owners.get(&node).copied().or(graph[node].unit.map(|_| node)) {
                return Err(place::cannot_be_lazy(
                    graph[node].name(),
                    &tr!("WeChat needs it to have run when it has loaded the entry {file}", file = graph[entry].name()),
                ));
            } else if let Some(other) = neighbour {
                return Err(place::cannot_be_lazy(
                    graph[node].name(),
                    &tr!(
                        "it is on an import cycle with {file}, so it has no one time to run",
                        file = graph[other].name()
                    ),
                ));
            }
        }
        let below = graph.search(named.iter().copied(), Node::static_imports);
        if let Some(awaiting) = below.nodes().find(|node| graph[*node].facts().module.top_level_await.is_some()) {
            let reason =
                tr!("a use of a binding cannot wait for the top-level await in {file}", file = graph[awaiting].name());
            return Err(place::cannot_be_lazy(graph[below.to(awaiting)[0]].name(), &reason));
        }
        Ok(Self { sleeping: below.nodes().collect(), named: named.into_iter().collect() })
    }

    /// Whether a static request leaves its module to run later. One made only for its effects never does.
    pub fn defers(&self, importer: &Node, request: usize) -> bool {
        let facts = importer.facts();
        let has_bindings = || {
            facts.module.stars.contains(&request) || facts.module.imports.iter().any(|import| import.request == request)
        };
        facts.requests[request].is_deferred || (self.is_named(importer.imported(request)) && has_bindings())
    }

    pub fn is_named(&self, node: FileId) -> bool {
        self.named.contains(&node)
    }

    pub fn may_sleep(&self, node: FileId) -> bool {
        self.sleeping.contains(&node)
    }
}

/// A deferred namespace has its names before the module runs, which CommonJS cannot give.
fn check_deferred_imports(graph: &Graph<'_>, linked: &IdVec<FileId, Linked>) -> Result<(), Diagnostic> {
    for importer in graph.scripts() {
        for (request, target) in graph[importer].requests().filter(|(request, _)| request.is_deferred) {
            let has_stars = |node: FileId| {
                linked[node].namespace.as_ref().is_some_and(|namespace| !namespace.commonjs_stars.is_empty())
            };
            if graph[target.node].is_commonjs() || has_stars(target.node) {
                return Err(place::deferred_commonjs(graph[target.node].name(), graph.excerpt(importer, request.span)));
            }
        }
    }
    Ok(())
}
