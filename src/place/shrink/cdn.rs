//! `cdn`: images leave the app, and their paths become URLs.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Offer, Shrinker, Way};
use crate::base::diagnostic::Diagnostics;
use crate::base::diagnostic::shrink::{self, Stay};
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Fate, Graph, Node, Overlay, Pin};
use crate::host;
use crate::place::settings::Cdn;

impl Shrinker<'_, '_> {
    pub(super) fn publish(&mut self, cdn: &Cdn, faults: &mut Diagnostics) -> Result<()> {
        let graph = &self.analysis.graph;
        let assets = graph.nodes.ids().filter(|file| graph[*file].is_asset());
        let images = assets.map(|asset| (graph[asset].name(), asset)).filter(|(name, _)| host::is_image(name));
        let included = cdn.include.select("cdn.include", images)?;
        let is_tooling = |node: &Node| node.is_unnamed && graph.project.class(node.name()).is_tooling();
        // In a game, a tie is to a model or an atlas that names it.
        let ties = graph.ties.iter().filter(|_| !graph.project.host().has_pages);
        let tied: FxHashSet<_> = ties.flat_map(|(one, other)| [*one, *other]).collect();
        let mut offers = Vec::new();
        let mut staying = Vec::new();
        for image in included.into_iter().filter(|asset| !is_tooling(&graph[*asset])) {
            let node = &graph[image];
            if let Some(reason) = reason_to_stay(graph, image, &tied) {
                staying.push((node.name(), reason));
                continue;
            }
            let name = remote_name(node);
            let url = format!("{}{name}", cdn.base);
            let elsewhere = graph.uses[&image].shown.iter().map(|spot| (*spot, url.clone())).collect();
            let overlay = Overlay { fate: Fate::Remote(url), ..Overlay::default() };
            offers.push((image, Offer { elsewhere, ..Offer::new(overlay, Way::Cdn) }));
            self.savings.published.insert(name, node.file.clone());
        }
        staying.iter().for_each(|(image, reason)| faults.push(shrink::stays_local(image, reason)));
        self.analysis.graph.forget(&offers.iter().map(|(image, _)| *image).collect());
        self.accept(offers)
    }
}

fn reason_to_stay(graph: &Graph<'_>, image: FileId, tied: &FxHashSet<FileId>) -> Option<Stay> {
    let Some(uses) = graph.uses.get(&image).filter(|uses| !uses.shown.is_empty() || uses.other.is_some()) else {
        return Some(Stay::Unnamed);
    };
    match (uses.other.or(uses.instantiated.first().copied()), graph[image].pin) {
        (Some((file, span)), _) if graph[file].name().ends_with(".json") && graph[file].as_script().is_none() => {
            Some(Stay::InSettings(graph.excerpt(file, span)))
        }
        (Some((file, span)), _) => Some(Stay::Unrewritable(graph.excerpt(file, span))),
        // Its component resolves paths, but has none of it.
        (None, None | Some(Pin::RelativePath(_))) => tied.contains(&image).then_some(Stay::Tied),
        (None, Some(pin)) => Some(Stay::Pinned(pin.describe(graph))),
    }
}

/// It needs no escape in a URL, a string or a file system.
fn remote_name(image: &Node) -> String {
    let stem = path::without_extension(path::name_of(image.name()));
    let plain: String =
        stem.chars().filter(|character| character.is_ascii_alphanumeric() || "-_".contains(*character)).collect();
    let dash = if plain.is_empty() { "" } else { "-" };
    format!("{plain}{dash}{}.{}", image.file.digest(), path::extension(image.name())).to_ascii_lowercase()
}
