//! The one definition of a block: a stretch of code that either has run or has not.
//!
//! A profile names blocks by their order, so any change here needs a new version of the profile.
//! Block 0 is the file. Then come the functions large enough to move, and then all others, each in the
//! order of the text.

use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::{self, is_anonymous_function};

/// A block no larger than a trap could never be removed, so it is not worth a probe.
const MIN_BYTES: u32 = 9;

/// Likewise for a function's body and a stub.
const MIN_MOVABLE_BYTES: u32 = 28;

pub struct Block {
    pub span: Span,
    pub shape: Shape,
    /// If it is the body of a function.
    pub function: Option<FunctionKind>,
    /// The body of the function that it lies directly in. A class or a parameter list in between makes it `None`.
    pub host: Option<Span>,
    /// Whether it surely ends in a `return` or a `throw`.
    pub always_exits: bool,
    pub is_case: bool,
    /// If it is the body of a `catch`, the name of the error.
    pub caught: Option<Span>,
}

pub enum Shape {
    File,
    /// In braces that must stay. Code can be added at `start`.
    Braced {
        start: u32,
    },
    /// A statement, in braces or not, where exactly one must stand.
    Statement {
        is_block: bool,
        /// Where an expression and a comma can be added, to run before all of it.
        sequence_start: Option<u32>,
    },
    /// The rest of a list, as the runs of statements between its function declarations, which are hoisted out of it.
    Statements {
        runs: Vec<Span>,
    },
    Expression(Operand),
}

/// What can be written before an expression, to run first and leave its value as it is.
#[derive(Clone, Copy)]
pub enum Operand {
    /// It is in parentheses, which can take `a,`.
    Parenthesized,
    /// It can follow `a&&`.
    Tight,
    Loose,
}

impl Operand {
    fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Paren(_) => Self::Parenthesized,
            Expr::Assign(_) | Expr::Arrow(_) | Expr::Yield(_) | Expr::Cond(_) => Self::Loose,
            Expr::Bin(BinExpr { op: BinaryOp::NullishCoalescing, .. }) => Self::Loose,
            _ => Self::Tight,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Arrow,
    Other,
}

impl Block {
    fn new(span: Span, shape: Shape, host: Option<Span>) -> Self {
        Self { span, shape, function: None, host, always_exits: false, is_case: false, caught: None }
    }

    /// The text that runs only if the block does.
    pub fn stretches(&self) -> &[Span] {
        match &self.shape {
            Shape::Statements { runs } => runs,
            _ => std::slice::from_ref(&self.span),
        }
    }

    pub fn is_movable(&self) -> bool {
        self.function.is_some() && self.span.size() >= MIN_MOVABLE_BYTES
    }
}

pub fn find(Parsed { module, .. }: &Parsed, text: &str) -> Vec<Block> {
    let mut walk = BlockWalk::default();
    module.visit_with(&mut walk);
    let file = Block::new(Span::whole(text), Shape::File, None);
    walk.blocks.sort_by_key(|block| (!block.is_movable(), block.span.start, std::cmp::Reverse(block.span.end)));
    std::iter::once(file).chain(walk.blocks).collect()
}

/// The numbers of `blocks` in the order of the text, outer before inner, without the file's own.
pub fn in_text_order(blocks: &[Block]) -> Vec<usize> {
    let mut order: Vec<_> = (1..blocks.len()).collect();
    order.sort_by_key(|number| {
        (blocks[*number].span.start, std::cmp::Reverse(blocks[*number].span.end), blocks[*number].function.is_none())
    });
    order
}

/// The ways out that the code walked so far has.
#[derive(Clone, Copy, Default)]
struct Exits {
    breaks: u32,
    continues: u32,
    /// `return`, `throw`, and jumps to a label.
    others: u32,
}

impl Exits {
    fn total(self) -> u32 {
        self.breaks + self.continues + self.others
    }
}

#[derive(Default)]
struct BlockWalk {
    blocks: Vec<Block>,
    exits: Exits,
    host: Option<Span>,
    functions: usize,
    top_level_awaits: usize,
}

