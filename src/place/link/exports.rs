//! Resolves every import to the variable that it really means, as ECMA-262's ResolveExport does.
//!
//! Doing it now leaves re-exports with no cost at run time: an importer subscribes straight to the origin.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use super::stars::{Stars, star_closure, star_targets};
use crate::base::diagnostic::{Diagnostics, closest, place};
use crate::base::ids::{FileId, IdVec};
use crate::graph::{Graph, Node, ScriptKind};
use crate::scan::Export;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    pub node: FileId,
    pub key: Key,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Slot(usize),
    Namespace,
    DeferredNamespace,
    /// Of a CommonJS module, or of one that has an `export *` from one. Such names are not known until it runs.
    Property(Atom),
    /// The module has no such name. After the tools' transpiler that reads as `undefined`.
    Absent,
}

#[derive(Default)]
pub struct Linked {
    /// One for each of the module's imports.
    pub imports: Vec<Origin>,
    /// Present if anything can see the module's namespace.
    pub namespace: Option<Namespace>,
    /// The slots that another module or a namespace reads.
    pub read_slots: FxHashSet<usize>,
}

pub struct Namespace {
    pub exports: Vec<(Atom, Origin)>,
    /// The CommonJS modules that `export *` leads to.
    pub commonjs_stars: Vec<FileId>,
}

#[derive(Clone)]
enum Resolved {
    Missing,
    One(Origin),
    Ambiguous(FileId, FileId),
}

/// For each script, the origins of its imports. One that has become CommonJS has none.
pub fn resolve(graph: &Graph<'_>, faults: &mut Diagnostics) -> IdVec<FileId, Linked> {
    let mut linker = Linker::new(graph);
    let mut linked: IdVec<FileId, Linked> = graph.scripts().map(|_| Linked::default()).collect();
    // Later nodes lie deeper, so going backwards finds most answers in the cache.
    for node in graph.scripts().rev().filter(|node| graph[*node].has_bindings()) {
        linked[node].imports = (0..graph[node].facts().module.imports.len())
            .map(|import| linker.link_import(node, import, faults))
            .collect();
    }
    linked
}

/// Adds what is read of each module. `observed` are those whose namespaces are wanted for other reasons than an import.
pub fn link(
    graph: &Graph<'_>,
    mut linked: IdVec<FileId, Linked>,
    observed: impl Iterator<Item = FileId>,
) -> IdVec<FileId, Linked> {
    let mut linker = Linker::new(graph);
    let mut read: Vec<Origin> = Vec::new();
    let whole = |node| Origin { node, key: Key::Namespace };
    read.extend(observed.map(whole));
    let has_computed_import = graph.has_computed_import();
    for id in graph.scripts() {
        let node = &graph[id];
        if has_computed_import || node.script().is_required || node.kind() == ScriptKind::Mixed {
            read.push(whole(id));
        }
        read.extend(node.dynamic_imports().map(whole));
        if node.kind() == ScriptKind::Wrapped {
            read.extend(node.static_imports().map(whole));
        }
        let used =
            node.facts().module.imports.iter().zip(&linked[id].imports).filter(|(import, _)| !import.uses.is_empty());
        read.extend(used.map(|(_, origin)| origin.clone()));
    }
    while let Some(Origin { node, key }) = read.pop() {
        let module = &graph[node].facts().module;
        let has_none = !graph[node].has_bindings()
            || (graph[node].is_commonjs() && module.exports.is_empty() && module.stars.is_empty());
        match key {
            Key::Slot(slot) => _ = linked[node].read_slots.insert(slot),
            Key::Absent => {}
            _ if linked[node].namespace.is_none() && !has_none => {
                let namespace = linker.namespace(node);
                read.extend(namespace.exports.iter().map(|(_, origin)| origin.clone()));
                linked[node].namespace = Some(namespace);
            }
            _ => {}
        }
    }
    linked
}

struct Linker<'a> {
    graph: &'a Graph<'a>,
    cache: FxHashMap<(FileId, Atom), Resolved>,
    stars: Stars<'a>,
}

struct NameSearch<'a> {
    start: FileId,
    wanted: &'a Atom,
    pending: Vec<Query>,
    /// Where to look at run time, if no module has the name and a CommonJS one may.
    fallback: Option<Origin>,
}

struct Query {
    node: FileId,
    name: Atom,
    is_through_star: bool,
}

fn namespace_of(importer: &Node, request: usize) -> Origin {
    let key = if importer.facts().requests[request].is_deferred { Key::DeferredNamespace } else { Key::Namespace };
    Origin { node: importer.imported(request), key }
}

impl<'a> Linker<'a> {
    fn new(graph: &'a Graph<'a>) -> Self {
        Self { graph, cache: FxHashMap::default(), stars: Stars::new(graph) }
    }

