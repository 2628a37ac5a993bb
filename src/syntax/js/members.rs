//! Finds `value.name` where that only reads a property of some value, which is thereby not handed on.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;

#[derive(Clone)]
pub struct MemberRead {
    pub name: Atom,
    pub span: Span,
    /// A call also passes the value as `this`.
    pub is_callee: bool,
}

/// The read of each of the expressions at `values` that has one.
pub fn find(module: &Module, values: impl IntoIterator<Item = Span>) -> FxHashMap<Span, MemberRead> {
    let mut walk = MemberReads { values: values.into_iter().collect(), found: FxHashMap::default() };
    walk.values.sort_unstable();
    if !walk.values.is_empty() {
        module.visit_with(&mut walk);
    }
    walk.found
}

struct MemberReads {
    values: Vec<Span>,
    found: FxHashMap<Span, MemberRead>,
}

impl MemberReads {
    fn read(&mut self, expr: &Expr, is_callee: bool) {
        if let Expr::Member(member @ MemberExpr { obj, prop: MemberProp::Ident(name), .. }) = expr.unwrap_parens()
            && self.values.binary_search(&Span::of(obj)).is_ok()
        {
            self.found.insert(Span::of(obj), MemberRead { name: name.sym.clone(), span: Span::of(member), is_callee });
        } else {
            expr.visit_children_with(self);
        }
    }

    fn has_value(&self, node: &impl Spanned) -> bool {
        let span = Span::of(node);
        let next = self.values.get(self.values.partition_point(|value| value.start < span.start));
        next.is_some_and(|value| value.start < span.end)
    }
}

/// A write or a `delete` must reach the value itself, so its target is walked without being read.
impl Visit for MemberReads {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if self.has_value(statement) {
            statement.visit_children_with(self);
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Update(UpdateExpr { arg, .. }) | Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => {
                arg.unwrap_parens().visit_children_with(self)
            }
            _ => self.read(expr, false),
        }
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        match target {
            SimpleAssignTarget::Paren(inner) => inner.expr.unwrap_parens().visit_children_with(self),
            _ => target.visit_children_with(self),
        }
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => target.unwrap_parens().visit_children_with(self),
            _ => pattern.visit_children_with(self),
        }
    }

    fn visit_callee(&mut self, callee: &Callee) {
        if let Some(callee) = callee.as_expr() {
            self.read(callee, true);
        }
    }

    fn visit_opt_call(&mut self, call: &OptCall) {
        self.read(&call.callee, true);
        call.args.visit_with(self);
    }

    fn visit_tagged_tpl(&mut self, tagged: &TaggedTpl) {
        self.read(&tagged.tag, true);
        tagged.tpl.visit_with(self);
    }
}
