//! uni-app with Vue 3 has `exports._imports_0 = "/static/a.png"` in `common/assets.js`. Under vpt's plugin that is an
//! export of a small chunk, or lies in the script of its only user.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use swc_ecma_ast::{Expr, ModuleItem, Stmt};

use super::Picture;
use super::renders::{self, Shown};
use crate::base::ids::{FileId, IdVec};
use crate::base::search::Found;
use crate::base::span::Span;
use crate::graph::launch::{self, ProgramCache};
use crate::graph::{Graph, Node};
use crate::passes::parts::exports::outline::{Export, LinkForm, Outline};
use crate::passes::parts::exports::reader;
use crate::syntax::js::{self, string_value};

/// A script that names an asset, or uses one that does.
struct Script {
    outline: Outline,
    shown: Shown,
    /// The declarators and assignments of its top level that give an asset's path, each with where that is and its value.
    strings: BTreeMap<Span, (Span, String)>,
}

type Scripts = BTreeMap<FileId, Option<Script>>;

pub fn find(graph: &Graph<'_>, cache: &ProgramCache) -> Vec<Picture> {
    let users = graph.users(Node::loaded_scripts);
    let naming = Vec::from_iter(graph.scripts().filter(|script| !graph[*script].asset_paths.is_empty()));
    let wanted = Found::from_iter(naming.iter().flat_map(|script| users[*script].iter().chain([script])).copied());
    let scripts: Scripts = Vec::from_iter(wanted).into_par_iter().map(|it| (it, read(graph, it, cache))).collect();
    let open: Found<_> = graph.computed_imports().collect();

    let mut pictures = Vec::new();
    for (id, script) in naming.into_iter().filter_map(|id| Some((id, scripts[&id].as_ref()?))) {
        let in_place =
            |span: Span, url: &String| Picture { url: url.clone(), uses: vec![(id, span)], definitions: Vec::new() };
        pictures.extend(script.shown.iter().filter_map(|(span, url)| Some(in_place(*span, url.as_ref()?))));
        let is_followed = !graph[id].is_root_script() && !open.contains(&id);
        let taken = if is_followed { taken_from(graph, id, &users, &scripts) } else { None };
        for (declaration, (span, url)) in &script.strings {
            let (mut own_uses, names) = script.uses_of(*declaration);
            if !own_uses.all(|it| script.shown.contains_key(&it)) {
                continue;
            } else if names.is_empty() {
                pictures.push(in_place(*span, url));
            } else if let (Some(taken), None) = (&taken, script.uses_of(*declaration).0.next()) {
                let uses = names.iter().filter_map(|name| taken.get(*name)).flatten().copied();
                let uses = uses.collect::<Option<_>>();
                pictures.extend(uses.map(|uses| Picture { url: url.clone(), uses, definitions: vec![(id, *span)] }));
            }
        }
    }
    pictures
}

fn read(graph: &Graph<'_>, script: FileId, cache: &ProgramCache) -> Option<Script> {
    let node = &graph[script];
    let program = launch::program(node, cache)?;
    let module = &program.parsed.module;
    let outline = reader::read(&program.parsed, node.facts(), node.text())?;
    let is_item = |span: &Span| {
        outline.items.binary_search_by_key(span, |it| it.span).is_ok_and(|it| !outline.items[it].is_bound)
    };
    let declared = module.body.iter().flat_map(values).filter(|(span, _)| outline.exports.is_some() && is_item(span));
    let declared: BTreeMap<_, _> = declared.collect();
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    outline.references.iter().for_each(|reference| *counts.entry(reference.binding).or_default() += 1);
    // Unless it is minified, the file has `const a = "…"` and then `exports.a = a`.
    let constant = |value: &Expr| {
        let binding =
            program.binding_of(value.as_ident()?).filter(|binding| counts.get(&Some(*binding)) == Some(&1))?;
        outline.exports.as_ref().filter(|exports| !exports.are_declared)?;
        let name = outline.variables.get(&binding)?.span;
        let (declarator, value) = declared.range(name..).next()?;
        (declarator.start == name.start).then_some(*value)
    };
    let string = |(span, value): (&Span, &&Expr)| {
        let value = constant(value).unwrap_or(value);
        let url =
            string_value(value).filter(|url| url.strip_prefix('/').is_some_and(|name| graph.file(name).is_some()))?;
        Some((*span, (Span::of(value), url.to_owned())))
    };
    let strings = declared.iter().filter_map(string).collect();
    let templates = graph.unit_of(script).map_or_else(Vec::new, |unit| graph.templates_of(unit));
    Some(Script { shown: renders::shown(module, templates), strings, outline })
}

