//! Arrays, maps and sets.

use super::super::Machine;
use super::super::heap::{Elements, ObjectId};
use super::super::value::{Key, Value, key};
use crate::graph::EffectKind;

pub const METHODS: &str = "concat entries every fill filter find findIndex forEach includes indexOf join keys lastIndexOf map \
                           pop push reduce reduceRight reverse shift slice some sort splice unshift values @@Symbol.iterator";

pub const COLLECTION_METHODS: &str = "add clear delete entries forEach get has keys set values";

impl Machine<'_> {
    /// The values that `for … of` gives.
    pub(in super::super) fn iterate(&mut self, list: &Value) -> Elements {
        let has_own_iterator =
            |choice: &Value| matches!(choice, Value::Object(object) if self.objects[*object].elements.is_none());
        if list.choices().iter().any(has_own_iterator) {
            return Elements::some_of(Some(self.effect(EffectKind::Unfollowed)));
        }
        self.array_like(list)
    }

    /// The values that `apply` takes.
    pub(super) fn array_like(&mut self, list: &Value) -> Elements {
        let lists: Vec<_> = list.choices().iter().map(|choice| self.elements_of(choice)).collect();
        self.spend(lists.iter().map(|list| list.known.len()).sum());
        match <[_; 1]>::try_from(lists) {
            Ok([only]) => only,
            Err(lists) => Elements::some_of(Value::any_of(lists.iter().filter_map(Elements::any))),
        }
    }

    fn elements_of(&mut self, list: &Value) -> Elements {
        match list {
            Value::Undefined | Value::Null => Elements::default(),
            Value::Object(object) if self.is_open(*object) => Elements::some_of(Some(Value::Anything)),
            Value::Object(object) if let Some(elements) = &self.objects[*object].elements => elements.clone(),
            other => Elements::some_of(Some(self.get(other, &None))),
        }
    }

    pub(in super::super) fn set_element(&mut self, array: ObjectId, name: &Key, value: Value) {
        let birth = self.objects[array].birth;
        self.note_write(birth, None);
        let is_sure = !self.task.doubt.covers(birth);
        let index = name.as_ref().and_then(|name| name.parse::<usize>().ok());
        let mut elements = self.objects[array].elements.take().unwrap_or_default();
        match index {
            Some(index) if index < elements.known.len() => {
                elements.known[index] =
                    if is_sure { value } else { self.widened(birth, Some(&elements.known[index]), &value) };
            }
            Some(index) if is_sure && index == elements.known.len() && elements.others.is_none() => {
                elements.known.push(value)
            }
            _ => elements = Elements::some_of(Some(self.widened(birth, elements.any().as_ref(), &value))),
        }
        self.objects[array].elements = Some(elements);
    }

    /// Adds `added` to `list`. Unless that is `at_end`, the order of its elements is no longer known.
    fn change_list(&mut self, list: &Value, added: Elements, at_end: bool) {
        self.for_each_choice(list, |machine, choice| {
            let Value::Object(array) = *choice else {
                machine.write_to_unknown(choice, &None, &added.any().unwrap_or_default());
                return None;
            };
            let birth = machine.objects[array].birth;
            machine.note_write(birth, None);
            let mut elements = machine.objects[array].elements.take().unwrap_or_default();
            if !at_end {
                if !elements.known.is_empty() {
                    machine.note_change(birth);
                }
                elements = Elements::some_of(elements.any());
            }
            match added.any() {
                Some(_) if at_end && !machine.task.doubt.covers(birth) => elements.append(added.clone()),
                Some(any) => elements.others = Some(machine.widened(birth, elements.others.as_ref(), &any)),
                None => {}
            }
            machine.objects[array].elements = Some(elements);
            None
        });
    }

    pub(super) fn call_array_function(&mut self, name: &str, arguments: &Elements) -> Value {
        let first = arguments.get(0);
        match name {
            "isArray" => Value::from_answer(self.is_array(&first)),
            "from" => {
                let is_iterable = self.get(&first, &key("@@Symbol.iterator")) != Value::Undefined;
                let elements = if is_iterable { self.iterate(&first) } else { self.array_like(&first) };
                let array = self.make_array(elements);
                match arguments.get(1) {
                    Value::Undefined => array,
                    _ => self.call_array_method("map", &array, &arguments.from(1)),
                }
            }
            "" if arguments.known.len() == 1 => self.make_array(Elements::some_of(Some(first.or(&Value::Undefined)))),
            _ => self.make_array(arguments.clone()),
        }
    }

    fn is_array(&self, value: &Value) -> Option<bool> {
        value.agreed(|choice| match choice {
            Value::Object(object) if self.objects[*object].prototype == Value::builtin("Array.prototype") => Some(true),
            Value::Object(object) if self.objects[*object].prototype == Value::builtin("Object.prototype") => {
                Some(false)
            }
            Value::Object(object) => self.objects[*object].elements.is_none().then_some(false),
            Value::Data | Value::Anything => None,
            _ => Some(false),
        })
    }

    pub(super) fn call_array_method(&mut self, name: &str, this: &Value, arguments: &Elements) -> Value {
        if name == "push" {
            self.change_list(this, arguments.clone(), true);
            return Value::Primitive;
        }
        let mut elements = self.array_like(this);
        let any = elements.any();
        let first = arguments.get(0);
        match name {
            "pop" | "shift" | "unshift" | "splice" | "fill" | "reverse" | "sort" => {
                if name == "sort" {
                    self.call_back(arguments, &any.clone().unwrap_or_default());
                }
                let added = match name {
                    "unshift" | "fill" => arguments.clone(),
                    _ => arguments.from(2),
                };
                self.change_list(this, added, false);
                match name {
                    "pop" | "shift" => any.unwrap_or_default().or(&Value::Undefined),
                    "unshift" => Value::Primitive,
                    "splice" => self.make_array(Elements::some_of(any)),
                    _ => this.clone(),
                }
            }
            "slice" => match (first, arguments.get(1)) {
                (Value::Undefined, Value::Undefined) => self.make_array(elements),
                (Value::Number(start), Value::Undefined) if start >= 0.0 => {
                    self.make_array(elements.from(start as usize))
                }
                _ => self.make_array(Elements::some_of(any)),
            },
            "concat" => {
                arguments.known.iter().for_each(|more| elements.append(self.flattened(more)));
                elements
                    .append(Elements::some_of(arguments.others.as_ref().and_then(|more| self.flattened(more).any())));
                self.make_array(elements)
            }
            "indexOf" | "includes" if arguments.known.len() == 1 => match (index_of(&elements, &first), name) {
                (Some(index), "indexOf") => Value::Number(index.map_or(-1.0, |index| index as f64)),
                (index, _) => Value::from_answer(index.map(|index| index.is_some())),
            },
            "indexOf" | "includes" | "lastIndexOf" => Value::Primitive,
            "join" => {
                elements.known.iter().chain(&elements.others).for_each(|element| self.convert(element));
                Value::Primitive
            }
            "reduce" | "reduceRight" => self.reduce(this, elements, name == "reduce", arguments),
            "forEach" | "map" | "filter" | "find" | "findIndex" | "some" | "every" => {
                self.visit(name, this, elements, arguments)
            }
            // An iterator, of which nothing is known but that it was made.
            _ => Value::Anything,
        }
    }

    /// What `concat` adds for `value`.
    fn flattened(&mut self, value: &Value) -> Elements {
        match self.is_array(value) {
            Some(true) => self.array_like(value),
            Some(false) => Elements::exactly([value.clone()]),
            None => Elements::some_of(Value::any_of(self.array_like(value).any().into_iter().chain([value.clone()]))),
        }
    }

    fn visit(&mut self, name: &str, this: &Value, elements: Elements, arguments: &Elements) -> Value {
        let [callback, receiver] = [0, 1].map(|index| arguments.get(index));
        let run = |machine: &mut Self, value: &Value, index| {
            let result = machine.call(&callback, &receiver, &Elements::exactly([value.clone(), index, this.clone()]));
            match (name, result.is_truthy()) {
                ("map", _) => Elements::exactly([result]),
                (_, Some(is_kept)) => Elements::exactly(is_kept.then(|| value.clone())),
                (_, None) => Elements::some_of(Some(value.clone())),
            }
        };
        let visits_all = matches!(name, "forEach" | "map" | "filter");
        let mut results = Elements::default();
        for (index, value) in elements.known.iter().enumerate() {
            results.append(self.surely_if(visits_all, |machine| run(machine, value, Value::Number(index as f64))));
        }
        if let Some(others) = &elements.others {
            self.repeat(|machine| results.append(Elements::some_of(run(machine, others, Value::Primitive).any())));
        }
        match name {
            "map" | "filter" => self.make_array(results),
            "find" => results.any().unwrap_or_default().or(&Value::Undefined),
            _ => Value::Primitive,
        }
    }

    fn reduce(&mut self, this: &Value, elements: Elements, is_in_order: bool, arguments: &Elements) -> Value {
        let callback = arguments.get(0);
        let has_start = arguments.known.len() > 1;
        let mut total = if has_start { arguments.get(1) } else { elements.any().unwrap_or_default() };
        let Elements { known, others } =
            if has_start && is_in_order { elements } else { Elements::some_of(elements.any()) };
        let run = |machine: &mut Self, total: &Value, value: &Value, index| {
            machine.call(
                &callback,
                &Value::Anything,
                &Elements::exactly([total.clone(), value.clone(), index, this.clone()]),
            )
        };
        for (index, value) in known.iter().enumerate() {
            total = run(self, &total, value, Value::Number(index as f64));
        }
        if let Some(others) = others {
            let birth = self.birth();
            self.repeat(|machine| {
                let next = run(machine, &total, &others, Value::Primitive);
                total = machine.widened(birth, Some(&total), &next);
            });
        }
        total
    }

    /// The members of a new map or set. A map's are its entries.
    pub(super) fn members_of_new(&mut self, given: &Value) -> Elements {
        Elements::some_of(self.iterate(given).any())
    }

    pub(super) fn call_collection_method(&mut self, name: &str, this: &Value, arguments: &Elements) -> Value {
        let member = self.array_like(this).any();
        match name {
            "add" | "set" | "delete" | "clear" => {
                let added = match name {
                    "add" => Some(arguments.get(0)),
                    "set" => Some(self.make_array(arguments.clone())),
                    _ => None,
                };
                self.change_list(this, Elements::some_of(added), false);
                this.clone()
            }
            "has" => Value::from_answer(member.is_none().then_some(false)),
            "get" => self.get(&member.unwrap_or_default(), &key("1")).or(&Value::Undefined),
            _ => {
                // It may be a member of a set, or either half of an entry.
                let half = member.as_ref().and_then(|entry| self.array_like(entry).any());
                let any = Value::any_of(member.into_iter().chain(half));
                if let (Some(any), "forEach") = (&any, name) {
                    self.call_back(arguments, any);
                }
                if name == "forEach" { Value::Undefined } else { Value::Anything }
            }
        }
    }
}

/// `None` if it is not known; `Some(None)` if `value` is not there.
fn index_of(elements: &Elements, value: &Value) -> Option<Option<usize>> {
    for (index, element) in elements.known.iter().enumerate() {
        if element.is_identical_to(value)? {
            return Some(Some(index));
        }
    }
    elements.others.is_none().then_some(None)
}
