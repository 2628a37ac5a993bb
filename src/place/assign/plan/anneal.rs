//! Simulated annealing, with a price on round trips that rises while there are too many and falls while there are not.
//!
//! The seed is fixed, effort is counted and not timed, and the only floating-point operations are those that
//! IEEE 754 defines exactly. So every machine finds the same plan.

use fastrand::Rng;

use super::state::State;

const ROUNDS: u32 = 512;

/// Effort is counted in units and sets visited.
const EFFORT_PER_VISIT: usize = 8_000;
const MAX_EFFORT: usize = 44_000_000;

/// The first temperature, as a share of what the average set needs. Each round multiplies it by `COOLING`.
const HEAT: f64 = 0.25;
const COOLING: f64 = 0.9905;
const PRICE_STEP: f64 = 1.04;

/// Returns the best package that it found for each unit.
pub fn search(state: &mut State, most_touches: i64) -> Vec<usize> {
    let visits: usize = state.units.iter().map(|unit| 1 + unit.sets.len()).sum();
    let effort_per_round = (visits * EFFORT_PER_VISIT).min(MAX_EFFORT) / ROUNDS as usize;
    let scale = state.ideal_cost().max(1) as f64 / state.sets.len().max(1) as f64;
    let mut search =
        Search { random: Rng::with_seed(1), temperature: HEAT * scale, price: scale, effort: 0, moved: Vec::new() };
    let mut best = (state.cost, state.touches, state.homes.clone());
    for round in 0..ROUNDS {
        search.effort = 0;
        // The last rounds must end within the limit, so there it is a wall.
        let wall = (round >= ROUNDS - ROUNDS / 16).then_some(most_touches);
        while search.effort < effort_per_round {
            search.step(state, wall);
            // Copying is only worth it where it is cheap, or once a round.
            let is_due = state.units.len() <= 64 || search.effort >= effort_per_round;
            if is_due && state.touches <= most_touches && (state.cost, state.touches) < (best.0, best.1) {
                best = (state.cost, state.touches, state.homes.clone());
            }
        }
        search.price = if state.touches > most_touches { search.price * PRICE_STEP } else { search.price / PRICE_STEP };
        search.temperature *= COOLING;
    }
    best.2
}

struct Search {
    random: Rng,
    temperature: f64,
    price: f64,
    effort: usize,
    /// The units of the current step, each with where it was.
    moved: Vec<(usize, usize)>,
}

impl Search {
    fn below(&mut self, count: usize) -> usize {
        self.random.u32(..count as u32) as usize
    }

    fn pick(&mut self, items: &[usize]) -> Option<usize> {
        (!items.is_empty()).then(|| items[self.below(items.len())])
    }

    /// Tries one change, and keeps it if it is better or the temperature allows.
    fn step(&mut self, state: &mut State, wall: Option<i64>) {
        self.effort += 4;
        self.moved.clear();
        let Some(to) = self.propose(state) else { return };
        let (cost, touches) = (state.cost, state.touches);
        let from = self.moved[0].1;
        for &(unit, was) in &self.moved {
            self.effort += 1 + state.units[unit].sets.len();
            state.shift(unit, if was == from { to } else { from });
        }
        let added = state.touches - touches;
        let change = (state.cost - cost) as f64 + self.price * added as f64;
        let is_walled = wall.is_some_and(|most| added > 0 && state.touches > most);
        let fits = state.bytes[to] <= state.budget
            && (state.bytes[from] <= state.budget || self.moved.iter().all(|(_, was)| *was == from));
        if !fits || is_walled || change > self.temperature * self.exponential() {
            self.moved.iter().for_each(|&(unit, was)| state.shift(unit, was));
        }
    }

    /// Fills `moved`, and returns the package that its first unit is to go to. Any that are there already swap.
    fn propose(&mut self, state: &State) -> Option<usize> {
        let unit = self.below(state.units.len());
        let from = state.homes[unit];
        let neighbour = self.pick(&state.units[unit].sets).and_then(|set| self.pick(&state.sets[set].units));
        let to = match neighbour.map(|neighbour| state.homes[neighbour]) {
            Some(package) if package != from && self.below(4) > 0 => package,
            _ => self.below(state.bytes.len()),
        };
        if to == from {
            return None;
        }
        match (self.below(16), self.pick(&state.units[unit].sets)) {
            // A round trip is saved only when the last of a set's units leaves, so they also move together.
            (0..6, Some(set)) => self.take(state, state.sets[set].units.iter().copied(), from),
            (6, _) if self.below(state.units.len()) < 64 => self.take(state, 0..state.units.len(), from),
            (7, _) => {
                let other = self.below(state.units.len());
                self.moved.extend([(unit, from), (other, state.homes[other])]);
                return (state.homes[other] != from).then_some(state.homes[other]);
            }
            _ => self.moved.push((unit, from)),
        }
        let arriving: i64 = self.moved.iter().map(|(unit, _)| state.units[*unit].bytes).sum();
        (state.bytes[to] + arriving <= state.budget).then_some(to)
    }

    fn take(&mut self, state: &State, units: impl ExactSizeIterator<Item = usize>, from: usize) {
        self.effort += units.len() / 4;
        self.moved.extend(units.filter(|unit| state.homes[*unit] == from).map(|unit| (unit, from)));
    }

    /// Close to exponentially distributed, without a logarithm, whose last bit differs between platforms.
    fn exponential(&mut self) -> f64 {
        let bits = self.random.u64(..);
        (f64::from((bits | 1 << 16).leading_zeros()) + f64::from(bits as u16) / 65536.0) * std::f64::consts::LN_2
    }
}
