//! Classes with fields, static blocks or private members. `runtime-js/lowering/classes.js` is the other half.
//!
//! `class { x = 1; #m() {} }` becomes, with the helpers by their names:
//!
//! ```js
//! ((maker, m) => maker.finish(class {
//!   constructor() { maker.init(this) }
//!   [maker.step()]() { defineField(this, "x", 1) }
//!   [maker.method(m)]() {}
//! }))(classMaker(), privateMethod("#m"))
//! ```

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Rewriter;
use crate::base::span::Span;
use crate::syntax::js::lower::{Edition, Helper, has_newer_members};
use crate::syntax::js::{is_anonymous_function, key_name, quote};

enum FieldKey<'a> {
    Named(String),
    Computed(&'a Expr),
    Private(&'a PrivateName),
}

struct Field<'a> {
    span: Span,
    key: FieldKey<'a>,
    value: Option<&'a Expr>,
    is_static: bool,
}

impl<'a> Field<'a> {
    fn of(member: &'a ClassMember) -> Option<Self> {
        let (key, value, is_static) = match member {
            ClassMember::ClassProp(ClassProp { key, value, is_static, .. }) => (FieldKey::of(key), value, is_static),
            ClassMember::PrivateProp(PrivateProp { key, value, is_static, .. }) => {
                (FieldKey::Private(key), value, is_static)
            }
            _ => return None,
        };
        Some(Self { span: Span::of(member), key, value: value.as_deref(), is_static: *is_static })
    }
}

impl<'a> FieldKey<'a> {
    fn of(key: &'a PropName) -> Self {
        match key {
            PropName::Computed(key) => Self::Computed(&key.expr),
            _ => Self::Named(literal_name(key)),
        }
    }
}

/// Neighbouring fields are set by one method. A computed key begins a new one, as it must be evaluated in its turn.
fn shares_step(earlier: &ClassMember, later: &ClassMember) -> bool {
    Field::of(earlier).zip(Field::of(later)).is_some_and(|(earlier, later)| {
        earlier.is_static == later.is_static && !matches!(later.key, FieldKey::Computed(_))
    })
}

/// Code for a key that is not computed.
fn literal_name(key: &PropName) -> String {
    match key {
        PropName::Num(number) => format!("{:?}", number.value).trim_end_matches(".0").replace("inf", "1e999"),
        PropName::BigInt(number) => quote(&number.value.to_string()),
        PropName::Str(Str { raw: Some(raw), value, .. }) if value.as_str().is_none() => raw.to_string(),
        _ => quote(key_name(key).expect("the key is not computed")),
    }
}

fn is_for_instances(member: &ClassMember) -> bool {
    Field::of(member).is_some_and(|field| !field.is_static)
        || member.as_private_method().is_some_and(|method| !method.is_static)
}

