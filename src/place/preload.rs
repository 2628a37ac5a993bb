//! `preloadRule`: the subpackages that the host fetches once a page has opened.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::graph::{Graph, NodeId};
use super::layout::Layout;
use super::loads::far_closure;
use super::packages::{MAIN, PackageId, PackageKind};
use super::placement::{Placement, Shipped};
use crate::base::diagnostic::{Diagnostic, closest, place};
use crate::base::file::File;
use crate::base::output::Output;
use crate::base::path;
use crate::host;
use crate::input::app::is_generated_name;
use crate::input::entries::EntryKind;
use crate::input::{MARKER, Project};
use crate::syntax::json::Editor;

/// WeChat preloads no subpackage that has no page, so a generated one gets an empty page of about this size.
pub const STUB_BYTES: u64 = 64;

/// The lazy modules that each page will soon need, by route, in the user's order.
pub type Wishes = IndexMap<String, Vec<NodeId>>;

/// The packages that each page preloads, by route.
pub type Rules = BTreeMap<String, BTreeSet<PackageId>>;

/// The user's own rules, less any packages that an earlier run added.
pub fn declared(Project { app, entries, .. }: &Project) -> Result<Rules, Diagnostic> {
    let mut rules = Rules::new();
    for (route, rule) in app.json.root().get("preloadRule").members()? {
        let route = route.trim_start_matches('/');
        if entries.by_route.get(route).is_none_or(|entry| entry.kind != EntryKind::Page) {
            return Err(rule.expected("the rule of a page that app.json lists"));
        }
        for field in rule.get("packages").items()? {
            let name = field.string()?;
            let named = app
                .subpackages
                .iter()
                .position(|other| other.name.as_deref() == Some(name) || other.root == name.trim_matches('/'));
            let package = match named {
                // The user's subpackages follow main, in their order.
                Some(index) if app.subpackages[index].has_pages => index + 1,
                Some(_) => return Err(field.expected("a subpackage that has a page: WeChat preloads no other")),
                None if name == "__APP__" => MAIN,
                None if is_generated_name(path::name_of(name)) => continue,
                None => return Err(field.expected("the root or name of a subpackage")),
            };
            rules.entry(route.to_owned()).or_default().insert(package);
        }
    }
    Ok(rules)
}

pub fn wishes(graph: &Graph<'_>, layout: &Layout, configured: &[(String, Vec<String>)]) -> Result<Wishes, Diagnostic> {
    let pages = || {
        graph
            .project
            .entries
            .by_route
            .iter()
            .filter(|(_, entry)| entry.kind == EntryKind::Page)
            .map(|(route, _)| route.as_str())
    };
    let mut wishes = Wishes::new();
    for (name, patterns) in configured {
        let route = pages()
            .find(|route| *route == name.trim_start_matches('/'))
            .ok_or_else(|| place::unknown_route(name, closest(name, pages())))?;
        let matched = graph.matching("`preload`", patterns)?;
        wishes.entry(route.to_owned()).or_default().extend(far_closure(graph, layout, MAIN, matched.into_iter()));
    }
    Ok(wishes)
}

