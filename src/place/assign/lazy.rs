//! Poses the planner's problem for a realm's lazy code, and applies its answer.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::{Need, Part};
use super::plan::{self, Load, Problem};
use super::realm::{Context, Realm};
use super::wishes::STUB_BYTES;
use crate::base::ids::{PieceId, RealmId};
use crate::base::search;
use crate::host;
use crate::place::packages::Packages;

/// One target of `import()`, with what it may have to download.
pub struct PieceLoad {
    pub target: PieceId,
    pub importers: Vec<PieceId>,
    pub members: Vec<PieceId>,
}

/// Gives a generated package to every piece that has none yet.
pub fn distribute(context: &Context<'_>, realm: &mut Realm, packages: &mut Packages) -> Vec<PieceLoad> {
    let Context { graph, pieces, earlier, .. } = context;
    let id_of = |piece: &PieceId| graph[pieces[*piece].file()].id();
    let loads = loads(context, realm);
    let mut lazy: IndexSet<_> = realm
        .residents
        .keys()
        .copied()
        .filter(|piece| realm.is_unplanned(*piece) && !is_shell(context, *piece))
        .collect();
    lazy.sort_by(|a, b| id_of(a).cmp(id_of(b)));

    let problem = pose(context, realm, &lazy, &loads, packages);
    let homes: Vec<_> = lazy.iter().map(|piece| earlier.package_of(id_of(piece))).collect();
    let can_extend = realm.id == RealmId::APP && !earlier.roots.is_empty();
    let extended = if can_extend { plan::extend(&problem, &homes) } else { None };
    let keeps_roots = extended.is_some();
    let plan = extended.unwrap_or_else(|| plan::plan(&problem));

    let mut groups = vec![Vec::new(); plan.iter().max().map_or(0, |last| last + 1)];
    lazy.iter().zip(plan).for_each(|(piece, package)| groups[package].push(*piece));
    for (number, group) in groups.into_iter().enumerate().filter(|(_, group)| !group.is_empty()) {
        let former = earlier.roots.get_index(number).filter(|_| keeps_roots).map(String::as_str);
        let package = packages.generate(realm.id, group.iter().map(id_of).collect(), former);
        group.into_iter().for_each(|piece| realm.put(piece, package));
    }
    loads
}

/// Lazy code requires a module by its ID, so a shell that is not startup code does not ship.
fn is_shell(Context { graph, pieces, .. }: &Context<'_>, piece: PieceId) -> bool {
    !pieces[piece].is_capsule() && graph[pieces[piece].file()].is_module()
}

/// What `targets` import or require, less what lies in the realm's base.
fn far_closure(context: &Context<'_>, realm: &Realm, targets: impl IntoIterator<Item = PieceId>) -> Vec<PieceId> {
    let is_far = |piece: &PieceId| realm.residents.contains_key(piece) && !realm.is_in(*piece, realm.id.base);
    let is_fetched = |(need, other): &&(Need, PieceId)| match need {
        Need::Import => is_far(other),
        Need::Now => is_far(other) && !realm.residents[other].is_startup,
        Need::Later | Need::Waiting => false,
    };
    let fetched = |piece| context.pieces[piece].needs.iter().filter(is_fetched).map(|(_, other)| *other);
    search::closure(targets.into_iter().filter(is_far), fetched)
        .into_iter()
        .filter(|piece| !is_shell(context, *piece))
        .collect()
}

fn loads(context: &Context<'_>, realm: &Realm) -> Vec<PieceLoad> {
    let Context { graph, pieces, .. } = context;
    let mut targets: IndexMap<PieceId, Vec<PieceId>> = IndexMap::new();
    for &importer in realm.residents.keys() {
        for target in pieces[importer].needs_where(|need| need == Need::Later) {
            targets.entry(target).or_default().push(importer);
        }
    }
    // Of the chunks that only a computed import() reaches, those that nothing imports are its likely targets.
    let imported: FxHashSet<_> = graph.scripts().flat_map(|script| graph[script].static_imports()).collect();
    for orphan in graph.scripts().filter(|script| graph[*script].script().is_orphan && !imported.contains(script)) {
        targets.entry(pieces.holding(Part::Capsule(orphan))).or_default();
    }
    let load = |(target, mut importers): (PieceId, Vec<PieceId>)| {
        importers.dedup();
        PieceLoad { target, importers, members: far_closure(context, realm, [target]) }
    };
    targets.into_iter().map(load).filter(|load| !load.members.is_empty()).collect()
}

fn pose(
    context: &Context<'_>,
    realm: &Realm,
    lazy: &IndexSet<PieceId>,
    loads: &[PieceLoad],
    packages: &Packages,
) -> Problem {
    let chunks = |pieces: &[PieceId]| pieces.iter().filter_map(|piece| lazy.get_index_of(piece)).collect();
    let mut containing: FxHashMap<PieceId, Vec<usize>> = FxHashMap::default();
    for (index, load) in loads.iter().enumerate() {
        load.members.iter().for_each(|piece| containing.entry(*piece).or_default().push(index));
    }
    let pose_load =
        |load: &PieceLoad| Load { chunks: chunks(&load.members), present: chunks(&present(load, loads, &containing)) };
    let wishes = context.preloads.wishes.values().filter(|_| realm.id == RealmId::APP);
    let wished = |modules: &Vec<_>| {
        let capsules = modules.iter().filter_map(|module| context.pieces.find(Part::Capsule(*module)));
        chunks(&far_closure(context, realm, capsules))
    };
    let preloads: Vec<_> = wishes.map(wished).collect();
    Problem {
        sizes: lazy.iter().map(|piece| context.pieces[*piece].size.at_most).collect(),
        loads: loads.iter().map(pose_load).collect(),
        budget: if preloads.is_empty() { context.budget } else { context.budget.saturating_sub(STUB_BYTES) },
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
