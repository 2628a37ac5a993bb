//! The files that Skyline may render. Its decoders are not the web view's.

use super::model::{Graph, Unit};
use super::node::EdgeKind;
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::input::entries::EntryKind;

pub fn find(graph: &Graph<'_>) -> Found<FileId> {
    let asks = |unit: &&Unit<'_>| graph.project.asks_for_skyline(unit.entry);
    let mut roots: Vec<_> = graph.units.values().filter(asks).map(|unit| unit.script).collect();
    if roots.is_empty() {
        return Found::default();
    }
    // The app's sheet and components, and a tab bar, are on every page.
    let on_every_page = graph.units.values().filter(|unit| unit.entry.is_pinned && unit.entry.kind != EntryKind::Page);
    roots.extend(on_every_page.map(|unit| unit.script));
    let is_rendered = |kind| matches!(kind, EdgeKind::Component { .. } | EdgeKind::Markup | EdgeKind::Sheet);
    search::closure(roots, |file| {
        graph.unit_of(file).into_iter().flat_map(Unit::files).chain(graph[file].targets_where(is_rendered))
    })
}
