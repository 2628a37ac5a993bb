//! What several sites need, and yet cannot be copied.

use super::piece::Artifact;
use super::realm::Placer;
use super::reasons::{Reason, Single};
use crate::base::ids::{FileId, PieceId};
use crate::base::span::Span;
use crate::graph::{EdgeKind, Graph, Node, Spot};

/// Each of `shared` comes with whether two of its copies could meet on one page.
pub fn find(placer: &Placer<'_>, shared: impl Iterator<Item = (PieceId, bool)>) -> Vec<(PieceId, Reason)> {
    // A wrapper of `Component` may give every component a filter.
    let app_filter = first_in_code(placer.graph, placer.graph.app().map(|app| app.script), filter_of);
    let mut singles = Vec::new();
    for (piece, may_meet) in shared {
        singles.extend(why_single(placer, piece, may_meet, app_filter).map(|single| (piece, single)));
        singles.extend(assets_of_scripts(placer, piece));
    }
    singles.into_iter().map(|(piece, single)| (piece, Reason::Single(single))).collect()
}

fn why_single(
    Placer { graph, pieces, .. }: &Placer<'_>,
    piece: PieceId,
    may_meet: bool,
    app_filter: Option<Spot>,
) -> Option<Single> {
    if let Some((file, write)) = pieces[piece].files().find_map(|it| Some((it, graph[it].references().kept_state?))) {
        return Some(Single::State(file, write));
    }
    let mut components: Vec<_> = pieces[piece].files().filter_map(|file| Some(graph.unit_of(file)?.script)).collect();
    components.sort_unstable();
    components.dedup();
    match components.len() {
        0 => return None,
        2.. if may_meet => return Some(Single::Relations),
        _ => {}
    }
    let is_frameworks = |node: &Node| graph.project.framework.is_some_and(|it| it.wraps_component_in(node.name()));
    let is_known = |node: &Node| is_frameworks(node) || graph.project.is_library_loader(node.name());
    let hides = |node: &Node| if is_known(node) { None } else { node.facts().registration.hidden_at };
    let hider = first_in_code(graph, components.iter().copied(), hides);
    let filter = || first_in_code(graph, components.iter().copied(), filter_of).or(app_filter);
    match hider {
        Some((script, span)) => Some(Single::HidesRegistration(script, span)),
        None => filter().map(|(script, span)| Single::Filter(script, span)),
    }
}

/// One copy of a script runs for all, so the paths in it must hold in every package.
fn assets_of_scripts(Placer { graph, pieces, .. }: &Placer<'_>, piece: PieceId) -> Vec<(PieceId, Single)> {
    let has_code =
        |file: &FileId| graph[*file].as_script().is_some() && pieces.holding(Artifact::content(graph, *file)) == piece;
    let mut assets = Vec::new();
    for script in pieces[piece].files().filter(has_code) {
        for asset in graph[script].targets_where(|kind| matches!(kind, EdgeKind::Asset { .. })) {
            let holder = pieces.holding(Artifact::File(asset));
            // Wasm is read once, by the copy that runs. A component's image is shown for each.
            if holder != piece || graph[script].unit.is_some() {
                assets.push((holder, Single::AssetOf(script, asset)));
            }
        }
    }
    assets
}

fn filter_of(script: &Node) -> Option<Span> {
    script.facts().components.definition_filter
}

/// The first place that `search` finds in `roots` and all that they need at once.
fn first_in_code(
    graph: &Graph<'_>,
    roots: impl IntoIterator<Item = FileId>,
    search: impl Fn(&Node) -> Option<Span>,
) -> Option<Spot> {
    graph.closure(roots, Node::synchronous_needs).into_iter().find_map(|script| Some((script, search(&graph[script])?)))
}
