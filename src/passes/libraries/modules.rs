//! Scripts, and the modules in webpack's chunks, seen alike: each has a body, and loads others.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;

use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::launch::{self, Program, ProgramCache};
use crate::graph::{Graph, Node};
use crate::scan::RequestKind;
use crate::scan::webpack::{Factory, Registry, id_of};
use crate::syntax::js::scope::BindingId;
use crate::syntax::js::{self, paths::member_name};

/// What a load leads to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Target {
    Script(FileId),
    /// An independent subpackage has a registry of its own, which goes by its root.
    Webpack {
        registry: Atom,
        id: Atom,
    },
}

impl Target {
    /// The module `id`, as `script` sees it.
    pub fn in_registry(graph: &Graph<'_>, script: FileId, id: &Atom) -> Self {
        let own = graph.project.app.subpackage_of(graph[script].name()).filter(|it| it.is_independent);
        Self::Webpack { registry: own.map_or("", |subpackage| &subpackage.root).into(), id: id.clone() }
    }
}

pub struct Programs(Vec<(FileId, Arc<Program>)>);

impl Programs {
    pub fn parse(graph: &Graph<'_>, scripts: Vec<FileId>, cache: &ProgramCache) -> Self {
        let parse = |script: FileId| Some((script, launch::program(&graph[script], cache)?));
        Self(scripts.into_par_iter().with_max_len(1).filter_map(parse).collect())
    }

    /// Each script, and then the modules of webpack's in it.
    pub fn modules<'a>(&'a self, graph: &'a Graph<'a>) -> Vec<Module<'a>> {
        let mut modules = Vec::new();
        for (script, program) in &self.0 {
            let (script, node, program) = (*script, &graph[*script], &**program);
            let loads = node.requests().map(|(request, target)| (request.span, (request.kind, target.node)));
            let loads = Arc::new(loads.collect());
            let whole = Module { graph, script, node, program, target: Target::Script(script), factory: None, loads };
            let inner = Registry::of(&program.parsed.module).modules.into_iter().map(|entry| Module {
                target: Target::in_registry(graph, script, &entry.id),
                factory: Some(entry.factory),
                ..whole.clone()
            });
            modules.extend(std::iter::once(whole.clone()).chain(inner));
        }
        modules
    }
}

#[derive(Clone)]
pub struct Module<'a> {
    graph: &'a Graph<'a>,
    pub script: FileId,
    pub node: &'a Node,
    pub program: &'a Program,
    pub target: Target,
    /// `None` for a whole script.
    pub factory: Option<Factory<'a>>,
    /// By the span of the specifier.
    loads: Arc<FxHashMap<Span, (RequestKind, FileId)>>,
}

impl<'a> Module<'a> {
    pub fn span(&self) -> Span {
        self.factory.map_or(Span::whole(self.node.text()), Factory::span)
    }

    /// Whether it is an ES module that a bundler has written.
    pub fn is_bundled(&self) -> bool {
        let project = self.graph.project;
        project.manifest.lists_module(self.node.name()) || (!project.has_project_file() && self.node.has_bindings())
    }

    pub fn statements(&self) -> Vec<&'a Stmt> {
        match self.factory {
            Some(factory) => factory.statements().iter().collect(),
            None => self.program.parsed.module.body.iter().filter_map(ModuleItem::as_stmt).collect(),
        }
    }

    pub fn declarations(&self) -> impl Iterator<Item = &'a ModuleDecl> + use<'a> {
        let items = if self.factory.is_none() { &self.program.parsed.module.body[..] } else { &[] };
        items.iter().filter_map(ModuleItem::as_module_decl)
    }

    /// The variable of a factory's that has `module`, `exports` or `require`, by its position.
    pub fn parameter(&self, position: usize) -> Option<BindingId> {
        self.program.binding_of(&self.factory?.parameters().get(position)?.as_ident()?.id)
    }

    fn is_webpacks_require(&self, expr: &Expr) -> bool {
        let binding = expr.as_ident().and_then(|name| self.program.binding_of(name));
        binding.is_some() && binding == self.parameter(2)
    }

    /// `name`, if `callee` is that helper on webpack's `require`.
    pub fn webpack_helper<'e>(&self, callee: &'e Expr) -> Option<&'e str> {
        member_name(&callee.as_member().filter(|it| self.is_webpacks_require(&it.obj))?.prop)
    }

    pub fn imported(&self, specifier: &Str) -> Option<Target> {
        self.loads.get(&Span::of(specifier)).map(|(_, script)| Target::Script(*script))
    }

    /// What `call` loads, and how.
    pub fn load(&self, call: &CallExpr) -> Option<(RequestKind, Target)> {
        let first = &call.args.first()?.expr;
        if call.callee.as_expr().is_some_and(|callee| self.is_webpacks_require(callee)) {
            return Some((RequestKind::Require, Target::in_registry(self.graph, self.script, &id_of(first)?)));
        }
        self.loads.get(&Span::of(first)).map(|(kind, script)| (*kind, Target::Script(*script)))
    }

    pub fn required(&self, expr: &Expr) -> Option<Target> {
        self.load(expr.as_call()?).filter(|(kind, _)| *kind == RequestKind::Require).map(|(_, target)| target)
    }

    /// The declarations that run with it, be they in functions that are called where they stand.
    pub fn own_declarations(&self) -> Vec<&'a Decl> {
        let mut found = Vec::new();
        let mut pending = vec![self.statements()];
        while let Some(statements) = pending.pop() {
            for statement in statements {
                found.extend(statement.as_decl());
                let steps = statement.as_expr().into_iter().flat_map(|it| js::steps(&it.expr));
                let operands = steps.map(|step| step.as_unary().map_or(step, |negated| &negated.arg));
                let functions = operands.filter_map(|it| called_in_place(it.unwrap_parens().as_call()?));
                pending.extend(functions.map(|function| function.statements().iter().collect()));
            }
        }
        found.sort_by_key(|declaration| Span::of(*declaration));
        found
    }
}

/// The function of `(function () {})()` or `(function () {}).call(this)`, if all of it then runs.
pub fn called_in_place(call: &CallExpr) -> Option<Factory<'_>> {
    let callee = call.callee.as_expr()?.unwrap_parens();
    let method = callee.as_member().filter(|it| matches!(member_name(&it.prop), Some("call" | "apply")));
    Factory::of(method.map_or(callee, |method| &method.obj)).filter(|function| match function {
        Factory::Function(function) => !function.is_async && !function.is_generator,
        Factory::Arrow(arrow) => !arrow.is_async,
    })
}
