//! Edits that put a class into a form that swc lowers correctly.

use swc_ecma_ast::*;

use super::{Helper, Lowering};
use crate::js::{Span, is_anonymous_function, key_name, quote};

/// How a class is written.
pub enum Naming<'a> {
    Declaration(&'a str),
    Expression(&'a str),
    /// With the name that its position gives it.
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

impl Lowering {
    /// Makes a class inside a function of its own. swc keeps private state in `var`s, which two classes made
    /// by one loop would share. `can_enclose` is false if `await` or `yield` is part of making it.
    pub(super) fn prepare_class(&mut self, class: &Class, span: Span, naming: &Naming<'_>, can_enclose: bool) {
        let keys = self.name_field_functions(class);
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
        let has_own_name = class.body.iter().any(|member| matches!(member, ClassMember::Method(method) if method.is_static && key_name(&method.key) == Some("name")));
        if let (Naming::Anonymous(name), Some(first), false) = (naming, class.body.first(), has_own_name) {
            let block = format!("static{{{}(this,{})}}", self.helper(Helper::NAME_CLASS), quote(name));
            self.edits.insert(Span::of(first).start, block);
        }
        if class.super_class.is_none() {
            class
                .body
                .iter()
                .filter_map(ClassMember::as_constructor)
                .for_each(|constructor| self.delay_parameters(constructor));
        }
    }

    /// A field names the function in it, but the call that swc turns it into does not. Returns the variables that it needs.
    fn name_field_functions(&mut self, class: &Class) -> Vec<String> {
        let mut variables = Vec::new();
        for member in &class.body {
            let (key, name, value) = match member {
                ClassMember::ClassProp(field) => (field.key.as_computed(), static_name(&field.key), &field.value),
                ClassMember::PrivateProp(field) => (None, Some(format!("#{}", field.key.name)), &field.value),
                _ => continue,
            };
            let Some(function) = value.as_deref().filter(|value| is_anonymous_function(value)).map(Span::of) else {
                continue;
            };
            if let Some(name) = name {
                self.edits.name_function(function, &name);
            } else if let Some(key) = key {
                let variable = format!("{}k{}", self.prefix, function.start);
                let convert = format!("{variable}={}((", self.helper(Helper::PROPERTY_KEY));
                self.edits.wrap(Span::of(&key.expr), convert, "))");
                self.edits.wrap(function, format!("({{[{variable}]:"), format!("}}[{variable}])"));
                variables.push(variable);
            }
        }
        variables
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
