//! `vpt entries`: what a bundler must build.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::base::memo::Memo;
use crate::base::path;
use crate::input::entries::Search;
use crate::input::read_app;
use crate::input::tools::Tools;
use crate::report;

/// Where both exist, the JavaScript was most likely compiled from the TypeScript.
const EXTENSIONS: [&str; 7] = ["ts", "mts", "tsx", "js", "mjs", "jsx", "cjs"];

pub fn run(source: &Path) -> Result<()> {
    let whole = crate::store::read_tree(source, &Memo::default())?;
    let root = Tools::read(&whole, None)?.app_root;
    let tree = whole.subtree(&root);
    let app = read_app(&source.join(&root), &tree)?;
    let script_of = |route: &str| {
        EXTENSIONS.iter().map(|extension| format!("{route}.{extension}")).find(|name| tree.contains_key(name))
    };
    let entries = Search { tree: &tree, app: &app, script_of: &script_of, expects_npm: false }.run()?;
    entries.faults.check()?;

    // Bundlers on Windows take `/` too.
    let dir = source.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let own = entries.by_route.into_iter().filter(|(route, _)| !route.contains("miniprogram_npm/"));
    let map: Value = own
        .map(|(route, entry)| (route, path::under(dir.trim_end_matches('/'), &path::under(&root, &entry.script))))
        .collect();
    report::print(&format!("{map:#}\n"))
}
