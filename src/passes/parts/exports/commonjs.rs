//! The exports of CommonJS: `module.exports = { a, b }` once, or `exports.a = …` for each. Anything else is not followed.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::outline::{Element, Export, List, Owner};
use super::reader::{CommonJs, Reader, uses_receiver};
use crate::base::span::Span;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::{Reference, TOP_LEVEL};
use crate::syntax::js::{key_name, steps, string_value};

impl Reader<'_> {
    pub fn expressions(&mut self, expr: &Expr) -> (List, Vec<Element>) {
        if let Some(Expr::Object(object)) = self.replacement(expr)
            && let Some(names) = object.props.iter().map(name_of).collect::<Option<Vec<_>>>()
        {
            return (List::Braces, object.props.iter().zip(names).map(|(it, name)| self.property(it, name)).collect());
        }
        (List::Expressions, steps(expr).map(|step| Element { span: Span::of(step), owner: self.step(step) }).collect())
    }

    /// The value, if `expr` is `module.exports = value`.
    fn replacement<'e>(&mut self, expr: &'e Expr) -> Option<&'e Expr> {
        let (target, value) = assignment(expr)?;
        let module = module_of(target).filter(|word| self.is_global(*word))?;
        self.commonjs.replacements += usize::from(self.commonjs.understood.insert(module));
        Some(value)
    }

    fn is_global(&self, word: Span) -> bool {
        self.scopes.reference_at(word).is_some_and(|reference| reference.binding.is_none())
    }

    fn property(&mut self, property: &PropOrSpread, name: Atom) -> Element {
        let ignores_receiver = match property.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(variable)) => self.holds_indifferent(variable),
            Some(Prop::KeyValue(pair)) => self.ignores_receiver(&pair.value),
            Some(Prop::Method(method)) => !uses_receiver(self.scopes, Span::of(method)) && !uses_super(method),
            _ => false,
        };
        let span = Span::of(property);
        Element {
            span,
            owner: self.export_value(name, span, self.timeless.allows_property(property), ignores_receiver),
        }
    }

    fn step(&mut self, step: &Expr) -> Owner {
        if let Some(value) = self.replacement(step) {
            self.commonjs.is_opaque = true;
            let is_quiet = self.timeless.allows(value) && self.outline.accesses_in(Span::of(value)).is_empty();
            return if is_quiet { Owner::Body } else { self.effect() };
        }
        if self.is_mark(step) || self.announces(step) {
            return Owner::Body;
        }
        let Some((name, word, value)) = self.named_export(step) else { return self.effect() };
        self.commonjs.understood.insert(word);
        self.export_value(name, Span::of(step), self.timeless.allows(value), self.ignores_receiver(value))
    }

    /// `exports.name = value`, with where the word `exports` or `module` is.
    fn named_export<'e>(&self, expr: &'e Expr) -> Option<(Atom, Span, &'e Expr)> {
        let (target, value) = assignment(expr)?;
        let word = exports_of(&target.obj).filter(|word| self.is_global(*word))?;
        Some((member_name(&target.prop)?.into(), word, value))
    }

    /// `exports.a = exports.b = void 0`, with which Babel and TypeScript begin.
    fn announces(&mut self, expr: &Expr) -> bool {
        let chain: Vec<_> =
            std::iter::successors(self.named_export(expr), |(.., value)| self.named_export(value)).collect();
        let is_void = |value: &Expr| value.as_unary().is_some_and(|it| it.op == UnaryOp::Void && it.arg.is_lit());
        let is_first = |name: &Atom| !self.exports.by_name.contains_key(name);
        if !chain.last().is_some_and(|(.., value)| is_void(value)) || !chain.iter().all(|(name, ..)| is_first(name)) {
            return false;
        }
        self.commonjs.understood.extend(chain.iter().map(|(_, word, _)| *word));
        true
    }

    /// `Object.defineProperty(exports, '__esModule', { value: true })`.
    fn is_mark(&mut self, expr: &Expr) -> bool {
        let Some(call) = expr.as_call() else { return false };
        let is_definition =
            call.callee.as_expr().and_then(|callee| callee.as_member()).is_some_and(|callee| {
                callee.obj.is_ident_ref_to("Object") && callee.prop.is_ident_with("defineProperty")
            });
        let [object, key, descriptor] = &call.args[..] else { return false };
        let Some(word) = exports_of(&object.expr).filter(|word| self.is_global(*word)) else { return false };
        let is_mark = is_definition && string_value(&key.expr) == Some("__esModule") && is_true_value(&descriptor.expr);
        self.commonjs.understood.extend(is_mark.then_some(word));
        self.exports.are_marked |= is_mark;
        is_mark
    }

    /// Fixes the exports that the script uses itself. Returns whether all that it does with them is understood.
    pub fn settle_commonjs(&mut self, module: &Module) -> bool {
        let CommonJs { understood, overwritten, replacements, is_opaque, .. } = std::mem::take(&mut self.commonjs);
        let is_word = |it: &&Reference| it.binding.is_none() && matches!(it.name.as_str(), "module" | "exports");
        let words: FxHashSet<_> = self.scopes.references.iter().filter(is_word).map(|it| it.span).collect();
        let mut own = OwnUses { unexplained: words.difference(&understood).copied().collect(), ..OwnUses::default() };
        if !own.unexplained.is_empty() {
            module.visit_with(&mut own);
        }
        let has_this = self.scopes.this_uses.iter().any(|(_, supplier)| *supplier == TOP_LEVEL);
        let is_mixed = (self.exports.are_declared && !words.is_empty()) || (replacements > 0 && words.len() > 1);
        if is_opaque || is_mixed || has_this || !own.unexplained.is_empty() {
            return false;
        }
        if self.exports.are_declared {
            return true;
        }
        let twice = overwritten.iter().map(|(name, _)| name.clone());
        for name in Vec::from_iter(own.written.into_iter().chain(twice)) {
            let unknown = Export::Own { span: None, is_constant: false, ignores_receiver: false };
            self.bind(self.exports.by_name.get(&name).cloned());
            self.exports.by_name.insert(name, unknown);
        }
        // Whether an importer gets `default` depends on the script that has it.
        for name in own.read.into_iter().chain(["default".into()]) {
            self.bind(self.exports.by_name.get(&name).cloned());
        }
        overwritten.into_iter().for_each(|(_, earlier)| self.bind(Some(earlier)));
        !self.exports.by_name.keys().any(is_special)
    }

    fn bind(&mut self, export: Option<Export>) {
        if let Some(Export::Own { span: Some(span), .. }) = export
            && let Ok(item) = self.outline.items.binary_search_by_key(&span, |item| item.span)
        {
            self.outline.items[item].is_bound = true;
        }
    }
}

