//! Poses the planner's problem for a realm's lazy code, and applies its answer.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::downloads::{Call, Downloads, Fetched};
use super::piece::{Artifact, Need};
use super::plan::{self, LazyProblem, Load};
use super::preloads::STUB_BYTES;
use super::realm::{Placer, Realm};
use crate::base::ids::{PieceId, RealmId};
use crate::base::search;
use crate::host;
use crate::place::packages::Packages;

/// How many members the planner is told of, over all load sets. A chain of n chunks that are each imported has n²/2.
const MOST_MEMBERS: usize = 500_000;

/// Past that, each load set is still told with this many of its nearest members.
const LEAST_MEMBERS_EACH: usize = 64;

/// One target of `import()`, with what it may have to download.
struct PieceLoad {
    importers: Vec<PieceId>,
    members: Vec<PieceId>,
}

/// Gives a generated package to every piece that has none yet.
pub fn distribute(placer: &Placer<'_>, realm: &mut Realm, packages: &mut Packages) -> Downloads {
    let Placer { graph, pieces, earlier, .. } = placer;
    let id_of = |piece: &PieceId| graph[pieces[*piece].file()].id();
    let far = far_pieces(placer, realm);
    let targets = targets(placer, realm, &far);
    let loads = loads(placer, &far, &targets);
    let mut lazy: IndexSet<_> = realm
        .whereabouts
        .keys()
        .copied()
        .filter(|piece| realm.is_unplanned(*piece) && !is_shell(placer, *piece))
        .collect();
    lazy.sort_by(|a, b| id_of(a).cmp(id_of(b)));

    let problem = pose(placer, realm, &far, &lazy, &loads, packages);
    let seats: Vec<_> = lazy.iter().map(|piece| earlier.package_of(id_of(piece))).collect();
    let can_extend = realm.id == RealmId::APP && !earlier.roots.is_empty();
    let extended = if can_extend { plan::extend(&problem, &seats) } else { None };
    let keeps_roots = extended.is_some();
    let plan = extended.unwrap_or_else(|| plan::plan(&problem));

    let mut groups = vec![Vec::new(); plan.iter().max().map_or(0, |last| last + 1)];
    lazy.iter().zip(plan).for_each(|(piece, package)| groups[package].push(*piece));
    for (number, group) in groups.into_iter().enumerate().filter(|(_, group)| !group.is_empty()) {
        let former = if keeps_roots { earlier.roots.get_index(number).map(String::as_str) } else { None };
        let package = packages.generate(realm.id, group.iter().map(id_of).collect(), former);
        group.into_iter().for_each(|piece| realm.put(piece, package));
    }
    downloads(placer, realm, &far, &targets)
}

/// Lazy code requires a module by its ID, so a shell that is not startup code does not ship.
fn is_shell(Placer { graph, pieces, .. }: &Placer<'_>, piece: PieceId) -> bool {
    !pieces[piece].is_capsule() && graph[pieces[piece].file()].is_module()
}

/// The pieces that lie outside the realm's base, each with those of them that it imports or requires.
type FarPieces = IndexMap<PieceId, Vec<PieceId>, FxBuildHasher>;

/// The far targets of `import()`, each with its importers.
type Targets = IndexMap<PieceId, Vec<PieceId>>;

fn far_pieces(placer: &Placer<'_>, realm: &Realm) -> FarPieces {
    let is_far = |piece: &PieceId| realm.whereabouts.contains_key(piece) && !realm.is_in(*piece, realm.id.base);
    let is_fetched = |(need, other): &&(Need, PieceId)| match need {
        Need::Import => is_far(other),
        Need::Now => is_far(other) && !realm.whereabouts[other].is_startup,
        Need::Later | Need::Waiting => false,
    };
    let fetched =
        |piece: PieceId| placer.pieces[piece].needs.iter().filter(is_fetched).map(|(_, other)| *other).collect();
    realm.whereabouts.keys().copied().filter(is_far).map(|piece| (piece, fetched(piece))).collect()
}

/// Up to `most` of what `targets` must download, the nearest first.
fn nearest(placer: &Placer<'_>, far: &FarPieces, targets: impl Iterator<Item = PieceId>, most: usize) -> Vec<PieceId> {
    let found =
        search::nearest(targets.filter(|piece| far.contains_key(piece)), most, |piece| far[&piece].iter().copied());
    found.into_iter().filter(|piece| !is_shell(placer, *piece)).collect()
}

