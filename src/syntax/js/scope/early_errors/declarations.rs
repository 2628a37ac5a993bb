//! Checks of `import` and `export` declarations.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::Checker;
use crate::base::span::Span;
use crate::syntax::js;
use crate::syntax::js::invalid::Invalid;
use crate::syntax::js::scope::{Scopes, bound_names};

impl Checker<'_> {
    /// Makes the checks that need the scopes, and gives the first error of all.
    pub fn finish(mut self, module: &Module, scopes: &Scopes) -> Result<(), Invalid> {
        for declaration in module.body.iter().filter_map(ModuleItem::as_module_decl) {
            self.check_exports(declaration, scopes);
            self.check_punctuation(declaration);
            match declaration {
                ModuleDecl::Import(import) => self.check_import(import),
                ModuleDecl::ExportNamed(NamedExport { with, .. }) | ModuleDecl::ExportAll(ExportAll { with, .. }) => {
                    self.check_attributes(with.as_deref())
                }
                _ => {}
            }
        }
        self.first.map_or(Ok(()), Err)
    }

    fn check_import(&mut self, import: &ImportDecl) {
        self.check_attributes(import.with.as_deref());
        import
            .specifiers
            .iter()
            .filter_map(|specifier| specifier.as_named()?.imported.as_ref())
            .for_each(|name| self.check_name(name));
        for local in import.specifiers.iter().map(ImportSpecifier::local) {
            if matches!(local.sym.as_str(), "eval" | "arguments") {
                self.report(local, tr!("a module cannot declare `{name}`", name = local.sym));
            }
        }
        if import.phase == ImportPhase::Defer && !matches!(import.specifiers[..], [ImportSpecifier::Namespace(_)]) {
            self.report(import, tr!("`import defer` takes only `* as name`"));
        }
    }

    fn check_name(&mut self, name: &ModuleExportName) {
        if matches!(name, ModuleExportName::Str(string) if string.value.as_str().is_none()) {
            self.report(name, tr!("the name of an export must be well-formed Unicode"));
        }
    }

    fn export(&mut self, name: Atom, node: &impl Spanned) {
        if let Some(name) = self.exported.replace(name) {
            self.report(node, tr!("`{name}` is exported twice", name));
        }
    }

    fn check_exports(&mut self, declaration: &ModuleDecl, scopes: &Scopes) {
        match declaration {
            ModuleDecl::ExportDecl(export) => {
                bound_names(&export.decl, &mut |name| self.export(name.sym.clone(), name))
            }
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                self.export("default".into(), declaration)
            }
            ModuleDecl::ExportNamed(export) => {
                for specifier in &export.specifiers {
                    match specifier {
                        ExportSpecifier::Named(ExportNamedSpecifier { orig, exported, .. }) => {
                            exported.iter().chain([orig]).for_each(|name| self.check_name(name));
                            self.export(exported.as_ref().unwrap_or(orig).atom().into_owned(), specifier);
                            let is_declared =
                                matches!(orig, ModuleExportName::Ident(name) if scopes.top_level(&name.sym).is_some());
                            if export.src.is_none() && !is_declared {
                                self.report(orig, tr!("`{name}` is exported but never declared", name = orig.atom()));
                            }
                        }
                        ExportSpecifier::Namespace(all) => {
                            self.check_name(&all.name);
                            self.export(all.name.atom().into_owned(), specifier);
                        }
                        ExportSpecifier::Default(default) => self.export(default.exported.sym.clone(), specifier),
                    }
                }
            }
            _ => {}
        }
    }

    fn check_punctuation(&mut self, declaration: &ModuleDecl) {
        let source = js::source_of(declaration);
        if source.is_none() && !declaration.is_export_named() {
            return;
        }
        let (statement, after) = self.text.split_at(Span::of(declaration).end as usize);
        let next = after.trim_start_matches([' ', '\t']).chars().next();
        if !statement.ends_with(';') && next.is_some_and(|next| next != '/' && !next.is_whitespace()) {
            self.report(declaration, tr!("expected `;` after this"));
        }
        let before_source = source.map_or("", |source| self.text[..Span::of(source).start as usize].trim_end());
        if before_source
            .rsplit(|next: char| !next.is_alphanumeric() && next != '\\')
            .next()
            .is_some_and(|word| word.contains('\\'))
        {
            self.report(declaration, tr!("a keyword cannot contain an escape"));
        }
    }

    fn check_attributes(&mut self, attributes: Option<&ObjectLit>) {
        let mut keys = FxHashSet::default();
        for attribute in attributes.iter().flat_map(|attributes| &attributes.props) {
            match attribute.as_prop().and_then(|prop| prop.as_key_value()) {
                Some(KeyValueProp { key, value }) if matches!(**value, Expr::Lit(Lit::Str(_))) => {
                    if !keys.insert(js::key_name(key)) {
                        self.report(key, tr!("this import attribute is given twice"));
                    }
                }
                _ => self.report(attribute, tr!("an import attribute must be a key with a string")),
            }
        }
    }
}
