//! The scripts that end up in one of the user's subpackages, and so are no burden on main.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::FileId;
use crate::graph::Graph;
use crate::host;
use crate::input::Project;
use crate::input::app::Subpackage;
use crate::input::entries::EntryKind;

/// The scripts of each subpackage that is not near its limit. `entries` are those that the host runs.
pub fn with_room(graph: &Graph<'_>, entries: &[FileId]) -> FxHashSet<FileId> {
    let Project { app, tree, tools, .. } = graph.project;
    let owners = owners(graph, entries);
    // These sizes are before minifying, which errs towards splitting.
    let mut bytes: FxHashMap<&str, u64> = FxHashMap::default();
    for Subpackage { root, .. } in &app.subpackages {
        bytes.insert(
            root,
            tree.names_under(root).filter(|name| tools.uploads(name)).map(|name| tree[name].size()).sum(),
        );
    }
    for (script, root) in owners.iter().filter(|(script, _)| root_of(graph, **script).is_empty()) {
        bytes.entry(root).and_modify(|bytes| *bytes += graph[*script].file.size());
    }
    let mark = tools.host.subpackage_limit.map_or(u64::MAX, |limit| host::near_limit_mark(limit, 0));
    let has_room = |root: &str| bytes.get(root).is_some_and(|bytes| *bytes <= mark);
    owners.into_iter().filter(|(_, root)| has_room(root)).map(|(script, _)| script).collect()
}

/// The root of the package that `script` lies in. Main's is empty.
pub fn root_of<'a>(graph: &Graph<'a>, script: FileId) -> &'a str {
    graph.project.app.subpackage_of(graph[script].name()).map_or("", |subpackage| &subpackage.root)
}

/// For each script of startup code, the subpackage that holds it or is its only user, or else main.
fn owners<'a>(graph: &Graph<'a>, entries: &[FileId]) -> FxHashMap<FileId, &'a str> {
    let mut starts: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for &script in entries {
        let root = root_of(graph, script);
        // A component of main goes where its users are.
        if !root.is_empty() || graph.entry_kind(script) != Some(EntryKind::Component) {
            starts.entry(root).or_default().push(script);
        }
    }
    let mut owners = FxHashMap::default();
    for (root, starts) in starts {
        for script in graph.closure(starts, |node| node.synchronous_needs().chain(node.components())) {
            let home = root_of(graph, script);
            owners.entry(script).and_modify(|owner| *owner = home).or_insert(if home.is_empty() { root } else { home });
        }
    }
    owners
}
