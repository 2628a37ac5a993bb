//! The edits that are worth a trial. Each is made to a copy of the user's own files, and never to what a tool has written.

mod imports;
mod pages;

use super::proposal::{Edit, Proposal};
use super::targets::Targets;
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::base::wording::some_of;
use crate::graph::{self, Graph};
use crate::input::Project;
use crate::passes::Driver;
use crate::syntax::js::edit::Edits;

/// Nobody would make more. It also bounds what `--json` repeats for each file.
const MOST_EDITS: usize = 200;

pub fn propose(targets: &Targets<'_>, project: &Project, driver: &Driver<'_>) -> Vec<Proposal> {
    if project.framework.is_some() || !targets.include(|_| true) {
        return Vec::new();
    }
    let graph = graph::build(project, &driver.settings.graph_options(), &driver.cache.scans, &mut Default::default());
    let written = Written { graph, targets };
    let mut proposals = imports::propose(&written);
    proposals.extend(pages::propose(&written));
    let is_doable = |proposal: &Proposal| {
        proposal.edits.len() <= MOST_EDITS && proposal.edits.iter().all(|edit| project.is_handwritten(&edit.file))
    };
    proposals.retain(is_doable);
    // The user knows a file by its path from the project's root.
    for edit in proposals.iter_mut().flat_map(|proposal| &mut proposal.edits) {
        edit.file = path::under(&project.tools.app_root, &edit.file);
    }
    proposals
}

/// The app as the user has written it. The graph of the `targets` is that of the app after all passes.
struct Written<'a> {
    graph: Graph<'a>,
    targets: &'a Targets<'a>,
}

impl Written<'_> {
    /// The file that `placed`, of the other graph, was made from.
    fn origin_of(&self, placed: FileId) -> Option<FileId> {
        let graph = self.targets.placement.graph();
        let name = graph.project.origin_of(graph[placed].name());
        if graph[placed].as_script().is_some() { self.graph.module(name) } else { self.graph.file(name) }
    }

    fn edit_at(&self, file: FileId, span: Span) -> Edit {
        let (file, line, _) = self.graph.locate(file, span);
        Edit { file: file.to_owned(), line: Some(line) }
    }

    fn edited(&self, file: FileId, edits: Edits) -> File {
        File::new(edits.apply(self.graph[file].text()).text)
    }

    fn tree(&self) -> Tree {
        self.graph.project.tree.clone()
    }
}

/// The first few of `edits`, for a sentence.
fn places(edits: &[Edit]) -> String {
    some_of(&Vec::from_iter(edits.iter().map(Edit::to_string)), 3)
}
