//! Why a module is startup code, and which import to make dynamic so that it no longer is.

use crate::base::ids::FileId;
use crate::base::retention::Retention;
use crate::graph::Graph;

pub struct StartupChain {
    /// The shortest chain of synchronous imports from a root.
    pub chain: Vec<FileId>,
    /// The last link of it that would free the module by becoming an `import()`, as importer and imported.
    pub cut: Option<(FileId, FileId)>,
}

impl StartupChain {
    /// `roots` are the scripts that the host runs.
    pub fn find(graph: &Graph<'_>, roots: &[FileId], node: FileId) -> Self {
        let next = |script: Option<FileId>| -> Vec<_> {
            match script {
                Some(script) => graph[script].synchronous_needs().map(Some).collect(),
                None => roots.iter().copied().map(Some).collect(),
            }
        };
        let retention = Retention::find(None, next, |script| u64::from(script == Some(node)));
        let way_back = retention.contains(Some(node)).then(|| retention.way_back(Some(node)));
        let mut chain: Vec<_> = way_back.into_iter().flatten().flatten().collect();
        chain.reverse();
        let cut = chain.windows(2).rfind(|link| retention.freed_by_first_user(Some(link[1])) > 0);
        Self { cut: cut.map(|link| (link[0], link[1])), chain }
    }
}
