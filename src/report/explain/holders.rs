//! What holds each file in the package where it lies.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::retention::Retention;
use crate::base::search::Chains;
use crate::graph::{EdgeKind, Graph, Unit};
use crate::place::Placement;
use crate::place::assign::Reason;

/// A node of main's own graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    /// It leads to all that is in main whatever the settings.
    Host,
    /// It leads to what a lower `--main-budget` could move: pages, and what other packages share.
    Budget,
    File(FileId),
}

pub struct Holders {
    pub main: Retention<Holder>,
    /// The shortest way to each file from an entry in main, and failing that from any entry, by any kind of edge.
    from_main: Chains<FileId>,
    from_anywhere: Chains<FileId>,
}

impl Holders {
    pub fn find(placement: &Placement<'_>) -> Self {
        let graph = placement.graph();
        let layout = &placement.layout;
        let mut sizes: FxHashMap<FileId, u64> = FxHashMap::default();
        for file in &placement.contents[PackageId::MAIN] {
            if let Some(node) = &file.node {
                *sizes.entry(*node).or_default() += file.bytes;
            }
        }
        let partners = partners(graph);
        let needs = |file: FileId| needs(graph, file, |kind| !is_later(kind)).chain(partners[file].iter().copied());
        let in_main = |file: &FileId| sizes.contains_key(file);

        let is_entry =
            |file: &FileId| graph.unit_of(*file).is_some_and(|unit| unit.entry.is_pinned && unit.script == *file);
        let entries: Vec<_> = graph.nodes.ids().filter(is_entry).collect();
        let with_reason =
            || graph.nodes.ids().filter(in_main).filter_map(|file| Some((file, placement.reasons.get(&file)?)));
        // A unit's script stands for its other files.
        let is_head = |file: &FileId| graph.unit_of(*file).is_none_or(|unit| unit.script == *file);
        let fixed: Vec<_> =
            with_reason().filter(|(_, reason)| reason.is_firm()).map(|(file, _)| file).filter(is_head).collect();
        let movable = with_reason().filter(|(_, reason)| matches!(reason, Reason::WithinBudget));
        let movable: Vec<_> = movable.map(|(file, _)| file).filter(is_head).collect();
        let in_subpackages = layout.in_realm(RealmId::APP).map(|placed| placed.copy);
        let sharers = in_subpackages.filter(|copy| copy.is_startup && !in_main(&copy.artifact.file()));
        let shared: Vec<_> = sharers.flat_map(|copy| needs(copy.artifact.file())).filter(in_main).collect();

        let next = |holder: Holder| -> Vec<_> {
            match holder {
                Holder::Host => fixed.iter().copied().map(Holder::File).chain([Holder::Budget]).collect(),
                Holder::Budget => movable.iter().chain(&shared).copied().map(Holder::File).collect(),
                Holder::File(file) => needs(file).filter(in_main).map(Holder::File).collect(),
            }
        };
        let size = |holder| if let Holder::File(file) = holder { sizes[&file] } else { 0 };
        let any_edge = |file| self::needs(graph, file, |_| true).chain(partners[file].iter().copied());
        let pinned = graph.nodes.ids().filter(|file| graph[*file].is_root_script() && graph[*file].unit.is_none());
        let calls = placement.downloads.iter().flat_map(|downloads| &downloads.calls);
        let computed = calls.filter(|call| call.importers.is_empty()).map(|call| call.target);
        Self {
            main: Retention::find(Holder::Host, next, size),
            from_main: Chains::search(entries.iter().copied().filter(in_main), |file| needs(file).filter(in_main)),
            from_anywhere: Chains::search(entries.iter().copied().chain(pinned).chain(computed), any_edge),
        }
    }

    /// `file`, and then what leads to it, back to an entry. Empty if nothing does.
    pub fn way_back(&self, file: FileId, package: PackageId) -> impl Iterator<Item = FileId> {
        let is_of_main = package == PackageId::MAIN && self.from_main.contains(file);
        (if is_of_main { &self.from_main } else { &self.from_anywhere }).way_back(file)
    }

    /// The files in main that need `file` at once.
    pub fn users(&self, file: FileId) -> Vec<FileId> {
        let users = self.main.contains(Holder::File(file)).then(|| self.main.users(Holder::File(file)));
        let files = users.into_iter().flatten().filter_map(|user| match user {
            Holder::File(user) => Some(user),
            Holder::Host | Holder::Budget => None,
        });
        files.collect()
    }

    /// Whether only what a lower `--main-budget` could move needs `file`.
    pub fn is_for_budget(&self, file: FileId) -> bool {
        self.main.contains(Holder::File(file)) && self.main.keeps(Holder::Budget, Holder::File(file))
    }
}

pub fn is_later(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::DynamicImport | EdgeKind::RequireAsync)
}

/// A unit's script stands for the unit, and so leads to its other files.
fn needs<'a>(
    graph: &'a Graph<'_>,
    file: FileId,
    wanted: impl Fn(EdgeKind) -> bool + 'a,
) -> impl Iterator<Item = FileId> + 'a {
    let unit = graph.unit_of(file).filter(|unit| unit.script == file);
    graph[file].targets_where(wanted).chain(unit.into_iter().flat_map(Unit::files).skip(1))
}

/// For each asset or component, those that a relative path ties to it.
fn partners(graph: &Graph<'_>) -> IdVec<FileId, Vec<FileId>> {
    let mut partners = graph.nodes.each(Vec::new());
    let named: FxHashSet<_> = graph.nodes.values().flat_map(|node| node.targets_where(|_| true)).collect();
    for &(one, other) in &graph.ties {
        // What is named itself has a better reason to show.
        for (user, used) in [(one, other), (other, one)].into_iter().filter(|(_, used)| !named.contains(used)) {
            partners[user].push(used);
        }
    }
    partners
}
