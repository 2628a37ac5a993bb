//! A plan whose cost stays known while chunks move.
//!
//! Every term of the cost is the bytes of the packages that some set of chunks touches, times a weight. So the cost
//! is the sum, over packages, of their bytes times the weights of the sets that touch them.

use indexmap::IndexMap;

use super::{LazyProblem, Plan, memberships};

/// The weight of one `import()`. A nested one puts most of it on what is left to download, and the rest
/// on a cold start.
const LOAD_WEIGHT: i64 = 4;
const NESTED_WEIGHT: i64 = 3;
const PRELOAD_WEIGHT: i64 = 64;

/// Chunks that are always needed together, and so move as one.
pub struct Cluster {
    pub bytes: i64,
    pub sets: Vec<usize>,
}

pub struct Set {
    pub clusters: Vec<usize>,
    weight: i64,
    /// 1 if the packages that it touches count as round trips.
    trips: i64,
}

pub struct State {
    pub clusters: Vec<Cluster>,
    pub sets: Vec<Set>,
    pub cluster_of_chunk: Vec<usize>,
    pub seats: Vec<usize>,
    pub bytes: Vec<i64>,
    pub budget: i64,
    pub cost: i64,
    pub touches: i64,
    /// For each package, the weight of the sets that touch it.
    weights: Vec<i64>,
    /// For each package and set, how many of the set's clusters are there.
    counts: Vec<Vec<u32>>,
}

impl State {
    pub fn new(problem: &LazyProblem, start: &Plan) -> Self {
        let terms = terms(problem);
        let signatures = memberships(problem.sizes.len(), terms.iter().map(|(chunks, ..)| chunks));
        let mut clusters: IndexMap<(Vec<usize>, usize), i64> = IndexMap::new();
        let mut cluster_of_chunk = Vec::new();
        for ((signature, package), size) in signatures.into_iter().zip(start).zip(&problem.sizes) {
            let cluster = clusters.entry((signature, *package));
            cluster_of_chunk.push(cluster.index());
            *cluster.or_default() += *size as i64;
        }
        let members = memberships(terms.len(), clusters.keys().map(|(sets, _)| sets));
        let packages = problem.max_packages.min(clusters.len());
        let mut state = Self {
            sets: members
                .into_iter()
                .zip(&terms)
                .map(|(clusters, &(_, weight, trips))| Set { clusters, weight, trips })
                .collect(),
            seats: clusters.keys().map(|(_, package)| *package).collect(),
            clusters: clusters.into_iter().map(|((sets, _), bytes)| Cluster { bytes, sets }).collect(),
            cluster_of_chunk,
            bytes: vec![0; packages],
            budget: problem.budget as i64,
            cost: 0,
            touches: 0,
            weights: vec![0; packages],
            counts: vec![vec![0; terms.len()]; packages],
        };
        (0..state.clusters.len()).for_each(|cluster| state.account::<true>(cluster));
        state
    }

    /// The cost if no byte were wasted.
    pub fn ideal_cost(&self) -> i64 {
        self.clusters
            .iter()
            .map(|cluster| cluster.bytes * cluster.sets.iter().map(|set| self.sets[*set].weight).sum::<i64>())
            .sum()
    }

    pub fn shift(&mut self, cluster: usize, package: usize) {
        self.account::<false>(cluster);
        self.seats[cluster] = package;
        self.account::<true>(cluster);
    }

    /// Adds a cluster to the totals of its seat, or takes it out of them.
    fn account<const ADD: bool>(&mut self, cluster: usize) {
        let (package, Cluster { bytes, sets }) = (self.seats[cluster], &self.clusters[cluster]);
        let mut weight = 0;
        let mut trips = 0;
        let counts = &mut self.counts[package];
        for &set in sets {
            counts[set] = if ADD { counts[set] + 1 } else { counts[set] - 1 };
            if counts[set] == u32::from(ADD) {
                weight += self.sets[set].weight;
                trips += self.sets[set].trips;
            }
        }
        let sign = if ADD { 1 } else { -1 };
        self.cost -= self.bytes[package] * self.weights[package];
        self.bytes[package] += sign * bytes;
        self.weights[package] += sign * weight;
        self.touches += sign * trips;
        self.cost += self.bytes[package] * self.weights[package];
    }
}

/// Each set of chunks with its weight and whether it counts round trips.
fn terms(problem: &LazyProblem) -> Vec<(Vec<usize>, i64, i64)> {
    let mut terms: Vec<_> = problem.preloads.iter().map(|chunks| (chunks.clone(), PRELOAD_WEIGHT, 0)).collect();
    for load in &problem.loads {
        if load.present.is_empty() {
            terms.push((load.chunks.clone(), LOAD_WEIGHT, 1));
            continue;
        }
        // What is left to download is what both touch, less what the present chunks touch.
        let mut both = [&load.chunks[..], &load.present[..]].concat();
        both.sort_unstable();
        both.dedup();
        terms.extend([
            (load.chunks.clone(), LOAD_WEIGHT - NESTED_WEIGHT, 1),
            (both, NESTED_WEIGHT, 0),
            (load.present.clone(), -NESTED_WEIGHT, 0),
        ]);
    }
    terms.retain(|(chunks, ..)| !chunks.is_empty());
    terms
}
