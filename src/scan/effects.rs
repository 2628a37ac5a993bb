//! Whether the top level of a page or component visibly does more than register it. If so, it matters when the script runs.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::webpack;
use crate::base::span::Span;

/// What frameworks write to the options of a page, on their way to registering it.
const OPTION_KEYS: [&str; 4] = ["behaviors", "__runtimeHooks", "enableShareAppMessage", "enableShareTimeline"];

/// The first statement that changes something outside the script.
pub fn first(module: &Module) -> Option<Span> {
    let mut walk = EffectWalk::default();
    match webpack::Chunk::of(module) {
        Some(chunk) => walk.run_entry(&chunk),
        None => module.visit_with(&mut walk),
    }
    // A page that does not call the host's registrar calls a wrapper of it, most likely last.
    if !walk.registers {
        walk.calls.pop();
    }
    walk.write.or(walk.calls.first().copied())
}

#[derive(Default)]
struct EffectWalk {
    /// For each declared name, whether it holds something that this script made.
    is_own: FxHashMap<Atom, bool>,
    write: Option<Span>,
    /// The calls that are made for their effect, of functions that may have any.
    calls: Vec<Span>,
    registers: bool,
    /// In a module of webpack's, the parameter that is its `require`.
    loader: Option<Atom>,
    /// The IDs of the modules that are loaded only for what they do.
    loaded: Vec<String>,
}

impl EffectWalk {
    /// A page's own code is the entry module, or one in the same chunk that the entry loads for its effect.
    fn run_entry(&mut self, chunk: &webpack::Chunk<'_>) {
        let mut pending: IndexSet<_> = chunk.entries.iter().cloned().collect();
        let mut next = 0;
        while let Some(id) = pending.get_index(next) {
            if let Some(module) = chunk.modules.get(id) {
                self.is_own = module.parameters.iter().map(|name| ((*name).clone(), true)).collect();
                self.loader = module.parameters.get(2).copied().cloned();
                module.body.iter().for_each(|statement| statement.visit_with(self));
                pending.extend(self.loaded.drain(..));
            }
            next += 1;
        }
    }

    fn is_loader(&self, call: &CallExpr) -> bool {
        let callee = call.callee.as_expr().and_then(|callee| callee.as_ident());
        callee.is_some_and(|name| Some(&name.sym) == self.loader.as_ref())
    }

    /// Whether `expr` may be, or lie in, an object that other scripts see.
    fn is_shared(&self, expr: &Expr) -> bool {
        match root_of(expr) {
            Expr::Ident(name) if matches!(name.sym.as_str(), "module" | "exports") => false,
            Expr::Ident(name) => self.is_own.get(&name.sym) != Some(&true),
            Expr::Cond(choice) => self.is_shared(&choice.cons) || self.is_shared(&choice.alt),
            Expr::Bin(either) if either.op.may_short_circuit() => {
                self.is_shared(&either.left) || self.is_shared(&either.right)
            }
            other => other.is_call() || other.is_assign(),
        }
    }

    fn write_to(&mut self, member: &MemberExpr) {
        if self.is_shared(&member.obj) && !OPTION_KEYS.iter().any(|key| member.prop.is_ident_with(key)) {
            self.write.get_or_insert(Span::of(member));
        }
    }

    /// `expr` is evaluated only for what it does.
    fn discard(&mut self, expr: &Expr) {
        match expr.unwrap_parens() {
            Expr::Seq(sequence) => sequence.exprs.iter().for_each(|each| self.discard(each)),
            Expr::Bin(either) if either.op == BinaryOp::LogicalOr && is_builtin(&either.left) => {}
            Expr::Bin(either) if either.op.may_short_circuit() => self.discard(&either.right),
            Expr::Unary(unary) => self.discard(&unary.arg),
            Expr::OptChain(chain) if chain.base.is_call() => self.calls.push(Span::of(chain)),
            Expr::Call(call) if self.is_loader(call) => {
                self.loaded.extend(call.args.first().and_then(|id| webpack::module_id(&id.expr)));
            }
            Expr::Call(call) if call.callee.as_expr().is_some_and(|callee| self.may_change_much(callee, call)) => {
                self.calls.push(Span::of(call));
            }
            _ => {}
        }
    }

