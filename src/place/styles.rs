//! Bundlers write `.css`, which WeChat drops. Each becomes a wxss file that the right entries import.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::graph::{Graph, Node, NodeId};
use super::layout::Layout;
use super::markup;
use super::packages::{MAIN, PackageId};
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::output::Output;
use crate::base::path;
use crate::input::entries::EntryKind;
use crate::syntax::js::quote;

/// The stylesheets of the build before, which a whole new build has not written again.
pub fn stale<'a>(graph: &'a Graph<'_>) -> impl Iterator<Item = &'a String> {
    let tree = &graph.project.tree;
    tree.iter()
        .filter(|(name, file)| {
            graph.is_wholly_rebuilt && file.age >= crate::base::file::Age::Restored && path::extension(name) == "css"
        })
        .map(|(name, _)| name)
}

pub fn convert(graph: &Graph<'_>, layout: &mut Layout, output: &mut Output) -> Result<(), Diagnostic> {
    let project = graph.project;
    stale(graph).for_each(|name| _ = output.files.remove(name));
    let is_sheet = |name: &&String| {
        path::extension(name) == "css" && !project.tools.ignores(name) && !name.contains("miniprogram_npm/")
    };
    let sheets: IndexSet<String> = output.files.keys().filter(is_sheet).cloned().collect();
    if sheets.is_empty() {
        return Ok(());
    }
    let by_route = assign(graph, &sheets);

    // A sheet lies with its only user, or else where all its users in a realm can reach it.
    let mut homes: IndexMap<(PackageId, &str), PackageId> = IndexMap::new();
    for (route, used) in &by_route {
        let package = layout.packages.containing(route);
        let realm = layout.packages.realm_of(package);
        for sheet in used {
            homes
                .entry((realm, sheet))
                .and_modify(|home| *home = if *home == package { package } else { realm })
                .or_insert(package);
        }
    }
    sheets.iter().for_each(|sheet| _ = output.files.remove(sheet));
    let names: IndexMap<_, _> = homes
        .iter()
        .map(|(&(realm, sheet), &home)| ((realm, sheet), layout.relocated(Some(home), &format!("{sheet}.wxss"))))
        .collect();
    for (&(realm, sheet), name) in &names {
        project.tree[sheet].text(sheet)?;
        let moved = |target: &str| {
            names.get(&(realm, target)).or_else(|| names.get(&(MAIN, target))).map(|name| name.to_string())
        };
        output.derive(sheet, name, markup::rebased(&project.tree, sheet, name, moved));
    }

    for (route, used) in by_route.iter().filter(|(_, used)| !used.is_empty()) {
        let (name, realm) = (format!("{route}.wxss"), layout.packages.realm_of(layout.packages.containing(route)));
        let own = project.tree.get(&name).map(|file| file.text(&name)).transpose()?.unwrap_or_default();
        // Imports come first, so the user's own rules win.
        let imports =
            used.iter().map(|sheet| format!("@import {};\n", quote(&path::specifier(&name, &names[&(realm, *sheet)]))));
        let kept =
            own.split_inclusive('\n').filter(|line| !(line.starts_with("@import") && line.contains(".css.wxss\"")));
        output.derive(&name, &name, File::new(imports.chain(kept.map(str::to_owned)).collect::<String>()));
    }
    Ok(())
}

/// An entry gets the sheets of its startup code, and the app gets the rest.
fn assign<'a>(graph: &'a Graph<'_>, sheets: &'a IndexSet<String>) -> BTreeMap<&'a str, IndexSet<&'a str>> {
    let sheets_of = |node: NodeId| {
        let listed = graph
            .project
            .manifest
            .chunks
            .get(&*graph[node].id)
            .into_iter()
            .flat_map(|chunk| chunk.styles.iter().cloned());
        let beside = [graph[node].id.to_string(), graph.host_path(node)]
            .map(|script| format!("{}.css", path::without_extension(&script)));
        listed.chain(beside).filter_map(|name| sheets.get(&name)).map(String::as_str)
    };
    let mut by_route = BTreeMap::new();
    for node in graph.ids().filter(|node| graph.entry_kind(*node).is_some_and(|kind| kind.registrar().is_some())) {
        // Another entry's styles are its own, even if its code is imported.
        let startup =
            graph.closure([node], |other| Node::static_imports(other).filter(|other| graph[*other].entry.is_none()));
        by_route.extend(
            graph[node].entry.map(|entry| {
                (graph.route(entry), startup.into_iter().rev().flat_map(sheets_of).collect::<IndexSet<_>>())
            }),
        );
    }
    let taken: IndexSet<_> = by_route.values().flatten().copied().collect();
    let lazy_sheets = |importers: &mut dyn Iterator<Item = NodeId>| {
        let lazy = graph.closure(importers.flat_map(|node| graph[node].dynamic_imports()), Node::static_imports);
        lazy.into_iter().filter(|node| graph[*node].entry.is_none()).flat_map(sheets_of).collect::<IndexSet<_>>()
    };
    let of_lazy = lazy_sheets(&mut graph.ids());
    let unclaimed: Vec<_> =
        sheets.iter().map(String::as_str).filter(|sheet| !taken.contains(sheet) && !of_lazy.contains(sheet)).collect();
    // app.wxss does not apply in an independent subpackage, so there each page stands in for the app.
    for node in graph.ids().filter(|node| graph.entry_kind(*node) == Some(EntryKind::Page)) {
        let route = graph.route(graph[node].entry.unwrap_or_default());
        if graph.project.app.subpackage_of(route).is_some_and(|subpackage| subpackage.is_independent) {
            let reached = graph.closure([node], |other| other.edges().map(|(_, next)| next));
            by_route
                .entry(route)
                .or_default()
                .extend(lazy_sheets(&mut reached.into_iter()).into_iter().chain(unclaimed.iter().copied()));
        }
    }
    by_route.entry("app").or_default().extend(of_lazy.into_iter().chain(unclaimed));
    by_route
}
