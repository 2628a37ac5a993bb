//! Refuses output that could not start or could not be uploaded.

use std::cmp::Reverse;

use super::Placement;
use super::chains::Reason;
use super::graph::{Graph, Node, NodeId};
use super::homes::Realm;
use super::packages::{PackageId, PackageKind};
use super::scan::RequestKind;
use crate::base::diagnostic::Diagnostic;
use crate::base::diagnostic::place::{self, Cut};
use crate::host;

/// The host needs App, Page and Component called before an entry's script returns.
pub fn check_startup(graph: &Graph<'_>, realms: &[Realm]) -> Result<(), Diagnostic> {
    let roots: Vec<_> = realms
        .iter()
        .flat_map(|realm| &realm.homes)
        .filter(|(_, home)| home.script.is_some())
        .map(|(node, _)| *node)
        .collect();
    let startup = graph.closure(roots.iter().copied(), Node::synchronous_needs);
    let Some((node, span)) = startup.into_iter().find_map(|node| Some((node, graph[node].facts.top_level_await?)))
    else {
        return Ok(());
    };
    let reason = Reason::find(graph, &roots, node, |other| u64::from(other == node));
    Err(place::await_in_startup(graph.excerpt(node, span), &graph.names(&reason.chain), cut(graph, &reason)))
}

fn cut(graph: &Graph<'_>, reason: &Reason) -> Option<Cut> {
    let (importer, imported, bytes) = reason.best_cut()?;
    let mut requests = graph[importer].facts.requests.iter().zip(&graph[importer].targets);
    let (request, _) = requests.find(|(request, target)| {
        request.kind == RequestKind::Static && target.is_some_and(|target| target.node == imported)
    })?;
    Some(Cut { at: graph.excerpt(importer, request.span), imported: graph[imported].id.to_string(), bytes })
}

/// Returns the warnings about sizes that are close to a limit.
pub fn check_sizes(placement: &Placement<'_>, budget: u64) -> Result<Vec<Diagnostic>, Diagnostic> {
    let packages = &placement.layout.packages;
    let mut warnings = Vec::new();
    for package in packages.ids() {
        let bytes = placement.package_bytes(package);
        if bytes > host::PACKAGE_LIMIT {
            return Err(oversized(placement, package));
        } else if bytes > budget.max(host::DEFAULT_BUDGET) {
            warnings.push(place::near_the_limit(packages[package].label(), bytes));
        }
    }
    let total = placement.total_bytes();
    if total > host::APP_LIMIT {
        return Err(place::app_too_large(total, &largest(placement, packages.ids())));
    } else if total > host::SERVICE_PROVIDER_LIMIT {
        warnings.push(place::over_service_provider_limit(total));
    }
    if packages.subpackage_count() > host::MAX_SUBPACKAGES {
        return Err(place::too_many_subpackages(packages.subpackage_count(), budget));
    }
    Ok(warnings)
}

fn largest<'a>(placement: &'a Placement<'_>, packages: impl Iterator<Item = PackageId>) -> Vec<(&'a str, u64)> {
    let mut files: Vec<_> = packages
        .flat_map(|package| &placement.contents[package])
        .map(|file| (placement.input_name(file), file.bytes))
        .collect();
    files.sort_by_key(|(_, bytes)| Reverse(*bytes));
    files
}

fn oversized(placement: &Placement<'_>, package: PackageId) -> Diagnostic {
    let (graph, bytes, files) =
        (placement.graph(), placement.package_bytes(package), largest(placement, std::iter::once(package)));
    let package_info = &placement.layout.packages[package];
    let heaviest: Option<NodeId> = placement.contents[package]
        .iter()
        .filter(|file| file.node.is_some())
        .max_by_key(|file| file.bytes)
        .and_then(|file| file.node);
    let reason = heaviest.map(|node| placement.reason(package, node));
    match reason.filter(|reason| !reason.chain.is_empty()) {
        None if package_info.kind == PackageKind::Generated => place::chunk_too_large(files[0].0, bytes),
        None => place::package_too_large(package_info.label(), bytes, &files, &[], None),
        Some(reason) => place::package_too_large(
            package_info.label(),
            bytes,
            &files,
            &graph.names(&reason.chain),
            cut(graph, &reason),
        ),
    }
}
