//! The top level of one script, as what could leave it: declarations, exports, and links to other scripts.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use crate::base::span::Span;
use crate::syntax::js::members::MemberRead;
use crate::syntax::js::scope::{BindingId, Reference};

#[derive(Default)]
pub struct Outline {
    pub statements: Vec<Statement>,
    /// In the order of the text.
    pub items: Vec<Item>,
    pub variables: FxHashMap<BindingId, Variable>,
    /// The uses of those, in the order of the text.
    pub references: Vec<Reference>,
    /// `None` if it does more with `exports` than give it names.
    pub exports: Option<Exports>,
    pub links: Vec<Link>,
    /// In the order of the text.
    pub accesses: Vec<Access>,
    /// Whether to load it does nothing but declare, export and load others.
    pub is_quiet: bool,
    /// Whether it is valid as a module. Then it has no `return` at its top level, and so runs to its end.
    pub runs_to_end: bool,
}

#[derive(Default)]
pub struct Exports {
    pub by_name: FxHashMap<Atom, Export>,
    /// Whether they are made by `export`.
    pub are_declared: bool,
    /// Whether the script says `__esModule`, so that a default import reads its `default`.
    pub are_marked: bool,
    /// The links of its `export *`.
    pub stars: Vec<usize>,
}

#[derive(Clone)]
pub enum Export {
    /// With no span, it cannot leave the script.
    Own { span: Option<Span>, is_constant: bool, ignores_receiver: bool },
    /// Another script's, by a link.
    Forward { link: usize, name: Atom },
}

pub struct Statement {
    pub span: Span,
    /// Where the comments before it begin.
    pub lead: u32,
    /// Its link, if it is an `import` or an `export … from`.
    pub link: Option<usize>,
    pub list: List,
    pub elements: Vec<Element>,
}

/// What commas set apart in a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    /// Declarators, or the one thing that the statement is.
    Plain,
    Expressions,
    /// Names in braces, which stand even with none.
    Braces,
}

pub struct Element {
    pub span: Span,
    pub owner: Owner,
}

/// What an element comes and goes with.
#[derive(Clone)]
pub enum Owner {
    Body,
    /// The item that holds this span.
    Item(Span),
    Link(usize),
    /// The name under which it exports another script's export.
    Forward(Atom),
}

/// A declaration, or an export of CommonJS, that would be the same if it ran later.
pub struct Item {
    pub span: Span,
    /// The name that it is exported by, if it is.
    pub name: Atom,
    /// Whether it uses what each file has for itself, such as `exports`.
    pub is_bound: bool,
    /// The imports that it reads as it is declared.
    pub captures: Vec<Span>,
}

pub struct Variable {
    /// Where it is declared.
    pub span: Span,
    pub name: Atom,
    pub is_constant: bool,
}

/// One `import`, `export … from` or `require`.
pub struct Link {
    pub request: usize,
    pub form: LinkForm,
    /// Of its statement, its declarator or its call.
    pub span: Span,
    /// Whether it is an element of a statement of the file, and does nothing but load and name.
    pub is_top_level: bool,
    pub names: Vec<LinkedName>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkForm {
    Import,
    Export,
    /// `name = require(…)`, or `{ a, b } = require(…)`.
    Declarator,
    /// A call of `require` in any other place.
    Call {
        starts_statement: bool,
    },
}

pub struct LinkedName {
    pub binding: BindingId,
    pub local: Atom,
    /// `None` for all the exports as one object.
    pub export: Option<Atom>,
    /// Of its specifier, or its property in a pattern.
    pub span: Span,
    pub is_in_braces: bool,
}

/// One use of what a link gives.
pub struct Access {
    pub link: usize,
    /// An index of the link's names. `None` if it is the call of `require` itself.
    pub name: Option<usize>,
    pub span: Span,
    pub member: Option<MemberRead>,
}

impl Outline {
    pub fn accesses_in(&self, span: Span) -> &[Access] {
        let from = |offset| self.accesses.partition_point(|access| access.span.start < offset);
        &self.accesses[from(span.start)..from(span.end)]
    }
}
