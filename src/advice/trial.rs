//! Plans the app again with a change.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::proposal::Proposal;
use crate::base::diagnostic;
use crate::base::memo::key_of;
use crate::base::search::Found;
use crate::input::Project;
use crate::passes::Driver;
use crate::place::{self, Placement, Settings, Sizes};

pub struct Trials<'a> {
    project: &'a Project,
    driver: &'a Driver<'a>,
    /// With no change.
    pub before: Outcome,
}

pub struct Outcome {
    pub sizes: Sizes,
    pub moved_pages: Found<String>,
    /// Of their packages.
    pub moved_bytes: i64,
    /// A key for each file, from the root of its package and its name in the input.
    files: FxHashSet<u128>,
    /// The codes of its errors.
    errors: FxHashSet<&'static str>,
}

impl<'a> Trials<'a> {
    pub fn new(placement: &Placement<'_>, project: &'a Project, driver: &'a Driver<'a>) -> Self {
        Self { project, driver, before: Outcome::of(placement, driver.settings) }
    }

    pub fn settings(&self) -> &Settings {
        self.driver.settings
    }

    /// Leaves out those that vpt would refuse, and those that make anything worse.
    pub fn run(&self, proposals: Vec<Proposal>) -> Vec<(Proposal, Outcome)> {
        let is_harmless = |outcome: &Outcome| {
            outcome.sizes.excess <= self.before.sizes.excess && outcome.errors.is_subset(&self.before.errors)
        };
        let tried = |proposal: Proposal| self.plan(&proposal).ok().filter(is_harmless).map(|it| (proposal, it));
        proposals.into_par_iter().with_max_len(1).filter_map(tried).collect()
    }

    fn plan(&self, proposal: &Proposal) -> Result<Outcome> {
        let settings = &proposal.applied_to(self.settings());
        let revised = proposal.edited.clone().map(|tree| self.project.revised(tree)).transpose()?;
        let has_new_library = settings.libraries != self.settings().libraries;
        Driver { settings, ..*self.driver }.run(revised.as_ref().unwrap_or(self.project), |placement, remarks| {
            match remarks.warnings.into_iter().find(diagnostic::libraries::is_unawaited) {
                Some(may_throw) if has_new_library => Err(may_throw.into()),
                _ => Ok(Outcome::of(&placement, settings)),
            }
        })
    }
}

impl Outcome {
    fn of(placement: &Placement<'_>, settings: &Settings) -> Self {
        let packages = &placement.layout.packages;
        let files =
            placement.contents.iter().flat_map(|(package, files)| files.iter().map(move |file| (package, file)));
        let sizes = placement.sizes();
        Self {
            moved_pages: placement.moved_pages().map(str::to_owned).collect(),
            moved_bytes: placement.page_roots().map(|root| sizes.by_root[root] as i64).sum(),
            sizes,
            files: files
                .map(|(package, file)| key_of((&*packages[package].root, placement.input_name(file))))
                .collect(),
            errors: place::faults(placement, settings, &[]).errors().map(|error| error.code()).collect(),
        }
    }

    pub fn main_bytes(&self) -> i64 {
        self.sizes.by_root[""] as i64
    }

    /// Whether the package at `root` has the input's `file`, or a part of it.
    pub fn has(&self, root: &str, file: &str) -> bool {
        self.files.contains(&key_of((root, file)))
    }

    pub fn helps_main(&self, before: &Self, least_bytes: u64) -> bool {
        before.main_bytes() - self.main_bytes() >= least_bytes as i64
            || self.moved_pages.len() < before.moved_pages.len()
    }
}
