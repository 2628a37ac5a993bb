//! webpack's shared modules whose state only one *family* can see: a component, and others that only it renders.
//!
//! The host runs a whole family before it shows any of it, wherever that lies. So what the members write there as they
//! load is no effect. uni-app's own components keep their translations in such a module.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use super::Machine;
use crate::base::ids::FileId;
use crate::graph::Graph;
use crate::input::entries::EntryKind;
use crate::scan::webpack::WebpackFacts;

impl Machine<'_> {
    pub(super) fn is_of_one_family(&mut self, id: &Atom) -> bool {
        if let Some(known) = self.family_modules.get(id) {
            return *known;
        }
        let answer = self.components_that_reach(id).is_some_and(|components| is_family(self.graph, &components));
        self.family_modules.insert(id.clone(), answer);
        answer
    }

    /// The scripts of the components that can require the module `id`. `None` if anything else can.
    fn components_that_reach(&self, id: &Atom) -> Option<FxHashSet<FileId>> {
        let graph = self.graph;
        let mut components = FxHashSet::default();
        let mut met = FxHashSet::from_iter([id.clone()]);
        let mut pending = vec![id.clone()];
        while let Some(id) = pending.pop() {
            for script in graph.scripts() {
                let WebpackFacts { modules, started, doubt, .. } = &graph[script].facts().webpack;
                let mut users = modules.iter().filter(|module| module.needs.contains(&id)).peekable();
                let is_started = started.contains(&id);
                match graph.entry_kind(script) {
                    _ if doubt.is_some() => return None,
                    _ if !is_started && users.peek().is_none() => {}
                    Some(EntryKind::Component) => _ = components.insert(script),
                    None if !is_started => {
                        pending.extend(users.map(|it| it.id.clone()).filter(|it| met.insert(it.clone())))
                    }
                    _ => return None,
                }
            }
        }
        Some(components)
    }
}

/// Whether all but one of `members` are declared only by each other, and none of those can come later than its user.
fn is_family(graph: &Graph<'_>, members: &FxHashSet<FileId>) -> bool {
    let is_member = |route: &str| graph.unit_at(route).is_some_and(|unit| members.contains(&unit.script));
    let uses = graph.project.entries.uses.iter().filter(|used| is_member(&used.component));
    let from_outside = uses.filter(|used| used.has_placeholder || !is_member(&used.user));
    let mut heads: FxHashSet<_> =
        from_outside.filter_map(|used| Some(graph.unit_at(&used.component)?.script)).collect();
    let is_apart = |member: &&FileId| {
        graph.placeholders.contains_key(member) || graph.unit_of(**member).is_some_and(|unit| unit.entry.is_pinned)
    };
    heads.extend(members.iter().filter(is_apart));
    heads.len() == 1 && members.iter().all(|member| graph.starts_in_main(*member))
}