impl BlockWalk {
    fn block(&mut self, span: Span, shape: Shape, walk: impl FnOnce(&mut Self)) -> Option<&mut Block> {
        let awaits = self.top_level_awaits;
        walk(self);
        // Without its top-level await, a module would run in another order.
        if span.size() < MIN_BYTES || awaits != self.top_level_awaits {
            return None;
        }
        self.blocks.push(Block::new(span, shape, self.host));
        self.blocks.last_mut()
    }

    fn arm(&mut self, statement: &Stmt) {
        let shape = Shape::Statement { is_block: statement.is_block(), sequence_start: sequence_start(statement) };
        if let Some(block) = self.block(Span::of(statement), shape, |walk| statement.visit_with(walk)) {
            block.always_exits = always_exits(statement);
        }
    }

    /// `operator` is the one before it, unless it is an arm of `?:`.
    fn operand(&mut self, expr: &Expr, operator: Option<BinaryOp>) {
        let operand = match Operand::of(expr) {
            Operand::Tight if operator == Some(BinaryOp::NullishCoalescing) => Operand::Loose,
            other => other,
        };
        self.block(Span::of(expr), Shape::Expression(operand), |walk| expr.visit_with(walk));
    }

    fn loop_body(&mut self, body: &Stmt) {
        let outer = self.exits;
        self.arm(body);
        self.exits = Exits { others: self.exits.others, ..outer };
    }

    fn function(
        &mut self,
        kind: FunctionKind,
        parameters: &impl VisitWith<Self>,
        body: &(impl VisitWith<Self> + Spanned),
        shape: Shape,
    ) {
        let exits = self.exits;
        let span = Span::of(body);
        let host = self.host.take();
        self.functions += 1;
        parameters.visit_with(self);
        self.host = Some(span);
        if let Some(block) = self.block(span, shape, |walk| body.visit_with(walk)) {
            block.function = Some(kind);
        }
        self.functions -= 1;
        self.host = host;
        self.exits = exits;
    }

    /// The rest of the list is a block after each statement that may leave it, and from the start if it is a case.
    fn statements(&mut self, statements: &[Stmt], is_case: bool) {
        let mut starts = Vec::new();
        let mut runs = Vec::<Span>::new();
        let awaits = self.top_level_awaits;
        let mut is_due = is_case;
        let mut is_in_run = false;
        for statement in statements {
            let span = Span::of(statement);
            let exits = self.exits.total();
            statement.visit_with(self);
            if matches!(statement, Stmt::Decl(Decl::Fn(_))) {
                is_in_run = false;
                continue;
            }
            match runs.last_mut() {
                Some(run) if is_in_run => run.end = span.end,
                _ => runs.push(span),
            }
            if is_due {
                starts.push((span.start, runs.len() - 1));
            }
            is_due = self.exits.total() != exits;
            is_in_run = true;
        }
        // Without its `await`, a module would run in another order.
        if awaits != self.top_level_awaits {
            starts.clear();
        }
        for (index, (start, run)) in starts.into_iter().enumerate() {
            let mut runs = runs[run..].to_vec();
            runs[0].start = start;
            let span = Span::new(start, runs[runs.len() - 1].end);
            if let Some(block) = self.block(span, Shape::Statements { runs }, |_| {}) {
                block.is_case = is_case && index == 0;
                block.always_exits = statements.last().is_some_and(always_exits);
            }
        }
    }
}

impl Visit for BlockWalk {
    fn visit_stmts(&mut self, statements: &[Stmt]) {
        self.statements(statements, false);
    }

