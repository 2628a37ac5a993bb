//! What a command wants a directory to hold.

use std::collections::BTreeMap;

use super::file::File;
use super::path;
use super::tree::Tree;

#[derive(Default)]
pub struct Output {
    pub files: Tree,
    /// Kept in the record, for a later command to make the same output again.
    pub settings: serde_json::Value,
    /// For an input file, the output file that has its content now.
    pub successors: BTreeMap<String, String>,
}

impl Output {
    /// Starts with every file passing through.
    pub fn copy_of(input: &Tree) -> Self {
        Self { files: input.clone(), ..Self::default() }
    }

    /// Adds a file that was made from the input file `source`.
    pub fn derive(&mut self, source: &str, name: &str, file: File) {
        self.successors.entry(source.to_owned()).or_insert_with(|| name.to_owned());
        self.files.insert(name.to_owned(), file);
    }

    pub fn has_content_of(&self, source: &str) -> bool {
        self.successors.contains_key(source)
    }

    /// Moves the output under `dir`, among the files of `whole` that lie outside it.
    pub fn nest(&self, dir: &str, whole: &Tree) -> Self {
        let outside = whole.iter().filter(|(name, _)| !path::is_inside(name, dir));
        let inside = self.files.iter().map(|(name, file)| (path::under(dir, name), file.clone()));
        Self {
            settings: self.settings.clone(),
            files: outside.map(|(name, file)| (name.clone(), file.clone())).chain(inside).collect(),
            successors: self
                .successors
                .iter()
                .map(|(from, to)| (path::under(dir, from), path::under(dir, to)))
                .collect(),
        }
    }
}
