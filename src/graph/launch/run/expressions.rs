//! Expressions, but for operators.

use swc_ecma_ast::*;

use super::Machine;
use super::classes::private_key;
use super::heap::{Code, Elements};
use super::value::{Key, Value, add, key};
use crate::base::span::Span;
use crate::graph::EffectKind;

impl<'a> Machine<'a> {
    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Value {
        self.step(Value::Anything, |machine| machine.evaluate_step(expr))
    }

    fn evaluate_step(&mut self, expr: &'a Expr) -> Value {
        match expr {
            Expr::Lit(literal) => self.literal(literal),
            Expr::Ident(name) => self.read_name(name),
            Expr::This(_) => self.receiver().this.clone(),
            Expr::Paren(inner) => self.evaluate(&inner.expr),
            Expr::Seq(sequence) => sequence.exprs.iter().fold(Value::Undefined, |_, next| self.evaluate(next)),
            Expr::Array(array) => {
                let elements = self.list(array.elems.iter().map(Option::as_ref));
                self.task.origin = Span::of(array);
                self.make_array(elements)
            }
            Expr::Object(object) => self.object_literal(object),
            Expr::Fn(FnExpr { ident, function }) => {
                self.with_own_name(ident.as_ref(), |machine| machine.make_function(Code::Function(function), None))
            }
            Expr::Arrow(arrow) => Value::Object(self.make_function(Code::Arrow(arrow), None)),
            Expr::Class(ClassExpr { ident, class }) => self.class(ident.as_ref(), class),
            Expr::Tpl(template) => self.template(template),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Update(update) => self.update(update),
            Expr::Bin(binary) => self.binary(binary),
            Expr::Assign(assignment) => self.assign(assignment),
            Expr::Cond(choice) => match self.evaluate(&choice.test).is_truthy() {
                Some(is_true) => self.evaluate(if is_true { &choice.cons } else { &choice.alt }),
                None => self.maybe(|it| it.evaluate(&choice.cons)).or(&self.maybe(|it| it.evaluate(&choice.alt))),
            },
            Expr::Member(member) => {
                let place = self.member_place(member);
                self.read_place(&place)
            }
            Expr::SuperProp(member) => self.get_of_super(&member.prop),
            Expr::Call(call) => self.call_expression(call),
            Expr::New(new) => {
                let callee = self.evaluate(&new.callee);
                let arguments = self.list(new.args.iter().flatten().map(Some));
                self.arrive_at(Span::of(new));
                self.construct(&callee, &arguments, None)
            }
            Expr::OptChain(chain) => self.optional_chain(chain),
            Expr::MetaProp(meta) if meta.kind == MetaPropKind::NewTarget => self.receiver().new_target.clone(),
            Expr::MetaProp(_) => Value::Data,
            // What follows runs after the launch, but it is set going by it.
            Expr::Await(waiting) => {
                self.evaluate(&waiting.arg);
                Value::Anything
            }
            Expr::TaggedTpl(tagged) => {
                let tag = self.evaluate(&tagged.tag);
                let values: Vec<_> = tagged.tpl.exprs.iter().map(|value| self.evaluate(value)).collect();
                self.call(&tag, &Value::Anything, &Elements::exactly([Value::Data].into_iter().chain(values)))
            }
            Expr::PrivateName(_) => Value::Primitive,
            _ => self.effect(EffectKind::Unfollowed),
        }
    }

    fn literal(&mut self, literal: &Lit) -> Value {
        match literal {
            Lit::Str(text) => text.value.as_atom().map_or(Value::Primitive, |text| Value::Text(text.clone())),
            Lit::Bool(flag) => Value::Bool(flag.value),
            Lit::Null(_) => Value::Null,
            Lit::Num(number) => Value::number(number.value),
            Lit::Regex(regex) => self.make_regex(regex),
            _ => Value::Primitive,
        }
    }

    fn template(&mut self, template: &'a Tpl) -> Value {
        let mut text = Value::text("");
        for (index, quasi) in template.quasis.iter().enumerate() {
            let written =
                quasi.cooked.as_ref().and_then(|cooked| cooked.as_str()).map_or(Value::Primitive, Value::text);
            text = add(&text, &written);
            if let Some(value) = template.exprs.get(index) {
                let value = self.evaluate(value);
                self.convert(&value);
                text = add(&text, &value);
            }
        }
        text
    }

    /// The values of arguments, or of an array with holes.
    fn list(&mut self, items: impl Iterator<Item = Option<&'a ExprOrSpread>>) -> Elements {
        let mut list = Elements::default();
        for item in items {
            let value = item.map(|item| self.evaluate(&item.expr)).unwrap_or_default();
            let is_spread = item.is_some_and(|item| item.spread.is_some());
            list.append(if is_spread { self.iterate(&value) } else { Elements::exactly([value]) });
        }
        list
    }

    pub(super) fn member_name(&mut self, property: &'a MemberProp) -> Key {
        match property {
            MemberProp::Ident(name) => key(&name.sym),
            MemberProp::PrivateName(name) => private_key(name),
            MemberProp::Computed(computed) => self.computed_name(&computed.expr),
        }
    }

    pub(super) fn computed_name(&mut self, name: &'a Expr) -> Key {
        let name = self.evaluate(name);
        self.convert(&name);
        name.to_key()
    }

    fn call_expression(&mut self, call: &'a CallExpr) -> Value {
        self.arrive_at(Span::of(call));
        match &call.callee {
            Callee::Expr(_) if self.push_chunk(call) => Value::Primitive,
            Callee::Expr(callee) => self.call_written(callee, &call.args, Span::of(call)),
            Callee::Super(_) => {
                let arguments = self.list(call.args.iter().map(Some));
                self.call_super(&arguments)
            }
            // It starts a download, and the module that comes is not followed.
            Callee::Import(_) => self.effect(EffectKind::Call),
        }
    }

    fn call_written(&mut self, callee: &'a Expr, arguments: &'a [ExprOrSpread], span: Span) -> Value {
        let callee = callee.unwrap_parens();
        let member = callee.as_member().or_else(|| callee.as_opt_chain()?.base.as_member());
        let method = member.map(|member| (self.evaluate(&member.obj), self.member_name(&member.prop)));
        let function = if method.is_none() { self.evaluate(callee) } else { Value::Undefined };
        let arguments = self.list(arguments.iter().map(Some));
        self.arrive_at(span);
        match method {
            Some((target, name)) => self.call_method(&target, &name, &arguments),
            None if callee.is_super_prop() => {
                let this = self.receiver().this.clone();
                self.call(&function, &this, &arguments)
            }
            // In sloppy code it is the global object.
            None => self.call(&function, &Value::Anything, &arguments),
        }
    }

    /// To read or call `undefined` does nothing here, so only the doubt is left to add.
    fn optional_chain(&mut self, chain: &'a OptChainExpr) -> Value {
        let value = self.maybe(|machine| match &*chain.base {
            OptChainBase::Member(member) => {
                let place = machine.member_place(member);
                machine.read_place(&place)
            }
            OptChainBase::Call(call) => machine.call_written(&call.callee, &call.args, Span::of(chain)),
        });
        value.or(&Value::Undefined)
    }
}
