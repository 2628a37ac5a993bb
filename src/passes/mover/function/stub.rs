//! The two texts of a moved function: the stub that stays, and the entry of the table that it calls.

use super::{Extras, Flow, Mover};
use crate::passes::mover::captures::Captures;
use crate::passes::mover::lenders::LenderId;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Func;

/// How a stub calls its entry of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Direct,
    /// The table is the result of a function, which fills it first.
    OnDemand,
    /// The function is async, and awaits the table's `wait` while it has one.
    Waiting,
    /// Through the table's `defer`, which may make the call later.
    Deferred,
}

impl Mover<'_> {
    pub(super) fn stub(
        &self,
        number: usize,
        function: &Func,
        call: Call,
        arguments: Vec<String>,
        flow: Flow,
    ) -> String {
        let table = self.variables.table(self.variables.lenders.around(function.body));
        let arguments = arguments.join(",");
        let invocation = match call {
            Call::Direct | Call::Waiting => format!("{table}[{number}]({arguments})"),
            Call::OnDemand => format!("{table}()[{number}]({arguments})"),
            Call::Deferred => format!("{table}.defer({number},[{arguments}])"),
        };
        let is_expression = function.code_start.is_none();
        if is_expression && !flow.awaits && call != Call::Waiting {
            return invocation;
        }

        let mut stub = "{".to_owned();
        // It decides what `this` and `arguments` are.
        if function.declares_strict && !self.subject.traits.is_strict {
            stub += "\"use strict\";";
        }
        if call == Call::Waiting {
            stub += &format!("{table}.wait&&await {table}.wait({number});");
        }
        if flow.awaits {
            let steps = &self.variables.names.spare;
            stub += &format!("for(var {steps}={invocation};{steps}.n();)");
            stub += &format!("try{{{steps}.v=await {steps}.v}}catch(e){{{steps}.e=[e]}}return {steps}.v");
        } else {
            stub += if flow.returns || is_expression { "return " } else { "" };
            stub += if function.is_generator { "yield*" } else { "" };
            stub += &invocation;
        }
        stub + "}"
    }

    /// The parameters and the first statements for code that has moved out of `function`.
    pub(in crate::passes::mover) fn opening(
        &self,
        function: &Func,
        lender: LenderId,
        extras: Extras,
        captures: &Captures,
    ) -> (String, String) {
        let (parameters, mut prologue) = self.variables.parameters(captures);
        if function.is_strict && !self.variables.lenders.all[lender].is_strict {
            prologue.insert_str(0, "\"use strict\";");
        }
        (extras.into_keys().chain(parameters).collect::<Vec<_>>().join(","), prologue)
    }

    /// The edits that make the body a statement which puts it in its table.
    pub(super) fn entry(
        &self,
        number: usize,
        function: &Func,
        extras: Extras,
        captures: &Captures,
        flow: Flow,
    ) -> Edits {
        let Self { variables, .. } = self;
        let lender = variables.lenders.around(function.body);
        let (parameters, prologue) = self.opening(function, lender, extras, captures);
        let (head, tail) = match (flow.awaits, function.is_generator) {
            (true, _) => (format!("{}.steps(function*({parameters})", variables.names.helpers), ")"),
            (_, true) => (format!("function*({parameters})"), ""),
            _ => (format!("({parameters})=>"), ""),
        };
        let head = format!("{}[{number}]={head}", variables.table(lender));
        let mut edits = Edits::default();
        if function.code_start.is_none() {
            edits.wrap(function.body, format!("{head}{{{prologue}return("), format!(")}}{tail};"));
        } else {
            edits.wrap(function.body, head, format!("{tail};"));
            edits.insert(function.body.start + 1, prologue);
        }
        edits
    }
}
