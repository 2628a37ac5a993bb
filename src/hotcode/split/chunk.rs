//! Splits one chunk into its hot part and its cold parts.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::ModuleItem;

use super::captures::{self, Captures, Variables};
use super::context::Context;
use super::function::{Moved, Mover};
use super::matching::Verdicts;
use super::startup::Timing;
use crate::base::span::Span;
use crate::hotcode::build::Chunk;
use crate::hotcode::inert::{self, Declarations, Inert};
use crate::hotcode::{lines, liveness};
use crate::syntax::js;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::scope::{BindingKind, Reference, Role, ScopeKind, TOP_LEVEL};

/// A cold chunk must fit one package, with room for lowering.
const MAX_PART_BYTES: u32 = 1_200_000;

pub struct Split {
    /// The variable that the hot part expects its table in, and where it can be imported.
    pub table: String,
    pub start: u32,
    pub table_length: usize,
    pub header: String,
    pub moved: usize,
    pub hot: Edits,
    pub cold: Vec<Edits>,
}

/// Adding an import makes a file a module, which must not change what it means.
pub fn can_split(Chunk { key, parsed, .. }: &Chunk<'_>) -> bool {
    let is_commonjs = |reference: &Reference| {
        matches!(reference.name.as_str(), "module" | "exports" | "require") && reference.role != Role::Typeof
    };
    let mut globals = parsed.scopes.references.iter().filter(|reference| reference.binding.is_none());
    let leans_on_script = globals.any(|reference| is_commonjs(reference) || reference.is_write())
        || parsed.scopes.this_uses.iter().any(|(_, supplier)| *supplier == TOP_LEVEL)
        || key.id.contains("miniprogram_npm/")
        || key.id.ends_with(".cjs");
    parsed.module_error.is_none() && (parsed.module.body.iter().any(ModuleItem::is_module_decl) || !leans_on_script)
}

/// A stretch of the text that goes to a cold part.
struct Piece<'a> {
    span: Span,
    edits: Edits,
    module_references: Vec<&'a Reference>,
}

/// `None` if nothing moves.
pub fn split(chunk: &Chunk<'_>, verdicts: &Verdicts, timing: Timing) -> Option<Split> {
    let (text, scopes) = (chunk.text, &chunk.parsed.scopes);
    let (variables, context) = (Variables::new(scopes, timing), Context::find(&chunk.parsed.module));
    let mut functions = cold_functions(chunk, verdicts, &Mover { variables: &variables, context: &context, text });
    let bodies: Vec<_> = functions.iter().map(|(_, moved)| moved.body).collect();

    // Declarations that only moved code uses go with it whole, with no stub. All its parts would have to share them.
    let declarations = inert::find(&chunk.parsed);
    let candidates =
        || declarations.inert.iter().filter(|inert| can_follow(chunk, inert, &variables, &context, timing));
    let mut liveness = liveness::analyse(scopes, &bodies, candidates());
    if bodies.iter().chain(liveness.unused.iter().map(|inert| &inert.span)).map(|span| span.size()).sum::<u32>()
        > MAX_PART_BYTES * 4 / 3
    {
        liveness.unused.clear();
    }
    let is_in_declaration = |body: Span| {
        liveness
            .unused
            .get(liveness.unused.partition_point(|inert| inert.span.end < body.end))
            .is_some_and(|inert| inert.span.contains(body))
    };
    functions.retain(|(_, moved)| !is_in_declaration(moved.body));
    let table_length = functions.iter().map(|(number, _)| number + 1).max()?;

    let (mut hot, moved) = (Edits::default(), functions.len());
    liveness.drop_unused(&declarations, text, &mut hot);
    let mut pieces: Vec<_> =
        liveness.unused.iter().map(|inert| declaration_piece(inert, &declarations, &variables)).collect();
    for (_, Moved { body, stub, edits, module_references }) in functions {
        hot.replace(body, stub);
        pieces.push(Piece { span: body, edits, module_references });
    }
    pieces.sort_by_key(|piece| piece.span);

    let followers: FxHashSet<_> = liveness.unused.iter().map(|inert| inert.binding).collect();
    let usage = captures::usage(pieces.iter().flat_map(|piece| piece.module_references.iter().copied()));
    let shared: Captures = usage
        .into_iter()
        .filter(|(id, _)| !followers.contains(id))
        .map(|(id, is_written)| (id, variables.of_module(id, is_written)))
        .collect();
    let (table, start) = (variables.names.table.clone(), js::code_start(&chunk.parsed.module, text));
    let bind = format!("{table}.bind(()=>[{}]);", variables.arguments(&shared).join(","));
    match timing {
        // Values are final only at the end. Getters can be handed over at once, for top-level code to use.
        Timing::AtLaunch => hot.insert(text.len() as u32, format!("\n;{bind}")),
        Timing::WithPage => {
            let rest = std::mem::take(&mut hot);
            hot.insert(start, bind);
            hot.extend(&rest);
        }
    }
    let most = if followers.is_empty() { MAX_PART_BYTES } else { u32::MAX };
    let cold = in_parts(&pieces, most).into_iter().map(|part| cold_part(part, &shared, &variables, text)).collect();
    Some(Split { table, start, table_length, header: lines::header(&chunk.key), moved, hot, cold })
}

