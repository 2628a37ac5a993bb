//! Gives every file its package. This is the only placer: a pure function of the graph and the sizes.
//!
//! Files become *pieces*, which move as one. Those that the host finds by their paths are fixed, and the rest go where
//! the fixed ones need them. What nothing needs at once goes to generated packages.

mod demand;
mod earlier;
mod lazy;
mod pieces;
mod plan;
mod realm;
mod waiting;
mod wishes;

use rustc_hash::FxHashSet;

pub use self::earlier::Earlier;
pub use self::pieces::Part;
use self::pieces::Pieces;
use self::realm::{Context, Realm};
pub use self::wishes::{Preloads, Rules, STUB_BYTES};
use super::link::Analysis;
use super::packages::Packages;
use crate::base::ids::{FileId, IdVec, PackageId, RealmId};

pub struct Assignment {
    pub packages: Packages,
    /// By realm, and then by file.
    pub copies: Vec<PartCopy>,
    pub loads: Vec<LoadSet>,
}

/// One place where a part ships.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartCopy {
    pub realm: RealmId,
    pub part: Part,
    pub package: PackageId,
    /// Whether something needs it at once, as opposed to after a download.
    pub is_startup: bool,
}

/// What one `import()` may have to download.
pub struct LoadSet {
    pub realm: RealmId,
    pub target: FileId,
    pub importers: Vec<FileId>,
    pub modules: Vec<FileId>,
}

pub struct Problem<'a> {
    pub analysis: &'a Analysis<'a>,
    pub sizes: &'a IdVec<FileId, u64>,
    pub preloads: &'a Preloads,
    pub budget: u64,
    pub earlier: &'a Earlier,
}

/// `packages` are those that the user declared.
pub fn assign(problem: &Problem<'_>, mut packages: Packages) -> Assignment {
    let graph = &problem.analysis.graph;
    let pieces = Pieces::of(problem.analysis, problem.sizes, &packages);
    let context = Context { graph, pieces: &pieces, preloads: problem.preloads, budget: problem.budget };
    let mut realms: Vec<_> =
        packages.realms().into_iter().map(|id| demand::settle(&context, id, &mut packages)).collect();

    let mut loads = Vec::new();
    // The app's realm comes last, since it can best make do with the packages that are left.
    for realm in realms.iter_mut().rev() {
        let planned = lazy::distribute(&context, realm, &mut packages, problem.earlier);
        loads.extend(planned.into_iter().map(|load| LoadSet {
            realm: realm.id,
            target: pieces[load.target].file(),
            importers: load.importers.iter().map(|importer| pieces[*importer].file()).collect(),
            modules: load.members.iter().map(|member| pieces[*member].file()).collect(),
        }));
    }
    let mut copies: Vec<_> = realms.iter().flat_map(|realm| copies_in(&context, realm)).collect();
    copies.sort_unstable_by_key(|copy| (copy.realm, copy.part.file(), *copy));
    Assignment { packages, copies, loads }
}

fn copies_in(Context { graph, pieces, .. }: &Context<'_>, realm: &Realm) -> Vec<PartCopy> {
    let files = || realm.residents.keys().flat_map(|piece| &pieces[*piece].parts).map(|part| &graph[part.file()]);
    let imported: FxHashSet<_> = files().flat_map(|node| node.static_imports().chain(node.dynamic_imports())).collect();
    let mut copies = Vec::new();
    for (piece, resident) in &realm.residents {
        for &part in &pieces[*piece].parts {
            let node = &graph[part.file()];
            let is_bridge = matches!(part, Part::Capsule(_)) && !node.is_module();
            if !is_bridge || imported.contains(&part.file()) || node.script().is_orphan {
                let is_startup = resident.is_startup;
                copies.extend(resident.packages.iter().map(|&package| PartCopy {
                    realm: realm.id,
                    part,
                    package,
                    is_startup,
                }));
            }
        }
    }
    copies
}
