//! From the text of a script to its facts.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Module, ModuleItem};

use super::facts::{Certainty, Facts, Form, REGISTRARS, Registration, Request, RequestKind, Strictness, Use};
use super::{components, declarations, loads, loosen, members, threads, webpack};
use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::base::span::Span;
use crate::input::marks::{RECORDER_SIGN, SPLIT_SIGN};
use crate::syntax::js::lower::{Edition, Lowering};
use crate::syntax::js::parse::{ALL_NAMES, Parsed, parse};
use crate::syntax::js::scope::{BindingId, Reference, Role, TOP_LEVEL};
use crate::syntax::js::{self, es5, paths, typescript};

/// Names that the host or a loader supplies, and that a module must not see.
const HIDDEN: [&str; 3] = ["module", "exports", "define"];

/// The comment in which the tools list what an npm bundle requires from outside itself.
const OUTSIDE_DEPENDENCIES: &str = "//miniprogram-npm-outsideDeps=";

/// The option of `requirePlugin` with which an engine's plugin, such as Unity's, may load the game's scripts.
const LENDS_SCRIPTS: &str = "enableRequireHostModule";

/// How a script is to be read.
#[derive(Clone, Copy, Default, Hash)]
pub struct Dialect {
    pub target: Edition,
    /// Whether a pass has made it, and so has taken the types off already.
    pub is_derived: bool,
    /// Whether it was written for the tools' transpiler, which forgives more than the language does.
    pub is_transpiled: bool,
    /// Whether the transpiler is told not to make it strict.
    pub is_sloppy: bool,
    pub handover: Handover,
    /// Whether a path in it could name anything of the app's.
    pub finds_paths: bool,
}

/// When a script is left to the tools to transpile.
#[derive(Clone, Copy, Default, Hash)]
pub enum Handover {
    #[default]
    Never,
    /// If only they can compile it.
    IfNeeded,
    /// If they would change what it does.
    IfAffected,
    /// If they can read it.
    Always,
}

pub fn scan_script(file: &str, text: &str, dialect: Dialect) -> Result<Facts, Diagnostic> {
    let is_sloppy = dialect.is_sloppy || js::sloppy_comment_end(text).is_some();
    let dialect = Dialect { is_sloppy, ..dialect };
    let has_types = !path::is_script(file) && !dialect.is_derived;
    let stripped = has_types.then(|| typescript::strip_types(file, text)).transpose()?;
    let facts = scan_javascript(file, stripped.as_ref().map_or(text, |stripped| &stripped.text), dialect)?;
    Ok(Facts { stripped, ..facts })
}

fn scan_javascript(file: &str, text: &str, dialect: Dialect) -> Result<Facts, Diagnostic> {
    let parsed = parse(file, text, if dialect.is_transpiled { ALL_NAMES } else { interest })?;
    let mut facts = Facts { prefix: parsed.scopes.unused_prefix(), ..Facts::default() };
    let bindings = declarations::scan(&mut facts, &parsed, file, text, dialect.is_transpiled)?;
    let loads = loads::scan(&mut facts, &parsed, file, text)?;
    sort_references(&mut facts, &parsed, &bindings, &loads, dialect);
    if let Some(listed) = listed_requests(text) {
        facts.requests.extend(listed);
        facts.loads.lists_its_requires = true;
    }
    facts.module.members = members::scan(&facts, &parsed.module);
    facts.code_start = js::code_start(&parsed.module, text);
    facts.has_dynamic_scope = parsed.scopes.scopes.iter().any(|scope| scope.is_dynamic);
    facts.maker.uses_tools_runtime = dialect.is_transpiled && uses_tools_runtime(&facts, &parsed);
    if dialect.finds_paths {
        facts.paths = paths::in_script(&parsed.module);
    }
    facts.components = components::scan(&parsed.module, text);
    facts.webpack = webpack::scan(&parsed, text);
    facts.maker.first_decorator = parsed.scopes.first_decorator;
    facts.strictness = strictness(&parsed, dialect);
    facts.directives = threads::directives(&parsed.module);
    let is_declared = |name: &&str| parsed.scopes.top_level(&Atom::from(*name)).is_some();
    facts.shadows_commonjs = ["require", "module", "exports", "Object"].iter().any(is_declared);
    facts.fills_exports = fills_exports(&parsed.module);
    facts.maker.is_left_to_tools = is_left_to_tools(&facts, &parsed, dialect);
    facts.lowering = match facts.maker.is_left_to_tools {
        true => Lowering::find_beyond_tools(&parsed, text, &facts.prefix),
        false => Lowering::find(&parsed, text, &facts.prefix, dialect.target),
    };
    if dialect.is_transpiled {
        facts.loosening = loosen::edits(&facts, &parsed);
    }
    facts.form = form(&facts, parsed, dialect);
    facts.loads.lends_scripts_at = memchr::memmem::find(text.as_bytes(), LENDS_SCRIPTS.as_bytes())
        .map(|at| Span::between(at, at + LENDS_SCRIPTS.len()));
    facts.maker.is_instrumented = text.contains(RECORDER_SIGN);
    facts.maker.is_split_runtime = text.starts_with(SPLIT_SIGN);
    facts.registration.is_mentioned = text.contains("Page") || text.contains("Component");
    Ok(facts)
}

