//! Makes nodes of the scripts, now that it is known how each is reached.

use rustc_hash::FxHashSet;

use super::discovery::{Discovered, Discovery};
use super::model::{Graph, Unit};
use super::node::{Edge, EdgeKind, Node, Role, Script, ScriptKind};
use super::reasons::Pin;
use crate::base::diagnostic::{Diagnostics, place, script};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::input::Project;
use crate::input::entries::EntryKind;
use crate::scan::{Facts, Form, RequestKind, Strictness};

pub fn decide<'a>(scripts: Discovery<'a, '_>, faults: &mut Diagnostics) -> Graph<'a> {
    let project = scripts.reader.project;
    let entries = &project.entries.by_route;
    let registering: FxHashSet<_> =
        entries.values().filter(|entry| entry.kind.registrar().is_some()).map(|entry| &entry.script).collect();
    let nodes = scripts.found.into_iter().map(|(name, found)| {
        let kind = kind(project, &name, &found, registering.contains(&name), faults);
        node(&name, found, kind)
    });
    let mut graph = Graph::of_scripts(project, nodes.collect());
    graph.ties = scripts.ties;
    for script in graph.scripts() {
        check_proposals(&graph, script, faults);
    }

    for (route, entry) in entries {
        let script = graph.module(&entry.script).expect("discovery begins with the entries");
        let unit = graph.units.push(Unit { route, entry, script, config: None, template: None, style: None });
        if let Some(other) = graph.nodes[script].unit.replace(unit) {
            faults.push(place::shared_registration(&entry.script, &[graph.units[other].route, route], None));
        }
        if entry.is_pinned {
            let pin = if entry.kind == EntryKind::Page { Pin::Route } else { Pin::HostPath };
            graph.pin(script, pin);
        }
    }
    graph
}

fn kind(project: &Project, name: &str, found: &Discovered, registers: bool, faults: &mut Diagnostics) -> ScriptKind {
    let is_listed = project.manifest.lists_module(name);
    let is_foreign = path::is_built_npm(name) || name.ends_with(".cjs") || project.manifest.lists_script(name);
    let is_module = (found.is_imported || is_listed) && !is_foreign;
    match &found.facts.form {
        Form::Esm => ScriptKind::Chunk,
        Form::Mixed { .. } => ScriptKind::Mixed,
        Form::Sloppy(Some(error)) if is_module && !project.has_project_file() => {
            faults.push(error.clone());
            ScriptKind::Native
        }
        Form::Sloppy(Some(_)) if found.facts.has_dynamic_import() => ScriptKind::Mixed,
        Form::Sloppy(None) | Form::Plain if is_module => ScriptKind::Chunk,
        // With no project file, the directory is a bundler's, and so are its entries.
        Form::Plain if registers && !is_foreign && !project.has_project_file() => ScriptKind::Chunk,
        // A bundler's manifest lists modules, even one that only calls `require`.
        Form::CommonJs if is_listed && found.facts.hidden_names.is_empty() => ScriptKind::Chunk,
        Form::CommonJs | Form::Plain | Form::Sloppy(_) => ScriptKind::Native,
    }
}

fn is_strict(facts: &Facts, kind: ScriptKind) -> bool {
    match facts.strictness {
        Strictness::Declared | Strictness::Transpiled => true,
        Strictness::Sloppy => false,
        Strictness::Possible => kind != ScriptKind::Native && !matches!(facts.form, Form::Mixed { is_strict: false }),
    }
}

/// Refuses syntax that only the tools' transpiler takes, in a script that does not go through it.
fn check_proposals(graph: &Graph<'_>, script: FileId, faults: &mut Diagnostics) {
    let Script { facts, is_transpiled, .. } = graph[script].script();
    if let (Some(span), false) = (facts.maker.first_decorator, facts.maker.is_left_to_tools) {
        faults.push(script::needs_transpiler(&tr!("a decorator"), graph.excerpt(script, span)));
    } else if let (Some(span), false) = (facts.maker.first_default_from, is_transpiled) {
        faults.push(script::needs_transpiler("`export name from`", graph.excerpt(script, span)));
    }
}

fn node(name: &str, found: Discovered, kind: ScriptKind) -> Node {
    let edges = found.facts.requests.iter().zip(&found.targets).filter_map(|(request, target)| {
        let kind = match request.kind {
            RequestKind::Static => EdgeKind::Import,
            RequestKind::Dynamic { .. } => EdgeKind::DynamicImport,
            RequestKind::Require => EdgeKind::Require,
            RequestKind::RequireAsync => EdgeKind::RequireAsync,
        };
        Some(Edge { kind, target: (*target)?.node, span: request.span })
    });
    let computed = found.computed.map(|target| Edge { kind: EdgeKind::ComputedRequire, target, span: Span::at(0) });
    let prelude = found.prelude.iter().map(|&target| Edge { kind: EdgeKind::Require, target, span: Span::at(0) });
    let fetched = found.fetched.iter().map(|&target| Edge { kind: EdgeKind::DynamicImport, target, span: Span::at(0) });
    let edges = prelude.chain(edges).chain(computed).chain(fetched).collect();
    let script = Script {
        id: if name.ends_with(".ts") { path::with_extension(name, "js") } else { name.to_owned() },
        kind,
        is_strict: is_strict(&found.facts, kind),
        is_transpiled: found.scanned.is_transpiled,
        is_required: found.is_required,
        is_orphan: found.is_orphan,
        is_computed_target: found.is_computed_target,
        facts: found.facts,
        targets: found.targets,
        prelude: found.prelude,
    };
    Node { edges, pin: found.pin, ..Node::new(name, found.file, Role::Script(script)) }
}
