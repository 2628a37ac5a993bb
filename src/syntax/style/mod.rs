//! WXSS, CSS, Less and Sass: the files that they import, the paths in them, and what WeChat makes of them.

pub mod cascade;
pub mod fonts;
pub mod items;
pub mod minify;
mod prefixes;
pub mod sass;
mod savings;
pub mod selectors;

use std::borrow::Cow;

use cssparser::{ParseError, Parser, Token};

use self::prefixes::Declaration;
use self::savings::{Rule, Siblings};
use super::reference::{Link, Mention, References, Usage};
use crate::base::diagnostic::markup::Rejected;
use crate::base::path;
use crate::base::span::Span;

#[derive(Clone, Default)]
pub struct Style {
    pub references: References,
    /// Whether it has an `@import` whose file is not written out as a string.
    pub has_unread_import: bool,
    /// The files that Less reads as it compiles, as for `data-uri()`.
    pub embedded: Vec<String>,
    /// Where it has a `data:` URL, and where the value of each `src` is.
    pub data_urls: Vec<Span>,
    pub font_sources: Vec<Span>,
    /// The first thing that the wxss compiler would reject.
    pub rejected: Option<(Span, Rejected)>,
    pub map_comment: Option<Span>,
    /// Its size without comments and needless white space.
    pub minified_bytes: u64,
    /// What vendor prefixes add to that.
    pub prefix_bytes: u64,
    /// What the minifier saves by joining rules and by dropping them.
    pub joined_bytes: u64,
    /// What Less or Sass adds by writing out the selectors of nested rules.
    pub nesting_bytes: u64,
    /// How much of all that lies in the definitions of mixins and functions, which write nothing by themselves.
    pub mixin_bytes: u64,
}

/// Less's functions that read a file.
const EMBEDDERS: [&str; 4] = ["data-uri", "image-size", "image-width", "image-height"];

/// Whether WeChat compiles a file of this name into wxss.
pub fn is_preprocessed(name: &str) -> bool {
    matches!(path::extension(name), "less" | "scss" | "sass")
}

/// The rule that imports `specifier`.
pub fn import_of(specifier: &str) -> String {
    format!("@import {};", super::js::quote(specifier))
}

impl Style {
    pub fn parse(name: &str, text: &str) -> Self {
        let is_preprocessed = is_preprocessed(name);
        let text = if is_preprocessed { Cow::Owned(blank_line_comments(text)) } else { Cow::Borrowed(text) };
        let mut reader = Reader { text: &text, style: Self::default(), previous: ';' };
        reader.block(&mut Parser::new(&text), &Selectors::NONE);
        // No brace closes the sheet itself.
        reader.style.minified_bytes -= u64::from(reader.previous != ';');
        if is_preprocessed {
            (reader.style.rejected, reader.style.joined_bytes) = (None, 0);
        }
        reader.style
    }
}

struct Reader<'a> {
    text: &'a str,
    style: Style,
    /// The last character that a minifier would have kept.
    previous: char,
}

/// A declaration, or what comes before the block of a rule.
struct Statement {
    /// `minified_bytes` where it began.
    start: u64,
    /// Its first word: a property, or an at-rule with its `@`.
    name: Option<String>,
    commas: u64,
    has_link: bool,
    /// What the wxss compiler would reject if this turns out to be a selector.
    suspect: Option<(Span, Rejected)>,
    /// Where it begins in the text.
    offset: usize,
    /// What the minifier saves in it, if it turns out to be a declaration.
    shortened: u64,
}

/// The selector list of the rules around a block, once written out.
struct Selectors {
    count: u64,
    bytes: u64,
}

impl Selectors {
    const NONE: Self = Self { count: 1, bytes: 0 };
}

impl Statement {
    fn is_import(&self) -> bool {
        matches!(self.name.as_deref(), Some("@import" | "@use" | "@forward"))
    }
}

impl<'a> Reader<'a> {
    fn begin(&self, offset: usize) -> Statement {
        Statement {
            start: self.style.minified_bytes,
            name: None,
            commas: 0,
            has_link: false,
            suspect: None,
            offset,
            shortened: 0,
        }
    }

