//! Resolves every import to the variable that it really means, as ECMA-262's ResolveExport does.
//!
//! Doing it now leaves re-exports with no cost at run time: an importer subscribes straight to the origin.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use crate::base::diagnostic::{Diagnostics, closest, place};
use crate::base::ids::{FileId, IdVec};
use crate::graph::{Graph, Kind, Node};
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

/// `observed` are the modules whose namespaces are wanted for other reasons than an import.
pub fn link(
    graph: &Graph<'_>,
    observed: impl Iterator<Item = FileId>,
    faults: &mut Diagnostics,
) -> IdVec<FileId, Linked> {
    let mut linker = Linker { graph, cache: FxHashMap::default() };
    let mut linked: IdVec<FileId, Linked> = graph.scripts().map(|_| Linked::default()).collect();
    // Later nodes lie deeper, so going backwards finds most answers in the cache.
    for node in graph.scripts().rev() {
        linked[node].imports =
            (0..graph[node].facts().imports.len()).map(|import| linker.link_import(node, import, faults)).collect();
    }

    let mut read: Vec<Origin> = Vec::new();
    let whole = |node| Origin { node, key: Key::Namespace };
    read.extend(observed.map(whole));
    let has_computed_import = graph.has_computed_import();
    for id in graph.scripts() {
        let node = &graph[id];
        if has_computed_import || node.script().is_required || node.kind() == Kind::Mixed {
            read.push(whole(id));
        }
        read.extend(node.dynamic_imports().map(whole));
        let used = node.facts().imports.iter().zip(&linked[id].imports).filter(|(import, _)| !import.uses.is_empty());
        read.extend(used.map(|(_, origin)| origin.clone()));
    }
    while let Some(Origin { node, key }) = read.pop() {
        let has_none =
            graph[node].is_commonjs() && graph[node].facts().exports.is_empty() && graph[node].facts().stars.is_empty();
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
}

fn namespace_of(importer: &Node, request: usize) -> Origin {
    let key = if importer.facts().requests[request].is_deferred { Key::DeferredNamespace } else { Key::Namespace };
    Origin { node: importer.imported(request), key }
}

fn star_targets(node: &Node) -> impl Iterator<Item = FileId> {
    node.facts().stars.iter().map(|request| node.imported(*request))
}

impl Linker<'_> {
    fn link_import(&mut self, importer: FileId, import: usize, faults: &mut Diagnostics) -> Origin {
        let graph = self.graph;
        let import = &graph[importer].facts().imports[import];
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
            Resolved::Missing => faults.fault(is_transpiled.then_some("it is undefined, as it is without vpt"), || {
                let others = graph[node].facts().exports.keys().filter(|other| *other != name);
                let similar = closest(name, others.map(Atom::as_str));
                place::missing_export(name, graph[node].name(), similar, !is_transpiled, at())
            }),
        }
        Origin { node, key: Key::Absent }
    }

    /// Every variable that can be reached through re-exports is a candidate; the name is good if there is just one.
    fn resolve(&mut self, start: FileId, wanted: &Atom) -> Resolved {
        let graph = self.graph;
        let (mut result, mut fallback) = (Resolved::Missing, None);
        let (mut pending, mut seen) = (vec![(start, wanted.clone())], FxHashSet::default());
        while let Some(query) = pending.pop() {
            if !seen.insert(query.clone()) {
                continue;
            }
            let found = self.cache.get(&query).cloned().unwrap_or_else(|| {
                let (node, name) = query;
                match graph[node].facts().exports.get(&name) {
                    Some(Export::Local(slot)) => return Resolved::One(Origin { node, key: Key::Slot(*slot) }),
                    Some(Export::Import(import)) => {
                        let import = &graph[node].facts().imports[*import];
                        let whole = namespace_of(&graph[node], import.request);
                        let node = whole.node;
                        match import.name.clone() {
                            None => return Resolved::One(whole),
                            Some(name) if graph[node].is_commonjs() => {
                                return Resolved::One(Origin { node, key: Key::Property(name) });
                            }
                            Some(name) => pending.push((node, name)),
                        }
                    }
                    None if name == "default" => {}
                    None => {
                        for star in star_targets(&graph[node]) {
                            if graph[star].is_commonjs() {
                                // Which of several has the name shows only at run time, and the namespace knows.
                                fallback.get_or_insert(Origin {
                                    node: if name == *wanted { start } else { node },
                                    key: Key::Property(name.clone()),
                                });
                            } else {
                                pending.push((star, name.clone()));
                            }
                        }
                    }
                }
                Resolved::Missing
            });
            result = match (result, found) {
                (Resolved::One(first), Resolved::One(second)) if first != second => {
                    Resolved::Ambiguous(first.node, second.node)
                }
                (kept, Resolved::Missing) | (kept @ Resolved::Ambiguous(..), _) | (_, kept) => kept,
            };
        }
        match (&result, fallback) {
            // Not cached: it is only a guess, and must not make a real export ambiguous.
            (Resolved::Missing, Some(origin)) => Resolved::One(origin),
            _ => self.cache.entry((start, wanted.clone())).or_insert(result).clone(),
        }
    }

    fn namespace(&mut self, node: FileId) -> Namespace {
        let graph = self.graph;
        let own = &graph[node];
        let starred = graph.closure([node], |other| {
            star_targets(other).filter(move |_| !other.is_commonjs() || std::ptr::eq(other, own))
        });
        let (commonjs_stars, modules): (Vec<_>, Vec<_>) =
            starred.into_iter().partition(|other| *other != node && graph[*other].is_commonjs());
        let names: BTreeSet<&str> =
            modules.iter().flat_map(|module| graph[*module].facts().exports.keys().map(Atom::as_str)).collect();
        let exports = names.into_iter().map(Atom::from).filter_map(|name| match self.resolve(node, &name) {
            Resolved::One(origin) => Some((name, origin)),
            Resolved::Missing | Resolved::Ambiguous(..) => None,
        });
        Namespace { exports: exports.collect(), commonjs_stars }
    }
}
