//! The early errors of ECMA-262 that swc's parser lets through. Redeclarations are found with the scopes.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::Span;
use super::nesting::MAX_BRACKETS;
use super::parse::Invalid;
use super::scope::{Scopes, bound_names, pattern_names};

pub fn check(module: &Module, scopes: &Scopes, text: &str, is_module: bool) -> Result<(), Invalid> {
    let mut checker = Checker {
        text,
        first: None,
        private_names: Vec::new(),
        exported: FxHashSet::default(),
        is_module,
        in_derived_class: false,
        may_call_super: false,
    };
    for declaration in module.body.iter().filter_map(ModuleItem::as_module_decl) {
        checker.check_exports(declaration, scopes);
        checker.check_punctuation(declaration);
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
    is_module: bool,
    in_derived_class: bool,
    may_call_super: bool,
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
                            self.export(exported.as_ref().unwrap_or(orig).atom().into_owned(), specifier);
                            let is_declared =
                                matches!(orig, ModuleExportName::Ident(name) if scopes.top_level(&name.sym).is_some());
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

    fn check_punctuation(&mut self, declaration: &ModuleDecl) {
        let source = super::source_of(declaration);
        if source.is_none() && !declaration.is_export_named() {
            return;
        }
        let (statement, after) = self.text.split_at(Span::of(declaration).end as usize);
        let next = after.trim_start_matches([' ', '\t']).chars().next();
        if !statement.ends_with(';') && next.is_some_and(|next| next != '/' && !next.is_whitespace()) {
            self.report(declaration, "expected `;` after this");
        }
        let before_source = source.map_or("", |source| self.text[..Span::of(source).start as usize].trim_end());
        if before_source
            .rsplit(|next: char| !next.is_alphanumeric() && next != '\\')
            .next()
            .is_some_and(|word| word.contains('\\'))
        {
            self.report(declaration, "a keyword cannot contain an escape");
        }
    }

    fn allowing_super_call(&mut self, is_allowed: bool, node: &impl VisitWith<Self>) {
        let outer = std::mem::replace(&mut self.may_call_super, is_allowed);
        node.visit_children_with(self);
        self.may_call_super = outer;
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

fn escapes_eight_or_nine(literal: &str) -> bool {
    literal.contains('\\')
        && literal.split("\\\\").any(|part| ["\\8", "\\9", "\\08", "\\09"].iter().any(|escape| part.contains(escape)))
}

fn nesting_of(regex: &Regex) -> usize {
    let (mut groups, mut classes, mut deepest) = (0usize, 0usize, 0);
    let mut bytes = regex.exp.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if classes == 0 || regex.flags.contains('v') => classes += 1,
            b']' => classes = classes.saturating_sub(1),
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(groups + classes);
    }
    deepest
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
        if call.callee.is_import()
            && (!matches!(call.args.len(), 1 | 2) || call.args.iter().any(|arg| arg.spread.is_some()))
        {
            self.report(call, "`import()` takes a specifier and, at most, options");
        }
        if call.callee.is_super_() && !self.may_call_super {
            self.report(call, "`super()` belongs in the constructor of a derived class");
        }
        call.visit_children_with(self);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.allowing_super_call(self.in_derived_class, constructor);
    }

    fn visit_function(&mut self, function: &Function) {
        self.allowing_super_call(false, function);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Bin(BinExpr { op: BinaryOp::In, left, right, .. }) if left.is_private_name() => {
                left.visit_children_with(self);
                return right.visit_with(self);
            }
            Expr::PrivateName(_) => self.report(expr, "a private name must be followed by `in`"),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => {
                let arg = arg.unwrap_parens();
                let member = arg.as_member().or_else(|| arg.as_opt_chain()?.base.as_member());
                if member.is_some_and(|member| member.prop.is_private_name()) || (arg.is_ident() && self.is_module) {
                    self.report(expr, "this cannot be deleted");
                }
            }
            Expr::Object(object) => {
                let pairs = object.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
                if let Some(second) = pairs.filter(|pair| super::key_name(&pair.key) == Some("__proto__")).nth(1) {
                    self.report(&second.key, "`__proto__` is set twice");
                }
            }
            Expr::Lit(Lit::Str(Str { raw: Some(raw), .. })) if self.is_module && escapes_eight_or_nine(raw) => {
                self.report(expr, "`\\8`, `\\9`, `\\08` and `\\09` are not allowed in strict code");
            }
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_assign_pat_prop(&mut self, shorthand: &AssignPatProp) {
        if self.is_module && matches!(shorthand.key.sym.as_str(), "eval" | "arguments") {
            self.report(shorthand, format!("`{}` cannot be assigned in strict code", shorthand.key.sym));
        }
        shorthand.visit_children_with(self);
    }

    fn visit_labeled_stmt(&mut self, statement: &LabeledStmt) {
        if self.is_module && statement.label.sym == "await" {
            self.report(&statement.label, "`await` is a reserved word in a module");
        }
        statement.body.visit_with(self);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        let mut caught = FxHashSet::default();
        clause.param.iter().for_each(|pattern| pattern_names(pattern, &mut |name| _ = caught.insert(name.sym.clone())));
        // Only a plain parameter may be repeated by a `var`.
        let is_plain = clause.param.as_ref().is_some_and(Pat::is_ident);
        for declaration in clause.body.stmts.iter().filter_map(Stmt::as_decl) {
            let is_allowed =
                is_plain && declaration.as_var().is_some_and(|variables| variables.kind == VarDeclKind::Var);
            bound_names(declaration, &mut |name| {
                if caught.contains(&name.sym) && !is_allowed {
                    self.report(name, format!("`{}` is declared twice", name.sym));
                }
            });
        }
        clause.visit_children_with(self);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        let mut callee = &*new.callee;
        while let Expr::Member(MemberExpr { obj: inner, .. }) | Expr::TaggedTpl(TaggedTpl { tag: inner, .. }) = callee {
            callee = inner;
        }
        if callee.as_call().is_some_and(|call| call.callee.is_import()) {
            self.report(new, "`import()` cannot be used with `new`");
        }
        new.visit_children_with(self);
    }

    fn visit_class(&mut self, class: &Class) {
        class.super_class.visit_with(self);
        // For each name: whether it is static, and its kind. A getter and a setter may share one.
        let mut declared = FxHashMap::default();
        for member in &class.body {
            let (key, shape) = match member {
                ClassMember::PrivateMethod(method) => (&method.key, (method.is_static, method.kind)),
                ClassMember::PrivateProp(field) => (&field.key, (field.is_static, MethodKind::Method)),
                ClassMember::Method(ClassMethod { key, is_static: true, .. })
                | ClassMember::ClassProp(ClassProp { key, is_static: true, .. }) => {
                    if super::key_name(key) == Some("prototype") {
                        self.report(key, "a static member cannot be named `prototype`");
                    }
                    continue;
                }
                _ => continue,
            };
            match (declared.insert(key.name.clone(), shape), shape) {
                (None, _) => {}
                (Some((first, MethodKind::Getter)), (second, MethodKind::Setter))
                | (Some((first, MethodKind::Setter)), (second, MethodKind::Getter))
                    if first == second =>
                {
                    declared.insert(key.name.clone(), (first, MethodKind::Method));
                }
                _ => self.report(key, format!("`#{}` is declared twice", key.name)),
            }
        }
        self.private_names.push(declared.into_keys().collect());
        let outer = std::mem::replace(&mut self.in_derived_class, class.super_class.is_some());
        class.body.visit_with(self);
        self.in_derived_class = outer;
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
        if regex.exp.len() > MAX_BRACKETS && nesting_of(regex) > MAX_BRACKETS {
            self.report(regex, format!("this regular expression nests deeper than {MAX_BRACKETS} levels"));
        } else if let Err(error) =
            swc_ecma_regexp::LiteralParser::new(&regex.exp, Some(&regex.flags), Default::default()).parse()
        {
            self.report(regex, error.to_string());
        }
    }
}
