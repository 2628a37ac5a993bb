//! Makes an async function wait for libraries.
//!
//! It waits only where it could have been held up anyway: at its start, or just after an `await`. So no code that ran in
//! one go is cut in two.

use rustc_hash::FxHashMap;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::flow::Waiter;
use super::helpers::Lowered;
use super::modules::Module;
use crate::base::span::Span;
use crate::scan::webpack::Factory;
use crate::syntax::js::directives;
use crate::syntax::js::edit::Edits;

/// `loader` is an expression.
pub fn add(edits: &mut Edits, module: &Module<'_>, waiters: Vec<Waiter>, loader: &str) {
    let waiters = waiters.into_iter().map(|waiter| (waiter.function, waiter)).collect();
    let mut walk = Walk { edits, waiters, loader };
    module.statements().into_iter().for_each(|statement| statement.visit_with(&mut walk));
    module.declarations().for_each(|declaration| declaration.visit_with(&mut walk));
    module.factory.and_then(Factory::expression).into_iter().for_each(|body| body.visit_with(&mut walk));
}

struct Walk<'a> {
    edits: &'a mut Edits,
    waiters: FxHashMap<Span, Waiter>,
    loader: &'a str,
}

impl Walk<'_> {
    fn add_wait(&mut self, function: Span, body: Span, statements: Option<&[Stmt]>) {
        let Some(Waiter { libraries, needs, .. }) = self.waiters.get(&function) else { return };
        let loader = self.loader;
        let are_there = Vec::from_iter(libraries.iter().map(|library| format!("{loader}[{library}]"))).join("&&");
        let wait = format!("{are_there}||await {loader}.wait({libraries:?})");
        match statements {
            Some(statements) => {
                let start = directives(statements).last().map_or(body.start + 1, |last| Span::of(last).end);
                self.edits.insert(last_pause(statements, start, *needs).0, format!(";{wait};"));
            }
            // Outside the edits that are there already.
            None => self.edits.wrap_since(0, body, format!("({wait},"), ")"),
        }
    }
}

/// The last point before `needs` that follows an `await`, with `true`; or else `start`, where `statements` begin.
fn last_pause(statements: &[Stmt], start: u32, needs: Span) -> (u32, bool) {
    let (before, rest) = statements.split_at(statements.partition_point(|it| Span::of(it).end <= needs.start));
    let pause = before.iter().rposition(ends_in_await);
    let outer = pause.map_or((start, false), |pause| (Span::of(&before[pause]).end, true));
    // The function's own `catch` should hear of a failure.
    let Some(attempt) = rest.first().and_then(Stmt::as_try_stmt).filter(|it| Span::of(&it.block).contains(needs))
    else {
        return outer;
    };
    let (inner, is_after_await) = last_pause(&attempt.block.stmts, Span::of(&attempt.block).start + 1, needs);
    let follows_pause = pause.map_or(0, |pause| pause + 1) == before.len();
    if is_after_await || follows_pause { (inner, is_after_await || outer.1) } else { outer }
}

fn ends_in_await(statement: &Stmt) -> bool {
    let last = match statement {
        Stmt::Expr(statement) => Some(&*statement.expr),
        Stmt::Decl(Decl::Var(list)) => list.decls.last().and_then(|last| last.init.as_deref()),
        _ => None,
    };
    last.is_some_and(|value| value.unwrap_parens().is_await_expr())
}

impl Visit for Walk<'_> {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let span = Span::of(call);
        if let Some(Waiter { libraries, lowered: Some(lowered), .. }) = self.waiters.get(&span) {
            let after = format!("{}.after({libraries:?},", self.loader);
            let has_arguments = call.args.iter().any(|argument| argument.expr.is_ident_ref_to("arguments"));
            let invocation = if has_arguments { "}).apply(this,arguments)" } else { "}).call(this)" };
            match lowered {
                Lowered::Function => self.edits.wrap(span, after, ")"),
                Lowered::Call => self.edits.wrap(span, after + "function(){return ", invocation),
            }
        }
        call.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        if let Some(body) = &function.body {
            self.add_wait(Span::of(function), Span::of(body), Some(&body.stmts));
        }
        function.visit_children_with(self);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        let statements = arrow.body.as_function_body().map(|body| &body.stmts[..]);
        self.add_wait(Span::of(arrow), Span::of(&*arrow.body), statements);
        arrow.visit_children_with(self);
    }
}
