//! Carries one party's changes to a settings file over to a text that another has changed since.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use crate::base::file::File;
use crate::base::path;
use crate::host;
use crate::syntax::json::{Editor, Json};

/// Whether both vpt and DevTools write to this file.
pub fn is_mergeable(name: &str) -> bool {
    host::is_project_file(name) || host::is_config(name) || path::name_of(name) == "ext.json"
}

/// `current` with the changes that lead `from` one file `to` another. Where both changed a value, `current` wins.
pub fn merge(name: &str, from: &File, to: &File, current: &File) -> Result<File> {
    let [from, to, now] = [from, to, current].map(|file| Json::parse(name, file));
    let from = from?;
    let to = to?;
    let now = now?;
    let editor = now.edit()?;
    carry(&editor, &[], from.root().value(), to.root().value(), now.root().value());
    let merged = editor.finish();
    Ok(if merged.text(name)? == current.text(name)? { current.clone() } else { merged })
}

fn carry(editor: &Editor, path: &[&str], from: Option<&Value>, to: Option<&Value>, now: Option<&Value>) {
    match (to, now) {
        _ if from == to => {}
        (None, Some(value)) if from.is_some_and(|from| adds_nothing(value, from)) => editor.remove(path),
        (Some(value), None) if from.is_none() => editor.set(path, value.clone()),
        (_, Some(Value::Object(members))) => {
            let objects = [from, to].into_iter().flatten().filter_map(Value::as_object);
            for key in objects.flat_map(|object| object.keys()).collect::<indexmap::IndexSet<_>>() {
                let [from, to] = [from, to].map(|side| side?.get(key));
                carry(editor, &[path, &[key.as_str()]].concat(), from, to, members.get(key));
            }
        }
        (_, Some(Value::Array(_))) => {
            let [had, has, present] =
                [from, to, now].map(|side| items(side).map(Value::to_string).collect::<BTreeSet<_>>());
            editor.retain(path, |item| has.contains(&item.to_string()) || !had.contains(&item.to_string()));
            for item in
                items(to).filter(|item| !had.contains(&item.to_string()) && !present.contains(&item.to_string()))
            {
                editor.push(path, item.clone());
            }
        }
        (Some(value), _) if now == from => editor.set(path, value.clone()),
        _ => {}
    }
}

/// Whether all that `value` holds is in `base` too, in any order.
fn adds_nothing(value: &Value, base: &Value) -> bool {
    match (value, base) {
        (Value::Object(members), Value::Object(known)) => {
            members.iter().all(|(key, member)| known.get(key).is_some_and(|known| adds_nothing(member, known)))
        }
        (Value::Array(items), Value::Array(known)) => items.iter().all(|item| known.contains(item)),
        _ => value == base,
    }
}

fn items(array: Option<&Value>) -> impl Iterator<Item = &Value> {
    array.and_then(Value::as_array).into_iter().flatten()
}
