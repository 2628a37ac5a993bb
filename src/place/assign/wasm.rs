//! Wasm is downloaded with the code that names it, its *glue*.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::FileId;
use crate::graph::{EdgeKind, Graph};

/// For each wasm file that is free to be downloaded with it, the one script that names it.
pub fn find(graph: &Graph<'_>, is_free: impl Fn(FileId) -> bool) -> FxHashMap<FileId, FileId> {
    let mut users: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for (id, node) in graph.nodes.iter() {
        let assets = node.targets_where(|kind| matches!(kind, EdgeKind::Asset { .. }));
        for wasm in assets.filter(|asset| [".wasm", ".wasm.br"].iter().any(|end| graph[*asset].name().ends_with(end))) {
            users.entry(wasm).or_default().insert(id);
        }
    }
    let tied: FxHashSet<_> = graph.ties.iter().flat_map(|(one, other)| [*one, *other]).collect();
    let only_users = users.into_iter().filter(|(_, users)| users.len() == 1);
    let pairs = only_users.flat_map(|(wasm, users)| users.into_iter().map(move |user| (wasm, user)));
    pairs
        .filter(|(wasm, user)| {
            graph[*user].as_script().is_some() && is_free(*user) && is_free(*wasm) && !tied.contains(wasm)
        })
        .collect()
}
