//! The host's limits: on size, on the number of packages, on preloading, and on how long a page may take to register.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::limits::{self, Cut, Excess, Hint};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::ids::{FileId, PackageId};
use crate::base::span::Span;
use crate::graph::{Graph, Node};
use crate::host;
use crate::place::assign::{Reason, Shortage};
use crate::place::chains::StartupChain;
use crate::place::packages::Packages;
use crate::place::placement::Placement;
use crate::place::settings::Settings;
use crate::place::trial::{Remedy, Sizes};
use crate::scan::RequestKind;

/// A refusal does not go into what would free less than this.
const LEAST_WORTH_TELLING: u64 = 50_000;

/// The host needs App, Page and Component called before an entry's script returns. It needs nothing of game.js.
pub fn startup(graph: &Graph<'_>, faults: &mut Diagnostics) {
    let roots: Vec<_> = graph.host_scripts().filter(|script| !graph.may_await(*script)).collect();
    for script in graph.closure(roots.iter().copied(), Node::synchronous_needs) {
        let Some(span) = graph[script].facts().module.top_level_await else { continue };
        faults.fault(None, || {
            let reason = StartupChain::find(graph, &roots, script);
            limits::await_in_startup(graph.excerpt(script, span), &graph.names(&reason.chain), cut(graph, &reason))
        });
    }
}

fn cut(graph: &Graph<'_>, reason: &StartupChain) -> Option<Cut> {
    let (importer, imported) = reason.cut?;
    if graph.project.is_generated(graph[importer].name()) {
        return None;
    }
    let mut imports = graph[importer].requests().filter(|(request, _)| request.kind == RequestKind::Static);
    let (request, _) = imports.find(|(_, target)| target.node == imported)?;
    Some(Cut { at: graph.excerpt(importer, request.span), imported: graph[imported].path.to_string() })
}

pub fn sizes(placement: &Placement<'_>, remedies: &[Remedy], settings: &Settings, faults: &mut Diagnostics) {
    let packages = &placement.layout.packages;
    let graph = placement.graph();
    let is_for_simulator =
        settings.is_development || graph.scripts().any(|script| graph[script].facts().maker.is_instrumented);
    let consequence = is_for_simulator.then_some(tr!("this build runs only in the simulator, and cannot be uploaded"));
    for package in packages.ids() {
        let bytes = placement.uploaded_bytes(package);
        let Some(limit) = packages.limit(package) else { continue };
        if let Some(excess) = Excess::of(bytes, limit) {
            faults.fault(consequence.clone(), || {
                limits::with_hints(oversized(placement, package, excess), &hints(placement, remedies, package))
            });
        } else if bytes > host::near_limit_mark(limit, settings.budget) {
            faults.push(limits::near_the_limit(packages[package].label(), bytes));
        }
    }
    let total = placement.total_bytes();
    if let Some(excess) = Excess::of(total, host::APP_LIMIT) {
        let hints = remedy_hints(remedies, |other| Some(total.saturating_sub(other.total)));
        faults.fault(consequence, || {
            limits::with_hints(limits::app_too_large(excess, &largest(placement, packages.ids())), &hints)
        });
    } else if let Some(excess) = Excess::of(total, host::LESSER_APP_LIMIT) {
        faults.push(limits::over_lesser_limit(!graph.project.host().has_pages, excess));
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
    if let Some(module) = largest_in_worker(placement, id) {
        let directive = graph[module].facts().directives.first().map_or(Span::at(0), |first| first.span);
        return limits::worker_too_large(excess, &files, graph.excerpt(module, directive));
    }
    let scripts = placement.contents[id].iter().filter_map(|file| Some((placement.script_in(file)?, file.bytes)));
    let reason = scripts.max_by_key(|(_, bytes)| *bytes).map(|(script, _)| placement.startup_chain(id, script));
    match reason.filter(|reason| !reason.chain.is_empty()) {
        None if package.is_generated() => limits::chunk_too_large(files[0].0, excess),
        None => limits::package_too_large(package.label(), excess, &files, &[]),
        Some(reason) => limits::package_too_large(package.label(), excess, &files, &graph.names(&reason.chain)),
    }
}

/// If `package` is that of vpt's worker, the `'use worker'` module that brings the most into it.
fn largest_in_worker(placement: &Placement<'_>, package: PackageId) -> Option<FileId> {
    let graph = placement.graph();
    let threads = graph.project.threads.as_ref().filter(|it| it.root == placement.layout.packages[package].root)?;
    let modules = threads.twins.iter().filter(|(script, _)| graph.project.is_worker_stub(script));
    let bytes = |module: &FileId| -> u64 {
        graph.closure([*module], Node::loaded_scripts).iter().map(|script| graph[*script].file.size()).sum()
    };
    modules.filter_map(|(_, twin)| graph.module(twin)).max_by_key(bytes)
}

/// `gain` tells what a remedy has freed where the app is too large.
fn remedy_hints<'a>(remedies: &'a [Remedy], gain: impl Fn(&Sizes) -> Option<u64>) -> Vec<Hint<'a>> {
    let hint = |Remedy { advice, at, sizes }: &'a Remedy| {
        let (bytes, is_enough) = (gain(sizes)?, sizes.excess == 0);
        (is_enough || bytes >= LEAST_WORTH_TELLING).then_some(Hint::Remedy {
            advice,
            at: at.as_ref(),
            bytes,
            is_enough,
        })
    };
    remedies.iter().filter_map(hint).collect()
}

/// What else the user should know about a package that is too large.
fn hints<'a>(placement: &'a Placement<'_>, remedies: &'a [Remedy], package: PackageId) -> Vec<Hint<'a>> {
    let graph = placement.graph();
    let root = &placement.layout.packages[package].root;
    let gain = |other: &Sizes| Some(placement.package_bytes(package).saturating_sub(*other.by_root.get(root)?));
    let mut hints = remedy_hints(remedies, gain);
    let mut files: Vec<_> =
        placement.contents[package].iter().filter_map(|file| Some((file.node?, file.bytes))).collect();
    files.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let unnamed = files.iter().find(|(file, bytes)| graph[*file].is_unnamed && *bytes >= LEAST_WORTH_TELLING);
    hints.extend(unnamed.map(|(file, bytes)| Hint::Unnamed(graph[*file].name(), *bytes)));
    hints.extend(files.iter().find_map(|(file, _)| match placement.reasons.get(file) {
        Some(Reason::NoRoom(Shortage::Preload(route))) => Some(Hint::Preload(graph[*file].name(), route)),
        _ => None,
    }));
    hints.extend(placement.plugins.of(package).filter_map(|plugin| Some(Hint::Plugin(&plugin.name, plugin.bytes?))));
    hints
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
