//! swc cannot parse `for (using a = b; …)`. It is shown a `const` of the same length, which binds in the same way.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use swc_common::Spanned;
use swc_ecma_ast::{AwaitExpr, ForStmt, Module, VarDecl};
use swc_ecma_visit::{VisitMut, VisitMutWith};

use crate::base::span::Span;

pub(super) fn with_using_as_const(text: &str) -> Cow<'_, str> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(for\s*\(\s*)((?:await[ \t]+)?using)([ \t]+[^\s=;()\[\]{}]+\s*=)")
            .expect("the pattern is a constant")
    });
    if memchr::memmem::find(text.as_bytes(), b"using ").is_none() {
        return Cow::Borrowed(text);
    }
    HEAD.replace_all(text, |parts: &Captures<'_>| format!("{}{:2$}{3}", &parts[1], "const", parts[2].len(), &parts[3]))
}

/// The declaration of `for (using a = b; …)`, and whether it is `await using`.
pub fn using_in_counting_loop<'a>(statement: &'a ForStmt, text: &str) -> Option<(&'a VarDecl, bool)> {
    let declaration = statement.init.as_ref()?.as_var_decl()?;
    let written = Span::of(declaration).text(text);
    (written.starts_with("using") || written.starts_with("await"))
        .then(|| (&**declaration, written.starts_with("await")))
}

/// Puts an `await` into the tree for each `await using` that was hidden, so that every analysis sees that it waits.
pub(super) fn mark_awaits(module: &mut Module, text: &str) {
    module.visit_mut_with(&mut AwaitMarker(text));
}

struct AwaitMarker<'a>(&'a str);

impl VisitMut for AwaitMarker<'_> {
    fn visit_mut_for_stmt(&mut self, statement: &mut ForStmt) {
        statement.visit_mut_children_with(self);
        if let Some((_, true)) = using_in_counting_loop(statement, self.0)
            && let Some(declaration) = statement.init.as_mut().and_then(|init| init.as_mut_var_decl())
            && let Some(value) = &mut declaration.decls[0].init
        {
            **value = AwaitExpr { span: value.span(), arg: value.clone() }.into();
        }
    }
}
