//! Keeps the developer tools from changing what vpt has measured.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::written::{Contents, Shipped};
use crate::base::file::File;
use crate::base::path;
use crate::graph::Graph;
use crate::input::tools::exemption_covers;
use crate::place::Settings;
use crate::syntax::json::{Editor, Json};

/// The project file with the scripts that vpt has finished exempt from transpiling and minifying, and with the
/// directories that are no part of the app kept out of its upload. `None` if it needs no change, or is not vpt's to edit.
pub fn edited(graph: &Graph<'_>, contents: &Contents, settings: &Settings) -> Result<Option<File>> {
    let tools = &graph.project.tools;
    let (Some(file), true) = (&tools.file, tools.is_editable()) else { return Ok(None) };
    let json = &file.json;
    let editor = json.edit()?;
    let scripts = contents.values().flatten().filter(|file| file.name.as_str().ends_with(".js"));
    let (for_tools, finished): (Vec<_>, Vec<_>) = scripts.partition(|file| is_for_tools(graph, file));
    let mut is_changed = false;
    if tools.transpiles() || tools.minifies() {
        let for_tools: Vec<_> = for_tools.iter().map(|file| file.name.as_str()).collect();
        let patterns = exemptions(&finished, &for_tools);
        for list in tools.exemption_lists() {
            is_changed |= write_list(json, &editor, list, &patterns, &for_tools)?;
        }
    }
    if let Some(minify) = settings.minify.filter(|minify| *minify != tools.minifies() && !for_tools.is_empty()) {
        editor.set(&["setting", "minified"], minify.into());
        is_changed = true;
    }
    let is_exposed = |dir: &&String| graph.project.tree.names_under(dir).any(|file| tools.uploads(file));
    for dir in tools.side_dirs.iter().filter(is_exposed) {
        editor.push(&["packOptions", "ignore"], json!({ "type": "folder", "value": dir }));
        is_changed = true;
    }
    Ok(is_changed.then(|| editor.finish()))
}

/// Whether `file` is a script that the tools have yet to compile.
pub fn is_for_tools(graph: &Graph<'_>, file: &Shipped) -> bool {
    let script = file.node.and_then(|node| graph[node].as_script());
    script.is_some_and(|script| script.facts.maker.is_left_to_tools || script.facts.maker.worklets > 0)
}

/// Whole directories keep the list the same from build to build. One that would also cover a script that the tools must
/// compile is listed by what is in it.
fn exemptions(finished: &[&Shipped], for_tools: &[&str]) -> BTreeSet<String> {
    let all_paths = for_tools.join("\n");
    let mut is_safe = FxHashMap::default();
    let mut patterns = BTreeSet::new();
    for script in finished.iter().map(|file| file.name.as_str()) {
        let dirs: Vec<_> = path::ancestors(script).filter(|dir| !dir.is_empty() && !dir.starts_with('.')).collect();
        let covers_none = |dir: &str| !exemption_covers(&format!("{dir}/*"), &all_paths);
        let dir = dirs.into_iter().rev().find(|dir| *is_safe.entry(*dir).or_insert_with(|| covers_none(dir)));
        patterns.insert(dir.map_or_else(|| script.to_owned(), |dir| format!("{dir}/*")));
    }
    patterns
}

/// Returns whether the list has changed. A script that moves may come under one of the user's patterns, which then goes.
fn write_list(
    json: &Json,
    editor: &Editor,
    list: &str,
    patterns: &BTreeSet<String>,
    for_tools: &[&str],
) -> Result<bool> {
    let present = json.root().get("setting").get(list).get("ignore").items()?;
    let present = present.iter().filter_map(|item| item.as_str());
    let (harmful, kept): (BTreeSet<_>, BTreeSet<_>) =
        present.partition(|pattern| for_tools.iter().any(|script| exemption_covers(pattern, script)));
    let key = ["setting", list, "ignore"];
    editor.retain(&key, |pattern: &Value| pattern.as_str().is_none_or(|pattern| !harmful.contains(pattern)));
    let added: Vec<_> = patterns.iter().filter(|pattern| !kept.contains(pattern.as_str())).collect();
    for pattern in &added {
        editor.push(&key, pattern.as_str().into());
    }
    Ok(!harmful.is_empty() || !added.is_empty())
}
