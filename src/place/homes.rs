//! Gives each module the package that the host's rules force on it. The rest is left to the planner.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Kind, Node, NodeId};
use super::packages::{MAIN, PackageId, PackageKind, Packages};
use super::preload::Rules;
use super::scan::RequestKind;
use crate::base::diagnostic::{Diagnostic, place};

/// How much lazy code may join a page subpackage.
/// This much takes about as long to download as the round trip that it saves.
const BESIDE_PAGES: u64 = 64 * 1024;

/// One registry of modules: the app's, an independent subpackage's, or the workers'.
pub struct Realm {
    /// The package that holds its runtime.
    pub package: PackageId,
    pub homes: IndexMap<NodeId, Home>,
}

#[derive(Clone, Copy, Default)]
pub struct Home {
    /// The package of its capsule; `None` until the planner has chosen one.
    pub package: Option<PackageId>,
    pub is_startup: bool,
    /// The package of its shell or its native script, if the host runs one.
    pub script: Option<PackageId>,
    pub has_capsule: bool,
}

/// `owners` has, for each node, the package that the host looks for it in.
pub fn find(
    graph: &Graph<'_>,
    packages: &Packages,
    owners: &[PackageId],
    preloads: &Rules,
    budget: u64,
) -> Result<Vec<Realm>, Diagnostic> {
    let realms = packages.ids().filter(|package| packages.realm_of(*package) == *package);
    realms.map(|package| Builder { graph, packages, owners, preloads, package }.build(budget)).collect()
}

struct Builder<'a> {
    graph: &'a Graph<'a>,
    packages: &'a Packages,
    owners: &'a [PackageId],
    preloads: &'a Rules,
    package: PackageId,
}

