//! The functions of a script.

use std::cmp::Reverse;

use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{directives, is_strict, key_name, string_value};
use crate::base::span::Span;

pub struct Func {
    pub span: Span,
    pub body: Span,
    /// Where a statement can be added to its body. `None` if that is an expression.
    pub code_start: Option<u32>,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether it is strict even in a sloppy file, and whether that is by a directive of its own.
    pub is_strict: bool,
    pub declares_strict: bool,
    /// The developer tools compile such a function's text to run on another thread.
    pub is_worklet: bool,
    pub is_declaration: bool,
    /// How many functions it lies in.
    pub depth: usize,
    /// The property of an object literal that it is the value of.
    pub key: Option<Atom>,
}

impl Func {
    /// All but its body.
    pub fn head(&self) -> Span {
        Span::new(self.span.start, self.body.start)
    }
}

/// In the order of their bodies, outer before inner.
pub struct Functions(Vec<Func>);

impl Functions {
    pub fn find(module: &Module) -> Self {
        let mut walk = FunctionWalk::default();
        module.visit_with(&mut walk);
        walk.found.sort_by_key(|function| (function.body.start, Reverse(function.body.end)));
        Self(walk.found)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Func> + Clone {
        self.0.iter()
    }

    pub fn with_body(&self, body: Span) -> Option<&Func> {
        self.starting_in(body).take_while(|function| function.body.start == body.start).find(|it| it.body == body)
    }

    /// Those whose bodies start in `span`.
    pub fn starting_in(&self, span: Span) -> impl Iterator<Item = &Func> {
        let first = self.0.partition_point(|function| function.body.start < span.start);
        self.0[first..].iter().take_while(move |function| function.body.start < span.end)
    }
}

#[derive(Default)]
struct FunctionWalk {
    found: Vec<Func>,
    is_strict: bool,
    depth: usize,
    /// What is known of the function that is about to be walked.
    key: Option<Atom>,
    is_declaration: bool,
}

impl FunctionWalk {
    /// `statements` is `None` if the body is an expression.
    fn describe(&mut self, span: Span, body: Span, statements: Option<&[Stmt]>) -> Func {
        let own = || directives(statements.unwrap_or_default());
        let declares_strict = is_strict(own());
        let is_worklet =
            |directive: &Stmt| directive.as_expr().and_then(|it| string_value(&it.expr)) == Some("worklet");
        Func {
            span,
            body,
            code_start: statements.map(|_| own().last().map_or(body.start + 1, |last| Span::of(last).end)),
            is_async: false,
            is_generator: false,
            is_strict: self.is_strict || declares_strict,
            declares_strict,
            is_worklet: own().any(is_worklet),
            is_declaration: std::mem::take(&mut self.is_declaration),
            depth: self.depth,
            key: self.key.take(),
        }
    }

    fn enter(&mut self, function: Func, node: &impl VisitWith<Self>) {
        let was_strict = std::mem::replace(&mut self.is_strict, function.is_strict);
        self.found.push(function);
        self.depth += 1;
        node.visit_children_with(self);
        self.depth -= 1;
        self.is_strict = was_strict;
    }
}

impl Visit for FunctionWalk {
    fn visit_function(&mut self, function: &Function) {
        let Some(body) = &function.body else { return };
        let plain = self.describe(Span::of(function), Span::of(body), Some(&body.stmts));
        self.enter(Func { is_async: function.is_async, is_generator: function.is_generator, ..plain }, function);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        let Some(body) = &constructor.body else { return };
        let plain = self.describe(Span::of(constructor), Span::of(body), Some(&body.stmts));
        self.enter(plain, constructor);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        let statements = arrow.body.as_function_body().map(|body| &body.stmts[..]);
        let plain = self.describe(Span::of(arrow), Span::of(&*arrow.body), statements);
        self.enter(Func { is_async: arrow.is_async, ..plain }, arrow);
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        self.is_declaration = true;
        declaration.function.visit_with(self);
    }

    fn visit_export_default_decl(&mut self, export: &ExportDefaultDecl) {
        self.is_declaration = export.decl.is_fn_expr();
        export.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        let key = match property {
            Prop::Method(method) => key_name(&method.key),
            Prop::KeyValue(pair) if pair.value.is_fn_expr() || pair.value.is_arrow() => key_name(&pair.key),
            _ => None,
        };
        self.key = key.map(Atom::from);
        property.visit_children_with(self);
    }

    fn visit_class(&mut self, class: &Class) {
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        class.visit_children_with(self);
        self.is_strict = was_strict;
    }
}
