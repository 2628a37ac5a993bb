//! Makes scripts into other scripts, which are input again, and keeps their source maps right.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::derivation::Derivation;
use super::{Project, marks};
use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::syntax::js::edit::{Edits, Offsets, Spliced};
use crate::syntax::js::source_map::Attached;

/// The map of each part of a minified script would hold the whole line.
const MOST_TEXTS_OF_A_LINE: usize = 4;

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

/// What the scripts are made for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    /// They must tell how they were written, since their names and sizes no longer do.
    Storing,
    Placing(&'a Project),
}

/// `rewrites` are all of one source.
fn make(tree: &Tree, rewrites: &[Rewrite<'_>], purpose: Purpose<'_>) -> Result<Vec<Made>> {
    let source = rewrites[0].source;
    let attached = source.map(tree);
    let is_its_own_source =
        attached.is_none() && matches!(purpose, Purpose::Placing(it) if is_for_people(it, source, rewrites.len()));
    let old = if is_its_own_source { tree[source.file].text(source.file)? } else { source.text };
    let own = is_its_own_source.then(|| Attached::identity(source.file, old));
    let shifter = attached.as_ref().or(own.as_ref()).map(|map| map.shifter(old)).transpose()?;
    let make = |Rewrite { name, edits, .. }: &Rewrite<'_>| {
        let mut edits = edits.clone();
        if let Some(map) = &attached {
            map.remove_comment(&mut edits);
        }
        let mut spliced = edits.apply(source.text);
        let mut text = std::mem::take(&mut spliced.text);
        let map = shifter.as_ref().map(|shifter| {
            let steps = Vec::from_iter(source.stripped.into_iter().chain([&spliced.offsets]).cloned());
            let kept = if source.stripped.is_some() { vec![Span::whole(old)] } else { spliced.offsets.kept() };
            // Or else each part of a large script would carry all of it.
            let content = (is_its_own_source && name != source.file).then(|| only_lines_of(old, &kept));
            shifter.shift(&kept, &steps, &text, name, content.as_deref())
        });
        if let Purpose::Storing = purpose {
            text.push_str(marks::ending(source.is_transpiled));
        }
        text.extend(attached.as_ref().map(|map| map.comment_for(name)));
        Made { file: File::new(text), map, spliced }
    };
    Ok(rewrites.par_iter().map(make).collect())
}

/// Whether somebody may debug `source` in DevTools, and know its lines. `texts` are made from it.
fn is_for_people(project: &Project, source: Source<'_>, texts: usize) -> bool {
    let lines = 1 + memchr::memchr_iter(b'\n', source.text.as_bytes()).count();
    project.has_project_file() && !project.is_generated(source.file) && texts <= lines.max(MOST_TEXTS_OF_A_LINE)
}

/// `text` with each line emptied that has nothing of the spans `kept`, which are in order.
fn only_lines_of(text: &str, kept: &[Span]) -> String {
    let (mut lines, mut done) = (String::new(), 0);
    for span in kept.iter().filter(|span| span.size() > 0) {
        let (start, last) = ((span.start as usize).max(done), span.end as usize - 1);
        if last < done {
            continue;
        }
        let gap = &text.as_bytes()[done..start];
        let line_start = memchr::memrchr(b'\n', gap).map_or(done, |newline| done + newline + 1);
        lines += &"\n".repeat(memchr::memchr_iter(b'\n', gap).count());
        done = memchr::memchr(b'\n', &text.as_bytes()[last..]).map_or(text.len(), |newline| last + newline + 1);
        lines += &text[line_start..done];
    }
    lines
}

/// `tree` with `rewrites` made, and what each has come to.
fn make_all(tree: &Tree, rewrites: &[Rewrite<'_>], purpose: Purpose<'_>) -> Result<(Tree, Vec<Made>)> {
    let by_source = rewrites.par_chunk_by(|one, next| one.source.file == next.source.file);
    let made: Vec<_> = by_source.map(|run| make(tree, run, purpose)).collect();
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
    Ok(make_all(tree, rewrites, Purpose::Storing)?.0)
}

/// `project` with `rewrites` made, each with its [`Derivation`]. The spans that their edits mark are its `shown`.
pub fn derive(project: &Project, rewrites: &[Rewrite<'_>]) -> Result<Project> {
    let (tree, made) = make_all(&project.tree, rewrites, Purpose::Placing(project))?;
    let mut derived = project.with_tree(tree);
    for (Rewrite { source, name, .. }, Made { spliced, .. }) in rewrites.iter().zip(made) {
        let mut derivation = project.derivations.get(source.file).cloned().unwrap_or_else(|| Derivation {
            origin: source.file.to_owned(),
            file: project.tree[source.file].clone(),
            steps: Vec::from_iter(source.stripped.cloned()),
            had_map: project.has_own_map(source.file),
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
