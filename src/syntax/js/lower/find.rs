//! Finds the smallest statements that hold syntax newer than the target.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Edition, FunctionKind, Lowering, Passage, has_newer_members, without_labels};
use crate::base::span::Span;
use crate::syntax::js::directives;
use crate::syntax::js::loop_using::using_in_counting_loop;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::scope::Scopes;

pub fn find(lowering: &mut Lowering, Parsed { module, module_error, scopes }: &Parsed, text: &str) {
    if module.shebang.is_some() && lowering.target < Edition::Es2023 {
        lowering.edits.replace(Span::new(0, 2), "//");
    }
    let is_module = module_error.is_none();
    let function_kind = FunctionKind { is_async: is_module, is_generator: is_module };
    let mut finder = NewerSyntaxWalk { lowering, text, function_kind, has_unclaimed: false, tested: Vec::new() };
    finder.passage(Span::whole(text), true, |finder| {
        module.body.visit_with(finder);
        if module.body.iter().filter_map(ModuleItem::as_stmt).any(is_using) {
            finder.saw_with_helpers();
        }
    });
    finder.lowering.globals = globals_among(&finder.tested, scopes);
    finder.lowering.has_with = scopes.has_with;
}

struct NewerSyntaxWalk<'a> {
    lowering: &'a mut Lowering,
    text: &'a str,
    function_kind: FunctionKind,
    /// Whether newer syntax has been seen that is in no passage yet.
    has_unclaimed: bool,
    /// The names that `?.`, `??` and `??=` compare with null, and where.
    tested: Vec<(Atom, u32)>,
}

fn is_using(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Decl(Decl::Using(_)))
}

/// Those of `uses` that somewhere mean no variable of the file.
fn globals_among(uses: &[(Atom, u32)], scopes: &Scopes) -> FxHashSet<Atom> {
    if uses.is_empty() {
        return FxHashSet::default();
    }
    let mut declared_in: FxHashMap<_, Vec<Span>> = uses.iter().map(|(name, _)| (name, Vec::new())).collect();
    for binding in &scopes.bindings {
        if let Some(spans) = declared_in.get_mut(&binding.name) {
            spans.push(scopes.scopes[binding.scope].span);
        }
    }
    for spans in declared_in.values_mut() {
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| outer.contains(*inner));
    }
    let globals = uses.iter().filter(|(name, at)| Span::new(*at, at + 1).overlap_with(&declared_in[name]) == 0);
    globals.map(|(name, _)| name.clone()).collect()
}

impl NewerSyntaxWalk<'_> {
    fn saw(&mut self, since: Edition) {
        self.has_unclaimed |= self.lowering.target < since;
    }

    fn saw_with_helpers(&mut self) {
        self.has_unclaimed = true;
        self.lowering.uses_helpers = true;
    }

    fn saw_tested(&mut self, name: Option<&Ident>) {
        self.tested.extend(name.map(|name| (name.sym.clone(), Span::of(name).start)));
    }

    /// Makes `span` a passage if `walk` finds anything unclaimed. It then takes over the passages inside it.
    fn passage(&mut self, span: Span, is_whole_file: bool, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.has_unclaimed);
        let first_inner = self.lowering.passages.len();
        walk(self);
        if std::mem::replace(&mut self.has_unclaimed, outer) {
            self.lowering.passages.truncate(first_inner);
            self.lowering.passages.push(Passage { span, is_whole_file, function_kind: self.function_kind });
        }
    }

    fn inside_function(&mut self, function_kind: FunctionKind, function: &impl VisitWith<Self>) {
        let outer = std::mem::replace(&mut self.function_kind, function_kind);
        function.visit_children_with(self);
        self.function_kind = outer;
    }
}

impl Visit for NewerSyntaxWalk<'_> {
    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        if declaration.is_export_decl() || declaration.is_export_default_decl() || declaration.is_export_default_expr()
        {
            self.passage(Span::of(declaration), false, |finder| declaration.visit_children_with(finder));
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.passage(Span::of(statement), false, |finder| without_labels(statement).visit_children_with(finder));
    }

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        let statements = &statements[directives(statements).inspect(|directive| directive.visit_with(self)).count()..];
        if !statements.iter().any(is_using) {
            return statements.visit_children_with(self);
        }
        let span = Span::new(Span::of(&statements[0]).start, Span::of(&statements[statements.len() - 1]).end);
        self.passage(span, false, |finder| {
            statements.visit_children_with(finder);
            finder.saw_with_helpers();
        });
    }

    fn visit_for_head(&mut self, head: &ForHead) {
        if head.is_using_decl() {
            self.saw_with_helpers();
        }
        head.visit_children_with(self);
    }

    fn visit_for_stmt(&mut self, statement: &ForStmt) {
        if using_in_counting_loop(statement, self.text).is_some() {
            self.saw_with_helpers();
        }
        statement.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.inside_function(
            FunctionKind { is_async: function.is_async, is_generator: function.is_generator },
            function,
        );
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.inside_function(FunctionKind { is_async: arrow.is_async, is_generator: false }, arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.inside_function(FunctionKind::default(), constructor);
    }

    fn visit_class(&mut self, class: &Class) {
        class.visit_children_with(self);
        if self.lowering.target < Edition::Es2022 && has_newer_members(class) {
            self.saw_with_helpers();
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(_) => return,
            Expr::Lit(literal) => return self.lowering.lower_literal(literal, self.text),
            Expr::OptChain(chain) => {
                self.saw(Edition::Es2020);
                self.saw_tested(super::operand_of(chain).as_ident());
            }
            Expr::Bin(BinExpr { op: BinaryOp::NullishCoalescing, left, .. }) => {
                self.saw(Edition::Es2020);
                self.saw_tested(left.as_ident());
            }
            Expr::Assign(AssignExpr { op, left, .. }) if op.may_short_circuit() => {
                self.saw(Edition::Es2021);
                self.saw_tested(left.as_ident().map(|name| &name.id));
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
        if clause.param.is_none() && self.lowering.target < Edition::Es2019 {
            self.lowering.edits.insert(Span::of(&clause.body).start, format!("({}x)", self.lowering.prefix));
        }
        clause.visit_children_with(self);
    }
}
