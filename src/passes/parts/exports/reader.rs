//! Reads the top level of a script into its outline.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;

use super::links::{self, Links};
use super::outline::{Access, Element, Export, Exports, Item, LinkForm, List, Outline, Owner, Statement, Variable};
use crate::base::span::Span;
use crate::scan::Facts;
use crate::syntax::js::licences_in;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::{Binding, BindingId, Reference, Role, Scopes, TOP_LEVEL, bound_names};
use crate::syntax::js::timeless::Timeless;

pub struct Reader<'a> {
    pub scopes: &'a Scopes,
    pub timeless: Timeless<'a>,
    pub outline: Outline,
    pub exports: Exports,
    pub commonjs: CommonJs,
    declared: FxHashMap<Span, BindingId>,
    links: FxHashMap<Span, usize>,
    /// The variables that hold a function with no use for `this`.
    indifferent: FxHashSet<BindingId>,
    /// Each exported name with its variable, and with its specifier if it has one.
    exported: Vec<(Atom, Atom, Option<ElementIndex>)>,
}

/// What has been seen of a script's `module` and `exports`.
#[derive(Default)]
pub struct CommonJs {
    /// The uses of `module` and `exports` that are accounted for.
    pub understood: FxHashSet<Span>,
    /// The names that have been exported twice, each with what it was before.
    pub overwritten: Vec<(Atom, Export)>,
    /// How often `module.exports` is assigned, and whether ever to more than a list of names.
    pub replacements: usize,
    pub is_opaque: bool,
}

/// `None` if what a name means in it is not sure.
pub fn read(parsed: &Parsed, facts: &Facts, text: &str) -> Option<Outline> {
    let Parsed { module, scopes, .. } = parsed;
    let may_hide = scopes.bindings.iter().any(|it| it.escapes_block && scopes.top_level(&it.name).is_some());
    if scopes.scopes[TOP_LEVEL].is_dynamic || may_hide {
        return None;
    }
    // A class declares its name twice. The first is the one that others see.
    let declared = scopes.bindings.iter().enumerate().rev().map(|(id, binding)| (binding.span, id)).collect();
    let Links { list, accesses, by_span } = links::find(parsed, facts, &declared);
    let top_level = scopes.bindings.iter().enumerate().filter(|(_, binding)| binding.scope == TOP_LEVEL);
    let variable = |(id, binding): (BindingId, &Binding)| {
        (id, Variable { span: binding.span, name: binding.name.clone(), is_constant: scopes.is_constant(binding) })
    };
    let variables: FxHashMap<_, _> = top_level.map(variable).collect();
    let is_use = |it: &&Reference| it.role != Role::Export && it.binding.is_some_and(|id| variables.contains_key(&id));
    let outline = Outline {
        references: scopes.references.iter().filter(is_use).cloned().collect(),
        variables,
        links: list,
        accesses,
        is_quiet: true,
        runs_to_end: parsed.module_error.is_none(),
        ..Outline::default()
    };
    let mut reader = Reader {
        scopes,
        timeless: Timeless::new(scopes, true),
        outline,
        exports: Exports::default(),
        commonjs: Default::default(),
        declared,
        links: by_span,
        indifferent: FxHashSet::default(),
        exported: Vec::new(),
    };
    module.body.iter().for_each(|item| reader.note_functions(item));
    for item in &module.body {
        let span = Span::of(item);
        let link = item.as_module_decl().and_then(|_| reader.top_level_link(span));
        let (list, elements) = reader.elements_of(item, link);
        // A comment goes with the statement below it, unless it heads the file or is a licence.
        let gap = reader.outline.statements.last().map(|last| Span::new(last.span.end, span.start));
        let lead = gap.filter(|gap| licences_in(gap.text(text)).next().is_none()).map_or(span.start, |gap| gap.start);
        reader.outline.statements.push(Statement { span, lead, link, list, elements });
    }
    Some(reader.finish(module))
}

