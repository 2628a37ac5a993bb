//! What cannot work with `'use worker'` and `'use shared'`.

use indexmap::IndexMap;
use swc_ecma_ast::MemberExpr;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::diagnostic::{Diagnostic, Diagnostics, threads};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::{Chains, Found};
use crate::base::span::Span;
use crate::graph::{Graph, Node};
use crate::input::app::EnclaveKind;
use crate::input::threads::{Home, Interface};
use crate::scan::Form;
use crate::scan::threads::Reader;
use crate::syntax::js::parse::{ALL_NAMES, NO_NAMES, parse};
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::Role;

/// The app has these, and a worker does not.
const APP_GLOBALS: [&str; 7] = ["wx", "getApp", "getCurrentPages", "App", "Page", "Component", "Behavior"];

/// For each module that has a home.
pub fn interfaces(graph: &Graph<'_>, faults: &mut Diagnostics) -> Result<IndexMap<FileId, Interface>, Diagnostic> {
    let manifest = &graph.project.manifest;
    let mut interfaces = IndexMap::new();
    for (&script, &home) in &graph.sides.homes {
        let node = &graph[script];
        let at = || graph.excerpt(script, node.facts().directives.first().map_or(Span::at(0), |first| first.span));
        if let Some(listed) = manifest.threads.values().find(|module| module.script == node.name()) {
            interfaces.insert(script, listed.interface.clone());
        } else if node.unit.is_some() {
            faults.push(threads::in_entry(home.directive(), at()));
        } else if !matches!(node.facts().form, Form::Esm | Form::Plain) || node.is_commonjs() {
            faults.push(threads::in_commonjs(home.directive(), at()));
        } else {
            let parsed = &parse(node.name(), node.text(), ALL_NAMES)?;
            let is_bundled = manifest.lists_module(node.name()) || node.facts().directives.is_empty();
            let reader =
                Reader { home, parsed, text: node.text(), is_bundled, excerpt: &|at| graph.excerpt(script, at) };
            interfaces.insert(script, reader.interface(faults));
        }
    }
    Ok(interfaces)
}

pub fn check(graph: &Graph<'_>, twinned: &Found<FileId>, faults: &mut Diagnostics) -> Result<(), Diagnostic> {
    check_other_realms(graph, faults);
    if let Some(module) = graph.sides.at(Home::Worker).next() {
        check_own_worker(graph, graph[module].name(), faults)?;
    }
    for &script in &graph.sides.in_worker {
        if graph[script].facts().maker.is_split_runtime {
            faults.push(threads::was_split());
        }
        check_computed_loads(graph, script, twinned, faults);
        check_globals(graph, script, faults)?;
    }
    Ok(())
}

/// An independent subpackage, a worker of the user's and the open data context have no way to the app's modules.
fn check_other_realms(graph: &Graph<'_>, faults: &mut Diagnostics) {
    let app = &graph.project.app;
    let roots = graph.scripts().filter(|it| graph[*it].is_root_script() && app.is_apart(graph[*it].name()));
    let chains = Chains::search(roots, |script| graph[script].loaded_scripts().chain(graph.components_of(script)));
    for (&module, home) in &graph.sides.homes {
        let way = chains.to(module);
        let (Some(&root), Some(&user)) = (way.first(), way.iter().rev().nth(1)) else { continue };
        let realm = match app.subpackage_of(graph[root].name()) {
            Some(subpackage) => tr!("the independent subpackage {root}", root = subpackage.root),
            None => graph[root].name().to_owned(),
        };
        let span = graph[user].edges.iter().find(|edge| edge.target == module).map_or(Span::at(0), |edge| edge.span);
        faults.push(threads::apart(home.directive(), graph[module].name(), &realm, graph.excerpt(user, span)));
    }
}

fn check_own_worker(graph: &Graph<'_>, module: &str, faults: &mut Diagnostics) -> Result<(), Diagnostic> {
    let project = graph.project;
    // A library may offer workers to an app that has none.
    let is_users = |node: &Node| !path::is_built_npm(node.name()) && !project.is_generated(node.name());
    for script in graph.scripts().filter(|it| is_users(&graph[*it]) && graph[*it].file.contains("createWorker")) {
        let mut finder = CreateWorker(None);
        parse(graph[script].name(), graph[script].text(), NO_NAMES)?.module.visit_with(&mut finder);
        if let Some(span) = finder.0 {
            faults.push(threads::calls_create_worker(module, graph.excerpt(script, span)));
        }
    }
    if project.app.enclaves.iter().any(|enclave| matches!(enclave.kind, EnclaveKind::Workers { .. })) {
        faults.push(threads::has_workers_key(module, project.app.json.root().get("workers").excerpt()));
    }
    Ok(())
}

/// Finds the first `wx.createWorker`.
struct CreateWorker(Option<Span>);

impl Visit for CreateWorker {
    fn visit_member_expr(&mut self, member: &MemberExpr) {
        if member.obj.is_ident_ref_to("wx") && member_name(&member.prop) == Some("createWorker") {
            self.0.get_or_insert(Span::of(member));
        }
        member.visit_children_with(self);
    }
}

/// A computed path would not lead to a twin, and a `require` finds nothing that has stayed outside the worker.
fn check_computed_loads(graph: &Graph<'_>, script: FileId, twinned: &Found<FileId>, faults: &mut Diagnostics) {
    let facts = graph[script].facts();
    let is_stranded = !facts.has_computed_import() && !graph.takes_targets_along(script);
    if let Some(target) = graph.computed_targets(script).into_iter().find(|it| is_stranded || twinned.contains(it)) {
        let span = facts.loads.loose_requires.first().map(|used| used.span).or(facts.loads.first_computed_import);
        faults.push(threads::computed_load(graph[target].name(), graph.excerpt(script, span.unwrap_or(Span::at(0)))));
    }
}

/// One warning for a script is enough. Code that asks for the `typeof` of a name knows that it may be missing.
fn check_globals(graph: &Graph<'_>, script: FileId, faults: &mut Diagnostics) -> Result<(), Diagnostic> {
    let node = &graph[script];
    if node.name().ends_with(".json") || !APP_GLOBALS.iter().any(|name| node.file.contains(name)) {
        return Ok(());
    }
    let parsed = parse(node.name(), node.text(), |_| Some(APP_GLOBALS.into_iter().map(Into::into).collect()))?;
    let unbound = parsed.scopes.references.iter().filter(|used| used.binding.is_none());
    let globals = unbound.filter(|used| APP_GLOBALS.contains(&used.name.as_str()));
    let (tests, uses): (Vec<_>, Vec<_>) = globals.partition(|used| used.role == Role::Typeof);
    if let Some(used) = uses.iter().find(|used| tests.iter().all(|test| test.name != used.name)) {
        faults.push(threads::missing_global(&used.name, graph.excerpt(script, used.span)));
    }
    Ok(())
}
