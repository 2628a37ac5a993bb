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
        Stay::Unnamed => tr!("no path of it is written in the app"),
        Stay::InSettings(at) => tr!("{place} names it, and needs a local file", place = place(at)),
        Stay::Unrewritable(at) => {
            tr!("the path at {place} is computed, or may go to more than an image", place = place(at))
        }
        Stay::Tied => tr!("a model or an atlas may name it"),
        Stay::Pinned(reason) => reason.clone(),
    };
    Diagnostic::new("stays-local", Severity::Info, tr!("{image} does not go to the CDN, since {reason}", image, reason))
}

pub fn bad_cdn_base(base: &str) -> Diagnostic {
    Diagnostic::error("bad-cdn", tr!("{base} cannot be the base of a CDN", base = format!("{base:?}"))).help(tr!(
        "give a URL such as https://cdn.example.com/app/, with no query, and with other characters percent-encoded"
    ))
}

pub fn cdn_inside(dir: &Path, shipped: &Path) -> Diagnostic {
    let (dir, shipped) = (dir.display(), shipped.display());
    Diagnostic::error(
        "bad-cdn",
        tr!("the images for the CDN would go to {dir}, and so be uploaded with {shipped}", dir, shipped),
    )
    .help(tr!("set `cdn.out` to a directory outside that"))
}

pub fn cdn_holds_input(dir: &Path, input: &Path) -> Diagnostic {
    Diagnostic::error(
        "bad-cdn",
        tr!("the directory for the CDN, {dir}, holds the input {input}", dir = dir.display(), input = input.display()),
    )
    .help(tr!("set `cdn.out` to a directory of its own"))
}

pub fn originals_elsewhere(dir: &Path, files: &[&str]) -> Diagnostic {
    Diagnostic::error(
        "originals-elsewhere",
        tr!("{dir} has files that were shrunk, and their originals are gone", dir = dir.display()),
    )
    .note(tr!(
        "its record leaves these to the input, where they are missing or have changed:\n{list}",
        list = listed(files)
    ))
    .help(tr!("put the input back as it was, or run `vpt place` on it again with --out"))
}

pub fn explained_as_shrunk(count: usize) -> Diagnostic {
    let title = tr!("the input no longer has the originals of {count} shrunk files, so this goes by what ships", count);
    Diagnostic::new("explained-as-shrunk", Severity::Info, title)
}
