//! The variables that moved code shares with the code that stays, and how each is handed over.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use super::lenders::{FILE, LenderId, Lenders, MAX_DEPTH, function_scopes};
use super::subject::Subject;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::scope::{
    Binding, BindingId, BindingKind, Reference, Role, ScopeId, ScopeKind, Scopes, TOP_LEVEL,
};

/// When the file hands its variables over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// Once it has run, when most have their last values. No moved code can be called sooner.
    AtEnd,
    AtStart,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passing {
    /// It will not change, so a copy is as good.
    Value,
    Getter,
    GetterAndSetter,
}

/// By binding, in the order of first use.
pub type Captures = IndexMap<BindingId, Passing>;

/// The names that moved code uses, none of which the script does.
pub struct Names {
    /// By the depth of their lenders.
    pub tables: [String; MAX_DEPTH + 1],
    pub this: String,
    pub helpers: String,
    /// For a variable that nothing else reads.
    pub spare: String,
    pub prefix: String,
}

pub struct Variables<'a> {
    pub scopes: &'a Scopes,
    pub names: Names,
    pub lenders: Lenders,
    pub timing: Timing,
    /// By the span of the function.
    pub scope_of: FxHashMap<Span, ScopeId>,
    /// The names of the functions that sloppy code declares in a block, and also sees outside it.
    pub escaping: FxHashSet<&'a Atom>,
    /// The file's variables that are read from another module. With `async`, that may come after they are handed over.
    loaded: FxHashSet<BindingId>,
    /// The sloppy functions that use `arguments`, whose items are the parameters themselves.
    aliasing: FxHashSet<ScopeId>,
    /// For each binding, whether a function other than its own writes it.
    pub is_written_inside: Vec<bool>,
    /// For each binding, from its first mention to its last.
    pub extents: Vec<Span>,
    /// The bindings in the order of their declarations.
    declared: Vec<BindingId>,
    /// For each function declaration, its binding, by the scope of the function.
    hoisted: FxHashMap<ScopeId, BindingId>,
    /// For each function declaration's binding, the earliest point of its scope from which it could be called.
    first_use: FxHashMap<BindingId, u32>,
}

impl<'a> Variables<'a> {
    pub fn new(subject: Subject<'a>, lenders: Lenders, timing: Timing) -> Self {
        let scopes = &subject.parsed.scopes;
        let mut unused = scopes.unused_names();
        let mut next_name = |_| unused.next().expect("there is no last name");
        let tables = std::array::from_fn(&mut next_name);
        let [this, helpers, spare] = std::array::from_fn(next_name);
        let scope_of = function_scopes(scopes);
        let escaping = scopes.bindings.iter().filter(|binding| binding.escapes_block && !subject.traits.is_strict);
        let mut variables = Self {
            scopes,
            names: Names { tables, this, helpers, spare, prefix: scopes.unused_prefix() },
            lenders,
            timing,
            escaping: escaping.map(|binding| &binding.name).collect(),
            loaded: loaded(scopes),
            aliasing: aliasing(subject, &scope_of),
            scope_of,
            is_written_inside: vec![false; scopes.bindings.len()],
            extents: scopes.bindings.iter().map(|binding| binding.span).collect(),
            declared: (0..scopes.bindings.len()).collect(),
            hoisted: hoisted(scopes),
            first_use: FxHashMap::default(),
        };
        for reference in &scopes.references {
            variables.note(reference);
        }
        variables.declared.sort_by_key(|id| scopes.bindings[*id].span);
        variables
    }

    fn note(&mut self, reference: &Reference) {
        let Some(id) = reference.binding else { return };
        let binding = &self.scopes.bindings[id];
        self.is_written_inside[id] |= reference.is_write() && self.is_in_closure(reference, binding);
        let extent = self.extents[id];
        self.extents[id] = Span::new(extent.start.min(reference.span.start), extent.end.max(reference.span.end));
        if binding.kind == BindingKind::Function {
            // A use inside another declaration may come as early as that one is called;
            // inside itself, no earlier than it is.
            let through = self.hoisted_around(reference.scope, binding);
            let at = through.map_or(reference.span.start, |other| if other == id { u32::MAX } else { 0 });
            self.first_use.entry(id).and_modify(|first| *first = at.min(*first)).or_insert(at);
        }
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

    /// Whether `reference` lies in another function than the one that declares `binding`.
    pub fn is_in_closure(&self, reference: &Reference, binding: &Binding) -> bool {
        self.scopes.scopes[reference.scope].function != self.scopes.scopes[binding.scope].function
    }

    pub fn declared_in(&self, span: Span) -> &[BindingId] {
        let from = |offset| self.declared.partition_point(|id| self.scopes.bindings[*id].span.start < offset);
        &self.declared[from(span.start)..from(span.end)]
    }

    pub fn lender_of(&self, reference: &Reference) -> Option<LenderId> {
        self.lenders.of(self.scopes, &self.scopes.bindings[reference.binding?])
    }

    /// The name of the table in `lender`.
    pub fn table(&self, lender: LenderId) -> &str {
        &self.names.tables[self.lenders.all[lender].depth]
    }

    /// The references in `span` to variables that are declared outside it.
    pub fn crossing(&self, span: Span) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let Scopes { bindings, .. } = self.scopes;
        let is_outside = move |id: BindingId| !span.contains(bindings[id].span);
        self.scopes.references_in(span).iter().filter(move |reference| reference.binding.is_some_and(is_outside))
    }