    /// Returns its declarations, unless it holds rules.
    fn block(&mut self, parser: &mut Parser<'_>, outer: &Selectors) -> Option<Vec<Declaration<'a>>> {
        let mut statement = self.begin(parser.position().byte_index());
        let mut declarations = Vec::new();
        let mut rules: Option<Siblings<'a>> = None;
        while let Some((token, span)) = next(parser) {
            self.count(&token, span);
            match token {
                Token::CurlyBracketBlock => match (self.rule(parser, &statement, outer), rules.get_or_insert_default())
                {
                    (Some(rule), siblings) => self.style.joined_bytes += siblings.add(rule),
                    (None, siblings) => siblings.previous = None,
                },
                Token::Semicolon => declarations.extend(self.end(&statement, span)),
                other => {
                    statement.shortened += savings::in_token(&other, span.text(self.text), false);
                    self.token(parser, &other, span, &mut statement);
                    continue;
                }
            }
            statement = self.begin(parser.position().byte_index());
        }
        // The brace takes the place of the last semicolon.
        self.style.minified_bytes += u64::from(self.previous != ';');
        declarations.extend(self.end(&statement, Span::at(parser.position().byte_index() as u32)));
        self.style.prefix_bytes += prefixes::add_copies(&mut declarations);
        rules.is_none().then_some(declarations)
    }

    fn end(&mut self, statement: &Statement, end: Span) -> Option<Declaration<'a>> {
        self.style.has_unread_import |= statement.is_import() && !statement.has_link;
        let property = statement.name.clone()?;
        // The value of a custom property stays as it is written.
        if !property.starts_with("--") {
            self.style.minified_bytes -= statement.shortened;
        }
        let text = &self.text[statement.offset..end.start as usize];
        let value = text.split_once(':').map_or(text, |(_, value)| value);
        if property == "src" {
            self.style.font_sources.push(Span::new(end.start - value.len() as u32, end.start));
        }
        Some(Declaration { property, value, bytes: self.style.minified_bytes - statement.start })
    }

    /// Returns it, if the minifier might join it to another.
    fn rule(&mut self, parser: &mut Parser<'_>, prelude: &Statement, outer: &Selectors) -> Option<Rule<'a>> {
        let written = &self.text[prelude.offset..parser.position().byte_index() - 1];
        let selector = written.rsplit_once("*/").map_or(written, |(_, after_comments)| after_comments).trim();
        let is_at_rule = prelude.name.as_ref().is_some_and(|name| name.starts_with('@'));
        if !is_at_rule {
            // The tools keep the white space in a selector.
            let as_written: usize = selector.split(',').map(|one| one.trim().len() + 1).sum();
            self.style.minified_bytes = self.style.minified_bytes.max(prelude.start + as_written as u64);
            self.style.rejected = self.style.rejected.or(prelude.suspect);
        }
        let own = Selectors { count: prelude.commas + 1, bytes: self.style.minified_bytes - prelude.start };
        let written_out = Selectors {
            count: outer.count.saturating_mul(own.count),
            bytes: outer.bytes.saturating_mul(own.count).saturating_add(own.bytes.saturating_mul(outer.count)),
        };
        self.style.nesting_bytes = self.style.nesting_bytes.saturating_add(written_out.bytes - own.bytes);
        let Style { prefix_bytes: prefixes_before, nesting_bytes: nesting_before, mixin_bytes: mixins_before, .. } =
            self.style;
        let is_less_mixin = selector.starts_with('.') && selector.split(':').next().is_some_and(|it| it.contains('('));
        let is_mixin = is_less_mixin || matches!(prelude.name.as_deref(), Some("@mixin" | "@function"));
        let mut declarations = None;
        nested(parser, |inner| declarations = self.block(inner, if is_at_rule { outer } else { &written_out }));
        self.previous = '}';
        let is_copied = |word, copy| selector.contains(word) && !self.text.contains(copy);
        if is_copied("@keyframes", "@-webkit-keyframes") || is_copied("::placeholder", "-input-placeholder") {
            let copy = self.style.minified_bytes - prelude.start + self.style.prefix_bytes - prefixes_before;
            self.style.prefix_bytes += copy + prefixes::VENDOR.len() as u64;
        }
        if is_mixin {
            let Style { minified_bytes, prefix_bytes, nesting_bytes, .. } = self.style;
            let written = minified_bytes - prelude.start + prefix_bytes - prefixes_before;
            self.style.mixin_bytes = (mixins_before + written).saturating_add(nesting_bytes - nesting_before);
        }
        let selector_bytes = own.bytes - 1;
        if is_at_rule { None } else { Some(Rule { selector, selector_bytes, declarations: declarations? }) }
    }

    fn token(&mut self, parser: &mut Parser<'_>, token: &Token<'_>, span: Span, statement: &mut Statement) {
        let mut suspect = |what| statement.suspect = statement.suspect.or(Some((span, what)));
        match token {
            Token::Delim('*') => suspect(Rejected::Universal),
            Token::Delim('&') => suspect(Rejected::Nesting),
            Token::Ident(_) | Token::IDHash(_) if span.text(self.text).contains('\\') => suspect(Rejected::Escape),
            _ => {}
        }
        match token {
            Token::Comment(comment) if comment.starts_with("# sourceMappingURL=") => {
                self.style.map_comment = Some(span)
            }
            Token::Ident(name) if statement.name.is_none() => statement.name = Some(name.to_ascii_lowercase()),
            Token::AtKeyword(name) if statement.name.is_none() => {
                let name = format!("@{}", name.to_ascii_lowercase());
                let rejected = ["@layer", "@container"].into_iter().find(|rejected| *rejected == name);
                self.style.rejected = self.style.rejected.or(rejected.map(|rule| (span, Rejected::AtRule(rule))));
                statement.name = Some(name);
            }
            Token::Comma => statement.commas += 1,
            Token::QuotedString(_) if statement.is_import() => self.path(token, span, statement),
            Token::UnquotedUrl(_) => self.path(token, span, statement),
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                let is_url = matches!(token, Token::Function(name) if name.eq_ignore_ascii_case("url"));
                let start = parser.position();
                nested(parser, |inner| self.arguments(inner, is_url, statement));
                if matches!(token, Token::Function(name) if EMBEDDERS.contains(&&**name)) {
                    self.embed(parser.slice_from(start), span);
                }
                self.style.minified_bytes += 1;
                self.previous = ')';
            }
            _ => {}
        }
    }

