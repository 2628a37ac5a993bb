//! Divides lazy chunks among packages. A pure function of sizes and load sets.
//!
//! A phone downloads whole packages, and each costs a round trip. The greedy plan makes few round trips and wastes
//! many bytes. The search starts from it, may spend 5% more round trips, and minimises the bytes.

mod anneal;
mod greedy;
mod state;
#[cfg(test)]
mod tests;

/// Chunks are numbered in the order of their module IDs.
pub struct LazyProblem {
    pub sizes: Vec<u64>,
    pub loads: Vec<Load>,
    /// Sets of chunks that are preloaded together. Their allowance is scarce, so they keep strangers out.
    pub preloads: Vec<Vec<usize>>,
    pub budget: u64,
    pub max_packages: usize,
}

#[derive(Default)]
pub struct Load {
    pub chunks: Vec<usize>,
    /// The chunks that must have been loaded for this `import()` to run, so that their packages are free.
    pub present: Vec<usize>,
}

/// The number of each chunk's package, counting from 0 with no gaps.
pub type Plan = Vec<usize>;

/// How many more packages than under the greedy plan the loads may touch, in percent.
const EXTRA_TOUCHES: i64 = 5;

/// It exceeds `max_packages` only if the greedy plan does.
pub fn plan(problem: &LazyProblem) -> Plan {
    let greedy = greedy::plan(problem, &[]);
    if greedy.len() < 2 || greedy.iter().any(|package| *package >= problem.max_packages) {
        return greedy;
    }
    let mut state = state::State::new(problem, &greedy);
    // Strictly less, so that the promise also holds for someone who checks it in floating point.
    let most_touches = (state.touches * (100 + EXTRA_TOUCHES) - 1) / 100;
    let seats = anneal::search(&mut state, most_touches);
    let mut numbers = indexmap::IndexSet::new();
    state.cluster_of_chunk.iter().map(|cluster| numbers.insert_full(seats[*cluster]).0).collect()
}

/// Keeps each chunk that has a package where it is, and adds the others greedily. The numbers may have gaps.
/// `None` if that no longer fits.
pub fn extend(problem: &LazyProblem, seats: &[Option<usize>]) -> Option<Plan> {
    let plan = greedy::plan(problem, seats);
    let mut packages: rustc_hash::FxHashMap<usize, Vec<u64>> = Default::default();
    plan.iter().zip(&problem.sizes).for_each(|(package, size)| packages.entry(*package).or_default().push(*size));
    let fits = |sizes: &Vec<u64>| sizes.len() == 1 || sizes.iter().sum::<u64>() <= problem.budget;
    (packages.len() <= problem.max_packages && packages.values().all(fits)).then_some(plan)
}

/// The sets that each chunk is in.
fn memberships<'a>(chunks: usize, sets: impl Iterator<Item = &'a Vec<usize>>) -> Vec<Vec<usize>> {
    let mut memberships = vec![Vec::new(); chunks];
    for (set, members) in sets.enumerate() {
        members.iter().for_each(|chunk| memberships[*chunk].push(set));
    }
    memberships
}
