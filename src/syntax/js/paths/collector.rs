//! The walk that collects paths, and follows each to where it goes.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::Paths;
use super::destinations::{Destination, Way, member_name, names_in, path_use};
use crate::base::span::Span;
use crate::host;
use crate::host::api::{self, PathUse};
use crate::syntax::js::key_name;
use crate::syntax::js::string_value;
use crate::syntax::reference::{ELEMENT, Link, Mention, Pattern, References, Segment, Usage};

/// Longer text is not the name of a file or a directory.
const MOST_WORD_BYTES: usize = 64;

#[derive(Default)]
pub struct Collector {
    /// What leads from a position in the parsed code to the same one in its file.
    offset: i64,
    pub references: References,
    words: FxHashSet<Atom>,
    /// Whether it puts names together with `/`.
    joins_names: bool,
    /// The variables that hold `this`.
    selves: FxHashSet<Atom>,
    /// The ways that each variable has been seen to go.
    pub followed: FxHashMap<Atom, Vec<Way>>,
    /// The variables that are known to go only one way.
    pub conduits: FxHashMap<Atom, Way>,
    /// The variables that go to the host, and those whose values have been followed there.
    given_to_host: Vec<(Atom, Span, PathUse)>,
    traced: FxHashSet<Atom>,
}

impl Collector {
    pub fn at(offset: i64) -> Self {
        Self { offset, ..Self::default() }
    }

    pub fn with_conduits(conduits: FxHashMap<Atom, Way>) -> Self {
        Self { conduits, ..Self::default() }
    }

    pub fn finish(mut self) -> Paths {
        for (name, span, taker) in std::mem::take(&mut self.given_to_host) {
            if !self.traced.contains(&name) {
                self.leave_open_at(span, taker);
            }
        }
        if self.joins_names {
            let mut names = Vec::from_iter(self.words.iter().map(Atom::as_str));
            names.sort_unstable();
            self.references.mentions.extend(names.into_iter().map(Mention::directory));
        }
        Paths { references: self.references, words: self.words }
    }

    /// `taker` may be given any path there.
    fn leave_open(&mut self, node: &impl swc_common::Spanned, taker: PathUse) {
        self.leave_open_at(self.span(node), taker);
    }

    fn leave_open_at(&mut self, span: Span, taker: PathUse) {
        self.references.open_path.get_or_insert(span);
        self.references.reads_open_path |= matches!(taker, PathUse::File | PathUse::Wasm);
        self.references.lists_files |= taker == PathUse::Listing;
    }

    fn span(&self, node: &impl swc_common::Spanned) -> Span {
        let Span { start, end } = Span::of(node);
        Span::new((i64::from(start) + self.offset) as u32, (i64::from(end) + self.offset) as u32)
    }

    fn inside_quotes(&self, literal: &impl swc_common::Spanned) -> Span {
        let span = self.span(literal);
        Span::new(span.start + 1, span.end - 1)
    }

