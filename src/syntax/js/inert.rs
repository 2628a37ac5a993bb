//! Declarations that do nothing but give a name a value, so that they can go, or move, unnoticed.

use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::parse::Parsed;
use super::scope::{BindingId, BindingKind, Scopes};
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
        InertWalk { scopes, declared, is_class: vec![false; scopes.bindings.len()], found: Declarations::default() };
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
    /// Which bindings hold a class.
    is_class: Vec<bool>,
    found: Declarations,
}

impl InertWalk<'_> {
    fn add(&mut self, name: &Ident, span: Span, list: Option<usize>, is_class: bool) {
        let Some(&binding) = self.declared.get(&Span::of(name)) else { return };
        self.is_class[binding] = is_class;
        if !self.scopes.scopes[self.scopes.bindings[binding].scope].is_dynamic {
            self.found.inert.push(Inert { binding, span, list });
        }
    }

    /// The binding of `name`, if reading it here cannot throw and would give the same value at any later time.
    fn constant(&self, name: &Ident) -> Option<BindingId> {
        let reference = self.scopes.reference_at(Span::of(name))?;
        let binding = &self.scopes.bindings[reference.binding?];
        let is_same_function =
            self.scopes.scopes[binding.scope].function == self.scopes.scopes[reference.scope].function;
        let is_ready =
            binding.kind == BindingKind::Function || (is_same_function && binding.ready_at <= reference.span.start);
        if is_ready && self.scopes.is_constant(binding) { reference.binding } else { None }
    }

    fn is_inert(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
            Expr::Tpl(template) => template.exprs.is_empty(),
            Expr::Paren(inner) => self.is_inert(&inner.expr),
            Expr::Ident(name) => self.constant(name).is_some(),
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang | UnaryOp::Void | UnaryOp::TypeOf, arg, .. }) => {
                self.is_inert(arg)
            }
            Expr::Unary(_) | Expr::Bin(_) => is_number(expr),
            Expr::Array(array) => {
                array.elems.iter().flatten().all(|element| element.spread.is_none() && self.is_inert(&element.expr))
            }
            Expr::Object(object) => {
                object.props.iter().all(|property| match property.as_prop().map(|property| &**property) {
                    Some(Prop::Shorthand(name)) => self.constant(name).is_some(),
                    Some(Prop::KeyValue(KeyValueProp { key, value })) => !key.is_computed() && self.is_inert(value),
                    Some(
                        Prop::Method(MethodProp { key, .. })
                        | Prop::Getter(GetterProp { key, .. })
                        | Prop::Setter(SetterProp { key, .. }),
                    ) => !key.is_computed(),
                    Some(Prop::Assign(_)) | None => false,
                })
            }
            Expr::Class(class) => self.is_inert_class(&class.class),
            _ => false,
        }
    }

    fn is_inert_class(&self, class: &Class) -> bool {
        let is_sure_class = |base: &Expr| {
            base.as_ident().and_then(|name| self.constant(name)).is_some_and(|binding| self.is_class[binding])
        };
        let is_inert_field =
            |is_static: bool, value: &Option<Box<Expr>>| !is_static || value.iter().all(|value| self.is_inert(value));
        class.super_class.as_deref().is_none_or(is_sure_class)
            && class.body.iter().all(|member| match member {
                ClassMember::Method(method) => !method.key.is_computed(),
                ClassMember::ClassProp(field) => {
                    !field.key.is_computed() && is_inert_field(field.is_static, &field.value)
                }
                ClassMember::PrivateProp(field) => is_inert_field(field.is_static, &field.value),
                ClassMember::Constructor(_) | ClassMember::PrivateMethod(_) | ClassMember::Empty(_) => true,
                _ => false,
            })
    }
}

/// Arithmetic on literals.
fn is_number(expr: &Expr) -> bool {
    match expr.unwrap_parens() {
        Expr::Lit(Lit::Num(_)) => true,
        Expr::Unary(UnaryExpr { op: UnaryOp::Minus | UnaryOp::Plus | UnaryOp::Tilde, arg, .. }) => is_number(arg),
        Expr::Bin(BinExpr { op, left, right, .. }) => {
            !matches!(op, BinaryOp::In | BinaryOp::InstanceOf) && is_number(right) && is_number(left)
        }
        _ => false,
    }
}

impl Visit for InertWalk<'_> {
    fn visit_stmts(&mut self, statements: &[Stmt]) {
        for statement in statements {
            let span = Span::of(statement);
            match statement.as_decl() {
                Some(Decl::Fn(function)) => self.add(&function.ident, span, None, false),
                Some(Decl::Class(class)) if self.is_inert_class(&class.class) => {
                    self.add(&class.ident, span, None, true)
                }
                Some(Decl::Var(variables)) => {
                    let list = Some(self.found.lists.len());
                    self.found.lists.push(List {
                        span,
                        keyword: variables.kind.as_str(),
                        declarators: variables.decls.iter().map(Span::of).collect(),
                    });
                    for declarator in &variables.decls {
                        if let (Pat::Ident(name), true) =
                            (&declarator.name, declarator.init.iter().all(|value| self.is_inert(value)))
                        {
                            self.add(
                                name,
                                Span::of(declarator),
                                list,
                                declarator.init.as_ref().is_some_and(|value| value.is_class()),
                            );
                        }
                    }
                }
                _ => {}
            }
            statement.visit_children_with(self);
        }
    }
}
