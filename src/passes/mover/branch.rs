//! Moves a branch out of a function that stays.
//!
//! The function's own variables go only by value. An accessor would be a closure, and would slow its other paths.

use super::captures::{self, Captures, Passing};
use super::enclosure::Form;
use super::function::{Moved, Mover};
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Func;
use crate::syntax::js::scope::{BindingId, BindingKind, Reference, Role, ScopeId};

/// More than for a function, since each branch that moves is one more way to miss.
const MIN_SAVING: usize = 20;

pub struct Branch<'a> {
    pub span: Span,
    pub form: BranchForm,
    /// The function that it lies directly in.
    pub host: &'a Func,
    /// Whether it surely ends in a `return` or a `throw`.
    pub always_exits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BranchForm {
    Expression,
    Statement,
    /// The rest of a list of statements.
    Rest,
    /// Its stub must be in braces too.
    Braced,
}

impl<'a> Mover<'a> {
    /// `None` if it cannot move exactly, or is not worth it.
    pub fn try_move_branch(&self, number: usize, branch: &Branch<'_>) -> Option<Moved<'a>> {
        let Self { variables, .. } = self;
        let Branch { span, form, host, .. } = *branch;
        let scope = variables.scope_of[&host.span];
        let lender = variables.lenders.around(span);
        // The code of a library's wrapper runs at launch, and its branches are about the device.
        let is_in_wrapper = variables.lenders.all[lender].body == host.body;
        if is_in_wrapper || variables.scopes.scopes[scope].is_dynamic || !self.keeps_its_declarations(span) {
            return None;
        }
        self.check_names(span).ok()?;
        let returns = self.returns(branch)?;
        let (shared, local): (Vec<_>, Vec<_>) =
            variables.crossing(span).partition(|reference| variables.lender_of(reference).is_some());
        let captures = self.branch_captures(&local, branch, scope)?;

        let mut inner = Edits::default();
        let mut extras = self.commonjs_extras(span).ok()?;
        self.carry_context(span, scope, &mut inner, &mut extras)?;
        for reference in local {
            if let Some(id) = &reference.binding {
                captures::redirect(reference, captures[id], &mut inner);
            }
        }

        let entry = format!("{}[{number}]", variables.table(lender));
        let arguments: Vec<_> = extras.values().cloned().chain(variables.arguments(&captures)).collect();
        let call = format!("{}{entry}({})", if returns { "return " } else { "" }, arguments.join(","));
        let stub = match form {
            BranchForm::Expression => call,
            BranchForm::Statement | BranchForm::Rest => format!("{call};"),
            BranchForm::Braced => format!("{{{call}}}"),
        };
        if stub.len() + MIN_SAVING >= self.weight(span) {
            return None;
        }

        let (parameters, prologue) = self.opening(host, lender, extras, &captures);
        let (start, end) = if form == BranchForm::Expression { ("return(", ")") } else { (";", "") };
        let mut edits = Edits::default();
        edits.wrap(span, format!("{entry}=({parameters})=>{{{prologue}{start}"), format!("{end}}};"));
        edits.extend(&inner);
        Some(Moved { number, body: span, stub, edits, shared })
    }

    /// Whether nothing outside `span` uses what it declares.
    fn keeps_its_declarations(&self, span: Span) -> bool {
        let Self { variables, .. } = self;
        variables.declared_in(span).iter().all(|id| span.contains(variables.extents[*id]))
            && variables.crossing(span).all(|reference| reference.role != Role::Redeclaration)
    }

    /// Whether the stub must return. `None` if the branch may end in a way that a call cannot.
    fn returns(&self, Branch { span, form, host, always_exits }: &Branch<'_>) -> Option<bool> {
        let mut returns = false;
        for found in self.enclosure.crossing(*span) {
            match found.kind {
                Form::BoundToFunction | Form::Await { .. } => return None,
                // There a `return` with a value awaits it, and a bare one does not.
                Form::ReturnValue | Form::BareReturn if host.is_async && host.is_generator => return None,
                Form::ReturnValue | Form::BareReturn => returns = true,
                _ => {}
            }
        }
        let is_last =
            || *form == BranchForm::Rest && Span::new(span.end, host.body.end).text(self.subject.text).trim() == "}";
        (!returns || *always_exits || is_last()).then_some(returns)
    }

    fn branch_captures(&self, references: &[&Reference], branch: &Branch<'_>, host: ScopeId) -> Option<Captures> {
        let Self { variables, .. } = self;
        let scopes = variables.scopes;
        let capture = |(id, is_written): (BindingId, bool)| {
            let binding = &scopes.bindings[id];
            let passing = if scopes.scopes[binding.scope].function == host {
                (!is_written && self.holds_still(id, references, branch.span)).then_some(Passing::Value)
            } else if binding.kind == BindingKind::OwnName && is_written {
                None
            } else {
                Some(variables.of_closure(id, host, self.follows_new(branch.host.span), is_written))
            };
            Some((id, passing?))
        };
        captures::usage(references.iter().copied()).into_iter().map(capture).collect()
    }

    /// Whether a variable of the host can be read at the start of `span`, and keeps that value for all of `references`.
    fn holds_still(&self, id: BindingId, references: &[&Reference], span: Span) -> bool {
        let Self { variables, .. } = self;
        let binding = &variables.scopes.bindings[id];
        let is_set = binding.kind == BindingKind::Function || (binding.ready_at <= span.start && !binding.is_unsteady);
        let is_read_later =
            || references.iter().any(|it| it.binding == Some(id) && variables.is_in_closure(it, binding));
        (is_set && variables.is_constant(binding))
            || ((is_set || binding.kind != BindingKind::Lexical)
                && !variables.is_written_inside[id]
                && !variables.is_aliased(binding)
                && !is_read_later())
    }
}
