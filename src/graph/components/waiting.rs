//! Whether a component may arrive after the page that shows it. Until it does, a script that looks for it finds nothing.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::tags::{self, Element};
use crate::base::ids::FileId;
use crate::base::search::Found;
use crate::graph::{Graph, Node, Unit};
use crate::input::entries::ComponentUse;

pub struct Waiting<'g> {
    graph: &'g Graph<'g>,
    awaited_by_main: FxHashSet<&'g str>,
    /// The scripts that may select in any unit: the app's, and those with a selector that crosses components.
    far_selectors: OnceCell<Found<FileId>>,
}

impl<'g> Waiting<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        let uses = graph.project.entries.uses.iter();
        let of_main = uses.filter(|used| used.has_placeholder && graph.project.app.subpackage_of(&used.user).is_none());
        Self {
            graph,
            awaited_by_main: of_main.map(|used| used.component.as_str()).collect(),
            far_selectors: OnceCell::new(),
        }
    }

    pub fn allows(&self, used: &ComponentUse, component: FileId) -> bool {
        let graph = self.graph;
        let (Some(tag), Some(user)) = (&used.tag, graph.unit_at(&used.user)) else { return false };
        if used.is_placeholder {
            return false;
        }
        if graph.placeholders.contains_key(&component) {
            return used.has_placeholder || used.user != "app";
        }
        // One that the user has put in a subpackage arrives late already. One that only subpackages show can simply go there.
        let may_be_delayed =
            || self.awaited_by_main.contains(used.component.as_str()) && !self.is_looked_for(user, tag, component);
        used.has_placeholder
            && (!graph.starts_in_main(component) || graph.project.app.is_apart(user.route) || may_be_delayed())
    }

    fn is_looked_for(&self, user: &Unit<'_>, tag: &str, component: FileId) -> bool {
        let graph = self.graph;
        // Components that a path relates arrive together. Those that a behavior relates may not.
        let has_relations = |script: FileId| graph[script].facts().components.relates_by_behavior;
        let is_selected_in = |unit: &Unit<'_>| {
            let is_meant = |element: &Element<'_>| element.name() == tag || element.lends(tag);
            tags::elements(graph, unit).filter(is_meant).any(|element| self.is_selected(unit, &element))
        };
        let is_selected = match user.route {
            "app" => graph.units.values().any(is_selected_in),
            _ => is_selected_in(user),
        };
        is_selected || graph.closure([component], Node::synchronous_needs).into_iter().any(has_relations)
    }

    fn is_selected(&self, unit: &Unit<'_>, element: &Element<'_>) -> bool {
        let graph = self.graph;
        let names = element.words(|name| matches!(name, "id" | "class"));
        if names.as_ref().is_some_and(Vec::is_empty) {
            return false;
        }
        let may_match = |selector: Option<&str>| match (selector, &names) {
            (Some(selector), Some(names)) => {
                selector.split(['#', '.', ' ', '>', ',']).any(|word| names.contains(&word))
            }
            _ => true,
        };
        let own = graph.closure([unit.script], Node::loaded_scripts);
        let mut selectors =
            own.iter().chain(self.far_selectors()).flat_map(|script| &graph[*script].facts().components.selectors);
        let wxs_selects =
            graph.closure(unit.template, Node::markup).into_iter().any(|file| graph[file].references().selects);
        wxs_selects || selectors.any(|selector| may_match(selector.as_deref()))
    }

    fn far_selectors(&self) -> &Found<FileId> {
        let graph = self.graph;
        self.far_selectors.get_or_init(|| {
            let reaches_far = |script: &FileId| {
                let facts = &graph[*script].facts().components;
                facts.gets_other_units || facts.selectors.iter().flatten().any(|selector| selector.contains(">>>"))
            };
            let mut scripts = graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs);
            scripts.extend(graph.scripts().filter(reaches_far));
            scripts
        })
    }
}
