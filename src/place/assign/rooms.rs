//! What the sites may hold: each by itself, and together where the user's rules preload them.

use std::collections::BTreeMap;

use super::realm::Placer;
use super::reasons::Shortage;
use super::share::{Parcel, Room, Sites, Urgency};
use super::sites::{Site, SiteMap};
use super::waiting::TABLE_BYTES;
use crate::base::ids::{FileId, PackageId};
use crate::host;
use crate::place::packages::Packages;

/// What is left free of a limit that spans several packages, for what the plan does not count.
pub const MARGIN: i64 = 64 * 1024;

/// One for each site, in their order, and then those for preloading. Each has what it means if it is full.
pub fn rooms(
    placer: &Placer<'_>,
    map: &SiteMap<'_>,
    declared: &Packages,
    parcels: &[Parcel],
) -> (Vec<Room>, Vec<Shortage>) {
    let of_sites = map.sites.iter().enumerate().map(|(index, site)| of_site(placer, declared, 1 << index, site));
    of_sites.chain(of_rules(placer, map, declared, parcels)).unzip()
}

fn of_site(placer: &Placer<'_>, declared: &Packages, sites: Sites, site: &Site<'_>) -> (Room, Shortage) {
    let limit = placer.host.subpackage_limit.unwrap_or(host::APP_LIMIT);
    let up_to = |first: u64| [first, limit, limit].map(|bytes| bytes as i64);
    let (bytes, capacities, package) = match site {
        Site::Declared(package) => {
            (placer.overheads.of(&declared[*package].root), placer.task.capacities(*package, limit), Some(*package))
        }
        Site::Pages(root) => (placer.overheads.of(root.dir), up_to(host::near_limit_mark(limit, placer.budget)), None),
        Site::Group(_) => (TABLE_BYTES as i64, up_to(placer.budget), None),
    };
    (Room { sites, bytes, capacities }, Shortage::Package(package))
}

fn of_rules(placer: &Placer<'_>, map: &SiteMap<'_>, declared: &Packages, parcels: &[Parcel]) -> Vec<(Room, Shortage)> {
    let at_home = |sites: Sites| -> i64 {
        let own = parcels.iter().filter(|parcel| parcel.urgency <= Urgency::AtHome);
        own.map(|parcel| parcel.away_bytes * i64::from((parcel.sites & sites).count_ones())).sum()
    };
    let mut rooms = BTreeMap::new();
    let mut allowances: BTreeMap<PackageId, (Sites, &str)> = BTreeMap::new();
    for (route, preloaded) in &placer.preloads.rules {
        let sites = preloaded.iter().map(|package| map.of_package(*package)).sum();
        allowances.entry(declared.containing(route)).or_insert((0, route)).0 |= sites;
        // The upload refuses a rule that preloads too much. One that the user has overfilled gets nothing more.
        rooms.entry(sites).or_insert_with(|| {
            let uncounted = |package: &PackageId| {
                placer.overheads.of(&declared[*package].root)
                    + (placer.task.plugins.reserved(*package) + TABLE_BYTES) as i64
            };
            let bytes = preloaded.iter().filter(|package| **package != PackageId::MAIN).map(uncounted).sum();
            let most = (placer.task.preload_budget() as i64).max(bytes + at_home(sites));
            (Room { sites, bytes, capacities: [most; 3] }, Shortage::Preload(route.clone()))
        });
    }
    // The documentation has the pages of one package share an allowance too. An app that kept it before it
    // was shrunk still does, unless main would not fit.
    let allowance = host::PRELOAD_LIMIT as i64;
    let saved = |sites: Sites| -> i64 {
        let is_there = |file: &FileId| map.of_package(declared.containing(placer.graph[*file].name())) & sites != 0;
        let savings = placer.task.savings.files.iter().filter(|(file, _)| is_there(file));
        savings.map(|(_, saving)| saving.before.saturating_sub(saving.after) as i64).sum()
    };
    let shared = allowances.into_values().filter(|(sites, _)| at_home(*sites) + saved(*sites) <= allowance).map(
        |(sites, route)| {
            (
                Room { sites, bytes: MARGIN, capacities: [allowance, allowance, i64::MAX] },
                Shortage::Preload(route.to_owned()),
            )
        },
    );
    rooms.into_values().chain(shared).collect()
}
