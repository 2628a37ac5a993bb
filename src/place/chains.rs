//! Why a module is startup code, and which import to make dynamic so that it no longer is.

use crate::base::ids::FileId;
use crate::graph::{Graph, Node};

pub struct Reason {
    /// The shortest chain of synchronous imports from a root.
    pub chain: Vec<FileId>,
    /// For each link of the chain, the bytes that would stop being startup code if it became an `import()`.
    pub savings: Vec<u64>,
}

/// Past this many links, only those nearest the module are weighed.
const WEIGHED_LINKS: usize = 50;

impl Reason {
    /// `roots` are the scripts that the host runs.
    pub fn find(graph: &Graph<'_>, roots: &[FileId], node: FileId, size: impl Fn(FileId) -> u64) -> Self {
        let entries = roots.iter().copied().filter(|root| graph[*root].unit.is_some());
        let from_entry = graph.search(entries, Node::synchronous_needs).to(node);
        let everything = graph.search(roots.iter().copied(), Node::synchronous_needs);
        let chain = if from_entry.is_empty() { everything.to(node) } else { from_entry };

        let total: u64 = everything.nodes().map(&size).sum();
        let saving = |importer: FileId, imported: FileId| {
            let is_cut = |other: &Node, need: FileId| need == imported && std::ptr::eq(other, &graph[importer]);
            let left = graph.closure(roots.iter().copied(), |other| {
                other.synchronous_needs().filter(move |need| !is_cut(other, *need))
            });
            total - left.into_iter().map(&size).sum::<u64>()
        };
        let links = chain.windows(2).enumerate();
        let savings = links
            .map(|(index, link)| if index + WEIGHED_LINKS < chain.len() { 0 } else { saving(link[0], link[1]) })
            .collect();
        Self { chain, savings }
    }

    /// The link that saves the most, as importer, imported and bytes. `None` if no single one saves anything.
    pub fn best_cut(&self) -> Option<(FileId, FileId, u64)> {
        let (link, saving) = self.chain.windows(2).zip(&self.savings).max_by_key(|(_, saving)| **saving)?;
        (*saving > 0).then_some((link[0], link[1], *saving))
    }
}
