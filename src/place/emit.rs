//! Assembles the output: capsules in their places, the runtime around them, and app.json.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;

use super::analysis::Analysis;
use super::graph::Graph;
use super::layout::Layout;
use super::packages::{PackageId, PackageKind};
use super::render::{Rendered, code_path};
use super::runtime::RealmWriter;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::output::Output;
use crate::base::path;
use crate::input::app::is_generated;
use crate::syntax::js::source_map::Attached;
use crate::syntax::json::Editor;

pub fn scripts(
    analysis: &Analysis<'_>,
    layout: &Layout,
    rendered: &[Rendered],
    memo: &Memo<Result<String, String>>,
) -> Result<Output> {
    let graph = &analysis.graph;
    let mut output = Output::copy_of(&graph.project.tree);
    let consumed = graph
        .nodes
        .iter()
        .filter(|node| path::is_script(&node.id) || !graph.project.is_configuration(&node.id))
        .map(|node| node.id.to_string())
        .chain(rendered.iter().filter_map(|rendered| rendered.old_map.clone()));
    for name in consumed
        .chain(graph.project.api.clone())
        .chain(with_maps(graph, &graph.unreached))
        .chain(with_maps(graph, &graph.stale))
    {
        output.files.remove(&name);
    }

    let mut helpers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (&copy @ (realm, node), rendered) in layout.copies.keys().zip(rendered) {
        let name = code_path(graph, layout, copy);
        // A JSON file that WeChat also reads is its own successor.
        let source = if graph[node].id.ends_with(".json") && output.files.contains_key(&*graph[node].id) {
            name
        } else {
            &graph[node].id
        };
        output.derive(source, name, rendered.code.clone());
        if let Some(map) = &rendered.map {
            let name = format!("{name}.map");
            output.derive(rendered.old_map.as_ref().unwrap_or(&name), &name, map.clone());
        }
        helpers.entry(realm).or_default().extend(&rendered.helpers);
    }
    for (realm, helpers) in helpers {
        RealmWriter { analysis, layout, realm, memo, output: &mut output }.write(&helpers)?;
    }
    Ok(output)
}

/// `scripts` and their source maps.
pub fn with_maps<'a>(graph: &'a Graph<'_>, scripts: &'a [String]) -> impl Iterator<Item = String> {
    let tree = &graph.project.tree;
    let map = |script: &String| Attached::find(tree, script, tree[script].text(script).ok()?)?.name;
    scripts.iter().flat_map(move |script| std::iter::once(script.clone()).chain(map(script)))
}

/// Declares the generated packages in place of those of an earlier run.
pub fn declare_packages(
    graph: &Graph<'_>,
    layout: &Layout,
    stubs: &BTreeMap<PackageId, String>,
    app_json: &Editor,
    output: &mut Output,
) {
    let key = graph.project.app.subpackages_key;
    app_json.retain(&[key], |declared| !is_generated(declared));
    if key == "subpackages" {
        app_json.remove(&["subPackages"]);
    }
    for package in layout.packages.ids() {
        let root = &layout.packages[package].root;
        if layout.packages[package].kind == PackageKind::Generated {
            app_json.push(
                &[key],
                json!({ "name": path::name_of(root), "root": root, "pages": Vec::from_iter(stubs.get(&package)) }),
            );
        } else if output.files.names_under(root).next().is_none() {
            // Everything has moved out of it, but a root must exist.
            output.files.insert(layout.own_file(package, "empty.json").to_string(), File::new("{}"));
        }
    }
}
