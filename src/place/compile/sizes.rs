//! What each file will weigh once the developer tools have compiled it. Scripts are exempt from that, so theirs is exact.

use super::script::Compiled;
use crate::base::file::File;
use crate::base::ids::{FileId, IdVec};
use crate::base::path;
use crate::graph::{EdgeKind, Graph, Node, Pin, Role};
use crate::input::Project;
use crate::syntax::json::Json;
use crate::syntax::style::{Style, is_preprocessed};

/// How much longer a path may get when a file moves: the way out of one package and into another.
const PATH_SLACK: u64 = 64;

/// What the tools wrap a worklet in: its captured variables, its hash and the path of its source.
const WORKLET_BYTES: u64 = 600;

/// About what the frame of a copy or of a lazy script adds, less the script's name.
const FRAME_BYTES: u64 = 128;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// If neither it nor what it names moves.
    pub at_home: u64,
    /// Wherever it goes.
    pub at_most: u64,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.at_home += other.at_home;
        self.at_most += other.at_most;
    }
}

/// For planning.
pub fn estimate(graph: &Graph<'_>, compiled: &IdVec<FileId, Compiled>) -> IdVec<FileId, Size> {
    let estimate = |(id, node): (FileId, &Node)| {
        let mut holes: Vec<_> = node.edges.iter().filter(|edge| edge.kind.is_written_as_path()).collect();
        holes.dedup_by(|a, b| a.span == b.span && matches!(a.kind, EdgeKind::Asset { .. }));
        let slack: u64 = holes.iter().map(|edge| PATH_SLACK + graph[edge.target].name().len() as u64).sum();
        let Role::Script(script) = &node.role else {
            let at_home = uploaded(graph, id, &node.file);
            return Size { at_home, at_most: at_home + slack };
        };
        let Compiled { code, attached, .. } = &compiled[id];
        let comment = attached.as_ref().map_or(0, |map| map.comment_for(&script.id).len() as u64);
        let rebasing = if script.facts.loose_requires.is_empty() { 0 } else { 4 * PATH_SLACK };
        let frame = if node.is_module() { 0 } else { FRAME_BYTES + script.id.len() as u64 };
        let at_home = uploaded(graph, id, &code.file) + comment;
        Size { at_home, at_most: at_home + slack + rebasing + frame }
    };
    graph.nodes.iter().map(estimate).collect()
}

/// The weight of `file`, which is `node` as vpt has written it.
pub fn uploaded(graph: &Graph<'_>, node: FileId, file: &File) -> u64 {
    let project = graph.project;
    let tools = &project.tools;
    let original = &graph[node];
    let compiled = match &original.role {
        // Lowering to ES5 can double code that is full of classes and async functions.
        Role::Script(script) if script.facts.needs_tools() && tools.transpiles() => {
            return 2 * file.size() + WORKLET_BYTES * script.facts.worklets;
        }
        Role::Asset(_) if !is_uploaded_asset(project, original) => return 0,
        Role::Config(_) => return config_bytes(project, original, file),
        Role::Script(_) | Role::Wxs(_) | Role::Asset(_) => return file.size(),
        Role::Template(template) if tools.is_on("minifyWXML") => template.minified_bytes,
        Role::Template(_) => return file.size(),
        Role::Style(_) if is_preprocessed(original.name()) => preprocessed_bytes(graph, node),
        Role::Style(style) => style_bytes(project, style, original),
    };
    (compiled + file.size()).saturating_sub(original.file.size())
}

fn is_uploaded_asset(project: &Project, asset: &Node) -> bool {
    let is_seen = matches!(asset.pin, Some(Pin::HostPath | Pin::Included));
    let is_dropped = project.tools.drops_unused() && path::extension(asset.name()) == "json" && !is_seen;
    project.tools.uploads(asset.name()) && !is_dropped
}

/// The tools write configuration out again with no white space, and with the whole path of each npm component.
fn config_bytes(project: &Project, config: &Node, file: &File) -> u64 {
    let Some(json) = Json::parse(config.name(), file).ok().filter(|_| project.has_project_file()) else {
        return file.size();
    };
    let used = json.root().get("usingComponents");
    let targets = used.members().into_iter().flatten().filter_map(|(_, target)| target.string().ok());
    let in_npm = targets.filter(|target| !target.starts_with(['.', '/']) && !target.contains("://")).count();
    let way_to_npm = "../".len() * config.name().matches('/').count() + "miniprogram_npm/".len();
    let added = if used.value().is_some() { in_npm * way_to_npm } else { r#","usingComponents":{}"#.len() };
    json.compact_bytes() + added as u64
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
