//! One of the texts that are made from a script: a part, or what is left.

use std::fmt::Write;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use super::outline::Variable;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;
use crate::syntax::js::scope::BindingId;

#[derive(Default)]
pub struct Variant {
    pub edits: Edits,
    /// For a part, the statements that give it what it has from other files.
    pub header: String,
    /// The variables of the script that its header declares again.
    pub declared: FxHashSet<BindingId>,
    /// The variables that it has added, each by the link and the code that give its value.
    added: IndexMap<(Option<usize>, String), String>,
    /// Its variables that parts borrow, each with whether one writes to it.
    lent: IndexMap<BindingId, bool>,
}

impl Variant {
    /// The variable that holds `value`, and whether it is new and so has yet to be declared.
    pub fn variable(&mut self, prefix: &str, link: Option<usize>, value: String) -> (String, bool) {
        let count = self.added.len();
        let name = self.added.entry((link, value)).or_insert_with(|| format!("{prefix}{count}")).clone();
        (name, self.added.len() > count)
    }

    /// Returns the key under which it is lent.
    pub fn lend(&mut self, binding: BindingId, is_written: bool) -> usize {
        let entry = self.lent.entry(binding);
        let key = entry.index();
        *entry.or_default() |= is_written;
        key
    }

    /// The object of what it lends, if anything. What can change goes through accessors.
    pub fn loans<'v>(&self, prefix: &str, variable: impl Fn(BindingId) -> &'v Variable) -> Option<String> {
        let mut members = String::new();
        for (key, (binding, is_written)) in self.lent.iter().enumerate() {
            let Variable { name, is_constant, .. } = variable(*binding);
            let _ = match (is_constant, is_written) {
                (true, _) => write!(members, "{key}:{name},"),
                (false, false) => write!(members, "get {key}(){{return {name}}},"),
                (false, true) => {
                    write!(members, "get {key}(){{return {name}}},set {key}({prefix}v){{{name}={prefix}v}},")
                }
            };
        }
        Some(format!("{{{}}}", members.strip_suffix(',')?))
    }
}

/// The statement that imports `export`, or else the namespace, as `local`. `source` is in quotes.
pub fn import(export: Option<&Atom>, local: &str, source: &str) -> String {
    let is_word = |name: &str| {
        !name.starts_with(|first: char| first.is_ascii_digit())
            && !name.is_empty()
            && name.chars().all(|character| character.is_alphanumeric() || "$_".contains(character))
    };
    match export {
        Some(name) if is_word(name) => format!("import{{{name} as {local}}}from{source};"),
        Some(name) => format!("import{{{} as {local}}}from{source};", quote(name)),
        None => format!("import*as {local} from{source};"),
    }
}
