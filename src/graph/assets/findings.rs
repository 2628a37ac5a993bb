//! What the paths of the app come to. Many files may have the same path, so each is looked up once.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::{Assets, Match, Query};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Graph, Levelled, Naming, Pin, Uses};
use crate::syntax::reference::{Mention, Usage};

/// What is done for the assets that a query names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Claim {
    /// They stay side by side, since only the directory of the path is rewritten.
    Rewritten,
    /// They keep their paths, since the path may be used anywhere.
    Loose,
    /// Likewise, but for those that it names from the root.
    BelowRoot,
    /// As `Loose`, and not even the directory that it is read from is known.
    Unanchored,
    /// Likewise for all but those that the user has freed.
    ByExtension,
    /// They keep their paths, and are asked for only within a directory of this depth.
    Relative(usize),
    ForWorker,
}

/// The files that make one claim.
pub struct Claimants<'g> {
    pub first: Naming,
    /// The deepest directory that holds them all.
    pub dir: &'g str,
    pub uses: Uses,
}

pub struct Findings<'g> {
    graph: &'g Graph<'g>,
    assets: &'g Assets<'g>,
    matches: FxHashMap<Query, Rc<[Match<'g>]>>,
    pub claims: IndexMap<(Claim, Query), Claimants<'g>, FxBuildHasher>,
    pub climbs: Vec<Climb>,
    pub changes: Changes,
}

/// The path `source` may lead from the directory of the unit of `script` to an asset that does not go with it.
pub struct Climb {
    pub script: FileId,
    pub source: Naming,
    /// Whether it is sure to pass through the root on its way.
    pub reaches_root: bool,
}

/// What is to be added to the graph.
#[derive(Default)]
pub struct Changes {
    edges: Vec<(FileId, Edge)>,
    paths: Vec<(FileId, Span)>,
    pub pins: Vec<(FileId, Pin)>,
    pub ties: Vec<(FileId, FileId)>,
    pub levelled: FxHashMap<FileId, Levelled>,
    pub unnamed: Vec<FileId>,
    pub uses: FxHashMap<FileId, Uses>,
}

impl<'g> Findings<'g> {
    pub fn new(graph: &'g Graph<'g>, assets: &'g Assets<'g>) -> Self {
        Self {
            graph,
            assets,
            matches: FxHashMap::default(),
            claims: IndexMap::default(),
            climbs: Vec::new(),
            changes: Changes::default(),
        }
    }

    pub fn matches(&mut self, query: &Query) -> Rc<[Match<'g>]> {
        if let Some(known) = self.matches.get(query) {
            return Rc::clone(known);
        }
        let found: Rc<[_]> = self.assets.find(query).into();
        self.matches.insert(query.clone(), Rc::clone(&found));
        found
    }

    /// Returns whether `query`, which is what `mention` in `source` comes to, names anything.
    pub fn claim(&mut self, claim: Claim, source: FileId, mention: &Mention, query: Query) -> bool {
        let Some(first) = self.matches(&query).first().map(|found| found.asset) else { return false };
        self.changes.paths.push((source, mention.span));
        if claim == Claim::Rewritten {
            let depth = path::depth(self.graph[first].name()) - query.pattern.start.matches('/').count();
            let edge = Edge { kind: EdgeKind::Asset { depth }, target: first, span: mention.dir_span() };
            self.changes.edges.push((source, edge));
        }
        let dir = path::dir_of(self.graph[source].name());
        let is_whole = query.pattern.rest.is_empty() && !query.is_open && self.matches(&query).len() == 1;
        let is_only_shown = mention.usage == Usage::Data && matches!(claim, Claim::Rewritten | Claim::Relative(_));
        let first = || Claimants { first: Naming::of(source, mention), dir, uses: Uses::default() };
        let claimants = self.claims.entry((claim, query)).or_insert_with(first);
        if claim == Claim::ByExtension {
            claimants.uses.is_guessed = true;
            claimants.uses.is_for_skyline |= self.graph.for_skyline.contains(&source);
        } else {
            // A relative path that only a viewer can resolve may mean something else to the next.
            let is_whole = is_whole && !matches!(claim, Claim::Relative(_));
            claimants.uses.add(
                self.graph,
                source,
                mention,
                is_only_shown && self.graph.project.host().has_pages,
                is_whole,
            );
        }
        claimants.dir = path::shared_dir(claimants.dir, dir);
        true
    }

    /// Claims all that `mention` could name, since vpt cannot tell where it is read. Returns the queries that name any.
    pub fn claim_loosely(&mut self, source: FileId, mention: &Mention) -> Vec<Query> {
        let may_be_edited =
            self.graph[source].references().replaces_text && self.assets.host.is_asset(mention.pattern.end());
        let edited = may_be_edited.then(|| Query::around(mention, self.assets)).flatten();
        let claim = if mention.pattern.has_known_start() { Claim::Loose } else { Claim::Unanchored };
        let queries = Query::from_anywhere(mention, self.assets).into_iter().chain(edited);
        queries.filter(|query| self.claim(claim, source, mention, query.clone())).collect()
    }
}

impl Changes {
    pub fn apply(mut self, graph: &mut Graph<'_>) {
        self.paths.sort_unstable();
        self.paths.dedup();
        self.paths.into_iter().for_each(|(source, span)| graph.nodes[source].asset_paths.push(span));
        self.edges.into_iter().for_each(|(source, edge)| graph.nodes[source].edges.push(edge));
        self.pins.into_iter().for_each(|(node, pin)| graph.pin(node, pin));
        self.unnamed.into_iter().for_each(|asset| graph.nodes[asset].is_unnamed = true);
        graph.ties.extend(self.ties);
        graph.levelled = self.levelled;
        graph.uses = self.uses;
    }
}
