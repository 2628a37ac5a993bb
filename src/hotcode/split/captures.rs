//! The variables that moved code shares with the code that stays, and how each is handed over.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::startup::Timing;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::scope::{Binding, BindingId, BindingKind, Reference, ScopeId, ScopeKind, Scopes, TOP_LEVEL};

/// Globals that `place` must see where they were, or that mean something else in another file.
const PINNED_GLOBALS: [&str; 7] = ["require", "module", "exports", "App", "Page", "Component", "eval"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passing {
    /// It will not change, so a copy is as good.
    Value,
    Getter,
    GetterAndSetter,
}

/// By binding, in the order of first use.
pub type Captures = IndexMap<BindingId, Passing>;

/// The names that moved code uses, none of which the chunk does.
pub struct Names {
    pub table: String,
    pub this: String,
    pub helpers: String,
    /// For a variable of a stub.
    pub spare: String,
    pub prefix: String,
}

pub struct Variables<'a> {
    pub scopes: &'a Scopes,
    pub names: Names,
    timing: Timing,
    /// Whether each binding may be written once the module has run.
    changes_later: Vec<bool>,
    /// For each function declaration, its binding, by the scope of the function.
    hoisted: FxHashMap<ScopeId, BindingId>,
    /// For each function declaration's binding, the earliest point of its scope from which it could be called.
    first_use: FxHashMap<BindingId, u32>,
}

impl<'a> Variables<'a> {
    pub fn new(scopes: &'a Scopes, timing: Timing) -> Self {
        let mut unused = scopes.unused_names();
        let [table, this, helpers, spare] = std::array::from_fn(|_| unused.next().unwrap_or_default());
        let names = Names { table, this, helpers, spare, prefix: scopes.unused_prefix() };
        let mut by_start: Vec<_> =
            (0..scopes.scopes.len()).filter(|scope| scopes.scopes[*scope].kind == ScopeKind::Function).collect();
        by_start.sort_by_key(|scope| scopes.scopes[*scope].span.start);
        // A declaration's name lies just inside its function.
        let function_named_at = |name: Span| {
            by_start[..by_start.partition_point(|scope| scopes.scopes[*scope].span.start <= name.start)].last().copied()
        };
        let declared = scopes.bindings.iter().enumerate().filter(|(_, binding)| binding.kind == BindingKind::Function);
        let repeated = scopes
            .references
            .iter()
            .filter(|reference| reference.role == crate::syntax::js::scope::Role::Redeclaration);
        let named = declared
            .map(|(id, binding)| (binding.span, id))
            .chain(repeated.filter_map(|reference| Some((reference.span, reference.binding?))));
        let is_name = |name: Span, scope: &ScopeId| scopes.scopes[*scope].span.contains(name);
        let hoisted =
            named.filter_map(|(name, id)| Some((function_named_at(name).filter(|scope| is_name(name, scope))?, id)));
        let hoisted =
            hoisted.filter(|(scope, id)| scopes.scopes[scopes.bindings[*id].scope].function != *scope).collect();

        let mut variables = Self {
            scopes,
            names,
            timing,
            changes_later: vec![false; scopes.bindings.len()],
            hoisted,
            first_use: FxHashMap::default(),
        };
        for (reference, id) in scopes.references.iter().filter_map(|reference| Some((reference, reference.binding?))) {
            variables.changes_later[id] |= reference.is_write() && !scopes.runs_at_top_level(reference);
            if scopes.bindings[id].kind == BindingKind::Function {
                // A use inside another declaration may come as early as that one is called;
                // inside itself, no earlier than it is.
                let through = variables.hoisted_around(reference.scope, &scopes.bindings[id]);
                let at = through.map_or(reference.span.start, |other| if other == id { u32::MAX } else { 0 });
                variables.first_use.entry(id).and_modify(|first| *first = at.min(*first)).or_insert(at);
            }
        }
        variables
    }

    /// The function declaration, made in the same function as `binding`, that `scope` lies in.
    fn hoisted_around(&self, scope: ScopeId, binding: &Binding) -> Option<BindingId> {
        let all = &self.scopes.scopes;
        let functions =
            std::iter::successors(Some(all[scope].function), |function| Some(all[all[*function].parent].function));
        let outermost = functions
            .take_while(|function| *function != all[binding.scope].function && *function != TOP_LEVEL)
            .last()?;
        self.hoisted.get(&outermost).copied()
    }

