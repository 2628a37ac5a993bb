//! Follows each use of webpack's `require`. A use of a form that is not known here may ask for any module.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::shape::{Factory, Registry, id_of};
use super::{LENT_REQUIRE, LIST_NAMES};
use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::Scopes;
use crate::syntax::js::string_value;

/// The properties of `require` that lead to no module.
const HELPERS: [&str; 17] =
    ["a", "amdD", "amdO", "b", "d", "dn", "e", "g", "h", "hmd", "n", "nmd", "o", "O", "oe", "r", "s"];

/// A module that `require.context` has made throws an error with this code, and lists all that it can load.
const SIGN_OF_CONTEXT: &str = "MODULE_NOT_FOUND";

#[derive(Default)]
pub struct Requires {
    /// For each module.
    pub needs: Vec<Vec<Atom>>,
    pub started: Vec<Atom>,
    pub list: Option<Atom>,
    pub doubt: Option<Span>,
    pub public_paths: Vec<Option<Atom>>,
}

impl Requires {
    pub fn find(Parsed { module, scopes, .. }: &Parsed, registry: &Registry<'_>) -> Self {
        let list = registry.chunks.first().map(|chunk| chunk.list.into());
        let mut found = Self { list, doubt: registry.oddity, ..Self::default() };
        let mut mentions = Vec::new();
        for entry in &registry.modules {
            let mut walk = Walk::default().through(entry.factory, 2, scopes);
            if walk.computed.is_some() || walk.is_amd {
                walk = Walk::with_literals().through(entry.factory, 2, scopes);
                walk.need_literals(&entry.id);
            }
            found.doubt = found.doubt.or(walk.doubt).or(walk.computed);
            found.public_paths.append(&mut walk.public_paths);
            found.needs.push(walk.needs);
            mentions.append(&mut walk.lists);
        }
        for start in registry.chunks.iter().filter_map(|chunk| chunk.start) {
            // It passes each ID on through a variable, as in `r(r.s = id)`.
            let mut walk = Walk::with_literals();
            match Factory::of(start) {
                Some(start) => walk = walk.through(start, 0, scopes),
                None => start.visit_with(&mut walk),
            }
            found.doubt = found.doubt.or(walk.doubt);
            found.started.extend(walk.needs.into_iter().chain(walk.literals.into_iter().flatten()));
        }
        found.read_rest(module, registry);
        // A library may bring a list of its own.
        let own = mentions.into_iter().find(|(name, _)| Some(name) == found.list.as_ref());
        found.doubt = found.doubt.or(own.map(|(_, span)| span));
        found
    }

    /// Reads the code around the modules.
    fn read_rest(&mut self, module: &Module, registry: &Registry<'_>) {
        let heads = registry.chunks.iter().flat_map(|chunk| [Some(chunk.list_code), chunk.start.map(Span::of)]);
        let skipped = registry.modules.iter().map(|entry| entry.factory.span()).chain(heads.flatten());
        let mut walk = Walk { skipped: skipped.collect(), ..Walk::with_literals() };
        module.visit_with(&mut walk);
        self.doubt = self.doubt.or(walk.doubt);
        let Some((list, span)) = walk.lists.into_iter().next() else { return };
        self.list.get_or_insert(list);
        if walk.replaces_push {
            // The runtime may hold an entry, and modules in a table that was not found.
            self.started.extend(walk.literals.into_iter().flatten());
            self.public_paths.append(&mut walk.paths_of_any);
        } else {
            self.doubt.get_or_insert(span);
        }
    }
}

#[derive(Default)]
struct Walk {
    /// Where the variables that hold `require` and `exports` are used.
    uses: FxHashSet<Span>,
    exports: FxHashSet<Span>,
    /// Whether it hands `require` to an AMD factory. That knows no IDs but those that webpack has written into it.
    is_amd: bool,
    skipped: FxHashSet<Span>,
    needs: Vec<Atom>,
    /// The first call of `require` with something computed.
    computed: Option<Span>,
    doubt: Option<Span>,
    /// All that could be IDs, if they are asked for.
    literals: Option<Vec<Atom>>,
    /// What it assigns to a property `id`.
    ids: Vec<Atom>,
    /// Each mention of a list of chunks.
    lists: Vec<(Atom, Span)>,
    replaces_push: bool,
    /// What it assigns to the `p` of `require`, and to that of any other variable.
    public_paths: Vec<Option<Atom>>,
    paths_of_any: Vec<Option<Atom>>,
}

impl Walk {
    fn with_literals() -> Self {
        Self { literals: Some(Vec::new()), ..Self::default() }
    }

    /// `position` is that of `require` among the parameters of `function`.
    fn through(self, function: Factory<'_>, position: usize, scopes: &Scopes) -> Self {
        let mut walk = self;
        let parameters = function.parameters();
        let span_of = |position: usize| parameters.get(position).and_then(|it| it.as_ident()).map(Span::of);
        let (parameter, exports) = (span_of(position), span_of(1));
        walk.doubt = parameters.iter().find(|parameter| !parameter.is_ident()).map(|parameter| Span::of(*parameter));
        for reference in scopes.references_in(function.span()) {
            match reference.binding {
                Some(binding) if Some(scopes.bindings[binding].span) == parameter => {
                    walk.uses.insert(reference.span);
                    walk.doubt = walk.doubt.or(reference.is_write().then_some(reference.span));
                }
                Some(binding) if Some(scopes.bindings[binding].span) == exports => {
                    _ = walk.exports.insert(reference.span)
                }
                None if reference.name == "arguments" => {
                    let is_own = scopes.scopes[scopes.scopes[reference.scope].receiver].span == function.span();
                    walk.doubt = walk.doubt.or(is_own.then_some(reference.span));
                }
                _ => {}
            }
        }
        match function {
            Factory::Function(function) => function.body.visit_with(&mut walk),
            Factory::Arrow(arrow) => arrow.body.visit_with(&mut walk),
        }
        walk
    }

