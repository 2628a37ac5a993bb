//! What each `import()` costs from a cold start.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::path::OutputPath;
use crate::base::search;
use crate::place::Placement;
use crate::place::assign::{Artifact, Call, Downloads, Fetched};
use crate::place::emit::Placed;

/// Once the calls have listed this many modules, each further one lists only its share of as many again.
/// On a long chain of calls, whole lists would grow with its length squared.
const MOST_LISTED_MODULES: usize = 50_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Import<'a> {
    pub target: &'a str,
    importers: Vec<&'a str>,
    modules: Vec<&'a str>,
    module_count: usize,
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
    let sizes: FxHashMap<_, _> = placement.contents.values().flatten().map(|file| (&file.name, file.bytes)).collect();
    let realms = Vec::from_iter(placement.downloads.iter().map(|downloads| Realm::of(placement, downloads, &sizes)));
    let mut calls = Vec::from_iter(realms.iter().flat_map(|it| it.downloads.calls.iter().map(move |call| (it, call))));
    // The libraries of `async` are told apart.
    calls.retain(|(_, call)| !call.importers.iter().any(|it| graph.project.is_library_loader(graph[*it].name())));
    calls
        .sort_by_cached_key(|(realm, call)| (Reverse(bytes_of(&realm.touched[call.start])), graph[call.target].name()));

    let share = (MOST_LISTED_MODULES / calls.len().max(1)).max(1);
    let mut spare = MOST_LISTED_MODULES;
    let import = |(Realm { downloads, touched, bytes }, call): (&Realm<'_>, &Call)| {
        let needed = downloads.needed_by(call);
        let files = needed.iter().flat_map(|index| &downloads.fetched[*index].files);
        let module_count: usize = needed.iter().map(|index| downloads.fetched[*index].files.len()).sum();
        let listed = if module_count <= spare { module_count } else { module_count.min(share) };
        spare = spare.saturating_sub(listed);
        Import {
            target: graph[call.target].name(),
            importers: graph.names(&call.importers),
            modules: files.take(listed).map(|file| graph[*file].name()).collect(),
            module_count,
            needed_bytes: needed.iter().map(|index| bytes[*index]).sum(),
            downloaded_bytes: bytes_of(&touched[call.start]),
            packages: touched[call.start].iter().map(|package| packages[*package].label()).collect(),
        }
    };
    calls.into_iter().map(import).filter(|import| import.module_count > 0).take(most).collect()
}

/// Each list goes by the indexes of `downloads.fetched`.
struct Realm<'a> {
    downloads: &'a Downloads,
    touched: Vec<Vec<PackageId>>,
    bytes: Vec<u64>,
}

impl<'a> Realm<'a> {
    /// `sizes` are those of the output's files.
    fn of(placement: &Placement<'_>, downloads: &'a Downloads, sizes: &FxHashMap<&OutputPath, u64>) -> Self {
        let bytes_of = |fetched: &Fetched| {
            let copies = fetched.files.iter().flat_map(|file| copies_of(placement, downloads.realm, *file));
            copies.filter_map(|placed| sizes.get(&placed.path)).sum()
        };
        let bytes = downloads.fetched.iter().map(bytes_of).collect();
        Self { downloads, touched: touched_packages(placement, downloads), bytes }
    }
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
