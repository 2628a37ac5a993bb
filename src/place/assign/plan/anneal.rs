//! Simulated annealing, with a price on round trips that rises while there are too many and falls while there are not.
//!
//! The seed is fixed, effort is counted and not timed, and the only floating-point operations are those that
//! IEEE 754 defines exactly. So every machine finds the same plan.

use fastrand::Rng;

use super::state::State;

const ROUNDS: u32 = 512;

/// Effort is counted in clusters and sets visited.
const EFFORT_PER_VISIT: usize = 8_000;
const MAX_EFFORT: usize = 44_000_000;

/// The first temperature, as a share of what the average set needs. Each round multiplies it by `COOLING`.
const HEAT: f64 = 0.25;
const COOLING: f64 = 0.9905;
const PRICE_STEP: f64 = 1.04;

/// Returns the best package that it found for each cluster.
pub fn search(state: &mut State, most_touches: i64) -> Vec<usize> {
    let visits: usize = state.clusters.iter().map(|cluster| 1 + cluster.sets.len()).sum();
    let effort_per_round = (visits * EFFORT_PER_VISIT).min(MAX_EFFORT) / ROUNDS as usize;
    let scale = state.ideal_cost().max(1) as f64 / state.sets.len().max(1) as f64;
    let mut search =
        Annealer { random: Rng::with_seed(1), temperature: HEAT * scale, price: scale, effort: 0, moved: Vec::new() };
    let mut best = (state.cost, state.touches, state.seats.clone());
    for round in 0..ROUNDS {
        search.effort = 0;
        // The last rounds must end within the limit, so there it is a wall.
        let wall = (round >= ROUNDS - ROUNDS / 16).then_some(most_touches);
        while search.effort < effort_per_round {
            search.step(state, wall);
            // Copying is only worth it where it is cheap, or once a round.
            let is_due = state.clusters.len() <= 64 || search.effort >= effort_per_round;
            if is_due && state.touches <= most_touches && (state.cost, state.touches) < (best.0, best.1) {
                best = (state.cost, state.touches, state.seats.clone());
            }
        }
        search.price = if state.touches > most_touches { search.price * PRICE_STEP } else { search.price / PRICE_STEP };
        search.temperature *= COOLING;
    }
    best.2
}

struct Annealer {
    random: Rng,
    temperature: f64,
    price: f64,
    effort: usize,
    /// The clusters of the current step, each with where it was.
    moved: Vec<(usize, usize)>,
}

impl Annealer {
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
        let cost = state.cost;
        let touches = state.touches;
        let from = self.moved[0].1;
        for &(cluster, was) in &self.moved {
            self.effort += 1 + state.clusters[cluster].sets.len();
            state.shift(cluster, if was == from { to } else { from });
        }
        let added = state.touches - touches;
        let change = (state.cost - cost) as f64 + self.price * added as f64;
        let is_walled = wall.is_some_and(|most| added > 0 && state.touches > most);
        let fits = state.bytes[to] <= state.budget
            && (state.bytes[from] <= state.budget || self.moved.iter().all(|(_, was)| *was == from));
        if !fits || is_walled || change > self.temperature * self.exponential() {
            self.moved.iter().for_each(|&(cluster, was)| state.shift(cluster, was));
        }
    }

    /// Fills `moved`, and returns the package that its first cluster is to go to. Any that are there already swap.
    fn propose(&mut self, state: &State) -> Option<usize> {
        let cluster = self.below(state.clusters.len());
        let from = state.seats[cluster];
        let neighbour = self.pick(&state.clusters[cluster].sets).and_then(|set| self.pick(&state.sets[set].clusters));
        let to = match neighbour.map(|neighbour| state.seats[neighbour]) {
            Some(package) if package != from && self.below(4) > 0 => package,
            _ => self.below(state.bytes.len()),
        };
        if to == from {
            return None;
        }
        match (self.below(16), self.pick(&state.clusters[cluster].sets)) {
            // A round trip is saved only when the last of a set's clusters leaves, so they also move together.
            (0..6, Some(set)) => self.take(state, state.sets[set].clusters.iter().copied(), from),
            (6, _) if self.below(state.clusters.len()) < 64 => self.take(state, 0..state.clusters.len(), from),
            (7, _) => {
                let other = self.below(state.clusters.len());
                self.moved.extend([(cluster, from), (other, state.seats[other])]);
                return (state.seats[other] != from).then_some(state.seats[other]);
            }
            _ => self.moved.push((cluster, from)),
        }
        let arriving: i64 = self.moved.iter().map(|(cluster, _)| state.clusters[*cluster].bytes).sum();
        (state.bytes[to] + arriving <= state.budget).then_some(to)
    }

    fn take(&mut self, state: &State, clusters: impl ExactSizeIterator<Item = usize>, from: usize) {
        self.effort += clusters.len() / 4;
        self.moved.extend(clusters.filter(|cluster| state.seats[*cluster] == from).map(|cluster| (cluster, from)));
    }

    /// Close to exponentially distributed, without a logarithm, whose last bit differs between platforms.
    fn exponential(&mut self) -> f64 {
        let bits = self.random.u64(..);
        (f64::from((bits | 1 << 16).leading_zeros()) + f64::from(bits as u16) / 65536.0) * std::f64::consts::LN_2
    }
}
