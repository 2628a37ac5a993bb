//! A finished placing, and the questions that can be asked of it.

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::chains::Reason;
use super::graph::{Graph, NodeId};
use super::layout::Layout;
use super::loads::LoadSet;
use super::packages::PackageId;
use super::preload::Rules;
use super::render::code_path;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::Output;

pub struct Placement<'a> {
    pub analysis: Analysis<'a>,
    pub layout: Layout,
    pub loads: Vec<LoadSet>,
    pub preloads: Rules,
    pub output: Output,
    /// The files that each package uploads.
    pub contents: Vec<Vec<Shipped>>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Shipped {
    pub name: String,
    pub bytes: u64,
    /// The module whose code it is.
    pub node: Option<NodeId>,
}

pub fn weigh(graph: &Graph<'_>, layout: &Layout, output: &Output) -> Vec<Vec<Shipped>> {
    let modules: FxHashMap<_, _> = layout.copies.keys().map(|copy| (code_path(graph, layout, *copy), copy.1)).collect();
    let mut contents: Vec<Vec<_>> = layout.packages.ids().map(|_| Vec::new()).collect();
    for (name, file) in output.files.iter().filter(|(name, _)| graph.project.tools.uploads(name)) {
        contents[layout.packages.charged_for(name)].push(Shipped {
            name: name.clone(),
            bytes: file.size(),
            node: modules.get(name.as_str()).copied(),
        });
    }
    contents
}

impl<'a> Placement<'a> {
    pub fn graph(&self) -> &Graph<'a> {
        &self.analysis.graph
    }

    pub fn package_bytes(&self, package: PackageId) -> u64 {
        self.contents[package].iter().map(|file| file.bytes).sum()
    }

    pub fn total_bytes(&self) -> u64 {
        self.layout.packages.ids().map(|package| self.package_bytes(package)).sum()
    }

    /// The name that the user knows a file by.
    pub fn input_name<'s>(&'s self, file: &'s Shipped) -> &'s str {
        file.node.map_or(&file.name, |node| &self.graph()[node].id)
    }

    /// What keeps `node` in `package` as startup code. Its chain is empty if nothing does.
    pub fn reason(&self, package: PackageId, node: NodeId) -> Reason {
        let realm = self.layout.packages.realm_of(package);
        let sizes: FxHashMap<_, _> =
            self.contents[package].iter().filter_map(|file| Some((file.node?, file.bytes))).collect();
        let roots = self.layout.copies.iter().filter(|(copy, placed)| copy.0 == realm && placed.script.is_some());
        let roots: Vec<_> = roots.map(|(copy, _)| copy.1).collect();
        Reason::find(self.graph(), &roots, node, |node| sizes.get(&node).copied().unwrap_or(0))
    }
}
