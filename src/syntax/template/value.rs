//! The value of an attribute, as text and bindings.

use super::lexer::binding_length;
use crate::base::span::Span;
use crate::syntax::js::paths::Binding;
use crate::syntax::reference::{Mention, Segment, Usage};

pub struct Value<'a> {
    segments: Vec<Segment<'a>>,
    /// Those that hold a string, each with its index among the segments.
    bindings: Vec<(usize, Binding)>,
}

impl<'a> Value<'a> {
    pub fn of(text: &'a str, value: Span) -> Self {
        let mut segments = Vec::new();
        let mut bindings = Vec::new();
        let mut rest = value.text(text).trim_start();
        let mut start = value.end as usize - rest.len();
        rest = rest.trim_end();
        while !rest.is_empty() {
            let length = match rest.starts_with("{{").then(|| binding_length(rest)) {
                Some(Some(length)) => {
                    let binding = Binding::parse(&rest[2..length - 2], start as u32 + 2);
                    bindings.extend(binding.map(|binding| (segments.len(), binding)));
                    segments.push(Segment::Computed);
                    length
                }
                unclosed => {
                    let length = if unclosed.is_none() { rest.find("{{").unwrap_or(rest.len()) } else { rest.len() };
                    segments.push(Segment::Text(&rest[..length], Span::between(start, start + length)));
                    length
                }
            };
            rest = &rest[length..];
            start += length;
        }
        Self { segments, bindings }
    }

    /// The concatenations that it may come to. The strings that are only used on the way are added to `others`.
    ///
    /// Only a binding at the very start is told apart by its values, since only that can choose the directory, as in
    /// `{{on ? 'a/' : 'b/'}}x.png`.
    pub fn readings(&self, others: &mut Vec<Mention>) -> Vec<Vec<Segment<'_>>> {
        let mut starts = vec![Vec::from_iter(self.segments.first().copied())];
        for (index, binding) in &self.bindings {
            let values = binding.values(others);
            if *index == 0 {
                starts = values;
            } else {
                others.extend(values.iter().filter_map(|value| Mention::of(value, Usage::Loose)));
            }
        }
        starts.iter_mut().for_each(|start| start.extend(self.segments.iter().skip(1)));
        starts
    }
}
