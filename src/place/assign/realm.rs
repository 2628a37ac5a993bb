//! What the steps of the placer share.

use std::collections::BTreeMap;

use super::earlier::Earlier;
use super::overheads::Overheads;
use super::pieces::Pieces;
use super::preloads::Preloads;
use super::task::Task;
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search::Found;
use crate::graph::Graph;
use crate::host::Host;

/// This much takes about as long to download as a round trip does.
pub const ROUND_TRIP_BYTES: u64 = 64 * 1024;

pub struct Placer<'a> {
    pub task: &'a Task<'a>,
    pub host: &'a Host,
    pub graph: &'a Graph<'a>,
    pub pieces: &'a Pieces,
    pub preloads: &'a Preloads,
    /// The most that a generated package holds.
    pub budget: u64,
    pub overheads: &'a Overheads,
    pub earlier: &'a Earlier,
}

/// One registry of modules, with all that it can load.
pub struct Realm {
    pub id: RealmId,
    pub whereabouts: BTreeMap<PieceId, Whereabouts>,
}

#[derive(Default)]
pub struct Whereabouts {
    /// Empty for lazy code that has yet to be planned.
    pub packages: Vec<PackageId>,
    pub is_startup: bool,
}

impl Realm {
    pub fn unplanned(id: RealmId, members: &Found<PieceId>) -> Self {
        Self { id, whereabouts: members.iter().map(|piece| (*piece, Whereabouts::default())).collect() }
    }

    pub fn is_in(&self, piece: PieceId, package: PackageId) -> bool {
        self.whereabouts.get(&piece).is_some_and(|whereabouts| whereabouts.packages.contains(&package))
    }

    pub fn is_unplanned(&self, piece: PieceId) -> bool {
        self.whereabouts[&piece].packages.is_empty()
    }

    pub fn pieces_in(&self, package: PackageId) -> impl Iterator<Item = PieceId> {
        self.whereabouts
            .iter()
            .filter(move |(_, whereabouts)| whereabouts.packages.contains(&package))
            .map(|(piece, _)| *piece)
    }

    pub fn put(&mut self, piece: PieceId, package: PackageId) {
        self.whereabouts.entry(piece).or_default().packages.push(package);
    }
}
