//! Gives every file its package. This is the only placer: a pure function of the graph and the sizes.
//!
//! Files become *pieces*, which move as one. Those that the host finds by their paths are at home, and the rest go where
//! those need them. While main is over its budget, shared pieces are copied and directories of pages become
//! subpackages. What nothing needs at once goes to generated packages.

mod beside;
mod demand;
mod downloads;
mod earlier;
mod lazy;
mod overheads;
mod pages;
mod piece;
mod pieces;
mod plan;
mod preloads;
mod realm;
mod reasons;
mod rooms;
mod share;
mod singles;
mod sites;
mod startup;
mod task;
mod waiting;
mod wasm;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use self::demand::Demand;
pub use self::downloads::{Call, Downloads, Fetched};
pub use self::earlier::Earlier;
pub use self::overheads::{Overheads, Weighing};
pub use self::pages::Obstacle;
use self::pages::{Obstacles, Root};
pub use self::piece::Artifact;
use self::pieces::{Bonds, Pieces};
pub use self::preloads::{Preloads, Rules, STUB_BYTES};
use self::realm::{Placer, Realm, Whereabouts};
pub use self::reasons::{Reason, Shortage, Single};
use self::startup::Startup;
pub use self::task::{Moves, Task};
use super::packages::Packages;
use crate::base::ids::{FileId, PackageId, RealmId};
use crate::base::path;
use crate::base::search::Found;
use crate::graph::{Navigation, SheetOrder, launch};
use crate::host;

/// The most subpackages that moved pages leave for lazy code, as a share of those that are free.
const LAZY_SHARE: usize = 3;

pub struct Assignment {
    pub packages: Packages,
    /// By realm, and then by file.
    pub copies: Vec<ArtifactCopy>,
    pub downloads: Vec<Downloads>,
    /// What the plan expects packages to weigh.
    pub planned: BTreeMap<PackageId, i64>,
    /// For the script of each page that cannot leave main.
    pub obstacles: FxHashMap<FileId, Obstacle>,
    /// For each file of main's startup code.
    pub reasons: FxHashMap<FileId, Reason>,
}

/// One place where an artifact ships.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ArtifactCopy {
    pub realm: RealmId,
    pub artifact: Artifact,
    pub package: PackageId,
    /// Whether something needs it at once, as opposed to after a download.
    pub is_startup: bool,
}

pub fn assign(task: &Task<'_>, declared: &Packages, overheads: &Overheads) -> Assignment {
    let graph = &task.analysis.graph;
    let holds = graph.nodes.iter().filter_map(|(id, node)| Some((id, node.hold?))).collect();
    let mut bonds = Bonds { holds, not_for_main: Found::default() };
    let mut sheets = SheetOrder::new(graph);
    // Some harm depends on all that has moved together, and some is too costly to look for unless a plan risks it.
    loop {
        let assignment = assign_within(task, declared, overheads, &bonds);
        let is_in_main = |component: FileId| assignment.reasons.contains_key(&component);
        let borrowed =
            graph.components().map(|unit| unit.script).filter(|it| is_in_main(*it) && !graph.starts_in_main(*it));
        let before = bonds.holds.len() + bonds.not_for_main.len();
        bonds.not_for_main.extend(launch::not_for_main(graph, &Vec::from_iter(borrowed), task.programs));
        bonds.holds.extend(sheets.culprits(|component| !is_in_main(component)));
        if bonds.holds.len() + bonds.not_for_main.len() == before {
            return assignment;
        }
    }
}

