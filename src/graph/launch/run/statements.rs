//! Statements, but for loops.

use swc_ecma_ast::*;

use super::Machine;
use super::doubt::Flow;
use super::heap::Code;
use super::patterns::Purpose;
use super::value::Value;
use crate::base::span::Span;
use crate::graph::EffectKind;

impl<'a> Machine<'a> {
    pub(super) fn run_block(&mut self, statements: &'a [Stmt]) -> Flow {
        self.hoist(statements.iter().filter_map(Stmt::as_decl));
        self.run_in_order(statements)
    }

    pub(super) fn hoist(&mut self, declarations: impl Iterator<Item = &'a Decl>) {
        for FnDecl { ident, function, .. } in declarations.filter_map(Decl::as_fn_decl) {
            let function = self.make_function(Code::Function(function), None);
            self.declare(ident, Value::Object(function));
        }
    }

    fn run_in_order(&mut self, statements: &'a [Stmt]) -> Flow {
        statements.iter().map(|statement| self.run(statement)).find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    pub(super) fn run(&mut self, statement: &'a Stmt) -> Flow {
        self.step(Flow::Throw, |machine| machine.run_labelled(statement, &[]))
    }

    fn run_labelled(&mut self, statement: &'a Stmt, labels: &[&'a Ident]) -> Flow {
        match statement {
            Stmt::Expr(statement) => _ = self.evaluate(&statement.expr),
            Stmt::Decl(declaration) => self.run_declaration(declaration),
            Stmt::Empty(_) | Stmt::Debugger(_) => {}
            Stmt::Block(block) => return self.run_block(&block.stmts),
            Stmt::Return(exit) => {
                let value = exit.arg.as_ref().map(|value| self.evaluate(value)).unwrap_or_default();
                return self.give_back(value);
            }
            Stmt::Throw(exit) => {
                self.evaluate(&exit.arg);
                return Flow::Throw;
            }
            Stmt::Break(jump) => return Flow::Break(jump.label.as_ref().map(|label| label.sym.clone())),
            Stmt::Continue(jump) => return Flow::Continue(jump.label.as_ref().map(|label| label.sym.clone())),
            Stmt::If(branch) => return self.run_if(branch),
            Stmt::Switch(switch) => return self.run_switch(switch),
            Stmt::Try(attempt) => return self.run_try(attempt),
            Stmt::Labeled(LabeledStmt { label, body, .. }) => {
                let mark = self.task.doubt.mark();
                let flow = self.run_labelled(body, &[labels, &[label]].concat());
                return self.land(mark, flow, |jump| *jump == Flow::Break(Some(label.sym.clone()))).0;
            }
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) => {
                return self.run_loop(statement, labels);
            }
            Stmt::With(_) => {
                self.arrive_at(Span::of(statement));
                self.effect(EffectKind::Unfollowed);
            }
        }
        Flow::Next
    }

    pub(super) fn run_declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Var(variables) => self.run_variables(variables),
            Decl::Class(ClassDecl { ident, class, .. }) => {
                let class = self.class(Some(ident), class);
                self.declare(ident, class);
            }
            Decl::Fn(_) => {}
            _ => _ = self.effect(EffectKind::Unfollowed),
        }
    }

    pub(super) fn run_variables(&mut self, variables: &'a VarDecl) {
        for VarDeclarator { name, init, .. } in &variables.decls {
            if init.is_some() || variables.kind != VarDeclKind::Var {
                let value = init.as_ref().map(|value| self.evaluate(value)).unwrap_or_default();
                self.bind(name, value, Purpose::Declare);
            }
        }
    }

    fn run_if(&mut self, IfStmt { test, cons, alt, .. }: &'a IfStmt) -> Flow {
        let otherwise = |machine: &mut Self| alt.as_ref().map_or(Flow::Next, |alt| machine.run(alt));
        match self.evaluate(test).is_truthy() {
            Some(true) => self.run(cons),
            Some(false) => otherwise(self),
            None => {
                let one = self.maybe(|machine| machine.run(cons));
                let other = self.maybe(otherwise);
                self.either(one, other)
            }
        }
    }

    fn run_switch(&mut self, SwitchStmt { discriminant, cases, .. }: &'a SwitchStmt) -> Flow {
        let value = self.evaluate(discriminant);
        self.hoist(cases.iter().flat_map(|case| &case.cons).filter_map(Stmt::as_decl));
        // The cases at which it may start. One past the last stands for none.
        let mut starts = Vec::new();
        let mut is_matched = false;
        for (index, test) in cases.iter().enumerate().filter_map(|(index, case)| Some((index, case.test.as_ref()?))) {
            let matches = self.surely_if(starts.is_empty(), |machine| machine.evaluate(test)).is_identical_to(&value);
            starts.extend((matches != Some(false)).then_some(index));
            is_matched = matches == Some(true);
            if is_matched {
                break;
            }
        }
        if !is_matched {
            starts.push(cases.iter().position(|case| case.test.is_none()).unwrap_or(cases.len()));
        }
        let is_sure = starts.len() == 1;
        let mut end = Flow::Throw;
        for start in starts {
            let flow = self.surely_if(is_sure, |machine| {
                let mark = machine.task.doubt.mark();
                let flow =
                    cases[start..].iter().map(|case| machine.run_in_order(&case.cons)).find(|flow| *flow != Flow::Next);
                machine.land(mark, flow.unwrap_or(Flow::Next), |jump| *jump == Flow::Break(None)).0
            });
            end = self.either(end, flow);
        }
        end
    }

    /// Anything may throw, so both the block and the handler are in doubt.
    fn run_try(&mut self, TryStmt { block, handler, finalizer, .. }: &'a TryStmt) -> Flow {
        let mut flow = self.maybe(|machine| machine.run_block(&block.stmts));
        if let Some(CatchClause { param, body, .. }) = handler {
            let caught = self.maybe(|machine| {
                if let Some(error) = param {
                    machine.bind(error, Value::Anything, Purpose::Declare);
                }
                machine.run_block(&body.stmts)
            });
            flow = self.either(flow, caught);
        }
        match finalizer.as_ref().map(|block| self.run_block(&block.stmts)) {
            None | Some(Flow::Next) => flow,
            Some(overriding) => overriding,
        }
    }
}
