//! Finds a script's imports and its calls of `require`, and each use of what they give.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::outline::{Access, Link, LinkForm, LinkedName};
use crate::base::span::Span;
use crate::scan::{Facts, RequestKind};
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::{BindingId, Role, Scopes};
use crate::syntax::js::{key_name, members, source_of, steps};

pub struct Links {
    pub list: Vec<Link>,
    pub accesses: Vec<Access>,
    /// The index of each by its declarator, or by its statement if it is an `import` or `export`.
    pub by_span: FxHashMap<Span, usize>,
}

/// `declared` has each variable by where it is declared.
pub fn find(Parsed { module, scopes, .. }: &Parsed, facts: &Facts, declared: &FxHashMap<Span, BindingId>) -> Links {
    let is_followed = |index: &usize| {
        let request = &facts.requests[*index];
        !request.is_deferred && (request.kind == RequestKind::Static || request.kind == RequestKind::Require)
    };
    let mut requests: Vec<_> =
        (0..facts.requests.len()).filter(is_followed).map(|it| (facts.requests[it].span, it)).collect();
    requests.sort_unstable();
    let mut walk =
        Walk { scopes, declared, requests, list: Vec::new(), calls: Vec::new(), by_span: FxHashMap::default() };
    module.visit_with(&mut walk);

    let Walk { list, calls, by_span, .. } = walk;
    let names = list
        .iter()
        .enumerate()
        .flat_map(|(link, it)| it.names.iter().enumerate().map(move |(index, name)| (name.binding, (link, index))));
    let names: FxHashMap<_, _> = names.collect();
    let by_name = scopes.references.iter().filter(|reference| reference.role != Role::Export).filter_map(|reference| {
        let (link, name) = *names.get(&reference.binding?)?;
        Some(Access { link, name: Some(name), span: reference.span, member: None })
    });
    let by_call = calls.into_iter().map(|(link, span)| Access { link, name: None, span, member: None });
    let mut accesses: Vec<_> = by_name.chain(by_call).collect();
    accesses.sort_by_key(|access| access.span);
    let mut reads = members::find(module, accesses.iter().map(|access| access.span));
    accesses.iter_mut().for_each(|access| access.member = reads.remove(&access.span));
    Links { list, accesses, by_span }
}

struct Walk<'a> {
    scopes: &'a Scopes,
    declared: &'a FxHashMap<Span, BindingId>,
    /// The span of each specifier, in order, with the index of its request.
    requests: Vec<(Span, usize)>,
    list: Vec<Link>,
    /// The calls of `require` whose values are used where they stand, each with its link.
    calls: Vec<(usize, Span)>,
    by_span: FxHashMap<Span, usize>,
}

impl Walk<'_> {
    fn first_request_in(&self, node: &impl Spanned) -> Option<(Span, usize)> {
        let span = Span::of(node);
        let next = self.requests.get(self.requests.partition_point(|(specifier, _)| specifier.start < span.start));
        next.copied().filter(|(specifier, _)| span.contains(*specifier))
    }

    /// The request that `expr` makes, if it is a call of the host's `require`.
    fn required(&self, expr: &Expr) -> Option<usize> {
        let call =
            expr.as_call().filter(|call| call.callee.as_expr().is_some_and(|it| it.is_ident_ref_to("require")))?;
        let [ExprOrSpread { expr: argument, .. }] = &call.args[..] else { return None };
        self.first_request_in(argument).filter(|(span, _)| *span == Span::of(argument)).map(|(_, request)| request)
    }

    fn add(&mut self, request: usize, form: LinkForm, names: Vec<LinkedName>, span: Span) -> usize {
        self.by_span.insert(span, self.list.len());
        self.list.push(Link { request, form, span, is_top_level: false, names });
        self.list.len() - 1
    }

    fn name(
        &self,
        local: &Ident,
        export: Option<Atom>,
        whole: &impl Spanned,
        is_in_braces: bool,
    ) -> Option<LinkedName> {
        let binding = *self.declared.get(&Span::of(local))?;
        Some(LinkedName { binding, local: local.sym.clone(), export, span: Span::of(whole), is_in_braces })
    }

    fn imported(&self, specifier: &ImportSpecifier) -> Option<LinkedName> {
        let export = match specifier {
            ImportSpecifier::Named(named) => {
                Some(named.imported.as_ref().map_or_else(|| named.local.sym.clone(), |name| name.atom().into_owned()))
            }
            ImportSpecifier::Default(_) => Some("default".into()),
            ImportSpecifier::Namespace(_) => None,
        };
        self.name(specifier.local(), export, specifier, specifier.is_named())
    }

    /// `None` unless `pattern` only gives constant names to the exports, or to some of them.
    fn names_in(&self, pattern: &Pat) -> Option<Vec<LinkedName>> {
        let property = |property: &ObjectPatProp| match property {
            ObjectPatProp::Assign(AssignPatProp { key, value: None, .. }) => {
                self.name(key, Some(key.sym.clone()), property, true)
            }
            ObjectPatProp::KeyValue(KeyValuePatProp { key, value }) => {
                self.name(value.as_ident()?, Some(key_name(key)?.into()), property, true)
            }
            _ => None,
        };
        let names = match pattern {
            Pat::Ident(alias) => vec![self.name(alias, None, alias, false)?],
            other => other.as_object()?.props.iter().map(property).collect::<Option<_>>()?,
        };
        let is_constant = |name: &LinkedName| {
            let binding = &self.scopes.bindings[name.binding];
            !binding.is_assigned && !binding.is_unsteady
        };
        names.iter().all(is_constant).then_some(names)
    }
}

impl Visit for Walk<'_> {
    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        let span = Span::of(declaration);
        match (source_of(declaration).map(|source| self.first_request_in(source)), declaration) {
            (Some(Some((_, request))), ModuleDecl::Import(import)) => {
                let names = import.specifiers.iter().filter_map(|specifier| self.imported(specifier)).collect();
                self.add(request, LinkForm::Import, names, span);
            }
            (Some(Some((_, request))), _) => _ = self.add(request, LinkForm::Export, Vec::new(), span),
            // What an exported variable holds can be seen by all.
            (_, ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(variables), .. })) => {
                variables.decls.iter().for_each(|declarator| declarator.visit_children_with(self));
            }
            _ => declaration.visit_children_with(self),
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        if self.first_request_in(statement).is_none() {
            return;
        }
        let Some(ExprStmt { expr, .. }) = statement.as_expr() else { return statement.visit_children_with(self) };
        for step in steps(expr) {
            match self.required(step) {
                // Its value is not used.
                Some(request) => {
                    _ = self.add(request, LinkForm::Call { starts_statement: true }, Vec::new(), Span::of(step))
                }
                None => step.visit_with(self),
            }
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        let span = Span::of(declarator);
        let request = declarator.init.as_ref().and_then(|value| self.required(value));
        match request.and_then(|request| Some((request, self.names_in(&declarator.name)?))) {
            Some((request, names)) => _ = self.add(request, LinkForm::Declarator, names, span),
            None => declarator.visit_children_with(self),
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let Some(request) = self.required(expr) else { return expr.visit_children_with(self) };
        let span = Span::of(expr);
        let starts_statement = self.scopes.reference_at(span).is_some_and(|callee| callee.starts_statement);
        let link = self.add(request, LinkForm::Call { starts_statement }, Vec::new(), span);
        self.calls.push((link, span));
    }
}
