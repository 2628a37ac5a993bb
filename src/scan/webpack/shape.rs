//! The shape of webpack's output. A chunk is `(self.chunks = self.chunks || []).push([[ids], { 12(module, exports, require) {…} }, start])`.

use swc_atoms::Atom;
use swc_ecma_ast::*;

use crate::base::span::Span;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::{is_strict, key_name, steps, string_value};

pub struct Chunk<'a> {
    /// The name of the list that it is pushed onto, and the expression for that.
    pub list: &'a str,
    pub list_code: Span,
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

/// A module in a table.
pub struct Entry<'a> {
    pub id: Atom,
    pub factory: Factory<'a>,
    /// With its key, if it has one.
    pub span: Span,
    /// Whether it is an element of an array, so that its position is its ID.
    pub is_element: bool,
}

/// What a script adds to webpack's registry.
#[derive(Default)]
pub struct Registry<'a> {
    pub chunks: Vec<Chunk<'a>>,
    pub modules: Vec<Entry<'a>>,
    /// Whether it is webpack's runtime, and exports the list of chunks. Mpx has the shared modules in that one's own table.
    pub exports_list: bool,
    /// Whether the code around the modules is strict by a directive.
    pub is_strict: bool,
    /// The first thing in a table that is no module.
    pub oddity: Option<Span>,
}

impl<'a> Chunk<'a> {
    pub fn of(call: &'a CallExpr) -> Option<Self> {
        let push = call.callee.as_expr()?.as_member().filter(|callee| callee.prop.is_ident_with("push"))?;
        // `wx.webpackJsonp = wx.webpackJsonp || []`, or `Array.isArray(wx.webpackJsonp) ? … : (wx.webpackJsonp = [])`.
        let made = push.obj.unwrap_parens();
        let target = made
            .as_cond()
            .map_or(made, |choice| choice.alt.unwrap_parens())
            .as_assign()?
            .left
            .as_simple()?
            .as_member()?;
        let list = member_name(&target.prop).filter(|name| name.starts_with("webpack"))?;
        let item = |index: usize| Some(&*call.args.first()?.expr.as_array()?.elems.get(index)?.as_ref()?.expr);
        Some(Self { list, list_code: Span::of(&push.obj), modules: item(1)?, start: item(2) })
    }
}

impl<'a> Factory<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        match expr.unwrap_parens() {
            Expr::Fn(expression) => Some(Self::Function(&expression.function)),
            other => other.as_arrow().map(Self::Arrow),
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Function(function) => Span::of(function),
            Self::Arrow(arrow) => Span::of(arrow),
        }
    }

    pub fn parameters(self) -> Vec<&'a Pat> {
        match self {
            Self::Function(function) => function.params.iter().map(|parameter| &parameter.pat).collect(),
            Self::Arrow(arrow) => arrow.params.iter().collect(),
        }
    }

    /// The body of an arrow that is one expression.
    pub fn expression(self) -> Option<&'a Expr> {
        if let Self::Arrow(arrow) = self { arrow.body.as_expr().map(|body| &**body) } else { None }
    }

    /// None for an arrow that is one expression.
    pub fn statements(self) -> &'a [Stmt] {
        let body = match self {
            Self::Function(function) => function.body.as_ref(),
            Self::Arrow(arrow) => arrow.body.as_function_body(),
        };
        body.map_or(&[], |body| &body.stmts)
    }
}

impl<'a> Registry<'a> {
    pub fn of(script: &'a Module) -> Self {
        let statements = script.body.iter().filter_map(ModuleItem::as_stmt);
        let steps = steps_of(statements.clone());
        let exported = steps.last().and_then(|last| member_name(&last.as_assign()?.right.as_member()?.prop));
        let mut registry = Self {
            exports_list: exported.is_some_and(|name| name.starts_with("webpackChunk")),
            is_strict: is_strict(statements),
            ..Self::default()
        };
        registry.add_steps(steps);
        registry
    }

