//! What a script adds to webpack's registry, and what it takes from there.

mod requires;
mod shape;

use swc_atoms::Atom;

use self::requires::Requires;
pub use self::shape::{Chunk, Entry, Factory, Registry, id_of};
use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::{Reference, Role, TOP_LEVEL};

/// Under this name, uni-app's pages leave webpack's `require` on `wx`.
const LENT_REQUIRE: &str = "__webpack_require_UNI_MP_PLUGIN__";

/// What the name of a list of chunks begins with, unless the user has chosen one.
const LIST_NAMES: [&str; 2] = ["webpackJsonp", "webpackChunk"];

#[derive(Default)]
pub struct WebpackFacts {
    /// The name of the list that its chunks are pushed onto, or that it mentions.
    pub list: Option<Atom>,
    /// The expression for that list, if any other file could evaluate it too.
    pub list_code: Option<Span>,
    /// In the order of the text.
    pub modules: Vec<Module>,
    /// The IDs that code outside its modules may require.
    pub started: Vec<Atom>,
    /// Whether it is webpack's runtime, with a table of its own, and exports the list.
    pub exports_list: bool,
    /// Whether the code around its modules is strict by a directive.
    pub is_strict: bool,
    /// The first place where it may get at a module that vpt cannot name.
    pub doubt: Option<Span>,
    /// What it sets as the beginning of each asset's URL. `None` for what is computed.
    pub public_paths: Vec<Option<Atom>>,
}

pub struct Module {
    pub id: Atom,
    /// With its key, if it has one.
    pub span: Span,
    /// Whether it is an element of an array, so that its position is its ID.
    pub is_element: bool,
    /// The IDs that it may require.
    pub needs: Vec<Atom>,
    /// Whether it uses a variable of the file around it.
    pub is_bound: bool,
}

pub fn scan(parsed: &Parsed, text: &str) -> WebpackFacts {
    let registry = Registry::of(&parsed.module);
    let has = |word: &&str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if registry.chunks.is_empty() && !LIST_NAMES.iter().chain([&LENT_REQUIRE]).any(has) {
        return WebpackFacts::default();
    }
    let Requires { needs, started, list, doubt, public_paths } = Requires::find(parsed, &registry);
    let module = |(entry, needs): (&Entry<'_>, Vec<Atom>)| Module {
        id: entry.id.clone(),
        span: entry.span,
        is_element: entry.is_element,
        needs,
        is_bound: is_bound(parsed, entry.span),
    };
    let first = registry.chunks.first();
    let other_list = registry.chunks.iter().find(|chunk| first.is_some_and(|first| first.list != chunk.list));
    WebpackFacts {
        list,
        list_code: first.map(|chunk| chunk.list_code).filter(|code| !is_bound(parsed, *code)),
        modules: registry.modules.iter().zip(needs).map(module).collect(),
        started,
        exports_list: registry.exports_list,
        is_strict: registry.is_strict,
        doubt: doubt.or(other_list.map(|chunk| chunk.list_code)),
        public_paths,
    }
}

/// Whether the code at `span` would mean something else in another file.
fn is_bound(Parsed { scopes, .. }: &Parsed, span: Span) -> bool {
    let is_outside = |scope: usize| scope == TOP_LEVEL || !span.contains(scopes.scopes[scope].span);
    let is_from_outside = |reference: &Reference| match reference.binding {
        Some(binding) => !span.contains(scopes.bindings[binding].span),
        None if reference.name == "arguments" => is_outside(scopes.scopes[reference.scope].receiver),
        // A library that only tests for these finds the same in any file.
        None => matches!(reference.name.as_str(), "module" | "exports") && reference.role != Role::Typeof,
    };
    scopes.references_in(span).iter().any(is_from_outside)
        || scopes.this_uses_in(span).iter().any(|(_, supplier)| is_outside(*supplier))
}
