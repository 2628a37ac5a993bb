//! Works out which chunk calls App, Page or Component for each entry, and whether the runtime must help.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind, Node, NodeId};
use super::scan::Registration;
use crate::base::diagnostic::{Diagnostic, place};
use crate::input::entries::EntryKind;

#[derive(Default)]
pub struct Registrations {
    /// The entry that each chunk registers for.
    pub owners: FxHashMap<NodeId, NodeId>,
    /// The entries whose default export the shell registers, unless they turn out to register themselves.
    pub defaults: Vec<NodeId>,
    /// Whether calls must go through the runtime: to see that they happened, or to hold one that comes too early.
    pub is_managed: bool,
}

/// The calls of Page and Component that run with a chunk.
fn immediate_calls(node: &Node) -> impl Iterator<Item = &Registration> {
    node.facts.registrations.iter().filter(|call| call.is_immediate && call.reference.name != "App")
}

impl Registrations {
    pub fn find(graph: &Graph<'_>) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        let mut facades = Vec::new();
        for node in graph.ids().filter(|node| graph[*node].kind != Kind::Native) {
            let Some(kind) = graph.entry_kind(node).filter(|kind| kind.registrar().is_some()) else { continue };
            let facts = &graph[node].facts;
            found.owners.insert(node, node);
            if facts.registrations.iter().any(|call| call.is_immediate) {
                continue;
            } else if facts.exports.contains_key(&swc_atoms::atom!("default")) && graph[node].kind == Kind::Chunk {
                found.defaults.push(node);
            } else if kind != EntryKind::App && facts.registrations.is_empty() {
                facades.push(node);
            }
        }
        found.assign_facades(graph, &facades)?;

        // app.js is the first thing to run, except for an independent subpackage.
        let app_can_be_early = graph.project.app.subpackages.iter().any(|subpackage| subpackage.is_independent);
        let can_be_early = |importer: NodeId, node: NodeId| {
            found.owners.get(&node).is_some_and(|owner| {
                *owner != importer && (app_can_be_early || graph.entry_kind(*owner) != Some(EntryKind::App))
            })
        };
        let is_imported_early =
            graph.ids().any(|importer| graph[importer].edges().any(|(_, node)| can_be_early(importer, node)));
        found.is_managed = is_imported_early || graph.has_computed_import || !found.defaults.is_empty();
        Ok(found)
    }

    /// A facade is an entry whose call lies in a chunk that it imports. Those with the least choice choose first.
    fn assign_facades(&mut self, graph: &Graph<'_>, facades: &[NodeId]) -> Result<(), Diagnostic> {
        let mut choices = Vec::new();
        for &entry in facades {
            let reached = graph.closure([entry], Node::synchronous_needs);
            let may_use_helper = reached.iter().map(|node| &graph[*node]).any(|node| {
                node.facts.mentions_registrar
                    && (node.facts.registrations.is_empty()
                        || node.facts.registrations.iter().any(|call| !call.is_immediate))
            });
            let callers: Vec<_> =
                reached.into_iter().filter(|node| immediate_calls(&graph[*node]).next().is_some()).collect();
            if callers.is_empty() && !may_use_helper && graph.entry_kind(entry) == Some(EntryKind::Page) {
                return Err(place::registers_nothing(&graph[entry].id));
            }
            choices.push((may_use_helper, callers, entry));
        }
        choices.sort_by_key(|(may_use_helper, callers, _)| (*may_use_helper, callers.len()));

        for (may_use_helper, callers, entry) in choices {
            if let Some(free) = callers.iter().find(|caller| !self.owners.contains_key(*caller)) {
                self.owners.insert(*free, entry);
            } else if let Some(&taken) =
                callers.iter().find(|caller| !may_use_helper || immediate_calls(&graph[**caller]).count() > 1)
            {
                let at = immediate_calls(&graph[taken]).last().map(|call| graph.excerpt(taken, call.reference.span));
                return Err(place::shared_registration(
                    &graph[taken].id,
                    &graph.names(&[self.owners[&taken], entry]),
                    at,
                ));
            }
        }
        Ok(())
    }
}
