//! What a script does with components that could tell where they lie, or when they arrive.

use std::sync::LazyLock;

use regex::bytes::Regex;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;
use crate::host::api;
use crate::syntax::js::landmarks::Landmarks;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::{key_name, string_value};

static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let names = ["is", "router", "relation", "relations", "definitionFilter", "styleIsolation"];
    Landmarks::finder(names.into_iter().chain(api::SELECTING_METHODS).chain(api::INSTANCE_GETTERS))
});

#[derive(Default)]
pub struct ComponentFacts {
    /// Whether it reads the `is` or the `router` of the component that it runs in.
    pub reads_own_path: bool,
    /// Whether it does so through `$scope`, where uni-app keeps the host's instance.
    pub reads_path_of_scope: bool,
    /// Whether it reads the `is` of anything else.
    pub reads_other_paths: bool,
    /// Where it first reads any of those.
    pub path_read: Option<Span>,
    /// The strings that it compares an `is` with. Such a read counts as none of the above.
    pub compared_paths: Vec<Atom>,
    /// Whether it gives objects an `is` of its own.
    pub writes_is: bool,
    /// Whether it asks the host for a page or a component.
    pub gets_instances: bool,
    /// Whether that may be one that its own template does not hold.
    pub gets_other_units: bool,
    /// What it looks for among nodes. `None` for a selector that is computed.
    pub selectors: Vec<Option<Atom>>,
    /// Whether it has a property or a variable named `relations`.
    pub has_relations: bool,
    /// Likewise `relation`, which kits such as Vant take in its place.
    pub has_relation: bool,
    /// Whether one of its `relations` has a `target`, and so names no path.
    pub relates_by_behavior: bool,
    pub definition_filter: Option<Span>,
    /// Whether it may give a component a `styleIsolation` that lets its styles apply to the page.
    pub may_share_styles: bool,
}

pub fn scan(module: &Module, text: &str) -> ComponentFacts {
    let mut walk = ComponentWalk { landmarks: Landmarks::of(text, &WORDS), facts: ComponentFacts::default() };
    module.visit_with(&mut walk);
    walk.facts
}

struct ComponentWalk {
    landmarks: Landmarks,
    facts: ComponentFacts,
}

impl ComponentWalk {
    fn search(&mut self, node: &(impl VisitWith<Self> + Spanned)) {
        if self.landmarks.are_in(node) {
            node.visit_children_with(self);
        }
    }

    fn note_name(&mut self, name: &str) {
        self.facts.has_relations |= name == "relations";
        self.facts.has_relation |= name == "relation";
        if api::INSTANCE_GETTERS.contains(&name) {
            self.facts.gets_instances = true;
            self.facts.gets_other_units |= !api::SELECTING_METHODS.contains(&name);
        }
    }

    fn note_read(&mut self, object: Option<&Expr>, name: &str, span: Span) {
        let is_scope = object.and_then(Expr::as_member).is_some_and(|it| it.prop.is_ident_with("$scope"));
        let is_own = is_scope || object.is_some_and(Expr::is_this);
        let is_path = matches!(name, "is" | "router");
        self.facts.reads_own_path |= is_own && is_path;
        self.facts.reads_path_of_scope |= is_scope && is_path;
        self.facts.reads_other_paths |=
            !is_own && name == "is" && !object.is_some_and(|it| it.is_ident_ref_to("Object"));
        if self.facts.reads_own_path || self.facts.reads_other_paths {
            self.facts.path_read.get_or_insert(span);
        }
    }

    fn note_member(&mut self, name: Option<&str>, member: &impl Spanned) {
        if name == Some("definitionFilter") {
            self.facts.definition_filter.get_or_insert(Span::of(member));
        }
    }

    fn note_write(&mut self, name: Option<&str>, value: &Expr) {
        self.note_member(name, value);
        if name == Some("relations") {
            let mut relations = members(value).flat_map(|relation| members(&relation.value));
            self.facts.relates_by_behavior |= relations.any(|field| key_name(&field.key) == Some("target"));
        }
        self.facts.may_share_styles |= name == Some("styleIsolation") && string_value(value).is_none_or(shares_styles);
    }
}

