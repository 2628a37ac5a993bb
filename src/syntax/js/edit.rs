//! Changes to a source text. Transforms only collect edits; one function applies them.

use std::cmp::Reverse;

use super::quote;
use crate::base::span::Span;

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Edits(Vec<Edit>);

#[derive(Clone, PartialEq, Hash)]
struct Edit {
    span: Span,
    action: Action,
}

#[derive(Clone, PartialEq, Hash)]
enum Action {
    Wrap { before: String, after: String },
    Replace(String),
    Mark(usize),
}

/// An edited text.
pub struct Spliced {
    pub text: String,
    pub offsets: Offsets,
    /// Where each marked span ended up, with the number that it was given.
    pub marks: Vec<(usize, Span)>,
}

/// Leads from an offset in the old text to the same place in the new.
#[derive(Clone, Default)]
pub struct Offsets(Vec<Run>);

#[derive(Clone)]
struct Run {
    old: u32,
    new: u32,
    length: u32,
}

impl Offsets {
    /// For a text that was printed anew: where each token was, and where it is.
    pub fn of_tokens(tokens: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut runs: Vec<_> = tokens.map(|(old, new)| Run { old, new, length: 1 }).collect();
        runs.sort_by_key(|run| run.old);
        runs.dedup_by_key(|run| run.old);
        Self(runs)
    }

    /// Where the text at `new` came from, or else the last before it that came from anywhere.
    pub fn origin(&self, new: u32) -> Option<u32> {
        let run = self.0.iter().filter(|run| run.new <= new).max_by_key(|run| run.new)?;
        Some(run.old + (new - run.new).min(run.length - 1))
    }

    /// The spans of the old text that are in the new.
    pub fn kept(&self) -> Vec<Span> {
        self.0.iter().map(|run| Span::new(run.old, run.old + run.length)).collect()
    }

    /// `None` if that text is gone.
    pub fn get(&self, old: u32) -> Option<u32> {
        let run = self.0[..self.0.partition_point(|run| run.old <= old)].last()?;
        (old - run.old < run.length).then(|| run.new + old - run.old)
    }

    /// Likewise, for a span with no edit inside.
    pub fn span(&self, old: Span) -> Option<Span> {
        self.get(old.start).map(|start| Span::new(start, start + old.size()))
    }
}

impl Edits {
    /// Edits nest as their spans do. Of two wraps on one span, the earlier is the outer.
    pub fn wrap(&mut self, span: Span, before: impl Into<String>, after: impl Into<String>) {
        self.0.push(Edit { span, action: Action::Wrap { before: before.into(), after: after.into() } });
    }

    /// How many there are so far, for [`Self::wrap_since`].
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Wraps outside the edits that were added since there were `count`.
    pub fn wrap_since(&mut self, count: usize, span: Span, before: impl Into<String>, after: impl Into<String>) {
        self.0.insert(count, Edit { span, action: Action::Wrap { before: before.into(), after: after.into() } });
    }

    /// The same edits for a text in which what stood at `from` stands at `to`.
    pub fn moved(mut self, from: u32, to: u32) -> Self {
        for Edit { span, .. } in &mut self.0 {
            *span = Span::new(span.start - from + to, span.end - from + to);
        }
        self
    }

