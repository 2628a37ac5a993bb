//! Divides a script of main where packages need different parts of it. The parts are files like any other, and move so.
//!
//! The plan of the undivided app tells which packages need each fragment. The divided app is then planned anew, and is
//! taken only if that plan is the better one.

mod cutting;
mod exports;
mod fates;
mod fragments;
mod outlook;
mod pictures;
mod registries;

use std::collections::BTreeMap;

use anyhow::Result;

use self::cutting::{Cut, Cutting};
use self::exports::Modules;
use self::fates::Fates;
use self::fragments::{FragmentId, Fragments};
use self::outlook::Outlook;
pub use self::pictures::Pictures;
use self::registries::Registries;
use crate::base::ids::PackageId;
use crate::base::search::Found;
use crate::place::division::{Division, Wholeness};
use crate::place::{self, Basis, Cache, Placement, Settings};

/// Hands `finish` the plan of the divided app, or else `whole`.
pub fn divide<T>(
    whole: Placement<'_>,
    settings: &Settings,
    cache: &Cache,
    finish: impl FnOnce(Placement<'_>) -> Result<T>,
) -> Result<T> {
    // The simulator runs an app of any size, and a save should show at once.
    let outlook = if settings.is_development { None } else { Outlook::of(&whole, settings) };
    let Some(outlook) = outlook.filter(|outlook| outlook.is_pressed || outlook.rooms.len() > 1) else {
        return keep_whole(whole, BTreeMap::new(), settings, cache, finish);
    };
    let graph = whole.graph();
    let mut fragments = Fragments::new(graph, &outlook.bytes);
    let registries = Registries::survey(&whole, &outlook, &mut fragments);
    let modules = Modules::survey(&whole.analysis, &outlook, &mut fragments, &cache.programs);
    let reasons = registries.whole.iter().chain(&modules.whole);
    let mut reasons: BTreeMap<_, _> =
        reasons.map(|(script, reason)| (graph[*script].name().to_owned(), reason.clone())).collect();

    let mut staying = Found::default();
    let mut wanted = bytes_to_lose(&whole, settings);
    for is_last_try in [false, true] {
        let fates = Fates::decide(&fragments, &outlook, staying.clone(), wanted);
        let mut cutting = Cutting::new(graph, &fragments, &fates);
        registries.cut(&mut cutting);
        modules.cut(&mut cutting);
        let Some(Cut { project, division, names }) = cutting.finish()? else { break };
        cache.programs.forget();
        let divided = match place::plan(&project, Basis::After(graph), settings, cache) {
            Ok(divided) => divided,
            // A glob of the user's may name only what unused code loads.
            Err(error) => {
                let origins = project.derivations.values().map(|derivation| derivation.origin.clone());
                reasons.extend(origins.map(|origin| (origin, Wholeness::Refused(error.to_string()))));
                break;
            }
        };
        let stuck = cut_in_vain(&fates, &names, &divided, settings);
        if !is_last_try && fates.has_reserve && divided.over_budget(settings) > 0 {
            wanted = u64::MAX;
        } else if !is_last_try && !stuck.is_empty() {
            staying = stuck;
        } else if is_better(&divided, &whole, settings, cache)? {
            return finish(Placement { division: Division { whole: reasons, ..division }, ..divided });
        } else {
            break;
        }
    }
    keep_whole(whole, reasons, settings, cache, finish)
}

/// A sketch is planned exactly first. If main then has more to lose than was thought, it is judged again.
fn keep_whole<T>(
    whole: Placement<'_>,
    reasons: BTreeMap<String, Wholeness>,
    settings: &Settings,
    cache: &Cache,
    finish: impl FnOnce(Placement<'_>) -> Result<T>,
) -> Result<T> {
    let division = Division { whole: reasons, ..Division::default() };
    if !whole.is_sketch() {
        return finish(Placement { division, ..whole });
    }
    let exact = exact(&whole, settings, cache)?;
    if exact.over_budget(settings) > bytes_to_lose(&whole, settings) {
        return divide(exact, settings, cache, finish);
    }
    finish(Placement { division, ..exact })
}

/// With a margin, since the sizes of fragments and of a sketch are estimates.
fn bytes_to_lose(whole: &Placement<'_>, settings: &Settings) -> u64 {
    let sketched = whole.graph().nodes.values().filter(|node| node.overlay.is_sketched).map(|node| node.file.size());
    let main = whole.uploaded_bytes(PackageId::MAIN) + sketched.sum::<u64>() / 10;
    main.saturating_sub(settings.main_budget(whole.graph().project.host())) * 9 / 8
}

fn exact<'a>(sketch: &Placement<'a>, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    place::plan(sketch.graph().project, Basis::After(sketch.graph()), settings, cache)
}

/// The fragments of the parts that lie in main after all, if those are to be put back. Such a part costs little. But no
/// script is cut for nothing, nor at all in an app with room.
fn cut_in_vain(fates: &Fates, names: &[String], divided: &Placement<'_>, settings: &Settings) -> Found<FragmentId> {
    let lies_in_main = |name: &str| divided.graph().module(name).is_some_and(|it| divided.reasons.contains_key(&it));
    let (stuck, moved): (Vec<_>, Vec<_>) = names.iter().zip(&fates.parts).partition(|(name, _)| lies_in_main(name));
    let paid: Found<_> = moved.iter().map(|(_, part)| part.script).collect();
    if divided.is_pressed(settings) && stuck.iter().all(|(_, part)| paid.contains(&part.script)) {
        return Found::default();
    }
    stuck.iter().flat_map(|(_, part)| part.fragments.iter().copied()).collect()
}

fn is_better(divided: &Placement<'_>, whole: &Placement<'_>, settings: &Settings, cache: &Cache) -> Result<bool> {
    let beats = |whole: &Placement<'_>| {
        let [after, before] = [divided, whole].map(|placement| placement.package_bytes(PackageId::MAIN));
        // The placer stops at the budget. Below it, a division has paid by sparing other moves.
        let has_paid = after < before || (divided.over_budget(settings) == 0 && whole.is_pressed(settings));
        has_paid && divided.excess() <= whole.excess()
    };
    // A sketch leaves out what the tools' transpiler will add.
    Ok(beats(whole) || (whole.is_sketch() && beats(&exact(whole, settings, cache)?)))
}
