//! Messages about templates and styles.

use super::{Diagnostic, Excerpt};

pub fn missing_template(file: &str) -> Diagnostic {
    Diagnostic::error("missing-template", format!("{file} is missing"))
        .help("every page needs one; a bundler's output needs the wxml, wxss and json copied in (docs/recipes.md)")
}

pub fn missing_file(target: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("missing-file", format!("{} names `{target}`, which is missing", at.file))
        .at(at)
        .help("correct the path, or take the line out")
}

pub fn rejected_style(what: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("rejected-style", format!("WeChat's wxss compiler rejects {what}, in {}", at.file))
        .at(at)
        .help("write it with plain class and tag selectors, or have a PostCSS plugin rewrite it for Mini Programs")
}
