//! Keeps the stack of open scopes. A reference is resolved when a scope closes, so hoisting needs no look-ahead.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::Ident;

use super::{Binding, BindingId, BindingKind, Reference, Role, Scope, ScopeId, ScopeKind, Scopes, TOP_LEVEL};
use crate::base::span::Span;
use crate::syntax::js::invalid::Invalid;

#[derive(Default)]
struct OpenScope {
    id: ScopeId,
    names: FxHashMap<Atom, BindingId>,
    /// The `var`s that pass through this block on their way up.
    hoisted: FxHashSet<Atom>,
    /// Likewise, the functions of sloppy blocks.
    escaping: Vec<BindingId>,
    /// Where this scope's references begin in `unresolved`.
    first_unresolved: usize,
    /// A jump to a case can skip a declaration.
    is_switch: bool,
}

#[derive(Default)]
pub struct Builder {
    out: Scopes,
    open: Vec<OpenScope>,
    /// Closed scopes, kept for their allocations.
    spare: Vec<OpenScope>,
    unresolved: Vec<usize>,
    interest: Option<FxHashSet<Atom>>,
    is_module: bool,
    first_error: Option<Invalid>,
    /// Whether the code is strict however it is loaded. A file with no `import` or `export` may also run as a script.
    pub is_strict: bool,
    pub statement_start: Option<u32>,
}

impl Builder {
    pub fn new(is_module: bool, interest: Option<FxHashSet<Atom>>) -> Self {
        Self { is_module, interest, ..Self::default() }
    }

    pub fn finish(mut self) -> Result<Scopes, Invalid> {
        self.out.top_level = self.open[0].names.clone();
        self.close();
        self.out.references.sort_by_key(|reference| reference.span.start);
        self.out.this_uses.sort_unstable();
        self.first_error.map_or(Ok(self.out), Err)
    }

    fn current(&self) -> ScopeId {
        self.open.last().map_or(TOP_LEVEL, |scope| scope.id)
    }

    fn kind_at(&self, depth: usize) -> ScopeKind {
        self.out.scopes[self.open[depth].id].kind
    }

    pub fn open(&mut self, kind: ScopeKind, span: Span) {
        let id = self.out.scopes.len();
        let function = match kind {
            ScopeKind::Body | ScopeKind::Block => self.out.scopes[self.current()].function,
            _ => id,
        };
        let receiver = match kind {
            ScopeKind::TopLevel | ScopeKind::Function => id,
            _ => self.out.scopes[self.current()].receiver,
        };
        self.out.scopes.push(Scope { kind, span, parent: self.current(), function, receiver, is_dynamic: false });
        let spare = self.spare.pop().unwrap_or_default();
        self.open.push(OpenScope { id, first_unresolved: self.unresolved.len(), is_switch: false, ..spare });
    }

    pub fn close(&mut self) {
        let Some(mut scope) = self.open.pop() else { return };
        self.pass_escaping(&mut scope);
        if !scope.names.is_empty() {
            let mut kept = scope.first_unresolved;
            for index in scope.first_unresolved..self.unresolved.len() {
                let reference = &mut self.out.references[self.unresolved[index]];
                reference.binding = scope.names.get(&reference.name).copied();
                if let Some(binding) = reference.binding {
                    self.out.bindings[binding].is_assigned |= reference.is_write();
                } else {
                    self.unresolved[kept] = self.unresolved[index];
                    kept += 1;
                }
            }
            self.unresolved.truncate(kept);
        }
        // Clearing costs the capacity, so one huge scope must not be handed to many small ones.
        if scope.names.capacity().max(scope.hoisted.capacity()) <= 64 {
            scope.names.clear();
            scope.hoisted.clear();
            self.spare.push(scope);
        }
    }

    fn notice(&mut self, name: &Atom) {
        if name.starts_with('$') && !self.out.dollar_names.contains(name) {
            self.out.dollar_names.insert(name.clone());
        }
    }

    pub fn refer(&mut self, ident: &Ident, role: Role, is_shorthand: bool) {
        self.notice(&ident.sym);
        if self.interest.as_ref().is_some_and(|names| !names.contains(&ident.sym)) {
            return;
        }
        let span = Span::of(ident);
        self.unresolved.push(self.out.references.len());
        self.out.references.push(Reference {
            name: ident.sym.clone(),
            span,
            scope: self.current(),
            binding: None,
            role,
            is_shorthand,
            starts_statement: self.statement_start == Some(span.start),
        });
    }

    pub fn note_decorator(&mut self, span: Span) {
        self.out.first_decorator.get_or_insert(span);
    }

    pub fn use_this(&mut self, span: Span) {
        let supplier = self.out.scopes[self.current()].receiver;
        self.out.this_uses.push((span, supplier));
    }

