//! The greedy plan: most shared first, then largest, each into the package that it has most in common with.

use std::cmp::Reverse;

use super::{LazyProblem, Plan, memberships};

/// Chunks that have a package in `seats` go there first.
pub fn plan(problem: &LazyProblem, seats: &[Option<usize>]) -> Plan {
    let seat = |chunk: usize| seats.get(chunk).copied().flatten();
    let users = memberships(problem.sizes.len(), problem.loads.iter().map(|load| &load.chunks));
    let mut order: Vec<_> = (0..problem.sizes.len()).collect();
    order.sort_by_key(|chunk| Reverse((seat(*chunk).is_some(), users[*chunk].len(), problem.sizes[*chunk])));

    let mut plan = vec![0; order.len()];
    let mut bytes: Vec<u64> = Vec::new();
    let mut touched: Vec<Vec<usize>> = vec![Vec::new(); problem.loads.len()];
    for chunk in order {
        let mut shared = vec![0; bytes.len()];
        users[chunk].iter().flat_map(|load| &touched[*load]).for_each(|package| shared[*package] += 1);
        let fitting = (0..bytes.len()).filter(|package| bytes[*package] + problem.sizes[chunk] <= problem.budget);
        let package = seat(chunk)
            .or_else(|| fitting.min_by_key(|package| Reverse((shared[*package], bytes[*package]))))
            .unwrap_or(bytes.len());
        bytes.resize(bytes.len().max(package + 1), 0);
        bytes[package] += problem.sizes[chunk];
        plan[chunk] = package;
        for load in &users[chunk] {
            if !touched[*load].contains(&package) {
                touched[*load].push(package);
            }
        }
    }
    plan
}