/// The outermost cold functions that can move, with their numbers.
fn cold_functions<'a>(chunk: &Chunk<'_>, verdicts: &Verdicts, mover: &Mover<'a>) -> Vec<(usize, Moved<'a>)> {
    let scopes = chunk
        .parsed
        .scopes
        .scopes
        .iter()
        .enumerate()
        .filter(|(_, scope)| matches!(scope.kind, ScopeKind::Function | ScopeKind::Arrow));
    // A field's scope has the same span as the function in it, which comes later and so wins.
    let scope_of: FxHashMap<_, _> = scopes.map(|(id, scope)| (scope.span, id)).collect();
    let mut functions = Vec::new();
    chunk.outermost(|number, block| {
        let function = block
            .function
            .filter(|_| verdicts.get(number - 1) == Some(&Some(false)) && block.span.size() <= MAX_PART_BYTES);
        let moved = function.and_then(|function| mover.try_move(number, block, *scope_of.get(&function.span)?));
        moved.map(|moved| functions.push((number, moved))).is_some()
    });
    functions
}

fn can_follow(chunk: &Chunk<'_>, inert: &Inert, variables: &Variables<'_>, context: &Context, timing: Timing) -> bool {
    let (scopes, span) = (variables.scopes, inert.span);
    let binding = &scopes.bindings[inert.binding];
    // A page's chunk hands over before its variables have their values.
    binding.scope == TOP_LEVEL
        && (timing == Timing::AtLaunch || binding.kind == BindingKind::Function)
        && !binding.is_unsteady
        && chunk.protected.allows(span)
        && variables.crossing(span).is_some()
        && context.crossing(span).next().is_none()
        && scopes.this_uses_in(span).iter().all(|(_, supplier)| *supplier != TOP_LEVEL)
        && !scopes
            .references_in(span)
            .iter()
            .any(|reference| reference.name == "arguments" && scopes.scopes[reference.scope].receiver == TOP_LEVEL)
}

fn declaration_piece<'a>(inert: &Inert, declarations: &Declarations, variables: &Variables<'a>) -> Piece<'a> {
    let mut edits = Edits::default();
    inert.list.iter().for_each(|list| edits.wrap(inert.span, format!("{} ", declarations.lists[*list].keyword), ";"));
    Piece { span: inert.span, edits, module_references: variables.crossing(inert.span).unwrap_or_default() }
}

fn in_parts<'a, 'b>(pieces: &'a [Piece<'b>], most: u32) -> Vec<&'a [Piece<'b>]> {
    let mut filled = pieces.first().map_or(0, |first| first.span.size());
    let fits = |_: &Piece<'_>, next: &Piece<'_>| {
        let fits = filled + next.span.size() <= most;
        filled = next.span.size() + if fits { filled } else { 0 };
        fits
    };
    pieces.chunk_by(fits).collect()
}

/// The edits that leave only `pieces`, inside a function that receives the module's variables.
fn cold_part(pieces: &[Piece<'_>], shared: &Captures, variables: &Variables<'_>, text: &str) -> Edits {
    let (names, (parameters, prologue)) = (&variables.names, variables.parameters(shared));
    let mut edits = Edits::default();
    let head = format!("export default({},{},[{}])=>{{{prologue}", names.table, names.helpers, parameters.join(","));
    edits.wrap(Span::whole(text), head, "\n}");
    let mut at = 0;
    for piece in pieces {
        edits.replace(Span::new(at, piece.span.start), "");
        edits.extend(&piece.edits);
        for reference in &piece.module_references {
            reference
                .binding
                .and_then(|id| shared.get(&id))
                .iter()
                .for_each(|passing| captures::redirect(reference, **passing, &mut edits));
        }
        at = piece.span.end;
    }
    edits.replace(Span::new(at, text.len() as u32), "");
    edits
}
