//! Makes scripts into other scripts, which are input again, and keeps their source maps right.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::marks;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::source_map::Attached;

/// A script as JavaScript.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its path, with `.js` for `.ts`.
    pub id: &'a str,
    pub file: &'a str,
    /// With no types.
    pub text: &'a str,
    pub is_transpiled: bool,
}

impl Source<'_> {
    /// A map of TypeScript would not fit the text.
    pub fn map(&self, tree: &Tree) -> Option<Attached> {
        if self.id == self.file { Attached::find(tree, self.file, self.text) } else { None }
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

    /// The script, and its map if it has one.
    fn make(&self, tree: &Tree) -> Result<(File, Option<File>)> {
        let Self { source, name, .. } = self;
        let attached = source.map(tree);
        let mut edits = self.edits.clone();
        if let Some(map) = &attached {
            map.remove_comment(&mut edits);
        }
        let mut spliced = edits.apply(source.text);
        let map = attached.as_ref().map(|map| map.shifted(source.text, &[spliced.offsets], &spliced.text, name));
        spliced.text.push_str(marks::ending(source.is_transpiled));
        spliced.text.extend(attached.map(|map| map.comment_for(name)));
        Ok((File::new(spliced.text), map.transpose()?))
    }
}

/// `tree` with `rewrites` made.
pub fn apply(tree: &Tree, rewrites: &[Rewrite<'_>]) -> Result<Tree> {
    let made: Vec<_> = rewrites.par_iter().with_max_len(1).map(|rewrite| rewrite.make(tree)).collect();
    let mut output = tree.clone();
    for Rewrite { source, .. } in rewrites.iter().filter(|rewrite| rewrite.name == rewrite.source.id) {
        output.remove(source.file);
        if let Some(old_map) = source.map(tree).and_then(|map| map.name) {
            output.remove(&old_map);
        }
    }
    for (rewrite, made) in rewrites.iter().zip(made) {
        let (code, map) = made?;
        output.insert(rewrite.name.clone(), code);
        output.extend(map.map(|map| (format!("{}.map", rewrite.name), map)));
    }
    Ok(output)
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
