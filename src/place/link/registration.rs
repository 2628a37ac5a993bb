//! Works out which chunk calls App, Page or Component for each entry, and whether the runtime must help.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::{Diagnostic, place};
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node, ScriptKind};
use crate::input::entries::EntryKind;
use crate::scan::Registration;

#[derive(Default)]
pub struct Registrations {
    /// The entry that each chunk registers for.
    pub owners: FxHashMap<FileId, FileId>,
    /// The entries whose default export the shell registers, unless they turn out to register themselves.
    pub defaults: Vec<FileId>,
    /// Whether calls must go through the runtime: to see that they happened, or to hold one that comes too early.
    pub is_managed: bool,
}

/// The calls of Page and Component that run with a chunk.
fn immediate_calls(node: &Node) -> impl Iterator<Item = &Registration> {
    node.facts().registration.calls.iter().filter(|call| call.is_immediate && call.reference.name != "App")
}

/// The runtime sees no call that a CommonJS helper makes, so it would register the default export a second time.
/// Code that was written for the tools alone registers itself, since they have no use for a default export.
fn may_register_natively(graph: &Graph<'_>, entry: FileId) -> bool {
    let calls = |script: &FileId| !graph[*script].is_module() && !graph[*script].facts().registration.calls.is_empty();
    graph[entry].script().is_transpiled && graph.closure([entry], Node::synchronous_needs).iter().any(calls)
}

/// `lazyCodeLoading` spares only the entries' own files at launch, so an entry's code stays in its file where it can:
/// if no other module could ask for it before the host does.
pub fn inline_entries(graph: &Graph<'_>) -> FxHashSet<FileId> {
    let project = graph.project;
    let mut inline = lone_scripts(graph);
    if !project.has_project_file() && !project.app.loads_code_lazily() {
        return inline;
    }
    let loaded: FxHashSet<_> = graph.scripts().flat_map(|script| graph[script].loaded_scripts()).collect();
    let mut prefixes = FxHashSet::default();
    for script in graph.scripts().map(|script| &graph[script]) {
        let dir =
            |prefix: &String| prefix.rfind('/').map(|end| path::join_url(path::dir_of(script.name()), &prefix[..=end]));
        prefixes.extend(script.facts().loads.import_prefixes.iter().map(|prefix| dir(prefix).unwrap_or_default()));
    }
    let can_be_inline = |script: &FileId| {
        let node = &graph[*script];
        node.is_module()
            && !node.script().is_required
            && !loaded.contains(script)
            && !prefixes.iter().any(|dir| path::is_inside(node.name(), dir))
    };
    let registering = graph.units.values().filter(|unit| unit.entry.kind.registrar().is_some());
    inline.extend(registering.map(|unit| unit.script).filter(can_be_inline));
    inline
}

/// The modules that are a subpackage by themselves. Any other file would lie in main.
fn lone_scripts(graph: &Graph<'_>) -> FxHashSet<FileId> {
    let roots = graph.project.app.subpackages.iter().filter(|subpackage| subpackage.is_one_script());
    let units = roots.filter_map(|subpackage| graph.unit_at(path::without_extension(&subpackage.root)));
    let mut modules: FxHashSet<_> = units.map(|unit| unit.script).filter(|script| graph[*script].is_module()).collect();
    for node in graph.scripts().map(|script| &graph[script]) {
        node.static_imports().chain(node.dynamic_imports()).for_each(|imported| _ = modules.remove(&imported));
    }
    modules
}

impl Registrations {
    pub fn find(graph: &Graph<'_>) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        let mut facades = Vec::new();
        for node in graph.scripts().filter(|node| graph[*node].kind() != ScriptKind::Native) {
            let Some(kind) = graph.entry_kind(node).filter(|kind| kind.registrar().is_some()) else { continue };
            let facts = graph[node].facts();
            found.owners.insert(node, node);
            if facts.registration.calls.iter().any(|call| call.is_immediate) {
                continue;
            } else if facts.module.exports.contains_key(&swc_atoms::atom!("default"))
                && graph[node].kind() == ScriptKind::Chunk
            {
                if !may_register_natively(graph, node) {
                    found.defaults.push(node);
                }
            } else if kind != EntryKind::App && facts.registration.calls.is_empty() {
                facades.push(node);
            }
        }
        found.assign_facades(graph, &facades)?;

        // app.js is the first thing to run, except for an independent subpackage.
        let app_can_be_early = graph.project.app.subpackages.iter().any(|subpackage| subpackage.is_independent);
        let can_be_early = |importer: FileId, node: FileId| {
            found.owners.get(&node).is_some_and(|owner| {
                *owner != importer && (app_can_be_early || graph.entry_kind(*owner) != Some(EntryKind::App))
            })
        };
        let is_imported_early =
            graph.scripts().any(|importer| graph[importer].loaded_scripts().any(|node| can_be_early(importer, node)));
        found.is_managed = is_imported_early || graph.has_computed_import() || !found.defaults.is_empty();
        Ok(found)
    }

    /// A facade is an entry whose call lies in a chunk that it imports. Entries that reach only one such chunk
    /// are served first, so that an entry with several does not take the one that another depends on.
    fn assign_facades(&mut self, graph: &Graph<'_>, facades: &[FileId]) -> Result<(), Diagnostic> {
        let mut choices = Vec::new();
        for &entry in facades {
            let reached = graph.closure([entry], Node::synchronous_needs);
            let may_use_helper = reached.iter().map(|node| &graph[*node]).any(|node| {
                node.facts().registration.is_mentioned
                    && (node.facts().registration.calls.is_empty()
                        || node.facts().registration.calls.iter().any(|call| !call.is_immediate))
            });
            let callers: Vec<_> =
                reached.into_iter().filter(|node| immediate_calls(&graph[*node]).next().is_some()).collect();
            if callers.is_empty() && !may_use_helper && graph.entry_kind(entry) == Some(EntryKind::Page) {
                return Err(place::registers_nothing(graph[entry].name()));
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
                    graph[taken].name(),
                    &graph.names(&[self.owners[&taken], entry]),
                    at,
                ));
            }
        }
        Ok(())
    }
}
