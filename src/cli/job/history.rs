//! What outlives one placing, in a watcher or a plugin.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::Diagnostic;
use crate::base::tree::Tree;
use crate::cli::config::Config;
use crate::cli::watch::HotSetting;
use crate::hot::{self, Mode};
use crate::input::Project;
use crate::input::tools::Location;
use crate::place;
use crate::store::{self, DiskShelf, Target};

/// What one rebuild leaves for the next.
pub struct History {
    pub cache: place::Cache,
    /// The identities of the last success's warnings. `None` before the first.
    warnings: Option<BTreeSet<String>>,
    /// For `--json`, which is printed once it is known how the run has ended.
    pub json: Option<String>,
    pub(super) session: hot::Session,
    /// For the watcher to see DevTools change it.
    pub hot_setting: HotSetting,
}

impl Default for History {
    fn default() -> Self {
        Self {
            cache: place::Cache::new(DiskShelf::default()),
            warnings: None,
            json: None,
            session: Default::default(),
            hot_setting: Default::default(),
        }
    }
}

impl History {
    /// `input` is the whole directory that `project` was read from.
    pub(super) fn choose_mode(
        &self,
        project: &Project,
        input: &Tree,
        target: &Target<'_>,
        config: &Config,
    ) -> Result<Mode> {
        let (Some(out), true) = (&config.destination.out, config.destination.is_live) else { return Ok(Mode::Plain) };
        let outside = project.tools.file.as_ref().filter(|file| file.location == Location::OverOutput);
        let outside = outside.and_then(|file| Path::new(&file.json.name).parent());
        let is_on = match outside {
            Some(dir) => hot::setting::is_on_in(dir),
            None => hot::setting::is_on(|name| target.shared_file(name, input.get(name))),
        };
        self.hot_setting.set(store::real_path(outside.unwrap_or(out))?, is_on);
        Ok(if is_on { Mode::of(project) } else { Mode::Plain })
    }

    pub(super) fn is_first(&self) -> bool {
        self.warnings.is_none()
    }

    /// Prints those of `warnings` that the last success did not have.
    pub(super) fn tell(&mut self, warnings: &[Diagnostic]) {
        let told = self.warnings.replace(warnings.iter().map(Diagnostic::identity).collect()).unwrap_or_default();
        warnings.iter().filter(|warning| !told.contains(&warning.identity())).for_each(Diagnostic::print);
    }
}
