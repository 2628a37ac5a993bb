//! What the paths in one file come to.

use super::index::{Assets, Query};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Graph, Pin};
use crate::syntax::reference::Mention;

#[derive(Default)]
pub struct Findings {
    pub edges: Vec<Edge>,
    pub pins: Vec<(FileId, Pin)>,
    pub ties: Vec<(FileId, FileId)>,
    pub paths: Vec<Span>,
}

impl Findings {
    /// Lets `read` add to them for each path in `source` that could name an asset.
    pub fn of(
        graph: &Graph<'_>,
        assets: &Assets<'_>,
        source: FileId,
        mut read: impl FnMut(&Mention, &Query<'_>, &mut Self),
    ) -> Self {
        let mut findings = Self::default();
        for mention in graph[source].mentions() {
            let Some(query) = Query::of(mention, assets) else { continue };
            let found_before = findings.edges.len() + findings.pins.len();
            read(mention, &query, &mut findings);
            if findings.edges.len() + findings.pins.len() > found_before {
                findings.paths.push(mention.span);
            }
        }
        findings.paths.sort_unstable();
        findings
    }

    /// Pins all that `query` could name from the directories that pass `is_base`, since vpt cannot tell where it is read.
    pub fn pin_named(
        &mut self,
        assets: &Assets<'_>,
        source: FileId,
        query: &Query<'_>,
        is_base: impl Fn(&str) -> bool,
    ) {
        let is_relative = query.is_relative();
        let downwards = Query { dir: path::join_url("", &query.dir), stem: query.stem.clone(), ..*query };
        if is_relative && downwards.dir.is_empty() && downwards.stem.is_empty() {
            return;
        }
        // A bare word such as `a/b` is seldom a path, so it is tried from the root alone.
        let from_anywhere = is_relative && (!query.is_open || path::is_relative(&query.pattern.start));
        for base in assets.dirs.iter().filter(|base| (from_anywhere || base.is_empty()) && is_base(base)) {
            let pin = Pin::LoosePath(source, path::depth(base));
            self.pins.extend(assets.named(base, &downwards).into_iter().map(|(asset, _)| (asset, pin)));
        }
    }

    /// The assets that one pattern names must stay side by side, since only its directory is rewritten.
    pub fn add_edges(&mut self, mention: &Mention, named: Vec<(FileId, usize)>) {
        self.ties.extend(named.windows(2).map(|pair| (pair[0].0, pair[1].0)));
        let span = mention.dir_span();
        self.edges.extend(named.into_iter().map(|(target, depth)| Edge {
            kind: EdgeKind::Asset { depth },
            target,
            span,
        }));
    }
}
