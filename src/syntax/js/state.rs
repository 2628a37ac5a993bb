//! Whether wxs remembers anything between calls. Each copy of it would remember for itself.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;

const MUTATORS: [&str; 7] = ["push", "pop", "shift", "unshift", "splice", "sort", "reverse"];

/// The first write that a later call may see.
pub fn kept_state(code: &impl VisitWith<Search>) -> Option<Span> {
    let mut search = Search::default();
    code.visit_with(&mut search);
    search.found
}

#[derive(Default)]
pub struct Search {
    /// The variables of the function that is being read, less those that hold something from outside it.
    own: Option<FxHashSet<Atom>>,
    found: Option<Span>,
}

impl Search {
    /// Whether `value` is a variable from outside the function, or a member of one.
    fn is_outer(&self, value: &Expr) -> bool {
        match value.unwrap_parens() {
            Expr::Member(member) => self.is_outer(&member.obj),
            Expr::Ident(name) => self.own.as_ref().is_some_and(|own| !own.contains(&name.sym)),
            _ => false,
        }
    }
}

impl Visit for Search {
    fn visit_function(&mut self, function: &Function) {
        let parameters = function.params.iter().filter_map(|parameter| Some(parameter.pat.as_ident()?.sym.clone()));
        let outer = self.own.replace(parameters.collect());
        function.visit_children_with(self);
        self.own = outer;
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let is_alias = variable.init.as_ref().is_some_and(|value| self.is_outer(value));
        if let (Some(own), Some(name), false) = (&mut self.own, variable.name.as_ident(), is_alias) {
            own.insert(name.sym.clone());
        }
        variable.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let is_kept = match expr {
            Expr::Assign(assignment) => match assignment.left.as_simple() {
                Some(SimpleAssignTarget::Ident(name)) => self.is_outer(&Expr::Ident(name.id.clone())),
                Some(SimpleAssignTarget::Member(member)) => self.is_outer(&member.obj),
                _ => true,
            },
            Expr::Update(update) => self.is_outer(&update.arg),
            Expr::Unary(unary) => unary.op == UnaryOp::Delete && self.is_outer(&unary.arg),
            Expr::Member(method) => {
                MUTATORS.iter().any(|name| method.prop.is_ident_with(name)) && self.is_outer(&method.obj)
            }
            _ => false,
        };
        self.found = self.found.or(is_kept.then(|| Span::of(expr)));
        expr.visit_children_with(self);
    }
}
