//! Writes what makes capsules run: the bootstrap, the transport tables, and the shells.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use indexmap::IndexSet;

use super::analysis::Analysis;
use super::capsule::{self, list};
use super::graph::{Kind, Node, NodeId};
use super::layout::{Layout, OutputPath, Placed};
use super::link::Key;
use super::packages::PackageId;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::output::Output;
use crate::base::path;
use crate::input::MARKER;
use crate::syntax::js::lower::{self, Helper};
use crate::syntax::js::{embed, quote};

const SOURCES: [&str; 12] = [
    include_str!("../../runtime-js/transport.js"),
    include_str!("../../runtime-js/link.js"),
    include_str!("../../runtime-js/evaluate.js"),
    include_str!("../../runtime-js/await.js"),
    include_str!("../../runtime-js/dynamic.js"),
    include_str!("../../runtime-js/computed.js"),
    include_str!("../../runtime-js/namespace.js"),
    include_str!("../../runtime-js/commonjs.js"),
    include_str!("../../runtime-js/registration.js"),
    include_str!("../../runtime-js/defer.js"),
    include_str!("../../runtime-js/unload.js"),
    include_str!("../../runtime-js/bootstrap.js"),
];

/// Fields of the runtime that no capsule reads and no built-in has, so that they can ship with short names. At most 26.
const PRIVATE_FIELDS: [&str; 24] = [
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
    "status",
    "subscribers",
    "traits",
    "visited",
    "waitingFor",
];

pub struct RealmWriter<'a> {
    pub analysis: &'a Analysis<'a>,
    pub layout: &'a Layout,
    pub realm: PackageId,
    pub memo: &'a Memo<Result<String, String>>,
    pub output: &'a mut Output,
}

impl<'a> RealmWriter<'a> {
    pub fn write(&mut self, helpers: &BTreeSet<Helper>) -> Result<()> {
        let has_helpers = self.members().any(|(node, _)| self.analysis.graph[node].facts.lowering.uses_helpers());
        if has_helpers {
            self.add(
                &self.layout.own_file(self.realm, "helpers.js"),
                &self.remembered(("helpers", helpers), || lower::helper_module(helpers))?,
            );
        }
        if self.members().all(|(_, placed)| placed.capsule.is_none()) {
            return Ok(());
        }
        let features = self.features(has_helpers);
        let runtime = self.remembered(&features, || embed::compact_with(&SOURCES, &[], &features, &PRIVATE_FIELDS))?;
        self.add(&self.layout.own_file(self.realm, "runtime.js"), &format!("\"use strict\";{runtime}"));
        self.write_tables();
        self.write_shells();
        Ok(())
    }

    fn remembered(&self, key: impl std::hash::Hash, compact: impl FnOnce() -> Result<String>) -> Result<String> {
        self.memo.get(key, || compact().map_err(|error| error.to_string())).map_err(anyhow::Error::msg)
    }

    fn members(&self) -> impl Iterator<Item = (NodeId, &'a Placed)> + use<'a> {
        let realm = self.realm;
        self.layout
            .copies
            .iter()
            .filter(move |((owner, _), _)| *owner == realm)
            .map(|((_, node), placed)| (*node, placed))
    }

    fn add(&mut self, name: &OutputPath, code: &str) {
        self.output.files.insert(name.to_string(), File::new(format!("{MARKER}{code}")));
    }

    fn features(&self, has_helpers: bool) -> Vec<&'static str> {
        let Analysis { graph, linked, exposure, registrations, laziness } = self.analysis;
        let any = |test: &dyn Fn(NodeId, &Node) -> bool| {
            self.members().any(|(id, placed)| placed.capsule.is_some() && test(id, &graph[id]))
        };
        let features = [
            ("await", any(&|_, node| node.facts.top_level_await.is_some())),
            ("commonjs", any(&|_, node| node.is_commonjs() || node.is_required)),
            ("computed", any(&|_, node| node.facts.has_computed_import || node.facts.has_import_options)),
            ("defer", any(&|_, node| node.facts.has_deferred_import)),
            ("lazy", any(&|id, _| laziness.may_sleep(id))),
            ("order", any(&|id, node| node.facts.has_deferred_import || laziness.may_sleep(id))),
            ("unload", self.analysis.unloader().is_some()),
            ("dynamic", any(&|_, node| node.facts.has_dynamic_import())),
            ("helpers", has_helpers),
            ("hoist", any(&|id, _| exposure.is_read_early(id))),
            (
                "namespace",
                any(&|id, _| {
                    linked[id].namespace.is_some()
                        || linked[id].imports.iter().any(|origin| origin.key == Key::Namespace)
                }),
            ),
            ("register", registrations.is_managed),
        ];
        features.into_iter().filter(|(_, is_used)| *is_used).map(|(feature, _)| feature).collect()
    }

