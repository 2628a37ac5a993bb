//! Divides a script of main where packages need different parts of it. The parts are files like any other, and move so.
//!
//! The plan of the undivided app tells which packages need each fragment. The divided app is then planned anew, and is
//! taken only if that plan is the better one.

mod cutting;
mod exports;
mod fates;
mod fragments;
mod lists;
mod outlook;
mod pictures;
mod registries;

use std::collections::BTreeMap;

use anyhow::Result;

use self::cutting::{Cut, Cutting};
use self::exports::Modules;
use self::fates::{Fates, Part};
use self::fragments::Fragments;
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
        return finish(exact(whole, settings, cache)?);
    };
    let graph = whole.graph();
    let mut fragments = Fragments::new(graph, &outlook.bytes);
    let registries = Registries::survey(&whole, &outlook, &mut fragments);
    let modules = Modules::survey(&whole.analysis, &outlook, &mut fragments, &cache.programs);
    let reasons = registries.whole.iter().chain(&modules.whole);
    let mut reasons: BTreeMap<_, _> =
        reasons.map(|(script, reason)| (graph[*script].name().to_owned(), reason.clone())).collect();

    let mut staying = Found::default();
    for is_last_try in [false, true] {
        let fates = Fates::decide(&fragments, &outlook, staying.clone());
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
        let (stuck, moved): (Vec<_>, Vec<_>) =
            names.iter().zip(&fates.parts).partition(|(name, _)| lies_in_main(&divided, name));
        // A part in main costs little. But no script is cut for nothing, nor at all in an app with room.
        let has_paid = |part: &Part| moved.iter().any(|(_, other)| other.script == part.script);
        let is_wasteful = stuck.iter().any(|(_, part)| !has_paid(part) || !divided.is_pressed(settings));
        if is_wasteful && !is_last_try {
            staying.extend(stuck.iter().flat_map(|(_, part)| &part.fragments));
            continue;
        } else if is_better(&divided, &whole, settings) {
            return finish(Placement { division: Division { whole: reasons, ..division }, ..divided });
        }
        break;
    }
    let division = Division { whole: reasons, ..Division::default() };
    finish(Placement { division, ..exact(whole, settings, cache)? })
}

fn exact<'a>(whole: Placement<'a>, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let graph = whole.graph();
    if whole.is_sketch() { place::plan(graph.project, Basis::After(graph), settings, cache) } else { Ok(whole) }
}

fn lies_in_main(placement: &Placement<'_>, script: &str) -> bool {
    placement.graph().module(script).is_some_and(|script| placement.reasons.contains_key(&script))
}

/// The placer stops at the budget. Below it, a division has paid by sparing other moves.
fn is_better(divided: &Placement<'_>, whole: &Placement<'_>, settings: &Settings) -> bool {
    let [after, before] = [divided, whole].map(|placement| placement.package_bytes(PackageId::MAIN));
    let budget = settings.main_budget(whole.graph().project.host());
    divided.excess() <= whole.excess() && (after < before || (after <= budget && whole.is_pressed(settings)))
}
