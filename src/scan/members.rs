//! `ns.name`, where `ns` is an imported namespace.
//! Most of these can read a plain variable and skip the namespace's trap.

use rustc_hash::FxHashMap;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::facts::{Facts, Member};
use crate::base::span::Span;

pub fn scan(facts: &Facts, module: &Module) -> Vec<Member> {
    let namespaces = facts.module.imports.iter().enumerate().filter(|(_, import)| import.name.is_none());
    let uses = namespaces.flat_map(|(index, import)| {
        import.uses.iter().enumerate().map(move |(used, found)| (found.reference.span, (index, used)))
    });
    let mut reads = MemberReads { uses: uses.collect(), members: Vec::new() };
    if !reads.uses.is_empty() {
        module.visit_with(&mut reads);
    }
    reads.members
}

struct MemberReads {
    uses: FxHashMap<Span, (usize, usize)>,
    members: Vec<Member>,
}

impl MemberReads {
    fn read(&mut self, expr: &Expr, is_callee: bool) {
        if let Expr::Member(member @ MemberExpr { obj, prop: MemberProp::Ident(name), .. }) = expr.unwrap_parens()
            && let Some(&(import, used)) = self.uses.get(&Span::of(obj))
        {
            self.members.push(Member { import, used, name: name.sym.clone(), span: Span::of(member), is_callee });
        } else {
            expr.visit_children_with(self);
        }
    }
}

/// A write or a `delete` must reach the namespace, so its target is walked without being read.
impl Visit for MemberReads {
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
