//! `async`: takes libraries out of the code that the app needs at once. Their users are rewritten to get at them through
//! a loader, which imports each with `import()`. So they are placed like any other lazy code.

mod flow;
mod generated;
mod helpers;
mod modules;
mod named;
mod pages;
mod refusals;
mod registries;
mod users;
mod waits;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use self::flow::Flow;
use self::generated::Generator;
use self::helpers::Helpers;
use self::modules::{Module, Programs, Target};
use self::named::Named;
use self::pages::Duties;
use self::users::User;
use super::{Draft, Made, Pass, Remarks};
use crate::base::diagnostic::Diagnostics;
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{self, Cycles, Graph};
use crate::input::Project;
use crate::input::libraries::{self, Library};
use crate::input::rewrite::{self, Rewrite};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{self, quote};
use crate::syntax::template;

pub struct Libraries;

impl Pass for Libraries {
    fn apply(&self, Draft { project, settings, cache, .. }: &Draft<'_>) -> Result<Option<Made>> {
        if settings.libraries.is_empty() {
            return Ok(None);
        }
        // Its warnings will be found again.
        let mut faults = project.entries.faults.clone();
        let graph = &graph::build(project, &settings.graph_options(), &cache.scans, &mut faults);
        faults.check()?;
        let named = &Named::find(graph, &settings.libraries)?;
        if named.libraries.is_empty() {
            return Ok(None);
        }

        let programs = Programs::parse(graph, named.others(graph).into_iter().collect(), &cache.programs);
        let mut modules = programs.modules(graph);
        modules.retain(|module| !named.modules.contains(&module.target));
        let helpers = &Helpers::of(&modules);
        // Lazy code keeps its imports, and so arrives with the libraries that it needs.
        let rewrite = |module: &Module<'_>| match module.factory.is_some() || named.startup.contains(&module.script) {
            true => users::rewrite(graph, module, named, helpers),
            false => User::default(),
        };
        let users = Vec::from_iter(modules.iter().map(rewrite));
        let modules = Vec::from_iter(modules.into_iter().zip(users));
        let flow = &Flow::of(graph, &modules, helpers, named.libraries.len());

        let mut faults = Diagnostics::default();
        refusals::check(graph, named, &modules, flow, &mut faults);
        faults.check()?;
        let dir = project.tree.unused_dir("vpt-async");
        let writer = Writer { graph, named, flow, modules: &modules, loader: path::under(&dir, "index.js") };
        let remarks = Remarks { warnings: faults.warnings().collect(), ..Remarks::default() };
        Ok(Some(Made { project: writer.project()?, remarks }))
    }
}

struct Writer<'a> {
    graph: &'a Graph<'a>,
    named: &'a Named,
    flow: &'a Flow,
    modules: &'a [(Module<'a>, User)],
    /// Its path.
    loader: String,
}

