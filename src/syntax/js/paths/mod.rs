//! Finds the strings in code that may be paths: in scripts, in wxs, and in the bindings of templates.

mod collector;
mod destinations;
mod reads;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Module};
use swc_ecma_visit::VisitWith;

use self::collector::Collector;
pub use self::destinations::member_name;
pub use self::reads::Reads;
use super::parse::parse_fragment;
use super::state::kept_state;
use crate::base::span::Span;
use crate::host;
use crate::syntax::reference::{Mention, References, Segment, Usage};

/// Through how many variables in a row a path is followed.
const MOST_VARIABLES: usize = 3;

#[derive(Default)]
pub struct Paths {
    pub references: References,
    /// Its strings that could be one name of a path.
    pub words: FxHashSet<Atom>,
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
        let conduits = destinations::conduits(module, &collector.followed);
        if conduits.len() == collector.conduits.len() {
            break;
        }
        collector = Collector::with_conduits(conduits);
        module.visit_with(&mut collector);
    }
    collector.finish()
}

/// `code` begins at `offset` in its file.
pub fn in_wxs(code: &str, offset: u32) -> anyhow::Result<References> {
    let mut collector = Collector::at(offset.into());
    let parsed = parse_fragment(code)?;
    parsed.visit_with(&mut collector);
    let kept_state = kept_state(&parsed).map(|write| Span::new(write.start + offset, write.end + offset));
    Ok(References { kept_state, ..collector.finish().references })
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
        let mut collector = Collector::at(self.offset);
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
        others.extend(collector.finish().references.mentions);
        values
    }
}
