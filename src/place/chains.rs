//! Why a module is startup code, and which import to make dynamic so that it no longer is.

use crate::base::ids::FileId;
use crate::base::retention::Retention;
use crate::graph::Graph;

pub struct StartupChain {
    /// The shortest chain of synchronous imports from a root.
    pub chain: Vec<FileId>,
    /// For each link of the chain, the bytes that would stop being startup code if it became an `import()`.
    pub savings: Vec<u64>,
}

impl StartupChain {
    /// `roots` are the scripts that the host runs.
    pub fn find(graph: &Graph<'_>, roots: &[FileId], node: FileId, size: impl Fn(FileId) -> u64) -> Self {
        let next = |script: Option<FileId>| -> Vec<_> {
            match script {
                Some(script) => graph[script].synchronous_needs().map(Some).collect(),
                None => roots.iter().copied().map(Some).collect(),
            }
        };
        let retention = Retention::find(None, next, |script| script.map_or(0, &size));
        let way_back = retention.contains(Some(node)).then(|| retention.way_back(Some(node)));
        let mut chain: Vec<_> = way_back.into_iter().flatten().flatten().collect();
        chain.reverse();
        let savings = chain.iter().skip(1).map(|script| retention.freed_by_first_user(Some(*script))).collect();
        Self { chain, savings }
    }

    /// The link that saves the most, as importer and imported. `None` if no single one saves anything.
    pub fn best_cut(&self) -> Option<(FileId, FileId)> {
        let (link, saving) = self.chain.windows(2).zip(&self.savings).max_by_key(|(_, saving)| **saving)?;
        (*saving > 0).then_some((link[0], link[1]))
    }
}