    /// The operands of a concatenation. Those that are computed are searched in their turn.
    pub fn segments<'e>(&mut self, expr: &'e Expr) -> Vec<Segment<'e>> {
        let mut segments = Vec::new();
        self.add_segments(expr, &mut segments);
        self.references.mentions.extend(Mention::inside(&segments));
        let is_word = |text: &str| {
            (1..=MOST_WORD_BYTES).contains(&text.len()) && !text.contains(['/', '\n']) && !text.starts_with('.')
        };
        match segments[..] {
            [Segment::Text(word, _)] if is_word(word) => _ = self.words.insert(word.into()),
            // As in `dir + '/' + name + '.png'`.
            [.., Segment::Text(end, _)] if host::MINI_GAME.is_asset(end) && segments.len() > 1 => {
                self.joins_names |= !Pattern::of(&segments).has_known_start();
            }
            _ => {}
        }
        segments
    }

    fn add_segments<'e>(&mut self, expr: &'e Expr, segments: &mut Vec<Segment<'e>>) {
        let text = |value: Option<&'e str>, span| value.map_or(Segment::Computed, |value| Segment::Text(value, span));
        match expr.unwrap_parens() {
            Expr::Lit(Lit::Str(string)) => segments.push(text(string.value.as_str(), self.inside_quotes(string))),
            Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) => {
                self.add_segments(left, segments);
                self.add_segments(right, segments);
            }
            Expr::Tpl(template) => {
                for (index, quasi) in template.quasis.iter().enumerate() {
                    segments.push(text(quasi.cooked.as_ref().and_then(|cooked| cooked.as_str()), self.span(quasi)));
                    if let Some(substitution) = template.exprs.get(index) {
                        self.add_segments(substitution, segments);
                    }
                }
            }
            other => match concat_call(other) {
                Some((receiver, arguments)) => {
                    self.add_segments(receiver, segments);
                    arguments.iter().for_each(|argument| self.add_segments(&argument.expr, segments));
                }
                None => {
                    segments.push(Segment::Computed);
                    other.visit_children_with(self);
                }
            },
        }
    }

    /// Searches a value whose `way` is known.
    fn follow(&mut self, value: &Expr, way: &Way) {
        match value.unwrap_parens() {
            Expr::Object(object) => object.props.iter().for_each(|member| self.follow_member(member, way)),
            Expr::Array(array) => {
                let inner = way.through([ELEMENT]);
                array.elems.iter().flatten().for_each(|element| self.follow(&element.expr, &inner));
            }
            Expr::Cond(choice) => {
                choice.test.visit_with(self);
                self.follow(&choice.cons, way);
                self.follow(&choice.alt, way);
            }
            Expr::Bin(either) if either.op.may_short_circuit() => {
                self.follow(&either.left, way);
                self.follow(&either.right, way);
            }
            Expr::Ident(variable) if variable.sym != "undefined" => self.follow_variable(variable, way.clone()),
            text if is_text(text) => self.follow_text(text, way),
            other => {
                if let Some(taker) = way.taker()
                    && !(other.is_lit() || other.is_ident())
                {
                    self.leave_open(other, taker);
                }
                other.visit_with(self);
            }
        }
    }

    fn follow_text(&mut self, text: &Expr, way: &Way) {
        let segments = self.segments(text);
        let pattern = Pattern::of(&segments);
        let usage = match way.destination {
            Destination::Options | Destination::Data => Usage::Data,
            Destination::Host(PathUse::File | PathUse::Wasm) => Usage::Read,
            Destination::Host(PathUse::Image) if pattern.is_absolute() => Usage::Read,
            Destination::Host(_) => Usage::Loose,
        };
        let mention = Mention::of(&segments, usage);
        let is_bounded =
            pattern.rest.is_empty() || pattern.is_remote() || (mention.is_some() && !pattern.start.is_empty());
        if let (Some(taker), false) = (way.taker(), is_bounded) {
            self.leave_open(text, taker);
        }
        let on_its_way = |mention| Mention { given_to: way.taker(), keys: way.keys.clone(), ..mention };
        self.references.mentions.extend(mention.map(on_its_way));
    }

    fn follow_member(&mut self, member: &PropOrSpread, way: &Way) {
        // A parent can read a property, and an observer is handed it.
        let is_elsewhere = |key: &str| match way.destination {
            Destination::Host(_) => api::PATHLESS_OPTIONS.contains(&key),
            destination => destination == Destination::Options && key == "properties",
        };
        match member.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(variable)) if !is_elsewhere(&variable.sym) => {
                self.follow_variable(variable, way.through([variable.sym.as_str()]));
            }
            Some(Prop::KeyValue(pair)) if let Some(key) = key_name(&pair.key) => {
                pair.key.visit_with(self);
                if is_elsewhere(key) {
                    pair.value.visit_with(self);
                } else {
                    self.follow(&pair.value, &way.through(names_in(key)));
                }
            }
            Some(Prop::Shorthand(_) | Prop::Method(_)) => member.visit_with(self),
            _ => {
                if let Some(taker) = way.taker() {
                    self.leave_open(member, taker);
                }
                member.visit_with(self);
            }
        }
    }

    fn follow_variable(&mut self, variable: &Ident, way: Way) {
        if let Some(taker) = way.taker() {
            self.given_to_host.push((variable.sym.clone(), self.span(variable), taker));
        }
        self.followed.entry(variable.sym.clone()).or_default().push(way);
    }

    fn follow_to_host(&mut self, value: &Expr, usage: PathUse) {
        self.follow(value, &Way { destination: Destination::Host(usage), keys: Vec::new() });
    }

    fn follow_call(&mut self, call: &CallExpr, destination: Destination) {
        let receiver = call.callee.as_expr().and_then(|callee| callee.unwrap_parens().as_member());
        if let Some(method) = receiver {
            self.visit_receiver(&method.obj);
        }
        match (destination, call.args.split_first()) {
            (Destination::Host(usage), Some((first, others))) => {
                if usage == PathUse::Listing {
                    self.joins_names = true;
                    self.leave_open(call, usage);
                }
                self.follow_to_host(&first.expr, usage);
                others.visit_with(self);
            }
            _ => call
                .args
                .iter()
                .for_each(|argument| self.follow(&argument.expr, &Way { destination, keys: Vec::new() })),
        }
    }

    fn note_canvas(&mut self, method: Option<&str>) {
        let Some(method) = method else { return };
        self.references.has_canvas |= api::CANVAS_MAKERS.contains(&method);
        self.references.draws_images |= api::IMAGE_DRAWERS.contains(&method);
    }

    /// An object whose member is named, so that it is not handed on itself.
    fn visit_receiver(&mut self, receiver: &Expr) {
        if !receiver.is_ident() {
            receiver.visit_with(self);
        }
    }
}

