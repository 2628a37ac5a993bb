//! Keeps the developer tools from changing what vpt has measured.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use super::written::Contents;
use crate::base::file::File;
use crate::base::path;
use crate::graph::Graph;
use crate::input::tools::{Location, exemption_covers};
use crate::syntax::json::Json;

/// The project file `json` with vpt's scripts exempt from transpiling and minifying, and with the directories that are
/// no part of the app kept out of its upload. `None` if it needs no change.
pub fn edited(graph: &Graph<'_>, contents: &Contents, json: &Json, is_private: bool) -> Result<Option<File>> {
    let tools = &graph.project.tools;
    if tools.file.as_ref().is_none_or(|file| file.location != Location::Inside) {
        return Ok(None);
    }
    let editor = json.edit()?;
    let mut is_changed = false;
    let patterns = if tools.transpiles() || tools.minifies() { exemptions(graph, contents) } else { BTreeSet::new() };
    for list in tools.exemption_lists() {
        let setting = json.root().get("setting").get(list);
        // A key in the private file replaces the same key in the shared one.
        if is_private && setting.value().is_none() {
            continue;
        }
        let present = setting.get("ignore").items()?;
        let present: BTreeSet<_> = present.iter().filter_map(|item| item.as_str()).collect();
        for pattern in patterns.iter().filter(|pattern| !present.contains(pattern.as_str())) {
            editor.push(&["setting", list, "ignore"], pattern.as_str().into());
            is_changed = true;
        }
    }
    let is_exposed = |dir: &&String| graph.project.tree.names_under(dir).any(|file| tools.uploads(file));
    for dir in tools.side_dirs.iter().filter(|dir| !is_private && is_exposed(dir)) {
        editor.push(&["packOptions", "ignore"], json!({ "type": "folder", "value": dir }));
        is_changed = true;
    }
    Ok(is_changed.then(|| editor.finish()))
}

/// Whole directories keep the list the same from build to build. One that would also cover a script that only works
/// once the tools have compiled it, such as a worklet, is listed by what is in it.
fn exemptions(graph: &Graph<'_>, contents: &Contents) -> BTreeSet<String> {
    let scripts = contents.values().flatten().filter(|file| file.name.as_str().ends_with(".js"));
    let (compiled, exempt): (Vec<_>, Vec<_>) =
        scripts.partition(|file| file.node.is_some_and(|node| graph[node].facts().needs_tools()));
    let pattern = |script: &str| {
        let mut dirs: Vec<_> = path::ancestors(script).filter(|dir| !dir.is_empty() && !dir.starts_with('.')).collect();
        dirs.reverse();
        let is_safe = |pattern: &String| !compiled.iter().any(|file| exemption_covers(pattern, file.name.as_str()));
        dirs.into_iter().map(|dir| format!("{dir}/*")).find(is_safe).unwrap_or_else(|| script.to_owned())
    };
    exempt.into_iter().map(|file| pattern(file.name.as_str())).collect()
}
