//! The uses of a library that cannot wait for it.

use super::flow::{Flow, Use};
use super::modules::{Module, Target};
use super::named::Named;
use super::pages;
use super::users::User;
use crate::base::diagnostic::Diagnostics;
use crate::base::diagnostic::libraries::{self, Early};
use crate::base::path;
use crate::base::search::Found;
use crate::graph::{Graph, Node, Unit};
use crate::input::entries::EntryKind;

pub fn check(graph: &Graph<'_>, named: &Named, modules: &[(Module<'_>, User)], flow: &Flow, faults: &mut Diagnostics) {
    let entries = |kinds: &[EntryKind]| {
        let units = graph.units.values().filter(|unit| kinds.contains(&unit.entry.kind));
        graph.closure(units.map(|unit| unit.script), Node::synchronous_needs)
    };
    let (of_launch, of_workers) = (entries(&[EntryKind::App, EntryKind::Game]), entries(&[EntryKind::Worker]));
    let mut early = Vec::new();
    for (module, user) in modules {
        let script = module.script;
        let found = |why| move |&(span, library): &_| (Use { library, script, span }, why);
        let first = user.uses.iter().map(|(span, library)| (*span, *library)).min();
        early.extend(user.handed_on.iter().map(found(Early::HandedOn)));
        if of_workers.contains(&script) {
            early.extend(first.iter().map(found(Early::InWorker)));
        } else if module.factory.is_none() && module.program.parsed.scopes.top_level(&"require".into()).is_some() {
            early.extend(first.iter().map(found(Early::OwnRequire)));
        } else if of_launch.contains(&script) && module.factory.is_none() {
            early.extend(user.for_effects.iter().map(found(Early::ForEffects)));
        }
    }
    let is_startup = |target: &Target| match target {
        Target::Script(script) => named.startup.contains(script),
        Target::Webpack { .. } => true,
    };
    let loading = modules.iter().map(|(module, _)| module.target.clone()).filter(is_startup);
    early.extend(flow.run_by_loading(loading).into_iter().map(|used| (used, Early::AtTopLevel)));
    early.extend(flow.run_by_launch().into_iter().map(|used| (used, Early::AtLaunch)));

    let mut told = Found::default();
    for (used, why) in early.into_iter().filter(|(used, _)| told.insert(*used)) {
        let name = &named.libraries[used.library].name;
        faults.fault(None, || {
            libraries::cannot_wait(name, why, owner(graph, used), graph.excerpt(used.script, used.span))
        });
    }
    warn_of_unawaited(graph, named, flow, faults);
}

/// The file that has `used`, if the user could name that in `async`.
fn owner<'g>(graph: &'g Graph<'_>, Use { script, span, .. }: Use) -> Option<&'g str> {
    let node = &graph[script];
    match node.facts().webpack.modules.iter().find(|module| module.span.contains(span)) {
        Some(module) => graph.source_of_module(script, &module.id),
        None if node.is_root_script() || graph.project.manifest.chunks.contains_key(node.name()) => None,
        None => Some(path::npm_package(node.name()).unwrap_or(node.name())),
    }
}

/// The host starts these entries itself, and no page is there to wait.
fn warn_of_unawaited(graph: &Graph<'_>, named: &Named, flow: &Flow, faults: &mut Diagnostics) {
    let is_alone = |unit: &&Unit<'_>| match unit.entry.kind {
        EntryKind::App | EntryKind::Game | EntryKind::Script => true,
        EntryKind::Component => ["custom-tab-bar/index", "app-bar/index"].contains(&unit.route),
        EntryKind::Page | EntryKind::Worker => false,
    };
    for unit in graph.units.values().filter(is_alone) {
        let is_app = unit.entry.kind == EntryKind::App;
        let uses = pages::with_components(graph, unit).into_iter().flat_map(|script| flow.unawaited(script, is_app));
        for used in Found::from_iter(uses) {
            let (name, entry) = (&named.libraries[used.library].name, graph[unit.script].name());
            faults.push(libraries::nothing_waits(name, entry, graph.excerpt(used.script, used.span)));
        }
    }
}
