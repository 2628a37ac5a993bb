//! WXML and wxs: the files that they pull in, and the paths that they show.

mod content;
mod lexer;
mod minify;
mod value;
mod words;

use std::collections::BTreeSet;

pub use self::content::hidden_while;
pub use self::lexer::Tag;
use self::lexer::{Lexer, Token, binding_length};
pub use self::minify::minify;
use self::value::Value;
pub use self::words::{words, wxs_words};
use super::js::paths;
use super::reference::{Link, Mention, Pattern, References, Segment, Usage};
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;
use crate::host::api;

#[derive(Clone, Default)]
pub struct Template {
    pub references: References,
    /// Where it first shows a file whose path comes from data or a script, and may be relative to its unit.
    pub resolved_path: Option<Span>,
    /// The tags that it renders, or hands to a generic component.
    pub tags: BTreeSet<String>,
    /// Each value that it does more with than show: `item.icon`, for `data-src="{{item.icon}}"`.
    pub passed_on: BTreeSet<String>,
    /// The names that `wx:for-item` gives.
    pub item_names: BTreeSet<String>,
    /// Each event with the name of a method that is bound to it.
    pub handlers: BTreeSet<(String, String)>,
    /// Its size without comments and needless white space.
    pub minified_bytes: u64,
    /// How often only white space stands between two tags.
    pub gaps: u64,
}

impl Template {
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut template = Self::default();
        for token in Lexer::new(text) {
            template.minified_bytes += minified_length(&token, text) as u64;
            match token {
                Token::Open(tag) => template.read_tag(&tag, text),
                Token::Code(code) => template.references.extend(parse_wxs(name, text, code)?),
                Token::Text(words) if words.trim().is_empty() => template.gaps += 1,
                Token::Text(words) => template.pass_on(words),
                Token::Close(_) => {}
            }
        }
        Ok(template)
    }

    fn read_tag(&mut self, tag: &Tag<'_>, text: &str) {
        self.tags.insert(tag.name.to_owned());
        if api::is_scripted_media(tag.name) {
            self.resolved_path.get_or_insert(Span::default());
        }
        self.references.has_canvas |= tag.name == "canvas" || tag.name.starts_with("xr-");
        self.references.draws_images |= tag.name.starts_with("xr-");
        for attribute in &tag.attributes {
            let Some(span) = attribute.value else { continue };
            self.read_names(tag.name, attribute.name, span.text(text).trim());
            let link = |extension| Link { text: span.text(text).trim().to_owned(), span, extension };
            match (tag.name, attribute.name) {
                ("import" | "include", "src") => self.references.links.push(link("wxml")),
                ("wxs", "src") => self.references.links.push(link("wxs")),
                (tag, attribute) if is_shown(tag, attribute) => self.read_shown(text, span),
                (tag, attribute) => self.read_loose(text, span, may_hold_path(tag, attribute)),
            }
        }
    }

    fn read_names(&mut self, tag: &str, attribute: &str, value: &str) {
        let is_one_binding = value.starts_with("{{") && binding_length(value) == Some(value.len());
        let only_chooses = is_one_binding && !value.contains(['+', '(', '=', '<', '>']) && !value.contains(".length");
        let only_tests = only_chooses && (attribute.starts_with("wx:") || attribute == "hidden");
        if attribute.starts_with("generic:") {
            self.tags.insert(value.to_owned());
        } else if let Some(event) = event_of(attribute)
            && !value.contains("{{")
        {
            self.handlers.insert((event.to_owned(), value.to_owned()));
        } else if attribute == "wx:for-item" {
            self.item_names.insert(value.to_owned());
        } else if !(only_tests || (only_chooses && is_shown(tag, attribute))) {
            self.pass_on(value);
        }
    }

    fn pass_on(&mut self, value: &str) {
        let code = value.split_once("{{").map_or("", |(_, code)| code);
        let chains = code.split(|character: char| !character.is_alphanumeric() && !"_$.".contains(character));
        let values = chains.map(|chain| chain.trim_end_matches('.').trim_end_matches(".length"));
        self.passed_on.extend(values.filter(|value| !value.is_empty()).map(str::to_owned));
    }

    /// Whether it does more than show `key` of its data, or if `is_of_item` that of an item of a loop.
    pub fn passes_on(&self, key: &str, is_of_item: bool) -> bool {
        let is_item = |value: &str| value == "item" || self.item_names.contains(value);
        self.passed_on.iter().any(|value| match value.split_once('.') {
            None if is_of_item => is_item(value),
            Some((_, members)) if is_of_item => members.split('.').any(|name| name == key),
            _ => value.split('.').next() == Some(key),
        })
    }

    /// The `src` of an image and its like.
    fn read_shown(&mut self, text: &str, span: Span) {
        let value = Value::of(text, span);
        for path in value.readings(&mut self.references.mentions) {
            let pattern = Pattern::of(&path);
            let is_open = pattern.start.is_empty() && !pattern.rest.is_empty();
            if is_open {
                self.resolved_path.get_or_insert(span);
            }
            if is_open && pattern.end().is_empty() {
                self.references.open_path.get_or_insert(span);
            }
            let with_span =
                |mention: Mention| if is_open { Mention { span, written: span, ..mention } } else { mention };
            self.references.mentions.extend(Mention::of(&path, Usage::Shown).map(with_span));
        }
    }

    /// Any other attribute. `is_for_host` if the host may find a path in it.
    fn read_loose(&mut self, text: &str, span: Span, is_for_host: bool) {
        let value = Value::of(text, span);
        let mut is_bounded = true;
        for reading in value.readings(&mut self.references.mentions) {
            is_bounded &=
                reading.iter().enumerate().all(|(index, segment)| is_known(segment) || is_in_url(&reading[..index]));
            self.references.mentions.extend(Mention::inside(&reading));
            self.references.mentions.extend(Mention::of(&reading, Usage::Loose));
        }
        if is_for_host && !is_bounded {
            self.references.open_path.get_or_insert(span);
        }
    }
}

