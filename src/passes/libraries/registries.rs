//! Takes the modules of libraries out of webpack's chunks. They arrive as chunks of their own, and run when first required.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::modules::Target;
use super::named::Named;
use crate::base::diagnostic::{Diagnostic, libraries};
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::graph::Graph;
use crate::input::rewrite::{Names, Rewrite};
use crate::passes::chunks;
use crate::scan::webpack::Module;
use crate::syntax::js::edit::Edits;

pub struct Cut<'a> {
    pub parts: Vec<Rewrite<'a>>,
    /// Each part's path, with the files that its modules were built from.
    pub sources: Vec<(String, BTreeSet<&'a str>)>,
    /// For each library, the parts that have it and what it needs. The first has the library itself.
    pub needed: Vec<Vec<String>>,
}

/// `edits` gets those that leave each chunk without them.
pub fn cut<'a>(
    graph: &'a Graph<'a>,
    named: &Named,
    edits: &mut BTreeMap<FileId, Edits>,
) -> Result<Cut<'a>, Diagnostic> {
    // Several pages may have the same module. The first gives its text.
    let mut homes: FxHashMap<Target, (FileId, &Module)> = FxHashMap::default();
    for chunk in graph.scripts().filter(|_| !named.modules.is_empty()) {
        let facts = &graph[chunk].facts().webpack;
        if let Some(span) = facts.doubt {
            let reason = tr!("the code at {position} may ask for any module", position = graph.position(chunk, span));
            return Err(libraries::cannot_leave(&named.libraries[0].name, &reason));
        }
        for module in &facts.modules {
            let target = Target::in_registry(graph, chunk, &module.id);
            if !named.modules.contains(&target) {
                continue;
            } else if module.is_bound || !chunks::can_be_cut(graph, chunk) {
                let reason = tr!("vpt cannot take a module out of {file}", file = graph[chunk].name());
                return Err(libraries::cannot_leave(&named.libraries[0].name, &reason));
            }
            chunks::remove(edits.entry(chunk).or_default(), &graph[chunk], module);
            homes.entry(target).or_insert((chunk, module));
        }
    }

    let needs = |index: usize| {
        let (chunk, module) = homes[&named.modules[index]];
        module.needs.iter().filter_map(move |id| named.modules.get_index_of(&Target::in_registry(graph, chunk, id)))
    };
    let closures = named.libraries.iter().map(|it| search::closure(named.modules.get_index_of(&it.target), needs));
    let closures: Vec<_> = closures.collect();
    // A part is what the same libraries need of one chunk.
    let key = |index: usize| {
        let users = Vec::from_iter((0..closures.len()).filter(|library| closures[*library].contains(&index)));
        (homes[&named.modules[index]].0, users)
    };
    let mut groups: BTreeMap<_, Vec<&Module>> = BTreeMap::new();
    for index in Found::from_iter(closures.iter().flatten().copied()) {
        groups.entry(key(index)).or_default().push(homes[&named.modules[index]].1);
    }

    let (mut names, mut parts, mut name_of) = (Names::default(), Vec::new(), BTreeMap::new());
    let mut sources = Vec::new();
    for (key, mut modules) in groups {
        let chunk = &graph[key.0];
        let name = names.beside(&graph.project.tree, chunk.id(), "async");
        modules.sort_by_key(|module| module.span);
        sources.push((name.clone(), modules.iter().filter_map(|it| graph.source_of_module(key.0, &it.id)).collect()));
        let edits = chunks::with_only(graph, key.0, &name, modules.into_iter());
        parts.push(Rewrite { source: chunk.source(), name: name.clone(), edits });
        name_of.insert(key, name);
    }
    let needed = |closure: &Found<usize>| Found::from_iter(closure.iter().map(|index| name_of[&key(*index)].clone()));
    Ok(Cut { parts, sources, needed: closures.iter().map(|closure| needed(closure).into_iter().collect()).collect() })
}
