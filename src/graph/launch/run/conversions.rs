//! Turning an object into text or a number calls its methods.

use super::Machine;
use super::heap::Elements;
use super::value::{Value, key};

impl Machine<'_> {
    /// Runs what may run when `value` is used as a primitive.
    pub(super) fn convert(&mut self, value: &Value) {
        for object in value.choices().iter().filter(|choice| matches!(choice, Value::Object(_))) {
            ["@@Symbol.toPrimitive", "valueOf", "toString"].into_iter().for_each(|name| self.call_if_own(object, name));
        }
    }

    /// Runs what may run when `value` is written as JSON.
    pub(super) fn serialise(&mut self, value: &Value) {
        for object in value.choices().iter().filter(|choice| matches!(choice, Value::Object(_))) {
            self.call_if_own(object, "toJSON");
            let names = self.names(object, false);
            self.for_each_name(names, |machine, name| {
                let member = machine.get(object, name);
                machine.step((), |machine| machine.serialise(&member));
            });
        }
    }

    /// Calls the method `name` of `object`, if it is one that the app has written.
    fn call_if_own(&mut self, object: &Value, name: &str) {
        let method = self.get(object, &key(name)).narrowed(|choice| Some(matches!(choice, Value::Object(_))));
        if let Some(method) = method {
            self.maybe(|machine| machine.call(&method, object, &Elements::exactly([Value::Primitive])));
        }
    }
}
