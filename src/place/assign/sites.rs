//! The places outside main where the app's startup code can lie, and which of them need each piece.

use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::pages::Root;
use super::piece::{Artifact, Need};
use super::realm::Placer;
use super::reasons::Reason;
use super::share::Sites;
use super::singles;
use super::waiting::Group;
use crate::base::ids::{IdVec, PackageId, PieceId};
use crate::base::path;
use crate::base::search::Chains;
use crate::graph::Levelled;
use crate::place::packages::{GENERATED_DEPTH, PackageKind, Packages};

/// The bit of main. The host allows too few subpackages for a site to have it.
pub const MAIN: Sites = 1 << (Sites::BITS - 1);

pub enum Site<'a> {
    Declared(PackageId),
    /// A directory of pages, which may become a subpackage.
    Pages(&'a Root<'a>),
    /// What can wait, which gets a package if anything is left in it.
    Group(&'a Group),
}

pub struct SiteMap<'a> {
    /// The index of a site is the number of its bit.
    pub sites: Vec<Site<'a>>,
    /// For each piece of startup code, the sites that need it at once; or [`MAIN`] alone.
    pub users: IdVec<PieceId, Sites>,
    /// For the pieces that only main can hold.
    pub reasons: Vec<(PieceId, Reason)>,
    by_root: FxHashMap<&'a str, Sites>,
    demand: &'a Demand<'a>,
}

impl<'a> SiteMap<'a> {
    pub fn new(demand: &'a Demand<'a>, packages: &'a Packages, roots: &'a [Root<'a>]) -> Self {
        let is_site =
            |package: &PackageId| matches!(packages[*package].kind, PackageKind::User { is_independent: false, .. });
        let declared = packages.ids().filter(is_site).map(Site::Declared);
        let groups = demand.groups.iter().map(Site::Group);
        let sites: Vec<_> = declared.chain(roots.iter().map(Site::Pages)).chain(groups).collect();
        let by_root = sites.iter().enumerate().filter_map(|(index, site)| match site {
            Site::Declared(package) => Some((packages[*package].root.as_str(), 1 << index)),
            Site::Pages(root) => Some((root.dir, 1 << index)),
            Site::Group(_) => None,
        });
        let by_root = by_root.collect();
        let mut map = Self { sites, by_root, users: demand.placer.pieces.each(0), reasons: Vec::new(), demand };
        map.find_users();
        map
    }

    /// The site whose directory holds `piece` in the input.
    pub fn home(&self, piece: PieceId) -> Sites {
        let placer = self.demand.placer;
        let file = placer.graph.host_path(placer.pieces[piece].file());
        path::ancestors(&file).find_map(|dir| self.by_root.get(dir).copied()).unwrap_or(MAIN)
    }

    pub fn of_package(&self, package: PackageId) -> Sites {
        self.sites_where(|site| matches!(site, Site::Declared(declared) if *declared == package))
    }

    pub fn sites_where(&self, test: impl Fn(&Site<'_>) -> bool) -> Sites {
        self.sites.iter().enumerate().filter(|(_, site)| test(site)).map(|(index, _)| 1 << index).sum()
    }

    fn find_users(&mut self) {
        let demand = self.demand;
        let mut roots: FxHashMap<Sites, Vec<PieceId>> = FxHashMap::default();
        for &piece in demand.at_home.keys() {
            self.users[piece] = self.home(piece);
            roots.entry(self.users[piece]).or_default().push(piece);
        }
        for (index, site) in self.sites.iter().enumerate() {
            if let Site::Group(group) = site {
                roots.insert(1 << index, group.roots.clone());
            }
        }
        // Main comes first, so that no site walks through what is there anyway.
        let pieces = demand.placer.pieces;
        let pinned = roots.remove(&MAIN).unwrap_or_default();
        let (held, unreachable): (Vec<_>, Vec<_>) = demand
            .strays
            .iter()
            .filter(|piece| !demand.at_home.contains_key(piece))
            .partition(|piece| pieces[**piece].hold.is_some());
        self.keep_in_main(
            pinned.into_iter().chain(held).map(|piece| (piece, Reason::of_bound(&pieces[piece]))).collect(),
        );
        self.keep_in_main(unreachable.into_iter().map(|piece| (piece, Reason::OutOfReach)).collect());
        for (site, roots) in roots {
            self.spread(site, roots);
        }

        self.keep_in_main(self.too_shallow());
        let hosting = self.hosts_of_guests();
        let shared = demand.startup.iter().filter(|piece| self.users[**piece].count_ones() > 1);
        self.keep_in_main(singles::find(
            demand.placer,
            shared.map(|piece| (*piece, self.users[*piece] & hosting != 0)),
        ));
    }

    fn keep_in_main(&mut self, mut roots: Vec<(PieceId, Reason)>) {
        let pieces = self.demand.placer.pieces;
        roots.retain(|(piece, _)| self.users[*piece] != MAIN || self.demand.at_home.contains_key(piece));
        let reached = self.spread(MAIN, roots.iter().map(|(piece, _)| *piece));
        let needed_by = |piece| Some((piece, Reason::NeededBy(pieces[reached.way_back(piece).nth(1)?].file())));
        self.reasons.extend(roots.into_iter().filter(|(piece, _)| self.users[*piece] == MAIN));
        self.reasons.extend(reached.nodes().filter_map(needed_by));
    }

    /// The components that must stay as deep as they are, and that a site with a deeper root needs.
    fn too_shallow(&self) -> Vec<(PieceId, Reason)> {
        let Placer { graph, pieces, .. } = self.demand.placer;
        let levelled = graph.components().filter_map(|unit| graph.levelled.get(&unit.script));
        let too_shallow = levelled.filter_map(|Levelled { component, deepest_root }| {
            let piece = pieces.holding(Artifact::File(*component));
            let deeper =
                self.by_root.iter().filter(|(root, _)| path::depth(root) > *deepest_root).map(|(_, site)| site);
            let generated = self.sites_where(|site| matches!(site, Site::Group(_)) && GENERATED_DEPTH > *deepest_root);
            (self.users[piece] & !self.home(piece) & (deeper.sum::<Sites>() | generated) != 0).then_some(piece)
        });
        too_shallow.map(|piece| (piece, Reason::TooShallow)).collect()
    }

    /// Returns what it has reached.
    fn spread(&mut self, site: Sites, roots: impl IntoIterator<Item = PieceId>) -> Chains<PieceId> {
        let demand = self.demand;
        let is_free = |piece: &PieceId| !demand.at_home.contains_key(piece);
        let is_open = |piece: &PieceId| is_free(piece) && self.users[*piece] != MAIN;
        let reached = Chains::search(roots, |piece| demand.needs(piece).filter(is_open));
        for piece in reached.nodes().filter(is_free) {
            let users = &mut self.users[piece];
            *users = if site == MAIN || *users == MAIN { MAIN } else { *users | site };
        }
        reached
    }

    /// The sites with components that the pages of other packages show.
    fn hosts_of_guests(&self) -> Sites {
        let mut hosts = 0;
        for &user in &self.demand.startup {
            let awaited = self.demand.placer.pieces[user].needs_where(|need| need == Need::Waiting);
            hosts |= awaited.fold(0, |sites, component| sites | (self.users[component] & !self.users[user]));
        }
        hosts
    }
}
