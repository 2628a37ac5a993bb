//! The tags of a unit's templates, with the names that they go by.

use crate::graph::{Graph, Node, Unit};
use crate::syntax::template::{self, Tag};

pub struct Element<'g> {
    tag: Tag<'g>,
    text: &'g str,
}

/// The words of some attributes. `None` if one is computed.
pub type Words<'g> = Option<Vec<&'g str>>;

pub fn elements<'g>(graph: &'g Graph<'_>, unit: &Unit<'_>) -> impl Iterator<Item = Element<'g>> {
    let files = graph.closure(unit.template, Node::markup).into_iter().map(|file| &graph[file]);
    let texts = files.filter(|node| node.as_template().is_some()).map(Node::text);
    texts.flat_map(|text| template::tags(text).map(move |tag| Element { tag, text }))
}

impl<'g> Element<'g> {
    pub fn name(&self) -> &'g str {
        self.tag.name
    }

    /// Whether it hands the component with `tag` to a generic one, which may do anything with it.
    pub fn lends(&self, tag: &str) -> bool {
        self.words(|name| name.starts_with("generic:")).is_some_and(|words| words.contains(&tag))
    }

    pub fn attribute_names(&self) -> impl Iterator<Item = &'g str> {
        self.tag.attributes.iter().map(|attribute| attribute.name)
    }

    pub fn words(&self, is_meant: impl Fn(&str) -> bool) -> Words<'g> {
        let is_known = self.values(&is_meant).all(|value| !value.contains("{{"));
        is_known.then(|| self.values(&is_meant).flat_map(str::split_whitespace).collect())
    }

    /// Whether `attribute` has `word` written out: as text, or as a string in a binding.
    pub fn has_word(&self, attribute: &str, word: &str) -> bool {
        let texts = self.values(|name| name == attribute).flat_map(|value| value.split("}}")).flat_map(|stretch| {
            let (text, code) = stretch.split_once("{{").unwrap_or((stretch, ""));
            std::iter::once(text).chain(code.split(['\'', '"']).skip(1).step_by(2))
        });
        texts.flat_map(str::split_whitespace).any(|written| written == word)
    }

    fn values(&self, is_meant: impl Fn(&str) -> bool) -> impl Iterator<Item = &'g str> {
        let attributes = self.tag.attributes.iter().filter(move |attribute| is_meant(attribute.name));
        attributes.filter_map(|attribute| Some(attribute.value?.text(self.text)))
    }
}
