//! A directory's files, held in memory.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::diagnostic::{Diagnostic, files};
use super::file::File;
use super::path;

#[derive(Clone, Default)]
pub struct Tree(BTreeMap<String, File>);

impl std::ops::Deref for Tree {
    type Target = BTreeMap<String, File>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::ops::DerefMut for Tree {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Tree {
    /// The files under `dir`, by their paths from there.
    pub fn subtree(&self, dir: &str) -> Self {
        self.iter().filter_map(|(name, file)| Some((path::strip_dir(name, dir)?.to_owned(), file.clone()))).collect()
    }

    /// Gives the file `name` the bytes of `content`. It keeps its age and its permissions.
    pub fn replace_content(&mut self, name: &str, mut content: File) {
        if let Some(file) = self.0.get_mut(name) {
            (content.age, content.access) = (file.age, file.access);
            *file = content;
        }
    }

    pub fn names_under<'a>(&'a self, dir: &str) -> impl Iterator<Item = &'a String> + use<'a> {
        self.names_from(path::under(dir, ""))
    }

    /// The names that begin with `prefix`.
    pub fn names_from(&self, prefix: String) -> impl Iterator<Item = &String> {
        self.range(prefix.clone()..).map(|(name, _)| name).take_while(move |name| name.starts_with(&prefix))
    }

    /// `wanted`, or `wanted` with a number, such that no top-level file or directory has that name in any case.
    pub fn unused_dir(&self, wanted: &str) -> String {
        let is_taken =
            |dir: &str| self.keys().any(|name| name.split('/').next().unwrap_or(name).eq_ignore_ascii_case(dir));
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        candidates.find(|dir| !is_taken(dir)).expect("the numbers do not run out")
    }

    pub fn check_letter_case(&self) -> Result<(), Diagnostic> {
        let mut seen: FxHashMap<String, &str> = FxHashMap::default();
        for name in self.keys() {
            for spelling in std::iter::once(name.as_str()).chain(path::ancestors(name)) {
                match seen.insert(spelling.to_lowercase(), spelling) {
                    Some(other) if other != spelling => return Err(files::case_clash(other, spelling)),
                    Some(_) => break,
                    None => {}
                }
            }
        }
        Ok(())
    }
}