/// The opening tags of a template.
pub fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    Lexer::new(text).filter_map(|token| match token {
        Token::Open(tag) => Some(tag),
        _ => None,
    })
}

fn is_known(segment: &Segment<'_>) -> bool {
    matches!(segment, Segment::Text(..))
}

/// Whether what follows `before` goes on with a `url(` that has begun with a directory or a host.
fn is_in_url(before: &[Segment<'_>]) -> bool {
    let last_text = before.iter().rev().find_map(|segment| match segment {
        Segment::Text(text, _) if text.contains(['(', ')']) => Some(*text),
        _ => None,
    });
    let url =
        last_text.and_then(|text| text.rsplit_once("url(")).map(|(_, url)| url.trim_start_matches([' ', '\'', '"']));
    url.is_some_and(|url| !url.contains(')') && url.trim_start_matches(['.', '/']).contains('/'))
}

fn may_hold_path(tag: &str, attribute: &str) -> bool {
    let is_style = attribute == "style" || attribute.ends_with("-style");
    is_style || api::PATH_ATTRIBUTES.contains(&(tag, attribute)) || tag.starts_with("xr-")
}

/// `tap`, for `bindtap` or `capture-catch:tap`.
fn event_of(attribute: &str) -> Option<&str> {
    let prefixes = ["bind", "catch", "capture-bind", "capture-catch", "mut-bind"];
    prefixes.iter().find_map(|prefix| attribute.strip_prefix(prefix)).map(|event| event.trim_start_matches(':'))
}

fn is_shown(tag: &str, attribute: &str) -> bool {
    api::MEDIA_TAGS.contains(&tag) && matches!(attribute, "src" | "poster")
}

/// Reads the wxs at `code` in the file `name`.
pub fn parse_wxs(name: &str, text: &str, code: Span) -> Result<References, Diagnostic> {
    paths::in_wxs(code.text(text), code.start).or_else(|cause| match code.text(text).contains("require") {
        true => Err(script::unreadable_wxs(&cause, Excerpt::new(name, text, code))),
        // It pulls in no file, so whether it is valid is WeChat's to say.
        false => Ok(References::default()),
    })
}

fn minified_length(token: &Token<'_>, text: &str) -> usize {
    match token {
        Token::Open(tag) => {
            let attributes = tag.attributes.iter().map(|attribute| {
                " ".len()
                    + attribute.name.len()
                    + attribute.value.map_or(0, |value| value.size() as usize + "=\"\"".len())
            });
            "<>".len() + tag.name.len() + attributes.sum::<usize>() + usize::from(tag.is_self_closing)
        }
        Token::Close(name) => "</>".len() + name.len(),
        Token::Text(words) if words.trim().is_empty() => 0,
        Token::Text(words) => words.len(),
        Token::Code(code) => code.text(text).lines().map(|line| line.trim().len() + 1).sum(),
    }
}
