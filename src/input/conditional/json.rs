//! What a JSON file has under the key `mini-weixin` is merged over the rest.

use anyhow::Result;
use serde_json::{Map, Value};

use super::PLATFORM;
use crate::base::file::File;
use crate::syntax::json::Json;

/// An older name of [`PLATFORM`].
const ALIAS: &str = "mini-wechat";

const PLATFORM_KEYS: [&str; 5] = [PLATFORM, ALIAS, "mini-android", "mini-ios", "mini-ohos"];

const SUBPACKAGE_KEYS: [&str; 2] = ["subPackages", "subpackages"];

/// `None` if it has no key of a platform.
pub fn merge(json: &Json) -> Result<Option<File>> {
    let root = json.root();
    let Some(Value::Object(members)) = root.value() else { return Ok(None) };
    if !PLATFORM_KEYS.iter().any(|key| members.contains_key(*key)) {
        return Ok(None);
    }
    let own = [PLATFORM, ALIAS].iter().find_map(|key| members.get(*key)?.as_object());
    let mut own = own.cloned().unwrap_or_default();
    let editor = json.edit()?;
    let list_in = |members: &Map<String, Value>| {
        SUBPACKAGE_KEYS.into_iter().find_map(|key| Some((key, members.get(key)?.as_array()?.clone())))
    };
    if let Some(((key, common), (_, added))) = list_in(members).zip(list_in(&own)) {
        editor.set(&[key], merged_subpackages(common, added).into());
        own.retain(|key, _| !SUBPACKAGE_KEYS.contains(&key.as_str()));
    }
    for (key, value) in own {
        let mut merged = members.get(&key).cloned().unwrap_or_default();
        merge_into(&mut merged, value);
        editor.set(&[key], merged);
    }
    for key in PLATFORM_KEYS {
        editor.remove(&[key]);
    }
    Ok(Some(editor.finish()))
}

/// As lodash's `merge` does it: arrays too are merged, index by index.
fn merge_into(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge_into(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(over)) => {
            base.resize(base.len().max(over.len()), Value::Null);
            for (item, value) in base.iter_mut().zip(over) {
                merge_into(item, value);
            }
        }
        (base, over) => *base = over,
    }
}

/// Two with one root have their pages joined, and the name of the later one, even if it has none.
fn merged_subpackages(mut all: Vec<Value>, added: Vec<Value>) -> Vec<Value> {
    for subpackage in added {
        let (Some(root), Some(pages)) = (subpackage["root"].as_str(), subpackage["pages"].as_array()) else { continue };
        let Some(Value::Object(known)) = all.iter_mut().find(|known| known["root"] == root) else {
            all.push(subpackage);
            continue;
        };
        if let Some(Value::Array(listed)) = known.get_mut("pages") {
            let new: Vec<_> = pages.iter().filter(|page| !listed.contains(page)).cloned().collect();
            listed.extend(new);
        }
        known.shift_remove("name");
        known.extend(subpackage.get("name").map(|name| ("name".to_owned(), name.clone())));
    }
    all
}
