//! Reads one script and keeps what the rest of `place` needs to know. The syntax tree ends here.

mod declarations;
mod json;
mod members;
mod sites;
mod vite;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Module, ModuleItem};

pub use self::json::scan_json;
pub use self::members::Member;
use crate::base::diagnostic::Diagnostic;
use crate::base::span::Span;
use crate::syntax::js;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::lower::{Lowering, Target};
use crate::syntax::js::parse::{Parsed, parse};
use crate::syntax::js::scope::{BindingId, Reference, Role, TOP_LEVEL};

const REGISTRARS: [&str; 3] = ["App", "Page", "Component"];

/// A string in the recorder that `vpt hotcode slot` and `debug` add to a chunk.
const RECORDER_SIGN: &str = "vpt-hotcode-recorder";

/// Names that the host or a loader supplies, and that a module must not see.
const HIDDEN: [&str; 3] = ["module", "exports", "define"];

#[derive(Default)]
pub struct Facts {
    pub form: Form,
    /// Begins each name that vpt adds to this file.
    pub prefix: String,
    pub requests: Vec<Request>,
    pub imports: Vec<Import>,
    pub members: Vec<Member>,
    /// The variables that it exports. A variable's index here is its slot.
    pub locals: Vec<Local>,
    pub exports: IndexMap<Atom, Export>,
    /// The requests of its `export *`.
    pub stars: Vec<usize>,
    /// The part of becoming a capsule that needs no knowledge of other files.
    pub edits: Edits,
    pub lowering: Lowering,
    /// Where code can be added to a script without cancelling its directives.
    pub code_start: u32,
    pub top_level_await: Option<Span>,
    pub has_computed_import: bool,
    pub has_import_options: bool,
    pub has_deferred_import: bool,
    /// For each `import()` of an expression as JSON, the text that it is known to begin with.
    pub json_prefixes: Vec<String>,
    pub uses_meta: bool,
    /// Whether its default export is a function declaration with no name.
    pub has_anonymous_default: bool,
    pub hidden_names: Vec<&'static str>,
    pub registrations: Vec<Registration>,
    pub mentions_registrar: bool,
    pub is_instrumented: bool,
    /// Uses of the host's `require` whose argument is not known.
    pub loose_requires: Vec<Reference>,
    /// For each call among those, the text that its argument is known to begin with.
    pub require_prefixes: Vec<String>,
}

/// What the text itself says about the kind of module it is.
#[derive(Default)]
pub enum Form {
    Esm,
    /// It has `import` or `export`, and also fills `module.exports`.
    Mixed {
        is_strict: bool,
    },
    CommonJs,
    /// Nothing tells. How it is reached decides.
    #[default]
    Plain,
    /// Like `Plain`, but it leans on sloppy mode. With the reason if it is not even a valid module.
    Sloppy(Option<Diagnostic>),
}

pub struct Request {
    pub specifier: String,
    pub span: Span,
    pub kind: RequestKind,
    /// Whether it is written `import defer` or `import.defer()`.
    pub is_deferred: bool,
    pub is_json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    Static,
    Dynamic { has_options: bool },
    Require,
    RequireAsync,
}

/// A name that is imported, whether to be used or to be exported again.
pub struct Import {
    pub request: usize,
    /// `None` for the namespace.
    pub name: Option<Atom>,
    pub span: Span,
    pub uses: Vec<Use>,
}

pub struct Use {
    pub reference: Reference,
    /// Inside a top-level function declaration, which can be called before the module runs.
    pub is_hoisted: bool,
}

pub struct Local {
    pub name: Atom,
    pub is_hoisted_function: bool,
    /// Whether it always holds a function that has no use for `this`.
    pub ignores_receiver: bool,
    /// The writes that may happen after the module has run.
    pub late_writes: Vec<Reference>,
}

#[derive(Clone, Copy)]
pub enum Export {
    Local(usize),
    Import(usize),
}

/// A call of the host's App, Page or Component.
pub struct Registration {
    pub reference: Reference,
    /// Whether it runs with the module, as opposed to in a function that others call.
    pub is_immediate: bool,
}

pub fn scan(file: &str, text: &str, target: Target) -> Result<Facts, Diagnostic> {
    let parsed = parse(file, text, interest)?;
    let mut facts = Facts { prefix: parsed.scopes.unused_prefix(), ..Facts::default() };
    let bindings = declarations::scan(&mut facts, &parsed, file, text)?;
    let sites = sites::scan(&mut facts, &parsed, file, text)?;
    sort_references(&mut facts, &parsed, &bindings, &sites);
    facts.members = members::scan(&facts, &parsed.module);
    facts.lowering = Lowering::find(&parsed, file, text, &facts.prefix, target)?;
    facts.code_start = js::code_start(&parsed.module, text);
    facts.form = form(&facts, parsed);
    facts.is_instrumented = text.contains(RECORDER_SIGN);
    facts.mentions_registrar = text.contains("Page") || text.contains("Component");
    Ok(facts)
}

