//! What a style weighs in the upload. Less and Sass ship as they are, and are compiled here only to be counted.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::preprocessor::Request;
use super::{CompileCache, Weighed};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::Found;
use crate::graph::{EdgeKind, Graph, Node, Overlay, Role};
use crate::input::Project;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;
use crate::syntax::style::{Style, is_preprocessed};

/// Also returns why the weight is only rough, if it is.
pub fn compile(
    graph: &Graph<'_>,
    sheet: FileId,
    style: &Style,
    overlay: &Overlay,
    cache: &CompileCache,
) -> (Weighed, Option<String>) {
    let node = &graph[sheet];
    let file = cache.overlaid(node, overlay, Edits::default());
    let (bytes, why_rough) = if !is_preprocessed(node.name()) {
        let is_recounted = file.hash != node.file.hash && graph.project.tools.minifies_styles();
        let parse = || Arc::new(Style::parse(node.name(), file.text("").expect("it was made from text")));
        let anew = is_recounted.then(|| cache.recounts.get((node.name(), file.hash), parse));
        (style_bytes(graph.project, anew.as_deref().unwrap_or(style), file.size()), None)
    } else if graph.project.tools.drops_unused() && !becomes_wxss(graph, sheet) {
        (0, None)
    } else {
        let compiled = compiled_bytes(graph, sheet, cache);
        let bytes = compiled.clone().unwrap_or_else(|_| rough_bytes(graph, sheet));
        // What has shrunk may lie in a mixin, and so not be in these bytes.
        let saved = node.file.size().saturating_sub(file.size());
        (if style.mixin_bytes < saved { bytes.saturating_sub(saved) } else { bytes }, compiled.err())
    };
    (Weighed { file, bytes }, why_rough)
}

fn style_bytes(project: &Project, style: &Style, written_bytes: u64) -> u64 {
    if project.tools.minifies_styles() {
        (style.minified_bytes + style.prefix_bytes).saturating_sub(style.joined_bytes)
    } else {
        written_bytes
    }
}

/// Whether the app uses what the tools make of `sheet` by itself, and not only as a part of others.
fn becomes_wxss(graph: &Graph<'_>, sheet: FileId) -> bool {
    let names_wxss = |node: &Node| {
        let mut imports = node.edges.iter().filter(|edge| edge.target == sheet);
        imports.any(|edge| !is_preprocessed(node.name()) || edge.span.text(node.text()).ends_with(".wxss"))
    };
    graph[sheet].unit.is_some()
        || graph.project.tools.includes(graph[sheet].name())
        || graph.nodes.values().any(names_wxss)
}

fn compiled_bytes(graph: &Graph<'_>, sheet: FileId, cache: &CompileCache) -> Result<u64, String> {
    let project = graph.project;
    let entry = graph[sheet].name();
    let common = common_of(graph, sheet);
    let sources = sources_of(graph, [sheet].into_iter().chain(common));
    let embedded = embedded_in(graph, sheet, &sources);
    let texts: BTreeMap<_, _> =
        sources.iter().map(|source| (graph[*source].name(), for_compiler(graph, *source, sheet, common))).collect();
    let variables = project.tools.less_variables();
    let hashes: Vec<_> = embedded.iter().map(|(name, file)| (name, file.hash)).collect();
    cache.styles.get((entry, &texts, hashes, &variables, project.tools.minifies_styles()), || {
        let mut request = Request { entry: entry.to_owned(), files: BTreeMap::new(), variables: variables.clone() };
        texts.iter().for_each(|(name, text)| request.add(name, text.as_bytes()));
        embedded.iter().for_each(|(name, file)| request.add(name, file.bytes()));
        let css = cache.preprocessors.compile(&request)?;
        Ok(style_bytes(project, &Style::parse("compiled.wxss", &css), css.len() as u64))
    })
}

/// The file that the tools bring into `sheet`.
fn common_of(graph: &Graph<'_>, sheet: FileId) -> Option<FileId> {
    let Project { tree, tools, .. } = graph.project;
    let name = graph[sheet].name();
    let common = tools.common_style(tree, path::extension(name))?;
    let is_spared = name == common || matches!(name, "app.less" | "global.scss" | "global.sass");
    if is_spared { None } else { graph.file(common) }
}

fn style_of<'g>(graph: &'g Graph<'_>, file: FileId) -> Option<&'g Style> {
    if let Role::Style(style) = &graph[file].role { Some(style) } else { None }
}

/// `roots`, and the sheets that they may import.
fn sources_of(graph: &Graph<'_>, roots: impl Iterator<Item = FileId>) -> Found<FileId> {
    let mut sources = graph.closure(roots, Node::markup);
    let has_unfollowed = |file: &FileId| {
        let followed = graph[*file].markup().count();
        style_of(graph, *file).is_some_and(|style| style.has_unread_import || style.references.links.len() > followed)
    };
    if sources.iter().any(has_unfollowed) {
        sources.extend(graph.nodes.ids().filter(|file| is_preprocessed(graph[*file].name())));
    }
    sources
}

/// Less reads their paths from the file that holds the call, or from `sheet`.
fn embedded_in<'g>(graph: &'g Graph<'_>, sheet: FileId, sources: &Found<FileId>) -> BTreeMap<&'g String, &'g File> {
    let mut embedded = BTreeMap::new();
    for source in sources {
        let dirs = [path::dir_of(graph[*source].name()), path::dir_of(graph[sheet].name()), ""];
        for written in style_of(graph, *source).into_iter().flat_map(|style| &style.embedded) {
            embedded
                .extend(dirs.iter().filter_map(|dir| graph.project.tree.get_key_value(&path::join_url(dir, written))));
        }
    }
    embedded
}

/// The text of `source` while `sheet` is compiled. Its imports name their files in full, since grass does not find all
/// that Sass finds.
fn for_compiler(graph: &Graph<'_>, source: FileId, sheet: FileId, common: Option<FileId>) -> String {
    let node = &graph[source];
    let mut edits = Edits::default();
    if let Some(common) = common
        && source == sheet
    {
        let rule = if node.name().ends_with(".less") { "@import (optional, reference)" } else { "@use" };
        edits.insert(0, format!("{rule} {};", quote(&format!("/{}", graph[common].name()))));
    }
    for edge in node.edges.iter().filter(|edge| edge.kind == EdgeKind::Markup) {
        let target = graph[edge.target].name();
        // The name of an index would become the namespace of a `@use`.
        let is_index = path::without_extension(target).ends_with("index");
        match edge.span.text(node.text()).strip_suffix(".wxss") {
            // The tools have the compiler leave such an import in place, as it does one of CSS.
            Some(stem) if source == sheet => edits.replace(edge.span, format!("{stem}_.css")),
            None if is_preprocessed(target) && !is_index => edits.replace(edge.span, format!("/{target}")),
            _ => {}
        }
    }
    edits.apply(node.text()).text
}

/// With nested selectors written out and imports copied in. Mixins and loops are not counted.
fn rough_bytes(graph: &Graph<'_>, sheet: FileId) -> u64 {
    let copied =
        graph.closure([sheet], |file| file.markup().filter(|imported| is_preprocessed(graph[*imported].name())));
    let bytes = |file: FileId| {
        let style = style_of(graph, file)?;
        let rules = style_bytes(graph.project, style, graph[file].file.size());
        Some(rules.saturating_add(style.nesting_bytes).saturating_sub(style.mixin_bytes))
    };
    copied.into_iter().filter_map(bytes).fold(0, u64::saturating_add).min(u32::MAX.into())
}
