//! Finds what matters inside a script's code: `import()`, `import.meta`, `require`, `await` and registrations.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::facts::{Certainty, Facts, REGISTRARS, Request, RequestKind};
use super::{json, vite};
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;
use crate::syntax::js::landmarks::Landmarks;
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::{directives, string_value};

/// What cannot be settled until it is known which names are the host's.
#[derive(Default)]
pub struct Calls {
    /// By the span of the word `require`.
    pub requires: FxHashMap<Span, RequireCall>,
    /// The callees of registrations that run with the module.
    pub immediate_calls: FxHashSet<Span>,
}

pub enum RequireCall {
    Literal { specifier: String, span: Span, kind: RequestKind, certainty: Certainty },
    Computed { prefix: String },
}

impl RequireCall {
    pub fn prefix(&self) -> Option<String> {
        match self {
            Self::Computed { prefix } => Some(prefix.clone()),
            Self::Literal { .. } => None,
        }
    }
}

pub fn scan(facts: &mut Facts, Parsed { module, .. }: &Parsed, file: &str, text: &str) -> Result<Calls, Diagnostic> {
    let emptied = vite::neutralise(module, text, &mut facts.edits);
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Landmarks::finder(["import", "await", "require", "worklet"].into_iter().chain(REGISTRARS)));
    let landmarks = Landmarks::of(text, &WORDS);
    let mut walk = LoadWalk {
        facts,
        landmarks,
        loads: Calls::default(),
        emptied,
        functions: 0,
        invoked: 0,
        certainty: Certainty::Always,
        file,
        text,
        refusal: None,
    };
    module.visit_with(&mut walk);
    walk.refusal.map_or(Ok(walk.loads), Err)
}

struct LoadWalk<'a> {
    facts: &'a mut Facts,
    loads: Calls,
    landmarks: Landmarks,
    /// The body of Vite's preload helper, which does not ship.
    emptied: Option<Span>,
    /// How many functions the walk is inside, and how many of them are called where they stand.
    functions: usize,
    invoked: usize,
    /// How sure the code that the walk is in is to run, as far as its conditions tell.
    certainty: Certainty,
    file: &'a str,
    text: &'a str,
    refusal: Option<Diagnostic>,
}

impl LoadWalk<'_> {
    fn search(&mut self, node: &(impl VisitWith<Self> + Spanned)) {
        if self.landmarks.are_in(node) {
            node.visit_children_with(self);
        }
    }

    fn inside_function(&mut self, function: &(impl VisitWith<Self> + Spanned)) {
        self.functions += 1;
        self.search(function);
        self.functions -= 1;
    }

    fn with_certainty(&mut self, certainty: Certainty, walk: impl FnOnce(&mut Self)) {
        let outer = self.certainty;
        if outer != Certainty::Guarded {
            self.certainty = certainty;
        }
        walk(self);
        self.certainty = outer;
    }

    /// Walks `branches`, of which `test` decides whether they run.
    fn conditional(&mut self, test: &Expr, branches: impl FnOnce(&mut Self)) {
        test.visit_with(self);
        // The end is enough, and keeps a long chain of `&&` from being read once for each link.
        let Span { start, end } = Span::of(test);
        let code = &self.text.as_bytes()[start.max(end.saturating_sub(200)) as usize..end as usize];
        let probes_host = memchr::memmem::find(code, b"typeof").is_some();
        self.with_certainty(if probes_host { Certainty::Guarded } else { Certainty::Maybe }, branches);
    }

    fn awaits(&mut self, span: Span) {
        if self.functions == 0 {
            self.facts.module.top_level_await.get_or_insert(span);
        }
    }

    fn dynamic_import(&mut self, call: &CallExpr, import: &Import) {
        let at = |span| Excerpt::new(self.file, self.text, span);
        if import.phase == ImportPhase::Source {
            self.refusal.get_or_insert_with(|| script::source_phase(at(Span::of(call))));
        }
        let argument = &*call.args[0].expr;
        let has_options = call.args.len() > 1;
        let is_deferred = import.phase == ImportPhase::Defer;
        let attributes = call.args.get(1).and_then(|options| json::attributes_of(&options.expr));
        let is_json = attributes.map_or(Ok(false), json::asks_for_json).unwrap_or_else(|attribute| {
            self.refusal.get_or_insert_with(|| script::unknown_attribute(at(attribute)));
            false
        });
        let specifier = string_value(argument);
        if let Some(specifier) = specifier {
            let span = Span::of(argument);
            let kind = RequestKind::Dynamic { has_options };
            let specifier = specifier.to_owned();
            self.facts.requests.push(Request {
                specifier,
                span,
                callee: None,
                kind,
                is_deferred,
                is_json,
                certainty: Certainty::Maybe,
            });
        } else {
            let prefix = known_start(argument).unwrap_or("");
            self.facts.loads.import_prefixes.push(prefix.to_owned());
            self.facts.loads.first_computed_import.get_or_insert(Span::of(argument));
            if is_json {
                self.facts.loads.json_prefixes.push(prefix.to_owned());
            }
        }
        self.facts.loads.has_import_options |= has_options;
        self.facts.loads.has_deferred_import |= is_deferred;
        let method = if is_deferred { "defer" } else { "import" };
        let suffix = if specifier.is_none() || has_options { "Computed" } else { "" };
        self.facts.edits.replace(Span::of(import), format!("{}c.{method}{suffix}", self.facts.prefix));
    }

    fn require(&mut self, callee: &Expr, args: &[ExprOrSpread]) {
        let (name, is_async) = match callee {
            Expr::Member(member) if member.prop.is_ident_with("async") => (&*member.obj, true),
            // With callbacks, `require` is asynchronous too.
            other => (other, args.len() > 1),
        };
        let (Some(argument), true) = (args.first(), name.is_ident_ref_to("require")) else { return };
        let kind = if is_async { RequestKind::RequireAsync } else { RequestKind::Require };
        let certainty = match self.certainty {
            Certainty::Always if is_async || self.functions > self.invoked => Certainty::Maybe,
            other => other,
        };
        let call = match string_value(&argument.expr) {
            Some(specifier) => RequireCall::Literal {
                specifier: specifier.to_owned(),
                span: Span::of(&argument.expr),
                kind,
                certainty,
            },
            None => RequireCall::Computed { prefix: known_start(&argument.expr).unwrap_or_default().to_owned() },
        };
        self.loads.requires.insert(Span::of(name), call);
    }
}