fn is_text(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) | Expr::Bin(BinExpr { op: BinaryOp::Add, .. }))
        || concat_call(expr).is_some()
}

/// `a.concat(b)`, which is how Babel and TypeScript write a template.
fn concat_call(expr: &Expr) -> Option<(&Expr, &[ExprOrSpread])> {
    let call = expr.as_call()?;
    let callee = call.callee.as_expr()?.as_member().filter(|member| member.prop.is_ident_with("concat"))?;
    Some((&callee.obj, &call.args))
}

impl Visit for Collector {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            text if is_text(text) => {
                let segments = self.segments(text);
                self.references.mentions.extend(Mention::of(&segments, Usage::Loose));
            }
            // Whoever gets the host's object can call any of its methods.
            Expr::Ident(name) if matches!(name.sym.as_str(), "wx" | "WXWebAssembly") => {
                self.leave_open(name, PathUse::Other)
            }
            Expr::Unary(test) if test.op == UnaryOp::TypeOf => self.visit_receiver(&test.arg),
            _ => expr.visit_children_with(self),
        }
    }

    /// A method that is called has not come here.
    fn visit_member_expr(&mut self, member: &MemberExpr) {
        let name = member_name(&member.prop);
        self.references.replaces_text |= matches!(name, Some("replace" | "replaceAll"));
        self.references.selects |= name.is_some_and(|name| api::SELECTING_METHODS.contains(&name));
        self.note_canvas(name);
        // wxs can give an element any style.
        let is_unknown = name == Some("setStyle") || (name.is_none() && member.obj.is_ident_ref_to("wx"));
        if is_unknown || (path_use(member).is_some() && !matches!(name, Some("env" | "open"))) {
            self.leave_open(member, path_use(member).unwrap_or(PathUse::Other));
        }
        self.visit_receiver(&member.obj);
        member.prop.visit_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let callee = call.callee.as_expr().map(|callee| callee.unwrap_parens());
        let is_require = callee.is_some_and(|callee| callee.is_ident_ref_to("require"));
        let first = call.args.first().and_then(|first| Some((&first.expr, string_value(&first.expr)?)));
        let method = callee.and_then(|callee| member_name(&callee.as_member()?.prop));
        self.note_canvas(method);
        self.joins_names |= method == Some("join") && first.is_some_and(|(_, text)| text == "/" || call.args.len() > 1);
        let is_self =
            |object: &Expr| object.is_this() || object.as_ident().is_some_and(|name| self.selves.contains(&name.sym));
        match (first, Destination::of(call, is_self)) {
            (Some((literal, text)), _) if is_require || call.callee.is_import() => {
                let span = self.inside_quotes(literal.unwrap_parens());
                self.references.links.push(Link { text: text.to_owned(), span, extension: "wxs" });
                call.args[1..].visit_with(self);
            }
            (_, Some(destination)) => self.follow_call(call, destination),
            _ => call.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let target = assignment.left.as_simple().and_then(SimpleAssignTarget::as_member);
        match target.filter(|target| member_name(&target.prop).is_some_and(|name| api::PATH_PROPERTIES.contains(&name)))
        {
            Some(target) => {
                self.visit_receiver(&target.obj);
                let is_source = target.prop.is_ident_with("src");
                self.follow_to_host(&assignment.right, if is_source { PathUse::Source } else { PathUse::Other });
            }
            None => assignment.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        // An object's `src` is the app's own data, until something shows it.
        let is_for_host = |key: &str| key != "src" && api::PATH_PROPERTIES.contains(&key);
        match property {
            Prop::KeyValue(pair) if key_name(&pair.key).is_some_and(is_for_host) => {
                self.follow_to_host(&pair.value, PathUse::Other)
            }
            Prop::Shorthand(name) if is_for_host(&name.sym) || name.sym == "wx" => {
                self.leave_open(name, PathUse::Other)
            }
            _ => property.visit_children_with(self),
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let (Some(name), Some(value)) = (variable.name.as_ident(), &variable.init) else {
            return variable.visit_children_with(self);
        };
        if value.is_this() {
            self.selves.insert(name.sym.clone());
        }
        match self.conduits.get(&name.sym).cloned() {
            Some(way) => {
                self.traced.insert(name.sym.clone());
                self.follow(value, &way);
            }
            None => value.visit_with(self),
        }
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        match key.as_str().and_then(|string| Some((string, string.value.as_str()?))) {
            Some((string, text)) => {
                self.words.insert(text.into());
                self.references.mentions.extend(Mention::literal(text, self.inside_quotes(string), Usage::Loose));
            }
            None => key.visit_children_with(self),
        }
    }
}
