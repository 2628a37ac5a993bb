//! Components that can wait behind a placeholder leave the main package. This decides which travel together.

use super::pieces::Need;
use super::realm::Placer;
use crate::base::ids::PieceId;
use crate::base::search::{self, Found};

/// Room for the package's transport table.
pub const TABLE_BYTES: u64 = 4096;

struct Group {
    components: Vec<PieceId>,
    /// They and all that they need, less what is placed already.
    pieces: Found<PieceId>,
    bytes: u64,
}

/// Components go together if they share anything and fit, which keeps what they share out of main.
/// There are at most `most` groups. `is_placed` tells what something else needs at once.
pub fn group(
    placer: &Placer<'_>,
    members: &Found<PieceId>,
    is_placed: impl Fn(PieceId) -> bool,
    most: usize,
) -> Vec<Vec<PieceId>> {
    let pieces = placer.pieces;
    let awaited = members.iter().flat_map(|piece| pieces[*piece].needs_where(|need| need == Need::Waiting));
    let mut awaited: Vec<_> = awaited.filter(|piece| members.contains(piece) && !is_placed(*piece)).collect();
    awaited.sort_unstable();
    awaited.dedup();

    let mut groups: Vec<Group> = Vec::new();
    for component in awaited {
        let needed =
            search::closure([component], |piece| pieces[piece].needs_at_once().filter(|other| !is_placed(*other)));
        let own_bytes = pieces.bytes(needed.iter().copied());
        let added = |group: &Group| pieces.bytes(needed.iter().copied().filter(|piece| !group.pieces.contains(piece)));
        let fits = |group: &Group| group.bytes + added(group) + TABLE_BYTES <= placer.budget;
        let sharing = groups.iter().position(|group| added(group) < own_bytes && fits(group));
        let smallest =
            || (0..groups.len()).filter(|index| fits(&groups[*index])).min_by_key(|index| groups[*index].bytes);
        match sharing.or_else(|| if groups.len() < most { None } else { smallest() }) {
            Some(index) => {
                let group = &mut groups[index];
                group.bytes += added(group);
                group.components.push(component);
                group.pieces.extend(needed);
            }
            None if groups.len() < most => {
                groups.push(Group { components: vec![component], pieces: needed, bytes: own_bytes })
            }
            None => {}
        }
    }
    groups.into_iter().map(|group| group.components).collect()
}

/// The routes of the components in a group, which its package is named after.
pub fn routes<'a>(placer: &Placer<'a>, components: &[PieceId], held: &[PieceId]) -> Vec<&'a str> {
    let artifacts = components.iter().chain(held).flat_map(|piece| &placer.pieces[*piece].artifacts);
    let routes: Found<_> =
        artifacts.filter_map(|artifact| Some(placer.graph.unit_of(artifact.file())?.route)).collect();
    routes.into_iter().collect()
}
