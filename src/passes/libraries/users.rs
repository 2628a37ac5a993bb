//! Rewrites a module that loads a library, so that it gets at it through the loader.
//!
//! | Was | Is |
//! |---|---|
//! | `draw`, imported | `(view\|\|(view=loader.get(0)[1])).draw` |
//! | `const { draw } = require(…)` | `var draw, check = loader.take(0, function (views) { ({ draw } = views[0]); check = 0 })` |
//! | `draw`, declared so | `(check&&check(),draw)` |

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::helpers::Helpers;
use super::modules::{Module, Target};
use super::named::Named;
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::{Graph, Node};
use crate::scan::{Certainty, Export, RequestKind};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::{BindingId, BindingKind, Role, pattern_names};
use crate::syntax::js::{self, member};

/// What a user reads a library through. Its position here is that in the library's array of views.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Required,
    /// An object that has this export, live. The default may be in another one than the rest.
    Export(Atom),
    /// What the tools' transpiler makes of `import *`.
    TranspiledNamespace,
    Namespace,
}

impl View {
    pub fn index(&self) -> usize {
        match self {
            Self::Required => 0,
            Self::Export(name) if name != "default" => 1,
            Self::Export(_) => 2,
            Self::TranspiledNamespace => 3,
            Self::Namespace => 4,
        }
    }
}

/// What rewriting one module has found. Each `usize` is the number of a library.
#[derive(Default)]
pub struct User {
    pub edits: Edits,
    /// The edits need these to be declared.
    pub variables: Vec<String>,
    pub views: BTreeSet<(usize, View)>,
    /// The expressions whose value is a library, or was read from one.
    pub uses: FxHashMap<Span, usize>,
    /// The declarators that now run when their library arrives.
    pub postponed: Vec<Span>,
    /// Where it loads one only for what that does.
    pub for_effects: Vec<(Span, usize)>,
    /// Where it exports one, or loads one in a way that cannot be rewritten.
    pub handed_on: Vec<(Span, usize)>,
}

impl User {
    pub fn has_takers(&self) -> bool {
        !self.postponed.is_empty() || !self.for_effects.is_empty()
    }
}

pub fn rewrite(graph: &Graph<'_>, module: &Module<'_>, named: &Named, helpers: &Helpers<'_>) -> User {
    let prefix = &module.node.facts().prefix;
    let mut rewriter =
        Rewriter { module, named, helpers, prefix, variables: FxHashMap::default(), user: User::default() };
    module.declarations().for_each(|declaration| rewriter.import(graph, declaration));
    module.own_declarations().into_iter().filter_map(Decl::as_var).for_each(|list| rewriter.postpone(list));
    match module.factory {
        Some(factory) => {
            factory.statements().visit_with(&mut rewriter);
            factory.expression().into_iter().for_each(|body| body.visit_with(&mut rewriter));
        }
        None => rewriter.whole_script(),
    }
    rewriter.guard_variables();
    rewriter.user
}

/// The variable that has the loader, in each module that needs it.
pub fn loader(module: &Module<'_>) -> String {
    format!("{}l", module.node.facts().prefix)
}

/// Whether the runtime connects the exports of `script`, so that `require` need not be asked for them.
pub fn has_bindings(graph: &Graph<'_>, script: FileId) -> bool {
    graph[script].has_bindings() && (!graph[script].script().is_transpiled || graph.awaits(script))
}

/// Whether the export `name` of `script` never changes once that has run.
pub fn is_final(graph: &Graph<'_>, script: FileId, name: &Atom) -> bool {
    let module = &graph[script].facts().module;
    let is_constant =
        |export: &Export| matches!(export, Export::Local(slot) if module.locals[*slot].late_writes.is_empty());
    has_bindings(graph, script) && module.exports.get(name).is_some_and(is_constant)
}

/// Rollup repeats in an entry, with no names, the imports of the chunks below it.
fn is_hoisted(graph: &Graph<'_>, module: &Module<'_>, library: FileId) -> bool {
    let others = module.node.static_imports().filter(|other| *other != library);
    module.is_bundled() && graph.closure(others, Node::static_imports).contains(&library)
}

struct Rewriter<'a> {
    module: &'a Module<'a>,
    named: &'a Named,
    helpers: &'a Helpers<'a>,
    prefix: &'a str,
    /// Each that is a library's, with its number and the expression that is read in its place.
    variables: FxHashMap<BindingId, (usize, String)>,
    user: User,
}