    fn arguments(&mut self, parser: &mut Parser<'_>, is_url: bool, statement: &mut Statement) {
        while let Some((token, span)) = next(parser) {
            self.count(&token, span);
            statement.shortened += savings::in_token(&token, span.text(self.text), true);
            match token {
                Token::QuotedString(_) if is_url => self.path(&token, span, statement),
                Token::QuotedString(_) | Token::Comma => {}
                other => self.token(parser, &other, span, statement),
            }
        }
    }

    /// The file is the last of the `arguments`, and its path may be put together from variables.
    fn embed(&mut self, arguments: &str, call: Span) {
        let path = arguments.rsplit(['"', '\'']).nth(1).unwrap_or(arguments);
        self.style.embedded.push(path.to_owned());
        self.style.references.mentions.extend(Mention::literal(path, call, Usage::Loose));
        self.style.references.open_path.get_or_insert(call);
    }

    fn path(&mut self, token: &Token<'_>, span: Span, statement: &mut Statement) {
        let (Token::QuotedString(value) | Token::UnquotedUrl(value)) = token else { return };
        let opening = if matches!(token, Token::UnquotedUrl(_)) { "url(".len() } else { 1 };
        let inside = span.text(self.text).get(opening..span.size() as usize - 1).unwrap_or("");
        let start = span.start as usize + opening + inside.len() - inside.trim_start().len();
        let span = Span::between(start, start + inside.trim().len());
        if value.trim_start().starts_with("data:") {
            self.style.data_urls.push(span);
        }
        if !statement.is_import() {
            return self.style.references.mentions.extend(Mention::literal(value.trim(), span, Usage::Shown));
        }
        statement.has_link = true;
        if !value.contains(':') && !value.starts_with("//") {
            self.style.references.links.push(Link { text: value.trim().to_owned(), span, extension: "wxss" });
        }
    }

    fn count(&mut self, token: &Token<'_>, span: Span) {
        const SEPARATORS: [char; 7] = ['{', '}', ';', ':', ',', '>', '!'];
        let written = span.text(self.text);
        match token {
            Token::Comment(comment) if !comment.starts_with('!') => {}
            Token::WhiteSpace(_) => {
                let next = &self.text[span.end as usize..];
                if !SEPARATORS.contains(&self.previous) && self.previous != ' ' && !next.starts_with(SEPARATORS) {
                    self.style.minified_bytes += 1;
                    self.previous = ' ';
                }
            }
            _ => {
                self.style.minified_bytes += written.len() as u64;
                self.previous = written.chars().next_back().unwrap_or(self.previous);
            }
        }
    }
}

fn next<'i>(parser: &mut Parser<'i>) -> Option<(Token<'i>, Span)> {
    let start = parser.position().byte_index();
    let token = parser.next_including_whitespace_and_comments().ok()?.clone();
    Some((token, Span::between(start, parser.position().byte_index())))
}

/// Reads the block that has just opened. One that nests deeper than the parser goes is passed over.
fn nested<'i>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>)) {
    let _: Result<(), ParseError<()>> = parser.parse_nested_block(|inner| {
        read(inner);
        Ok(())
    });
}

/// Less and Sass also have `//` comments, which the CSS tokenizer must not see. Every position stays the same.
fn blank_line_comments(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"', '\'', '(']) {
        blanked.push_str(&rest[..start]);
        rest = &rest[start..];
        let through = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => through(2, "*/"),
            [b'"' | b'\'', ..] => through(1, &rest[..1]),
            [b'(', ..] if blanked.ends_with("url") && !rest[1..].starts_with(['"', '\'']) => through(1, ")"),
            _ => 1,
        };
        if rest.starts_with("//") {
            blanked.extend(std::iter::repeat_n(' ', length));
        } else {
            blanked.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
    blanked + rest
}
