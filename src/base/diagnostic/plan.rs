//! Messages about the file of `--plan`, and about the plans that `vpt diff` compares.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Diagnostic, Excerpt, grouped, listed};

pub fn frozen(file: &Path, budget: u64, [pages, copies, waiting]: [&BTreeSet<String>; 3]) -> Diagnostic {
    let pages = pages.iter().map(|dir| tr!("{dir} would become a subpackage", dir));
    let copies = copies.iter().map(|file| tr!("{file} would be copied into several subpackages", file));
    let waiting = waiting.iter().map(|file| tr!("{file} would wait in a package of its own", file));
    let moves = listed(&Vec::from_iter(pages.chain(copies).chain(waiting)));
    Diagnostic::error(
        "frozen-plan",
        tr!("this build needs moves that {file} does not have:\n{moves}", file = file.display(), moves),
    )
    .note(tr!("main's budget is {bytes} bytes", bytes = grouped(budget)))
    .help(tr!("make main smaller, or run once without --frozen and commit the plan"))
}

pub fn missing(file: &Path) -> Diagnostic {
    Diagnostic::error("no-plan", tr!("--frozen needs the plan {file}, which is not there", file = file.display()))
        .help(tr!("run once without --frozen, and commit that file"))
}

pub fn frozen_without_plan() -> Diagnostic {
    Diagnostic::error("no-plan", tr!("--frozen needs a plan to hold to"))
        .help(tr!("pass --plan FILE, or set `plan` in vpt.config.json"))
}

pub fn has_conflict(file: &str) -> Diagnostic {
    Diagnostic::error("bad-plan", tr!("the plan {file} has a merge conflict", file))
        .help(tr!("take either side, and run vpt again without --frozen: it adds what is missing"))
}

pub fn too_new(file: &str, version: u64) -> Diagnostic {
    Diagnostic::error("bad-plan", tr!("the plan {file} is of version {version}, from a newer vpt", file, version))
        .help(tr!("update vpt"))
}

pub fn not_a_plan(file: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("bad-plan", tr!("{file} is not a file that --plan has written", file))
        .at(at)
        .help(tr!("name another file, or delete this one to start a new plan"))
}

pub fn inside_output(file: &Path, dir: &Path) -> Diagnostic {
    let (file, dir) = (file.display(), dir.display());
    Diagnostic::error("plan-inside", tr!("the plan {file} would lie in {dir}, which ships", file, dir))
        .help(tr!("keep it with your sources, where git tracks it"))
}

pub fn not_comparable(file: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("not-comparable", tr!("{file} is not a plan that `vpt place --json` has printed", file))
        .note(cause.to_string())
        .help(tr!("make it with `vpt place DIR --dry-run --json > FILE`, and see that the app has no errors"))
}

pub fn grown(bytes: u64, most: u64) -> Diagnostic {
    let title = tr!(
        "before any moves, main has grown by {bytes} bytes, and --max-growth allows {most}",
        bytes = grouped(bytes),
        most = grouped(most),
    );
    Diagnostic::error("main-has-grown", title).help(tr!("`vpt why NAME` shows what keeps a file in main"))
}
