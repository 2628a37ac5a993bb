//! What has left the main package, and why.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::ids::{FileId, PackageId, RealmId};
use crate::base::wording::{Noun, counted, size};
use crate::place::Placement;
use crate::place::packages::PackageKind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    ToItsUser,
    ToWorker,
    Lazy,
    Waiting,
    WithPages,
    Copied,
    /// The one move into main.
    Borrowed,
}

#[derive(Default)]
struct Tally {
    files: usize,
    /// Of one copy of each.
    bytes: u64,
    of_all_copies: u64,
}

/// What vpt has moved, by the reason.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Moves {
    /// What main would hold with none of them.
    pub main_before: u64,
    pub kinds: Vec<Moved>,
}

#[derive(Serialize)]
pub struct Moved {
    pub text: String,
    pub bytes: u64,
}

pub fn moves(placement: &Placement<'_>) -> Moves {
    let sizes: FxHashMap<_, _> = placement.contents.values().flatten().map(|file| (&file.name, file.bytes)).collect();
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for file in placement.graph().nodes.ids() {
        let Some(kind) = move_of(placement, file) else { continue };
        let copies = placement.layout.contents_of(placement.graph(), file);
        let copies: Vec<_> = copies.filter_map(|placed| sizes.get(&placed.path).copied()).collect();
        if let Some(first) = copies.first() {
            let tally = tallies.entry(kind).or_default();
            tally.files += 1;
            tally.bytes += first;
            tally.of_all_copies += copies.iter().sum::<u64>();
        }
    }
    let after = placement.package_bytes(PackageId::MAIN);
    let borrowed = tallies.get(&Move::Borrowed).map_or(0, |tally| tally.bytes);
    let moved = |(kind, tally): (&Move, &Tally)| Moved { text: describe(placement, *kind, tally), bytes: tally.bytes };
    Moves {
        main_before: after + tallies.values().map(|tally| tally.bytes).sum::<u64>() - 2 * borrowed,
        kinds: tallies.iter().map(moved).collect(),
    }
}

fn move_of(placement: &Placement<'_>, file: FileId) -> Option<Move> {
    let graph = placement.graph();
    let layout = &placement.layout;
    let was_in_main = layout.packages.declared_for(&graph.host_path(file)) == PackageId::MAIN;
    let placed = layout.contents_of(graph, file).min_by_key(|placed| (placed.copy.realm, placed.copy.package))?;
    Some(match layout.packages[placed.copy.package].kind {
        PackageKind::Main if was_in_main => return None,
        PackageKind::Main => Move::Borrowed,
        _ if !was_in_main => return None,
        PackageKind::Enclave { .. } if graph.project.threads.is_some() => Move::ToWorker,
        _ if layout.is_copied(placed) => Move::Copied,
        _ if !placed.copy.is_startup => Move::Lazy,
        PackageKind::Generated(RealmId::APP) => Move::Waiting,
        PackageKind::Pages => Move::WithPages,
        _ => Move::ToItsUser,
    })
}

fn describe(placement: &Placement<'_>, kind: Move, tally: &Tally) -> String {
    let files = counted(tally.files, Noun::File);
    match kind {
        Move::ToItsUser => tr!("{files} that only one subpackage needs", files),
        Move::ToWorker => tr!("{files} that only the worker needs", files),
        Move::Lazy => tr!("{files} that only import() reaches", files),
        Move::Waiting => tr!("{files} that wait behind a placeholder or `require.async`", files),
        Move::WithPages => {
            let pages = placement.moved_pages().count();
            tr!(
                "{pages}, with what nothing else in main needs; routes stay the same",
                pages = counted(pages, Noun::Page)
            )
        }
        Move::Copied => {
            tr!(
                "{files} that only subpackages share; the copies add {bytes}",
                files,
                bytes = size(tally.of_all_copies - tally.bytes)
            )
        }
        Move::Borrowed => tr!("{files} that came into main, for a subpackage that is full or for main itself", files),
    }
}
