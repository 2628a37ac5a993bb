//! The uses of private names, other than reading one. Each name has a variable, made by `runtime-js/lowering/private.js`.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Rewriter;
use crate::base::span::Span;

impl Rewriter<'_> {
    /// `None` if its class is not lowered.
    pub(super) fn variable_of(&self, name: &PrivateName) -> Option<String> {
        self.private_names.iter().rfind(|(other, _)| *other == name.name).map(|(_, variable)| variable.clone())
    }

    pub(super) fn private_variable(&self, member: &MemberExpr) -> Option<String> {
        self.variable_of(member.prop.as_private_name()?)
    }

    /// Drops `name` from `access`, and puts the object that is left between `before` and `after`.
    pub(super) fn call_on_object(&mut self, access: Span, name: &MemberProp, before: String, after: &str) {
        self.edits.wrap(access, before, after);
        self.edits.replace(Span::of(name), "");
    }

    /// `#x in o` becomes `x.has(o)`.
    pub(super) fn brand_check(&mut self, binary: &BinExpr) {
        if let Some(private) = binary.left.as_private_name().and_then(|name| self.variable_of(name)) {
            self.edits.wrap(Span::of(binary), format!("{private}.has("), ")");
            self.edits.replace(Span::of(&binary.left), "");
            self.edits.replace(self.token_after(Span::of(&binary.left), 2), "");
        }
        binary.visit_children_with(self);
    }

    /// `o.#x = v` becomes `x.set(o, v)`.
    pub(super) fn assigned_member(&mut self, assignment: &AssignExpr, member: &MemberExpr) {
        let (Some(private), AssignOp::Assign) = (self.private_variable(member), assignment.op) else {
            return self.written_member(member);
        };
        self.call_on_object(Span::of(assignment), &member.prop, format!("{private}.set("), ")");
        self.edits.replace(self.token_after(Span::of(&member.obj), 1), "");
        self.edits.replace(self.token_after(Span::of(member), 1), ",");
        member.obj.visit_with(self);
    }

    /// Lowers the target of an operator, a pattern or a loop.
    pub(super) fn written(&mut self, target: &Expr) {
        match target.unwrap_parens() {
            Expr::Member(member) => self.written_member(member),
            _ => target.visit_with(self),
        }
    }

    /// `o.#x` becomes `x.at(o).value`, so the engine itself decides when it is read and when written.
    fn written_member(&mut self, member: &MemberExpr) {
        if let Some(private) = self.private_variable(member) {
            self.call_on_object(Span::of(member), &member.prop, format!("{private}.at("), ").value");
            self.edits.replace(self.token_after(Span::of(&member.obj), 1), "");
        }
        member.visit_children_with(self);
    }

    /// In `new o.#x()`, the call that `o.#x` becomes must not take the `new`.
    pub(super) fn construction(&mut self, new: &NewExpr) {
        if !self.private_names.is_empty() && !new.callee.is_ident() {
            self.edits.wrap(Span::of(&new.callee), "(", ")");
        }
        new.visit_children_with(self);
    }
}
