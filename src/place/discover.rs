//! Builds the graph: from the entries outwards, and then the scripts that may be reached in ways that do not show.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graph::{Graph, Kind, ModuleId, Node, NodeId, Target};
use super::scan::{Facts, Form, RequestKind, scan_json};
use crate::base::diagnostic::{Diagnostic, closest, place};
use crate::base::path;
use crate::host;
use crate::input::Project;
use crate::input::entries::EntryKind;
use crate::input::resolve::{Resolution, resolve};

/// The result of scanning each script.
pub type Scans = BTreeMap<String, Result<Arc<Facts>, Diagnostic>>;

/// How a script was first reached, which settles its kind if its text does not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Entry,
    Import,
    Host,
}

impl<'a> Graph<'a> {
    pub fn build(project: &'a Project, scans: &Scans) -> Result<Self, Diagnostic> {
        let (nodes, by_id) = Default::default();
        let mut graph = Self {
            project,
            nodes,
            by_id,
            unreached: Vec::new(),
            stale: Vec::new(),
            is_wholly_rebuilt: false,
            has_computed_import: false,
            warnings: Vec::new(),
        };
        for (index, (route, entry)) in project.entries.by_route.iter().enumerate() {
            let node = graph.add(
                scans,
                &entry.script,
                if entry.kind.registrar().is_some() { Reach::Entry } else { Reach::Host },
            )?;
            if let Some(other) = graph.nodes[node].entry.replace(index) {
                return Err(place::shared_registration(&entry.script, &[graph.route(other), route], None));
            }
            // The host reads the exports of a plugin's script, and a worker's files require each other.
            graph.nodes[node].is_required = entry.kind == EntryKind::Script;
        }
        let followed = graph.follow(scans, 0)?;
        graph.add_the_rest(scans, followed)?;
        Ok(graph)
    }

    /// Sorts the scripts that no entry visibly reaches into those that ship, those left out, and those of an old build.
    fn add_the_rest(&mut self, scans: &Scans, followed: NodeId) -> Result<(), Diagnostic> {
        let project = self.project;
        let is_restored = |file: &str| project.tree[file].age >= crate::base::file::Age::Restored;
        // Placing leaves no chunk as it was, so one that was not restored is from a new build.
        let is_rebuilt = self
            .nodes
            .iter()
            .any(|node| node.kind != Kind::Native && path::is_script(&node.id) && !is_restored(&node.id));
        let is_wholly_rebuilt =
            is_rebuilt && self.nodes.iter().all(|node| node.entry.is_none() || !is_restored(&node.id));
        let is_commonjs = |file: &str| scans[file].as_ref().is_ok_and(|facts| matches!(facts.form, Form::CommonJs));
        // A bundler writes neither of these, so a new build does not replace them.
        let is_old =
            |file: &str| is_rebuilt && is_restored(file) && !is_commonjs(file) && !file.contains("miniprogram_npm/");
        let is_candidate = |file: &&String| {
            !((is_wholly_rebuilt && is_old(file)) || project.tools.ignores(file) || Some(*file) == project.api.as_ref())
        };

        // CommonJS files ship whether or not vpt can see what reaches them, so what they require must ship too.
        for file in scans.keys().filter(is_candidate).filter(|file| host::uploads(file) && is_commonjs(file)) {
            self.add(scans, file, Reach::Host)?;
        }
        let followed = self.follow(scans, followed)?;

        let required = self.computed_prefixes(|facts| &facts.require_prefixes);
        let unseen: Vec<_> = scans.keys().filter(is_candidate).filter(|file| self.find(file).is_none()).collect();
        for file in unseen {
            let form = scans[file].as_ref().ok().map(|facts| &facts.form);
            if form.is_some()
                && required.iter().any(|prefix| file.starts_with(prefix))
                && !file.contains("miniprogram_npm/")
            {
                let node = self.add(scans, file, Reach::Host)?;
                self.nodes[node].is_required = true;
            } else if self.has_computed_import {
                self.add_orphan(scans, file)?;
            } else if matches!(form, Some(Form::Plain | Form::Sloppy(_))) && host::uploads(file) && !is_old(file) {
                self.add(scans, file, Reach::Host)?;
            } else {
                self.unreached.push(file.clone());
            }
        }
        let imported = self.computed_prefixes(|facts| &facts.json_prefixes);
        for file in project
            .tree
            .keys()
            .filter(|file| file.ends_with(".json") && imported.iter().any(|prefix| file.starts_with(prefix)))
        {
            if self.find(file).is_none() && !project.is_configuration(file) {
                self.add_orphan(scans, file)?;
            }
        }
        self.follow(scans, followed)?;

        self.is_wholly_rebuilt = is_wholly_rebuilt;
        self.stale = scans.keys().filter(|file| is_old(file) && self.find(file).is_none()).cloned().collect();
        self.unreached.retain(|file| !self.by_id.contains_key(file) && !is_old(file));
        Ok(())
    }

