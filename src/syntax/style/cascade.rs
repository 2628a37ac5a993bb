//! What a sheet's rules can match and which properties they set: enough to tell whether the order of two sheets matters.

use cssparser::{Parser, Token};
use rustc_hash::FxHashMap;

use super::{blank_line_comments, is_preprocessed, nested, next};

/// A set of properties. Those that can override each other share a bit, and so do some that cannot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Properties(u128);

/// First words of properties that set the same thing.
const FAMILIES: [&[&str]; 8] = [
    &["page", "break"],
    &["vertical", "alignment", "baseline"],
    &["inset", "top", "right", "bottom", "left"],
    &["font", "line"],
    &["align", "justify", "place"],
    &["gap", "grid", "row", "column", "columns"],
    &["width", "height", "inline", "block"],
    &["text", "white", "word", "overflow"],
];

impl Properties {
    const ALL: Self = Self(u128::MAX);

    pub(super) fn of(property: &str) -> Self {
        let unprefixed = property.strip_prefix("-webkit-").unwrap_or(property);
        // It is empty for every custom property.
        let word = unprefixed.split('-').next().unwrap_or("");
        let family = FAMILIES.iter().find(|family| family.contains(&word)).map_or(word, |family| family[0]);
        if word == "all" { Self::ALL } else { Self::bit(family) }
    }

    fn bit(name: &str) -> Self {
        Self(1 << (xxhash_rust::xxh3::xxh3_64(name.as_bytes()) % 128))
    }

    pub fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOr for Properties {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Properties {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Default)]
pub struct Cascade {
    pub all: Properties,
    /// By each class that the element which a rule styles must have.
    by_class: FxHashMap<String, Properties>,
    /// Of the rules of Less or Sass whose classes are put together.
    of_unknown_class: Properties,
    /// Of rules such as `.list view`, which can style what other components render.
    pub reaching: Properties,
    /// Of rules with no class at all, such as `page`. They apply to the whole page, as keyframes and fonts do.
    pub unscoped: Properties,
    /// Of those among them that weigh as much as a class, such as `[hidden]`.
    pub like_a_class: Properties,
    pub of_host: Properties,
    /// What selectors of the attribute `is` ask for. `None` for one that takes a part of it.
    pub paths: Vec<Option<String>>,
}

#[derive(Default)]
struct Selector {
    has_class: bool,
    /// Whether it names a tag or an ID.
    has_other_weight: bool,
    subject: Subject,
}

/// The last part of a selector, which says what is styled.
#[derive(Default)]
struct Subject {
    classes: Vec<String>,
    is_host: bool,
    is_nested: bool,
}

impl Cascade {
    pub fn parse(name: &str, text: &str) -> Self {
        let is_preprocessed = is_preprocessed(name);
        let text = if is_preprocessed { blank_line_comments(text) } else { text.to_owned() };
        let mut cascade = Self::default();
        cascade.block(&mut Parser::new(&text), is_preprocessed, false);
        cascade
    }

    pub fn extend(&mut self, other: &Self) {
        self.all |= other.all;
        self.of_unknown_class |= other.of_unknown_class;
        self.reaching |= other.reaching;
        self.unscoped |= other.unscoped;
        self.like_a_class |= other.like_a_class;
        self.of_host |= other.of_host;
        for (class, properties) in &other.by_class {
            *self.by_class.entry(class.clone()).or_default() |= *properties;
        }
    }

    /// What it may set on an element with one of `classes`, or with any class if they are not known.
    pub fn of_classes<'a>(&self, classes: Option<impl Iterator<Item = &'a str>>) -> Properties {
        let known: Vec<_> = match classes {
            Some(classes) => classes.filter_map(|class| self.by_class.get(class)).collect(),
            None => self.by_class.values().collect(),
        };
        known.into_iter().fold(self.of_unknown_class, |all, next| all | *next)
    }

    /// Reads rules and declarations, and returns the properties of the latter. `is_scoped` inside a rule with a class.
    fn block(&mut self, parser: &mut Parser<'_>, is_preprocessed: bool, is_scoped: bool) -> Properties {
        let mut declared = Properties::default();
        let mut prelude = Prelude::default();
        while let Some((token, _)) = next(parser) {
            match token {
                Token::Semicolon => declared |= std::mem::take(&mut prelude).declared(is_preprocessed),
                Token::CurlyBracketBlock => {
                    declared |= self.rule(parser, std::mem::take(&mut prelude), is_preprocessed, is_scoped);
                }
                Token::SquareBracketBlock => {
                    nested(parser, |inner| self.paths.extend(path_in_attribute(inner)));
                    prelude.add(&token);
                }
                Token::Function(_) => {
                    nested(parser, |inner| self.search_paths(inner));
                    prelude.add(&token);
                }
                other => prelude.add(&other),
            }
        }
        declared | prelude.declared(is_preprocessed)
    }

