//! What a user could change to make main smaller, or to make a refused app fit. Nothing is offered untried: the app is
//! planned again with each change, and that plan gives the figures.

mod change;
mod edits;
mod proposal;
mod setting;
mod settings;
mod targets;
mod trial;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

pub use self::change::Change;
use self::proposal::Proposal;
use self::setting::Setting;
pub use self::targets::Question;
use self::targets::Targets;
use self::trial::{Outcome, Trials};
use crate::base::ids::PackageId;
use crate::input::Project;
use crate::passes::Driver;
use crate::place::holders::Needs;
use crate::place::{Placement, Remedy};

#[derive(Default)]
pub struct Advice {
    /// Those that help main, in the order of trying.
    changes: Vec<Change>,
    /// For the name of a file of main, the first of them that takes it out, or that is about it.
    by_file: FxHashMap<String, usize>,
    pub remedies: Vec<Remedy>,
}

impl Advice {
    /// `placement` is what `driver` has made of `project`. With a `question`, only what could answer that is tried.
    pub fn of(
        placement: &Placement<'_>,
        project: &Project,
        driver: &Driver<'_>,
        question: Option<&Question<'_>>,
    ) -> Self {
        let needs = Needs::of(placement.graph());
        let mut adviser = Adviser {
            trials: Trials::new(placement, project, driver),
            targets: Targets::of(placement, &needs, question),
            advice: Self::default(),
            helpful: Vec::new(),
        };
        adviser.try_all(settings::propose(&adviser.targets, driver.settings));
        adviser.try_together();
        adviser.try_all(edits::propose(&adviser.targets, project, driver));
        adviser.advice
    }

    /// Settings first, and then the smallest edits. Among equals, the one that gains most.
    pub fn changes(&self) -> Vec<&Change> {
        let mut changes = Vec::from_iter(&self.changes);
        changes.sort_by_key(|change| (change.edited_files(), Reverse(change.gain)));
        changes
    }

    /// `file` is the name in the input of a file of main.
    pub fn change_for(&self, file: &str) -> Option<&Change> {
        self.by_file.get(file).map(|index| &self.changes[*index])
    }
}

struct Adviser<'a> {
    trials: Trials<'a>,
    targets: Targets<'a>,
    advice: Advice,
    /// The settings that leave the app less far over its limits.
    helpful: Vec<Setting>,
}

impl Adviser<'_> {
    fn try_all(&mut self, proposals: Vec<Proposal>) {
        for (proposal, outcome) in self.trials.run(proposals) {
            let excess = outcome.sizes.excess;
            if excess < self.trials.before.sizes.excess {
                self.helpful.extend(proposal.settings.iter().cloned());
                self.advice.remedies.push(proposal.to_remedy(outcome.sizes.clone()));
            }
            let helps_main = outcome.helps_main(&self.trials.before, self.targets.least_bytes());
            if helps_main {
                self.offer(proposal, &outcome);
            }
            // While the app is refused, an edit may be enough where a setting was not.
            if excess == 0 && (helps_main || self.trials.before.sizes.excess > 0) {
                self.targets.strike(|root, file| !outcome.has(root, file));
            }
        }
    }

    fn offer(&mut self, proposal: Proposal, outcome: &Outcome) {
        let placement = self.targets.placement;
        let in_main = placement.contents[PackageId::MAIN].iter().filter(|file| file.node.is_some());
        let freed = in_main.map(|file| placement.input_name(file)).filter(|name| !outcome.has("", name));
        for file in freed.chain(proposal.file.as_deref()) {
            self.advice.by_file.entry(file.to_owned()).or_insert(self.advice.changes.len());
        }
        self.advice.changes.push(Change::of(proposal, &self.trials, outcome));
    }

    /// If no one setting makes a refused app fit, several may.
    fn try_together(&mut self) {
        let all = std::mem::take(&mut self.helpful);
        // A CDN takes more than a setting, so it comes last.
        let without_cdn = all.iter().filter(|setting| **setting != Setting::Cdn).cloned().collect();
        let mut lists = vec![without_cdn, all];
        lists.dedup();
        for settings in lists.into_iter().filter(|settings| settings.len() > 1) {
            if self.advice.remedies.iter().all(|remedy| remedy.sizes.excess > 0) {
                let tried =
                    self.trials.run(vec![Proposal::of_settings(settings, None, self.trials.settings())]).into_iter();
                let fitting = tried.filter(|(_, outcome)| outcome.sizes.excess == 0);
                self.advice.remedies.extend(fitting.map(|(proposal, outcome)| proposal.to_remedy(outcome.sizes)));
            }
        }
    }
}
