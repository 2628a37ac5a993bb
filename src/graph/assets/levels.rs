//! A component that resolves `../../img/a.png` finds the same file from any directory that lies as deep as its own.
//! So it can move, if it is given such a directory and its paths climb all the way to the root.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::findings::{Changes, Climb};
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Levelled, Naming, Pin};
use crate::input::entries::EntryKind;

/// Some assets, by the first name in their paths: the deepest directory that holds them all.
pub struct Tops<'g>(FxHashMap<&'g str, &'g str>);

impl<'g> Tops<'g> {
    pub fn of(graph: &'g Graph<'g>, assets: impl Iterator<Item = FileId>) -> Self {
        let mut tops: FxHashMap<_, &str> = FxHashMap::default();
        for name in assets.map(|asset| graph[asset].name()) {
            let dir = path::dir_of(name);
            tops.entry(top_of(name)).and_modify(|shared| *shared = path::shared_dir(shared, dir)).or_insert(dir);
        }
        Self(tops)
    }

    /// What it means for the unit of `script` that the path `source` may lead from there to any of them.
    pub fn climb(&self, graph: &Graph<'_>, script: FileId, source: Naming) -> Option<Climb> {
        let route = graph.unit_of(script)?.route;
        let near = self.0.get(top_of(route));
        let has_neighbours = near.is_some_and(|dir| path::shared_dir(dir, path::dir_of(route)) != path::dir_of(route));
        let has_others = self.0.len() > usize::from(near.is_some());
        (has_neighbours || has_others).then_some(Climb { script, source, reaches_root: !has_neighbours })
    }
}

fn top_of(file: &str) -> &str {
    file.split_once('/').map_or("", |(top, _)| top)
}

/// `rigid` are the components whose assets a path names from above their directories.
pub fn settle(Survey { graph, .. }: &Survey<'_>, climbs: &[Climb], rigid: &FxHashSet<FileId>, changes: &mut Changes) {
    let related: FxHashSet<_> = graph.ties.iter().flat_map(|(one, other)| [*one, *other]).collect();
    let mut assets: FxHashMap<_, Vec<_>> = FxHashMap::default();
    changes.ties.iter().for_each(|(owner, asset)| assets.entry(*owner).or_default().push(*asset));
    for &Climb { script, source, reaches_root } in climbs {
        let Some(unit) = graph.unit_of(script).filter(|unit| unit.entry.kind == EntryKind::Component) else { continue };
        let own = assets.get(&script).map_or(&[][..], Vec::as_slice);
        // Its assets need a directory of their own, and a component of npm's stays in a `miniprogram_npm`.
        let taken = usize::from(!own.is_empty()) + usize::from(path::is_built_npm(unit.route));
        match path::depth(path::dir_of(unit.route)).checked_sub(taken) {
            Some(deepest_root) if reaches_root && !related.contains(&script) && !rigid.contains(&script) => {
                let levelled = Levelled { component: script, deepest_root };
                changes.levelled.extend(own.iter().chain([&script]).map(|file| (*file, levelled)));
            }
            _ => changes.pins.push((script, Pin::RelativePath(source))),
        }
    }
}