impl Writer<'_> {
    fn project(&self) -> Result<Project> {
        let graph = self.graph;
        let bytes = Vec::from_iter(self.named.libraries.iter().map(|library| self.named.bytes_of(graph, library)));
        let duties = pages::duties(graph, self.flow, &bytes);
        let waiting = || duties.iter().filter(|it| !it.awaited.is_empty());
        let mut edits = self.edits(&duties.iter().map(|it| (pages::registering_script(graph, it.page), it)).collect());
        let cut = registries::cut(graph, self.named, &mut edits)?;
        let in_place = |(script, edits): (FileId, Edits)| Rewrite {
            source: graph[script].source(),
            name: graph[script].name().to_owned(),
            edits,
        };
        let mut rewrites = Vec::from_iter(edits.into_iter().map(in_place).chain(cut.parts));
        rewrites.sort_by_key(|rewrite| rewrite.source.file);
        let mut project = rewrite::derive(graph.project, &rewrites)?;
        cut.sources.iter().for_each(|(part, sources)| project.manifest.move_sources(sources, part));

        for template in waiting().filter_map(|it| Some(&graph[it.page.template?])) {
            let hidden = template::hidden_while(template.text(), pages::WAITING_KEY);
            project.tree.replace_content(template.name(), File::new(hidden));
        }
        let list = self.add_scripts(&mut project, pages::features(graph, &duties), &cut.needed)?;
        if let (Some(app), false) = (graph.app(), duties.is_empty()) {
            project.preludes.insert(graph[app.script].name().to_owned(), vec![self.loader.clone()]);
        }
        let awaited = waiting().map(|it| (it.page.route.to_owned(), it.awaited.clone())).collect();
        let are_fetched_ahead = duties.iter().any(|it| !it.ahead.is_empty());
        let own = self.named.libraries.iter().flat_map(|library| self.named.scripts_of(graph, library));
        let scripts =
            own.map(|script| graph[script].name().to_owned()).chain(cut.needed.into_iter().flatten()).collect();
        project.libraries =
            libraries::Libraries { loader: Some(self.loader.clone()), list, scripts, awaited, are_fetched_ahead };
        Ok(project)
    }

    /// `pages` are by the scripts that register them.
    fn edits(&self, pages: &BTreeMap<FileId, &Duties<'_>>) -> BTreeMap<FileId, Edits> {
        let cycles = Cycles::of(self.graph);
        let mut all: BTreeMap<FileId, Edits> = BTreeMap::new();
        for (index, (module, user)) in self.modules.iter().enumerate() {
            let variable = users::loader(module);
            let require = format!("require({})", quote(&path::specifier(module.node.id(), &self.loader)));
            let mut edits = user.edits.clone();
            let waiters = self.flow.waiters(index);
            if !waiters.is_empty() {
                // On a cycle, a function can be called before its module has begun.
                let is_early = cycles.contains(self.graph, module.script);
                waits::add(&mut edits, module, waiters, if is_early { &require } else { &variable });
            }
            let gate = pages.get(&module.script).filter(|_| module.factory.is_none()).map(|duties| match duties {
                Duties { awaited, ahead, .. } if ahead.is_empty() => format!(".gate({awaited:?})"),
                Duties { awaited, ahead, .. } if awaited.is_empty() => format!(".gate(0,{ahead:?})"),
                Duties { awaited, ahead, .. } => format!(".gate({awaited:?},{ahead:?})"),
            });
            let others = String::from_iter(user.variables.iter().flat_map(|name| [",", name]));
            let start = match (edits.is_empty(), gate) {
                (true, None) => continue,
                (true, Some(gate)) => format!("{require}{gate};"),
                (false, None) => format!("var {variable}={require}{others};"),
                (false, Some(gate)) => format!("var {variable}={require}{others};{variable}{gate};"),
            };
            let script = all.entry(module.script).or_default();
            begin_with(script, module, &start);
            script.extend(&edits);
        }
        all
    }

    fn add_scripts(
        &self,
        project: &mut Project,
        mut features: Vec<&'static str>,
        parts: &[Vec<String>],
    ) -> Result<Vec<Library>> {
        let graph = self.graph;
        let api = graph.project.api.as_ref().and_then(|api| graph.module(api));
        features.extend(api.is_some_and(|api| graph[api].file.contains("onLoadFailure")).then_some("handler"));
        features.extend(self.modules.iter().any(|(_, user)| user.has_takers()).then_some("takers"));
        let waiters = (0..self.modules.len()).flat_map(|module| self.flow.waiters(module));
        features.extend(waiters.filter_map(|waiter| waiter.lowered).next().map(|_| "lowered"));
        let generator = Generator { graph, loader: &self.loader, features };
        let mut list = Vec::new();
        for (number, library) in self.named.libraries.iter().enumerate() {
            let entry = path::under(path::dir_of(&self.loader), &format!("{number}.js"));
            let (script, file) = match library.target {
                Target::Script(script) => {
                    let views = self.modules.iter().flat_map(|(_, user)| &user.views).filter(|(of, _)| *of == number);
                    let views = BTreeSet::from_iter(views.map(|(_, view)| view.clone()));
                    (graph[script].name(), generator.entry_of_script(number, &entry, script, &views)?)
                }
                Target::Webpack { .. } => {
                    (&*parts[number][0], generator.entry_of_parts(number, &entry, &parts[number])?)
                }
            };
            project.tree.insert(entry.clone(), file);
            list.push(Library { name: library.name.clone(), script: script.to_owned(), entry });
        }
        project.tree.insert(self.loader.clone(), generator.loader(&list)?);
        Ok(list)
    }
}

/// Has `module` run `statements` before its own.
fn begin_with(edits: &mut Edits, module: &Module<'_>, statements: &str) {
    let Some(factory) = module.factory else {
        return edits
            .insert(js::code_start(&module.program.parsed.module, module.node.text()), format!(";{statements}"));
    };
    match (factory.expression(), js::directives(factory.statements()).last(), factory.statements().first()) {
        (Some(body), ..) => edits.wrap(Span::of(body), format!("{{{statements}return "), "}"),
        (_, Some(directive), _) => edits.insert(Span::of(directive).end, format!(";{statements}")),
        (_, _, Some(first)) => edits.insert(Span::of(first).start, statements),
        _ => {}
    }
}