    fn table_path(&self, package: PackageId) -> OutputPath {
        self.layout.own_file(package, "transport.js")
    }

    /// The realm's table has its own package's modules and all that can be downloaded.
    /// Another package's has its startup code.
    fn write_tables(&mut self) {
        let graph = &self.analysis.graph;
        let members = || self.members().filter(|(_, placed)| placed.capsule.is_some());
        let is_computed = members().any(|(node, _)| graph[node].facts.has_computed_import);
        let importable =
            graph.closure(members().flat_map(|(node, _)| graph[node].dynamic_imports()), Node::static_imports);
        let (near, far): (Vec<_>, Vec<_>) = members().partition(|(_, placed)| placed.home.package == Some(self.realm));
        let downloadable: IndexSet<_> =
            far.iter().map(|(node, _)| *node).filter(|node| is_computed || importable.contains(node)).collect();

        let row = |table: PackageId, node: NodeId, loader: &str, needs: &str| {
            let capsule = self.layout.copies[&(self.realm, node)].capsule.as_deref().unwrap_or_default();
            format!(
                "\n[{},()=>{loader}({}){needs}]",
                quote(&graph[node].id),
                quote(&path::specifier(&self.table_path(table), capsule))
            )
        };
        let far_rows = downloadable.iter().map(|node| {
            let needs: BTreeSet<_> =
                graph[*node].static_imports().filter_map(|dependency| downloadable.get_index_of(&dependency)).collect();
            row(self.realm, *node, "require.async", &format!(",{}", list(needs.iter().map(usize::to_string))))
        });
        let mut tables = BTreeMap::from([(self.realm, far_rows.collect::<Vec<_>>())]);
        for (node, placed) in near.iter().chain(far.iter().filter(|(_, placed)| placed.home.is_startup)) {
            // A shell needs a table in its package even if its capsule lies in main.
            if let Some(shell) = placed.home.script.filter(|_| graph[*node].kind != Kind::Native) {
                tables.entry(shell).or_default();
            }
            let package = placed.home.package.unwrap_or(self.realm);
            tables.entry(package).or_default().push(row(package, *node, "require", ""));
        }
        let has_shell = |package| {
            self.members().any(|(node, placed)| placed.home.script == Some(package) && graph[node].kind != Kind::Native)
        };
        tables.retain(|package, _| *package == self.realm || has_shell(*package));

        for (package, rows) in tables {
            let table = self.table_path(package);
            let require = |other: OutputPath| format!("require({})", quote(&path::specifier(&table, &other)));
            let parent = if package == self.realm { String::new() } else { require(self.table_path(self.realm)) + ";" };
            let runtime = require(self.layout.own_file(self.realm, "runtime.js"));
            self.add(&table, &format!("{parent}module.exports={runtime}({})", list(rows.into_iter())));
        }
    }

    fn write_shells(&mut self) {
        let Analysis { graph, registrations, .. } = self.analysis;
        for (node, placed) in self.members() {
            let (Some(script), Some(capsule), Some(package)) = (&placed.script, &placed.capsule, placed.home.script)
            else {
                continue;
            };
            if graph[node].kind == Kind::Native {
                self.output
                    .files
                    .insert(capsule.to_string(), File::new(capsule::bridge(&path::specifier(capsule, script))));
                continue;
            }
            let is_the_entry = self.layout.owned_script(node) == Some(script) && registrations.is_managed;
            let registrar = graph.entry_kind(node).and_then(|kind| kind.registrar()).filter(|_| is_the_entry);
            let shell = if graph[node].is_required { "module" } else { "void 0" };
            let arguments = match registrar {
                Some(registrar) if registrations.defaults.contains(&node) => format!(",{shell},{registrar}"),
                Some(_) => format!(",{shell},null"),
                None if graph[node].is_required => format!(",{shell}"),
                None => String::new(),
            };
            let table = quote(&path::specifier(script, &self.table_path(package)));
            self.add(script, &format!("require({table}).importSync({}{arguments})", quote(&graph[node].id)));
        }
    }
}
