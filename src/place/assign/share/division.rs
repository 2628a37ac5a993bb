//! One answer to the problem, and the greedy way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Block, Kind, LEVELS, Problem, Sites};

#[derive(Clone, Debug, PartialEq)]
pub struct Division {
    /// For each block, whether it has left main.
    pub is_out: Vec<bool>,
    pub main_bytes: i64,
    /// For each room.
    pub room_bytes: Vec<i64>,
    /// What copies add to the app.
    pub growth: i64,
}

pub struct Divider<'a> {
    pub problem: &'a Problem,
    /// For each block, those that need it.
    pub users: Vec<Vec<usize>>,
    /// For each block, the rooms that it would go into, each with the bytes that it would add.
    loads: Vec<Vec<(usize, i64)>>,
    /// For each block, the bytes of the largest that cannot leave main before it does, itself included.
    unlocks: Vec<i64>,
}

impl Block {
    fn growth(&self) -> i64 {
        self.away_bytes * i64::from(self.sites.count_ones() - 1)
    }
}

/// Who gets a site's room first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// Its residents, up to the host's limit.
    Residents,
    /// Whatever is large. Small residents give way to a library, and go to main.
    Size,
}

impl<'a> Divider<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut users = vec![Vec::new(); problem.blocks.len()];
        for (user, block) in problem.blocks.iter().enumerate() {
            block.needs.iter().for_each(|needed| users[*needed].push(user));
        }
        let load = |block: &Block| {
            let copies = problem.rooms.iter().map(|room| i64::from((room.sites & block.sites).count_ones()));
            copies
                .enumerate()
                .filter(|(_, copies)| *copies > 0)
                .map(|(room, copies)| (room, copies * block.away_bytes))
                .collect()
        };
        let mut unlocks = vec![0; problem.blocks.len()];
        for (index, block) in problem.blocks.iter().enumerate().rev() {
            unlocks[index] = block.needs.iter().map(|needed| unlocks[*needed]).fold(block.bytes, i64::max);
        }
        Self { problem, users, loads: problem.blocks.iter().map(load).collect(), unlocks }
    }

    fn kind(&self, block: usize, precedence: Precedence) -> Kind {
        match self.problem.blocks[block].kind {
            Kind::Resident if precedence == Precedence::Size => Kind::Free,
            kind => kind,
        }
    }

    /// What is costly comes by what a byte off main costs, and small first so as not to overshoot.
    /// The rest comes large first, while there is room.
    fn rank(&self, block: usize, precedence: Precedence) -> (Kind, u32, i64) {
        let Block { kind, sites, bytes, .. } = self.problem.blocks[block];
        (
            self.kind(block, precedence),
            sites.count_ones(),
            if kind == Kind::Costly { bytes } else { -self.unlocks[block] },
        )
    }

    /// `added` is what main holds besides.
    pub fn all_in_main(&self, added: i64) -> Division {
        let Problem { blocks, rooms, main_bytes, .. } = self.problem;
        Division {
            is_out: vec![false; blocks.len()],
            main_bytes: main_bytes + added + blocks.iter().map(|block| block.bytes).sum::<i64>(),
            room_bytes: rooms.iter().map(|room| room.bytes).collect(),
            growth: 0,
        }
    }

    pub fn greedy(&self, closed: Sites, added: i64, precedence: Precedence) -> Division {
        let mut division = self.all_in_main(added);
        (0..LEVELS).for_each(|level| self.empty_main(&mut division, closed, level, precedence));
        division
    }

    /// Takes out of main what should leave it at `level`.
    pub fn empty_main(&self, division: &mut Division, closed: Sites, level: usize, precedence: Precedence) {
        let Problem { blocks, goals, .. } = self.problem;
        let in_main = |users: &Vec<usize>| users.iter().filter(|user| !division.is_out[**user]).count();
        let mut users_in_main: Vec<_> = self.users.iter().map(in_main).collect();
        let entry = |block: usize| Reverse((self.rank(block, precedence), block));
        let is_ready = |block: &usize| !division.is_out[*block] && users_in_main[*block] == 0;
        let mut ready: BinaryHeap<_> = (0..blocks.len()).filter(is_ready).map(entry).collect();

        let mut for_the_goal = Vec::new();
        while let Some(Reverse((_, block))) = ready.pop() {
            let Block { sites, needs, .. } = &blocks[block];
            let kind = self.kind(block, precedence);
            let is_optional = level > 0 || kind == Kind::Costly;
            let leaves = match kind {
                _ if sites & closed != 0 => false,
                Kind::Anchored => true,
                _ if is_optional && division.main_bytes <= goals[level] => false,
                Kind::Resident => self.fits(division, block, LEVELS - 1),
                Kind::Free | Kind::Costly => self.fits(division, block, level),
            };
            if leaves {
                self.set(division, block, true);
                if is_optional {
                    for_the_goal.push(block);
                }
                for &needed in needs {
                    users_in_main[needed] -= 1;
                    if users_in_main[needed] == 0 {
                        ready.push(entry(needed));
                    }
                }
            }
        }
        // A large block that came late may have made small ones needless.
        for block in for_the_goal.into_iter().rev() {
            let Block { bytes, needs, .. } = &blocks[block];
            if division.main_bytes + bytes <= goals[level] && needs.iter().all(|needed| !division.is_out[*needed]) {
                self.set(division, block, false);
            }
        }
    }

    fn fits(&self, division: &Division, block: usize, level: usize) -> bool {
        self.fits_within(division, block, |room| self.problem.rooms[room].capacities[level])
    }

    pub fn fits_within(&self, division: &Division, block: usize, capacity: impl Fn(usize) -> i64) -> bool {
        let Problem { blocks, most_growth, .. } = self.problem;
        let has_room = |(room, bytes): &(usize, i64)| division.room_bytes[*room] + bytes <= capacity(*room);
        let growth = blocks[block].growth();
        (growth == 0 || division.growth + growth <= *most_growth) && self.loads[block].iter().all(has_room)
    }

    /// `block` must be on the other side.
    pub fn set(&self, division: &mut Division, block: usize, is_out: bool) {
        let sign = if is_out { 1 } else { -1 };
        division.is_out[block] = is_out;
        division.main_bytes -= sign * self.problem.blocks[block].bytes;
        division.growth += sign * self.problem.blocks[block].growth();
        self.loads[block].iter().for_each(|(room, bytes)| division.room_bytes[*room] += sign * bytes);
    }
}
