//! A framework keeps the paths of imported images in shared code, which holds them all in main. Where such a path only
//! reaches the `src` of an image, this pass writes it at that place. It is then rewritten like one in a template.

mod renders;
mod taro;
mod uni;

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;
use swc_ecma_ast::Expr;

use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::input::framework::Framework;
use crate::input::rewrite::{self, Rewrite};
use crate::passes::{Draft, Made, Pass, Remarks};
use crate::place::Placement;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;

pub struct Pictures;

/// A path of which every use is only shown.
struct Picture {
    url: String,
    /// The expressions that give it to the code that shows it.
    uses: Vec<(FileId, Span)>,
    /// Those in shared code that spell it, and that nothing needs after that.
    definitions: Vec<(FileId, Span)>,
}

impl Pass for Pictures {
    fn apply(&self, draft @ Draft { project, settings, cache, .. }: &Draft<'_>) -> Result<Option<Made>> {
        let find = match project.framework {
            _ if settings.is_development => return Ok(None),
            Some(Framework::Uni { has_vue_2: false }) => uni::find,
            Some(Framework::Taro) => taro::find,
            _ => return Ok(None),
        };
        let placement = draft.placement()?;
        let (graph, is_pressed) = (placement.graph(), placement.is_pressed(settings));
        let page_dirs: FxHashSet<_> = graph.pages().map(|(_, page)| path::dir_of(page.route)).collect();
        let is_in_page_directory =
            |asset: FileId| path::ancestors(graph[asset].name()).any(|dir| !dir.is_empty() && page_dirs.contains(dir));
        if graph.freed.is_empty() && !(is_pressed && graph.uses.keys().copied().any(is_in_page_directory)) {
            return Ok(None);
        }
        let mut edits: BTreeMap<FileId, Edits> = BTreeMap::new();
        for Picture { url, uses, definitions } in
            find(graph, &cache.programs).iter().filter(|it| gains(placement, it, is_pressed))
        {
            for (script, span) in uses {
                let edits = edits.entry(*script).or_default();
                edits.mark(*span, 0);
                edits.replace(*span, quote(url));
            }
            definitions.iter().for_each(|(script, span)| edits.entry(*script).or_default().replace(*span, "0"));
        }
        if edits.is_empty() {
            return Ok(None);
        }
        let rewrite = |(script, edits): (FileId, Edits)| Rewrite {
            source: graph[script].source(),
            name: graph[script].name().to_owned(),
            edits,
        };
        let project = rewrite::derive(project, &Vec::from_iter(edits.into_iter().map(rewrite)))?;
        Ok(Some(Made { project, remarks: Remarks::default() }))
    }
}

fn is_beside(asset: &str, route: &str) -> bool {
    route.contains('/') && path::is_inside(asset, path::dir_of(route))
}

/// Whether its file may then leave main, or no longer hold a page there.
fn gains(placement: &Placement<'_>, Picture { url, uses, .. }: &Picture, is_pressed: bool) -> bool {
    let graph = placement.graph();
    let Some(asset) = url.strip_prefix('/').and_then(|name| graph.file(name)) else { return false };
    let mut units = uses.iter().map(|(script, _)| graph.unit_of(*script));
    if graph.freed.contains(&asset) {
        let may_go = is_pressed || graph.for_cdn.contains(&asset);
        may_go || !units.flatten().any(|unit| placement.reasons.contains_key(&unit.script))
    } else {
        is_pressed && units.all(|unit| unit.is_some_and(|unit| is_beside(graph[asset].name(), unit.route)))
    }
}

/// The expressions that may be the value of `expr`.
fn outcomes(expr: &Expr) -> Vec<&Expr> {
    match expr.unwrap_parens() {
        Expr::Cond(choice) => [outcomes(&choice.cons), outcomes(&choice.alt)].concat(),
        Expr::Bin(either) if either.op.may_short_circuit() => {
            [outcomes(&either.left), outcomes(&either.right)].concat()
        }
        Expr::Seq(sequence) => sequence.exprs.last().map_or_else(Vec::new, |last| outcomes(last)),
        other => vec![other],
    }
}