fn fills_exports(module: &Module) -> bool {
    let statements = module.body.iter().filter_map(|item| Some(&item.as_stmt()?.as_expr()?.expr));
    let steps = statements.flat_map(|expr| js::steps(expr));
    let mut owners = steps.filter_map(|step| Some(&*step.as_assign()?.left.as_simple()?.as_member()?.obj));
    let is_word = |owner: &Expr| owner.is_ident_ref_to("exports") || owner.is_ident_ref_to("module");
    owners.any(|owner| is_word(owner.as_member().map_or(owner, |inner| &inner.obj)))
}

fn strictness(parsed: &Parsed, dialect: Dialect) -> Strictness {
    if js::is_strict(parsed.module.body.iter().map_while(ModuleItem::as_stmt)) {
        Strictness::Declared
    } else if parsed.module_error.is_some() {
        Strictness::Sloppy
    } else if !dialect.is_transpiled {
        Strictness::Possible
    } else if dialect.is_sloppy {
        Strictness::Sloppy
    } else {
        Strictness::Transpiled
    }
}

fn is_left_to_tools(facts: &Facts, parsed: &Parsed, dialect: Dialect) -> bool {
    // The transpiler renames a variable that hides one of CommonJS's, and reads only what is valid in a module.
    let is_affected = || parsed.module_error.is_none() && (facts.shadows_commonjs || es5::is_exceeded(&parsed.module));
    match dialect.handover {
        Handover::Never => false,
        Handover::IfNeeded => facts.needs_tools(),
        Handover::IfAffected => facts.needs_tools() || is_affected(),
        Handover::Always => facts.needs_tools() || parsed.module_error.is_none(),
    }
}

fn listed_requests(text: &str) -> Option<impl Iterator<Item = Request>> {
    let list = text.lines().rev().take(8).find_map(|line| line.strip_prefix(OUTSIDE_DEPENDENCIES))?;
    let specifiers: Vec<String> = serde_json::from_str(list).ok()?;
    Some(specifiers.into_iter().map(|specifier| Request {
        specifier,
        span: Span::at(0),
        callee: None,
        kind: RequestKind::Require,
        is_deferred: false,
        is_json: false,
        certainty: Certainty::Listed,
    }))
}

