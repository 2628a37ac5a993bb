//! Writes each copy of everything but scripts, with its paths leading to where the files now are.

use anyhow::Result;

use super::layout::{Layout, Placed};
use super::written::Written;
use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::path;
use crate::graph::{EdgeKind, Graph, Node};
use crate::place::assign::Artifact;
use crate::place::compile::{self, Compiled, Compiler};
use crate::place::settings::DEFAULT_PLACEHOLDER;
use crate::syntax::json::Editor;

pub fn write(
    compiler: &Compiler<'_>,
    compiled: &IdVec<FileId, Compiled>,
    layout: &Layout,
    written: &mut Written,
) -> Result<()> {
    let graph = &compiler.analysis.graph;
    let moved_templates = graph
        .units
        .values()
        .filter_map(|unit| unit.template)
        .filter(|template| layout.copies_of(Artifact::File(*template)).any(|placed| has_moved(graph, placed)));
    let shown_elsewhere = graph.closure(moved_templates, Node::markup);
    for placed in &layout.placed {
        let file = placed.copy.artifact.file();
        let name = graph[file].name();
        let filled = match &compiled[file] {
            Compiled::Script(_) => continue,
            Compiled::Markup(markup) => {
                let locate = |target| layout.path_from(target, placed.copy.package).as_str();
                markup.fill(compiler, file, placed.path.as_str(), shown_elsewhere.contains(&file), locate)
            }
            Compiled::Plain(plain) => match config(graph, layout, placed)? {
                Some(edited) => compile::config::compile(graph.project, name, edited.finish()),
                None => plain.clone(),
            },
        };
        // A unit that has no JSON gets one only if there is something to declare in it.
        if filled.file.size() > 0 || graph.project.tree.contains_key(name) {
            written.add(graph, placed, filled);
        }
    }
    Ok(())
}

fn has_moved(graph: &Graph<'_>, placed: &Placed) -> bool {
    placed.path.as_str() != graph.host_path(placed.copy.artifact.file())
}

/// The JSON of a unit with its components' new paths. `None` if it needs no change.
pub fn config(graph: &Graph<'_>, layout: &Layout, placed: &Placed) -> Result<Option<Editor>> {
    let file = placed.copy.artifact.file();
    let mut editor = None;
    for edge in &graph[file].edges {
        let EdgeKind::Component { used, can_wait } = edge.kind else { continue };
        let used = &graph.project.entries.uses[used];
        let there = layout.path_from(edge.target, placed.copy.package).as_str();
        let route = path::without_extension(there);
        let is_declared = match used.user == "app" && graph.unit_of(file).is_some_and(|unit| unit.route != "app") {
            true => placed.copy.realm == RealmId::APP && global_route(layout, edge.target).is_some(),
            false => route == used.component && !has_moved(graph, placed),
        };
        if is_declared && !used.is_owed_placeholder {
            continue;
        }
        let editor = match &editor {
            Some(editor) => editor,
            None => editor.insert(Editor::of(graph[file].text())?),
        };
        editor.set(&used.field, format!("/{route}").into());
        let named = graph.placeholders.get(&edge.target).map(String::as_str);
        let waits_now = named.is_some() && can_wait && route != used.component && !used.has_placeholder;
        if let Some(tag) = used.tag.as_ref()
            && (waits_now || used.is_owed_placeholder)
        {
            editor.set(&["componentPlaceholder", tag], named.unwrap_or(DEFAULT_PLACEHOLDER).into());
        }
    }
    Ok(editor)
}

/// The route of a component of app.json, if it is still in main. Else those who render it declare it.
pub fn global_route(layout: &Layout, component: FileId) -> Option<&str> {
    let in_main = layout.copies_of(Artifact::File(component)).find(|placed| placed.copy.package == PackageId::MAIN)?;
    Some(path::without_extension(in_main.path.as_str()))
}
