//! What is told of divided scripts: what each part holds, what was left out, and why a script is whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::sources::sources_of;
use crate::base::path;
use crate::base::wording::some_of;
use crate::place::Placement;
use crate::place::division::{Content, Wholeness};
use crate::place::emit::Shipped;

/// How many names a sentence lists.
const NAMED: usize = 5;

/// A smaller script could gain nothing by being divided.
const LEAST_WORTH_TELLING: u64 = 2_000;

/// A declaration, or one of webpack's modules.
#[derive(Serialize)]
pub struct Held<'a> {
    name: &'a str,
    kind: &'static str,
    source: Option<&'a str>,
    npm: Option<&'a str>,
    bytes: u64,
}

/// One script of the input.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Divided<'a> {
    pub path: &'a str,
    pub parts: usize,
    pub part_bytes: u64,
    pub dropped: Vec<Held<'a>>,
    pub dropped_bytes: u64,
}

/// The largest first.
fn held(contents: &[Content]) -> Vec<Held<'_>> {
    let held = contents.iter().map(|Content { name, is_module, source, bytes }| Held {
        name,
        kind: if *is_module { "module" } else { "declaration" },
        source: source.as_deref(),
        npm: source.as_deref().and_then(path::npm_package),
        bytes: *bytes,
    });
    let mut held: Vec<_> = held.collect();
    held.sort_by_key(|held| Reverse(held.bytes));
    held
}

/// `None` unless `file` is a part.
pub fn of_file<'a>(placement: &'a Placement<'_>, file: &Shipped) -> Option<Vec<Held<'a>>> {
    Some(held(placement.contents_of_part(file)?))
}

/// Those that have lost the most first.
pub fn divided<'a>(placement: &'a Placement<'_>) -> Vec<Divided<'a>> {
    let bytes = |contents: &[Content]| contents.iter().map(|content| content.bytes).sum::<u64>();
    let mut by_path: BTreeMap<&str, Divided<'_>> = BTreeMap::new();
    for (part, contents) in &placement.division.parts {
        let script = by_path.entry(placement.graph().project.origin_of(part)).or_default();
        script.parts += 1;
        script.part_bytes += bytes(contents);
    }
    for (path, contents) in &placement.division.dropped {
        let script = by_path.entry(path).or_default();
        (script.dropped, script.dropped_bytes) = (held(contents), bytes(contents));
    }
    let mut scripts: Vec<_> = by_path.into_iter().map(|(path, script)| Divided { path, ..script }).collect();
    scripts.sort_by_key(|script| Reverse(script.part_bytes + script.dropped_bytes));
    scripts
}

pub fn sentence(placement: &Placement<'_>, file: &Shipped) -> Option<String> {
    let name = placement.input_name(file);
    if let Some(contents) = placement.contents_of_part(file) {
        let sources = if contents.iter().any(|it| it.is_module) { sources_of(placement, file) } else { Vec::new() };
        let by_source =
            sources.iter().map(|source| (source.npm.as_ref().unwrap_or(&source.path).clone(), source.bytes));
        let names = if sources.is_empty() { names_of(contents) } else { listed(by_source) };
        return Some(tr!("It is the part of {name} that has {names}.", name, names));
    }
    let dropped = placement.division.dropped.get(name);
    let dropped =
        dropped.map(|contents| tr!("What nothing uses is left out of it: {names}.", names = names_of(contents)));
    let whole = placement.division.whole.get(name).filter(|_| file.bytes >= LEAST_WORTH_TELLING);
    dropped.or_else(|| Some(tr!("It stays whole, since {reason}.", reason = wholeness(whole?)?)))
}

fn names_of(contents: &[Content]) -> String {
    let name = |content: &Content| match &content.source {
        Some(source) => path::npm_package(source).unwrap_or(source).to_owned(),
        None if content.is_module => tr!("webpack's module {id}", id = content.name),
        None => content.name.clone(),
    };
    listed(contents.iter().map(|content| (name(content), content.bytes)))
}

/// The heaviest of some names, which may repeat.
fn listed(names: impl Iterator<Item = (String, u64)>) -> String {
    let mut weights: IndexMap<String, u64> = IndexMap::new();
    names.for_each(|(name, bytes)| *weights.entry(name).or_default() += bytes);
    weights.sort_by(|_, one, _, other| other.cmp(one));
    some_of(&Vec::from_iter(weights.keys()), NAMED)
}

/// `None` if the reason for its place says so already.
fn wholeness(reason: &Wholeness) -> Option<String> {
    Some(match reason {
        Wholeness::Pinned => return None,
        Wholeness::AnyModule(at) => tr!("the code at {at} may get at any of webpack's modules", at),
        Wholeness::OtherRealm => tr!("an independent subpackage or a worker has a copy of it"),
        Wholeness::UnknownShape => tr!("vpt does not know the shape of this chunk"),
        Wholeness::Escapes(at) => tr!("the code at {at} may use any of its exports", at),
        Wholeness::Refused(error) => tr!("the divided app would be refused: {error}", error),
    })
}
