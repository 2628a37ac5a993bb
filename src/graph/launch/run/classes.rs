//! Classes and object literals.

use swc_ecma_ast::*;

use super::Machine;
use super::doubt::Flow;
use super::heap::{Callable, Code, Elements, ObjectId, Property, Receiver};
use super::value::{Key, Value, key};
use crate::base::span::Span;
use crate::graph::EffectKind;

impl<'a> Machine<'a> {
    pub(super) fn property_name(&mut self, name: &'a PropName) -> Key {
        match name {
            PropName::Ident(name) => Some(name.sym.clone()),
            PropName::Str(text) => text.value.as_str().map(Into::into),
            PropName::Num(number) => Value::number(number.value).to_key(),
            PropName::Computed(computed) => self.computed_name(&computed.expr),
            PropName::BigInt(_) => None,
        }
    }

    fn method(&mut self, function: &'a Function, kind: MethodKind, home: ObjectId) -> Property {
        let method = Some(Value::Object(self.make_function(Code::Function(function), Some(home))));
        match kind {
            MethodKind::Method => Property { value: method, ..Property::default() },
            MethodKind::Getter => Property { getter: method, ..Property::default() },
            MethodKind::Setter => Property { setter: method, ..Property::default() },
        }
    }

    pub(super) fn object_literal(&mut self, literal: &'a ObjectLit) -> Value {
        self.task.origin = Span::of(literal);
        let object = self.make_plain();
        for member in &literal.props {
            let property = match member {
                PropOrSpread::Prop(property) => &**property,
                PropOrSpread::Spread(spread) => {
                    let source = self.evaluate(&spread.expr);
                    self.copy_properties(&Value::Object(object), &source);
                    continue;
                }
            };
            let (name, property) = match property {
                Prop::Shorthand(name) => (key(&name.sym), Property::of(self.read_name(name))),
                Prop::KeyValue(pair) => (self.property_name(&pair.key), Property::of(self.evaluate(&pair.value))),
                Prop::Method(it) => {
                    (self.property_name(&it.key), self.method(&it.function, MethodKind::Method, object))
                }
                Prop::Getter(it) => {
                    (self.property_name(&it.key), self.method(&it.function, MethodKind::Getter, object))
                }
                Prop::Setter(it) => {
                    (self.property_name(&it.key), self.method(&it.function, MethodKind::Setter, object))
                }
                Prop::Assign(_) => continue,
            };
            match property.value {
                Some(prototype) if name == key("__proto__") => self.set_prototype(object, prototype),
                _ => self.define(object, &name, property),
            }
        }
        Value::Object(object)
    }

    pub(super) fn copy_properties(&mut self, target: &Value, source: &Value) {
        let names = self.names(source, false);
        self.for_each_name(names, |machine, name| {
            let value = machine.get(source, name);
            machine.set(target, name, value);
        });
    }

    pub(super) fn class(&mut self, name: Option<&'a Ident>, class: &'a Class) -> Value {
        if is_decorated(class) {
            return self.effect(EffectKind::Unfollowed);
        }
        self.in_frame(self.task.frame, None, None, |machine| {
            let parent = class.super_class.as_ref().map(|parent| machine.evaluate(parent));
            let prototype = machine.make_plain();
            let constructor = machine.make_function(Code::Class(class), Some(prototype));
            machine.define(prototype, &key("constructor"), Property::hidden(Value::Object(constructor)));
            machine.define(constructor, &key("prototype"), Property::hidden(Value::Object(prototype)));
            if let Some(parent) = parent {
                machine.objects[prototype].prototype = machine.get(&parent, &key("prototype"));
                machine.objects[constructor].prototype = parent;
            }
            machine.declare_inner_name(name, class, constructor);
            machine.add_methods(class, constructor, prototype);
            let receiver =
                Receiver { this: Value::Object(constructor), home: Some(constructor), ..Receiver::default() };
            machine.in_frame(machine.task.frame, Some(Span::of(class)), Some(receiver), |inner| {
                inner.add_fields(class, true)
            });
            Value::Object(constructor)
        })
    }

