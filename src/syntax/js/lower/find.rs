//! Finds the smallest statements and classes that hold syntax newer than the target.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::classes::{Naming, has_newer_members, static_name};
use super::{Context, Helper, Lowering, Shape, Syntax, Target, Unit};
use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::{directives, is_anonymous_function, quote};

/// swc takes twice as long for each level of classes with fields.
pub const MAX_CLASS_DEPTH: usize = 10;

/// Fails with the first class that lies too deep.
pub fn find(lowering: &mut Lowering, Parsed { module, module_error, .. }: &Parsed, text: &str) -> Result<(), Span> {
    let is_module = module_error.is_none();
    let context = Context { is_async: is_module, is_generator: is_module };
    let mut finder = Finder {
        lowering,
        text,
        context,
        pending: Syntax::default(),
        suspensions: 0,
        class_depth: 0,
        private_names: Vec::new(),
        callee: Span::default(),
        too_deep: None,
        class_names: FxHashMap::default(),
    };
    if module.shebang.is_some() && finder.lowering.target < Target::Es2023 {
        finder.lowering.edits.replace(Span::new(0, 2), "//");
    }
    let has_using = module.body.iter().filter_map(ModuleItem::as_stmt).any(is_using);
    finder.unit(Span::whole(text), Shape::Body, |finder| {
        module.body.visit_with(finder);
        finder.pending.add(if has_using { Syntax::USING } else { Syntax::default() });
    });
    finder.too_deep.map_or(Ok(()), Err)
}

struct Finder<'a> {
    lowering: &'a mut Lowering,
    text: &'a str,
    context: Context,
    /// What has been seen that no unit has claimed yet.
    pending: Syntax,
    /// How many times `await` or `yield` has been seen in the current function.
    suspensions: usize,
    class_depth: usize,
    too_deep: Option<Span>,
    /// The private methods of the classes that the walk is inside, and their fields, which hide those further out.
    private_names: Vec<(Atom, bool)>,
    /// The callee that the walk is about to enter.
    callee: Span,
    /// Expressions for the names that anonymous classes get from their positions.
    class_names: FxHashMap<Span, String>,
}

fn is_using(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Decl(Decl::Using(_)))
}

