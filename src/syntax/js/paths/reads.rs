//! What a script may take out of the data of a page or component, and so hand to anything.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::destinations::{member_name, names_in};
use crate::syntax::js::key_name;

#[derive(Default)]
pub struct Reads {
    /// Those of every property that it reads, of whichever object.
    names: FxHashSet<Atom>,
    /// Whether it takes its own data as a whole, or hands `this` to something that could.
    takes_own_data: bool,
    /// Whether it takes the `data` of some other object as a whole.
    takes_other_data: bool,
    /// The variables that hold `this`.
    selves: FxHashSet<Atom>,
}

impl Reads {
    pub fn of(module: &Module) -> Self {
        let mut reads = Self::default();
        module.visit_with(&mut reads);
        reads
    }

    /// Whether it may read `key` from the data of the unit that it runs in.
    pub fn may_read_own(&self, key: &str) -> bool {
        self.takes_own_data || self.names.contains(&Atom::from(key))
    }

    /// Whether it may read `key` from the data of a unit that it is handed.
    pub fn may_read_others(&self, key: &str) -> bool {
        self.takes_other_data || self.names.contains(&Atom::from(key))
    }

    fn is_self(&self, expr: &Expr) -> bool {
        expr.is_this() || expr.as_ident().is_some_and(|name| self.selves.contains(&name.sym))
    }

    fn add_key(&mut self, key: &PropName) {
        self.names.extend(key_name(key).into_iter().flat_map(names_in).map(Atom::from));
    }

    /// Visits the object whose property is read, which is thereby not handed on.
    fn visit_object(&mut self, object: &Expr) {
        if !self.is_self(object) {
            object.visit_with(self);
        }
    }
}

fn is_data(member: &MemberExpr) -> bool {
    matches!(member_name(&member.prop), Some("data" | "properties" | "__data__"))
}

impl Visit for Reads {
    fn visit_expr(&mut self, expr: &Expr) {
        self.takes_own_data |= self.is_self(expr);
        expr.visit_children_with(self);
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        let name = member_name(&member.prop);
        self.names.extend(name.map(Atom::from));
        member.prop.visit_with(self);
        if is_data(member) || name.is_none() {
            self.takes_own_data |= self.is_self(&member.obj);
            self.takes_other_data |= is_data(member) && !self.is_self(&member.obj);
        }
        match member.obj.as_member() {
            Some(data) if is_data(data) && name.is_some() => self.visit_object(&data.obj),
            _ => self.visit_object(&member.obj),
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        match (&declarator.name, declarator.init.as_deref()) {
            (Pat::Ident(name), Some(Expr::This(_))) => _ = self.selves.insert(name.sym.clone()),
            (Pat::Object(pattern), Some(Expr::Member(data)))
                if is_data(data) && !pattern.props.iter().any(ObjectPatProp::is_rest) =>
            {
                pattern.visit_with(self);
                self.visit_object(&data.obj);
            }
            _ => declarator.visit_children_with(self),
        }
    }

    fn visit_object_pat_prop(&mut self, property: &ObjectPatProp) {
        let name = match property {
            ObjectPatProp::KeyValue(renamed) => key_name(&renamed.key),
            ObjectPatProp::Assign(plain) => Some(plain.key.sym.as_str()),
            ObjectPatProp::Rest(_) => None,
        };
        self.takes_other_data |= name == Some("data");
        self.names.extend(name.map(Atom::from));
        property.visit_children_with(self);
    }

    /// An observer is a function that is named after the data that it is given.
    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Method(method) => self.add_key(&method.key),
            Prop::KeyValue(member) if member.value.is_fn_expr() || member.value.is_arrow() => self.add_key(&member.key),
            _ => {}
        }
        property.visit_children_with(self);
    }
}
