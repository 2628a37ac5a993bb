//! The lazy code that does not go to a generated package.

use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::piece::Need;
use super::realm::{Placer, ROUND_TRIP_BYTES, Realm};
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search;
use crate::host::Loader;
use crate::place::packages::{PackageKind, Packages};

pub fn settle(demand: &Demand<'_>, realm: &mut Realm, packages: &Packages) {
    let placer = demand.placer;
    let base = realm.id.base;
    let base_keeps_all = realm.id != RealmId::APP
        && (matches!(packages[base].kind, PackageKind::Enclave { .. })
            || placer.host.loader == Loader::LoadSubpackage
            || placer.pieces.bytes(demand.members.iter().copied()) + placer.task.plugins.reserved(base)
                <= placer.budget);
    for piece in demand.lazy() {
        let package = if base_keeps_all { Some(base) } else { forced_package(demand, realm, piece, packages) };
        if let Some(package) = package {
            realm.put(piece, package);
        }
    }
    if realm.id == RealmId::APP && !placer.graph.has_computed_import() {
        settle_beside_pages(demand, realm, packages);
    }
}

/// A lazy chunk stays with its plugin, with the files that it requires, and in a code-only subpackage that the user put it in.
fn forced_package(demand: &Demand<'_>, realm: &Realm, piece: PieceId, packages: &Packages) -> Option<PackageId> {
    let piece = &demand.placer.pieces[piece];
    let facts = &demand.placer.graph[piece.file()].as_script()?.facts;
    let base = realm.id.base;
    let mut required = piece.needs_where(|need| need == Need::Now);
    if realm.id != RealmId::APP {
        // An independent package can require nothing outside itself.
        let stays =
            required.next().is_some() || !facts.loads.loose_requires.is_empty() || piece.plugin_package.is_some();
        return stays.then_some(base);
    }
    let is_at_home = match packages[piece.home].kind {
        PackageKind::User { has_pages, is_independent: false } => {
            !has_pages || !facts.loads.require_prefixes.is_empty()
        }
        _ => false,
    };
    let with_plugin = piece.plugin_package.filter(|package| packages.realm_of(*package) == realm.id);
    let beside = required.filter_map(|other| demand.at_home.get(&other).copied()).find(|home| *home != base);
    beside.or(with_plugin).or(is_at_home.then_some(piece.home))
}

/// Lazy code that only one of the user's subpackages reaches goes into it, if it is no more than a round trip is worth.
fn settle_beside_pages(demand: &Demand<'_>, realm: &mut Realm, packages: &Packages) {
    let Placer { task, pieces, preloads, budget, .. } = demand.placer;
    let only_user = only_users(demand, realm, packages);
    for package in packages.ids() {
        // A preloaded package must not grow: the user has fitted it to an allowance.
        let is_preloaded = preloads.rules.values().any(|preloaded| preloaded.contains(&package));
        if is_preloaded || packages[package].kind != (PackageKind::User { has_pages: true, is_independent: false }) {
            continue;
        }
        let whereabouts: Vec<_> = realm.pieces_in(package).collect();
        let taken = pieces.bytes(whereabouts.iter().copied()) + task.plugins.reserved(package);
        let mut room = ROUND_TRIP_BYTES.min((budget / 4 * 3).saturating_sub(taken));
        for target in whereabouts.iter().flat_map(|piece| pieces[*piece].needs_where(|need| need == Need::Later)) {
            let is_free = |piece: &PieceId| realm.is_unplanned(*piece);
            let load =
                search::closure(Some(target).filter(is_free), |piece| pieces[piece].needs_at_once().filter(is_free));
            let bytes = pieces.bytes(load.iter().copied());
            if bytes <= room && load.iter().all(|piece| only_user.get(piece) == Some(&package)) {
                room -= bytes;
                load.into_iter().for_each(|piece| realm.put(piece, package));
            }
        }
    }
}

/// For each piece of lazy code, the only package whose startup code leads to it, or else main.
fn only_users(demand: &Demand<'_>, realm: &Realm, packages: &Packages) -> FxHashMap<PieceId, PackageId> {
    let pieces = demand.placer.pieces;
    let mut users = FxHashMap::default();
    for package in packages.ids() {
        let is_lazy = |piece: &PieceId| !demand.startup.contains(piece) && users.get(piece) != Some(&PackageId::MAIN);
        let roots = realm.pieces_in(package).filter(|piece| demand.startup.contains(piece));
        let reached =
            search::closure(roots, |piece| pieces[piece].needs_where(|need| need != Need::Waiting).filter(is_lazy));
        for piece in reached {
            users.entry(piece).and_modify(|user| *user = PackageId::MAIN).or_insert(package);
        }
    }
    users
}
