//! Finds the strings in code that may be paths: in scripts, in wxs, and in the bindings of templates.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::destinations::{Destination, Reads, Way, conduits, key_of, names_in};
use super::parse::parse_fragment;
use super::string_value;
use crate::base::span::Span;
use crate::host;
use crate::syntax::reference::{ELEMENT, Link, Mention, References, Segment, Usage};

/// Through how many variables in a row a path is followed.
const MOST_VARIABLES: usize = 3;

#[derive(Default)]
pub struct Paths {
    pub mentions: Vec<Mention>,
    /// Whether it has a property or a variable named `relations`.
    pub has_relations: bool,
}

pub fn in_script(module: &Module) -> Paths {
    let mut collector = Collector::default();
    module.visit_with(&mut collector);
    for _ in 0..MOST_VARIABLES {
        let is_open =
            |mention: &Mention| mention.usage == Usage::Loose && host::MINI_PROGRAM.is_asset(mention.pattern.end());
        if collector.followed.is_empty() || !collector.references.mentions.iter().any(is_open) {
            break;
        }
        let conduits = conduits(module, std::mem::take(&mut collector.followed));
        if conduits.len() == collector.conduits.len() {
            break;
        }
        collector = Collector { conduits, ..Collector::default() };
        module.visit_with(&mut collector);
    }
    let mut mentions = collector.references.mentions;
    let reads = std::cell::LazyCell::new(|| Reads::of(module));
    for mention in mentions.iter_mut().filter(|mention| mention.usage == Usage::Data) {
        if mention.keys.first().is_none_or(|key| reads.includes(key)) {
            mention.usage = Usage::Loose;
        }
    }
    Paths { mentions, has_relations: collector.has_relations }
}

/// `code` begins at `offset` in its file.
pub fn in_wxs(code: &str, offset: u32) -> anyhow::Result<References> {
    let mut collector = Collector { offset: offset.into(), ..Collector::default() };
    parse_fragment(code)?.visit_with(&mut collector);
    Ok(collector.references)
}

/// The code between `{{` and `}}`.
pub struct Binding {
    expression: Box<Expr>,
    offset: i64,
}

impl Binding {
    /// `None` if it holds no string. `code` begins at `offset` in its file.
    pub fn parse(code: &str, offset: u32) -> Option<Self> {
        code.find(['\'', '"'])?;
        // The `data` of a template is an object with no braces of its own.
        [("(", ")"), ("({", "})")].into_iter().find_map(|(open, close)| {
            let statement = parse_fragment(&format!("{open}{code}{close}")).ok()?.body.pop()?.stmt()?;
            Some(Self { expression: statement.expr()?.expr, offset: i64::from(offset) - open.len() as i64 })
        })
    }

    /// The concatenations that may be its value. Strings that are only used on the way are added to `others`.
    pub fn values(&self, others: &mut Vec<Mention>) -> Vec<Vec<Segment<'_>>> {
        let mut collector = Collector { offset: self.offset, ..Collector::default() };
        let mut values = Vec::new();
        let mut pending = vec![&*self.expression];
        while let Some(expr) = pending.pop() {
            match expr.unwrap_parens() {
                Expr::Cond(choice) => {
                    choice.test.visit_with(&mut collector);
                    pending.extend([&*choice.alt, &*choice.cons]);
                }
                Expr::Bin(either) if either.op.may_short_circuit() => pending.extend([&*either.right, &*either.left]),
                value => values.push(collector.segments(value)),
            }
        }
        others.append(&mut collector.references.mentions);
        values
    }
}

#[derive(Default)]
struct Collector {
    /// What leads from a position in the parsed code to the same one in its file.
    offset: i64,
    references: References,
    has_relations: bool,
    /// The ways that each variable has been seen to go.
    followed: FxHashMap<Atom, Vec<Way>>,
    /// The variables that are known to go only one way.
    conduits: FxHashMap<Atom, Way>,
}

