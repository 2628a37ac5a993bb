//! Messages about app.json and the other files that describe a project.

use std::fmt::Display;
use std::path::Path;

use super::{Diagnostic, Excerpt};

pub fn no_app_json(dir: &Path) -> Diagnostic {
    Diagnostic::error("no-app-json", tr!("there is no app.json in {dir}, and no game.json", dir = dir.display())).help(
        tr!("give the directory that DevTools opens; a bundler's output needs app.json copied in (docs/recipes.md)"),
    )
}

pub fn uni_sources(dir: &Path, build: &Path, is_built: bool) -> Diagnostic {
    let first = if is_built { String::new() } else { tr!("build it for release to WeChat, and then ") };
    Diagnostic::error(
        "uni-sources",
        tr!("{dir} holds the sources of a uni-app project, not its build", dir = dir.display()),
    )
    .note(tr!("the build in dev/ beside it is not for upload"))
    .help(tr!("{first}place the production build:\n  vpt place {build}", first, build = build.display()))
}

pub fn other_host(host: &str, template: &str) -> Diagnostic {
    Diagnostic::error("other-host", tr!("this is a build for {host}, and vpt serves only WeChat", host))
        .note(tr!("its first page is {template}, where WeChat has a .wxml file", template))
        .help(tr!("give vpt the build for WeChat"))
}

pub fn typescript_not_built(route: &str) -> Diagnostic {
    Diagnostic::error("typescript-not-built", tr!("{route}.ts has not been compiled to {route}.js", route)).help(tr!(
        "run tsc first, or have vpt and DevTools compile TypeScript: add \"typescript\" to `useCompilerPlugins`"
    ))
}

pub fn unknown_condition(at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "unknown-condition",
        tr!("vpt cannot tell whether this condition in {file} holds", file = at.file),
    )
    .at(at)
    .help(tr!("write it with `MP`, `PLATFORM` and the names of `#define`, and with `!`, `&&`, `||`, `==` and `!=`"))
}

pub fn branch_after_else(at: Excerpt) -> Diagnostic {
    Diagnostic::error("branch-after-else", tr!("{file} has a branch after an `#else`", file = at.file))
        .at(at)
        .help(tr!("add the `#endif` that is missing before it, or put `#else` last"))
}

pub fn placed_without_record(dir: &Path) -> Diagnostic {
    Diagnostic::error(
        "placed-without-record",
        tr!("{dir} is placed already, but has no vpt.lock to lead back to the build", dir = dir.display()),
    )
    .help(tr!("run the bundler again, or name the same directory as when it was placed"))
}

pub fn malformed_json(reason: &dyn Display, at: Excerpt) -> Diagnostic {
    let reason = reason.to_string();
    let help = match reason.to_lowercase() {
        reason if reason.contains("escape") => tr!("write `/` in a path, or double each backslash"),
        reason if reason.contains("comment") || reason.contains("trailing") => {
            tr!("this file may have no comments and no trailing commas")
        }
        _ => tr!("JSON has straight double quotes, ASCII punctuation, and a comma between items"),
    };
    Diagnostic::error("malformed-json", tr!("{file} is not valid JSON: {reason}", file = at.file, reason))
        .at(at)
        .help(help)
}

pub fn wrong_type(key: &str, expected: &str, at: Excerpt) -> Diagnostic {
    let subject = if key.is_empty() { at.file.clone() } else { tr!("`{key}` in {file}", key, file = at.file) };
    Diagnostic::error("wrong-type", tr!("{subject} is not valid", subject))
        .at(at)
        .help(tr!("it must be {expected}", expected))
}

pub fn bad_glob(pattern: &str, cause: &dyn Display) -> Diagnostic {
    Diagnostic::error("bad-glob", tr!("`{pattern}` is not a valid glob: {cause}", pattern, cause))
        .help(tr!("to match a bracket or brace itself, put it in `[]`"))
}

pub fn matches_nothing(setting: &str, pattern: &str, similar: Option<&str>) -> Diagnostic {
    let example = similar.map(|name| tr!(", such as `{name}`", name)).unwrap_or_default();
    Diagnostic::error("matches-nothing", tr!("`{pattern}` in {setting} matches nothing", pattern, setting))
        .help(tr!("a glob matches the path of a file{example}, or of a source that the bundler has told of", example))
}

