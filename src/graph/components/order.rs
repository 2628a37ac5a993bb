//! The order of components' sheets on a page follows from who declares whom. It changes when a component leaves app.json,
//! or arrives late behind its placeholder. This finds the components for which that would show.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::styles::Styles;
use super::{rivals, sheet_walk};
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::graph::{EdgeKind, Graph, Hold, Unit};
use crate::syntax::style::cascade::Properties;

pub struct SheetOrder<'g> {
    graph: &'g Graph<'g>,
    styles: Styles<'g>,
    /// By each component that has been looked at.
    reaches: FxHashMap<FileId, Reach>,
}

/// What a component's sheet does outside its own template.
struct Reach {
    /// What it sets on any page that loads it, even if it is not rendered.
    everywhere: Properties,
    is_shared: bool,
    /// The components to which it hands classes that compete with their own.
    rivals: Vec<FileId>,
}

impl<'g> SheetOrder<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, styles: Styles::new(graph), reaches: FxHashMap::default() }
    }

    /// Which of the components that a plan takes out of main must go back.
    pub fn culprits(&mut self, has_left_main: impl Fn(FileId) -> bool) -> IndexMap<FileId, Hold> {
        let graph = self.graph;
        let edges = graph.nodes.values().flat_map(|node| &node.edges);
        let waiting = edges.filter(|edge| matches!(edge.kind, EdgeKind::Component { can_wait: true, .. }));
        // The user has asked for those with a placeholder of vpt's to move.
        let is_unasked = |script: &FileId| graph.starts_in_main(*script) && !graph.placeholders.contains_key(script);
        let candidates = graph.globals.iter().map(|(_, script)| *script).chain(waiting.map(|edge| edge.target));
        let mut moved: Found<_> = candidates.filter(|script| is_unasked(script) && has_left_main(*script)).collect();

        let mut culprits = IndexMap::new();
        for (_, page) in graph.pages().filter(|(_, page)| !graph.project.app.is_apart(page.route)) {
            while let Some((involved, hold)) = self.first_change(page, &moved) {
                for script in blame(graph, &moved, &involved) {
                    culprits.insert(script, hold);
                    let returning = with_its_own(graph, script);
                    moved.retain(|other| !returning.contains(other));
                }
            }
        }
        culprits
    }

    /// A difference that it would make to `page` if `moved` left main, with the components whose sheets it is about.
    fn first_change(&mut self, page: &Unit<'_>, moved: &Found<FileId>) -> Option<(Vec<FileId>, Hold)> {
        if moved.is_empty() {
            return None;
        }
        let rendered = search::closure([page.script], |script| self.graph.components_of(script));
        // It is not known whether the upload puts the globals before a unit's own components, or after.
        for globals_first in [true, false] {
            let [before, after] =
                [&Found::default(), moved].map(|moved| sheet_walk::order(self.graph, page, moved, globals_first));
            if before.iter().eq(&after) {
                continue;
            }
            before.iter().for_each(|script| self.look_at(*script));
            let is_missed = |script: &&FileId| !after.contains(*script) && !self.reaches[*script].everywhere.is_empty();
            if let Some(missed) = before.iter().find(is_missed) {
                return Some((vec![*missed], Hold::GlobalStyle));
            }
            let matters = |script: &FileId| rendered.contains(script) || !self.reaches[script].everywhere.is_empty();
            let present: Vec<_> = before.iter().copied().filter(matters).collect();
            for (index, &one) in present.iter().enumerate() {
                let has_passed = |other: &&FileId| after.get_index_of(*other) < after.get_index_of(&one);
                let competes =
                    |other: &&FileId| self.compete(one, **other, &rendered) || self.compete(**other, one, &rendered);
                if let Some(&other) = present[index + 1..].iter().filter(has_passed).find(competes) {
                    return Some((vec![one, other], Hold::SheetOrder(one, other)));
                }
            }
        }
        None
    }

    fn look_at(&mut self, component: FileId) {
        if self.reaches.contains_key(&component) {
            return;
        }
        let graph = self.graph;
        let cascade = self.styles.of_unit(component);
        let is_shared = self.styles.are_shared(component);
        let rivals = rivals::of(graph, &self.styles, component);
        let everywhere = if is_shared { cascade.all } else { cascade.unscoped };
        self.reaches.insert(component, Reach { everywhere, is_shared, rivals });
    }

    /// Whether a rule of `one` may tie with a rule of `other` on some element.
    fn compete(&self, one: FileId, other: FileId, rendered: &Found<FileId>) -> bool {
        let [own, others] = [one, other].map(|script| self.styles.of_unit(script));
        let reach = &self.reaches[&one];
        let is_rendered = [one, other].iter().all(|script| rendered.contains(script));
        reach.everywhere.overlap(self.reaches[&other].everywhere)
            || (rendered.contains(&other) && reach.is_shared && own.all.overlap(others.all))
            || (rendered.contains(&other) && own.like_a_class.overlap(others.all))
            || (is_rendered && (reach.rivals.contains(&other) || own.reaching.overlap(others.all)))
    }
}

/// Those of `moved` that are `involved` themselves, or else the smallest that brings one of them. Never none.
fn blame(graph: &Graph<'_>, moved: &Found<FileId>, involved: &[FileId]) -> Vec<FileId> {
    let themselves: Vec<_> = involved.iter().copied().filter(|script| moved.contains(script)).collect();
    if !themselves.is_empty() {
        return themselves;
    }
    let brings_one = |script: &FileId| with_its_own(graph, *script).iter().any(|other| involved.contains(other));
    let size = |script: &FileId| -> u64 {
        graph.unit_of(*script).into_iter().flat_map(Unit::files).map(|file| graph[file].file.size()).sum()
    };
    Vec::from_iter(moved.iter().copied().filter(brings_one).min_by_key(size).or(moved.first().copied()))
}

/// `component`, and those that must be at hand where it is.
fn with_its_own(graph: &Graph<'_>, component: FileId) -> Found<FileId> {
    search::closure([component], |script| {
        sheet_walk::declarations(graph, script).filter(|it| !it.can_wait).map(|it| it.component)
    })
}
