//! Messages about shrinking, and about images for a CDN.

use std::path::Path;

use super::{Diagnostic, Excerpt, Severity, listed};

/// Why an image cannot go to the CDN.
pub enum Stay {
    Unnamed,
    InSettings(Excerpt),
    Unrewritable(Excerpt),
    Tied,
    Pinned(String),
}

pub fn stays_local(image: &str, reason: &Stay) -> Diagnostic {
    let place = |Excerpt { file, line, column, .. }: &Excerpt| format!("{file}:{line}:{column}");
    let reason = match reason {
        Stay::Unnamed => "no path of it is written in the app".to_owned(),
        Stay::InSettings(at) => format!("{} names it, and needs a local file", place(at)),
        Stay::Unrewritable(at) => format!("the path at {} is computed, or may go to more than an image", place(at)),
        Stay::Tied => "a model or an atlas may name it".to_owned(),
        Stay::Pinned(reason) => reason.clone(),
    };
    Diagnostic::new("stays-local", Severity::Info, format!("{image} does not go to the CDN, since {reason}"))
}

pub fn bad_cdn_base(base: &str) -> Diagnostic {
    Diagnostic::error("bad-cdn", format!("{base:?} cannot be the base of a CDN")).help(
        "give a URL such as https://cdn.example.com/app/, with no query, and with other characters percent-encoded",
    )
}

pub fn cdn_inside(dir: &Path, shipped: &Path) -> Diagnostic {
    let (dir, shipped) = (dir.display(), shipped.display());
    Diagnostic::error("bad-cdn", format!("the images for the CDN would go to {dir}, and so be uploaded with {shipped}"))
        .help("set `cdn.out` to a directory outside that")
}

pub fn cdn_holds_input(dir: &Path, input: &Path) -> Diagnostic {
    Diagnostic::error(
        "bad-cdn",
        format!("the directory for the CDN, {}, holds the input {}", dir.display(), input.display()),
    )
    .help("set `cdn.out` to a directory of its own")
}

pub fn originals_elsewhere(dir: &Path, files: &[&str]) -> Diagnostic {
    Diagnostic::error(
        "originals-elsewhere",
        format!("{} has files that were shrunk, and their originals are gone", dir.display()),
    )
    .note(format!("its record leaves these to the input, where they are missing or have changed:\n{}", listed(files)))
    .help("put the input back as it was, or run `vpt place` on it again with --out")
}

pub fn explained_as_shrunk(count: usize) -> Diagnostic {
    let title = format!("the input no longer has the originals of {count} shrunk files, so this goes by what ships");
    Diagnostic::new("explained-as-shrunk", Severity::Info, title)
}