    fn may_change_much(&self, callee: &Expr, call: &CallExpr) -> bool {
        match callee.unwrap_parens() {
            Expr::Ident(name) => !matches!(name.sym.as_str(), "require" | "Page" | "Component"),
            Expr::Member(method) if method.obj.is_ident_ref_to("console") => false,
            Expr::Member(method) if method.prop.is_ident_with("register") && self.registers => method.obj.is_ident(),
            Expr::Member(method) if method.obj.is_ident_ref_to("Object") => {
                call.args.first().is_some_and(|target| self.is_shared(&target.expr))
            }
            Expr::Member(method) => self.is_shared(&method.obj),
            other => !other.is_fn_expr() && !other.is_arrow(),
        }
    }
}

/// uni-app names the components of a page in code that never runs, under `if (!Math)` and `if (!Array)`.
fn is_builtin(expr: &Expr) -> bool {
    expr.is_ident_ref_to("Math") || expr.is_ident_ref_to("Array")
}

/// What a chain of members begins with.
fn root_of(expr: &Expr) -> &Expr {
    match expr.unwrap_parens() {
        Expr::Member(member) => root_of(&member.obj),
        other => other,
    }
}

impl Visit for EffectWalk {
    fn visit_function(&mut self, _: &Function) {}

    fn visit_arrow_expr(&mut self, _: &ArrowExpr) {}

    fn visit_class(&mut self, _: &Class) {}

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.is_own.insert(function.ident.sym.clone(), true);
    }

    fn visit_class_decl(&mut self, class: &ClassDecl) {
        self.is_own.insert(class.ident.sym.clone(), true);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        declarator.init.visit_with(self);
        if let Pat::Ident(name) = &declarator.name {
            let is_own = declarator.init.as_ref().is_none_or(|value| !self.is_shared(value));
            self.is_own.insert(name.sym.clone(), is_own);
        }
    }

    fn visit_export_default_expr(&mut self, export: &ExportDefaultExpr) {
        self.registers = true;
        export.visit_children_with(self);
    }

    fn visit_expr_stmt(&mut self, statement: &ExprStmt) {
        statement.visit_children_with(self);
        self.discard(&statement.expr);
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        if !branch.test.as_unary().is_some_and(|test| test.op == UnaryOp::Bang && is_builtin(&test.arg)) {
            branch.visit_children_with(self);
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        match call.callee.as_expr().map(|callee| callee.unwrap_parens()) {
            Some(Expr::Ident(name)) => self.registers |= matches!(name.sym.as_str(), "Page" | "Component"),
            Some(Expr::Fn(invoked)) => invoked.function.body.visit_with(self),
            Some(Expr::Arrow(invoked)) => invoked.body.visit_with(self),
            _ => call.callee.visit_with(self),
        }
        call.args.visit_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        assignment.right.visit_with(self);
        match assignment.left.as_simple() {
            Some(SimpleAssignTarget::Member(member)) => self.write_to(member),
            Some(SimpleAssignTarget::Ident(name)) if self.is_own.contains_key(&name.sym) => {
                self.is_own.insert(name.sym.clone(), !self.is_shared(&assignment.right));
            }
            Some(SimpleAssignTarget::Ident(name)) if name.sym != "exports" => {
                self.write.get_or_insert(Span::of(assignment));
            }
            _ => {}
        }
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        update.arg.as_member().into_iter().for_each(|member| self.write_to(member));
    }

    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        match unary.arg.as_member().filter(|_| unary.op == UnaryOp::Delete) {
            Some(member) => self.write_to(member),
            None => unary.visit_children_with(self),
        }
    }
}
