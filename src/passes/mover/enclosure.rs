//! The places where code leans on the function or class around it, other than through a variable or `this`.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;

pub struct Use {
    pub span: Span,
    pub kind: Form,
    /// Where the function or class that it leans on begins; `None` for the module.
    owner: Option<u32>,
}

pub enum Form {
    /// The span is the word `super`.
    SuperCall,
    /// `key` is the name, or the expression in brackets.
    SuperMember {
        key: Span,
        is_computed: bool,
        is_callee: bool,
    },
    NewTarget,
    Await {
        operand: Span,
        starts_statement: bool,
    },
    ReturnValue,
    BareReturn,
    Import,
    /// It can move only with the whole function: a `yield`, a jump, or a `var` that keeps its value around a loop.
    BoundToFunction,
    /// It cannot be handed over: a private name, `import.meta`, a write to `super.x`, `for await`, or `delete x`.
    Immovable,
}

#[derive(Default)]
pub struct Enclosure {
    uses: Vec<Use>,
    /// Where the constructors of derived classes begin. In them `this` has a dead zone.
    pub derived_constructors: FxHashSet<u32>,
    /// The outermost `with` statements, in order.
    withs: Vec<Span>,
}

impl Enclosure {
    pub fn find(module: &Module) -> Self {
        let mut walk = UseWalk::default();
        module.visit_with(&mut walk);
        walk.enclosure.uses.sort_by_key(|found| (found.span.start, std::cmp::Reverse(found.span.end)));
        walk.enclosure
    }

    pub fn is_in_with(&self, span: Span) -> bool {
        let before = self.withs.partition_point(|with| with.start <= span.start);
        self.withs[..before].last().is_some_and(|with| with.contains(span))
    }

    /// The uses in `span` that lean on something outside it.
    pub fn crossing(&self, span: Span) -> impl Iterator<Item = &Use> {
        let inside = self.uses[self.uses.partition_point(|found| found.span.start < span.start)..].iter();
        inside
            .take_while(move |found| found.span.start < span.end)
            .filter(move |found| found.owner.is_none_or(|owner| owner < span.start))
    }
}

#[derive(PartialEq)]
enum JumpTarget {
    Loop,
    Switch,
    Label(Atom),
}

#[derive(Default)]
struct UseWalk {
    enclosure: Enclosure,
    function: Option<u32>,
    /// The innermost function that is not an arrow, or the field.
    receiver: Option<u32>,
    /// Each class that the walk is inside, with its private names.
    classes: Vec<(u32, bool, FxHashSet<Atom>)>,
    /// The statements of this function that the walk is inside, and that a jump can name.
    targets: Vec<(u32, JumpTarget)>,
    statement_start: Option<u32>,
    /// The expression that is about to be walked, if it is a callee, or is used in a way that a call cannot
    /// stand in for.
    callee: Span,
    unreplaceable: Option<u32>,
}

impl UseWalk {
    fn add(&mut self, span: Span, kind: Form, owner: Option<u32>) {
        self.enclosure.uses.push(Use { span, kind, owner });
    }

    fn inside(&mut self, start: u32, is_arrow: bool, node: &impl VisitWith<Self>) {
        let outer = (self.function.replace(start), self.receiver);
        self.receiver = if is_arrow { self.receiver } else { Some(start) };
        let targets = std::mem::take(&mut self.targets);
        node.visit_children_with(self);
        self.targets = targets;
        (self.function, self.receiver) = outer;
    }

    /// Notes a jump to the innermost statement that `is_target`.
    fn jump(&mut self, span: Span, is_target: impl Fn(&JumpTarget) -> bool) {
        let target = self.targets.iter().rfind(|(_, target)| is_target(target));
        self.add(span, Form::BoundToFunction, target.map(|(start, _)| *start));
    }
}