    /// Inserts after whatever ends at `offset`, and before whatever starts there.
    pub fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.wrap(Span::at(offset), text, "");
    }

    /// Drops the edits inside `span`, but stays inside wraps of the same span.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push(Edit { span, action: Action::Replace(text.into()) });
    }

    /// Asks where `span` ends up, with the edits inside it applied. It nests like a wrap.
    pub fn mark(&mut self, span: Span, number: usize) {
        self.0.push(Edit { span, action: Action::Mark(number) });
    }

    /// Gives the anonymous function at `span` the name that an assignment would have given it.
    pub fn name_function(&mut self, span: Span, name: &str) {
        // With a computed key, V8 would overwrite a class's static `name` method.
        let key = if name == "__proto__" { "[\"__proto__\"]".to_owned() } else { quote(name) };
        let name = quote(name);
        self.wrap(span, format!("({{{key}:"), format!("}}[{name}])"));
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, source: &str) -> Spliced {
        self.apply_within(source, Span::whole(source))
    }

    /// The edited text of `span` alone. Every edit must lie inside it.
    pub fn apply_within(&self, source: &str, span: Span) -> Spliced {
        let mut order: Vec<&Edit> = self.0.iter().collect();
        order.sort_by_key(|edit| {
            let is_replacement = matches!(edit.action, Action::Replace(_));
            (edit.span.start, edit.span.size() > 0, Reverse(edit.span.end), is_replacement)
        });
        let text = String::with_capacity(span.size() as usize + span.size() as usize / 16 + 256);
        let out = Spliced { text, offsets: Offsets::default(), marks: Vec::new() };
        let mut splicer = Splicer { source, done: span.start, open: Vec::new(), out };
        for edit in order {
            // In an empty text every wrap is around everything, so none is closed early.
            if span.size() > 0 {
                splicer.close_through(edit.span.start);
            }
            if edit.span.start >= splicer.done {
                splicer.open(edit);
            }
        }
        splicer.close_through(span.end);
        splicer.copy_to(span.end);
        splicer.out
    }
}

struct Splicer<'a> {
    source: &'a str,
    done: u32,
    /// Edits that have begun, each with where it began in the new text.
    open: Vec<(&'a Edit, u32)>,
    out: Spliced,
}

impl<'a> Splicer<'a> {
    fn written(&self) -> u32 {
        self.out.text.len() as u32
    }

    fn copy_to(&mut self, end: u32) {
        if end > self.done {
            self.out.offsets.0.push(Run { old: self.done, new: self.written(), length: end - self.done });
            self.out.text.push_str(Span::new(self.done, end).text(self.source));
            self.done = end;
        }
    }

    fn open(&mut self, edit: &'a Edit) {
        self.copy_to(edit.span.start);
        let start = self.written();
        match &edit.action {
            Action::Wrap { before, .. } => self.push(before),
            Action::Replace(text) => {
                self.push(text);
                if !text.is_empty() {
                    let new = self.written() - text.len() as u32;
                    self.out.offsets.0.push(Run { old: edit.span.start, new, length: 1 });
                }
                self.done = edit.span.end;
            }
            Action::Mark(_) => {}
        }
        self.open.push((edit, start));
    }

    fn close_through(&mut self, offset: u32) {
        while let Some((edit, start)) = self.open.pop_if(|(edit, _)| edit.span.end <= offset) {
            self.copy_to(edit.span.end);
            match &edit.action {
                Action::Wrap { after, .. } => self.push(after),
                Action::Replace(_) => {}
                Action::Mark(number) => self.out.marks.push((*number, Span::new(start, self.written()))),
            }
            // Minified code may follow with a keyword that only the old text kept apart.
            let next = self.source.as_bytes().get(self.done as usize);
            let was_word = self.done > 0 && is_word(self.source.as_bytes().get(self.done as usize - 1));
            if is_word(next) && !was_word && is_word(self.out.text.as_bytes().last()) {
                self.out.text.push(' ');
            }
        }
    }

    /// Adds text without letting it run into the word before it.
    fn push(&mut self, text: &str) {
        if is_word(self.out.text.as_bytes().last()) && is_word(text.as_bytes().first()) {
            self.out.text.push(' ');
        }
        self.out.text.push_str(text);
    }
}

fn is_word(byte: Option<&u8>) -> bool {
    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | 0x80..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touching_edits_nest() {
        let mut edits = Edits::default();
        edits.replace(Span::new(0, 1), "+");
        edits.wrap(Span::new(1, 2), "<", ">");
        edits.wrap(Span::new(0, 1), "(", ")");
        edits.wrap(Span::new(0, 2), "[", "]");
        edits.insert(1, "|");
        let spliced = edits.apply("-*");
        assert_eq!(spliced.text, "[(+)|<*>]");
        assert_eq!(spliced.offsets.get(1), Some(6));
    }

    #[test]
    fn words_stay_apart() {
        let mut edits = Edits::default();
        edits.replace(Span::new(6, 9), "x");
        assert_eq!(edits.apply("return'a'in b").text, "return x in b");
    }
}
