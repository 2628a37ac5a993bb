//! The globals of the language and of the host. What is not listed here may be absent, and may do anything.

mod arrays;
mod data;
mod objects;

use swc_atoms::Atom;

use super::Machine;
use super::heap::{Callable, Elements, Property, Receiver};
use super::value::{Key, Value, key};
use super::webpack;
use crate::graph::EffectKind;
use crate::host::api;

/// Those that only hold others, and cannot be called.
const NAMESPACES: &str = "globalThis Math JSON Reflect console wx";

/// Functions that return a primitive, or throw.
const CONVERTERS: &str = "String Number Boolean parseInt parseFloat isNaN isFinite escape unescape encodeURI decodeURI \
                          encodeURIComponent decodeURIComponent";

/// Constructors whose objects hold nothing but data.
const DATA_CLASSES: &str = "Date RegExp Error TypeError RangeError SyntaxError ReferenceError EvalError URIError ArrayBuffer \
                            DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array \
                            Float32Array Float64Array";

const COLLECTIONS: &str = "Map Set WeakMap WeakSet";

const OTHER_GLOBALS: &str = "Object Array Function Symbol Promise App Page Component Behavior getApp";

/// The static members that every client has, each after its owner.
const STATICS: [(&str, &str); 9] = [
    ("Object", objects::STATICS),
    ("Array", "isArray from of"),
    ("Reflect", "apply construct ownKeys get set has defineProperty getPrototypeOf"),
    ("JSON", "parse stringify"),
    ("Promise", "resolve reject all race"),
    ("Date", "now parse UTC"),
    ("String", "fromCharCode fromCodePoint"),
    ("Number", "isFinite isInteger isNaN isSafeInteger parseFloat parseInt"),
    ("Symbol", "for iterator toStringTag toPrimitive hasInstance species asyncIterator"),
];

/// The methods that every client has, each after its class.
const METHODS: [(&str, &str); 7] = [
    ("Object", "hasOwnProperty propertyIsEnumerable isPrototypeOf toString valueOf"),
    ("Function", "call apply bind"),
    ("Array", arrays::METHODS),
    ("Map", arrays::COLLECTION_METHODS),
    ("Promise", "then catch"),
    ("RegExp", "test exec"),
    ("String", data::STRING_METHODS),
];

/// Where a behavior has its `definitionFilter`.
const FILTER: &str = "@@filter";

/// Whether `name` is one of the words of `list`.
fn is_in(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

fn is_listed(table: &[(&str, &str)], owner: &str, name: &str) -> bool {
    table.iter().any(|(listed, names)| *listed == owner && is_in(names, name))
}

pub fn type_of(path: &str) -> &'static str {
    if is_in(NAMESPACES, path) || path.ends_with(".prototype") {
        "object"
    } else if path.starts_with("Symbol.") && path != "Symbol.for" {
        "symbol"
    } else {
        "function"
    }
}