    pub fn mark_switch(&mut self) {
        if let Some(scope) = self.open.last_mut() {
            scope.is_switch = true;
        }
    }

    pub fn enter_with(&mut self) {
        self.out.has_with = true;
        self.make_dynamic();
    }

    pub fn make_dynamic(&mut self) {
        for scope in &self.open {
            self.out.scopes[scope.id].is_dynamic = true;
        }
    }

    pub fn declare(&mut self, ident: &Ident, kind: BindingKind, ready_at: u32, is_unsteady: bool, is_shorthand: bool) {
        self.notice(&ident.sym);
        let mut depth = self.open.len() - 1;
        if kind == BindingKind::Var {
            while self.kind_at(depth) == ScopeKind::Block {
                if self.declared_at(depth, ident).is_some_and(|other| other != BindingKind::Parameter) {
                    self.redeclared(ident);
                }
                self.open[depth].hoisted.insert(ident.sym.clone());
                depth -= 1;
            }
        }
        if self.clashes(depth, ident, kind) {
            self.redeclared(ident);
        }
        // A `var` that repeats a parameter starts with its value, so the two count as one.
        if kind == BindingKind::Var
            && self.kind_at(depth) == ScopeKind::Body
            && self.declared_at(depth - 1, ident).is_some()
        {
            depth -= 1;
        }
        let scope = &mut self.open[depth];
        let next = self.out.bindings.len();
        let id = *scope.names.entry(ident.sym.clone()).or_insert(next);
        if id == next {
            let name = ident.sym.clone();
            let span = Span::of(ident);
            let is_unsteady = is_unsteady || scope.is_switch;
            self.out.bindings.push(Binding {
                name,
                kind,
                scope: scope.id,
                span,
                ready_at,
                is_unsteady,
                is_assigned: false,
                escapes_block: false,
                is_shorthand,
            });
        } else {
            self.out.bindings[id].is_unsteady = true;
            self.refer(ident, Role::Redeclaration, is_shorthand);
        }
    }

    /// In sloppy code, a plain function that a block has just declared is also a variable of the function around it.
    pub fn let_escape(&mut self, ident: &Ident) {
        let here = self.open.len() - 1;
        if self.is_strict || self.kind_at(here) != ScopeKind::Block {
            return;
        }
        let function = self.out.scopes[self.current()].function;
        for scope in self.open.iter().filter(|scope| scope.id >= function) {
            self.out.scopes[scope.id].is_dynamic = true;
        }
        let id = self.open[here].names[&ident.sym];
        self.open[here].escaping.push(id);
    }

    /// Passes on the functions that no other declaration in `scope`, which has just closed, holds back.
    fn pass_escaping(&mut self, scope: &mut OpenScope) {
        for id in scope.escaping.drain(..) {
            let other = scope.names.get(&self.out.bindings[id].name).filter(|other| **other != id);
            let outer = if self.out.scopes[scope.id].kind == ScopeKind::Block { self.open.last_mut() } else { None };
            match outer {
                None => self.out.bindings[id].escapes_block = true,
                Some(_) if other.is_some_and(|other| self.out.bindings[*other].kind != BindingKind::Parameter) => {}
                Some(parent) => parent.escaping.push(id),
            }
        }
    }

    fn declared_at(&self, depth: usize, ident: &Ident) -> Option<BindingKind> {
        self.open[depth].names.get(&ident.sym).map(|id| self.out.bindings[*id].kind)
    }

    fn clashes(&self, depth: usize, ident: &Ident, kind: BindingKind) -> bool {
        let scope = self.kind_at(depth);
        let is_strict = self.is_strict || self.is_module;
        let is_lexical = |kind| match kind {
            BindingKind::Lexical | BindingKind::Import => true,
            BindingKind::Function => {
                (scope == ScopeKind::Block && is_strict) || (scope == ScopeKind::TopLevel && self.is_module)
            }
            BindingKind::Parameter => is_strict || scope != ScopeKind::Function,
            BindingKind::Var | BindingKind::OwnName => false,
        };
        let hides_parameter =
            scope == ScopeKind::Body && self.declared_at(depth - 1, ident) == Some(BindingKind::Parameter);
        self.declared_at(depth, ident).is_some_and(|other| is_lexical(kind) || is_lexical(other))
            || (is_lexical(kind) && (hides_parameter || self.open[depth].hoisted.contains(&ident.sym)))
    }

    fn redeclared(&mut self, ident: &Ident) {
        let reason = tr!("`{name}` is declared twice", name = ident.sym);
        self.first_error.get_or_insert(Invalid { span: Span::of(ident), reason });
    }
}
