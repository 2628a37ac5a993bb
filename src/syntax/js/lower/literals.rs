//! Newer literals. Each is one small edit, and needs no passage.

use swc_ecma_ast::{BigInt, Lit, PropName, Regex};

use super::{Edition, Helper, Lowering};
use crate::base::span::Span;
use crate::syntax::js::{escape_line_separators, quote};

impl Lowering {
    pub(super) fn lower_literal(&mut self, literal: &Lit, text: &str) {
        let span = Span::of(literal);
        match literal {
            Lit::Str(_) => self.lower_string(span, text),
            Lit::BigInt(BigInt { value, .. }) if self.lowers_literal_of(Edition::Es2020) => {
                let call = format!("{}(\"{value}\")", self.helper(Helper::BigInt));
                self.edits.replace(span, call);
            }
            Lit::Num(_) | Lit::BigInt(_) => self.lower_number(span, text),
            Lit::Regex(regex) if self.lowers_literal_of(edition_of(regex, self.is_before_tools)) => {
                let call = format!("{}({},{})", self.helper(Helper::RegExp), quote(&regex.exp), quote(&regex.flags));
                self.edits.replace(span, call);
            }
            _ => {}
        }
    }

    pub(super) fn lower_key(&mut self, key: &PropName, text: &str) {
        let span = Span::of(key);
        match key {
            PropName::Str(_) => self.lower_string(span, text),
            PropName::BigInt(BigInt { value, .. }) if self.lowers_literal_of(Edition::Es2020) => {
                self.edits.replace(span, format!("\"{value}\""))
            }
            PropName::Num(_) | PropName::BigInt(_) => self.lower_number(span, text),
            PropName::Ident(_) | PropName::Computed(_) => {}
        }
    }

    /// The tools leave a BigInt and the flag `d`, which the upload then refuses.
    fn lowers_literal_of(&self, since: Edition) -> bool {
        since > if self.is_before_tools { Edition::Es2018 } else { self.target }
    }

    fn lower_string(&mut self, span: Span, text: &str) {
        let raw = span.text(text);
        if self.target < Edition::Es2019 && !raw.is_ascii() && raw.contains(['\u{2028}', '\u{2029}']) {
            // After a backslash, a separator only continues the line. Escaped backslashes are set aside first.
            let joined: Vec<_> =
                raw.split("\\\\").map(|part| part.replace("\\\u{2028}", "").replace("\\\u{2029}", "")).collect();
            self.edits.replace(span, escape_line_separators(&joined.join("\\\\")));
        }
    }

    fn lower_number(&mut self, span: Span, text: &str) {
        if self.target < Edition::Es2021 && span.text(text).contains('_') {
            self.edits.replace(span, span.text(text).replace('_', ""));
        }
    }
}

/// The oldest edition that surely parses `regex`. Erring late is harmless: the constructor means the same.
fn edition_of(Regex { exp, flags, .. }: &Regex, is_before_tools: bool) -> Edition {
    let groups = || exp.split("(?").skip(1);
    let has_modifiers = groups().any(|group| group.starts_with(['i', 'm', 's', '-']));
    let mut names = rustc_hash::FxHashSet::default();
    let repeats_name =
        groups().filter_map(|group| group.strip_prefix('<')?.split_once('>')).any(|(name, _)| !names.insert(name));
    // Each edition knows more property names than the one before. The tools spell their characters out.
    let names_property =
        !is_before_tools && flags.contains(['u', 'v']) && (exp.contains("\\p{") || exp.contains("\\P{"));
    match () {
        () if has_modifiers || repeats_name || names_property => Edition::Es2025,
        () if flags.contains('v') => Edition::Es2024,
        () if flags.contains('d') => Edition::Es2022,
        () => Edition::Es2018,
    }
}
