//! Divides the app's own modules, ES and CommonJS, by their declarations.
//!
//! A declaration may leave if it would be the same at any later time. Its users still load the script, and then the part.
//! A part borrows the variables that stay. A link to a script that does nothing as it loads may leave too.

mod commonjs;
mod cut;
mod escapes;
mod links;
pub mod outline;
pub mod reader;
mod routes;
mod variant;

use rayon::prelude::*;
use swc_atoms::Atom;

use self::escapes::Escapes;
use self::outline::{Link, LinkForm, Outline};
use self::routes::{Outlines, Route, Taken};
use super::fragments::{FragmentId, Fragments, body};
use super::outlook::Outlook;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::{self, Found};
use crate::base::span::Span;
use crate::graph::launch::{self, ProgramCache};
use crate::graph::{Cycles, EdgeKind, Graph, Node, Requested};
use crate::place::Analysis;
use crate::place::division::Wholeness;
use crate::scan::{Form, RequestKind};

pub struct Modules<'a> {
    outlines: Outlines<'a>,
    escaped: Found<FileId>,
    /// The scripts that may be divided.
    origins: Found<FileId>,
    pub whole: Vec<(FileId, Wholeness)>,
}

impl<'a> Modules<'a> {
    /// Adds their fragments, and what every script needs of another.
    pub fn survey(
        analysis: &'a Analysis<'a>,
        outlook: &Outlook,
        fragments: &mut Fragments,
        cache: &ProgramCache,
    ) -> Self {
        let graph = &analysis.graph;
        let outlines = read_all(graph, outlook, cache);
        let cycles = Cycles::of(graph);
        let Escapes { scripts: escaped, by_code, sleeping } = Escapes::find(analysis, &outlines, &cycles);
        let importers = graph.users(Node::static_imports);
        let awaiting = graph.scripts().filter(|script| graph[*script].facts().module.top_level_await.is_some());
        let awaiting = search::closure(awaiting, |script| importers[script].iter().copied());
        let is_origin = |(script, outline): &(FileId, &Outline)| {
            outlook.is_in_main[*script]
                && outline.runs_to_end
                && !escaped.contains(script)
                && !awaiting.contains(script)
                && can_be_divided(&graph[*script])
        };
        let origins: Found<_> = outlines.read().filter(is_origin).map(|(script, _)| script).collect();
        for (script, outline) in outlines.read().filter(|(script, _)| origins.contains(script)) {
            fragments.divide(script, outline.items.iter().map(|item| item.span));
        }
        let reason = |(script, (user, span))| (script, Wholeness::Escapes(graph.position(user, span)));
        let whole = by_code.into_iter().filter(|(script, _)| outlook.is_in_main[*script]).map(reason).collect();
        let modules = Self { outlines, escaped, origins, whole };

        let inert = modules.inert(&cycles, &sleeping);
        graph.scripts().for_each(|script| modules.add_loads(script, &inert, fragments));
        for (script, outline) in modules.outlines.read() {
            modules.add_own_needs(script, outline, &cycles, fragments);
            modules.add_accesses(script, outline, fragments);
        }
        modules
    }

    /// The route to the export `name` of `script`, as far as it leads through scripts that may change.
    fn route(&self, script: FileId, name: &Atom) -> Option<Route> {
        let mut route = self.outlines.route(script, name)?;
        if let Some(last) = route.hops.iter().position(|(hop, _)| self.escaped.contains(hop)) {
            route.hops.truncate(last + 1);
            route.span = None;
        }
        Some(route)
    }

    /// Whether the imports at `captures` have the values that they will always have.
    fn are_settled(&self, script: FileId, outline: &Outline, captures: &[Span], cycles: &Cycles) -> bool {
        let is_settled = |span: &Span| {
            let [access] = outline.accesses_in(*span) else { return false };
            let Taken::Name(name) = self.outlines.taken(script, outline, access) else { return false };
            let target = self.outlines.target(script, access.link);
            target.and_then(|target| self.route(target, name)).is_some_and(|route| route.is_constant)
        };
        captures.is_empty() || (!cycles.contains(self.outlines.graph, script) && captures.iter().all(is_settled))
    }

    /// The scripts of which nobody could tell when they run.
    fn inert(&self, cycles: &Cycles, sleeping: &Found<FileId>) -> Found<FileId> {
        let graph = self.outlines.graph;
        // A bundler's sheets apply in the order in which their chunks are imported.
        if graph.nodes.values().any(|node| node.targets_where(|kind| kind == EdgeKind::Sheet).next().is_some()) {
            return Found::default();
        }
        let is_quiet = |script: FileId| match &self.outlines.of[script] {
            _ if sleeping.contains(&script) || cycles.contains(graph, script) => false,
            None => graph[script].name().ends_with(".json"),
            Some(outline) => {
                let mut links = outline.links.iter().enumerate().filter(|(_, link)| link.is_top_level);
                outline.is_quiet
                    && links.all(|(link, _)| self.outlines.target(script, link).is_some())
                    && outline.items.iter().all(|item| self.are_settled(script, outline, &item.captures, cycles))
            }
        };
        let users = graph.users(Node::synchronous_needs);
        let loud = search::closure(graph.scripts().filter(|it| !is_quiet(*it)), |it| users[it].iter().copied());
        graph.scripts().filter(|script| !loud.contains(script)).collect()
    }

