//! The scripts that ship, and what each of their requests leads to.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::scan::{Facts, RequestKind};
use crate::base::diagnostic::{Diagnostic, Excerpt, closest, project};
use crate::base::glob::Glob;
use crate::base::span::Span;
use crate::input::Project;
use crate::input::entries::EntryKind;
use crate::input::manifest::Chunk;

pub type NodeId = usize;

/// A script's path in the input. It names the module wherever it is placed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub(super) String);

impl std::ops::Deref for ModuleId {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Chunk,
    /// A chunk that its importers see as CommonJS.
    Mixed,
    /// A CommonJS script, which the host runs as it is.
    Native,
}

pub struct Node {
    pub id: ModuleId,
    pub kind: Kind,
    pub facts: Arc<Facts>,
    /// One for each request; `None` where it leads to no file of ours.
    pub targets: Vec<Option<Target>>,
    /// The index of its entry in the project, if it is one.
    pub entry: Option<usize>,
    /// Whether CommonJS code asks for it by its path.
    pub is_required: bool,
    /// Whether only a computed `import()` can reach it.
    pub is_orphan: bool,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub node: NodeId,
    pub suits_host: bool,
}

impl Node {
    pub fn edges(&self) -> impl Iterator<Item = (RequestKind, NodeId)> {
        self.facts
            .requests
            .iter()
            .zip(&self.targets)
            .filter_map(|(request, target)| Some((request.kind, target.as_ref()?.node)))
    }

    fn edges_where(&self, wanted: impl Fn(RequestKind) -> bool) -> impl Iterator<Item = NodeId> {
        self.edges().filter(move |(kind, _)| wanted(*kind)).map(|(_, node)| node)
    }

    pub fn static_imports(&self) -> impl Iterator<Item = NodeId> {
        self.edges_where(|kind| kind == RequestKind::Static)
    }

    pub fn dynamic_imports(&self) -> impl Iterator<Item = NodeId> {
        self.edges_where(|kind| matches!(kind, RequestKind::Dynamic { .. }))
    }

    pub fn requires(&self) -> impl Iterator<Item = NodeId> {
        self.edges_where(|kind| kind == RequestKind::Require)
    }

    /// What must be at hand when it runs.
    pub fn synchronous_needs(&self) -> impl Iterator<Item = NodeId> {
        self.edges_where(|kind| matches!(kind, RequestKind::Static | RequestKind::Require))
    }

    /// The module of a static request. The graph is not built unless each of those has one.
    pub fn imported(&self, request: usize) -> NodeId {
        self.targets[request].map_or(0, |target| target.node)
    }

    pub fn is_commonjs(&self) -> bool {
        matches!(self.kind, Kind::Mixed | Kind::Native)
    }

    /// Whether the host runs it by a path, as opposed to the runtime by its ID.
    pub fn is_root(&self) -> bool {
        self.entry.is_some() || self.is_required || self.kind == Kind::Native
    }
}

pub struct Graph<'a> {
    pub project: &'a Project,
    pub nodes: Vec<Node>,
    pub(super) by_id: FxHashMap<String, NodeId>,
    /// Scripts that nothing reaches and that could not ship as they are.
    pub unreached: Vec<String>,
    /// Scripts of the build before, which this one no longer reaches.
    pub stale: Vec<String>,
    /// Whether a bundler has written every entry since the directory was last placed.
    pub is_wholly_rebuilt: bool,
    pub has_computed_import: bool,
    pub warnings: Vec<Diagnostic>,
}

impl std::ops::Index<NodeId> for Graph<'_> {
    type Output = Node;
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl<'a> Graph<'a> {
    pub fn find(&self, file: &str) -> Option<NodeId> {
        self.by_id.get(file).copied()
    }

    /// The nodes that `patterns` name, by module ID or by a source in the manifest. Each must name one at least.
    pub fn matching(&self, setting: &str, patterns: &[String]) -> Result<IndexSet<NodeId>, Diagnostic> {
        let mut matched = IndexSet::new();
        for glob in Glob::all(patterns)? {
            let has_source = |chunk: &Chunk| {
                chunk
                    .source
                    .iter()
                    .chain(chunk.inputs.iter().map(|(source, _)| source))
                    .any(|source| glob.matches_source(source))
            };
            let is_named = |node: &NodeId| {
                glob.matches_chunk(&self[*node].id)
                    || self.project.manifest.chunks.get(&*self[*node].id).is_some_and(has_source)
            };
            let named: Vec<_> = self.ids().filter(is_named).collect();
            if named.is_empty() {
                return Err(project::matches_nothing(
                    setting,
                    &glob.pattern,
                    closest(&glob.pattern, self.nodes.iter().map(|node| &*node.id)),
                ));
            }
            matched.extend(named);
        }
        Ok(matched)
    }

    pub fn ids(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len()
    }

    pub fn route(&self, entry: usize) -> &'a str {
        self.project.entries.by_route.get_index(entry).map_or("", |(route, _)| route)
    }

    pub fn entry_kind(&self, node: NodeId) -> Option<EntryKind> {
        self[node].entry.map(|entry| self.project.entries.by_route[entry].kind)
    }

    /// The path by which the host knows a root.
    pub fn host_path(&self, node: NodeId) -> String {
        self[node].entry.map_or_else(|| self[node].id.to_string(), |entry| format!("{}.js", self.route(entry)))
    }

    pub fn text(&self, node: NodeId) -> &'a str {
        self.project.tree[&*self[node].id].text("").unwrap_or_default()
    }

    pub fn excerpt(&self, node: NodeId, span: Span) -> Excerpt {
        Excerpt::new(&self[node].id, self.text(node), span)
    }

    /// `roots` and all that `next` leads to from them, nearest first.
    pub fn closure<'s, I: Iterator<Item = NodeId>>(
        &'s self,
        roots: impl IntoIterator<Item = NodeId>,
        next: impl Fn(&'s Node) -> I,
    ) -> IndexSet<NodeId> {
        self.search(roots, next).0.into_keys().collect()
    }

    /// Like [`Self::closure`], keeping the shortest way to each node.
    pub fn search<'s, I: Iterator<Item = NodeId>>(
        &'s self,
        roots: impl IntoIterator<Item = NodeId>,
        next: impl Fn(&'s Node) -> I,
    ) -> Chains {
        let mut found: IndexMap<_, _> = roots.into_iter().map(|root| (root, None)).collect();
        let mut done = 0;
        while let Some((&node, _)) = found.get_index(done) {
            for child in next(&self[node]) {
                found.entry(child).or_insert(Some(node));
            }
            done += 1;
        }
        Chains(found)
    }

    pub fn names(&self, nodes: &[NodeId]) -> Vec<&str> {
        nodes.iter().map(|node| &*self[*node].id).collect()
    }
}

/// For each node that a search found, the one before it.
pub struct Chains(IndexMap<NodeId, Option<NodeId>>);

impl Chains {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.0.keys().copied()
    }

    /// From a root to `node`; empty if it was not found.
    pub fn to(&self, node: NodeId) -> Vec<NodeId> {
        let mut chain: Vec<_> =
            std::iter::successors(self.0.contains_key(&node).then_some(node), |node| self.0[node]).collect();
        chain.reverse();
        chain
    }
}
