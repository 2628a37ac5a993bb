//! Which files have to get smaller, and by how much.

use std::collections::BTreeMap;

use crate::base::ids::PackageId;
use crate::host;
use crate::place::arrangement::Arrangement;
use crate::place::assign::{Reason, Shortage, Task};
use crate::place::emit::Shipped;
use crate::place::shrink::Pressure;

/// Gained beyond the mark, for the paths that grow when the plan is made again.
const MARGIN: u64 = 512;

#[derive(Clone, Copy)]
pub enum Scope {
    App,
    Subpackages,
    Main,
}

impl Scope {
    /// Main comes last, since room in a subpackage may be all that it needs.
    pub const ALL: [Self; 3] = [Self::App, Self::Subpackages, Self::Main];

    pub fn pressures(self, task: &Task<'_>, arrangement: &Arrangement) -> Vec<Pressure> {
        let Arrangement { layout, contents, .. } = arrangement;
        let of_main = || Pressure::on(&contents[PackageId::MAIN], task.main_marks()[0]);
        match self {
            Self::App => {
                // Most games are held to the lesser limit, and few Mini Programs are.
                let limit =
                    if task.analysis.graph.project.host().has_pages { host::APP_LIMIT } else { host::LESSER_APP_LIMIT };
                let pressure = Pressure::on(contents.values().flatten(), host::near_limit_mark(limit, 0) as i64);
                Vec::from_iter(pressure.map(|pressure| Pressure { is_one_package: false, ..pressure }))
            }
            Self::Subpackages => {
                let shut_out = shut_out(task, arrangement, of_main().is_some());
                let pressure = |package: PackageId| {
                    let [mark, ..] = task.capacities(package, layout.packages.limit(package)?);
                    Pressure::on(
                        contents[package].iter().chain(shut_out.get(&package).into_iter().flatten().copied()),
                        mark,
                    )
                };
                layout.packages.uploaded().skip(1).filter_map(pressure).collect()
            }
            Self::Main => Vec::from_iter(of_main()),
        }
    }
}

impl Pressure {
    fn on<'a>(files: impl IntoIterator<Item = &'a Shipped, IntoIter: Clone>, mark: i64) -> Option<Self> {
        let files = files.into_iter();
        let excess = files.clone().map(|file| file.bytes as i64).sum::<i64>() - mark;
        let nodes = files.filter_map(|file| file.node);
        (excess > 0).then(|| Self { files: nodes.collect(), excess: excess as u64 + MARGIN, is_one_package: true })
    }
}

/// The files that lie in main because a subpackage is full: its own, and any that main should be rid of.
fn shut_out<'a>(
    task: &Task<'_>,
    arrangement: &'a Arrangement,
    is_main_full: bool,
) -> BTreeMap<PackageId, Vec<&'a Shipped>> {
    let mut by_package: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in &arrangement.contents[PackageId::MAIN] {
        if let Some(node) = file.node
            && let Some(Reason::NoRoom(Shortage::Package(Some(full)))) = arrangement.reasons.get(&node)
            && (is_main_full || !task.analysis.graph.starts_in_main(node))
        {
            by_package.entry(*full).or_default().push(file);
        }
    }
    by_package
}
