//! Operators. Most give a primitive that is not worth knowing; those are worked out that choose branches and name keys.

use swc_ecma_ast::*;

use super::Machine;
use super::builtins;
use super::patterns::{Place, Purpose};
use super::value::{Value, add};
use crate::base::span::Span;
use crate::host::api;
use crate::syntax::js::paths::member_name;

impl<'a> Machine<'a> {
    pub(super) fn type_of(&self, value: &Value) -> Option<&'static str> {
        value.agreed(|choice| {
            Some(match choice {
                Value::Undefined => "undefined",
                Value::Bool(_) => "boolean",
                Value::Number(_) => "number",
                Value::Text(_) => "string",
                Value::Object(object) if self.objects[*object].callable.is_some() => "function",
                Value::Null | Value::Object(_) => "object",
                Value::Builtin(path) => builtins::type_of(path),
                _ => return None,
            })
        })
    }

    pub(super) fn unary(&mut self, unary: &'a UnaryExpr) -> Value {
        if unary.op == UnaryOp::Delete {
            let place = self.place_of(&unary.arg);
            self.arrive_at(Span::of(unary));
            match place {
                Place::Property(target, name) => self.delete(&target, &name),
                other => self.write_place(&other, Value::Undefined),
            }
            return Value::Primitive;
        }
        match (unary.op, self.evaluate(&unary.arg)) {
            (UnaryOp::Void, _) => Value::Undefined,
            (UnaryOp::Bang, value) => Value::from_answer(value.is_truthy().map(|is_truthy| !is_truthy)),
            (UnaryOp::TypeOf, value) => self.type_of(&value).map_or(Value::Primitive, Value::text),
            (UnaryOp::Minus, Value::Number(number)) => Value::Number(-number),
            (_, value) => {
                self.convert(&value);
                Value::Primitive
            }
        }
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpr) -> Value {
        let place = self.place_of(&update.arg);
        self.arrive_at(Span::of(update));
        let (old, new) = match self.read_place(&place) {
            Value::Number(old) if update.op == UpdateOp::PlusPlus => (Value::Number(old), Value::Number(old + 1.0)),
            Value::Number(old) => (Value::Number(old), Value::Number(old - 1.0)),
            _ => (Value::Primitive, Value::Primitive),
        };
        self.write_place(&place, new.clone());
        if update.prefix { new } else { old }
    }

    pub(super) fn binary(&mut self, binary: &'a BinExpr) -> Value {
        let left = self.evaluate(&binary.left);
        self.operate(binary.op, left, |machine| machine.evaluate(&binary.right))
    }

    pub(super) fn assign(&mut self, assignment: &'a AssignExpr) -> Value {
        let place = match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => Place::Name(name),
            // In sloppy code that also changes a parameter.
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) if member.obj.is_ident_ref_to("arguments") => {
                Place::Unknown
            }
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => self.member_place(member),
            AssignTarget::Simple(SimpleAssignTarget::Paren(inner)) => self.place_of(&inner.expr),
            _ => Place::Unknown,
        };
        let value = match assignment.op.to_update() {
            Some(operator) => {
                let old = self.read_place(&place);
                self.operate(operator, old, |machine| machine.evaluate(&assignment.right))
            }
            None => self.evaluate(&assignment.right),
        };
        self.arrive_at(Span::of(assignment));
        match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name))
                if is_query(&assignment.right) && self.fill_cache(name) => {}
            AssignTarget::Pat(AssignTargetPat::Array(pattern)) => self.bind_array(pattern, &value, Purpose::Assign),
            AssignTarget::Pat(AssignTargetPat::Object(pattern)) => self.bind_object(pattern, &value, Purpose::Assign),
            _ => self.write_place(&place, value.clone()),
        }
        value
    }

    /// `first` if it passes `is_kept`, and else `second`.
    pub(super) fn first_or(
        &mut self,
        first: Value,
        is_kept: impl Fn(&Value) -> Option<bool>,
        second: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match first.narrowed(&is_kept) {
            None => second(self),
            Some(_) if is_kept(&first) == Some(true) => first,
            Some(kept) => kept.or(&self.maybe(second)),
        }
    }

    fn operate(&mut self, operator: BinaryOp, left: Value, right: impl FnOnce(&mut Self) -> Value) -> Value {
        let not = |answer: Option<bool>| answer.map(|answer| !answer);
        match operator {
            BinaryOp::LogicalOr => return self.first_or(left, Value::is_truthy, right),
            BinaryOp::NullishCoalescing => return self.first_or(left, |value| not(value.is_nullish()), right),
            BinaryOp::LogicalAnd => {
                // If this is the result, it is falsy, and so no object.
                let left = if matches!(left, Value::Anything | Value::Data) { Value::Primitive } else { left };
                return self.first_or(left, |value| not(value.is_truthy()), right);
            }
            _ => {}
        }
        let right = right(self);
        let is_test_for_null = [&left, &right].iter().any(|operand| operand.is_nullish() == Some(true));
        if !is_test_for_null
            && !matches!(operator, BinaryOp::EqEqEq | BinaryOp::NotEqEq | BinaryOp::In | BinaryOp::InstanceOf)
        {
            self.convert(&left);
            self.convert(&right);
        }
        match (operator, &left, &right) {
            (BinaryOp::Add, ..) => add(&left, &right),
            (BinaryOp::EqEqEq, ..) => Value::from_answer(left.is_identical_to(&right)),
            (BinaryOp::NotEqEq, ..) => Value::from_answer(not(left.is_identical_to(&right))),
            (BinaryOp::EqEq, ..) => Value::from_answer(self.is_equal(&left, &right)),
            (BinaryOp::NotEq, ..) => Value::from_answer(not(self.is_equal(&left, &right))),
            (BinaryOp::In, ..) => Value::from_answer(self.has(&right, &left.to_key())),
            (BinaryOp::InstanceOf, ..) => Value::from_answer(self.is_instance(&left, &right)),
            // Minifiers write `typeof x < "u"`.
            (BinaryOp::Lt, Value::Text(one), Value::Text(other)) if one.is_ascii() => Value::Bool(one < other),
            (BinaryOp::Gt, Value::Text(one), Value::Text(other)) if one.is_ascii() => Value::Bool(one > other),
            (_, Value::Number(one), Value::Number(other)) => arithmetic(operator, *one, *other),
            _ => Value::Primitive,
        }
    }

    fn is_equal(&self, left: &Value, right: &Value) -> Option<bool> {
        if left.is_nullish() == Some(true) {
            right.is_nullish()
        } else if right.is_nullish() == Some(true) {
            left.is_nullish()
        } else if self.type_of(left)? == self.type_of(right)? {
            left.is_identical_to(right)
        } else {
            None
        }
    }

    fn is_instance(&mut self, value: &Value, constructor: &Value) -> Option<bool> {
        let wanted = self.get(constructor, &super::value::key("prototype"));
        let mut next = value;
        // The chain of prototypes cannot be longer than this without a circle.
        for _ in 0..self.objects.len() {
            next = match next {
                Value::Object(object) => &self.objects[*object].prototype,
                Value::Builtin(_) if matches!(wanted, Value::Object(_)) => return Some(false),
                other => return other.is_literal().then_some(false),
            };
            if next.is_identical_to(&wanted)? {
                return Some(true);
            }
        }
        None
    }
}

fn is_query(value: &Expr) -> bool {
    let method =
        value.as_call().filter(|call| call.args.is_empty()).and_then(|call| call.callee.as_expr()?.as_member());
    method.and_then(|method| member_name(&method.prop)).is_some_and(|name| api::QUERIES.contains(&name))
}

fn arithmetic(operator: BinaryOp, one: f64, other: f64) -> Value {
    match operator {
        BinaryOp::Sub => Value::number(one - other),
        BinaryOp::Mul => Value::number(one * other),
        BinaryOp::Mod => Value::number(one % other),
        BinaryOp::Lt => Value::Bool(one < other),
        BinaryOp::LtEq => Value::Bool(one <= other),
        BinaryOp::Gt => Value::Bool(one > other),
        BinaryOp::GtEq => Value::Bool(one >= other),
        _ => Value::Primitive,
    }
}
