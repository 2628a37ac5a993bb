//! What keeps each node of a graph reachable from a root, and how much would go with it.

use std::hash::Hash;
use std::ops::Range;

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};

use super::search::{self, Found};

pub struct Retention<T> {
    /// The root is the first.
    nodes: Found<T>,
    /// For each, those that lead to it directly.
    users: Vec<Vec<usize>>,
    /// For each, the bytes that can be reached only through it.
    retained: Vec<u64>,
    /// For each, the places of those nodes in a walk of the dominator tree. Its own is the first.
    places: Vec<Range<usize>>,
    /// The node at each place.
    walk: Vec<usize>,
}

impl<T: Copy + Eq + Hash> Retention<T> {
    pub fn find<I: IntoIterator<Item = T>>(root: T, next: impl Fn(T) -> I, size: impl Fn(T) -> u64) -> Self {
        let nodes = search::closure([root], &next);
        let mut users = vec![Vec::new(); nodes.len()];
        let mut graph = DiGraph::<(), ()>::new();
        graph.add_node(());
        for (user, node) in nodes.iter().enumerate() {
            for used in next(*node).into_iter().filter_map(|used| nodes.get_index_of(&used)) {
                if users[used].last() != Some(&user) {
                    users[used].push(user);
                    graph.extend_with_edges([(user as u32, used as u32)]);
                }
            }
        }
        let dominators = dominators::simple_fast(&graph, NodeIndex::new(0));
        let keeper = |index| dominators.immediate_dominator(NodeIndex::new(index)).expect("it is no root").index();

        // A breadth-first search finds a node after each of its dominators.
        let mut retained: Vec<_> = nodes.iter().map(|node| size(*node)).collect();
        let mut counts = vec![1; nodes.len()];
        for index in (1..nodes.len()).rev() {
            retained[keeper(index)] += retained[index];
            counts[keeper(index)] += counts[index];
        }
        let mut places = vec![0..nodes.len(); nodes.len()];
        let mut next_free = vec![1; nodes.len()];
        for index in 1..nodes.len() {
            let start = next_free[keeper(index)];
            places[index] = start..start + counts[index];
            next_free[keeper(index)] = places[index].end;
            next_free[index] = start + 1;
        }
        let mut walk = Vec::from_iter(0..nodes.len());
        walk.sort_unstable_by_key(|index| places[*index].start);
        Self { nodes, users, retained, places, walk }
    }

    /// Nearest to the root first.
    pub fn nodes(&self) -> impl Iterator<Item = T> {
        self.nodes.iter().copied()
    }

    pub fn contains(&self, node: T) -> bool {
        self.nodes.contains(&node)
    }

    fn index(&self, node: T) -> usize {
        self.nodes.get_index_of(&node).expect("it can be reached")
    }

    /// The bytes that would no longer be reached without `node`, its own among them.
    pub fn retained(&self, node: T) -> u64 {
        self.retained[self.index(node)]
    }

    /// Whether every way to `node` goes through `keeper`.
    pub fn keeps(&self, keeper: T, node: T) -> bool {
        self.places[self.index(keeper)].contains(&self.places[self.index(node)].start)
    }

    /// `keeper`, and all that it keeps.
    pub fn kept_by(&self, keeper: T) -> impl Iterator<Item = T> {
        self.walk[self.places[self.index(keeper)].clone()].iter().map(|index| self.nodes[*index])
    }

    /// Those that lead to `node` directly and do not depend on it, the nearest to the root first.
    pub fn users(&self, node: T) -> impl Iterator<Item = T> {
        let users = self.users[self.index(node)].iter().map(|user| self.nodes[*user]);
        users.filter(move |user| !self.keeps(node, *user))
    }

    /// `node`, and then the shortest way back to the root.
    pub fn way_back(&self, node: T) -> impl Iterator<Item = T> {
        std::iter::successors(Some(node), |node| self.users(*node).next())
    }

    /// The bytes that would go if the first of the users of `node` let go of it.
    pub fn freed_by_first_user(&self, node: T) -> u64 {
        if self.users(node).nth(1).is_none() { self.retained(node) } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_node_retains_what_is_lost_without_it(edges in prop::collection::vec((0..9u32, 0..9u32), 0..20)) {
            let next = |node| edges.iter().filter(move |(from, _)| *from == node).map(|(_, to)| *to);
            let retention = Retention::find(0, next, |node| 1 << node);
            for node in retention.nodes().skip(1) {
                let left = search::closure([0], |from| next(from).filter(|to| *to != node));
                let lost: Vec<_> = retention.nodes().filter(|other| !left.contains(other)).collect();
                prop_assert_eq!(retention.retained(node), lost.iter().map(|other| 1u64 << other).sum::<u64>());
                prop_assert!(retention.kept_by(node).count() == lost.len() && retention.kept_by(node).all(|it| lost.contains(&it)));
                prop_assert!(retention.nodes().all(|other| retention.keeps(node, other) == lost.contains(&other)));
            }
        }
    }
}
