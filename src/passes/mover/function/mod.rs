//! Moves the body of one function. Its head stays, and with it its identity, name, length and parameters.

mod stub;

use indexmap::IndexMap;

pub use self::stub::Call;
use super::captures::{self, Captures, Passing, Timing, Variables};
use super::enclosure::{Enclosure, Form};
use super::lenders::Lenders;
use super::subject::Subject;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Func;
use crate::syntax::js::quote;
use crate::syntax::js::scope::{BindingId, BindingKind, Reference, Role, ScopeId, TOP_LEVEL};

/// Each move also adds to the other script, so it must save at least this much.
const MIN_SAVING: usize = 10;

/// Globals that `place` must see where they were, or that mean something else in another file.
const PINNED_GLOBALS: [&str; 8] =
    ["require", "requirePlugin", "define", "App", "Page", "Component", "eval", "regeneratorRuntime"];

/// What the host gives each CommonJS script.
const COMMONJS_NAMES: [&str; 2] = ["module", "exports"];

pub struct Mover<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) variables: Variables<'a>,
    pub(super) enclosure: Enclosure,
    /// Whether the script ever assigns to `module` or `exports` themselves.
    rebinds_exports: bool,
}

/// Why a function stays where it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    TooSmall,
    /// It uses `require`, registers something, or names an asset.
    BoundToFile,
    /// A `with`, an `eval` or a function in a block decides what its names mean.
    DynamicScope,
    Syntax,
}

pub struct Moved<'a> {
    pub(super) number: usize,
    pub body: Span,
    pub stub: String,
    /// They turn the body into a statement that puts it in the table.
    pub(super) edits: Edits,
    /// Its references to the variables that lenders hand over.
    pub(super) shared: Vec<&'a Reference>,
}

/// What a body needs from its function besides variables: for each parameter, the argument.
pub(super) type Extras = IndexMap<String, String>;

#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    returns: bool,
    awaits: bool,
}

impl<'a> Mover<'a> {
    pub fn new(subject: Subject<'a>, lenders: Lenders, timing: Timing) -> Self {
        let mut references = subject.parsed.scopes.references.iter();
        Self {
            subject,
            variables: Variables::new(subject, lenders, timing),
            enclosure: Enclosure::find(&subject.parsed.module),
            rebinds_exports: references.any(|reference| is_commonjs_name(reference) && reference.is_write()),
        }
    }

    /// The name by which stubs know the file's table.
    pub fn table(&self) -> &str {
        &self.variables.names.tables[0]
    }

    /// A name that is free for a variable which nothing reads.
    pub fn spare(&self) -> &str {
        &self.variables.names.spare
    }

    pub fn imports(&self, span: Span) -> bool {
        self.enclosure.crossing(span).any(|found| matches!(found.kind, Form::Import))
    }

    pub fn returns_value(&self, function: &Func) -> bool {
        self.enclosure.crossing(function.body).any(|found| matches!(found.kind, Form::ReturnValue))
    }

    /// Begins names that are free in the script, if a digit follows it.
    pub fn prefix(&self) -> &str {
        &self.variables.names.prefix
    }

    /// `number` is the entry that the body gets in its table.
    pub fn try_move(&self, number: usize, function: &Func, call: Call) -> Result<Moved<'a>, Obstacle> {
        let variables = &self.variables;
        let body = function.body;
        let scope = variables.scope_of[&function.span];
        self.check_function(function, scope)?;
        let (shared, local): (Vec<_>, Vec<_>) =
            variables.crossing(body).partition(|reference| variables.lender_of(reference).is_some());
        let captures = self.captures(&local, function, scope)?;

        let mut inner = Edits::default();
        let mut extras = self.commonjs_extras(body)?;
        let flow = self.carry_context(body, scope, &mut inner, &mut extras).ok_or(Obstacle::Syntax)?;
        for reference in local {
            if let Some(id) = &reference.binding {
                captures::redirect(reference, captures[id], &mut inner);
            }
        }

