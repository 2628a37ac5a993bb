//! Poses the planner's problem from the graph, and applies its answer.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node, NodeId};
use super::layout::{Copy, Layout};
use super::packages::{MAIN, PackageKind};
use super::plan::{self, Load, Problem};
use super::preload::{STUB_BYTES, Wishes};
use super::render::Rendered;
use crate::host;

/// What one `import()` may have to download.
pub struct LoadSet {
    pub target: Copy,
    pub importers: Vec<NodeId>,
    pub members: Vec<NodeId>,
}

/// The packages of the last plan. `--watch` keeps them while they fit, so that few files change.
#[derive(Default)]
pub struct Earlier {
    roots: Vec<String>,
    /// By module ID, and by that without its hash, since an edit changes the hash.
    packages: FxHashMap<String, usize>,
}

impl Earlier {
    pub fn of(graph: &Graph<'_>, layout: &Layout) -> Self {
        let mut earlier = Self::default();
        let mut numbers = IndexSet::new();
        for (&(_, node), placed) in &layout.copies {
            if let Some(package) = placed
                .home
                .package
                .filter(|package| !placed.home.is_startup && layout.packages[*package].kind == PackageKind::Generated)
            {
                let number = numbers.insert_full(package).0;
                earlier
                    .packages
                    .extend([&*graph[node].id, without_hash(&graph[node].id)].map(|name| (name.to_owned(), number)));
            }
        }
        earlier.roots = numbers.into_iter().map(|package| layout.packages[package].root.clone()).collect();
        earlier
    }

    fn package_of(&self, id: &str) -> Option<usize> {
        self.packages.get(id).or_else(|| self.packages.get(without_hash(id))).copied()
    }
}

/// Bundlers end a chunk's name with `-` and eight characters, which may hold another `-`.
fn without_hash(id: &str) -> &str {
    let stem = crate::base::path::without_extension(id);
    stem.len()
        .checked_sub(9)
        .and_then(|end| stem.split_at_checked(end))
        .filter(|(_, hash)| hash.starts_with('-'))
        .map_or(id, |(name, _)| name)
}

/// The static closure of `targets`, less what lies in the realm's own package.
pub fn far_closure(
    graph: &Graph<'_>,
    layout: &Layout,
    realm: usize,
    targets: impl Iterator<Item = NodeId>,
) -> Vec<NodeId> {
    let is_far = move |node: &NodeId| {
        layout.copies.get(&(realm, *node)).is_some_and(|placed| placed.home.package != Some(realm))
    };
    graph.closure(targets.filter(is_far), |node| Node::static_imports(node).filter(is_far)).into_iter().collect()
}

pub fn load_sets(graph: &Graph<'_>, layout: &Layout) -> Vec<LoadSet> {
    let mut targets: IndexMap<Copy, Vec<NodeId>> = IndexMap::new();
    for &(realm, importer) in layout.copies.keys() {
        graph[importer].dynamic_imports().for_each(|target| targets.entry((realm, target)).or_default().push(importer));
    }
    // Of the chunks that only a computed import() reaches, those that nothing imports are its likely targets.
    let imported: FxHashSet<_> = graph.nodes.iter().flat_map(Node::static_imports).collect();
    for orphan in layout.copies.keys().filter(|copy| graph[copy.1].is_orphan && !imported.contains(&copy.1)) {
        targets.entry(*orphan).or_default();
    }
    let load_set = |(target @ (realm, node), mut importers): (Copy, Vec<NodeId>)| {
        importers.dedup();
        LoadSet { target, importers, members: far_closure(graph, layout, realm, std::iter::once(node)) }
    };
    targets.into_iter().map(load_set).filter(|load| !load.members.is_empty()).collect()
}

/// Gives a generated package to every copy that has none yet.
pub fn distribute(
    graph: &Graph<'_>,
    layout: &mut Layout,
    rendered: &[Rendered],
    loads: &[LoadSet],
    wishes: &Wishes,
    budget: u64,
    earlier: &Earlier,
) {
    let mut lazy: IndexSet<Copy> =
        layout.copies.iter().filter(|(_, placed)| placed.home.package.is_none()).map(|(copy, _)| *copy).collect();
    lazy.sort_by(|a, b| (&graph[a.1].id, a.0).cmp(&(&graph[b.1].id, b.0)));
    let size = |copy| layout.copies.get_index_of(copy).map_or(0, |index| rendered[index].code.size());
    let chunks = |realm, nodes: &[NodeId]| nodes.iter().filter_map(|node| lazy.get_index_of(&(realm, *node))).collect();
    let mut containing: FxHashMap<Copy, Vec<usize>> = FxHashMap::default();
    for (index, load) in loads.iter().enumerate() {
        load.members.iter().for_each(|node| containing.entry((load.target.0, *node)).or_default().push(index));
    }
    let pose = |load: &LoadSet| Load {
        chunks: chunks(load.target.0, &load.members),
        present: chunks(load.target.0, &present(load, loads, &containing)),
    };
    let problem = Problem {
        sizes: lazy.iter().map(size).collect(),
        loads: loads.iter().map(pose).collect(),
        preloads: wishes.values().map(|nodes| chunks(MAIN, nodes)).collect(),
        budget: if wishes.is_empty() { budget } else { budget.saturating_sub(STUB_BYTES) },
        max_packages: host::MAX_SUBPACKAGES.saturating_sub(layout.packages.subpackage_count()),
    };
    let homes: Vec<_> = lazy.iter().map(|(_, node)| earlier.package_of(&graph[*node].id)).collect();
    let (plan, roots) = match (!earlier.roots.is_empty()).then(|| plan::extend(&problem, &homes)).flatten() {
        Some(plan) => (plan, &earlier.roots[..]),
        None => (plan::plan(&problem), &[][..]),
    };

    let mut groups = vec![Vec::new(); plan.iter().max().map_or(0, |last| last + 1)];
    lazy.iter().zip(plan).for_each(|(copy, package)| groups[package].push(*copy));
    for (number, group) in groups.into_iter().enumerate().filter(|(_, group)| !group.is_empty()) {
        let package = layout
            .packages
            .generate(group.iter().map(|(_, node)| &*graph[*node].id).collect(), roots.get(number).map(String::as_str));
        group.into_iter().for_each(|copy| layout.settle(copy, package));
    }
}

/// What is sure to be loaded when `load` starts: whatever is in every load set that brings in one of its importers.
fn present(load: &LoadSet, loads: &[LoadSet], containing: &FxHashMap<Copy, Vec<usize>>) -> Vec<NodeId> {
    let realm = load.target.0;
    let parents: Option<Vec<_>> = load.importers.iter().map(|importer| containing.get(&(realm, *importer))).collect();
    let parents = || parents.iter().flatten().copied().flatten();
    let Some(smallest) = parents().map(|parent| &loads[*parent].members).min_by_key(|members| members.len()) else {
        return Vec::new();
    };
    let is_in_all = |node: &NodeId| parents().all(|parent| containing[&(realm, *node)].binary_search(parent).is_ok());
    smallest.iter().copied().filter(is_in_all).collect()
}
