//! The pages that have left main, and those that a tab keeps from leaving.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::ids::{IdVec, PackageId};
use crate::base::path;
use crate::graph::Unit;
use crate::place::Placement;
use crate::place::assign::Obstacle;
use crate::place::holders::{Holders, Needs};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MovedPage<'a> {
    route: &'a str,
    package: &'a str,
    /// What a first visit downloads before the page opens.
    downloaded_bytes: u64,
    /// The pages that preload its package.
    preloaded_by: Vec<&'a str>,
}

/// The pages that share a directory with a tab or with the first page.
#[derive(Serialize)]
pub struct StuckPages<'a> {
    /// The route of that one.
    pub beside: &'a str,
    pub routes: Vec<&'a str>,
    /// Their own, and those of all that is in main only for them.
    pub bytes: u64,
}

pub fn moved<'a>(placement: &'a Placement<'_>) -> Vec<MovedPage<'a>> {
    let packages = &placement.layout.packages;
    let sizes: IdVec<PackageId, _> = packages.ids().map(|package| placement.package_bytes(package)).collect();
    let page = |route: &'a str| {
        let package = packages.containing(route);
        let preloading = placement.preloads.iter().filter(|(_, preloaded)| preloaded.contains(&package));
        MovedPage {
            route,
            package: packages[package].label(),
            downloaded_bytes: sizes[package],
            preloaded_by: preloading.map(|(route, _)| route.as_str()).collect(),
        }
    };
    placement.moved_pages().map(page).collect()
}

/// The heaviest first.
pub fn stuck<'a>(placement: &'a Placement<'_>) -> Vec<StuckPages<'a>> {
    let graph = placement.graph();
    let obstacle_of = |page: &Unit<'_>| placement.obstacles.get(&page.script).copied();
    let pages = || graph.pages().map(|(_, page)| page);
    let starts: Vec<_> = pages().filter(|page| matches!(obstacle_of(page), Some(Obstacle::Start))).collect();
    let mut by_start: BTreeMap<&str, Vec<&Unit<'_>>> = BTreeMap::new();
    for page in pages().filter(|page| matches!(obstacle_of(page), Some(Obstacle::Neighbour(_)))) {
        if let Some(start) = starts.iter().find(|start| path::is_inside(start.route, path::dir_of(page.route))) {
            by_start.entry(start.route).or_default().push(page);
        }
    }
    if by_start.is_empty() {
        return Vec::new();
    }
    let needs = Needs::of(graph);
    let main = Holders::of(placement, &needs, PackageId::MAIN);
    let group = |(beside, pages): (&'a str, Vec<&'a Unit<'_>>)| StuckPages {
        beside,
        routes: pages.iter().map(|page| page.route).collect(),
        bytes: main.held_by(&pages.iter().map(|page| page.script).collect()),
    };
    let mut groups: Vec<_> = by_start.into_iter().map(group).collect();
    groups.sort_by_key(|group| Reverse(group.bytes));
    groups
}
