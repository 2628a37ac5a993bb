//! Reads what the code of one module mentions. What has a form that is not known here counts whole, wherever it is named.

use rustc_hash::FxHashSet;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::places::{How, Mention, Name, Path, PlaceId, Places};
use crate::base::span::Span;
use crate::passes::libraries::helpers::{Helpers, Lowered};
use crate::passes::libraries::modules::{Module, Target, called_in_place};
use crate::passes::libraries::users::User;
use crate::scan::RequestKind;
use crate::scan::webpack::Factory;
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::bound_names;
use crate::syntax::js::{self, string_value};

/// Each calls the function that it is given before it returns.
const CALL_AT_ONCE: [&str; 10] =
    ["every", "filter", "find", "findIndex", "flatMap", "forEach", "map", "reduce", "some", "sort"];

/// Each leaves its arguments in its receiver.
const STORING_METHODS: [&str; 5] = ["add", "push", "set", "splice", "unshift"];

/// Of a longer path only the beginning is followed, and all that is there counts.
const MOST_KEYS: usize = 16;

/// Nothing is kept under it, so a path that ends in it takes nothing out of its place.
const NO_KEY: &str = " ";

pub struct Reader<'a, 'r> {
    pub module: &'r Module<'a>,
    pub helpers: &'r Helpers<'a>,
    pub user: &'r User,
    pub places: &'r mut Places,
    pub waiters: Vec<AsyncFunction>,
    pub state: State,
    pub context: Context,
}

/// The module's own variables, and all that code changes in ways that are not followed.
#[derive(Default)]
pub struct State {
    pub declared: Vec<PlaceId>,
    pub changed: FxHashSet<PlaceId>,
}

pub struct AsyncFunction {
    pub span: Span,
    pub lowered: Option<Lowered>,
    /// The place of what it mentions.
    pub body: PlaceId,
}

/// Where the code that is being read stands.
#[derive(Clone, Copy)]
pub struct Context {
    /// What runs it.
    pub owner: PlaceId,
    pub this: PlaceId,
    /// Whether it runs as the module loads, and so before any library is there.
    pub is_top_level: bool,
}

impl Reader<'_, '_> {
    pub fn read(&mut self) {
        let module = self.module;
        for (span, library) in &self.user.for_effects {
            let library = self.places.named(Name::Library(*library));
            self.mention(Path::to(library), How::Keeps, *span);
        }
        module.declarations().for_each(|declaration| self.module_declaration(declaration));
        if module.factory.is_some() || module.node.facts().webpack.modules.is_empty() {
            module.statements().into_iter().for_each(|statement| statement.visit_with(self));
            module.factory.and_then(Factory::expression).into_iter().for_each(|body| body.visit_with(self));
        }
        self.settle_state();
    }

    pub(super) fn mention(&mut self, path: Path, how: How, span: Span) {
        self.mention_in(self.context.owner, path, how, span);
    }

    pub(super) fn mention_in(&mut self, place: PlaceId, path: Path, how: How, span: Span) {
        let script = self.module.script;
        if let Some(index) = path.keys.iter().position(|key| key.starts_with('$')) {
            let path = Path { root: self.places.named(Name::Plugins), keys: path.keys[index..].to_vec() };
            self.places.list[place].mentions.push(Mention { path, how, script, span });
        }
        self.places.list[place].mentions.push(Mention { path, how, script, span });
    }

    pub(super) fn within(&mut self, context: Context, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        read(self);
        self.context = outer;
    }

    pub(super) fn variable(&mut self, name: &Ident) -> PlaceId {
        let module = self.module;
        let binding = module.program.binding_of(name);
        let is_own = |position, word| match module.factory {
            Some(_) => binding.is_some() && binding == module.parameter(position),
            None => binding.is_none() && name.sym == word,
        };
        match binding {
            _ if is_own(0, "module") => self.places.named(Name::Module(module.target.clone())),
            _ if is_own(1, "exports") => self.exports(),
            Some(binding) => self.places.named(Name::Variable(module.script, binding)),
            None => self.places.named(Name::Global(name.sym.clone())),
        }
    }

    pub(super) fn exports(&mut self) -> PlaceId {
        self.places.exports(self.module.target.clone())
    }

