//! The methods of strings, numbers, dates, typed arrays and other plain data.

use swc_atoms::Atom;
use swc_ecma_ast::Regex;

use super::super::Machine;
use super::super::heap::{Elements, Property};
use super::super::value::{Value, add, key};
use super::is_in;
use crate::graph::EffectKind;

pub const STRING_METHODS: &str = "charAt charCodeAt concat endsWith includes indexOf lastIndexOf match padEnd padStart \
                                  repeat replace search slice split startsWith substr substring toLowerCase \
                                  toUpperCase trim";

/// Those that only read, and whose names no app gives to a method that does more.
pub const READING_METHODS: &str = "charAt charCodeAt endsWith hasOwnProperty includes indexOf lastIndexOf split startsWith substr \
                                   substring toFixed toLowerCase toUpperCase trim";

/// Those that put their arguments into the receiver.
const STORING: &str = "push unshift splice fill add";

/// Where a regular expression has the ending that it matches.
const ENDING: &str = "@@ending";

impl Machine<'_> {
    /// `name` is `None` if it is not known.
    pub(in super::super) fn call_on_data(&mut self, this: &Value, name: Option<&str>, arguments: &Elements) -> Value {
        if let (Value::Text(text), Some(name)) = (this, name)
            && let Some(known) = self.call_on_text(text, name, arguments)
        {
            return known;
        }
        let is_change = name.is_none_or(|name| {
            is_in(STORING, name) || name.starts_with("set") || is_in("sort reverse copyWithin", name)
        });
        let is_all_data = arguments.any().is_none_or(|given| given.is_data());
        if is_change {
            for choice in this.choices() {
                match choice {
                    Value::Object(object) => self.note_write(self.objects[*object].birth, None),
                    Value::Anything => _ = self.effect(EffectKind::Write),
                    Value::Data if !is_all_data && name.is_none_or(|name| is_in(STORING, name)) => {
                        _ = self.effect(EffectKind::Unfollowed)
                    }
                    _ => {}
                }
            }
        }
        let is_array = *this == Value::Data;
        // The callback of `reduce` is also given the other argument, and what it has returned itself.
        let is_reduction = is_array && name.is_some_and(|name| name.starts_with("reduce"));
        let given = if is_reduction { arguments.get(1).or(&Value::Data) } else { Value::Data };
        let takes_callback = name.is_none_or(|name| !is_in(STRING_METHODS, name) || name == "replace")
            && !name.is_some_and(|name| is_in("test exec", name));
        let results = if takes_callback { self.call_back(arguments, &given) } else { None };
        match results {
            Some(result) if is_reduction && result.or(&given) == given => given,
            Some(result) if is_reduction && !result.is_data() => self.effect(EffectKind::Unfollowed),
            Some(result) if is_array && !result.is_data() => {
                self.make_array(Elements::some_of(Some(result.or(&Value::Data))))
            }
            _ if is_array && name == Some("concat") && !is_all_data => Value::Anything,
            _ if is_reduction => given,
            _ => Value::Data,
        }
    }

    /// Lists of names are often made from text.
    fn call_on_text(&mut self, text: &str, name: &str, arguments: &Elements) -> Option<Value> {
        Some(match (name, &arguments.known[..], &arguments.others) {
            ("toLowerCase", [], None) => Value::text(&text.to_lowercase()),
            ("toUpperCase", [], None) => Value::text(&text.to_uppercase()),
            ("concat", more, None) => more.iter().fold(Value::text(text), |all, next| add(&all, next)),
            ("split", [Value::Text(separator)], None) if !separator.is_empty() => {
                self.make_array(Elements::exactly(text.split(separator.as_str()).map(Value::text)))
            }
            ("replace", [Value::Object(pattern), Value::Text(new)], None) if !new.contains('$') => {
                let end = self.objects[*pattern].properties.get(&Atom::from(ENDING))?.value.as_ref()?.spelled()?;
                Value::text(&text.strip_suffix(end.as_str()).map_or(text.to_owned(), |start| format!("{start}{new}")))
            }
            _ => return None,
        })
    }

    /// Only one that matches a word at the end is understood. Libraries make `day` of `days` with such.
    pub(in super::super) fn make_regex(&mut self, Regex { exp, flags, .. }: &Regex) -> Value {
        let regex = self.make(Value::builtin("RegExp.prototype"));
        let word = exp.strip_suffix('$').filter(|word| flags.is_empty() && word.chars().all(char::is_alphanumeric));
        if let Some(word) = word {
            self.define(regex, &key(ENDING), Property::hidden(Value::text(word)));
        }
        Value::Object(regex)
    }
}