    /// What `script` loads at once. An inert script that it only names at its top level is needed by the code that uses it.
    fn add_loads(&self, script: FileId, inert: &Found<FileId>, fragments: &mut Fragments) {
        let node = &self.outlines.graph[script];
        let links = self.outlines.of[script].iter().filter(|_| self.origins.contains(&script)).flat_map(|it| &it.links);
        let is_for_names = |link: &&Link| link.form == LinkForm::Export || !link.names.is_empty();
        let loose: Found<_> =
            links.filter(|link| link.is_top_level).filter(is_for_names).map(|it| it.request).collect();
        for (index, (request, target)) in node.facts().requests.iter().zip(&node.script().targets).enumerate() {
            let is_at_once = matches!(request.kind, RequestKind::Static | RequestKind::Require);
            let (Some(Requested { node: target, .. }), true) = (*target, is_at_once) else { continue };
            if loose.contains(&index) && inert.contains(&target) {
                fragments.list[body(script)].needs_if_whole.push(body(target));
            } else {
                fragments.add_need(fragments.at(script, request.span), body(target));
            }
        }
        // It exports what no route leads through.
        let opaque = self.outlines.forwarded(script).filter(|target| !self.outlines.declares_exports(*target));
        opaque.for_each(|target| fragments.add_need(body(script), body(target)));
    }

    fn add_own_needs(&self, script: FileId, outline: &Outline, cycles: &Cycles, fragments: &mut Fragments) {
        if !self.origins.contains(&script) {
            return;
        }
        for reference in &outline.references {
            let declaration = reference.binding.map(|binding| outline.variables[&binding].span);
            let needed = declaration.map_or(body(script), |span| fragments.at(script, span));
            fragments.add_need(fragments.at(script, reference.span), needed);
        }
        for (fragment, item) in fragments.inner(script).zip(&outline.items) {
            if item.is_bound || !self.are_settled(script, outline, &item.captures, cycles) {
                fragments.fix(fragment);
            }
        }
    }

    fn add_accesses(&self, script: FileId, outline: &Outline, fragments: &mut Fragments) {
        for access in &outline.accesses {
            let Some(target) = self.outlines.target(script, access.link) else { continue };
            let route = match self.outlines.taken(script, outline, access) {
                Taken::Name(name) | Taken::Member { name, .. } => self.route(target, name),
                Taken::All => None,
            };
            // A part would take its copy later than the script did.
            let link = &outline.links[access.link];
            let export = access.name.and_then(|name| link.names[name].export.as_deref());
            let is_copy = match link.form {
                LinkForm::Import => !self.outlines.declares_exports(target) && export != Some("default"),
                _ => export.is_some(),
            };
            let may_change = self.escaped.contains(&target) || !route.as_ref().is_some_and(|route| route.is_constant);
            let is_early = link.is_top_level && is_copy && may_change;
            let user = if is_early { body(script) } else { fragments.at(script, access.span) };
            fragments.add_need(user, body(target));
            if let Some(route) = route {
                fragments.add_need(user, end_of(fragments, &route));
                route.hops.iter().for_each(|(hop, _)| fragments.add_need(user, body(*hop)));
            }
        }
    }
}

fn end_of(fragments: &Fragments, route: &Route) -> FragmentId {
    let (script, _) = *route.end();
    route.span.map_or(body(script), |span| fragments.at(script, span))
}

/// Outlines the scripts of main that export by name, and all that use those.
fn read_all<'a>(graph: &'a Graph<'a>, outlook: &Outlook, cache: &ProgramCache) -> Outlines<'a> {
    let can_be_read = |script: &FileId| {
        let (name, maker) = (graph[*script].name(), &graph[*script].facts().maker);
        // The tools hand a worklet the variables that it names, to take to another thread.
        graph.project.is_script(name)
            && graph.project.tree.contains_key(name)
            && !path::is_built_npm(name)
            && graph.project.api.as_deref() != Some(name)
            && !graph.project.is_library_loader(name)
            // A chunk is cut by its modules, and cannot be cut by its declarations as well.
            && graph[*script].facts().webpack.modules.is_empty()
            && maker.worklets == 0
            && !maker.is_split_runtime
    };
    let exports = |script: &FileId| {
        let facts = graph[*script].facts();
        (matches!(facts.form, Form::Esm) || facts.fills_exports) && facts.webpack.list.is_none()
    };
    let users = graph.users(Node::synchronous_needs);
    let mut outlines = Outlines::new(graph);
    let mut met = Found::default();
    let mut next: Vec<_> =
        graph.scripts().filter(|it| outlook.is_in_main[*it] && graph[*it].unit.is_none()).filter(exports).collect();
    let mut is_first = true;
    while !next.is_empty() {
        next.retain(|script| can_be_read(script) && met.insert(*script));
        let read = |script: &FileId| {
            let node = &graph[*script];
            reader::read(&launch::program(node, cache)?.parsed, node.facts(), node.text())
        };
        for (script, outline) in next.iter().zip(Vec::from_par_iter(next.par_iter().with_max_len(1).map(read))) {
            outlines.of[*script] = outline;
        }
        let matters = |it: &FileId| {
            if is_first { outlines.exports(*it).is_some() } else { outlines.forwarded(*it).next().is_some() }
        };
        next = next.into_iter().filter(matters).flat_map(|script| users[script].iter().copied()).collect();
        is_first = false;
    }
    outlines
}

fn can_be_divided(script: &Node) -> bool {
    // The search for paths takes the words of one file together.
    let builds_paths = script.asset_paths.contains(&Span::default())
        || (script.references().replaces_text && !script.asset_paths.is_empty());
    !builds_paths && !script.facts().module.uses_meta
}
