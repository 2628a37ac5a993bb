//! Why a change cannot be hot.

use crate::base::wording::some_of;

/// An update is not worth writing into more pages and components than this.
pub const MOST_ENTRIES: usize = 50;

/// How many of the saved files a line names.
const NAMED: usize = 3;

/// Each name is that of a file.
pub enum Restart {
    Skyline,
    /// There is no baseline.
    Setting,
    /// JSON, or the app's own sheet.
    Config(String),
    /// It runs what has changed, and is no page or component.
    Root(String),
    /// A page or component that another script loads.
    SharedEntry(String),
    /// A script of npm's or of a worker.
    Unframed(String),
    Webpack(String),
    /// A `'use shared'` module, which would have two instances.
    WithWorker(String),
    /// It may be asked for from another realm, or be run on behalf of a page that has moved.
    Elsewhere(String),
    /// It has another path, or another kind.
    Moved(String),
    /// The first would have to carry the second, which the tools compile differently.
    Treatment(String, String),
    Runtime,
    TooWide,
}

impl Restart {
    /// `None` if nothing restarts, as nothing has been saved.
    pub fn line(&self, saved: &[String]) -> Option<String> {
        let why = match self {
            Self::Skyline if saved.is_empty() => return None,
            Self::Skyline => tr!("Skyline has no hot reload"),
            Self::Setting => tr!("hot reload starts afresh"),
            Self::Config(file) => tr!("DevTools reads {file} only at launch", file),
            Self::Root(script) => tr!("{script} runs only once", script),
            Self::SharedEntry(script) => tr!("another script loads the page or component {script}", script),
            Self::Unframed(script) => tr!("{script} is npm's or a worker's", script),
            Self::Webpack(script) => tr!("webpack keeps the modules of {script}", script),
            Self::WithWorker(script) => tr!("the worker shares {script}", script),
            Self::Elsewhere(script) => tr!("{script} also runs for another package", script),
            Self::Moved(script) => tr!("{script} is placed or loaded in another way now", script),
            Self::Treatment(entry, script) => tr!("DevTools compiles {script} unlike {entry}", script, entry),
            Self::Runtime => tr!("vpt's runtime has changed"),
            Self::TooWide => tr!("it affects more than {most} pages and components", most = MOST_ENTRIES),
        };
        let what = if saved.is_empty() { tr!("the settings") } else { some_of(saved, NAMED) };
        Some(tr!("The app will restart for {what}: {why}.\n", what, why))
    }
}
