//! What the `async` setting has come to in a project.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::glob::Glob;
use crate::base::path;

#[derive(Clone, Default)]
pub struct Libraries {
    /// The script of main that fetches them, if there are any.
    pub loader: Option<String>,
    /// By their numbers.
    pub list: Vec<Library>,
    /// Theirs, and those that only they need.
    pub scripts: BTreeSet<String>,
    /// By the route of each page that waits, the numbers of the libraries that it waits for.
    pub awaited: BTreeMap<String, Vec<usize>>,
    /// Whether a page downloads any for another.
    pub are_fetched_ahead: bool,
}

#[derive(Clone)]
pub struct Library {
    /// What the user knows it by.
    pub name: String,
    /// The script that has its code, and the one that the loader imports to get that.
    pub script: String,
    pub entry: String,
}

/// The name to know a bundler's `source` by, if `glob` means it: that of its npm package, or its path.
pub fn library_name(source: &str, glob: &Glob) -> Option<String> {
    let package = path::npm_package(source);
    // Or else `lib` would name a directory of half of npm's packages.
    let is_apps_own = || package.is_none() && path::tails(source).any(|tail| glob.matches_file(tail));
    let is_meant = package.is_some_and(|it| glob.matches_path(it)) || glob.matches_source(source) || is_apps_own();
    is_meant.then(|| package.unwrap_or(source).to_owned())
}