impl Builder<'_> {
    fn build(&self, budget: u64) -> Result<Realm, Diagnostic> {
        let mut homes = self.members();
        for (node, package) in self.needs(&homes, Node::static_imports) {
            homes[&node] = Home { package: Some(package), is_startup: true, ..homes[&node] };
        }
        // An independent subpackage keeps its lazy code too, unless that makes it too large.
        let bytes: u64 = homes.keys().map(|node| self.graph.text(*node).len() as u64).sum();
        let keeps_all = self.package != MAIN
            && (bytes <= budget || matches!(self.packages[self.package].kind, PackageKind::Workers { .. }));
        for node in homes.keys().copied().filter(|node| !homes[node].is_startup).collect::<Vec<_>>() {
            homes[&node].package = if keeps_all { Some(self.package) } else { self.pinned(node, &homes) };
        }
        self.settle_beside_pages(&mut homes, budget);
        let realm = Realm { package: self.package, homes };
        self.check_reach(&realm)?;
        Ok(realm)
    }

    fn owns(&self, node: NodeId) -> bool {
        self.packages.realm_of(self.owners[node]) == self.package
    }

    fn members(&self) -> IndexMap<NodeId, Home> {
        let graph = self.graph;
        // `require.async` hands over to the host, and so to the realm that owns the file.
        fn followed(node: &Node) -> impl Iterator<Item = NodeId> {
            node.edges().filter(|(kind, _)| *kind != RequestKind::RequireAsync).map(|(_, node)| node)
        }
        let roots = || graph.ids().filter(|node| graph[*node].is_root() && self.owns(*node));
        let mut members = graph.closure(roots(), followed);
        if members.iter().any(|node| graph[*node].facts.has_computed_import) {
            members = graph.closure(roots().chain(graph.ids().filter(|node| graph[*node].is_orphan)), followed);
        }
        let required: FxHashSet<_> = members.iter().flat_map(|node| graph[*node].requires()).collect();
        let imported: FxHashSet<_> = members
            .iter()
            .flat_map(|node| graph[*node].static_imports().chain(graph[*node].dynamic_imports()))
            .collect();
        let home = |node: NodeId| {
            let is_native = graph[node].kind == Kind::Native;
            let script = match self.owns(node) {
                true => graph[node].is_root().then_some(self.owners[node]),
                false => (is_native || required.contains(&node)).then_some(self.package),
            };
            (node, Home { script, has_capsule: !is_native || imported.contains(&node), ..Home::default() })
        };
        members.into_iter().map(home).collect()
    }

    /// For each node that `next` leads to from the scripts:
    /// the only package that needs it, or else the one that all can reach.
    fn needs<'s, I: Iterator<Item = NodeId>>(
        &'s self,
        homes: &IndexMap<NodeId, Home>,
        next: impl Fn(&'s Node) -> I,
    ) -> FxHashMap<NodeId, PackageId> {
        let mut needs = FxHashMap::default();
        let mut pending: Vec<_> = homes.iter().filter_map(|(node, home)| Some((*node, home.script?))).collect();
        while let Some((node, package)) = pending.pop() {
            let package = match needs.get(&node) {
                _ if self.graph[node].kind == Kind::Native => homes[&node].script.unwrap_or(package),
                Some(other) if *other != package => self.package,
                _ => package,
            };
            if needs.insert(node, package) != Some(package) {
                pending.extend(next(&self.graph[node]).map(|dependency| (dependency, package)));
            }
        }
        needs
    }

    /// Lazy code that only one of the user's subpackages reaches goes into it, if there is little of it.
    fn settle_beside_pages(&self, homes: &mut IndexMap<NodeId, Home>, budget: u64) {
        let (graph, tree) = (self.graph, &self.graph.project.tree);
        let reach = self.needs(homes, |node| node.static_imports().chain(node.dynamic_imports()));
        let bytes = |nodes: &[NodeId]| nodes.iter().map(|node| graph.text(*node).len() as u64).sum::<u64>();
        for (package, declared) in self.packages.ids().skip(1).zip(&graph.project.app.subpackages) {
            // A preloaded package must not grow: the user has fitted it to an allowance.
            let is_preloaded = self.preloads.values().any(|preloaded| preloaded.contains(&package));
            if !declared.has_pages
                || declared.is_independent
                || self.package != MAIN
                || is_preloaded
                || graph.has_computed_import
            {
                continue;
            }
            let residents: Vec<_> =
                homes.iter().filter(|(_, home)| home.package == Some(package)).map(|(node, _)| *node).collect();
            let filled = bytes(&residents)
                + tree
                    .names_under(&declared.root)
                    .filter(|name| graph.find(name).is_none())
                    .map(|name| tree[name].size())
                    .sum::<u64>();
            let mut room = BESIDE_PAGES.min((budget / 4 * 3).saturating_sub(filled));
            for target in residents.iter().flat_map(|node| graph[*node].dynamic_imports()) {
                let is_free = |node: &NodeId| homes[node].package.is_none();
                let load: Vec<_> = graph
                    .closure([target].into_iter().filter(is_free), |node| node.static_imports().filter(is_free))
                    .into_iter()
                    .collect();
                if load.iter().all(|node| reach.get(node) == Some(&package)) && bytes(&load) <= room {
                    room -= bytes(&load);
                    load.iter().for_each(|node| homes[node].package = Some(package));
                }
            }
        }
    }

    /// A lazy chunk stays with the files that it requires, and in a code-only subpackage that the user put it in.
    fn pinned(&self, node: NodeId, homes: &IndexMap<NodeId, Home>) -> Option<PackageId> {
        let required =
            self.graph[node].requires().filter_map(|other| homes[&other].script).find(|package| *package != MAIN);
        let is_at_home = match self.packages[self.owners[node]].kind {
            PackageKind::User { has_pages, .. } => {
                self.owns(node) && (!has_pages || !self.graph[node].facts.require_prefixes.is_empty())
            }
            _ => false,
        };
        required.or(is_at_home.then_some(self.owners[node]))
    }

    /// A native script cannot move, so it may be out of reach of a chunk that needs it synchronously.
    fn check_reach(&self, realm: &Realm) -> Result<(), Diagnostic> {
        let graph = self.graph;
        for (&node, home) in &realm.homes {
            for (request, target) in graph[node].facts.requests.iter().zip(&graph[node].targets) {
                let Some(target) = target.map(|target| target.node) else { continue };
                let is_synchronous = match request.kind {
                    RequestKind::Static => home.is_startup && graph[target].kind == Kind::Native,
                    // Code that has not moved behaves as it did before, and may be guarded.
                    RequestKind::Require => home.package != Some(self.owners[node]),
                    _ => false,
                };
                if is_synchronous
                    && let Some(package) = realm.homes[&target]
                        .script
                        .filter(|package| *package != self.package && home.package != Some(*package))
                {
                    return Err(place::out_of_reach(
                        &graph[target].id,
                        &self.packages[package].root,
                        graph.excerpt(node, request.span),
                    ));
                }
            }
        }
        Ok(())
    }
}
