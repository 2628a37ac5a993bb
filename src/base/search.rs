//! Breadth-first search, over any graph.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub type Found<T> = IndexSet<T, FxBuildHasher>;

/// `roots` and all that `next` leads to from them, nearest first.
pub fn closure<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    roots: impl IntoIterator<Item = T>,
    next: impl FnMut(T) -> I,
) -> Found<T> {
    nearest(roots, usize::MAX, next)
}

/// The first `most` of that closure.
pub fn nearest<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    roots: impl IntoIterator<Item = T>,
    most: usize,
    mut next: impl FnMut(T) -> I,
) -> Found<T> {
    let mut found: Found<T> = roots.into_iter().collect();
    let mut done = 0;
    while let Some(&node) = found.get_index(done)
        && found.len() < most
    {
        found.extend(next(node));
        done += 1;
    }
    found.truncate(most);
    found
}

/// A closure that keeps, for each node, the one before it on the shortest way.
pub struct Chains<T>(IndexMap<T, Option<T>, FxBuildHasher>);

impl<T: Copy + Eq + Hash> Chains<T> {
    pub fn search<I: IntoIterator<Item = T>>(roots: impl IntoIterator<Item = T>, next: impl Fn(T) -> I) -> Self {
        let mut found: IndexMap<_, _, _> = roots.into_iter().map(|root| (root, None)).collect();
        let mut done = 0;
        while let Some((&node, _)) = found.get_index(done) {
            for child in next(node) {
                found.entry(child).or_insert(Some(node));
            }
            done += 1;
        }
        Self(found)
    }

    pub fn nodes(&self) -> impl Iterator<Item = T> {
        self.0.keys().copied()
    }

    pub fn contains(&self, node: T) -> bool {
        self.0.contains_key(&node)
    }

    /// From `node` to a root; empty if it was not found.
    pub fn way_back(&self, node: T) -> impl Iterator<Item = T> {
        std::iter::successors(self.contains(node).then_some(node), |node| self.0[node])
    }

    /// From a root to `node`; empty if it was not found.
    pub fn to(&self, node: T) -> Vec<T> {
        let mut chain: Vec<_> = self.way_back(node).collect();
        chain.reverse();
        chain
    }
}
