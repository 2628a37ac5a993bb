//! `??`, and the assignments `??=`, `||=` and `&&=`.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::chains::Link;
use super::{Reuse, Rewriter};
use crate::base::span::Span;
use crate::syntax::js::lower::Edition;

impl Rewriter<'_> {
    /// `a ?? b` becomes `((t=a)!=null?t:b)`.
    pub(super) fn nullish(&mut self, binary: &BinExpr) {
        let left = Span::of(&binary.left);
        self.edits.wrap(Span::of(binary), "(", ")");
        let value = self.save(&binary.left, left, Reuse::AtOnce);
        self.edits.replace(self.token_after(left, 2), format!("!=null?{value}:"));
        binary.visit_children_with(self);
    }

    pub(super) fn assignment(&mut self, assignment: &AssignExpr) {
        let AssignExpr { op, left, right, .. } = assignment;
        if *op == AssignOp::Assign || op.may_short_circuit() {
            self.infer_name(Some(right), left.as_ident().map(|name| name.sym.as_str()));
        }
        match left {
            AssignTarget::Simple(target) if op.may_short_circuit() && self.lowering.target < Edition::Es2021 => {
                self.logical_assignment(assignment, &Box::<Expr>::from(target.clone()));
            }
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => self.assigned_member(assignment, member),
            AssignTarget::Simple(SimpleAssignTarget::Paren(target)) => self.written(&target.expr),
            _ => left.visit_with(self),
        }
        right.visit_with(self);
    }

    /// `a.b ||= c` becomes `((t=a).b||(t.b=c))`.
    fn logical_assignment(&mut self, assignment: &AssignExpr, target: &Expr) {
        let left = Span::of(&assignment.left);
        self.edits.wrap(Span::of(assignment), "(", "))");
        let test = match assignment.op {
            AssignOp::AndAssign => "&&".to_owned(),
            AssignOp::OrAssign => "||".to_owned(),
            _ => format!("!=null?{}:", self.save(target, left, Reuse::AtOnce)),
        };
        let again = self.read_target(target);
        self.edits.replace(self.token_after(left, 3), format!("{test}({again}="));
    }

    /// Lowers `target` as a read. Returns code that names the same place and evaluates nothing again.
    fn read_target(&mut self, target: &Expr) -> String {
        match target.unwrap_parens() {
            Expr::Member(member) => {
                let key = member.prop.as_computed().map(|key| self.save(&key.expr, Span::of(&key.expr), Reuse::Later));
                let object = self.member(member, Link::PLAIN, true).expect("a member has an object");
                match (key, self.private_variable(member)) {
                    (Some(key), _) => format!("{object}[{key}]"),
                    (None, Some(private)) => format!("{private}.at({object}).value"),
                    (None, None) => format!("{object}.{}", Span::of(&member.prop).text(self.text)),
                }
            }
            Expr::SuperProp(SuperPropExpr { prop: SuperProp::Computed(key), .. }) => {
                let saved = self.save(&key.expr, Span::of(&key.expr), Reuse::Later);
                key.visit_with(self);
                format!("super[{saved}]")
            }
            _ => Span::of(target).text(self.text).to_owned(),
        }
    }
}
