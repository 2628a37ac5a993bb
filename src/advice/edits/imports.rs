//! "Load it with `import()`."

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use swc_ecma_ast::{ImportSpecifier, ModuleDecl};

use super::{Written, places};
use crate::advice::proposal::Proposal;
use crate::advice::targets::Crowd;
use crate::base::ids::{FileId, IdVec, PackageId};
use crate::base::path;
use crate::base::search::Found;
use crate::base::span::Span;
use crate::graph::Node;
use crate::place::packages::PackageKind;
use crate::scan::RequestKind;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::parse;
use crate::syntax::js::quote;

/// For each package.
const MOST_SCRIPTS: usize = 3;

struct Candidate {
    /// In the placed graph.
    holder: FileId,
    script: FileId,
    users: Vec<FileId>,
}

pub fn propose(written: &Written<'_>) -> Vec<Proposal> {
    let users = written.graph.users(Node::synchronous_needs);
    let chosen = written.targets.packages.iter().flat_map(|crowd| choose(written, crowd, &users));
    chosen.filter_map(|candidate| proposal(written, &candidate)).collect()
}

/// Those that free the most for each file to edit. None frees what another does.
fn choose(written: &Written<'_>, crowd: &Crowd<'_>, users: &IdVec<FileId, Vec<FileId>>) -> Vec<Candidate> {
    let Written { graph, targets } = written;
    let placed = targets.placement.graph();
    let starts = startup_packages(written);
    let candidate = |holder: FileId| {
        let script = written.origin_of(holder)?;
        let below: Found<_> = crowd.retention.kept_by(Some(holder)).filter_map(|it| written.origin_of(it?)).collect();
        let outside = users[script].iter().copied().filter(|user| !below.contains(user));
        let users = users_to_edit(written, crowd.package, outside.collect(), &starts);
        let can_be_edited = |user: &FileId| {
            graph.project.is_handwritten(graph[*user].name()) && graph[*user].facts().directives.is_empty()
        };
        (!users.is_empty() && users.iter().all(can_be_edited)).then_some(Candidate { holder, script, users })
    };
    // What a setting has freed most of needs no edit.
    let is_open = |holder: &FileId| {
        let prize = crowd.prize(*holder);
        prize >= targets.least_bytes() && (targets.question.is_some() || 2 * prize >= crowd.retained(*holder))
    };
    let holders = targets.shortlist(crowd, |file| placed[file].as_script().is_some() && !placed[file].is_root_script());
    let mut candidates: Vec<_> = holders.into_iter().filter(is_open).filter_map(candidate).collect();
    candidates.sort_by_cached_key(|candidate| Reverse(crowd.prize(candidate.holder) / candidate.users.len() as u64));

    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        let is_apart =
            |other: &Candidate| other.script != candidate.script && !crowd.overlap(other.holder, candidate.holder);
        if chosen.len() < MOST_SCRIPTS && chosen.iter().all(is_apart) {
            chosen.push(candidate);
        }
    }
    chosen
}

/// For each of the user's scripts, the packages where it is startup code.
fn startup_packages(written: &Written<'_>) -> FxHashMap<FileId, Found<PackageId>> {
    let mut packages: FxHashMap<_, Found<_>> = FxHashMap::default();
    for placed in written.targets.placement.layout.placed.iter().filter(|placed| placed.copy.is_startup) {
        if let Some(script) = written.origin_of(placed.copy.artifact.file()) {
            packages.entry(script).or_default().insert(placed.copy.package);
        }
    }
    packages
}

/// Those of a script's `users` that must let go of it, for it to leave `package`.
fn users_to_edit(
    written: &Written<'_>,
    package: PackageId,
    users: Found<FileId>,
    starts: &FxHashMap<FileId, Found<PackageId>>,
) -> Vec<FileId> {
    let packages = &written.targets.placement.layout.packages;
    let packages_of = |user: FileId| starts.get(&user).into_iter().flatten().copied();
    let is_of_realm = |other: &PackageId| packages.realm_of(*other) == packages.realm_of(package);
    // A page that has moved may come back.
    let is_here = |other: PackageId| other == package || packages[other].kind == PackageKind::Pages;
    let all = users.iter().flat_map(|user| packages_of(*user)).filter(is_of_realm);
    // One other package can take it. If several need it, it stays in main.
    let has_taker = package != PackageId::MAIN || Found::from_iter(all.filter(|other| !is_here(*other))).len() <= 1;
    let must_let_go = |other: PackageId| is_of_realm(&other) && (is_here(other) || !has_taker);
    users.iter().copied().filter(|user| packages_of(*user).any(must_let_go)).collect()
}

fn proposal(written: &Written<'_>, Candidate { script, users, .. }: &Candidate) -> Option<Proposal> {
    let graph = &written.graph;
    let mut tree = written.tree();
    let mut spots = Vec::new();
    for &user in users {
        let mut edits = Edits::default();
        let loads = graph[user].requests().filter(|(_, target)| target.node == *script).map(|(request, _)| request);
        for request in loads {
            let load = format!("(()=>import({}))", quote(&request.specifier));
            match request.kind {
                RequestKind::Static => replace_import(&graph[user], request.span, &load, &mut edits)?,
                RequestKind::Require => {
                    edits.replace(request.callee?, "");
                    edits.replace(request.span, load);
                }
                RequestKind::Dynamic { .. } | RequestKind::RequireAsync => continue,
            }
            spots.push((user, request.span));
        }
        tree.replace_content(graph[user].name(), written.edited(user, edits));
    }
    let file = graph[*script].name();
    let edits = Vec::from_iter(spots.iter().map(|(user, span)| written.edit_at(*user, *span)));
    let name = path::npm_package(file).unwrap_or(file);
    let text = tr!("load {name} with import() at {places}", name, places = places(&edits));
    let at = if let [(user, span)] = spots[..] { Some(graph.excerpt(user, span)) } else { None };
    Some(Proposal { at, ..Proposal::of_edits(text, file, edits, tree) })
}

/// Gives the value `load` to the names of each `import` that has the same `specifier`. `None` if the script exports from
/// that module, since then its own users would have to change.
fn replace_import(user: &Node, specifier: Span, load: &str, edits: &mut Edits) -> Option<()> {
    let parsed = parse::parse(user.name(), user.text(), parse::NO_NAMES).ok()?;
    let declarations = || parsed.module.body.iter().filter_map(|item| item.as_module_decl());
    let meant = declarations().find(|declaration| Span::of(*declaration).contains(specifier))?.as_import()?;
    for import in declarations().filter_map(ModuleDecl::as_import).filter(|it| it.src.value == meant.src.value) {
        let names = import.specifiers.iter().map(ImportSpecifier::local).map(|name| format!("{}=", name.sym));
        let declared = Vec::from_iter(import.specifiers.iter().map(|it| it.local().sym.as_str())).join(",");
        let start = if declared.is_empty() { String::new() } else { format!("var {declared};") };
        edits.replace(Span::of(import), format!(";{start}{}{load};", String::from_iter(names)));
    }
    Some(())
}
