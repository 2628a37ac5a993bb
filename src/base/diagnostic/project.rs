//! Messages about app.json and the other files that describe a project.

use std::fmt::Display;
use std::path::Path;

use super::{Diagnostic, Excerpt};

pub fn no_app_json(dir: &Path) -> Diagnostic {
    Diagnostic::error("no-app-json", format!("there is no app.json in {}, and no game.json", dir.display()))
        .help("give the directory that DevTools opens; a bundler's output needs app.json copied in (docs/recipes.md)")
}

pub fn uni_sources(dir: &Path, build: &Path, is_built: bool) -> Diagnostic {
    let first = if is_built { "" } else { "build it for release to WeChat, and then " };
    Diagnostic::error("uni-sources", format!("{} holds the sources of a uni-app project, not its build", dir.display()))
        .note("the build in dev/ beside it is not for upload")
        .help(format!("{first}place the production build:\n  vpt place {}", build.display()))
}

pub fn other_host(host: &str, template: &str) -> Diagnostic {
    Diagnostic::error("other-host", format!("this is a build for {host}, and vpt serves only WeChat"))
        .note(format!("its first page is {template}, where WeChat has a .wxml file"))
        .help("give vpt the build for WeChat")
}

pub fn typescript_not_built(route: &str) -> Diagnostic {
    Diagnostic::error("typescript-not-built", format!("{route}.ts has not been compiled to {route}.js"))
        .help("run tsc first, or have vpt and DevTools compile TypeScript: add \"typescript\" to `useCompilerPlugins`")
}

pub fn unknown_condition(at: Excerpt) -> Diagnostic {
    Diagnostic::error("unknown-condition", format!("vpt cannot tell whether this condition in {} holds", at.file))
        .at(at)
        .help("write it with `MP`, `PLATFORM` and the names of `#define`, and with `!`, `&&`, `||`, `==` and `!=`")
}

pub fn branch_after_else(at: Excerpt) -> Diagnostic {
    Diagnostic::error("branch-after-else", format!("{} has a branch after an `#else`", at.file))
        .at(at)
        .help("add the `#endif` that is missing before it, or put `#else` last")
}

pub fn placed_without_record(dir: &Path) -> Diagnostic {
    Diagnostic::error(
        "placed-without-record",
        format!("{} is placed already, but has no vpt.lock to lead back to the build", dir.display()),
    )
    .help("run the bundler again, or name the same directory as when it was placed")
}

pub fn malformed_json(reason: &dyn Display, at: Excerpt) -> Diagnostic {
    let reason = reason.to_string();
    let help = match reason.to_lowercase() {
        reason if reason.contains("escape") => "write `/` in a path, or double each backslash",
        reason if reason.contains("comment") || reason.contains("trailing") => {
            "this file may have no comments and no trailing commas"
        }
        _ => "JSON has straight double quotes, ASCII punctuation, and a comma between items",
    };
    Diagnostic::error("malformed-json", format!("{} is not valid JSON: {reason}", at.file)).at(at).help(help)
}

pub fn wrong_type(key: &str, expected: &str, at: Excerpt) -> Diagnostic {
    let subject = if key.is_empty() { at.file.clone() } else { format!("`{key}` in {}", at.file) };
    Diagnostic::error("wrong-type", format!("{subject} is not valid")).at(at).help(format!("it must be {expected}"))
}

pub fn bad_glob(pattern: &str, cause: &dyn Display) -> Diagnostic {
    Diagnostic::error("bad-glob", format!("`{pattern}` is not a valid glob: {cause}"))
        .help("to match a bracket or brace itself, put it in `[]`")
}

pub fn matches_nothing(setting: &str, pattern: &str, similar: Option<&str>) -> Diagnostic {
    let example = similar.map(|name| format!(", such as `{name}`")).unwrap_or_default();
    Diagnostic::error("matches-nothing", format!("`{pattern}` in {setting} matches nothing"))
        .help(format!("a glob matches the path of a file{example}, or of a source that the bundler has told of"))
}

pub fn both_spellings(at: Excerpt) -> Diagnostic {
    Diagnostic::error("both-spellings", format!("{} has both `subPackages` and `subpackages`", at.file))
        .at(at)
        .note("WeChat would ignore the first, and lose its pages")
        .help("merge them under one of the two keys")
}

pub fn roots_overlap(root: &str, other: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("roots-overlap", format!("the subpackages {root} and {other} overlap"))
        .at(at)
        .help("give each a directory of its own")
}

pub fn main_page_in_subpackage(page: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("main-page-in-subpackage", format!("the main page {page} lies in the subpackage {root}"))
        .at(at)
        .help("move the page out of that directory; main pages and tabBar pages cannot be in a subpackage")
}

fn other_case(similar: &str) -> String {
    format!("there is {similar}, and WeChat tells the two apart by letter case")
}

pub fn missing_entry(route: &str, similar: Option<&String>, at: Excerpt) -> Diagnostic {
    let missing = Diagnostic::error("missing-entry", format!("{route} has no script")).at(at);
    match similar {
        Some(similar) => missing.help(other_case(similar)),
        None => missing.help(format!(
            "give the bundler every entry (`vpt entries` lists them), and have it write {route}.js or a manifest"
        )),
    }
}

pub fn undeclared_page(route: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("undeclared-page", format!("{route} is not one of the app's pages"))
        .at(at)
        .help("add it to `pages`, or correct the path")
}

pub fn missing_named_file(file: &str, similar: Option<&String>, at: Excerpt) -> Diagnostic {
    let missing = Diagnostic::error("missing-file", format!("WeChat needs {file}, which is missing")).at(at);
    match similar {
        Some(similar) => missing.help(other_case(similar)),
        None => missing.help("correct the path, or copy it into the app before vpt runs"),
    }
}

pub fn missing_component(target: &str, may_be_npm: bool, at: Excerpt) -> Diagnostic {
    let npm = if may_be_npm { "; for an npm component, build miniprogram_npm before vpt runs" } else { "" };
    Diagnostic::error("missing-component", format!("the component {target} is missing"))
        .at(at)
        .help(format!("correct the path, or copy the component into the output{npm}"))
}

pub fn needs_placeholder(root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "needs-placeholder",
        format!("{} uses a component of the subpackage {root}, which may not have been downloaded", at.file),
    )
    .at(at)
    .help("give its tag a `componentPlaceholder`, or move the component to the main package")
}

pub fn placeholder_added(root: &str, at: Excerpt) -> Diagnostic {
    let message =
        format!("{} uses a component of the subpackage {root}, so vpt gives each such tag a placeholder", at.file);
    Diagnostic::warning("placeholder-added", message)
        .at(at)
        .note("that shows in its place until the subpackage has been downloaded")
        .help("to have it there at once, move the component to the main package")
}

pub fn not_a_manifest(file: &Path) -> Diagnostic {
    Diagnostic::error("not-a-manifest", format!("{} is neither Vite's manifest nor esbuild's metafile", file.display()))
        .help(
            "leave out --manifest if the entries have their routes as names; \
         Rspack's output has no static graph and cannot be placed",
        )
}

pub fn unknown_key(key: &str, similar: Option<&str>, known: &[&str], at: Excerpt) -> Diagnostic {
    let help = similar
        .map_or_else(|| format!("the keys are {}", known.join(", ")), |similar| format!("did you mean `{similar}`?"));
    Diagnostic::error("unknown-key", format!("unknown key `{key}` in {}", at.file)).at(at).help(help)
}
