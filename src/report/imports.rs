//! What each `import()` costs from a cold start.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::search;
use crate::place::Placement;
use crate::place::assign::{Artifact, Call, Downloads};
use crate::place::emit::Placed;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Import<'a> {
    pub target: &'a str,
    importers: Vec<&'a str>,
    modules: Vec<&'a str>,
    pub packages: Vec<&'a str>,
    pub needed_bytes: u64,
    pub downloaded_bytes: u64,
}

/// The `most` costliest of those that download anything, in that order.
pub fn imports<'a>(placement: &'a Placement<'_>, most: usize) -> Vec<Import<'a>> {
    let graph = placement.graph();
    let packages = &placement.layout.packages;
    let package_sizes: IdVec<PackageId, _> = packages.ids().map(|package| placement.package_bytes(package)).collect();
    let bytes_of = |touched: &[PackageId]| touched.iter().map(|package| package_sizes[*package]).sum::<u64>();
    let mut calls: Vec<(&Downloads, &Call, Vec<PackageId>)> = Vec::new();
    for downloads in &placement.downloads {
        let touched = touched_packages(placement, downloads);
        calls.extend(downloads.calls.iter().map(|call| (downloads, call, touched[call.start].clone())));
    }
    // The libraries of `async` are told apart.
    calls.retain(|(_, call, _)| !call.importers.iter().any(|it| graph.project.is_library_loader(graph[*it].name())));
    calls.sort_by_cached_key(|(_, call, touched)| (Reverse(bytes_of(touched)), graph[call.target].name()));

    let sizes: FxHashMap<_, _> = placement.contents.values().flatten().map(|file| (&file.name, file.bytes)).collect();
    let import = |(downloads, call, touched): (&Downloads, &Call, Vec<PackageId>)| {
        let files = downloads.files_of(call);
        let copies = files.iter().flat_map(|file| copies_of(placement, downloads.realm, *file));
        Import {
            target: graph[call.target].name(),
            importers: graph.names(&call.importers),
            modules: graph.names(&files),
            needed_bytes: copies.filter_map(|placed| sizes.get(&placed.path)).sum(),
            downloaded_bytes: bytes_of(&touched),
            packages: touched.into_iter().map(|package| packages[package].label()).collect(),
        }
    };
    calls.into_iter().map(import).filter(|import| !import.modules.is_empty()).take(most).collect()
}

fn copies_of<'a>(placement: &'a Placement<'_>, realm: RealmId, file: FileId) -> impl Iterator<Item = &'a Placed> {
    let artifacts = [Artifact::Capsule(file), Artifact::File(file)].into_iter();
    artifacts
        .filter_map(move |artifact| placement.layout.seen_from(artifact, realm.base))
        .filter(move |placed| placed.copy.realm == realm)
}

/// For each of `downloads.fetched`, the packages that hold it and all that it needs.
/// It searches back from each package, as there are few of those and there may be thousands of calls.
fn touched_packages(placement: &Placement<'_>, downloads: &Downloads) -> Vec<Vec<PackageId>> {
    let mut held: BTreeMap<PackageId, Vec<usize>> = BTreeMap::new();
    for (index, fetched) in downloads.fetched.iter().enumerate() {
        let copies = fetched.files.iter().flat_map(|file| copies_of(placement, downloads.realm, *file));
        for placed in
            copies.filter(|placed| matches!(placed.copy.artifact, Artifact::Capsule(_)) || !placed.copy.is_startup)
        {
            held.entry(placed.copy.package).or_default().push(index);
        }
    }
    let users = downloads.users();
    let mut touched = vec![Vec::new(); users.len()];
    for (package, held) in held {
        for index in search::closure(held, |index| users[index].iter().copied()) {
            touched[index].push(package);
        }
    }
    touched
}
