//! Why each file of main's startup code lies there. The placer notes this as it decides, and the reports only tell it.

use rustc_hash::FxHashMap;

use super::pages::Obstacle;
use super::piece::Piece;
use super::realm::Placer;
use crate::base::ids::{FileId, PackageId, PieceId};
use crate::base::span::Span;
use crate::graph::{Hold, Pin};

#[derive(Clone)]
pub enum Reason {
    /// This file keeps its path. It is the file itself, or one that it moves with.
    Pinned(FileId, Pin),
    /// It is tied to a file of another package, or nothing that ships needs it.
    AtHome,
    Held(FileId, Hold),
    NeededBy(FileId),
    /// What needs it may come to lie in any package.
    OutOfReach,
    /// Several packages need it, and there can be only one of it.
    Single(Single),
    /// It resolves relative paths, and would lie deeper in a subpackage that needs it.
    TooShallow,
    /// To move it would cost a copy or a download, and main is small enough without.
    WithinBudget,
    NoRoom(Shortage),
}

#[derive(Clone, Copy)]
pub enum Single {
    /// This script keeps or replaces `Component`, so a copy could not repeat the call.
    HidesRegistration(FileId, Span),
    /// The `definitionFilter` in this script would run again for each copy.
    Filter(FileId, Span),
    /// The wxs in this file has state, which copies would not share.
    State(FileId, Span),
    /// Two copies may meet on one page, and relations do not hold between those.
    Relations,
    /// This script names this asset, and one copy of the script runs for all.
    AssetOf(FileId, FileId),
}

#[derive(Clone)]
pub enum Shortage {
    /// One of the user's subpackages, or else one that vpt would make.
    Package(Option<PackageId>),
    /// The `preloadRule` of this route.
    Preload(String),
    /// Copies would make the whole app too large.
    App,
}

impl Reason {
    /// For a piece that is pinned or held.
    pub(super) fn of_bound(piece: &Piece) -> Self {
        match (piece.pin, piece.hold) {
            (Some((file, pin)), _) => Self::Pinned(file, pin),
            (None, Some((file, hold))) => Self::Held(file, hold),
            (None, None) => Self::AtHome,
        }
    }
}

pub fn by_file(
    placer: &Placer<'_>,
    of_pieces: Vec<(PieceId, Reason)>,
    obstacles: &FxHashMap<FileId, Obstacle>,
) -> FxHashMap<FileId, Reason> {
    let mut reasons = FxHashMap::default();
    for (piece, reason) in of_pieces {
        let piece = &placer.pieces[piece];
        // A page that nothing keeps is pinned only to its route, which it takes along.
        let could_move = matches!(reason, Reason::Pinned(page, Pin::Route) if !obstacles.contains_key(&page));
        let reason = if could_move { Reason::WithinBudget } else { reason };
        // A module's shell and its capsule are two pieces, and the capsule may be here for its shell alone.
        for file in piece.files().filter(|file| !matches!(reason, Reason::NeededBy(user) if user == *file)) {
            reasons.entry(file).or_insert_with(|| reason.clone());
        }
    }
    reasons
}