/// These change what other names mean.
fn is_special(name: &Atom) -> bool {
    matches!(name.as_str(), "__esModule" | "__proto__")
}

fn assignment(expr: &Expr) -> Option<(&MemberExpr, &Expr)> {
    let assignment = expr.as_assign().filter(|assignment| assignment.op == AssignOp::Assign)?;
    Some((assignment.left.as_simple()?.as_member()?, &assignment.right))
}

/// Where the word `module` of `module.exports` is.
fn module_of(member: &MemberExpr) -> Option<Span> {
    (member.obj.is_ident_ref_to("module") && member.prop.is_ident_with("exports")).then(|| Span::of(&member.obj))
}

/// Where the first word of `exports` or `module.exports` is.
fn exports_of(expr: &Expr) -> Option<Span> {
    if expr.is_ident_ref_to("exports") { Some(Span::of(expr)) } else { module_of(expr.as_member()?) }
}

/// `None` for a spread, a computed key or an accessor.
fn name_of(property: &PropOrSpread) -> Option<Atom> {
    match &**property.as_prop()? {
        Prop::Shorthand(name) => Some(name.sym.clone()),
        Prop::KeyValue(KeyValueProp { key, .. }) | Prop::Method(MethodProp { key, .. }) => Some(key_name(key)?.into()),
        _ => None,
    }
}

/// `{ value: true }`, or as a minifier writes it.
fn is_true_value(descriptor: &Expr) -> bool {
    let pair = descriptor
        .as_object()
        .and_then(|it| it.props.first().filter(|_| it.props.len() == 1)?.as_prop()?.as_key_value());
    pair.filter(|pair| key_name(&pair.key) == Some("value")).is_some_and(|pair| match &*pair.value {
        Expr::Lit(Lit::Bool(flag)) => flag.value,
        Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) => {
            matches!(&**arg, Expr::Lit(Lit::Num(it)) if it.value == 0.0)
        }
        _ => false,
    })
}

/// `super.x()` hands on `this`.
fn uses_super(method: &MethodProp) -> bool {
    struct Search(bool);
    impl Visit for Search {
        fn visit_super(&mut self, _: &Super) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    method.visit_with(&mut search);
    search.0
}

/// `exports.name` in the script's own code.
#[derive(Default)]
struct OwnUses {
    unexplained: FxHashSet<Span>,
    read: Vec<Atom>,
    written: Vec<Atom>,
}

impl OwnUses {
    fn name_in(&mut self, member: &MemberExpr) -> Option<Atom> {
        let name = member_name(&member.prop)?;
        self.unexplained.remove(&exports_of(&member.obj)?).then(|| name.into())
    }
}

/// Only a plain read and a plain assignment are explained. A call would hand on all the exports, as `this`.
impl Visit for OwnUses {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Member(member) if let Some(name) = self.name_in(member) => self.read.push(name),
            Expr::Update(UpdateExpr { arg, .. }) | Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => {
                arg.unwrap_parens().visit_children_with(self);
            }
            Expr::TaggedTpl(TaggedTpl { tag, tpl, .. }) => {
                tag.unwrap_parens().visit_children_with(self);
                tpl.visit_with(self);
            }
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        match target.as_member().and_then(|member| self.name_in(member)) {
            Some(name) => self.written.push(name),
            None => target.visit_children_with(self),
        }
    }
}
