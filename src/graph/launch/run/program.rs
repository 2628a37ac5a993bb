//! A script's syntax tree, for as long as the launch is followed.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::Ident;

use crate::base::span::Span;
use crate::graph::Node;
use crate::syntax::js::parse::{ALL_NAMES, Parsed, parse};
use crate::syntax::js::scope::{Binding, BindingId, Reference, Scopes};

pub struct Program {
    pub parsed: Parsed,
    /// By where each identifier begins.
    bindings: FxHashMap<u32, BindingId>,
    /// The variables that a function assigns to, so that a call may have changed them since the script ran.
    pub rebound: FxHashSet<BindingId>,
}

impl Program {
    /// `None` for a JSON module, and for a script with a fault that has been reported.
    pub fn of(script: &Node) -> Option<Self> {
        if script.name().ends_with(".json") {
            return None;
        }
        let parsed = parse(script.name(), script.text(), ALL_NAMES).ok()?;
        let scopes = &parsed.scopes;
        // A class declares its name twice, outside itself and then inside. The first is the one that is kept here.
        let declared = scopes.bindings.iter().enumerate().rev().map(|(id, binding)| (binding.span.start, id));
        let bound = || scopes.references.iter().filter_map(|reference| Some((reference, reference.binding?)));
        let rebound = bound().filter(|(reference, id)| rebinds(scopes, reference, &scopes.bindings[*id]));
        Some(Self {
            bindings: declared.chain(bound().map(|(reference, id)| (reference.span.start, id))).collect(),
            rebound: rebound.map(|(_, id)| id).collect(),
            parsed,
        })
    }

    /// `None` for a global.
    pub fn binding_of(&self, name: &Ident) -> Option<BindingId> {
        self.bindings.get(&Span::of(name).start).copied()
    }

    /// Whether `binding` keeps its value while the code at `span` runs, and no closure made there looks at it later.
    pub fn is_left_alone(&self, binding: BindingId, span: Span) -> bool {
        let scopes = &self.parsed.scopes;
        let function = scopes.scopes[self.binding(binding).scope].function;
        let mut uses = scopes.references_in(span).iter().filter(|used| used.binding == Some(binding));
        !self.rebound.contains(&binding)
            && uses.all(|used| !used.is_write() && scopes.scopes[used.scope].function == function)
    }

    /// Whether `binding` is written in one place, and used only by the function that does so.
    pub fn is_cache(&self, binding: BindingId) -> bool {
        let scopes = &self.parsed.scopes;
        let uses = || scopes.references.iter().filter(|used| used.binding == Some(binding));
        let functions: FxHashSet<_> = uses().map(|used| scopes.scopes[used.scope].function).collect();
        functions.len() == 1 && uses().filter(|used| used.is_write()).count() == 1 && self.rebound.contains(&binding)
    }

    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.parsed.scopes.bindings[id]
    }
}

/// A helper of Babel's or TypeScript's that replaces itself at its first call stays the same helper.
fn rebinds(scopes: &Scopes, reference: &Reference, binding: &Binding) -> bool {
    let function = scopes.scopes[reference.scope].function;
    let is_in_own_definition = Span::new(binding.span.start, binding.ready_at.max(binding.span.end))
        .contains(reference.span)
        || scopes.scopes[function].span.contains(binding.span);
    reference.is_write() && function != scopes.scopes[binding.scope].function && !is_in_own_definition
}
