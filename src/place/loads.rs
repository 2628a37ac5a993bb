//! Poses the planner's problem from the graph, and applies its answer.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Node, NodeId};
use super::layout::{Copy, Layout};
use super::plan::{self, Problem};
use super::render::Rendered;

/// What one `import()` may have to download.
pub struct LoadSet {
    pub target: Copy,
    /// The target's static closure, less what lies in the realm's own package.
    pub members: Vec<NodeId>,
}

pub fn load_sets(graph: &Graph<'_>, layout: &Layout) -> Vec<LoadSet> {
    let load_set = |target @ (realm, node): Copy| {
        let is_far = move |node: &NodeId| layout.copies[&(realm, *node)].home.package != Some(realm);
        let members =
            graph.closure([node].into_iter().filter(is_far), |node| Node::static_imports(node).filter(is_far));
        LoadSet { target, members: members.into_iter().collect() }
    };
    let targets: IndexSet<_> = layout
        .copies
        .keys()
        .flat_map(|&(realm, node)| graph[node].dynamic_imports().map(move |target| (realm, target)))
        .collect();
    // Of the chunks that only a computed import() reaches, those that nothing imports are its likely targets.
    let imported: FxHashSet<_> = graph.nodes.iter().flat_map(Node::static_imports).collect();
    let orphans = layout
        .copies
        .keys()
        .filter(|copy| graph[copy.1].is_orphan && !imported.contains(&copy.1) && !targets.contains(*copy));
    targets.iter().chain(orphans).copied().map(load_set).filter(|load| !load.members.is_empty()).collect()
}

/// Gives a generated package to every copy that has none yet.
pub fn distribute(graph: &Graph<'_>, layout: &mut Layout, rendered: &[Rendered], loads: &[LoadSet], budget: u64) {
    let mut lazy: IndexSet<Copy> =
        layout.copies.iter().filter(|(_, placed)| placed.home.package.is_none()).map(|(copy, _)| *copy).collect();
    lazy.sort_by(|a, b| (&graph[a.1].id, a.0).cmp(&(&graph[b.1].id, b.0)));
    let size = |copy| layout.copies.get_index_of(copy).map_or(0, |index| rendered[index].code.size());
    let chunks =
        |load: &LoadSet| load.members.iter().filter_map(|node| lazy.get_index_of(&(load.target.0, *node))).collect();
    let plan = plan::plan(&Problem {
        sizes: lazy.iter().map(size).collect(),
        loads: loads.iter().map(chunks).collect(),
        budget,
    });

    let mut groups = vec![Vec::new(); plan.iter().max().map_or(0, |last| last + 1)];
    lazy.iter().zip(plan).for_each(|(copy, package)| groups[package].push(*copy));
    for group in groups {
        let package = layout.packages.generate(group.iter().map(|(_, node)| &*graph[*node].id).collect());
        group.into_iter().for_each(|copy| layout.settle(copy, package));
    }
}
