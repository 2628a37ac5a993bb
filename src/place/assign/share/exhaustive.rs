//! Where the greedy division falls short, tries the others. Large parcels are decided first, so that a dead end shows early.

use std::cmp::Reverse;

use super::division::{Divider, Division, Precedence};
use super::{LEVELS, Sites, Urgency};

/// How many parcels it decides before it gives up on a plan that fits. That covers any choice among 20.
const STEPS_TO_FIT: usize = 4_000_000;

/// And before it gives up on a smaller main.
const STEPS_TO_SHRINK: usize = 100_000;

/// A division within the host's limits, with every site open. It stays close to `preferred`.
pub fn fit(divider: &Divider<'_>, added: i64, preferred: &Division) -> Option<Division> {
    let problem = divider.problem;
    let capacities = problem.rooms.iter().map(|room| room.capacities[LEVELS - 1]).collect();
    Search::new(divider, 0, added, capacities, STEPS_TO_FIT).below(problem.goals[LEVELS - 1], preferred)
}

/// Brings main nearer to its goal than `best` has it, with no more discomfort for any site.
pub fn shrink(divider: &Divider<'_>, closed: Sites, added: i64, mut best: Division) -> Division {
    let problem = divider.problem;
    let capacities = problem.rooms.iter().zip(&best.room_bytes).map(|(room, bytes)| room.capacities[0].max(*bytes));
    let mut search = Search::new(divider, closed, added, capacities.collect(), STEPS_TO_SHRINK);
    while best.main_bytes > problem.goals[0]
        && let Some(smaller) = search.below(best.main_bytes - 1, &best)
    {
        best = smaller;
    }
    best
}

struct Search<'a> {
    divider: &'a Divider<'a>,
    closed: Sites,
    /// For each room.
    capacities: Vec<i64>,
    most_main: i64,
    /// What is undecided counts as in main.
    division: Division,
    is_decided: Vec<bool>,
    /// In the order of deciding.
    decided: Vec<usize>,
    /// What main is sure to hold.
    staying_bytes: i64,
    steps_left: usize,
}

impl<'a> Search<'a> {
    fn new(divider: &'a Divider<'a>, closed: Sites, added: i64, capacities: Vec<i64>, steps: usize) -> Self {
        Self {
            divider,
            closed,
            capacities,
            most_main: 0,
            division: divider.all_in_main(added),
            is_decided: vec![false; divider.problem.parcels.len()],
            decided: Vec::new(),
            staying_bytes: divider.problem.main_bytes + added,
            steps_left: steps,
        }
    }

    /// A division whose main is at most `most_main`.
    fn below(&mut self, most_main: i64, preferred: &Division) -> Option<Division> {
        let parcels = &self.divider.problem.parcels;
        let has_choice =
            |parcel: usize| parcels[parcel].urgency != Urgency::Pinned && parcels[parcel].sites & self.closed == 0;
        let mut order: Vec<_> = (0..parcels.len()).collect();
        order.sort_by_key(|parcel| (has_choice(*parcel), Reverse(parcels[*parcel].bytes)));
        self.most_main = most_main;
        self.undo_to(0);
        if self.staying_bytes > most_main || !self.decide_all(&order, preferred) {
            return None;
        }
        let mut division = self.division.clone();
        self.divider.empty_main(&mut division, self.closed, 0, Precedence::Size);
        Some(division)
    }

    fn decide_all(&mut self, order: &[usize], preferred: &Division) -> bool {
        let Some(next) = order.iter().position(|parcel| !self.is_decided[*parcel]) else { return true };
        let parcel = order[next];
        for is_out in [preferred.is_out[parcel], !preferred.is_out[parcel]] {
            let earlier = self.decided.len();
            if self.steps_left > 0 && self.decide(parcel, is_out) && self.decide_all(&order[next + 1..], preferred) {
                return true;
            }
            self.undo_to(earlier);
        }
        false
    }

    /// A parcel that leaves takes its users along, and one that stays keeps what it needs. False if that does not fit.
    fn decide(&mut self, parcel: usize, is_out: bool) -> bool {
        let mut pending = vec![parcel];
        while let Some(index) = pending.pop() {
            self.steps_left = self.steps_left.saturating_sub(1);
            if self.is_decided[index] {
                continue;
            }
            let parcel = &self.divider.problem.parcels[index];
            let is_open = parcel.sites & self.closed == 0;
            let may_stay =
                !(is_open && parcel.urgency == Urgency::Pinned) && self.staying_bytes + parcel.bytes <= self.most_main;
            if is_out && is_open && self.divider.fits_within(&self.division, index, |room| self.capacities[room]) {
                self.divider.set(&mut self.division, index, true);
                pending.extend(&self.divider.users[index]);
            } else if !is_out && may_stay {
                self.staying_bytes += parcel.bytes;
                pending.extend(&parcel.needs);
            } else {
                return false;
            }
            self.is_decided[index] = true;
            self.decided.push(index);
        }
        true
    }

    fn undo_to(&mut self, length: usize) {
        for parcel in self.decided.drain(length..) {
            self.is_decided[parcel] = false;
            if self.division.is_out[parcel] {
                self.divider.set(&mut self.division, parcel, false);
            } else {
                self.staying_bytes -= self.divider.problem.parcels[parcel].bytes;
            }
        }
    }
}
