//! Reads `import` and `export` declarations, and edits them away.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;

use super::facts::{Certainty, Export, Facts, Import, Local, Request, RequestKind};
use super::json::asks_for_json;
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::{Binding, BindingId, BindingKind, Scopes, bound_names};
use crate::syntax::js::{declares_function, is_anonymous_function, licences_in, next_token};

#[derive(Default)]
pub struct Bindings {
    /// The index in `Facts::imports` of each imported variable.
    pub imports: FxHashMap<BindingId, usize>,
    /// The top-level function declarations, in order.
    functions: Vec<Span>,
    /// Where each top-level statement ends.
    statement_ends: Vec<u32>,
}

impl Bindings {
    /// Where the top-level statement that holds `span` ends.
    pub fn end_of_statement(&self, span: Span) -> u32 {
        self.statement_ends[self.statement_ends.partition_point(|end| *end < span.end)]
    }

    pub fn is_hoisted(&self, span: Span) -> bool {
        self.functions
            .get(self.functions.partition_point(|function| function.end < span.end))
            .is_some_and(|function| function.contains(span))
    }
}

/// The variables that a module imports or exports. `None` if it has no such declarations at all.
pub fn module_level_names(module: &Module) -> Option<FxHashSet<Atom>> {
    let mut names = None;
    for declaration in module.body.iter().filter_map(ModuleItem::as_module_decl) {
        let names = names.get_or_insert_with(FxHashSet::default);
        match declaration {
            ModuleDecl::Import(import) => {
                names.extend(import.specifiers.iter().map(|specifier| specifier.local().sym.clone()))
            }
            ModuleDecl::ExportDecl(export) => bound_names(&export.decl, &mut |name| _ = names.insert(name.sym.clone())),
            ModuleDecl::ExportNamed(export) => {
                names.extend(
                    export
                        .specifiers
                        .iter()
                        .filter_map(|specifier| Some(specifier.as_named()?.orig.atom().into_owned())),
                );
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                names.extend(default_name(&export.decl).map(|name| name.sym.clone()))
            }
            _ => {}
        }
    }
    names
}

fn declared_functions(module: &Module) -> FxHashMap<Atom, Span> {
    let mut functions = FxHashMap::default();
    for item in &module.body {
        match item.as_stmt().and_then(Stmt::as_decl).or_else(|| Some(&item.as_module_decl()?.as_export_decl()?.decl)) {
            Some(Decl::Fn(function)) => functions.extend([(function.ident.sym.clone(), Span::of(function))]),
            Some(Decl::Var(variables)) => functions.extend(variables.decls.iter().filter_map(|declarator| {
                let value = declarator.init.as_ref().filter(|value| value.is_arrow() || value.is_fn_expr())?;
                Some((declarator.name.as_ident()?.sym.clone(), Span::of(value)))
            })),
            _ => {}
        }
    }
    functions
}

fn default_name(declaration: &DefaultDecl) -> Option<&Ident> {
    match declaration {
        DefaultDecl::Fn(function) => function.ident.as_ref(),
        DefaultDecl::Class(class) => class.ident.as_ref(),
        DefaultDecl::TsInterfaceDecl(_) => None,
    }
}

pub fn scan(
    facts: &mut Facts,
    Parsed { module, scopes, .. }: &Parsed,
    file: &str,
    text: &str,
    is_transpiled: bool,
) -> Result<Bindings, Diagnostic> {
    let mut scanner = Scanner {
        facts,
        scopes,
        file,
        text,
        is_transpiled,
        default_statement: Span::at(0),
        bindings: Bindings::default(),
        slots: FxHashMap::default(),
        functions: declared_functions(module),
        exported: Vec::new(),
    };
    if module.shebang.is_some() {
        scanner.facts.edits.replace(Span::new(0, 2), "//");
    }
    for item in &module.body {
        if let Some(declaration) = item.as_module_decl() {
            scanner.declaration(declaration)?;
        }
        scanner.bindings.statement_ends.push(Span::of(item).end);
        if declares_function(item) {
            scanner.bindings.functions.push(Span::of(item));
        }
    }
    // An export may name an import that comes after it.
    for (name, local) in std::mem::take(&mut scanner.exported) {
        scanner.export_variable(name, local);
    }
    Ok(scanner.bindings)
}

struct Scanner<'a> {
    facts: &'a mut Facts,
    scopes: &'a Scopes,
    file: &'a str,
    text: &'a str,
    is_transpiled: bool,
    /// The `export default` that has been met.
    default_statement: Span,
    bindings: Bindings,
    slots: FxHashMap<Atom, usize>,
    /// The function that each top-level name is declared with, if any.
    functions: FxHashMap<Atom, Span>,
    /// Each exported name with its variable.
    exported: Vec<(Atom, Atom)>,
}

