//! Runtime code that is written into a chunk, where the chunk's own names could hide the globals that it needs.

use anyhow::Result;

use super::embed;
use super::parse::{ALL_NAMES, parse};
use super::scope::Scopes;

pub struct Inline {
    code: String,
    function: &'static str,
    globals: Vec<swc_atoms::Atom>,
}

impl Inline {
    /// `function` is the name in `sources` that is wanted.
    pub fn new(sources: &[&str], function: &'static str) -> Result<Self> {
        let code = embed::compact(sources, &[function])?;
        let references = parse("runtime", &code, ALL_NAMES)?.scopes.references;
        let globals: indexmap::IndexSet<_> = references
            .into_iter()
            .filter(|reference| reference.binding.is_none())
            .map(|reference| reference.name)
            .collect();
        Ok(Self { code, function, globals: globals.into_iter().collect() })
    }

    /// An expression for the function, to stand at the top level of the chunk that has `scopes`.
    pub fn expression(&self, scopes: &Scopes) -> String {
        let hidden: Vec<_> =
            self.globals.iter().filter(|name| scopes.top_level(name).is_some()).map(|name| name.as_str()).collect();
        let code = &self.code;
        let function = self.function;
        if hidden.is_empty() {
            return format!("(()=>{{{code}return {function}}})()");
        }
        // This use of Function is the one that WeChat allows.
        let global = match hidden.contains(&"globalThis") {
            true => "(()=>{}).constructor(\"return this\")()",
            false => "typeof globalThis==\"object\"?globalThis:(()=>{}).constructor(\"return this\")()",
        };
        format!("(({{{}}})=>{{{code}return {function}}})({global})", hidden.join(","))
    }
}
