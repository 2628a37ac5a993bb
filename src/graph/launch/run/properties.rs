//! Reading, writing and listing the properties of objects.

use swc_atoms::Atom;

use super::Machine;
use super::heap::{Birth, Elements, ObjectId, Property};
use super::value::{Key, Value, key};
use crate::graph::EffectKind;

/// A cycle of prototypes cannot be made, but values in doubt can look like one.
const MOST_PROTOTYPES: usize = 32;

/// The names of an object's own properties.
#[derive(Default)]
pub struct Names {
    /// Each with whether it is sure to be there.
    pub known: Vec<(Atom, bool)>,
    pub has_others: bool,
}

impl Names {
    pub fn to_elements(&self) -> Elements {
        let sure = self.known.iter().take_while(|(_, is_sure)| *is_sure).map(|(name, _)| Value::Text(name.clone()));
        let mut names = Elements::exactly(sure);
        let unsure = self.known[names.known.len()..].iter().map(|(name, _)| Value::Text(name.clone()));
        names.others = Value::any_of(unsure.chain(self.has_others.then_some(Value::Primitive)));
        names
    }
}

impl Machine<'_> {
    pub(super) fn get(&mut self, target: &Value, name: &Key) -> Value {
        self.get_for(target, name, None, 0)
    }

    /// `this` is the object that inherits from `target`, through `height` prototypes.
    pub(super) fn get_for(&mut self, target: &Value, name: &Key, this: Option<&Value>, height: usize) -> Value {
        self.for_each_choice(target, |machine, choice| {
            Some(match choice {
                Value::Undefined | Value::Null => return this.map(|_| Value::Undefined),
                Value::Object(_) if height == MOST_PROTOTYPES => Value::Anything,
                Value::Object(object) => machine.get_of_object(*object, name, this.unwrap_or(choice), height),
                Value::Builtin(path) => machine.get_of_builtin(path, name, this),
                Value::Text(text) if *name == key("length") => Value::Number(text.encode_utf16().count() as f64),
                Value::Anything => machine.framework_member(name).unwrap_or(Value::Anything),
                _ => Value::Data,
            })
        })
        .unwrap_or_default()
    }

    fn get_of_object(&mut self, object: ObjectId, name: &Key, this: &Value, height: usize) -> Value {
        if let Some(found) = self.framework_member(name).or_else(|| self.get_special(object, name)) {
            return found;
        }
        let is_open = self.is_open(object);
        let properties = &self.objects[object].properties;
        let own: Vec<_> = match name {
            Some(name) => Vec::from_iter(properties.get(name).cloned()),
            None => properties.values().filter(|property| !property.is_hidden).cloned().collect(),
        };
        self.spend(own.len());
        let is_found = name.is_some() && own.iter().any(|property| !property.may_be_absent);
        let mut values = Vec::from_iter(self.objects[object].strays.clone());
        for Property { value, getter, .. } in own {
            values.extend(value.map(|value| self.as_it_may_be_now(object, name, value)));
            values.extend(
                getter.map(|getter| self.surely_if(is_found, |it| it.call(&getter, this, &Elements::default()))),
            );
        }
        if !is_found {
            let prototype = self.objects[object].prototype.clone();
            let inherited = self.get_for(&prototype, name, Some(this), height + 1);
            let may_be_added = is_open && inherited == Value::Undefined && !is_interop_key(name);
            values.push(if may_be_added { Value::Anything } else { inherited });
        }
        Value::any_of(values).unwrap_or_default()
    }

    /// The properties that are not kept with the others.
    fn get_special(&mut self, object: ObjectId, name: &Key) -> Option<Value> {
        if let Some(exported) = self.objects[object].namespace_of.and_then(|module| self.read_export(module, name)) {
            return Some(exported);
        }
        match name.as_deref() {
            Some("__proto__") => Some(self.objects[object].prototype.clone()),
            Some("prototype") => {
                self.ensure_prototype(object);
                None
            }
            Some("length") => self.read_elements(object, Elements::length),
            Some(index) => index.parse().ok().and_then(|index| self.read_elements(object, |all| all.get(index))),
            None => self.read_elements(object, |all| all.any().unwrap_or_default().or(&Value::Undefined)),
        }
    }

    fn read_elements(&self, object: ObjectId, read: impl Fn(&Elements) -> Value) -> Option<Value> {
        let elements = self.objects[object].elements.as_ref()?;
        Some(if self.is_open(object) { read(&Elements::some_of(Some(Value::Anything))) } else { read(elements) })
    }

    /// Whether code that was not followed may have added to `object`. An ES module's exports are fixed.
    pub(super) fn is_open(&self, object: ObjectId) -> bool {
        let object = &self.objects[object];
        self.modules.is_disturbed(object.birth.owner)
            && object.namespace_of.is_none()
            && !object.properties.contains_key(&Atom::from("__esModule"))
    }

    /// In a module that others have used, a primitive may have changed, and an empty place may have been filled.
    fn as_it_may_be_now(&self, object: ObjectId, name: &Key, value: Value) -> Value {
        if !self.modules.is_disturbed(self.objects[object].birth.owner) || is_interop_key(name) {
            value
        } else if value.choices().iter().any(|choice| choice.is_nullish() == Some(true)) {
            Value::Anything
        } else if value.is_literal() {
            Value::Primitive
        } else {
            value
        }
    }

    pub(super) fn set(&mut self, target: &Value, name: &Key, value: Value) {
        self.for_each_choice(target, |machine, choice| {
            match choice {
                Value::Object(object) => machine.set_of_object(*object, name, value.clone()),
                other => machine.write_to_unknown(other, name, &value),
            }
            None
        });
    }

    /// A write to anything but an object of the app's.
    pub(super) fn write_to_unknown(&mut self, target: &Value, name: &Key, value: &Value) {
        let is_seen = match target {
            Value::Builtin(_) | Value::Anything => !self.is_framework_key(target, name),
            // What is read back from it would count as data.
            Value::Data => !value.is_data() && !self.is_framework_key(target, name),
            _ => false,
        };
        if is_seen {
            self.effect(EffectKind::Write);
        }
    }

    fn set_of_object(&mut self, object: ObjectId, name: &Key, value: Value) {
        let this = Value::Object(object);
        if self.is_framework_key(&this, name) {
            return;
        } else if *name == key("__proto__") {
            return self.set_prototype(object, value);
        }
        let is_index = name.as_ref().is_none_or(|name| name == "length" || name.parse::<usize>().is_ok());
        if is_index && self.objects[object].elements.is_some() {
            return self.set_element(object, name, value);
        }
        let mut is_taken = false;
        for (setter, is_sure) in self.setters(object, name) {
            self.surely_if(is_sure, |machine| machine.call(&setter, &this, &Elements::exactly([value.clone()])));
            is_taken |= is_sure;
        }
        if !is_taken {
            let old = name.as_ref().and_then(|name| self.objects[object].properties.get(name));
            self.define(
                object,
                name,
                Property { is_hidden: old.is_some_and(|old| old.is_hidden), ..Property::of(value) },
            );
        }
    }

    /// Those that a write of `name` may call, each with whether it is sure to.
    fn setters(&self, object: ObjectId, name: &Key) -> Vec<(Value, bool)> {
        let mut setters = Vec::new();
        let mut holders = vec![(object, true)];
        for _ in 0..MOST_PROTOTYPES {
            let Some((holder, is_sure)) = holders.pop() else { break };
            let properties = &self.objects[holder].properties;
            match name.as_ref().map(|name| properties.get(name)) {
                Some(Some(found)) => {
                    let is_sure = is_sure && !found.may_be_absent && found.value.is_none();
                    setters.extend(found.setter.clone().map(|setter| (setter, is_sure)));
                    if !found.may_be_absent {
                        continue;
                    }
                }
                Some(None) => {}
                None => setters.extend(properties.values().filter_map(|each| Some((each.setter.clone()?, false)))),
            }
            let prototypes = self.objects[holder].prototype.choices();
            holders.extend(prototypes.iter().filter_map(|prototype| match prototype {
                Value::Object(prototype) => Some((*prototype, is_sure && prototypes.len() == 1)),
                _ => None,
            }));
        }
        setters
    }

    pub(super) fn define(&mut self, object: ObjectId, name: &Key, new: Property) {
        let birth = self.objects[object].birth;
        let old = name.as_ref().and_then(|name| self.objects[object].properties.get(name)).cloned();
        // Babel's helpers mark themselves as modules again at each call.
        if !(is_interop_key(name) && self.objects[object].callable.is_some()) {
            self.note_write(birth, old.as_ref().and_then(|old| old.value.as_ref()).zip(new.value.as_ref()));
        }
        let Some(name) = name else {
            // An accessor of unknown name could be any property.
            let value = new.value.unwrap_or(Value::Anything);
            let strays = self.objects[object].strays.clone();
            self.objects[object].strays = Some(self.widened(birth, strays.as_ref(), &value));
            return;
        };
        let may_be_absent = old.as_ref().is_none_or(|old| old.may_be_absent);
        let old = old.unwrap_or_default();
        let merged = if self.task.doubt.covers(birth) || self.objects[object].is_frozen {
            let mut merge =
                |old: Option<Value>, new: Option<Value>| new.map(|new| self.widened(birth, old.as_ref(), &new)).or(old);
            Property {
                value: merge(old.value, new.value),
                getter: merge(old.getter, new.getter),
                setter: merge(old.setter, new.setter),
                is_hidden: new.is_hidden && (old.is_hidden || may_be_absent),
                may_be_absent,
            }
        } else if new.value.is_none() {
            Property { getter: new.getter.or(old.getter), setter: new.setter.or(old.setter), ..new }
        } else {
            new
        };
        self.objects[object].properties.insert(name.clone(), merged);
    }

    pub(super) fn set_prototype(&mut self, object: ObjectId, prototype: Value) {
        let (birth, old) = (self.objects[object].birth, self.objects[object].prototype.clone());
        self.note_write(birth, None);
        self.objects[object].prototype =
            if self.task.doubt.covers(birth) { self.widened(birth, Some(&old), &prototype) } else { prototype };
    }

    pub(super) fn delete(&mut self, target: &Value, name: &Key) {
        self.for_each_choice(target, |machine, choice| {
            let Value::Object(object) = *choice else {
                machine.write_to_unknown(choice, name, &Value::Undefined);
                return None;
            };
            let birth = machine.objects[object].birth;
            machine.note_write(birth, None);
            let properties = &mut machine.objects[object].properties;
            match name {
                Some(name) if !machine.task.doubt.covers(birth) => _ = properties.shift_remove(name),
                _ => {
                    let meant =
                        properties.iter_mut().filter(|(other, _)| name.as_ref().is_none_or(|name| name == *other));
                    meant.for_each(|(_, property)| property.may_be_absent = true);
                }
            }
            None
        });
    }

    /// Notes a write to what has `birth`. `change` is the old value and the new, if the place has one.
    pub(super) fn note_write(&mut self, birth: Birth, change: Option<(&Value, &Value)>) {
        let is_harmless =
            birth.owner == self.task.module || change.is_some_and(|(old, new)| self.is_no_change(old, new));
        if is_harmless {
            return;
        }
        let owner = &self.modules.list[birth.owner];
        if let (Some(id), false) = (owner.id.clone(), owner.is_private) {
            self.modules.list[birth.owner].is_private = self.is_of_one_family(&id);
        }
        if !self.modules.allow_write(self.graph, birth.owner, self.task.position) {
            self.effect(EffectKind::Write);
        }
    }

    /// At its first call, a helper of Babel's or TypeScript's puts a function that does the same in its own place.
    fn is_no_change(&self, old: &Value, new: &Value) -> bool {
        let Some(running) = self.task.calls.last().map(|call| self.objects[call.function].origin) else { return false };
        let is_of_helper = |choice: &Value| match choice {
            Value::Object(id) => self.objects[*id].callable.is_some() && running.contains(self.objects[*id].origin),
            other => matches!(other, Value::Builtin(_)),
        };
        old.choices().iter().chain(new.choices()).all(is_of_helper)
    }

    /// `with_hidden` also lists those that `Object.keys` does not. Symbols are never listed.
    pub(super) fn names(&mut self, target: &Value, with_hidden: bool) -> Names {
        let mut names = Names::default();
        let is_one = target.choices().iter().filter(|choice| choice.is_nullish() != Some(true)).count() == 1;
        let is_sure = is_one && target.is_nullish() == Some(false);
        for choice in target.choices() {
            let Value::Object(id) = *choice else {
                names.has_others |=
                    !matches!(choice, Value::Undefined | Value::Null | Value::Bool(_) | Value::Number(_));
                continue;
            };
            let object = &self.objects[id];
            let indexes =
                object.elements.iter().flat_map(|all| 0..all.known.len()).map(|index| index.to_string().into());
            let exported = object.namespace_of.map(|module| self.export_names(module)).unwrap_or_default();
            names
                .known
                .extend(indexes.chain(exported.known.into_iter().map(|(name, _)| name)).map(|name| (name, is_sure)));
            let listed = object
                .properties
                .iter()
                .filter(|(name, each)| (with_hidden || !each.is_hidden) && !name.starts_with("@@"));
            names.known.extend(listed.map(|(name, property)| (name.clone(), is_sure && !property.may_be_absent)));
            names.has_others |= exported.has_others
                || object.strays.is_some()
                || self.is_open(id)
                || object.elements.as_ref().is_some_and(|all| all.others.is_some());
        }
        self.spend(names.known.len());
        names
    }

    /// Runs `visit` with each of `names`.
    pub(super) fn for_each_name(&mut self, names: Names, mut visit: impl FnMut(&mut Self, &Key)) {
        for (name, is_sure) in names.known {
            self.surely_if(is_sure, |machine| visit(machine, &Some(name)));
        }
        if names.has_others {
            self.repeat(|machine| visit(machine, &None));
        }
    }

    pub(super) fn has_own(&self, target: &Value, name: &Key) -> Option<bool> {
        target.agreed(|choice| {
            let Value::Object(id) = *choice else { return None };
            let object = &self.objects[id];
            match object.properties.get(name.as_ref()?) {
                Some(property) => (!property.may_be_absent).then_some(true),
                None if object.elements.is_some() || object.namespace_of.is_some() || object.callable.is_some() => None,
                None => (object.strays.is_none() && !self.is_open(id)).then_some(false),
            }
        })
    }

    /// What the operator `in` says.
    pub(super) fn has(&mut self, target: &Value, name: &Key) -> Option<bool> {
        if self.has_own(target, name)? {
            return Some(true);
        }
        let Value::Object(object) = target else { return None };
        match self.objects[*object].prototype.clone() {
            Value::Builtin(path) => {
                (self.get_of_builtin(&path, name, Some(target)) == Value::Undefined).then_some(false)
            }
            prototype => self.step(None, |machine| machine.has(&prototype, name)),
        }
    }
}

/// Compilers mark and read a module's exports by these, and no app changes them.
fn is_interop_key(name: &Key) -> bool {
    matches!(name.as_deref(), Some("__esModule" | "default"))
}
