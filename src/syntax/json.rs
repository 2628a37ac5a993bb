//! A JSON file whose values can be pointed at in a message, and changed without disturbing the rest.

use std::sync::OnceLock;

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::reference::{Mention, Segment, Usage};
use crate::base::diagnostic::{Diagnostic, Excerpt, project};
use crate::base::file::File;
use crate::base::span::Span;

/// WeChat's own files are plain JSON.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone)]
pub struct Json {
    pub name: String,
    text: String,
    value: Value,
    /// By the path of each value. Few files ever need them, and those may need thousands.
    spans: OnceLock<FxHashMap<Vec<String>, Span>>,
}

/// A value of a [`Json`], or the lack of one.
#[derive(Clone)]
pub struct Field<'a> {
    json: &'a Json,
    /// The keys and indexes that lead to it.
    pub path: Vec<String>,
    value: Option<&'a Value>,
}

impl Json {
    pub fn parse(name: &str, file: &File) -> Result<Self, Diagnostic> {
        Self::parse_with(name, file.text(name)?, &STRICT)
    }

    /// Allows comments and trailing commas.
    pub fn parse_lenient(name: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::parse_with(name, text, &ParseOptions { allow_comments: true, allow_trailing_commas: true, ..STRICT })
    }

    fn parse_with(name: &str, text: &str, options: &ParseOptions) -> Result<Self, Diagnostic> {
        let malformed = |reason: &dyn std::fmt::Display, start: usize, end: usize| {
            project::malformed_json(reason, Excerpt::new(name, text, Span::new(start as u32, end as u32)))
        };
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), options)
            .map_err(|error| malformed(error.kind(), error.range().start, error.range().end))?;
        let value = parsed.value.ok_or_else(|| malformed(&tr!("the file is empty"), 0, 0))?.into();
        Ok(Self { name: name.to_owned(), text: text.to_owned(), value, spans: OnceLock::new() })
    }

    pub fn root(&self) -> Field<'_> {
        Field { json: self, path: Vec::new(), value: Some(&self.value) }
    }

    pub fn compact_bytes(&self) -> u64 {
        self.value.to_string().len() as u64
    }

    pub fn edit(&self) -> anyhow::Result<Editor> {
        Editor::of(&self.text)
    }
}

impl<'a> Field<'a> {
    fn child(&self, key: String, value: Option<&'a Value>) -> Self {
        let path = self.path.iter().cloned().chain([key]).collect();
        Self { json: self.json, path, value: value.filter(|value| !value.is_null()) }
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key.to_owned(), self.value.and_then(|value| value.get(key)))
    }

    pub fn value(&self) -> Option<&'a Value> {
        self.value
    }

    /// False if it is absent.
    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.value
            .map_or(Some(false), Value::as_bool)
            .ok_or_else(|| self.expected(tr!("true or false, without quotes")))
    }

    pub fn expected(&self, what: String) -> Diagnostic {
        project::wrong_type(&self.path.join("."), &what, self.excerpt())
    }

    pub fn string(&self) -> Result<&'a str, Diagnostic> {
        self.as_str().ok_or_else(|| self.expected(tr!("a string")))
    }

    /// For where anything else is no error. To make one means to search the text for the field.
    pub fn as_str(&self) -> Option<&'a str> {
        self.value?.as_str()
    }

    /// The elements of an array; none if it is absent.
    pub fn items(&self) -> Result<Vec<Self>, Diagnostic> {
        let Some(value) = self.value else { return Ok(Vec::new()) };
        let items = value.as_array().ok_or_else(|| self.expected(tr!("an array")))?;
        Ok(items.iter().enumerate().map(|(index, item)| self.child(index.to_string(), Some(item))).collect())
    }

    /// The members of an object; none if it is absent.
    pub fn members(&self) -> Result<Vec<(&'a str, Self)>, Diagnostic> {
        let Some(value) = self.value else { return Ok(Vec::new()) };
        let members = value.as_object().ok_or_else(|| self.expected(tr!("an object")))?;
        Ok(members.iter().map(|(key, value)| (key.as_str(), self.child(key.clone(), Some(value)))).collect())
    }

    /// Where it stands, or failing that, where its nearest ancestor does.
    pub fn excerpt(&self) -> Excerpt {
        let Json { name, text, spans, .. } = self.json;
        let spans = spans.get_or_init(|| spans_in(text));
        let nearest = (0..=self.path.len()).rev().find_map(|length| spans.get(&self.path[..length]));
        Excerpt::new(name, text, nearest.copied().unwrap_or_default())
    }
}

