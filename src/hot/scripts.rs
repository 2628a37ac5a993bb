//! The scripts of an output, as hot reload sees them.

use std::collections::BTreeMap;

use crate::base::file::File;
use crate::base::ids::{FileId, IdVec, RealmId};
use crate::base::path;
use crate::graph::Graph;
use crate::input::entries::EntryKind;
use crate::input::marks::is_leftover;
use crate::place::Placement;
use crate::place::assign::Artifact;
use crate::syntax::js::sloppy_comment_end;

/// Those of vpt's own scripts that keep no state, and so can run again.
const RENEWABLE: [&str; 2] = ["transport.js", "helpers.js"];

pub struct Scripts<'a> {
    pub placement: &'a Placement<'a>,
    /// By their paths from the app's root.
    pub by_path: BTreeMap<&'a str, Script<'a>>,
    /// The paths of each module's files: its capsule, its shell or bridge, and the copies of those.
    pub of_module: IdVec<FileId, Vec<&'a str>>,
}

pub struct Script<'a> {
    pub path: &'a str,
    pub file: &'a File,
    /// `None` for one of vpt's own.
    pub module: Option<FileId>,
    pub realm: RealmId,
    /// Whether the host runs it to register a page or a component.
    pub is_entry: bool,
    /// Whether its code is run through `hot.js`, and so can be replaced.
    pub is_framed: bool,
    /// `None` if it means the same whatever the tools do to it.
    pub treatment: Option<Treatment>,
}

/// What the tools do to a file, and so to any code that travels in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Treatment {
    Untouched,
    Transpiled { is_sloppy: bool },
}

impl<'a> Scripts<'a> {
    pub fn of(placement: &'a Placement<'a>) -> Self {
        let (graph, Placement { layout, output, .. }) = (placement.graph(), placement);
        let helper_dirs = Vec::from_iter(graph.project.tools.helper_dirs().chain(["@babel".to_owned()]));
        let mut by_path = BTreeMap::new();
        let mut of_module: IdVec<FileId, Vec<_>> = graph.scripts().map(|_| Vec::new()).collect();
        for placed in &layout.placed {
            let (module, path, realm) = (placed.copy.artifact.file(), placed.path.as_str(), placed.copy.realm);
            let (Some(script), Some(file)) = (graph[module].as_script(), output.get(path)) else { continue };
            let is_foreign = path::is_built_npm(path) || helper_dirs.iter().any(|dir| path::is_inside(path, dir));
            let found = by_path.entry(path).or_insert_with(|| {
                of_module[module].push(path);
                let is_framed = !is_foreign && layout.packages.has_entries(realm);
                Script { path, file, module: Some(module), realm, is_entry: false, is_framed, treatment: None }
            });
            found.is_entry |= placed.copy.artifact == Artifact::File(module) && is_reloadable(graph, module);
            if layout.holds_content(graph, placed) && !graph[module].name().ends_with(".json") {
                let is_sloppy = file.text(path).is_ok_and(|text| sloppy_comment_end(text).is_some());
                let is_for_tools = script.facts.maker.is_left_to_tools;
                found.treatment =
                    Some(if is_for_tools { Treatment::Transpiled { is_sloppy } } else { Treatment::Untouched });
            }
        }
        for (path, file) in output.iter().filter(|(path, file)| path::is_script(path) && is_leftover(file)) {
            by_path.entry(path).or_insert_with(|| {
                let realm = layout.packages.realm_of(layout.packages.containing(path));
                let is_framed = layout.packages.has_entries(realm) && path::name_of(path) != "hot.js";
                Script { path, file, module: None, realm, is_entry: false, is_framed, treatment: None }
            });
        }
        Self { placement, by_path, of_module }
    }

    pub fn graph(&self) -> &'a Graph<'a> {
        self.placement.graph()
    }

    pub fn files_of(&self, module: FileId) -> impl Iterator<Item = &Script<'a>> {
        self.of_module[module].iter().map(|path| &self.by_path[path])
    }

    /// Where the file at `path` is in the whole output.
    pub fn name_in_output(&self, path: &str) -> String {
        path::under(&self.graph().project.tools.app_root, path)
    }
}

impl Script<'_> {
    pub fn is_renewable(&self) -> bool {
        self.module.is_none() && self.is_framed && RENEWABLE.contains(&path::name_of(self.path))
    }
}

/// Whether DevTools runs `script` again when its file changes.
pub fn is_reloadable(graph: &Graph<'_>, script: FileId) -> bool {
    matches!(graph.entry_kind(script), Some(EntryKind::Page | EntryKind::Component))
}
