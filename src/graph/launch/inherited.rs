//! A divided app has the same effects at launch, in the same scripts and in the same order. So it is not followed again.

use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::{Effect, Graph, Hold};

pub fn inherit(graph: &mut Graph<'_>, undivided: &Graph<'_>) {
    let same = |graph: &Graph<'_>, script: FileId| graph.module(undivided[script].name());
    for script in undivided.scripts() {
        let hold = match undivided[script].hold {
            Some(Hold::Effect(effect)) => follow(graph, undivided, effect).map(Hold::Effect),
            Some(Hold::UnorderedEffect(effect)) => follow(graph, undivided, effect).map(Hold::UnorderedEffect),
            _ => None,
        };
        if let (Some(script), Some(hold)) = (same(graph, script), hold) {
            graph.hold(script, hold);
        }
    }
    for (unit, scripts) in &undivided.launch_scripts {
        let scripts = scripts.iter().filter_map(|script| same(graph, *script)).collect();
        graph.launch_scripts.push((*unit, scripts));
    }
}

/// `effect` at the place where its code is now: in its script, or in a part of that.
fn follow(graph: &Graph<'_>, undivided: &Graph<'_>, effect: Effect) -> Option<Effect> {
    let old = &undivided[effect.script];
    let script = graph.module(old.name())?;
    if graph[script].file.hash == old.file.hash {
        return Some(Effect { script, ..effect });
    }
    let mut texts = graph.project.derivations.iter().filter(|(_, derivation)| derivation.origin == old.name());
    let found =
        texts.find_map(|(name, derivation)| Some((graph.module(name)?, derivation.steps.last()?.span(effect.span)?)));
    let (script, span) = found.unwrap_or((script, Span::at(0)));
    Some(Effect { script, span, ..effect })
}
