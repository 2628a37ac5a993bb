//! Messages about the `async` setting.

use super::{Diagnostic, Excerpt};

/// Why a use of a library cannot wait.
#[derive(Clone, Copy)]
pub enum Early {
    AtTopLevel,
    AtLaunch,
    /// The app loads it only for what it does.
    ForEffects,
    HandedOn,
    InWorker,
    OwnRequire,
}

/// `owner` is the file with the use, if that could be async itself.
pub fn cannot_wait(library: &str, why: Early, owner: Option<&str>, at: Excerpt) -> Diagnostic {
    let join = owner.map(|file| tr!(", or name {file} in `async` too", file)).unwrap_or_default();
    let (reason, cure) = match why {
        Early::AtTopLevel => (tr!("it is used while a module loads"), tr!("move this use into a function{join}", join)),
        Early::AtLaunch => (tr!("it is used while the app launches"), tr!("move this use into an async function")),
        Early::ForEffects => (
            tr!("the app loads it at launch for its effects"),
            tr!("load it in the pages that need it, or take it out of `async`"),
        ),
        Early::HandedOn => (tr!("it is handed on as a module loads"), tr!("import it where it is used{join}", join)),
        Early::InWorker => (tr!("a worker has this code too"), tr!("give the worker a file of its own")),
        Early::OwnRequire => (tr!("this file declares a `require` of its own"), tr!("give that another name")),
    };
    Diagnostic::error("cannot-wait", tr!("{library} cannot be async: {reason}", library, reason)).at(at).help(cure)
}

const NOTHING_WAITS: &str = "nothing-waits";

pub fn is_unawaited(warning: &Diagnostic) -> bool {
    warning.0.code == NOTHING_WAITS
}

pub fn nothing_waits(library: &str, entry: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::warning(NOTHING_WAITS, tr!("{entry} may come to use {library} before that has arrived", entry, library))
        .at(at)
        .note(tr!("this use would then throw, since no page waits for it"))
        .help(tr!("make this function async, or one that leads to it"))
}

pub fn cannot_leave(library: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("cannot-be-async", tr!("{library} cannot be async: {reason}", library, reason))
        .help(tr!("take it out of `async`"))
}

pub fn is_entry(pattern: &str, script: &str) -> Diagnostic {
    Diagnostic::error(
        "cannot-be-async",
        tr!("`{pattern}` in `async` is only in {script}, which WeChat runs itself", pattern, script),
    )
    .help(tr!("name a library that it imports; a bundler must keep that in a chunk of its own, as vpt's plugins do"))
}

/// `plugin` tells how to add the one of a framework that has bundled the app without it.
pub fn matches_nothing(pattern: &str, similar: Option<&str>, plugin: Option<&str>) -> Diagnostic {
    let example = similar.map(|name| tr!(", such as `{name}`", name)).unwrap_or_default();
    let plugin =
        plugin.map(|advice| tr!(". For one that the framework has bundled, {advice}", advice)).unwrap_or_default();
    Diagnostic::error("matches-nothing", tr!("`{pattern}` in `async` matches nothing", pattern)).help(tr!(
        "name an npm package, or give the path of a script that the app loads{example}{plugin}",
        example,
        plugin
    ))
}

pub fn stays(library: &str, reason: &str) -> Diagnostic {
    Diagnostic::warning(
        "library-stays",
        tr!("{library} is async, and yet stays in the main package: {reason}", library, reason),
    )
}
