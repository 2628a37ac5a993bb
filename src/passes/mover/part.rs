//! Divides a script into what stays and a *part*: a script that exports the function which fills the table.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::captures::{self, Captures};
use super::function::{Moved, Mover};
use super::lenders::{FILE, LenderId};
use super::subject::Linkage;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::inert::{self, Declarations, Inert};
use crate::syntax::js::scope::{BindingId, Reference};
use crate::syntax::js::{SLOPPY_LINE, liveness};

pub struct Division {
    /// They put the stubs in, and make the tables of the functions that are lenders.
    pub staying: Edits,
    /// The array of the file's variables, which the part's function takes after the table and the helpers.
    pub values: String,
    pub part: Edits,
    /// What has left the script, in order.
    pub gone: Vec<Span>,
    /// How long a table must be.
    pub entries: usize,
    pub stubs: usize,
    pub stub_bytes: usize,
}

/// A stretch of the text that goes to the part.
struct Stretch<'a> {
    span: Span,
    edits: Edits,
    shared: Vec<&'a Reference>,
}

/// The variables that each lender hands over. A lender that holds no stretch is not there.
type Handed = BTreeMap<LenderId, Captures>;

impl<'a> Mover<'a> {
    /// `may_follow` says which declarations are free to go along with `moved`, if nothing else uses them.
    pub fn divide(&self, mut moved: Vec<Moved<'a>>, may_follow: Option<&dyn Fn(Span) -> bool>) -> Division {
        let subject = self.subject;
        let declarations = may_follow.map(|_| inert::find(subject.parsed)).unwrap_or_default();
        let bodies: Vec<_> = moved.iter().map(|moved| moved.body).collect();
        let can_go = |inert: &&Inert| may_follow.is_some_and(|may| may(inert.span)) && self.can_follow(inert);
        let liveness = liveness::analyse(&subject.parsed.scopes, &bodies, declarations.inert.iter().filter(can_go));
        let followers = &liveness.unused;
        moved.retain(|Moved { body, .. }| {
            let next = followers.get(followers.partition_point(|inert| inert.span.end < body.end));
            !next.is_some_and(|inert| inert.span.contains(*body))
        });

        let mut stretches: Vec<_> = followers.iter().map(|inert| self.follower(inert, &declarations)).collect();
        let mut removals = Edits::default();
        liveness.drop_unused(&declarations, subject.text, &mut removals);
        let numbers =
            moved.iter().map(|moved| moved.number).chain(self.variables.lenders.all.iter().map(|lender| lender.number));
        let entries = numbers.max().map_or(0, |last| last + 1);
        let stubs = moved.len();
        let stub_bytes = moved.iter().map(|moved| moved.stub.len()).sum();
        for Moved { body, stub, edits, shared, .. } in moved {
            removals.replace(body, stub);
            stretches.push(Stretch { span: body, edits, shared });
        }
        stretches.sort_by_key(|stretch| stretch.span);

        let handed = self.handed(&stretches, &followers.iter().map(|inert| inert.binding).collect());
        let mut staying = self.inner_tables(&handed);
        staying.extend(&removals);
        Division {
            staying,
            values: self.values(&handed[&FILE]),
            part: self.part(&stretches, &handed),
            gone: stretches.iter().map(|stretch| stretch.span).collect(),
            entries,
            stubs,
            stub_bytes,
        }
    }

