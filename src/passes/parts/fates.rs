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
    /// Whether copies could take more out of main than was wanted.
    pub has_reserve: bool,
}

type Groups = IndexMap<(FileId, PackageSet), Vec<FragmentId>>;

impl Fates {
    /// `staying` are held in main, with all that they need. Copies are made until main has lost the `wanted` bytes.
    pub fn decide(fragments: &Fragments, outlook: &Outlook, mut staying: Found<FragmentId>, wanted: u64) -> Self {
        let mut has_reserve = false;
        staying.extend(outlook.anchors.iter().filter(|(_, set)| *set & MAIN != 0).map(|(script, _)| body(script)));
        // What is refused stays, which takes bytes from other groups, and may let the fragments of its file go apart.
        loop {
            let judge = Judge::new(fragments, outlook, &staying);
            let groups = judge.groups();
            let Verdict { refused, spared } = judge.refuse(&groups, wanted);
            if refused.is_empty() && spared.is_empty() {
                return Self { has_reserve, ..judge.settle(groups) };
            }
            has_reserve |= !spared.is_empty();
            staying.extend(refused.into_iter().chain(spared));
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

/// The fragments that are to stay.
#[derive(Default)]
struct Verdict {
    /// They are not worth moving, cannot move, or find no room.
    refused: Vec<FragmentId>,
    /// They would have to be copied, and main loses enough without that.
    spared: Vec<FragmentId>,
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

    fn refuse(&self, groups: &Groups, wanted: u64) -> Verdict {
        let outlook = self.outlook;
        let mut ranked: Vec<_> = groups.iter().map(|((_, users), members)| (*users, &members[..])).collect();
        ranked.sort_by_cached_key(|(users, members)| (!outlook.is_free(*users), Reverse(self.bytes(members))));
        let mut rooms = outlook.rooms.clone();
        let mut verdict = Verdict::default();
        let mut gained = 0;
        for (users, members) in ranked {
            // The rest of a script that would leave whole may yet go apart.
            let is_whole = self.fragments.is_body(members[0]);
            let heads = if is_whole { &members[..1] } else { members };
            let room = outlook.growing(users).map(|package| rooms[package]).min().unwrap_or(u64::MAX);
            let mut bytes = self.bytes(members);
            let can_leave = outlook.is_free(users) || outlook.can_copy(users);
            if !can_leave || !self.gains_enough(members) || (is_whole && bytes + PART_BYTES > room) {
                verdict.refused.extend(heads);
                continue;
            } else if !outlook.is_free(users) && gained >= wanted {
                verdict.spared.extend(heads);
                continue;
            }
            let mut by_size = members.to_vec();
            by_size.sort_by_key(|fragment| self.fragments[*fragment].bytes);
            while let Some(largest) = by_size.pop_if(|_| bytes + PART_BYTES > room) {
                bytes -= self.fragments[largest].bytes;
                verdict.refused.push(largest);
            }
            if !by_size.is_empty() {
                outlook.growing(users).for_each(|package| rooms[package] -= bytes + PART_BYTES);
                gained += bytes;
            }
        }
        verdict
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
        let mut fates = Fates { of: vec![Fate::Stays; self.users.len()], parts: Vec::new(), has_reserve: false };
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
