//! Compacts the readable sources of `runtime-js/` into the code that ships.
//!
//! The sources are modules that import each other by unchanged names, so joining them is bundling them.
//! Branches on `FEATURES.name` are decided, what is then unused goes, and variables get short names.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use swc_common::util::take::Take;
use swc_ecma_ast::*;
use swc_ecma_codegen::text_writer::{JsWriter, omit_trailing_semi};
use swc_ecma_codegen::{Config, Emitter};
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::edit::Edits;
use super::parse::{ALL_NAMES, NO_NAMES, Parsed, parse};
use super::scope::{BindingId, TOP_LEVEL, bound_names};
use crate::base::span::Span;

/// The statements of `sources` that the top-level names in `kept` need. Those names stay as they are.
pub fn compact(sources: &[&str], kept: &[&str]) -> Result<String> {
    compact_with(sources, kept, &[], &[])
}

/// `private_fields` are property names that nothing outside `sources` knows.
pub fn compact_with(sources: &[&str], kept: &[&str], features: &[&str], private_fields: &[&str]) -> Result<String> {
    let mut joined = Module::dummy();
    for source in sources {
        let items = parse("runtime", source, NO_NAMES)?.module.body;
        joined.body.extend(items.into_iter().filter_map(|item| match item {
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some(Stmt::Decl(export.decl).into()),
            ModuleItem::ModuleDecl(_) => None,
            statement @ ModuleItem::Stmt(_) => Some(statement),
        }));
    }
    joined.visit_mut_with(&mut DecideFeatures(features));
    joined.visit_mut_with(&mut Shorten(private_fields));
    joined.visit_mut_with(&mut swc_ecma_transforms_base::fixer::fixer(None));
    let text = print(&joined)?;
    let text = drop_unused(&text, &parse("runtime", &text, ALL_NAMES)?, kept)?;
    Ok(shorten_names(&text, &parse("runtime", &text, ALL_NAMES)?, kept))
}

fn print(module: &Module) -> Result<String> {
    let mut text = Vec::new();
    let sources = std::rc::Rc::<swc_common::SourceMap>::default();
    let wr = omit_trailing_semi(JsWriter::new(sources.clone(), "\n", &mut text, None));
    let cfg = Config::default().with_minify(true).with_target(EsVersion::Es2018);
    Emitter { cfg, cm: sources, comments: None, wr }.emit_module(module)?;
    Ok(String::from_utf8(text)?)
}

struct DecideFeatures<'a>(&'a [&'a str]);

impl DecideFeatures<'_> {
    fn decide(&self, test: &Expr) -> Option<bool> {
        if let Expr::Lit(Lit::Bool(decided)) = test {
            return Some(decided.value);
        }
        let member = test.as_member().filter(|member| member.obj.is_ident_ref_to("FEATURES"))?;
        Some(self.0.contains(&member.prop.as_ident()?.sym.as_str()))
    }
}

impl VisitMut for DecideFeatures<'_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        // `FEATURES.a && b && c` has the feature at the far left.
        if let Expr::Paren(inner) = expr {
            // The fixer puts back those that matter.
            *expr = *inner.expr.take();
            return expr.visit_mut_with(self);
        } else if let Expr::Bin(BinExpr { op: BinaryOp::LogicalAnd, left, right, .. }) = expr {
            if left.is_bin() {
                left.visit_mut_with(self);
            }
            if let Some(is_on) = self.decide(left) {
                *expr = if is_on { *right.take() } else { false.into() };
                return expr.visit_mut_with(self);
            }
        } else if let Expr::Cond(choice) = expr {
            choice.test.visit_mut_with(self);
            if let Some(is_on) = self.decide(&choice.test) {
                *expr = *if is_on { choice.cons.take() } else { choice.alt.take() };
                return expr.visit_mut_with(self);
            }
        }
        match self.decide(expr) {
            Some(is_on) => *expr = is_on.into(),
            None => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_stmt(&mut self, statement: &mut Stmt) {
        statement.visit_mut_children_with(self);
        if let Stmt::If(branch) = statement {
            branch.alt.take_if(|alt| alt.is_empty());
        }
        if let Stmt::If(branch) = statement
            && let Expr::Lit(Lit::Bool(test)) = &*branch.test
        {
            *statement =
                if test.value { *branch.cons.take() } else { branch.alt.take().map_or_else(Stmt::dummy, |alt| *alt) };
        }
    }

    fn visit_mut_stmts(&mut self, statements: &mut Vec<Stmt>) {
        statements.visit_mut_children_with(self);
        // What a feature has left as a bare block needs no braces, unless it declares something.
        let is_bare = |block: &BlockStmt| !block.stmts.iter().any(Stmt::is_decl);
        let unwrap = |statement| match statement {
            Stmt::Block(block) if is_bare(&block) => block.stmts,
            other => vec![other],
        };
        *statements =
            statements.take().into_iter().flat_map(unwrap).filter(|statement| !statement.is_empty()).collect();
        statements.dedup_by(|next, previous| match (previous, next) {
            (Stmt::Decl(Decl::Var(previous)), Stmt::Decl(Decl::Var(next))) if previous.kind == next.kind => {
                previous.decls.append(&mut next.decls);
                true
            }
            _ => false,
        });
    }

    /// `let` is the shorter word, and the linter has seen to it that no constant is assigned.
    fn visit_mut_var_decl_kind(&mut self, kind: &mut VarDeclKind) {
        if *kind == VarDeclKind::Const {
            *kind = VarDeclKind::Let;
        }
    }
}

