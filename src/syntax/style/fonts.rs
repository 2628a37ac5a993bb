//! The fonts that a sheet loads, and the characters that it has them draw.

use cssparser::{Parser, Token};

use super::{nested, next};
use crate::base::span::Span;

/// One of the places from which a `src` has its font loaded.
#[derive(Default)]
pub struct FontSource {
    /// With the comma before it, if there is one.
    pub span: Span,
    pub url: String,
    /// What its `format()` says.
    pub format: Option<String>,
}

/// `value` is where the value of a `src` is written. `None` if it holds more than `url()`, `local()` and `format()`.
pub fn font_sources(text: &str, value: Span) -> Option<Vec<FontSource>> {
    let mut parser = Parser::new(value.text(text));
    let mut sources = vec![FontSource { span: Span::at(value.start), ..FontSource::default() }];
    while let Some((token, span)) = next(&mut parser) {
        let source = sources.last_mut()?;
        match token {
            Token::WhiteSpace(_) | Token::Comment(_) => continue,
            Token::Comma => {
                sources.push(FontSource { span: Span::at(value.start + span.start), ..FontSource::default() })
            }
            Token::UnquotedUrl(url) => source.url = url.to_string(),
            Token::Function(name) if name == "url" => source.url = only_string(&mut parser)?,
            Token::Function(name) if name == "format" => source.format = Some(only_string(&mut parser)?),
            Token::Function(name) if name == "local" => nested(&mut parser, |_| {}),
            _ => return None,
        }
        sources.last_mut()?.span.end = value.start + parser.position().byte_index() as u32;
    }
    Some(sources)
}

fn only_string(parser: &mut Parser<'_>) -> Option<String> {
    let mut string = None;
    nested(parser, |inner| {
        let first = inner.expect_string().ok().map(|text| text.to_string());
        string = first.filter(|_| inner.is_exhausted());
    });
    string
}

/// The characters beyond ASCII in the strings of `text`, with escapes read.
pub fn quoted_characters(text: &str) -> Vec<char> {
    fn collect(parser: &mut Parser<'_>, found: &mut Vec<char>) {
        while let Some((token, _)) = next(parser) {
            match token {
                Token::QuotedString(string) => found.extend(string.chars().filter(|character| !character.is_ascii())),
                Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                    nested(parser, |inner| collect(inner, found));
                }
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    collect(&mut Parser::new(text), &mut found);
    found
}