/// Whether a component with this `styleIsolation` styles the page and its other components.
pub fn shares_styles(isolation: &str) -> bool {
    matches!(isolation, "shared" | "page-shared")
}

impl Visit for ComponentWalk {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.search(statement);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.search(expr);
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.note_name(&name.sym);
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        self.note_name(&name.sym);
    }

    fn visit_str(&mut self, text: &Str) {
        self.note_name(text.value.as_str().unwrap_or(""));
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        self.note_read(Some(&member.obj), member_name(&member.prop).unwrap_or(""), Span::of(member));
        member.visit_children_with(self);
    }

    fn visit_bin_expr(&mut self, test: &BinExpr) {
        let is_equality = matches!(test.op, BinaryOp::EqEq | BinaryOp::EqEqEq | BinaryOp::NotEq | BinaryOp::NotEqEq);
        let compared = [(&test.left, &test.right), (&test.right, &test.left)].into_iter().find_map(|(read, text)| {
            Some((read.as_member().filter(|read| read.prop.is_ident_with("is"))?, string_value(text)?))
        });
        match compared {
            Some((read, path)) if is_equality => {
                self.facts.compared_paths.push(path.into());
                read.obj.visit_with(self);
            }
            _ => test.visit_children_with(self),
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let Some(method) = call.callee.as_expr().and_then(|callee| callee.as_member()) else {
            return call.visit_children_with(self);
        };
        let name = member_name(&method.prop).unwrap_or("");
        if api::SELECTING_METHODS.contains(&name) {
            self.facts.selectors.extend(call.args.first().map(|selector| string_value(&selector.expr).map(Atom::from)));
        }
        // `that.router.navigateTo(…)`, whatever `that` is.
        let is_routing = matches!(name, "navigateTo" | "redirectTo" | "reLaunch" | "switchTab");
        self.facts.reads_own_path |=
            is_routing && method.obj.as_member().is_some_and(|it| it.prop.is_ident_with("router"));
        // A method named `is` is no path.
        method.visit_children_with(self);
        call.args.visit_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        for property in declarator.name.as_object().iter().flat_map(|pattern| &pattern.props) {
            self.note_read(declarator.init.as_deref(), taken_name(property), Span::of(property));
        }
        if !declarator.name.is_object() {
            declarator.name.visit_with(self);
        }
        declarator.init.visit_with(self);
    }

    fn visit_object_pat_prop(&mut self, property: &ObjectPatProp) {
        self.note_read(None, taken_name(property), Span::of(property));
        property.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::KeyValue(pair) => self.note_write(key_name(&pair.key), &pair.value),
            Prop::Shorthand(name) => self.note_write(Some(&name.sym), &Expr::Ident(name.clone())),
            Prop::Method(method) => self.note_member(key_name(&method.key), method),
            _ => {}
        }
        property.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        match assignment.left.as_simple().and_then(SimpleAssignTarget::as_member) {
            Some(target) => {
                self.note_write(member_name(&target.prop), &assignment.right);
                self.facts.writes_is |= member_name(&target.prop) == Some("is");
                target.visit_children_with(self);
            }
            None => assignment.left.visit_with(self),
        }
        assignment.right.visit_with(self);
    }
}

fn taken_name(property: &ObjectPatProp) -> &str {
    match property {
        ObjectPatProp::KeyValue(renamed) => key_name(&renamed.key).unwrap_or(""),
        ObjectPatProp::Assign(plain) => &plain.key.sym,
        ObjectPatProp::Rest(_) => "",
    }
}

fn members(object: &Expr) -> impl Iterator<Item = &KeyValueProp> {
    object
        .as_object()
        .into_iter()
        .flat_map(|object| &object.props)
        .filter_map(|member| member.as_prop()?.as_key_value())
}
