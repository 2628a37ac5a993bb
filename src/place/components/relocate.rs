//! Moves the json, wxml, wxss and wxs of the chosen components, and rewrites the paths to and from them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use indexmap::IndexSet;

use super::Moves;
use crate::base::output::Output;
use crate::base::path;
use crate::base::tree::Tree;
use crate::input::Project;
use crate::place::markup;
use crate::place::packages::{MAIN, PackageId, Packages};
use crate::syntax::json::Editor;

impl Moves<'_> {
    pub fn relocate(
        &self,
        project: &Project,
        packages: &Packages,
        app_json: &Editor,
        output: &mut Output,
    ) -> Result<()> {
        if self.packages.is_empty() {
            return Ok(());
        }
        let new_route =
            |route: &str| self.packages.get(route).map(|package| path::under(&packages[*package].root, route));
        let mut editors: BTreeMap<&str, Editor> = BTreeMap::new();
        for used in &project.entries.uses {
            let (from, to) = (self.packages.get(&*used.user), self.packages.get(&*used.component));
            if from.is_none() && to.is_none() {
                continue;
            }
            let editor = match project.entries.by_route[&used.user].json.as_ref() {
                Some(json) if !editors.contains_key(&*used.user) => editors.entry(&used.user).or_insert(json.edit()?),
                Some(_) => &editors[&*used.user],
                None => app_json,
            };
            editor.set(
                &used.field,
                format!("/{}", new_route(&used.component).as_ref().unwrap_or(&used.component)).into(),
            );
            if let (Some(tag), Some(placeholder)) = (&used.tag, self.requested.get(&*used.component))
                && to.is_some()
                && self.can_wait(used)
                && !used.has_placeholder
            {
                editor.set(&["componentPlaceholder", tag], (*placeholder).into());
            }
        }
        for (route, editor) in editors {
            output.files.insert(format!("{route}.json"), editor.finish());
        }

        let before = output.files.clone();
        let destinations = self.destinations(&before, packages);
        let moved = |name: &str| destinations.get(name).map(|package| path::under(&packages[*package].root, name));
        for name in destinations.keys() {
            let new_name = moved(name).unwrap_or_default();
            let file = if markup::is_markup(name) {
                markup::rebased(&before, name, &new_name, moved)
            } else {
                before[name].clone()
            };
            output.files.remove(name);
            for successor in output.successors.values_mut().filter(|successor| *successor == name) {
                successor.clone_from(&new_name);
            }
            output.derive(name, &new_name, file);
        }
        Ok(())
    }

    /// Each component's own files, and the templates, styles and wxs that nothing outside its package uses.
    fn destinations(&self, files: &Tree, packages: &Packages) -> BTreeMap<String, PackageId> {
        let targets = |name: &str| markup::links(files, name, &files[name]).into_iter().map(|link| link.target);
        let mut users: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for name in files.keys().filter(|name| markup::is_markup(name)) {
            targets(name).for_each(|target| _ = users.entry(target).or_default().insert(name));
        }
        let own = self.packages.iter().flat_map(|(route, package)| {
            ["json", "wxml", "wxss"].map(|extension| (format!("{route}.{extension}"), *package))
        });
        let mut destinations: BTreeMap<_, _> = own.filter(|(name, _)| files.contains_key(name)).collect();

        let mut pending: IndexSet<_> = destinations.keys().filter(|name| markup::is_markup(name)).cloned().collect();
        while let Some(name) = pending.pop() {
            let package = destinations[&name];
            for target in
                targets(&name).filter(|target| markup::is_markup(target) && packages.containing(target) == MAIN)
            {
                let is_entry_file = files.contains_key(&format!("{}.json", path::without_extension(&target)))
                    && path::extension(&target) != "wxs";
                let can_move = files
                    .get(&target)
                    .is_some_and(|file| !markup::computes_relative_paths(&target, file.text("").unwrap_or_default()));
                let is_private = users[&target].iter().all(|user| destinations.get(*user) == Some(&package));
                if can_move && is_private && !is_entry_file && !destinations.contains_key(&target) {
                    destinations.insert(target.clone(), package);
                    pending.insert(target);
                }
            }
        }
        destinations
    }
}