    fn add_orphan(&mut self, scans: &Scans, file: &str) -> Result<(), Diagnostic> {
        let node = self.add(scans, file, Reach::Import)?;
        self.nodes[node].is_orphan = true;
        Ok(())
    }

    fn add(&mut self, scans: &Scans, file: &str, reach: Reach) -> Result<NodeId, Diagnostic> {
        if let Some(node) = self.find(file) {
            return Ok(node);
        }
        let facts = scans
            .get(file)
            .cloned()
            .unwrap_or_else(|| Ok(Arc::new(scan_json(file, self.project.tree[file].text(file)?)?)))?;
        let is_foreign = file.contains("miniprogram_npm/") || file.ends_with(".cjs");
        let kind = match &facts.form {
            Form::Esm => Kind::Chunk,
            Form::Mixed { .. } => Kind::Mixed,
            Form::Sloppy(Some(error)) if reach == Reach::Import && !is_foreign => return Err(error.clone()),
            Form::Sloppy(Some(_)) if facts.has_dynamic_import() => Kind::Mixed,
            Form::Sloppy(None) if reach == Reach::Import && !is_foreign => Kind::Chunk,
            Form::Plain if reach != Reach::Host && !is_foreign => Kind::Chunk,
            // A bundler's manifest lists modules, even one that only calls `require`.
            Form::CommonJs if facts.hidden_names.is_empty() && self.project.manifest.chunks.contains_key(file) => {
                Kind::Chunk
            }
            Form::CommonJs | Form::Plain | Form::Sloppy(_) => Kind::Native,
        };
        self.has_computed_import |= facts.has_computed_import;
        self.by_id.insert(file.to_owned(), self.nodes.len());
        self.nodes.push(Node {
            id: ModuleId(file.to_owned()),
            kind,
            facts,
            targets: Vec::new(),
            entry: None,
            is_required: false,
            is_orphan: false,
        });
        Ok(self.nodes.len() - 1)
    }

    /// Resolves the requests of the nodes from `next` on, adding what they lead to. Returns the number of nodes.
    fn follow(&mut self, scans: &Scans, mut next: NodeId) -> Result<NodeId, Diagnostic> {
        while next < self.nodes.len() {
            let facts = Arc::clone(&self[next].facts);
            let targets = (0..facts.requests.len()).map(|request| self.target(scans, next, request));
            self.nodes[next].targets = targets.collect::<Result<_, _>>()?;
            next += 1;
        }
        Ok(next)
    }

    fn target(&mut self, scans: &Scans, importer: NodeId, request: usize) -> Result<Option<Target>, Diagnostic> {
        let request = &self[importer].facts.requests[request];
        let (specifier, is_require) =
            (&request.specifier, matches!(request.kind, RequestKind::Require | RequestKind::RequireAsync));
        let at = || self.excerpt(importer, request.span);
        match resolve(self.project, &self[importer].id, specifier) {
            Resolution::Found { file, .. } if path::is_script(&file) == request.is_json => match request.kind {
                // Options that are not written out are checked when they are known.
                RequestKind::Dynamic { has_options: true } if !request.is_json => {
                    Ok(Some(Target { node: self.add(scans, &file, Reach::Import)?, suits_host: false }))
                }
                _ if is_require => Ok(None),
                _ => Err(place::wrong_module_type(&file, request.is_json, at())),
            },
            Resolution::Found { file, suits_host } => {
                let node = self.add(scans, &file, if is_require { Reach::Host } else { Reach::Import })?;
                self.nodes[node].is_required |= is_require;
                Ok(Some(Target { node, suits_host }))
            }
            // Libraries probe for optional modules inside `try`.
            _ if is_require => Ok(None),
            Resolution::Outside => Err(place::outside_directory(specifier, at())),
            Resolution::Missing => {
                let wanted = path::join(path::dir_of(&self[importer].id), specifier).unwrap_or_default();
                Err(place::missing_chunk(specifier, closest(&wanted, scans.keys().map(String::as_str)), at()))
            }
            Resolution::UnknownPackage if request.kind == RequestKind::Static => {
                Err(place::unknown_package(specifier, at()))
            }
            Resolution::UnknownPackage => {
                self.warnings.push(place::unknown_dynamic_package(specifier, at()));
                Ok(None)
            }
        }
    }

    /// The beginnings of the paths that a `require` or `import()` of an expression may ask for.
    fn computed_prefixes(&self, of: impl Fn(&Facts) -> &Vec<String>) -> Vec<String> {
        let own_code = self.nodes.iter().filter(|node| !node.id.contains("miniprogram_npm/"));
        let prefixes = own_code.flat_map(|node| of(&node.facts).iter().map(move |prefix| (node, prefix)));
        let from_root = |(node, prefix): (&Node, &String)| match prefix.as_str() {
            "" => Some(String::new()),
            _ => path::join(path::dir_of(&node.id), prefix),
        };
        prefixes.filter_map(from_root).collect()
    }
}
