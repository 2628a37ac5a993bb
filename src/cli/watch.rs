//! Tells when a bundler has finished writing to a directory, even one that it has deleted and made anew.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::{host, hot, store};

/// A burst of writes has ended when nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(100);

/// A save has mostly ended after this long. A rebuild starts then, and writes only once the quiet is complete.
const FIRST_QUIET: Duration = Duration::from_millis(10);

/// How often to look for a directory that has gone, since then there is nothing to watch.
const RETRY: Duration = Duration::from_millis(200);

/// The directory that DevTools has open, and whether the last rebuild took hot reload to be on there.
#[derive(Clone, Default)]
pub struct HotSetting(Arc<Mutex<Option<(PathBuf, bool)>>>);

impl HotSetting {
    pub fn set(&self, dir: PathBuf, is_on: bool) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((dir, is_on));
    }

    fn get(&self) -> Option<(PathBuf, bool)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether the files now say otherwise. vpt writes them too, and DevTools does at each change of any setting.
    pub fn is_outdated(&self) -> bool {
        self.get().is_some_and(|(dir, was_on)| hot::setting::is_on_in(&dir) != was_on)
    }
}

/// Whether the input of the rebuild at hand is known to be whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// It is if nothing is written until then.
    Likely(Instant),
    /// Since then.
    Whole(Instant),
    Outdated,
}

pub struct Watcher {
    input: Input,
    dir: PathBuf,
    config: PathBuf,
    /// What vpt itself writes, which may lie in `dir`.
    outputs: Vec<PathBuf>,
    hot_setting: HotSetting,
    /// Its directory is known only after the first rebuild.
    sees_setting: bool,
    changes: Receiver<()>,
    sender: SyncSender<()>,
    /// `None` while the directory is missing.
    system: Option<RecommendedWatcher>,
}

impl Watcher {
    /// `config` is a settings file to watch as well.
    pub fn new<'a>(
        dir: &Path,
        config: &Path,
        outputs: impl Iterator<Item = &'a PathBuf>,
        hot_setting: HotSetting,
    ) -> Result<Self> {
        let outputs = outputs.map(|output| store::real_path(output)).collect::<Result<_>>()?;
        // One waiting change says as much as many.
        let (sender, changes) = sync_channel(1);
        let mut watcher = Self {
            input: Input::Whole(Instant::now()),
            dir: store::real_path(dir)?,
            config: store::real_path(config)?,
            outputs,
            hot_setting,
            sees_setting: false,
            changes,
            sender,
            system: None,
        };
        watcher.attach()?;
        Ok(watcher)
    }

    /// Watches the directory as it is now. Its parent is watched too, to see it replaced.
    fn attach(&mut self) -> Result<()> {
        let dir = self.dir.clone();
        let config = self.config.clone();
        let sender = self.sender.clone();
        let outputs = self.outputs.clone();
        let hot_setting = self.hot_setting.clone();
        let matters = move |path: &PathBuf| {
            if path.file_name().and_then(|name| name.to_str()).is_some_and(host::is_project_file)
                && hot_setting.is_outdated()
            {
                return true;
            }
            if outputs.iter().any(|output| path.starts_with(output)) || store::is_draft(path) {
                return false;
            }
            path.starts_with(&dir)
                || dir.starts_with(path)
                || path.ends_with(crate::input::CONFIG_NAME)
                || *path == config
        };
        let on_event = move |event: notify::Result<Event>| {
            // An error or a rescan may stand for anything.
            if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(&matters)) {
                let _ = sender.try_send(());
            }
        };
        // vpt's own reading would be an event too.
        let mut system = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let opened = self.hot_setting.get().map(|(dir, _)| dir).filter(|dir| dir.is_dir());
        self.sees_setting = opened.is_some();
        let parents = [&self.dir, &self.config]
            .into_iter()
            .filter_map(|path| path.parent())
            .chain(opened.as_deref())
            .filter(|parent| !parent.starts_with(&self.dir));
        let attached = parents
            .map(|parent| (parent, RecursiveMode::NonRecursive))
            .chain([(&*self.dir, RecursiveMode::Recursive)])
            .try_for_each(|(path, mode)| system.watch(path, mode));
        self.system = match attached {
            Ok(()) => Some(system),
            Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => return Err(cause.into()),
            Err(_) => None,
        };
        Ok(())
    }

    /// Returns once something has changed and the writing has stopped.
    pub fn wait(&mut self) -> Result<()> {
        self.wait_for_quiet(QUIET)
    }

    /// Returns once the writing has most likely stopped, which [`Self::confirm`] then has to show.
    pub fn wait_briefly(&mut self) -> Result<()> {
        // A bundler pauses between its writes, and needs the cores itself.
        let quiet = if self.input == Input::Outdated { QUIET } else { FIRST_QUIET };
        self.wait_for_quiet(quiet)?;
        let end = Instant::now() + (QUIET - quiet);
        self.input = if quiet == QUIET { Input::Whole(end) } else { Input::Likely(end) };
        Ok(())
    }

    /// Waits for the rest of the quiet.
    pub fn confirm(&mut self) -> Input {
        if let Input::Likely(end) = self.input {
            self.input = match self.changes.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(()) => {
                    let _ = self.sender.try_send(());
                    Input::Outdated
                }
                Err(_) => Input::Whole(end),
            };
        }
        self.input
    }

    fn wait_for_quiet(&mut self, quiet: Duration) -> Result<()> {
        if self.system.is_some() && !self.sees_setting {
            self.attach()?;
            // It may have changed before it was watched.
            if self.sees_setting && self.hot_setting.is_outdated() {
                return Ok(());
            }
        }
        if self.system.is_some() {
            self.changes.recv()?;
        }
        // Writes to a new directory are seen only once it is watched, so that comes before the quiet.
        loop {
            self.attach()?;
            if self.system.is_none() {
                std::thread::sleep(RETRY);
            } else if self.changes.recv_timeout(quiet).is_err() {
                return Ok(());
            } else {
                while self.changes.recv_timeout(quiet / 4).is_ok() {}
            }
        }
    }
}
