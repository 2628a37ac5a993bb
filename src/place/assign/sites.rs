//! The places outside main where the app's startup code can lie, and which of them need each piece.

use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::pages::Root;
use super::pieces::{Artifact, Need};
use super::realm::Placer;
use super::share::Sites;
use crate::base::ids::{IdVec, PackageId, PieceId};
use crate::base::{path, search};
use crate::graph::{EdgeKind, Node};
use crate::place::packages::{PackageKind, Packages};

/// The bit of main. The host allows too few subpackages for a site to have it.
pub const MAIN: Sites = 1 << (Sites::BITS - 1);

pub enum Site<'a> {
    Declared(PackageId),
    /// A directory of pages, which may become a subpackage.
    Pages(&'a Root<'a>),
    /// Waiting components, which get a package if anything is left in it.
    Group(&'a [PieceId]),
}

pub struct SiteMap<'a> {
    /// The index of a site is the number of its bit.
    pub sites: Vec<Site<'a>>,
    /// For each piece of startup code, the sites that need it at once; or [`MAIN`] alone.
    pub users: IdVec<PieceId, Sites>,
    by_root: FxHashMap<&'a str, Sites>,
    demand: &'a Demand<'a>,
}

impl<'a> SiteMap<'a> {
    pub fn new(demand: &'a Demand<'a>, packages: &'a Packages, roots: &'a [Root<'a>]) -> Self {
        let is_site =
            |package: &PackageId| matches!(packages[*package].kind, PackageKind::User { is_independent: false, .. });
        let declared = packages.ids().filter(is_site).map(Site::Declared);
        let groups = demand.groups.iter().map(|group| Site::Group(group));
        let sites: Vec<_> = declared.chain(roots.iter().map(Site::Pages)).chain(groups).collect();
        let by_root = sites.iter().enumerate().filter_map(|(index, site)| match site {
            Site::Declared(package) => Some((packages[*package].root.as_str(), 1 << index)),
            Site::Pages(root) => Some((root.dir, 1 << index)),
            Site::Group(_) => None,
        });
        let by_root = by_root.collect();
        let mut map = Self { sites, by_root, users: demand.placer.pieces.each(0), demand };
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
            if let Site::Group(components) = site {
                roots.insert(1 << index, components.to_vec());
            }
        }
        // Main comes first, so that no site walks through what is there anyway.
        self.spread(MAIN, roots.remove(&MAIN).into_iter().flatten().chain(demand.strays.iter().copied()));
        roots.into_iter().for_each(|(site, roots)| self.spread(site, roots));

        let hosting = self.hosts_of_guests();
        let shared: Vec<_> =
            demand.startup.iter().copied().filter(|piece| self.users[*piece].count_ones() > 1).collect();
        let mut single: Vec<_> = shared.iter().copied().filter(|piece| !self.can_be_copied(*piece, hosting)).collect();
        single.extend(shared.iter().flat_map(|piece| self.assets_of_scripts(*piece)));
        self.spread(MAIN, single);
    }

    /// One copy of a script runs for all, so the paths in it must hold in every package.
    fn assets_of_scripts(&self, piece: PieceId) -> impl Iterator<Item = PieceId> {
        let Placer { graph, pieces, .. } = self.demand.placer;
        let code =
            pieces[piece].artifacts.iter().filter(|artifact| **artifact == Artifact::content(graph, artifact.file()));
        let scripts = code.map(|artifact| &graph[artifact.file()]).filter(|node| node.as_script().is_some());
        let assets = scripts.flat_map(|script| script.targets_where(|kind| matches!(kind, EdgeKind::Asset { .. })));
        assets.map(|asset| pieces.holding(Artifact::File(asset))).filter(move |asset| *asset != piece)
    }

    fn spread(&mut self, site: Sites, roots: impl IntoIterator<Item = PieceId>) {
        let demand = self.demand;
        let is_free = |piece: &PieceId| !demand.at_home.contains_key(piece);
        let is_open = |piece: &PieceId| is_free(piece) && self.users[*piece] != MAIN;
        let reached = search::closure(roots, |piece| demand.needs(piece).filter(is_open));
        for piece in reached.into_iter().filter(is_free) {
            let users = &mut self.users[piece];
            *users = if site == MAIN || *users == MAIN { MAIN } else { *users | site };
        }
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

    fn can_be_copied(&self, piece: PieceId, hosting: Sites) -> bool {
        let graph = self.demand.placer.graph;
        let scripts = self.demand.placer.pieces[piece].files().filter(|file| graph[*file].as_script().is_some());
        let mut components: Vec<_> = scripts.filter(|script| graph[*script].unit.is_some()).collect();
        components.dedup();
        // Relations go by path, so they would not hold between two copies that meet on one page.
        let may_meet = components.len() > 1 && self.users[piece] & hosting != 0;
        let code = graph.closure(components, Node::synchronous_needs);
        !may_meet && !code.iter().any(|script| graph[*script].facts().hides_registration)
    }
}
