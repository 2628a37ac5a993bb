//! The paths that wxml, wxss and wxs files name.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::syntax::js::edit::Edits;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

/// The built-in tags that load a file. What a custom component does with its `src` is its own affair.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"<(?:import|include|wxs|image|cover-image|audio|video)(?-u:\s)(?:"[^"]*"|'[^']*'|[^"'>])*>"#)
});

/// In each of these, whichever group matched is the path.
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u:\s)(?:src|poster)(?-u:\s)*=(?-u:\s)*(?:"([^"]*)"|'([^']*)')"#));
static WXSS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"@import(?-u:\s)*["']([^"']*)["']|url\((?-u:\s)*["']?([^"')]*)"#));
static WXS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"require\((?-u:\s)*["']([^"']*)["']"#));

/// A string in code that looks like a relative path to an asset.
static RELATIVE_ASSET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["'`]\.\.?/[^"'`]*\.(?i-u:png|jpe?g|gif|svg|webp|mp[34]|wav|aac|m4a|ogg)["'`]"#));

pub struct Link {
    span: Span,
    /// From the root. It may name no file, as when a `{{binding}}` follows.
    pub target: String,
}

pub fn is_markup(file: &str) -> bool {
    matches!(path::extension(file), "wxml" | "wxss" | "wxs")
}

/// Whether `code` makes paths at run time that are relative to where it lies.
pub fn computes_relative_paths(name: &str, code: &str) -> bool {
    match path::extension(name) {
        "wxml" => code
            .split("{{")
            .skip(1)
            .any(|binding| RELATIVE_ASSET.is_match(binding.split("}}").next().unwrap_or_default())),
        "wxss" => false,
        _ => RELATIVE_ASSET.is_match(code),
    }
}

pub fn links(tree: &Tree, name: &str, file: &File) -> Vec<Link> {
    let (extension, text) = (path::extension(name), file.text(name).unwrap_or_default());
    let paths = |pattern: &Regex, within: Span| -> Vec<Span> {
        let found =
            pattern.captures_iter(within.text(text)).filter_map(|groups| groups.iter().skip(1).flatten().next());
        found.map(|found| Span::new(within.start + found.start() as u32, within.start + found.end() as u32)).collect()
    };
    let mut spans = paths(if matches!(extension, "wxml" | "wxs") { &WXS } else { &WXSS }, Span::whole(text));
    for tag in TAG.find_iter(text).filter(|_| extension == "wxml") {
        spans.extend(paths(&ATTRIBUTE, Span::new(tag.start() as u32, tag.end() as u32)));
    }
    let link = |span: Span| {
        let known = span.text(text).split("{{").next().unwrap_or_default();
        if known.is_empty() || known.contains(':') || known.starts_with("//") || known.starts_with('#') {
            return None;
        }
        // Before a binding, only the directory is known.
        let known = if known.len() < span.size() as usize { known.rsplit_once('/')?.0 } else { known };
        let target = path::join(path::dir_of(name), known.trim())?;
        let completed = [extension, "wxs"]
            .map(|extension| format!("{target}.{extension}"))
            .into_iter()
            .find(|name| tree.contains_key(name));
        let target = completed.filter(|_| !tree.contains_key(&target)).unwrap_or(target);
        Some(Link { span: Span::new(span.start, span.start + known.len() as u32), target })
    };
    spans.into_iter().filter_map(link).collect()
}

/// The file as it must read at `new_name`. `moved` gives the new path of a file that moves too.
pub fn rebased(tree: &Tree, name: &str, new_name: &str, moved: impl Fn(&str) -> Option<String>) -> File {
    let file = &tree[name];
    let mut edits = Edits::default();
    let text = file.text(name).unwrap_or_default();
    for Link { span, target } in links(tree, name, file) {
        let new_target = moved(&target);
        let stays_right = span.text(text).starts_with('/') || path::dir_of(name) == path::dir_of(new_name);
        if new_target.is_some() || !stays_right {
            edits.replace(span, path::specifier(new_name, &new_target.unwrap_or(target)));
        }
    }
    if edits.is_empty() { file.clone() } else { File::new(edits.apply(text).text) }
}