impl Reader<'_> {
    fn note_functions(&mut self, item: &ModuleItem) {
        let exported = || Some(&item.as_module_decl()?.as_export_decl()?.decl);
        let mut note = |name: &Ident, function: Span| {
            let binding = self.declared.get(&Span::of(name)).filter(|_| !uses_receiver(self.scopes, function));
            self.indifferent.extend(binding.filter(|id| self.scopes.is_constant(&self.scopes.bindings[**id])));
        };
        match item.as_stmt().and_then(Stmt::as_decl).or_else(exported) {
            Some(Decl::Fn(function)) => note(&function.ident, Span::of(&function.function)),
            Some(Decl::Var(variables)) => {
                for VarDeclarator { name, init, .. } in &variables.decls {
                    if let (Some(name), Some(function)) = (name.as_ident(), init.as_deref().and_then(function_span)) {
                        note(name, function);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether to call `value` as a method is the same as to call it alone.
    pub fn ignores_receiver(&self, value: &Expr) -> bool {
        match value.unwrap_parens() {
            Expr::Ident(name) => self.holds_indifferent(name),
            other => function_span(other).is_some_and(|function| !uses_receiver(self.scopes, function)),
        }
    }

    pub fn holds_indifferent(&self, name: &Ident) -> bool {
        self.scopes
            .reference_at(Span::of(name))
            .and_then(|it| it.binding)
            .is_some_and(|it| self.indifferent.contains(&it))
    }

    fn elements_of(&mut self, item: &ModuleItem, link: Option<usize>) -> (List, Vec<Element>) {
        let span = Span::of(item);
        let alone = |owner| (List::Plain, vec![Element { span, owner }]);
        match item {
            ModuleItem::Stmt(Stmt::Decl(declaration)) => (List::Plain, self.declaration(declaration, span)),
            ModuleItem::Stmt(statement) if statement.is_empty() || statement.can_precede_directive() => {
                alone(Owner::Body)
            }
            ModuleItem::Stmt(Stmt::Expr(statement)) => self.expressions(&statement.expr),
            ModuleItem::Stmt(_) => alone(self.effect()),
            ModuleItem::ModuleDecl(declaration) => {
                self.exports.are_declared |= !declaration.is_import();
                match (declaration, link) {
                    (ModuleDecl::ExportNamed(export), _) => (List::Braces, self.export_list(export, link)),
                    (ModuleDecl::ExportDecl(export), _) => {
                        bound_names(&export.decl, &mut |it| self.exported.push((it.sym.clone(), it.sym.clone(), None)));
                        (List::Plain, self.declaration(&export.decl, span))
                    }
                    (ModuleDecl::ExportDefaultDecl(export), _) => alone(self.default_declaration(&export.decl, span)),
                    (ModuleDecl::ExportDefaultExpr(export), _) => {
                        let is_timeless = self.timeless.allows(&export.expr);
                        alone(self.export_value(
                            "default".into(),
                            span,
                            is_timeless,
                            self.ignores_receiver(&export.expr),
                        ))
                    }
                    (_, Some(link)) => {
                        self.exports.stars.extend(declaration.is_export_all().then_some(link));
                        alone(Owner::Link(link))
                    }
                    (_, None) => alone(self.effect()),
                }
            }
        }
    }

    fn top_level_link(&mut self, span: Span) -> Option<usize> {
        let link = *self.links.get(&span)?;
        self.outline.links[link].is_top_level = true;
        Some(link)
    }

    pub fn effect(&mut self) -> Owner {
        self.outline.is_quiet = false;
        Owner::Body
    }

    fn item(&mut self, name: Atom, span: Span) -> Owner {
        let scopes = self.scopes;
        let references = scopes.references_in(span);
        let is_of_file = |reference: &Reference| match reference.name.as_str() {
            _ if reference.binding.is_some() => false,
            "arguments" => scopes.scopes[reference.scope].receiver == TOP_LEVEL,
            name => matches!(name, "module" | "exports" | "__dirname" | "__filename"),
        };
        let captures = references.iter().map(|it| it.span).filter(|span| self.timeless.has_read(*span)).collect();
        let is_bound = references.iter().any(|it| is_of_file(it) && !self.commonjs.understood.contains(&it.span))
            || scopes.this_uses_in(span).iter().any(|(_, supplier)| *supplier == TOP_LEVEL);
        self.outline.items.push(Item { span, name, is_bound, captures });
        Owner::Item(span)
    }

    /// An export that has no variable.
    pub fn export_value(&mut self, name: Atom, span: Span, is_timeless: bool, ignores_receiver: bool) -> Owner {
        let export = Export::Own { span: is_timeless.then_some(span), is_constant: true, ignores_receiver };
        if let Some(earlier) = self.exports.by_name.insert(name.clone(), export) {
            self.commonjs.overwritten.push((name.clone(), earlier));
        }
        if is_timeless { self.item(name, span) } else { self.effect() }
    }

    /// `span` is what declares the variable `name`.
    fn variable(&mut self, name: &Ident, span: Span, is_timeless: bool) -> Owner {
        let binding = self.declared.get(&Span::of(name)).map(|id| &self.scopes.bindings[*id]);
        match is_timeless && binding.is_some_and(|binding| !binding.is_unsteady) {
            true => self.item(name.sym.clone(), span),
            false => self.effect(),
        }
    }

    fn class(&mut self, name: &Ident, class: &Class, span: Span) -> Owner {
        let owner = self.variable(name, span, self.timeless.allows_class(class));
        if let Some(binding) = self.declared.get(&Span::of(name)) {
            self.timeless.declare_class(*binding);
        }
        owner
    }

    fn declaration(&mut self, declaration: &Decl, span: Span) -> Vec<Element> {
        let owner = match declaration {
            Decl::Var(variables) => return variables.decls.iter().map(|it| self.declarator(it)).collect(),
            Decl::Fn(function) => self.variable(&function.ident, span, true),
            Decl::Class(class) => self.class(&class.ident, &class.class, span),
            _ => self.effect(),
        };
        vec![Element { span, owner }]
    }

    fn declarator(&mut self, declarator @ VarDeclarator { name, init, .. }: &VarDeclarator) -> Element {
        let span = Span::of(declarator);
        let owner = match (self.top_level_link(span), name.as_ident()) {
            (Some(link), _) => Owner::Link(link),
            (None, None) => self.effect(),
            (None, Some(name)) => {
                let owner = self.variable(name, span, init.iter().all(|value| self.timeless.allows(value)));
                if let (Some(binding), Some(value)) = (self.declared.get(&Span::of(name)), init) {
                    self.timeless.declare(*binding, value);
                }
                owner
            }
        };
        Element { span, owner }
    }

    fn default_declaration(&mut self, declaration: &DefaultDecl, span: Span) -> Owner {
        let (name, owner) = match declaration {
            DefaultDecl::Fn(FnExpr { ident: Some(name), .. }) => (name, self.variable(name, span, true)),
            DefaultDecl::Class(ClassExpr { ident: Some(name), class }) => (name, self.class(name, class, span)),
            other => {
                let is_timeless = other.as_class().is_none_or(|it| self.timeless.allows_class(&it.class));
                return self.export_value("default".into(), span, is_timeless, false);
            }
        };
        self.exported.push(("default".into(), name.sym.clone(), None));
        owner
    }

    fn export_list(&mut self, export: &NamedExport, link: Option<usize>) -> Vec<Element> {
        let mut elements = Vec::new();
        for specifier in &export.specifiers {
            let span = Span::of(specifier);
            let owner = match (specifier, link) {
                (ExportSpecifier::Named(ExportNamedSpecifier { orig, exported, .. }), _) => {
                    let [original, name] = [orig, exported.as_ref().unwrap_or(orig)].map(|it| it.atom().into_owned());
                    match link {
                        Some(link) => self.forward(name, link, original),
                        None => {
                            self.exported.push((name, original, Some((self.outline.statements.len(), elements.len()))));
                            Owner::Body
                        }
                    }
                }
                (ExportSpecifier::Namespace(all), Some(link)) => self.hand_on(all.name.atom().into_owned(), link, span),
                (ExportSpecifier::Default(it), Some(link)) => self.hand_on(it.exported.sym.clone(), link, span),
                _ => self.effect(),
            };
            elements.push(Element { span, owner });
        }
        elements
    }

    fn forward(&mut self, name: Atom, link: usize, original: Atom) -> Owner {
        self.exports.by_name.insert(name.clone(), Export::Forward { link, name: original });
        Owner::Forward(name)
    }

    /// Exports all that `link` gives, at `span`.
    fn hand_on(&mut self, name: Atom, link: usize, span: Span) -> Owner {
        self.exports.by_name.insert(name, Export::Own { span: None, is_constant: true, ignores_receiver: false });
        self.outline.accesses.push(Access { link, name: None, span, member: None });
        Owner::Body
    }

    /// `place` is that of its specifier, if it has one.
    fn export_variable(&mut self, name: Atom, binding: BindingId, place: Option<ElementIndex>, linked: &Linked) {
        let Variable { span, is_constant, .. } = self.outline.variables[&binding];
        let specifier =
            place.map_or(span, |(statement, index)| self.outline.statements[statement].elements[index].span);
        let items = &mut self.outline.items;
        let next = items.partition_point(|item| item.span.end < span.end);
        let owner = match linked.get(&binding) {
            Some((link, Some(original))) => self.forward(name, *link, original.clone()),
            Some((link, None)) => self.hand_on(name, *link, specifier),
            None => {
                let item = items.get_mut(next).filter(|item| item.span.contains(span));
                let span = item.as_ref().map(|item| item.span);
                if let Some(item) = item {
                    item.name = name.clone();
                }
                let ignores_receiver = self.indifferent.contains(&binding);
                self.exports.by_name.insert(name, Export::Own { span, is_constant, ignores_receiver });
                span.map_or(Owner::Body, Owner::Item)
            }
        };
        if let Some((statement, index)) = place {
            self.outline.statements[statement].elements[index].owner = owner;
        }
    }

    fn finish(mut self, module: &Module) -> Outline {
        let mut linked = Linked::default();
        for (index, link) in self.outline.links.iter().enumerate() {
            // What `require` has given is a value by then, and no longer the other script's export.
            let is_live = link.form == LinkForm::Import;
            linked.extend(link.names.iter().map(|it| (it.binding, (index, it.export.clone().filter(|_| is_live)))));
        }
        for (name, variable, place) in std::mem::take(&mut self.exported) {
            if let Some(binding) = self.scopes.top_level(&variable) {
                self.export_variable(name, binding, place, &linked);
            }
        }
        self.outline.accesses.sort_by_key(|access| access.span);
        let is_understood = self.settle_commonjs(module);
        Outline { exports: is_understood.then_some(self.exports), ..self.outline }
    }
}

/// That of a statement, and that of one of its elements.
type ElementIndex = (usize, usize);

/// For each variable that a link declares, that link and the export that it stands for.
type Linked = FxHashMap<BindingId, (usize, Option<Atom>)>;

fn function_span(value: &Expr) -> Option<Span> {
    match value.unwrap_parens() {
        Expr::Fn(function) => Some(Span::of(&function.function)),
        other => other.as_arrow().map(Span::of),
    }
}

/// An arrow has no `this` of its own.
pub fn uses_receiver(scopes: &Scopes, function: Span) -> bool {
    let suppliers = scopes.this_uses_in(function).iter().map(|(_, supplier)| &scopes.scopes[*supplier]);
    suppliers.into_iter().any(|supplier| supplier.span.end == function.end && function.contains(supplier.span))
}
