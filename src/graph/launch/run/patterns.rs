//! The targets of declarations and assignments.

use swc_ecma_ast::*;

use super::Machine;
use super::heap::Elements;
use super::value::{Key, Value, key};
use crate::graph::EffectKind;

#[derive(Clone, Copy)]
pub enum Purpose {
    Declare,
    Assign,
}

/// Something that can be assigned to, with its object and its name worked out.
pub enum Place<'a> {
    Name(&'a Ident),
    Property(Value, Key),
    Unknown,
}

impl<'a> Machine<'a> {
    pub(super) fn place_of(&mut self, target: &'a Expr) -> Place<'a> {
        match target.unwrap_parens() {
            Expr::Ident(name) => Place::Name(name),
            Expr::Member(member) => self.member_place(member),
            _ => Place::Unknown,
        }
    }

    pub(super) fn member_place(&mut self, member: &'a MemberExpr) -> Place<'a> {
        Place::Property(self.evaluate(&member.obj), self.member_name(&member.prop))
    }

    pub(super) fn read_place(&mut self, place: &Place<'a>) -> Value {
        match place {
            Place::Name(name) => self.read_name(name),
            Place::Property(target, name) => self.get(target, name),
            Place::Unknown => Value::Anything,
        }
    }

    pub(super) fn write_place(&mut self, place: &Place<'a>, value: Value) {
        match place {
            Place::Name(name) => self.write_name(name, value),
            Place::Property(target, name) => self.set(target, name, value),
            Place::Unknown => _ = self.effect(EffectKind::Write),
        }
    }

    pub(super) fn bind(&mut self, pattern: &'a Pat, value: Value, purpose: Purpose) {
        match pattern {
            Pat::Ident(name) => self.bind_name(name, value, purpose),
            Pat::Array(array) => self.bind_array(array, &value, purpose),
            Pat::Object(object) => self.bind_object(object, &value, purpose),
            Pat::Assign(default) => {
                let value = self.with_default(value, &default.right);
                self.bind(&default.left, value, purpose);
            }
            Pat::Expr(target) => {
                let place = self.place_of(target);
                self.write_place(&place, value);
            }
            Pat::Rest(_) | Pat::Invalid(_) => _ = self.effect(EffectKind::Unfollowed),
        }
    }

    fn bind_name(&mut self, name: &Ident, value: Value, purpose: Purpose) {
        match purpose {
            Purpose::Declare => self.declare(name, value),
            Purpose::Assign => self.write_name(name, value),
        }
    }

    fn with_default(&mut self, value: Value, default: &'a Expr) -> Value {
        let is_given = |value: &Value| value.is_identical_to(&Value::Undefined).map(|is_undefined| !is_undefined);
        self.first_or(value, is_given, |machine| machine.evaluate(default))
    }

    pub(super) fn bind_array(&mut self, pattern: &'a ArrayPat, value: &Value, purpose: Purpose) {
        let elements = self.iterate(value);
        self.bind_list(pattern.elems.iter().map(Option::as_ref), &elements, purpose);
    }

    pub(super) fn bind_list(
        &mut self,
        patterns: impl Iterator<Item = Option<&'a Pat>>,
        values: &Elements,
        purpose: Purpose,
    ) {
        for (index, pattern) in patterns.enumerate() {
            match pattern {
                Some(Pat::Rest(rest)) => {
                    let others = self.make_array(values.from(index));
                    self.bind(&rest.arg, others, purpose);
                }
                Some(pattern) => self.bind(pattern, values.get(index), purpose),
                None => {}
            }
        }
    }

    pub(super) fn bind_object(&mut self, pattern: &'a ObjectPat, source: &Value, purpose: Purpose) {
        let mut taken = Vec::new();
        for property in &pattern.props {
            match property {
                ObjectPatProp::KeyValue(pair) => {
                    let name = self.property_name(&pair.key);
                    let value = self.get(source, &name);
                    self.bind(&pair.value, value, purpose);
                    taken.push(name);
                }
                ObjectPatProp::Assign(shorthand) => {
                    let name = key(&shorthand.key.sym);
                    let mut value = self.get(source, &name);
                    if let Some(default) = &shorthand.value {
                        value = self.with_default(value, default);
                    }
                    self.bind_name(&shorthand.key, value, purpose);
                    taken.push(name);
                }
                ObjectPatProp::Rest(rest) => {
                    let others = Value::Object(self.make_plain());
                    self.copy_properties(&others, source);
                    taken.iter().for_each(|name| self.delete(&others, name));
                    self.bind(&rest.arg, others, purpose);
                }
            }
        }
    }
}
