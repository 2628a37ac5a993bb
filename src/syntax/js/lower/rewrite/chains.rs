//! Optional chains, and the member accesses and calls that they are made of.
//!
//! `a?.b.c?.d` becomes `(a==null?void 0:(t=a.b.c)==null?void 0:t.d)`. A *stretch* is the text from one `?.` to the
//! next, here `?.b.c`. Once its `?.` is replaced by the value before it, a stretch is an expression of its own.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::{Reuse, Rewriter};
use crate::base::span::Span;
use crate::syntax::js::lower::{Edition, operand_of};

pub const UNDEFINED: &str = "void 0";

/// `Function.prototype.call`, by a way that no variable can hide. It needs no helper, so it also works in a worklet.
const CALL: &str = "\"\".trim.call";

#[derive(Clone, Copy)]
pub struct Link {
    is_optional: bool,
    /// The value of the chain if it stops early.
    if_null: &'static str,
}

impl Link {
    pub const PLAIN: Self = Self { is_optional: false, if_null: UNDEFINED };
}

impl Rewriter<'_> {
    /// A chain may hold a private name, and is then lowered with its class.
    pub(super) fn lowers_chains(&self) -> bool {
        self.lowering.target < Edition::Es2020 || !self.private_names.is_empty()
    }

    /// Lowers an expression that may be a property. If that is wanted, returns code for the object that has it.
    pub(super) fn reference(&mut self, expr: &Expr, wants_object: bool) -> Option<String> {
        match expr.unwrap_parens() {
            Expr::Member(member) => self.member(member, Link::PLAIN, wants_object),
            chain @ Expr::OptChain(_) if self.lowers_chains() => self.chain(chain, UNDEFINED, wants_object),
            other => {
                other.visit_with(self);
                (wants_object && other.is_super_prop()).then(|| "this".to_owned())
            }
        }
    }

    pub(super) fn chain(&mut self, chain: &Expr, if_null: &'static str, wants_object: bool) -> Option<String> {
        self.edits.wrap(Span::of(chain), "(", ")");
        self.operand(chain, if_null, wants_object)
    }

    /// Lowers what stands before a link: more of the same chain, or its start.
    fn operand(&mut self, expr: &Expr, if_null: &'static str, wants_object: bool) -> Option<String> {
        let Expr::OptChain(chain) = expr else { return self.reference(expr, wants_object) };
        let link = Link { is_optional: chain.optional, if_null };
        match &*chain.base {
            OptChainBase::Member(member) => self.member(member, link, wants_object),
            OptChainBase::Call(call) => {
                self.call(&call.callee, &call.args, link);
                None
            }
        }
    }

    /// From the last `?.` in `expr` to its end, or all of it if it is no chain.
    fn stretch(&self, expr: &Expr) -> Span {
        let mut inner = expr;
        while let Expr::OptChain(chain) = inner {
            inner = operand_of(chain);
            if chain.optional {
                return Span::new(self.token_after(Span::of(inner), 2).start, Span::of(expr).end);
            }
        }
        Span::of(expr)
    }

    /// Stops the chain if `operand` is null or undefined. Returns code for its value.
    fn stop_at_null(&mut self, operand: &Expr, link: Link, reuse: Reuse) -> String {
        let stretch = self.stretch(operand);
        self.edits.wrap(stretch, "", format!("==null?{}:", link.if_null));
        self.save(operand, stretch, reuse)
    }

    pub(super) fn member(&mut self, member: &MemberExpr, link: Link, wants_object: bool) -> Option<String> {
        let MemberExpr { obj, prop, .. } = member;
        let private = self.private_variable(member);
        let object = if link.is_optional {
            let operator = self.token_after(Span::of(obj), 2);
            let object = self.stop_at_null(obj, link, if wants_object { Reuse::Later } else { Reuse::AtOnce });
            self.edits.replace(operator, if prop.is_ident() { format!("{object}.") } else { object.clone() });
            if let Some(private) = &private {
                self.call_on_object(
                    Span::new(operator.start, Span::of(prop).end),
                    prop,
                    format!("{private}.get("),
                    ")",
                );
            }
            Some(object)
        } else {
            if let Some(private) = &private {
                self.edits.replace(self.token_after(Span::of(obj), 1), "");
                let access = Span::new(self.stretch(obj).start, Span::of(prop).end);
                self.call_on_object(access, prop, format!("{private}.get("), ")");
            }
            wants_object.then(|| self.save(obj, self.stretch(obj), Reuse::Later))
        };
        self.operand(obj, link.if_null, false);
        prop.visit_with(self);
        if wants_object { object } else { None }
    }

    /// Whether `callee` would no longer be a property once it is lowered.
    fn loses_object(&self, callee: &Expr) -> bool {
        match callee.unwrap_parens() {
            Expr::Member(member) => self.private_variable(member).is_some(),
            Expr::OptChain(chain) => chain.base.as_member().is_some_and(|member| {
                self.private_variable(member).is_some() || (callee.is_paren() && self.lowers_chains())
            }),
            _ => false,
        }
    }

    fn call(&mut self, callee: &Expr, arguments: &[ExprOrSpread], link: Link) {
        if link.is_optional {
            self.optional_callee(callee, link);
        } else {
            let first = self.edits.count();
            if let Some(object) = self.operand(callee, link.if_null, self.loses_object(callee)) {
                self.edits.wrap_since(first, self.stretch(callee), format!("{CALL}.call("), "");
                self.edits.replace(self.token_after(Span::of(callee), 1), format!(",{object},"));
            }
        }
        arguments.visit_with(self);
    }

    fn optional_callee(&mut self, callee: &Expr, link: Link) {
        let operator = self.token_after(Span::of(callee), 2);
        if self.lowering.has_with && callee.as_ident().is_some_and(|name| name.sym != "eval") {
            // Only a call by name has the object of a `with` as its receiver.
            let name = Span::of(callee).text(self.text);
            return self.edits.replace(operator, format!("==null?{}:{name}", link.if_null));
        }
        let function = self.stop_at_null(callee, link, Reuse::AtOnce);
        match self.operand(callee, link.if_null, true) {
            Some(object) => {
                self.edits.replace(operator, format!("{CALL}.call"));
                self.edits.replace(self.token_after(operator, 1), format!("({function},{object},"));
            }
            None => self.edits.replace(operator, function),
        }
    }

    pub(super) fn plain_call(&mut self, call: &CallExpr) {
        if let Callee::Expr(callee) = &call.callee {
            return self.call(callee, &call.args, Link::PLAIN);
        }
        if let (Callee::Super(_), Some(maker)) = (&call.callee, &self.constructing) {
            self.edits.wrap(Span::of(call), format!("{maker}.init("), ")");
        }
        call.args.visit_with(self);
    }

    pub(super) fn tagged_template(&mut self, TaggedTpl { tag, tpl, .. }: &TaggedTpl) {
        let first = self.edits.count();
        if let Some(object) = self.reference(tag, self.loses_object(tag)) {
            self.edits.wrap_since(first, Span::of(tag), format!("{CALL}.bind("), format!(",{object})"));
        }
        tpl.visit_with(self);
    }

    pub(super) fn delete(&mut self, deletion: &UnaryExpr) {
        let chain = deletion.arg.unwrap_parens();
        if !chain.is_opt_chain() || !self.lowers_chains() {
            return deletion.visit_children_with(self);
        }
        let start = Span::of(deletion).start;
        // A line break after the keyword must not end a `return` before it.
        self.edits.wrap(Span::of(deletion), "(", ")");
        self.edits.replace(Span::new(start, start + "delete".len() as u32), "");
        self.edits.wrap(self.stretch(chain), "delete ", "");
        self.chain(chain, "true", false);
    }
}
