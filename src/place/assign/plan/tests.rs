use proptest::prelude::*;
use rustc_hash::FxHashSet;

use super::*;

/// The packages touched and the bytes downloaded by all loads, each from a cold start.
fn score(problem: &LazyProblem, plan: &Plan) -> (u64, u64) {
    let bytes = package_bytes(problem, plan);
    let touched =
        problem.loads.iter().flat_map(|load| load.chunks.iter().map(|chunk| plan[*chunk]).collect::<FxHashSet<_>>());
    touched.fold((0, 0), |(touches, downloaded), package| (touches + 1, downloaded + bytes[package]))
}

fn package_bytes(problem: &LazyProblem, plan: &Plan) -> Vec<u64> {
    let mut bytes = vec![0; plan.iter().max().map_or(0, |last| last + 1)];
    plan.iter().zip(&problem.sizes).for_each(|(package, size)| bytes[*package] += size);
    bytes
}

fn most_touches(problem: &LazyProblem) -> u64 {
    score(problem, &greedy::plan(problem, &[])).0 * 105 / 100
}

fn random_problem(seed: u64, chunks: usize, loads: usize) -> LazyProblem {
    let mut random = fastrand::Rng::with_seed(seed);
    let sizes = (0..chunks).map(|_| random.u64(1..32).pow(2)).collect();
    let mut load = |own: usize| {
        let mut chunks: Vec<_> = (0..random.usize(..4)).map(|_| random.usize(..chunks)).chain([own % chunks]).collect();
        chunks.sort_unstable();
        chunks.dedup();
        Load { chunks, present: Vec::new() }
    };
    LazyProblem {
        sizes,
        loads: (0..loads).map(&mut load).collect(),
        preloads: Vec::new(),
        budget: 1500,
        max_packages: 100,
    }
}

/// The fewest bytes that any division of the chunks downloads within the limits.
fn optimum(problem: &LazyProblem, most_touches: u64, plan: &mut Plan) -> u64 {
    let bytes = package_bytes(problem, plan);
    if bytes.iter().any(|bytes| *bytes > problem.budget) {
        return u64::MAX;
    } else if plan.len() == problem.sizes.len() {
        let (touches, downloaded) = score(problem, plan);
        return if touches <= most_touches { downloaded } else { u64::MAX };
    }
    let with_next_in = |package| {
        plan.push(package);
        let best = optimum(problem, most_touches, plan);
        plan.pop();
        best
    };
    (0..=bytes.len()).map(with_next_in).min().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn every_limit_holds(seed: u64, chunks in 1..40usize, loads in 0..30usize, spare in 0..6usize) {
        let mut problem = random_problem(seed, chunks, loads);
        problem.sizes[0] *= 3;
        problem.max_packages = package_bytes(&problem, &greedy::plan(&problem, &[])).len() + spare;
        let found = plan(&problem);
        let bytes = package_bytes(&problem, &found);
        prop_assert_eq!(found.len(), chunks);
        prop_assert!(bytes.len() <= problem.max_packages && !bytes.contains(&0));
        // Only a chunk that is alone may be over the budget.
        prop_assert!(bytes.iter().all(|bytes| *bytes <= problem.budget || *bytes == problem.sizes[0]));
        prop_assert!(score(&problem, &found).0 <= most_touches(&problem));
        prop_assert!(score(&problem, &found).1 <= score(&problem, &greedy::plan(&problem, &[])).1);
        prop_assert_eq!(plan(&problem), found);
    }
}

#[test]
fn small_plans_are_close_to_the_optimum() {
    let distance = |seed| {
        let problem = random_problem(seed, 8, 7);
        score(&problem, &plan(&problem)).1 as f64 / optimum(&problem, most_touches(&problem), &mut Vec::new()) as f64
    };
    let distances: Vec<_> = (0..50).map(distance).collect();
    let exact = distances.iter().filter(|distance| **distance == 1.0).count();
    let worst = distances.iter().copied().fold(1.0, f64::max);
    println!("optimal in {exact} of 50; at worst {worst:.3} times the optimum");
    assert!(exact >= 48 && worst <= 1.05, "{distances:?}");
}

#[test]
fn a_nested_import_shares_its_parents_package() {
    // Both need the library, and one package more than greedy's is not allowed. The child comes free with its parent.
    let loads = vec![
        Load { chunks: vec![0, 1], present: vec![] },
        Load { chunks: vec![0, 2], present: vec![0, 1] },
        Load { chunks: vec![3], present: vec![] },
    ];
    let found = plan(&LazyProblem {
        sizes: vec![500, 400, 100, 300],
        loads,
        preloads: Vec::new(),
        budget: 1500,
        max_packages: 100,
    });
    assert_eq!(found, [0, 0, 0, 1]);
}
