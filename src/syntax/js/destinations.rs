//! Where the arguments of a call end up, as far as that decides whether a path among them may be rewritten.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

/// The methods of `wx` that show or read an image, and keep nothing.
const IMAGE_APIS: [&str; 6] =
    ["compressImage", "getImageInfo", "previewImage", "previewMedia", "saveImageToPhotosAlbum", "showToast"];

const FILE_APIS: [&str; 4] = ["readFile", "readFileSync", "readCompressedFile", "readCompressedFileSync"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// The options of `Page` or `Component`.
    Options,
    /// The `data` among those, or the argument of `setData`.
    Data,
    /// An API that reads a relative path from the current page.
    Image,
    /// An API that reads every path from the app's root.
    File,
}

impl Destination {
    pub fn of(call: &CallExpr) -> Option<Self> {
        let member = match call.callee.as_expr()?.unwrap_parens() {
            Expr::Ident(name) => return matches!(name.sym.as_str(), "Page" | "Component").then_some(Self::Options),
            other => other.as_member()?,
        };
        match member.prop.as_ident()?.sym.as_str() {
            "setData" if member.obj.is_this() || member.obj.is_ident() => Some(Self::Data),
            "instantiate" if member.obj.is_ident_ref_to("WXWebAssembly") => Some(Self::File),
            // ECharts hands the images of its options to the canvas.
            "drawImage" | "setOption" => Some(Self::Image),
            method if IMAGE_APIS.contains(&method) && member.obj.is_ident_ref_to("wx") => Some(Self::Image),
            method => FILE_APIS.contains(&method).then_some(Self::File),
        }
    }
}

/// The way of a value: where it goes, and the keys that lead to it from there.
#[derive(Clone, PartialEq)]
pub struct Way {
    pub destination: Destination,
    pub keys: Vec<String>,
}

impl Way {
    /// That of a member of the value. Only data needs its keys.
    pub fn through<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut keys: Vec<_> = self.keys.iter().cloned().chain(names.into_iter().map(str::to_owned)).collect();
        match self.destination {
            Destination::Options if keys == ["data"] => keys.clear(),
            Destination::Options | Destination::Data => {}
            Destination::Image | Destination::File => return self.clone(),
        }
        Self { destination: Destination::Data, keys }
    }
}

/// The variables whose every use is among `followed` and goes the same way, so that their values do too.
/// Scopes are not told apart, so a name that is declared twice is never one of them.
pub fn conduits(module: &Module, followed: FxHashMap<Atom, Vec<Way>>) -> FxHashMap<Atom, Way> {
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
        self.0.get_mut(&name.sym).into_iter().for_each(|count| *count += 1);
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

pub fn key_of(key: &PropName) -> Option<&str> {
    key.as_ident().map(|name| name.sym.as_str()).or_else(|| key.as_str()?.value.as_str())
}

/// The names in a key such as `list[0].icon`, or `a, b.**`.
pub fn names_in(key: &str) -> impl Iterator<Item = &str> {
    key.split(|character: char| !character.is_alphanumeric() && !"_$".contains(character))
        .filter(|name| !name.is_empty())
}

/// What a script may take out of its own data, and so hand to anything.
#[derive(Default)]
pub struct Reads {
    names: FxHashSet<Atom>,
    takes_all: bool,
    /// The variables that hold `this`.
    selves: FxHashSet<Atom>,
}

impl Reads {
    pub fn of(module: &Module) -> Self {
        let mut reads = Self::default();
        module.visit_with(&mut reads);
        reads
    }

    pub fn includes(&self, key: &str) -> bool {
        self.takes_all || self.names.contains(&Atom::from(key))
    }

    fn is_self(&self, expr: &Expr) -> bool {
        expr.is_this() || expr.as_ident().is_some_and(|name| self.selves.contains(&name.sym))
    }

    fn is_own_data(&self, member: &MemberExpr) -> bool {
        member.prop.is_ident_with("data") && self.is_self(&member.obj)
    }

    fn add_key(&mut self, key: &PropName) {
        self.names.extend(key_of(key).into_iter().flat_map(names_in).map(Atom::from));
    }
}

impl Visit for Reads {
    fn visit_member_expr(&mut self, member: &MemberExpr) {
        self.names.extend(member.prop.as_ident().map(|name| name.sym.clone()));
        self.takes_all |= self.is_own_data(member);
        if !(member.prop.is_ident() && member.obj.as_member().is_some_and(|object| self.is_own_data(object))) {
            member.visit_children_with(self);
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        match (&declarator.name, declarator.init.as_deref()) {
            (Pat::Ident(name), Some(Expr::This(_))) => _ = self.selves.insert(name.sym.clone()),
            (Pat::Object(pattern), Some(Expr::Member(value))) if self.is_own_data(value) => {
                self.takes_all |= pattern.props.iter().any(ObjectPatProp::is_rest);
                pattern.visit_with(self);
            }
            _ => declarator.visit_children_with(self),
        }
    }

    fn visit_object_pat_prop(&mut self, property: &ObjectPatProp) {
        match property {
            ObjectPatProp::KeyValue(renamed) => self.add_key(&renamed.key),
            ObjectPatProp::Assign(plain) => _ = self.names.insert(plain.key.sym.clone()),
            ObjectPatProp::Rest(_) => {}
        }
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
