//! With Taro on webpack, an imported image is `require.p + "static/a.png"`: a module of its own, or joined into its only
//! user. That user has `jsx(components.Image, { src })`.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Picture, outcomes};
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::Graph;
use crate::graph::launch::{self, Program, ProgramCache};
use crate::scan::webpack::{Factory, Registry, id_of};
use crate::syntax::js::paths::member_name;
use crate::syntax::js::scope::BindingId;
use crate::syntax::js::{key_name, string_value};

const IMAGE_TAGS: [&str; 2] = ["image", "cover-image"];

/// React's functions that make an element. Vue's have no names by then, but their module has this word.
const ELEMENT_MAKERS: [&str; 4] = ["createElement", "jsx", "jsxDEV", "jsxs"];
const SIGN_OF_VUE: &str = "__v_isVNode";

/// What has been found in one module.
#[derive(Default)]
struct Found {
    /// Where it spells a path, with that path and whether it is all that the module exports.
    paths: Vec<(Span, String, bool)>,
    /// Its calls of `require`.
    loads: Vec<(Span, Atom)>,
    /// The exports that are the tag of an image.
    tags: Vec<Atom>,
    is_vue: bool,
    /// Each value that is the `src` of an element, with the function that makes that, and its tag.
    sources: Vec<(Span, Named, Named)>,
    /// For the value of each constant, the uses of that constant.
    holders: FxHashMap<Span, Vec<Span>>,
}

/// What an expression is known to be.
#[derive(Clone)]
enum Named {
    Text(Atom),
    /// A module's ID, and one of its exports.
    Export(Atom, Atom),
    Unknown,
}

pub fn find(graph: &Graph<'_>, cache: &ProgramCache) -> Vec<Picture> {
    let scripts: Vec<_> = graph.scripts().filter(|script| !graph.project.app.is_apart(graph[*script].name())).collect();
    let facts = || scripts.iter().map(|script| &graph[*script].facts().webpack);
    let mut public_paths = facts().flat_map(|facts| &facts.public_paths).peekable();
    let is_from_root = public_paths.peek().is_some() && public_paths.all(|path| path.as_deref() == Some("/"));
    if !is_from_root || facts().any(|facts| facts.doubt.is_some()) {
        return Vec::new();
    }
    let mut modules: BTreeMap<Atom, Vec<(FileId, Found)>> = BTreeMap::new();
    for &script in scripts.iter().filter(|script| !graph[**script].facts().webpack.modules.is_empty()) {
        let Some(program) = launch::program(&graph[script], cache) else { return Vec::new() };
        for entry in Registry::of(&program.parsed.module).modules {
            let found = Walk::through(entry.factory, &program, graph[script].text());
            modules.entry(entry.id).or_default().push((script, found));
        }
    }
    let mut mentions: FxHashMap<&Atom, usize> = FxHashMap::default();
    for id in facts().flat_map(|facts| facts.modules.iter().flat_map(|module| &module.needs).chain(&facts.started)) {
        *mentions.entry(id).or_default() += 1;
    }
    pictures(&modules, &mentions)
}

/// `mentions` has how often each ID is required.
fn pictures(modules: &BTreeMap<Atom, Vec<(FileId, Found)>>, mentions: &FxHashMap<&Atom, usize>) -> Vec<Picture> {
    let module = |id: &Atom| modules.get(id).map(|copies| &copies[0].1);
    let makes_image = |maker: &Named, tag: &Named| {
        let is_maker = matches!(maker, Named::Export(id, name)
            if ELEMENT_MAKERS.contains(&name.as_str()) || module(id).is_some_and(|module| module.is_vue));
        is_maker
            && match tag {
                Named::Text(tag) => IMAGE_TAGS.contains(&tag.as_str()),
                Named::Export(id, name) => module(id).is_some_and(|module| module.tags.contains(name)),
                Named::Unknown => false,
            }
    };
    let mut pictures = Vec::new();
    let mut shown_loads: FxHashMap<&Atom, Vec<(FileId, Span)>> = FxHashMap::default();
    // One copy of a module runs for all, so a path in it could not be that of each package.
    for (script, found) in modules.values().filter(|copies| copies.len() == 1).flatten() {
        let sources = found.sources.iter().filter(|(_, maker, tag)| makes_image(maker, tag));
        let sources: FxHashSet<_> = sources.map(|(span, ..)| span).collect();
        let is_shown = |value: &Span| {
            sources.contains(value)
                || found.holders.get(value).is_some_and(|it| it.iter().all(|it| sources.contains(it)))
        };
        for (span, url, _) in found.paths.iter().filter(|(span, ..)| is_shown(span)) {
            pictures.push(Picture { url: url.clone(), uses: vec![(*script, *span)], definitions: Vec::new() });
        }
        for (span, id) in found.loads.iter().filter(|(span, _)| is_shown(span)) {
            shown_loads.entry(id).or_default().push((*script, *span));
        }
    }
    for (id, copies) in modules {
        let uses = shown_loads.remove(id).filter(|uses| Some(&uses.len()) == mentions.get(id));
        if let (Some(uses), [(_, url, true)]) = (uses, &copies[0].1.paths[..]) {
            let definitions = copies.iter().flat_map(|(script, it)| it.paths.iter().map(|(span, ..)| (*script, *span)));
            pictures.push(Picture { url: url.clone(), uses, definitions: definitions.collect() });
        }
    }
    pictures
}

