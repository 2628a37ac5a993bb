//! What the developer tools do to the output on its way to the server.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Placement;
use crate::base::diagnostic::{Diagnostic, place};
use crate::base::output::Output;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;
use crate::input::entries::EntryKind;
use crate::input::tools::{self, Tools};

/// Refuses an app that would arrive without a file that it needs, and names the other files that would vanish.
pub fn check_files(placement: &Placement<'_>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (graph, layout, files) = (placement.graph(), &placement.layout, &placement.output.files);
    let tools = &graph.project.tools;
    for (&(_, node), placed) in &layout.copies {
        if let Some(lost) = placed.capsule.iter().chain(&placed.script).find(|script| !tools.uploads(script)) {
            return Err(place::not_uploaded(lost));
        }
        let template = placed.script.as_ref().map(|script| format!("{}.wxml", path::without_extension(script)));
        if let Some(template) = template.filter(|_| {
            graph.entry_kind(node) == Some(EntryKind::Page) && layout.owned_script(node) == placed.script.as_ref()
        }) {
            if !files.contains_key(&template) {
                return Err(place::missing_template(&template));
            } else if !tools.uploads(&template) {
                return Err(place::not_uploaded(&template));
            }
        }
    }
    let is_expected = |name: &str| {
        matches!(path::extension(name), "map" | "lock") || path::name_of(name).starts_with('.') || tools.ignores(name)
    };
    let vanishing: Vec<_> = files.keys().filter(|name| !host::uploads(name) && !is_expected(name)).collect();
    Ok((!vanishing.is_empty())
        .then(|| place::vanishing(&vanishing))
        .into_iter()
        .chain(check_outside_settings(placement)?)
        .collect())
}

/// A project file outside the directory is not vpt's to edit, so a package must have room to be transpiled.
fn check_outside_settings(placement: &Placement<'_>) -> Result<Option<Diagnostic>, Diagnostic> {
    let tools = &placement.graph().project.tools;
    let Some(json) = tools.json.as_ref().filter(|_| tools.is_outside && tools.transpiles()) else { return Ok(None) };
    let mut is_exposed = false;
    for package in placement.layout.packages.ids() {
        let scripts =
            placement.contents[package].iter().filter(|file| path::is_script(&file.name) && !tools.exempts(&file.name));
        let exposed: u64 = scripts.map(|file| file.bytes).sum();
        is_exposed |= exposed > 0;
        // Lowering to ES5 can double code that is full of classes and async functions.
        if placement.package_bytes(package) + exposed > host::PACKAGE_LIMIT {
            return Err(place::transpiled_again(&json.name, Some(placement.layout.packages[package].label())));
        }
    }
    Ok(is_exposed.then(|| place::transpiled_again(&json.name, None)))
}

/// Exempts the scripts from being transpiled again, which could push a package over the limit that vpt has checked.
pub fn exempt_scripts(tools: &Tools, app_files: &Tree, output: &mut Output) -> Result<()> {
    let Some(json) = tools.json.as_ref().filter(|_| !tools.is_outside && tools.transpiles()) else { return Ok(()) };
    let scripts = || app_files.iter().filter(|(name, _)| path::extension(name) == "js");
    // Skyline's worklets only work if the tools compile them.
    let has_worklet = |file: &crate::base::file::File| {
        [b"'worklet'", b"\"worklet\""].iter().any(|directive| memchr::memmem::find(file.bytes(), *directive).is_some())
    };
    let any_worklet = scripts().any(|(_, file)| has_worklet(file));
    // Whole directories keep the list the same from build to build.
    let pattern = |name: &String| match name.split_once('/') {
        Some((dir, _)) if !any_worklet && !dir.starts_with('.') => format!("{dir}/*"),
        _ => name.clone(),
    };
    let patterns: BTreeSet<_> =
        scripts().filter(|(_, file)| !any_worklet || !has_worklet(file)).map(|(name, _)| pattern(name)).collect();

    let editor = json.edit()?;
    for list in tools.exemption_lists() {
        let present = json.root().get("setting").get(list).get("ignore").items()?;
        for pattern in patterns
            .iter()
            .filter(|pattern| !present.iter().any(|item| item.string().is_ok_and(|item| item == *pattern)))
        {
            editor.push(&["setting", list, "ignore"], pattern.as_str().into());
        }
    }
    output.derive(tools::NAME, tools::NAME, editor.finish());
    Ok(())
}
