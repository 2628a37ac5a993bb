//! The words of a template.

use super::lexer::{Lexer, Token, binding_length};
use crate::syntax::js::quote;
use crate::syntax::words::Words;

/// Only those joints are kept that may be in a class: in a value such as `{{a}}-{{b}}`, or in wxs.
pub fn words(text: &str) -> Words {
    let mut of_classes = Words::default();
    let mut others = Words::default();
    for token in Lexer::new(text) {
        match token {
            Token::Open(tag) => {
                for attribute in &tag.attributes {
                    let is_class = attribute.name.to_ascii_lowercase().contains("class");
                    let value = attribute.value.map_or("", |value| value.text(text));
                    add_value(if is_class { &mut of_classes } else { &mut others }, value);
                }
            }
            // It is no class, but may have glyphs.
            Token::Text(shown) => {
                let mut own = Words::default();
                add_value(&mut own, shown);
                others.glyphs.extend(own.glyphs);
            }
            Token::Code(code) => of_classes.extend(&wxs_words(code.text(text))),
            Token::Close(_) => {}
        }
    }
    others.joints.clear();
    of_classes.extend(&others);
    of_classes
}

pub fn wxs_words(code: &str) -> Words {
    let mut words = Words::default();
    if !words.add_code_of(code) {
        words.add_unreadable(code);
    }
    words
}

fn add_value(words: &mut Words, value: &str) {
    if !value.contains("{{") {
        return words.add_text(value);
    }
    // The `data` of a template is an object with no braces of its own.
    let mut readings = [("(", ")"), ("({", "})")].into_iter().filter_map(|brackets| as_sum(value, brackets));
    if !readings.any(|sum| words.add_code_of(&sum)) {
        words.add_unreadable(value);
    }
}

/// `"icon-"+(type)`, for `icon-{{type}}`.
fn as_sum(mut value: &str, (open, close): (&str, &str)) -> Option<String> {
    let mut operands = Vec::new();
    while !value.is_empty() {
        let is_binding = value.starts_with("{{");
        let length = if is_binding { binding_length(value)? } else { value.find("{{").unwrap_or(value.len()) };
        let (part, rest) = value.split_at(length);
        operands.push(if is_binding { format!("{open}{}{close}", &part[2..length - 2]) } else { quote(part) });
        value = rest;
    }
    Some(operands.join("+"))
}
