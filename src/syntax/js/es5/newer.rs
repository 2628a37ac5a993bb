//! Tells ES5, which the transpiler leaves to mean what it did, from anything newer.

use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

/// Whether `module` has more than ES5, `import` and `export`.
pub fn is_exceeded(module: &Module) -> bool {
    let mut search = Search::default();
    module.visit_with(&mut search);
    search.is_found
}

#[derive(Default)]
struct Search {
    is_found: bool,
}

impl Search {
    fn go_on_if(&mut self, is_es5: bool, node: &impl VisitWith<Self>) {
        self.is_found |= !is_es5;
        if !self.is_found {
            node.visit_children_with(self);
        }
    }
}

impl Visit for Search {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_es5 = match expr {
            Expr::Bin(binary) => !matches!(binary.op, BinaryOp::Exp | BinaryOp::NullishCoalescing),
            Expr::Assign(assignment) => {
                assignment.left.is_simple()
                    && assignment.op != AssignOp::ExpAssign
                    && !assignment.op.may_short_circuit()
            }
            Expr::MetaProp(property) => property.kind == MetaPropKind::ImportMeta,
            Expr::Lit(Lit::Regex(regex)) => {
                regex.flags.chars().all(|flag| "gim".contains(flag)) && !regex.exp.contains("(?<")
            }
            Expr::Lit(Lit::Num(number)) => !number.raw.as_ref().is_some_and(|raw| raw.contains('_')),
            Expr::Array(_)
            | Expr::Call(_)
            | Expr::Cond(_)
            | Expr::Fn(_)
            | Expr::Ident(_)
            | Expr::Lit(_)
            | Expr::Member(_)
            | Expr::New(_)
            | Expr::Object(_)
            | Expr::Paren(_)
            | Expr::Seq(_)
            | Expr::This(_)
            | Expr::Unary(_)
            | Expr::Update(_) => true,
            _ => false,
        };
        self.go_on_if(is_es5, expr);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        // The transpiler keeps a function inside its block, even in sloppy code.
        let has_function = |statements: &[Stmt]| statements.iter().any(|it| matches!(it, Stmt::Decl(Decl::Fn(_))));
        let is_es5 = match statement {
            Stmt::ForOf(_) => false,
            Stmt::Block(block) => !has_function(&block.stmts),
            Stmt::Switch(switch) => !switch.cases.iter().any(|case| has_function(&case.cons)),
            Stmt::Try(attempt) => {
                let caught = attempt.handler.iter().map(|handler| &handler.body);
                let mut blocks = [&attempt.block].into_iter().chain(caught).chain(&attempt.finalizer);
                attempt.handler.iter().all(|handler| handler.param.is_some())
                    && !blocks.any(|it| has_function(&it.stmts))
            }
            _ => true,
        };
        self.go_on_if(is_es5, statement);
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        self.go_on_if(variables.kind == VarDeclKind::Var, variables);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        self.go_on_if(pattern.is_ident() || pattern.is_expr(), pattern);
    }

    fn visit_function(&mut self, function: &Function) {
        self.go_on_if(!function.is_async && !function.is_generator, function);
    }

    fn visit_prop_or_spread(&mut self, member: &PropOrSpread) {
        let is_es5 = member.as_prop().is_some_and(|it| it.is_key_value() || it.is_getter() || it.is_setter());
        self.go_on_if(is_es5, member);
    }

    fn visit_expr_or_spread(&mut self, item: &ExprOrSpread) {
        self.go_on_if(item.spread.is_none(), item);
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        self.is_found |= key.is_computed();
    }

    fn visit_class(&mut self, _: &Class) {
        self.is_found = true;
    }

    fn visit_using_decl(&mut self, _: &UsingDecl) {
        self.is_found = true;
    }
}
