//! A JSON module is a chunk that default-exports the result of `JSON.parse`.

use swc_ecma_ast::{Expr, ObjectLit};

use super::facts::{Export, Facts, Form, Local};
use crate::base::diagnostic::{Diagnostic, Excerpt, project};
use crate::base::span::Span;
use crate::syntax::js;

pub fn scan_json(file: &str, text: &str) -> Result<Facts, Diagnostic> {
    // Skipping checks the grammar alone, as `JSON.parse` does, at any depth.
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let reason = error.to_string();
        // The column counts from 1, and is that of the fault; for a control character, that of the byte before.
        let column = error.column().saturating_sub(usize::from(!reason.starts_with("control character")));
        let at = Excerpt::new(file, text, Span::at((line_start + column) as u32));
        return Err(project::malformed_json(&reason.split(" at line ").next().unwrap_or_default(), at));
    }
    let mut facts = Facts { form: Form::Esm, prefix: "$".to_owned(), ..Facts::default() };
    // Valid JSON has no line break in a string, so indentation can go.
    // An object literal would give `__proto__` a meaning.
    let compact: String = text.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t'])).collect();
    let literal = js::escape_line_separators(&compact.replace('\\', "\\\\").replace('\'', "\\'"));
    facts.edits.replace(Span::whole(text), format!("const $d=JSON.parse('{literal}')"));
    facts.paths.references.mentions = crate::syntax::json::mentions(text);
    facts.module.locals.push(Local {
        name: "$d".into(),
        is_hoisted_function: false,
        ignores_receiver: false,
        late_writes: Vec::new(),
        declared_until: Vec::new(),
    });
    facts.module.exports.insert("default".into(), Export::Local(0));
    Ok(facts)
}

/// Whether import attributes say `type: 'json'`. Fails with any other that is written out.
pub fn asks_for_json(attributes: &ObjectLit) -> Result<bool, Span> {
    let mut is_json = false;
    for pair in attributes.props.iter().filter_map(|attribute| attribute.as_prop()?.as_key_value()) {
        match (js::key_name(&pair.key), js::string_value(&pair.value)) {
            (Some("type"), Some("json")) => is_json = true,
            (Some(_), Some(_)) => return Err(Span::of(pair)),
            _ => {}
        }
    }
    Ok(is_json)
}

/// The attributes in the options of an `import()`, if they are written out.
pub fn attributes_of(options: &Expr) -> Option<&ObjectLit> {
    let mut pairs =
        options.unwrap_parens().as_object()?.props.iter().filter_map(|option| option.as_prop()?.as_key_value());
    pairs.rfind(|pair| js::key_name(&pair.key) == Some("with"))?.value.as_object()
}
