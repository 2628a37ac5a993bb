//! Edits that put a class into a form that swc lowers correctly.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Helper, Lowering};
use crate::base::span::Span;
use crate::syntax::js::{is_anonymous_function, key_name};

/// How a class is written.
pub enum Naming<'a> {
    Declaration(&'a str),
    Expression(&'a str),
    /// With an expression for the key that its position names it after.
    Anonymous(&'a str),
}

pub fn has_newer_members(class: &Class) -> bool {
    class
        .body
        .iter()
        .any(|member| !matches!(member, ClassMember::Constructor(_) | ClassMember::Method(_) | ClassMember::Empty(_)))
}

/// The name that `key` gives to a function, unless it is computed.
pub fn static_name(key: &PropName) -> Option<String> {
    match key {
        PropName::Num(number) => Some(number.value.to_string()),
        PropName::BigInt(number) => Some(number.value.to_string()),
        _ => key_name(key).map(str::to_owned),
    }
}

#[derive(Default)]
struct Identifiers {
    names: FxHashSet<Atom>,
    bound_only: bool,
}

impl Identifiers {
    fn any_used_by(&self, expr: &Expr) -> bool {
        let mut used = Self::default();
        if !self.names.is_empty() {
            expr.visit_with(&mut used);
        }
        !used.names.is_disjoint(&self.names)
    }
}

impl Visit for Identifiers {
    fn visit_ident(&mut self, ident: &Ident) {
        self.names.insert(ident.sym.clone());
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if !(self.bound_only && expr.is_ident()) {
            expr.visit_children_with(self);
        }
    }
}

impl Lowering {
    /// Makes a class inside a function of its own. swc keeps private state in `var`s, which two classes made
    /// by one loop would share. `can_enclose` is false if `await` or `yield` is part of making it.
    pub(super) fn prepare_class(&mut self, class: &Class, span: Span, naming: &Naming<'_>, can_enclose: bool) {
        let keys = self.prepare_fields(class);
        let declared = if keys.is_empty() { String::new() } else { format!("var {};", keys.join(",")) };
        let open = format!("((()=>{{\"use strict\";{declared}");
        match naming {
            _ if !can_enclose => self.temporaries.extend(keys),
            Naming::Declaration(name) => {
                self.edits.wrap(span, format!("let {name}={open}"), format!("return {name}}})());"))
            }
            Naming::Expression(name) => self.edits.wrap(span, open, format!("return {name}}})())")),
            Naming::Anonymous(_) => {
                self.edits.wrap(span, open, format!("return {}k}})())", self.prefix));
                self.edits.replace(
                    Span::new(span.start, span.start + "class".len() as u32),
                    format!("class {}k ", self.prefix),
                );
            }
        }
        let mut methods = class.body.iter().filter_map(ClassMember::as_method);
        let has_own_name = methods.any(|method| method.is_static && key_name(&method.key) == Some("name"));
        if let (Naming::Anonymous(name), Some(first), false) = (naming, class.body.first(), has_own_name) {
            let block = format!("static{{{}(this,{})}}", self.helper(Helper::SET_NAME), name);
            self.edits.insert(Span::of(first).start, block);
        }
        for constructor in class.body.iter().filter_map(ClassMember::as_constructor) {
            match class.super_class {
                None => self.delay_parameters(constructor),
                Some(_) => self.ensure_super_call(constructor),
            }
        }
    }

    /// swc sets the fields after each `super()`. With none, as in a trap, it would read `this` at the start, and throw.
    fn ensure_super_call(&mut self, constructor: &Constructor) {
        let mut search = SuperCall::default();
        constructor.visit_children_with(&mut search);
        if let (Some(body), false) = (&constructor.body, search.is_found) {
            self.edits.insert(Span::of(body).start + 1, "if(0)super();");
        }
    }

    /// swc moves each field into a call in the constructor, which would lose the name that the field gives to
    /// a function, and convert a computed key anew for each instance. Returns the variables that this needs.
    fn prepare_fields(&mut self, class: &Class) -> Vec<String> {
        let mut in_constructor = Identifiers { bound_only: true, ..Identifiers::default() };
        class
            .body
            .iter()
            .filter_map(ClassMember::as_constructor)
            .for_each(|constructor| constructor.visit_with(&mut in_constructor));
        let mut variables = Vec::new();
        for member in &class.body {
            let (key, name, value, is_static) = match member {
                ClassMember::ClassProp(field) => {
                    (field.key.as_computed(), static_name(&field.key), &field.value, field.is_static)
                }
                ClassMember::PrivateProp(field) => {
                    (None, Some(format!("#{}", field.key.name)), &field.value, field.is_static)
                }
                _ => continue,
            };
            let variable = key.map(|key| self.key_variable(key));
            if let (Some(key), Some(variable)) = (key, &variable) {
                self.save_key(key, variable);
                variables.push(variable.clone());
            }
            let Some(value) = value else { continue };
            let span = Span::of(value);
            if !is_static && in_constructor.any_used_by(value) {
                // In a method of its own, it is out of reach of the constructor's variables.
                let method = format!("#{}f{}", self.prefix, span.start);
                self.edits.wrap(span, format!("this.{method}();{method}(){{return("), ")}");
            }
            match (name, variable) {
                _ if !is_anonymous_function(value) => {}
                (Some(name), _) => self.edits.name_function(span, &name),
                (_, Some(variable)) => self.edits.wrap(span, format!("({{[{variable}]:"), format!("}}[{variable}])")),
                (None, None) => {}
            }
        }
        variables
    }

    pub(super) fn key_variable(&self, key: &ComputedPropName) -> String {
        format!("{}k{}", self.prefix, Span::of(key).start)
    }

    pub(super) fn save_key(&mut self, key: &ComputedPropName, variable: &str) {
        let convert = format!("{variable}={}((", self.helper(Helper::PROPERTY_KEY));
        self.edits.wrap(Span::of(&key.expr), convert, "))");
    }

    /// In a base class, fields are set before the parameters are evaluated. swc sets them at the top of the body,
    /// so parameters that run code move into an arrow function inside it.
    fn delay_parameters(&mut self, constructor: &Constructor) {
        let patterns: Vec<_> =
            constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat)).collect();
        let is_simple =
            |pattern: &&Pat| pattern.is_ident() || pattern.as_rest().is_some_and(|rest| rest.arg.is_ident());
        let (Some(last), Some(body), false) = (patterns.last(), &constructor.body, patterns.iter().all(is_simple))
        else {
            return;
        };
        let length = patterns.iter().take_while(|pattern| !pattern.is_assign() && !pattern.is_rest()).count();
        let placeholders: Vec<_> = (0..length).map(|index| format!("{}a{index}", self.prefix)).collect();
        let (rest, body) = (Span::new(Span::of(&constructor.key).end, Span::of(body).end), Span::of(body));
        self.edits.wrap(rest, format!("({}){{return(", placeholders.join(",")), ")(...arguments)}");
        self.edits.replace(Span::new(Span::of(*last).end, body.start), ")=>");
    }
}

#[derive(Default)]
struct SuperCall {
    is_found: bool,
}

impl Visit for SuperCall {
    fn visit_callee(&mut self, callee: &Callee) {
        self.is_found |= callee.is_super_();
        callee.visit_children_with(self);
    }

    fn visit_constructor(&mut self, _: &Constructor) {}
}