    /// Notes that the code at hand loads `target`, and gives the way to its exports.
    pub(super) fn load(&mut self, target: Target, span: Span) -> Path {
        let top_level = self.places.named(Name::TopLevel(target.clone()));
        self.mention(Path::to(top_level), How::Keeps, span);
        Path::to(self.places.exports(target))
    }

    fn is_global(&self, expr: &Expr, name: &str) -> bool {
        expr.as_ident().is_some_and(|it| it.sym == name && self.module.program.binding_of(it).is_none())
    }

    /// `None` unless `expr` only names something of the app's.
    pub(super) fn path_of(&mut self, expr: &Expr) -> Option<Path> {
        let expr = expr.unwrap_parens();
        if self.user.uses.contains_key(&Span::of(expr)) {
            return None;
        }
        match expr {
            Expr::Ident(name) => Some(Path::to(self.variable(name))),
            Expr::This(_) => Some(Path::to(self.context.this)),
            Expr::Member(member) => self.path_of_member(member),
            Expr::OptChain(chain) => self.path_of_member(chain.base.as_member()?),
            Expr::SuperProp(member) => Some(Path::to(self.context.this).then(&member.prop.as_ident()?.sym)),
            Expr::Seq(sequence) => match &sequence.exprs[..] {
                [first, callee] if first.is_lit() => self.path_of(callee),
                _ => None,
            },
            Expr::Call(call) => self.path_of_call(call),
            _ => None,
        }
    }

    pub(super) fn path_of_member(&mut self, member: &MemberExpr) -> Option<Path> {
        let private = member.prop.as_private_name().map(|name| name.name.as_str());
        let key = member_name(&member.prop).or(private)?;
        let objects = std::iter::successors(Some(member), |outer| outer.obj.as_member());
        if objects.take(MOST_KEYS).count() == MOST_KEYS {
            return None;
        }
        Some(self.path_of(&member.obj)?.then(key))
    }

    fn path_of_call(&mut self, call: &CallExpr) -> Option<Path> {
        if let Some((RequestKind::Require, target)) = self.module.load(call) {
            return Some(self.load(target, Span::of(call)));
        }
        let callee = call.callee.as_expr()?;
        if self.is_global(callee, "getApp") {
            return Some(Path::to(self.places.named(Name::App)));
        }
        // What webpack's own helper returns has other keys.
        let is_alike = self.module.webpack_helper(callee).is_none();
        self.path_of(self.helpers.interop_operand(self.module, call).filter(|_| is_alike)?)
    }

