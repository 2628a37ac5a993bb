//! The output as it grows, and what each package of it will weigh.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::layout::Placed;
use crate::base::file::File;
use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::path::{self, OutputPath};
use crate::base::tree::Tree;
use crate::graph::{Graph, Node};
use crate::host;
use crate::input::marks::MARKER;
use crate::place::compile::{CompiledScript, Weighed};
use crate::place::packages::Packages;
use crate::syntax::js::es5::Helpers;
use crate::syntax::js::source_map::Attached;

/// What the tools add to main for a project: a short project file.
const PROJECT_FILE_BYTES: u64 = 64;

/// The files that each package uploads.
pub type Contents = IdVec<PackageId, Vec<Shipped>>;

pub struct Shipped {
    pub name: OutputPath,
    /// As the server will count them.
    pub bytes: u64,
    /// The file of the input whose content it holds.
    pub node: Option<FileId>,
}

/// A copy of a script that may get a source map.
pub struct Unmapped {
    pub script: FileId,
    pub path: String,
    pub compiled: CompiledScript,
}

pub struct Written {
    pub output: Tree,
    pub unmapped: Vec<Unmapped>,
    /// The file of the graph that each holds, and what it weighs.
    nodes: FxHashMap<String, (FileId, u64)>,
    /// What the tools add for the scripts that they transpile, by the package that gets it.
    tools_helpers: BTreeMap<PackageId, Helpers>,
}

impl Written {
    /// Starts with the files that are no part of the graph, and no dead code or tooling either.
    pub fn passing_through(graph: &Graph<'_>) -> Self {
        let project = graph.project;
        let mut output = project.tree.clone();
        let map_of = |name: &&str| Attached::find(&project.tree, name, project.tree[*name].text(name).ok()?)?.name;
        let dead_maps = graph.left_out.iter().filter(|name| project.is_script(name)).filter_map(map_of);
        dead_maps.for_each(|map| _ = output.remove(&map));
        let taken = graph.nodes.values().map(Node::name).chain(graph.left_out.iter().copied());
        taken.chain(project.api.as_deref()).for_each(|name| _ = output.remove(name));
        output.retain(|name, _| !project.leaves_behind(name));
        Self { output, unmapped: Vec::new(), nodes: FxHashMap::default(), tools_helpers: BTreeMap::new() }
    }

    /// Adds one copy of a file of the graph.
    pub fn add(&mut self, graph: &Graph<'_>, placed: &Placed, Weighed { file, bytes }: Weighed) {
        let node = placed.copy.artifact.file();
        let name = graph[node].name();
        if (graph[node].is_unnamed && graph.project.leaves_behind(name)) || !graph[node].overlay.fate.ships() {
            return;
        }
        self.output.insert(placed.path.to_string(), file);
        self.nodes.insert(placed.path.to_string(), (node, bytes));
    }

    /// They go to main, unless the script runs without it.
    pub fn add_tools_helpers(&mut self, packages: &Packages, Placed { copy, .. }: &Placed, helpers: &Helpers) {
        let package = if packages.realm_of(copy.package) == RealmId::APP { PackageId::MAIN } else { copy.package };
        self.tools_helpers.entry(package).or_default().extend(helpers);
    }

    /// Adds a file that is all vpt's own.
    pub fn add_own(&mut self, name: &OutputPath, text: &str) {
        self.output.insert(name.to_string(), File::new(text));
    }

    pub fn add_script(&mut self, name: &OutputPath, code: &str) {
        self.add_own(name, &format!("{MARKER}{code}"));
    }

    pub fn weigh(&self, graph: &Graph<'_>, packages: &Packages) -> Contents {
        let tools = &graph.project.tools;
        let mut contents: Contents = packages.ids().map(|_| Vec::new()).collect();
        let is_uploaded = |name: &str| tools.uploads(name) && !tools.is_beside_app(name);
        for (name, file) in self.output.iter().filter(|(name, _)| is_uploaded(name)) {
            let (node, bytes) = self.nodes.get(name).map_or((None, file.size()), |(node, bytes)| (Some(*node), *bytes));
            let is_dropped = bytes == 0 && node.is_some_and(|node| graph[node].is_asset());
            if !is_dropped {
                contents[packages.charged_for(name)].push(Shipped { name: OutputPath::new(name), bytes, node });
            }
        }
        // The tools' analyser reaches no code and no JSON among the files that the app does not know.
        let is_dropped = |name: &str| tools.drops_unused() && (!tools.host.is_asset(name) || name.ends_with(".json"));
        for (name, file) in graph.project.bystanders.iter() {
            if is_uploaded(name) && !is_dropped(name) && !self.output.contains_key(name) {
                let bystander = Shipped { name: OutputPath::new(name), bytes: file.size(), node: None };
                contents[packages.charged_for(name)].push(bystander);
            }
        }
        let project_file = self.output.contains_key(host::PROJECT_FILE) || !tools.app_root.is_empty();
        let project_file = project_file.then(|| (host::PROJECT_FILE.to_owned(), PROJECT_FILE_BYTES));
        let helpers = self.tools_helpers.iter().filter(|(_, helpers)| helpers.bytes() > 0);
        let helpers =
            helpers.map(|(package, it)| (path::under(&packages[*package].root, "@babel/runtime"), it.bytes()));
        for (name, bytes) in project_file.into_iter().chain(helpers) {
            contents[packages.charged_for(&name)].push(Shipped { name: OutputPath::new(name), bytes, node: None });
        }
        contents
    }
}
