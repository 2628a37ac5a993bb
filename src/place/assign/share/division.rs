//! One answer to the problem, and the greedy way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{LEVELS, Parcel, Sites, StartupProblem, Urgency};

#[derive(Clone, Debug, PartialEq)]
pub struct Division {
    /// For each parcel, whether it has left main.
    pub is_out: Vec<bool>,
    pub main_bytes: i64,
    /// For each room.
    pub room_bytes: Vec<i64>,
    /// What copies add to the app.
    pub growth: i64,
    /// The optional sites that have not been opened.
    pub closed: Sites,
}

/// Why a parcel is in main.
pub enum Cause {
    /// This parcel needs it.
    User(usize),
    /// This room is too full for it.
    Room(usize),
    Growth,
    /// Main meets its goal without moving it.
    Goal,
}

pub struct Divider<'a> {
    pub problem: &'a StartupProblem,
    /// For each parcel, those that need it.
    pub users: Vec<Vec<usize>>,
    /// For each parcel, the rooms that it would go into, each with the bytes that it would add.
    loads: Vec<Vec<(usize, i64)>>,
    /// For each parcel, the bytes of the largest that cannot leave main before it does, itself included.
    unlocks: Vec<i64>,
}

impl Parcel {
    fn growth(&self) -> i64 {
        self.away_bytes * i64::from(self.sites.count_ones() - 1)
    }
}

/// Who gets a site's room first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// What is at home there, up to the host's limit.
    AtHome,
    /// Whatever is large. Small files at home give way to a library, and go to main.
    Size,
}

impl<'a> Divider<'a> {
    pub fn new(problem: &'a StartupProblem) -> Self {
        let mut users = vec![Vec::new(); problem.parcels.len()];
        for (user, parcel) in problem.parcels.iter().enumerate() {
            parcel.needs.iter().for_each(|needed| users[*needed].push(user));
        }
        let load = |parcel: &Parcel| {
            let copies = problem.rooms.iter().map(|room| i64::from((room.sites & parcel.sites).count_ones()));
            copies
                .enumerate()
                .filter(|(_, copies)| *copies > 0)
                .map(|(room, copies)| (room, copies * parcel.away_bytes))
                .collect()
        };
        let mut unlocks = vec![0; problem.parcels.len()];
        for (index, parcel) in problem.parcels.iter().enumerate().rev() {
            unlocks[index] = parcel.needs.iter().map(|needed| unlocks[*needed]).fold(parcel.bytes, i64::max);
        }
        Self { problem, users, loads: problem.parcels.iter().map(load).collect(), unlocks }
    }

    fn urgency(&self, parcel: usize, precedence: Precedence) -> Urgency {
        match self.problem.parcels[parcel].urgency {
            Urgency::AtHome if precedence == Precedence::Size => Urgency::Free,
            urgency => urgency,
        }
    }

    /// What is costly comes by what a byte off main costs, and small first so as not to overshoot.
    /// The rest comes large first, while there is room.
    fn rank(&self, parcel: usize, precedence: Precedence) -> (Urgency, u32, i64) {
        let Parcel { urgency, sites, bytes, .. } = self.problem.parcels[parcel];
        (
            self.urgency(parcel, precedence),
            sites.count_ones(),
            if urgency == Urgency::Costly { bytes } else { -self.unlocks[parcel] },
        )
    }

    /// `added` is what main holds besides.
    pub fn all_in_main(&self, added: i64) -> Division {
        let StartupProblem { parcels, rooms, main_bytes, .. } = self.problem;
        Division {
            is_out: vec![false; parcels.len()],
            main_bytes: main_bytes + added + parcels.iter().map(|parcel| parcel.bytes).sum::<i64>(),
            room_bytes: rooms.iter().map(|room| room.bytes).collect(),
            growth: 0,
            closed: 0,
        }
    }

    pub fn greedy(&self, closed: Sites, added: i64, precedence: Precedence) -> Division {
        let mut division = Division { closed, ..self.all_in_main(added) };
        (0..LEVELS).for_each(|level| self.empty_main(&mut division, closed, level, precedence));
        division
    }

