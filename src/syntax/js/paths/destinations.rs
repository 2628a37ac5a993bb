//! Where the arguments of a call end up, as far as that decides whether a path among them may be rewritten.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::host::api::{self, PathUse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// The options of `Page` or `Component`.
    Options,
    /// The `data` among those, or the argument of `setData`.
    Data,
    Host(PathUse),
}

impl Destination {
    /// `is_self` tells whether an expression is the page or component whose code this is.
    pub fn of(call: &CallExpr, is_self: impl Fn(&Expr) -> bool) -> Option<Self> {
        let callee = call.callee.as_expr()?.unwrap_parens();
        if callee.is_ident_ref_to("Page") || callee.is_ident_ref_to("Component") {
            return Some(Self::Options);
        }
        let member = callee.as_member()?;
        if member.prop.is_ident_with("setData") && is_self(&member.obj) {
            Some(Self::Data)
        } else {
            path_use(member).map(Self::Host)
        }
    }
}

pub fn path_use(method: &MemberExpr) -> Option<PathUse> {
    api::path_use(method.obj.as_ident().map(|receiver| receiver.sym.as_str()), member_name(&method.prop)?)
}

pub fn member_name(property: &MemberProp) -> Option<&str> {
    property
        .as_ident()
        .map(|name| name.sym.as_str())
        .or_else(|| crate::syntax::js::string_value(&property.as_computed()?.expr))
}

/// The way of a value: where it goes, and the keys that lead to it from there.
#[derive(Clone, PartialEq)]
pub struct Way {
    pub destination: Destination,
    pub keys: Vec<String>,
}

impl Way {
    /// What the host does with the value, if it goes there.
    pub fn taker(&self) -> Option<PathUse> {
        if let Destination::Host(taker) = self.destination { Some(taker) } else { None }
    }

    /// That of a member of the value. Only data needs its keys.
    pub fn through<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut keys: Vec<_> = self.keys.iter().cloned().chain(names.into_iter().map(str::to_owned)).collect();
        match self.destination {
            Destination::Options if keys == ["data"] => keys.clear(),
            Destination::Options | Destination::Data => {}
            Destination::Host(_) => return self.clone(),
        }
        Self { destination: Destination::Data, keys }
    }
}

/// The variables whose every use is among `followed` and goes the same way, so that their values do too.
/// Scopes are not told apart, so a name that is declared twice is never one of them.
pub fn conduits(module: &Module, followed: &FxHashMap<Atom, Vec<Way>>) -> FxHashMap<Atom, Way> {
    let mut counter = Counter(followed.keys().map(|name| (name.clone(), 0)).collect());
    module.visit_with(&mut counter);
    let is_conduit =
        |name: &Atom, ways: &[Way]| counter.0[name] == ways.len() + 1 && ways.iter().all(|way| *way == ways[0]);
    followed
        .iter()
        .filter(|(name, ways)| is_conduit(name, ways))
        .map(|(name, ways)| (name.clone(), ways[0].clone()))
        .collect()
}

/// How often each of some names is declared or used.
struct Counter(FxHashMap<Atom, usize>);

impl Visit for Counter {
    fn visit_ident(&mut self, name: &Ident) {
        if let Some(count) = self.0.get_mut(&name.sym) {
            *count += 1;
        }
    }

    /// An export is a use.
    fn visit_export_decl(&mut self, export: &ExportDecl) {
        export
            .decl
            .as_var()
            .iter()
            .flat_map(|variables| &variables.decls)
            .for_each(|variable| variable.name.visit_with(self));
        export.visit_children_with(self);
    }
}

/// The names in a key such as `list[0].icon`, or `a, b.**`.
pub fn names_in(key: &str) -> impl Iterator<Item = &str> {
    key.split(|character: char| !character.is_alphanumeric() && !"_$".contains(character))
        .filter(|name| !name.is_empty())
}
