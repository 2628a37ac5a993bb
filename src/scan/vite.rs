//! Vite wraps each `import()` in a preload helper that needs a DOM. It becomes `load => load()`.

use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::string_value;

/// The helper's name is mangled, but it alone creates this event.
const EVENT: &str = "vite:preloadError";

/// The table of files to preload, which nothing reads once the helper is gone.
const DEPENDENCY_TABLE: &str = "__vite__mapDeps";

/// Returns the body of the helper, if this file holds it.
pub fn neutralise(module: &Module, text: &str, edits: &mut Edits) -> Option<Span> {
    let declarations = module.body.iter().filter_map(|item| item.as_stmt()?.as_decl()?.as_var());
    for declarator in declarations.flat_map(|variables| &variables.decls) {
        if let (Pat::Ident(name), Some(table)) = (&declarator.name, &declarator.init)
            && name.sym == DEPENDENCY_TABLE
        {
            edits.replace(Span::of(table), "()=>[]");
        }
    }
    let (body, load) = find_helper(module, text)?;
    edits.replace(body, format!("{{return {}()}}", load.text(text)));
    Some(body)
}

/// The body and the first parameter of the helper, if this file holds it.
pub fn find_helper(module: &Module, text: &str) -> Option<(Span, Span)> {
    memchr::memmem::find(text.as_bytes(), EVENT.as_bytes())?;
    let mut search = HelperSearch::default();
    module.visit_with(&mut search);
    search.helper
}

#[derive(Default)]
struct HelperSearch {
    /// The body and first parameter of the innermost function that has the helper's three parameters.
    candidate: Option<(Span, Span)>,
    helper: Option<(Span, Span)>,
}

impl Visit for HelperSearch {
    fn visit_function(&mut self, function: &Function) {
        let outer = self.candidate;
        if let ([Param { pat: Pat::Ident(load), .. }, _, _], Some(body)) = (&function.params[..], &function.body) {
            self.candidate = Some((Span::of(body), Span::of(load)));
        }
        function.visit_children_with(self);
        self.candidate = outer;
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        let outer = self.candidate;
        if let ([Pat::Ident(load), _, _], ArrowFunctionBody::FunctionBody(body)) = (&arrow.params[..], &*arrow.body) {
            self.candidate = Some((Span::of(body), Span::of(load)));
        }
        arrow.visit_children_with(self);
        self.candidate = outer;
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        if new.args.iter().flatten().next().is_some_and(|name| string_value(&name.expr) == Some(EVENT)) {
            self.helper = self.helper.or(self.candidate);
        }
        new.visit_children_with(self);
    }
}
