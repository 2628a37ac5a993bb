//! Messages about templates and styles.

use super::{Diagnostic, Excerpt};

pub fn missing_template(file: &str) -> Diagnostic {
    Diagnostic::error("missing-template", tr!("{file} is missing", file))
        .help(tr!("every page needs one; a bundler's output needs the wxml, wxss and json copied in (docs/recipes.md)"))
}

pub fn missing_file(target: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("missing-file", tr!("{file} names `{target}`, which is missing", file = at.file, target))
        .at(at)
        .help(tr!("correct the path, or take the line out"))
}

pub fn rough_count(sheet: &str, others: usize, reason: &str) -> Diagnostic {
    let sheets =
        if others == 0 { sheet.to_owned() } else { tr!("{first} and {count} more", first = sheet, count = others) };
    Diagnostic::warning("rough-count", tr!("the size of {sheets} is only a rough estimate: {reason}", sheets, reason))
        .note(tr!("what mixins and loops write is not counted, so a package may be larger than vpt says"))
        .help(tr!("see the true sizes in DevTools before you upload"))
}

/// What WeChat's wxss compiler does not take.
#[derive(Clone, Copy)]
pub enum Rejected {
    Universal,
    Nesting,
    Escape,
    AtRule(&'static str),
}

pub fn rejected_style(rejected: Rejected, at: Excerpt) -> Diagnostic {
    let what = match rejected {
        Rejected::Universal => tr!("the selector `*`"),
        Rejected::Nesting => tr!("nesting with `&`"),
        Rejected::Escape => tr!("an escaped name"),
        Rejected::AtRule(name) => name.to_owned(),
    };
    Diagnostic::error("rejected-style", tr!("WeChat's wxss compiler rejects {what}, in {file}", what, file = at.file))
        .at(at)
        .help(tr!("write it with plain class and tag selectors, or have a PostCSS plugin rewrite it for Mini Programs"))
}
