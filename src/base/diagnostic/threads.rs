//! Messages about `'use worker'` and `'use shared'`.

use super::{Diagnostic, Excerpt};

/// Why the other thread cannot have an export.
#[derive(Clone, Copy)]
pub enum Unfit {
    Synchronous,
    Generator,
    Variable,
    Value,
    /// It is another module's.
    Passed,
}

pub fn unfit_export(directive: &str, name: &str, why: Unfit, at: Excerpt) -> Diagnostic {
    let (reason, cure) = match why {
        Unfit::Synchronous => (tr!("it is not async"), tr!("make it an async function")),
        Unfit::Generator => (tr!("it is a generator"), tr!("make it an async function that takes a callback")),
        Unfit::Variable => (tr!("it can change"), tr!("make it a `const`, or export an async function that reads it")),
        Unfit::Value => (
            tr!("it is neither an async function nor a primitive literal"),
            tr!("export an async function that gives or uses it"),
        ),
        Unfit::Passed => (tr!("it is another module's"), tr!("export an async function of this module that calls it")),
    };
    Diagnostic::error(
        "thread-export",
        tr!("a '{directive}' module cannot export `{name}`: {reason}", directive, name, reason),
    )
    .at(at)
    .note(tr!("the other thread gets only a stub that waits for an answer, or a copy of a constant"))
    .help(cure)
}

const DIRECTIVE: &str = "thread-directive";

pub fn two_homes(at: Excerpt) -> Diagnostic {
    Diagnostic::error(DIRECTIVE, tr!("a module cannot have both 'use worker' and 'use shared'"))
        .at(at)
        .help(tr!("keep 'use worker' to run it in the worker, or 'use shared' to run it on the app's thread"))
}

pub fn in_entry(directive: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(DIRECTIVE, tr!("'{directive}' cannot stand in a script that WeChat runs itself", directive))
        .at(at)
        .help(tr!("move the functions into a module of their own, and import that"))
}

pub fn in_commonjs(directive: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(DIRECTIVE, tr!("'{directive}' cannot stand in CommonJS", directive))
        .at(at)
        .help(tr!("write each export as `export async function`; other scripts may go on requiring it"))
}

pub fn not_at_top(directive: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::warning(DIRECTIVE, tr!("'{directive}' does nothing here", directive))
        .at(at)
        .help(tr!("put it at the top of the file, before the imports"))
}

/// `realm` is what runs apart from the app, and `at` where that asks for `module`.
pub fn apart(directive: &str, module: &str, realm: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "thread-apart",
        tr!("{realm} cannot use {module}, which has '{directive}'", realm, module, directive),
    )
    .at(at)
    .note(tr!("it runs apart from the app, and cannot reach the module's one instance"))
    .help(tr!("give it a module with no directive"))
}

const OWN_WORKER: &str = "own-worker";

fn one_worker() -> String {
    tr!("WeChat gives an app one worker at a time, and one directory for it")
}

pub fn calls_create_worker(module: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(OWN_WORKER, tr!("{module} has 'use worker', but the app calls `createWorker` itself", module))
        .at(at)
        .note(one_worker())
        .help(tr!("make that worker's code a 'use worker' module too, and call its functions"))
}

pub fn has_workers_key(module: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        OWN_WORKER,
        tr!("{module} has 'use worker', but the app has `workers` for `createWorker`", module),
    )
    .at(at)
    .note(one_worker())
    .help(tr!("take this key out, and make the code of that directory a 'use worker' module too"))
}

pub fn computed_load(target: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("worker-computed", tr!("in the worker, a computed path cannot lead to {target}", target))
        .at(at)
        .help(tr!("name each script by a path that is written out"))
}

pub fn was_split() -> Diagnostic {
    Diagnostic::error(
        "worker-split",
        tr!("`vpt hotcode split` has taken code out of scripts that are to run in the worker"),
    )
    .help(tr!("leave those to `--exclude`, or split with the `hotcode` setting, which knows what `useWorker` names"))
}

pub fn missing_global(name: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::warning("worker-global", tr!("this code runs in the worker, which has no `{name}`", name))
        .at(at)
        .help(tr!("move this use into a 'use shared' module, which the worker can call"))
}
