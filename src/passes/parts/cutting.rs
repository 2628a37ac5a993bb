//! Collects the edits that one choice of fates comes to, and what there is to tell of it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::fates::Fates;
use super::fragments::Fragments;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::Graph;
use crate::input::Project;
use crate::input::rewrite::{self, Names, Rewrite};
use crate::place::division::{Content, Division};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;

/// The divided app.
pub struct Cut {
    pub project: Project,
    pub division: Division,
    /// The path of each part.
    pub names: Vec<String>,
}

pub struct Cutting<'a> {
    pub graph: &'a Graph<'a>,
    pub fragments: &'a Fragments,
    pub fates: &'a Fates,
    /// The path of each part.
    names: Vec<String>,
    /// By script, and then by part. `None` is the script itself.
    edits: BTreeMap<(FileId, Option<usize>), Edits>,
    preludes: BTreeMap<String, Vec<String>>,
    division: Division,
}

impl<'a> Cutting<'a> {
    pub fn new(graph: &'a Graph<'a>, fragments: &'a Fragments, fates: &'a Fates) -> Self {
        let mut names = Names::default();
        let names = fates.parts.iter().map(|part| names.beside(&graph.project.tree, graph[part.script].id(), "part"));
        let (edits, preludes, division) = Default::default();
        Self { graph, fragments, fates, names: names.collect(), edits, preludes, division }
    }

    pub fn name_of(&self, part: usize) -> &str {
        &self.names[part]
    }

    /// The string by which `script`, or a part of it, loads `part`.
    pub fn specifier(&self, script: FileId, part: usize) -> String {
        quote(&path::specifier(self.graph[script].id(), &self.names[part]))
    }

    /// The edits to what is left of `script`.
    pub fn edit(&mut self, script: FileId) -> &mut Edits {
        self.edits.entry((script, None)).or_default()
    }

    /// `edits` make the part of the text of its script.
    pub fn add_part(&mut self, part: usize, edits: Edits, contents: Vec<Content>) {
        self.edits.insert((self.fates.parts[part].script, Some(part)), edits);
        self.division.parts.insert(self.names[part].clone(), contents);
    }

    /// Has `script`, or its part `own`, require `parts` before it runs.
    pub fn require_first(&mut self, script: FileId, own: Option<usize>, parts: impl IntoIterator<Item = usize>) {
        let name = own.map_or(self.graph[script].name(), |part| &self.names[part]);
        self.preludes.insert(name.to_owned(), parts.into_iter().map(|part| self.names[part].clone()).collect());
    }

    pub fn note_dropped(&mut self, script: FileId, content: Content) {
        self.division.dropped.entry(self.graph[script].name().to_owned()).or_default().push(content);
    }

    /// `None` if nothing has changed.
    pub fn finish(self) -> Result<Option<Cut>> {
        let Self { graph, names, edits, preludes, division, .. } = self;
        let rewrite = |((script, part), edits): ((FileId, Option<usize>), Edits)| {
            let name = part.map_or(graph[script].name(), |part| &names[part]).to_owned();
            Rewrite { source: graph[script].source(), name, edits }
        };
        let rewrites: Vec<_> = edits.into_iter().filter(|(_, edits)| !edits.is_empty()).map(rewrite).collect();
        if rewrites.is_empty() {
            return Ok(None);
        }
        let mut project = rewrite::derive(graph.project, &rewrites)?;
        preludes.into_iter().for_each(|(script, parts)| project.preludes.entry(script).or_default().extend(parts));
        Ok(Some(Cut { project, division, names }))
    }
}