    fn visit_switch_case(&mut self, case: &SwitchCase) {
        case.test.visit_with(self);
        self.statements(&case.cons, true);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::If(IfStmt { test, cons, alt, .. }) => {
                test.visit_with(self);
                self.arm(cons);
                if let Some(alt) = alt {
                    self.arm(alt);
                }
                return;
            }
            Stmt::While(WhileStmt { test, body, .. }) | Stmt::DoWhile(DoWhileStmt { test, body, .. }) => {
                test.visit_with(self);
                return self.loop_body(body);
            }
            Stmt::For(ForStmt { init, test, update, body, .. }) => {
                init.visit_with(self);
                [test, update].into_iter().for_each(|part| part.visit_with(self));
                return self.loop_body(body);
            }
            Stmt::ForIn(ForInStmt { left, right, body, .. }) | Stmt::ForOf(ForOfStmt { left, right, body, .. }) => {
                self.top_level_awaits +=
                    usize::from(self.functions == 0 && statement.as_for_of().is_some_and(|each| each.is_await));
                left.visit_with(self);
                right.visit_with(self);
                return self.loop_body(body);
            }
            Stmt::Switch(switch) => {
                let breaks = self.exits.breaks;
                switch.visit_children_with(self);
                self.exits.breaks = breaks;
                return;
            }
            Stmt::Break(BreakStmt { label: None, .. }) => self.exits.breaks += 1,
            Stmt::Continue(ContinueStmt { label: None, .. }) => self.exits.continues += 1,
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) | Stmt::Throw(_) => self.exits.others += 1,
            _ => {}
        }
        statement.visit_children_with(self);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        clause.param.visit_with(self);
        let span = Span::of(&clause.body);
        if let Some(block) =
            self.block(span, Shape::Braced { start: span.start + 1 }, |walk| clause.body.visit_with(walk))
        {
            block.caught = clause.param.as_ref().and_then(Pat::as_ident).map(Span::of);
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Cond(CondExpr { test, cons, alt, .. }) => {
                test.visit_with(self);
                self.operand(cons, None);
                self.operand(alt, None);
            }
            Expr::Bin(BinExpr { op, left, right, .. }) if op.may_short_circuit() => {
                left.visit_with(self);
                self.operand(right, Some(*op));
            }
            // A probe around an anonymous function would take away the name that the assignment gives it.
            Expr::Assign(AssignExpr { op, left, right, .. })
                if op.may_short_circuit() && !is_anonymous_function(right) =>
            {
                left.visit_with(self);
                self.operand(right, None);
            }
            _ => {
                self.top_level_awaits += usize::from(self.functions == 0 && expr.is_await_expr());
                expr.visit_children_with(self);
            }
        }
    }

    fn visit_function(&mut self, Function { params, body, .. }: &Function) {
        if let Some(body) = &body {
            self.function(FunctionKind::Other, params, body, braced(body));
        }
    }

    fn visit_constructor(&mut self, Constructor { params, body, .. }: &Constructor) {
        if let Some(body) = &body {
            self.function(FunctionKind::Other, params, body, braced(body));
        }
    }

    fn visit_arrow_expr(&mut self, ArrowExpr { params, body, .. }: &ArrowExpr) {
        let shape = match &**body {
            ArrowFunctionBody::FunctionBody(body) => braced(body),
            ArrowFunctionBody::Expr(expr) => Shape::Expression(Operand::of(expr)),
        };
        self.function(FunctionKind::Arrow, params, &**body, shape);
    }

    fn visit_class(&mut self, class: &Class) {
        let host = self.host.take();
        class.visit_children_with(self);
        self.host = host;
    }
}

fn braced(body: &FunctionBody) -> Shape {
    let start = js::directives(&body.stmts).last().map_or(Span::of(body).start + 1, |last| Span::of(last).end);
    Shape::Braced { start }
}

fn always_exits(statement: &Stmt) -> bool {
    match statement {
        Stmt::Return(_) | Stmt::Throw(_) => true,
        Stmt::Block(block) => block.stmts.last().is_some_and(always_exits),
        Stmt::If(IfStmt { cons, alt: Some(alt), .. }) => always_exits(cons) && always_exits(alt),
        _ => false,
    }
}

/// Where the expression that `statement` evaluates first begins, if a comma can put another before it.
fn sequence_start(statement: &Stmt) -> Option<u32> {
    match statement {
        Stmt::Expr(ExprStmt { expr, .. })
        | Stmt::Return(ReturnStmt { arg: Some(expr), .. })
        | Stmt::Throw(ThrowStmt { arg: expr, .. })
        | Stmt::If(IfStmt { test: expr, .. }) => Some(Span::of(expr).start),
        _ => None,
    }
}
