//! Which code the `async` setting names, and which of the rest runs without it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::modules::Target;
use crate::base::diagnostic::{Diagnostic, closest, libraries};
use crate::base::glob::Glob;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::{self, Found};
use crate::graph::{EdgeKind, Graph, Node};
use crate::host;
use crate::input::entries::EntryKind;
use crate::input::libraries::library_name;
use crate::scan::webpack::Module;

/// A script or a module of webpack's that is named, and that other code asks for. Its index is its number at run time.
pub struct Library {
    pub target: Target,
    /// What the user knows it by.
    pub name: String,
}

pub struct Named {
    pub libraries: Vec<Library>,
    numbers: FxHashMap<Target, usize>,
    /// The scripts that the app can need at once, or through `require.async`, other than by way of a library.
    pub startup: Found<FileId>,
    /// The scripts that are named.
    scripts: IndexMap<FileId, String>,
    /// The modules of webpack's that are named, or that only those need.
    pub modules: IndexSet<Target>,
}

impl Named {
    pub fn find(graph: &Graph<'_>, patterns: &[String]) -> Result<Self, Diagnostic> {
        let (mut scripts, mut modules) = (IndexMap::new(), IndexMap::new());
        for glob in Glob::all(patterns)? {
            let named = Vec::from_iter(graph.scripts().filter_map(|it| Some((it, name_of_script(graph, it, &glob)?))));
            let (entries, others): (Vec<_>, Vec<_>) = named.into_iter().partition(|(it, _)| graph[*it].unit.is_some());
            let of_webpack = named_modules(graph, &glob);
            if others.is_empty() && of_webpack.is_empty() {
                return Err(match entries.first() {
                    Some((entry, _)) => libraries::is_entry(&glob.pattern, graph[*entry].name()),
                    None => {
                        let similar = closest(&glob.pattern, graph.scripts().map(|script| graph[script].name()));
                        let cure = graph.project.stock_framework().map(|framework| framework.plugin_advice());
                        libraries::matches_nothing(&glob.pattern, similar, cure.as_deref())
                    }
                });
            }
            scripts.extend(others);
            modules.extend(of_webpack);
        }
        if let Some((script, pin)) = scripts.keys().find_map(|script| Some((script, graph[*script].pin?))) {
            return Err(libraries::cannot_leave(&scripts[script], &pin.describe(graph)));
        }

        let is_of_worker = |script: FileId| graph.entry_kind(script) == Some(EntryKind::Worker);
        let roots = graph.scripts().filter(|it| graph[*it].is_root_script() && !is_of_worker(*it));
        let is_other = |script: &FileId| !scripts.contains_key(script);
        let startup = graph.closure(roots.filter(is_other), |node| needs(node).filter(is_other));
        let asked = startup.iter().flat_map(|script| graph[*script].synchronous_needs()).filter(|it| !is_other(it));
        let library = |script| Library { target: Target::Script(script), name: scripts[&script].clone() };
        let mut libraries = Vec::from_iter(Found::from_iter(asked).into_iter().map(library));

        let (inner, asked) = divide_registries(graph, &modules);
        libraries.extend(asked.into_iter().map(|target| Library { name: modules[&target].clone(), target }));
        let numbers = libraries.iter().enumerate().map(|(number, library)| (library.target.clone(), number)).collect();
        Ok(Self { libraries, numbers, startup, scripts, modules: inner })
    }

    pub fn number_of(&self, target: &Target) -> Option<usize> {
        self.numbers.get(target).copied()
    }

    /// Its own script, and those that it needs and startup code does not.
    pub fn scripts_of(&self, graph: &Graph<'_>, library: &Library) -> Found<FileId> {
        let own = if let Target::Script(script) = library.target { Some(script) } else { None };
        graph.closure(own, |node| node.synchronous_needs().filter(|script| !self.startup.contains(script)))
    }