fn uses_tools_runtime(facts: &Facts, Parsed { scopes, .. }: &Parsed) -> bool {
    let uses = || scopes.references.iter().filter(|used| used.binding.is_none() && used.name == "regeneratorRuntime");
    facts.requests.iter().any(|request| request.specifier.starts_with("@babel/runtime/"))
        || (uses().any(|used| used.role == Role::Read) && !uses().any(Reference::is_write))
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
    loads: &loads::Calls,
    dialect: Dialect,
) {
    let slots: FxHashMap<BindingId, usize> = facts
        .module
        .locals
        .iter()
        .enumerate()
        .filter_map(|(slot, local)| Some((scopes.top_level(&local.name)?, slot)))
        .collect();
    for reference in scopes.references.iter().filter(|reference| reference.role != Role::Export) {
        let name = reference.name.as_str();
        if let Some(binding) = reference.binding {
            if let Some(import) = bindings.imports.get(&binding) {
                facts.module.imports[*import]
                    .uses
                    .push(Use { reference: reference.clone(), is_hoisted: bindings.is_hoisted(reference.span) });
            } else if let Some(slot) = slots.get(&binding) {
                let local = &mut facts.module.locals[*slot];
                if reference.role == Role::Redeclaration {
                    local.declared_until.push(bindings.end_of_statement(reference.span));
                } else if reference.is_write() && (dialect.is_transpiled || !scopes.runs_at_top_level(reference)) {
                    local.late_writes.push(reference.clone());
                }
            }
        } else if let Some(hidden) =
            HIDDEN.into_iter().find(|hidden| *hidden == name && !facts.hidden_names.contains(hidden))
        {
            facts.hidden_names.push(hidden);
        } else if REGISTRARS.contains(&name) && reference.role == Role::Callee {
            facts.registration.calls.push(Registration {
                reference: reference.clone(),
                is_immediate: loads.immediate_calls.contains(&reference.span),
            });
        } else if name == "Component" && reference.role != Role::Typeof {
            facts.registration.hidden_at.get_or_insert(reference.span);
        } else if name == "require" && matches!(reference.role, Role::Read | Role::Callee) {
            match loads.requires.get(&reference.span) {
                Some(loads::RequireCall::Literal { specifier, span, kind, certainty }) => {
                    facts.requests.push(Request {
                        specifier: specifier.clone(),
                        span: *span,
                        callee: Some(reference.span),
                        kind: *kind,
                        is_deferred: false,
                        is_json: false,
                        certainty: *certainty,
                    });
                }
                other => {
                    facts.loads.loose_requires.push(reference.clone());
                    facts.loads.require_prefixes.extend(other.and_then(loads::RequireCall::prefix));
                }
            }
        } else if name == "arguments" && scopes.scopes[reference.scope].receiver == TOP_LEVEL {
            // A module has no `arguments`, but the function that it becomes would.
            reference.redirect(&mut facts.edits, &format!("{}arguments", facts.prefix));
        }
    }
}

fn form(facts: &Facts, parsed: Parsed, dialect: Dialect) -> Form {
    let free = || parsed.scopes.references.iter().filter(|reference| reference.binding.is_none());
    let exports = || {
        free().filter(|reference| {
            matches!(reference.name.as_str(), "module" | "exports") && reference.role != Role::Typeof
        })
    };
    let is_strict = parsed.module_error.is_none();
    if parsed.has_module_syntax() || facts.module.uses_meta || facts.module.top_level_await.is_some() {
        // Leftovers of UMD only test for `exports`. A file that means it assigns to it at the top level.
        let assignments =
            parsed.module.body.iter().filter_map(ModuleItem::as_stmt).filter_map(|statement| statement.as_expr());
        let starts: FxHashSet<_> = assignments
            .filter(|statement| statement.expr.is_assign())
            .map(|statement| Span::of(statement).start)
            .collect();
        // After the tools' transpiler both names are there, so any use of them works.
        let means_it = |reference: &Reference| dialect.is_transpiled || starts.contains(&reference.span.start);
        let is_mixed = exports().any(|reference| reference.role == Role::Read && means_it(reference));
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
        || facts.has_dynamic_scope
        || free().any(Reference::is_write)
        || parsed.scopes.this_uses.iter().any(|(_, scope)| *scope == TOP_LEVEL)
    {
        Form::Sloppy(parsed.module_error)
    } else {
        Form::Plain
    }
}
