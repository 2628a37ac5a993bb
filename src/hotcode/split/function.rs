//! Moves the body of one function. Its head stays, and with it its identity, name, length and parameters.

use indexmap::IndexMap;

use super::captures::{self, Captures, Passing, Variables};
use super::context::{Context, Kind};
use crate::base::span::Span;
use crate::hotcode::blocks::{Block, FunctionInfo, Shape};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;
use crate::syntax::js::scope::{Reference, ScopeId, TOP_LEVEL};

/// Each move also adds to the cold chunk, so it must save at least this much.
const MIN_SAVING: usize = 10;

pub struct Moved<'a> {
    pub body: Span,
    pub stub: String,
    /// They turn the body into a statement that puts it in the table.
    pub edits: Edits,
    /// Its references to variables of the module, which are handed over apart.
    pub module_references: Vec<&'a Reference>,
}

pub struct Mover<'a> {
    pub variables: &'a Variables<'a>,
    pub context: &'a Context,
    pub text: &'a str,
}

/// What a body needs from its function besides variables: for each parameter, the argument.
type Extras = IndexMap<String, String>;

impl<'a> Mover<'a> {
    /// `None` if it cannot move exactly, or is no larger than its stub.
    pub fn try_move(&self, number: usize, block: &Block, scope: ScopeId) -> Option<Moved<'a>> {
        let (variables, body, function) = (self.variables, block.span, block.function?);
        let scopes = variables.scopes;
        // Delegating to an async generator would add promises to each step.
        if scopes.scopes[scope].is_dynamic || (function.is_async && function.is_generator) {
            return None;
        }
        let is_of_module =
            |reference: &&Reference| reference.binding.is_some_and(|id| scopes.bindings[id].scope == TOP_LEVEL);
        let (module_references, local): (Vec<_>, Vec<_>) =
            variables.crossing(body)?.into_iter().partition(is_of_module);
        let captures = self.captures(&local, scope, body)?;

        let (mut inner, mut extras) = (Edits::default(), Extras::new());
        let (returns, awaits) = self.carry_context(body, scope, &mut inner, &mut extras)?;
        local.iter().for_each(|reference| {
            reference.binding.iter().for_each(|id| captures::redirect(reference, captures[id], &mut inner))
        });

        let arguments: Vec<_> = extras.values().cloned().chain(variables.arguments(&captures)).collect();
        let is_expression = matches!(block.shape, Shape::Expression);
        let call = format!("{}[{number}]({})", variables.names.table, arguments.join(","));
        let stub = self.stub(&call, function, is_expression, returns, awaits);
        if stub.len() + MIN_SAVING > body.size() as usize {
            return None;
        }

