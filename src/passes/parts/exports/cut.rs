//! The edits that divide a module, and that lead its users to its parts.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use super::outline::{Access, Element, Link, LinkForm, LinkedName, List, Outline, Owner, Statement};
use super::routes::Taken;
use super::variant::{Variant, import};
use super::{Modules, end_of};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::Node;
use crate::passes::lists;
use crate::passes::parts::cutting::Cutting;
use crate::passes::parts::fates::Fate;
use crate::passes::parts::fragments::body;
use crate::place::division::Content;
use crate::scan::Strictness;
use crate::syntax::js::scope::Reference;
use crate::syntax::js::{licences_in, member, quote};

/// Which text something is in: a part, or else what is left of the script.
type Home = Option<usize>;

/// Where an export is to be found now.
struct Detour {
    /// In quotes.
    source: String,
    name: Atom,
}

impl Modules<'_> {
    pub fn cut(&self, cutting: &mut Cutting<'_>) {
        let fates = cutting.fates;
        for (script, outline) in self.outlines.read().filter(|(script, _)| fates.of[body(*script)] != Fate::Dropped) {
            let parts = cutting.fragments.inner(script).filter_map(|fragment| fates.part_of(fragment));
            let variants = parts.map(Some).chain([None]).map(|home| (home, Variant::default())).collect();
            let node = &cutting.graph[script];
            let mut cutter =
                Cutter { modules: self, cutting, script, node, outline, variants, used: FxHashSet::default() };
            let rerouted: FxHashSet<_> = outline.accesses.iter().filter_map(|access| cutter.access(access)).collect();
            outline.links.iter().enumerate().for_each(|(index, link)| cutter.link(index, link));
            outline.references.iter().filter(|it| !rerouted.contains(&it.span)).for_each(|it| cutter.borrow(it));
            cutter.finish();
        }
    }
}

struct Cutter<'c, 'a> {
    modules: &'c Modules<'c>,
    cutting: &'c mut Cutting<'a>,
    script: FileId,
    node: &'a Node,
    outline: &'c Outline,
    variants: BTreeMap<Home, Variant>,
    /// The names of links that each text uses as they are: by the link, and the index of the name.
    used: FxHashSet<(Home, usize, usize)>,
}

impl Cutter<'_, '_> {
    /// `None` if the code at `span` is left out.
    fn home(&self, span: Span) -> Option<Home> {
        let fragment = self.cutting.fragments.at(self.script, span);
        (self.cutting.fates.of[fragment] != Fate::Dropped).then(|| self.cutting.fates.part_of(fragment))
    }

    fn variant(&mut self, home: Home) -> &mut Variant {
        self.variants.get_mut(&home).expect("there is one for each part")
    }

    fn source_of(&self, script: FileId) -> String {
        quote(&path::specifier(self.node.id(), self.cutting.graph[script].id()))
    }

    /// `None` if the export `name` of `script` is still to be had from there.
    fn detour(&self, script: FileId, name: &Atom) -> Option<Detour> {
        let Cutting { fragments, fates, .. } = *self.cutting;
        let route = self.modules.route(script, name)?;
        let (last, name) = route.end().clone();
        let is_broken = route.hops[1..].iter().any(|(hop, _)| fates.is_gone(body(*hop)));
        match fates.of[end_of(fragments, &route)] {
            Fate::Moves(part) => Some(Detour { source: self.cutting.specifier(self.script, part), name }),
            fate if is_broken || fate == Fate::Dropped => Some(Detour { source: self.source_of(last), name }),
            _ => None,
        }
    }

    /// Whether the script stays in main, and has let go of what `link` leads to.
    fn is_severed(&self, link: usize) -> bool {
        let is_gone = |script| self.cutting.fates.is_gone(body(script));
        self.outline.links[link].is_top_level
            && self.modules.origins.contains(&self.script)
            && !is_gone(self.script)
            && self.modules.outlines.target(self.script, link).is_some_and(is_gone)
    }

    /// Leads `value.name` to where that export is now. Returns the span of the value if it has.
    fn access(&mut self, access: &Access) -> Option<Span> {
        let home = self.home(access.span)?;
        let outlines = &self.modules.outlines;
        let detour = match outlines.taken(self.script, self.outline, access) {
            Taken::Member { name, .. } => self.detour(outlines.target(self.script, access.link)?, name),
            Taken::Name(_) | Taken::All => None,
        };
        let (Some(Detour { source, name }), Some(read)) = (detour, &access.member) else {
            self.used.extend(access.name.map(|name| (home, access.link, name)));
            return None;
        };
        let (prefix, link) = (&self.node.facts().prefix, &self.outline.links[access.link]);
        let is_in_header = home.is_some() && link.is_top_level;
        let variant = self.variant(home);
        let beside = (!is_in_header).then_some(access.link);
        match link.form {
            LinkForm::Call { starts_statement } => {
                // The line above may lack its semicolon.
                variant.edits.wrap(
                    access.span,
                    if starts_statement { "0,(" } else { "(" },
                    format!(",require({source}))"),
                );
                variant.edits.replace(Span::new(access.span.end, read.span.end), member("", &name));
            }
            LinkForm::Declarator => {
                let (local, is_new) = variant.variable(prefix, beside, source.clone());
                if is_new {
                    declare(variant, link, is_in_header, &format!("{local}=require({source})"));
                }
                variant.edits.replace(read.span, member(&local, &name));
            }
            LinkForm::Import | LinkForm::Export => {
                let (local, is_new) = variant.variable(prefix, beside, format!("{source}{name}"));
                if is_new {
                    declare(variant, link, is_in_header, &import(Some(&name), &local, &source));
                }
                variant.edits.replace(read.span, local);
            }
        }
        Some(access.span)
    }