    /// Whether a write to an item of `arguments` changes it.
    pub fn is_aliased(&self, binding: &Binding) -> bool {
        binding.kind == BindingKind::Parameter && self.aliasing.contains(&binding.scope)
    }

    pub fn is_constant(&self, binding: &Binding) -> bool {
        self.scopes.is_constant(binding) && !self.is_aliased(binding)
    }

    /// How `lender` hands one of its variables over.
    pub fn of_lender(&self, lender: LenderId, id: BindingId, is_written: bool) -> Passing {
        let binding = &self.scopes.bindings[id];
        let is_final = if lender == FILE && self.timing == Timing::AtEnd {
            !self.is_written_inside[id]
                && binding.kind != BindingKind::Import
                && !self.loaded.contains(&id)
                && !self.scopes.scopes[TOP_LEVEL].is_dynamic
        } else {
            matches!(binding.kind, BindingKind::Function | BindingKind::Parameter) && self.is_constant(binding)
        };
        passing(is_final, is_written)
    }

    /// How a variable of an enclosing function is handed to the function whose scope is `function`, at each call.
    pub fn of_closure(&self, id: BindingId, function: ScopeId, follows_new: bool, is_written: bool) -> Passing {
        let binding = &self.scopes.bindings[id];
        let span = self.scopes.scopes[function].span;
        // `x = function () {}` gives `x` its value before any call. `x = new function () {}` does not.
        let created_at = if follows_new { span.start } else { span.end };
        // A function is created where it stands, unless it is in a declaration, which exists from the start.
        let callable_from = self
            .hoisted_around(function, binding)
            .map_or(created_at, |declared| self.first_use.get(&declared).copied().unwrap_or(u32::MAX));
        let is_own_class = binding.kind == BindingKind::OwnName;
        passing(self.is_constant(binding) && (is_own_class || binding.ready_at <= callable_from), is_written)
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
        let mut parameters = Vec::new();
        let mut prologue = String::new();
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

/// The binding of each function declaration, by the scope of the function.
fn hoisted(scopes: &Scopes) -> FxHashMap<ScopeId, BindingId> {
    let all = &scopes.scopes;
    let mut by_start: Vec<_> = (0..all.len()).filter(|scope| all[*scope].kind == ScopeKind::Function).collect();
    by_start.sort_by_key(|scope| all[*scope].span.start);
    // A declaration's name lies just inside its function.
    let function_named_at = |name: Span| {
        let last = by_start[..by_start.partition_point(|scope| all[*scope].span.start <= name.start)].last();
        last.copied().filter(|scope| all[*scope].span.contains(name))
    };
    let declared = scopes.bindings.iter().enumerate().filter(|(_, binding)| binding.kind == BindingKind::Function);
    let repeated = scopes.references.iter().filter(|reference| reference.role == Role::Redeclaration);
    let named = declared
        .map(|(id, binding)| (binding.span, id))
        .chain(repeated.filter_map(|reference| Some((reference.span, reference.binding?))));
    let hoisted = named.filter_map(|(name, id)| Some((function_named_at(name)?, id)));
    hoisted.filter(|(scope, id)| all[scopes.bindings[*id].scope].function != *scope).collect()
}

fn loaded(scopes: &Scopes) -> FxHashSet<BindingId> {
    let mut own = Vec::from_iter(scopes.bindings.iter().enumerate().filter(|(_, binding)| binding.scope == TOP_LEVEL));
    own.sort_by_key(|(_, binding)| binding.ready_at);
    let mut loaded = FxHashSet::default();
    for (id, binding) in own.into_iter().filter(|(_, binding)| binding.ready_at > binding.span.end) {
        let is_load = |reference: &Reference| match reference.binding {
            Some(other) => loaded.contains(&other) || scopes.bindings[other].kind == BindingKind::Import,
            None => reference.name == "require",
        };
        // The second is what a helper for interop is given.
        let first = scopes.references_in(Span::new(binding.span.end, binding.ready_at)).iter().take(2);
        if first.filter(|reference| scopes.runs_at_top_level(reference)).any(is_load) {
            loaded.insert(id);
        }
    }
    loaded
}

fn aliasing(subject: Subject<'_>, scope_of: &FxHashMap<Span, ScopeId>) -> FxHashSet<ScopeId> {
    let scopes = &subject.parsed.scopes;
    let uses = scopes.references.iter().filter(|reference| reference.name == "arguments");
    let users: FxHashSet<_> = uses.map(|reference| scopes.scopes[reference.scope].receiver).collect();
    let sloppy = subject.functions.iter().filter(|function| !subject.is_strict(function));
    sloppy.map(|function| scope_of[&function.span]).filter(|scope| users.contains(scope)).collect()
}

pub fn passing(is_final: bool, is_written: bool) -> Passing {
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
        if let Some(id) = &reference.binding {
            *usage.entry(*id).or_default() |= reference.is_write();
        }
    }
    usage
}
