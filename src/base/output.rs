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
    /// For each input file that has been shrunk.
    pub stand_ins: BTreeMap<String, StandIn>,
}

/// What can be explained in place of an original that is gone.
pub struct StandIn {
    pub content: File,
    /// The file of the output that is most like it.
    pub shipped: Option<String>,
}

impl Output {
    /// The files of an `app` whose root is `dir`, among the files of `whole` that lie outside it.
    pub fn nesting(app: &Tree, dir: &str, whole: &Tree) -> Self {
        let outside = whole.iter().filter(|(name, _)| !path::is_inside(name, dir));
        let inside = app.iter().map(|(name, file)| (path::under(dir, name), file.clone()));
        let files = outside.map(|(name, file)| (name.clone(), file.clone())).chain(inside).collect();
        Self { files, ..Self::default() }
    }
}
