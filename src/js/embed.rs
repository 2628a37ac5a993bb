//! Compacts the readable sources of `runtime-js/` into the code that ships.
//!
//! The sources are modules that import each other by unchanged names, so joining them is bundling them.
//! Branches on `FEATURES.name` are decided, what is then unused goes, and variables get short names.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use swc_common::util::take::Take;
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Span;
use super::edit::Edits;
use super::parse::{ALL_NAMES, NO_NAMES, Parsed, parse};
use super::print::print;
use super::scope::{BindingId, TOP_LEVEL, bound_names};

/// The statements of `sources` that the top-level names in `kept` need. Those names stay as they are.
pub fn compact(sources: &[&str], features: &[&str], kept: &[&str]) -> Result<String> {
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
    joined.visit_mut_with(&mut swc_ecma_transforms_base::fixer::fixer(None));
    let text = print(&joined, "")?.text;
    let text = drop_unused(&text, &parse("runtime", &text, ALL_NAMES)?, kept)?;
    Ok(shorten_names(&text, &parse("runtime", &text, ALL_NAMES)?, kept))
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
        statements.retain(|statement| !statement.is_empty());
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
        statement
            .as_decl()
            .iter()
            .for_each(|decl| bound_names(decl, &mut |name| is_root |= kept.contains(&name.sym.as_str())));
        needed.extend(is_root.then_some(index));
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
    for (id, binding) in scopes.bindings.iter().enumerate() {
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
