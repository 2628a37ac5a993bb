//! What holds each file in the package where it lies.

use rustc_hash::{FxHashMap, FxHashSet};

use super::assign::Reason;
use super::placement::Placement;
use crate::base::ids::{FileId, IdVec, PackageId};
use crate::base::retention::Retention;
use crate::base::search::{self, Chains};
use crate::graph::{EdgeKind, Graph, Unit};

/// What each file leads to. A unit's script stands for the unit, and so leads to its other files.
pub struct Needs<'a> {
    graph: &'a Graph<'a>,
    /// For each asset or component, those that a relative path ties to it.
    partners: IdVec<FileId, Vec<FileId>>,
}

impl<'a> Needs<'a> {
    pub fn of(graph: &'a Graph<'a>) -> Self {
        let mut partners = graph.nodes.each(Vec::new());
        let named: FxHashSet<_> = graph.nodes.values().flat_map(|node| node.targets_where(|_| true)).collect();
        for &(one, other) in &graph.ties {
            // What is named itself has a better reason to show.
            for (user, used) in [(one, other), (other, one)].into_iter().filter(|(_, used)| !named.contains(used)) {
                partners[user].push(used);
            }
        }
        Self { graph, partners }
    }

    pub fn by(&self, file: FileId, is_followed: fn(EdgeKind) -> bool) -> impl Iterator<Item = FileId> {
        let unit = self.graph.unit_of(file).filter(|unit| unit.script == file);
        let of_unit = unit.into_iter().flat_map(Unit::files).skip(1);
        self.graph[file].targets_where(is_followed).chain(of_unit).chain(self.partners[file].iter().copied())
    }
}

/// The files of one package, and which of them need which at once.
pub struct Holders<'a> {
    needs: &'a Needs<'a>,
    sizes: FxHashMap<FileId, u64>,
    /// Those that would lie there even if no other file of the package needed them.
    roots: Vec<FileId>,
}

impl<'a> Holders<'a> {
    pub fn of(placement: &Placement<'_>, needs: &'a Needs<'a>, package: PackageId) -> Self {
        let graph = needs.graph;
        let mut sizes: FxHashMap<FileId, u64> = FxHashMap::default();
        for (node, bytes) in placement.contents[package].iter().filter_map(|file| Some((file.node?, file.bytes))) {
            *sizes.entry(node).or_default() += bytes;
        }
        let is_root = |file: &FileId| match (graph.unit_of(*file), placement.reasons.get(file)) {
            (Some(unit), _) if unit.script != *file => false,
            (_, Some(reason)) if package == PackageId::MAIN => !matches!(reason, Reason::NeededBy(_)),
            _ => graph.is_entry(*file) || graph[*file].pin.is_some(),
        };
        let mut roots: Vec<_> = sizes.keys().copied().filter(is_root).collect();
        roots.sort_unstable();
        Self { needs, sizes, roots }
    }

    pub fn bytes(&self, file: FileId) -> u64 {
        self.sizes.get(&file).copied().unwrap_or(0)
    }

    fn needed_by(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.needs.by(file, |kind| !kind.is_later()).filter(|other| self.sizes.contains_key(other))
    }

    /// `None` stands for the package.
    pub fn retention(&self) -> Retention<Option<FileId>> {
        let next = |holder: Option<FileId>| -> Vec<_> {
            match holder {
                Some(file) => self.needed_by(file).map(Some).collect(),
                None => self.roots.iter().copied().map(Some).collect(),
            }
        };
        Retention::find(None, next, |holder| holder.map_or(0, |file| self.bytes(file)))
    }

    /// The shortest way to each file from one of the package's entries.
    pub fn chains(&self) -> Chains<FileId> {
        let entries = self.roots.iter().copied().filter(|root| self.needs.graph.is_entry(*root));
        Chains::search(entries, |file| self.needed_by(file))
    }

    /// The bytes of `entries`, and of all that lies there only for them.
    pub fn held_by(&self, entries: &FxHashSet<FileId>) -> u64 {
        let others = self.roots.iter().copied().filter(|root| !entries.contains(root));
        let staying = search::closure(others, |file| self.needed_by(file));
        let reached = search::closure(entries.iter().copied(), |file| self.needed_by(file));
        reached.difference(&staying).map(|file| self.bytes(*file)).sum()
    }
}
