//! Checks of expressions, statements and classes. Each looks at one node, and leaves its children to the walk.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::*;

use super::Checker;
use crate::base::span::Span;
use crate::syntax::js::key_name;
use crate::syntax::js::nesting::MAX_BRACKETS;
use crate::syntax::js::scope::{bound_names, pattern_names};

impl Checker<'_> {
    #[inline]
    pub fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Bin(BinExpr { op: BinaryOp::In, left, .. }) if left.is_private_name() => {
                self.brand_check = Span::of(left)
            }
            Expr::PrivateName(_) if Span::of(expr) != self.brand_check => {
                self.report(expr, tr!("a private name must be followed by `in`"))
            }
            Expr::Call(call) if !call.callee.is_expr() => self.special_call(call),
            Expr::New(new) => self.construction(new),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => self.deletion(arg.unwrap_parens()),
            Expr::Object(object) => self.object(object),
            Expr::Lit(Lit::Regex(regex)) => self.regex(regex),
            Expr::Lit(Lit::Str(string))
                if self.is_module && escapes_eight_or_nine(Span::of(string).text(self.text)) =>
            {
                self.report(expr, tr!("`\\8`, `\\9`, `\\08` and `\\09` are not allowed in strict code"));
            }
            Expr::MetaProp(_) if Span::of(expr).text(self.text).contains("\\u") => {
                self.report(expr, tr!("a keyword cannot contain an escape"))
            }
            _ => {}
        }
    }

    fn special_call(&mut self, call: &CallExpr) {
        if call.callee.is_import()
            && (!matches!(call.args.len(), 1 | 2) || call.args.iter().any(|arg| arg.spread.is_some()))
        {
            self.report(call, tr!("`import()` takes a specifier and, at most, options"));
        }
        if call.callee.is_super_() && !self.may_call_super {
            self.report(call, tr!("`super()` belongs in the constructor of a derived class"));
        }
    }

    fn construction(&mut self, new: &NewExpr) {
        let mut callee = &*new.callee;
        while let Expr::Member(MemberExpr { obj: inner, .. }) | Expr::TaggedTpl(TaggedTpl { tag: inner, .. }) = callee {
            callee = inner;
        }
        if callee.as_call().is_some_and(|call| call.callee.is_import()) {
            self.report(new, tr!("`import()` cannot be used with `new`"));
        }
    }

    fn deletion(&mut self, target: &Expr) {
        let member = target.as_member().or_else(|| target.as_opt_chain()?.base.as_member());
        if member.is_some_and(|member| member.prop.is_private_name()) || (target.is_ident() && self.is_module) {
            self.report(target, tr!("this cannot be deleted"));
        }
    }

    fn object(&mut self, object: &ObjectLit) {
        let mut has_prototype = false;
        for property in object.props.iter().filter_map(PropOrSpread::as_prop) {
            match &**property {
                Prop::Assign(_) => self.report(property, tr!("`=` in an object literal; did you mean `:`?")),
                Prop::KeyValue(pair)
                    if key_name(&pair.key) == Some("__proto__") && std::mem::replace(&mut has_prototype, true) =>
                {
                    self.report(&pair.key, tr!("`__proto__` is set twice"));
                }
                _ => {}
            }
        }
    }

    fn regex(&mut self, regex: &Regex) {
        if regex.exp.len() > MAX_BRACKETS && nesting_of(regex) > MAX_BRACKETS {
            self.report(regex, tr!("this regular expression nests deeper than {most} levels", most = MAX_BRACKETS));
        } else if let Err(error) =
            swc_ecma_regexp::LiteralParser::new(&regex.exp, Some(&regex.flags), Default::default()).parse()
        {
            self.report(regex, error.to_string());
        }
    }

    pub fn shorthand_target(&mut self, shorthand: &AssignPatProp) {
        if self.is_module && matches!(shorthand.key.sym.as_str(), "eval" | "arguments") {
            self.report(shorthand, tr!("`{name}` cannot be assigned in strict code", name = shorthand.key.sym));
        }
    }

    pub fn label(&mut self, label: &Ident) {
        if self.is_module && label.sym == "await" {
            self.report(label, tr!("`await` is a reserved word in a module"));
        }
    }

    pub fn catch(&mut self, clause: &CatchClause) {
        let mut caught = FxHashSet::default();
        if let Some(pattern) = &clause.param {
            pattern_names(pattern, &mut |name| _ = caught.insert(name.sym.clone()));
        }
        // Only a plain parameter may be repeated by a `var`.
        let is_plain = clause.param.as_ref().is_some_and(Pat::is_ident);
        for declaration in clause.body.stmts.iter().filter_map(Stmt::as_decl) {
            let is_allowed =
                is_plain && declaration.as_var().is_some_and(|variables| variables.kind == VarDeclKind::Var);
            bound_names(declaration, &mut |name| {
                if caught.contains(&name.sym) && !is_allowed {
                    self.report(name, tr!("`{name}` is declared twice", name = name.sym));
                }
            });
        }
    }

    /// Called after its heritage, which cannot see its private names.
    pub fn enter_class(&mut self, class: &Class) {
        // For each name: whether it is static, and its kind. A getter and a setter may share one.
        let mut declared = FxHashMap::default();
        for member in &class.body {
            let (key, shape) = match member {
                ClassMember::PrivateMethod(method) => (&method.key, (method.is_static, method.kind)),
                ClassMember::PrivateProp(field) => (&field.key, (field.is_static, MethodKind::Method)),
                ClassMember::Method(ClassMethod { key, is_static: true, .. })
                | ClassMember::ClassProp(ClassProp { key, is_static: true, .. }) => {
                    if key_name(key) == Some("prototype") {
                        self.report(key, tr!("a static member cannot be named `prototype`"));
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
                _ => self.report(key, tr!("`#{name}` is declared twice", name = key.name)),
            }
        }
        self.classes.push((class.super_class.is_some(), declared.into_keys().collect()));
    }

    pub fn leave_class(&mut self) {
        self.classes.pop();
    }

    pub fn is_in_derived_class(&self) -> bool {
        self.classes.last().is_some_and(|(is_derived, _)| *is_derived)
    }

    pub fn private_name(&mut self, name: &PrivateName) {
        if !self.classes.iter().any(|(_, declared)| declared.contains(&name.name)) {
            self.report(name, tr!("`#{name}` is not declared in an enclosing class", name = name.name));
        }
    }
}

fn escapes_eight_or_nine(literal: &str) -> bool {
    literal.contains('\\')
        && literal.split("\\\\").any(|part| ["\\8", "\\9", "\\08", "\\09"].iter().any(|escape| part.contains(escape)))
}

fn nesting_of(regex: &Regex) -> usize {
    let mut groups = 0usize;
    let mut classes = 0usize;
    let mut deepest = 0;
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