    fn add_steps(&mut self, steps: Vec<&'a Expr>) {
        for step in steps {
            // vpt's plugins make a lazy chunk `module.exports = function (self) {…}`.
            if let Some(installer) = step.as_assign().filter(|it| is_module_exports(&it.left)).map(|it| &*it.right) {
                self.add_steps(steps_of(Factory::of(installer).into_iter().flat_map(Factory::statements)));
            }
            let Some(call) = step.as_unary().map_or(step, |negated| &negated.arg).as_call() else { continue };
            if let Some(chunk) = Chunk::of(call) {
                self.add_table(chunk.modules, 0);
                self.chunks.push(chunk);
            } else if self.exports_list {
                self.add_own_table(call);
            }
        }
    }

    /// That is the first object that the function around webpack's runtime declares.
    fn add_own_table(&mut self, call: &'a CallExpr) {
        let statements =
            call.callee.as_expr().and_then(|callee| Factory::of(callee)).map_or(&[][..], Factory::statements);
        let lists = statements.iter().filter_map(|statement| statement.as_decl()?.as_var());
        let values = lists.flat_map(|list| &list.decls).filter_map(|declarator| declarator.init.as_deref());
        if let Some(table) = values.map(Expr::unwrap_parens).find(|value| value.is_object()) {
            self.is_strict |= is_strict(statements);
            self.add_table(table, 0);
        }
    }

    /// `first` is the ID of an array's first element.
    fn add_table(&mut self, table: &'a Expr, first: usize) {
        match table {
            Expr::Object(object) => {
                for member in &object.props {
                    self.add(member.as_prop().and_then(|property| entry(property)), Span::of(member));
                }
            }
            Expr::Array(array) => {
                for (id, element) in (first..).zip(&array.elems).filter_map(|(id, it)| Some((id, it.as_ref()?))) {
                    let span = Span::of(element);
                    let entry = |factory| Entry { id: id.to_string().into(), factory, span, is_element: true };
                    self.add(Factory::of(&element.expr).map(entry), span);
                }
            }
            other => match after_holes(other) {
                Some((first, array)) => self.add_table(array, first),
                None => self.add(None, Span::of(other)),
            },
        }
    }

    fn add(&mut self, entry: Option<Entry<'a>>, span: Span) {
        match entry {
            Some(entry) => self.modules.push(entry),
            None => _ = self.oddity.get_or_insert(span),
        }
    }
}

/// The ID that a literal spells. `"12"` and `12` are the same.
pub fn id_of(expr: &Expr) -> Option<Atom> {
    match expr.unwrap_parens() {
        Expr::Lit(Lit::Num(number)) => Some(number.value.to_string().into()),
        other => string_value(other).map(Atom::from),
    }
}

fn steps_of<'a>(statements: impl Iterator<Item = &'a Stmt>) -> Vec<&'a Expr> {
    statements.filter_map(Stmt::as_expr).flat_map(|statement| steps(&statement.expr)).collect()
}

fn is_module_exports(target: &AssignTarget) -> bool {
    let member = target.as_simple().and_then(SimpleAssignTarget::as_member);
    member.is_some_and(|member| member.obj.is_ident_ref_to("module") && member.prop.is_ident_with("exports"))
}

/// `Array(12).concat([…])`.
fn after_holes(table: &Expr) -> Option<(usize, &Expr)> {
    let call = table.as_call()?;
    let concat = call.callee.as_expr()?.as_member().filter(|callee| callee.prop.is_ident_with("concat"))?;
    let holes = concat.obj.as_call().filter(|it| it.callee.as_expr().is_some_and(|it| it.is_ident_ref_to("Array")))?;
    let ([count], [array]) = (&holes.args[..], &call.args[..]) else { return None };
    Some((id_of(&count.expr)?.parse().ok()?, &*array.expr)).filter(|(_, array)| array.is_array())
}

fn entry(property: &Prop) -> Option<Entry<'_>> {
    let (key, factory) = match property {
        Prop::Method(method) => (&method.key, Factory::Function(&method.function)),
        Prop::KeyValue(member) => (&member.key, Factory::of(&member.value)?),
        _ => return None,
    };
    let id = match key {
        PropName::Num(number) => number.value.to_string().into(),
        other => key_name(other)?.into(),
    };
    Some(Entry { id, factory, span: Span::of(property), is_element: false })
}
