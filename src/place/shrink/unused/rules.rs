//! The rules of one sheet that can match nothing.

use crate::syntax::js::edit::Edits;
use crate::syntax::style::fonts::quoted_characters;
use crate::syntax::style::items::{self, Item};
use crate::syntax::style::selectors::{Selector, parse_list};

#[derive(Default)]
pub struct Pruned {
    pub edits: Edits,
    pub selectors: Vec<String>,
    /// Those that the rules which go had drawn.
    pub characters: Vec<char>,
}

impl Pruned {
    /// `may_exist` tells whether any element could have a class. A sheet with a fault loses nothing.
    pub fn of(text: &str, may_exist: impl Fn(&str) -> bool) -> Self {
        let mut pruned = Self::default();
        pruned.add(&items::parse(text).unwrap_or_default(), text, &may_exist);
        pruned
    }

    fn add(&mut self, items: &[Item], text: &str, may_exist: &dyn Fn(&str) -> bool) {
        for item in items {
            let head = item.head.text(text);
            match &item.body {
                Some(body) if item.is_condition(text) => self.add(body, text, may_exist),
                Some(_) if !head.starts_with('@') => self.add_rule(item, text, may_exist),
                _ => {}
            }
        }
    }

    fn add_rule(&mut self, rule: &Item, text: &str, may_exist: &dyn Fn(&str) -> bool) {
        let list = rule.head.text(text);
        let can_match = |selector: &Selector| selector.classes.iter().all(|class| may_exist(class));
        let (live, dead): (Vec<_>, Vec<_>) = parse_list(list).into_iter().partition(can_match);
        let written = |selector: &Selector| selector.span.text(list).trim_ascii();
        if live.is_empty() {
            self.edits.replace(rule.span, "");
            self.characters.extend(quoted_characters(rule.span.text(text)));
        } else if dead.is_empty() || dead.iter().any(|selector| selector.may_be_unknown) {
            return;
        } else {
            self.edits.replace(rule.head, live.iter().map(written).collect::<Vec<_>>().join(","));
        }
        self.selectors.extend(dead.iter().map(written).map(str::to_owned));
    }
}
