//! Tells the user of a framework what its plugin would change, and refuses what the framework has broken.

use super::model::Graph;
use super::node::Node;
use crate::base::diagnostic::{Diagnostics, place};
use crate::base::path;
use crate::base::span::Span;
use crate::input::framework::Framework;
use crate::syntax::js::next_token;
use crate::syntax::reference::Mention;

pub fn report(graph: &Graph<'_>, faults: &mut Diagnostics) {
    let Some(framework) = graph.project.stock_framework() else { return };
    faults.push(place::stock_build(framework.name(), &framework.loss(), &framework.plugin_advice()));
    if framework != (Framework::Uni { has_vue_2: false }) {
        return;
    }
    for script in graph.scripts().filter(|script| !graph[*script].is_module()) {
        for mention in graph[script].mentions().iter().filter(|mention| was_import(graph, &graph[script], mention)) {
            let at = || graph.excerpt(script, mention.span);
            faults.fault(None, || place::import_made_string(&mention.pattern.start, &framework.plugin_advice(), at()));
        }
    }
}

/// uni-app leaves only the argument of an `import()`. It does so for its components too, and never uses those strings.
fn was_import(graph: &Graph<'_>, script: &Node, Mention { pattern, span, .. }: &Mention) -> bool {
    let Some(stem) = pattern.start.strip_suffix(".js").filter(|stem| path::is_relative(stem)) else { return false };
    let stem = path::join_url(path::dir_of(script.name()), stem);
    let has = |extension| graph.project.tree.contains_key(&format!("{stem}.{extension}"));
    let is_request = || script.facts().requests.iter().any(|request| request.span.contains(*span));
    // A script that is loaded all the same may be named for other ends, as by a key of an eager `import.meta.glob`.
    let is_lost = || graph.module(&format!("{stem}.js")).is_none() || is_taken_for_promise(script.text(), *span);
    pattern.rest.is_empty() && has("js") && !has("wxml") && !is_request() && is_lost()
}

/// Whether the string whose text is at `span` is awaited, returned by an arrow, or has its `then` called.
fn is_taken_for_promise(code: &str, span: Span) -> bool {
    let before = code[..span.start as usize - 1].trim_end();
    let after = &code[next_token(code, span.end + 1) as usize..];
    after.starts_with(".then") || ["await", "yield", "return", "=>"].iter().any(|word| before.ends_with(word))
}
