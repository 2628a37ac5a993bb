//! Which scripts need each other at once, in a circle.

use petgraph::graph::{DiGraph, NodeIndex};

use super::model::Graph;
use crate::base::ids::{FileId, Id, IdVec};

/// The strongly connected component of each script.
pub struct Cycles(IdVec<FileId, usize>);

impl Cycles {
    pub fn of(graph: &Graph<'_>) -> Self {
        let index = |script: FileId| NodeIndex::new(script.index());
        let mut edges = DiGraph::<(), ()>::new();
        for _ in graph.scripts() {
            edges.add_node(());
        }
        for script in graph.scripts() {
            edges.extend_with_edges(graph[script].synchronous_needs().map(|other| (index(script), index(other))));
        }
        let mut components = graph.nodes.each(0);
        for (component, members) in petgraph::algo::kosaraju_scc(&edges).into_iter().enumerate() {
            members.into_iter().for_each(|member| components[FileId::from_index(member.index())] = component);
        }
        Self(components)
    }

    /// Whether each of the two leads to the other.
    pub fn join(&self, one: FileId, other: FileId) -> bool {
        self.0[one] == self.0[other]
    }

    pub fn contains(&self, graph: &Graph<'_>, script: FileId) -> bool {
        graph[script].synchronous_needs().any(|other| self.join(script, other))
    }
}
