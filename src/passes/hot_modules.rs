//! Under hot reload, gives each of the app's own modules in a build of webpack's a file, so that it can be replaced alone.
//!
//! Such a file requires those of the modules that it needs, and hands its own to webpack. One that stays in its chunk restarts the app.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::{Draft, Made, Pass, Remarks, chunks};
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::FileId;
use crate::base::memo::key_of;
use crate::base::path;
use crate::base::search::{self, Found};
use crate::graph::{self, Graph, Node};
use crate::input::marks::HOT_CONTEXT;
use crate::input::rewrite::{self, Rewrite};
use crate::scan::webpack::Module;
use crate::syntax::js::edit::Edits;

pub struct HotModules;

impl Pass for HotModules {
    fn apply(&self, Draft { project, settings, cache, .. }: &Draft<'_>) -> Result<Option<Made>> {
        // Only the plugin tells whose each module is, and has webpack show its cache.
        if !project.is_hot || project.manifest.chunks.values().all(|chunk| chunk.modules.is_empty()) {
            return Ok(None);
        }
        let mut faults = Diagnostics::default();
        let graph = &graph::build(project, &settings.graph_options(), &cache.scans, &mut faults);
        let (Some(registry), Ok(())) = (Registry::of(graph), faults.check()) else { return Ok(None) };
        let dir = project.tree.unused_dir("vpt-modules");
        let names: FxHashMap<_, _> =
            registry.replaceable().into_iter().map(|id| (id, registry.name_of(id, &dir))).collect();
        let files_of = |ids: &[Atom]| {
            Vec::from_iter(Found::from_iter(ids.iter().filter_map(|id| names.get(id))).into_iter().cloned())
        };

        // The blocks of an .mpx file run again together, since they hand things to each other as they run.
        let mut blocks: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &id in registry.definitions.keys() {
            blocks.entry(registry.mpx_file_of(id)).or_default().push(id.clone());
        }
        blocks.remove(&None);

        let (mut rewrites, mut preludes) = (Vec::new(), BTreeMap::new());
        for &chunk in &registry.scripts {
            let (node, mut rest) = (&graph[chunk], Edits::default());
            for module in &node.facts().webpack.modules {
                let Some(name) = names.get(&module.id) else { continue };
                chunks::remove(&mut rest, node, module);
                if registry.definitions[&module.id][0].0 == chunk {
                    let list = chunks::list_of(graph, registry.lister, name).expect("it was chosen for that");
                    let edits =
                        chunks::between(node, &format!("{HOT_CONTEXT}.install({list},{{"), [module].into_iter(), "})");
                    rewrites.push(Rewrite { source: node.source(), name: name.clone(), edits });
                    let others = blocks.get(&registry.mpx_file_of(&module.id)).into_iter().flatten();
                    let needs = module.needs.iter().chain(others).filter(|id| **id != module.id);
                    preludes.insert(name.clone(), files_of(&Vec::from_iter(needs.cloned())));
                }
            }
            if !rest.is_empty() {
                rewrites.push(Rewrite::in_place(node.source(), rest));
            }
            preludes.insert(node.name().to_owned(), files_of(&node.facts().webpack.started));
        }
        let mut derived = rewrite::derive(project, &rewrites)?;
        preludes.into_iter().for_each(|(script, files)| derived.preludes.entry(script).or_default().extend(files));
        let with_source = |(id, name): (&&Atom, &String)| Some((name.clone(), registry.source_of(id)?.to_owned()));
        derived.manifest.module_files = names.iter().filter_map(with_source).collect();
        Ok(Some(Made { project: derived, remarks: Remarks::default() }))
    }
}

/// The modules of the app's realm. An independent subpackage has a registry of its own.
struct Registry<'g> {
    graph: &'g Graph<'g>,
    scripts: Vec<FileId>,
    /// Those of them that an independent subpackage has too.
    shared: Found<FileId>,
    /// A script that knows the list of chunks.
    lister: FileId,
    definitions: BTreeMap<&'g Atom, Vec<(FileId, &'g Module)>>,
}

