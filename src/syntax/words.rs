//! The words that code spells out, whole or in part: all from which it could make the name of a class or a character.

use rustc_hash::FxHashSet;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::js::parse::parse_fragment;

/// What stands between the parts of a name such as `card__title--large`.
pub const JOINTS: [char; 2] = ['-', '_'];

#[derive(Default)]
pub struct Words {
    pub whole: FxHashSet<String>,
    /// The names of properties. A key may be a class, as in `{ active: true }`.
    pub keys: FxHashSet<String>,
    /// Those that something computed may follow, and those that may follow something computed.
    pub starts: FxHashSet<String>,
    pub ends: FxHashSet<String>,
    /// Text that is only joints, as in `block + '--' + modifier`.
    pub joints: FxHashSet<String>,
    /// Those of Unicode's private use areas, where icon fonts have their glyphs.
    pub glyphs: FxHashSet<char>,
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || JOINTS.contains(&character)
}

pub fn is_private_use(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

impl Words {
    pub fn add_text(&mut self, text: &str) {
        self.glyphs.extend(text.chars().filter(|character| is_private_use(*character)));
        for word in text.split(|character| !is_in_name(character)).filter(|word| !word.is_empty()) {
            self.add_word(word);
        }
    }

    fn add_word(&mut self, word: &str) {
        if word.trim_matches(JOINTS).is_empty() {
            self.joints.extend((word.len() <= 2).then(|| word.to_owned()));
            return;
        }
        // As in `const PREFIX = 'icon-'`.
        if word.ends_with(JOINTS) {
            self.starts.insert(word.to_owned());
        }
        if word.starts_with(JOINTS) {
            self.ends.insert(word.to_owned());
        }
        // As in `&#xe600;`, `&#58880;`, or `'e600'` for later.
        let hexadecimal = word.strip_prefix("0x").unwrap_or(word).trim_start_matches(['x', 'X', 'u']);
        for code in [u32::from_str_radix(hexadecimal, 16), word.parse()].into_iter().flatten() {
            self.add_code(code);
        }
        self.whole.insert(word.to_owned());
    }

    fn add_code(&mut self, code: u32) {
        self.glyphs.extend(char::from_u32(code).filter(|character| is_private_use(*character)));
    }

    pub fn add_json(&mut self, value: &serde_json::Value) {
        match value {
            serde_json::Value::String(text) => self.add_text(text),
            serde_json::Value::Array(items) => items.iter().for_each(|item| self.add_json(item)),
            serde_json::Value::Object(members) => {
                for (key, member) in members {
                    self.add_text(key);
                    self.add_json(member);
                }
            }
            other => self.add_text(&other.to_string()),
        }
    }

    /// Returns whether `code` could be read.
    pub fn add_code_of(&mut self, code: &str) -> bool {
        parse_fragment(code).map(|module| self.add_module(&module)).is_ok()
    }

    pub fn add_module(&mut self, module: &Module) {
        let mut own = Self::default();
        module.visit_with(&mut own);
        // In `block + '-' + state`, the block is one of its strings, and the state may be anything.
        for joint in &own.joints {
            own.starts.extend(own.whole.iter().map(|word| format!("{word}{joint}")));
        }
        self.extend(&own);
    }

    /// For code that cannot be read: each of its words may be any part of a name.
    pub fn add_unreadable(&mut self, code: &str) {
        let mut own = Self::default();
        own.add_text(code);
        self.starts.extend(own.whole.iter().cloned());
        self.ends.extend(own.whole.iter().cloned());
        self.extend(&own);
    }

    pub fn extend(&mut self, other: &Self) {
        self.whole.extend(other.whole.iter().cloned());
        self.keys.extend(other.keys.iter().cloned());
        self.starts.extend(other.starts.iter().cloned());
        self.ends.extend(other.ends.iter().cloned());
        self.joints.extend(other.joints.iter().cloned());
        self.glyphs.extend(&other.glyphs);
    }

    /// `text` has more put beside it at `side`.
    fn leave_text_open(&mut self, text: &str, side: Side) {
        let mut words = text.split(|character| !is_in_name(character));
        let (word, open) = match side {
            Side::Start => (words.next(), &mut self.ends),
            Side::End => (words.next_back(), &mut self.starts),
        };
        open.extend(word.filter(|word| !word.trim_matches(JOINTS).is_empty()).map(str::to_owned));
    }

    /// `operand` has `neighbour` put beside it at `side`. `None` for a neighbour of which nothing is known.
    fn leave_open(&mut self, operand: &Expr, side: Side, neighbour: Option<&Expr>) {
        let touches = |edge: Option<&str>| {
            let nearest = |text: &str| if side == Side::End { text.chars().next() } else { text.chars().next_back() };
            edge.and_then(nearest).is_none_or(is_in_name)
        };
        if neighbour.is_none_or(|neighbour| edges(neighbour, side.opposite()).into_iter().any(touches)) {
            edges(operand, side).into_iter().flatten().for_each(|text| self.leave_text_open(text, side));
        }
    }

    fn join(&mut self, left: &Expr, right: &Expr) {
        self.leave_open(left, Side::End, Some(right));
        self.leave_open(right, Side::Start, Some(left));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Start,
    End,
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::Start { Self::End } else { Self::Start }
    }
}

/// The strings that `value` may have at `side`, with `None` for anything computed.
fn edges(value: &Expr, side: Side) -> Vec<Option<&str>> {
    let both = |one, other| [edges(one, side), edges(other, side)].concat();
    match value.unwrap_parens() {
        Expr::Lit(Lit::Str(string)) => vec![string.value.as_str()],
        Expr::Tpl(template) => {
            vec![if side == Side::Start { template.quasis.first() } else { template.quasis.last() }.and_then(cooked)]
        }
        Expr::Bin(sum) if sum.op == BinaryOp::Add => {
            edges(if side == Side::Start { &sum.left } else { &sum.right }, side)
        }
        Expr::Bin(either) if either.op.may_short_circuit() => both(&either.left, &either.right),
        Expr::Cond(choice) => both(&choice.cons, &choice.alt),
        _ => vec![None],
    }
}

fn cooked(part: &TplElement) -> Option<&str> {
    part.cooked.as_ref()?.as_str()
}

impl Visit for Words {
    fn visit_str(&mut self, string: &Str) {
        self.add_text(&string.value.to_string_lossy());
    }

    fn visit_number(&mut self, number: &Number) {
        self.add_code(number.value as u32);
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        self.keys.insert(name.sym.to_string());
    }

    fn visit_prop(&mut self, property: &Prop) {
        self.keys.extend(property.as_shorthand().map(|name| name.sym.to_string()));
        property.visit_children_with(self);
    }

    fn visit_tpl(&mut self, template: &Tpl) {
        for (index, part) in template.quasis.iter().enumerate() {
            let text = cooked(part).unwrap_or(&part.raw);
            self.add_text(text);
            if let Some(before) = index.checked_sub(1).map(|before| &template.exprs[before]) {
                self.leave_text_open(text, Side::Start);
                if text.starts_with(is_in_name) || (text.is_empty() && !part.tail) {
                    self.leave_open(before, Side::End, None);
                }
            }
            if let Some(after) = template.exprs.get(index) {
                self.leave_text_open(text, Side::End);
                if text.ends_with(is_in_name) || (text.is_empty() && index > 0) {
                    self.leave_open(after, Side::Start, None);
                }
            }
        }
        template.exprs.visit_with(self);
    }

    fn visit_bin_expr(&mut self, operation: &BinExpr) {
        if operation.op == BinaryOp::Add {
            self.join(&operation.left, &operation.right);
        }
        operation.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if assignment.op == AssignOp::AddAssign {
            self.leave_open(&assignment.right, Side::Start, None);
        }
        assignment.visit_children_with(self);
    }

    /// `a.concat(b)` is how Babel and TypeScript write a template.
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let method = call.callee.as_expr().and_then(|callee| callee.as_member());
        if let Some(method) = method.filter(|method| method.prop.is_ident_with("concat")) {
            let operands: Vec<_> = [&method.obj].into_iter().chain(call.args.iter().map(|it| &it.expr)).collect();
            operands.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
            self.leave_open(operands[operands.len() - 1], Side::End, None);
        }
        call.visit_children_with(self);
    }
}
