//! Writes a realm's runtime, with only the features that its modules use.

mod shells;
mod tables;

use std::collections::BTreeSet;

use anyhow::Result;

use self::shells::starts_later;
pub use self::shells::{copy_frame, shell_call};
use super::launch::StandIns;
use super::layout::{Layout, Placed};
use super::written::Written;
use crate::base::ids::{FileId, RealmId};
use crate::base::memo::Memo;
use crate::base::path::OutputPath;
use crate::graph::{Node, ScriptKind};
use crate::host::Loader;
use crate::place::assign::Artifact;
use crate::place::link::{Analysis, Key};
use crate::syntax::js::embed;
use crate::syntax::js::lower::{self, Helper};

const SOURCES: [&str; 16] = [
    include_str!("../../../../runtime-js/transport.js"),
    include_str!("../../../../runtime-js/subpackages.js"),
    include_str!("../../../../runtime-js/link.js"),
    include_str!("../../../../runtime-js/evaluate.js"),
    include_str!("../../../../runtime-js/await.js"),
    include_str!("../../../../runtime-js/dynamic.js"),
    include_str!("../../../../runtime-js/computed.js"),
    include_str!("../../../../runtime-js/namespace.js"),
    include_str!("../../../../runtime-js/commonjs.js"),
    include_str!("../../../../runtime-js/registration.js"),
    include_str!("../../../../runtime-js/defer.js"),
    include_str!("../../../../runtime-js/unload.js"),
    include_str!("../../../../runtime-js/retry.js"),
    include_str!("../../../../runtime-js/sync.js"),
    include_str!("../../../../runtime-js/forget.js"),
    include_str!("../../../../runtime-js/bootstrap.js"),
];

/// It stands alone, since an app with no module may have copies too.
const COPIES: [&str; 2] = [OPTIONS, include_str!("../../../../runtime-js/copies.js")];

const HOT: [&str; 10] = [
    OPTIONS,
    include_str!("../../../../runtime-js/hot/files.js"),
    include_str!("../../../../runtime-js/hot/wishes.js"),
    include_str!("../../../../runtime-js/hot/updates.js"),
    include_str!("../../../../runtime-js/hot/webpack.js"),
    include_str!("../../../../runtime-js/hot/react.js"),
    include_str!("../../../../runtime-js/hot/behaviors.js"),
    include_str!("../../../../runtime-js/hot/pages.js"),
    include_str!("../../../../runtime-js/hot/entries.js"),
    include_str!("../../../../runtime-js/hot/index.js"),
];

const OPTIONS: &str = include_str!("../../../../runtime-js/options.js");

/// Under hot reload these are there from the start, so that the first use of one does not change the runtime.
const HOT_FEATURES: [&str; 9] =
    ["hot", "commonjs", "computed", "dynamic", "hoist", "inline", "namespace", "require", "wrapped"];

/// Fields of the runtime that no capsule reads and no built-in has, so that they can ship with short names. At most 26.
const PRIVATE_FIELDS: [&str; 25] = [
    "ancestor",
    "asyncOrder",
    "asyncParents",
    "before",
    "capsule",
    "completion",
    "cycleRoot",
    "deferredNamespace",
    "dependencies",
    "failure",
    "hasRegistered",
    "index",
    "isRequested",
    "load",
    "needs",
    "pending",
    "settle",
    "slots",
    "sources",
    "start",
    "status",
    "subscribers",
    "traits",
    "visited",
    "waitingFor",
];

#[derive(Hash)]
enum Embedded<'a> {
    Helpers(&'a BTreeSet<Helper>),
    Runtime(&'a [&'static str]),
    Copies { is_hot: bool },
    Hot,
}

pub type RuntimeCache = Memo<Result<String, String>>;

pub struct RealmWriter<'a> {
    pub analysis: &'a Analysis<'a>,
    pub layout: &'a Layout,
    pub stand_ins: &'a StandIns,
    pub realm: RealmId,
    pub cache: &'a RuntimeCache,
    pub written: &'a mut Written,
}

impl<'a> RealmWriter<'a> {
    pub fn write(&mut self, helpers: &BTreeSet<Helper>) -> Result<()> {
        let graph = &self.analysis.graph;
        let mut scripts =
            self.layout.in_realm(self.realm).filter_map(|placed| graph[placed.copy.artifact.file()].as_script());
        let is_hot = self.is_hot();
        if is_hot {
            self.written.add_script(&self.own_file("hot.js"), &self.embedded(&Embedded::Hot)?);
        }
        let has_helpers = is_hot || !helpers.is_empty() || scripts.any(|script| script.facts.lowering.uses_helpers());
        if has_helpers {
            self.written.add_script(&self.own_file("helpers.js"), &self.embedded(&Embedded::Helpers(helpers))?);
        }
        if self.layout.in_realm(self.realm).any(|placed| copy_frame(graph, self.layout, placed).is_some()) {
            self.written.add_script(&self.own_file("copies.js"), &self.embedded(&Embedded::Copies { is_hot })?);
        }
        if self.capsules().next().is_some() {
            let runtime = self.embedded(&Embedded::Runtime(&self.features(has_helpers)))?;
            self.written.add_script(&self.own_file("runtime.js"), &format!("\"use strict\";{runtime}"));
            self.write_tables();
            self.write_shells();
        }
        Ok(())
    }

