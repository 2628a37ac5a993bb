//! Which declaration each identifier means.

mod builder;
pub(super) mod early_errors;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, Ident, ObjectPatProp, Pat};

pub use walk::analyze;

use super::edit::Edits;
use crate::base::span::Span;

pub type ScopeId = usize;
pub type BindingId = usize;

pub const TOP_LEVEL: ScopeId = 0;

#[derive(Default)]
pub struct Scopes {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    /// In the order of the text.
    pub references: Vec<Reference>,
    /// Each `this` with the scope that supplies it, in the order of the text.
    pub this_uses: Vec<(Span, ScopeId)>,
    pub has_with: bool,
    pub first_decorator: Option<Span>,
    top_level: FxHashMap<Atom, BindingId>,
    /// Every identifier that begins with `$`, which is how vpt's own names begin.
    dollar_names: FxHashSet<Atom>,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub span: Span,
    pub parent: ScopeId,
    /// The nearest scope, this one included, whose code runs at a time of its own.
    pub function: ScopeId,
    /// The nearest scope, this one included, that supplies `this` and `arguments`.
    pub receiver: ScopeId,
    /// Whether a `with`, a direct `eval` or a sloppy function in a block makes its names mean what no analysis sees.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    TopLevel,
    /// The parameters of a function or method. Also a field's initialiser and a static block.
    Function,
    Arrow,
    /// The statements of a function, where its `var`s live.
    Body,
    Block,
}

pub struct Binding {
    pub name: Atom,
    pub kind: BindingKind,
    pub scope: ScopeId,
    /// The identifier in its first declaration.
    pub span: Span,
    /// Where its declaration has given it a value.
    pub ready_at: u32,
    /// Whether declarations may give it a value more than once, as in a loop, or not on every path.
    pub is_unsteady: bool,
    /// Whether anything but a declaration writes to it.
    pub is_assigned: bool,
    /// Whether it is a function in a block that sloppy code also sees outside all blocks.
    pub escapes_block: bool,
    pub is_shorthand: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingKind {
    Var,
    Function,
    /// `let`, `const`, `using` or `class`: it has a dead zone.
    Lexical,
    Parameter,
    Import,
    /// The name that a function or class has inside itself.
    OwnName,
}

#[derive(Clone)]
pub struct Reference {
    pub name: Atom,
    pub span: Span,
    pub scope: ScopeId,
    /// `None` for a global, and for `arguments`.
    pub binding: Option<BindingId>,
    pub role: Role,
    pub is_shorthand: bool,
    pub starts_statement: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Callee,
    Typeof,
    /// `names` is an anonymous function that takes its name from this identifier.
    Write {
        names: Option<Span>,
    },
    /// In an `export { … }` list.
    Export,
    /// A second `var` or function declaration of a name.
    Redeclaration,
}

impl Reference {
    pub fn is_write(&self) -> bool {
        matches!(self.role, Role::Write { .. })
    }

    /// Makes this reference use `expression` instead, which is a member access or is in parentheses.
    pub fn redirect(&self, edits: &mut Edits, expression: &str) {
        let is_member = !expression.starts_with('(');
        let mut text = match self.role {
            // A call of a plain name has no receiver.
            Role::Callee if is_member => format!("(0,{expression})"),
            _ => expression.to_owned(),
        };
        if self.is_shorthand {
            let key = if self.name == "__proto__" { "[\"__proto__\"]" } else { &self.name };
            text = format!("{key}:{text}");
        } else if self.starts_statement && text.starts_with('(') {
            // The line above may lack its semicolon.
            text = format!("0,{text}");
        }
        edits.replace(self.span, text);
        if let Role::Write { names: Some(function) } = self.role {
            edits.name_function(function, &self.name);
        }
    }
}

impl Scopes {
    pub fn top_level(&self, name: &Atom) -> Option<BindingId> {
        self.top_level.get(name).copied()
    }

    /// Whether `reference` can only run as part of the file's top-level code.
    pub fn runs_at_top_level(&self, reference: &Reference) -> bool {
        self.scopes[reference.scope].function == TOP_LEVEL
    }

    pub fn reference_at(&self, span: Span) -> Option<&Reference> {
        self.references
            .binary_search_by_key(&span.start, |reference| reference.span.start)
            .ok()
            .map(|index| &self.references[index])
    }

