//! What there is to tell of the scripts that were divided before placing, and of those that could not be.

use std::collections::BTreeMap;

use crate::base::path;

/// Each map is by the path of a script.
#[derive(Default)]
pub struct Division {
    pub parts: BTreeMap<String, Vec<Content>>,
    /// What was left out of it, since nothing uses that.
    pub dropped: BTreeMap<String, Vec<Content>>,
    pub whole: BTreeMap<String, Wholeness>,
}

/// A declaration, or one of webpack's modules.
pub struct Content {
    /// That of its export or its variable, or else its ID.
    pub name: String,
    pub is_module: bool,
    /// The file that a module was built from.
    pub source: Option<String>,
    pub bytes: u64,
}

impl Content {
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.source.as_deref().is_some_and(|it| it == name || path::npm_package(it) == Some(name))
    }
}

/// Why a script is not divided. Those with a text have the position of their cause.
#[derive(Clone)]
pub enum Wholeness {
    Pinned,
    /// Code may get at any module of its registry.
    AnyModule(String),
    /// An independent subpackage or a worker has a copy of it.
    OtherRealm,
    UnknownShape,
    /// Its exports are handed on as one object.
    Escapes(String),
    /// The divided app drew this error.
    Refused(String),
}