/// Shortens the given fields, and constants.
struct Shorten<'a>(&'a [&'a str]);

impl Shorten<'_> {
    fn shortened(&self, name: &str) -> Option<IdentName> {
        let index = self.0.iter().position(|field| *field == name)?;
        Some(char::from(b'A' + index as u8).to_string().as_str().into())
    }
}

impl VisitMut for Shorten<'_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let unary = |op, number: u8| UnaryExpr { span: swc_common::DUMMY_SP, op, arg: f64::from(number).into() }.into();
        match expr {
            Expr::Lit(Lit::Bool(flag)) => *expr = unary(UnaryOp::Bang, u8::from(!flag.value)),
            Expr::Ident(name) if name.sym == "undefined" => *expr = unary(UnaryOp::Void, 0),
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_return_stmt(&mut self, statement: &mut ReturnStmt) {
        statement.arg.take_if(|value| value.is_ident_ref_to("undefined"));
        statement.visit_mut_children_with(self);
    }

    fn visit_mut_ident_name(&mut self, name: &mut IdentName) {
        *name = self.shortened(&name.sym).unwrap_or_else(|| name.clone());
    }

    fn visit_mut_prop(&mut self, property: &mut Prop) {
        property.visit_mut_children_with(self);
        if let Prop::Shorthand(variable) = property
            && let Some(key) = self.shortened(&variable.sym)
        {
            *property = Prop::KeyValue(KeyValueProp { key: key.into(), value: variable.clone().into() });
        }
    }

    fn visit_mut_object_pat_prop(&mut self, property: &mut ObjectPatProp) {
        property.visit_mut_children_with(self);
        if let ObjectPatProp::Assign(AssignPatProp { key: variable, value: None, .. }) = property
            && let Some(key) = self.shortened(&variable.sym)
        {
            *property = ObjectPatProp::KeyValue(KeyValuePatProp { key: key.into(), value: variable.clone().into() });
        }
    }
}

/// Keeps the top-level statements that declare nothing, those that declare a kept name, and all that they use.
fn drop_unused(text: &str, Parsed { module, scopes, .. }: &Parsed, kept: &[&str]) -> Result<String> {
    let spans: Vec<_> = module.body.iter().map(Span::of).collect();
    let statement_at = |span: Span| spans.partition_point(|statement| statement.end <= span.start);
    let mut uses = vec![Vec::new(); spans.len()];
    for reference in &scopes.references {
        let binding = reference.binding.map(|id| &scopes.bindings[id]).filter(|binding| binding.scope == TOP_LEVEL);
        uses[statement_at(reference.span)].extend(binding.map(|binding| statement_at(binding.span)));
    }
    let mut needed = indexmap::IndexSet::<usize>::new();
    for (index, item) in module.body.iter().enumerate() {
        let statement = item.as_stmt().context("a module declaration is left in the runtime")?;
        let mut is_root = !statement.is_decl() && !statement.is_empty();
        if let Some(declaration) = statement.as_decl() {
            bound_names(declaration, &mut |name| is_root |= kept.contains(&name.sym.as_str()));
        }
        if is_root {
            needed.insert(index);
        }
    }
    let mut next = 0;
    while let Some(&index) = needed.get_index(next) {
        needed.extend(&uses[index]);
        next += 1;
    }
    needed.sort_unstable();
    Ok(needed.iter().map(|index| spans[*index].text(text)).collect())
}

/// Top-level names begin with a capital, and the names inside each top-level statement with a small letter.
fn shorten_names(text: &str, Parsed { module, scopes, .. }: &Parsed, kept: &[&str]) -> String {
    let mut counts: FxHashMap<Option<usize>, usize> = FxHashMap::default();
    let mut names: FxHashMap<BindingId, String> = FxHashMap::default();
    let mut edits = Edits::default();
    // The most used get the shortest.
    let mut uses = vec![0; scopes.bindings.len()];
    scopes.references.iter().filter_map(|reference| reference.binding).for_each(|id| uses[id] += 1);
    let mut bindings: Vec<_> = scopes.bindings.iter().enumerate().collect();
    bindings.sort_by_key(|(id, _)| std::cmp::Reverse(uses[*id]));
    for (id, binding) in bindings {
        let owner = (binding.scope != TOP_LEVEL)
            .then(|| module.body.partition_point(|item| Span::of(item).end <= binding.span.start));
        if owner.is_none() && kept.contains(&binding.name.as_str()) {
            continue;
        }
        let count = counts.entry(owner).or_default();
        let letter = char::from(if owner.is_none() { b'A' } else { b'a' } + (*count % 26) as u8);
        let name = if *count < 26 { letter.to_string() } else { format!("{letter}{}", *count / 26) };
        *count += 1;
        let key = if binding.is_shorthand { format!("{}:", binding.name) } else { String::new() };
        edits.replace(binding.span, format!("{key}{name}"));
        names.insert(id, name);
    }
    for reference in &scopes.references {
        if let Some(name) = reference.binding.and_then(|id| names.get(&id)) {
            edits.replace(
                reference.span,
                if reference.is_shorthand { format!("{}:{name}", reference.name) } else { name.clone() },
            );
        }
    }
    edits.apply(text).text
}
