//! Edits that take some of a list's elements out, or all but some spans of a text.

use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::next_token;

/// Takes out each of the comma-separated `elements` that is not kept, with its comma.
pub fn retain(edits: &mut Edits, text: &str, elements: &[(Span, bool)]) {
    let last_kept = elements.iter().rposition(|(_, is_kept)| *is_kept);
    let (head, tail) = elements.split_at(last_kept.map_or(0, |last| last + 1));
    for pair in head.windows(2).filter(|pair| !pair[0].1) {
        edits.replace(Span::new(pair[0].0.start, pair[1].0.start), "");
    }
    if let (Some((first, _)), Some((last, _))) = (tail.first(), tail.last()) {
        let start = head.last().map_or(first.start, |(kept, _)| kept.end);
        edits.replace(Span::new(start, with_comma(text, *last).end), "");
    }
}

/// `element` and the comma after it, if it has one.
pub fn with_comma(text: &str, element: Span) -> Span {
    let next = next_token(text, element.end);
    if text[next as usize..].starts_with(',') { Span::new(element.start, next + 1) } else { element }
}

/// Replaces the text before each of `kept`, which are in order, with what comes with it; and the rest of `text` with `end`.
pub fn extract(edits: &mut Edits, text: &str, kept: impl IntoIterator<Item = (String, Span)>, end: &str) {
    let mut done = 0;
    for (before, span) in kept {
        edits.replace(Span::new(done, span.start), before);
        done = span.end;
    }
    edits.replace(Span::new(done, text.len() as u32), end);
}
