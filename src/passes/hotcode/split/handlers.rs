//! The event handlers that only the host calls, and whose results it does not read. A cold one can wait for its download.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::FileId;
use crate::graph::{Graph, Unit};
use crate::input::entries::EntryKind;

/// Not those that tell of a page's life, since their order matters.
const PAGE_EVENTS: [&str; 5] = ["onPullDownRefresh", "onReachBottom", "onPageScroll", "onResize", "onTabItemTap"];

/// By script and name: whether the host would read a result that the handler returns.
pub struct Handlers<'a>(FxHashMap<(FileId, &'a str), bool>);

impl<'a> Handlers<'a> {
    pub fn find(graph: &'a Graph<'_>) -> Self {
        let mut handlers = FxHashMap::default();
        for unit in graph.units.values() {
            for (name, is_read) in bound_in(graph, unit) {
                *handlers.entry((unit.script, name)).or_default() |= is_read;
            }
        }
        // Code that calls one itself may rely on it to have finished.
        let mut unmentioned: FxHashSet<_> = handlers.keys().map(|(_, name)| *name).collect();
        for name in graph.scripts().flat_map(|script| member_names(graph[script].text())) {
            unmentioned.remove(name);
        }
        handlers.retain(|(_, name), _| unmentioned.contains(name));
        Self(handlers)
    }

    /// `may_return` is whether the function called `name` could return a value.
    pub fn can_wait(&self, script: FileId, name: &str, may_return: impl FnOnce() -> bool) -> bool {
        self.0.get(&(script, name)).is_some_and(|is_read| !is_read || !may_return())
    }
}

fn bound_in<'a>(graph: &'a Graph<'_>, unit: &Unit<'_>) -> Vec<(&'a str, bool)> {
    let bindings = graph.templates_of(unit).into_iter().flat_map(|template| &template.handlers);
    // What the handler of `input` returns replaces the text.
    let mut bound: Vec<_> = bindings.map(|(event, name)| (name.as_str(), event == "input")).collect();
    if unit.entry.kind == EntryKind::Page {
        bound.extend(PAGE_EVENTS.map(|name| (name, false)));
    }
    bound
}

/// Each word that follows a dot or a quote. That finds too much, which does no harm.
fn member_names(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '$' | '_');
    let pieces = text.split(['.', '"', '\'', '`']).skip(1);
    pieces.filter_map(move |piece| piece.split(|character| !is_in_name(character)).next())
}
