//! Lets a search skip the code whose text cannot hold what it looks for. Most code is then not walked at all.

use regex::bytes::Regex;
use swc_common::Spanned;

use crate::base::span::Span;

/// Where each of some words begins in a text, in order.
pub struct Landmarks(Vec<u32>);

impl Landmarks {
    /// What [`Self::of`] takes, to find any of `words`.
    pub fn finder<'a>(words: impl IntoIterator<Item = &'a str>) -> Regex {
        Regex::new(&format!(r"(?-u)\b(?:{})\b", Vec::from_iter(words).join("|"))).expect("the words are plain")
    }

    pub fn of(text: &str, finder: &Regex) -> Self {
        Self(finder.find_iter(text.as_bytes()).map(|found| found.start() as u32).collect())
    }

    pub fn are_in(&self, node: &impl Spanned) -> bool {
        let span = Span::of(node);
        self.0.get(self.0.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end)
    }
}