    /// Inside a class, its name is a variable of its own.
    fn declare_inner_name(&mut self, name: Option<&Ident>, class: &Class, constructor: ObjectId) {
        let program = self.frame().program;
        let uses = program.parsed.scopes.references_in(Span::of(class)).iter();
        let mut bindings =
            uses.filter(|used| Some(&used.name) == name.map(|name| &name.sym)).filter_map(|used| used.binding);
        if let Some(binding) = bindings.find(|binding| Some(program.binding(*binding).span) == name.map(Span::of)) {
            self.frames[self.task.frame].variables.insert(binding, Value::Object(constructor));
        }
    }

    fn add_methods(&mut self, class: &'a Class, constructor: ObjectId, prototype: ObjectId) {
        for member in &class.body {
            let (name, function, kind, is_static) = match member {
                ClassMember::Method(it) => (self.property_name(&it.key), &it.function, it.kind, it.is_static),
                ClassMember::PrivateMethod(it) => (private_key(&it.key), &it.function, it.kind, it.is_static),
                ClassMember::AutoAccessor(_) => {
                    self.effect(EffectKind::Unfollowed);
                    continue;
                }
                _ => continue,
            };
            let home = if is_static { constructor } else { prototype };
            let method = self.method(function, kind, home);
            self.define(home, &name, Property { is_hidden: true, ..method });
        }
    }

    /// Gives `this` the static fields of `class`, or those of an instance.
    fn add_fields(&mut self, class: &'a Class, are_static: bool) {
        for member in &class.body {
            let (name, value) = match member {
                ClassMember::ClassProp(it) if it.is_static == are_static => (self.property_name(&it.key), &it.value),
                ClassMember::PrivateProp(it) if it.is_static == are_static => (private_key(&it.key), &it.value),
                // A computed name is worked out with the class, even that of an instance's field.
                ClassMember::ClassProp(it) if are_static => {
                    self.property_name(&it.key);
                    continue;
                }
                ClassMember::StaticBlock(block) if are_static => {
                    self.run_block(&block.body.stmts);
                    continue;
                }
                _ => continue,
            };
            let value = value.as_ref().map(|value| self.evaluate(value)).unwrap_or_default();
            let this = self.receiver().this.clone();
            self.set(&this, &name, value);
        }
    }

    pub(super) fn run_constructor(&mut self, class: &'a Class) -> Flow {
        let arguments = self.receiver().arguments.clone();
        let written = class.body.iter().find_map(ClassMember::as_constructor);
        match (&class.super_class, written) {
            (None, _) => self.add_fields(class, false),
            (Some(_), None) => _ = self.call_super(&arguments),
            (Some(_), Some(_)) => {}
        }
        let Some(Constructor { params, body: Some(body), .. }) = written else { return Flow::Next };
        self.run_body(params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat)), &arguments, &body.stmts)
    }

    pub(super) fn call_super(&mut self, arguments: &Elements) -> Value {
        let receiver = Receiver { arguments: arguments.clone(), arguments_object: None, ..self.receiver().clone() };
        let Value::Object(constructor) = receiver.function else { return self.effect(EffectKind::Unfollowed) };
        let parent = self.objects[constructor].prototype.clone();
        let this = self.call_each_choice(&parent, |machine, parent| machine.initialise(parent, receiver.clone()));
        if this != receiver.this {
            // The parent has made an object of its own, which the rest of the constructor works on.
            return self.effect(EffectKind::Unfollowed);
        }
        if let Some(Callable::Code { code: Code::Class(class), .. }) = self.objects[constructor].callable {
            self.add_fields(class, false);
        }
        this
    }

    pub(super) fn get_of_super(&mut self, property: &'a SuperProp) -> Value {
        let name = match property {
            SuperProp::Ident(name) => key(&name.sym),
            SuperProp::Computed(computed) => self.computed_name(&computed.expr),
        };
        let Receiver { this, home, .. } = self.receiver().clone();
        let parent = home.map_or(Value::Anything, |home| self.objects[home].prototype.clone());
        self.get_for(&parent, &name, Some(&this), 1)
    }
}

fn is_decorated(class: &Class) -> bool {
    let has_decorator = |member: &ClassMember| match member {
        ClassMember::Method(method) => !method.function.decorators.is_empty(),
        ClassMember::ClassProp(field) => !field.decorators.is_empty(),
        _ => false,
    };
    !class.decorators.is_empty() || class.body.iter().any(has_decorator)
}

/// Like a symbol, it is not listed.
pub fn private_key(name: &PrivateName) -> Key {
    Some(format!("@@#{}", name.name).into())
}
