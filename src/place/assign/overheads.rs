//! What a package holds that the plan does not count: the runtime, tables, longer paths, and the files of others.
//!
//! That is known only once the output is written. If it turns out to matter, the plan is made again.

use rustc_hash::FxHashMap;

/// Added at each correction, since the next plan has a slightly different overhead.
const MARGIN: i64 = 256;

#[derive(Default)]
pub struct Overheads {
    by_root: FxHashMap<String, i64>,
    corrections: u32,
}

/// One package, as it was planned and as it came out.
pub struct Weighing<'a> {
    pub root: &'a str,
    pub planned: i64,
    pub actual: i64,
    pub limit: u64,
    /// The sizes that the plan tried to keep it under.
    pub marks: [i64; 3],
}

impl Overheads {
    pub(super) fn of(&self, root: &str) -> i64 {
        self.by_root.get(root).copied().unwrap_or(0)
    }

    /// Takes in how far off a plan was, and tells whether to plan again.
    pub fn correct(&mut self, weighings: &[Weighing<'_>]) -> bool {
        const MOST_CORRECTIONS: u32 = 5;
        let is_misled = |Weighing { planned, actual, marks, .. }: &Weighing<'_>| {
            marks.iter().any(|mark| (*planned..*actual).contains(mark))
        };
        // Sizes away from home err high, so there may have been room that the plan did not see.
        let may_have_room = self.corrections == 0
            && weighings.iter().any(|package| package.actual > package.limit as i64)
            && weighings.iter().any(|package| package.planned > package.actual);
        if self.corrections == MOST_CORRECTIONS || !(may_have_room || weighings.iter().any(is_misled)) {
            return false;
        }
        for Weighing { root, planned, actual, .. } in weighings {
            let margin = MARGIN * (4i64.pow(self.corrections) - 1);
            *self.by_root.entry((*root).to_owned()).or_default() += actual - planned + margin;
        }
        self.corrections += 1;
        true
    }
}