impl Finder<'_> {
    fn saw(&mut self, syntax: Syntax, since: Target) {
        if self.lowering.target < since {
            self.pending.add(syntax);
        }
    }

    /// Makes `span` a unit if `walk` finds anything unclaimed. It then takes over the units inside it.
    fn unit(&mut self, span: Span, shape: Shape, walk: impl FnOnce(&mut Self)) {
        let (outer, first_inner) = (std::mem::take(&mut self.pending), self.lowering.units.len());
        walk(self);
        let mut syntax = std::mem::replace(&mut self.pending, outer);
        if syntax != Syntax::default() {
            self.lowering.units.drain(first_inner..).for_each(|inner| syntax.add(inner.syntax));
            self.lowering.units.push(Unit { span, shape, syntax, context: self.context });
        }
    }

    fn inside_function(&mut self, context: Context, function: &impl VisitWith<Self>) {
        let (outer, suspensions) = (std::mem::replace(&mut self.context, context), self.suspensions);
        function.visit_children_with(self);
        (self.context, self.suspensions) = (outer, suspensions);
    }

    fn infer_name(&mut self, value: Option<&Expr>, name: impl FnOnce() -> Option<String>) {
        if let Some(Expr::Class(class)) = value.map(Expr::unwrap_parens) {
            self.class_names.extend(name().map(|name| (Span::of(class), quote(&name))));
        }
    }

    fn class(&mut self, class: &Class, naming: &Naming<'_>) {
        if self.lowering.target >= Target::Es2022 || !has_newer_members(class) {
            return class.visit_children_with(self);
        }
        let span = Span::of(class);
        if self.class_depth == MAX_CLASS_DEPTH {
            self.too_deep.get_or_insert(span);
            return;
        }
        let shape = if matches!(naming, Naming::Declaration(_)) { Shape::Declarations } else { Shape::Expression };
        let (suspensions, inner_edits) = (self.suspensions, std::mem::take(&mut self.lowering.edits));
        let mut can_enclose = true;
        self.unit(span, shape, |finder| {
            let outer_names = finder.private_names.len();
            finder.private_names.extend(class.body.iter().filter_map(|member| match member {
                ClassMember::PrivateMethod(method) => {
                    Some((method.key.name.clone(), method.kind == MethodKind::Method))
                }
                _ => Some((member.as_private_prop()?.key.name.clone(), false)),
            }));
            finder.class_depth += 1;
            class.visit_children_with(finder);
            finder.private_names.truncate(outer_names);
            finder.class_depth -= 1;
            finder.pending.add(Syntax::CLASS);
            can_enclose = finder.suspensions == suspensions;
        });
        // This class's own wraps go outside those of the classes in its fields.
        let inner_edits = std::mem::replace(&mut self.lowering.edits, inner_edits);
        self.lowering.prepare_class(class, span, naming, can_enclose);
        self.lowering.edits.extend(&inner_edits);
        if !can_enclose {
            self.pending.add(Syntax::CLASS);
        }
    }

    /// A chain inside a class is lowered with it, since it may hold a private name.
    fn chains_since(&self) -> Target {
        if self.private_names.is_empty() { Target::Es2020 } else { Target::Es2022 }
    }

    /// swc loses the receiver of `(a?.b)()`.
    fn keep_receiver(&mut self, callee: &Expr, is_optional: bool) {
        self.callee = Span::of(callee.unwrap_parens());
        let Some(chain) = callee.as_paren().and_then(|_| callee.unwrap_parens().as_opt_chain()) else { return };
        let (OptChainBase::Member(member), true) = (&*chain.base, self.lowering.target < self.chains_since()) else {
            return;
        };
        let (outer, inner, object) = (Span::of(callee), Span::of(chain), Span::of(&member.obj));
        let needs_parentheses =
            ["{", "function", "class", "async"].iter().any(|start| inner.text(self.text).starts_with(start));
        if is_optional && !needs_parentheses {
            // `(a?.b)?.()` is `a?.b?.()`.
            self.lowering.edits.replace(Span::new(outer.start, inner.start), "");
            return self.lowering.edits.replace(Span::new(inner.end, outer.end), "");
        }
        let (receiver, helper) = (self.lowering.temporary(), self.lowering.helper(Helper::WITH_RECEIVER));
        self.lowering.edits.replace(Span::new(outer.start, inner.start), format!("{helper}({receiver}="));
        self.lowering.edits.replace(Span::new(object.end, Span::of(&member.prop).start), format!(",{receiver}?."));
        self.lowering.edits.replace(Span::new(inner.end, outer.end), ")");
    }

    /// swc would name the function after the variable that it saves it in.
    fn keep_anonymous(&mut self, operand: &Expr, since: Target) {
        if self.lowering.target < since && is_anonymous_function(operand) {
            self.lowering.edits.wrap(Span::of(operand), "([", "][0])");
        }
    }

    /// A private method becomes a function with another name, which shows where it is used as a value.
    fn keep_method_name(&mut self, member: &MemberExpr) {
        let MemberProp::PrivateName(PrivateName { name, .. }) = &member.prop else { return };
        let is_method =
            self.private_names.iter().rfind(|(other, _)| other == name).is_some_and(|(_, is_method)| *is_method);
        if is_method && self.callee != Span::of(member) {
            let helper = self.lowering.helper(Helper::SET_NAME);
            self.lowering.edits.wrap(Span::of(member), format!("{helper}("), format!(",\"#{name}\")"));
        }
    }
}

