//! Messages of `vpt verify`.

use std::path::Path;

use super::Diagnostic;

pub fn needs_node() -> Diagnostic {
    Diagnostic::error(
        "verify-needs-node",
        tr!("`vpt verify` runs the app with Node, so it comes with vpt's npm package"),
    )
    .help(tr!("run `npm install --save-dev vpt` in your project, and then `npx vpt verify`"))
}

pub fn no_start(cause: &std::io::Error) -> Diagnostic {
    Diagnostic::error("verify-needs-node", tr!("Node does not start: {cause}", cause)).help(tr!("install vpt again"))
}

pub fn not_placed(dir: &Path) -> Diagnostic {
    Diagnostic::error(
        "not-placed",
        tr!("{dir} has no record of `vpt place`, and so none of its input", dir = dir.display()),
    )
    .help(tr!("name both directories, as in `vpt verify . dist`"))
}

pub fn no_pages() -> Diagnostic {
    Diagnostic::error("verify-game", tr!("`vpt verify` opens pages, and a Mini Game has none"))
        .help(tr!("play the output in DevTools"))
}

pub fn moves_unknown(cause: &anyhow::Error) -> Diagnostic {
    Diagnostic::warning(
        "moves-unknown",
        tr!("the input cannot be placed as it was, so no move can be named as a cause"),
    )
    .note(cause.to_string())
    .help(tr!("place it again"))
}