/// The declarators or assignments of a statement, with their values.
fn values(item: &ModuleItem) -> Vec<(Span, &Expr)> {
    let exported = || Some(&item.as_module_decl()?.as_export_decl()?.decl);
    if let Some(variables) = item.as_stmt().and_then(Stmt::as_decl).or_else(exported).and_then(|it| it.as_var()) {
        return variables.decls.iter().filter_map(|it| Some((Span::of(it), it.init.as_deref()?))).collect();
    }
    let steps = item.as_stmt().and_then(Stmt::as_expr).into_iter().flat_map(|statement| js::steps(&statement.expr));
    steps.filter_map(|step| Some((Span::of(step), &*step.as_assign()?.right))).collect()
}

impl Script {
    /// Where the script uses what `declaration` declares, and the names by which it exports that.
    fn uses_of(&self, declaration: Span) -> (impl Iterator<Item = Span>, Vec<&str>) {
        let Outline { references, variables, exports, .. } = &self.outline;
        let declares = move |binding| declaration.contains(variables[&binding].span);
        let own = references.iter().filter(move |it| it.binding.is_some_and(declares)).map(|it| it.span);
        let is_it = |export: &Export| matches!(export, Export::Own { span: Some(span), .. } if *span == declaration);
        let names = exports.iter().flat_map(|it| &it.by_name).filter(|(_, export)| is_it(export));
        (own, names.map(|(name, _)| name.as_str()).collect())
    }
}

/// Each use of each export of `source`, or `None` for one that is not only shown.
type Taken<'s> = BTreeMap<&'s str, Vec<Option<(FileId, Span)>>>;

/// `None` if any script uses `source` in another way than by the names of its exports.
fn taken_from<'s>(
    graph: &Graph<'_>,
    source: FileId,
    users: &IdVec<FileId, Vec<FileId>>,
    scripts: &'s Scripts,
) -> Option<Taken<'s>> {
    let mut taken = Taken::new();
    for user in Found::from_iter(users[source].iter().copied()) {
        let Script { outline, shown, .. } = scripts[&user].as_ref()?;
        let leads_there = |link: usize| {
            graph[user].script().targets[outline.links[link].request].is_some_and(|target| target.node == source)
        };
        let links = || (0..outline.links.len()).filter(|link| leads_there(*link));
        let mut exports = outline.exports.iter().flat_map(|exports| exports.by_name.values());
        let is_followed = links().count() == graph[user].requests().filter(|(_, it)| it.node == source).count()
            && links().all(|link| outline.links[link].form != LinkForm::Export)
            && !exports.any(|export| matches!(export, Export::Forward { link, .. } if leads_there(*link)));
        is_followed.then_some(())?;
        for access in outline.accesses.iter().filter(|access| leads_there(access.link)) {
            let named = access.name.and_then(|name| outline.links[access.link].names[name].export.as_ref());
            let by_member = || access.member.as_ref().filter(|it| !it.is_callee).map(|it| (&it.name, it.span));
            let (name, span) = named.map(|name| (name, access.span)).or_else(by_member)?;
            // The call of `require` must stay, and the default of CommonJS is all its exports.
            let can_be_replaced = access.name.is_some() || scripts[&source].as_ref()?.outline.is_quiet;
            (name != "default" || scripts[&source].as_ref()?.outline.exports.as_ref()?.are_declared).then_some(())?;
            taken.entry(name).or_default().push((can_be_replaced && shown.contains_key(&span)).then_some((user, span)));
        }
    }
    Some(taken)
}