impl Visit for Finder<'_> {
    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::ExportDefaultExpr(export) => self.infer_name(Some(&export.expr), || Some("default".to_owned())),
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDecl(_) => {}
            _ => return,
        }
        self.unit(Span::of(declaration), Shape::Declarations, |finder| declaration.visit_children_with(finder));
    }

    fn visit_default_decl(&mut self, declaration: &DefaultDecl) {
        match declaration {
            DefaultDecl::Class(ClassExpr { ident: Some(name), class }) => {
                self.class(class, &Naming::Declaration(&name.sym))
            }
            DefaultDecl::Class(ClassExpr { ident: None, class }) => {
                self.class(class, &Naming::Anonymous("\"default\""))
            }
            _ => declaration.visit_children_with(self),
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        // A `var` may be the whole body of an `if` or a loop, and braces do not change its scope.
        let is_var =
            statement.as_decl().and_then(Decl::as_var).is_some_and(|variables| variables.kind == VarDeclKind::Var);
        let shape = if statement.is_decl() && !is_var { Shape::Declarations } else { Shape::Statement };
        // A loop stays with its labels.
        let mut labelled = statement;
        while let Stmt::Labeled(label) = labelled {
            labelled = &label.body;
        }
        self.unit(Span::of(statement), shape, |finder| labelled.visit_children_with(finder));
    }

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        let statements = &statements[directives(statements).inspect(|directive| directive.visit_with(self)).count()..];
        let (Some(first), Some(last), true) = (statements.first(), statements.last(), statements.iter().any(is_using))
        else {
            return statements.visit_children_with(self);
        };
        self.unit(Span::new(Span::of(first).start, Span::of(last).end), Shape::Declarations, |finder| {
            statements.visit_children_with(finder);
            finder.pending.add(Syntax::USING);
        });
    }

    fn visit_for_head(&mut self, head: &ForHead) {
        if head.is_using_decl() {
            self.pending.add(Syntax::USING);
        }
        head.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.inside_function(Context { is_async: function.is_async, is_generator: function.is_generator }, function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.inside_function(Context { is_async: arrow.is_async, is_generator: false }, arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.inside_function(Context::default(), constructor);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        self.class(&declaration.class, &Naming::Declaration(&declaration.ident.sym));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(_) => return,
            Expr::Lit(literal) => return self.lowering.lower_literal(literal, self.text),
            Expr::Class(ClassExpr { ident: Some(name), class }) => {
                return self.class(class, &Naming::Expression(&name.sym));
            }
            Expr::Class(anonymous) => {
                let name = self.class_names.remove(&Span::of(anonymous)).unwrap_or_else(|| quote(""));
                return self.class(&anonymous.class, &Naming::Anonymous(&name));
            }
            Expr::Await(_) | Expr::Yield(_) => self.suspensions += 1,
            Expr::OptChain(chain) => {
                self.saw(Syntax::OPTIONAL_CHAIN, self.chains_since());
                let (OptChainBase::Member(MemberExpr { obj: operand, .. })
                | OptChainBase::Call(OptCall { callee: operand, .. })) = &*chain.base;
                self.keep_anonymous(operand, self.chains_since());
                chain.base.as_call().iter().for_each(|call| self.keep_receiver(&call.callee, chain.optional));
            }
            Expr::Call(CallExpr { callee: Callee::Expr(callee), .. })
            | Expr::TaggedTpl(TaggedTpl { tag: callee, .. }) => self.keep_receiver(callee, false),
            Expr::New(NewExpr { callee: operand, .. }) | Expr::Update(UpdateExpr { arg: operand, .. }) => {
                self.callee = Span::of(operand.unwrap_parens())
            }
            Expr::Member(member) => self.keep_method_name(member),
            Expr::Bin(BinExpr { op: BinaryOp::NullishCoalescing, left, .. }) => {
                self.saw(Syntax::NULLISH, Target::Es2020);
                self.keep_anonymous(left, Target::Es2020);
            }
            Expr::Bin(BinExpr { op: BinaryOp::In, left, right, .. })
                if left.is_private_name() && !self.private_names.is_empty() =>
            {
                let check = format!("{}(", self.lowering.helper(Helper::MUST_BE_OBJECT));
                self.lowering.edits.wrap(Span::of(right), check, ")");
            }
            Expr::Assign(AssignExpr { op, left, right, .. }) => {
                if op.may_short_circuit() {
                    self.saw(Syntax::LOGICAL_ASSIGNMENT, Target::Es2021);
                }
                if *op == AssignOp::NullishAssign {
                    self.saw(Syntax::NULLISH, Target::Es2020);
                }
                let gives_name = *op == AssignOp::Assign || op.may_short_circuit();
                self.infer_name(Some(right), || Some(left.as_ident().filter(|_| gives_name)?.sym.to_string()));
            }
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        self.lowering.lower_key(key, self.text);
        key.visit_children_with(self);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        if clause.param.is_none() && self.lowering.target < Target::Es2019 {
            self.lowering.edits.insert(Span::of(&clause.body).start, format!("({}x)", self.lowering.prefix));
        }
        clause.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        self.infer_name(declarator.init.as_deref(), || Some(declarator.name.as_ident()?.sym.to_string()));
        declarator.visit_children_with(self);
    }

    fn visit_assign_pat(&mut self, default: &AssignPat) {
        self.infer_name(Some(&default.right), || Some(default.left.as_ident()?.sym.to_string()));
        default.visit_children_with(self);
    }

    fn visit_assign_pat_prop(&mut self, default: &AssignPatProp) {
        self.infer_name(default.value.as_deref(), || Some(default.key.sym.to_string()));
        default.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, property: &KeyValueProp) {
        self.infer_name(Some(&property.value), || static_name(&property.key));
        if let (PropName::Computed(key), Expr::Class(ClassExpr { ident: None, class })) =
            (&property.key, property.value.unwrap_parens())
            && self.lowering.target < Target::Es2022
            && has_newer_members(class)
        {
            let variable = self.lowering.temporary();
            self.lowering.save_key(key, &variable);
            self.class_names.insert(Span::of(class), variable);
        }
        property.visit_children_with(self);
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        self.infer_name(field.value.as_deref(), || static_name(&field.key));
        if let (PropName::Computed(key), Some(value)) = (&field.key, &field.value) {
            self.class_names.insert(Span::of(value.unwrap_parens()), self.lowering.key_variable(key));
        }
        field.visit_children_with(self);
    }

    fn visit_private_prop(&mut self, field: &PrivateProp) {
        self.infer_name(field.value.as_deref(), || Some(format!("#{}", field.key.name)));
        field.visit_children_with(self);
    }
}
