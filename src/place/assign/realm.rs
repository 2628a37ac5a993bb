//! What the steps of the placer share.

use std::collections::BTreeMap;

use super::earlier::Earlier;
use super::overheads::Overheads;
use super::pieces::Pieces;
use super::wishes::Preloads;
use crate::base::ids::{PackageId, PieceId, RealmId};
use crate::base::search::Found;
use crate::graph::Graph;
use crate::host::Host;

/// This much takes about as long to download as a round trip does.
pub const ROUND_TRIP_BYTES: u64 = 64 * 1024;

pub struct Context<'a> {
    pub host: &'a Host,
    pub graph: &'a Graph<'a>,
    pub pieces: &'a Pieces,
    pub preloads: &'a Preloads,
    /// The most that a generated package holds.
    pub budget: u64,
    pub main_budget: u64,
    pub overheads: &'a Overheads,
    pub earlier: &'a Earlier,
}

/// One registry of modules, with all that it can load.
pub struct Realm {
    pub id: RealmId,
    pub residents: BTreeMap<PieceId, Resident>,
}

#[derive(Default)]
pub struct Resident {
    /// Empty for lazy code that has yet to be planned.
    pub packages: Vec<PackageId>,
    pub is_startup: bool,
}

impl Realm {
    pub fn unplanned(id: RealmId, members: &Found<PieceId>) -> Self {
        Self { id, residents: members.iter().map(|piece| (*piece, Resident::default())).collect() }
    }

    pub fn is_in(&self, piece: PieceId, package: PackageId) -> bool {
        self.residents.get(&piece).is_some_and(|resident| resident.packages.contains(&package))
    }

    pub fn is_unplanned(&self, piece: PieceId) -> bool {
        self.residents[&piece].packages.is_empty()
    }

    pub fn pieces_in(&self, package: PackageId) -> impl Iterator<Item = PieceId> {
        self.residents.iter().filter(move |(_, resident)| resident.packages.contains(&package)).map(|(piece, _)| *piece)
    }

    pub fn put(&mut self, piece: PieceId, package: PackageId) {
        self.residents.entry(piece).or_default().packages.push(package);
    }
}