    /// Declares each name of `link` anew where it can no longer be had from the link itself.
    fn link(&mut self, index: usize, link: &Link) {
        let (Some(target), Some(own)) = (self.modules.outlines.target(self.script, index), self.home(link.span)) else {
            return;
        };
        let request = &self.node.facts().requests[link.request];
        let attributes = if request.is_json { "with{type:\"json\"}" } else { "" };
        let as_it_was = quote(&request.specifier) + attributes;
        let is_severed = self.is_severed(index);
        let mut kept = Vec::new();
        for (position, name) in link.names.iter().enumerate() {
            let export = self.modules.outlines.export_of(self.script, self.outline, index, position);
            let detour = export.and_then(|export| self.detour(target, export));
            let code = match &detour {
                Some(Detour { source, name: export }) => Some(binding(link, name, Some(export), source)),
                None => is_severed.then(|| binding(link, name, name.export.as_ref(), &as_it_was)),
            };
            kept.push((name, detour.is_none()));
            let Some(code) = code else { continue };
            for (home, variant) in
                self.variants.iter_mut().filter(|(it, _)| self.used.contains(&(**it, index, position)))
            {
                variant.declared.insert(name.binding);
                declare(variant, link, *home != own, &code);
            }
        }
        if !is_severed && kept.iter().any(|(_, is_kept)| !is_kept) {
            let text = self.node.text();
            let edits = &mut self.variant(own).edits;
            match link.form {
                LinkForm::Import => edits.replace(Span::new(link.span.start, request.span.start), clause(text, &kept)),
                _ => lists::retain(edits, text, &Vec::from_iter(kept.iter().map(|(name, it)| (name.span, *it)))),
            }
        }
    }

    /// Has a part borrow the variable of `reference`, if that is declared in another text.
    fn borrow(&mut self, reference: &Reference) {
        let (Some(home @ Some(_)), Some(binding)) = (self.home(reference.span), reference.binding) else { return };
        let variable = &self.outline.variables[&binding];
        let lender = self.home(variable.span).expect("what is used is not left out");
        if lender == home || self.variants[&home].declared.contains(&binding) {
            return;
        }
        let key = self.variant(lender).lend(binding, reference.is_write());
        let source =
            lender.map_or_else(|| self.source_of(self.script), |part| self.cutting.specifier(self.script, part));
        let (export, are_declared) = (self.name_of_loans(), self.modules.outlines.declares_exports(self.script));
        let prefix = &self.node.facts().prefix;
        let variant = self.variant(home);
        let (loans, is_new) = variant.variable(prefix, None, format!("{source}{export}"));
        if is_new && are_declared {
            variant.header += &import(Some(&export), &loans, &source);
        } else if is_new {
            let _ = write!(variant.header, "var {loans}=require({source}).{export};");
        }
        if variable.is_constant {
            variant.declared.insert(binding);
            let _ = write!(variant.header, "var {}={loans}[{key}];", variable.name);
        } else {
            reference.redirect(&mut variant.edits, &format!("{loans}[{key}]"));
        }
    }

    /// Two scripts must not share it, since an `export *` of both would then throw after the tools' transpiler.
    fn name_of_loans(&self) -> Atom {
        format!("$vpt{:08x}", xxhash_rust::xxh3::xxh3_64(self.node.id().as_bytes()) as u32).into()
    }

    fn keeps(&self, home: Home, Element { owner, .. }: &Element) -> bool {
        match owner {
            Owner::Item(span) => self.home(*span) == Some(home),
            _ if home.is_some() => false,
            Owner::Body => true,
            Owner::Link(link) => !self.is_severed(*link),
            Owner::Forward(name) => self.detour(self.script, name).is_none(),
        }
    }

    fn elements(&self, home: Home, statement: &Statement) -> Vec<(Span, bool)> {
        statement.elements.iter().map(|element| (element.span, self.keeps(home, element))).collect()
    }

    fn finish(mut self) {
        let Cutting { fragments, fates, .. } = *self.cutting;
        let mut contents: BTreeMap<Home, Vec<Content>> = BTreeMap::new();
        for (fragment, item) in fragments.inner(self.script).zip(&self.outline.items) {
            let content = Content {
                name: item.name.to_string(),
                is_module: false,
                source: None,
                bytes: fragments[fragment].bytes,
            };
            match fates.of[fragment] {
                Fate::Dropped => self.cutting.note_dropped(self.script, content),
                _ => contents.entry(fates.part_of(fragment)).or_default().push(content),
            }
        }
        for (home, mut variant) in std::mem::take(&mut self.variants) {
            match home {
                Some(part) => {
                    self.cut_part(part, &mut variant);
                    self.cutting.add_part(part, variant.edits, contents.remove(&home).unwrap_or_default());
                }
                None => {
                    self.cut_rest(&mut variant);
                    self.cutting.edit(self.script).extend(&variant.edits);
                }
            }
        }
    }