    /// As in `:not([is="ui/badge/index"])`.
    fn search_paths(&mut self, parser: &mut Parser<'_>) {
        while let Some((token, _)) = next(parser) {
            if token == Token::SquareBracketBlock {
                nested(parser, |inner| self.paths.extend(path_in_attribute(inner)));
            }
        }
    }

    /// Returns the properties that it adds to the rule around it, as a nested `@media` does.
    fn rule(
        &mut self,
        parser: &mut Parser<'_>,
        prelude: Prelude,
        is_preprocessed: bool,
        is_scoped: bool,
    ) -> Properties {
        let mut declared = Properties::default();
        match prelude.first.as_deref() {
            Some(name) if name.ends_with("keyframes") || name == "@font-face" => {
                let named = Properties::bit(prelude.second.as_deref().unwrap_or(name));
                self.all |= named;
                self.unscoped |= named;
            }
            Some(name) if name.starts_with('@') => {
                nested(parser, |inner| declared = self.block(inner, is_preprocessed, is_scoped))
            }
            _ => {
                let selectors = prelude.into_selectors();
                let is_scoped_inside = is_scoped || selectors.iter().all(|selector| selector.has_class);
                let mut own = Properties::default();
                nested(parser, |inner| own = self.block(inner, is_preprocessed, is_scoped_inside));
                selectors.into_iter().for_each(|selector| self.add(selector, own, is_scoped));
            }
        }
        declared
    }

    fn add(
        &mut self,
        Selector { has_class, has_other_weight, subject }: Selector,
        properties: Properties,
        is_scoped: bool,
    ) {
        self.all |= properties;
        if subject.is_host {
            self.of_host |= properties;
        } else if subject.is_nested {
            self.of_unknown_class |= properties;
        } else if !subject.classes.is_empty() {
            subject.classes.into_iter().for_each(|class| *self.by_class.entry(class).or_default() |= properties);
        } else if has_class || is_scoped {
            self.reaching |= properties;
        } else {
            self.unscoped |= properties;
            if !has_other_weight {
                self.like_a_class |= properties;
            }
        }
    }
}

/// What comes before a block or a semicolon: selectors, an at-rule or a declaration.
#[derive(Default)]
struct Prelude {
    /// Its first word, in lower case.
    first: Option<String>,
    /// The next, which for keyframes is their name.
    second: Option<String>,
    is_started: bool,
    selectors: Vec<Selector>,
    current: Selector,
    /// The `.`, `:` or combinator before the next token.
    pending: Option<char>,
}

impl Prelude {
    fn add(&mut self, token: &Token<'_>) {
        if matches!(token, Token::Comment(_)) || (matches!(token, Token::WhiteSpace(_)) && !self.is_started) {
            return;
        }
        if !std::mem::replace(&mut self.is_started, true) {
            self.first = match token {
                Token::Ident(name) => Some(name.to_ascii_lowercase()),
                Token::AtKeyword(name) => Some(format!("@{}", name.to_ascii_lowercase())),
                _ => None,
            };
        } else if let (None, Token::Ident(name) | Token::QuotedString(name)) = (&self.second, token) {
            self.second = Some(name.to_string());
        }
        let before = self.pending.take();
        match token {
            Token::Comma => self.selectors.push(std::mem::take(&mut self.current)),
            Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~') => self.pending = Some(' '),
            _ => self.add_to_subject(token, before),
        }
    }

    fn add_to_subject(&mut self, token: &Token<'_>, before: Option<char>) {
        let selector = &mut self.current;
        if before == Some(' ') {
            selector.subject = Subject::default();
        }
        match (before, token) {
            (_, Token::Delim('.')) => self.pending = Some('.'),
            (_, Token::Colon) => self.pending = Some(':'),
            (_, Token::Delim('&')) => selector.subject.is_nested = true,
            (Some('.'), Token::Ident(class)) => {
                selector.has_class = true;
                selector.subject.classes.push(class.to_string());
            }
            (Some(':'), Token::Ident(name) | Token::Function(name)) => selector.subject.is_host |= *name == "host",
            (_, Token::Ident(_) | Token::IDHash(_)) => selector.has_other_weight = true,
            _ => {}
        }
    }

    fn into_selectors(mut self) -> Vec<Selector> {
        self.selectors.push(self.current);
        self.selectors
    }

    /// As a declaration. A mixin may set anything.
    fn declared(self, is_preprocessed: bool) -> Properties {
        match self.first.as_deref() {
            Some("@include" | "@extend") => Properties::ALL,
            Some(name) if name.starts_with('@') => Properties::default(),
            Some(name) => Properties::of(name),
            None if is_preprocessed && self.current.has_class => Properties::ALL,
            None => Properties::default(),
        }
    }
}

/// For a selector of the attribute `is` that looks at its value.
fn path_in_attribute(parser: &mut Parser<'_>) -> Option<Option<String>> {
    parser.expect_ident_matching("is").ok()?;
    let is_exact = *parser.next().ok()? == Token::Delim('=');
    Some(if is_exact { parser.expect_ident_or_string().ok().map(|path| path.to_string()) } else { None })
}
