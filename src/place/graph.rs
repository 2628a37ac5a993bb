//! The scripts that ship, and what each of their requests leads to.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::scan::{Facts, Form, RequestKind};
use crate::diagnostic::{Diagnostic, Excerpt, closest, place, project};
use crate::glob::Glob;
use crate::js::Span;
use crate::project::Project;
use crate::project::entries::EntryKind;
use crate::project::manifest::Chunk;
use crate::project::resolve::{Resolution, resolve};
use crate::{host, path};

pub type NodeId = usize;

/// The result of scanning each script.
pub type Scans = BTreeMap<String, Result<Arc<Facts>, Diagnostic>>;

/// A script's path in the input. It names the module wherever it is placed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(String);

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
    by_id: FxHashMap<String, NodeId>,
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

/// How a script was first reached, which settles its kind if its text does not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Entry,
    Import,
    Host,
}

impl<'a> Graph<'a> {
    pub fn build(project: &'a Project, scans: &Scans) -> Result<Self, Diagnostic> {
        let (nodes, by_id) = Default::default();
        let mut graph = Self {
            project,
            nodes,
            by_id,
            unreached: Vec::new(),
            stale: Vec::new(),
            is_wholly_rebuilt: false,
            has_computed_import: false,
            warnings: Vec::new(),
        };
        for (index, (route, entry)) in project.entries.by_route.iter().enumerate() {
            let node = graph.add(
                scans,
                &entry.script,
                if entry.kind.registrar().is_some() { Reach::Entry } else { Reach::Host },
            )?;
            if let Some(other) = graph.nodes[node].entry.replace(index) {
                return Err(place::shared_registration(&entry.script, &[graph.route(other), route], None));
            }
            // The host reads the exports of a plugin's script, and a worker's files require each other.
            graph.nodes[node].is_required = entry.kind == EntryKind::Script;
        }
        let mut followed = graph.follow(scans, 0)?;

        // Placing leaves no chunk as it was, so one that was not restored is from a new build.
        let is_rebuilt = graph.nodes.iter().any(|node| node.kind != Kind::Native && !project.tree[&*node.id].restored);
        let is_wholly_rebuilt =
            is_rebuilt && graph.nodes.iter().all(|node| node.entry.is_none() || !project.tree[&*node.id].restored);
        graph.is_wholly_rebuilt = is_wholly_rebuilt;
        let others: Vec<_> = scans
            .iter()
            .filter(|(file, _)| {
                !(is_wholly_rebuilt && project.tree[*file].restored)
                    && !project.tools.ignores(file)
                    && Some(*file) != project.api.as_ref()
            })
            .collect();
        // CommonJS files ship whether or not vpt can see what reaches them, so what they require must ship too.
        for (file, _) in others.iter().filter(|(file, scan)| {
            host::uploads(file) && scan.as_ref().is_ok_and(|facts| matches!(facts.form, Form::CommonJs))
        }) {
            graph.add(scans, file, Reach::Host)?;
        }
        followed = graph.follow(scans, followed)?;

        let required_dirs = graph.computed_require_prefixes();
        for (file, scan) in others {
            let is_required = required_dirs.iter().any(|prefix| file.starts_with(prefix))
                && !file.contains("miniprogram_npm/")
                && scan.is_ok();
            let is_plain = scan.as_ref().is_ok_and(|facts| matches!(facts.form, Form::Plain | Form::Sloppy(_)));
            if graph.by_id.contains_key(file) {
                continue;
            } else if is_required {
                let node = graph.add(scans, file, Reach::Host)?;
                graph.nodes[node].is_required = true;
            } else if graph.has_computed_import {
                let node = graph.add(scans, file, Reach::Import)?;
                graph.nodes[node].is_orphan = true;
            } else if is_plain && host::uploads(file) && !project.tree[file].restored {
                graph.add(scans, file, Reach::Host)?;
            } else {
                graph.unreached.push(file.clone());
            }
        }
        graph.follow(scans, followed)?;
        graph.stale = scans
            .keys()
            .filter(|file| is_rebuilt && project.tree[*file].restored && graph.find(file).is_none())
            .cloned()
            .collect();
        graph.unreached.retain(|file| !graph.by_id.contains_key(file) && graph.stale.binary_search(file).is_err());
        Ok(graph)
    }