impl Visit for UseWalk {
    fn visit_function(&mut self, function: &Function) {
        self.inside(Span::of(function).start, false, function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.inside(Span::of(arrow).start, true, arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        let start = Span::of(constructor).start;
        if self.classes.last().is_some_and(|(_, is_derived, _)| *is_derived) {
            self.enclosure.derived_constructors.insert(start);
        }
        self.inside(start, false, constructor);
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        match member {
            ClassMember::ClassProp(ClassProp { key, value, .. }) => {
                key.visit_with(self);
                self.inside(Span::of(member).start, false, value);
            }
            ClassMember::PrivateProp(_) | ClassMember::StaticBlock(_) => {
                self.inside(Span::of(member).start, false, member)
            }
            _ => member.visit_children_with(self),
        }
    }

    fn visit_class(&mut self, class: &Class) {
        class.super_class.visit_with(self);
        let name = |member: &ClassMember| {
            member
                .as_private_prop()
                .map(|field| &field.key)
                .or(member.as_private_method().map(|method| &method.key))
                .map(|key| key.name.clone())
        };
        self.classes.push((
            Span::of(class).start,
            class.super_class.is_some(),
            class.body.iter().filter_map(name).collect(),
        ));
        class.body.visit_with(self);
        self.classes.pop();
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        let class = self.classes.iter().rfind(|(.., names)| names.contains(&name.name));
        self.add(Span::of(name), Form::Immovable, class.map(|(start, ..)| *start));
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let span = Span::of(statement);
        match statement {
            Stmt::With(_) if !self.enclosure.is_in_with(span) => self.enclosure.withs.push(span),
            Stmt::Expr(_) => self.statement_start = Some(span.start),
            Stmt::Return(ReturnStmt { arg: Some(_), .. }) => self.add(span, Form::ReturnValue, self.function),
            Stmt::Return(_) => self.add(span, Form::BareReturn, self.function),
            Stmt::ForOf(ForOfStmt { is_await: true, .. }) => self.add(span, Form::Immovable, self.function),
            Stmt::Break(BreakStmt { label: Some(label), .. })
            | Stmt::Continue(ContinueStmt { label: Some(label), .. }) => {
                self.jump(span, |target| matches!(target, JumpTarget::Label(name) if *name == label.sym))
            }
            Stmt::Break(_) => self.jump(span, |target| !matches!(target, JumpTarget::Label(_))),
            Stmt::Continue(_) => self.jump(span, |target| *target == JumpTarget::Loop),
            _ => {}
        }
        let depth = self.targets.len();
        match statement {
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_) => {
                self.targets.push((span.start, JumpTarget::Loop))
            }
            Stmt::Switch(_) => self.targets.push((span.start, JumpTarget::Switch)),
            Stmt::Labeled(labeled) => self.targets.push((span.start, JumpTarget::Label(labeled.label.sym.clone()))),
            _ => {}
        }
        statement.visit_children_with(self);
        self.targets.truncate(depth);
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        let outermost_loop = self.targets.iter().find(|(_, target)| *target == JumpTarget::Loop);
        if let Some(&(start, _)) = outermost_loop
            && variables.kind == VarDeclKind::Var
        {
            self.add(Span::of(variables), Form::BoundToFunction, Some(start));
        }
        variables.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, resources: &UsingDecl) {
        if resources.is_await {
            self.add(Span::of(resources), Form::Immovable, self.function);
        }
        resources.visit_children_with(self);
    }

    fn visit_callee(&mut self, callee: &Callee) {
        match callee {
            Callee::Super(word) => self.add(Span::of(word), Form::SuperCall, self.receiver),
            Callee::Expr(expr) => self.callee = Span::of(expr.unwrap_parens()),
            Callee::Import(word) => self.add(Span::of(word), Form::Import, None),
        }
        callee.visit_children_with(self);
    }

    /// Reached only as the target of an assignment, since `visit_expr` takes the reads.
    fn visit_super_prop_expr(&mut self, member: &SuperPropExpr) {
        self.add(Span::of(member), Form::Immovable, self.receiver);
        member.visit_children_with(self);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        self.unreplaceable =
            pattern.as_expr().map(|target| Span::of(target.unwrap_parens()).start).or(self.unreplaceable);
        pattern.visit_children_with(self);
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        self.unreplaceable =
            target.as_paren().map(|inner| Span::of(inner.expr.unwrap_parens()).start).or(self.unreplaceable);
        target.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let span = Span::of(expr);
        match expr {
            Expr::SuperProp(SuperPropExpr { prop, .. }) if self.unreplaceable != Some(span.start) => {
                let key = prop.as_computed().map_or(Span::of(prop), |key| Span::of(&key.expr));
                self.add(
                    span,
                    Form::SuperMember { key, is_computed: prop.is_computed(), is_callee: self.callee == span },
                    self.receiver,
                );
                return prop.visit_with(self);
            }
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::NewTarget, .. }) => {
                self.add(span, Form::NewTarget, self.receiver)
            }
            Expr::MetaProp(_) => self.add(span, Form::Immovable, None),
            Expr::Yield(_) => self.add(span, Form::BoundToFunction, self.function),
            // An `await using` in the head of a loop, which has no keyword here to replace.
            Expr::Await(AwaitExpr { arg, .. }) if Span::of(arg) == span => {
                self.add(span, Form::Immovable, self.function)
            }
            Expr::Await(AwaitExpr { arg, .. }) => {
                self.add(
                    span,
                    Form::Await { operand: Span::of(arg), starts_statement: self.statement_start == Some(span.start) },
                    self.function,
                );
            }
            Expr::TaggedTpl(TaggedTpl { tag: callee, .. }) => self.callee = Span::of(callee.unwrap_parens()),
            Expr::OptChain(chain) => {
                self.callee = chain.base.as_call().map_or(self.callee, |call| Span::of(call.callee.unwrap_parens()))
            }
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) if arg.unwrap_parens().is_ident() => {
                self.add(span, Form::Immovable, None)
            }
            Expr::New(NewExpr { callee: operand, .. })
            | Expr::Update(UpdateExpr { arg: operand, .. })
            | Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg: operand, .. }) => {
                self.unreplaceable = Some(Span::of(operand.unwrap_parens()).start);
            }
            _ => {}
        }
        expr.visit_children_with(self);
    }
}
