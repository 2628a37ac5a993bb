//! `ns.name`, where `ns` is an imported namespace.
//! Most of these can read a plain variable and skip the namespace's trap.

use swc_ecma_ast::Module;

use super::facts::{Facts, Member};
use crate::syntax::js::members::{self, MemberRead};

pub fn scan(facts: &Facts, module: &Module) -> Vec<Member> {
    let namespaces = facts.module.imports.iter().enumerate().filter(|(_, import)| import.name.is_none());
    let uses = namespaces.flat_map(|(index, import)| {
        import.uses.iter().enumerate().map(move |(used, found)| (found.reference.span, index, used))
    });
    let mut reads = members::find(module, uses.clone().map(|(span, ..)| span));
    let member = |(value, import, used)| {
        let MemberRead { name, span, is_callee } = reads.remove(&value)?;
        Some(Member { import, used, name, span, is_callee })
    };
    let mut members: Vec<_> = uses.filter_map(member).collect();
    members.sort_unstable_by_key(|member| member.span);
    members
}
