//! All that is known of the scripts as a whole, before anything is placed: what each import means, and when it runs.

mod conversion;
mod deferral;
mod exports;
mod exposure;
mod registration;
mod stars;

use rustc_hash::FxHashSet;

use self::conversion::Conversion;
use self::deferral::Deferral;
pub use self::exports::{Key, Linked, Origin};
use self::exposure::Exposure;
use self::registration::Registrations;
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, IdVec};
use crate::graph::Graph;
use crate::host::Loader;
use crate::scan::Export;

pub struct Analysis<'a> {
    pub graph: Graph<'a>,
    /// For each script.
    pub linked: IdVec<FileId, Linked>,
    pub conversion: Conversion,
    pub exposure: Exposure,
    pub registrations: Registrations,
    pub deferral: Deferral,
    /// The entries whose capsule is written in the entry's own file, with no shell.
    pub inline: FxHashSet<FileId>,
}

impl<'a> Analysis<'a> {
    /// `lazy` are the globs of `--lazy`.
    pub fn of(mut graph: Graph<'a>, lazy: &[String], faults: &mut Diagnostics) -> Self {
        let deferred = faults.keep(graph.matching("--lazy", lazy)).unwrap_or_default();
        let conversion = Conversion::plan(&graph, &deferred);
        // Any name can be imported from CommonJS, so what is missing must be found before the conversion.
        let mut origins = exports::resolve(&graph, faults);
        if !conversion.is_empty() {
            conversion.apply(&mut graph);
            origins = exports::resolve(&graph, &mut Diagnostics::default());
        }
        // A script that is missing or broken may be the one that registers, so then this would mislead.
        let registrations = match faults.check() {
            Ok(()) => faults.keep(Registrations::find(&graph)).unwrap_or_default(),
            Err(_) => Registrations::default(),
        };
        // Under hot reload, a new import must not change the module that it reads from.
        let is_steady =
            |script: &FileId| graph.project.is_hot && graph.project.api.as_deref() != Some(graph[*script].name());
        let observed = registrations.defaults.iter().copied().chain(graph.scripts().filter(is_steady));
        let linked = exports::link(&graph, origins, observed);
        let deferral = faults.keep(Deferral::find(&graph, &linked, &registrations, deferred)).unwrap_or_default();
        let exposure = Exposure::find(&graph, &linked, |node| deferral.is_named(node));
        let inline = registration::inline_entries(&graph);
        Self { graph, linked, conversion, exposure, registrations, deferral, inline }
    }

    /// The module that stands for `vpt:runtime`, if the app uses its `unload`.
    pub fn unloader(&self) -> Option<FileId> {
        self.api_for("unload")
    }

    /// Likewise, if it asks for the progress of downloads and the host tells that.
    pub fn progress_reporter(&self) -> Option<FileId> {
        if self.graph.project.host().loader == Loader::LoadSubpackage {
            self.api_for("onDownloadProgress")
        } else {
            None
        }
    }

    fn api_for(&self, name: &str) -> Option<FileId> {
        let api = self.graph.module(self.graph.project.api.as_ref()?)?;
        let is_read =
            |export: &Export| matches!(export, Export::Local(slot) if self.linked[api].read_slots.contains(slot));
        self.graph[api].facts().module.exports.get(&swc_atoms::Atom::from(name)).is_some_and(is_read).then_some(api)
    }
}
