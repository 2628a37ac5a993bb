//! What the sheets of each unit can style, worked out when it is first asked for.

use std::cell::OnceCell;

use super::tags::Words;
use crate::base::ids::{FileId, IdVec, UnitId};
use crate::graph::{EdgeKind, Graph, Node};
use crate::scan::components::shares_styles;
use crate::syntax::style::cascade::{Cascade, Properties};

pub struct Styles<'g> {
    graph: &'g Graph<'g>,
    sheets: IdVec<FileId, OnceCell<Box<Cascade>>>,
    units: IdVec<UnitId, OnceCell<Cascade>>,
}

impl<'g> Styles<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, sheets: graph.nodes.each(OnceCell::new()), units: graph.units.each(OnceCell::new()) }
    }

    pub fn of_sheet(&self, sheet: FileId) -> &Cascade {
        self.sheets[sheet].get_or_init(|| Box::new(Cascade::parse(self.graph[sheet].name(), self.graph[sheet].text())))
    }

    /// The style of the unit of `script`, and all that it imports.
    pub fn sheets_of(&self, script: FileId) -> impl Iterator<Item = FileId> + use<> {
        let style = self.graph.unit_of(script).and_then(|unit| unit.style);
        self.graph
            .closure(style, |node| node.targets_where(|kind| matches!(kind, EdgeKind::Markup | EdgeKind::Sheet)))
            .into_iter()
    }

    pub fn of_unit(&self, script: FileId) -> &Cascade {
        let unit = self.graph[script].unit.expect("it is the script of a unit");
        self.units[unit].get_or_init(|| {
            let mut cascade = Cascade::default();
            self.sheets_of(script).for_each(|sheet| cascade.extend(self.of_sheet(sheet)));
            cascade
        })
    }

    /// What the unit of `script` may set on an element with `classes`.
    pub fn of_classes(&self, script: FileId, classes: Words<'_>) -> Properties {
        match classes {
            Some(classes) if classes.is_empty() => Properties::default(),
            classes => self.of_unit(script).of_classes(classes.map(Vec::into_iter)),
        }
    }

    /// Whether the rules of the component of `script` may apply to the page and its other components.
    pub fn are_shared(&self, script: FileId) -> bool {
        let graph = self.graph;
        let json = graph.unit_of(script).and_then(|unit| unit.entry.json.as_ref());
        json.is_some_and(|json| json.root().get("styleIsolation").as_str().is_some_and(shares_styles))
            || graph
                .closure([script], Node::synchronous_needs)
                .iter()
                .any(|code| graph[*code].facts().components.may_share_styles)
    }
}
