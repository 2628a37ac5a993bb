//! The shape of webpack's output. A chunk is `(self.chunks = self.chunks || []).push([[ids], { 12(module, exports, require) {…} }, start])`.

use swc_atoms::Atom;
use swc_ecma_ast::*;

use crate::base::span::Span;
use crate::syntax::js::key_name;
use crate::syntax::js::paths::member_name;

pub struct Chunk<'a> {
    modules: &'a Expr,
    /// A function that starts its entries, or in webpack 4 a list of them.
    pub start: Option<&'a Expr>,
}

/// The function that holds a module's code.
#[derive(Clone, Copy)]
pub enum Factory<'a> {
    Function(&'a Function),
    Arrow(&'a ArrowExpr),
}

/// What a script adds to webpack's registry.
#[derive(Default)]
pub struct Registry<'a> {
    /// Each with its ID.
    pub modules: Vec<(Atom, Factory<'a>)>,
    /// Whether it holds the code that keeps the registry.
    pub is_runtime: bool,
}

impl<'a> Chunk<'a> {
    pub fn of(call: &'a CallExpr) -> Option<Self> {
        let push = call.callee.as_expr()?.as_member().filter(|callee| callee.prop.is_ident_with("push"))?;
        is_list_of_chunks(&push.obj).then_some(())?;
        let item = |index: usize| Some(&*call.args.first()?.expr.as_array()?.elems.get(index)?.as_ref()?.expr);
        Some(Self { modules: item(1)?, start: item(2) })
    }
}

/// `global.webpackJsonp = global.webpackJsonp || []`.
fn is_list_of_chunks(expr: &Expr) -> bool {
    let target = expr.unwrap_parens().as_assign().and_then(|assignment| assignment.left.as_simple()?.as_member());
    target.and_then(|target| member_name(&target.prop)).is_some_and(|name| name.starts_with("webpack"))
}

impl Factory<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Function(function) => Span::of(function),
            Self::Arrow(arrow) => Span::of(arrow),
        }
    }
}

impl<'a> Registry<'a> {
    pub fn of(script: &'a Module) -> Self {
        let mut registry = Self::default();
        let statements = script.body.iter().filter_map(|item| item.as_stmt()?.as_expr());
        let steps: Vec<_> = statements.flat_map(|statement| steps_of(&statement.expr)).collect();
        // Mpx exports the list of chunks from its runtime, and has the shared modules in that one's own table.
        registry.is_runtime = steps.last().is_some_and(|last| {
            let exported = last.as_assign().and_then(|assignment| member_name(&assignment.right.as_member()?.prop));
            exported.is_some_and(|name| name.starts_with("webpackChunk"))
        });
        for call in steps.into_iter().filter_map(|step| step.as_unary().map_or(step, |negated| &negated.arg).as_call())
        {
            match Chunk::of(call) {
                Some(chunk) => registry.add_table(chunk.modules),
                None if registry.is_runtime => own_table(call).into_iter().for_each(|table| registry.add_table(table)),
                None => {}
            }
        }
        registry
    }

    fn add_table(&mut self, table: &'a Expr) {
        match table {
            Expr::Object(object) => {
                self.modules.extend(object.props.iter().filter_map(|member| entry(member.as_prop()?)))
            }
            Expr::Array(array) => {
                let items = array.elems.iter().enumerate();
                self.modules.extend(
                    items.filter_map(|(id, item)| Some((id.to_string().into(), factory(&item.as_ref()?.expr)?))),
                );
            }
            _ => {}
        }
    }
}

fn steps_of(expr: &Expr) -> Vec<&Expr> {
    expr.as_seq().map_or_else(|| vec![expr], |sequence| sequence.exprs.iter().map(|step| &**step).collect())
}

/// The first object that the function around webpack's runtime declares.
fn own_table(call: &CallExpr) -> Option<&Expr> {
    let body = match factory(call.callee.as_expr()?)? {
        Factory::Function(function) => function.body.as_ref()?,
        Factory::Arrow(arrow) => arrow.body.as_function_body()?,
    };
    let declarators =
        body.stmts.iter().filter_map(|statement| statement.as_decl()?.as_var()).flat_map(|list| &list.decls);
    declarators
        .filter_map(|declarator| declarator.init.as_deref().map(Expr::unwrap_parens))
        .find(|value| value.is_object())
}

fn entry(property: &Prop) -> Option<(Atom, Factory<'_>)> {
    let (key, factory) = match property {
        Prop::Method(method) => (&method.key, Factory::Function(&method.function)),
        Prop::KeyValue(member) => (&member.key, factory(&member.value)?),
        _ => return None,
    };
    let id = match key {
        PropName::Num(number) => number.value.to_string().into(),
        other => key_name(other)?.into(),
    };
    Some((id, factory))
}

fn factory(expr: &Expr) -> Option<Factory<'_>> {
    match expr.unwrap_parens() {
        Expr::Fn(expression) => Some(Factory::Function(&expression.function)),
        other => other.as_arrow().map(Factory::Arrow),
    }
}
