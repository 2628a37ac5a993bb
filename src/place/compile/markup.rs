//! Templates, styles and wxs: text with a hole for each path in it.

use rustc_hash::FxHashSet;

use super::{CompileCache, Compiler, Weighed};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Node, Overlay, Role};
use crate::input::marks::MARKER;
use crate::syntax::js::edit::Edits;
use crate::syntax::style::minify::minify;
use crate::syntax::style::{import_of, is_preprocessed};
use crate::syntax::template;

/// Its holes are the edges of its node.
pub struct Markup {
    pub body: Weighed,
    /// Why the weight of a Less or Sass file is only an estimate.
    pub why_rough: Option<String>,
    /// A bundler's sheet names a source map, which does not ship.
    pub(super) map_comment: Option<Span>,
}

impl Markup {
    pub fn new(node: &Node, body: Weighed) -> Self {
        let map_comment = match &node.role {
            Role::Style(style) if node.name().ends_with(".css") => style.map_comment,
            _ => None,
        };
        Self { body, why_rough: None, map_comment }
    }

    /// `file` for the path `here`. `is_shown_elsewhere` if a unit renders it from another directory than before.
    pub fn fill<'a>(
        &self,
        Compiler { analysis, cache, .. }: &Compiler<'_>,
        file: FileId,
        here: &str,
        is_shown_elsewhere: bool,
        locate: impl Fn(FileId) -> &'a str,
    ) -> Weighed {
        let graph = &analysis.graph;
        let node = &graph[file];
        let is_base_new = is_shown_elsewhere || path::dir_of(here) != path::dir_of(node.name());
        let mut edits = Edits::default();
        let mut done = FxHashSet::<Span>::default();
        for Edge { kind, target, span } in &node.edges {
            let there = locate(*target);
            let has_stayed = there == graph[*target].name();
            let written = span.text(node.text());
            match kind {
                // Imports come first, so that the user's own rules win.
                EdgeKind::Sheet => edits.insert(0, import_of(&path::specifier(here, there)) + "\n"),
                EdgeKind::SharedRules => edits.replace(*span, import_of(&path::specifier(here, there))),
                EdgeKind::Markup if has_stayed && (written.starts_with('/') || here == node.name()) => {}
                EdgeKind::Markup => {
                    // A wxss file names what Less or Sass becomes.
                    let is_compiled = is_preprocessed(there) && (written.ends_with(".wxss") || !is_preprocessed(here));
                    let there = if is_compiled { path::with_extension(there, "wxss") } else { there.to_owned() };
                    edits.replace(*span, path::specifier(here, &there));
                }
                EdgeKind::Asset { .. } if has_stayed && (written.starts_with('/') || !is_base_new) => {}
                EdgeKind::Asset { depth } if done.insert(*span) => {
                    let url = path::directory_url(there, *depth);
                    let is_style = matches!(node.role, Role::Style(_));
                    edits.replace(*span, if is_style { in_any_url(&url) } else { url })
                }
                _ => {}
            }
        }
        if let Some(comment) = self.map_comment {
            edits.replace(comment, "");
        }
        if edits.is_empty() {
            return self.body.clone();
        }
        let filled = cache.overlaid(node, &node.overlay, edits);
        Weighed { bytes: (self.body.bytes + filled.size()).saturating_sub(self.body.file.size()), file: filled }
    }
}

impl CompileCache {
    pub(super) fn overlaid(&self, node: &Node, overlay: &Overlay, edits: Edits) -> File {
        if !overlay.is_minified {
            return overlaid(node, overlay, edits);
        }
        let key = (node.name(), node.file.hash, &edits, &overlay.edits, &overlay.embedded, overlay.is_pruned);
        self.overlaid.get(key, || overlaid(node, overlay, edits.clone()))
    }
}

/// The template or sheet of `node` with `overlay` on it. Where both replace the same text, `edits` win.
pub fn overlaid(node: &Node, overlay: &Overlay, mut edits: Edits) -> File {
    edits.extend(&overlay.all_edits());
    if edits.is_empty() && !overlay.is_minified {
        return node.file.clone();
    }
    let text = edits.apply(node.text()).text;
    let minified = match node.role {
        Role::Template(_) if overlay.is_minified => template::minify(&text),
        Role::Style(_) if overlay.is_minified => minify(&text),
        _ => None,
    };
    // By the marker, a later run knows that an edit of this file is not the whole sheet.
    File::new(minified.unwrap_or(text) + if overlay.is_pruned { MARKER } else { "" })
}

/// `path` as it must be written in a `url()`, with quotes or without.
fn in_any_url(path: &str) -> String {
    let encode = |character: char| match character {
        ' ' | '"' | '\'' | '(' | ')' | '\\' | '%' | '#' | '?' => format!("%{:02X}", u32::from(character)),
        other => other.to_string(),
    };
    path.chars().map(encode).collect()
}