fn spans_in(text: &str) -> FxHashMap<Vec<String>, Span> {
    let root = jsonc_parser::parse_to_ast(text, &Default::default(), &ParseOptions::default())
        .ok()
        .and_then(|parsed| parsed.value);
    let mut spans = FxHashMap::default();
    let mut pending = Vec::from_iter(root.iter().map(|root| (Vec::new(), root)));
    while let Some((path, node)) = pending.pop() {
        // Of two members with one key, the later counts, and it is taken first.
        if spans.contains_key(&path) {
            continue;
        }
        let members = node.as_object().into_iter().flat_map(|object| &object.properties);
        let items = node.as_array().into_iter().flat_map(|array| &array.elements).enumerate();
        let members = members.map(|member| (member.name.as_str().to_owned(), &member.value));
        let children = members.chain(items.map(|(index, item)| (index.to_string(), item)));
        pending.extend(children.map(|(key, child)| ([&path[..], &[key]].concat(), child)));
        spans.insert(path, Span::between(node.start(), node.end()));
    }
    spans
}

/// The strings in `text` that may be paths. It reads as far as the text is JSON.
pub fn mentions(text: &str) -> Vec<Mention> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut mentions = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::String(value) = token {
            let span = Span::between(scanner.token_start() + 1, scanner.token_end() - 1);
            mentions.extend(Mention::literal(&value, span, Usage::Loose));
            mentions.extend(Mention::inside(&[Segment::Text(&value, span)]));
        }
    }
    mentions
}

/// Changes a JSON text and keeps its order and layout.
pub struct Editor(CstRootNode);

impl Editor {
    pub fn of(text: &str) -> anyhow::Result<Self> {
        Ok(Self(CstRootNode::parse(text, &ParseOptions::default())?))
    }

    /// Sets the member at `path`, making the objects that lead to it.
    pub fn set(&self, path: &[impl AsRef<str>], value: Value) {
        let Some((last, parents)) = path.split_last() else { return };
        let mut object = self.0.object_value_or_set();
        for key in parents {
            object = match last_member(&object, key.as_ref()) {
                Some(member) => member.object_value_or_set(),
                None => object.object_value_or_set(key.as_ref()),
            };
        }
        match last_member(&object, last.as_ref()) {
            Some(member) => member.set_value(input(value)),
            None => drop(object.append(last.as_ref(), input(value))),
        }
    }

    /// Appends to the array at `path`, which is made if it is absent.
    pub fn push(&self, path: &[&str], value: Value) {
        match self.node(path).and_then(|node| node.as_array()) {
            Some(array) => drop(array.append(input(value))),
            None => self.set(path, Value::Array(vec![value])),
        }
    }

    /// Keeps the elements of the array at `path` that pass `keep`.
    pub fn retain(&self, path: &[&str], keep: impl Fn(&Value) -> bool) {
        for element in self.node(path).and_then(|node| node.as_array()).iter().flat_map(|array| array.elements()) {
            if !element.to_serde_value().is_none_or(|value| keep(&value)) {
                element.remove();
            }
        }
    }

    pub fn remove(&self, path: &[&str]) {
        let Some((last, parents)) = path.split_last() else { return };
        while let Some(member) = self.node(parents).and_then(|node| last_member(&node.as_object()?, last)) {
            member.remove();
        }
    }

    fn node(&self, path: &[&str]) -> Option<CstNode> {
        path.iter().try_fold(self.0.value()?, |node, key| last_member(&node.as_object()?, key)?.value())
    }

    pub fn finish(self) -> File {
        File::new(self.0.to_string())
    }
}

/// Of two members with one key, it is the last that counts.
fn last_member(object: &jsonc_parser::cst::CstObject, key: &str) -> Option<jsonc_parser::cst::CstObjectProp> {
    object.properties().into_iter().rfind(|member| member.decoded_name().as_deref() == Some(key))
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.into_iter().map(|(key, value)| (key, input(value))).collect())
        }
    }
}
