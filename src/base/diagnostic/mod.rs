//! Every message that vpt shows, each a named constructor in one of the modules below.

mod collection;
pub mod files;
pub mod hotcode;
pub mod libraries;
pub mod limits;
pub mod markup;
pub mod place;
pub mod plan;
pub mod project;
pub mod script;
pub mod shrink;
pub mod threads;
pub mod usage;
pub mod verify;

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

pub use self::collection::Diagnostics;
use crate::base::span::Span;
use crate::base::wording::grouped;

/// The most bytes that are underlined. The renderer cuts a minified line down to what is around them.
const MARKED: usize = 48;

/// How many items of a list a message shows.
const LISTED: usize = 8;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    /// It names the kind of message for programs, and does not change.
    code: &'static str,
    severity: Severity,
    title: String,
    excerpt: Option<Excerpt>,
    notes: Vec<String>,
    help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Error,
    Warning,
    Info,
}

/// A position in a file, with its line.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    text: String,
    marked: std::ops::Range<usize>,
}

impl Excerpt {
    pub fn without_text(file: &str, line: usize, column: usize) -> Self {
        Self { file: file.to_owned(), line, column, text: String::new(), marked: 0..0 }
    }

    fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    pub fn new(file: &str, text: &str, span: Span) -> Self {
        let start = text.floor_char_boundary(span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end =
            memchr::memchr2(b'\r', b'\n', &text.as_bytes()[start..]).map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary((span.end as usize).clamp(start, line_end.min(start + MARKED)));
        let (line, column) = span.position_in(text);
        Self {
            file: file.to_owned(),
            line,
            column,
            text: text[line_start..line_end].to_owned(),
            marked: start - line_start..end - line_start,
        }
    }
}

impl Diagnostic {
    fn new(code: &'static str, severity: Severity, title: String) -> Self {
        Self(Box::new(Parts { code, severity, title, excerpt: None, notes: Vec::new(), help: None }))
    }

    fn error(code: &'static str, title: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, title.into())
    }

    fn warning(code: &'static str, title: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, title.into())
    }

    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// The same message for a fault that leaves the app able to start. `consequence` says what it does break.
    pub fn tolerated(mut self, consequence: String) -> Self {
        self.0.severity = Severity::Warning;
        self.note(consequence)
    }

    fn at(mut self, excerpt: Excerpt) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    fn group(&self) -> Group<'_> {
        let Parts { severity, title, excerpt, notes, help, .. } = &*self.0;
        let level = match severity {
            Severity::Error => Level::ERROR.with_name(tr!("error")),
            Severity::Warning => Level::WARNING.with_name(tr!("warning")),
            Severity::Info => Level::INFO.with_name(tr!("info")),
        };
        let mut group = Group::with_title(level.primary_title(title));
        if let Some(Excerpt { file, line, text, marked, .. }) = excerpt {
            let snippet = Snippet::source(text)
                .path(file)
                .line_start(*line)
                .annotation(AnnotationKind::Primary.span(marked.clone()));
            group = group.element(snippet);
        }
        group
            .elements(notes.iter().map(|note| Level::NOTE.with_name(tr!("note")).message(note)))
            .elements(help.iter().map(|help| Level::HELP.with_name(tr!("help")).message(help)))
    }

    /// What makes it the same message after an edit, which moves lines and changes sizes.
    pub fn identity(&self) -> String {
        let Parts { title, excerpt, notes, .. } = &*self.0;
        // Chinese has no space after its punctuation.
        let is_between_words = |it: char| it.is_whitespace() || !(it.is_ascii() || it.is_alphanumeric());
        let place = excerpt.iter().flat_map(|at| [at.file.as_str(), &at.text[at.marked.clone()]]);
        let words = std::iter::once(title).chain(notes).flat_map(|text| text.split(is_between_words));
        words.filter(|word| word.contains(char::is_alphabetic)).chain(place).collect::<Vec<_>>().join(" ")
    }

    /// With colour, which the stream takes out again unless it is a terminal.
    pub fn render(&self) -> String {
        Renderer::styled().term_width(120).render(&[self.group()]) + "\n"
    }

    /// Writes to standard error, in colour if that is a terminal.
    pub fn print(&self) {
        use std::io::Write;
        // With standard error closed there is nobody left to tell.
        let _ = anstream::stderr().write_all(self.render().as_bytes());
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.title)
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Parts { code, severity, title, excerpt, notes, help } = &*self.0;
        let at = excerpt.as_ref();
        let fields = serde_json::json!({
            "severity": severity,
            "code": code,
            "file": at.map(|at| &at.file),
            "line": at.map(|at| at.line),
            "column": at.map(|at| at.column),
            "message": title,
            "notes": notes,
            "help": help,
        });
        fields.serialize(serializer)
    }
}

pub fn errors_in(error: &anyhow::Error) -> Vec<Diagnostic> {
    if let Some(diagnostics) = error.downcast_ref::<Diagnostics>() {
        diagnostics.errors().collect()
    } else if let Some(diagnostic) = error.downcast_ref::<Diagnostic>() {
        vec![diagnostic.clone()]
    } else {
        vec![Diagnostic::error("other", format!("{error:#}"))]
    }
}

pub fn print_error(error: &anyhow::Error) {
    errors_in(error).iter().for_each(Diagnostic::print);
}

/// What [`print_error`] would print, colour and all.
pub fn render_error(error: &anyhow::Error) -> String {
    errors_in(error).iter().map(Diagnostic::render).collect()
}

pub fn no_threads(cause: &dyn fmt::Display) -> Diagnostic {
    Diagnostic::error("no-threads", tr!("cannot start a thread: {cause}", cause))
        .help(tr!("its stack reserves 256 MiB of address space and uses little of it; raise the limit on memory (ulimit -v and -d)"))
}

pub fn internal_fault(panic: &std::panic::PanicHookInfo<'_>) -> Diagnostic {
    Diagnostic::error(
        "internal-fault",
        tr!("vpt has a fault of its own: {cause}", cause = panic.payload_as_str().unwrap_or("unknown")),
    )
    .note(panic.location().map(ToString::to_string).unwrap_or_default())
    .help(tr!("your files are as they were; please report this, with the input if you can"))
}

/// The first few of `items`, one a line.
fn listed(items: &[impl AsRef<str>]) -> String {
    let mut lines: Vec<String> = items.iter().take(LISTED).map(|item| format!("  {}", item.as_ref())).collect();
    if items.len() > LISTED {
        lines.push(format!("  {}", tr!("and {count} more", count = items.len() - LISTED)));
    }
    lines.join("\n")
}

/// The candidate that `typed` most likely means.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
