//! The ways in which one file names another, whatever its language.

use crate::base::path;
use crate::base::span::Span;
use crate::host::api::PathUse;

/// Longer text is data, not a path.
const MAX_PATH_BYTES: usize = 512;

#[derive(Clone, Default)]
pub struct References {
    pub links: Vec<Link>,
    pub mentions: Vec<Mention>,
    /// The first place where it asks the host for a path of which nothing is known.
    pub open_path: Option<Span>,
    /// Whether it has such a path read as a file.
    pub reads_open_path: bool,
    /// Whether it lists a directory.
    pub lists_files: bool,
    /// Whether it has or makes a canvas, and whether it can put an image on one.
    pub has_canvas: bool,
    pub draws_images: bool,
    /// Whether it replaces parts of text, so that one of its paths may become any other in that directory.
    pub replaces_text: bool,
    /// Whether it finds nodes by a selector.
    pub selects: bool,
    /// Where its wxs first writes something that may be remembered between calls.
    pub kept_state: Option<Span>,
}

impl References {
    pub fn extend(&mut self, other: Self) {
        self.links.extend(other.links);
        self.mentions.extend(other.mentions);
        self.open_path = self.open_path.or(other.open_path);
        self.reads_open_path |= other.reads_open_path;
        self.lists_files |= other.lists_files;
        self.has_canvas |= other.has_canvas;
        self.draws_images |= other.draws_images;
        self.replaces_text |= other.replaces_text;
        self.selects |= other.selects;
        self.kept_state = self.kept_state.or(other.kept_state);
    }
}

/// A template, style or wxs file that is pulled in when the app is compiled.
#[derive(Clone)]
pub struct Link {
    pub text: String,
    pub span: Span,
    /// The extension that it may leave out.
    pub extension: &'static str,
}

/// Text that may be the path of an asset, or of a related component.
#[derive(Clone)]
pub struct Mention {
    pub pattern: Pattern,
    /// Where the start of the pattern is written.
    pub span: Span,
    /// From the first of its known text to the last, to show the user.
    pub written: Span,
    pub usage: Usage,
    /// What the host does with it, if a script is seen to hand it over.
    pub given_to: Option<PathUse>,
    /// For [`Usage::Data`], the keys that lead to it, with [`ELEMENT`] for an index.
    pub keys: Vec<String>,
}

pub const ELEMENT: &str = "[]";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// The host takes it from here as a path, so vpt may write another in its place.
    Shown,
    /// An API of the host reads it from the app's root, at once.
    Read,
    /// It is put in the data of a page or component.
    Data,
    /// It may end up anywhere.
    Loose,
    /// The host takes it as a path, but it begins with something computed.
    ShownEnd,
}

/// A path of which parts may be computed: `/icons/{{name}}.png` has the start `/icons/` and the rest `[".png"]`.
#[derive(Clone, PartialEq, Eq, Hash)]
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
        let is_shown = usage == Usage::Shown;
        let first = segments.iter().find(|segment| !matches!(segment, Segment::Text("", _)))?;
        let (span, usage) = match *first {
            // With an escape in it, or a directory in two operands, the text cannot be replaced as it stands.
            Segment::Text(text, span) if text.len() == span.size() as usize && text.len() >= pattern.dir().len() => {
                (span, usage)
            }
            Segment::Text(_, span) => (span, Usage::Loose),
            Segment::Computed if usage == Usage::Shown => (Span::default(), Usage::ShownEnd),
            Segment::Computed => (Span::default(), Usage::Loose),
        };
        let known = segments.iter().filter_map(|segment| match segment {
            Segment::Text(_, span) => Some(*span),
            Segment::Computed => None,
        });
        let written = known.reduce(|first, next| Span::new(first.start, next.end.max(first.end))).unwrap_or_default();
        pattern.is_plausible(is_shown).then_some(Self {
            pattern,
            span,
            written,
            usage,
            given_to: None,
            keys: Vec::new(),
        })
    }

    /// The paths inside a longer text: in a query, in HTML or in a style. They may end up anywhere.
    pub fn inside(segments: &[Segment<'_>]) -> Vec<Self> {
        let is_separator = |character| matches!(character, '=' | '&' | '"' | '\'' | '(' | ')' | ',' | '|' | '\n');
        let mut mentions = Vec::new();
        let mut follows_separator = false;
        for (index, segment) in segments.iter().enumerate() {
            let Segment::Text(text, span) = *segment else {
                follows_separator = false;
                continue;
            };
            let mut words = text.split(is_separator).skip(usize::from(!follows_separator)).peekable();
            while let Some(word) = words.next().map(str::trim) {
                // The last word goes on in the operands that follow.
                let rest = if words.peek().is_none() { &segments[index + 1..] } else { &[] };
                let could_be_path = word.contains(['/', '.'])
                    && (word.starts_with(['/', '.']) || !word.contains([' ', '<', '>', ';', '{']));
                if could_be_path {
                    let mut path = vec![Segment::Text(word, span)];
                    path.extend(rest.first().map(|_| Segment::Computed));
                    mentions.extend(Self::of(&path, Usage::Loose));
                }
            }
            follows_separator = text.ends_with(is_separator);
        }
        mentions
    }

    /// A word that is the name of a directory, in a script that joins names into paths.
    pub fn directory(name: &str) -> Self {
        let pattern = Pattern { start: format!("./{name}/"), rest: Vec::new() };
        let span = Span::default();
        Self { pattern, span, written: span, usage: Usage::Loose, given_to: None, keys: Vec::new() }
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
    pub fn of(segments: &[Segment<'_>]) -> Self {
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

    /// `is_shown` if the host is sure to take it as a path.
    fn is_plausible(&self, is_shown: bool) -> bool {
        let end = self.end();
        let has_extension = !path::extension(end).is_empty();
        if self.is_remote() {
            false
        } else if self.start.is_empty() {
            // In `base + '.png'` it is the base that says where, and that is a mention of its own.
            (is_shown && !end.is_empty()) || self.has_name_after_start()
        } else if !self.has_known_start() {
            // `'/' + route` and a lone `'../'` are everywhere, and say nothing.
            !self.rest.is_empty()
                && (is_shown || has_extension || self.start.starts_with('.') || self.has_name_after_start())
        } else {
            is_shown || has_extension || self.start.contains('/') || self.rest.iter().any(|text| text.contains('/'))
        }
    }

    /// Whether it begins with more than `/`, `./` or `../`.
    pub fn has_known_start(&self) -> bool {
        !self.start.trim_matches(['.', '/']).is_empty()
    }

    pub fn is_remote(&self) -> bool {
        self.start.contains(':') || self.start.starts_with("//")
    }

    /// Whether more than separators and an extension is known of what follows its start.
    pub fn has_name_after_start(&self) -> bool {
        self.rest.iter().any(|text| !path::without_extension(text).trim_matches(['.', '/']).is_empty())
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
