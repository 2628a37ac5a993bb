//! The classes that a selector needs.

use cssparser::{Parser, Token};

use super::{nested, next};
use crate::base::span::Span;

pub struct Selector {
    /// In the text of its list.
    pub span: Span,
    /// It matches nothing unless each of these is on some element. Those inside `:not()` and its like are not among them.
    pub classes: Vec<String>,
    /// Whether it has more than names and combinators. If a reader does not know that, it drops the whole list.
    pub may_be_unknown: bool,
}

pub fn parse_list(list: &str) -> Vec<Selector> {
    let begin = |start| Selector { span: Span::at(start), classes: Vec::new(), may_be_unknown: false };
    let mut parser = Parser::new(list);
    let mut selectors = Vec::new();
    let mut current = begin(0);
    let mut previous = None;
    while let Some((token, span)) = next(&mut parser) {
        match (previous.as_ref(), &token) {
            (_, Token::Comma) => selectors.push(std::mem::replace(&mut current, begin(span.end))),
            (Some(Token::Delim('.')), Token::Ident(class)) => current.classes.push(class.to_string()),
            (Some(Token::Colon), Token::Ident(name)) => {
                current.may_be_unknown |= !matches!(&**name, "before" | "after")
            }
            (_, Token::Function(_) | Token::SquareBracketBlock | Token::ParenthesisBlock) => {
                nested(&mut parser, |_| {});
                current.may_be_unknown = true;
            }
            (_, Token::Ident(_) | Token::IDHash(_) | Token::Colon | Token::Delim('.' | '>' | '+')) => {}
            (_, Token::WhiteSpace(_) | Token::Comment(_)) => {}
            _ => current.may_be_unknown = true,
        }
        current.span.end = parser.position().byte_index() as u32;
        previous = Some(token);
    }
    selectors.push(current);
    selectors
}