fn assign_within(task: &Task<'_>, declared: &Packages, overheads: &Overheads, bonds: &Bonds) -> Assignment {
    let Task { analysis, preloads, settings, earlier, .. } = task;
    let pieces = Pieces::of(analysis, task.sizes, declared, bonds);
    let host = analysis.graph.project.host();
    let placer = Placer {
        task,
        host,
        graph: &analysis.graph,
        pieces: &pieces,
        preloads,
        budget: settings.budget,
        overheads,
        earlier,
    };
    let mut packages = declared.clone();
    let demand = Demand::of(&placer, RealmId::APP, declared);
    let mut startup = Startup::divide(&demand, declared, &[]);
    let obstacles = Obstacles::find(&demand, declared);
    let is_settled = startup.is_enough() && !earlier.has_plan() && task.planned_moves().pages.is_empty();
    let roots = if is_settled { Vec::new() } else { page_roots(&demand, declared, &obstacles) };
    if !roots.is_empty() {
        startup = Startup::divide(&demand, declared, &roots);
    }
    let (mut app, planned) = startup.apply(&mut packages);
    let obstacles = obstacles.by_page(placer.graph);
    let reasons = reasons::by_file(&placer, startup.reasons(), &obstacles);
    beside::settle(&demand, &mut app, &packages);

    let others = declared.realms().into_iter().skip(1).map(|id| settle_apart(&placer, id, declared));
    let mut realms: Vec<_> = std::iter::once(app).chain(others).collect();
    // The app's realm comes last, since it can best make do with the packages that are left.
    let downloads = realms.iter_mut().rev().map(|realm| lazy::distribute(&placer, realm, &mut packages)).collect();
    let mut copies: Vec<_> = realms.iter().flat_map(|realm| copies_in(&placer, realm)).collect();
    copies.sort_unstable_by_key(|copy| (copy.realm, copy.artifact.file(), *copy));
    Assignment { packages, copies, downloads, planned, obstacles, reasons }
}

fn page_roots<'a>(demand: &Demand<'a>, declared: &Packages, obstacles: &Obstacles<'a>) -> Vec<Root<'a>> {
    let placer = demand.placer;
    if let Some(earlier) = &placer.earlier.page_roots {
        let has_page =
            |dir| obstacles.pinned.iter().any(|piece| piece.page.is_some() && path::is_inside(piece.path, dir));
        return earlier
            .iter()
            .filter(|dir| obstacles.allows(dir) && has_page(dir))
            .map(|dir| Root::settled(dir))
            .collect();
    }
    let free = host::MAX_SUBPACKAGES.saturating_sub(declared.subpackage_count() + demand.groups.len());
    let apart = declared.realms().len() - 1;
    let least_for_lazy = 2 * placer.pieces.bytes(demand.lazy()).div_ceil(placer.budget) as usize;
    let for_lazy = (demand.lazy().count() + 4 * apart).min((free / LAZY_SHARE).max(least_for_lazy));
    pages::choose(placer, obstacles, &Navigation::of(placer.graph), free.saturating_sub(for_lazy))
}

/// An independent subpackage, or the workers, has all its startup code in its base.
fn settle_apart(placer: &Placer<'_>, id: RealmId, declared: &Packages) -> Realm {
    let demand = Demand::of(placer, id, declared);
    let mut realm = Realm::unplanned(id, &demand.members);
    let in_base = || Whereabouts { packages: vec![id.base], is_startup: true };
    realm.whereabouts.extend(demand.startup.iter().map(|piece| (*piece, in_base())));
    beside::settle(&demand, &mut realm, declared);
    realm
}

fn copies_in(Placer { graph, pieces, .. }: &Placer<'_>, realm: &Realm) -> Vec<ArtifactCopy> {
    let files =
        || realm.whereabouts.keys().flat_map(|piece| &pieces[*piece].artifacts).map(|artifact| &graph[artifact.file()]);
    let imported: FxHashSet<_> = files().flat_map(|node| node.static_imports().chain(node.dynamic_imports())).collect();
    let mut copies = Vec::new();
    for (piece, whereabouts) in &realm.whereabouts {
        let Whereabouts { packages, is_startup } = whereabouts;
        for &artifact in &pieces[*piece].artifacts {
            let node = &graph[artifact.file()];
            let artifact = match (artifact, node.as_script()) {
                // Lazy code is found by its ID alone. A native script becomes a capsule, and a module needs no shell.
                (Artifact::File(file), Some(_)) if !is_startup && !node.is_module() => Artifact::Capsule(file),
                (Artifact::File(_), Some(_)) if !is_startup => continue,
                (Artifact::Capsule(file), Some(script)) if !node.is_module() => {
                    if !is_startup || !(imported.contains(&file) || script.is_orphan) {
                        continue;
                    }
                    artifact
                }
                _ => artifact,
            };
            copies.extend(packages.iter().map(|&package| ArtifactCopy {
                realm: realm.id,
                artifact,
                package,
                is_startup: *is_startup,
            }));
        }
    }
    copies
}
