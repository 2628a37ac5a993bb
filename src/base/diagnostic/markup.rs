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

pub fn rough_count(sheet: &str, others: usize, reason: &str) -> Diagnostic {
    let sheets = if others == 0 { sheet.to_owned() } else { format!("{sheet} and {others} more") };
    Diagnostic::warning("rough-count", format!("the size of {sheets} is only a rough estimate: {reason}"))
        .note("what mixins and loops write is not counted, so a package may be larger than vpt says")
        .help("see the true sizes in DevTools before you upload")
}

pub fn rejected_style(what: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("rejected-style", format!("WeChat's wxss compiler rejects {what}, in {}", at.file))
        .at(at)
        .help("write it with plain class and tag selectors, or have a PostCSS plugin rewrite it for Mini Programs")
}