    pub fn references_in(&self, span: Span) -> &[Reference] {
        let from = |offset| self.references.partition_point(|reference| reference.span.start < offset);
        &self.references[from(span.start)..from(span.end)]
    }

    pub fn this_uses_in(&self, span: Span) -> &[(Span, ScopeId)] {
        let from = |offset| self.this_uses.partition_point(|(this, _)| this.start < offset);
        &self.this_uses[from(span.start)..from(span.end)]
    }

    /// Whether it keeps the first value that it is given. Needs all names to have been resolved.
    pub fn is_constant(&self, binding: &Binding) -> bool {
        !binding.is_assigned
            && !binding.is_unsteady
            && binding.kind != BindingKind::Import
            && !self.scopes[binding.scope].is_dynamic
    }

    /// The names of all its variables and globals. Needs all names to have been resolved.
    pub fn used_names(&self) -> FxHashSet<&str> {
        let globals = self.references.iter().filter(|reference| reference.binding.is_none());
        let globals = globals.map(|reference| reference.name.as_str());
        self.bindings.iter().map(|binding| binding.name.as_str()).chain(globals).collect()
    }

    /// Names that the file does not use, the shortest first. Needs all names to have been resolved.
    /// Each begins or ends with `$` or `_`, so none is a keyword, a global, or a name in the code that vpt inlines.
    pub fn unused_names(&self) -> impl Iterator<Item = String> {
        const DIGITS: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
        let used = self.used_names();
        let spell = |number: usize| -> String {
            let places = std::iter::successors(number.checked_sub(1), |rest| (rest / DIGITS.len()).checked_sub(1));
            places.map(|rest| char::from(DIGITS[rest % DIGITS.len()])).collect()
        };
        let marked = (0..).map(spell).flat_map(|word| {
            let can_lead = word.starts_with(char::is_alphabetic);
            [format!("_{word}"), format!("${word}"), format!("{word}_"), format!("{word}$")]
                .into_iter()
                .take(if can_lead { 4 } else { 2 })
        });
        // The object of a `with` may have any short name.
        marked
            .map(|name| if self.has_with { format!("$vpt{name}") } else { name })
            .filter(move |name| !used.contains(name.as_str()))
    }

    /// A short beginning for generated names, which no identifier in the file shares.
    pub fn unused_prefix(&self) -> String {
        let characters = || ('v'..='z').chain('0'..='9').chain('A'..='Z').chain('a'..'v');
        let short = characters().map(|character| format!("${character}"));
        let mut candidates = short.chain((0..).map(|number| format!("$v{number}_")));
        candidates
            .find(|prefix| !self.dollar_names.iter().any(|name| name.starts_with(prefix)))
            .expect("there is no last prefix")
    }
}

/// Calls `found` with each name that `declaration` binds.
pub fn bound_names(declaration: &Decl, found: &mut impl FnMut(&Ident)) {
    match declaration {
        Decl::Class(class) => found(&class.ident),
        Decl::Fn(function) => found(&function.ident),
        Decl::Var(variables) => variables.decls.iter().for_each(|declarator| pattern_names(&declarator.name, found)),
        Decl::Using(resources) => resources.decls.iter().for_each(|declarator| pattern_names(&declarator.name, found)),
        _ => {}
    }
}

pub fn pattern_names(pattern: &Pat, found: &mut impl FnMut(&Ident)) {
    match pattern {
        Pat::Ident(name) => found(&name.id),
        Pat::Array(array) => array.elems.iter().flatten().for_each(|element| pattern_names(element, found)),
        Pat::Rest(rest) => pattern_names(&rest.arg, found),
        Pat::Assign(default) => pattern_names(&default.left, found),
        Pat::Object(object) => {
            for property in &object.props {
                match property {
                    ObjectPatProp::KeyValue(pair) => pattern_names(&pair.value, found),
                    ObjectPatProp::Assign(shorthand) => found(&shorthand.key.id),
                    ObjectPatProp::Rest(rest) => pattern_names(&rest.arg, found),
                }
            }
        }
        Pat::Expr(_) | Pat::Invalid(_) => {}
    }
}
