//! The moves that cost a download or a copy. `--plan` keeps them from one run to the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::Graph;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CostlyMoves {
    /// The directories of pages that have become subpackages.
    pub pages: BTreeSet<String>,
    /// What ships in each of several subpackages.
    pub copies: BTreeSet<String>,
    /// What waits in a package of its own, behind a placeholder or `require.async`.
    pub waiting: BTreeSet<String>,
}

impl CostlyMoves {
    pub const NONE: &Self = &Self { pages: BTreeSet::new(), copies: BTreeSet::new(), waiting: BTreeSet::new() };

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty() && self.copies.is_empty() && self.waiting.is_empty()
    }

    pub fn without(&self, other: &Self) -> Self {
        Self {
            pages: &self.pages - &other.pages,
            copies: &self.copies - &other.copies,
            waiting: &self.waiting - &other.waiting,
        }
    }

    /// The name under which a move of `file` is kept. It outlasts an edit, which changes a chunk's hash and a script's parts.
    pub fn name_of(graph: &Graph<'_>, file: FileId) -> String {
        if let Some(unit) = graph.unit_of(file) {
            return unit.route.to_owned();
        }
        let name = graph.project.origin_of(graph[file].name());
        let Some(hashless) = path::with_star_for_hash(name) else { return name.to_owned() };
        graph.project.manifest.chunks.get(name).and_then(|chunk| chunk.main_source()).map_or(hashless, str::to_owned)
    }
}
