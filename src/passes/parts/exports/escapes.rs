//! The scripts whose exports may be seen as a whole, or asked for by any name. Each keeps them all.

use super::outline::{LinkForm, Outline};
use super::routes::{Outlines, Taken};
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::base::span::Span;
use crate::graph::{Cycles, Node};
use crate::place::Analysis;

pub struct Escapes {
    pub scripts: Found<FileId>,
    /// Those that code hands on, each with the place that does.
    pub by_code: Vec<(FileId, (FileId, Span))>,
    /// Those that run at the first use of one of their bindings, so that it matters which is used.
    pub sleeping: Found<FileId>,
}

impl Escapes {
    pub fn find(analysis: &Analysis<'_>, outlines: &Outlines<'_>, cycles: &Cycles) -> Self {
        let graph = &analysis.graph;
        let requests = || graph.scripts().flat_map(|script| graph[script].requests());
        let deferred = requests().filter(|(request, _)| request.is_deferred).map(|(_, target)| target.node);
        let named = graph.scripts().filter(|script| analysis.deferral.is_named(*script));
        let sleeping = graph.closure(deferred.chain(named), Node::synchronous_needs);

        let is_open = |script: &FileId| {
            let node = &graph[*script];
            outlines.exports(*script).is_none() || node.is_root_script() || node.script().is_orphan
        };
        let mut roots: Found<_> = graph.scripts().filter(is_open).chain(sleeping.iter().copied()).collect();
        roots.extend(graph.computed_imports());
        let mut by_code = Vec::new();
        for script in graph.scripts() {
            let outline = outlines.of[script].as_ref();
            let followed: Found<_> = outline.iter().flat_map(|it| &it.links).map(|link| link.request).collect();
            let targets = graph[script].script().targets.iter().enumerate();
            roots.extend(targets.filter(|(it, _)| !followed.contains(it)).filter_map(|(_, it)| Some((*it)?.node)));
            roots.extend(outlines.forwarded(script).filter(|target| !outlines.declares_exports(*target)));
            by_code.extend(outline.into_iter().flat_map(|outline| handed_on(outlines, cycles, script, outline)));
        }
        by_code.retain(|(script, _)| roots.insert(*script));
        Self { scripts: search::closure(roots, |script| outlines.forwarded(script)), by_code, sleeping }
    }
}

fn handed_on(
    outlines: &Outlines<'_>,
    cycles: &Cycles,
    script: FileId,
    outline: &Outline,
) -> Vec<(FileId, (FileId, Span))> {
    let is_on_cycle = cycles.contains(outlines.graph, script);
    let mut found = Vec::new();
    for access in &outline.accesses {
        let Some(target) = outlines.target(script, access.link) else { continue };
        let (name, is_callee) = match outlines.taken(script, outline, access) {
            Taken::Name(name) => (Some(name), false),
            Taken::Member { name, is_callee } => (Some(name), is_callee),
            Taken::All => (None, false),
        };
        // On a cycle, CommonJS may see exports that are not yet filled, and a re-export a script that has not yet run.
        let is_live = outline.links[access.link].form == LinkForm::Import && outlines.declares_exports(target);
        let is_followed = name.and_then(|name| outlines.route(target, name)).is_some_and(|route| {
            (route.ignores_receiver || !is_callee)
                && (is_live || !cycles.join(script, target))
                && (route.hops.len() == 1 || !is_on_cycle)
        });
        if !is_followed {
            found.push((target, (script, access.span)));
        }
    }
    found
}
