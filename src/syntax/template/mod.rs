//! WXML and wxs: the files that they pull in, and the paths that they show.

mod lexer;

use std::collections::BTreeSet;

use self::lexer::{Lexer, Tag, Token, binding_length};
use super::js::paths::{self, Binding};
use super::reference::{Link, Mention, References, Segment, Usage};
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;

/// The built-in tags that load a file from their `src` or `poster`.
const MEDIA_TAGS: [&str; 4] = ["image", "cover-image", "audio", "video"];

#[derive(Default)]
pub struct Template {
    pub references: References,
    /// Whether it shows a file whose whole path comes from data.
    pub has_open_source: bool,
    /// The tags that it renders, or hands to a generic component.
    pub tags: BTreeSet<String>,
    /// The last name of each value that it does more with than show: `icon`, for `data-src="{{item.icon}}"`.
    pub passed_on: BTreeSet<String>,
    /// The names that `wx:for-item` gives.
    pub item_names: BTreeSet<String>,
    /// Each event with the name of a method that is bound to it.
    pub handlers: BTreeSet<(String, String)>,
    /// Its size without comments and needless white space.
    pub minified_bytes: u64,
}

impl Template {
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut template = Self::default();
        for token in Lexer::new(text) {
            template.minified_bytes += minified_length(&token, text) as u64;
            match token {
                Token::Open(tag) => template.read_tag(&tag, text),
                Token::Code(code) => {
                    let References { links, mentions } = parse_wxs(name, text, code)?;
                    template.references.links.extend(links);
                    template.references.mentions.extend(mentions);
                }
                Token::Close(_) | Token::Text(_) => {}
            }
        }
        Ok(template)
    }

    fn read_tag(&mut self, tag: &Tag<'_>, text: &str) {
        self.tags.insert(tag.name.to_owned());
        for attribute in &tag.attributes {
            let Some(span) = attribute.value else { continue };
            self.read_names(tag.name, attribute.name, span.text(text).trim());
            let link = |extension| Link { text: span.text(text).trim().to_owned(), span, extension };
            match (tag.name, attribute.name) {
                ("import" | "include", "src") => self.references.links.push(link("wxml")),
                ("wxs", "src") => self.references.links.push(link("wxs")),
                (tag, attribute) if is_shown(tag, attribute) => self.read_value(text, span, Usage::Shown),
                _ => self.read_value(text, url_in_style(text, span).unwrap_or(span), Usage::Loose),
            }
        }
    }

    fn read_names(&mut self, tag: &str, attribute: &str, value: &str) {
        let is_shown_whole = is_shown(tag, attribute)
            && binding_length(value).is_some_and(|length| value.starts_with("{{") && length == value.len())
            && !value.contains(['+', '(']);
        if attribute.starts_with("generic:") {
            self.tags.insert(value.to_owned());
        } else if let Some(event) = event_of(attribute).filter(|_| !value.contains("{{")) {
            self.handlers.insert((event.to_owned(), value.to_owned()));
        } else if attribute == "wx:for-item" {
            self.item_names.insert(value.to_owned());
        } else if !(is_shown_whole || attribute.starts_with("wx:") || matches!(attribute, "class" | "hidden")) {
            let code = value.split_once("{{").map_or("", |(_, code)| code);
            let chains = code.split(|character: char| !character.is_alphanumeric() && !"_$.".contains(character));
            let names = chains.filter_map(|chain| chain.rsplit('.').find(|name| !name.is_empty()));
            self.passed_on.extend(names.map(str::to_owned));
        }
    }

    fn read_value(&mut self, text: &str, value: Span, usage: Usage) {
        let (segments, bindings) = split_value(text, value);
        let mentions = &mut self.references.mentions;
        if usage == Usage::Loose {
            mentions.extend(Mention::inside(&segments));
        }
        // Only a binding at the very start can choose the directory, as in `{{on ? 'a/' : 'b/'}}x.png`.
        let mut starts = vec![Vec::from_iter(segments.first().copied())];
        for (index, binding) in &bindings {
            let values = binding.values(mentions);
            if *index == 0 {
                starts = values;
            } else {
                mentions.extend(values.iter().filter_map(|value| Mention::of(value, Usage::Loose)));
            }
        }
        for mut path in starts {
            path.extend(segments.iter().skip(1));
            self.has_open_source |= usage == Usage::Shown && matches!(path.first(), Some(Segment::Computed));
            mentions.extend(Mention::of(&path, usage));
        }
    }
}

/// `tap`, for `bindtap` or `capture-catch:tap`.
fn event_of(attribute: &str) -> Option<&str> {
    let prefixes = ["bind", "catch", "capture-bind", "capture-catch", "mut-bind"];
    prefixes.iter().find_map(|prefix| attribute.strip_prefix(prefix)).map(|event| event.trim_start_matches(':'))
}

fn is_shown(tag: &str, attribute: &str) -> bool {
    MEDIA_TAGS.contains(&tag) && matches!(attribute, "src" | "poster")
}

/// The text and the bindings of an attribute. Each binding that holds a string is also parsed, and has its index.
fn split_value(text: &str, value: Span) -> (Vec<Segment<'_>>, Vec<(usize, Binding)>) {
    let mut segments = Vec::new();
    let mut bindings = Vec::new();
    let mut rest = value.text(text).trim_start();
    let mut start = value.end as usize - rest.len();
    rest = rest.trim_end();
    while !rest.is_empty() {
        let length = match rest.starts_with("{{").then(|| binding_length(rest)) {
            Some(Some(length)) => {
                let binding = Binding::parse(&rest[2..length - 2], start as u32 + 2);
                bindings.extend(binding.map(|binding| (segments.len(), binding)));
                segments.push(Segment::Computed);
                length
            }
            unclosed => {
                let length = rest.find("{{").filter(|_| unclosed.is_none()).unwrap_or(rest.len());
                segments.push(Segment::Text(&rest[..length], Span::between(start, start + length)));
                length
            }
        };
        rest = &rest[length..];
        start += length;
    }
    (segments, bindings)
}

/// What the `url(…)` of an inline style holds.
fn url_in_style(text: &str, value: Span) -> Option<Span> {
    let url = value.text(text).split_once("url(")?.1.trim_start_matches([' ', '\'', '"']);
    let start = value.end as usize - url.len();
    Some(Span::between(start, start + url.split_once(')')?.0.trim_end_matches([' ', '\'', '"']).len()))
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
