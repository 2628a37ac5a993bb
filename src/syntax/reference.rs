//! The ways in which one file names another, whatever its language.

use crate::base::path;
use crate::base::span::Span;

/// Longer text is data, not a path.
const MAX_PATH_BYTES: usize = 512;

#[derive(Default)]
pub struct References {
    pub links: Vec<Link>,
    pub mentions: Vec<Mention>,
}

/// A template, style or wxs file that is pulled in when the app is compiled.
pub struct Link {
    pub text: String,
    pub span: Span,
    /// The extension that it may leave out.
    pub extension: &'static str,
}

/// Text that may be the path of an asset, or of a related component.
pub struct Mention {
    pub pattern: Pattern,
    /// Where the start of the pattern is written.
    pub span: Span,
    pub usage: Usage,
    /// For [`Usage::Data`], the keys that lead to it, with [`ELEMENT`] for an index.
    pub keys: Vec<String>,
}

pub const ELEMENT: &str = "[]";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// The host takes it from here as a path, so vpt may write another in its place.
    Shown,
    /// An API of the host reads it from the app's root, at once.
    Read,
    /// It is in the data of a page or component, and its script does not take it from there.
    Data,
    /// It may end up anywhere.
    Loose,
}

/// A path of which parts may be computed: `/icons/{{name}}.png` has the start `/icons/` and the rest `[".png"]`.
pub struct Pattern {
    pub start: String,
    /// The known text after each computed part.
    pub rest: Vec<String>,
}

/// One operand of a concatenation.
#[derive(Clone, Copy)]
pub enum Segment<'a> {
    Text(&'a str, Span),
    Computed,
}

impl Mention {
    /// `None` unless the concatenation of `segments` can be a path in the app.
    pub fn of(segments: &[Segment<'_>], usage: Usage) -> Option<Self> {
        let could_be_path = |segment: &Segment<'_>| match segment {
            Segment::Text(text, _) => text.len() <= MAX_PATH_BYTES && !text.contains('\n'),
            Segment::Computed => true,
        };
        let has_sign = |segment: &Segment<'_>| matches!(segment, Segment::Text(text, _) if text.contains(['/', '.']));
        if !segments.iter().all(could_be_path) || !(usage == Usage::Shown || segments.iter().any(has_sign)) {
            return None;
        }
        let pattern = Pattern::of(segments);
        let first = segments.iter().find(|segment| !matches!(segment, Segment::Text("", _)))?;
        let (span, usage) = match *first {
            // With an escape in it, or a directory in two operands, the text cannot be replaced as it stands.
            Segment::Text(text, span) if text.len() == span.size() as usize && text.len() >= pattern.dir().len() => {
                (span, usage)
            }
            Segment::Text(_, span) => (span, Usage::Loose),
            Segment::Computed => (Span::default(), Usage::Loose),
        };
        pattern.is_plausible(usage).then_some(Self { pattern, span, usage, keys: Vec::new() })
    }

    /// The paths inside a longer text: in a query, in HTML or in a style. They may end up anywhere.
    pub fn inside(segments: &[Segment<'_>]) -> Vec<Self> {
        let is_separator = |character| matches!(character, '=' | '&' | '"' | '\'' | '(' | ')' | ',');
        let mut mentions = Vec::new();
        let mut follows_separator = false;
        for (index, segment) in segments.iter().enumerate() {
            let Segment::Text(text, span) = *segment else {
                follows_separator = false;
                continue;
            };
            let mut words = text.split(is_separator).skip(usize::from(!follows_separator)).peekable();
            while let Some(word) = words.next().map(str::trim) {
                if word.starts_with('/') || path::is_relative(word) {
                    let rest = if words.peek().is_none() && index + 1 < segments.len() {
                        &[Segment::Computed][..]
                    } else {
                        &[]
                    };
                    mentions.extend(Self::of(&[&[Segment::Text(word, span)], rest].concat(), Usage::Loose));
                }
            }
            follows_separator = text.ends_with(is_separator);
        }
        mentions
    }

    pub fn literal(text: &str, span: Span, usage: Usage) -> Option<Self> {
        Self::of(&[Segment::Text(text, span)], usage)
    }

    /// Where the directory of its start is written.
    pub fn dir_span(&self) -> Span {
        Span::new(self.span.start, self.span.start + self.pattern.dir().len() as u32)
    }
}

impl Pattern {
    fn of(segments: &[Segment<'_>]) -> Self {
        let mut pattern = Self { start: String::new(), rest: Vec::new() };
        for segment in segments {
            let Segment::Text(text, _) = segment else {
                pattern.rest.push(String::new());
                continue;
            };
            let known = pattern.rest.last_mut().unwrap_or(&mut pattern.start);
            // A query or a fragment is no part of the file's name.
            if let Some((name, _)) = text.split_once(['?', '#']) {
                known.push_str(name);
                break;
            }
            known.push_str(text);
        }
        pattern
    }

    fn is_plausible(&self, usage: Usage) -> bool {
        let end = self.end();
        let has_extension = !path::extension(end).is_empty();
        if self.start.contains(':') || self.start.starts_with("//") {
            false
        } else if self.start.is_empty() {
            // In `base + '.png'` it is the base that says where, and that is a mention of its own.
            has_extension && !path::without_extension(end).trim_start_matches('/').is_empty()
        } else if self.start.trim_matches(['.', '/']).is_empty() {
            // `'/' + route` and a lone `'../'` are everywhere, and say nothing.
            !self.rest.is_empty() && (usage == Usage::Shown || has_extension || self.start.starts_with('.'))
        } else {
            usage == Usage::Shown || has_extension || self.start.contains('/')
        }
    }

    /// The known text that it ends with.
    pub fn end(&self) -> &str {
        self.rest.last().unwrap_or(&self.start)
    }

    /// Its start up to and with the last `/`.
    pub fn dir(&self) -> &str {
        self.start.rfind('/').map_or("", |slash| &self.start[..=slash])
    }

    /// What its start has after [`Self::dir`].
    pub fn stem(&self) -> &str {
        &self.start[self.dir().len()..]
    }

    pub fn is_absolute(&self) -> bool {
        self.start.starts_with('/')
    }

    /// Whether `text` can be what follows its start.
    pub fn continues_with(&self, text: &str) -> bool {
        let Some((last, middle)) = self.rest.split_last() else { return text.is_empty() };
        let Some(text) = text.strip_suffix(last) else { return false };
        middle.iter().try_fold(text, |text, known| Some(text.split_once(known)?.1)).is_some()
    }
}
