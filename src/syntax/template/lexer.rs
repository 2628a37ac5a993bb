//! Divides WXML into tags and text. Unlike HTML, it lets a `{{binding}}` hold `<`, `>` and quotes.

use crate::base::span::Span;

pub enum Token<'a> {
    Open(Tag<'a>),
    Close(&'a str),
    Text(&'a str),
    /// The code inside a `<wxs>`.
    Code(Span),
}

pub struct Tag<'a> {
    pub name: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    pub is_self_closing: bool,
}

pub struct Attribute<'a> {
    pub name: &'a str,
    /// Without its quotes.
    pub value: Option<Span>,
}

/// It skips comments and never fails: what is malformed is for WeChat's compiler to refuse.
pub struct Lexer<'a> {
    text: &'a str,
    position: usize,
    is_in_wxs: bool,
    /// Past this, a `{{` is never closed. Knowing that spares each one a search to the end.
    last_binding_end: usize,
    pub has_open_comment: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let last_binding_end = text.rfind("}}").unwrap_or(0);
        Self { text, position: 0, is_in_wxs: false, last_binding_end, has_open_comment: false }
    }

    /// The next token, with its text.
    pub fn next_as_written(&mut self) -> Option<(Token<'a>, &'a str)> {
        self.skip_comments();
        let start = self.position;
        Some((self.next()?, &self.text[start..self.position]))
    }

    pub fn position(&self) -> usize {
        self.position
    }

    fn skip_comments(&mut self) {
        while !self.is_in_wxs && self.eat("<!--") {
            self.skip_to("-->");
            self.has_open_comment = !self.eat("-->");
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        if is_next {
            self.position += expected.len();
        }
        is_next
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(is_end).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    fn skip_to(&mut self, end: &str) {
        self.position += self.rest().find(end).unwrap_or(self.rest().len());
    }

    fn skip_space(&mut self) {
        self.take_until(|character| !character.is_whitespace());
    }

    /// Goes on to the first character outside a binding that passes `is_end`.
    fn take_with_bindings(&mut self, is_end: impl Fn(char) -> bool) -> Span {
        let start = self.position;
        loop {
            self.take_until(|character| is_end(character) || matches!(character, '{' | '\\'));
            if self.position < self.last_binding_end && self.rest().starts_with("{{") {
                self.position += binding_length(self.rest()).unwrap_or(2);
            } else if !["{", r"\\", "\\\"", r"\'", r"\"].into_iter().any(|text| self.eat(text)) {
                return Span::between(start, self.position);
            }
        }
    }

    fn tag(&mut self) -> Tag<'a> {
        let ends_name = |character: char| character.is_whitespace() || matches!(character, '/' | '>' | '=');
        let mut tag = Tag { name: self.take_until(ends_name), attributes: Vec::new(), is_self_closing: false };
        loop {
            self.skip_space();
            if self.eat(">") || self.rest().is_empty() {
                return tag;
            }
            tag.is_self_closing = self.eat("/");
            if !tag.is_self_closing {
                let name = self.take_until(ends_name);
                self.skip_space();
                let value = self.eat("=").then(|| self.value());
                tag.attributes.push(Attribute { name, value });
            }
        }
    }

    fn value(&mut self) -> Span {
        self.skip_space();
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return self.take_with_bindings(|character| character.is_whitespace() || character == '>');
        };
        let value = self.take_with_bindings(|character| quote.starts_with(character));
        self.eat(quote);
        value
    }
}

/// The length of the `{{binding}}` that `text` begins with, if it is closed.
pub fn binding_length(text: &str) -> Option<usize> {
    let end = text.find("}}")?;
    // `{{ {a: 1}}}` ends at the last of its braces.
    Some(text.len() - text[end..].trim_start_matches('}').len())
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        if std::mem::take(&mut self.is_in_wxs) {
            let start = self.position;
            self.skip_to("</wxs");
            return Some(Token::Code(Span::between(start, self.position)));
        }
        self.skip_comments();
        if self.rest().is_empty() {
            None
        } else if self.eat("</") {
            let name = self.take_until(|character| character == '>');
            self.eat(">");
            Some(Token::Close(name.trim()))
        } else if self.eat("<") {
            self.skip_space();
            let tag = self.tag();
            self.is_in_wxs = tag.name == "wxs" && !tag.is_self_closing;
            Some(Token::Open(tag))
        } else {
            Some(Token::Text(self.take_with_bindings(|character| character == '<').text(self.text)))
        }
    }
}
