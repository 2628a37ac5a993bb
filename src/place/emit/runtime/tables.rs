//! The transport tables, which lead from a module's ID to the literal `require` that loads it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::RealmWriter;
use crate::base::ids::{FileId, IdVec, PackageId};
use crate::base::path::{self, OutputPath};
use crate::graph::{EdgeKind, Graph, Node};
use crate::host::Loader;
use crate::place::assign::Artifact;
use crate::place::compile::capsule::list;
use crate::place::emit::layout::{Layout, Placed};
use crate::place::link::Analysis;
use crate::syntax::js::quote;

impl RealmWriter<'_> {
    /// The base's table has its own modules and all that can be downloaded. Another package's has its startup code.
    pub(super) fn write_tables(&mut self) {
        let base = self.realm.base;
        let mut tables = BTreeMap::from([(base, self.download_rows())]);
        // A shell needs a table in its package even if its capsule lies in the base.
        self.shells().for_each(|shell| _ = tables.entry(shell.copy.package).or_default());
        for (script, placed) in self.capsules().filter(|(script, _)| !self.analysis.inline.contains(script)) {
            let package = placed.copy.package;
            if let Some(rows) = tables.get_mut(&package)
                && (package == base || placed.copy.is_startup)
            {
                rows.push(self.row(package, script, placed, "require", ""));
            }
        }
        for (package, rows) in tables {
            let table = self.layout.table_path(package);
            let require =
                |other: OutputPath| format!("require({})", quote(&path::specifier(table.as_str(), other.as_str())));
            let parent = if package == base { String::new() } else { require(self.layout.table_path(base)) + ";" };
            let runtime = require(self.own_file("runtime.js"));
            self.written.add_script(&table, &format!("{parent}module.exports={runtime}({})", list(rows.into_iter())));
        }
    }

    /// Each has the numbers of the other such rows that it imports or requires.
    fn download_rows(&self) -> Vec<String> {
        let Analysis { graph, inline, .. } = self.analysis;
        let is_computed = self.capsules().any(|(script, _)| graph[script].facts().has_computed_import());
        let importers = self.capsules().map(|(script, _)| script).chain(self.library_loader());
        let targets = importers.flat_map(|script| graph[script].dynamic_imports());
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
        let copies = assets.filter_map(|asset| self.layout.seen_from(Artifact::File(asset), capsule.copy.package));
        let packages: BTreeSet<_> = copies.chain([capsule]).map(|placed| placed.copy.package).collect();
        packages.into_iter().filter(|package| *package != self.realm.base)
    }

    fn row(&self, table: PackageId, script: FileId, capsule: &Placed, loader: &str, needs: &str) -> String {
        let specifier = path::specifier(self.layout.table_path(table).as_str(), capsule.path.as_str());
        format!("\n[{},()=>{loader}({}){needs}]", quote(&self.analysis.graph[script].script().id), quote(&specifier))
    }

    /// What must have been downloaded before `node` runs.
    fn fetched_with(&self, node: &Node) -> impl Iterator<Item = FileId> {
        node.static_imports().chain(self.required_by_id(node))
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
            bytes[placed.copy.package] += graph[placed.copy.artifact.file()].file.size();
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