    fn link_import(&mut self, importer: FileId, import: usize, faults: &mut Diagnostics) -> Origin {
        let graph = self.graph;
        let import = &graph[importer].facts().module.imports[import];
        let node = graph[importer].imported(import.request);
        let Some(name) = &import.name else { return namespace_of(&graph[importer], import.request) };
        if graph[node].is_commonjs() {
            return Origin { node, key: Key::Property(name.clone()) };
        }
        let at = || graph.excerpt(importer, import.span);
        let is_transpiled = graph[importer].script().is_transpiled;
        match self.resolve(node, name) {
            Resolved::One(origin) => return origin,
            Resolved::Ambiguous(first, second) => faults.fault(None, || {
                place::ambiguous_export(name, graph[node].name(), [graph[first].name(), graph[second].name()], at())
            }),
            Resolved::Missing if is_transpiled && import.uses.is_empty() => {}
            Resolved::Missing => {
                faults.fault(is_transpiled.then_some(tr!("it is undefined, as it is without vpt")), || {
                    let others = graph[node].facts().module.exports.keys().filter(|other| *other != name);
                    let similar = closest(name, others.map(Atom::as_str));
                    place::missing_export(name, graph[node].name(), similar, !is_transpiled, at())
                })
            }
        }
        Origin { node, key: Key::Absent }
    }

    /// Every variable that can be reached through re-exports is a candidate; the name is good if there is just one.
    fn resolve(&mut self, start: FileId, wanted: &Atom) -> Resolved {
        let mut search = NameSearch { start, wanted, pending: Vec::new(), fallback: None };
        search.pending.push(Query { node: start, name: wanted.clone(), is_through_star: false });
        let mut seen = FxHashSet::default();
        let mut result = Resolved::Missing;
        while let Some(query) = search.pending.pop() {
            let key = (query.node, query.name.clone());
            if !seen.insert(key.clone()) {
                continue;
            }
            let found = self.cache.get(&key).cloned().unwrap_or_else(|| self.step(query, &mut search));
            result = match (result, found) {
                (Resolved::One(first), Resolved::One(second)) if first != second => {
                    Resolved::Ambiguous(first.node, second.node)
                }
                (kept, Resolved::Missing) | (kept @ Resolved::Ambiguous(..), _) | (_, kept) => kept,
            };
        }
        match (&result, search.fallback) {
            // Not cached: it is only a guess, and must not make a real export ambiguous.
            (Resolved::Missing, Some(origin)) => Resolved::One(origin),
            _ => self.cache.entry((start, wanted.clone())).or_insert(result).clone(),
        }
    }

    /// What one module itself says of a name. Where it passes the question on, that joins the search.
    fn step(&mut self, Query { node, name, is_through_star }: Query, search: &mut NameSearch<'_>) -> Resolved {
        let graph = self.graph;
        match graph[node].facts().module.exports.get(&name) {
            Some(Export::Local(slot)) => return Resolved::One(Origin { node, key: Key::Slot(*slot) }),
            Some(Export::Import(import)) => {
                let import = &graph[node].facts().module.imports[*import];
                let whole = namespace_of(&graph[node], import.request);
                let node = whole.node;
                match import.name.clone() {
                    None => return Resolved::One(whole),
                    Some(name) if graph[node].is_commonjs() => {
                        return Resolved::One(Origin { node, key: Key::Property(name) });
                    }
                    Some(name) => search.pending.push(Query { node, name, is_through_star: false }),
                }
            }
            None if name == "default" => {}
            None => {
                let shortcut = if is_through_star { None } else { self.stars.shortcut(node, &name) };
                for star in shortcut.unwrap_or_else(|| star_targets(&graph[node]).collect()) {
                    if graph[star].is_commonjs() {
                        // Which of several has the name shows only at run time, and the namespace knows.
                        let node = if name == *search.wanted { search.start } else { node };
                        search.fallback.get_or_insert(Origin { node, key: Key::Property(name.clone()) });
                    } else {
                        search.pending.push(Query { node: star, name: name.clone(), is_through_star: true });
                    }
                }
            }
        }
        Resolved::Missing
    }

    fn namespace(&mut self, node: FileId) -> Namespace {
        let graph = self.graph;
        let (modules, commonjs_stars) = star_closure(graph, node);
        let names: BTreeSet<&str> =
            modules.iter().flat_map(|module| graph[*module].facts().module.exports.keys().map(Atom::as_str)).collect();
        let exports = names.into_iter().map(Atom::from).filter_map(|name| match self.resolve(node, &name) {
            Resolved::One(origin) => Some((name, origin)),
            Resolved::Missing | Resolved::Ambiguous(..) => None,
        });
        Namespace { exports: exports.collect(), commonjs_stars }
    }
}