    /// Takes all that the module `id` spells as what it needs. A context can ask for nothing else.
    fn need_literals(&mut self, id: &Atom) {
        let literals = self.literals.take().unwrap_or_default();
        if self.ids.contains(id) && literals.iter().any(|literal| literal == SIGN_OF_CONTEXT) {
            self.computed = None;
        }
        self.needs.extend(literals);
    }

    /// Whether `values` begin as webpack hands them to an AMD factory: `require`, and then `exports`.
    fn are_for_amd<'e>(&self, mut values: impl Iterator<Item = &'e ExprOrSpread>) -> bool {
        values.next().is_some_and(|first| self.is_require(&first.expr))
            && values.next().is_some_and(|second| self.exports.contains(&Span::of(&second.expr)))
    }

    fn is_require(&self, expr: &Expr) -> bool {
        expr.is_ident() && self.uses.contains(&Span::of(expr))
    }

    /// `require` itself, or `require.t`, which makes a namespace of what it loads.
    fn is_loader(&self, expr: &Expr) -> bool {
        self.is_require(expr)
            || expr.as_member().is_some_and(|it| self.is_require(&it.obj) && it.prop.is_ident_with("t"))
    }

    /// `arguments` are those of a loader, with the ID first.
    fn load(&mut self, arguments: &[ExprOrSpread], call: &CallExpr) {
        // Unless its mode is odd, `require.t` is given a module's exports.
        let mode = arguments.get(1).and_then(|mode| id_of(&mode.expr)?.parse::<u32>().ok());
        match arguments.first().and_then(|id| id_of(&id.expr)) {
            Some(id) => self.needs.push(id),
            None if mode.is_some_and(|mode| mode % 2 == 0) => {}
            None => _ = self.computed.get_or_insert(Span::of(call)),
        }
        arguments.visit_with(self);
    }
}

impl Visit for Walk {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(_) if self.is_require(expr) => _ = self.doubt.get_or_insert(Span::of(expr)),
            Expr::Unary(test) if test.op == UnaryOp::TypeOf && test.arg.is_ident() => {}
            Expr::Lit(_) | Expr::Tpl(_) if let Some(literals) = &mut self.literals => {
                literals.extend(id_of(expr));
                expr.visit_children_with(self);
            }
            _ if !self.skipped.is_empty() && self.skipped.contains(&Span::of(expr)) => {}
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_array_lit(&mut self, array: &ArrayLit) {
        let is_for_amd = self.are_for_amd(array.elems.iter().flatten());
        self.is_amd |= is_for_amd;
        array.elems.iter().flatten().skip(usize::from(is_for_amd)).for_each(|element| element.visit_with(self));
    }

    fn visit_function(&mut self, function: &Function) {
        if !self.skipped.contains(&Span::of(function)) {
            function.visit_children_with(self);
        }
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        match member_name(&member.prop) {
            Some(name) if self.is_require(&member.obj) && (name == "p" || HELPERS.contains(&name)) => return,
            Some(LENT_REQUIRE) => _ = self.doubt.get_or_insert(Span::of(member)),
            Some(name) if LIST_NAMES.iter().any(|start| name.starts_with(start)) => {
                self.lists.push((name.into(), Span::of(member)));
            }
            _ => {}
        }
        member.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let Some(callee) = call.callee.as_expr() else { return call.visit_children_with(self) };
        let bound = callee.as_member().filter(|method| method.prop.is_ident_with("bind")).map(|method| &*method.obj);
        let is_method = |name: &str| callee.as_member().is_some_and(|method| method.prop.is_ident_with(name));
        match (bound, call.args.split_first()) {
            _ if self.is_loader(callee) => self.load(&call.args, call),
            (_, Some((_, arguments))) if is_method("call") && self.are_for_amd(arguments.iter()) => {
                self.is_amd = true;
                callee.visit_with(self);
                call.args.iter().enumerate().filter(|(index, _)| *index != 1).for_each(|(_, it)| it.visit_with(self));
            }
            (Some(loader), Some((_, arguments))) if self.is_loader(loader) => self.load(arguments, call),
            // uni-app binds `require` to a function that has no parameter for it.
            (Some(function), Some((_, [only])))
                if self.is_require(&only.expr)
                    && Factory::of(function).is_some_and(|it| it.parameters().is_empty()) =>
            {
                function.visit_with(self);
            }
            _ => call.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let Some(target) = assignment.left.as_simple().and_then(SimpleAssignTarget::as_member) else {
            return assignment.visit_children_with(self);
        };
        let value = &*assignment.right;
        let path = || string_value(value).filter(|_| assignment.op == AssignOp::Assign).map(Atom::from);
        let is_required =
            value.as_call().and_then(|call| call.callee.as_expr()).is_some_and(|it| it.is_ident_ref_to("require"));
        match member_name(&target.prop) {
            Some(LENT_REQUIRE) if self.is_require(value) => return target.obj.visit_with(self),
            // Each of Mpx's chunks gets the list from the runtime.
            Some(name) if name.starts_with("webpackChunk") && is_required => return,
            Some("p") if self.is_require(&target.obj) => self.public_paths.push(path()),
            Some("p") => self.paths_of_any.push(path()),
            Some("id") => self.ids.extend(id_of(value)),
            Some("push") => self.replaces_push = true,
            _ => {}
        }
        assignment.visit_children_with(self);
    }
}
