//! The edits that would let a page leave main.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Written, places};
use crate::advice::proposal::{Edit, Proposal};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::base::wording::some_of;
use crate::graph::{Edge, EdgeKind, Hold, Node, Pin, Unit};
use crate::place::assign::Obstacle;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;
use crate::syntax::reference::Mention;

/// One of each kind, for the heaviest page that it would help.
pub fn propose(written: &Written<'_>) -> Vec<Proposal> {
    let targets = written.targets;
    let obstacles = &targets.placement.obstacles;
    let pages = targets.shortlist(targets.main(), |file| obstacles.contains_key(&file));
    let stuck = || pages.iter().filter(|page| targets.main().prize(**page) > 0).map(|page| (*page, obstacles[page]));
    let has_effect = |(page, obstacle)| matches!(obstacle, Obstacle::Held(_, Hold::Effect(_))).then_some(page);
    let untied = |(page, obstacle)| match obstacle {
        Obstacle::Needed(file, _) => copy_markup(written, page, file),
        _ => None,
    };
    let unpinned = |(page, obstacle)| match obstacle {
        Obstacle::Pinned(_) => take_assets_out(written, page),
        _ => None,
    };
    let proposals = [
        stuck().find_map(has_effect).and_then(|page| load_code_lazily(written, page)),
        stuck().find_map(untied),
        stuck().find_map(unpinned),
        stuck().find(|(_, obstacle)| obstacle.is_of_directory()).and_then(|(page, _)| move_apart(written, page)),
    ];
    proposals.into_iter().flatten().collect()
}

fn unit_of<'w>(written: &'w Written<'_>, placed: FileId) -> Option<&'w Unit<'w>> {
    written.graph.unit_of(written.origin_of(placed)?)
}

fn load_code_lazily(written: &Written<'_>, page: FileId) -> Option<Proposal> {
    let config = &written.graph.project.app.json;
    let editor = config.edit().ok()?;
    editor.set(&["lazyCodeLoading"], json!("requiredComponents"));
    let mut tree = written.tree();
    tree.replace_content(&config.name, editor.finish());
    let edit = Edit { file: config.name.clone(), line: Some(config.root().get("lazyCodeLoading").excerpt().line) };
    let text = tr!(
        "if nothing relies on what pages do at launch, set \"lazyCodeLoading\": \"requiredComponents\" in app.json"
    );
    Some(Proposal::of_edits(text, written.graph[unit_of(written, page)?.script].name(), vec![edit], tree))
}

/// For a `page` whose directory holds the unit of `needed`, from which other directories pull in a sheet or a template.
fn copy_markup(written: &Written<'_>, page: FileId, needed: FileId) -> Option<Proposal> {
    let graph = &written.graph;
    let (page, needed) = (unit_of(written, page)?, unit_of(written, needed)?);
    let dir = path::dir_of(page.route);
    let mut tree = written.tree();
    let shared_dir = tree.unused_dir("shared");
    let mut edits = Vec::new();
    let mut copied = None;
    for (user, node) in graph.nodes.iter().filter(|(_, node)| !path::is_inside(node.name(), dir)) {
        let mut to_copy = Edits::default();
        let is_meant = |edge: &&Edge| edge.kind == EdgeKind::Markup && needed.files().any(|file| file == edge.target);
        for edge in node.edges.iter().filter(is_meant) {
            let original = &graph[edge.target];
            let copy = path::under(&shared_dir, path::name_of(original.name()));
            to_copy.replace(edge.span, format!("/{copy}"));
            tree.insert(copy, written.edited(edge.target, with_absolute_paths(written, edge.target, |_| true)));
            edits.push(written.edit_at(user, edge.span));
            copied = Some(original.name());
        }
        if !to_copy.is_empty() {
            tree.replace_content(node.name(), written.edited(user, to_copy));
        }
    }
    let text =
        tr!("copy {file} out of {dir}, and use that copy at {places}", file = copied?, dir, places = places(&edits));
    Some(Proposal::of_edits(text, graph[page.script].name(), edits, tree))
}

/// For a `page` whose directory holds assets that scripts name in full, and may hand on.
fn take_assets_out(written: &Written<'_>, page: FileId) -> Option<Proposal> {
    let graph = &written.graph;
    let page = unit_of(written, page)?;
    let dir = path::dir_of(page.route);
    let is_named = |node: &&Node| matches!(node.pin, Some(Pin::LoosePath(naming, _)) if !naming.is_guess);
    let inside = graph.nodes.values().filter(|node| path::is_inside(node.name(), dir));
    let assets = BTreeSet::from_iter(inside.filter(is_named).map(Node::name));
    let mentions = mentions_of(written, |start| start == dir || path::is_inside(start, dir));
    // A computed path could not be pointed at the new place.
    if assets.is_empty() || mentions.iter().any(|(_, mention, _)| !mention.pattern.rest.is_empty()) {
        return None;
    }

    let mut tree = written.tree();
    let new_dir = tree.unused_dir("assets");
    let moved = |name: &str| path::under(&new_dir, path::strip_dir(name, dir).unwrap_or(name));
    let mut edits = Vec::new();
    for asset in &assets {
        let content = tree.remove(*asset)?;
        tree.insert(moved(asset), content);
        edits.push(Edit { file: (*asset).to_owned(), line: None });
    }
    for in_file in mentions.chunk_by(|one, next| one.0 == next.0) {
        let file = in_file[0].0;
        let mut to_moved = Edits::default();
        for (_, mention, asset) in in_file.iter().filter(|(_, _, name)| assets.contains(name.as_str())) {
            to_moved.replace(mention.span, format!("/{}", moved(asset)));
            edits.push(written.edit_at(file, mention.span));
        }
        tree.replace_content(graph[file].name(), written.edited(file, to_moved));
    }
    let files = some_of(&Vec::from_iter(assets), 3);
    let text = tr!("move {files} out of {dir}, and correct each path that leads there", files, dir);
    Some(Proposal::of_edits(text, graph[page.script].name(), edits, tree))
}

