//! Walks a syntax tree and tells the builder of each scope, declaration and reference.
//! It also shows the nodes to the checker of early errors.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::builder::Builder;
use super::{BindingKind, Role, ScopeKind, Scopes};
use crate::base::span::Span;
use crate::syntax::js::invalid::Invalid;
use crate::syntax::js::scope::early_errors::Checker;
use crate::syntax::js::{is_anonymous_function, is_strict};

/// Resolves references to the names in `interest`, or to all names.
pub fn analyze(
    module: &Module,
    is_module: bool,
    interest: Option<FxHashSet<Atom>>,
    checker: &mut Checker<'_>,
) -> Result<Scopes, Invalid> {
    let mut walker = Walker { scopes: Builder::new(is_module, interest), checker, is_conditional: false };
    walker.scopes.is_strict = module.body.iter().any(ModuleItem::is_module_decl)
        || is_strict(module.body.iter().map_while(ModuleItem::as_stmt));
    walker.scopes.open(ScopeKind::TopLevel, Span::of(module));
    module.visit_children_with(&mut walker);
    walker.scopes.finish()
}

struct Walker<'a, 'b> {
    scopes: Builder,
    checker: &'a mut Checker<'b>,
    /// Whether the current statement may run other than once for each run of its function.
    is_conditional: bool,
}

/// What the names in a pattern are.
#[derive(Clone, Copy)]
enum Targets {
    Declared { kind: BindingKind, ready_at: u32 },
    Assigned,
}

impl Walker<'_, '_> {
    fn within(&mut self, kind: ScopeKind, node: &impl Spanned, walk: impl FnOnce(&mut Self)) {
        let was_strict = self.scopes.is_strict;
        let was_conditional = self.is_conditional;
        let may_call_super = self.checker.may_call_super;
        self.checker.may_call_super &= kind != ScopeKind::Function;
        self.is_conditional &= kind == ScopeKind::Block;
        self.scopes.open(kind, Span::of(node));
        walk(self);
        self.scopes.close();
        (self.scopes.is_strict, self.is_conditional) = (was_strict, was_conditional);
        self.checker.may_call_super = may_call_super;
    }

    fn declare(&mut self, ident: &Ident, kind: BindingKind, ready_at: u32) {
        self.scopes.declare(ident, kind, ready_at, false, false);
    }

    fn target(&mut self, ident: &Ident, targets: Targets, value: Option<&Expr>, is_shorthand: bool) {
        match targets {
            Targets::Declared { kind, ready_at } => self.scopes.declare(
                ident,
                kind,
                ready_at,
                kind == BindingKind::Var && self.is_conditional,
                is_shorthand,
            ),
            Targets::Assigned => {
                let names = value.filter(|value| is_anonymous_function(value)).map(Span::of);
                self.scopes.refer(ident, Role::Write { names }, is_shorthand);
            }
        }
    }

    fn pattern(&mut self, pattern: &Pat, targets: Targets) {
        match pattern {
            Pat::Ident(name) => self.target(&name.id, targets, None, false),
            Pat::Array(array) => self.array_pattern(array, targets),
            Pat::Object(object) => self.object_pattern(object, targets),
            Pat::Rest(rest) => self.pattern(&rest.arg, targets),
            Pat::Assign(default) => {
                match &*default.left {
                    Pat::Ident(name) => self.target(&name.id, targets, Some(&default.right), false),
                    other => self.pattern(other, targets),
                }
                default.right.visit_with(self);
            }
            Pat::Expr(expr) => self.operand(expr, Role::Write { names: None }),
            Pat::Invalid(_) => {}
        }
    }

    fn array_pattern(&mut self, array: &ArrayPat, targets: Targets) {
        array.elems.iter().flatten().for_each(|element| self.pattern(element, targets));
    }

    fn object_pattern(&mut self, object: &ObjectPat, targets: Targets) {
        for property in &object.props {
            match property {
                ObjectPatProp::KeyValue(pair) => {
                    pair.key.visit_with(self);
                    self.pattern(&pair.value, targets);
                }
                ObjectPatProp::Assign(shorthand) => {
                    self.checker.shorthand_target(shorthand);
                    self.target(&shorthand.key.id, targets, shorthand.value.as_deref(), true);
                    shorthand.value.visit_with(self);
                }
                ObjectPatProp::Rest(rest) => self.pattern(&rest.arg, targets),
            }
        }
    }

