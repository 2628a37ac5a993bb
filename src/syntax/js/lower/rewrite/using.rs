//! `using` and `await using`. `runtime-js/lowering/using.js` is the other half.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Rewriter;
use crate::base::span::Span;
use crate::syntax::js::loop_using::using_in_counting_loop;
use crate::syntax::js::lower::Helper;
use crate::syntax::js::{directives, is_anonymous_function};

impl Rewriter<'_> {
    /// Makes `span` a scope that disposes of what `walk` declares.
    fn disposing(&mut self, span: Span, is_async: bool, walk: impl FnOnce(&mut Self)) {
        let held = self.fresh_name();
        let each = self.fresh_name();
        let fail = format!("catch({each}){{{held}.fail({each})}}");
        let dispose = match is_async {
            true => format!("for(const {each} of {held}.dispose())try{{await {each}}}{fail}"),
            false => format!("{held}.dispose().next()"),
        };
        let before = format!("{{const {held}={}();try{{", self.helper(Helper::Resources));
        self.edits.wrap(span, before, format!("}}{fail}finally{{{dispose}}}}}"));
        let outer = self.resources.replace(held);
        walk(self);
        self.resources = outer;
    }

    /// Code that takes a resource in, before and after its value.
    fn taking(&self, is_async: bool) -> (String, &'static str) {
        let held = self.resources.as_ref().expect("the scope of a `using` is opened first");
        (format!("{held}.use("), if is_async { ",true)" } else { ")" })
    }

    fn make_constant(&mut self, start: u32, first: &VarDeclarator) {
        self.edits.replace(Span::new(start, Span::of(&first.name).start), "const ");
    }

    pub(super) fn hold(&mut self, declaration: Span, declarators: &[VarDeclarator], is_async: bool) {
        self.make_constant(declaration.start, &declarators[0]);
        for declarator in declarators {
            let (Some(name), Some(value)) = (declarator.name.as_ident(), &declarator.init) else { continue };
            let (before, after) = self.taking(is_async);
            self.edits.wrap(Span::of(value), before, after);
            if is_anonymous_function(value) {
                self.edits.name_function(Span::of(value), &name.sym);
            }
            declarator.visit_with(self);
        }
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        let statements = &statements[directives(statements).count()..];
        let declarations: Vec<_> = statements.iter().filter_map(|each| each.as_decl()?.as_using()).collect();
        if declarations.is_empty() {
            return statements.visit_children_with(self);
        }
        let span = Span::new(Span::of(&statements[0]).start, Span::of(&statements[statements.len() - 1]).end);
        let is_async = declarations.iter().any(|declaration| declaration.is_await);
        self.disposing(span, is_async, |this| statements.visit_children_with(this));
    }

    /// `labelled` is the loop with its labels.
    pub(super) fn counting_loop(&mut self, statement: &ForStmt, labelled: Span) {
        let Some((declaration, is_async)) = using_in_counting_loop(statement, self.text) else {
            return statement.visit_children_with(self);
        };
        self.disposing(labelled, is_async, |this| {
            this.hold(Span::of(declaration), &declaration.decls, is_async);
            statement.test.visit_with(this);
            statement.update.visit_with(this);
            statement.body.visit_with(this);
        });
    }

    pub(super) fn iterating_loop(&mut self, statement: &ForOfStmt) {
        let ForHead::UsingDecl(declaration) = &statement.left else { return statement.visit_children_with(self) };
        let declarator = &declaration.decls[0];
        // Here swc's spans do not tell where the keywords begin.
        let start = Span::of(statement).start;
        let mut before = Span::new(start, start + "for".len() as u32);
        if statement.is_await {
            before = self.token_after(before, "await".len() as u32);
        }
        self.make_constant(self.token_after(before, 1).end, declarator);
        statement.right.visit_with(self);
        let body = Span::of(&statement.body);
        self.disposing(body, declaration.is_await, |this| {
            let (before, after) = this.taking(declaration.is_await);
            this.edits.wrap(body, format!("{before}{}{after};", Span::of(&declarator.name).text(this.text)), "");
            statement.body.visit_with(this);
        });
    }
}
