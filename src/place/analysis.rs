//! All that is known of the graph as a whole, before anything is placed.

use super::discover::Scans;
use super::exposure::Exposure;
use super::graph::{Graph, NodeId};
use super::lazy::Laziness;
use super::link::{Linked, link};
use super::registration::Registrations;
use super::scan::Export;
use crate::base::diagnostic::Diagnostic;
use crate::input::Project;

pub struct Analysis<'a> {
    pub graph: Graph<'a>,
    pub linked: Vec<Linked>,
    pub exposure: Exposure,
    pub registrations: Registrations,
    pub laziness: Laziness,
}

impl<'a> Analysis<'a> {
    /// `lazy` are the globs of `--lazy`.
    pub fn of(project: &'a Project, scans: &Scans, lazy: &[String]) -> Result<Self, Diagnostic> {
        let graph = Graph::build(project, scans)?;
        let registrations = Registrations::find(&graph)?;
        let linked = link(&graph, registrations.defaults.iter().copied())?;
        let laziness = Laziness::find(&graph, &linked, &registrations, lazy)?;
        let exposure = Exposure::find(&graph, &linked, |node| laziness.is_named(node));
        Ok(Self { graph, linked, exposure, registrations, laziness })
    }

    /// The module that stands for `vpt:runtime`, if the app uses its `unload`.
    pub fn unloader(&self) -> Option<NodeId> {
        let api = self.graph.find(self.graph.project.api.as_ref()?)?;
        let is_read =
            |export: &Export| matches!(export, Export::Local(slot) if self.linked[api].read_slots.contains(slot));
        self.graph[api].facts.exports.get(&swc_atoms::atom!("unload")).is_some_and(is_read).then_some(api)
    }
}
