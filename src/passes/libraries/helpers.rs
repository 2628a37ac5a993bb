//! Recognises the helpers of transpilers and bundlers. A minified one has no name to go by, so its code tells.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use swc_ecma_ast::*;

use super::modules::{Module, Target};
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::syntax::js::scope::BindingId;
use crate::syntax::js::{self, paths::member_name};

/// No such helper is longer, nor a bundler's chunk of them.
const LONGEST: usize = 4000;

/// No way to a helper has more steps.
const DEEPEST: usize = 5;

/// What a transpiler has made of an async function.
#[derive(Clone, Copy)]
pub enum Lowered {
    /// Babel's `asyncToGenerator(generator)`, which is the function.
    Function,
    /// TypeScript's or esbuild's `awaiter(this, …, generator)`, which is a call of it.
    Call,
}

#[derive(Default)]
pub struct Helpers<'a> {
    /// For each variable that a module declares as it loads: the code of its value, or of the module that has that.
    code: FxHashMap<(FileId, BindingId), &'a str>,
}

impl<'a> Helpers<'a> {
    pub fn of(modules: &[Module<'a>]) -> Self {
        let of_module = |module: &Module<'a>| (module.target.clone(), module.span().text(module.node.text()));
        let of_modules: FxHashMap<Target, &str> = modules.iter().map(of_module).collect();
        let mut helpers = Self::default();
        for module in modules {
            let text = module.node.text();
            if module.is_bundled() {
                for import in module.declarations().filter_map(ModuleDecl::as_import) {
                    let code = module.imported(&import.src).and_then(|target| of_modules.get(&target).copied());
                    import.specifiers.iter().for_each(|specifier| helpers.define(module, specifier.local(), code));
                }
            }
            for declaration in module.own_declarations() {
                if let Decl::Fn(function) = declaration {
                    helpers.define(module, &function.ident, Some(Span::of(function).text(text)));
                }
                for declarator in declaration.as_var().into_iter().flat_map(|list| &list.decls) {
                    let (Some(name), Some(value)) = (declarator.name.as_ident(), &declarator.init) else { continue };
                    let source = root_of(value, module);
                    let loaded = module.required(source).and_then(|target| of_modules.get(&target).copied());
                    let code =
                        loaded.or_else(|| helpers.code_of(module, source)).unwrap_or(Span::of(source).text(text));
                    helpers.define(module, name, Some(code));
                }
            }
        }
        helpers
    }

    fn define(&mut self, module: &Module<'_>, name: &Ident, code: Option<&'a str>) {
        if let (Some(binding), Some(code)) = (module.program.binding_of(name), code.filter(|it| it.len() < LONGEST)) {
            self.code.insert((module.script, binding), code);
        }
    }

    fn code_of(&self, module: &Module<'_>, variable: &Expr) -> Option<&'a str> {
        self.code.get(&(module.script, module.program.binding_of(variable.as_ident()?)?)).copied()
    }

    /// Whether `callee` has a name that matches `name`, or code that matches all of `code`.
    fn is(&self, module: &Module<'_>, callee: &Expr, name: &Regex, code: &[Regex]) -> bool {
        let callee = js::steps(callee.unwrap_parens()).last().unwrap_or(callee);
        let own_name = callee.as_ident().map(|it| it.sym.as_str()).or_else(|| member_name(&callee.as_member()?.prop));
        // One that the tools supply has only its specifier to show.
        let is_so = |text: &str| {
            code.iter().all(|it| it.is_match(text)) || (text.starts_with("require(") && name.is_match(text))
        };
        own_name.is_some_and(|own| name.is_match(own))
            || self.code_of(module, root_of(callee, module)).is_some_and(is_so)
    }

    /// What `call` is given, if it only makes that look like an ES module.
    pub fn interop_operand<'e>(&self, module: &Module<'_>, call: &'e CallExpr) -> Option<&'e Expr> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            pattern("(?i)interopRequire|interopDefault|importDefault|importStar|toESM|getDefaultExportFrom")
        });
        static CODE: LazyLock<[Regex; 2]> =
            LazyLock::new(|| [r"\.__esModule\s*(\?|\)|&&|\|\|)", "default"].map(pattern));
        let (callee, (operand, rest)) = (call.callee.as_expr()?, call.args.split_first()?);
        let is_plain = operand.spread.is_none() && rest.iter().all(|flag| flag.expr.is_lit() || flag.expr.is_unary());
        let is_interop = || module.webpack_helper(callee) == Some("n") || self.is(module, callee, &NAME, &*CODE);
        (is_plain && is_interop()).then_some(&*operand.expr)
    }

    pub fn lowered_async(&self, module: &Module<'_>, call: &CallExpr) -> Option<Lowered> {
        static MAKER: LazyLock<Regex> = LazyLock::new(|| pattern("asyncToGenerator|async_to_generator"));
        static MAKER_CODE: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [r#"["'`]next["'`]"#, r"arguments[\s\S]*new Promise|new Promise[\s\S]*arguments"].map(pattern)
        });
        static RUNNER: LazyLock<Regex> = LazyLock::new(|| pattern("^__(awaiter|async)$"));
        static RUNNER_CODE: LazyLock<[Regex; 3]> =
            LazyLock::new(|| [r"\.next\(", r#"throw["'`]?\]?\("#, "Promise"].map(pattern));
        let callee = call.callee.as_expr()?;
        match &call.args[..] {
            [body]
                if (body.expr.is_call() || body.expr.is_fn_expr()) && self.is(module, callee, &MAKER, &*MAKER_CODE) =>
            {
                Some(Lowered::Function)
            }
            [_, _, .., body]
                if body.expr.unwrap_parens().is_fn_expr() && self.is(module, callee, &RUNNER, &*RUNNER_CODE) =>
            {
                Some(Lowered::Call)
            }
            _ => None,
        }
    }
}

/// The variable or the load in `wrap(load).default`, and in `getter()`.
fn root_of<'e>(expr: &'e Expr, module: &Module<'_>) -> &'e Expr {
    let inner = |expr: &&'e Expr| match expr {
        Expr::Member(member) => Some(member.obj.unwrap_parens()),
        Expr::Call(call) if module.load(call).is_none() => match &call.args[..] {
            [only] if only.expr.is_call() || only.expr.is_ident() => Some(&*only.expr),
            [] => Some(call.callee.as_expr()?.unwrap_parens()),
            _ => None,
        },
        _ => None,
    };
    std::iter::successors(Some(expr.unwrap_parens()), inner).take(DEEPEST).last().unwrap_or(expr)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}