/// The text that a concatenation or a template begins with.
fn known_start(mut expr: &Expr) -> Option<&str> {
    while let Expr::Bin(BinExpr { op: BinaryOp::Add, left, .. }) = expr {
        expr = left;
    }
    let concatenated = expr.as_call().and_then(|call| call.callee.as_expr()?.as_member());
    if let Some(member) = concatenated.filter(|member| member.prop.is_ident_with("concat")) {
        return known_start(&member.obj);
    }
    string_value(expr).or_else(|| expr.as_tpl()?.quasis[0].cooked.as_ref()?.as_str())
}

impl Visit for LoadWalk<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Try(_) => self.with_certainty(Certainty::Guarded, |walk| walk.search(statement)),
            Stmt::Switch(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) => {
                self.with_certainty(Certainty::Maybe, |walk| walk.search(statement))
            }
            _ => self.search(statement),
        }
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        self.conditional(&branch.test, |walk| {
            branch.cons.visit_with(walk);
            branch.alt.visit_with(walk);
        });
    }

    fn visit_cond_expr(&mut self, choice: &CondExpr) {
        self.conditional(&choice.test, |walk| {
            choice.cons.visit_with(walk);
            choice.alt.visit_with(walk);
        });
    }

    fn visit_bin_expr(&mut self, binary: &BinExpr) {
        if binary.op.may_short_circuit() {
            self.conditional(&binary.left, |walk| binary.right.visit_with(walk));
        } else {
            binary.visit_children_with(self);
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        self.search(declarator);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        match &call.callee {
            Callee::Import(import) => self.dynamic_import(call, import),
            Callee::Super(_) => {}
            Callee::Expr(callee) => {
                let callee = callee.unwrap_parens();
                self.require(callee, &call.args);
                if call.args.is_empty() && callee.is_ident_ref_to("Component") {
                    self.facts.registration.hidden_at.get_or_insert(Span::of(call));
                }
                if self.functions == self.invoked
                    && callee.as_ident().is_some_and(|name| REGISTRARS.contains(&name.sym.as_str()))
                {
                    self.loads.immediate_calls.insert(Span::of(callee));
                }
                let is_invoked = usize::from(callee.is_fn_expr() || callee.is_arrow());
                self.invoked += is_invoked;
                callee.visit_with(self);
                self.invoked -= is_invoked;
            }
        }
        call.args.visit_with(self);
    }

    fn visit_meta_prop_expr(&mut self, property: &MetaPropExpr) {
        if property.kind == MetaPropKind::ImportMeta {
            self.facts.module.uses_meta = true;
            self.facts.edits.replace(Span::of(property), format!("{}m", self.facts.prefix));
        }
    }

    fn visit_await_expr(&mut self, expr: &AwaitExpr) {
        self.awaits(Span::of(expr));
        expr.visit_children_with(self);
    }

    fn visit_for_of_stmt(&mut self, statement: &ForOfStmt) {
        if statement.is_await {
            self.awaits(Span::of(statement));
        }
        statement.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, resources: &UsingDecl) {
        if resources.is_await {
            self.awaits(Span::of(resources));
        }
        resources.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.inside_function(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.inside_function(arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.inside_function(constructor);
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let mut directives = directives(&body.stmts).filter_map(|directive| string_value(&directive.as_expr()?.expr));
        self.facts.maker.worklets += u64::from(directives.any(|directive| directive == "worklet"));
        if self.emptied != Some(Span::of(body)) {
            body.visit_children_with(self);
        }
    }
}
