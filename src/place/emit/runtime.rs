//! Writes what makes capsules run: the bootstrap, the transport tables, and the shells.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use indexmap::IndexMap;

use super::layout::{Layout, Placed};
use super::written::Written;
use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::memo::Memo;
use crate::base::path::{self, OutputPath};
use crate::graph::{EdgeKind, Graph, Node, Unit};
use crate::host::Loader;
use crate::place::assign::Part;
use crate::place::compile::capsule::{self, list};
use crate::place::link::{Analysis, Key};
use crate::syntax::js::lower::{self, Helper};
use crate::syntax::js::{embed, quote};

const SOURCES: [&str; 15] = [
    include_str!("../../../runtime-js/transport.js"),
    include_str!("../../../runtime-js/subpackages.js"),
    include_str!("../../../runtime-js/link.js"),
    include_str!("../../../runtime-js/evaluate.js"),
    include_str!("../../../runtime-js/await.js"),
    include_str!("../../../runtime-js/dynamic.js"),
    include_str!("../../../runtime-js/computed.js"),
    include_str!("../../../runtime-js/namespace.js"),
    include_str!("../../../runtime-js/commonjs.js"),
    include_str!("../../../runtime-js/registration.js"),
    include_str!("../../../runtime-js/defer.js"),
    include_str!("../../../runtime-js/unload.js"),
    include_str!("../../../runtime-js/retry.js"),
    include_str!("../../../runtime-js/sync.js"),
    include_str!("../../../runtime-js/bootstrap.js"),
];

/// It stands alone, since an app with no module may have copies too.
const COPIES: &str = include_str!("../../../runtime-js/copies.js");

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
    Copies,
}

pub type RuntimeCache = Memo<Result<String, String>>;

pub struct RealmWriter<'a> {
    pub analysis: &'a Analysis<'a>,
    pub layout: &'a Layout,
    pub realm: RealmId,
    pub cache: &'a RuntimeCache,
    pub written: &'a mut Written,
}

impl<'a> RealmWriter<'a> {
    pub fn write(&mut self, helpers: &BTreeSet<Helper>) -> Result<()> {
        let graph = &self.analysis.graph;
        let mut scripts =
            self.layout.in_realm(self.realm).filter_map(|placed| graph[placed.copy.part.file()].as_script());
        let has_helpers = scripts.any(|script| script.facts.lowering.uses_helpers());
        if has_helpers {
            self.written.add_script(&self.own_file("helpers.js"), &self.embedded(&Embedded::Helpers(helpers))?);
        }
        if self.layout.in_realm(self.realm).any(|placed| copy_frame(graph, self.layout, placed).is_some()) {
            self.written.add_script(&self.own_file("copies.js"), &self.embedded(&Embedded::Copies)?);
        }
        if self.capsules().next().is_some() {
            let runtime = self.embedded(&Embedded::Runtime(&self.features(has_helpers)))?;
            self.written.add_script(&self.own_file("runtime.js"), &format!("\"use strict\";{runtime}"));
            self.write_tables();
            self.write_shells();
        }
        Ok(())
    }

    fn embedded(&self, wanted: &Embedded<'_>) -> Result<String> {
        let compact = || match wanted {
            Embedded::Helpers(helpers) => lower::helper_module(helpers),
            Embedded::Runtime(features) => embed::compact_with(&SOURCES, &[], features, &PRIVATE_FIELDS),
            Embedded::Copies => embed::compact(&[COPIES], &[]),
        };
        self.cache.get(wanted, || compact().map_err(|error| error.to_string())).map_err(anyhow::Error::msg)
    }

    fn own_file(&self, name: &str) -> OutputPath {
        self.layout.own_file(self.realm.base, name)
    }

