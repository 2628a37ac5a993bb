//! Produces the text and source map of each capsule and native script, in parallel.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::analysis::Analysis;
use super::capsule;
use super::graph::{Graph, Kind};
use super::layout::{Copy, Layout, OutputPath};
use super::scan::RequestKind;
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::path;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::lower::Helper;
use crate::syntax::js::quote;
use crate::syntax::js::source_map::Attached;

/// A module's code as it ships.
#[derive(Clone)]
pub struct Rendered {
    pub code: File,
    pub map: Option<File>,
    /// The map that it had in the input.
    pub old_map: Option<String>,
    pub helpers: BTreeSet<Helper>,
}

/// One for each copy in the layout. Capsules name modules by ID, so this needs no plan.
pub fn render_all(
    analysis: &Analysis<'_>,
    layout: &Layout,
    memo: &Memo<Result<Rendered, Diagnostic>>,
) -> Result<Vec<Rendered>, Diagnostic> {
    let copies: Vec<_> = layout.copies.keys().copied().collect();
    let rendered: Vec<_> =
        copies.into_par_iter().with_max_len(1).map(|copy| render(analysis, layout, copy, memo)).collect();
    rendered.into_iter().collect()
}

/// Where the module's own code goes.
pub fn code_path<'a>(graph: &Graph<'_>, layout: &'a Layout, copy: Copy) -> &'a str {
    let placed = &layout.copies[&copy];
    let path = if graph[copy.1].kind == Kind::Native { &placed.script } else { &placed.capsule };
    path.as_deref().unwrap_or_default()
}

fn render(
    analysis: &Analysis<'_>,
    layout: &Layout,
    copy @ (realm, id): Copy,
    memo: &Memo<Result<Rendered, Diagnostic>>,
) -> Result<Rendered, Diagnostic> {
    let graph = &analysis.graph;
    let (node, text, path) = (&graph[id], graph.text(id), code_path(graph, layout, copy));
    let (lowering, whole) = (&node.facts.lowering, Span::whole(text));
    let (redirects, preamble) = redirect_requires(graph, layout, copy);

    let mut edits = Edits::default();
    if node.kind == Kind::Native {
        let helpers = format!("require({})", quote(&path::specifier(path, &layout.own_file(realm, "helpers.js"))));
        let preamble = preamble + &lowering.preamble(&helpers);
        if !preamble.is_empty() {
            edits.insert(node.facts.code_start, format!(";{preamble}"));
        }
        lowering.mark_body(&mut edits, Span::new(node.facts.code_start, whole.end));
        lowering.mark_statements(&mut edits);
        lowering.add_edits(&mut edits);
    } else {
        let preamble = preamble + &lowering.preamble(&format!("{}c.helpers", node.facts.prefix));
        edits =
            capsule::build(analysis, id, layout.copies[&copy].home.is_startup, &preamble).into_edits(whole, lowering);
    }
    edits.extend(&redirects);
    if edits.is_empty() && path == &*node.id {
        return Ok(Rendered {
            code: graph.project.tree[path].clone(),
            map: None,
            old_map: None,
            helpers: BTreeSet::new(),
        });
    }

    let attached = Attached::find(&graph.project.tree, &node.id, text);
    attached.iter().for_each(|map| map.remove_comment(&mut edits));
    let key = (
        graph.project.tree[&*node.id].hash,
        &node.id,
        path,
        &edits,
        lowering.target(),
        attached.as_ref().map(|map| (map.file.hash, &map.name)),
    );
    memo.get(key, || {
        let mut lowered = lowering.apply(&edits, &node.id, text)?;
        let map = attached.as_ref().map(|map| map.shifted(text, &lowered.steps, &lowered.text, path)).transpose()?;
        lowered.text.extend(attached.as_ref().map(|map| map.comment_for(path)));
        Ok(Rendered {
            code: File::new(lowered.text),
            map,
            old_map: attached.as_ref().and_then(|map| map.name.clone()),
            helpers: lowered.helpers,
        })
    })
}

/// Makes the host's `require` find the same files from wherever the two have gone. Returns code for it to rely on.
fn redirect_requires(graph: &Graph<'_>, layout: &Layout, copy @ (realm, id): Copy) -> (Edits, String) {
    let (node, here) = (&graph[id], code_path(graph, layout, copy));
    let has_moved = path::dir_of(here) != path::dir_of(&node.id);
    let mut edits = Edits::default();
    for (request, target) in node.facts.requests.iter().zip(&node.targets) {
        let Some(target) = target else { continue };
        let there: Option<&OutputPath> = match request.kind {
            RequestKind::Require => layout.copies[&(realm, target.node)].script.as_ref(),
            RequestKind::RequireAsync => layout.owned_script(target.node),
            _ => None,
        };
        if let Some(there) = there.filter(|there| has_moved || !target.suits_host || ***there != *graph[target.node].id)
        {
            edits.replace(request.span, quote(&path::specifier(here, there)));
        }
    }
    if !has_moved || node.facts.loose_requires.is_empty() {
        return (edits, String::new());
    }
    let (prefix, way_back) =
        (&node.facts.prefix, quote(&path::under(&path::specifier(here, path::dir_of(&node.id)), "")));
    node.facts.loose_requires.iter().for_each(|reference| reference.redirect(&mut edits, &format!("({prefix}r)")));
    // Under another name, since WeChat's analyser objects to a `require` of an expression.
    let rebased = format!("p[0]==\".\"?{way_back}+p:p");
    (
        edits,
        format!(
            "var {prefix}q=require,{prefix}r=(p,...a)=>{prefix}q({rebased},...a);\
             {prefix}r.async=p=>{prefix}q.async({rebased});"
        ),
    )
}
