//! Where a component hands one of its classes to another, their two sheets style the same element.

use rustc_hash::{FxHashMap, FxHashSet};

use super::styles::Styles;
use super::tags::{self, Element};
use crate::base::ids::FileId;
use crate::base::search;
use crate::graph::{EdgeKind, Graph};
use crate::syntax::style::cascade::Properties;

/// The components that may set a property which `component` also sets, through an external class.
pub fn of(graph: &Graph<'_>, styles: &Styles<'_>, component: FileId) -> Vec<FileId> {
    let mut search = Search { graph, styles, followed: FxHashSet::default(), rivals: Vec::new() };
    for (element, child) in elements(graph, component) {
        let Some(child) = child else { continue };
        for attribute in element.attribute_names().filter(|name| *name != "class") {
            let handed = styles.of_classes(component, element.words(|name| name == attribute));
            if !handed.is_empty() {
                search.followed.clear();
                search.follow(child, attribute, handed);
            }
        }
    }
    search.rivals
}

/// Those of the unit of `script`, each with the component that it is.
fn elements<'g>(graph: &'g Graph<'_>, script: FileId) -> impl Iterator<Item = (Element<'g>, Option<FileId>)> {
    let unit = graph.unit_of(script).expect("it is the script of a unit");
    let edges = unit.config.into_iter().flat_map(|config| &graph[config].edges);
    let by_tag: FxHashMap<_, _> = edges
        .filter_map(|edge| match edge.kind {
            EdgeKind::Component { used, .. } => Some((graph.project.entries.uses[used].tag.as_deref()?, edge.target)),
            _ => None,
        })
        .collect();
    tags::elements(graph, unit).map(move |element| {
        let child = by_tag.get(element.name()).copied();
        (element, child)
    })
}

struct Search<'g> {
    graph: &'g Graph<'g>,
    styles: &'g Styles<'g>,
    followed: FxHashSet<(FileId, &'g str)>,
    rivals: Vec<FileId>,
}

impl<'g> Search<'g> {
    /// `component` is given classes that set `handed`, in an attribute that may be the external class `class`.
    fn follow(&mut self, component: FileId, class: &'g str, handed: Properties) {
        let Self { graph, styles, .. } = *self;
        if !self.followed.insert((component, class)) {
            return;
        }
        let mut is_found = false;
        for (element, child) in elements(graph, component) {
            for attribute in element.attribute_names().filter(|name| element.has_word(name, class)) {
                is_found = true;
                let own = styles.of_classes(component, element.words(|name| name == attribute));
                if (own | styles.of_unit(component).reaching).overlap(handed) {
                    self.rivals.push(component);
                }
                if let Some(child) = child
                    && attribute != "class"
                {
                    self.follow(child, attribute, handed);
                }
            }
        }
        // Its name may be computed, as in `{{prefix}}-class`.
        if !is_found && class.to_lowercase().contains("class") {
            let below = search::closure([component], |script| graph.components_of(script));
            self.rivals.extend(below.into_iter().filter(|other| styles.of_unit(*other).all.overlap(handed)));
        }
    }
}
