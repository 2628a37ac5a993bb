use proptest::prelude::*;

use super::*;

const LIMIT: i64 = 1000;
const SITES: usize = 4;

/// Parcels of every urgency, which need only later ones. Together they about fill all packages.
fn random_problem(seed: u64, count: usize) -> StartupProblem {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut parcels: Vec<Parcel> = Vec::new();
    for index in 0..count {
        let is_pinned = index < SITES;
        let mut sites: Sites = 1 << if is_pinned { index } else { random.usize(..SITES) };
        for user in parcels.iter_mut().filter(|_| !is_pinned && random.u8(..8) == 0) {
            user.needs.push(index);
            sites |= user.sites;
        }
        let urgency = match sites.count_ones() {
            _ if is_pinned => Urgency::Pinned,
            1 => [Urgency::AtHome, Urgency::Free][random.usize(..2)],
            _ => Urgency::Costly,
        };
        let bytes = random.i64(1..=6000 / count as i64).min(LIMIT / 2);
        parcels.push(Parcel { urgency, sites, bytes, away_bytes: bytes + random.i64(0..5), needs: Vec::new() });
    }
    let room = |site: usize| Room { sites: 1u128 << site, bytes: 0, capacities: [LIMIT * 9 / 10, LIMIT, LIMIT] };
    StartupProblem {
        parcels,
        rooms: (0..SITES).map(room).collect(),
        main_bytes: random.i64(0..LIMIT / 2),
        goals: [random.i64(0..LIMIT * 9 / 10), LIMIT * 9 / 10, LIMIT],
        most_growth: random.i64(0..3 * LIMIT),
    }
}

/// The bytes of main and of the copies, worked out afresh. `None` if a need is out of reach, or a limit is broken.
fn weigh(problem: &StartupProblem, is_out: &[bool]) -> Option<(i64, i64)> {
    let side = |wanted| {
        problem.parcels.iter().zip(is_out).filter(move |(_, is_out)| **is_out == wanted).map(|(parcel, _)| parcel)
    };
    let main = problem.main_bytes + side(false).map(|parcel| parcel.bytes).sum::<i64>();
    let growth = side(true).map(|parcel| parcel.away_bytes * i64::from(parcel.sites.count_ones() - 1)).sum();
    let in_site = |site: usize| {
        side(true).filter(|parcel| parcel.sites >> site & 1 == 1).map(|parcel| parcel.away_bytes).sum::<i64>()
    };
    let is_sound = side(false)
        .all(|parcel| parcel.urgency != Urgency::Pinned && parcel.needs.iter().all(|needed| !is_out[*needed]));
    let fits = main <= LIMIT && growth <= problem.most_growth && (0..SITES).all(|site| in_site(site) <= LIMIT);
    (is_sound && fits).then_some((main, growth))
}

fn all_that_fit(problem: &StartupProblem) -> impl Iterator<Item = (i64, i64)> {
    let count = problem.parcels.len();
    (0..1u32 << count)
        .filter_map(move |choice| weigh(problem, &Vec::from_iter((0..count).map(|parcel| choice >> parcel & 1 == 1))))
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_plan_that_fits_is_found_if_there_is_one(seed: u64, count in SITES..13) {
        let problem = random_problem(seed, count);
        let found = problem.solve(&[]);
        let expected = all_that_fit(&problem).next().map(|_| (found.main_bytes, found.growth));
        prop_assert_eq!(weigh(&problem, &found.is_out), expected);
    }

    #[test]
    fn no_free_move_is_left_and_no_copy_is_needless(seed: u64, count in SITES..60) {
        let problem = StartupProblem { goals: [LIMIT * 9 / 10, LIMIT * 9 / 10, LIMIT], ..random_problem(seed, count) };
        let found = Divider::new(&problem).greedy(0, 0, Precedence::AtHome);
        if weigh(&problem, &found.is_out).is_none() {
            return Ok(());
        }
        for (index, parcel) in problem.parcels.iter().enumerate() {
            let mut other = found.is_out.clone();
            other[index] ^= true;
            let Some((main, _)) = weigh(&problem, &other) else { continue };
            let has_room = found.room_bytes[parcel.sites.trailing_zeros() as usize] + parcel.away_bytes <= LIMIT * 9 / 10;
            match parcel.urgency {
                Urgency::Costly => prop_assert!(!found.is_out[index] || main > problem.goals[0] - LIMIT / 10),
                _ => prop_assert!(found.is_out[index] || !has_room),
            }
        }
    }
}

#[test]
fn small_divisions_are_close_to_the_optimum() {
    let mut distances = Vec::new();
    for seed in 0..200 {
        let mut problem = StartupProblem { most_growth: 20 * LIMIT, ..random_problem(seed, 12) };
        problem.rooms.iter_mut().for_each(|room| room.capacities = [LIMIT; LEVELS]);
        let score = |(main, growth): (i64, i64)| ((main - problem.goals[0]).max(0), growth);
        if let Some(best) = all_that_fit(&problem).map(score).min() {
            let found = score(weigh(&problem, &problem.solve(&[]).is_out).unwrap());
            distances.push((found == best, found.0 - best.0));
        }
    }
    let exact = distances.iter().filter(|(is_exact, _)| *is_exact).count();
    println!("optimal in {exact} of {}", distances.len());
    assert!(exact * 10 >= distances.len() * 9 && distances.iter().all(|(_, excess)| *excess == 0), "{distances:?}");
}

#[test]
fn sites_that_pay_only_together_are_opened_and_no_other() {
    let page =
        |site: usize, needs| Parcel { urgency: Urgency::Pinned, sites: 1 << site, bytes: 1, away_bytes: 1, needs };
    let library = Parcel { urgency: Urgency::Costly, sites: 0b101, bytes: 800, away_bytes: 800, needs: Vec::new() };
    let parcels = vec![page(0, vec![3]), page(1, Vec::new()), page(2, vec![3]), library];
    let problem = StartupProblem {
        parcels,
        main_bytes: 0,
        goals: [500, LIMIT, LIMIT],
        most_growth: LIMIT,
        ..random_problem(0, SITES)
    };
    assert_eq!(problem.solve(&[(1, 10), (2, 10), (4, 10)]).is_out, [true, false, true, true]);
}