    /// A text with no `import` or `export` left would otherwise be sloppy.
    fn directive(&self) -> &'static str {
        let is_by_syntax = self.node.script().is_strict && self.node.facts().strictness == Strictness::Possible;
        if is_by_syntax && !self.modules.outlines.declares_exports(self.script) { "\"use strict\";" } else { "" }
    }

    /// The statement that exports what `variant` lends. It comes last, since a part is loaded only after its lenders.
    fn footer(&self, variant: &Variant) -> String {
        let loans = variant.loans(&self.node.facts().prefix, |binding| &self.outline.variables[&binding]);
        match (loans, self.modules.outlines.declares_exports(self.script)) {
            (Some(loans), true) => format!("\n;export var {}={loans};", self.name_of_loans()),
            (Some(loans), false) => format!("\n;module.exports.{}={loans};", self.name_of_loans()),
            // With no export left, it would be taken for another kind of script.
            (None, true) => "\n;export{};".to_owned(),
            (None, false) => "\n;module.exports=module.exports;".to_owned(),
        }
    }

    fn cut_part(&self, part: usize, variant: &mut Variant) {
        let text = self.node.text();
        let start = self.node.facts().code_start;
        let head = Span::new(start, self.outline.statements[0].span.start.max(start));
        let licences: String = licences_in(head.text(text)).collect();
        let mut before = format!("{}{licences};{}", self.directive(), variant.header);
        let mut kept = vec![(String::new(), Span::new(0, start))];
        for statement in &self.outline.statements {
            let elements = self.elements(Some(part), statement);
            if elements.iter().any(|(_, is_kept)| *is_kept) {
                lists::retain(&mut variant.edits, text, &elements);
                let span = Span::new(statement.lead.max(start), statement.span.end);
                kept.push((std::mem::replace(&mut before, ";".to_owned()), span));
            }
        }
        let footer = self.footer(variant);
        lists::extract(&mut variant.edits, text, kept, &footer);
    }

    fn cut_rest(&self, variant: &mut Variant) {
        let text = self.node.text();
        for statement in &self.outline.statements {
            let elements = self.elements(None, statement);
            let is_emptied = statement.list != List::Braces && elements.iter().all(|(_, is_kept)| !is_kept);
            if is_emptied || statement.link.is_some_and(|link| self.is_severed(link)) {
                // The statement before it may have relied on it for its semicolon.
                variant.edits.replace(Span::new(statement.lead, statement.span.end), ";");
                continue;
            }
            // What follows may be a function or an object, with which no statement can begin.
            if statement.list == List::Expressions && !elements[0].1 {
                variant.edits.insert(statement.span.start, ";0,");
            }
            lists::retain(&mut variant.edits, text, &elements);
        }
        if self.modules.origins.contains(&self.script) && !variant.edits.is_empty() {
            variant.edits.insert(self.node.facts().code_start, self.directive());
            variant.edits.insert(text.len() as u32, self.footer(variant));
        }
    }
}

/// The code that declares `name` as `export` of `source`, in the way of `link`.
fn binding(link: &Link, name: &LinkedName, export: Option<&Atom>, source: &str) -> String {
    let required = format!("require({source})");
    match link.form {
        LinkForm::Import => import(export, &name.local, source),
        _ => format!("{}={}", name.local, export.map_or_else(|| required.clone(), |export| member(&required, export))),
    }
}

/// Adds `code`, an import or a declarator, to the header of `variant` or else right after `link`.
fn declare(variant: &mut Variant, link: &Link, is_in_header: bool, code: &str) {
    match (link.form, is_in_header) {
        (LinkForm::Declarator, true) => _ = write!(variant.header, "var {code};"),
        (LinkForm::Declarator, false) => variant.edits.wrap(link.span, "", format!(",{code}")),
        (_, true) => variant.header += code,
        (_, false) => variant.edits.wrap(link.span, "", format!(";{code}")),
    }
}

/// An `import` up to its specifier, with only the names that are kept.
fn clause(text: &str, names: &[(&LinkedName, bool)]) -> String {
    let kept = |is_in_braces| {
        let names = names.iter().filter(move |(name, is_kept)| *is_kept && name.is_in_braces == is_in_braces);
        names.map(|(name, _)| name.span.text(text).to_owned()).collect::<Vec<_>>()
    };
    let (mut parts, in_braces) = (kept(false), kept(true));
    parts.extend((!in_braces.is_empty()).then(|| format!("{{{}}}", in_braces.join(","))));
    if parts.is_empty() { "import ".to_owned() } else { format!("import {} from ", parts.join(",")) }
}