    /// An expression in a place that gives a plain name a special role.
    fn operand(&mut self, expr: &Expr, role: Role) {
        match expr.unwrap_parens() {
            Expr::Ident(ident) => self.scopes.refer(ident, role, false),
            other => other.visit_with(self),
        }
    }

    fn declarators(&mut self, declarators: &[VarDeclarator], kind: BindingKind) {
        for declarator in declarators {
            self.pattern(&declarator.name, Targets::Declared { kind, ready_at: Span::of(declarator).end });
            declarator.init.visit_with(self);
        }
    }

    fn parameters<'a>(&mut self, parameters: impl Iterator<Item = &'a Pat>) {
        for parameter in parameters {
            self.pattern(
                parameter,
                Targets::Declared { kind: BindingKind::Parameter, ready_at: Span::of(parameter).end },
            );
        }
    }

    fn with_own_name(
        &mut self,
        name: Option<&Ident>,
        node: &impl Spanned,
        ready_at: u32,
        walk: impl FnOnce(&mut Self),
    ) {
        let Some(name) = name else { return walk(self) };
        self.within(ScopeKind::Block, node, |walker| {
            walker.declare(name, BindingKind::OwnName, ready_at);
            walk(walker);
        });
    }

    fn class(&mut self, name: Option<&Ident>, class: &Class) {
        class.decorators.visit_with(self);
        let was_strict = std::mem::replace(&mut self.scopes.is_strict, true);
        self.with_own_name(name, class, Span::of(class).end, |walker| {
            class.super_class.visit_with(walker);
            walker.checker.enter_class(class);
            class.body.visit_with(walker);
            walker.checker.leave_class();
        });
        self.scopes.is_strict = was_strict;
    }

    fn initialiser(&mut self, value: Option<&Expr>) {
        if let Some(value) = value {
            self.within(ScopeKind::Function, value, |walker| value.visit_with(walker));
        }
    }
}

