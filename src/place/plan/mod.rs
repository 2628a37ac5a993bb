//! Divides lazy chunks among packages. A pure function of sizes and load sets.

mod greedy;

/// Chunks are numbered in the order of their module IDs.
pub struct Problem {
    pub sizes: Vec<u64>,
    /// The chunks of each load set.
    pub loads: Vec<Vec<usize>>,
    pub budget: u64,
}

/// The number of each chunk's package, counting from 0 with no gaps.
pub type Plan = Vec<usize>;

impl Problem {
    /// The load sets of each chunk.
    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.sizes.len()];
        for (load, chunks) in self.loads.iter().enumerate() {
            chunks.iter().for_each(|chunk| users[*chunk].push(load));
        }
        users
    }
}

pub fn plan(problem: &Problem) -> Plan {
    greedy::plan(problem)
}
