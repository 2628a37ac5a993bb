//! Hot reload. It starts from a finished output, and decides which of its scripts are written, and with what in them.
//!
//! The scripts of the last restart are the *baseline*, and stay as they are on disk. A save rewrites only the pages and
//! components that it affects, and each of those carries the newest code of all that it needs.

mod baseline;
mod frames;
mod restart;
mod scripts;
pub mod setting;
mod walk;

use std::time::SystemTime;

use anyhow::Result;

use self::baseline::Baseline;
use self::frames::Frames;
use self::restart::Restart;
use self::scripts::Scripts;
use crate::base::memo::key_of;
use crate::base::path;
use crate::base::search::Found;
use crate::base::tree::Tree;
use crate::input::Project;
use crate::input::manifest::Manifest;
use crate::place::Placement;

/// What a save does to the running app.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// DevTools restarts it at any change, or nothing watches.
    Plain,
    /// DevTools would do nothing, so vpt has to make it restart.
    Skyline,
    Hot,
}

impl Mode {
    /// For a watched `project` that has hot reload on.
    pub fn of(project: &Project) -> Self {
        if !project.host().has_pages {
            Self::Plain
        } else if project.entries.by_route.values().any(|entry| project.asks_for_skyline(entry)) {
            Self::Skyline
        } else {
            Self::Hot
        }
    }
}

/// What one rebuild leaves for the next.
#[derive(Default)]
pub struct Session {
    baseline: Option<Baseline>,
    frames: Frames,
    /// The app's files at the last rebuild that was written.
    last_input: Option<Tree>,
}

impl Session {
    /// Turns `output`, which is all that the directory is to hold, into what is written. Returns the line that tells of a restart.
    pub fn rewrite(&mut self, mode: Mode, placement: &Placement<'_>, output: &mut Tree) -> Result<Option<String>> {
        let (project, baseline) = (placement.graph().project, self.baseline.take());
        let restart = match mode {
            Mode::Plain => None,
            Mode::Skyline => {
                let stamp = key_of(Vec::from_iter(output.iter().map(|(name, file)| (name, file.hash))));
                self.frames.stamp_app(&Scripts::of(placement), stamp, output)?;
                Some(Restart::Skyline)
            }
            Mode::Hot => self.advance(baseline, &Scripts::of(placement), output)?,
        };
        let last_input = self.last_input.replace(project.tree.clone());
        let saved = last_input.map(|last| saved_files(project, &last));
        Ok(restart.zip(saved).and_then(|(restart, saved)| restart.line(&saved)))
    }

    fn advance(&mut self, last: Option<Baseline>, scripts: &Scripts<'_>, output: &mut Tree) -> Result<Option<Restart>> {
        let outcome = match last {
            Some(mut baseline) => baseline.take_changes(scripts, output, &self.frames)?.map(|()| baseline),
            None => Err(Restart::Setting),
        };
        let (baseline, restart) = match outcome {
            Ok(baseline) => (baseline, None),
            Err(restart) => {
                // An app that is running may have higher revisions of the very same baseline, so no hash would do.
                let baseline = Baseline::new(scripts, output, &self.frames, key_of(SystemTime::now()))?;
                (baseline, Some(restart))
            }
        };
        self.frames.sweep(restart.is_some());
        baseline.replace_scripts(scripts, output);
        self.baseline = Some(baseline);
        Ok(restart)
    }

    /// For when the directory may not hold what the session believes.
    pub fn forget(&mut self) {
        self.baseline = None;
    }
}

/// The files of `project` that differ from `last`. A chunk goes by its source.
fn saved_files(project: &Project, last: &Tree) -> Vec<String> {
    let is_same = |name: &str| last.get(name).map(|file| file.hash) == project.tree.get(name).map(|file| file.hash);
    let gone = last.keys().filter(|name| !project.tree.contains_key(*name));
    let saved = project.tree.keys().chain(gone).filter(|name| !is_same(name) && path::extension(name) != "map");
    let Manifest { chunks, module_files, .. } = &project.manifest;
    let source_of = |name: &String| module_files.get(name).or_else(|| chunks.get(name)?.source.as_ref());
    Found::from_iter(saved.map(|name| source_of(name).unwrap_or(name))).into_iter().cloned().collect()
}
