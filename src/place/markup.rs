//! The paths that wxml, wxss and wxs files name.

use std::sync::LazyLock;

use regex::Regex;

use crate::js::Span;
use crate::js::edit::Edits;
use crate::path;
use crate::store::{File, Tree};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

/// In each pattern, whichever group matched is the path.
static WXML: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u:\s)(?:src|poster)(?-u:\s)*=(?-u:\s)*(?:"([^"]*)"|'([^']*)')|require\((?-u:\s)*["']([^"']*)["']"#)
});
static WXSS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"@import(?-u:\s)*["']([^"']*)["']|url\((?-u:\s)*["']?([^"')]*)"#));
static WXS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"require\((?-u:\s)*["']([^"']*)["']"#));

/// A string in code that looks like a relative path to an asset.
static RELATIVE_ASSET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["'`]\.\.?/[^"'`]*\.(?i-u:png|jpe?g|gif|svg|webp|mp[34]|wav|aac|m4a|ogg)["'`]"#));

pub struct Link {
    span: Span,
    /// From the root. It may hold a `{{binding}}`, or name no file.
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
    let pattern = match extension {
        "wxml" => &WXML,
        "wxs" => &WXS,
        _ => &WXSS,
    };
    let found = pattern.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
    let local = found.filter(|found| {
        !found.is_empty()
            && !found.as_str().contains(':')
            && !["{{", "//", "#"].iter().any(|start| found.as_str().starts_with(start))
    });
    let link = |found: regex::Match<'_>| {
        let target = path::join(path::dir_of(name), found.as_str().trim())?;
        let completed = [extension, "wxs"]
            .map(|extension| format!("{target}.{extension}"))
            .into_iter()
            .find(|name| tree.contains_key(name));
        let target = completed.filter(|_| !tree.contains_key(&target)).unwrap_or(target);
        Some(Link { span: Span::new(found.start() as u32, found.end() as u32), target })
    };
    local.filter_map(link).collect()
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