impl Scanner<'_> {
    fn declaration(&mut self, declaration: &ModuleDecl) -> Result<(), Diagnostic> {
        let span = Span::of(declaration);
        match declaration {
            ModuleDecl::Import(import) => self.import(import)?,
            ModuleDecl::ExportNamed(export) => self.export_list(export)?,
            ModuleDecl::ExportAll(export) => {
                let request = self.request(&export.src, export.with.as_deref())?;
                self.facts.module.stars.push(request);
            }
            ModuleDecl::ExportDecl(export) => {
                bound_names(&export.decl, &mut |name| self.exported.push((name.sym.clone(), name.sym.clone())));
                let start = self.keywords_start(span, export.decl.as_class().map(|it| &*it.class));
                self.facts.edits.replace(Span::new(start, start + "export".len() as u32), "");
                return Ok(());
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                self.export_default_value(span, Span::of(&export.expr), is_anonymous_function(&export.expr));
                return Ok(());
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                self.export_default_declaration(span, &export.decl);
                return Ok(());
            }
            _ => {}
        }
        // The statement before it may have relied on it for its semicolon.
        let separator = if span.start == 0 { "" } else { ";" };
        let kept: String = licences_in(span.text(self.text)).collect();
        self.facts.edits.replace(span, format!("{separator}{kept}"));
        Ok(())
    }

    /// Where the word `export` of `statement` is. The decorators of a class may come before it.
    fn keywords_start(&self, statement: Span, class: Option<&Class>) -> u32 {
        let last = class.and_then(|class| class.decorators.last());
        let after = last.map(|decorator| next_token(self.text, Span::of(decorator).end));
        after.filter(|after| self.text[*after as usize..].starts_with("export")).unwrap_or(statement.start)
    }

    fn request(&mut self, source: &Str, attributes: Option<&ObjectLit>) -> Result<usize, Diagnostic> {
        let is_json = attributes
            .map(asks_for_json)
            .transpose()
            .map_err(|attribute| script::unknown_attribute(Excerpt::new(self.file, self.text, attribute)))?;
        let specifier = source.value.to_string_lossy().into_owned();
        self.facts.requests.push(Request {
            callee: None,
            specifier,
            span: Span::of(source),
            kind: RequestKind::Static,
            is_deferred: false,
            is_json: is_json == Some(true),
            certainty: Certainty::Always,
        });
        Ok(self.facts.requests.len() - 1)
    }

    fn add_import(&mut self, request: usize, name: Option<Atom>, span: Span) -> usize {
        self.facts.module.imports.push(Import { request, name, span, uses: Vec::new() });
        self.facts.module.imports.len() - 1
    }

    fn import(&mut self, import: &ImportDecl) -> Result<(), Diagnostic> {
        if import.phase == ImportPhase::Source {
            return Err(script::source_phase(Excerpt::new(self.file, self.text, Span::of(import))));
        }
        let request = self.request(&import.src, import.with.as_deref())?;
        self.facts.requests[request].is_deferred = import.phase == ImportPhase::Defer;
        self.facts.loads.has_deferred_import |= import.phase == ImportPhase::Defer;
        for specifier in &import.specifiers {
            let name = match specifier {
                ImportSpecifier::Named(named) => Some(
                    named.imported.as_ref().map_or_else(|| named.local.sym.clone(), |name| name.atom().into_owned()),
                ),
                ImportSpecifier::Default(_) => Some("default".into()),
                ImportSpecifier::Namespace(_) => None,
            };
            let index = self.add_import(request, name, Span::of(specifier));
            self.bindings.imports.extend(self.scopes.top_level(&specifier.local().sym).map(|binding| (binding, index)));
        }
        Ok(())
    }

    fn export_list(&mut self, export: &NamedExport) -> Result<(), Diagnostic> {
        let request = export.src.as_ref().map(|source| self.request(source, export.with.as_deref())).transpose()?;
        for specifier in &export.specifiers {
            let (name, original) = match specifier {
                ExportSpecifier::Named(named) => {
                    let name = named.exported.as_ref().unwrap_or(&named.orig);
                    (name.atom().into_owned(), Some(named.orig.atom().into_owned()))
                }
                ExportSpecifier::Namespace(all) => (all.name.atom().into_owned(), None),
                ExportSpecifier::Default(default) => {
                    self.facts.maker.first_default_from.get_or_insert(Span::of(specifier));
                    (default.exported.sym.clone(), Some("default".into()))
                }
            };
            if let Some(request) = request {
                let import = self.add_import(request, original, Span::of(specifier));
                self.facts.module.exports.insert(name, Export::Import(import));
            } else {
                self.exported.extend(original.map(|local| (name, local)));
            }
        }
        Ok(())
    }

    fn default_variable(&mut self) -> String {
        // An anonymous function takes this name after the tools' transpiler.
        let is_free = self.is_transpiled && !self.text.contains("_default");
        let variable = if is_free { "_default".to_owned() } else { format!("{}d", self.facts.prefix) };
        self.exported.push(("default".into(), variable.as_str().into()));
        variable
    }

    fn export_default_value(&mut self, statement: Span, value: Span, is_anonymous: bool) {
        let variable = self.default_variable();
        // After the tools' transpiler it has no dead zone.
        let keyword = if self.is_transpiled { "var" } else { "const" };
        self.default_statement = statement;
        self.facts.edits.replace(Span::new(statement.start, value.start), format!("{keyword} {variable}="));
        self.facts.edits.wrap(value, "", if statement.end == value.end { ";" } else { "" });
        if is_anonymous {
            self.facts.edits.name_function(value, "default");
        }
    }

    fn export_default_declaration(&mut self, statement: Span, declaration: &DefaultDecl) {
        let value = Span::of(declaration);
        if let Some(class) = declaration.as_class().filter(|it| !it.class.decorators.is_empty()) {
            return self.export_decorated_default(statement, class);
        }
        match (default_name(declaration), declaration) {
            (Some(name), _) => self.exported.push(("default".into(), name.sym.clone())),
            (None, DefaultDecl::Fn(FnExpr { function, .. })) => {
                let variable = self.default_variable();
                let parameters = parameters_start(self.text, value.start);
                let asynchronous = if function.is_async { "async " } else { "" };
                let star = if function.is_generator { "*" } else { "" };
                self.facts
                    .edits
                    .replace(Span::new(value.start, parameters), format!("{asynchronous}function{star} {variable}"));
                self.facts.module.has_anonymous_default = true;
            }
            (None, _) => return self.export_default_value(Span::new(statement.start, value.end), value, true),
        }
        self.facts.edits.replace(Span::new(statement.start, value.start), "");
    }

    fn export_decorated_default(&mut self, statement: Span, ClassExpr { ident, class }: &ClassExpr) {
        let start = self.keywords_start(statement, Some(class));
        let default = next_token(self.text, start + "export".len() as u32);
        self.facts.edits.replace(Span::new(start, default + "default".len() as u32), "");
        match ident {
            Some(name) => self.exported.push(("default".into(), name.sym.clone())),
            None => {
                let variable = self.default_variable();
                self.default_statement = statement;
                let whole = Span::new(start.min(Span::of(&class.decorators[0]).start), statement.end);
                self.facts.edits.wrap(whole, format!("var {variable}="), ";");
            }
        }
    }

    fn export_variable(&mut self, name: Atom, variable: Atom) {
        let binding = self.scopes.top_level(&variable);
        if let Some(import) = binding.and_then(|binding| self.bindings.imports.get(&binding)) {
            self.facts.module.exports.insert(name, Export::Import(*import));
            return;
        }
        let slot = *self.slots.entry(variable.clone()).or_insert(self.facts.module.locals.len());
        if slot == self.facts.module.locals.len() {
            let is_hoisted_function = binding.map_or(self.facts.module.has_anonymous_default, |binding| {
                self.scopes.bindings[binding].kind == BindingKind::Function
            });
            let is_steady = |binding: &Binding| !binding.is_assigned && !binding.is_unsteady;
            let keeps_value = binding.is_some_and(|binding| is_steady(&self.scopes.bindings[binding]));
            let function = if keeps_value { self.functions.get(&variable) } else { None };
            let ignores_receiver = function.is_some_and(|function| self.scopes.this_uses_in(*function).is_empty());
            let declaration = binding.map_or(self.default_statement, |binding| self.scopes.bindings[binding].span);
            self.facts.module.locals.push(Local {
                declared_until: vec![self.bindings.end_of_statement(declaration)],
                name: variable,
                is_hoisted_function,
                ignores_receiver,
                late_writes: Vec::new(),
            });
        }
        self.facts.module.exports.insert(name, Export::Local(slot));
    }
}

/// The first `(` from `start` on that is not in a comment.
fn parameters_start(text: &str, start: u32) -> u32 {
    let mut rest = &text[start as usize..];
    while let Some(found) = rest.find(['(', '/']).filter(|found| rest[*found..].starts_with('/')) {
        let closer = if rest[found..].starts_with("/*") { "*/" } else { "\n" };
        rest = rest[found + 2..].split_once(closer).map_or("", |(_, after)| after);
    }
    (text.len() - rest.len() + rest.find('(').unwrap_or(0)) as u32
}
