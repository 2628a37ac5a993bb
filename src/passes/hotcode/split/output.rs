//! Joins the parts of a split build. runtime.js has the tables, and downloads cold.js, which imports every cold part.

use std::fmt::Write;

use anyhow::Result;

use super::chunk::Split;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::graph::Node;
use crate::input::rewrite::{self, Names, Rewrite, Source};
use crate::input::{API_SPECIFIER, marks};
use crate::passes::hotcode::build::Chunk;
use crate::passes::hotcode::{ERROR, OWN_DIR};
use crate::passes::mover::{HELPERS, Linkage};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{self, embed, quote};

const RUNTIME: &str = include_str!("../../../../runtime-js/hotcode/split.js");

/// How a lazy script can load the cold code before anything else.
pub struct Wait {
    start: u32,
    is_commonjs: bool,
}

impl Wait {
    pub fn of(Chunk { parsed, text, traits, .. }: &Chunk<'_>) -> Option<Self> {
        traits.linkage.map(|_| Self { start: js::code_start(&parsed.module, text), is_commonjs: traits.is_commonjs })
    }
}

pub struct Writer<'a> {
    tree: &'a Tree,
    runtime: String,
    cold: String,
    names: Names,
    rewrites: Vec<Rewrite<'a>>,
    /// The path of each cold part, by the index of its table.
    parts: Vec<String>,
    /// The statements that export the tables.
    tables: String,
    uses_api: bool,
}

impl<'a> Writer<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let dir = tree.unused_dir(OWN_DIR);
        Self {
            tree,
            runtime: path::under(&dir, "runtime.js"),
            cold: path::under(&dir, "cold.js"),
            names: Names::default(),
            rewrites: Vec::new(),
            parts: Vec::new(),
            tables: String::new(),
            uses_api: false,
        }
    }

    /// `first` is the number of the script's block 0. `api_user` is its node, if its `vpt:runtime` is to be ours.
    pub fn add(
        &mut self,
        source: Source<'a>,
        first: usize,
        split: Option<Split>,
        wait: Option<Wait>,
        api_user: Option<&Node>,
    ) {
        let mut edits = split.map(|split| self.add_split(source, first, split)).unwrap_or_default();
        if let Some(Wait { start, is_commonjs }) = wait {
            let cold = quote(&path::specifier(source.id, &self.cold));
            edits.insert(start, if is_commonjs { format!(";require({cold});") } else { format!(";import{cold};") });
        }
        let requests = api_user.into_iter().flat_map(|node| &node.facts().requests);
        for request in requests.filter(|request| request.specifier == API_SPECIFIER) {
            self.uses_api = true;
            edits.replace(request.span, quote(&path::specifier(source.id, &self.runtime)));
        }
        if !edits.is_empty() {
            self.rewrites.push(Rewrite::in_place(source, edits));
        }
    }

    /// Returns the edits of the hot part.
    fn add_split(&mut self, source: Source<'a>, first: usize, split: Split) -> Edits {
        let Split { subject, table, table_length, .. } = &split;
        let index = self.parts.len();
        let _ = write!(
            self.tables,
            "export const t{index}=createTable({index},{first},{table_length},{});",
            quote(subject)
        );
        let runtime = quote(&path::specifier(source.id, &self.runtime));
        let declaration = match split.linkage {
            // First among the imports, so that the table is there even if a cycle calls in early.
            Linkage::Import => format!(";import{{t{index} as {table}}}from{runtime};"),
            Linkage::Require => format!(";var {table}=require({runtime}).t{index};"),
        };
        let mut edits = Edits::default();
        edits.insert(split.start, declaration);
        edits.extend(&split.hot);

        let name = self.names.beside(self.tree, source.id, "cold");
        self.parts.push(name.clone());
        self.rewrites.push(Rewrite { source, name, edits: split.cold });
        edits
    }

    pub fn finish(self) -> Result<Tree> {
        let mut output = rewrite::apply(self.tree, &self.rewrites)?;
        output.insert(self.runtime.clone(), File::new(self.runtime_text()? + marks::ending(false)));
        output.insert(self.cold.clone(), File::new(self.cold_text()? + marks::ending(false)));
        Ok(output)
    }

    fn runtime_text(&self) -> Result<String> {
        let mut exported = vec!["arrive"];
        let mut rest = String::new();
        if self.uses_api {
            exported.extend(["ready", "onMiss"]);
            // It gives way to the names that are declared here.
            rest = format!("export*from{};", quote(API_SPECIFIER));
        }
        let code = embed::compact(&[ERROR, RUNTIME], &[&exported[..], &["createTable"]].concat())?;
        Ok(format!("{}{code};{}export{{{}}};{rest}", marks::SPLIT_SIGN, self.tables, exported.join(",")))
    }

    /// One module imports them all, so that they are one load set and arrive together.
    fn cold_text(&self) -> Result<String> {
        let mut text = "import{arrive}from\"./runtime.js\";".to_owned();
        let names: Vec<_> = (0..self.parts.len()).map(|index| format!("part{index}")).collect();
        for (name, part) in names.iter().zip(&self.parts) {
            let _ = write!(text, "import {name} from{};", quote(&path::specifier(&self.cold, part)));
        }
        Ok(format!("{text}{};arrive([{}],helpers)", embed::compact(&[HELPERS], &["helpers"])?, names.join(",")))
    }
}
