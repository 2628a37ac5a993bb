//! What an expression may come to.

use std::rc::Rc;

use swc_atoms::Atom;

pub type ObjectId = usize;

/// Longer text names no property.
const MOST_TEXT_BYTES: usize = 512;

/// A value that could be more objects than this counts as anything.
const MOST_CHOICES: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    /// Never NaN, so that a value equals itself.
    Number(f64),
    Text(Atom),
    Object(ObjectId),
    /// Something of the language's or the host's, by its path: `Array.prototype.slice`.
    Builtin(Atom),
    /// Any value that is not an object.
    Primitive,
    /// A primitive, or objects and arrays of such that nothing else holds: what `JSON.parse` returns.
    Data,
    /// It may belong to anyone, and do anything when it is called.
    Anything,
    OneOf(Rc<[Value]>),
}

impl Value {
    pub fn number(number: f64) -> Self {
        if number.is_nan() { Self::Primitive } else { Self::Number(number) }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn builtin(path: &str) -> Self {
        Self::Builtin(path.into())
    }

    /// A boolean, if it is known.
    pub fn from_answer(answer: Option<bool>) -> Self {
        answer.map_or(Self::Primitive, Self::Bool)
    }

    pub fn choices(&self) -> &[Self] {
        match self {
            Self::OneOf(choices) => choices,
            single => std::slice::from_ref(single),
        }
    }

    /// A value that may be either.
    pub fn or(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let mut choices = self.choices().to_vec();
        for choice in other.choices() {
            match choices.iter_mut().find(|known| *known == choice || (known.is_scalar() && choice.is_scalar())) {
                Some(known) if known != choice => *known = Self::Primitive,
                Some(_) => {}
                None => choices.push(choice.clone()),
            }
        }
        match &choices[..] {
            [single] => single.clone(),
            _ if choices.len() > MOST_CHOICES || choices.contains(&Self::Anything) => Self::Anything,
            _ => Self::OneOf(choices.into()),
        }
    }

    /// `None` if there are no `values`.
    pub fn any_of(values: impl IntoIterator<Item = Self>) -> Option<Self> {
        values.into_iter().reduce(|all, next| all.or(&next))
    }

    /// What is left of it once `test` is known not to fail. `None` if nothing is.
    pub fn narrowed(&self, test: impl Fn(&Self) -> Option<bool>) -> Option<Self> {
        Self::any_of(self.choices().iter().filter(|choice| test(choice) != Some(false)).cloned())
    }

    /// What `test` says, if it says the same of every choice.
    pub fn agreed<T: PartialEq>(&self, test: impl Fn(&Self) -> Option<T>) -> Option<T> {
        let mut answers = self.choices().iter().map(test);
        let first = answers.next()?;
        answers.all(|answer| answer == first).then_some(first)?
    }

    fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Number(_) | Self::Text(_) | Self::Primitive)
    }

    /// Whether it holds no function, and no object that is reached in another way.
    pub fn is_data(&self) -> bool {
        self.choices()
            .iter()
            .all(|choice| choice.is_scalar() || matches!(choice, Self::Undefined | Self::Null | Self::Data))
    }

    /// Whether it is one primitive that is known.
    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null | Self::Bool(_) | Self::Number(_) | Self::Text(_))
    }

    pub fn is_truthy(&self) -> Option<bool> {
        self.agreed(|choice| match choice {
            Self::Undefined | Self::Null => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(text) => Some(!text.is_empty()),
            Self::Object(_) | Self::Builtin(_) => Some(true),
            _ => None,
        })
    }

    pub fn is_nullish(&self) -> Option<bool> {
        self.agreed(|choice| match choice {
            Self::Undefined | Self::Null => Some(true),
            Self::Primitive | Self::Data | Self::Anything => None,
            _ => Some(false),
        })
    }

    pub fn is_identical_to(&self, other: &Self) -> Option<bool> {
        let is_known = |value: &Self| value.is_literal() || matches!(value, Self::Object(_) | Self::Builtin(_));
        self.agreed(|one| other.agreed(|two| (is_known(one) && is_known(two)).then(|| one == two)))
    }

    /// The text that it becomes as a key or in a concatenation, if that is known.
    pub fn spelled(&self) -> Option<Atom> {
        Some(match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).to_string().into(),
            Self::Bool(flag) => flag.to_string().into(),
            Self::Null => "null".into(),
            Self::Undefined => "undefined".into(),
            _ => return None,
        })
    }

    /// The name of the property that it stands for. That of a symbol begins with `@@`.
    pub fn to_key(&self) -> Key {
        match self {
            Self::Builtin(path) if path.starts_with("Symbol.") => Some(format!("@@{path}").into()),
            other => other.spelled(),
        }
    }
}

/// `None` if the name is not known.
pub type Key = Option<Atom>;

pub fn key(name: &str) -> Key {
    Some(name.into())
}

pub fn add(left: &Value, right: &Value) -> Value {
    match (left, right, left.spelled().zip(right.spelled())) {
        (Value::Number(one), Value::Number(other), _) => Value::number(one + other),
        (Value::Text(_), _, Some((one, other))) | (_, Value::Text(_), Some((one, other)))
            if one.len() + other.len() <= MOST_TEXT_BYTES =>
        {
            Value::text(&format!("{one}{other}"))
        }
        _ => Value::Primitive,
    }
}
