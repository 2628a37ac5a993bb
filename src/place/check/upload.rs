//! What the developer tools do to the output on its way to the server.

use crate::base::diagnostic::{Diagnostics, place};
use crate::base::path;
use crate::graph::{Graph, Role};
use crate::host;
use crate::input::Class;
use crate::input::tools::Location;
use crate::place::assign::Artifact;
use crate::place::emit::Shipped;
use crate::place::emit::project_file::is_for_tools;
use crate::place::placement::Placement;

/// Refuses an app that would arrive without code that it needs.
pub fn needed_files(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    for placed in &placement.layout.placed {
        let node = &graph[placed.copy.artifact.file()];
        let is_needed = match node.role {
            Role::Asset(_) => false,
            // Less and Sass are read when their importer is compiled.
            Role::Style(_) => path::extension(placed.path.as_str()) == "wxss",
            _ => true,
        };
        if is_needed && !graph.project.tools.uploads(placed.path.as_str()) {
            faults.push(place::not_uploaded(placed.path.as_str()));
        }
    }
}

/// Names the assets that would not arrive. A project is full of files that are not meant to, so there only those
/// count that the app names.
pub fn vanishing_files(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    let project = graph.project;
    let assets = graph.nodes.values().filter(|node| node.is_asset() && node.overlay.fate.ships());
    let meant = assets
        .filter(|asset| !asset.is_unnamed || !(project.has_project_file() || project.class(asset.name()).is_tooling()));
    let is_at_risk =
        |name: &&str| !project.host().uploads(name) || path::dir_of(name).split('/').any(host::may_drop_directory);
    let (doubtful, lost): (Vec<_>, Vec<_>) =
        meant.map(|asset| asset.name()).filter(is_at_risk).partition(|name| project.host().uploads(name));
    let (sheets, lost): (Vec<_>, Vec<_>) = lost.into_iter().partition(|name| name.ends_with(".css"));
    for (files, describe) in
        [(lost, place::vanishing as fn(&[&str]) -> _), (sheets, place::unused_sheets), (doubtful, place::may_vanish)]
    {
        if !files.is_empty() {
            faults.push(describe(&files));
        }
    }
}

/// A project file outside the directory is not vpt's to edit, so a package must have room to be transpiled.
pub fn outside_settings(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let tools = &placement.graph().project.tools;
    let Some(file) = tools.file.as_ref().filter(|file| file.location == Location::OverOutput && tools.transpiles())
    else {
        return;
    };
    let mut is_exposed = false;
    for package in placement.layout.packages.ids() {
        let files = placement.contents[package].iter();
        let scripts = files.filter(|file| path::is_script(file.name.as_str()) && !tools.exempts(file.name.as_str()));
        let scripts = scripts.filter(|file| !is_for_tools(placement.graph(), file));
        let exposed: u64 = scripts.map(|file| file.bytes).sum();
        is_exposed |= exposed > 0;
        // Lowering to ES5 can double code that is full of classes and async functions.
        let limit = placement.layout.packages.limit(package).unwrap_or(u64::MAX);
        if exposed > 0 && placement.package_bytes(package) + exposed > limit {
            return faults
                .push(place::transpiled_again(&file.json.name, Some(placement.layout.packages[package].label())));
        }
    }
    if is_exposed {
        faults.push(place::transpiled_again(&file.json.name, None));
    }
}

/// A script that moves may come under a pattern of a project file that vpt cannot edit.
pub fn exemptions(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    let tools = &graph.project.tools;
    let (Some(file), false) = (&tools.file, tools.is_editable()) else { return };
    let mut scripts = placement.contents.values().flatten().filter(|script| is_for_tools(graph, script));
    let is_newly_exempt = |it: &&Shipped| tools.exempts(it.name.as_str()) && !tools.exempts(placement.input_name(it));
    if let Some(script) = scripts.find(is_newly_exempt) {
        faults.push(place::exempt_by_move(placement.input_name(script), script.name.as_str(), &file.json.name));
    }
}

/// Code protection renames the table that leads to a module, and does not tell a file of npm's.
pub fn protection(placement: &Placement<'_>, faults: &mut Diagnostics) {
    let graph = placement.graph();
    if !graph.project.tools.protects_code() {
        return;
    }
    for placed in &placement.layout.placed {
        if let Artifact::File(file) = placed.copy.artifact
            && graph[file].is_module()
            && path::is_built_npm(placed.path.as_str())
        {
            return faults.push(place::unprotectable(graph[file].name()));
        }
    }
}

/// Signs that the bundler was not set up for a release.
pub fn build(graph: &Graph<'_>, faults: &mut Diagnostics) {
    let project = graph.project;
    let is_stray_chunk =
        |name: &&str| path::is_script(name) && project.class(name) == Class::App && !project.has_project_file();
    let strays: Vec<_> = graph.unused_code().filter(is_stray_chunk).collect();
    if !strays.is_empty() {
        faults.push(place::unreached(&strays));
    }
    let scripts = || graph.scripts().map(|script| &graph[script]);
    if scripts().any(|node| node.facts().maker.is_instrumented) {
        faults.push(place::instrumented());
    }
    if let Some(node) = scripts().find(|node| node.facts().is_webpack_chunk()) {
        faults.push(place::no_static_graph(node.name()));
    }
}
