//! The functions of `Object` and `Reflect`.

use swc_atoms::Atom;

use super::super::Machine;
use super::super::heap::{Elements, Property};
use super::super::value::{Key, Value, key};
use crate::graph::EffectKind;

pub const STATICS: &str = "assign create defineProperties defineProperty entries freeze getOwnPropertyDescriptor \
                           getOwnPropertyDescriptors getOwnPropertyNames getOwnPropertySymbols getPrototypeOf is isExtensible \
                           isFrozen keys preventExtensions seal setPrototypeOf values";

impl Machine<'_> {
    pub(super) fn call_object_function(&mut self, name: &str, arguments: &Elements) -> Value {
        let [target, second, third] = [0, 1, 2].map(|index| arguments.get(index));
        match name {
            "" => {
                return self.first_or(target, |it| it.is_nullish().map(|is| !is), |it| Value::Object(it.make_plain()));
            }
            "keys" | "getOwnPropertyNames" | "ownKeys" => {
                let names = self.names(&target, name != "keys").to_elements();
                return self.make_array(names);
            }
            "getOwnPropertySymbols" => return self.symbols_of(&target),
            "values" | "entries" => return self.list_values(&target, name == "entries"),
            "getOwnPropertyDescriptor" => return self.describe(&target, &second.to_key()),
            "getOwnPropertyDescriptors" => return self.describe_all(&target),
            "getPrototypeOf" => return self.get(&target, &key("__proto__")),
            "get" => return self.get(&target, &second.to_key()),
            "is" | "isExtensible" | "isFrozen" | "has" => return Value::Primitive,
            "create" => {
                let object = Value::Object(self.make(target));
                self.define_all(&object, &second);
                return object;
            }
            "assign" => {
                let Elements { known, others } = arguments.from(1);
                known.iter().for_each(|source| self.copy_properties(&target, source));
                if let Some(sources) = others {
                    self.repeat(|machine| machine.copy_properties(&target, &sources));
                }
            }
            "set" => self.set(&target, &second.to_key(), third),
            "setPrototypeOf" => self.set(&target, &key("__proto__"), second),
            "defineProperty" => self.define_described(&target, &second.to_key(), &third),
            "defineProperties" => self.define_all(&target, &second),
            "freeze" | "seal" | "preventExtensions" => target.choices().iter().for_each(|choice| self.freeze(choice)),
            _ => return self.effect(EffectKind::Call),
        }
        target
    }

    pub(super) fn call_object_method(&mut self, name: &str, this: &Value, arguments: &Elements) -> Value {
        match name {
            "hasOwnProperty" => Value::from_answer(self.has_own(this, &arguments.get(0).to_key())),
            "valueOf" => this.clone(),
            "toString" => {
                let tags = this.choices().iter().map(|choice| self.tag_of(choice));
                Value::any_of(
                    tags.map(|tag| tag.map_or(Value::Primitive, |tag| Value::text(&format!("[object {tag}]")))),
                )
                .unwrap_or_default()
            }
            _ => Value::Primitive,
        }
    }

    /// Libraries tell an array from an object by this.
    fn tag_of(&self, value: &Value) -> Option<&str> {
        Some(match value {
            Value::Undefined => "Undefined",
            Value::Null => "Null",
            Value::Bool(_) => "Boolean",
            Value::Number(_) => "Number",
            Value::Text(_) => "String",
            Value::Object(object) => {
                let object = &self.objects[*object];
                let Value::Builtin(prototype) = &object.prototype else { return None };
                let is_arguments = object.elements.is_some() && prototype == "Object.prototype";
                let has_own_tag = is_arguments || object.properties.contains_key(&Atom::from("@@Symbol.toStringTag"));
                prototype
                    .strip_suffix(".prototype")
                    .filter(|class| matches!(*class, "Object" | "Array") && !has_own_tag)?
            }
            _ => return None,
        })
    }

    fn freeze(&mut self, target: &Value) {
        let Value::Object(object) = *target else { return self.write_to_unknown(target, &None, &Value::Undefined) };
        self.note_write(self.objects[object].birth, None);
        self.objects[object].is_frozen = true;
    }

    fn symbols_of(&mut self, target: &Value) -> Value {
        let objects = target.choices().iter().filter_map(|choice| match choice {
            Value::Object(object) => Some(&self.objects[*object]),
            _ => None,
        });
        let names = objects.flat_map(|object| object.properties.keys()).filter_map(|name| name.strip_prefix("@@"));
        let symbols = Value::any_of(names.filter(|name| name.starts_with("Symbol.")).map(Value::builtin));
        self.make_array(Elements::some_of(symbols))
    }

    fn list_values(&mut self, target: &Value, with_names: bool) -> Value {
        let Elements { known, others } = self.names(target, false).to_elements();
        let mut item = |name: Value| {
            let value = self.get(target, &name.to_key());
            if with_names { self.make_array(Elements::exactly([name, value])) } else { value }
        };
        let items = Elements { known: known.into_iter().map(&mut item).collect(), others: others.map(item) };
        self.make_array(items)
    }

    fn describe(&mut self, target: &Value, name: &Key) -> Value {
        let own = match (target, name) {
            (Value::Object(object), Some(name)) if !self.is_open(*object) && self.objects[*object].strays.is_none() => {
                self.objects[*object].properties.get(name).cloned()
            }
            _ => None,
        };
        let is_there = self.has_own(target, name);
        if is_there == Some(false) {
            return Value::Undefined;
        }
        let is_enumerable = Value::from_answer(own.as_ref().map(|property| !property.is_hidden));
        let Property { value, getter, setter, .. } = own.unwrap_or_else(|| Property::of(self.get(target, name)));
        let descriptor = self.make_plain();
        let writable = value.is_some().then_some(Value::Primitive);
        let fields = [
            ("value", value),
            ("writable", writable),
            ("get", getter),
            ("set", setter),
            ("enumerable", Some(is_enumerable)),
            ("configurable", Some(Value::Primitive)),
        ];
        for (field, value) in fields.into_iter().filter_map(|(field, value)| Some((field, value?))) {
            self.define(descriptor, &key(field), Property::of(value));
        }
        let descriptor = Value::Object(descriptor);
        if is_there == Some(true) { descriptor } else { descriptor.or(&Value::Undefined) }
    }

    fn describe_all(&mut self, target: &Value) -> Value {
        let all = Value::Object(self.make_plain());
        let names = self.names(target, true);
        self.for_each_name(names, |machine, name| {
            let descriptor = machine.describe(target, name);
            machine.set(&all, name, descriptor);
        });
        all
    }

    fn define_all(&mut self, target: &Value, descriptors: &Value) {
        let names = self.names(descriptors, false);
        self.for_each_name(names, |machine, name| {
            let descriptor = machine.get(descriptors, name);
            machine.define_described(target, name, &descriptor);
        });
    }

    fn define_described(&mut self, target: &Value, name: &Key, descriptor: &Value) {
        let [value, getter, setter, enumerable] =
            ["value", "get", "set", "enumerable"].map(|field| self.get(descriptor, &key(field)));
        let [getter, setter] = [getter, setter].map(|accessor| accessor.narrowed(|it| it.is_nullish().map(|is| !is)));
        let is_accessor = getter.is_some() || setter.is_some();
        // With neither, only the attributes change, as in `{ writable: false }`.
        let has_value = self.has(descriptor, &key("value")) != Some(false);
        let property = Property {
            value: (has_value && (!is_accessor || value != Value::Undefined)).then(|| value.clone()),
            getter,
            setter,
            is_hidden: enumerable.is_truthy() == Some(false),
            may_be_absent: false,
        };
        self.for_each_choice(target, |machine, choice| {
            match choice {
                Value::Object(object) if has_value || is_accessor => machine.define(*object, name, property.clone()),
                Value::Object(object) => machine.note_write(machine.objects[*object].birth, None),
                other => machine.write_to_unknown(other, name, if is_accessor { &Value::Anything } else { &value }),
            }
            None
        });
    }
}
