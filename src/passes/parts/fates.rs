//! Decides what becomes of each fragment. Those of one script that the same packages need make one *part*.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::fragments::{FragmentId, Fragments, body};
use super::outlook::{MAIN, Outlook, PackageSet};
use crate::base::ids::FileId;
use crate::base::search::{self, Found};

/// The least that main must lose for a file to be cut. A part costs a file, and a line in each of its users.
const LEAST_GAIN: u64 = 1_000;

/// What a part may cost a subpackage besides its code.
const PART_BYTES: u64 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stays,
    /// Its whole script is no longer needed in main.
    Leaves,
    /// To the part with this index.
    Moves(usize),
    Dropped,
}

pub struct Part {
    pub script: FileId,
    /// In the order of the text.
    pub fragments: Vec<FragmentId>,
}

pub struct Fates {
    pub of: Vec<Fate>,
    pub parts: Vec<Part>,
}

type Groups = IndexMap<(FileId, PackageSet), Vec<FragmentId>>;

impl Fates {
    /// `staying` are held in main, with all that they need.
    pub fn decide(fragments: &Fragments, outlook: &Outlook, mut staying: Found<FragmentId>) -> Self {
        staying.extend(outlook.anchors.iter().filter(|(_, set)| *set & MAIN != 0).map(|(script, _)| body(script)));
        // What is refused stays, which takes bytes from other groups, and may let the fragments of its file go apart.
        loop {
            let judge = Judge::new(fragments, outlook, &staying);
            let groups = judge.groups();
            let refused = judge.refuse(&groups);
            if refused.is_empty() {
                return judge.settle(groups);
            }
            staying.extend(refused);
        }
    }

    /// Whether `fragment` is no longer to be found in main, where it was.
    pub fn is_gone(&self, fragment: FragmentId) -> bool {
        self.of[fragment] != Fate::Stays
    }

    pub fn part_of(&self, fragment: FragmentId) -> Option<usize> {
        if let Fate::Moves(part) = self.of[fragment] { Some(part) } else { None }
    }
}

struct Judge<'a> {
    fragments: &'a Fragments,
    outlook: &'a Outlook,
    /// For each fragment, the packages that need it; or [`MAIN`] alone.
    users: Vec<PackageSet>,
}

impl<'a> Judge<'a> {
    fn new(fragments: &'a Fragments, outlook: &'a Outlook, staying: &Found<FragmentId>) -> Self {
        let mut judge = Self { fragments, outlook, users: vec![0; fragments.list.len()] };
        for fragment in search::closure(staying.iter().copied(), |it| fragments[it].needs.iter().copied()) {
            judge.users[fragment] = MAIN;
        }
        let mut by_anchor: IndexMap<PackageSet, Vec<_>> = IndexMap::new();
        outlook.anchors.iter().for_each(|(script, set)| by_anchor.entry(*set).or_default().push(body(script)));
        for (set, mut pending) in by_anchor {
            while let Some(fragment) = pending.pop() {
                let users = judge.users[fragment];
                if users != MAIN && set & !users != 0 {
                    judge.users[fragment] |= set;
                    pending.extend(judge.needs(fragment));
                }
            }
        }
        judge
    }

