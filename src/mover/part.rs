//! Divides a script into what stays and a *part*: a script that exports the function which fills the table.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::captures::{self, Captures};
use super::function::{Moved, Mover};
use super::homes::{FILE, HomeId};
use super::subject::Linkage;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::inert::{self, Declarations, Inert};
use crate::syntax::js::scope::{BindingId, Reference};
use crate::syntax::js::{SLOPPY_COMMENT, liveness};

pub struct Division {
    /// They put the stubs in, and make the tables of the functions that are homes.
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
struct Piece<'a> {
    span: Span,
    edits: Edits,
    shared: Vec<&'a Reference>,
}

/// The variables that each home hands over. A home that holds no piece is not there.
type Handed = BTreeMap<HomeId, Captures>;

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

        let mut pieces: Vec<_> = followers.iter().map(|inert| self.follower(inert, &declarations)).collect();
        let mut removals = Edits::default();
        liveness.drop_unused(&declarations, subject.text, &mut removals);
        let numbers =
            moved.iter().map(|moved| moved.number).chain(self.variables.homes.all.iter().map(|home| home.number));
        let entries = numbers.max().map_or(0, |last| last + 1);
        let stubs = moved.len();
        let stub_bytes = moved.iter().map(|moved| moved.stub.len()).sum();
        for Moved { body, stub, edits, shared, .. } in moved {
            removals.replace(body, stub);
            pieces.push(Piece { span: body, edits, shared });
        }
        pieces.sort_by_key(|piece| piece.span);

        let handed = self.handed(&pieces, &followers.iter().map(|inert| inert.binding).collect());
        let mut staying = self.inner_tables(&handed);
        staying.extend(&removals);
        Division {
            staying,
            values: self.values(&handed[&FILE]),
            part: self.part(&pieces, &handed),
            gone: pieces.iter().map(|piece| piece.span).collect(),
            entries,
            stubs,
            stub_bytes,
        }
    }

    fn follower(&self, inert: &Inert, declarations: &Declarations) -> Piece<'a> {
        let mut edits = Edits::default();
        if let Some(list) = inert.list {
            edits.wrap(inert.span, format!("{} ", declarations.lists[list].keyword), ";");
        }
        Piece { span: inert.span, edits, shared: self.variables.crossing(inert.span).collect() }
    }

    fn handed(&self, pieces: &[Piece<'_>], followers: &FxHashSet<BindingId>) -> Handed {
        let Self { variables, .. } = self;
        let homes = &variables.homes;
        let used = pieces.iter().flat_map(|piece| homes.outwards(homes.around(piece.span)));
        let mut handed: Handed = used.chain([FILE]).map(|home| (home, Captures::new())).collect();
        let usage = captures::usage(pieces.iter().flat_map(|piece| piece.shared.iter().copied()));
        for (id, is_written) in usage.into_iter().filter(|(id, _)| !followers.contains(id)) {
            let home = homes.of(variables.scopes, &variables.scopes.bindings[id]).expect("it is shared");
            handed.entry(home).or_default().insert(id, variables.of_home(home, id, is_written));
        }
        handed
    }

    fn values(&self, captures: &Captures) -> String {
        format!("[{}]", self.variables.arguments(captures).join(","))
    }

    /// Each run of a function that is a home begins by making its table.
    fn inner_tables(&self, handed: &Handed) -> Edits {
        let Self { variables, .. } = self;
        let mut edits = Edits::default();
        for (&id, captures) in handed.iter().filter(|(id, _)| **id != FILE) {
            let home = &variables.homes.all[id];
            let table = variables.table(id);
            let outer = variables.table(home.parent);
            let nest = format!(";var {table}={outer}.nest({},()=>{});", home.number, self.values(captures));
            edits.insert(home.code_start, nest);
        }
        edits
    }

    /// The edits that leave only `pieces`, each inside the functions that receive the variables of its homes.
    fn part(&self, pieces: &[Piece<'_>], handed: &Handed) -> Edits {
        let Self { variables, subject, .. } = self;
        let homes = &variables.homes;
        let names = &variables.names;
        let mut head = match subject.traits.linkage {
            // A declaration, so that it exists before any module of a cycle has run.
            Some(Linkage::Import) => format!("export default function {}0", names.prefix),
            _ if subject.traits.is_strict => "module.exports=function".to_owned(),
            _ => format!("{SLOPPY_COMMENT}\nmodule.exports=function"),
        };
        let _ = write!(head, "({},{},{}){{{}", self.table(), names.helpers, names.spare, self.reception(FILE, handed));
        let mut edits = Edits::default();
        edits.wrap(Span::whole(subject.text), head, "\n}");

        let mut open: Vec<HomeId> = Vec::new();
        let mut at = 0;
        for piece in pieces {
            let mut wanted: Vec<_> = homes.outwards(homes.around(piece.span)).collect();
            wanted.reverse();
            let kept = open.iter().zip(&wanted).take_while(|(open, wanted)| open == wanted).count();
            let mut gap = "};".repeat(open.len() - kept);
            for &id in &wanted[kept..] {
                let home = &homes.all[id];
                let _ = write!(gap, "{}[{}]=", variables.table(home.parent), home.number);
                let _ = write!(gap, "({},{})=>{{{}", variables.table(id), names.spare, self.reception(id, handed));
            }
            open = wanted;
            edits.replace(Span::new(at, piece.span.start), gap);
            edits.extend(&piece.edits);
            self.redirect(&piece.shared, handed, &mut edits);
            at = piece.span.end;
        }
        edits.replace(Span::new(at, subject.text.len() as u32), "}".repeat(open.len()));
        edits
    }

    /// The statements that take the variables of `home` from their array.
    fn reception(&self, home: HomeId, handed: &Handed) -> String {
        let Self { variables, .. } = self;
        let directive = if variables.homes.all[home].is_strict { "\"use strict\";" } else { "" };
        let (names, prologue) = variables.parameters(&handed[&home]);
        format!("{directive}var[{}]={};{prologue}", names.join(","), variables.names.spare)
    }

    fn redirect(&self, references: &[&Reference], handed: &Handed, edits: &mut Edits) {
        for reference in references {
            let home = self.variables.home_of(reference).expect("it is shared");
            // A follower is not handed over, and stays a plain name.
            if let Some(passing) = reference.binding.and_then(|id| handed[&home].get(&id)) {
                captures::redirect(reference, *passing, edits);
            }
        }
    }
}
