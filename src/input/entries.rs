//! Finds the files that WeChat runs by their fixed paths, in each of the ways that it finds them.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::app::{App, Enclave, EnclaveKind, inner_path, is_written, own_subpackages};
use crate::base::diagnostic::{Diagnostic, Diagnostics, project};
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::Host;
use crate::syntax::json::{Field, Json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    App,
    /// game.js.
    Game,
    Page,
    Component,
    /// A subpackage's `entry`, a plugin's `export` or a functional page. The host may read its exports.
    Script,
    Worker,
}

impl EntryKind {
    pub fn registrar(self) -> Option<&'static str> {
        match self {
            Self::App => Some("App"),
            Self::Page => Some("Page"),
            Self::Component => Some("Component"),
            Self::Game | Self::Script | Self::Worker => None,
        }
    }

    /// Whether it is the script that runs first.
    pub fn is_first(self) -> bool {
        matches!(self, Self::App | Self::Game)
    }
}

#[derive(Clone)]
pub struct Entry {
    pub kind: EntryKind,
    /// The file that holds its code, which is not at its route if the bundler hashed the name.
    pub script: String,
    /// The JSON file of a page or component.
    pub json: Option<Json>,
    /// Whether WeChat looks for it at a set path, so that it cannot move.
    pub is_pinned: bool,
}

/// One JSON value that names a component.
#[derive(Clone)]
pub struct ComponentUse {
    /// The route of the page or component, or `app`.
    pub user: String,
    pub component: String,
    /// The keys that lead to the value.
    pub field: Vec<String>,
    /// `None` for the default of a generic, which cannot have a placeholder.
    pub tag: Option<String>,
    pub has_placeholder: bool,
    /// Whether vpt is to write that placeholder, since the component lies in another subpackage.
    pub is_owed_placeholder: bool,
    /// Whether it stands in for another component, so must be there at once.
    pub is_placeholder: bool,
}

#[derive(Clone, Default)]
pub struct Entries {
    /// By route: the path without its extension.
    pub by_route: IndexMap<String, Entry>,
    pub uses: Vec<ComponentUse>,
    /// The routes that have no script.
    pub missing: Vec<String>,
    pub faults: Diagnostics,
}

/// Where to look for entries.
pub struct EntrySearch<'a> {
    pub host: &'a Host,
    pub tree: &'a Tree,
    pub app: &'a App,
    pub script_of: &'a dyn Fn(&str) -> Option<String>,
    /// In a source directory, npm components have not been built yet.
    pub expects_npm: bool,
    pub placeholders: Placeholders,
}

/// What to do about a component of another subpackage that has no placeholder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placeholders {
    Required,
    /// A framework writes none, and its build is uploaded all the same.
    AddedWithWarning,
    /// Other plugins of the build may add them to its output, which is too late for vpt.
    Added,
}