    /// For a fragment that main does not need.
    fn needs(&self, fragment: FragmentId) -> impl Iterator<Item = FragmentId> + use<'a> {
        let fragment = &self.fragments[fragment];
        fragment.needs.iter().chain(&fragment.needs_if_whole).copied()
    }

    /// Whether it lies in main, and main does not need it.
    fn is_spare(&self, fragment: FragmentId) -> bool {
        self.users[fragment] != MAIN && self.outlook.is_in_main[self.fragments[fragment].script]
    }

    /// The body comes first in the group of a script that leaves whole.
    fn groups(&self) -> Groups {
        let mut groups = Groups::new();
        for fragment in (0..self.users.len()).filter(|it| self.is_spare(*it) && self.users[*it] != 0) {
            groups.entry((self.fragments[fragment].script, self.users[fragment])).or_default().push(fragment);
        }
        groups
    }

    fn bytes(&self, fragments: &[FragmentId]) -> u64 {
        fragments.iter().map(|fragment| self.fragments[*fragment].bytes).sum()
    }

    /// The fragments that are not worth moving, may not move, or find no room.
    fn refuse(&self, groups: &Groups) -> Vec<FragmentId> {
        let mut ranked: Vec<_> = groups.iter().map(|((_, users), members)| (*users, &members[..])).collect();
        ranked.sort_by_cached_key(|(users, members)| (!self.outlook.is_free(*users), Reverse(self.bytes(members))));
        let mut rooms = self.outlook.rooms.clone();
        let mut refused = Vec::new();
        let mut gained = 0;
        for (users, members) in ranked {
            let growing = self.outlook.growing(users);
            // With a margin, since these sizes are estimates.
            let is_needed = gained - gained / 8 < self.outlook.excess;
            let is_allowed = self.outlook.is_free(users) || (is_needed && self.outlook.can_copy(users));
            let room = match is_allowed && self.gains_enough(members) {
                true => growing.clone().map(|package| rooms[package]).min().unwrap_or(u64::MAX),
                false => 0,
            };
            let mut bytes = self.bytes(members) + PART_BYTES;
            if bytes > room && self.fragments.is_body(members[0]) {
                refused.push(members[0]);
                continue;
            }
            let mut by_size = members.to_vec();
            by_size.sort_by_key(|fragment| self.fragments[*fragment].bytes);
            while let Some(largest) = by_size.pop_if(|_| bytes > room) {
                bytes -= self.fragments[largest].bytes;
                refused.push(largest);
            }
            if bytes <= room {
                growing.for_each(|package| rooms[package] -= bytes);
                gained += bytes - PART_BYTES;
            }
        }
        refused
    }

    /// A small function is worth moving for the sake of a large table that it would hold in main.
    fn gains_enough(&self, members: &[FragmentId]) -> bool {
        let mut held: Found<_> = members.iter().copied().collect();
        let mut gain = 0;
        let mut next = 0;
        while let Some(&fragment) = held.get_index(next) {
            gain += self.fragments[fragment].bytes;
            if gain >= LEAST_GAIN {
                return true;
            }
            held.extend(self.needs(fragment).filter(|other| self.is_spare(*other)));
            next += 1;
        }
        false
    }

    fn settle(&self, groups: Groups) -> Fates {
        let mut fates = Fates { of: vec![Fate::Stays; self.users.len()], parts: Vec::new() };
        for ((script, _), fragments) in groups {
            let is_whole = self.fragments.is_body(fragments[0]);
            let fate = if is_whole { Fate::Leaves } else { Fate::Moves(fates.parts.len()) };
            fragments.iter().for_each(|fragment| fates.of[*fragment] = fate);
            fates.parts.extend((!is_whole).then_some(Part { script, fragments }));
        }
        self.dropped(&fates).into_iter().for_each(|fragment| fates.of[fragment] = Fate::Dropped);
        fates
    }

    /// Of what nothing uses: all that would hold back a part, and the rest too if main is pressed.
    fn dropped(&self, fates: &Fates) -> Vec<FragmentId> {
        let is_unused = |fragment: &FragmentId| self.is_spare(*fragment) && self.users[*fragment] == 0;
        let unused = || (0..self.users.len()).filter(is_unused);
        let mut gains: FxHashMap<_, _> = fates.parts.iter().map(|part| (part.script, LEAST_GAIN)).collect();
        let mut unused_users = vec![Vec::new(); self.users.len()];
        for fragment in unused() {
            *gains.entry(self.fragments[fragment].script).or_default() += self.fragments[fragment].bytes;
            self.needs(fragment).for_each(|needed| unused_users[needed].push(fragment));
        }
        let wanted = unused().filter(|it| self.outlook.is_pressed && gains[&self.fragments[*it].script] >= LEAST_GAIN);
        let gone = (0..self.users.len()).filter(|fragment| fates.is_gone(*fragment)).chain(wanted);
        search::closure(gone, |fragment| unused_users[fragment].iter().copied()).into_iter().filter(is_unused).collect()
    }
}
