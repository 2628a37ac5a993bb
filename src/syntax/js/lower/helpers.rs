//! The functions that lowered code calls. Each realm has one module of those that it uses.

use std::collections::BTreeSet;

use crate::syntax::js::embed;

const SOURCES: [&str; 5] = [
    include_str!("../../../../runtime-js/lowering/modules.js"),
    include_str!("../../../../runtime-js/lowering/literals.js"),
    include_str!("../../../../runtime-js/lowering/private.js"),
    include_str!("../../../../runtime-js/lowering/classes.js"),
    include_str!("../../../../runtime-js/lowering/using.js"),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Helper {
    BigInt,
    RegExp,
    PrivateField,
    PrivateMethod,
    PropertyKey,
    DefineField,
    DefineOrdinaryField,
    ClassMaker,
    Resources,
    Namespace,
}

impl Helper {
    fn name_in_source(self) -> &'static str {
        match self {
            Self::BigInt => "bigInt",
            Self::RegExp => "regExp",
            Self::PrivateField => "privateField",
            Self::PrivateMethod => "privateMethod",
            Self::PropertyKey => "propertyKey",
            Self::DefineField => "defineField",
            Self::DefineOrdinaryField => "defineOrdinaryField",
            Self::ClassMaker => "classMaker",
            Self::Resources => "resources",
            Self::Namespace => "namespaceOf",
        }
    }

    pub(super) fn access(self, prefix: &str) -> String {
        self.of(&format!("{prefix}h"))
    }

    /// `helpers` is an expression for the helper module.
    pub fn of(self, helpers: &str) -> String {
        format!("{helpers}[{}]", self as usize)
    }
}

pub fn helper_module(used: &BTreeSet<Helper>) -> anyhow::Result<String> {
    let exports: Vec<_> = used.iter().map(|used| format!("{}:{}", *used as usize, used.name_in_source())).collect();
    let exports = format!("module.exports={{{}}}", exports.join(","));
    Ok(format!("\"use strict\";{}", embed::compact(&[&SOURCES[..], &[&exports]].concat(), &[])?))
}
