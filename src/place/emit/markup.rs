//! Writes each copy of everything but scripts, with its paths leading to where the files now are.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::layout::{Layout, Placed};
use super::written::Written;
use crate::base::file::File;
use crate::base::ids::{FileId, PackageId, RealmId};
use crate::base::path;
use crate::base::search::Found;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Graph, Node, Role};
use crate::place::assign::Artifact;
use crate::place::settings::DEFAULT_PLACEHOLDER;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;
use crate::syntax::json::Editor;
use crate::syntax::style::is_preprocessed;

pub fn write(graph: &Graph<'_>, layout: &Layout, written: &mut Written) -> Result<()> {
    let moved_templates = graph
        .units
        .values()
        .filter_map(|unit| unit.template)
        .filter(|template| layout.copies_of(Artifact::File(*template)).any(|placed| has_moved(graph, placed)));
    let shown_elsewhere = graph.closure(moved_templates, Node::markup);
    for placed in &layout.placed {
        let node = &graph[placed.copy.artifact.file()];
        let file = match &node.role {
            Role::Script(_) => continue,
            Role::Config(_) => config(graph, layout, placed)?.map(Editor::finish),
            Role::Asset(_) => None,
            Role::Template(_) | Role::Style(_) | Role::Wxs(_) => rewritten(graph, layout, placed, &shown_elsewhere),
        };
        // A unit that has no JSON gets one only if there is something to declare in it.
        if file.is_some() || graph.project.tree.contains_key(node.name()) {
            written.add(graph, placed, file.unwrap_or_else(|| node.file.clone()));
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
        if let Some(tag) = used.tag.as_ref().filter(|_| waits_now || used.is_owed_placeholder) {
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

/// `shown_elsewhere` are the templates that a unit shows from another directory than before.
fn rewritten(graph: &Graph<'_>, layout: &Layout, placed: &Placed, shown_elsewhere: &Found<FileId>) -> Option<File> {
    let file = placed.copy.artifact.file();
    let node = &graph[file];
    let here = placed.path.as_str();
    let mut edits = Edits::default();
    let mut done = FxHashSet::<Span>::default();
    for Edge { kind, target, span } in &node.edges {
        let there = layout.path_from(*target, placed.copy.package).as_str();
        let was = graph[*target].name();
        let written = span.text(node.text());
        match kind {
            // Imports come first, so that the user's own rules win.
            EdgeKind::Sheet => edits.insert(0, format!("@import {};\n", quote(&path::specifier(here, there)))),
            EdgeKind::Markup if written.starts_with('/') && there == was => {}
            EdgeKind::Markup if here == node.name() && there == was => {}
            EdgeKind::Markup => {
                // A wxss file names what Less or Sass becomes.
                let is_compiled = is_preprocessed(there) && (written.ends_with(".wxss") || !is_preprocessed(here));
                let there = if is_compiled { path::with_extension(there, "wxss") } else { there.to_owned() };
                edits.replace(*span, path::specifier(here, &there));
            }
            EdgeKind::Asset { depth } => {
                let is_base_new = shown_elsewhere.contains(&file) || path::dir_of(here) != path::dir_of(node.name());
                if (there != was || (is_base_new && !written.starts_with('/'))) && done.insert(*span) {
                    edits.replace(*span, path::directory_url(there, *depth));
                }
            }
            _ => {}
        }
    }
    if let Role::Style(style) = &node.role {
        let is_of_bundler = path::extension(node.name()) == "css";
        style.map_comment.filter(|_| is_of_bundler).into_iter().for_each(|comment| edits.replace(comment, ""));
    }
    (!edits.is_empty()).then(|| File::new(edits.apply(node.text()).text))
}