    /// The most that it takes to download. Nothing has been minified yet, so a package's worth is taken as the most.
    pub fn bytes_of(&self, graph: &Graph<'_>, library: &Library) -> u64 {
        let in_chunk = |chunk: FileId| {
            let is_meant =
                move |module: &&Module| self.modules.contains(&Target::in_registry(graph, chunk, &module.id));
            graph[chunk].facts().webpack.modules.iter().filter(is_meant).map(|module| u64::from(module.span.size()))
        };
        let bytes: u64 = match library.target {
            Target::Script(_) => self.scripts_of(graph, library).into_iter().map(|it| graph[it].file.size()).sum(),
            Target::Webpack { .. } => graph.scripts().flat_map(in_chunk).sum(),
        };
        bytes.min(host::DEFAULT_BUDGET)
    }

    /// The scripts that the app can load, now or later, other than by way of a library.
    pub fn others(&self, graph: &Graph<'_>) -> Found<FileId> {
        let is_other = |script: &FileId| !self.scripts.contains_key(script);
        let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan).filter(is_other);
        graph.closure(self.startup.iter().copied().chain(orphans), |node| node.loaded_scripts().filter(is_other))
    }
}

fn needs(node: &Node) -> impl Iterator<Item = FileId> {
    node.targets_where(|kind| matches!(kind, EdgeKind::Import | EdgeKind::Require | EdgeKind::RequireAsync))
}

fn name_of_script(graph: &Graph<'_>, script: FileId, glob: &Glob) -> Option<String> {
    let (project, name) = (graph.project, graph[script].name());
    if project.api.as_deref() == Some(name) || graph[script].facts().webpack.list.is_some() {
        return None;
    } else if let Some(package) = path::npm_package(name).filter(|package| glob.matches_path(package)) {
        return Some(package.to_owned());
    } else if glob.matches_file(name) || glob.matches_file(graph[script].id()) {
        return Some(name.to_owned());
    }
    let chunk = project.manifest.chunks.get(name)?;
    let mut sources = chunk.source.iter().chain(chunk.inputs.iter().map(|(source, _)| source));
    sources.find_map(|source| library_name(source, glob))
}

/// A stock build tells no sources, so a pattern may also be an ID.
fn named_modules(graph: &Graph<'_>, glob: &Glob) -> Vec<(Target, String)> {
    let mut named = Vec::new();
    for script in graph.scripts() {
        for module in &graph[script].facts().webpack.modules {
            let by_source = graph.source_of_module(script, &module.id).and_then(|it| library_name(it, glob));
            let name = by_source.or_else(|| (module.id == glob.pattern).then(|| format!("the module {}", module.id)));
            named.extend(name.map(|name| (Target::in_registry(graph, script, &module.id), name)));
        }
    }
    named
}

/// The modules that only `named` lead to, with those; and those of `named` that any other asks for.
fn divide_registries(graph: &Graph<'_>, named: &IndexMap<Target, String>) -> (IndexSet<Target>, Vec<Target>) {
    if named.is_empty() {
        return Default::default();
    }
    let mut needs: IndexMap<Target, Vec<Target>> = IndexMap::new();
    let mut started = Vec::new();
    for script in graph.scripts() {
        let (facts, target) = (&graph[script].facts().webpack, |id: &Atom| Target::in_registry(graph, script, id));
        started.extend(facts.started.iter().map(target));
        for module in &facts.modules {
            needs.entry(target(&module.id)).or_default().extend(module.needs.iter().map(target));
        }
    }
    let needs_of = |module| needs.get::<Target>(module).into_iter().flatten().filter(|it| needs.contains_key(*it));
    let below = search::closure(named.keys(), needs_of);
    let is_other = |module: &&Target| !named.contains_key(*module);
    let roots = needs.keys().filter(|module| !below.contains(module)).chain(started.iter().filter(is_other));
    let others = search::closure(roots, |module| needs_of(module).filter(is_other));
    let asked = Found::from_iter(others.iter().flat_map(|module| needs_of(module)).filter(|it| !is_other(it)));
    (
        below.into_iter().filter(|module| !others.contains(module)).cloned().collect(),
        asked.into_iter().cloned().collect(),
    )
}
