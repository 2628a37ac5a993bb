//! A shorter sheet that styles everything as before. It writes no syntax that is newer than what it reads.

mod declarations;
mod tokens;

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use self::tokens::{Place, shortened};
use super::items::{self, Item, is_keyframes};
use crate::base::span::Span;

/// Selectors that every reader knows. One that it does not know would cost it the whole list.
static PLAIN_SELECTORS: LazyLock<Regex> = LazyLock::new(|| {
    let compound = r"([.#]?[a-zA-Z_][a-zA-Z0-9_-]*)+";
    let selector = format!("{compound}([ >+]{compound})*(::?(before|after))?");
    Regex::new(&format!("^{selector}(,{selector})*$")).expect("the pattern is a constant")
});

/// A list of selectors grows no longer, since it is copied for each that joins.
const MOST_JOINED_BYTES: usize = 4096;

#[derive(PartialEq, Eq, Hash)]
struct Rule {
    head: String,
    body: Body,
}

#[derive(PartialEq, Eq, Hash)]
enum Body {
    None,
    Declarations(Vec<String>),
    Rules(Vec<Rule>),
}

/// `None` if the sheet has a fault.
pub fn minify(text: &str) -> Option<String> {
    let items = items::parse(text)?;
    let mut minified = licences(&items, text);
    joined(rules(&items, text)).iter().for_each(|rule| rule.write(&mut minified));
    Some(minified)
}

/// The comments between `items` that begin with `!`.
fn licences(items: &[Item], text: &str) -> String {
    let ends = [0].into_iter().chain(items.iter().map(|item| item.span.end));
    let starts = items.iter().map(|item| item.span.start).chain([text.len() as u32]);
    let gaps = ends.zip(starts).map(|(end, start)| Span::new(end, start).text(text));
    gaps.flat_map(|gap| gap.split_inclusive("*/"))
        .map(str::trim_ascii_start)
        .filter(|it| it.starts_with("/*!"))
        .collect()
}

fn rules(items: &[Item], text: &str) -> Vec<Rule> {
    items.iter().map(|item| Rule::of(item, text)).collect()
}

/// Without rules that do nothing, and with neighbours joined that have one selector or share declarations.
fn joined(rules: Vec<Rule>) -> Vec<Rule> {
    // Of two equal rules, the later one counts. An import has no body, and is never equal to another.
    let numbered = rules.into_iter().enumerate().filter(|(_, rule)| !rule.does_nothing());
    let last_ones: IndexSet<_> =
        numbered.rev().map(|(index, rule)| ((rule.body == Body::None).then_some(index), rule)).collect();
    let mut joined: Vec<Rule> = Vec::new();
    let mut is_last_plain = false;
    for (_, rule) in last_ones.into_iter().rev() {
        let is_plain = PLAIN_SELECTORS.is_match(&rule.head);
        match joined.last_mut() {
            Some(last) if last.head == rule.head && rule.can_continue() => last.body.append(rule.body),
            Some(last)
                if is_plain
                    && is_last_plain
                    && last.head.len() < MOST_JOINED_BYTES
                    && let Some(shorter) = last.share_with(&rule) =>
            {
                joined.pop();
                joined.extend(shorter);
            }
            _ => joined.push(rule),
        }
        is_last_plain = is_plain;
    }
    joined
}

impl Rule {
    fn of(item: &Item, text: &str) -> Self {
        let written = item.head.text(text);
        let head = shortened(written, if written.starts_with('@') { Place::Condition } else { Place::Selector });
        let body = match &item.body {
            None => Body::None,
            Some(body) if item.is_condition(text) => Body::Rules(joined(rules(body, text))),
            Some(body) if is_keyframes(written) => {
                Body::Rules(rules(body, text).into_iter().map(Self::into_frame).collect())
            }
            Some(body) => Body::Declarations(declarations::minify(body.iter().filter_map(|it| it.declaration(text)))),
        };
        Self { head, body }
    }

    fn into_frame(self) -> Self {
        match self.head.as_str() {
            "from" => Self { head: "0%".to_owned(), ..self },
            "100%" => Self { head: "to".to_owned(), ..self },
            _ => self,
        }
    }

    /// This rule and the `next`, with what they have in common in a rule between them. `None` unless that is shorter.
    fn share_with(&self, next: &Self) -> Option<Vec<Self>> {
        let (Body::Declarations(own), Body::Declarations(theirs)) = (&self.body, &next.body) else { return None };
        let [own, common, theirs] = declarations::split_common(own, theirs)?;
        let parts = [(&self.head, own), (&next.head, theirs)];
        let added: usize = parts.iter().filter(|(_, rest)| !rest.is_empty()).map(|(head, _)| head.len() + 2).sum();
        if common.iter().map(|declaration| declaration.len() + 1).sum::<usize>() <= added {
            return None;
        }
        let both = Self { head: format!("{},{}", self.head, next.head), body: Body::Declarations(common) };
        let [first, last] = parts.map(|(head, rest)| Self { head: head.clone(), body: Body::Declarations(rest) });
        Some([first, both, last].into_iter().filter(|rule| !rule.does_nothing()).collect())
    }

    /// Empty keyframes still start an animation.
    fn does_nothing(&self) -> bool {
        match &self.body {
            Body::None => self.head.starts_with("@charset"),
            Body::Declarations(declarations) => declarations.is_empty() && self.can_continue(),
            Body::Rules(rules) => rules.is_empty() && self.can_continue(),
        }
    }

    /// Whether two rules with its head mean the same as one with both bodies, as two fonts do not.
    fn can_continue(&self) -> bool {
        !self.head.starts_with('@') || (matches!(self.body, Body::Rules(_)) && !is_keyframes(&self.head))
    }

    fn write(&self, out: &mut String) {
        out.push_str(&self.head);
        match &self.body {
            Body::None => return out.push(';'),
            Body::Declarations(declarations) => out.extend(["{", &declarations.join(";")]),
            Body::Rules(rules) => {
                out.push('{');
                rules.iter().for_each(|rule| rule.write(out));
            }
        }
        out.push('}');
    }
}

impl Body {
    fn append(&mut self, other: Self) {
        match (self, other) {
            (Self::Declarations(own), Self::Declarations(more)) => own.extend(more),
            (Self::Rules(own), Self::Rules(more)) => own.extend(more),
            _ => unreachable!("rules with one head have one kind of body"),
        }
    }
}