/// For a `page` that could move if it, and the like beside it, had a directory to themselves.
fn move_apart(written: &Written<'_>, page: FileId) -> Option<Proposal> {
    let Written { graph, targets } = written;
    let heaviest = unit_of(written, page)?;
    let dir = path::dir_of(heaviest.route);
    let stuck = targets.placement.obstacles.iter().filter(|(_, obstacle)| obstacle.is_of_directory());
    let stuck = stuck.filter_map(|(page, _)| unit_of(written, *page)).filter(|it| path::dir_of(it.route) == dir);
    let pages: BTreeMap<_, _> = stuck.map(|page| (page.route, page)).collect();
    let new_dir = path::under(dir, &graph.project.tree.subtree(dir).unused_dir("more"));
    let moved = |name: &str| path::under(&new_dir, path::name_of(name));

    let mut tree = written.tree();
    let mut edits = Vec::new();
    for page in pages.values() {
        for file in page.files().filter(|file| graph.project.tree.contains_key(graph[*file].name())) {
            let stays = |target: FileId| graph.unit_of(target).is_none_or(|unit| !pages.contains_key(unit.route));
            let content = match page.config == Some(file) {
                true => with_absolute_components(written, page)?,
                false => written.edited(file, with_absolute_paths(written, file, stays)),
            };
            tree.remove(graph[file].name());
            tree.insert(moved(graph[file].name()), content);
            edits.push(Edit { file: graph[file].name().to_owned(), line: None });
        }
    }
    let config = &graph.project.app.json;
    let editor = config.edit().ok()?;
    let new_route = |route: &str| if pages.contains_key(route) { moved(route) } else { route.to_owned() };
    let listed = config.root().get("pages").items().ok()?;
    editor.set(&["pages"], listed.iter().filter_map(|route| route.as_str()).map(new_route).collect::<Value>());
    tree.replace_content(&config.name, editor.finish());
    let is_moved = |file: FileId| graph.unit_of(file).is_some_and(|unit| pages.contains_key(unit.route));
    let mentions = mentions_of(written, |start| pages.contains_key(start)).into_iter().filter(|it| !is_moved(it.0));
    edits.extend(mentions.map(|(file, mention, _)| written.edit_at(file, mention.span)));

    let routes = some_of(&Vec::from_iter(pages.keys()), 3);
    let text = tr!("if a route may change, move {routes} to a new directory such as {new_dir}", routes, new_dir);
    Some(Proposal::of_edits(text, graph[heaviest.script].name(), edits, tree))
}

/// Each path in the app whose known start passes `test`, read from its file or else from the root. It comes with that reading.
fn mentions_of<'w>(written: &'w Written<'_>, test: impl Fn(&str) -> bool) -> Vec<(FileId, &'w Mention, String)> {
    let mut found = Vec::new();
    for (file, node) in written.graph.nodes.iter() {
        for mention in node.mentions() {
            let mut readings =
                [path::dir_of(node.name()), ""].into_iter().map(|base| path::join_url(base, &mention.pattern.start));
            found.extend(readings.find(|start| test(start)).map(|start| (file, mention, start)));
        }
    }
    found
}

/// Makes the paths in `file` hold from any directory, where they lead to a file that passes `test`.
fn with_absolute_paths(written: &Written<'_>, file: FileId, test: impl Fn(FileId) -> bool) -> Edits {
    let graph = &written.graph;
    let mut edits = Edits::default();
    let spans: BTreeMap<Span, &Edge> = graph[file].edges.iter().map(|edge| (edge.span, edge)).collect();
    for (span, Edge { kind, target, .. }) in spans.into_iter().filter(|(_, edge)| test(edge.target)) {
        let name = graph[*target].id();
        match kind {
            EdgeKind::Asset { depth } => edits.replace(span, path::directory_url(name, *depth)),
            EdgeKind::Markup => edits.replace(span, format!("/{name}")),
            _ if span.size() > 0 && !path::is_built_npm(name) => edits.replace(span, quote(&format!("/{name}"))),
            _ => {}
        }
    }
    edits
}

fn with_absolute_components(written: &Written<'_>, page: &Unit<'_>) -> Option<File> {
    let editor = page.entry.json.as_ref()?.edit().ok()?;
    for used in written.graph.project.entries.uses.iter().filter(|used| used.user == page.route) {
        editor.set(&used.field, json!(format!("/{}", used.component)));
    }
    Some(editor.finish())
}