    fn is_hot(&self) -> bool {
        self.analysis.graph.project.is_hot && self.layout.packages.has_entries(self.realm)
    }

    fn embedded(&self, wanted: &Embedded<'_>) -> Result<String> {
        let compact = || match wanted {
            Embedded::Helpers(helpers) => lower::helper_module(helpers),
            Embedded::Runtime(features) => embed::compact_with(&SOURCES, &[], features, &PRIVATE_FIELDS),
            Embedded::Copies { is_hot } => embed::compact_with(&COPIES, &[], if *is_hot { &["hot"] } else { &[] }, &[]),
            Embedded::Hot => embed::compact(&HOT, &[]),
        };
        self.cache.get(wanted, || compact().map_err(|error| error.to_string())).map_err(anyhow::Error::msg)
    }

    fn own_file(&self, name: &str) -> OutputPath {
        self.layout.library_file(self.realm, name)
    }

    fn capsules(&self) -> impl Iterator<Item = (FileId, &'a Placed)> + Clone + use<'a> {
        self.layout.in_realm(self.realm).filter_map(|placed| match placed.copy.artifact {
            Artifact::Capsule(script) => Some((script, placed)),
            Artifact::File(_) => None,
        })
    }

    fn shells(&self) -> impl Iterator<Item = &'a Placed> + use<'a> {
        let graph = &self.analysis.graph;
        let is_shell =
            |placed: &&Placed| matches!(placed.copy.artifact, Artifact::File(file) if graph[file].is_module());
        self.layout.in_realm(self.realm).filter(is_shell)
    }

    /// The loader of `async`, if this realm has it.
    fn library_loader(&self) -> Option<FileId> {
        let graph = &self.analysis.graph;
        let loader = graph.module(graph.project.libraries.loader.as_ref()?)?;
        self.layout.in_realm(self.realm).any(|placed| placed.copy.artifact.file() == loader).then_some(loader)
    }

    fn is_lazy_native(&self, script: FileId) -> bool {
        !self.analysis.graph[script].is_module() && self.layout.is_found_by_id(script, self.realm)
    }

    fn required_by_id(&self, node: &Node) -> impl Iterator<Item = FileId> {
        node.requires().filter(|script| self.layout.is_found_by_id(*script, self.realm))
    }

    fn features(&self, has_helpers: bool) -> Vec<&'static str> {
        let Analysis { graph, linked, exposure, registrations, deferral, inline, .. } = self.analysis;
        let any = |test: &dyn Fn(FileId, &Node) -> bool| self.capsules().any(|(id, _)| test(id, &graph[id]));
        let sees_namespace = |id| linked[id].imports.iter().any(|origin| origin.key == Key::Namespace);
        let is_wrapping = any(&|_, node| node.kind() == ScriptKind::Wrapped);
        let requires_by_id = |node: &Node| self.required_by_id(node).next().is_some();
        let is_asked_by_host_script = self.library_loader().is_some() || any(&|id, _| starts_later(graph, id));
        let features = [
            ("await", any(&|_, node| node.facts().module.top_level_await.is_some())),
            ("commonjs", any(&|_, node| node.is_commonjs() || node.script().is_required)),
            ("computed", any(&|_, node| node.facts().has_computed_import() || node.facts().loads.has_import_options)),
            ("defer", any(&|_, node| node.facts().loads.has_deferred_import)),
            ("lazy", any(&|id, _| deferral.may_sleep(id))),
            ("order", any(&|id, node| node.facts().loads.has_deferred_import || deferral.may_sleep(id))),
            ("unload", self.analysis.unloader().is_some()),
            ("dynamic", is_asked_by_host_script || any(&|_, node| node.facts().has_dynamic_import())),
            ("ahead", self.library_loader().is_some() && graph.project.libraries.are_fetched_ahead),
            ("start", is_asked_by_host_script),
            ("subpackages", graph.project.host().loader == Loader::LoadSubpackage),
            ("progress", any(&|id, _| self.analysis.progress_reporter() == Some(id))),
            ("helpers", has_helpers),
            ("hoist", any(&|id, _| exposure.is_read_early(id))),
            ("inline", any(&|id, _| inline.contains(&id))),
            ("namespace", any(&|id, _| linked[id].namespace.is_some() || sees_namespace(id))),
            ("require", is_wrapping || any(&|id, node| self.is_lazy_native(id) || requires_by_id(node))),
            ("wrapped", is_wrapping),
            ("retry", any(&|_, node| node.facts().maker.is_split_runtime)),
            ("register", registrations.is_managed),
        ];
        let used = features.into_iter().filter(|(_, is_used)| *is_used).map(|(feature, _)| feature);
        let steady = if self.is_hot() { &HOT_FEATURES[..] } else { &[] };
        Vec::from_iter(BTreeSet::from_iter(used.chain(steady.iter().copied())))
    }
}
