//! Chooses how deep each root lies. One root for many pages ships what they share once, and needs no second download
//! between them. But whoever opens one of them downloads them all.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::obstacles::{Obstacles, PinnedPiece};
use crate::base::ids::{PieceId, UnitId};
use crate::base::path;
use crate::base::search::Found;
use crate::graph::Navigation;
use crate::host;
use crate::place::assign::realm::{Placer, ROUND_TRIP_BYTES};

/// A byte that is left in main costs as much as this many elsewhere.
const STAYING_WEIGHT: u64 = 64;

/// A byte that is added to the app costs as much as one that this many ways into a package download.
const SHIPPING_WEIGHT: u64 = 4;

#[derive(Clone)]
pub struct Root<'a> {
    pub dir: &'a str,
    /// Of its pages and all that they need which main does not.
    bytes: u64,
    /// The wait that it adds, as bytes.
    pub cost: i64,
    /// Whether an earlier plan has made it a root, which it then stays.
    pub is_settled: bool,
}

/// At most `most` roots that do not nest, those with the least cost for their bytes first.
pub fn choose<'a>(
    placer: &Placer<'_>,
    obstacles: &Obstacles<'a>,
    navigation: &Navigation,
    most: usize,
) -> Vec<Root<'a>> {
    let mut sources: FxHashMap<UnitId, Vec<&str>> = FxHashMap::default();
    for (id, page) in placer.graph.pages() {
        navigation.links(id).for_each(|target| sources.entry(target).or_default().push(page.route));
    }
    let (top, _) = Survey { placer, obstacles, navigation, sources }.directory("", &obstacles.pinned);

    // While there are too many, each root is given a higher price, so that neighbours join.
    let prices = std::iter::once(0).chain((12..28).map(|power| 1 << power));
    let mut roots = Vec::new();
    for price in prices {
        roots.clear();
        top.cheapest(price, &mut roots);
        if roots.len() <= most {
            break;
        }
    }
    roots.sort_by_key(|root| Reverse((root.is_settled, root.bytes)));
    roots.truncate(most);
    roots.sort_by(|a, b| (a.cost as f64 / a.bytes as f64).total_cmp(&(b.cost as f64 / b.bytes as f64)));
    roots
}

struct Directory<'a> {
    /// If it can be a root, with what that costs.
    whole: Option<(Root<'a>, u64)>,
    /// The bytes of each page that lies in it directly, and so stays if the roots lie deeper.
    own_pages: Vec<u64>,
    children: Vec<Self>,
}

impl<'a> Directory<'a> {
    /// Adds the best roots in it to `roots`, and returns their cost.
    fn cheapest(&self, price: u64, roots: &mut Vec<Root<'a>>) -> u64 {
        let earlier = roots.len();
        let staying: u64 =
            self.own_pages.iter().map(|bytes| STAYING_WEIGHT * bytes + 2 * (ROUND_TRIP_BYTES + price)).sum();
        let apart = staying + self.children.iter().map(|child| child.cheapest(price, roots)).sum::<u64>();
        let holds_settled = roots[earlier..].iter().any(|root| root.is_settled);
        match &self.whole {
            Some((root, cost)) if root.is_settled || (cost + price < apart && !holds_settled) => {
                roots.truncate(earlier);
                roots.push(root.clone());
                cost + price
            }
            _ => apart,
        }
    }
}

struct Survey<'s, 'a> {
    placer: &'s Placer<'s>,
    obstacles: &'s Obstacles<'a>,
    navigation: &'s Navigation,
    /// The routes that lead to each page.
    sources: FxHashMap<UnitId, Vec<&'s str>>,
}

impl<'a> Survey<'_, 'a> {
    /// `pinned` are those in `dir`. Also returns all that they reach.
    fn directory(&self, dir: &'a str, pinned: &[PinnedPiece<'a>]) -> (Directory<'a>, Found<PieceId>) {
        let pieces = self.placer.pieces;
        let child_of = |piece: &PinnedPiece<'a>| path::ancestors(piece.path).take_while(|above| *above != dir).last();
        let mut directory = Directory { whole: None, own_pages: Vec::new(), children: Vec::new() };
        let mut reach = Found::default();
        for run in pinned.chunk_by(|one, next| child_of(one) == child_of(next)) {
            if let Some(child) = child_of(&run[0]) {
                let (child, of_child) = self.directory(child, run);
                directory.children.push(child);
                reach.extend(of_child);
            } else {
                reach.extend(run.iter().flat_map(|piece| &piece.reach));
                let pages = run.iter().filter(|piece| piece.page.is_some());
                directory.own_pages.extend(pages.map(|page| pieces.bytes(page.reach.iter().copied())));
            }
        }
        let can_be_root = self.obstacles.allows(dir)
            && pieces.bytes(pinned.iter().map(|piece| piece.piece)) <= host::MINI_PROGRAM.main_limit;
        if can_be_root {
            directory.whole = self.as_root(dir, pinned, pieces.bytes(reach.iter().copied()));
        }
        (directory, reach)
    }

    /// `None` if it has no page.
    fn as_root(&self, dir: &'a str, pinned: &[PinnedPiece<'a>], bytes: u64) -> Option<(Root<'a>, u64)> {
        let graph = self.placer.graph;
        let pages: Vec<_> = pinned.iter().filter_map(|piece| graph[piece.page?.script].unit).collect();
        let distance = pages.iter().map(|page| self.navigation.distance(*page)).min()?;
        let is_way_in = |page: &&UnitId| {
            self.sources.get(page).is_none_or(|routes| routes.iter().any(|route| !path::is_inside(route, dir)))
        };
        let ways_in = pages.iter().filter(is_way_in).count().max(1) as u64;
        let download = bytes + ROUND_TRIP_BYTES;
        let left_in_main = bytes.saturating_sub(host::DEFAULT_BUDGET);
        // Each step from the start is taken by about half as many visitors. A wait always costs more than one copy.
        let cost = download + ((4 * download) >> distance);
        let is_settled = self.placer.task.planned_moves().pages.contains(dir);
        let root = Root { dir, bytes: bytes.max(1), cost: cost as i64, is_settled };
        Some((root, bytes + ways_in * download / SHIPPING_WEIGHT + STAYING_WEIGHT * left_in_main))
    }
}

impl<'a> Root<'a> {
    /// One that is there already, and so costs nothing.
    pub fn settled(dir: &'a str) -> Self {
        Self { dir, bytes: 1, cost: 0, is_settled: true }
    }
}