    fn module_declaration(&mut self, declaration: &ModuleDecl) {
        let (span, exports) = (Span::of(declaration), self.exports());
        let source = js::source_of(declaration).and_then(|it| self.module.imported(it)).map(|it| self.load(it, span));
        let imported = |name: Option<&str>| source.clone().map(|all| name.into_iter().fold(all, Path::then));
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let original = specifier.as_named().and_then(|it| Some(it.imported.as_ref()?.atom()));
                    let name = match specifier {
                        ImportSpecifier::Named(named) => Some(original.as_deref().unwrap_or(&named.local.sym).as_str()),
                        ImportSpecifier::Default(_) => Some("default"),
                        ImportSpecifier::Namespace(_) => None,
                    };
                    let variable = self.variable(specifier.local());
                    self.places.list[variable].aliases.extend(imported(name));
                }
            }
            ModuleDecl::ExportAll(_) => self.places.list[exports].aliases.extend(source),
            ModuleDecl::ExportNamed(list) => {
                for specifier in &list.specifiers {
                    let (name, path) = match specifier {
                        ExportSpecifier::Named(named) => {
                            let path = match &named.orig {
                                ModuleExportName::Ident(own) if list.src.is_none() => {
                                    Some(Path::to(self.variable(own)))
                                }
                                original => imported(Some(&original.atom())),
                            };
                            (named.exported.as_ref().unwrap_or(&named.orig).atom().into_owned(), path)
                        }
                        ExportSpecifier::Namespace(all) => (all.name.atom().into_owned(), imported(None)),
                        ExportSpecifier::Default(default) => (default.exported.sym.clone(), imported(Some("default"))),
                    };
                    let export = self.places.child(exports, &name);
                    self.places.list[export].aliases.extend(path);
                }
            }
            ModuleDecl::ExportDecl(export) => {
                export.decl.visit_with(self);
                bound_names(&export.decl, &mut |name| self.export_variable(&name.sym, name));
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                let default = self.places.child(exports, "default");
                self.define(default, &export.expr, None);
            }
            ModuleDecl::ExportDefaultDecl(export) => self.export_default(&export.decl),
            _ => {}
        }
    }

    fn export_variable(&mut self, key: &str, name: &Ident) {
        let (exports, variable) = (self.exports(), self.variable(name));
        let export = self.places.child(exports, key);
        self.places.list[export].aliases.push(Path::to(variable));
    }

    fn export_default(&mut self, declaration: &DefaultDecl) {
        let exports = self.exports();
        let default = self.places.child(exports, "default");
        match declaration {
            DefaultDecl::Fn(function) => self.function_expression(default, function, None),
            DefaultDecl::Class(class) => self.class_expression(default, class),
            DefaultDecl::TsInterfaceDecl(_) => {}
        }
    }

    /// Reads `expr`, whose value the code at hand uses so.
    fn use_value(&mut self, expr: &Expr, how: How) {
        let (expr, span) = (expr.unwrap_parens(), Span::of(expr.unwrap_parens()));
        if let Some(library) = self.user.uses.get(&span) {
            let library = self.places.named(Name::Library(*library));
            self.mention(Path::to(library), How::Reads, span);
        } else if let Some(path) = self.path_of(expr) {
            self.mention(path, how, span);
        } else if matches!(expr, Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_) | Expr::Object(_)) {
            let place = self.places.fresh();
            self.define(place, expr, None);
            self.mention(Path::to(place), how, span);
        } else {
            expr.visit_children_with(self);
        }
    }

    /// Reads `expr`, of whose value only a test is made.
    fn test(&mut self, expr: &Expr) {
        match expr.unwrap_parens() {
            Expr::Bin(either) if either.op.may_short_circuit() => {
                self.test(&either.left);
                self.test(&either.right);
            }
            other => self.read_unless_named(other),
        }
    }

    fn read_unless_named(&mut self, expr: &Expr) {
        // A getter on the way may run.
        match self.path_of(expr) {
            Some(path) => self.mention(path.then(NO_KEY), How::Reads, Span::of(expr)),
            None => expr.visit_with(self),
        }
    }

    /// Whether `call` does nothing but give the app its options, or an object a getter.
    fn read_definition(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) -> bool {
        let is_getter = self.module.webpack_helper(callee) == Some("d")
            || callee.as_member().is_some_and(|it| it.prop.is_ident_with("defineProperty"));
        match Vec::from_iter(arguments.iter().map(|argument| &*argument.expr))[..] {
            [options] if self.is_global(callee, "App") => {
                let app = self.places.named(Name::App);
                self.define(app, options, None);
            }
            [object, key, getter] if is_getter && let Some(key) = string_value(key) => {
                let Some(path) = self.path_of(object) else { return false };
                let place = self.assigned(&path.then(key), Span::of(object));
                self.define_getter(place, getter);
            }
            [object, Expr::Object(getters)] if is_getter && let Some(path) = self.path_of(object) => {
                for getter in getters.props.iter().filter_map(|property| property.as_prop()) {
                    match getter.as_key_value().and_then(|pair| Some((js::key_name(&pair.key)?, &pair.value))) {
                        Some((key, value)) => {
                            let place = self.assigned(&path.clone().then(key), Span::of(object));
                            self.define_getter(place, value);
                        }
                        None => getter.visit_with(self),
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn read_call(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        self.use_value(callee, How::Calls);
        let method = callee.as_member();
        let is_one_of =
            |names: &[&str]| method.and_then(|it| member_name(&it.prop)).is_some_and(|it| names.contains(&it));
        let is_at_once = is_one_of(&CALL_AT_ONCE) || self.is_global(callee, "Promise");
        if is_one_of(&STORING_METHODS) {
            self.note_change(callee);
        }
        self.note_arguments(arguments);
        let how = if is_at_once { How::Calls } else { How::Reads };
        // `list.push(handler)` leaves the handler for whoever names the list.
        let is_variable =
            |it: &&MemberExpr| it.obj.as_ident().is_some_and(|it| self.module.program.binding_of(it).is_some());
        match method.filter(|_| self.context.is_top_level).filter(is_variable).and_then(|it| self.path_of(&it.obj)) {
            Some(receiver) => {
                for argument in arguments {
                    let value = self.run_apart(Span::of(argument), |reader| reader.use_value(&argument.expr, how));
                    self.mention_in(receiver.root, Path::to(value), How::Keeps, Span::of(argument));
                }
            }
            None => arguments.iter().for_each(|argument| self.use_value(&argument.expr, how)),
        }
    }

    /// A place of its own for what the code at `span` mentions. The code at hand runs it.
    pub(super) fn run_apart(&mut self, span: Span, read: impl FnOnce(&mut Self)) -> PlaceId {
        let place = self.places.fresh();
        self.within(Context { owner: place, ..self.context }, read);
        self.mention(Path::to(place), How::Calls, span);
        place
    }
}

impl Visit for Reader<'_, '_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.use_value(expr, How::Reads);
    }

    fn visit_expr_stmt(&mut self, statement: &ExprStmt) {
        // Nothing is done with the value of an assignment or of a load here.
        for step in js::steps(statement.expr.unwrap_parens()) {
            let is_read = match step.as_assign() {
                Some(assignment) => self.assign(assignment).is_some(),
                None => self.module.required(step).is_some() && self.path_of(step).is_some(),
            };
            if !is_read {
                step.visit_with(self);
            }
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let span = Span::of(call);
        if let Some((_, target)) = self.module.load(call) {
            let exports = self.load(target, span);
            self.mention(exports, How::Keeps, span);
            call.args[1..].visit_with(self);
        } else if let lowered @ Some(_) = self.helpers.lowered_async(self.module, call) {
            let body = self.places.fresh();
            self.within(Context { owner: body, is_top_level: false, ..self.context }, |it| call.args.visit_with(it));
            self.waiters.push(AsyncFunction { span, lowered, body });
        } else if let Some(function) = called_in_place(call) {
            self.note_arguments(&call.args);
            call.args.visit_with(self);
            self.read_parameters(function);
            self.read_body(function);
        } else if let Some(callee) = call.callee.as_expr() {
            if !(self.context.is_top_level && self.read_definition(callee, &call.args)) {
                self.read_call(callee.unwrap_parens(), &call.args);
            }
        } else {
            call.args.visit_with(self);
        }
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        self.test(&branch.test);
        branch.cons.visit_with(self);
        branch.alt.visit_with(self);
    }

    fn visit_cond_expr(&mut self, choice: &CondExpr) {
        self.test(&choice.test);
        choice.cons.visit_with(self);
        choice.alt.visit_with(self);
    }

    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        match unary.op {
            UnaryOp::Bang | UnaryOp::TypeOf => self.test(&unary.arg),
            _ => unary.arg.visit_with(self),
        }
    }

    fn visit_bin_expr(&mut self, binary: &BinExpr) {
        match binary.op {
            BinaryOp::LogicalAnd => self.test(&binary.left),
            _ => binary.left.visit_with(self),
        }
        binary.right.visit_with(self);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.read_call(&new.callee, new.args.as_deref().unwrap_or_default());
    }

    fn visit_opt_call(&mut self, call: &OptCall) {
        self.read_call(&call.callee, &call.args);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        match self.assign(assignment) {
            Some(place) => self.mention(Path::to(place), How::Keeps, Span::of(assignment)),
            None => self.change(assignment),
        }
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        // To set a property calls nothing that the object has.
        match target.as_member() {
            Some(member) if self.path_of(&member.obj).is_some() => member.prop.visit_with(self),
            _ => target.visit_children_with(self),
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        if self.user.postponed.binary_search(&Span::of(declarator)).is_err() {
            self.note_declaration(declarator);
            self.declare(declarator);
        }
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        let place = self.variable(&declaration.ident);
        self.function(place, Factory::Function(&declaration.function), place);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        let place = self.variable(&declaration.ident);
        self.class(place, &declaration.class);
    }
}
