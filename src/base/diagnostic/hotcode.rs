//! Messages of `vpt hotcode`.

use std::fmt::Display;

use super::{Diagnostic, Excerpt, Severity, grouped, listed};

fn how_to_train() -> String {
    tr!("run `vpt hotcode slot` on this build, use the app, and give its console to `vpt hotcode collect`")
}

pub fn cut_line(at: Excerpt) -> Diagnostic {
    Diagnostic::error("cut-line", tr!("a record in {file} is cut off or incomplete", file = at.file))
        .at(at)
        .note(tr!("what it held would be taken for code that did not run, so the profile has not been changed"))
        .help(tr!("save the whole console again (right click, Save as), or collect with --send and --listen"))
}

pub fn cut_line_made_up_for(count: usize, at: Excerpt) -> Diagnostic {
    Diagnostic::warning(
        "cut-line-made-up-for",
        tr!(
            "{count} of the records in {file} were cut off or incomplete, but later ones hold all that they did",
            count,
            file = at.file
        ),
    )
    .at(at)
}

pub fn no_records(log: &str) -> Diagnostic {
    Diagnostic::error("no-records", tr!("{log} has no line that begins with `vpt-hotcode`", log))
        .help(tr!("run the build that `vpt hotcode slot` wrote, \
         and wait a few seconds or send the app to the background before saving the console"))
}

pub fn not_a_profile(file: &str, newer_version: Option<u64>) -> Diagnostic {
    match newer_version {
        Some(version) => {
            Diagnostic::error("not-a-profile", tr!("{file} is a profile of version {version}", file, version))
                .help(tr!("upgrade vpt to read it"))
        }
        None => Diagnostic::error("not-a-profile", tr!("{file} is not a profile", file))
            .help(tr!("give --profile the file that `vpt hotcode collect` writes")),
    }
}

pub fn other_code(chunk: &str) -> Diagnostic {
    Diagnostic::error("other-code", tr!("the profile is of another version of {chunk}", chunk))
        .note(tr!("only `vpt hotcode split` can use the profile of an earlier build"))
        .help(how_to_train())
}

pub fn miss_of_other_build(chunk: &str) -> Diagnostic {
    Diagnostic::error(
        "miss-of-other-build",
        tr!("a miss is from a version of {chunk} that the profile does not have", chunk),
    )
    .help(tr!("give the build that reported it with --build DIR"))
}

pub fn unused_profile(chunks: &[&str], other: Option<&str>) -> Diagnostic {
    let reason = other.map_or(tr!("it is empty"), |other| tr!("it is of other code, such as {other}", other));
    Diagnostic::error(
        "unused-profile",
        tr!("the profile covers no chunk of this build:\n{list}", list = listed(chunks)),
    )
    .note(reason)
    .help(how_to_train())
}

pub fn block(number: usize, built: Excerpt, original: Option<Excerpt>) -> Diagnostic {
    let position = |Excerpt { file, line, column, .. }: &Excerpt| format!("{file}:{line}:{column}");
    let found = Diagnostic::new(
        "block",
        Severity::Info,
        tr!("block {number} is at {position}", number, position = position(original.as_ref().unwrap_or(&built))),
    );
    match original {
        Some(original) if original.has_text() => {
            found.note(tr!("in the build, that is {position}", position = position(&built))).at(original)
        }
        _ => found.at(built),
    }
}

pub fn unknown_block(number: usize, total: usize) -> Diagnostic {
    Diagnostic::error(
        "unknown-block",
        tr!("there is no block {number}: this build has {total}", number, total = grouped(total as u64)),
    )
    .help(tr!("give the directory of the very build that reported it"))
}

pub fn needs_profile() -> Diagnostic {
    Diagnostic::error("needs-profile", tr!("there is nothing to explain"))
        .help(tr!("give the number from a HotcodeError, or --profile to see coverage"))
}

pub fn cannot_listen(address: &str, cause: &dyn Display) -> Diagnostic {
    Diagnostic::error("cannot-listen", tr!("cannot listen on {address}: {cause}", address, cause))
        .help(tr!("give a free port, or an address of this machine with one"))
}

pub fn post_too_large(limit: usize) -> Diagnostic {
    Diagnostic::warning(
        "post-too-large",
        tr!("a post of more than {limit} bytes was turned away", limit = grouped(limit as u64)),
    )
}

pub fn no_scripts(dir: &std::path::Path) -> Diagnostic {
    Diagnostic::error("no-scripts", tr!("there is no script in {dir}", dir = dir.display()))
        .help(tr!("give the directory that the bundler wrote"))
}

pub fn undone(files: &[&String]) -> Diagnostic {
    Diagnostic::warning(
        "undone",
        tr!("the build has changed since `vpt hotcode` ran, so what that did has been undone"),
    )
    .note(tr!("it had rewritten:\n{list}", list = listed(files)))
    .help(tr!("to probe or trim this build, run hotcode again before `vpt place`"))
}

pub fn unopened_pages(routes: &[&str], bytes: u64) -> Diagnostic {
    let bytes = grouped(bytes);
    Diagnostic::warning(
        "unopened-pages",
        tr!("{bytes} cold bytes stay, for entries that training never opened:\n{list}", bytes, list = listed(routes)),
    )
    .note(tr!("each could call any function of what it imports, and must work before the download"))
    .help(tr!("open these pages or subpackages in the instrumented build, and collect again"))
}

pub fn split_needs_app() -> Diagnostic {
    Diagnostic::error(
        "split-needs-app",
        tr!("`vpt hotcode split` needs a whole app, and there is no app.json or game.json"),
    )
    .help(tr!("give the directory that DevTools opens"))
}