    fn follower(&self, inert: &Inert, declarations: &Declarations) -> Stretch<'a> {
        let mut edits = Edits::default();
        if let Some(list) = inert.list {
            edits.wrap(inert.span, format!("{} ", declarations.lists[list].keyword), ";");
        }
        Stretch { span: inert.span, edits, shared: self.variables.crossing(inert.span).collect() }
    }

    fn handed(&self, stretches: &[Stretch<'_>], followers: &FxHashSet<BindingId>) -> Handed {
        let Self { variables, .. } = self;
        let lenders = &variables.lenders;
        let used = stretches.iter().flat_map(|stretch| lenders.outwards(lenders.around(stretch.span)));
        let mut handed: Handed = used.chain([FILE]).map(|lender| (lender, Captures::new())).collect();
        let usage = captures::usage(stretches.iter().flat_map(|stretch| stretch.shared.iter().copied()));
        for (id, is_written) in usage.into_iter().filter(|(id, _)| !followers.contains(id)) {
            let lender = lenders.of(variables.scopes, &variables.scopes.bindings[id]).expect("it is shared");
            handed.entry(lender).or_default().insert(id, variables.of_lender(lender, id, is_written));
        }
        handed
    }

    fn values(&self, captures: &Captures) -> String {
        format!("[{}]", self.variables.arguments(captures).join(","))
    }

    /// Each run of a function that is a lender begins by making its table.
    fn inner_tables(&self, handed: &Handed) -> Edits {
        let Self { variables, .. } = self;
        let mut edits = Edits::default();
        for (&id, captures) in handed.iter().filter(|(id, _)| **id != FILE) {
            let lender = &variables.lenders.all[id];
            let table = variables.table(id);
            let outer = variables.table(lender.parent);
            let nest = format!(";var {table}={outer}.nest({},()=>{});", lender.number, self.values(captures));
            edits.insert(lender.code_start, nest);
        }
        edits
    }

    /// The edits that leave only `stretches`, each inside the functions that receive the variables of its lenders.
    fn part(&self, stretches: &[Stretch<'_>], handed: &Handed) -> Edits {
        let Self { variables, subject, .. } = self;
        let lenders = &variables.lenders;
        let names = &variables.names;
        let mut head = match subject.traits.linkage {
            // A declaration, so that it exists before any module of a cycle has run.
            Some(Linkage::Import) => format!("export default function {}0", names.prefix),
            _ if subject.traits.is_strict => "module.exports=function".to_owned(),
            _ => format!("{SLOPPY_LINE}module.exports=function"),
        };
        let _ = write!(head, "({},{},{}){{{}", self.table(), names.helpers, names.spare, self.reception(FILE, handed));
        let mut edits = Edits::default();
        edits.wrap(Span::whole(subject.text), head, "\n}");

        let mut open: Vec<LenderId> = Vec::new();
        let mut at = 0;
        for stretch in stretches {
            let mut wanted: Vec<_> = lenders.outwards(lenders.around(stretch.span)).collect();
            wanted.reverse();
            let kept = open.iter().zip(&wanted).take_while(|(open, wanted)| open == wanted).count();
            let mut gap = "};".repeat(open.len() - kept);
            for &id in &wanted[kept..] {
                let lender = &lenders.all[id];
                let _ = write!(gap, "{}[{}]=", variables.table(lender.parent), lender.number);
                let _ = write!(gap, "({},{})=>{{{}", variables.table(id), names.spare, self.reception(id, handed));
            }
            open = wanted;
            edits.replace(Span::new(at, stretch.span.start), gap);
            edits.extend(&stretch.edits);
            self.redirect(&stretch.shared, handed, &mut edits);
            at = stretch.span.end;
        }
        edits.replace(Span::new(at, subject.text.len() as u32), "}".repeat(open.len()));
        edits
    }

    /// The statements that take the variables of `lender` from their array.
    fn reception(&self, lender: LenderId, handed: &Handed) -> String {
        let Self { variables, .. } = self;
        let directive = if variables.lenders.all[lender].is_strict { "\"use strict\";" } else { "" };
        let (names, prologue) = variables.parameters(&handed[&lender]);
        format!("{directive}var[{}]={};{prologue}", names.join(","), variables.names.spare)
    }

    fn redirect(&self, references: &[&Reference], handed: &Handed, edits: &mut Edits) {
        for reference in references {
            let lender = self.variables.lender_of(reference).expect("it is shared");
            // A follower is not handed over, and stays a plain name.
            if let Some(passing) = reference.binding.and_then(|id| handed[&lender].get(&id)) {
                captures::redirect(reference, *passing, edits);
            }
        }
    }
}