        let (parameters, prologue) = variables.parameters(&captures);
        let parameters = extras.into_keys().chain(parameters).collect::<Vec<_>>().join(",");
        let (head, tail) = match (awaits, function.is_generator) {
            (true, _) => (format!("{}.steps(function*({parameters})", variables.names.helpers), ")"),
            (_, true) => (format!("function*({parameters})"), ""),
            _ => (format!("({parameters})=>"), ""),
        };
        let (mut edits, head) = (Edits::default(), format!("{}[{number}]={head}", variables.names.table));
        if is_expression {
            edits.wrap(body, format!("{head}{{{prologue}return("), format!(")}}{tail};"));
        } else {
            edits.wrap(body, head, format!("{tail};"));
            edits.insert(body.start + 1, prologue);
        }
        edits.extend(&inner);
        Some(Moved { body, stub, edits, module_references })
    }

    fn follows_new(&self, span: Span) -> bool {
        self.text[..span.start as usize].trim_end().ends_with("new")
    }

    fn captures(&self, references: &[&Reference], scope: ScopeId, body: Span) -> Option<Captures> {
        let scopes = self.variables.scopes;
        let head = Span::new(scopes.scopes[scope].span.start, body.start);
        // A closure in a default value shares the parameters with the body.
        let is_shared = |id| {
            scopes
                .references_in(head)
                .iter()
                .any(|reference| reference.binding == Some(id) && scopes.scopes[reference.scope].function != scope)
        };
        let capture = |(id, is_written): (usize, bool)| match &scopes.bindings[id] {
            own if own.scope == scope => (scopes.is_constant(own) || !is_shared(id)).then_some((id, Passing::Value)),
            _ => Some((id, self.variables.of_closure(id, scope, self.follows_new(head), is_written))),
        };
        captures::usage(references.iter().copied()).into_iter().map(capture).collect()
    }

    /// Hands over `this`, `arguments`, `new.target` and `super`.
    /// Returns whether the body returns a value, and whether it awaits.
    fn carry_context(
        &self,
        body: Span,
        scope: ScopeId,
        edits: &mut Edits,
        extras: &mut Extras,
    ) -> Option<(bool, bool)> {
        let (scopes, names) = (self.variables.scopes, &self.variables.names);
        let receiver = scopes.scopes[scope].receiver;
        let is_unborn =
            receiver != TOP_LEVEL && self.context.derived_constructors.contains(&scopes.scopes[receiver].span.start);
        let mut pass = |parameter: String, argument: &str| {
            extras.insert(parameter.clone(), argument.to_owned());
            parameter
        };
        let named = |letter: char| format!("{}{letter}", names.prefix);
        // Before `super()`, reading `this` must still throw.
        let this = if is_unborn { (format!("{}()", names.this), "()=>this") } else { (names.this.clone(), "this") };

        for (span, _) in scopes.this_uses_in(body).iter().filter(|(_, supplier)| *supplier == receiver) {
            pass(names.this.clone(), this.1);
            edits.replace(
                *span,
                if is_unborn && self.follows_new(*span) { format!("({})", this.0) } else { this.0.clone() },
            );
        }
        let is_arguments = |reference: &&Reference| {
            reference.binding.is_none()
                && reference.name == "arguments"
                && scopes.scopes[reference.scope].receiver == receiver
        };
        for reference in scopes.references_in(body).iter().filter(is_arguments) {
            let parameter = pass(named('a'), (receiver != TOP_LEVEL).then_some("arguments")?);
            edits.replace(
                reference.span,
                if reference.is_shorthand { format!("arguments:{parameter}") } else { parameter },
            );
        }

        let (mut returns, mut awaits) = (false, false);
        for found in self.context.crossing(body) {
            match found.kind {
                Kind::Immovable => return None,
                Kind::ReturnValue => returns = true,
                Kind::NewTarget => edits.replace(found.span, pass(named('n'), "new.target")),
                Kind::SuperCall => edits.replace(found.span, pass(named('c'), "(...a)=>super(...a)")),
                Kind::SuperMember { key, is_computed, is_callee } => {
                    if is_callee {
                        pass(names.this.clone(), this.1);
                        edits.wrap(found.span, format!("{}.method(", names.helpers), format!(",{})", this.0));
                    }
                    let get = pass(named('g'), "k=>super[k]");
                    if is_computed {
                        edits.replace(Span::new(found.span.start, key.start), format!("{get}(("));
                        edits.replace(Span::new(key.end, found.span.end), "))");
                    } else {
                        edits.replace(found.span, format!("{get}({})", quote(key.text(self.text))));
                    }
                }
                Kind::Await { operand, starts_statement } => {
                    awaits = true;
                    // The line above may lack its semicolon.
                    edits.wrap(found.span, if starts_statement { "0,(" } else { "(" }, ")");
                    edits.replace(Span::new(found.span.start, operand.start), "yield ");
                }
            }
        }
        Some((returns, awaits))
    }

    fn stub(&self, call: &str, function: FunctionInfo, is_expression: bool, returns: bool, awaits: bool) -> String {
        let steps = &self.variables.names.spare;
        let result = if returns || is_expression { "return " } else { "" };
        if awaits {
            format!(
                "{{for(var {steps}={call};{steps}.n();\
                 )try{{{steps}.v=await {steps}.v}}catch(e){{{steps}.e=[e]}}return {steps}.v}}"
            )
        } else if function.is_generator {
            format!("{{{result}yield*{call}}}")
        } else if is_expression {
            call.to_owned()
        } else {
            format!("{{{result}{call}}}")
        }
    }
}