    /// Takes out of main what should leave it at `level`.
    pub fn empty_main(&self, division: &mut Division, closed: Sites, level: usize, precedence: Precedence) {
        let StartupProblem { parcels, goals, .. } = self.problem;
        let in_main = |users: &Vec<usize>| users.iter().filter(|user| !division.is_out[**user]).count();
        let mut users_in_main: Vec<_> = self.users.iter().map(in_main).collect();
        let entry = |parcel: usize| Reverse((self.rank(parcel, precedence), parcel));
        let is_ready = |parcel: &usize| !division.is_out[*parcel] && users_in_main[*parcel] == 0;
        let mut ready: BinaryHeap<_> = (0..parcels.len()).filter(is_ready).map(entry).collect();

        let mut for_the_goal = Vec::new();
        while let Some(Reverse((_, parcel))) = ready.pop() {
            let Parcel { sites, needs, .. } = &parcels[parcel];
            let urgency = self.urgency(parcel, precedence);
            let is_optional = level > 0 || urgency == Urgency::Costly;
            let leaves = match urgency {
                _ if sites & closed != 0 => false,
                Urgency::Pinned => true,
                _ if is_optional && division.main_bytes <= goals[level] => false,
                Urgency::AtHome => self.fits(division, parcel, LEVELS - 1),
                Urgency::Free | Urgency::Costly => self.fits(division, parcel, level),
            };
            if leaves {
                self.set(division, parcel, true);
                if is_optional {
                    for_the_goal.push(parcel);
                }
                for &needed in needs {
                    users_in_main[needed] -= 1;
                    if users_in_main[needed] == 0 {
                        ready.push(entry(needed));
                    }
                }
            }
        }
        // A large parcel that came late may have made small ones needless.
        for parcel in for_the_goal.into_iter().rev() {
            let Parcel { bytes, needs, .. } = &parcels[parcel];
            if division.main_bytes + bytes <= goals[level] && needs.iter().all(|needed| !division.is_out[*needed]) {
                self.set(division, parcel, false);
            }
        }
    }

    pub fn cause(&self, division: &Division, parcel: usize) -> Cause {
        let StartupProblem { parcels, rooms, goals, most_growth, .. } = self.problem;
        let Parcel { urgency, sites, .. } = parcels[parcel];
        if let Some(user) = self.users[parcel].iter().find(|user| !division.is_out[**user]) {
            return Cause::User(*user);
        }
        let is_optional = urgency == Urgency::Costly || sites & division.closed != 0;
        let is_full = |(room, bytes): &&(usize, i64), level: usize| {
            division.room_bytes[*room] + bytes > rooms[*room].capacities[level]
        };
        // The room that stays full the longest is the one that decides.
        let full = (0..LEVELS).rev().find_map(|level| self.loads[parcel].iter().find(|load| is_full(load, level)));
        match full {
            _ if is_optional && division.main_bytes <= goals[0] => Cause::Goal,
            Some((room, _)) => Cause::Room(*room),
            None if division.growth + parcels[parcel].growth() > *most_growth => Cause::Growth,
            None => Cause::Goal,
        }
    }

    fn fits(&self, division: &Division, parcel: usize, level: usize) -> bool {
        self.fits_within(division, parcel, |room| self.problem.rooms[room].capacities[level])
    }

    pub fn fits_within(&self, division: &Division, parcel: usize, capacity: impl Fn(usize) -> i64) -> bool {
        let StartupProblem { parcels, most_growth, .. } = self.problem;
        let has_room = |(room, bytes): &(usize, i64)| division.room_bytes[*room] + bytes <= capacity(*room);
        let growth = parcels[parcel].growth();
        (growth == 0 || division.growth + growth <= *most_growth) && self.loads[parcel].iter().all(has_room)
    }

    /// `parcel` must be on the other side.
    pub fn set(&self, division: &mut Division, parcel: usize, is_out: bool) {
        let sign = if is_out { 1 } else { -1 };
        division.is_out[parcel] = is_out;
        division.main_bytes -= sign * self.problem.parcels[parcel].bytes;
        division.growth += sign * self.problem.parcels[parcel].growth();
        self.loads[parcel].iter().for_each(|(room, bytes)| division.room_bytes[*room] += sign * bytes);
    }
}
