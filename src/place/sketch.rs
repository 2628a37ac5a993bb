//! A plan that only serves to decide how webpack's shared chunks are divided need not minify them. They are most of a
//! framework's build, and their own size is near enough.

use super::settings::Settings;
use crate::base::ids::FileId;
use crate::graph::{Graph, Node};

/// A smaller chunk is minified in less time than a second plan takes.
const LEAST_BYTES: u64 = 100_000;

/// The chunks that are likely to be divided.
pub fn chunks(graph: &Graph<'_>, settings: &Settings) -> Vec<FileId> {
    let project = graph.project;
    let bytes = || graph.nodes.values().map(|node| node.file.size()).sum::<u64>();
    let may_gain = !project.app.subpackages.is_empty() || bytes() > settings.main_budget(project.host());
    let minifies = settings.minify.unwrap_or_else(|| project.tools.minifies());
    let has_doubt = graph.scripts().any(|script| graph[script].facts().webpack.doubt.is_some());
    if settings.is_development || !may_gain || !minifies || has_doubt {
        return Vec::new();
    }
    let is_shared = |node: &Node| {
        !node.is_root_script() && !node.facts().webpack.modules.is_empty() && node.file.size() >= LEAST_BYTES
    };
    let of_app = graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs);
    of_app.into_iter().filter(|script| is_shared(&graph[*script])).collect()
}
