//! Where `export *` leads. Without an index, each name asked of a barrel would be looked for in all of its modules.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use crate::base::ids::FileId;
use crate::graph::{Graph, Node};

/// An index costs about as much as this many searches, so a module gets one only after them.
const SEARCHES_BEFORE_INDEX: usize = 8;

pub struct Stars<'a> {
    graph: &'a Graph<'a>,
    searches: FxHashMap<FileId, usize>,
    indexes: FxHashMap<FileId, Index<'a>>,
}

struct Index<'a> {
    /// The one module that exports each name, or `None` if several do.
    exporters: FxHashMap<&'a Atom, Option<FileId>>,
    commonjs: Option<FileId>,
}

impl<'a> Stars<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self { graph, searches: FxHashMap::default(), indexes: FxHashMap::default() }
    }

    /// Modules that say the same of `name` as all the `export *` of `barrel` do. `None` if those must be followed.
    pub fn shortcut(&mut self, barrel: FileId, name: &Atom) -> Option<Vec<FileId>> {
        let searches = self.searches.entry(barrel).or_default();
        *searches += 1;
        if *searches <= SEARCHES_BEFORE_INDEX {
            return None;
        }
        let index = self.indexes.entry(barrel).or_insert_with(|| Index::of(self.graph, barrel));
        match index.exporters.get(name) {
            // One of several may hide another, which only the paths to them show.
            Some(only) => Some([Some((*only)?), index.commonjs].into_iter().flatten().collect()),
            None => Some(Vec::from_iter(index.commonjs)),
        }
    }
}

impl<'a> Index<'a> {
    fn of(graph: &'a Graph<'_>, barrel: FileId) -> Self {
        let (modules, commonjs) = star_closure(graph, barrel);
        let mut exporters = FxHashMap::default();
        for module in modules {
            for name in graph[module].facts().module.exports.keys() {
                exporters.entry(name).and_modify(|only| *only = None).or_insert(Some(module));
            }
        }
        Self { exporters, commonjs: commonjs.first().copied() }
    }
}

pub fn star_targets(node: &Node) -> impl Iterator<Item = FileId> {
    node.facts().module.stars.iter().map(|request| node.imported(*request))
}

/// `barrel` with the modules that its `export *` lead to, and apart from them the CommonJS scripts.
pub fn star_closure(graph: &Graph<'_>, barrel: FileId) -> (Vec<FileId>, Vec<FileId>) {
    let own = &graph[barrel];
    let starred = graph.closure([barrel], |other| {
        star_targets(other).filter(move |_| !other.is_commonjs() || std::ptr::eq(other, own))
    });
    starred.into_iter().partition(|other| *other == barrel || !graph[*other].is_commonjs())
}
