//! webpack's shared modules whose state only one *family* can see: a component, and others that only it renders.
//!
//! The host runs a whole family before it shows any of it, wherever that lies. So what the members write there as they
//! load is no effect. uni-app's own components keep their translations in such a module.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Lit};
use swc_ecma_visit::{Visit, VisitWith};

use super::Machine;
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::Graph;
use crate::input::entries::EntryKind;
use crate::scan::webpack::Registry;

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
            // This only spares parsing. A minifier may write 5000 as 5e3.
            let may_name = |script: &FileId| graph[*script].file.contains(id.trim_end_matches('0'));
            for script in graph.scripts().filter(may_name) {
                let module = &self.programs.get(script)?.parsed.module;
                let mut literals = Literals { wanted: &id, found: Vec::new() };
                module.visit_with(&mut literals);
                if literals.found.is_empty() {
                    continue;
                } else if let Some(kind) = graph.entry_kind(script) {
                    (kind == EntryKind::Component).then_some(())?;
                    components.insert(script);
                    continue;
                }
                let modules = Registry::of(module).modules;
                for literal in literals.found {
                    let (user, _) = modules.iter().find(|(_, factory)| factory.span().contains(literal))?;
                    pending.extend(met.insert(user.clone()).then(|| user.clone()));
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

/// Any literal that equals a module's ID may be handed to webpack's `require`.
struct Literals<'a> {
    wanted: &'a Atom,
    found: Vec<Span>,
}

impl Visit for Literals<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_wanted = match expr {
            Expr::Lit(Lit::Str(text)) => text.value.as_str() == Some(self.wanted),
            Expr::Lit(Lit::Num(number)) => self.wanted.parse() == Ok(number.value),
            Expr::Tpl(template) => template.exprs.is_empty() && template.quasis[0].raw == *self.wanted,
            _ => false,
        };
        self.found.extend(is_wanted.then(|| Span::of(expr)));
        expr.visit_children_with(self);
    }
}
