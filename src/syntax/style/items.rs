//! A sheet as a tree of rules and declarations, for those who change it.

use cssparser::{Parser, Token};

use super::{nested, next};
use crate::base::span::Span;

/// A declaration, a rule with a block, or an at-rule without one.
pub struct Item {
    /// With its block or its semicolon.
    pub span: Span,
    /// What comes before that, less white space and comments at either end.
    pub head: Span,
    pub body: Option<Vec<Item>>,
}

impl Item {
    /// Its property and its value, if it is a declaration.
    pub fn declaration<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let (property, value) = self.head.text(text).split_once(':')?;
        let property = property.trim_ascii_end();
        let is_name = property.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
        (self.body.is_none() && is_name && !property.is_empty()).then(|| (property, value.trim_ascii_start()))
    }

    /// Whether it is a rule such as `@media`, whose block holds more rules of the sheet.
    pub fn is_condition(&self, text: &str) -> bool {
        self.body.is_some() && ["@media", "@supports"].iter().any(|name| self.head.text(text).starts_with(name))
    }
}

/// `None` if the sheet has a fault. Readers recover from those in their own ways, so it must stay as it is written.
pub fn parse(text: &str) -> Option<Vec<Item>> {
    block(&mut Parser::new(text), text, true)
}

fn block(parser: &mut Parser<'_>, text: &str, holds_rules: bool) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    let mut head: Option<Span> = None;
    while let Some((token, span)) = next(parser) {
        match token {
            Token::WhiteSpace(_) => {}
            Token::Comment(_) if span.size() >= 4 && span.text(text).ends_with("*/") => {}
            Token::Semicolon if head.is_none() && !holds_rules => {}
            Token::Semicolon => items.push(statement(head.take()?, span.end, text, holds_rules)?),
            Token::CurlyBracketBlock => {
                let mut item = Item { span, head: head.take()?, body: Some(Vec::new()) };
                let has_rules = item.is_condition(text) || is_keyframes(item.head.text(text));
                let (body, end) = inside(parser, |inner| block(inner, text, has_rules))?;
                (item.body, item.span) = (Some(body), Span::new(item.head.start, end));
                // Older readers take a nested rule for a faulty declaration.
                items.push(holds_rules.then_some(item)?);
            }
            other => {
                let end = component(parser, &other, span, text)?;
                head = Some(Span::new(head.map_or(span.start, |head| head.start), end));
            }
        }
    }
    if let Some(head) = head {
        items.push(statement(head, head.end, text, holds_rules).filter(|_| !holds_rules)?);
    }
    Some(items)
}

pub fn is_keyframes(head: &str) -> bool {
    head.starts_with('@') && head.split_ascii_whitespace().next().is_some_and(|name| name.ends_with("keyframes"))
}

fn statement(head: Span, end: u32, text: &str, is_among_rules: bool) -> Option<Item> {
    let item = Item { span: Span::new(head.start, end), head, body: None };
    let is_sound = if is_among_rules { head.text(text).starts_with('@') } else { item.declaration(text).is_some() };
    is_sound.then_some(item)
}

/// Reads the block that has just opened, and returns where it ends. `None` if it is never closed.
fn inside<'i, T>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>) -> Option<T>) -> Option<(T, u32)> {
    let mut content = None;
    nested(parser, |inner| content = read(inner).map(|content| (content, inner.position().byte_index())));
    let (content, content_end) = content?;
    let end = parser.position().byte_index();
    (end > content_end).then_some((content, end as u32))
}

/// Where `token` ends, with all that it opens.
fn component(parser: &mut Parser<'_>, token: &Token<'_>, span: Span, text: &str) -> Option<u32> {
    match token {
        Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
            let arguments = |inner: &mut Parser<'_>| {
                while let Some((token, span)) = next(inner) {
                    component(inner, &token, span, text)?;
                }
                Some(())
            };
            inside(parser, arguments).map(|((), end)| end)
        }
        // People write `//` for a comment, which it is to some readers.
        Token::Delim('/') if text[span.end as usize..].starts_with('/') => None,
        Token::CurlyBracketBlock | Token::CDO | Token::CDC | Token::Delim('\\') => None,
        _ if token.is_parse_error() => None,
        _ => Some(span.end),
    }
}