impl Rewriter<'_> {
    fn import(&mut self, graph: &Graph<'_>, declaration: &ModuleDecl) {
        let Some(target) = js::source_of(declaration).and_then(|source| self.module.imported(source)) else { return };
        let (Some(library), Target::Script(script)) = (self.named.number_of(&target), target) else { return };
        let span = Span::of(declaration);
        let Some(import) = declaration.as_import() else { return self.user.handed_on.push((span, library)) };
        // It stays a module.
        self.user.edits.replace(span, "export{};");
        if import.specifiers.is_empty() && !is_hoisted(graph, self.module, script) {
            self.user.for_effects.push((span, library));
        }
        let is_copied = self.module.node.script().is_transpiled && !graph.awaits(script);
        for specifier in &import.specifiers {
            let view = match specifier {
                ImportSpecifier::Named(named) => View::Export(
                    named.imported.as_ref().map_or_else(|| named.local.sym.clone(), |name| name.atom().into_owned()),
                ),
                ImportSpecifier::Default(_) => View::Export("default".into()),
                ImportSpecifier::Namespace(_) if is_copied => View::TranspiledNamespace,
                ImportSpecifier::Namespace(_) => View::Namespace,
            };
            // What cannot change is kept in a variable, so that a use costs no more than it did.
            let (kept, live) = match &view {
                View::Export(name) if is_final(graph, script, name) => (member("", name), String::new()),
                View::Export(name) => (String::new(), member("", name)),
                _ => Default::default(),
            };
            let variable = format!("{}k{}", self.prefix, Span::of(specifier).start);
            let source = format!("{}.get({library})[{}]{kept}", loader(self.module), view.index());
            let value = format!("({variable}||({variable}={source})){live}");
            self.user.variables.push(variable);
            let binding = self.module.program.binding_of(specifier.local());
            self.variables.extend(binding.map(|binding| (binding, (library, value))));
            self.user.views.insert((library, view));
        }
    }

    fn library_of(&self, load: &Expr) -> Option<usize> {
        self.named.number_of(&self.module.required(load)?)
    }

    /// The load or the variable that `expr` only reads names from, if that is a library's.
    fn source_of<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, usize)> {
        let expr = expr.unwrap_parens();
        match expr {
            Expr::Ident(name) => Some((expr, self.variables.get(&self.module.program.binding_of(name)?)?.0)),
            Expr::Member(read) if member_name(&read.prop).is_some() => self.source_of(&read.obj),
            // `lib.default || lib`.
            Expr::Bin(either) if either.op == BinaryOp::LogicalOr && self.is_kept(&either.right) => {
                self.source_of(&either.left)
            }
            Expr::Call(call) => match self.library_of(expr) {
                Some(library) => Some((expr, library)),
                // A bundler makes a CommonJS module a function, which gives its exports.
                None if call.args.is_empty() && self.module.is_bundled() => {
                    let callee = call.callee.as_expr().filter(|callee| callee.is_ident())?;
                    let binding = self.module.program.binding_of(callee.as_ident()?)?;
                    self.source_of(callee).filter(|_| self.module.program.binding(binding).kind == BindingKind::Import)
                }
                None => self.source_of(self.helpers.interop_operand(self.module, call)?),
            },
            _ => None,
        }
    }

    /// Whether `expr` means the same when a library arrives, and does nothing.
    fn is_kept(&self, expr: &Expr) -> bool {
        expr.is_lit() || self.source_of(expr).is_some_and(|(source, _)| source.is_ident())
    }

    /// The variables of `pattern`, if it only reads names into them, and they keep those values.
    fn plain_variables(&self, pattern: &Pat) -> Option<Vec<BindingId>> {
        let (program, mut bindings) = (self.module.program, Vec::new());
        pattern_names(pattern, &mut |name| bindings.extend(program.binding_of(name)));
        let are_constant = bindings.iter().all(|it| program.parsed.scopes.is_constant(program.binding(*it)));
        let mut finder = CodeFinder(false);
        pattern.visit_with(&mut finder);
        (are_constant && !finder.0).then_some(bindings)
    }

    fn postpone(&mut self, list: &VarDecl) {
        let count = self.user.postponed.len();
        for declarator in &list.decls {
            let Some((source, library)) = declarator.init.as_deref().and_then(|it| self.source_of(it)) else {
                continue;
            };
            let Some(bindings) = self.plain_variables(&declarator.name) else { continue };
            let (span, prefix) = (Span::of(declarator), self.prefix);
            let check = format!("{prefix}k{}", span.start);
            let names = bindings.iter().map(|binding| &self.module.program.binding(*binding).name);
            let declared: String = names.clone().flat_map(|name| [name.as_str(), ","]).collect();
            let take = format!("{declared}{check}={}.take({library},function({prefix}a){{(", loader(self.module));
            self.user.edits.wrap(span, take, format!(");{check}=0}})"));
            if source.is_call() && matches!(self.named.libraries[library].target, Target::Script(_)) {
                self.user.edits.replace(Span::of(source), format!("{prefix}a[0]"));
                self.user.views.insert((library, View::Required));
            }
            let checked = names.map(|name| (library, format!("({check}&&{check}(),{name})")));
            self.variables.extend(bindings.iter().copied().zip(checked));
            self.user.postponed.push(span);
        }
        if self.user.postponed.len() > count && list.kind != VarDeclKind::Var {
            let start = Span::of(list).start;
            self.user.edits.replace(Span::new(start, start + list.kind.as_str().len() as u32), "var");
        }
    }

    fn whole_script(&mut self) {
        let node = self.module.node;
        for (request, target) in node.requests().filter(|(request, _)| request.certainty == Certainty::Listed) {
            let library = self.named.number_of(&Target::Script(target.node));
            self.user.handed_on.extend(library.map(|library| (request.span, library)));
        }
        // The modules of a chunk are rewritten one by one.
        if node.facts().webpack.modules.is_empty() {
            self.module.program.parsed.module.visit_with(self);
        }
    }

    fn is_postponed(&self, span: Span) -> bool {
        let postponed = &self.user.postponed;
        postponed[..postponed.partition_point(|it| it.start <= span.start)].last().is_some_and(|it| it.contains(span))
    }

    fn guard_variables(&mut self) {
        if self.variables.is_empty() {
            return;
        }
        for reference in self.module.program.parsed.scopes.references_in(self.module.span()) {
            let Some((library, value)) = reference.binding.and_then(|it| self.variables.get(&it)) else { continue };
            if reference.role == Role::Export || reference.is_write() {
                self.user.handed_on.push((reference.span, *library));
                continue;
            }
            // An import is read from an object, which must not become the receiver of a call, nor be what `new` takes.
            let value = match reference.role {
                Role::Callee => format!("(0,{value})"),
                _ => value.clone(),
            };
            reference.redirect(&mut self.user.edits, &value);
            if !self.is_postponed(reference.span) {
                self.user.uses.insert(reference.span, *library);
            }
        }
    }
}

