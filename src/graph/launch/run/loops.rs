//! Loops. One is followed turn by turn while its course is known, and then run in doubt until nothing new comes of it.

use swc_ecma_ast::*;

use super::Machine;
use super::doubt::Flow;
use super::heap::Elements;
use super::patterns::Purpose;
use super::value::Value;
use crate::base::span::Span;
use crate::graph::EffectKind;

/// After so many turns a loop is most likely filling a table of numbers, which need not be known.
const MOST_TURNS: usize = 300;

struct Loop<'a, 'l> {
    body: &'a Stmt,
    labels: &'l [&'a Ident],
}

impl<'a> Machine<'a> {
    pub(super) fn run_loop(&mut self, statement: &'a Stmt, labels: &[&'a Ident]) -> Flow {
        let mark = self.task.doubt.mark();
        let of = |body| Loop { body, labels };
        let flow = self.in_frame(self.task.frame, None, None, |machine| match statement {
            Stmt::While(WhileStmt { test, body, .. }) => machine.run_while(&of(body), Some(test), None),
            Stmt::DoWhile(DoWhileStmt { test, body, .. }) => match machine.run_turn(&of(body)) {
                Flow::Next => machine.run_while(&of(body), Some(test), None),
                jump => jump,
            },
            Stmt::For(ForStmt { init, test, update, body, .. }) => {
                match init {
                    Some(VarDeclOrExpr::VarDecl(variables)) => machine.run_variables(variables),
                    Some(VarDeclOrExpr::Expr(value)) => _ = machine.evaluate(value),
                    None => {}
                }
                machine.run_while(&of(body), test.as_deref(), update.as_deref())
            }
            Stmt::ForIn(ForInStmt { left, right, body, .. }) => {
                let target = machine.evaluate(right);
                let names = machine.names_with_inherited(&target);
                machine.run_for_each(&of(body), left, names)
            }
            Stmt::ForOf(ForOfStmt { left, right, body, .. }) => {
                let list = machine.evaluate(right);
                let Elements { known, others } = machine.iterate(&list);
                machine.run_for_each(&of(body), left, (known.into_iter().map(|value| (value, true)).collect(), others))
            }
            _ => unreachable!("the caller has matched a loop"),
        });
        self.land(mark, flow, |jump| *jump == Flow::Break(None)).0
    }

    fn run_turn(&mut self, Loop { body, labels }: &Loop<'a, '_>) -> Flow {
        let mark = self.task.doubt.mark();
        // A closure keeps the variables of its own turn.
        let flow = self.in_frame(self.task.frame, None, None, |machine| machine.run(body));
        let is_own = |jump: &Flow| match jump {
            Flow::Continue(label) => label.as_ref().is_none_or(|label| labels.iter().any(|own| own.sym == *label)),
            _ => false,
        };
        self.land(mark, flow, is_own).0
    }

    fn run_while(&mut self, turn: &Loop<'a, '_>, test: Option<&'a Expr>, update: Option<&'a Expr>) -> Flow {
        let holds = |machine: &mut Self| test.map_or(Some(true), |test| machine.evaluate(test).is_truthy());
        let run_turn = |machine: &mut Self| {
            let flow = machine.run_turn(turn);
            if let Some(update) = update
                && flow == Flow::Next
            {
                machine.renew_loop_variables();
                machine.evaluate(update);
            }
            flow
        };
        let start = self.task.doubt.mark();
        for _ in 0..MOST_TURNS {
            match holds(self) {
                Some(false) => return Flow::Next,
                Some(true) if !self.task.doubt.has_jumps_since(start) => {}
                _ => break,
            }
            match run_turn(self) {
                Flow::Next => {}
                jump => return jump,
            }
        }
        self.repeat(|machine| {
            let flow = run_turn(machine);
            machine.may_jump(flow);
            holds(machine);
        });
        Flow::Next
    }

    /// Each turn has its own copy of what `for (let …` declares. In doubt one copy stands for all.
    fn renew_loop_variables(&mut self) {
        if !self.frame().variables.is_empty() && !self.task.doubt.covers(self.frame().birth) {
            self.frames.push(self.frame().clone());
            self.task.frame = self.frames.len() - 1;
        }
    }

    fn run_for_each(&mut self, turn: &Loop<'a, '_>, head: &'a ForHead, (known, others): Turns) -> Flow {
        let body = Span::of(turn.body);
        let run_with = |machine: &mut Self, value: Value| {
            machine.in_frame(machine.task.frame, None, None, |machine| {
                match head {
                    ForHead::VarDecl(variables) => {
                        machine.bind_for_turn(&variables.decls[0].name, value, Purpose::Declare, body)
                    }
                    ForHead::Pat(target) => machine.bind_for_turn(target, value, Purpose::Assign, body),
                    ForHead::UsingDecl(_) => _ = machine.effect(EffectKind::Unfollowed),
                }
                machine.run_turn(turn)
            })
        };
        let run_in_doubt = |machine: &mut Self, value: Value| {
            let flow = run_with(machine, value);
            machine.may_jump(flow);
        };
        for (value, is_sure) in known {
            if !is_sure {
                self.maybe(|machine| run_in_doubt(machine, value));
            } else if let jump @ (Flow::Break(_) | Flow::Continue(_) | Flow::Return | Flow::Throw) =
                run_with(self, value)
            {
                return jump;
            }
        }
        if let Some(others) = others {
            self.repeat(|machine| run_in_doubt(machine, others.clone()));
        }
        Flow::Next
    }

    /// Whether or not a turn happens, the code in it sees that turn's own value, even in a `var`.
    fn bind_for_turn(&mut self, pattern: &'a Pat, value: Value, purpose: Purpose, body: Span) {
        let program = self.frame().program;
        let binding = pattern.as_ident().and_then(|name| program.binding_of(name));
        self.bind(pattern, value.clone(), purpose);
        if let Some(binding) = binding.filter(|binding| program.is_left_alone(*binding, body)) {
            self.frames[self.task.frame].variables.insert(binding, value);
        }
    }

    fn names_with_inherited(&mut self, target: &Value) -> Turns {
        let mut names = self.names(target, false);
        let mut holder = target.clone();
        while self.task.steps_left > 0 {
            let prototypes = holder.choices().iter().filter_map(|choice| match choice {
                Value::Object(object) => {
                    self.objects[*object].prototype.narrowed(|it| Some(!matches!(it, Value::Builtin(_))))
                }
                _ => None,
            });
            let Some(prototype) = Value::any_of(prototypes) else { break };
            let inherited = self.step(Default::default(), |machine| machine.names(&prototype, false));
            names.known.extend(inherited.known);
            names.has_others |= inherited.has_others;
            holder = prototype;
        }
        let known = names.known.into_iter().map(|(name, is_sure)| (Value::Text(name), is_sure));
        (known.collect(), names.has_others.then_some(Value::Primitive))
    }
}

/// The values of the turns that are known, each with whether it is sure to happen, and then of any others.
type Turns = (Vec<(Value, bool)>, Option<Value>);
