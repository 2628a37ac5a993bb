//! Expressions that have no effect, cannot throw, and would give a like value at any later time.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::*;

use super::scope::{BindingId, BindingKind, Scopes};
use super::string_value;
use crate::base::span::Span;

pub struct Timeless<'a> {
    scopes: &'a Scopes,
    /// The reads of imports that have passed, if any may. The caller must see to it that their values are settled.
    imports_read: Option<RefCell<FxHashSet<Span>>>,
    /// What the constants that have been declared so far hold.
    known: FxHashMap<BindingId, Known>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Class,
    /// A string or a number, which any operator takes without running code.
    Primitive,
}

impl<'a> Timeless<'a> {
    pub fn new(scopes: &'a Scopes, takes_imports: bool) -> Self {
        Self { scopes, imports_read: takes_imports.then(RefCell::default), known: FxHashMap::default() }
    }

    pub fn declare_class(&mut self, binding: BindingId) {
        self.known.insert(binding, Known::Class);
    }

    pub fn declare(&mut self, binding: BindingId, value: &Expr) {
        if value.is_class() {
            self.declare_class(binding);
        } else if self.is_primitive(value) {
            self.known.insert(binding, Known::Primitive);
        }
    }

    /// Whether the import at `span` is read by something that has been allowed.
    pub fn has_read(&self, span: Span) -> bool {
        self.imports_read.as_ref().is_some_and(|read| read.borrow().contains(&span))
    }

    pub fn allows(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
            Expr::Paren(inner) => self.allows(&inner.expr),
            Expr::Ident(name) => self.allows_name(name),
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang | UnaryOp::Void | UnaryOp::TypeOf, arg, .. }) => self.allows(arg),
            Expr::Unary(_) | Expr::Bin(_) | Expr::Tpl(_) => self.is_primitive(expr),
            Expr::Array(array) => array.elems.iter().flatten().all(|it| it.spread.is_none() && self.allows(&it.expr)),
            Expr::Object(object) => object.props.iter().all(|property| self.allows_property(property)),
            Expr::Class(class) => self.allows_class(&class.class),
            Expr::Call(call) => self.allows_call(call),
            Expr::New(new) => self.is_collection(new),
            _ => false,
        }
    }

    pub fn allows_property(&self, property: &PropOrSpread) -> bool {
        match property.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(name)) => self.allows_name(name),
            Some(Prop::KeyValue(KeyValueProp { key, value })) => !key.is_computed() && self.allows(value),
            Some(
                Prop::Method(MethodProp { key, .. })
                | Prop::Getter(GetterProp { key, .. })
                | Prop::Setter(SetterProp { key, .. }),
            ) => !key.is_computed(),
            Some(Prop::Assign(_)) | None => false,
        }
    }

    pub fn allows_class(&self, class: &Class) -> bool {
        let allows_field =
            |is_static: bool, value: &Option<Box<Expr>>| !is_static || value.iter().all(|value| self.allows(value));
        let span = Span::of(class);
        self.scopes.first_decorator.is_none_or(|first| first.start > span.end)
            && class.super_class.as_deref().is_none_or(|base| self.holds(base, Known::Class))
            && class.body.iter().all(|member| match member {
                ClassMember::Method(method) => !method.key.is_computed(),
                ClassMember::ClassProp(field) => {
                    !field.key.is_computed() && allows_field(field.is_static, &field.value)
                }
                ClassMember::PrivateProp(field) => allows_field(field.is_static, &field.value),
                ClassMember::Constructor(_) | ClassMember::PrivateMethod(_) | ClassMember::Empty(_) => true,
                _ => false,
            })
    }

    fn allows_name(&self, name: &Ident) -> bool {
        let binding = self.scopes.reference_at(Span::of(name)).and_then(|reference| reference.binding);
        let is_import = binding.is_some_and(|binding| self.scopes.bindings[binding].kind == BindingKind::Import);
        if let (true, Some(read)) = (is_import, &self.imports_read) {
            read.borrow_mut().insert(Span::of(name));
            return true;
        }
        self.constant(name).is_some() || matches!(self.global(name), Some("undefined" | "NaN" | "Infinity"))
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

    fn global<'n>(&self, name: &'n Ident) -> Option<&'n str> {
        let reference = self.scopes.reference_at(Span::of(name))?;
        (reference.binding.is_none() && !self.scopes.scopes[reference.scope].is_dynamic).then_some(&name.sym)
    }

    fn holds(&self, expr: &Expr, known: Known) -> bool {
        let binding = expr.as_ident().and_then(|name| self.constant(name));
        binding.is_some_and(|binding| self.known.get(&binding) == Some(&known))
    }

    fn is_primitive(&self, expr: &Expr) -> bool {
        match expr.unwrap_parens() {
            Expr::Lit(Lit::Num(_) | Lit::Str(_)) => true,
            Expr::Tpl(template) => template.exprs.iter().all(|value| self.is_primitive(value)),
            Expr::Unary(UnaryExpr { op: UnaryOp::Minus | UnaryOp::Plus | UnaryOp::Tilde, arg, .. }) => {
                self.is_primitive(arg)
            }
            Expr::Bin(BinExpr { op, left, right, .. }) => {
                !matches!(op, BinaryOp::In | BinaryOp::InstanceOf)
                    && self.is_primitive(right)
                    && self.is_primitive(left)
            }
            other => self.holds(other, Known::Primitive),
        }
    }

    /// The usual ways to write a table: `Object.freeze({…})`, `JSON.parse('…')` and `'…'.split(',')`.
    fn allows_call(&self, call: &CallExpr) -> bool {
        let Some(MemberExpr { obj, prop: MemberProp::Ident(method), .. }) =
            call.callee.as_expr().and_then(|callee| callee.as_member())
        else {
            return false;
        };
        let [ExprOrSpread { spread: None, expr: argument }] = &call.args[..] else { return false };
        let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        match (obj.as_ident().and_then(|name| self.global(name)), method.sym.as_str()) {
            (Some("Object"), "freeze") => (argument.is_object() || argument.is_array()) && self.allows(argument),
            (Some("JSON"), "parse") => string_value(argument).is_some_and(is_json),
            (_, "split") => string_value(obj).is_some() && string_value(argument).is_some(),
            _ => false,
        }
    }

    fn is_collection(&self, new: &NewExpr) -> bool {
        let class = new.callee.as_ident().and_then(|name| self.global(name));
        match (class, new.args.as_deref().unwrap_or_default()) {
            (Some("Map" | "Set" | "WeakMap" | "WeakSet"), []) => true,
            (Some(class @ ("Map" | "Set")), [ExprOrSpread { spread: None, expr }]) => {
                let is_entry = |entry: &Option<ExprOrSpread>| entry.as_ref().is_some_and(|it| it.expr.is_array());
                expr.as_array().is_some_and(|list| class == "Set" || list.elems.iter().all(is_entry))
                    && self.allows(expr)
            }
            _ => false,
        }
    }
}
