//! Which inert declarations the code that stays still refers to, once the cold code is gone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::edit::Edits;
use super::inert::{Declarations, Inert};
use super::scope::Scopes;
use crate::base::span::Span;

pub struct Liveness<'a> {
    /// For each binding, whether code that stays refers to it.
    pub is_used: Vec<bool>,
    /// The outermost declarations that nothing refers to, in order. None lies in cold code.
    pub unused: Vec<&'a Inert>,
}

/// A stretch of text that stays or goes as a whole, apart from the regions inside it.
struct Region<'a> {
    span: Span,
    /// `None` for cold code, which goes whatever refers to it.
    declaration: Option<&'a Inert>,
    parent: usize,
    children: Vec<usize>,
    uses: Vec<usize>,
    stays: bool,
}

const FILE: usize = 0;

/// Marks from the code that always stays, so that functions which only call each other go too.
pub fn analyse<'a>(scopes: &Scopes, cold: &[Span], candidates: impl Iterator<Item = &'a Inert>) -> Liveness<'a> {
    let mut spans: Vec<_> =
        cold.iter().map(|span| (*span, None)).chain(candidates.map(|inert| (inert.span, Some(inert)))).collect();
    spans.sort_by_key(|(span, declaration)| (span.start, Reverse(span.end), declaration.is_some()));
    let mut regions = nest(scopes, spans);
    let mut region_of = vec![None; scopes.bindings.len()];
    regions
        .iter()
        .enumerate()
        .for_each(|(index, region)| region.declaration.iter().for_each(|inert| region_of[inert.binding] = Some(index)));

    let mut is_used = vec![false; scopes.bindings.len()];
    let mut pending = vec![FILE];
    while let Some(index) = pending.pop() {
        let region = &regions[index];
        let is_wanted = index == FILE
            || (regions[region.parent].stays && region.declaration.is_some_and(|inert| is_used[inert.binding]));
        if !is_wanted || region.stays {
            continue;
        }
        pending.extend(&region.children);
        for &binding in region.uses.iter().filter(|binding| !std::mem::replace(&mut is_used[**binding], true)) {
            pending.extend(region_of[binding]);
        }
        regions[index].stays = true;
    }
    let unused = regions
        .iter()
        .filter(|region| !region.stays && regions[region.parent].stays)
        .filter_map(|region| region.declaration);
    Liveness { unused: unused.collect(), is_used }
}

/// Builds the tree of regions, and gives each the references that lie directly in it.
fn nest<'a>(scopes: &Scopes, spans: Vec<(Span, Option<&'a Inert>)>) -> Vec<Region<'a>> {
    let region = |span, declaration, parent| Region {
        span,
        declaration,
        parent,
        children: Vec::new(),
        uses: Vec::new(),
        stays: false,
    };
    let mut regions = vec![region(Span::new(0, u32::MAX), None, FILE)];
    let mut spans = spans.into_iter().peekable();
    let mut references = scopes.references.iter().peekable();
    let mut current = FILE;
    loop {
        let next_reference = references.peek().map_or(u32::MAX, |reference| reference.span.start);
        let next_span = spans.next_if(|(span, _)| span.start <= next_reference);
        let Some(at) = next_span.map(|(span, _)| span.start).or(references.peek().map(|_| next_reference)) else {
            return regions;
        };
        while regions[current].span.end <= at {
            current = regions[current].parent;
        }
        match next_span {
            Some((span, declaration)) => {
                let index = regions.len();
                regions[current].children.push(index);
                regions.push(region(span, declaration, current));
                current = index;
            }
            None => regions[current].uses.extend(references.next().and_then(|reference| reference.binding)),
        }
    }
}

impl Liveness<'_> {
    /// Edits the unused declarations away.
    pub fn drop_unused(&self, declarations: &Declarations, text: &str, edits: &mut Edits) {
        let mut by_list: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
        for inert in &self.unused {
            match inert.list {
                Some(list) => by_list.entry(list).or_default().push(inert.span),
                None => drop_statement(inert.span, text, edits),
            }
        }
        for (list, dropped) in by_list {
            let list = &declarations.lists[list];
            let is_dropped = |declarator: &Span| dropped.binary_search(declarator).is_ok();
            let Some(last_kept) = list.declarators.iter().rposition(|declarator| !is_dropped(declarator)) else {
                drop_statement(list.span, text, edits);
                continue;
            };
            // Each takes the comma after it, and those at the end the comma before them.
            for pair in list.declarators[..=last_kept].windows(2).filter(|pair| is_dropped(&pair[0])) {
                edits.replace(Span::new(pair[0].start, pair[1].start), "");
            }
            if last_kept + 1 < list.declarators.len() {
                edits.replace(Span::new(list.declarators[last_kept].end, list.span.end), ";");
            }
        }
    }
}

/// The statement before may have relied on this one for its semicolon.
fn drop_statement(span: Span, text: &str, edits: &mut Edits) {
    let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
    let is_ended = before.is_empty() || before.ends_with([';', '}', ':']);
    // A string after it must not become a directive.
    let is_directive_next = text[span.end as usize..].trim_start().starts_with(['"', '\'']);
    edits.replace(span, if (is_ended || before.ends_with('{')) && !is_directive_next { "" } else { ";" });
}