        let arguments: Vec<_> = extras.values().cloned().chain(variables.arguments(&captures)).collect();
        let stub = self.stub(number, function, call, arguments, flow);
        if stub.len() + MIN_SAVING >= self.weight(body) {
            return Err(Obstacle::TooSmall);
        }
        let mut edits = self.entry(number, function, extras, &captures, flow);
        edits.extend(&inner);
        Ok(Moved { number, body, stub, edits, shared })
    }

    /// The bytes of `span`, less white space that would not have shipped.
    pub(super) fn weight(&self, span: Span) -> usize {
        span.text(self.subject.text).split_ascii_whitespace().map(|word| word.len() + 1).sum()
    }

    fn check_function(&self, function: &Func, scope: ScopeId) -> Result<(), Obstacle> {
        let scopes = self.variables.scopes;
        let names_yield = || scopes.references_in(function.body).iter().any(|reference| reference.name == "yield");
        if scopes.scopes[scope].is_dynamic {
            Err(Obstacle::DynamicScope)
        } else if function.is_async && (function.is_generator || names_yield()) {
            // It would move as a generator. Delegating to an async one would add promises to each step.
            Err(Obstacle::Syntax)
        } else {
            self.check_names(function.body)
        }
    }

    /// Whether the names in `span` would mean the same in another file.
    pub(super) fn check_names(&self, span: Span) -> Result<(), Obstacle> {
        let references = || self.variables.scopes.references_in(span).iter();
        let is_pinned =
            |reference: &Reference| reference.binding.is_none() && PINNED_GLOBALS.contains(&reference.name.as_str());
        let is_unsure = |reference: &Reference| {
            self.variables.escaping.contains(&reference.name)
                || (reference.binding.is_some() && reference.name == "arguments")
        };
        let assets = &self.subject.traits.asset_paths;
        let next_asset = assets.get(assets.partition_point(|path| path.start < span.start));
        if references().any(is_pinned) || next_asset.is_some_and(|path| span.contains(*path)) {
            Err(Obstacle::BoundToFile)
        } else if self.enclosure.is_in_with(span) || references().any(is_unsure) {
            Err(Obstacle::DynamicScope)
        } else {
            Ok(())
        }
    }

    /// `module` and `exports`, if the body uses them.
    pub(super) fn commonjs_extras(&self, body: Span) -> Result<Extras, Obstacle> {
        let used = self.variables.scopes.references_in(body).iter().filter(|reference| is_commonjs_name(reference));
        let extras: Extras = used.map(|reference| (reference.name.to_string(), reference.name.to_string())).collect();
        let can_pass = self.subject.traits.is_commonjs && !self.rebinds_exports;
        if extras.is_empty() || can_pass { Ok(extras) } else { Err(Obstacle::BoundToFile) }
    }

    pub(super) fn follows_new(&self, span: Span) -> bool {
        self.subject.text[..span.start as usize].trim_end().ends_with("new")
    }

    fn captures(&self, references: &[&Reference], function: &Func, scope: ScopeId) -> Result<Captures, Obstacle> {
        let Self { variables, .. } = self;
        let scopes = variables.scopes;
        // A closure in a default value shares the parameters with the body.
        let is_shared = |id: BindingId| {
            let mut in_head = scopes.references_in(function.head()).iter();
            in_head.any(|reference| reference.binding == Some(id) && scopes.scopes[reference.scope].function != scope)
        };
        let is_redeclared = |id: BindingId| {
            references.iter().any(|reference| reference.binding == Some(id) && reference.role == Role::Redeclaration)
        };
        let capture = |(id, is_written): (BindingId, bool)| {
            let passing = match &scopes.bindings[id] {
                // Whether that throws depends on the strictness of the code that does it.
                name if name.kind == BindingKind::OwnName && is_written && !self.subject.is_strict(function) => None,
                outer if outer.scope != scope => {
                    Some(variables.of_closure(id, scope, self.follows_new(function.span), is_written))
                }
                own if variables.is_aliased(own) => (!is_redeclared(id)).then(|| captures::passing(false, is_written)),
                own => (scopes.is_constant(own) || !is_shared(id)).then_some(Passing::Value),
            };
            Ok((id, passing.ok_or(Obstacle::Syntax)?))
        };
        captures::usage(references.iter().copied()).into_iter().map(capture).collect()
    }

    /// Hands over `this`, `arguments`, `new.target` and `super`.
    pub(super) fn carry_context(
        &self,
        body: Span,
        scope: ScopeId,
        edits: &mut Edits,
        extras: &mut Extras,
    ) -> Option<Flow> {
        let scopes = self.variables.scopes;
        let names = &self.variables.names;
        let receiver = scopes.scopes[scope].receiver;
        let is_unborn =
            receiver != TOP_LEVEL && self.enclosure.derived_constructors.contains(&scopes.scopes[receiver].span.start);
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

        let mut flow = Flow::default();
        for found in self.enclosure.crossing(body) {
            match found.kind {
                Form::Immovable => return None,
                Form::ReturnValue => flow.returns = true,
                Form::BareReturn | Form::Import | Form::BoundToFunction => {}
                Form::NewTarget => edits.replace(found.span, pass(named('n'), "new.target")),
                Form::SuperCall => edits.replace(found.span, pass(named('c'), "(...a)=>super(...a)")),
                Form::SuperMember { key, is_computed, is_callee } => {
                    if is_callee {
                        pass(names.this.clone(), this.1);
                        edits.wrap(found.span, format!("{}.method(", names.helpers), format!(",{})", this.0));
                    }
                    let get = pass(named('g'), "k=>super[k]");
                    if is_computed {
                        edits.replace(Span::new(found.span.start, key.start), format!("{get}(("));
                        edits.replace(Span::new(key.end, found.span.end), "))");
                    } else {
                        edits.replace(found.span, format!("{get}({})", quote(key.text(self.subject.text))));
                    }
                }
                Form::Await { operand, starts_statement } => {
                    flow.awaits = true;
                    // The line above may lack its semicolon.
                    edits.wrap(found.span, if starts_statement { "0,(" } else { "(" }, ")");
                    edits.replace(Span::new(found.span.start, operand.start), "yield ");
                }
            }
        }
        Some(flow)
    }
}

pub(super) fn is_commonjs_name(reference: &Reference) -> bool {
    reference.binding.is_none() && COMMONJS_NAMES.contains(&reference.name.as_str())
}