struct Walk<'a> {
    program: &'a Program,
    require: Option<BindingId>,
    /// The value of each constant.
    constants: FxHashMap<BindingId, &'a Expr>,
    found: Found,
}

impl<'a> Walk<'a> {
    fn through(factory: Factory<'a>, program: &'a Program, text: &str) -> Found {
        let parameter = |position: usize| program.binding_of(factory.parameters().get(position)?.as_ident()?);
        let mut walk =
            Self { program, require: parameter(2), constants: FxHashMap::default(), found: Found::default() };
        walk.found.is_vue = factory.span().text(text).contains(SIGN_OF_VUE);
        let lists = factory.statements().iter().filter_map(|statement| statement.as_decl()?.as_var());
        for VarDeclarator { name, init, .. } in lists.flat_map(|list| &list.decls) {
            let binding = name.as_ident().and_then(|name| program.binding_of(name));
            let is_constant = |binding: &BindingId| program.parsed.scopes.is_constant(program.binding(*binding));
            walk.constants.extend(binding.filter(is_constant).zip(init.as_deref()));
        }
        walk.found.holders = walk.constants.values().map(|value| (Span::of(*value), Vec::new())).collect();
        factory.statements().visit_with(&mut walk);
        if let Some(body) = factory.expression() {
            body.visit_with(&mut walk);
        }

        let only =
            if let [only] = factory.statements() { only.as_expr().map(|it| &*it.expr) } else { factory.expression() };
        let exported = only.and_then(Expr::as_assign).filter(|assignment| {
            let target = assignment.left.as_simple().and_then(SimpleAssignTarget::as_member);
            target.is_some_and(|it| it.prop.is_ident_with("exports") && walk.binding(&it.obj) == parameter(0))
        });
        for (span, _, is_exported) in &mut walk.found.paths {
            *is_exported = exported.is_some_and(|assignment| Span::of(&assignment.right) == *span);
        }
        walk.found
    }

    fn binding(&self, expr: &Expr) -> Option<BindingId> {
        self.program.binding_of(expr.as_ident()?)
    }

    fn is_helper(&self, expr: &Expr, name: &str) -> bool {
        let is_require = |object: &Expr| self.require.is_some() && self.binding(object) == self.require;
        expr.as_member().is_some_and(|member| is_require(&member.obj) && member.prop.is_ident_with(name))
    }

    /// The ID that `expr` requires.
    fn loaded(&self, expr: &Expr) -> Option<Atom> {
        let call = expr.as_call().filter(|call| call.args.len() == 1)?;
        (self.binding(call.callee.as_expr()?)? == self.require?).then(|| id_of(&call.args[0].expr))?
    }

    fn named(&self, expr: &Expr) -> Named {
        let resolved = |expr: &'_ Expr| self.binding(expr).and_then(|binding| self.constants.get(&binding).copied());
        // A call is written `(0, module.name)(…)`.
        let [expr] = outcomes(expr)[..] else { return Named::Unknown };
        let export = expr.as_member().and_then(|member| {
            Some(Named::Export(
                self.loaded(resolved(&member.obj).unwrap_or(&member.obj))?,
                member_name(&member.prop)?.into(),
            ))
        });
        let text = || string_value(resolved(expr).unwrap_or(expr)).map(|text| Named::Text(text.into()));
        export.or_else(text).unwrap_or(Named::Unknown)
    }

    /// `require.d(exports, { name: () => variable })`.
    fn note_tags(&mut self, getters: &ObjectLit) {
        for KeyValueProp { key, value } in getters.props.iter().filter_map(|it| it.as_prop()?.as_key_value()) {
            let Some(getter) = Factory::of(value) else { continue };
            let returned = getter.statements().first().and_then(|it| it.as_return_stmt()?.arg.as_deref());
            if let Some(Named::Text(tag)) = returned.or(getter.expression()).map(|value| self.named(value))
                && IMAGE_TAGS.contains(&tag.as_str())
            {
                self.found.tags.extend(key_name(key).map(Atom::from));
            }
        }
    }
}

impl Visit for Walk<'_> {
    fn visit_ident(&mut self, name: &Ident) {
        let binding = self.program.binding_of(name).filter(|it| self.program.binding(*it).span != Span::of(name));
        if let Some(value) = binding.and_then(|binding| self.constants.get(&binding)) {
            self.found.holders.entry(Span::of(*value)).or_default().push(Span::of(name));
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) = expr
            && let (true, Some(name)) = (self.is_helper(left, "p"), string_value(right))
        {
            self.found.paths.push((Span::of(expr), format!("/{name}"), false));
        }
        self.found.loads.extend(self.loaded(expr).map(|id| (Span::of(expr), id)));
        expr.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        if let (Some(callee), [first, second, ..]) = (call.callee.as_expr(), &call.args[..])
            && let Some(object) = second.expr.as_object()
        {
            if self.is_helper(callee, "d") {
                self.note_tags(object);
            }
            let pairs = object.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
            for value in pairs.filter(|pair| key_name(&pair.key) == Some("src")).flat_map(|pair| outcomes(&pair.value))
            {
                self.found.sources.push((Span::of(value), self.named(callee), self.named(&first.expr)));
            }
        }
        call.visit_children_with(self);
    }
}
