//! Each try costs a score, so the search is by halves.

/// What `attempt` makes of the first of `steps` with which it works. Later steps are taken to work if an earlier one does.
pub fn first_that_works<Step: Copy, Made>(mut steps: &[Step], attempt: impl Fn(Step) -> Option<Made>) -> Option<Made> {
    let mut best = None;
    while !steps.is_empty() {
        let middle = steps.len() / 2;
        match attempt(steps[middle]) {
            Some(made) => (best, steps) = (Some(made), &steps[..middle]),
            None => steps = &steps[middle + 1..],
        }
    }
    best
}
