//! Puts what is needed at once with its only user, or else in the base of its realm, which every user can reach.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::pieces::{Need, Part, Piece};
use super::realm::{Context, Realm, Resident};
use super::waiting;
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search::{self, Found};
use crate::place::packages::{PackageKind, Packages};

/// How much lazy code may join a page subpackage.
/// This much takes about as long to download as the round trip that it saves.
const BESIDE_PAGES: u64 = 64 * 1024;

/// A package, or a group of waiting components that gets one if anything is left in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Site {
    Package(PackageId),
    Group(usize),
}

/// Places all of a realm but the lazy code that is free to go anywhere.
pub fn settle(context: &Context<'_>, id: RealmId, packages: &mut Packages) -> Realm {
    let mut demand = Demand::new(context, id, packages);
    let members = demand.members();
    let base_keeps_all = id != RealmId::APP
        && (matches!(packages[id.base].kind, PackageKind::Enclave { .. })
            || context.pieces.bytes(members.iter().copied()) <= context.budget);
    if id == RealmId::APP {
        let needed = demand.sites(Piece::needs_at_once);
        let most = crate::host::MAX_SUBPACKAGES.saturating_sub(packages.subpackage_count()) / 2;
        let groups = waiting::group(context, &members, |piece| needed.contains_key(&piece), most);
        demand.roots.extend(groups.into_iter().enumerate().map(|(number, group)| (Site::Group(number), group)));
    }
    let sites = demand.settle_strays(&members);

    let mut realm = Realm { id, residents: members.iter().map(|piece| (*piece, Resident::default())).collect() };
    for (site, roots) in &demand.roots {
        let held: Vec<_> = members.iter().copied().filter(|piece| sites.get(piece) == Some(site)).collect();
        let package = match site {
            Site::Package(package) => *package,
            Site::Group(_) if held.is_empty() => continue,
            Site::Group(_) => packages.generate(id, waiting::routes(context, roots, &held), None),
        };
        realm
            .residents
            .extend(held.into_iter().map(|piece| (piece, Resident { packages: vec![package], is_startup: true })));
    }
    for piece in members {
        if realm.is_unplanned(piece) {
            let package = if base_keeps_all { Some(id.base) } else { demand.forced_package(piece, packages) };
            package.into_iter().for_each(|package| realm.put(piece, package));
        }
    }
    if id == RealmId::APP && !context.graph.has_computed_import() {
        demand.settle_beside_pages(&mut realm, packages);
    }
    realm
}

struct Demand<'a> {
    context: &'a Context<'a>,
    base: Site,
    /// What each site is sure to hold.
    roots: BTreeMap<Site, Vec<PieceId>>,
    /// The package of each piece that is fixed in this realm.
    fixed: FxHashMap<PieceId, PackageId>,
}

impl<'a> Demand<'a> {
    fn new(context: &'a Context<'a>, realm: RealmId, packages: &Packages) -> Self {
        let base = Site::Package(realm.base);
        let mut demand =
            Self { context, base, roots: BTreeMap::from([(base, Vec::new())]), fixed: FxHashMap::default() };
        for (id, piece) in context.pieces.iter() {
            if piece.is_fixed && packages.realm_of(piece.home) == realm {
                demand.roots.entry(Site::Package(piece.home)).or_default().push(id);
                demand.fixed.insert(id, piece.home);
            }
        }
        demand
    }

