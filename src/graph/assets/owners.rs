//! Whose an asset is. One in the own directory of a page or component is taken to be private to it.

use rustc_hash::FxHashMap;

use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Unit};
use crate::input::entries::EntryKind;

/// For each directory that holds a page or component, at any depth: that unit if it is the only one.
pub struct Owners<'a>(FxHashMap<&'a str, Option<Owner<'a>>>);

#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub script: FileId,
    pub dir: &'a str,
    /// A page keeps its path when it moves, and a component does not.
    pub is_page: bool,
}

impl<'a> Owners<'a> {
    pub fn find(graph: &Graph<'a>) -> Self {
        let mut owners = FxHashMap::default();
        for Unit { route, entry, script, .. } in
            graph.units.values().filter(|unit| unit.entry.kind.registrar().is_some())
        {
            let owner = Owner { script: *script, dir: path::dir_of(route), is_page: entry.kind == EntryKind::Page };
            owners.entry(owner.dir).and_modify(|other| *other = None).or_insert(Some(owner));
            owners.extend(path::ancestors(route).skip(1).map(|dir| (dir, None)));
        }
        owners.insert("", None);
        Self(owners)
    }

    pub fn of(&self, asset: &str) -> Option<Owner<'a>> {
        path::ancestors(asset).find_map(|dir| self.0.get(dir)).copied().flatten()
    }
}
