//! Declarations that do nothing but give a name a value, so that they can go, or move, unnoticed.

use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::parse::Parsed;
use super::scope::{BindingId, Scopes};
use super::timeless::Timeless;
use crate::base::span::Span;

pub struct Inert {
    pub binding: BindingId,
    /// The whole statement, or one declarator of it.
    pub span: Span,
    /// For a declarator, its statement's index in [`Declarations::lists`].
    pub list: Option<usize>,
}

/// A `var`, `let` or `const` statement.
pub struct List {
    pub span: Span,
    pub keyword: &'static str,
    pub declarators: Vec<Span>,
}

#[derive(Default)]
pub struct Declarations {
    pub inert: Vec<Inert>,
    pub lists: Vec<List>,
}

pub fn find(Parsed { module, scopes, .. }: &Parsed) -> Declarations {
    let mut declared = rustc_hash::FxHashMap::default();
    // A class declaration binds its name twice; the first is the one that others see.
    scopes.bindings.iter().enumerate().for_each(|(id, binding)| _ = declared.entry(binding.span).or_insert(id));
    let mut finder =
        InertWalk { scopes, declared, timeless: Timeless::new(scopes, false), found: Declarations::default() };
    for item in &module.body {
        match item {
            ModuleItem::Stmt(statement) => finder.visit_stmts(std::slice::from_ref(statement)),
            ModuleItem::ModuleDecl(declaration) => declaration.visit_with(&mut finder),
        }
    }
    finder.found
}

struct InertWalk<'a> {
    scopes: &'a Scopes,
    declared: rustc_hash::FxHashMap<Span, BindingId>,
    timeless: Timeless<'a>,
    found: Declarations,
}

impl InertWalk<'_> {
    fn add(&mut self, name: &Ident, span: Span, list: Option<usize>) -> Option<BindingId> {
        let binding = *self.declared.get(&Span::of(name))?;
        if !self.scopes.scopes[self.scopes.bindings[binding].scope].is_dynamic {
            self.found.inert.push(Inert { binding, span, list });
        }
        Some(binding)
    }

    fn add_variables(&mut self, variables: &VarDecl, span: Span) {
        let list = Some(self.found.lists.len());
        let declarators = variables.decls.iter().map(Span::of).collect();
        self.found.lists.push(List { span, keyword: variables.kind.as_str(), declarators });
        for declarator in &variables.decls {
            if let Pat::Ident(name) = &declarator.name
                && declarator.init.iter().all(|value| self.timeless.allows(value))
                && let (Some(binding), Some(value)) = (self.add(name, Span::of(declarator), list), &declarator.init)
            {
                self.timeless.declare(binding, value);
            }
        }
    }
}

impl Visit for InertWalk<'_> {
    fn visit_stmts(&mut self, statements: &[Stmt]) {
        for statement in statements {
            let span = Span::of(statement);
            match statement.as_decl() {
                Some(Decl::Fn(function)) => _ = self.add(&function.ident, span, None),
                Some(Decl::Class(class)) if self.timeless.allows_class(&class.class) => {
                    if let Some(binding) = self.add(&class.ident, span, None) {
                        self.timeless.declare_class(binding);
                    }
                }
                Some(Decl::Var(variables)) => self.add_variables(variables, span),
                _ => {}
            }
            statement.visit_children_with(self);
        }
    }
}