pub fn both_spellings(at: Excerpt) -> Diagnostic {
    Diagnostic::error("both-spellings", tr!("{file} has both `subPackages` and `subpackages`", file = at.file))
        .at(at)
        .note(tr!("WeChat would ignore the first, and lose its pages"))
        .help(tr!("merge them under one of the two keys"))
}

pub fn roots_overlap(root: &str, other: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("roots-overlap", tr!("the subpackages {root} and {other} overlap", root, other))
        .at(at)
        .help(tr!("give each a directory of its own"))
}

pub fn main_page_in_subpackage(page: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("main-page-in-subpackage", tr!("the main page {page} lies in the subpackage {root}", page, root))
        .at(at)
        .help(tr!("move the page out of that directory; main pages and tabBar pages cannot be in a subpackage"))
}

fn other_case(similar: &str) -> String {
    tr!("there is {similar}, and WeChat tells the two apart by letter case", similar)
}

pub fn missing_entry(route: &str, similar: Option<&String>, at: Excerpt) -> Diagnostic {
    let missing = Diagnostic::error("missing-entry", tr!("{route} has no script", route)).at(at);
    match similar {
        Some(similar) => missing.help(other_case(similar)),
        None => missing.help(tr!(
            "give the bundler every entry (`vpt entries` lists them), and have it write {route}.js or a manifest",
            route
        )),
    }
}

pub fn undeclared_page(route: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("undeclared-page", tr!("{route} is not one of the app's pages", route))
        .at(at)
        .help(tr!("add it to `pages`, or correct the path"))
}

pub fn missing_named_file(file: &str, similar: Option<&String>, at: Excerpt) -> Diagnostic {
    let missing = Diagnostic::error("missing-file", tr!("WeChat needs {file}, which is missing", file)).at(at);
    match similar {
        Some(similar) => missing.help(other_case(similar)),
        None => missing.help(tr!("correct the path, or copy it into the app before vpt runs")),
    }
}

pub fn missing_component(target: &str, may_be_npm: bool, at: Excerpt) -> Diagnostic {
    let npm =
        if may_be_npm { tr!("; for an npm component, build miniprogram_npm before vpt runs") } else { String::new() };
    Diagnostic::error("missing-component", tr!("the component {target} is missing", target))
        .at(at)
        .help(tr!("correct the path, or copy the component into the output{npm}", npm))
}

pub fn needs_placeholder(root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "needs-placeholder",
        tr!(
            "{file} uses a component of the subpackage {root}, which may not have been downloaded",
            file = at.file,
            root
        ),
    )
    .at(at)
    .help(tr!("give its tag a `componentPlaceholder`, or move the component to the main package"))
}

pub fn placeholder_added(root: &str, at: Excerpt) -> Diagnostic {
    let message = tr!(
        "{file} uses a component of the subpackage {root}, so vpt gives each such tag a placeholder",
        file = at.file,
        root
    );
    Diagnostic::warning("placeholder-added", message)
        .at(at)
        .note(tr!("that shows in its place until the subpackage has been downloaded"))
        .help(tr!("to have it there at once, move the component to the main package"))
}

pub fn not_a_manifest(file: &Path) -> Diagnostic {
    Diagnostic::error(
        "not-a-manifest",
        tr!("{file} is neither Vite's manifest nor esbuild's metafile", file = file.display()),
    )
    .help(tr!("leave out --manifest if the entries have their routes as names; \
         Rspack's output has no static graph and cannot be placed"))
}

pub fn unknown_key(key: &str, similar: Option<&str>, known: &[&str], at: Excerpt) -> Diagnostic {
    let help = similar.map_or_else(
        || tr!("the keys are {known}", known = known.join(", ")),
        |similar| tr!("did you mean `{similar}`?", similar),
    );
    Diagnostic::error("unknown-key", tr!("unknown key `{key}` in {file}", key, file = at.file)).at(at).help(help)
}
