//! The functions that lowered code calls. Each realm has one module of those that it uses.

use std::collections::BTreeSet;

use swc_ecma_transforms_base::helpers::generated::{ALL, HelperBitmap};

use crate::syntax::js::embed;

/// The exports of `runtime-js/lowering.js`, then the globals that swc's output names.
/// They are numbered before swc's helpers.
const OWN: [&str; 8] =
    ["bigInt", "regExp", "setName", "propertyKey", "withReceiver", "mustBeObject", "WeakMap", "WeakSet"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Helper(usize);

impl Helper {
    pub(super) const BIG_INT: Self = Self(0);
    pub(super) const REG_EXP: Self = Self(1);
    pub(super) const SET_NAME: Self = Self(2);
    pub(super) const PROPERTY_KEY: Self = Self(3);
    pub(super) const WITH_RECEIVER: Self = Self(4);
    pub(super) const MUST_BE_OBJECT: Self = Self(5);

    pub(super) fn of_swc(name: &str) -> Option<Self> {
        ALL.iter().position(|helper| helper.local == name).map(|index| Self(OWN.len() + index))
    }

    /// A chunk may declare a `WeakMap` of its own, as lodash does.
    pub(super) fn of_global(name: &str) -> Option<Self> {
        OWN.iter().position(|own| *own == name).map(Self)
    }

    pub(super) fn access(self, prefix: &str) -> String {
        format!("{prefix}h[{}]", self.0)
    }
}

pub fn helper_module(used: &BTreeSet<Helper>) -> anyhow::Result<String> {
    let of_swc = |helper: &Helper| ALL.get(helper.0.checked_sub(OWN.len())?);
    let mut needed = HelperBitmap::EMPTY;
    used.iter().filter_map(of_swc).for_each(|helper| needed |= helper.deps);
    let exports = used
        .iter()
        .map(|helper| format!("{}:{}", helper.0, of_swc(helper).map_or_else(|| OWN[helper.0], |helper| helper.local)));
    let exports = format!("module.exports={{{}}}", exports.collect::<Vec<_>>().join(","));

    let mut sources = vec![include_str!("../../../../runtime-js/lowering.js")];
    sources.extend(ALL.iter().filter(|helper| needed.contains(helper.name)).map(|helper| helper.source));
    sources.push(&exports);
    Ok(format!("\"use strict\";{}", embed::compact(&sources, &[])?))
}
