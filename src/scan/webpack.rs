//! The shape of a webpack chunk: `(self.chunks = self.chunks || []).push([[ids], { 12(module, exports, require) {…} }, start])`.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{ArrowFunctionBody, AssignExpr, CallExpr, Expr, Function, Lit, Module, Pat, Prop, PropName, Stmt};
use swc_ecma_visit::{Visit, VisitWith};

use crate::syntax::js::{key_name, string_value};

pub struct Chunk<'a> {
    pub modules: FxHashMap<String, Factory<'a>>,
    /// The IDs of the modules that run when it is loaded.
    pub entries: Vec<String>,
}

/// The function that holds a module's code.
pub struct Factory<'a> {
    pub parameters: Vec<&'a Atom>,
    pub body: &'a [Stmt],
}

impl<'a> Chunk<'a> {
    /// `None` unless `script` is the chunk of an entry.
    pub fn of(script: &'a Module) -> Option<Self> {
        let mut statements = script.body.iter().rev().filter_map(|item| item.as_stmt()?.as_expr());
        let last = match &*statements.next()?.expr {
            Expr::Seq(sequence) => sequence.exprs.last()?,
            other => other,
        };
        let push = last.as_call()?;
        push.callee.as_expr()?.as_member().filter(|callee| callee.prop.is_ident_with("push"))?;
        let [_, Some(modules), Some(start)] = &push.args.first()?.expr.as_array()?.elems[..] else { return None };

        let mut search = EntrySearch::default();
        start.visit_with(&mut search);
        let modules = modules.expr.as_object()?.props.iter().filter_map(|property| factory(property.as_prop()?));
        Some(Self { modules: modules.collect(), entries: search.ids })
    }
}

pub fn module_id(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Lit(Lit::Num(number)) => Some(number.value.to_string()),
        other => string_value(other).map(str::to_owned),
    }
}

fn factory(property: &Prop) -> Option<(String, Factory<'_>)> {
    let (key, factory) = match property {
        Prop::Method(method) => (&method.key, Factory::of_function(&method.function)?),
        Prop::KeyValue(member) => (&member.key, Factory::of(member.value.unwrap_parens())?),
        _ => return None,
    };
    let id = match key {
        PropName::Num(number) => number.value.to_string(),
        other => key_name(other)?.to_owned(),
    };
    Some((id, factory))
}

impl<'a> Factory<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        let Expr::Arrow(arrow) = expr else { return Self::of_function(&expr.as_fn_expr()?.function) };
        let ArrowFunctionBody::FunctionBody(body) = &*arrow.body else { return None };
        Some(Self { parameters: names(&arrow.params), body: &body.stmts })
    }

    fn of_function(function: &'a Function) -> Option<Self> {
        let parameters = names(function.params.iter().map(|parameter| &parameter.pat));
        Some(Self { parameters, body: &function.body.as_ref()?.stmts })
    }
}

fn names<'a>(patterns: impl IntoIterator<Item = &'a Pat>) -> Vec<&'a Atom> {
    patterns.into_iter().filter_map(|pattern| Some(&pattern.as_ident()?.sym)).collect()
}

/// A chunk starts a module with `require(require.s = 12)`, or with `run(12)` where `run` does that.
#[derive(Default)]
struct EntrySearch {
    ids: Vec<String>,
}

impl Visit for EntrySearch {
    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        self.ids.extend(module_id(&assignment.right));
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        if let [id] = &call.args[..] {
            self.ids.extend(module_id(&id.expr));
        }
        call.visit_children_with(self);
    }
}
