//! Components behind a placeholder, and scripts that only `require.async` loads, can wait in packages of their own.
//! This decides which travel together.

use super::piece::Need;
use super::realm::Placer;
use crate::base::ids::PieceId;
use crate::base::search::{self, Found};
use crate::graph::Node;

/// Room for the package's transport table.
pub const TABLE_BYTES: u64 = 4096;

pub struct Group {
    pub roots: Vec<PieceId>,
    /// Whether it leaves main even while that has room: the user has asked for that, or an earlier plan has done it.
    pub is_wanted: bool,
    /// They and all that they need, less what is placed already.
    pieces: Found<PieceId>,
    pub bytes: u64,
}

/// They go together if they share anything and fit, which keeps what they share out of main.
/// There are at most `most` groups. `is_placed` tells what something else needs at once.
pub fn group(
    placer: &Placer<'_>,
    members: &Found<PieceId>,
    is_placed: impl Fn(PieceId) -> bool,
    most: usize,
) -> Vec<Group> {
    let Placer { graph, pieces, task, .. } = placer;
    let awaited = members.iter().flat_map(|piece| pieces[*piece].needs_where(|need| need == Need::Waiting));
    let mut awaited: Vec<_> = awaited.filter(|piece| members.contains(piece) && !is_placed(*piece)).collect();
    let is_wanted = |piece: PieceId| {
        pieces[piece].files().any(|file| {
            graph.placeholders.contains_key(&file) || task.has_paid_for(file, &task.planned_moves().waiting)
        })
    };
    awaited.sort_by_cached_key(|piece| (!is_wanted(*piece), *piece));
    awaited.dedup();

    let mut groups: Vec<Group> = Vec::new();
    for root in awaited {
        let needed = search::closure([root], |piece| pieces[piece].needs_at_once().filter(|other| !is_placed(*other)));
        let own_bytes = pieces.bytes(needed.iter().copied());
        let added = |group: &Group| pieces.bytes(needed.iter().copied().filter(|piece| !group.pieces.contains(piece)));
        let is_wanted = is_wanted(root);
        let fits =
            |group: &Group| group.is_wanted == is_wanted && group.bytes + added(group) + TABLE_BYTES <= placer.budget;
        let sharing = groups.iter().position(|group| added(group) < own_bytes && fits(group));
        let smallest =
            || (0..groups.len()).filter(|index| fits(&groups[*index])).min_by_key(|index| groups[*index].bytes);
        match sharing.or_else(|| if groups.len() < most { None } else { smallest() }) {
            Some(index) => {
                let group = &mut groups[index];
                group.bytes += added(group);
                group.roots.push(root);
                group.pieces.extend(needed);
            }
            None if groups.len() < most => {
                groups.push(Group { roots: vec![root], is_wanted, pieces: needed, bytes: own_bytes })
            }
            None => {}
        }
    }
    groups
}

impl Group {
    /// What its package is named after, if that holds `held`.
    pub fn names<'a>(&self, Placer { graph, pieces, .. }: &Placer<'a>, held: &[PieceId]) -> Vec<&'a str> {
        let files = self.roots.iter().chain(held).flat_map(|piece| pieces[*piece].files());
        let mut names: Found<_> = files.filter_map(|file| Some(graph.unit_of(file)?.route)).collect();
        let roots = self.roots.iter().map(|root| &graph[pieces[*root].file()]);
        names.extend(roots.filter(|node| node.unit.is_none()).map(Node::id));
        names.into_iter().collect()
    }
}
