//! The edits that lower one passage. This file has the walk, and the variables that the edits need.

mod chains;
mod classes;
mod operators;
mod private;
mod using;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Edition, FunctionKind, Helper, Lowering, without_labels};
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::parse::parse_fragment;
use crate::syntax::js::{is_anonymous_function, next_token, quote};

/// What the passages of one file share.
#[derive(Default)]
pub struct Shared {
    pub helpers: BTreeSet<Helper>,
    names: usize,
}

/// The edits for the passage at `span` of `text`.
pub fn rewrite(
    lowering: &Lowering,
    shared: &mut Shared,
    text: &str,
    span: Span,
    function_kind: FunctionKind,
) -> anyhow::Result<Edits> {
    let keyword = if function_kind.is_async { "async function" } else { "function" };
    let header = format!("({keyword}{}(){{", if function_kind.is_generator { "*" } else { "" });
    let source = format!("{header}{}\n}})", span.text(text));
    let module = parse_fragment(&source)?;
    let mut rewriter = Rewriter {
        lowering,
        shared,
        text: &source,
        edits: Edits::default(),
        variables: None,
        private_names: Vec::new(),
        class_names: FxHashMap::default(),
        constructing: None,
        resources: None,
        suspensions: 0,
    };
    for wrapper in module.body.iter().filter_map(|item| item.as_stmt()?.as_expr()) {
        wrapper.expr.visit_with(&mut rewriter);
    }
    Ok(rewriter.edits.moved(header.len() as u32, span.start))
}

struct Rewriter<'a> {
    lowering: &'a Lowering,
    shared: &'a mut Shared,
    text: &'a str,
    edits: Edits,
    /// What the nearest statement must declare. `None` in a parameter or a field, which have no place for that.
    variables: Option<Vec<String>>,
    /// The variable that stands for each private name in scope, the innermost last.
    private_names: Vec<(Atom, String)>,
    /// Expressions for the names that anonymous classes get from their positions.
    class_names: FxHashMap<Span, String>,
    /// Inside a constructor whose class has fields: the variable of that class's maker.
    constructing: Option<String>,
    /// The variable that holds the resources of the nearest scope with `using`.
    resources: Option<String>,
    /// How many times `await` or `yield` has been seen in the current function.
    suspensions: usize,
}

/// When the value of an expression is needed again.
#[derive(Clone, Copy, PartialEq)]
enum Reuse {
    /// Before any other code runs, so a local variable can simply be read again.
    AtOnce,
    Later,
}

impl Rewriter<'_> {
    fn helper(&mut self, helper: Helper) -> String {
        self.shared.helpers.insert(helper);
        helper.access(&self.lowering.prefix)
    }

    fn fresh_name(&mut self) -> String {
        self.shared.names += 1;
        format!("{}t{}", self.lowering.prefix, self.shared.names)
    }

    fn declare(&mut self, name: String) {
        self.variables.as_mut().expect("every expression that needs a variable has a place for it").push(name);
    }

    fn variable(&mut self) -> String {
        let name = self.fresh_name();
        self.declare(name.clone());
        name
    }

    /// The token of `length` bytes that follows `node`.
    fn token_after(&self, node: Span, length: u32) -> Span {
        let start = next_token(self.text, node.end);
        Span::new(start, start + length)
    }

    /// Returns code that gives the value of `expr` again. `span` is where that value is computed.
    fn save(&mut self, expr: &Expr, span: Span, reuse: Reuse) -> String {
        let is_local = |name: &Ident| !self.lowering.has_with && !self.lowering.globals.contains(&name.sym);
        if expr.is_this() || (reuse == Reuse::AtOnce && expr.as_ident().is_some_and(is_local)) {
            return span.text(self.text).to_owned();
        }
        let variable = self.variable();
        if is_anonymous_function(expr) {
            // It would be named after the variable.
            self.edits.wrap(span, format!("({variable}=["), "][0])");
        } else if expr.is_seq() {
            self.edits.wrap(span, format!("({variable}=("), "))");
        } else {
            self.edits.wrap(span, format!("({variable}="), ")");
        }
        variable
    }

    /// Returns the variables that `walk` has asked for, as a list.
    fn collect_variables(&mut self, walk: impl FnOnce(&mut Self)) -> Option<String> {
        let outer = self.variables.replace(Vec::new());
        walk(self);
        std::mem::replace(&mut self.variables, outer).filter(|names| !names.is_empty()).map(|names| names.join(","))
    }

    /// For code that runs at another time than the statement around it, and so cannot share its variables.
    fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let variables = self.variables.take();
        let suspensions = self.suspensions;
        walk(self);
        self.variables = variables;
        self.suspensions = suspensions;
    }

    fn infer_name(&mut self, value: Option<&Expr>, name: Option<&str>) {
        if let (Some(Expr::Class(class)), Some(name)) = (value.map(Expr::unwrap_parens), name) {
            self.class_names.insert(Span::of(class), quote(name));
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Member(_) | Expr::Paren(_) if !self.private_names.is_empty() => _ = self.reference(expr, false),
            Expr::OptChain(_) if self.lowers_chains() => _ = self.chain(expr, chains::UNDEFINED, false),
            Expr::Call(call) => self.plain_call(call),
            Expr::TaggedTpl(tagged) => self.tagged_template(tagged),
            Expr::Unary(unary) if unary.op == UnaryOp::Delete => self.delete(unary),
            Expr::Bin(binary) if binary.op == BinaryOp::NullishCoalescing && self.lowering.target < Edition::Es2020 => {
                self.nullish(binary)
            }
            Expr::Bin(binary) if binary.op == BinaryOp::In => self.brand_check(binary),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Update(update) => self.written(&update.arg),
            Expr::New(new) => self.construction(new),
            Expr::Class(ClassExpr { ident, class }) => {
                let name = if ident.is_none() { self.class_names.remove(&Span::of(expr)) } else { None };
                self.class(class, Span::of(expr), name.as_deref());
            }
            Expr::Await(_) | Expr::Yield(_) => {
                self.suspensions += 1;
                expr.visit_children_with(self);
            }
            _ => expr.visit_children_with(self),
        }
    }
}

