//! A finished placing, and the questions that can be asked of it.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::assign::{Artifact, Downloads, Earlier, Obstacle, Reason, Rules};
use super::chains::StartupChain;
use super::compile::overlaid;
use super::costly::CostlyMoves;
use super::division::{Content, Division};
use super::emit::{Contents, Layout, Placed, Shipped, Unmapped, project_file};
use super::link::Analysis;
use super::packages::PackageKind;
use super::plugins::Plugins;
use super::settings::Settings;
use super::shrink::Savings;
use super::trial::Sizes;
use crate::base::diagnostic::Diagnostics;
use crate::base::file::File;
use crate::base::ids::{FileId, PackageId, RealmId};
use crate::base::output::{Output, StandIn};
use crate::base::path;
use crate::base::tree::Tree;
use crate::graph::{EdgeKind, Graph, Overlay};
use crate::host::{self, PROJECT_FILE};
use crate::input::Class;
use crate::input::classify::is_tooling;
use crate::syntax::js::edit::Edits;

pub struct Placement<'a> {
    pub analysis: Analysis<'a>,
    pub savings: Savings,
    pub division: Division,
    pub layout: Layout,
    /// For each realm.
    pub downloads: Vec<Downloads>,
    /// For the script of each page that cannot leave main.
    pub obstacles: FxHashMap<FileId, Obstacle>,
    /// For each file of main's startup code.
    pub reasons: FxHashMap<FileId, Reason>,
    pub plugins: Plugins,
    pub preloads: Rules,
    /// The files under the app's root.
    pub output: Tree,
    /// The scripts in it whose source maps are yet to be written.
    pub unmapped: Vec<Unmapped>,
    pub contents: Contents,
    /// With an error among them, the output must not be written. It can still be explained.
    pub diagnostics: Diagnostics,
}