    /// Everything that the realm can load. What it waits for from another realm stays there.
    fn members(&self) -> Found<PieceId> {
        let Context { graph, pieces, .. } = self.context;
        let next = |piece: PieceId| {
            let needs =
                pieces[piece].needs.iter().filter(|(need, other)| *need != Need::Waiting || !pieces[*other].is_fixed);
            needs.map(|(_, other)| *other)
        };
        let members = search::closure(self.roots.values().flatten().copied(), next);
        let mut scripts =
            members.iter().flat_map(|piece| &pieces[*piece].parts).filter_map(|part| graph[part.file()].as_script());
        if !scripts.any(|script| script.facts.has_computed_import()) {
            return members;
        }
        let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan);
        search::closure(members.into_iter().chain(orphans.map(|orphan| pieces.holding(Part::Capsule(orphan)))), next)
    }

    /// For each piece that `next` leads to from the roots: the only site that needs it, or else the base.
    fn sites<I: Iterator<Item = PieceId>>(&self, next: impl Fn(&'a Piece) -> I) -> FxHashMap<PieceId, Site> {
        let pieces = self.context.pieces;
        let mut sites: FxHashMap<_, _> =
            self.fixed.iter().map(|(piece, home)| (*piece, Site::Package(*home))).collect();
        // The base comes first, so that no other site walks through what is there anyway.
        for (site, roots) in &self.roots {
            let is_open = |piece: &PieceId| !self.fixed.contains_key(piece) && sites.get(piece) != Some(&self.base);
            let needed = search::closure(roots.iter().copied(), |piece| next(&pieces[piece]).filter(is_open));
            for piece in needed.into_iter().filter(|piece| !self.fixed.contains_key(piece)) {
                sites.entry(piece).and_modify(|other| *other = self.base).or_insert(*site);
            }
        }
        sites
    }

    /// Sends to the base what has no other place that all its users can get at, and returns every site.
    fn settle_strays(&mut self, members: &Found<PieceId>) -> FxHashMap<PieceId, Site> {
        let pieces = self.context.pieces;
        loop {
            let sites = self.sites(Piece::needs_at_once);
            let mut strays = Vec::new();
            for &piece in members {
                let site = sites.get(&piece);
                if site.is_none() && !pieces[piece].is_capsule() {
                    strays.push(piece);
                }
                for (need, other) in pieces[piece].needs.iter().filter(|(_, other)| members.contains(other)) {
                    let is_astray = match (need, sites.get(other)) {
                        (_, Some(there)) if *there == self.base || self.fixed.contains_key(other) => false,
                        // Lazy code can be in any package, and reaches only the base from there.
                        (Need::Now, _) => site.is_none(),
                        // Waiting must not mean downloading a subpackage of pages.
                        (Need::Waiting, Some(there @ Site::Package(_))) => site != Some(there),
                        _ => false,
                    };
                    if is_astray {
                        strays.push(*other);
                    }
                }
            }
            if strays.is_empty() {
                return sites;
            }
            self.roots.entry(self.base).or_default().extend(strays);
        }
    }

    /// A lazy chunk stays with the files that it requires, and in a code-only subpackage that the user put it in.
    fn forced_package(&self, piece: PieceId, packages: &Packages) -> Option<PackageId> {
        let piece = &self.context.pieces[piece];
        let facts = self.context.graph[piece.file()].facts();
        let Site::Package(base) = self.base else { return None };
        let mut required = piece.needs_where(|need| need == Need::Now);
        if base != PackageId::MAIN {
            // An independent package can require nothing outside itself.
            return (required.next().is_some() || !facts.loose_requires.is_empty()).then_some(base);
        }
        let is_at_home = match packages[piece.home].kind {
            PackageKind::User { has_pages, is_independent: false } => !has_pages || !facts.require_prefixes.is_empty(),
            _ => false,
        };
        let beside = required.filter_map(|other| self.fixed.get(&other).copied()).find(|home| *home != base);
        beside.or(is_at_home.then_some(piece.home))
    }

    /// Lazy code that only one of the user's subpackages reaches goes into it, if there is little of it.
    fn settle_beside_pages(&self, realm: &mut Realm, packages: &Packages) {
        let Context { pieces, preloads, budget, .. } = self.context;
        let reach = self.sites(|piece| piece.needs_where(|need| need != Need::Waiting));
        for package in packages.ids() {
            // A preloaded package must not grow: the user has fitted it to an allowance.
            let is_preloaded = preloads.rules.values().any(|preloaded| preloaded.contains(&package));
            if is_preloaded || packages[package].kind != (PackageKind::User { has_pages: true, is_independent: false })
            {
                continue;
            }
            let residents: Vec<_> = realm.pieces_in(package).collect();
            let mut room = BESIDE_PAGES.min((budget / 4 * 3).saturating_sub(pieces.bytes(residents.iter().copied())));
            for target in residents.iter().flat_map(|piece| pieces[*piece].needs_where(|need| need == Need::Later)) {
                let is_free = |piece: &PieceId| realm.is_unplanned(*piece);
                let load = search::closure(Some(target).filter(is_free), |piece| {
                    pieces[piece].needs_at_once().filter(is_free)
                });
                let bytes = pieces.bytes(load.iter().copied());
                if bytes <= room && load.iter().all(|piece| reach.get(piece) == Some(&Site::Package(package))) {
                    room -= bytes;
                    load.into_iter().for_each(|piece| realm.put(piece, package));
                }
            }
        }
    }
}
