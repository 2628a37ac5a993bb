//! Adds each unit's JSON, template and style, and the templates, styles and wxs that those pull in.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::model::Graph;
use super::node::{Edge, EdgeKind, Node, Role};
use super::reader::ScanCache;
use super::reasons::Pin;
use super::sheets::{self, Sheets};
use super::uses::Spot;
use crate::base::diagnostic::{Diagnostic, Diagnostics, markup};
use crate::base::file::File;
use crate::base::ids::UnitId;
use crate::base::ids::{FileId, Id};
use crate::base::path;
use crate::base::search::Found;
use crate::base::span::Span;
use crate::input::Project;
use crate::input::entries::EntryKind;
use crate::syntax::json;
use crate::syntax::reference::{Link, References};
use crate::syntax::style::{Style, is_preprocessed};
use crate::syntax::template::{Template, parse_wxs};

pub fn add(graph: &mut Graph<'_>, cache: &ScanCache, faults: &mut Diagnostics) {
    let project = graph.project;
    let first = graph.nodes.len();
    add_unit_files(graph, cache, faults);
    let sheets = sheets::assign(graph);
    let kept: IndexMap<_, _> = kept_files(project).collect();
    let roots = sheets.values().flatten().chain(kept.keys()).copied();
    add_all(graph, roots.collect(), cache, faults);
    follow_links(graph, first, cache, faults);
    for (file, pin) in kept {
        graph.pin(graph.file(file).expect("it has just been added"), pin);
    }
    link_sheets(graph, &sheets);
}

fn link_sheets(graph: &mut Graph<'_>, sheets: &BTreeMap<UnitId, Sheets<'_>>) {
    // The app comes first, so that the others know what it has.
    let mut global = Found::default();
    for (unit, used) in sheets {
        let is_app = graph.units[*unit].entry.kind == EntryKind::App;
        let mut targets: Vec<_> = used.iter().filter_map(|sheet| graph.file(sheet)).collect();
        if is_app {
            global = graph.closure(graph.units[*unit].style, Node::markup);
        }
        // In a framework's app, app.wxss applies to components too.
        if !graph.project.app.is_apart(graph.units[*unit].route) {
            targets.retain(|sheet| !global.contains(sheet) || graph[*sheet].name().ends_with(".css"));
        }
        if is_app {
            global.extend(&targets);
        }
        if targets.is_empty() {
            continue;
        }
        let style = graph.units[*unit].style.unwrap_or_else(|| {
            let name = format!("{}.wxss", graph.units[*unit].route);
            let empty = Node::new(&name, File::new(""), Role::Style(Style::default()));
            graph.add_file(Node { unit: Some(*unit), ..empty })
        });
        graph.units[*unit].style = Some(style);
        let edges = targets.into_iter().map(|target| Edge { kind: EdgeKind::Sheet, target, span: Span::at(0) });
        graph.nodes[style].edges.extend(edges);
    }
}

pub fn is_markup(project: &Project, file: &str) -> bool {
    let extension = path::extension(file);
    project.host().has_pages
        && (matches!(extension, "wxml" | "wxs") || project.tools.style_extensions().contains(&extension))
}

fn add_unit_files(graph: &mut Graph<'_>, cache: &ScanCache, faults: &mut Diagnostics) {
    let Project { tree, tools, .. } = graph.project;
    let style_extensions = tools.style_extensions();
    let mut names = Vec::new();
    for unit in graph.units.values() {
        let find = |extensions: &[&str]| {
            let mut candidates = extensions.iter().map(|extension| format!("{}.{extension}", unit.route));
            candidates.find_map(|name| Some(tree.get_key_value(&name)?.0.as_str()))
        };
        let kind = unit.entry.kind;
        let template = if kind != EntryKind::App { find(&["wxml"]) } else { None };
        if kind == EntryKind::Page && template.is_none() {
            faults.push(markup::missing_template(&format!("{}.wxml", unit.route)));
        }
        names.push([find(&["json"]), template, find(&style_extensions)].map(|name| kind.registrar().and(name)));
    }
    add_all(graph, names.iter().flatten().flatten().copied().collect(), cache, faults);
    for (unit, names) in graph.units.ids().zip(names) {
        let [config, template, style] = names.map(|name| graph.file(name?));
        graph.units[unit].config = config;
        graph.units[unit].template = template;
        graph.units[unit].style = style;
        graph.units[unit].files().for_each(|file| graph.nodes[file].unit = Some(unit));
    }
}

/// The markup that ships though nothing may name it.
fn kept_files(project: &Project) -> impl Iterator<Item = (&str, Pin)> {
    let tools = &project.tools;
    let extensions = tools.style_extensions().into_iter();
    let common: Vec<_> = extensions.filter_map(|extension| tools.common_style(&project.tree, extension)).collect();
    project.tree.keys().filter(|file| is_markup(project, file)).filter_map(move |file| {
        let is_found_by_host = common.contains(&file.as_str())
            || tools.own_template_setting(file).is_some()
            || project.app.skill_dirs.iter().any(|dir| path::is_inside(file, dir));
        let pin = if is_found_by_host { Pin::HostPath } else { tools.includes(file).then_some(Pin::Included)? };
        Some((file.as_str(), pin))
    })
}

/// Parses those of `names` that are not in the graph yet, in parallel.
fn add_all(graph: &mut Graph<'_>, names: indexmap::IndexSet<&str>, cache: &ScanCache, faults: &mut Diagnostics) {
    let tree = &graph.project.tree;
    let fresh: Vec<_> = names.into_iter().filter(|name| graph.file(name).is_none()).collect();
    let roles: Vec<_> =
        fresh.par_iter().map(|name| cache.markup.get((name, tree[*name].hash), || parse(name, &tree[*name]))).collect();
    for (name, role) in fresh.into_iter().zip(roles) {
        let role = faults.keep(role).unwrap_or_else(|| Role::Wxs(References::default()));
        graph.add_file(Node::new(name, tree[name].clone(), role));
    }
}

