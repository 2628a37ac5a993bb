//! The host's limits: on size, on the number of packages, on preloading, and on how long a page may take to register.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::limits::{self, Cut, Excess};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::ids::PackageId;
use crate::graph::{Graph, Node};
use crate::host;
use crate::place::chains::StartupChain;
use crate::place::packages::Packages;
use crate::place::placement::Placement;
use crate::place::settings::Settings;
use crate::scan::RequestKind;

/// The host needs App, Page and Component called before an entry's script returns. It needs nothing of game.js.
pub fn startup(graph: &Graph<'_>, faults: &mut Diagnostics) {
    let roots: Vec<_> = graph.host_scripts().filter(|script| !graph.may_await(*script)).collect();
    for script in graph.closure(roots.iter().copied(), Node::synchronous_needs) {
        let Some(span) = graph[script].facts().top_level_await else { continue };
        faults.fault(None, || {
            let reason = StartupChain::find(graph, &roots, script, |other| u64::from(other == script));
            limits::await_in_startup(graph.excerpt(script, span), &graph.names(&reason.chain), cut(graph, &reason))
        });
    }
}

fn cut(graph: &Graph<'_>, reason: &StartupChain) -> Option<Cut> {
    let (importer, imported, bytes) = reason.best_cut()?;
    let mut imports = graph[importer].requests().filter(|(request, _)| request.kind == RequestKind::Static);
    let (request, _) = imports.find(|(_, target)| target.node == imported)?;
    Some(Cut { at: graph.excerpt(importer, request.span), imported: graph[imported].path.to_string(), bytes })
}

pub fn sizes(placement: &Placement<'_>, settings: &Settings, faults: &mut Diagnostics) {
    let packages = &placement.layout.packages;
    let graph = placement.graph();
    let is_for_simulator =
        settings.is_development || graph.scripts().any(|script| graph[script].facts().is_instrumented);
    let consequence = is_for_simulator.then_some("this build runs only in the simulator, and cannot be uploaded");
    for package in packages.ids() {
        let bytes = placement.package_bytes(package);
        let Some(limit) = packages.limit(package) else { continue };
        if let Some(excess) = Excess::of(bytes, limit) {
            faults.fault(consequence, || oversized(placement, package, excess));
        } else if bytes > host::near_limit_mark(limit, settings.budget) {
            faults.push(limits::near_the_limit(packages[package].label(), bytes));
        }
    }
    let total = placement.total_bytes();
    if let Some(excess) = Excess::of(total, host::APP_LIMIT) {
        faults.fault(consequence, || limits::app_too_large(excess, &largest(placement, packages.ids())));
    } else if let Some(excess) = Excess::of(total, host::LESSER_APP_LIMIT) {
        faults.push(limits::over_lesser_limit(graph.project.host().lesser_accounts, excess));
    }
}

pub fn package_count(packages: &Packages, settings: &Settings, faults: &mut Diagnostics) {
    if packages.subpackage_count() > host::MAX_SUBPACKAGES {
        faults.push(limits::too_many_subpackages(packages.subpackage_count(), host::MAX_SUBPACKAGES, settings.budget));
    }
}

fn largest<'a>(placement: &'a Placement<'_>, packages: impl Iterator<Item = PackageId>) -> Vec<(&'a str, u64)> {
    let files = packages.flat_map(|package| &placement.contents[package]);
    let mut files: Vec<_> = files.map(|file| (placement.input_name(file), file.bytes)).collect();
    files.sort_by_key(|(_, bytes)| Reverse(*bytes));
    files
}

fn oversized(placement: &Placement<'_>, id: PackageId, excess: Excess) -> Diagnostic {
    let graph = placement.graph();
    let package = &placement.layout.packages[id];
    let files = largest(placement, std::iter::once(id));
    let scripts = placement.contents[id].iter().filter_map(|file| Some((placement.script_in(file)?, file.bytes)));
    let reason = scripts.max_by_key(|(_, bytes)| *bytes).map(|(script, _)| placement.reason(id, script));
    match reason.filter(|reason| !reason.chain.is_empty()) {
        None if package.is_generated() => limits::chunk_too_large(files[0].0, excess),
        None => limits::package_too_large(package.label(), excess, &files, &[], None),
        Some(reason) => {
            limits::package_too_large(package.label(), excess, &files, &graph.names(&reason.chain), cut(graph, &reason))
        }
    }
}

/// The pages of one package share an allowance. vpt's own rules keep within it, so this is about the user's.
pub fn preloading(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let packages = &placement.layout.packages;
    let mut by_package: BTreeMap<PackageId, BTreeSet<PackageId>> = BTreeMap::new();
    for (route, preloaded) in &placement.preloads {
        by_package.entry(packages.containing(route)).or_default().extend(preloaded);
    }
    for (package, preloaded) in by_package {
        let sizes: Vec<_> =
            preloaded.iter().map(|other| (packages[*other].label(), placement.package_bytes(*other))).collect();
        let bytes = sizes.iter().map(|(_, bytes)| bytes).sum();
        if let Some(excess) = Excess::of(bytes, host::PRELOAD_LIMIT) {
            faults.push(limits::preloads_too_much(packages[package].label(), excess, &sizes));
        }
    }
}