impl<'a> Placement<'a> {
    pub fn graph(&self) -> &Graph<'a> {
        &self.analysis.graph
    }

    pub fn package_bytes(&self, package: PackageId) -> u64 {
        self.contents[package].iter().map(|file| file.bytes).sum()
    }

    /// With the plugins whose sizes are known.
    pub fn uploaded_bytes(&self, package: PackageId) -> u64 {
        self.package_bytes(package) + self.plugins.known(package)
    }

    /// How far all its packages, and the whole app, are over their limits.
    pub fn excess(&self) -> u64 {
        let packages = &self.layout.packages;
        let excess = |package| Some(self.uploaded_bytes(package).saturating_sub(packages.limit(package)?));
        packages.ids().filter_map(excess).sum::<u64>() + self.total_bytes().saturating_sub(host::APP_LIMIT)
    }

    pub fn sizes(&self) -> Sizes {
        let packages = &self.layout.packages;
        let by_root = packages.ids().map(|package| (packages[package].root.clone(), self.package_bytes(package)));
        Sizes { excess: self.excess(), total: self.total_bytes(), by_root: by_root.collect() }
    }

    pub fn total_bytes(&self) -> u64 {
        self.layout.packages.ids().map(|package| self.package_bytes(package)).sum()
    }

    /// The name that the user knows a file by.
    pub fn input_name<'s>(&'s self, file: &'s Shipped) -> &'s str {
        file.node.map_or(file.name.as_str(), |node| self.graph().project.origin_of(self.graph()[node].name()))
    }

    /// `None` unless `file` is a part of a divided script.
    pub fn contents_of_part(&self, file: &Shipped) -> Option<&[Content]> {
        Some(self.division.parts.get(self.graph()[file.node?].name())?)
    }

    /// The script whose code `file` holds.
    pub fn script_in(&self, file: &Shipped) -> Option<FileId> {
        file.node.filter(|node| self.graph()[*node].as_script().is_some())
    }

    /// What keeps `script` in `package` as startup code. Its chain is empty if nothing does.
    pub(super) fn startup_chain(&self, package: PackageId, script: FileId) -> StartupChain {
        let graph = self.graph();
        let in_realm = self.layout.in_realm(self.layout.packages.realm_of(package));
        let files = in_realm.filter_map(|placed| match placed.copy.artifact {
            Artifact::File(file) => graph[file].as_script().map(|_| file),
            Artifact::Capsule(_) => None,
        });
        let mut roots: Vec<_> = files.filter(|file| graph[*file].is_root_script()).collect();
        roots.sort_by_key(|root| graph[*root].unit.is_none());
        StartupChain::find(graph, &roots, script)
    }

    /// Whether it ships more than once, or a page waits for a generated package on its account.
    pub(super) fn is_costly(&self, placed: &Placed) -> bool {
        let layout = &self.layout;
        layout.is_copied(placed) || (placed.copy.is_startup && layout.packages[placed.copy.package].is_generated())
    }

    /// The directories of pages that have become subpackages.
    pub fn page_roots(&self) -> impl Iterator<Item = &str> {
        let packages = self.layout.packages.ids().map(|package| &self.layout.packages[package]);
        packages.filter(|package| package.kind == PackageKind::Pages).map(|package| package.root.as_str())
    }

    pub fn costly_moves(&self) -> CostlyMoves {
        let mut moves = CostlyMoves { pages: self.page_roots().map(str::to_owned).collect(), ..CostlyMoves::default() };
        for placed in self.layout.in_realm(RealmId::APP).filter(|it| it.copy.is_startup && self.is_costly(it)) {
            let names = if self.layout.is_copied(placed) { &mut moves.copies } else { &mut moves.waiting };
            names.insert(CostlyMoves::name_of(self.graph(), placed.copy.artifact.file()));
        }
        moves
    }

    /// The routes of the pages whose directories have become subpackages.
    pub fn moved_pages(&self) -> impl Iterator<Item = &str> {
        let packages = &self.layout.packages;
        let routes = self.graph().pages().map(|(_, page)| page.route);
        routes.filter(|route| packages[packages.containing(route)].kind == PackageKind::Pages)
    }

    /// Whether it only serves to decide how the app is divided.
    pub fn is_sketch(&self) -> bool {
        self.graph().nodes.values().any(|node| node.overlay.is_sketched)
    }

    /// By how many bytes main is over its budget.
    pub fn over_budget(&self, settings: &Settings) -> u64 {
        self.uploaded_bytes(PackageId::MAIN).saturating_sub(settings.main_budget(self.graph().project.host()))
    }

    /// Whether main is over its budget, or would be without costly moves.
    pub fn is_pressed(&self, settings: &Settings) -> bool {
        self.over_budget(settings) > 0
            || self.page_roots().next().is_some()
            || self.layout.placed.iter().any(|placed| self.is_costly(placed))
    }

    /// Whether the app leads to the input file `name`.
    fn is_named(&self, name: &str) -> bool {
        let graph = self.graph();
        graph.module(name).or(graph.file(name)).is_some_and(|node| !graph[node].is_unnamed)
    }

    /// What the next rebuild of `--watch` should keep of this plan.
    pub fn to_earlier(&self) -> Earlier {
        let graph = self.graph();
        let layout = &self.layout;
        let mut lazy = Vec::from_iter(layout.in_realm(RealmId::APP).filter(|placed| !placed.copy.is_startup));
        // app.json lists the packages in this order.
        lazy.sort_by_key(|placed| placed.copy.package);
        let lazy = lazy.into_iter().filter_map(|placed| {
            let package = &layout.packages[placed.copy.package];
            package.is_generated().then_some((graph[placed.copy.artifact.file()].id(), package.root.as_str()))
        });
        let costly = layout.in_realm(RealmId::APP).filter(|placed| self.is_costly(placed));
        Earlier::of(
            lazy,
            costly.map(|placed| graph[placed.copy.artifact.file()].name()),
            self.page_roots().map(str::to_owned).collect(),
        )
    }

    /// The code that nothing can load, the components of app.json that nothing renders, and the project's tooling.
    pub fn left_out(&self) -> Vec<&str> {
        let graph = self.graph();
        let shipping = graph.nodes.iter().filter(|(_, node)| node.overlay.fate.ships());
        let unplaced = shipping.filter(|(id, _)| self.layout.contents_of(graph, *id).next().is_none());
        let unplaced = unplaced.map(|(_, node)| node.name()).filter(|name| graph.project.tree.contains_key(*name));
        let tooling = graph
            .project
            .files(Class::is_tooling)
            .filter(|name| !self.is_named(name) && !self.output.contains_key(*name));
        graph.unused_code().chain(unplaced).chain(tooling).collect()
    }

    /// The output for the whole directory. Leaves in `input` what the record must be able to bring back.
    pub fn whole_output(&self, input: &mut Tree, settings: &Settings) -> Result<Output> {
        let graph = &self.analysis.graph;
        let project = graph.project;
        let root = &project.tools.app_root;
        let whole = input.clone();
        input.retain(|name, _| match path::strip_dir(name, root) {
            Some(inside) => !project.leaves_behind(inside) || self.is_named(inside),
            None => project.is_in_place || project.tools.is_in_side_root(name) || !is_tooling(&whole, name),
        });
        let mut output = Output::nesting(&self.output, root, input);
        if let Some(edited) = project_file::edited(graph, &self.contents, settings)? {
            output.files.insert(PROJECT_FILE.to_owned(), edited);
        }
        output.settings = serde_json::to_value(settings)?;
        let stand_in = |file: &FileId| (path::under(root, graph[*file].name()), self.stand_in(*file));
        output.stand_ins = self.savings.files.keys().map(stand_in).collect();
        Ok(output)
    }

    /// The shrunk `file`, as it would be in the input.
    fn stand_in(&self, file: FileId) -> StandIn {
        let graph = self.graph();
        let node = &graph[file];
        let content = if node.is_asset() {
            node.overlay.file.clone().unwrap_or_else(|| File::new(""))
        } else {
            // The input has no sheet of shared rules.
            let mut edits = Edits::default();
            let imports = node.edges.iter().filter(|edge| edge.kind == EdgeKind::SharedRules);
            imports.for_each(|import| edits.replace(import.span, ""));
            overlaid(node, &Overlay { is_pruned: false, ..node.overlay.clone() }, edits)
        };
        let shipped =
            self.layout.contents_of(graph, file).find(|placed| self.output.contains_key(placed.path.as_str()));
        StandIn {
            content,
            shipped: shipped.map(|placed| path::under(&graph.project.tools.app_root, placed.path.as_str())),
        }
    }
}