impl Visit for Walker<'_, '_> {
    fn visit_private_name(&mut self, name: &PrivateName) {
        self.checker.private_name(name);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.checker.expr(expr);
        match expr {
            Expr::Ident(ident) => self.scopes.refer(ident, Role::Read, false),
            Expr::This(this) => self.scopes.use_this(Span::of(this)),
            Expr::Update(update) => self.operand(&update.arg, Role::Write { names: None }),
            Expr::Unary(UnaryExpr { op: UnaryOp::TypeOf, arg, .. }) => self.operand(arg, Role::Typeof),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) if arg.unwrap_parens().is_ident() => {
                self.scopes.make_dynamic();
                arg.visit_with(self);
            }
            Expr::TaggedTpl(tagged) => {
                self.operand(&tagged.tag, Role::Callee);
                tagged.tpl.visit_with(self);
            }
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_callee(&mut self, callee: &Callee) {
        if let Callee::Expr(callee) = callee {
            if callee.unwrap_parens().is_ident_ref_to("eval") {
                self.scopes.make_dynamic();
            }
            self.operand(callee, Role::Callee);
        }
    }

    fn visit_opt_call(&mut self, call: &OptCall) {
        self.operand(&call.callee, Role::Callee);
        call.args.visit_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => {
                let gives_name = assignment.op == AssignOp::Assign || assignment.op.may_short_circuit();
                self.target(&name.id, Targets::Assigned, gives_name.then_some(&assignment.right), false);
            }
            AssignTarget::Simple(SimpleAssignTarget::Paren(inner)) => {
                self.operand(&inner.expr, Role::Write { names: None })
            }
            AssignTarget::Pat(AssignTargetPat::Array(array)) => self.array_pattern(array, Targets::Assigned),
            AssignTarget::Pat(AssignTargetPat::Object(object)) => self.object_pattern(object, Targets::Assigned),
            other => other.visit_with(self),
        }
        assignment.right.visit_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(ident) => self.scopes.refer(ident, Role::Read, true),
            _ => property.visit_children_with(self),
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let was_conditional = self.is_conditional;
        match statement {
            Stmt::Expr(expression) => self.scopes.statement_start = Some(Span::of(expression).start),
            Stmt::Labeled(labelled) => self.checker.label(&labelled.label),
            Stmt::With(_) => self.scopes.enter_with(),
            _ => {}
        }
        self.is_conditional |= !statement.is_decl();
        match statement {
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) => {
                self.within(ScopeKind::Block, statement, |walker| statement.visit_children_with(walker));
            }
            _ => statement.visit_children_with(self),
        }
        self.is_conditional = was_conditional;
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.within(ScopeKind::Block, block, |walker| block.stmts.visit_with(walker));
    }

    fn visit_switch_stmt(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        self.within(ScopeKind::Block, switch, |walker| {
            walker.scopes.mark_switch();
            switch.cases.visit_with(walker);
        });
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        self.checker.catch(clause);
        self.within(ScopeKind::Block, clause, |walker| {
            if let Some(pattern) = &clause.param {
                // A `var` may repeat only a plain name; those of a pattern are like a `let`'s.
                let kind = if pattern.is_ident() { BindingKind::Parameter } else { BindingKind::Lexical };
                walker.pattern(pattern, Targets::Declared { kind, ready_at: Span::of(pattern).end });
            }
            clause.body.visit_with(walker);
        });
    }

    fn visit_for_head(&mut self, head: &ForHead) {
        match head {
            ForHead::Pat(pattern) => self.pattern(pattern, Targets::Assigned),
            _ => head.visit_children_with(self),
        }
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        let kind = if variables.kind == VarDeclKind::Var { BindingKind::Var } else { BindingKind::Lexical };
        self.declarators(&variables.decls, kind);
    }

    fn visit_using_decl(&mut self, resources: &UsingDecl) {
        self.declarators(&resources.decls, BindingKind::Lexical);
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        self.declare(&declaration.ident, BindingKind::Function, 0);
        if !declaration.function.is_async && !declaration.function.is_generator {
            self.scopes.let_escape(&declaration.ident);
        }
        declaration.function.visit_with(self);
    }

    fn visit_fn_expr(&mut self, expr: &FnExpr) {
        self.with_own_name(expr.ident.as_ref(), expr, 0, |walker| expr.function.visit_with(walker));
    }

    fn visit_function(&mut self, function: &Function) {
        self.within(ScopeKind::Function, function, |walker| {
            walker.parameters(function.params.iter().map(|parameter| &parameter.pat));
            function.body.visit_with(walker);
        });
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.within(ScopeKind::Function, constructor, |walker| {
            walker.checker.may_call_super = walker.checker.is_in_derived_class();
            walker.parameters(constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat)));
            constructor.body.visit_with(walker);
        });
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.within(ScopeKind::Arrow, arrow, |walker| {
            walker.parameters(arrow.params.iter());
            arrow.body.visit_with(walker);
        });
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.within(ScopeKind::Body, body, |walker| {
            walker.scopes.is_strict = walker.scopes.is_strict || is_strict(&body.stmts);
            body.stmts.visit_with(walker);
        });
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        self.declare(&declaration.ident, BindingKind::Lexical, Span::of(declaration).end);
        self.class(Some(&declaration.ident), &declaration.class);
    }

    fn visit_class_expr(&mut self, expr: &ClassExpr) {
        self.class(expr.ident.as_ref(), &expr.class);
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.scopes.note_decorator(Span::of(decorator));
        decorator.expr.visit_with(self);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        method.function.decorators.visit_with(self);
        method.visit_children_with(self);
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        field.decorators.visit_with(self);
        field.key.visit_with(self);
        self.initialiser(field.value.as_deref());
    }

    fn visit_private_prop(&mut self, field: &PrivateProp) {
        self.initialiser(field.value.as_deref());
    }

    fn visit_static_block(&mut self, block: &StaticBlock) {
        self.within(ScopeKind::Function, block, |walker| {
            walker.within(ScopeKind::Body, &block.body, |walker| block.body.stmts.visit_with(walker));
        });
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier) {
        self.declare(specifier.local(), BindingKind::Import, 0);
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        if export.src.is_none() {
            for specifier in &export.specifiers {
                if let ExportSpecifier::Named(ExportNamedSpecifier { orig: ModuleExportName::Ident(local), .. }) =
                    specifier
                {
                    self.scopes.refer(local, Role::Export, false);
                }
            }
        }
    }

    fn visit_export_default_decl(&mut self, export: &ExportDefaultDecl) {
        match &export.decl {
            DefaultDecl::Fn(FnExpr { ident, function }) => {
                if let Some(name) = &ident {
                    self.declare(name, BindingKind::Function, 0);
                }
                function.visit_with(self);
            }
            DefaultDecl::Class(ClassExpr { ident, class }) => {
                if let Some(name) = &ident {
                    self.declare(name, BindingKind::Lexical, Span::of(class).end);
                }
                self.class(ident.as_ref(), class);
            }
            DefaultDecl::TsInterfaceDecl(_) => {}
        }
    }
}
