//! Divides startup code between main and the sites that need it. A pure function of sizes and needs.
//!
//! A parcel lies either in main, with all that it needs, or in each of its sites. Everything starts in main, and
//! parcels leave, users first and the cheapest first, for as long as they fit.

mod division;
mod exhaustive;
#[cfg(test)]
mod tests;

pub use self::division::{Cause, Division};
use self::division::{Divider, Precedence};

/// A set of sites, one to a bit.
pub type Sites = u128;

/// What it takes of main to declare a subpackage of pages, and to preload it.
const DECLARATION_BYTES: i64 = 160;

/// In the order in which they leave main.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// It cannot be in main, unless its site is closed.
    Pinned,
    /// It is in main only if its site is over the host's limit.
    AtHome,
    /// It leaves if there is room.
    Free,
    /// It leaves only while main is over its goal.
    Costly,
}

#[derive(Debug)]
pub struct Parcel {
    pub urgency: Urgency,
    /// A parcel's sites include those of each parcel that needs it.
    pub sites: Sites,
    /// In main.
    pub bytes: i64,
    /// In each site.
    pub away_bytes: i64,
    /// Indexes of later parcels.
    pub needs: Vec<usize>,
}

/// Each level gives up more comfort than the one before, for a less ambitious main. The last is the host's limits.
pub const LEVELS: usize = 3;

/// What some sites may hold together.
#[derive(Debug)]
pub struct Room {
    pub sites: Sites,
    /// What is there without any parcel.
    pub bytes: i64,
    pub capacities: [i64; LEVELS],
}

#[derive(Debug)]
pub struct StartupProblem {
    pub parcels: Vec<Parcel>,
    pub rooms: Vec<Room>,
    /// Without any parcel.
    pub main_bytes: i64,
    /// For main.
    pub goals: [i64; LEVELS],
    /// What copies may add to the app.
    pub most_growth: i64,
}

struct Attempt {
    /// The bytes over the host's limits, those over main's goal, and the cost. Less is better, in that order.
    score: (i64, i64, i64),
    closed: Sites,
    division: Division,
}

impl Attempt {
    fn or_better(self, other: Self) -> Self {
        if other.score < self.score { other } else { self }
    }
}

impl StartupProblem {
    /// `optional` are the sites that cost something to open, each with that cost in bytes, the cheapest first.
    /// All that a closed site needs is in main.
    pub fn solve(&self, optional: &[(Sites, i64)]) -> Division {
        let divider = Divider::new(self);
        let all: Sites = optional.iter().map(|(site, _)| site).sum();
        let declarations = |closed: Sites| i64::from((all & !closed).count_ones()) * DECLARATION_BYTES;
        let attempt_with = |closed: Sites, precedence| {
            let division = divider.greedy(closed, declarations(closed), precedence);
            let opening: i64 = optional.iter().filter(|(site, _)| site & closed == 0).map(|(_, cost)| cost).sum();
            let over_goal = (division.main_bytes - self.goals[0]).max(0);
            Attempt { score: (self.excess(&division), over_goal, division.growth + opening), closed, division }
        };
        let attempt = |closed: Sites| {
            let first = attempt_with(closed, Precedence::AtHome);
            let mut parcels = self.parcels.iter().zip(&first.division.is_out);
            let lacks_room = parcels
                .any(|(parcel, is_out)| parcel.urgency == Urgency::Free && parcel.sites & closed == 0 && !is_out);
            if lacks_room { first.or_better(attempt_with(closed, Precedence::Size)) } else { first }
        };

        // Sites often pay only together, by what they share. So open many, and then close those that are not needed.
        let opened = optional.iter().scan(all, |closed, (site, _)| {
            *closed &= !site;
            Some(*closed)
        });
        let mut best = opened.map(attempt).fold(attempt(all), Attempt::or_better);
        for (site, _) in optional.iter().rev() {
            if site & best.closed == 0 {
                let without = attempt(best.closed | site);
                best = best.or_better(without);
            }
        }
        let Attempt { score: (excess, ..), closed, division } = best;
        if excess == 0 {
            return Division { closed, ..exhaustive::shrink(&divider, closed, declarations(closed), division) };
        }
        let fitting = exhaustive::fit(&divider, declarations(0), &division);
        fitting.map_or(division, |fitting| exhaustive::shrink(&divider, 0, declarations(0), fitting))
    }

    /// Each parcel that `division` leaves in main, with what keeps it there.
    pub fn causes(&self, division: &Division) -> Vec<(usize, Cause)> {
        let divider = Divider::new(self);
        let in_main = (0..self.parcels.len()).filter(|parcel| !division.is_out[*parcel]);
        in_main.map(|parcel| (parcel, divider.cause(division, parcel))).collect()
    }

    /// By how much `division` is over the host's limits.
    fn excess(&self, division: &Division) -> i64 {
        let rooms =
            self.rooms.iter().zip(&division.room_bytes).map(|(room, bytes)| bytes - room.capacities[LEVELS - 1]);
        rooms.chain([division.main_bytes - self.goals[LEVELS - 1]]).map(|excess| excess.max(0)).sum()
    }
}
