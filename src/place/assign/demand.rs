//! What a realm can load, and which of that must be at hand when an entry runs. The rest is lazy.

use std::collections::BTreeMap;

use super::piece::{Artifact, Need};
use super::realm::Placer;
use super::waiting::{self, Group};
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search::{self, Found};
use crate::host::{self, Loader};
use crate::place::packages::Packages;

pub struct Demand<'a> {
    pub placer: &'a Placer<'a>,
    pub members: Found<PieceId>,
    /// The package of each piece that is at home in this realm.
    pub at_home: BTreeMap<PieceId, PackageId>,
    /// What can wait, in the groups that would share a package.
    pub groups: Vec<Group>,
    /// What must lie in the base: it is held there, or it has no other place that all its users can get at.
    pub strays: Vec<PieceId>,
    /// All but the lazy code.
    pub startup: Found<PieceId>,
    /// What those pieces need at once.
    needed: Found<PieceId>,
}

impl<'a> Demand<'a> {
    pub fn of(placer: &'a Placer<'a>, realm: RealmId, packages: &Packages) -> Self {
        let pieces = placer.pieces;
        let own = pieces.iter().filter(|(_, piece)| piece.starts_at_home() && packages.realm_of(piece.home) == realm);
        let at_home: BTreeMap<_, _> = own.map(|(id, piece)| (id, piece.home)).collect();
        let is_app = realm == RealmId::APP;
        let held: Vec<_> =
            pieces.iter().filter(|(_, piece)| is_app && piece.hold.is_some()).map(|(id, _)| id).collect();
        let roots: Vec<_> = at_home.keys().chain(&held).copied().collect();
        let members = members(placer, roots.iter().copied());
        let at_once = |roots: Vec<PieceId>| search::closure(roots, |piece| pieces[piece].needs_at_once());
        let needed = at_once(roots);

        let most_groups =
            if is_app { host::MAX_SUBPACKAGES.saturating_sub(packages.subpackage_count()) / 2 } else { 0 };
        let groups = waiting::group(placer, &members, |piece| needed.contains(&piece), most_groups);
        let mut startup = at_once(needed.iter().chain(groups.iter().flat_map(|group| &group.roots)).copied().collect());

        // An independent package can require nothing outside itself, so only a capsule can leave it.
        let is_lazy = |piece: &PieceId| {
            !startup.contains(piece)
                && pieces[*piece].can_be_lazy(placer.graph)
                && (is_app || pieces[*piece].is_capsule())
        };
        let mut strays = held;
        for piece in members.iter().filter(|piece| !startup.contains(*piece)) {
            if is_lazy(piece) {
                // Lazy code can be in any package, and reaches only the base by a path from there.
                strays.extend(pieces[*piece].needs_where(|need| need == Need::Now).filter(|other| !is_lazy(other)));
            } else {
                strays.push(*piece);
            }
        }
        if is_app && placer.host.loader == Loader::LoadSubpackage {
            strays.extend(wanted_later(placer, &members, &startup));
        }
        startup.extend(at_once(strays.clone()));
        Self { placer, members, at_home, groups, strays, startup, needed }
    }

    /// What must be at hand wherever `piece` is. To wait for a component must not mean to download another's pages.
    pub fn needs(&self, piece: PieceId) -> impl Iterator<Item = PieceId> {
        self.placer.pieces[piece].needs.iter().filter_map(|(need, other)| match need {
            Need::Now | Need::Import => Some(*other),
            Need::Waiting => self.needed.contains(other).then_some(*other),
            Need::Later => None,
        })
    }

    pub fn lazy(&self) -> impl Iterator<Item = PieceId> {
        self.members.iter().copied().filter(|piece| !self.startup.contains(piece))
    }
}

/// The startup code of main's that an `import()` needs too. To fetch it from a game's subpackage would run that one's entry.
fn wanted_later(
    Placer { pieces, .. }: &Placer<'_>,
    members: &Found<PieceId>,
    startup: &Found<PieceId>,
) -> Vec<PieceId> {
    let wanted = members.iter().flat_map(|piece| {
        let is_lazy = !startup.contains(piece);
        pieces[*piece].needs_where(move |need| need == Need::Later || is_lazy)
    });
    wanted.filter(|other| startup.contains(other) && pieces[*other].home == PackageId::MAIN).collect()
}

/// Everything that `roots` can load. What they wait for from another realm stays there.
fn members(Placer { graph, pieces, .. }: &Placer<'_>, roots: impl Iterator<Item = PieceId>) -> Found<PieceId> {
    let next = |piece: PieceId| {
        let needs = pieces[piece]
            .needs
            .iter()
            .filter(|(need, other)| *need != Need::Waiting || !pieces[*other].starts_at_home());
        needs.map(|(_, other)| *other)
    };
    let members = search::closure(roots, next);
    let mut scripts =
        members.iter().flat_map(|piece| pieces[*piece].files()).filter_map(|file| graph[file].as_script());
    if !scripts.any(|script| script.facts.has_computed_import()) {
        return members;
    }
    let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan);
    search::closure(members.into_iter().chain(orphans.map(|orphan| pieces.holding(Artifact::Capsule(orphan)))), next)
}