impl Rewriter<'_> {
    pub(super) fn lowers_class(&self, class: &Class) -> bool {
        self.lowering.target < Edition::Es2022 && has_newer_members(class)
    }

    /// `name` is code for the key that its position names it after.
    pub(super) fn class(&mut self, class: &Class, span: Span, name: Option<&str>) {
        if !self.lowers_class(class) {
            return class.visit_children_with(self);
        }
        let first = self.edits.count();
        let suspensions = self.suspensions;
        let outer_names = self.private_names.len();
        class.super_class.visit_with(self);
        let maker = self.fresh_name();
        let mut parts = vec![(maker.clone(), format!("{}({})", self.helper(Helper::ClassMaker), name.unwrap_or("")))];
        parts.extend(self.declare_private_names(class));
        self.members(class, &maker);
        self.private_names.truncate(outer_names);

        if self.suspensions == suspensions {
            let (names, values): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
            let before = format!("((({})=>{maker}.finish(", names.join(","));
            self.edits.wrap_since(first, span, before, format!("))({}))", values.join(",")));
        } else {
            // An `await` or a `yield` in a key cannot move into a function.
            let assignments: Vec<_> = parts.iter().map(|(name, value)| format!("{name}={value}")).collect();
            parts.into_iter().for_each(|(name, _)| self.declare(name));
            self.edits.wrap_since(first, span, format!("({},{maker}.finish(", assignments.join(",")), "))");
        }
    }

    /// Returns the variable of each, and code for its value.
    fn declare_private_names(&mut self, class: &Class) -> Vec<(String, String)> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut declared = Vec::new();
        for member in &class.body {
            let (name, value) = match member {
                ClassMember::PrivateProp(field) => {
                    (&field.key.name, format!("{}()", self.helper(Helper::PrivateField)))
                }
                // A getter and a setter share their name.
                ClassMember::PrivateMethod(PrivateMethod { key, .. }) if seen.insert(&key.name) => {
                    (&key.name, format!("{}(\"#{}\")", self.helper(Helper::PrivateMethod), key.name))
                }
                _ => continue,
            };
            let variable = self.fresh_name();
            self.private_names.push((name.clone(), variable.clone()));
            declared.push((variable, value));
        }
        declared
    }

    fn members(&mut self, class: &Class, maker: &str) {
        let is_derived = class.super_class.is_some();
        let needs_init = class.body.iter().any(is_for_instances);
        if needs_init && !class.body.iter().any(ClassMember::is_constructor) {
            let instance = if is_derived { "super(...arguments)" } else { "this" };
            self.edits.insert(Span::of(&class.body[0]).start, format!("constructor(){{{maker}.init({instance})}}"));
        }
        for run in class.body.chunk_by(shares_step) {
            match &run[0] {
                ClassMember::ClassProp(_) | ClassMember::PrivateProp(_) => self.fields(run, maker, is_derived),
                ClassMember::Constructor(constructor) if needs_init => self.constructor(constructor, maker, is_derived),
                ClassMember::PrivateMethod(method) => {
                    let variable = self.variable_of(&method.key).expect("its class has declared it");
                    self.edits.replace(Span::of(&method.key), format!("[{maker}.method({variable})]"));
                    method.function.visit_with(self);
                }
                ClassMember::StaticBlock(block) => {
                    self.edits.insert(Span::of(&block.body).start, format!("[{maker}.step()]()"));
                    self.apart(|this| block.visit_children_with(this));
                }
                other => other.visit_with(self),
            }
        }
    }

    fn fields(&mut self, run: &[ClassMember], maker: &str, is_derived: bool) {
        let fields: Vec<_> = run.iter().filter_map(Field::of).collect();
        let first = &fields[0];
        let span = Span::new(first.span.start, fields[fields.len() - 1].span.end);
        let head = format!("{}[{maker}.step(", if first.is_static { "static" } else { "" });
        // A base constructor may return a proxy, which would see the difference.
        let define = if is_derived && !first.is_static { Helper::DefineField } else { Helper::DefineOrdinaryField };
        let is_computed = matches!(first.key, FieldKey::Computed(_));
        self.edits.wrap(span, if is_computed { head } else { format!("{head})](){{") }, "}");
        fields.iter().for_each(|field| self.field(field, define));
    }

    fn field(&mut self, field: &Field<'_>, define: Helper) {
        let mut start = field.span.start;
        let (call, name) = match &field.key {
            FieldKey::Named(name) => (format!("{}(this,{name}", self.helper(define)), name.clone()),
            FieldKey::Private(name) => {
                let variable = self.variable_of(name).expect("its class has declared it");
                (format!("{variable}.add(this"), format!("\"#{}\"", name.name))
            }
            FieldKey::Computed(key) => {
                self.edits.replace(Span::new(start, Span::of(key).start), "");
                start = Span::of(key).end;
                key.visit_with(self);
                let parameter = self.fresh_name();
                (format!(")]({parameter}){{{}(this,{parameter}", self.helper(define)), parameter)
            }
        };
        let Some(value) = field.value else {
            return self.edits.replace(Span::new(start, field.span.end), format!("{call});"));
        };
        let span = Span::of(value);
        self.edits.replace(Span::new(start, span.start), format!("{call},"));
        self.edits.wrap(span, "", if span.end < field.span.end { ")" } else { ");" });
        match value.unwrap_parens() {
            Expr::Class(class) if self.lowers_class(&class.class) => _ = self.class_names.insert(Span::of(class), name),
            _ if is_anonymous_function(value) => {
                // With a computed key, V8 would overwrite a class's static `name` method.
                let is_plain = !matches!(field.key, FieldKey::Computed(_)) && name != quote("__proto__");
                let key = if is_plain { name.clone() } else { format!("[{name}]") };
                self.edits.wrap(span, format!("{{{key}:"), format!("}}[{name}]"));
            }
            _ => {}
        }
        self.apart(|this| value.visit_with(this));
    }

    fn constructor(&mut self, constructor: &Constructor, maker: &str, is_derived: bool) {
        if !is_derived {
            self.init_before_parameters(constructor, maker);
        }
        let outer = self.constructing.replace(maker.to_owned());
        self.apart(|this| constructor.visit_children_with(this));
        self.constructing = outer;
    }

    /// In a base class, fields are set before the parameters are evaluated. So parameters that run code move into an
    /// arrow function inside the constructor.
    fn init_before_parameters(&mut self, constructor: &Constructor, maker: &str) {
        let init = format!("{maker}.init(this);");
        let body = Span::of(constructor.body.as_ref().expect("only TypeScript has constructors with no body"));
        let patterns: Vec<_> = constructor.params.iter().filter_map(|each| Some(&each.as_param()?.pat)).collect();
        let is_simple =
            |pattern: &&Pat| pattern.is_ident() || pattern.as_rest().is_some_and(|rest| rest.arg.is_ident());
        if patterns.iter().all(is_simple) {
            return self.edits.insert(body.start + 1, init);
        }
        let length = patterns.iter().take_while(|pattern| !pattern.is_assign() && !pattern.is_rest()).count();
        let placeholders: Vec<_> = (0..length).map(|_| self.fresh_name()).collect();
        let function = Span::new(Span::of(&constructor.key).end, body.end);
        self.edits.wrap(function, format!("({}){{{init}return(", placeholders.join(",")), ")(...arguments)}");
        self.edits.replace(Span::new(Span::of(patterns[patterns.len() - 1]).end, body.start), ")=>");
    }

    /// Gives the class in `{ key: class { … } }` its name.
    pub(super) fn name_after_key(&mut self, KeyValueProp { key, value }: &KeyValueProp) {
        let Some(class) = value.unwrap_parens().as_class().filter(|class| self.lowers_class(&class.class)) else {
            return;
        };
        let name = match FieldKey::of(key) {
            FieldKey::Named(name) if name != quote("__proto__") => name,
            FieldKey::Computed(key) => {
                let variable = self.variable();
                let convert = self.helper(Helper::PropertyKey);
                self.edits.wrap(Span::of(key), format!("{variable}={convert}("), ")");
                variable
            }
            _ => return,
        };
        self.class_names.insert(Span::of(class), name);
    }
}