    fn capsules(&self) -> impl Iterator<Item = (FileId, &'a Placed)> + Clone + use<'a> {
        self.layout.in_realm(self.realm).filter_map(|placed| match placed.copy.part {
            Part::Capsule(script) => Some((script, placed)),
            Part::File(_) => None,
        })
    }

    fn shells(&self) -> impl Iterator<Item = &'a Placed> + use<'a> {
        let graph = &self.analysis.graph;
        let is_shell = |placed: &&Placed| matches!(placed.copy.part, Part::File(file) if graph[file].is_module());
        self.layout.in_realm(self.realm).filter(is_shell)
    }

    fn is_lazy_native(&self, script: FileId) -> bool {
        !self.analysis.graph[script].is_module() && self.layout.is_found_by_id(script, self.realm)
    }

    fn required_by_id(&self, node: &Node) -> impl Iterator<Item = FileId> {
        node.requires().filter(|script| self.layout.is_found_by_id(*script, self.realm))
    }

    /// What must have been downloaded before `node` runs.
    fn fetched_with(&self, node: &Node) -> impl Iterator<Item = FileId> {
        node.static_imports().chain(self.required_by_id(node))
    }

    fn features(&self, has_helpers: bool) -> Vec<&'static str> {
        let Analysis { graph, linked, exposure, registrations, laziness, inline } = self.analysis;
        let any = |test: &dyn Fn(FileId, &Node) -> bool| self.capsules().any(|(id, _)| test(id, &graph[id]));
        let sees_namespace = |id| linked[id].imports.iter().any(|origin| origin.key == Key::Namespace);
        let features = [
            ("await", any(&|_, node| node.facts().top_level_await.is_some())),
            ("commonjs", any(&|_, node| node.is_commonjs() || node.script().is_required)),
            ("computed", any(&|_, node| node.facts().has_computed_import() || node.facts().has_import_options)),
            ("defer", any(&|_, node| node.facts().has_deferred_import)),
            ("lazy", any(&|id, _| laziness.may_sleep(id))),
            ("order", any(&|id, node| node.facts().has_deferred_import || laziness.may_sleep(id))),
            ("unload", self.analysis.unloader().is_some()),
            ("dynamic", any(&|id, node| node.facts().has_dynamic_import() || starts_later(graph, id))),
            ("start", any(&|id, _| starts_later(graph, id))),
            ("subpackages", graph.project.host().loader == Loader::LoadSubpackage),
            ("progress", any(&|id, _| self.analysis.progress_reporter() == Some(id))),
            ("helpers", has_helpers),
            ("hoist", any(&|id, _| exposure.is_read_early(id))),
            ("inline", any(&|id, _| inline.contains(&id))),
            ("namespace", any(&|id, _| linked[id].namespace.is_some() || sees_namespace(id))),
            ("require", any(&|id, node| self.is_lazy_native(id) || self.required_by_id(node).next().is_some())),
            ("retry", any(&|_, node| node.facts().is_split_runtime)),
            ("register", registrations.is_managed),
        ];
        features.into_iter().filter(|(_, is_used)| *is_used).map(|(feature, _)| feature).collect()
    }

    /// The base's table has its own modules and all that can be downloaded. Another package's has its startup code.
    fn write_tables(&mut self) {
        let base = self.realm.base;
        let mut tables = BTreeMap::from([(base, self.download_rows())]);
        // A shell needs a table in its package even if its capsule lies in the base.
        self.shells().for_each(|shell| _ = tables.entry(shell.copy.package).or_default());
        for (script, placed) in self.capsules().filter(|(script, _)| !self.analysis.inline.contains(script)) {
            let package = placed.copy.package;
            if let Some(rows) = tables.get_mut(&package).filter(|_| package == base || placed.copy.is_startup) {
                rows.push(self.row(package, script, placed, "require", ""));
            }
        }
        for (package, rows) in tables {
            let table = table_path(self.layout, package);
            let require =
                |other: OutputPath| format!("require({})", quote(&path::specifier(table.as_str(), other.as_str())));
            let parent = if package == base { String::new() } else { require(table_path(self.layout, base)) + ";" };
            let runtime = require(self.own_file("runtime.js"));
            self.written.add_script(&table, &format!("{parent}module.exports={runtime}({})", list(rows.into_iter())));
        }
    }

    /// Each has the numbers of the other such rows that it imports or requires.
    fn download_rows(&self) -> Vec<String> {
        let Analysis { graph, inline, .. } = self.analysis;
        let is_computed = self.capsules().any(|(script, _)| graph[script].facts().has_computed_import());
        let targets = self.capsules().flat_map(|(script, _)| graph[script].dynamic_imports());
        let importable = graph.closure(targets, |node| self.fetched_with(node));
        let far: IndexMap<_, _> = (self.capsules())
            .filter(|(script, placed)| placed.copy.package != self.realm.base && !inline.contains(script))
            .filter(|(script, _)| is_computed || importable.contains(script))
            .collect();
        let sizes = LazyCell::new(|| Subpackages::of(graph, self.layout));
        let row = |(script, placed): (&FileId, &&Placed)| {
            let needs: BTreeSet<_> =
                self.fetched_with(&graph[*script]).filter_map(|other| far.get_index_of(&other)).collect();
            let needs = format!(",{}", list(needs.iter().map(usize::to_string)));
            match graph.project.host().loader {
                Loader::RequireAsync => self.row(self.realm.base, *script, placed, "require.async", &needs),
                Loader::LoadSubpackage => {
                    let packages = list(self.packages_for(*script, placed).map(|package| sizes.describe(package)));
                    self.row(self.realm.base, *script, placed, "require", &format!("{needs},{packages}"))
                }
            }
        };
        far.iter().map(row).collect()
    }

    /// The subpackages that hold `script` and the assets that it names.
    fn packages_for(&self, script: FileId, capsule: &Placed) -> impl Iterator<Item = PackageId> {
        let assets = self.analysis.graph[script].targets_where(|kind| matches!(kind, EdgeKind::Asset { .. }));
        let copies = assets.filter_map(|asset| self.layout.seen_from(Part::File(asset), capsule.copy.package));
        let packages: BTreeSet<_> = copies.chain([capsule]).map(|placed| placed.copy.package).collect();
        packages.into_iter().filter(|package| *package != self.realm.base)
    }