impl Collector {
    fn span(&self, node: &impl swc_common::Spanned) -> Span {
        let Span { start, end } = Span::of(node);
        Span::new((i64::from(start) + self.offset) as u32, (i64::from(end) + self.offset) as u32)
    }

    fn inside_quotes(&self, literal: &impl swc_common::Spanned) -> Span {
        let span = self.span(literal);
        Span::new(span.start + 1, span.end - 1)
    }

    /// The operands of a concatenation. Those that are computed are searched in their turn.
    fn segments<'e>(&mut self, expr: &'e Expr) -> Vec<Segment<'e>> {
        let mut segments = Vec::new();
        self.add_segments(expr, &mut segments);
        self.references.mentions.extend(Mention::inside(&segments));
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
            Expr::Ident(variable) => self.follow_variable(variable, way.clone()),
            text if is_text(text) => {
                let segments = self.segments(text);
                let usage = match (way.destination, segments.first()) {
                    (Destination::Options | Destination::Data, _) => Usage::Data,
                    (Destination::File, _) => Usage::Read,
                    (Destination::Image, Some(Segment::Text(start, _))) if start.starts_with('/') => Usage::Read,
                    (Destination::Image, _) => Usage::Loose,
                };
                let mention = Mention::of(&segments, usage);
                self.references.mentions.extend(mention.map(|mention| Mention { keys: way.keys.clone(), ..mention }));
            }
            other => other.visit_with(self),
        }
    }

    fn follow_member(&mut self, member: &PropOrSpread, way: &Way) {
        match member.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(variable)) => self.follow_variable(variable, way.through([variable.sym.as_str()])),
            Some(Prop::KeyValue(pair)) if let Some(key) = key_of(&pair.key) => {
                pair.key.visit_with(self);
                // A parent can read a property, and an observer is handed it.
                if way.destination == Destination::Options && key == "properties" {
                    pair.value.visit_with(self);
                } else {
                    self.follow(&pair.value, &way.through(names_in(key)));
                }
            }
            _ => member.visit_with(self),
        }
    }

    fn follow_variable(&mut self, variable: &Ident, way: Way) {
        variable.visit_with(self);
        self.followed.entry(variable.sym.clone()).or_default().push(way);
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
        if is_text(expr) {
            let segments = self.segments(expr);
            self.has_relations |= matches!(segments[..], [Segment::Text("relations", _)]);
            self.references.mentions.extend(Mention::of(&segments, Usage::Loose));
        } else {
            expr.visit_children_with(self);
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let is_require = call.callee.as_expr().is_some_and(|callee| callee.is_ident_ref_to("require"));
        match call.args.first().and_then(|first| Some((&first.expr, string_value(&first.expr)?))) {
            Some((literal, text)) if is_require || call.callee.is_import() => {
                let span = self.inside_quotes(literal.unwrap_parens());
                self.references.links.push(Link { text: text.to_owned(), span, extension: "wxs" });
                call.args[1..].visit_with(self);
            }
            _ => match Destination::of(call) {
                Some(destination) => {
                    let way = Way { destination, keys: Vec::new() };
                    call.callee.visit_with(self);
                    call.args.iter().for_each(|argument| self.follow(&argument.expr, &way));
                }
                None => call.visit_children_with(self),
            },
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let way = variable.name.as_ident().and_then(|name| self.conduits.get(&name.sym)).cloned();
        match (&variable.init, way) {
            (Some(value), Some(way)) => self.follow(value, &way),
            _ => variable.visit_children_with(self),
        }
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        if let Some((string, text)) = key.as_str().and_then(|string| Some((string, string.value.as_str()?))) {
            self.has_relations |= text == "relations";
            self.references.mentions.extend(Mention::literal(text, self.inside_quotes(string), Usage::Loose));
        }
        key.visit_children_with(self);
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.has_relations |= name.sym == "relations";
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        self.has_relations |= name.sym == "relations";
    }
}
