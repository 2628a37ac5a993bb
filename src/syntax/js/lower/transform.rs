//! Runs swc's transforms on the text of one unit.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::{GLOBALS, Globals, Mark, SyntaxContext};
use swc_ecma_ast::*;
use swc_ecma_transforms_base::fixer::{fixer, paren_remover};
use swc_ecma_transforms_base::helpers::{HELPERS, Helpers};
use swc_ecma_transforms_base::resolver;
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith};

use super::{Context, Helper, Shape, Syntax, Unit};
use crate::syntax::js::licences_in;
use crate::syntax::js::parse::parse_fragment;
use crate::syntax::js::print::{Printed, print};

pub struct Transformer<'a> {
    prefix: &'a str,
    helpers: &'a mut BTreeSet<Helper>,
    temporaries: usize,
    globals: Globals,
}

impl<'a> Transformer<'a> {
    pub fn new(prefix: &'a str, helpers: &'a mut BTreeSet<Helper>) -> Self {
        Self { prefix, helpers, temporaries: 0, globals: Globals::new() }
    }

    pub fn lower(&mut self, unit: &Unit, text: &str) -> Result<Printed> {
        let Context { is_async, is_generator } = unit.context;
        let header =
            format!("({}function{}(){{", if is_async { "async " } else { "" }, if is_generator { "*" } else { "" });
        let source = format!("{header}{text}\n}})");

        let mut program = Program::Module(parse_fragment(&source)?);
        let globals = std::mem::take(&mut self.globals);
        GLOBALS.set(&globals, || HELPERS.set(&Helpers::new(true), || self.transform(&mut program, unit.syntax)));
        self.globals = globals;

        let statements = unwrap_function(program).context("a transform has moved code out of its function")?;
        let (open, close) = match (unit.shape, statements.len()) {
            (Shape::Expression, 1) => ("(", ")"),
            (Shape::Expression, _) => anyhow::bail!("a class has become more than one expression"),
            // Braces also keep a leading `(` from continuing the line above.
            (Shape::Statement, _) => ("{", "}"),
            (Shape::Declarations | Shape::Body, _) => ("", ""),
        };
        let module = Module { body: statements.into_iter().map(Into::into).collect(), ..Module::default() };
        let printed = print(&module, &source)?;
        let code = if unit.shape == Shape::Expression { printed.text.trim_end_matches(';') } else { &printed.text };
        ensure!(!code.is_empty(), "the transforms have left nothing");
        // The transforms lose comments, so those that must stay are put after the code.
        let licences: String = licences_in(text).collect();
        let anchors = printed
            .anchors
            .iter()
            .filter_map(|(old, new)| Some((old.checked_sub(header.len() as u32)?, new + open.len() as u32)));
        Ok(Printed {
            text: format!("{open}{code}{close}{licences}"),
            anchors: anchors.filter(|(old, _)| (*old as usize) < text.len()).collect(),
        })
    }

    fn transform(&mut self, program: &mut Program, syntax: Syntax) {
        let (unresolved, top_level) = (Mark::new(), Mark::new());
        program.mutate(resolver(unresolved, top_level, false));
        let mut original = Names::default();
        program.visit_with(&mut original);

        program.mutate(paren_remover(None));
        if syntax.has(Syntax::USING) {
            program.mutate(swc_ecma_transforms_proposal::explicit_resource_management::explicit_resource_management());
        }
        // Before classes, whose own handling of `a?.#b?.()` is wrong.
        if syntax.has(Syntax::OPTIONAL_CHAIN) {
            program.mutate(swc_ecma_compat_es2020::optional_chaining(Default::default(), unresolved));
        }
        if syntax.has(Syntax::CLASS) {
            program.mutate(swc_ecma_compat_es2022::static_blocks());
            program.mutate(swc_ecma_compat_es2022::class_properties(Default::default(), unresolved));
            program.mutate(swc_ecma_compat_es2022::private_in_object());
        }
        if syntax.has(Syntax::LOGICAL_ASSIGNMENT) {
            program.mutate(swc_ecma_transformer::es2021_logical_assignments());
        }
        if syntax.has(Syntax::NULLISH) {
            program.mutate(swc_ecma_transformer::es2020_nullish_coalescing(false));
        }

        let helper_mark = HELPERS.with(Helpers::mark);
        let unresolved = SyntaxContext::empty().apply_mark(unresolved);
        program.visit_mut_with(&mut Renamer {
            transformer: self,
            original: original.0,
            unresolved,
            helper_mark,
            names: FxHashMap::default(),
        });
        program.mutate(fixer(None));
    }
}

fn unwrap_function(program: Program) -> Option<Vec<Stmt>> {
    let [item] = <[_; 1]>::try_from(program.module()?.body).ok()?;
    let mut expr = *item.stmt()?.expr()?.expr;
    Some(std::mem::take(&mut expr.unwrap_parens_mut().as_mut_fn_expr()?.function.body.as_mut()?.stmts))
}

#[derive(Default)]
struct Names(FxHashSet<Id>);

impl Visit for Names {
    fn visit_ident(&mut self, ident: &Ident) {
        self.0.insert(ident.to_id());
    }
}

/// Names what the transforms have added. swc's hygiene cannot, since it does not see the code around the unit.
struct Renamer<'a, 'b> {
    transformer: &'a mut Transformer<'b>,
    original: FxHashSet<Id>,
    unresolved: SyntaxContext,
    helper_mark: Mark,
    names: FxHashMap<Id, Atom>,
}

impl VisitMut for Renamer<'_, '_> {
    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        let is_global = ident.ctxt == self.unresolved || ident.ctxt == SyntaxContext::empty();
        let is_added_global = is_global && ident.span.is_dummy() && ident.sym.starts_with("Weak");
        if self.original.contains(&ident.to_id()) && !is_added_global {
            return;
        }
        let Transformer { prefix, helpers, temporaries, .. } = &mut *self.transformer;
        let helper = if ident.ctxt.has_mark(self.helper_mark) {
            Helper::of_swc(&ident.sym)
        } else {
            Helper::of_global(&ident.sym).filter(|_| is_added_global)
        };
        if let Some(helper) = helper {
            helpers.insert(helper);
            // Printed as it is, this is a member access.
            (ident.sym, ident.ctxt) = (helper.access(prefix).into(), self.unresolved);
        } else if !is_global || (ident.ctxt == SyntaxContext::empty() && ident.sym == "args") {
            // The parameter of a constructor that swc adds is the one name that it does not mark.
            let name = self.names.entry(ident.to_id()).or_insert_with(|| {
                *temporaries += 1;
                format!("{prefix}t{temporaries}").into()
            });
            ident.sym = name.clone();
        }
    }
}
