//! `preloadRule`: the subpackages that the host fetches once a page has opened.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::json;

use super::layout::Layout;
use super::written::{Contents, Shipped, Written};
use crate::base::diagnostic::{Diagnostics, place};
use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::path::OutputPath;
use crate::base::search::Found;
use crate::graph::{Graph, Navigation};
use crate::host;
use crate::place::assign::{Artifact, Rules, STUB_BYTES, Task};
use crate::place::link::Analysis;
use crate::place::packages::{PackageKind, Packages};

/// How many packages of moved pages a page preloads, unless the app starts with it. The rules themselves lie in main.
const MOST_AHEAD: usize = 6;

/// The user's rules; then the packages of the wished modules; then those of the moved pages that each page leads to.
/// All for as long as the allowance lasts.
pub fn grant(task: &Task<'_>, layout: &Layout, contents: &Contents, warnings: &mut Diagnostics) -> Rules {
    let Task { analysis: Analysis { graph, .. }, preloads, .. } = task;
    let packages = &layout.packages;
    let mut allowances = Allowances::new(task, packages, contents);
    for (route, modules) in &preloads.wishes {
        for (package, modules) in downloads(graph, layout, modules, packages.containing(route)) {
            let obstacle = if matches!(packages[package].kind, PackageKind::User { has_pages: false, .. }) {
                tr!("they lie in a subpackage of yours that has no page")
            } else if allowances.grant(route, package) {
                continue;
            } else {
                tr!("its rule, or those of its package's pages together, would preload too much")
            };
            warnings.push(place::not_preloaded(route, &graph.names(&modules), &obstacle));
        }
    }
    if packages.ids().any(|package| packages[package].kind == PackageKind::Pages) {
        let navigation = Navigation::of(graph);
        let mut pages: Vec<_> = graph.pages().filter(|(_, page)| !graph.project.app.is_apart(page.route)).collect();
        pages.sort_by_cached_key(|(id, _)| navigation.distance(*id));
        for (id, page) in pages {
            let next = navigation.links(id).map(|target| packages.containing(graph.units[target].route));
            let is_moved = |package: &PackageId| {
                packages[*package].kind == PackageKind::Pages && *package != packages.containing(page.route)
            };
            let most = if navigation.distance(id) == 0 { usize::MAX } else { MOST_AHEAD };
            for package in next.filter(is_moved).collect::<Found<_>>().into_iter().take(most) {
                allowances.grant(page.route, package);
            }
        }
    }
    allowances.rules
}

struct Allowances<'a> {
    packages: &'a Packages,
    sizes: IdVec<PackageId, u64>,
    /// For each rule.
    budget: u64,
    rules: Rules,
    /// What the pages of each package preload between them.
    drawn: BTreeMap<PackageId, BTreeSet<PackageId>>,
}

impl<'a> Allowances<'a> {
    fn new(task: &Task<'_>, packages: &'a Packages, contents: &Contents) -> Self {
        let own = &task.preloads.rules;
        let mut drawn: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        own.iter()
            .for_each(|(route, preloaded)| drawn.entry(packages.containing(route)).or_default().extend(preloaded));
        let size = |(package, files): (PackageId, &Vec<Shipped>)| {
            STUB_BYTES + task.plugins.reserved(package) + files.iter().map(|file| file.bytes).sum::<u64>()
        };
        Self {
            packages,
            sizes: contents.iter().map(size).collect(),
            budget: task.preload_budget(),
            rules: own.clone(),
            drawn,
        }
    }

    fn grant(&mut self, route: &str, package: PackageId) -> bool {
        let drawn = self.drawn.entry(self.packages.containing(route)).or_default();
        let with_package = |others: Option<&BTreeSet<PackageId>>| {
            let others = others.into_iter().flatten().filter(|other| **other != package);
            others.chain([&package]).map(|each| self.sizes[*each]).sum::<u64>()
        };
        let fits =
            with_package(Some(drawn)) <= host::PRELOAD_LIMIT && with_package(self.rules.get(route)) <= self.budget;
        if fits {
            drawn.insert(package);
            self.rules.entry(route.to_owned()).or_default().insert(package);
        }
        fits
    }
}

/// The packages that a page in `home` downloads to import `modules`, each with the modules that it is for.
fn downloads(
    graph: &Graph<'_>,
    layout: &Layout,
    modules: &[FileId],
    home: PackageId,
) -> IndexMap<PackageId, Vec<FileId>> {
    let far_package = |module: FileId| {
        let copy = layout.seen_from(Artifact::Capsule(module), home)?.copy;
        (copy.realm == RealmId::APP && copy.package != PackageId::MAIN).then_some(copy.package)
    };
    let is_far = |module: &FileId| far_package(*module).is_some();
    let mut downloads: IndexMap<_, Vec<_>> = IndexMap::new();
    for module in graph.closure(modules.iter().copied().filter(is_far), |node| node.synchronous_needs().filter(is_far))
    {
        if let Some(package) = far_package(module).filter(|package| *package != home) {
            downloads.entry(package).or_default().push(module);
        }
    }
    downloads
}

/// Gives each generated package that is preloaded an empty page, and returns its path from the package's root.
pub fn write_stubs(
    graph: &Graph<'_>,
    layout: &Layout,
    rules: &Rules,
    written: &mut Written,
) -> BTreeMap<PackageId, String> {
    // In an app that Skyline renders, every page must be of the same component framework.
    let framework = graph.project.app.json.root().get("componentFramework").value();
    let config = framework.map_or(json!({}), |framework| json!({ "componentFramework": framework }));
    // No file has this directory in main, so none has it in a mirror of main.
    let page = layout.own_file(PackageId::MAIN, "preload");
    let mut stubs = BTreeMap::new();
    for &package in rules.values().flatten().filter(|package| layout.packages[**package].is_generated()) {
        let file = |extension| OutputPath::new(format!("{}/{page}.{extension}", layout.packages[package].root));
        written.add_script(&file("js"), "Page({})");
        written.add_own(&file("json"), &config.to_string());
        written.add_own(&file("wxml"), "<view/>");
        stubs.insert(package, page.to_string());
    }
    stubs
}