fn parse(name: &str, file: &File) -> Result<Role, Diagnostic> {
    let text = file.text(name);
    Ok(match path::extension(name) {
        // If it is not text, the search for entries has said so.
        "json" => Role::Config(References { mentions: json::mentions(text.unwrap_or("")), ..References::default() }),
        "wxml" => Role::Template(Template::parse(name, text?)?),
        "wxs" => Role::Wxs(text.and_then(|text| parse_wxs(name, text, Span::whole(text)))?),
        _ => Role::Style(Style::parse(name, text?)),
    })
}

fn links(node: &Node) -> &[Link] {
    match &node.role {
        Role::Template(Template { references, .. }) | Role::Style(Style { references, .. }) | Role::Wxs(references) => {
            &references.links
        }
        Role::Script(_) | Role::Config(_) | Role::Asset(_) => &[],
    }
}

/// Gives the nodes from `next` on their edges, adding what those lead to.
fn follow_links(graph: &mut Graph<'_>, mut next: usize, cache: &ScanCache, faults: &mut Diagnostics) {
    let project = graph.project;
    while next < graph.nodes.len() {
        let wave = (next..graph.nodes.len()).map(FileId::from_index);
        next = graph.nodes.len();
        let mut found = Vec::new();
        let mut unread = Vec::new();
        for source in wave {
            let name = graph[source].name();
            if let Role::Style(style) = &graph[source].role {
                report_rejected(graph, source, style, faults);
                if (style.has_unread_import || !style.embedded.is_empty()) && is_preprocessed(name) {
                    unread.push((source, Span::default()));
                }
            }
            for link in links(&graph[source]) {
                match resolve(project, name, link) {
                    Some(target) => found.push((source, target, link.span)),
                    None if project.app.is_extended(name, &link.text) => {}
                    None if is_preprocessed(name) => unread.push((source, link.span)),
                    None => report_missing(graph, source, link, faults),
                }
            }
        }
        add_all(graph, found.iter().map(|(_, target, _)| *target).collect(), cache, faults);
        for (source, target, span) in found {
            let target = graph.file(target).expect("it has just been added");
            graph.nodes[source].edges.push(Edge { kind: EdgeKind::Markup, target, span });
        }
        keep_preprocessed(graph, &unread, cache, faults);
    }
}

/// An import that vpt cannot follow, such as one with a variable in it, may mean any Less or Sass file. The path of a
/// file that Less embeds is read from whichever of them imports it.
fn keep_preprocessed(graph: &mut Graph<'_>, unread: &[Spot], cache: &ScanCache, faults: &mut Diagnostics) {
    let Some(&(sheet, span)) = unread.first() else { return };
    let all: Vec<_> = graph.project.tree.keys().map(String::as_str).filter(|file| is_preprocessed(file)).collect();
    add_all(graph, all.iter().copied().collect(), cache, faults);
    for file in all {
        graph.pin(graph.file(file).expect("it has just been added"), Pin::UnreadImport(sheet, span));
    }
}

fn resolve<'a>(project: &'a Project, source: &str, link: &Link) -> Option<&'a str> {
    let is_bare = !link.text.starts_with('/') && !path::is_relative(&link.text);
    let mut dirs = vec![path::dir_of(source).to_owned()];
    if is_bare {
        dirs.extend(path::ancestors(source).map(|dir| path::under(dir, "miniprogram_npm")).chain([String::new()]));
    }
    let mut candidates =
        dirs.into_iter().flat_map(|dir| spellings(project, source, link, path::join_url(&dir, &link.text)));
    candidates.find_map(|name| Some(project.tree.get_key_value(&name)?.0.as_str()))
}

/// The files that a link to `base` may mean, the likeliest first.
fn spellings(project: &Project, source: &str, link: &Link, base: String) -> Vec<String> {
    let mut names = Vec::new();
    if is_preprocessed(source) {
        let partial = path::under(path::dir_of(&base), &format!("_{}", path::name_of(&base)));
        for stem in [&base, &partial, &format!("{base}/index"), &format!("{base}/_index")] {
            names.push(format!("{stem}.{}", path::extension(source)));
        }
        names.push(partial);
    }
    let stem = base.strip_suffix(link.extension).and_then(|stem| stem.strip_suffix('.')).unwrap_or(&base);
    let extensions = if link.extension == "wxss" { project.tools.style_extensions() } else { vec![link.extension] };
    names.extend(extensions.into_iter().map(|extension| format!("{stem}.{extension}")));
    if link.extension == "wxss" && (base.ends_with(".css") || is_preprocessed(&base)) {
        names.push(base);
    }
    names
}

fn report_missing(graph: &Graph<'_>, source: FileId, link: &Link, faults: &mut Diagnostics) {
    // The wxss compiler stops at a missing import. The wxml compiler goes on without the file.
    let consequence = (link.extension != "wxss").then_some(tr!("what uses it will not be shown"));
    faults.fault(consequence, || markup::missing_file(&link.text, graph.excerpt(source, link.span)));
}

fn report_rejected(graph: &Graph<'_>, source: FileId, style: &Style, faults: &mut Diagnostics) {
    let Some((span, what)) = style.rejected else { return };
    // A wxss file may be written for a newer compiler than the one that is known; a bundler's CSS is not.
    let consequence =
        graph[source].name().ends_with(".wxss").then_some(tr!("newer versions of the tools may accept it"));
    faults.fault(consequence, || markup::rejected_style(what, graph.excerpt(source, span)));
}
