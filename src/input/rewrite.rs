//! Makes scripts into other scripts, which are input again, and keeps their source maps right.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::derivation::Derivation;
use super::{Project, marks};
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::syntax::js::edit::{Edits, Offsets, Spliced};
use crate::syntax::js::source_map::Attached;

/// A script as JavaScript.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its path, with `.js` for `.ts`.
    pub id: &'a str,
    pub file: &'a str,
    /// With no types.
    pub text: &'a str,
    /// What leads to that text from TypeScript.
    pub stripped: Option<&'a Offsets>,
    pub is_transpiled: bool,
}

impl Source<'_> {
    /// A map of TypeScript would not fit the text.
    pub fn map(&self, tree: &Tree) -> Option<Attached> {
        if self.stripped.is_none() { Attached::find(tree, self.file, self.text) } else { None }
    }
}

/// A text made from a script, and where it goes.
pub struct Rewrite<'a> {
    pub source: Source<'a>,
    pub name: String,
    pub edits: Edits,
}

impl<'a> Rewrite<'a> {
    pub fn in_place(source: Source<'a>, edits: Edits) -> Self {
        Self { source, name: source.id.to_owned(), edits }
    }
}

/// A script that has been made, with its map if it has one.
struct Made {
    file: File,
    map: Option<File>,
    /// Its text is in `file`.
    spliced: Spliced,
}

/// `rewrites` are all of one source. `ending` is put after each.
fn make(tree: &Tree, rewrites: &[Rewrite<'_>], ending: &str) -> Result<Vec<Made>> {
    let source = rewrites[0].source;
    let attached = source.map(tree);
    let shifter = attached.as_ref().map(|map| map.shifter(source.text)).transpose()?;
    let make = |Rewrite { name, edits, .. }: &Rewrite<'_>| {
        let mut edits = edits.clone();
        if let Some(map) = &attached {
            map.remove_comment(&mut edits);
        }
        let mut spliced = edits.apply(source.text);
        let mut text = std::mem::take(&mut spliced.text);
        let steps = std::slice::from_ref(&spliced.offsets);
        let map = shifter.as_ref().map(|shifter| shifter.shift(&spliced.offsets.kept(), steps, &text, name));
        text.push_str(ending);
        text.extend(attached.as_ref().map(|map| map.comment_for(name)));
        Made { file: File::new(text), map, spliced }
    };
    Ok(rewrites.par_iter().map(make).collect())
}

/// `tree` with `rewrites` made, and what each has come to.
fn make_all(
    tree: &Tree,
    rewrites: &[Rewrite<'_>],
    ending: fn(Source<'_>) -> &'static str,
) -> Result<(Tree, Vec<Made>)> {
    let by_source = rewrites.par_chunk_by(|one, next| one.source.file == next.source.file);
    let made: Vec<_> = by_source.map(|run| make(tree, run, ending(run[0].source))).collect();
    let made: Vec<_> = made.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let mut output = tree.clone();
    for Rewrite { source, .. } in rewrites.iter().filter(|it| it.name == it.source.id || it.name == it.source.file) {
        output.remove(source.file);
        if let Some(old_map) = source.map(tree).and_then(|map| map.name) {
            output.remove(&old_map);
        }
    }
    for (Rewrite { name, .. }, Made { file, map, .. }) in rewrites.iter().zip(&made) {
        output.insert(name.clone(), file.clone());
        output.extend(map.clone().map(|map| (format!("{name}.map"), map)));
    }
    Ok((output, made))
}

/// `tree` with `rewrites` made, fit to be stored and read again.
pub fn apply(tree: &Tree, rewrites: &[Rewrite<'_>]) -> Result<Tree> {
    Ok(make_all(tree, rewrites, |source| marks::ending(source.is_transpiled))?.0)
}

/// `project` with `rewrites` made, each with its [`Derivation`]. The spans that their edits mark are its `shown`.
pub fn derive(project: &Project, rewrites: &[Rewrite<'_>]) -> Result<Project> {
    let (tree, made) = make_all(&project.tree, rewrites, |_| "")?;
    let mut derived = project.with_tree(tree);
    for (Rewrite { source, name, .. }, Made { spliced, .. }) in rewrites.iter().zip(made) {
        let mut derivation = project.derivations.get(source.file).cloned().unwrap_or_else(|| Derivation {
            origin: source.file.to_owned(),
            file: project.tree[source.file].clone(),
            steps: Vec::from_iter(source.stripped.cloned()),
            shown: Vec::new(),
        });
        derivation.shown = derivation.shown.iter().filter_map(|span| spliced.offsets.span(*span)).collect();
        derivation.shown.extend(spliced.marks.iter().map(|(_, span)| span));
        derivation.steps.push(spliced.offsets);
        derived.derivations.insert(name.clone(), derivation);
    }
    Ok(derived)
}

/// Names for the scripts that are made from others.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// Beside `id`, so that an `import()` in it means the same.
    pub fn beside(&mut self, tree: &Tree, id: &str, word: &str) -> String {
        let stem = path::without_extension(id);
        let numbers = std::iter::once(String::new()).chain((2..).map(|number: usize| number.to_string()));
        let mut names = numbers.map(|number| format!("{stem}.{word}{number}.js"));
        names.find(|name| !tree.contains_key(name) && self.0.insert(name.clone())).expect("there is no last name")
    }
}