/// Adds the packages of the wished modules to `rules` for as long as the allowance lasts.
/// Returns warnings about the rest.
pub fn grant(
    graph: &Graph<'_>,
    layout: &Layout,
    contents: &[Vec<Shipped>],
    wishes: &Wishes,
    rules: &mut Rules,
) -> Vec<Diagnostic> {
    let packages = &layout.packages;
    let bytes = |package: &PackageId| STUB_BYTES + contents[*package].iter().map(|file| file.bytes).sum::<u64>();
    let mut warnings = Vec::new();
    for (route, nodes) in wishes {
        let home = packages.containing(route);
        let mut wanted: IndexMap<PackageId, Vec<NodeId>> = IndexMap::new();
        nodes.iter().for_each(|node| {
            wanted.entry(layout.copies[&(MAIN, *node)].home.package.unwrap_or(home)).or_default().push(*node)
        });
        for (package, nodes) in wanted.into_iter().filter(|(package, _)| *package != home) {
            let neighbours = rules
                .iter()
                .filter(|(other, _)| packages.containing(other) == home)
                .flat_map(|(_, preloaded)| preloaded);
            let total: u64 = neighbours.chain([&package]).collect::<BTreeSet<_>>().into_iter().map(bytes).sum();
            if matches!(packages[package].kind, PackageKind::User { has_pages: false, .. }) {
                warnings.push(place::not_preloaded(
                    route,
                    &graph.names(&nodes),
                    "they lie in a subpackage of yours that has no page",
                ));
            } else if total > host::PRELOAD_LIMIT {
                warnings.push(place::not_preloaded(
                    route,
                    &graph.names(&nodes),
                    "the pages of one package may preload only 2 MB",
                ));
            } else {
                rules.entry(route.clone()).or_default().insert(package);
            }
        }
    }
    warnings
}

/// Brings `preloadRule` up to `rules`, and returns the stub page of each generated package in it.
pub fn write(
    project: &Project,
    layout: &Layout,
    rules: &Rules,
    app_json: &Editor,
    output: &mut Output,
) -> Result<BTreeMap<PackageId, String>, Diagnostic> {
    let (own, keys) = (declared(project)?, project.app.json.root().get("preloadRule").members()?);
    for (key, rule) in &keys {
        let is_stale =
            |name: &serde_json::Value| name.as_str().is_some_and(|name| is_generated_name(path::name_of(name)));
        let names = rule.get("packages").items()?;
        if !names.is_empty()
            && names.iter().filter_map(|name| name.value()).all(is_stale)
            && !rules.contains_key(key.trim_start_matches('/'))
        {
            app_json.remove(&["preloadRule", key]);
        }
        app_json.retain(&["preloadRule", key, "packages"], |name| !is_stale(name));
    }
    let mut stubs = BTreeMap::new();
    for (route, preloaded) in rules {
        let key = keys.iter().map(|(key, _)| *key).find(|key| key.trim_start_matches('/') == route);
        if key.is_none() {
            app_json.set(&["preloadRule", route, "network"], "all".into());
        }
        for &package in preloaded.iter().filter(|package| !own.get(route).is_some_and(|own| own.contains(package))) {
            let root = layout.packages[package].root.clone();
            app_json.push(&["preloadRule", key.unwrap_or(route), "packages"], root.as_str().into());
            if layout.packages[package].kind == PackageKind::Generated && !stubs.contains_key(&package) {
                // No chunk has this directory in main, so none has it here.
                let page = layout.own_file(MAIN, "preload").to_string();
                for (extension, text) in
                    [("js", format!("{MARKER}Page({{}})")), ("json", "{}".to_owned()), ("wxml", "<view/>".to_owned())]
                {
                    output.files.insert(format!("{root}/{page}.{extension}"), File::new(text));
                }
                stubs.insert(package, page);
            }
        }
    }
    Ok(stubs)
}

/// The pages of one package share an allowance.
pub fn check_allowance(placement: &Placement<'_>) -> Result<(), Diagnostic> {
    let packages = &placement.layout.packages;
    let mut by_package: BTreeMap<PackageId, BTreeSet<PackageId>> = BTreeMap::new();
    for (route, preloaded) in &placement.preloads {
        by_package.entry(packages.containing(route)).or_default().extend(preloaded);
    }
    for (package, preloaded) in by_package {
        let sizes: Vec<_> =
            preloaded.iter().map(|other| (packages[*other].label(), placement.package_bytes(*other))).collect();
        let bytes = sizes.iter().map(|(_, bytes)| bytes).sum();
        if bytes > host::PRELOAD_LIMIT {
            return Err(place::preloads_too_much(packages[package].label(), bytes, &sizes));
        }
    }
    Ok(())
}