    /// The references in `span` to variables that are declared outside it. `None` if any pins it to its file.
    pub fn crossing(&self, span: Span) -> Option<Vec<&'a Reference>> {
        let mut crossing = Vec::new();
        for reference in self.scopes.references_in(span) {
            match reference.binding.map(|id| &self.scopes.bindings[id]) {
                None if PINNED_GLOBALS.contains(&reference.name.as_str()) => return None,
                Some(binding) if binding.scope == TOP_LEVEL || !span.contains(binding.span) => crossing.push(reference),
                _ => {}
            }
        }
        Some(crossing)
    }

    /// How a variable of the module is handed over, once for all its moved functions.
    pub fn of_module(&self, id: BindingId, is_written: bool) -> Passing {
        let binding = &self.scopes.bindings[id];
        let is_final = match self.timing {
            Timing::AtLaunch => {
                !self.changes_later[id]
                    && binding.kind != BindingKind::Import
                    && !self.scopes.scopes[TOP_LEVEL].is_dynamic
            }
            Timing::WithPage => binding.kind == BindingKind::Function && self.scopes.is_constant(binding),
        };
        passing(is_final, is_written)
    }

    /// How a variable of an enclosing function is handed to the function whose scope is `function`, at each call.
    pub fn of_closure(&self, id: BindingId, function: ScopeId, follows_new: bool, is_written: bool) -> Passing {
        let (binding, span) = (&self.scopes.bindings[id], self.scopes.scopes[function].span);
        // `x = function () {}` gives `x` its value before any call. `x = new function () {}` does not.
        let created_at = if follows_new { span.start } else { span.end };
        // A function is created where it stands, unless it is in a declaration, which exists from the start.
        let callable_from = self
            .hoisted_around(function, binding)
            .map_or(created_at, |declared| self.first_use.get(&declared).copied().unwrap_or(u32::MAX));
        let is_own_class = binding.kind == BindingKind::OwnName;
        passing(self.scopes.is_constant(binding) && (is_own_class || binding.ready_at <= callable_from), is_written)
    }

    /// The expressions that hand `captures` over.
    pub fn arguments(&self, captures: &Captures) -> Vec<String> {
        let spare = &self.names.spare;
        let argument = |(id, passing): (&BindingId, &Passing)| match (&self.scopes.bindings[*id].name, passing) {
            (name, Passing::Value) => name.to_string(),
            (name, Passing::Getter) => format!("()=>{name}"),
            (name, Passing::GetterAndSetter) => format!("()=>{name},{spare}=>{name}={spare}"),
        };
        captures.iter().map(argument).collect()
    }

    /// The parameters that receive them, and the statements that make those ready for use.
    pub fn parameters(&self, captures: &Captures) -> (Vec<String>, String) {
        let (mut parameters, mut prologue) = (Vec::new(), String::new());
        for (id, passing) in captures {
            let name = &self.scopes.bindings[*id].name;
            parameters.push(name.to_string());
            if *passing == Passing::GetterAndSetter {
                let setter = format!("{}s{name}", self.names.prefix);
                prologue += &format!("{name}={}.ref({name},{setter});", self.names.helpers);
                parameters.push(setter);
            }
        }
        (parameters, prologue)
    }
}

fn passing(is_final: bool, is_written: bool) -> Passing {
    match (is_written, is_final) {
        (true, _) => Passing::GetterAndSetter,
        (false, true) => Passing::Value,
        (false, false) => Passing::Getter,
    }
}

/// Makes a reference in moved code go through what was handed over.
pub fn redirect(reference: &Reference, passing: Passing, edits: &mut Edits) {
    match passing {
        Passing::Value => {}
        Passing::Getter => reference.redirect(edits, &format!("({}())", reference.name)),
        Passing::GetterAndSetter => reference.redirect(edits, &format!("{}.v", reference.name)),
    }
}

/// Each binding among `references`, with whether any of them writes it.
pub fn usage<'a>(references: impl Iterator<Item = &'a Reference>) -> IndexMap<BindingId, bool> {
    let mut usage = IndexMap::new();
    for reference in references {
        reference.binding.iter().for_each(|id| *usage.entry(*id).or_default() |= reference.is_write());
    }
    usage
}