impl EntrySearch<'_> {
    /// Fails on JSON of the wrong shape. What is only missing is left out, and noted among the faults.
    pub fn run(&self) -> Result<Entries, Diagnostic> {
        if self.host.has_pages { self.in_mini_program() } else { self.in_game() }
    }

    fn in_game(&self) -> Result<Entries, Diagnostic> {
        let mut entries = Entries::default();
        self.add(&mut entries, self.host.entry, EntryKind::Game, &self.app.json.root());
        for (declared, root) in own_subpackages(&self.app.json)? {
            let route = root.strip_suffix(".js").map_or_else(|| path::under(&root, self.host.entry), str::to_owned);
            self.add(&mut entries, &route, EntryKind::Script, &declared.get("root"));
        }
        self.add_enclaves(&mut entries);
        Ok(entries)
    }

    fn in_mini_program(&self) -> Result<Entries, Diagnostic> {
        let mut entries = Entries::default();
        let root = self.app.json.root();
        self.add(&mut entries, "app", EntryKind::App, &root);
        for config in self.app.configs() {
            self.add_package(&mut entries, &config.root(), "")?;
            for (declared, dir) in own_subpackages(config)? {
                self.add_package(&mut entries, &declared, &dir)?;
            }
        }
        // The host opens this page itself, so `pages` need not list it.
        let location_page = root.get("openLocationPagePath");
        if is_written(&location_page) {
            self.add(&mut entries, &inner_path(&location_page, "")?, EntryKind::Page, &location_page);
        }
        self.add_fixed_components(&mut entries)?;
        self.add_enclaves(&mut entries);

        self.add_components(&mut entries, "app", &root)?;
        let mut next = 0;
        while let Some((route, _)) = entries.by_route.get_index(next) {
            let route = route.clone();
            if let Some(json) = entries.by_route[next].json.take() {
                let added = self.add_components(&mut entries, &route, &json.root());
                entries.faults.keep(added);
                entries.by_route[next].json = Some(json);
            }
            next += 1;
        }
        Ok(entries)
    }

    fn add_package(&self, entries: &mut Entries, declared: &Field<'_>, root: &str) -> Result<(), Diagnostic> {
        for page in declared.get("pages").items()? {
            self.add(entries, &inner_path(&page, root)?, EntryKind::Page, &page);
        }
        let exports = declared.get("plugins").members()?.into_iter().map(|(_, plugin)| plugin.get("export"));
        let own_entry = (!root.is_empty()).then(|| declared.get("entry"));
        for script in exports.chain(own_entry).filter(|script| script.value().is_some()) {
            let file = inner_path(&script, root)?;
            self.add(entries, file.strip_suffix(".js").unwrap_or(&file), EntryKind::Script, &script);
        }
        for (_, plugin) in declared.get("plugins").members()? {
            for (_, page) in plugin.get("genericsImplementation").members()? {
                self.add_named(entries, &path::under(root, "app"), &page)?;
            }
        }
        Ok(())
    }

    /// The components that the host finds at a set path, or by a path that vpt does not rewrite.
    fn add_fixed_components(&self, entries: &mut Entries) -> Result<(), Diagnostic> {
        let root = self.app.json.root();
        let in_skills = self.app.skill_dirs.iter().flat_map(|dir| self.tree.names_under(dir));
        let in_skills = in_skills.filter_map(|name| name.strip_suffix(".wxml"));
        for route in ["custom-tab-bar/index", "app-bar/index"].into_iter().chain(in_skills) {
            if (self.script_of)(route).is_some() {
                self.add(entries, route, EntryKind::Component, &root);
            }
        }
        let cards = root.get("accountCardPackage");
        for card in cards.get("cardList").items()? {
            let component = card.get("componentPath");
            let route = inner_path(&component, &inner_path(&cards.get("root"), "")?)?;
            self.add(entries, &route, EntryKind::Component, &component);
        }
        if let Some(ext) = &self.app.ext {
            self.add_named(entries, "app", &ext.root().get("usingComponents"))?;
            for (route, page) in ext.root().get("extPages").members()? {
                self.add_named(entries, route, &page.get("usingComponents"))?;
            }
        }
        Ok(())
    }

    /// Adds the components that the members of `object` name, as `user` would find them.
    fn add_named(&self, entries: &mut Entries, user: &str, object: &Field<'_>) -> Result<(), Diagnostic> {
        for (_, component) in object.members()? {
            if let Some(route) = entries.faults.keep(self.resolve_component(user, &component)).flatten() {
                self.add(entries, &route, EntryKind::Component, &component);
            }
        }
        Ok(())
    }

    fn add_enclaves(&self, entries: &mut Entries) {
        let named_at = self.app.json.root();
        for Enclave { root, kind } in &self.app.enclaves {
            let routes = self.tree.names_under(root).filter(|name| !name.ends_with(".d.ts"));
            for route in routes.map(|name| path::without_extension(name)) {
                let kind = match kind {
                    _ if (self.script_of)(route).is_none() => continue,
                    EnclaveKind::OpenData if route != path::under(root, "index") => continue,
                    EnclaveKind::Workers { .. } | EnclaveKind::OpenData => EntryKind::Worker,
                    EnclaveKind::FunctionalPages => EntryKind::Script,
                };
                self.add(entries, route, kind, &named_at);
            }
        }
    }

    fn add(&self, entries: &mut Entries, route: &str, kind: EntryKind, named_at: &Field<'_>) {
        if entries.by_route.contains_key(route) {
            return;
        }
        let Some(script) = (self.script_of)(route) else {
            entries.missing.push(route.to_owned());
            let similar = || self.tree.keys().find(|name| name.eq_ignore_ascii_case(&format!("{route}.js")));
            return entries.faults.fault(None, || project::missing_entry(route, similar(), named_at.excerpt()));
        };
        let name = format!("{route}.json");
        let file = if matches!(kind, EntryKind::Page | EntryKind::Component) { self.tree.get(&name) } else { None };
        let json = file.and_then(|file| entries.faults.keep(Json::parse(&name, file)));
        entries.by_route.insert(route.to_owned(), Entry { kind, script, json, is_pinned: true });
    }

    fn add_components(&self, entries: &mut Entries, user: &str, config: &Field<'_>) -> Result<(), Diagnostic> {
        config.members()?;
        let mut placeholders = config.get("componentPlaceholder").members()?;
        placeholders.extend(self.app.json.root().get("componentPlaceholder").members()?);
        let tagged = config.get("usingComponents").members()?.into_iter().map(|(tag, field)| (Some(tag), field));
        let defaults =
            config.get("componentGenerics").members()?.into_iter().map(|(_, generic)| (None, generic.get("default")));
        let mut warned_of = BTreeSet::new();
        for (tag, field) in tagged.chain(defaults.filter(|(_, field)| field.value().is_some())) {
            let Some(component) = entries.faults.keep(self.resolve_component(user, &field)).flatten() else { continue };
            if !entries.by_route.contains_key(&component) {
                self.add(entries, &component, EntryKind::Component, &field);
                let Some(added) = entries.by_route.get_mut(&component) else { continue };
                added.is_pinned = false;
            }
            let has_placeholder = placeholders.iter().any(|(waiting, _)| Some(*waiting) == tag);
            let package_of = |route| self.app.subpackage_of(route).map(|subpackage| &subpackage.root);
            let out_of_reach = package_of(&component).filter(|root| package_of(user) != Some(root) && !has_placeholder);
            let can_add = self.placeholders != Placeholders::Required && tag.is_some() && user != "app";
            let is_owed_placeholder = out_of_reach.is_some() && can_add;
            match out_of_reach {
                Some(root) if !can_add => entries.faults.push(project::needs_placeholder(root, field.excerpt())),
                Some(root) if self.placeholders == Placeholders::AddedWithWarning && warned_of.insert(root) => {
                    entries.faults.push(project::placeholder_added(root, field.excerpt()));
                }
                _ => {}
            }
            entries.uses.push(ComponentUse {
                user: user.to_owned(),
                component,
                field: field.path,
                tag: tag.map(str::to_owned),
                has_placeholder: has_placeholder || is_owed_placeholder,
                is_owed_placeholder,
                is_placeholder: tag.is_some()
                    && placeholders.iter().any(|(_, stand_in)| stand_in.value().and_then(Value::as_str) == tag),
            });
        }
        Ok(())
    }

    /// `None` for a component that the host provides.
    fn resolve_component(&self, user: &str, field: &Field<'_>) -> Result<Option<String>, Diagnostic> {
        let target = field.string()?;
        // A relative path leads to the disk, whatever `useExtendedLib` supplies.
        if target.contains("://") || (self.app.is_extended(user, target) && !path::is_relative(target)) {
            return Ok(None);
        }
        let target = &self.app.expand_alias(target).unwrap_or_else(|| target.to_owned());
        let is_bare = !target.starts_with('/') && !path::is_relative(target);
        let mut bases = vec![path::join_url(path::dir_of(user), target)];
        if is_bare {
            bases.extend(path::ancestors(user).filter_map(|dir| path::join(dir, &format!("miniprogram_npm/{target}"))));
        }
        let candidates = || bases.iter().flat_map(|base| [base.clone(), path::under(base, "index")]);
        let has = |route: &String, extension| self.tree.contains_key(&format!("{route}.{extension}"));
        let found = (candidates().find(|route| has(route, "json") && has(route, "wxml")))
            .or_else(|| candidates().find(|route| (self.script_of)(route).is_some()));
        let is_unbuilt = !self.expects_npm && (is_bare || target.contains("miniprogram_npm/"));
        if found.is_none() && !is_unbuilt {
            return Err(project::missing_component(target, is_bare, field.excerpt()));
        }
        Ok(found)
    }
}
