//! Which imports are deferred: those written `import defer`, and those of the chunks that `--lazy` names.

use rustc_hash::FxHashSet;

use super::exposure::cycles;
use super::graph::{Graph, Node, NodeId};
use super::link::Linked;
use super::registration::Registrations;
use crate::base::diagnostic::{Diagnostic, place};

#[derive(Default)]
pub struct Laziness {
    named: FxHashSet<NodeId>,
    /// They and all that they import, which may not have run when an importer of a re-export does.
    sleeping: FxHashSet<NodeId>,
}

impl Laziness {
    pub fn find(
        graph: &Graph<'_>,
        linked: &[Linked],
        registrations: &Registrations,
        patterns: &[String],
    ) -> Result<Self, Diagnostic> {
        check_deferred_imports(graph, linked)?;
        let named = graph.matching("--lazy", patterns)?;
        if named.is_empty() {
            return Ok(Self::default());
        }
        let cycle = cycles(graph);
        for &node in &named {
            let neighbour = graph[node].synchronous_needs().find(|other| cycle[*other] == cycle[node]);
            if let Some(entry) = registrations.owners.get(&node).copied().or(graph[node].entry.map(|_| node)) {
                return Err(place::cannot_be_lazy(
                    &graph[node].id,
                    &format!("WeChat needs it to have run when it has loaded the entry {}", &*graph[entry].id),
                ));
            } else if let Some(other) = neighbour {
                return Err(place::cannot_be_lazy(
                    &graph[node].id,
                    &format!("it is on an import cycle with {}, so it has no one time to run", &*graph[other].id),
                ));
            }
        }
        let below = graph.search(named.iter().copied(), Node::static_imports);
        if let Some(awaiting) = below.nodes().find(|node| graph[*node].facts.top_level_await.is_some()) {
            let reason = format!("a use of a binding cannot wait for the top-level await in {}", &*graph[awaiting].id);
            return Err(place::cannot_be_lazy(&graph[below.to(awaiting)[0]].id, &reason));
        }
        Ok(Self { sleeping: below.nodes().collect(), named: named.into_iter().collect() })
    }

    /// Whether a static request leaves its module to run later. One made only for its effects never does.
    pub fn defers(&self, importer: &Node, request: usize) -> bool {
        let facts = &importer.facts;
        let has_bindings =
            || facts.stars.contains(&request) || facts.imports.iter().any(|import| import.request == request);
        facts.requests[request].is_deferred || (self.is_named(importer.imported(request)) && has_bindings())
    }

    pub fn is_named(&self, node: NodeId) -> bool {
        self.named.contains(&node)
    }

    pub fn may_sleep(&self, node: NodeId) -> bool {
        self.sleeping.contains(&node)
    }
}

/// A deferred namespace has its names before the module runs, which CommonJS cannot give.
fn check_deferred_imports(graph: &Graph<'_>, linked: &[Linked]) -> Result<(), Diagnostic> {
    for importer in graph.ids() {
        for (request, target) in graph[importer]
            .facts
            .requests
            .iter()
            .zip(&graph[importer].targets)
            .filter(|(request, _)| request.is_deferred)
        {
            let has_stars = |node: NodeId| {
                linked[node].namespace.as_ref().is_some_and(|namespace| !namespace.commonjs_stars.is_empty())
            };
            if let Some(target) = target.filter(|target| graph[target.node].is_commonjs() || has_stars(target.node)) {
                return Err(place::deferred_commonjs(&graph[target.node].id, graph.excerpt(importer, request.span)));
            }
        }
    }
    Ok(())
}
