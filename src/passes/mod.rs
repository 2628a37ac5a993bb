//! Passes turn a project into another project, before it is placed. This is the one driver of them all.

mod chunks;
mod hot_modules;
pub mod hotcode;
mod libraries;
mod lists;
mod meta_hot;
mod mover;
mod oversized;
mod parts;
mod threads;

use std::borrow::Cow;
use std::cell::OnceCell;

use anyhow::Result;

use self::hot_modules::HotModules;
use self::libraries::Libraries;
use self::meta_hot::MetaHot;
use self::oversized::Oversized;
use self::parts::Pictures;
use self::threads::Threads;
use crate::base::diagnostic::Diagnostic;
use crate::input::Project;
use crate::place::{self, Basis, Cache, Placement, Settings};

pub trait Pass: Sync {
    /// `None` if it leaves the project as it is.
    fn apply(&self, draft: &Draft<'_>) -> Result<Option<Made>>;
}

/// What a pass has made of a project.
pub struct Made {
    pub project: Project,
    pub remarks: Remarks,
}

/// What passes have to tell the user.
#[derive(Default)]
pub struct Remarks {
    pub summary: String,
    pub warnings: Vec<Diagnostic>,
}

/// The project as the passes so far have left it.
pub struct Draft<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    /// Shared by all passes, so that a script which none of them changes is scanned and compiled once.
    pub cache: &'a Cache,
    placement: OnceCell<Placement<'a>>,
}

impl<'a> Draft<'a> {
    /// Where its files would lie if no further pass changed it.
    pub fn placement(&self) -> Result<&Placement<'a>> {
        match self.placement.get() {
            Some(placement) => Ok(placement),
            None => place::plan(self.project, Basis::First, self.settings, self.cache)
                .map(|made| self.placement.get_or_init(|| made)),
        }
    }
}

pub struct Driver<'a> {
    /// The passes that the user has asked for. Those that always run come after them.
    pub chosen: &'a [&'a dyn Pass],
    pub settings: &'a Settings,
    pub cache: &'a Cache,
}

impl Driver<'_> {
    /// Runs the passes, places what they have made, and hands that to `finish`. Dividing comes last, as it compares plans.
    pub fn run<T>(&self, project: &Project, finish: impl FnOnce(Placement<'_>, Remarks) -> Result<T>) -> Result<T> {
        let mut project = Cow::Borrowed(project);
        let always: [&dyn Pass; 6] = [&MetaHot, &Threads, &Libraries, &HotModules, &Pictures, &Oversized];
        let mut passes = self.chosen.iter().copied().chain(always);
        let mut remarks = Remarks::default();
        loop {
            let draft =
                Draft { project: &project, settings: self.settings, cache: self.cache, placement: OnceCell::new() };
            let Some(made) = passes.find_map(|pass| pass.apply(&draft).transpose()).transpose()? else {
                draft.placement()?;
                let whole = draft.placement.into_inner().expect("it has just been made");
                return parts::divide(whole, self.settings, self.cache, |placement| finish(placement, remarks));
            };
            drop(draft);
            remarks.summary += &made.remarks.summary;
            remarks.warnings.extend(made.remarks.warnings);
            project = Cow::Owned(made.project);
        }
    }
}
