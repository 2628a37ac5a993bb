//! One of hotcode's transforms with its settings, be they flags or the `hotcode` key of vpt.config.json.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::base::tree::Tree;
use crate::hotcode::build::Build;
use crate::hotcode::filter::Filter;
use crate::hotcode::profile::Profile;
use crate::hotcode::{remove, slot, split};
use crate::{report, store};

pub struct Step {
    pub command: Command,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

pub enum Command {
    /// With a profile, it is `debug`.
    Slot {
        send: Option<String>,
        profile: Option<PathBuf>,
    },
    Remove {
        profile: PathBuf,
        keep_switch: bool,
    },
    Split {
        profile: PathBuf,
    },
}

pub struct Made {
    /// The files under the app's root.
    pub tree: Tree,
    pub summary: String,
    pub warning: Option<Diagnostic>,
}

impl Step {
    pub fn apply(&self, build: &Build<'_>) -> Result<Made> {
        let filter = Filter::new(&self.include, &self.exclude)?;
        Ok(match &self.command {
            Command::Slot { send, profile } => {
                let profile = profile.as_deref().map(read_profile).transpose()?;
                let options = slot::Options { send: send.as_deref(), debug: profile.as_ref() };
                let (tree, probes) = slot::instrument(build, &filter, &options)?;
                Made { summary: report::hotcode::probes(build, &tree, probes), tree, warning: None }
            }
            Command::Remove { profile, keep_switch } => {
                let tree = remove::remove(build, &filter, &read_profile(profile)?, *keep_switch)?;
                Made { summary: report::hotcode::savings(build, &tree), tree, warning: None }
            }
            Command::Split { profile } => {
                let graph = build.graph().ok_or_else(hotcode::split_needs_app)?;
                graph.project.entries.faults.check()?;
                let (tree, outcome) = split::split(build, graph, &filter, &read_profile(profile)?)?;
                let summary = report::hotcode::savings(build, &tree) + &report::hotcode::split(&outcome);
                Made { tree, summary, warning: outcome.warning }
            }
        })
    }
}

pub fn read_profile(path: &Path) -> Result<Profile> {
    Profile::parse(&path.display().to_string(), &store::read_file(path)?)
}
