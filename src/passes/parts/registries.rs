//! Divides the shared chunks of webpack. Its cache is by ID, so a module may be pushed from any file, as long as that
//! happens before it is required. Each script requires the parts that hold what it names.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::cutting::Cutting;
use super::fates::Fate;
use super::fragments::{FragmentId, Fragments, body};
use super::outlook::Outlook;
use crate::base::ids::{FileId, RealmId};
use crate::base::span::Span;
use crate::graph::Graph;
use crate::passes::chunks;
use crate::place::Placement;
use crate::place::division::{Content, Wholeness};
use crate::scan::webpack::{Module, WebpackFacts};

#[derive(Default)]
pub struct Registries {
    /// The chunks that may be divided.
    shared: Vec<FileId>,
    /// For each fragment, the modules of those chunks that it names.
    named: BTreeMap<FragmentId, Vec<FragmentId>>,
    /// The shared chunks that may not.
    pub whole: Vec<(FileId, Wholeness)>,
}

impl Registries {
    pub fn survey(placement: &Placement<'_>, outlook: &Outlook, fragments: &mut Fragments) -> Self {
        let graph = placement.graph();
        // An independent subpackage has a registry of its own, with other modules under the same IDs.
        let scripts: Vec<_> = graph.scripts().filter(|it| !graph.project.app.is_apart(graph[*it].name())).collect();
        let mut registries = Self::default();
        for list in BTreeSet::from_iter(scripts.iter().filter_map(|script| facts(graph, *script).list.as_ref())) {
            let is_member = |script: &FileId| facts(graph, *script).list.as_ref().is_none_or(|own| own == list);
            registries.add(placement, outlook, &Vec::from_iter(scripts.iter().copied().filter(is_member)), fragments);
        }
        registries
    }

    /// `scripts` are all that may use one registry.
    fn add(&mut self, placement: &Placement<'_>, outlook: &Outlook, scripts: &[FileId], fragments: &mut Fragments) {
        let graph = placement.graph();
        let doubt = scripts.iter().find_map(|script| Some((*script, facts(graph, *script).doubt?)));
        let mut definitions: FxHashMap<&Atom, Vec<FragmentId>> = FxHashMap::default();
        for &script in scripts {
            let modules = &facts(graph, script).modules;
            if outlook.is_in_main[script] && !modules.is_empty() && graph[script].unit.is_none() {
                match wholeness(placement, script, doubt) {
                    Some(reason) => self.whole.push((script, reason)),
                    None => {
                        fragments.divide(script, modules.iter().map(|module| module.span));
                        self.shared.push(script);
                    }
                }
            }
            modules.iter().for_each(|it| definitions.entry(&it.id).or_default().push(fragments.at(script, it.span)));
        }
        for &script in scripts {
            let WebpackFacts { modules, started, .. } = facts(graph, script);
            let by_modules = modules.iter().map(|module| (fragments.at(script, module.span), &module.needs));
            for (user, ids) in Vec::from_iter(by_modules.chain([(body(script), started)])) {
                let defined = ids.iter().filter_map(|id| definitions.get(id)).flatten().copied();
                let needs = Vec::from_iter(defined.filter(|needed| !fragments.is_body(*needed)));
                fragments.list[user].needs.extend(&needs);
                self.named.entry(user).or_default().extend(needs);
            }
            // Of two modules with one ID, the one that is pushed later wins.
            for module in modules.iter().filter(|module| module.is_bound || definitions[&module.id].len() > 1) {
                fragments.fix(fragments.at(script, module.span));
            }
        }
    }

    pub fn cut(&self, cutting: &mut Cutting<'_>) {
        let Cutting { fragments, fates, .. } = *cutting;
        // By script, and then by part.
        let mut needed: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for (&user, named) in self.named.iter().filter(|(user, _)| fates.of[**user] != Fate::Dropped) {
            let own = fates.part_of(user);
            let parts = named.iter().filter_map(|module| fates.part_of(*module)).filter(|part| Some(*part) != own);
            needed.entry((fragments[user].script, own)).or_default().extend(parts);
        }
        for ((script, own), parts) in needed {
            cutting.require_first(script, own, parts);
            if let Some(part) = own {
                cut_part(cutting, part);
            }
        }
        self.shared.iter().for_each(|chunk| cut_rest(cutting, *chunk));
    }
}

fn facts<'g>(graph: &'g Graph<'_>, script: FileId) -> &'g WebpackFacts {
    &graph[script].facts().webpack
}

fn wholeness(placement: &Placement<'_>, chunk: FileId, doubt: Option<(FileId, Span)>) -> Option<Wholeness> {
    let graph = placement.graph();
    let node = &graph[chunk];
    let is_of_one_realm = placement.layout.contents_of(graph, chunk).all(|placed| placed.copy.realm == RealmId::APP);
    if node.is_root_script() {
        Some(Wholeness::Pinned)
    } else if let Some((script, span)) = doubt {
        Some(Wholeness::AnyModule(graph.position(script, span)))
    } else if !is_of_one_realm {
        Some(Wholeness::OtherRealm)
    } else if !chunks::can_be_cut(graph, chunk) {
        Some(Wholeness::UnknownShape)
    } else {
        None
    }
}

fn content(graph: &Graph<'_>, chunk: FileId, module: &Module, bytes: u64) -> Content {
    let source = graph.source_of_module(chunk, &module.id).map(str::to_owned);
    Content { name: module.id.to_string(), is_module: true, source, bytes }
}

fn modules_of<'c>(cutting: &Cutting<'c>, chunk: FileId) -> impl Iterator<Item = (FragmentId, &'c Module)> + use<'c> {
    cutting.fragments.inner(chunk).zip(&facts(cutting.graph, chunk).modules)
}

fn cut_part(cutting: &mut Cutting<'_>, index: usize) {
    let Cutting { graph, fragments, fates, .. } = *cutting;
    let chunk = fates.parts[index].script;
    let modules = &facts(graph, chunk).modules;
    let first = fragments.inner(chunk).start;
    let members = fates.parts[index].fragments.iter().map(|fragment| (*fragment, &modules[fragment - first]));
    let edits = chunks::with_only(graph, chunk, cutting.name_of(index), members.clone().map(|(_, module)| module));
    let contents = members.map(|(fragment, module)| content(graph, chunk, module, fragments[fragment].bytes));
    cutting.add_part(index, edits, contents.collect());
}

/// What is left of `chunk` still pushes its own name, for which entries wait.
fn cut_rest(cutting: &mut Cutting<'_>, chunk: FileId) {
    let Cutting { graph, fragments, fates, .. } = *cutting;
    for (fragment, module) in modules_of(cutting, chunk) {
        let fate = fates.of[fragment];
        if fate == Fate::Dropped {
            cutting.note_dropped(chunk, content(graph, chunk, module, fragments[fragment].bytes));
        }
        if fate == Fate::Dropped || fates.part_of(fragment).is_some() {
            chunks::remove(cutting.edit(chunk), &graph[chunk], module);
        }
    }
}