impl Visit for Rewriter<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let span = Span::of(statement);
        let first = self.edits.count();
        let variables = self.collect_variables(|this| match without_labels(statement) {
            Stmt::For(counting) => this.counting_loop(counting, span),
            other => other.visit_children_with(this),
        });
        // An edit may begin or end a statement with a bracket, and so join it to a line that has no semicolon.
        let may_join = matches!(statement, Stmt::Expr(_) | Stmt::Return(_) | Stmt::Throw(_) | Stmt::Decl(Decl::Var(_)));
        if variables.is_none() && !(may_join && self.edits.count() > first) {
            return;
        }
        let declaration = variables.map_or(String::new(), |names| format!("let {names};"));
        // Braces would hide any declaration but a `var`.
        match statement.as_decl().filter(|declared| declared.as_var().is_none_or(|var| var.kind != VarDeclKind::Var)) {
            Some(_) => self.edits.wrap_since(
                first,
                span,
                declaration,
                if span.text(self.text).ends_with(';') { "" } else { ";" },
            ),
            None => self.edits.wrap_since(first, span, format!("{{{declaration}"), "}"),
        }
    }

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        self.statements(statements);
    }

    fn visit_using_decl(&mut self, declaration: &UsingDecl) {
        self.hold(Span::of(declaration), &declaration.decls, declaration.is_await);
    }

    fn visit_for_of_stmt(&mut self, statement: &ForOfStmt) {
        self.iterating_loop(statement);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        // A function must stay where it is, to get its name from there.
        if self.variables.is_some() || matches!(expr.unwrap_parens(), Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_)) {
            return self.expression(expr);
        }
        let first = self.edits.count();
        if let Some(names) = self.collect_variables(|this| this.expression(expr)) {
            self.edits.wrap_since(first, Span::of(expr), format!("(({names})=>("), "))()");
        }
    }

    fn visit_function(&mut self, function: &Function) {
        self.apart(|this| function.visit_children_with(this));
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.apart(|this| {
            arrow.params.visit_with(this);
            let first = this.edits.count();
            if let Some(names) = this.collect_variables(|this| arrow.body.visit_with(this)) {
                this.edits.wrap_since(first, Span::of(&arrow.body), format!("{{let {names};return "), "}");
            }
        });
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        let outer = self.constructing.take();
        self.apart(|this| constructor.visit_children_with(this));
        self.constructing = outer;
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        let span = Span::of(declaration);
        if self.lowers_class(&declaration.class) {
            self.edits.wrap(span, format!("let {}=", Span::of(&declaration.ident).text(self.text)), ";");
        }
        self.class(&declaration.class, span, None);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => self.written(target),
            _ => pattern.visit_children_with(self),
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        self.infer_name(declarator.init.as_deref(), declarator.name.as_ident().map(|name| name.sym.as_str()));
        declarator.visit_children_with(self);
    }

    fn visit_assign_pat(&mut self, default: &AssignPat) {
        self.infer_name(Some(&default.right), default.left.as_ident().map(|name| name.sym.as_str()));
        default.visit_children_with(self);
    }

    fn visit_assign_pat_prop(&mut self, default: &AssignPatProp) {
        self.infer_name(default.value.as_deref(), Some(&default.key.sym));
        default.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, property: &KeyValueProp) {
        self.name_after_key(property);
        property.visit_children_with(self);
    }
}
