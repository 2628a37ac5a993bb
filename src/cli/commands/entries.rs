//! `vpt entries`: what a bundler must build.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::base::path;
use crate::input::Project;
use crate::input::tools::Tools;
use crate::place::sources::Sources;
use crate::report;
use crate::store::{self, Cache};

pub fn run(source: &Path) -> Result<()> {
    let whole = store::read_tree(source, &Cache::default())?;
    let tools = Tools::read(&whole, None)?;
    let root = tools.app_root.clone();
    let project = Project::of_sources(whole.subtree(&root), tools, &source.join(&root))?;

    // Bundlers on Windows take `/` too.
    let dir = source.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let entries = Sources::of(project, true).entries.into_iter();
    let map: Value = entries
        .map(|(route, script)| (route, path::under(dir.trim_end_matches('/'), &path::under(&root, &script))))
        .collect();
    report::print(&format!("{map:#}\n"))
}