fn targets(Placer { graph, pieces, .. }: &Placer<'_>, realm: &Realm, far: &FarPieces) -> Targets {
    let mut targets = Targets::new();
    for &importer in realm.whereabouts.keys() {
        for target in pieces[importer].needs_where(|need| need == Need::Later) {
            targets.entry(target).or_default().push(importer);
        }
    }
    // Of the chunks that only a computed import() reaches, those that nothing imports are its likely targets.
    let imported: FxHashSet<_> = graph.scripts().flat_map(|script| graph[script].static_imports()).collect();
    for orphan in graph.scripts().filter(|script| graph[*script].script().is_orphan && !imported.contains(script)) {
        targets.entry(pieces.holding(Artifact::Capsule(orphan))).or_default();
    }
    targets.retain(|target, _| far.contains_key(target));
    targets.values_mut().for_each(Vec::dedup);
    targets
}

fn loads(placer: &Placer<'_>, far: &FarPieces, targets: &Targets) -> Vec<PieceLoad> {
    let load = |(target, importers): (&PieceId, &Vec<PieceId>), most| PieceLoad {
        importers: importers.clone(),
        members: nearest(placer, far, [*target].into_iter(), most),
    };
    let mut loads = Vec::new();
    let mut members = 0;
    for target in targets {
        let whole = load(target, usize::MAX);
        members += whole.members.len();
        if members > MOST_MEMBERS {
            let most = (MOST_MEMBERS / targets.len()).max(LEAST_MEMBERS_EACH);
            loads = targets.iter().map(|target| load(target, most)).collect();
            break;
        }
        loads.push(whole);
    }
    loads.retain(|load| !load.members.is_empty());
    loads
}

/// The same graph in terms of files, for the reports.
fn downloads(placer: &Placer<'_>, realm: &Realm, far: &FarPieces, targets: &Targets) -> Downloads {
    let Placer { graph, pieces, .. } = placer;
    let index_of = |piece: &PieceId| far.get_index_of(piece).expect("far pieces lead only to far pieces");
    // A piece of scripts goes by its first file, and each of a game's assets by itself.
    let files = |piece: PieceId| match pieces[piece].file() {
        _ if is_shell(placer, piece) => Vec::new(),
        first if graph[first].as_script().is_some() => vec![first],
        _ => pieces[piece].files().collect(),
    };
    let stop = |(piece, needs): (&PieceId, &Vec<PieceId>)| Fetched {
        files: files(*piece),
        needs: needs.iter().map(index_of).collect(),
    };
    let call = |(target, importers): (&PieceId, &Vec<PieceId>)| Call {
        target: pieces[*target].file(),
        importers: importers.iter().map(|importer| pieces[*importer].file()).collect(),
        start: index_of(target),
    };
    Downloads { realm: realm.id, fetched: far.iter().map(stop).collect(), calls: targets.iter().map(call).collect() }
}

fn pose(
    placer: &Placer<'_>,
    realm: &Realm,
    far: &FarPieces,
    lazy: &IndexSet<PieceId>,
    loads: &[PieceLoad],
    packages: &Packages,
) -> LazyProblem {
    let chunks = |pieces: &[PieceId]| pieces.iter().filter_map(|piece| lazy.get_index_of(piece)).collect();
    let mut containing: FxHashMap<PieceId, Vec<usize>> = FxHashMap::default();
    for (index, load) in loads.iter().enumerate() {
        load.members.iter().for_each(|piece| containing.entry(*piece).or_default().push(index));
    }
    let pose_load =
        |load: &PieceLoad| Load { chunks: chunks(&load.members), present: chunks(&present(load, loads, &containing)) };
    let wished = |modules: &Vec<_>| {
        let capsules = modules.iter().filter_map(|module| placer.pieces.find(Artifact::Capsule(*module)));
        chunks(&nearest(placer, far, capsules, usize::MAX))
    };
    let preloads: Vec<_> =
        if realm.id == RealmId::APP { placer.preloads.wishes.values().map(wished).collect() } else { Vec::new() };
    LazyProblem {
        sizes: lazy.iter().map(|piece| placer.pieces[*piece].size.at_most).collect(),
        loads: loads.iter().map(pose_load).collect(),
        budget: if preloads.is_empty() { placer.budget } else { placer.budget.saturating_sub(STUB_BYTES) },
        preloads,
        max_packages: host::MAX_SUBPACKAGES.saturating_sub(packages.subpackage_count()),
    }
}

/// What is sure to be loaded when `load` starts: whatever is in every load set that brings in one of its importers.
fn present(load: &PieceLoad, loads: &[PieceLoad], containing: &FxHashMap<PieceId, Vec<usize>>) -> Vec<PieceId> {
    let parents: Option<Vec<_>> = load.importers.iter().map(|importer| containing.get(importer)).collect();
    let parents = || parents.iter().flatten().copied().flatten();
    let Some(smallest) = parents().map(|parent| &loads[*parent].members).min_by_key(|members| members.len()) else {
        return Vec::new();
    };
    let is_in_all = |piece: &PieceId| parents().all(|parent| containing[piece].binary_search(parent).is_ok());
    smallest.iter().copied().filter(is_in_all).collect()
}
