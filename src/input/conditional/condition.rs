//! The conditions of `#if` and `#elif`. The tools read a small part of JavaScript there, and take the rest for false.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::PLATFORM;

/// Each value is text, so `#define DEBUG false` makes `DEBUG` true.
pub type Defines<'a> = FxHashMap<&'a str, &'a str>;

/// It bounds the depth of the reader.
const MAX_TOKENS: usize = 1000;

/// One token, or else a character that the tools do not know, such as those of `<` and of a comment.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
    Regex::new(&format!(r"{strings}|[0-9][0-9.]*|[A-Za-z0-9_$]+|[=!]==?|&&|\|\||[!(){{}}\[\].,;:?]|(\S)"))
        .expect("it is valid")
});

#[derive(Clone, Copy, PartialEq)]
enum Value<'a> {
    Undefined,
    Null,
    Flag(bool),
    Number(f64),
    Text(&'a str),
}

enum Failure {
    /// The tools cannot read it either.
    Malformed,
    Unknown,
}

type Outcome<'a> = Result<Value<'a>, Failure>;

/// `None` if vpt cannot tell what the tools make of `condition`.
pub fn holds(condition: &str, defines: &Defines<'_>) -> Option<bool> {
    let found: Vec<_> = TOKEN.captures_iter(condition).collect();
    let tokens: Vec<_> = found.iter().map(|token| token.get_match().as_str()).collect();
    // The tools write `typeof` for `defined`, and then cannot read that.
    let has_defined = tokens.windows(2).any(|pair| pair == ["defined", "("]);
    if has_defined || found.iter().any(|token| token.get(1).is_some()) {
        return Some(false);
    } else if tokens.len() > MAX_TOKENS {
        return None;
    }
    // The tools ignore what follows a whole expression.
    match (Reader { rest: &tokens, defines }).choice() {
        Ok(value) => Some(value.is_true()),
        Err(Failure::Malformed) => Some(false),
        Err(Failure::Unknown) => None,
    }
}

struct Reader<'a> {
    rest: &'a [&'a str],
    defines: &'a Defines<'a>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, any_of: &[&str]) -> Option<&'a str> {
        let (next, rest) = self.rest.split_first().filter(|(next, _)| any_of.contains(next))?;
        self.rest = rest;
        Some(next)
    }

    fn choice(&mut self) -> Outcome<'a> {
        let test = self.either()?;
        if self.eat(&["?"]).is_none() {
            return Ok(test);
        }
        let first = self.choice()?;
        self.eat(&[":"]).ok_or(Failure::Malformed)?;
        let second = self.choice()?;
        Ok(if test.is_true() { first } else { second })
    }

    fn either(&mut self) -> Outcome<'a> {
        let mut value = self.both()?;
        while self.eat(&["||"]).is_some() {
            let next = self.both()?;
            value = if value.is_true() { value } else { next };
        }
        Ok(value)
    }

    fn both(&mut self) -> Outcome<'a> {
        let mut value = self.comparison()?;
        while self.eat(&["&&"]).is_some() {
            let next = self.comparison()?;
            value = if value.is_true() { next } else { value };
        }
        Ok(value)
    }

    fn comparison(&mut self) -> Outcome<'a> {
        let mut value = self.operand()?;
        while let Some(operator) = self.eat(&["==", "!=", "===", "!=="]) {
            let next = self.operand()?;
            let is_equal = if operator.len() == 3 { value == next } else { value.equals_loosely(next) };
            value = Value::Flag(is_equal != operator.starts_with('!'));
        }
        Ok(value)
    }

    fn operand(&mut self) -> Outcome<'a> {
        let token = *self.rest.split_off_first().ok_or(Failure::Malformed)?;
        let value = match token.as_bytes()[0] {
            _ if token == "!" => return Ok(Value::Flag(!self.operand()?.is_true())),
            b'(' => {
                let inner = self.choice()?;
                self.eat(&[")"]).ok_or(Failure::Malformed)?;
                inner
            }
            b'"' | b'\'' if !token.contains('\\') => Value::Text(&token[1..token.len() - 1]),
            b'"' | b'\'' | b'[' | b'{' | b'.' => return Err(Failure::Unknown),
            b'0'..=b'9' => Value::Number(token.parse().unwrap_or(f64::NAN)),
            first if first.is_ascii_alphabetic() || b"_$".contains(&first) => self.named(token)?,
            _ => return Err(Failure::Malformed),
        };
        if self.eat(&["(", "[", "."]).is_some() { Err(Failure::Unknown) } else { Ok(value) }
    }

    fn named(&self, name: &str) -> Outcome<'a> {
        Ok(match (name, self.defines.get(name)) {
            ("true" | "false", _) => Value::Flag(name == "true"),
            ("null", _) => Value::Null,
            ("undefined", _) => Value::Undefined,
            (_, Some(text)) => Value::Text(text),
            ("MP", _) => Value::Flag(true),
            ("ANDROID" | "IOS" | "OHOS" | "NATIVE", _) => Value::Flag(false),
            ("PLATFORM", _) => Value::Text(PLATFORM),
            // The file's whole path, on the machine that uploads.
            ("FILE", _) => return Err(Failure::Unknown),
            _ => Value::Undefined,
        })
    }
}

impl Value<'_> {
    fn is_true(self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Flag(flag) => flag,
            Self::Number(number) => number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
        }
    }

    /// `None` for `null` and `undefined`, which equal only each other.
    fn to_number(self) -> Option<f64> {
        match self {
            Self::Undefined | Self::Null => None,
            Self::Flag(flag) => Some(f64::from(u8::from(flag))),
            Self::Number(number) => Some(number),
            Self::Text("") => Some(0.0),
            Self::Text(text) => Some(text.parse().unwrap_or(f64::NAN)),
        }
    }

    fn equals_loosely(self, other: Self) -> bool {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => one == other,
            _ => self.to_number() == other.to_number(),
        }
    }
}
