//! Gives `import.meta.hot` its value. Without hot reload that is `undefined`, and the code that it guards is left out.

use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::bytes::Regex;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Draft, Made, Pass, Remarks};
use crate::base::path;
use crate::base::span::Span;
use crate::input::marks::HOT_CONTEXT;
use crate::input::rewrite::{self, Rewrite, Source};
use crate::input::{Class, Project};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::parse::{NO_NAMES, parse};
use crate::syntax::js::paths::member_name;
use crate::syntax::js::reprint::Reprinted;
use crate::syntax::js::scope::pattern_names;
use crate::syntax::js::typescript::strip_types;

/// Large libraries use `import.meta` for other ends, and are spared a parse.
static SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)import\.meta\s*(\??\.\s*|\[.)hot"#).expect("the pattern is a constant"));

pub struct MetaHot;

/// A script that uses it.
struct User<'a> {
    name: &'a str,
    id: String,
    stripped: Option<Reprinted>,
    edits: Edits,
}

impl Pass for MetaHot {
    fn apply(&self, Draft { project, .. }: &Draft<'_>) -> Result<Option<Made>> {
        let scripts = project.files(|class| matches!(class, Class::App | Class::BuiltNpm));
        let scripts = Vec::from_iter(scripts.filter(|name| project.is_script(name)));
        let users = Vec::from_par_iter(scripts.into_par_iter().filter_map(|name| User::read(project, name)));
        if users.is_empty() {
            return Ok(None);
        }
        let rewrites = users.iter().map(|user| user.rewrite(project)).collect::<Result<Vec<_>>>()?;
        Ok(Some(Made { project: rewrite::derive(project, &rewrites)?, remarks: Remarks::default() }))
    }
}

impl<'a> User<'a> {
    /// A script that cannot be read is left for scanning to tell of, if anything loads it.
    fn read(project: &Project, name: &'a str) -> Option<Self> {
        let file = &project.tree[name];
        // A plugin writes the variable in its place, since bundlers would not let it through.
        if !SIGN.is_match(file.bytes()) && (project.is_hot || !file.contains(HOT_CONTEXT)) {
            return None;
        }
        let text = file.text(name).ok()?;
        let has_types = !path::is_script(name);
        let stripped = if has_types { Some(strip_types(name, text).ok()?) } else { None };
        let parsed = parse(name, stripped.as_ref().map_or(text, |stripped| &stripped.text), NO_NAMES).ok()?;
        let mut walk = Walk { edits: Edits::default(), is_hot: project.is_hot };
        parsed.module.visit_with(&mut walk);
        let id = if has_types { path::with_extension(name, "js") } else { name.to_owned() };
        (!walk.edits.is_empty()).then_some(Self { name, id, stripped, edits: walk.edits })
    }

    fn rewrite(&'a self, project: &'a Project) -> Result<Rewrite<'a>> {
        let (Self { name, id, stripped, edits }, file) = (self, &project.tree[self.name]);
        let source = Source {
            id,
            file: name,
            text: stripped.as_ref().map_or(file.text(name)?, |stripped| &stripped.text),
            stripped: stripped.as_ref().map(|stripped| &stripped.offsets),
            is_transpiled: project.is_transpiled(name, file),
        };
        Ok(Rewrite { source, name: (*name).to_owned(), edits: edits.clone() })
    }
}

fn is_meta_hot(expr: &Expr) -> bool {
    let member = expr.as_member().or_else(|| expr.as_opt_chain()?.base.as_member());
    let is_meta = |object: &Expr| object.as_meta_prop().is_some_and(|meta| meta.kind == MetaPropKind::ImportMeta);
    expr.is_ident_ref_to(HOT_CONTEXT)
        || member.is_some_and(|member| is_meta(&member.obj) && member_name(&member.prop) == Some("hot"))
}

/// Whether `expr` does nothing but give `undefined` where there is no hot reload.
fn is_absent(expr: &Expr) -> bool {
    match expr.unwrap_parens() {
        hot if is_meta_hot(hot) => true,
        Expr::Bin(both) if both.op == BinaryOp::LogicalAnd => is_absent(&both.left),
        Expr::OptChain(chain) => is_cut_short(chain),
        _ => false,
    }
}

fn is_cut_short(chain: &OptChainExpr) -> bool {
    let before = match &*chain.base {
        OptChainBase::Member(member) => &member.obj,
        OptChainBase::Call(call) => &call.callee,
    };
    (chain.optional && is_absent(before)) || before.as_opt_chain().is_some_and(is_cut_short)
}

/// Whether `test` fails there, whatever else it does.
fn is_false(test: &Expr) -> bool {
    let both = test.unwrap_parens().as_bin().filter(|both| both.op == BinaryOp::LogicalAnd);
    is_absent(test) || both.is_some_and(|both| is_false(&both.left) || is_false(&both.right))
}

struct Walk {
    edits: Edits,
    is_hot: bool,
}

impl Visit for Walk {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if self.is_hot && is_meta_hot(expr) => self.edits.replace(Span::of(expr), HOT_CONTEXT),
            _ if !self.is_hot && is_absent(expr) => self.edits.replace(Span::of(expr), "undefined"),
            Expr::Cond(choice) if !self.is_hot && is_false(&choice.test) => {
                self.edits.replace(Span::of(&choice.cons), "0");
                choice.test.visit_with(self);
                choice.alt.visit_with(self);
            }
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(step) if !self.is_hot && is_absent(&step.expr) => self.edits.replace(Span::of(step), ";"),
            Stmt::If(branch) if !self.is_hot && is_false(&branch.test) => {
                let is_all_gone = branch.alt.is_none() && is_absent(&branch.test);
                let gone = if is_all_gone { Span::of(branch) } else { Span::of(&branch.cons) };
                self.edits.replace(gone, what_is_left_of(&branch.cons));
                branch.test.visit_with(self);
                branch.alt.visit_with(self);
            }
            _ => statement.visit_children_with(self),
        }
    }
}

/// A `var` is declared even where it never runs.
fn what_is_left_of(statement: &Stmt) -> String {
    let mut variables = Variables(Vec::new());
    statement.visit_with(&mut variables);
    if variables.0.is_empty() { ";".to_owned() } else { format!("var {};", variables.0.join(",")) }
}

struct Variables(Vec<String>);

impl Visit for Variables {
    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        if declaration.kind == VarDeclKind::Var {
            for declarator in declaration.decls.iter() {
                pattern_names(&declarator.name, &mut |name| self.0.push(name.sym.to_string()));
            }
        }
    }

    fn visit_expr(&mut self, _: &Expr) {}

    fn visit_function(&mut self, _: &Function) {}

    fn visit_class(&mut self, _: &swc_ecma_ast::Class) {}
}