    fn add(&mut self, scans: &Scans, file: &str, reach: Reach) -> Result<NodeId, Diagnostic> {
        if let Some(node) = self.find(file) {
            return Ok(node);
        }
        let facts = scans[file].clone()?;
        let is_foreign = file.contains("miniprogram_npm/") || file.ends_with(".cjs");
        let kind = match &facts.form {
            Form::Esm => Kind::Chunk,
            Form::Mixed { .. } => Kind::Mixed,
            Form::Sloppy(Some(error)) if reach == Reach::Import && !is_foreign => return Err(error.clone()),
            Form::Sloppy(Some(_)) if facts.has_dynamic_import() => Kind::Mixed,
            Form::Sloppy(None) if reach == Reach::Import && !is_foreign => Kind::Chunk,
            Form::Plain if reach != Reach::Host && !is_foreign => Kind::Chunk,
            // A bundler's manifest lists modules, even one that only calls `require`.
            Form::CommonJs if facts.hidden_names.is_empty() && self.project.manifest.chunks.contains_key(file) => {
                Kind::Chunk
            }
            Form::CommonJs | Form::Plain | Form::Sloppy(_) => Kind::Native,
        };
        self.has_computed_import |= facts.has_computed_import;
        self.by_id.insert(file.to_owned(), self.nodes.len());
        self.nodes.push(Node {
            id: ModuleId(file.to_owned()),
            kind,
            facts,
            targets: Vec::new(),
            entry: None,
            is_required: false,
            is_orphan: false,
        });
        Ok(self.nodes.len() - 1)
    }

    /// Resolves the requests of the nodes from `next` on, adding what they lead to. Returns the number of nodes.
    fn follow(&mut self, scans: &Scans, mut next: NodeId) -> Result<NodeId, Diagnostic> {
        while next < self.nodes.len() {
            let facts = Arc::clone(&self[next].facts);
            let targets = (0..facts.requests.len()).map(|request| self.target(scans, next, request));
            self.nodes[next].targets = targets.collect::<Result<_, _>>()?;
            next += 1;
        }
        Ok(next)
    }

    fn target(&mut self, scans: &Scans, importer: NodeId, request: usize) -> Result<Option<Target>, Diagnostic> {
        let request = &self[importer].facts.requests[request];
        let (specifier, is_require) =
            (&request.specifier, matches!(request.kind, RequestKind::Require | RequestKind::RequireAsync));
        let at = || self.excerpt(importer, request.span);
        match resolve(self.project, &self[importer].id, specifier) {
            Resolution::Found { file, suits_host } => {
                let node = self.add(scans, &file, if is_require { Reach::Host } else { Reach::Import })?;
                self.nodes[node].is_required |= is_require;
                Ok(Some(Target { node, suits_host }))
            }
            // Libraries probe for optional modules inside `try`.
            _ if is_require => Ok(None),
            Resolution::Outside => Err(place::outside_directory(specifier, at())),
            Resolution::Missing => {
                let wanted = path::join(path::dir_of(&self[importer].id), specifier).unwrap_or_default();
                Err(place::missing_chunk(specifier, closest(&wanted, scans.keys().map(String::as_str)), at()))
            }
            Resolution::UnknownPackage if request.kind == RequestKind::Static => {
                Err(place::unknown_package(specifier, at()))
            }
            Resolution::UnknownPackage => {
                self.warnings.push(place::unknown_dynamic_package(specifier, at()));
                Ok(None)
            }
        }
    }

    /// The beginnings of the paths that a `require` of an expression may ask for.
    fn computed_require_prefixes(&self) -> Vec<String> {
        let own_code = self.nodes.iter().filter(|node| !node.id.contains("miniprogram_npm/"));
        let prefixes = own_code.flat_map(|node| node.facts.require_prefixes.iter().map(move |prefix| (node, prefix)));
        let from_root = |(node, prefix): (&Node, &String)| match prefix.as_str() {
            "" => Some(String::new()),
            _ => path::join(path::dir_of(&node.id), prefix),
        };
        prefixes.filter_map(from_root).collect()
    }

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
