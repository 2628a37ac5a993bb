//! The edits that make a script run as it does after the tools' transpiler, where that would not see to it.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{VarDecl, VarDeclKind};
use swc_ecma_visit::{Visit, VisitWith};

use super::facts::{Facts, Strictness};
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::{
    Binding, BindingId, BindingKind, Reference, ScopeKind, Scopes, TOP_LEVEL, pattern_names,
};

/// Needs all names to have been resolved.
pub fn edits(facts: &Facts, parsed: &Parsed) -> Edits {
    let mut edits = if facts.maker.is_left_to_tools { Edits::default() } else { dead_zones(parsed) };
    // Once vpt has put a function around the script, the transpiler no longer takes these for the top level's.
    if facts.strictness != Strictness::Sloppy {
        for (this, _) in parsed.scopes.this_uses.iter().filter(|(_, scope)| *scope == TOP_LEVEL) {
            edits.replace(*this, "undefined");
        }
    }
    edits
}

/// The transpiler turns `let` and `const` into `var`, so code that was written for it may read a variable before its
/// declaration and get `undefined`. These edits keep that from becoming a ReferenceError.
fn dead_zones(Parsed { module, scopes, .. }: &Parsed) -> Edits {
    let lexical = scopes.bindings.iter().enumerate().filter(|(_, binding)| binding.kind == BindingKind::Lexical);
    let mut loosener = Loosener {
        scopes,
        declared_at: lexical.map(|(id, binding)| (binding.span, id)).collect(),
        uses: FxHashMap::default(),
        namesakes: FxHashMap::default(),
        switch_depth: 0,
        edits: Edits::default(),
    };
    if loosener.declared_at.is_empty() || scopes.scopes.iter().any(|scope| scope.is_dynamic) {
        return loosener.edits;
    }
    for reference in &scopes.references {
        loosener.uses.entry(&reference.name).or_default().push(reference);
    }
    for binding in &scopes.bindings {
        *loosener.namesakes.entry((&binding.name, scopes.scopes[binding.scope].function)).or_default() += 1;
    }
    module.visit_with(&mut loosener);
    loosener.edits
}

struct Loosener<'a> {
    scopes: &'a Scopes,
    declared_at: FxHashMap<Span, BindingId>,
    /// In the order of the text.
    uses: FxHashMap<&'a Atom, Vec<&'a Reference>>,
    /// How many variables of each name each function has.
    namesakes: FxHashMap<(&'a Atom, usize), usize>,
    switch_depth: usize,
    edits: Edits,
}

impl Loosener<'_> {
    fn can_be_var(&self, id: BindingId, is_constant: bool, has_value: bool) -> bool {
        let binding = &self.scopes.bindings[id];
        if is_constant && binding.is_assigned {
            // The write throws after the transpiler too.
            false
        } else if self.scopes.scopes[binding.scope].kind == ScopeKind::Block {
            // In a loop, a `var` with no value would keep that of the turn before.
            (has_value || !binding.is_unsteady) && self.needs_and_allows_hoisting(id, binding)
        } else {
            true
        }
    }

    /// Whether a block's variable may be read in its dead zone, and can move to its function with no other effect.
    fn needs_and_allows_hoisting(&self, id: BindingId, binding: &Binding) -> bool {
        let scopes = &self.scopes.scopes;
        let function = scopes[binding.scope].function;
        if self.namesakes[&(&binding.name, function)] > 1 {
            return false;
        }
        let all = self.uses.get(&binding.name).map_or(&[][..], Vec::as_slice);
        let from = |offset| all.partition_point(|used| used.span.start < offset);
        let uses = &all[from(scopes[function].span.start)..from(scopes[function].span.end)];
        let is_early = self.switch_depth > 0 || uses.first().is_some_and(|used| used.span.start < binding.ready_at);
        // A closure in a loop has a variable for each turn, and a use of an outer namesake would be hidden.
        is_early && uses.iter().all(|used| used.binding == Some(id) && scopes[used.scope].function == function)
    }
}

impl Visit for Loosener<'_> {
    fn visit_switch_stmt(&mut self, switch: &swc_ecma_ast::SwitchStmt) {
        self.switch_depth += 1;
        switch.visit_children_with(self);
        self.switch_depth -= 1;
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        variables.visit_children_with(self);
        let mut can_be_var = variables.kind != VarDeclKind::Var;
        for declarator in &variables.decls {
            pattern_names(&declarator.name, &mut |name| {
                let is_constant = variables.kind == VarDeclKind::Const;
                let binding = self.declared_at.get(&Span::of(name));
                can_be_var &= binding.is_some_and(|id| self.can_be_var(*id, is_constant, declarator.init.is_some()));
            });
        }
        if can_be_var {
            let start = Span::of(variables).start;
            let keyword = if variables.kind == VarDeclKind::Const { "const" } else { "let" };
            self.edits.replace(Span::new(start, start + keyword.len() as u32), "var");
        }
    }
}
