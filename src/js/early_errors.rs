//! The early errors of ECMA-262 that swc's parser lets through. Redeclarations are found with the scopes.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::Span;
use super::nesting::MAX_BRACKETS;
use super::parse::Invalid;
use super::scope::{Scopes, bound_names};

pub fn check(module: &Module, scopes: &Scopes, text: &str) -> Result<(), Invalid> {
    let mut checker = Checker { text, first: None, private_names: Vec::new(), exported: FxHashSet::default() };
    for declaration in module.body.iter().filter_map(ModuleItem::as_module_decl) {
        checker.check_exports(declaration, scopes);
    }
    module.visit_with(&mut checker);
    checker.first.map_or(Ok(()), Err)
}

struct Checker<'a> {
    text: &'a str,
    first: Option<Invalid>,
    /// The private names of each class that the walk is inside.
    private_names: Vec<FxHashSet<Atom>>,
    exported: FxHashSet<Atom>,
}

impl Checker<'_> {
    fn report(&mut self, node: &impl Spanned, reason: impl Into<String>) {
        self.first.get_or_insert_with(|| Invalid { span: Span::of(node), reason: reason.into() });
    }

    fn export(&mut self, name: Atom, node: &impl Spanned) {
        if let Some(name) = self.exported.replace(name) {
            self.report(node, format!("`{name}` is exported twice"));
        }
    }

    fn check_exports(&mut self, declaration: &ModuleDecl, scopes: &Scopes) {
        match declaration {
            ModuleDecl::ExportDecl(export) => bound_names(&export.decl, &mut |name| self.export(name.sym.clone(), name)),
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => self.export("default".into(), declaration),
            ModuleDecl::ExportNamed(export) => {
                for specifier in &export.specifiers {
                    match specifier {
                        ExportSpecifier::Named(ExportNamedSpecifier { orig, exported, .. }) => {
                            self.export(exported.as_ref().unwrap_or(orig).atom().into_owned(), specifier);
                            let is_declared = matches!(orig, ModuleExportName::Ident(name) if scopes.top_level(&name.sym).is_some());
                            if export.src.is_none() && !is_declared {
                                self.report(orig, format!("`{}` is exported but never declared", orig.atom()));
                            }
                        }
                        ExportSpecifier::Namespace(all) => self.export(all.name.atom().into_owned(), specifier),
                        ExportSpecifier::Default(_) => self.report(specifier, "expected `{` or `*` after `export`"),
                    }
                }
            }
            _ => {}
        }
    }

    fn check_attributes(&mut self, attributes: Option<&ObjectLit>) {
        let mut keys = FxHashSet::default();
        for attribute in attributes.iter().flat_map(|attributes| &attributes.props) {
            match attribute.as_prop().and_then(|prop| prop.as_key_value()) {
                Some(KeyValueProp { key, value }) if matches!(**value, Expr::Lit(Lit::Str(_))) => {
                    if !keys.insert(super::key_name(key)) {
                        self.report(key, "this import attribute is given twice");
                    }
                }
                _ => self.report(attribute, "an import attribute must be a key with a string"),
            }
        }
    }
}

impl Visit for Checker<'_> {
    fn visit_import_decl(&mut self, import: &ImportDecl) {
        self.check_attributes(import.with.as_deref());
        let is_namespace = matches!(import.specifiers[..], [ImportSpecifier::Namespace(_)]);
        if import.phase == ImportPhase::Defer && !is_namespace {
            self.report(import, "`import defer` takes only `* as name`");
        }
        import.visit_children_with(self);
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        self.check_attributes(export.with.as_deref());
        export.visit_children_with(self);
    }

    fn visit_export_all(&mut self, export: &ExportAll) {
        self.check_attributes(export.with.as_deref());
    }

    fn visit_module_export_name(&mut self, name: &ModuleExportName) {
        if matches!(name, ModuleExportName::Str(string) if string.value.as_str().is_none()) {
            self.report(name, "the name of an export must be well-formed Unicode");
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        if call.callee.is_import() && (!matches!(call.args.len(), 1 | 2) || call.args.iter().any(|arg| arg.spread.is_some())) {
            self.report(call, "`import()` takes a specifier and, at most, options");
        }
        call.visit_children_with(self);
    }

    fn visit_class(&mut self, class: &Class) {
        class.super_class.visit_with(self);
        let mut declared = FxHashSet::default();
        // A getter and a setter may share a name.
        let mut halves = FxHashSet::default();
        for member in &class.body {
            let (key, kind) = match member {
                ClassMember::PrivateMethod(method) => (&method.key, method.kind),
                ClassMember::PrivateProp(field) => (&field.key, MethodKind::Method),
                _ => continue,
            };
            declared.insert(key.name.clone());
            let taken = [MethodKind::Getter, MethodKind::Setter].into_iter().filter(|half| kind == MethodKind::Method || kind == *half);
            if taken.filter(|half| !halves.insert((&key.name, *half))).count() > 0 {
                self.report(key, format!("`#{}` is declared twice", key.name));
            }
        }
        self.private_names.push(declared);
        class.body.visit_with(self);
        self.private_names.pop();
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        if !self.private_names.iter().any(|declared| declared.contains(&name.name)) {
            self.report(name, format!("`#{}` is not declared in an enclosing class", name.name));
        }
    }

    fn visit_meta_prop_expr(&mut self, property: &MetaPropExpr) {
        if Span::of(property).text(self.text).contains("\\u") {
            self.report(property, "a keyword cannot contain an escape");
        }
    }

    fn visit_assign_prop(&mut self, property: &AssignProp) {
        self.report(property, "`=` in an object literal; did you mean `:`?");
    }

    fn visit_regex(&mut self, regex: &Regex) {
        let mut depth = 0usize;
        let is_deep = regex.exp.bytes().any(|byte| {
            depth = (depth + usize::from(matches!(byte, b'(' | b'['))).saturating_sub(usize::from(matches!(byte, b')' | b']')));
            depth > MAX_BRACKETS
        });
        if is_deep {
            self.report(regex, format!("this regular expression nests deeper than {MAX_BRACKETS} levels"));
        } else if let Err(error) = swc_ecma_regexp::LiteralParser::new(&regex.exp, Some(&regex.flags), Default::default()).parse() {
            self.report(regex, error.to_string());
        }
    }
}
