//! `preloadRule`: the subpackages that the host fetches once a page has opened.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::json;

use super::layout::Layout;
use super::written::{Contents, Written};
use crate::base::diagnostic::{Diagnostics, place};
use crate::base::ids::{FileId, PackageId, RealmId};
use crate::base::path::OutputPath;
use crate::host;
use crate::place::assign::{Part, Preloads, Rules, STUB_BYTES};
use crate::place::graph::Graph;
use crate::place::packages::PackageKind;

/// The user's rules, and the packages of the wished modules for as long as the allowance lasts.
pub fn grant(
    graph: &Graph<'_>,
    layout: &Layout,
    contents: &Contents,
    preloads: &Preloads,
    warnings: &mut Diagnostics,
) -> Rules {
    let packages = &layout.packages;
    let bytes = |package: &PackageId| STUB_BYTES + contents[*package].iter().map(|file| file.bytes).sum::<u64>();
    let mut rules = preloads.rules.clone();
    for (route, modules) in &preloads.wishes {
        let home = packages.containing(route);
        for (package, modules) in downloads(graph, layout, modules, home) {
            let neighbours = rules.iter().filter(|(other, _)| packages.containing(other) == home);
            let preloaded: BTreeSet<_> = neighbours.flat_map(|(_, preloaded)| preloaded).chain([&package]).collect();
            let obstacle = if matches!(packages[package].kind, PackageKind::User { has_pages: false, .. }) {
                "they lie in a subpackage of yours that has no page"
            } else if preloaded.into_iter().map(bytes).sum::<u64>() > host::PRELOAD_LIMIT {
                "the pages of one package may preload only 2 MB"
            } else {
                rules.entry(route.clone()).or_default().insert(package);
                continue;
            };
            warnings.push(place::not_preloaded(route, &graph.names(&modules), obstacle));
        }
    }
    rules
}

/// The packages that a page in `home` downloads to import `modules`, each with the modules that it is for.
fn downloads(
    graph: &Graph<'_>,
    layout: &Layout,
    modules: &[FileId],
    home: PackageId,
) -> IndexMap<PackageId, Vec<FileId>> {
    let far_package = |module: FileId| {
        let copy = layout.seen_from(Part::Capsule(module), home)?.copy;
        (copy.realm == RealmId::APP && copy.package != PackageId::MAIN).then_some(copy.package)
    };
    let is_far = |module: &FileId| far_package(*module).is_some();
    let mut downloads: IndexMap<_, Vec<_>> = IndexMap::new();
    for module in graph.closure(modules.iter().copied().filter(is_far), |node| node.static_imports().filter(is_far)) {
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