    fn row(&self, table: PackageId, script: FileId, capsule: &Placed, loader: &str, needs: &str) -> String {
        let specifier = path::specifier(table_path(self.layout, table).as_str(), capsule.path.as_str());
        format!("\n[{},()=>{loader}({}){needs}]", quote(&self.analysis.graph[script].script().id), quote(&specifier))
    }

    fn write_shells(&mut self) {
        let Analysis { graph, inline, .. } = self.analysis;
        for shell in self.shells().filter(|shell| !inline.contains(&shell.copy.part.file())) {
            self.written.add_script(&shell.path, &shell_call(self.analysis, self.layout, shell));
        }
        let bridges: Vec<_> = self.capsules().filter(|(_, placed)| !self.layout.holds_content(graph, placed)).collect();
        for (script, bridge) in bridges {
            let native = self.layout.path_from(script, bridge.copy.package);
            self.written
                .add_own(&bridge.path, &capsule::bridge(&path::specifier(bridge.path.as_str(), native.as_str())));
        }
    }
}

/// What a game's runtime needs to know to load each package.
struct Subpackages<'a> {
    graph: &'a Graph<'a>,
    layout: &'a Layout,
    /// Of its input files, which is near enough for a loading bar.
    bytes: IdVec<PackageId, u64>,
}

impl<'a> Subpackages<'a> {
    fn of(graph: &'a Graph<'a>, layout: &'a Layout) -> Self {
        let mut bytes: IdVec<PackageId, u64> = layout.packages.ids().map(|_| 0).collect();
        for placed in layout.placed.iter().filter(|placed| layout.holds_content(graph, placed)) {
            bytes[placed.copy.package] += graph[placed.copy.part.file()].file.size();
        }
        Self { graph, layout, bytes }
    }

    fn describe(&self, package: PackageId) -> String {
        let root = &self.layout.packages[package].root;
        let name = match self.graph.project.app.subpackages.iter().find(|own| own.root == *root) {
            Some(own) => own.name.as_deref().unwrap_or(root),
            None => path::name_of(root),
        };
        format!("[{},{}]", quote(name), self.bytes[package])
    }
}

/// Whether `script` is a game.js that must be started as by `import()`, since it awaits.
fn starts_later(graph: &Graph<'_>, script: FileId) -> bool {
    graph.may_await(script) && graph.awaits(script)
}

fn table_path(layout: &Layout, package: PackageId) -> OutputPath {
    layout.own_file(package, "transport.js")
}

/// The call by which the file that the host runs has the runtime run the module.
pub fn shell_call(
    Analysis { graph, registrations, inline, .. }: &Analysis<'_>,
    layout: &Layout,
    shell: &Placed,
) -> String {
    let module = shell.copy.part.file();
    let script = graph[module].script();
    let is_inline = inline.contains(&module);
    // Another realm's copy of a page is only required, but the host itself loads any copy of a component.
    let is_loaded = |unit: &&Unit<'_>| {
        !unit.entry.is_fixed || layout.packages.realm_of(layout.packages.containing(unit.route)) == shell.copy.realm
    };
    let registrar = graph.unit_of(module).filter(is_loaded).and_then(|unit| unit.entry.kind.registrar());
    let own_module = if script.is_required || is_inline { "module" } else { "void 0" };
    let arguments = match registrar.filter(|_| registrations.is_managed) {
        Some(registrar) if registrations.defaults.contains(&module) => format!(",{own_module},{registrar}"),
        Some(_) => format!(",{own_module},null"),
        None if script.is_required && is_inline => ",module,void 0,module".to_owned(),
        None if script.is_required || is_inline => format!(",{own_module}"),
        None => String::new(),
    };
    let table = path::specifier(shell.path.as_str(), table_path(layout, shell.copy.package).as_str());
    let method = if is_inline {
        "run"
    } else if starts_later(graph, module) {
        "importLater"
    } else {
        "importSync"
    };
    let call = format!("require({}).{method}({}{arguments})", quote(&table), quote(&script.id));
    let (header, footer) = copy_frame(graph, layout, shell).unwrap_or_default();
    header + &call + &footer
}

/// The text before and after one of several copies of a script that the host runs, by which only the first of them runs.
pub fn copy_frame(graph: &Graph<'_>, layout: &Layout, placed: &Placed) -> Option<(String, String)> {
    let file = placed.copy.part.file();
    let script = graph[file].as_script()?;
    let is_component = graph[file].unit.is_some();
    // The runtime already runs a module once.
    let is_for_host = if graph[file].is_module() { is_component } else { placed.copy.part == Part::File(file) };
    (is_for_host && layout.is_copied(placed)).then(|| {
        let copies =
            path::specifier(placed.path.as_str(), layout.own_file(placed.copy.realm.base, "copies.js").as_str());
        let method = if is_component { "component" } else { "script" };
        let header =
            format!("require({}).{method}({},module,function(module,exports){{", quote(&copies), quote(&script.id));
        (header, "\n})".to_owned())
    })
}
