//! What holds a file in a package, apart from the paths that name it: `keepInMain`, and a subpackage's plugins.

use super::model::Graph;
use super::node::{Node, Role};
use super::reasons::Pin;
use crate::base::diagnostic::{Diagnostic, closest, project};
use crate::base::glob::Glob;
use crate::base::ids::FileId;
use crate::base::path;

/// A glob may name a file, a directory or a route. Each must name one at least.
pub fn keep_in_main(graph: &mut Graph<'_>, patterns: &[String]) -> Result<(), Diagnostic> {
    let project = graph.project;
    for glob in Glob::all(patterns)? {
        let kept: Vec<_> = graph.nodes.ids().filter(|file| graph.is_named_by(*file, &glob)).collect();
        if kept.is_empty() && !project.tree.keys().any(|file| glob.matches_file(file)) {
            let similar = closest(&glob.pattern, project.tree.keys().map(String::as_str));
            return Err(project::matches_nothing("`keepInMain`", &glob.pattern, similar));
        }
        for file in kept {
            if !graph[file].is_unnamed || !project.class(graph[file].name()).is_tooling() {
                graph.pin(file, Pin::Kept);
            }
        }
    }
    Ok(())
}

pub fn find_plugin_users(graph: &mut Graph<'_>) {
    let app = &graph.project.app;
    for subpackage in &app.subpackages {
        let libraries: Vec<_> = app.extended_in(&subpackage.root).collect();
        if libraries.is_empty() && subpackage.plugins.is_empty() {
            continue;
        }
        for (id, node) in graph.nodes.iter() {
            let uses_library =
                path::is_inside(node.name(), &subpackage.root) && libraries.iter().any(|name| node.file.contains(name));
            if uses_library || subpackage.plugins.iter().any(|plugin| uses_plugin(node, plugin)) {
                graph.plugin_users.entry(id).or_insert(&subpackage.root);
            }
        }
    }
}

impl Graph<'_> {
    pub fn is_named_by(&self, file: FileId, glob: &Glob) -> bool {
        glob.matches_file(self[file].name()) || glob.matches_file(&self.host_path(file))
    }

    pub fn users_of_plugin(&self, plugin: &str) -> impl Iterator<Item = FileId> {
        self.nodes.ids().filter(move |file| uses_plugin(&self[*file], plugin))
    }
}

/// A script may keep the name in a constant, so any string will do.
fn uses_plugin(node: &Node, plugin: &str) -> bool {
    let has_name = || ['"', '\'', '`'].iter().any(|quote| node.file.contains(&format!("{quote}{plugin}{quote}")));
    match node.role {
        Role::Script(_) => node.file.contains("requirePlugin") && has_name(),
        Role::Config(_) => node.unit.is_some() && node.file.contains(&format!("plugin://{plugin}/")),
        _ => false,
    }
}
