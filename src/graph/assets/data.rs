//! Whether a path in the data of a page or component is only ever shown by its own template.

use std::cell::OnceCell;

use crate::base::ids::{FileId, IdVec};
use crate::graph::{Graph, Node, Unit};
use crate::syntax::js::parse::{ALL_NAMES, parse};
use crate::syntax::js::paths::Reads;
use crate::syntax::reference::ELEMENT;
use crate::syntax::template::Template;

/// Few apps have such a path, so a script is read only when the question comes up.
pub struct DataReaders<'g> {
    graph: &'g Graph<'g>,
    reads: IdVec<FileId, OnceCell<Option<Reads>>>,
    /// The scripts that can get at any page or component, and those that they may hand it to.
    onlookers: OnceCell<Vec<FileId>>,
}

impl<'g> DataReaders<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, reads: graph.scripts().map(|_| OnceCell::new()).collect(), onlookers: OnceCell::new() }
    }

    /// Whether nothing but an `<image>` or its like gets the value at `keys` of the data of `unit`.
    pub fn only_shows(&self, unit: &Unit<'_>, keys: &[String]) -> bool {
        let graph = self.graph;
        let Some(key) = keys.first() else { return false };
        let may_read =
            |script: FileId, test: fn(&Reads, &str) -> bool| self.reads(script).is_none_or(|it| test(it, key));
        // app.js may wrap `Page`, and so have code in every page.
        let own_code =
            graph.closure(graph.app().map(|app| app.script).into_iter().chain([unit.script]), Node::synchronous_needs);
        unit.template.is_some()
            && !is_passed_on(&graph.templates_of(unit), keys)
            && !own_code.into_iter().any(|script| may_read(script, Reads::may_read_own))
            && !self.onlookers().iter().any(|script| may_read(*script, Reads::may_read_others))
    }

    fn reads(&self, script: FileId) -> Option<&Reads> {
        let node = &self.graph[script];
        let read = || match node.name().ends_with(".json") {
            true => Some(Reads::default()),
            false => parse(node.name(), node.text(), ALL_NAMES).ok().map(|parsed| Reads::of(&parsed.module)),
        };
        self.reads[script].get_or_init(read).as_ref()
    }

    fn onlookers(&self) -> &[FileId] {
        let graph = self.graph;
        self.onlookers.get_or_init(|| {
            let getters = graph.scripts().filter(|script| graph[*script].facts().components.gets_instances);
            graph.closure(getters, Node::synchronous_needs).into_iter().collect()
        })
    }
}

/// Whether the value at `keys` of a unit's data may get out through its `templates`: in an event, a query or a property.
fn is_passed_on(templates: &[&Template], keys: &[String]) -> bool {
    let values = || templates.iter().flat_map(|template| &template.passed_on);
    let is_passed = |name: &str| values().any(|value| value.rsplit('.').next() == Some(name));
    let mut item_names = templates.iter().flat_map(|template| &template.item_names).map(String::as_str).chain(["item"]);
    keys.iter().any(|key| if key == ELEMENT { item_names.any(is_passed) } else { is_passed(key) })
}