/// In a module, only imports, exports and a few globals matter.
fn interest(module: &Module) -> Option<FxHashSet<Atom>> {
    let mut names = declarations::module_level_names(module)?;
    names.extend(REGISTRARS.into_iter().chain(HIDDEN).chain(["require", "arguments"]).map(Atom::from));
    Some(names)
}

fn sort_references(
    facts: &mut Facts,
    Parsed { scopes, .. }: &Parsed,
    bindings: &declarations::Bindings,
    sites: &sites::Sites,
) {
    let slots: FxHashMap<BindingId, usize> = facts
        .locals
        .iter()
        .enumerate()
        .filter_map(|(slot, local)| Some((scopes.top_level(&local.name)?, slot)))
        .collect();
    for reference in scopes.references.iter().filter(|reference| reference.role != Role::Export) {
        let name = reference.name.as_str();
        if let Some(binding) = reference.binding {
            if let Some(import) = bindings.imports.get(&binding) {
                facts.imports[*import]
                    .uses
                    .push(Use { reference: reference.clone(), is_hoisted: bindings.is_hoisted(reference.span) });
            } else if let Some(slot) =
                slots.get(&binding).filter(|_| reference.is_write() && !scopes.runs_at_top_level(reference))
            {
                facts.locals[*slot].late_writes.push(reference.clone());
            }
        } else if let Some(hidden) =
            HIDDEN.into_iter().find(|hidden| *hidden == name && !facts.hidden_names.contains(hidden))
        {
            facts.hidden_names.push(hidden);
        } else if REGISTRARS.contains(&name) && reference.role == Role::Callee {
            facts.registrations.push(Registration {
                reference: reference.clone(),
                is_immediate: sites.immediate_calls.contains(&reference.span),
            });
        } else if name == "require" && matches!(reference.role, Role::Read | Role::Callee) {
            match sites.requires.get(&reference.span) {
                Some(sites::RequireCall::Literal { specifier, span, kind }) => {
                    facts.requests.push(Request {
                        specifier: specifier.clone(),
                        span: *span,
                        kind: *kind,
                        is_deferred: false,
                        is_json: false,
                    });
                }
                other => {
                    facts.loose_requires.push(reference.clone());
                    facts.require_prefixes.extend(other.and_then(sites::RequireCall::prefix));
                }
            }
        } else if name == "arguments" && scopes.scopes[reference.scope].receiver == TOP_LEVEL {
            // A module has no `arguments`, but the function that it becomes would.
            reference.redirect(&mut facts.edits, &format!("{}arguments", facts.prefix));
        }
    }
}

fn form(facts: &Facts, parsed: Parsed) -> Form {
    let free = || parsed.scopes.references.iter().filter(|reference| reference.binding.is_none());
    let exports = || {
        free().filter(|reference| {
            matches!(reference.name.as_str(), "module" | "exports") && reference.role != Role::Typeof
        })
    };
    let is_strict = parsed.module_error.is_none();
    if parsed.has_module_syntax() || facts.uses_meta || facts.top_level_await.is_some() {
        // Leftovers of UMD only test for `exports`. A file that means it assigns to it at the top level.
        let assignments =
            parsed.module.body.iter().filter_map(ModuleItem::as_stmt).filter_map(|statement| statement.as_expr());
        let starts: FxHashSet<_> = assignments
            .filter(|statement| statement.expr.is_assign())
            .map(|statement| Span::of(statement).start)
            .collect();
        let is_mixed =
            exports().any(|reference| reference.role == Role::Read && starts.contains(&reference.span.start));
        return if is_mixed { Form::Mixed { is_strict } } else { Form::Esm };
    }
    let uses_require = free().any(|reference| reference.name == "require" && reference.role != Role::Typeof);
    let is_commonjs = exports().next().is_some();
    if facts.has_dynamic_import() && (is_commonjs || (uses_require && !is_strict)) {
        Form::Mixed { is_strict: false }
    } else if facts.has_dynamic_import() && is_strict {
        Form::Esm
    } else if is_commonjs || uses_require {
        Form::CommonJs
    } else if !is_strict
        || parsed.scopes.scopes.iter().any(|scope| scope.is_dynamic)
        || free().any(Reference::is_write)
        || parsed.scopes.this_uses.iter().any(|(_, scope)| *scope == TOP_LEVEL)
    {
        Form::Sloppy(parsed.module_error)
    } else {
        Form::Plain
    }
}

impl Facts {
    /// Such a chunk is a table of modules for webpack's or Rspack's own loader.
    pub fn is_webpack_chunk(&self) -> bool {
        self.exports.keys().any(|name| name.starts_with("__webpack_") || name.starts_with("__rspack_"))
    }

    pub fn has_dynamic_import(&self) -> bool {
        self.has_computed_import
            || self.requests.iter().any(|request| matches!(request.kind, RequestKind::Dynamic { .. }))
    }
}
