//! What a chunk is made of, from the bundler's metafile or from its source map.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::base::path;
use crate::place::Placement;
use crate::place::division::Division;
use crate::place::emit::Shipped;
use crate::syntax::js::source_map::Attached;

#[derive(Serialize)]
pub struct Source {
    pub path: String,
    pub npm: Option<String>,
    pub bytes: u64,
}

/// Largest first. Empty if nothing tells.
pub fn sources_of(placement: &Placement<'_>, file: &Shipped) -> Vec<Source> {
    let graph = placement.graph();
    let Some(node) = file.node.map(|node| &graph[node]) else { return Vec::new() };
    let id = node.name();
    let text = node.text();
    if let Some(package) = path::npm_package(id)
        && path::is_built_npm(id)
    {
        return vec![Source { path: id.to_owned(), npm: Some(package.to_owned()), bytes: file.bytes }];
    } else if node.as_script().is_none() {
        return Vec::new();
    }
    let listed = graph.project.manifest.chunks.get(id);
    let mut from_metafile = listed.map(|chunk| chunk.inputs.clone()).filter(|inputs| !inputs.is_empty());
    let Division { parts, dropped, .. } = &placement.division;
    let of_parts = parts.iter().filter(|(part, _)| graph.project.origin_of(part) == id).map(|(_, contents)| contents);
    let gone: FxHashSet<_> = of_parts.chain(dropped.get(id)).flatten().filter_map(|it| it.source.as_ref()).collect();
    from_metafile.iter_mut().for_each(|inputs| inputs.retain(|(source, _)| !gone.contains(source)));
    let from_part = || {
        let known = parts.get(id)?.iter().filter_map(|content| Some((content.source.clone()?, content.bytes)));
        Some(known.collect())
    };
    let from_map = || {
        // The map that a pass has given it leads only to the script that it was made from.
        let is_bundled = graph.project.derivations.get(id).is_none_or(|derivation| derivation.had_map);
        is_bundled.then_some(())?;
        let origins = Attached::find(&graph.project.tree, id, text)?.origins(text).ok()?;
        let mut sizes: IndexMap<String, u64> = IndexMap::new();
        origins
            .stretches()
            .for_each(|(span, source)| *sizes.entry(source.to_owned()).or_default() += u64::from(span.size()));
        Some(sizes.into_iter().collect())
    };
    let as_a_whole = || {
        let source = listed.and_then(|chunk| chunk.source.as_deref()).or_else(|| path::npm_package(id).map(|_| id))?;
        // The user's own file is only the way into the chunk, which may be mostly libraries.
        Some(vec![(source.to_owned(), path::npm_package(source).map_or(0, |_| text.len() as u64))])
    };
    let sizes = from_metafile.or_else(from_map).or_else(from_part).or_else(as_a_whole).unwrap_or_default();
    let mut sources: Vec<_> = sizes
        .into_iter()
        .map(|(path, bytes)| Source { npm: path::npm_package(&path).map(str::to_owned), path, bytes })
        .collect();
    sources.sort_by_key(|source| std::cmp::Reverse(source.bytes));
    sources
}