impl Machine<'_> {
    pub(super) fn read_global(&mut self, name: &str) -> Value {
        let module = self.frame().module;
        match name {
            "undefined" => Value::Undefined,
            "NaN" | "Infinity" => Value::Primitive,
            "module" | "exports" => self.local(module, name),
            "arguments" => self.arguments_object(),
            "require" => self.make_callable(Callable::Bound {
                target: Value::builtin("require"),
                this: Value::Undefined,
                arguments: Elements::exactly([Value::Number(module as f64)]),
            }),
            _ if api::HIDDEN_GLOBALS.contains(&name) => Value::Undefined,
            _ => global(name),
        }
    }

    /// `heir` is the object that inherits from the built-in, if it is not read directly.
    pub(super) fn get_of_builtin(&mut self, path: &str, name: &Key, heir: Option<&Value>) -> Value {
        if let Some(member) = self.framework_member(name) {
            return member;
        }
        let Some(name) = name.as_deref() else {
            return match path.strip_suffix(".prototype") {
                Some("Object") => Value::Undefined,
                Some(class) if heir.is_some() && is_in(DATA_CLASSES, class) => Value::Data,
                _ => Value::Anything,
            };
        };
        match (path.strip_suffix(".prototype"), path, name) {
            (Some(class), ..) => inherited(class, name, heir.is_some()),
            (_, "globalThis", _) => global(name),
            (_, webpack::REQUIRE, "g") => Value::builtin("globalThis"),
            (_, webpack::REQUIRE, "p") => Value::Primitive,
            (_, "Math", _) if name.starts_with(char::is_uppercase) => Value::Primitive,
            (_, "Number", _) if name.starts_with(char::is_uppercase) => Value::Primitive,
            (_, "ArrayBuffer", "isView") => Value::builtin("Boolean"),
            (_, "wx", "env") => Value::Data,
            _ if is_listed(&STATICS, path, name) => Value::builtin(&format!("{path}.{name}")),
            (.., "call" | "apply" | "bind") => inherited("Function", name, true),
            (_, "Math" | "console" | webpack::REQUIRE, _) => Value::builtin(&format!("{path}.{name}")),
            (.., "prototype") if !path.contains('.') => Value::builtin(&format!("{path}.prototype")),
            _ => Value::Anything,
        }
    }

    pub(super) fn call_builtin(&mut self, path: &str, receiver: &Receiver) -> Value {
        let Receiver { this, arguments, .. } = receiver;
        if let Some((class, name)) = path.split_once(".prototype.") {
            return self.call_builtin_method(class, name, this, arguments);
        }
        let [first, second, third] = [0, 1, 2].map(|index| arguments.get(index));
        match path.split_once('.').unwrap_or((path, "")) {
            ("Object" | "Array" | "Reflect" | "Function" | "Promise", "")
                if receiver.new_target != Value::Undefined && receiver.new_target != Value::builtin(path) =>
            {
                self.effect(EffectKind::Unfollowed)
            }
            ("Object", name) => self.call_object_function(name, arguments),
            ("Array", name) => self.call_array_function(name, arguments),
            ("Reflect", "apply") => self.apply(&first, &second, &third),
            ("Reflect", "construct") => {
                let given = self.array_like(&second);
                self.construct(&first, &given, (third != Value::Undefined).then_some(&third))
            }
            ("Reflect", name) => self.call_object_function(name, arguments),
            (webpack::REQUIRE, name) => self.call_webpack(name, arguments),
            ("require", _) => match (first, third) {
                (Value::Number(caller), Value::Undefined) => self.require(caller as usize, &second),
                _ => self.effect(EffectKind::Call),
            },
            ("Function", "") if first == Value::text("return this") => {
                self.make_callable(Callable::Constant(Value::builtin("globalThis")))
            }
            ("Symbol", "") => Value::builtin(&format!("Symbol.#{}", self.birth().time)),
            ("Symbol", "for") => {
                first.spelled().map_or(Value::Primitive, |name| Value::builtin(&format!("Symbol.for {name}")))
            }
            ("Promise", name) => {
                let settle = self.make_callable(Callable::Constant(Value::Undefined));
                if name.is_empty() {
                    self.call(&first, &Value::Anything, &Elements::some_of(Some(settle)));
                }
                self.make_promise()
            }
            ("JSON", _) => {
                self.serialise(&first);
                self.call_on_data(&Value::Data, Some("parse"), &arguments.from(1))
            }
            ("Math" | "console" | "Date" | "String" | "Number", name) if !name.is_empty() => Value::Primitive,
            ("App" | "Page" | "Component", _) => {
                self.run_definition_filters(&first);
                self.register()
            }
            ("Behavior", _) => {
                self.run_definition_filters(&first);
                let behavior = self.make_plain();
                let filter = self.get(&first, &key("definitionFilter"));
                self.define(behavior, &key(FILTER), Property::of(filter));
                Value::Object(behavior)
            }
            ("getApp", _) => Value::Anything,
            ("String", "") if let Some(text) = first.spelled() => Value::Text(text),
            (name, "") if is_in(CONVERTERS, name) => {
                self.convert(&first);
                Value::Primitive
            }
            (name, "") if is_in(DATA_CLASSES, name) => self.make_instance(name, receiver, None),
            (name, "") if is_in(COLLECTIONS, name) => {
                let members = self.members_of_new(&first);
                self.make_instance(name, receiver, Some(members))
            }
            _ => self.effect(EffectKind::Call),
        }
    }

    fn call_builtin_method(&mut self, class: &str, name: &str, this: &Value, arguments: &Elements) -> Value {
        match (class, name) {
            ("Object", _) => self.call_object_method(name, this, arguments),
            ("Function", "call") => self.call(this, &arguments.get(0), &arguments.from(1)),
            ("Function", "apply") => self.apply(this, &arguments.get(0), &arguments.get(1)),
            ("Function", _) => self.make_callable(Callable::Bound {
                target: this.clone(),
                this: arguments.get(0),
                arguments: arguments.from(1),
            }),
            ("Array", _) => self.call_array_method(name, this, arguments),
            ("Map", _) => self.call_collection_method(name, this, arguments),
            ("Promise", _) => {
                self.call_back(arguments, &Value::Anything);
                self.make_promise()
            }
            _ => self.call_on_data(this, Some(name), arguments),
        }
    }

    fn apply(&mut self, function: &Value, this: &Value, list: &Value) -> Value {
        let arguments = self.array_like(list);
        self.call(function, this, &arguments)
    }

    fn make_instance(&mut self, class: &str, receiver: &Receiver, elements: Option<Elements>) -> Value {
        let instance = match (&receiver.new_target, &receiver.this) {
            (Value::Undefined, _) => self.make(Value::builtin(&format!("{class}.prototype"))),
            (_, Value::Object(this)) => *this,
            _ => return Value::Anything,
        };
        self.objects[instance].elements = elements;
        Value::Object(instance)
    }

    pub(super) fn make_promise(&mut self) -> Value {
        Value::Object(self.make(Value::builtin("Promise.prototype")))
    }

    /// The host hands a definition to the filter of each of its behaviors.
    fn run_definition_filters(&mut self, definition: &Value) {
        if !matches!(definition, Value::Object(_)) {
            return;
        }
        let behaviors = self.get(definition, &key("behaviors"));
        let Elements { known, others } = self.array_like(&behaviors);
        let behaviors = known.into_iter().chain(others).flat_map(|behavior| behavior.choices().to_vec());
        let filter_of = |behavior| match behavior {
            Value::Object(behavior) => self.objects[behavior].properties.get(&Atom::from(FILTER))?.value.clone(),
            _ => None,
        };
        for filter in behaviors.filter_map(filter_of).collect::<Vec<_>>() {
            let earlier_filters = self.make_array(Elements::default());
            self.maybe(|it| it.call(&filter, &Value::Null, &Elements::exactly([definition.clone(), earlier_filters])));
        }
    }

    /// A call of a method that is not known. Frameworks wrap `wx`, so its name is all that there is to go by.
    pub(super) fn call_host(&mut self, name: Option<&str>) -> Value {
        match name {
            Some(name) if api::QUERIES.contains(&name) || is_in(data::READING_METHODS, name) => Value::Data,
            Some(name) if api::HANDLES.contains(&name) => Value::Anything,
            Some(name) if api::STORAGE_READS.contains(&name) => self.effect(EffectKind::Storage),
            _ => self.effect(EffectKind::Call),
        }
    }
}

fn global(name: &str) -> Value {
    let is_known =
        [NAMESPACES, CONVERTERS, DATA_CLASSES, COLLECTIONS, OTHER_GLOBALS].iter().any(|list| is_in(list, name));
    if is_known { Value::builtin(name) } else { Value::Anything }
}

/// What the prototype of `class` has under `name`. To read it directly may be to test whether a polyfill is needed.
fn inherited(class: &str, name: &str, is_for_heir: bool) -> Value {
    let family = if is_in(COLLECTIONS, class) { "Map" } else { class };
    match name {
        "constructor" => Value::builtin(class),
        _ if is_listed(&METHODS, family, name) => Value::builtin(&format!("{family}.prototype.{name}")),
        _ if is_listed(&METHODS, "Object", name) => Value::builtin(&format!("Object.prototype.{name}")),
        _ if !is_for_heir => Value::Anything,
        "name" | "length" | "size" if family != "Object" => Value::Primitive,
        _ if is_in(DATA_CLASSES, class) => Value::Data,
        _ if matches!(class, "Object" | "Function") => Value::Undefined,
        _ => Value::Anything,
    }
}