impl Visit for Rewriter<'_> {
    fn visit_expr_stmt(&mut self, statement: &ExprStmt) {
        let module = self.module;
        let is_at_top = || module.statements().into_iter().any(|own| Span::of(own) == Span::of(statement));
        for step in js::steps(&statement.expr) {
            match self.library_of(step).filter(|_| is_at_top()) {
                Some(library) => self.load_for_effects(step, library),
                None => step.visit_with(self),
            }
        }
    }

    /// With its own `require.async`, a library would have to keep a path too.
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let asked = self.module.load(call).filter(|(kind, _)| *kind == RequestKind::RequireAsync);
        if let Some(library) = asked.and_then(|(_, target)| self.named.number_of(&target)) {
            let (span, loader) = (Span::of(call), loader(self.module));
            let promise = format!("{loader}.wait([{library}]).then(function(){{return {loader}[{library}][0]}})");
            match call.args.get(1) {
                Some(callback) => {
                    self.user.edits.replace(Span::new(span.start, Span::of(callback).start), promise + ".then(")
                }
                None => self.user.edits.replace(span, promise),
            }
            self.user.views.insert((library, View::Required));
        }
        call.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let span = Span::of(expr);
        let Some(library) = self.library_of(expr).filter(|_| !self.is_postponed(span)) else {
            return expr.visit_children_with(self);
        };
        self.user.uses.insert(span, library);
        // A line above may lack its semicolon, so this begins with a word.
        let views = format!("{}.get({library})", loader(self.module));
        match self.named.libraries[library].target {
            Target::Script(_) => {
                self.user.edits.replace(span, format!("{views}[0]"));
                self.user.views.insert((library, View::Required));
            }
            Target::Webpack { .. } => {
                let id = expr.as_call().map_or(span, |call| Span::of(&call.args[0].expr));
                self.user.edits.wrap(id, format!("({views},"), ")");
            }
        }
    }
}

impl Rewriter<'_> {
    fn load_for_effects(&mut self, load: &Expr, library: usize) {
        let span = Span::of(load);
        self.user.for_effects.push((span, library));
        match self.named.libraries[library].target {
            Target::Script(_) => self.user.edits.replace(span, "0"),
            // Its arrival only puts it in the registry.
            Target::Webpack { .. } => {
                self.user.edits.wrap(span, format!("{}.take({library},function(){{", loader(self.module)), "})")
            }
        }
    }
}

/// Finds whether a pattern runs any code of its own, in a default or a computed key.
struct CodeFinder(bool);

impl Visit for CodeFinder {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= !expr.is_lit();
    }
}
