//! `remove`: each cold block becomes a numbered trap, and what only cold code used goes with it.

use anyhow::Result;

use super::ERROR;
use super::blocks::{Block, FunctionKind, Shape};
use super::build::{Build, Chunk};
use super::filter::Filter;
use super::profile::Profile;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::input::rewrite::{self, Rewrite};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::inline::Inline;
use crate::syntax::js::scope::{BindingKind, Scopes};
use crate::syntax::js::{self, inert, liveness, quote};

pub fn remove(build: &Build<'_>, filter: &Filter, profile: &Profile, keep_switch: bool) -> Result<Tree> {
    build.check_profile(profile)?;
    let error = Inline::new(&[ERROR], "reportMiss")?;
    let visited =
        build.visit(filter, |chunk| Ok(chunk.coverage(profile)?.map(|ran| trim(chunk, ran, keep_switch, &error))))?;
    let rewrites = visited.into_iter().filter_map(|visited| {
        let Trimmed { mut edits, end, trap, report } = visited.made?;
        if let Some(report) = report {
            let first = visited.first;
            let what = quote(&format!("of {} was removed", visited.source.id));
            // A function declaration, so that it exists before any of the file has run.
            // A cold `catch` passes on the miss that it caught, since that is the one to explain.
            edits.insert(
                end,
                format!(
                    "\n;function {trap}({trap},e){{throw \
             e&&e.name==\"HotcodeError\"?e:{report}({first}+{trap},{what})}}"
                ),
            );
        }
        (!edits.is_empty()).then(|| Rewrite::in_place(visited.source, edits))
    });
    rewrite::apply(&build.tree, &rewrites.collect::<Vec<_>>())
}

struct Trimmed {
    edits: Edits,
    end: u32,
    trap: String,
    /// The function that logs a miss, if there is any trap.
    report: Option<String>,
}

fn trim(chunk: &Chunk<'_>, ran: &[bool], keep_switch: bool, error: &Inline) -> Trimmed {
    let Chunk { text, parsed, blocks, .. } = chunk;
    let trap = parsed.scopes.unused_names().next().expect("there is no last name");
    let call = |number: usize| match blocks[number].caught {
        Some(error) => format!("{trap}({number},{})", error.text(text)),
        None => format!("{trap}({number})"),
    };
    let cold = chunk.outermost(|number, block| {
        let bytes: u32 = block.stretches().iter().map(|span| span.size()).sum();
        let is_kept = ran[number] || (keep_switch && block.is_case) || !chunk.allows(block.span);
        !is_kept && bytes as usize > call(number).len() + 2
    });

    let stretches: Vec<_> = cold.iter().flat_map(|number| blocks[*number].stretches()).copied().collect();
    let declarations = inert::find(parsed);
    let liveness = liveness::analyse(
        &parsed.scopes,
        &stretches,
        declarations.inert.iter().filter(|inert| chunk.allows(inert.span)),
    );
    let mut edits = Edits::default();
    liveness.drop_unused(&declarations, text, &mut edits);

    let survivors = Survivors::new(&parsed.scopes, &liveness.is_used);
    for &number in &cold {
        set_trap(&mut edits, &blocks[number], &call(number), &survivors.declarations(&blocks[number]), text);
    }
    // Part of a library may remain, so its licence must.
    let gone = stretches.iter().copied().chain(liveness.unused.iter().map(|inert| inert.span));
    for licence in gone.flat_map(|span| js::licences_in(span.text(text))).collect::<indexmap::IndexSet<_>>() {
        edits.insert(text.len() as u32, format!("\n{licence}"));
    }
    Trimmed {
        edits,
        end: text.len() as u32,
        report: (!cold.is_empty()).then(|| error.expression(&parsed.scopes)),
        trap,
    }
}

/// The trap throws, so nothing after it runs, and a case cannot fall through it.
fn set_trap(edits: &mut Edits, block: &Block, call: &str, declarations: &str, text: &str) {
    let next = |span: Span| text[span.end as usize..].chars().next().unwrap_or(';');
    let end = |span: Span| if next(span) == '}' { "" } else { ";" };
    let is_arrow = block.function == Some(FunctionKind::Arrow);
    let replacement = match &block.shape {
        Shape::Statements { runs } => {
            runs[1..].iter().for_each(|run| edits.replace(*run, ""));
            return edits.replace(runs[0], format!("{call}{declarations}{}", end(runs[0])));
        }
        Shape::File | Shape::Expression(_) => call.to_owned(),
        Shape::Braced { .. } if is_arrow && ",;)]}".contains(next(block.span)) => call.to_owned(),
        Shape::Statement { .. } if declarations.is_empty() => {
            format!("{call}{}", end(block.span))
        }
        Shape::Braced { .. } | Shape::Statement { .. } => format!("{{{call}{declarations}}}"),
    };
    edits.replace(block.span, replacement);
}

/// Names that cold code declares and other code uses.
struct Survivors<'a> {
    scopes: &'a Scopes,
    /// In the order of their declarations.
    bindings: Vec<usize>,
}

impl<'a> Survivors<'a> {
    fn new(scopes: &'a Scopes, is_used: &[bool]) -> Self {
        let is_needed = |id: &usize| is_used[*id] || scopes.scopes[scopes.bindings[*id].scope].is_dynamic;
        let mut bindings: Vec<_> = (0..scopes.bindings.len()).filter(is_needed).collect();
        bindings.sort_by_key(|id| scopes.bindings[*id].span);
        Self { scopes, bindings }
    }

    /// Statements that declare them again. A `let` after the trap stays in its dead zone, as the original would.
    fn declarations(&self, block: &Block) -> String {
        let Scopes { bindings, scopes, .. } = self.scopes;
        let mut hoisted = indexmap::IndexSet::new();
        let mut lexical = Vec::new();
        let mut functions = String::new();
        if block.function.is_none() {
            for stretch in block.stretches() {
                let first = self.bindings.partition_point(|id| bindings[*id].span.start < stretch.start);
                for binding in self.bindings[first..]
                    .iter()
                    .map(|id| &bindings[*id])
                    .take_while(|binding| stretch.contains(binding.span))
                {
                    let scope = &scopes[binding.scope];
                    let is_inside = |scope: usize| scope != 0 && stretch.contains(scopes[scope].span);
                    match binding.kind {
                        // In sloppy code it is also a variable of the function around it. This form is right in both modes.
                        _ if binding.escapes_block && !is_inside(scope.function) => {
                            functions += &format!(";{{function {}(){{}}}}", binding.name)
                        }
                        _ if is_inside(binding.scope) => {}
                        BindingKind::Lexical => lexical.push(binding.name.as_str()),
                        _ => _ = hoisted.insert(binding.name.as_str()),
                    }
                }
            }
        }
        let statement = |keyword, names: Vec<&str>| {
            if names.is_empty() { String::new() } else { format!(";{keyword} {}", names.join(",")) }
        };
        statement("var", hoisted.into_iter().collect()) + &statement("let", lexical) + &functions
    }
}