impl<'g> Registry<'g> {
    /// `None` if some code may ask for any module.
    fn of(graph: &'g Graph<'g>) -> Option<Self> {
        let reached = |is_apart: bool| {
            let entries = graph.units.values().map(|unit| unit.script);
            graph.closure(
                entries.filter(|it| graph.project.app.is_apart(graph[*it].name()) == is_apart),
                Node::loaded_scripts,
            )
        };
        let (all, facts) = (reached(false), |script: &FileId| &graph[*script].facts().webpack);
        let lister = *all.iter().find(|script| facts(script).list.is_some() && chunks::can_be_cut(graph, **script))?;
        let mut scripts = Vec::from_iter(all.into_iter().filter(|script| facts(script).list == facts(&lister).list));
        scripts.sort_by_key(|script| graph[*script].name());
        let mut definitions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for script in &scripts {
            facts(script)
                .modules
                .iter()
                .for_each(|module| definitions.entry(&module.id).or_default().push((*script, module)));
        }
        let is_known = scripts.iter().all(|script| facts(script).doubt.is_none());
        is_known.then(|| Self { graph, scripts, shared: reached(true), lister, definitions })
    }

    fn needs(&self, id: &'g Atom) -> impl Iterator<Item = &'g Atom> {
        let needs = self.definitions.get(id).into_iter().flatten().flat_map(|(_, module)| &module.needs);
        needs.filter(|id| self.definitions.contains_key(id))
    }

    fn source_of(&self, id: &Atom) -> Option<&'g str> {
        let (chunk, module) = self.definitions[id][0];
        self.graph.source_of_module(chunk, &module.id)
    }

    /// Mpx names a block by its file and a second extension.
    fn mpx_file_of(&self, id: &Atom) -> Option<&'g str> {
        let source = self.source_of(id)?;
        [source, path::without_extension(source)].into_iter().find(|file| path::extension(file) == "mpx")
    }

    /// The app's own modules, with all that need them.
    fn replaceable(&self) -> Found<&'g Atom> {
        let started_by = |script: &FileId| &self.graph[*script].facts().webpack.started;
        let wanted = search::closure(self.scripts.iter().flat_map(started_by), |id| self.needs(id));
        // The file of a module requires the runtime that has the list, so that runtime cannot require it in turn.
        let runtimes = self.scripts.iter().filter(|script| self.graph[**script].facts().webpack.exports_list);
        let fixed = self.definitions.keys().copied().filter(|id| !wanted.contains(id) || !self.can_leave(id));
        let staying = search::closure(fixed.chain(runtimes.flat_map(started_by)), |id| self.needs(id));

        let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &id in self.definitions.keys() {
            self.needs(id).for_each(|needed| users.entry(needed).or_default().push(id));
        }
        let is_own = |id: &&Atom| self.source_of(id).is_some_and(|source| path::npm_package(source).is_none());
        let own = self.definitions.keys().copied().filter(|id| is_own(id) && !staying.contains(id));
        search::closure(own, |id| users.get(id).into_iter().flatten().copied())
    }

    fn can_leave(&self, id: &Atom) -> bool {
        self.definitions[id].iter().all(|(chunk, module)| {
            let facts = self.graph[*chunk].facts();
            // The shim for a module of the worker names its file from the root, which holds wherever it lies.
            let mut relative = facts.requests.iter().filter(|request| !request.specifier.starts_with('/'));
            let calls_host = relative.any(|request| module.span.contains(request.span));
            !module.is_bound && !calls_host && !self.shared.contains(chunk) && facts.maker.worklets == 0
        })
    }

    /// It depends on the ID alone, since a module may change its chunk.
    fn name_of(&self, id: &Atom, dir: &str) -> String {
        let stem = path::without_extension(path::name_of(self.source_of(id).unwrap_or("module")));
        format!("{dir}/{}-{:016x}.js", stem.replace(|it: char| !it.is_alphanumeric(), "_"), key_of(id.as_str()) as u64)
    }
}
