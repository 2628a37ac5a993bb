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
    let join = owner.map(|file| format!(", or name {file} in `async` too")).unwrap_or_default();
    let (reason, cure) = match why {
        Early::AtTopLevel => ("it is used while a module loads", format!("move this use into a function{join}")),
        Early::AtLaunch => ("it is used while the app launches", "move this use into an async function".to_owned()),
        Early::ForEffects => (
            "the app loads it at launch for its effects",
            "load it in the pages that need it, or take it out of `async`".to_owned(),
        ),
        Early::HandedOn => ("it is handed on as a module loads", format!("import it where it is used{join}")),
        Early::InWorker => ("a worker has this code too", "give the worker a file of its own".to_owned()),
        Early::OwnRequire => ("this file declares a `require` of its own", "give that another name".to_owned()),
    };
    Diagnostic::error("cannot-wait", format!("{library} cannot be async: {reason}")).at(at).help(cure)
}

const NOTHING_WAITS: &str = "nothing-waits";

pub fn is_unawaited(warning: &Diagnostic) -> bool {
    warning.0.code == NOTHING_WAITS
}

pub fn nothing_waits(library: &str, entry: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::warning(NOTHING_WAITS, format!("{entry} may come to use {library} before that has arrived"))
        .at(at)
        .note("this use would then throw, since no page waits for it")
        .help("make this function async, or one that leads to it")
}

pub fn cannot_leave(library: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("cannot-be-async", format!("{library} cannot be async: {reason}")).help("take it out of `async`")
}

pub fn is_entry(pattern: &str, script: &str) -> Diagnostic {
    Diagnostic::error(
        "cannot-be-async",
        format!("`{pattern}` in `async` is only in {script}, which WeChat runs itself"),
    )
    .help("name a library that it imports; a bundler must keep that in a chunk of its own, as vpt's plugins do")
}

/// `plugin` tells how to add the one of a framework that has bundled the app without it.
pub fn matches_nothing(pattern: &str, similar: Option<&str>, plugin: Option<&str>) -> Diagnostic {
    let example = similar.map(|name| format!(", such as `{name}`")).unwrap_or_default();
    let plugin = plugin.map(|advice| format!(". For one that the framework has bundled, {advice}")).unwrap_or_default();
    Diagnostic::error("matches-nothing", format!("`{pattern}` in `async` matches nothing"))
        .help(format!("name an npm package, or give the path of a script that the app loads{example}{plugin}"))
}

pub fn stays(library: &str, reason: &str) -> Diagnostic {
    Diagnostic::warning("library-stays", format!("{library} is async, and yet stays in the main package: {reason}"))
}
