//! Poses the problem of the app's startup code, and applies its answer.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};

use super::demand::Demand;
use super::pages::Root;
use super::piece::Freedom;
use super::realm::{Placer, ROUND_TRIP_BYTES, Realm, Whereabouts};
use super::reasons::{Reason, Shortage};
use super::rooms::{MARGIN, rooms};
use super::share::{Cause, Division, Parcel, StartupProblem, Urgency};
use super::sites::{MAIN, Site, SiteMap};
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search::{self, Found};
use crate::host;
use crate::place::packages::{PackageKind, Packages};

/// Copies may double the app, and add this much more: 100 KB, less what the runtime may take.
const EXTRA_GROWTH: i64 = 80_000;

pub struct Startup<'a> {
    demand: &'a Demand<'a>,
    map: SiteMap<'a>,
    /// The pieces of each of the problem's parcels.
    parcels: Vec<Vec<PieceId>>,
    problem: StartupProblem,
    /// For each of its rooms.
    shortages: Vec<Shortage>,
    division: Division,
}

impl<'a> Startup<'a> {
    /// `roots` are the directories of pages that may move, the cheapest first.
    pub fn divide(demand: &'a Demand<'a>, declared: &'a Packages, roots: &'a [Root<'a>]) -> Self {
        let placer = demand.placer;
        let map = SiteMap::new(demand, declared, roots);
        let outside: Found<_> = demand.startup.iter().copied().filter(|piece| map.users[*piece] != MAIN).collect();
        let (pieces, parcels) = parcels(demand, &map, &outside);
        let in_main = demand.startup.iter().filter(|piece| !outside.contains(*piece));
        let total: i64 = placer.pieces.iter().map(|(_, piece)| piece.size.at_home as i64).sum();
        let (rooms, shortages) = rooms(placer, &map, declared, &parcels);
        let problem = StartupProblem {
            rooms,
            parcels,
            main_bytes: in_main.map(|piece| placer.pieces[*piece].size.at_home as i64).sum::<i64>()
                + placer.overheads.of(""),
            goals: placer.task.main_goals(),
            most_growth: (total + EXTRA_GROWTH).min(host::APP_LIMIT as i64 - total - 4 * MARGIN),
        };
        let optional = map.sites.iter().enumerate().filter_map(|(index, site)| match site {
            Site::Pages(root) if !root.is_settled => Some((1 << index, root.cost)),
            Site::Group(group) if !group.is_wanted => Some((1 << index, (group.bytes + ROUND_TRIP_BYTES) as i64)),
            _ => None,
        });
        Self {
            division: problem.solve(&optional.collect::<Vec<_>>()),
            demand,
            map,
            parcels: pieces,
            problem,
            shortages,
        }
    }

    /// Whether free moves alone have brought main within its budget.
    pub fn is_enough(&self) -> bool {
        let groups = self.map.sites_where(|site| matches!(site, Site::Group(group) if !group.is_wanted));
        self.division.main_bytes <= self.problem.goals[0]
            && self.division.growth == 0
            && groups & !self.division.closed == 0
    }

    /// For each piece that lies in main.
    pub fn reasons(&self) -> Vec<(PieceId, Reason)> {
        let Self { demand, map, parcels, problem, shortages, division } = self;
        let mut reasons = map.reasons.clone();
        for (parcel, cause) in problem.causes(division) {
            let reason = match cause {
                Cause::User(user) => Reason::NeededBy(demand.placer.pieces[parcels[user][0]].file()),
                Cause::Room(room) => Reason::NoRoom(shortages[room].clone()),
                Cause::Growth => Reason::NoRoom(Shortage::App),
                Cause::Goal => Reason::WithinBudget,
            };
            reasons.extend(parcels[parcel].iter().map(|piece| (*piece, reason.clone())));
        }
        reasons
    }

    /// Adds the packages that it needs to `packages`. Also returns what it expects each with a lasting root to weigh.
    pub fn apply(&self, packages: &mut Packages) -> (Realm, BTreeMap<PackageId, i64>) {
        let Self { demand, map, division, .. } = self;
        let mut realm = Realm::unplanned(RealmId::APP, &demand.members);
        let mut planned = BTreeMap::from([(PackageId::MAIN, division.main_bytes)]);
        let moved = self.parcels.iter().zip(&division.is_out).filter(|(_, is_out)| **is_out);
        let moved: Vec<_> = moved.flat_map(|(pieces, _)| pieces).copied().collect();
        for (index, site) in map.sites.iter().enumerate() {
            let held: Vec<_> = moved.iter().copied().filter(|piece| map.users[*piece] & (1 << index) != 0).collect();
            let package = match site {
                Site::Declared(package) => *package,
                _ if held.is_empty() => continue,
                Site::Pages(root) => packages.add(root.dir, PackageKind::Pages),
                Site::Group(group) => packages.generate(RealmId::APP, group.names(demand.placer, &held), None),
            };
            held.into_iter().for_each(|piece| realm.put(piece, package));
            if !packages[package].is_generated() {
                planned.insert(package, division.room_bytes[index]);
            }
        }
        for piece in &demand.startup {
            let Whereabouts { packages, is_startup } = realm.whereabouts.entry(*piece).or_default();
            *is_startup = true;
            if packages.is_empty() {
                packages.push(PackageId::MAIN);
            }
        }
        (realm, planned)
    }
}

/// Pieces that need each other in a circle are one parcel.
fn parcels(demand: &Demand<'_>, map: &SiteMap<'_>, outside: &Found<PieceId>) -> (Vec<Vec<PieceId>>, Vec<Parcel>) {
    let Placer { host, pieces, graph, task, .. } = demand.placer;
    let mut needs = DiGraph::<PieceId, ()>::new();
    outside.iter().for_each(|piece| _ = needs.add_node(*piece));
    for (index, &piece) in outside.iter().enumerate() {
        // A file that is at home in another subpackage is out of reach whatever the plan.
        let within_reach = demand.needs(piece).filter(|other| map.users[piece] & !map.users[*other] == 0);
        for other in within_reach.filter_map(|other| outside.get_index_of(&other)) {
            needs.add_edge(NodeIndex::new(index), NodeIndex::new(other), ());
        }
    }
    let is_pinned = |node: &NodeIndex| {
        let piece = &pieces[needs[*node]];
        let users = map.users[needs[*node]];
        (piece.freedom == Freedom::Pinned && demand.at_home.contains_key(&needs[*node]))
            || piece.plugin_package.is_some_and(|package| map.of_package(package) == users)
    };
    let pinned = search::closure(needs.node_indices().filter(is_pinned), |node| {
        needs.neighbors_directed(node, petgraph::Incoming)
    });

    let mut circles = petgraph::algo::kosaraju_scc(&needs);
    // Users come before what they need.
    circles.reverse();
    let mut parcel_of = vec![0; outside.len()];
    for (parcel, nodes) in circles.iter().enumerate() {
        nodes.iter().for_each(|node| parcel_of[node.index()] = parcel);
    }
    let groups = map.sites_where(|site| matches!(site, Site::Group(_)));
    let parcel = |(own, nodes): (usize, &Vec<NodeIndex>)| {
        let first = needs[nodes[0]];
        let sites = map.users[first];
        let is_at_home = sites == map.home(first);
        let bytes = nodes.iter().map(|node| pieces[needs[*node]].size.at_home as i64).sum();
        let others = nodes.iter().flat_map(|node| needs.neighbors(*node)).map(|other| parcel_of[other.index()]);
        Parcel {
            sites,
            bytes,
            away_bytes: if is_at_home { bytes } else { pieces.bytes(nodes.iter().map(|node| needs[*node])) as i64 },
            needs: others.filter(|other| *other != own).collect::<BTreeSet<_>>().into_iter().collect(),
            urgency: match sites.count_ones() {
                _ if pinned.contains(&nodes[0]) => Urgency::Pinned,
                1 if is_at_home || sites & groups != 0 => Urgency::AtHome,
                // In a game, any string that spells the path is rewritten, and it may also be shown or stored.
                1 if !host.has_pages && graph[pieces[first].file()].as_script().is_none() => Urgency::Costly,
                1 => Urgency::Free,
                _ if task.has_paid_for(pieces[first].file(), &task.planned_moves().copies) => Urgency::Free,
                _ => Urgency::Costly,
            },
        }
    };
    let members = circles.iter().map(|nodes| nodes.iter().map(|node| needs[*node]).collect());
    (members.collect(), circles.iter().enumerate().map(parcel).collect())
}
