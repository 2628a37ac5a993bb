//! What a style weighs in the upload.

use super::Weighed;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node, Role};
use crate::input::Project;
use crate::syntax::style::{Style, is_preprocessed};

pub fn compile(graph: &Graph<'_>, sheet: FileId, style: &Style) -> Weighed {
    let node = &graph[sheet];
    let bytes = if is_preprocessed(node.name()) {
        preprocessed_bytes(graph, sheet)
    } else {
        style_bytes(graph.project, style, node)
    };
    Weighed { file: node.file.clone(), bytes }
}

fn style_bytes(project: &Project, style: &Style, node: &Node) -> u64 {
    let is_processed = project.tools.is_on("minifyWXSS") || project.tools.is_on("postcss");
    if is_processed { style.minified_bytes + style.prefix_bytes } else { node.file.size() }
}

/// Less and Sass write nested selectors out and copy in what they import. Mixins and loops are not counted.
fn preprocessed_bytes(graph: &Graph<'_>, node: FileId) -> u64 {
    let common = graph.file(&graph.project.tools.common_style(path::extension(graph[node].name())));
    let copied = graph.closure([node].into_iter().chain(common), |file| {
        file.markup().filter(|imported| is_preprocessed(graph[*imported].name()))
    });
    let bytes = |file: FileId| match &graph[file].role {
        Role::Style(style) => style_bytes(graph.project, style, &graph[file]).saturating_add(style.nesting_bytes),
        _ => 0,
    };
    copied.into_iter().map(bytes).fold(0, u64::saturating_add).min(u32::MAX.into())
}
