//! What the plan of the undivided app tells: who lies where, and where there is room.

use rustc_hash::FxHashSet;

use crate::base::ids::{FileId, Id, IdVec, PackageId, RealmId};
use crate::graph::EdgeKind;
use crate::host;
use crate::place::assign::Reason;
use crate::place::{Placement, Settings};

/// A set of packages, one to a bit.
pub type PackageSet = u128;

pub const MAIN: PackageSet = 1;

pub struct Outlook {
    /// For each script, the packages that have it whatever other scripts need.
    pub anchors: IdVec<FileId, PackageSet>,
    /// For each script, whether the user has it in main, and it lies there still.
    pub is_in_main: IdVec<FileId, bool>,
    /// What each script weighs.
    pub bytes: IdVec<FileId, u64>,
    /// Whether main is over its budget, or would be without costly moves.
    pub is_pressed: bool,
    /// What each package could take, if it gave up its copies.
    pub rooms: Vec<u64>,
    generated: PackageSet,
    /// Those of other realms, which have their own copies in any case.
    foreign: PackageSet,
}

impl Outlook {
    /// `None` if there are more packages than the host allows.
    pub fn of(placement: &Placement<'_>, settings: &Settings) -> Option<Self> {
        let (graph, layout) = (placement.graph(), &placement.layout);
        let packages = &layout.packages;
        if packages.ids().count() > PackageSet::BITS as usize {
            return None;
        }
        let set_of = |test: &dyn Fn(PackageId) -> bool| packages.ids().filter(|it| test(*it)).map(bit).sum();
        let generated = set_of(&|package| packages[package].is_generated());
        let places = |script| layout.contents_of(graph, script).fold(0, |set, placed| set | bit(placed.copy.package));
        let is_in_main: IdVec<_, _> =
            graph.scripts().map(|script| places(script) & MAIN != 0 && graph.starts_in_main(script)).collect();

        let awaited: FxHashSet<_> =
            graph.scripts().flat_map(|script| graph[script].targets_where(EdgeKind::is_later)).collect();
        let anchor = |script: FileId| {
            let is_only_needed = matches!(placement.reasons.get(&script), Some(Reason::NeededBy(_)))
                && !graph[script].is_root_script()
                && !awaited.contains(&script);
            match places(script) {
                _ if is_only_needed && is_in_main[script] => 0,
                // One that does not ship is still linked. And `unload` would forget the state of a lazy part.
                0 => MAIN,
                _ if placement.analysis.unloader().is_some() && awaited.contains(&script) => MAIN,
                places => places,
            }
        };
        let mut bytes = graph.nodes.each(0);
        for file in placement.contents.values().flatten() {
            if let Some(node) = file.node {
                bytes[node] = file.bytes;
            }
        }
        Some(Self {
            anchors: graph.scripts().map(anchor).collect(),
            is_in_main,
            is_pressed: placement.is_pressed(settings),
            rooms: rooms(placement, settings, &bytes),
            bytes,
            generated,
            foreign: set_of(&|package| packages.realm_of(package) != RealmId::APP),
        })
    }

    /// Whether code that `users` need can leave main with no copy.
    pub fn is_free(&self, users: PackageSet) -> bool {
        let own = users & !self.foreign;
        own & !self.generated == 0 || own.count_ones() == 1
    }

    /// Whether it can leave by copies. What a subpackage needs at once is out of the reach of lazy code.
    pub fn can_copy(&self, users: PackageSet) -> bool {
        users & self.generated & !self.foreign == 0
    }

    /// The indexes of the packages that would grow by it.
    pub fn growing(&self, users: PackageSet) -> impl Iterator<Item = usize> + use<> {
        let set = users & !self.foreign & !self.generated;
        (0..self.rooms.len()).filter(move |index| set & (1 << index) != 0)
    }
}

fn bit(package: PackageId) -> PackageSet {
    1 << package.index()
}

fn rooms(placement: &Placement<'_>, settings: &Settings, bytes: &IdVec<FileId, u64>) -> Vec<u64> {
    let layout = &placement.layout;
    let mark = |limit| host::near_limit_mark(limit, settings.budget);
    let is_main_safe = placement.package_bytes(PackageId::MAIN) <= mark(placement.graph().project.host().main_limit);
    let mut copies = vec![0; layout.packages.ids().count()];
    for placed in &layout.placed {
        if layout.is_copied(placed) && layout.holds_content(placement.graph(), placed) {
            copies[placed.copy.package.index()] += bytes[placed.copy.artifact.file()];
        }
    }
    let room = |package: PackageId| {
        let limit = layout.packages.limit(package).unwrap_or(host::APP_LIMIT);
        let capacity = if is_main_safe { mark(limit) } else { limit };
        let taken = placement.package_bytes(package) + placement.plugins.known(package);
        (capacity + copies[package.index()]).saturating_sub(taken)
    };
    layout.packages.ids().map(room).collect()
}
