//! Joins the parts of a split build. runtime.js has the tables, and downloads cold.js, which imports every cold part.
//!
//! A subpackage that is split has a pair of its own, so that its cold code is not downloaded before it is.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;

use super::chunk::Split;
use super::passed::Passed;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::graph::Node;
use crate::input::rewrite::{self, Names, Rewrite, Source};
use crate::input::{API_SPECIFIER, marks};
use crate::passes::hotcode::build::{Chunk, Visited};
use crate::passes::hotcode::{ERROR, OWN_DIR};
use crate::passes::mover::{HELPERS, Linkage};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{self, embed, quote};

const RUNTIME: &str = include_str!("../../../../runtime-js/hotcode/split.js");

/// What becomes of one script.
#[derive(Default)]
pub struct Fate {
    pub split: Option<Split>,
    pub wait: Option<Wait>,
    pub functions: usize,
    pub matched: usize,
    pub passed: Passed,
}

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
    names: Names,
    rewrites: Vec<Rewrite<'a>>,
    /// By the root of their package.
    groups: BTreeMap<&'a str, Group>,
    uses_api: bool,
}

/// The cold code of one package.
struct Group {
    runtime: String,
    cold: String,
    /// Main has a runtime.js even if only subpackages have cold code.
    is_needed: bool,
    /// The path of each cold part, by the index of its table.
    parts: Vec<String>,
    /// The statements that export the tables.
    tables: String,
}

impl<'a> Writer<'a> {
    /// `roots` are those of the packages that have cold code. Main's is empty.
    pub fn new(tree: &'a Tree, roots: &BTreeSet<&'a str>) -> Self {
        let group = |root| {
            let dir = tree.unused_dir(&path::under(root, OWN_DIR));
            let [runtime, cold] = ["runtime.js", "cold.js"].map(|name| path::under(&dir, name));
            (root, Group { runtime, cold, is_needed: roots.contains(root), parts: Vec::new(), tables: String::new() })
        };
        let groups = roots.iter().copied().chain([""]).map(group).collect();
        Self { tree, names: Names::default(), rewrites: Vec::new(), groups, uses_api: false }
    }

    /// `root` is that of the package which it lies in. `api_user` is its node, if its `vpt:runtime` is to be ours.
    pub fn add(&mut self, script: Visited<'a, Fate>, root: &str, api_user: Option<&Node>) {
        let Visited { source, first, made: Fate { split, wait, .. }, .. } = script;
        let mut edits = split.map(|split| self.add_split(source, root, first, split)).unwrap_or_default();
        if let Some(Wait { start, is_commonjs }) = wait {
            // It can call into its own package, and into main.
            for (_, group) in self.groups.iter().filter(|(of, group)| group.is_needed && ["", root].contains(of)) {
                let cold = quote(&path::specifier(source.id, &group.cold));
                edits.insert(start, if is_commonjs { format!(";require({cold});") } else { format!(";import{cold};") });
            }
        }
        let requests = api_user.into_iter().flat_map(|node| &node.facts().requests);
        for request in requests.filter(|request| request.specifier == API_SPECIFIER) {
            self.uses_api = true;
            edits.replace(request.span, quote(&path::specifier(source.id, &self.groups[""].runtime)));
        }
        if !edits.is_empty() {
            self.rewrites.push(Rewrite::in_place(source, edits));
        }
    }

    /// Returns the edits of the hot part.
    fn add_split(&mut self, source: Source<'a>, root: &str, first: usize, split: Split) -> Edits {
        let Split { subject, table, table_length, .. } = &split;
        let group = self.groups.get_mut(root).expect("its package has cold code");
        let index = group.parts.len();
        let subject = quote(subject);
        let _ =
            write!(group.tables, "export const t{index}=createTable(group,{index},{first},{table_length},{subject});");
        let runtime = quote(&path::specifier(source.id, &group.runtime));
        let declaration = match split.linkage {
            // First among the imports, so that the table is there even if a cycle calls in early.
            Linkage::Import => format!(";import{{t{index} as {table}}}from{runtime};"),
            Linkage::Require => format!(";var {table}=require({runtime}).t{index};"),
        };
        let mut edits = Edits::default();
        edits.insert(split.start, declaration);
        edits.extend(&split.hot);

        let name = self.names.beside(self.tree, source.id, "cold");
        group.parts.push(name.clone());
        self.rewrites.push(Rewrite { source, name, edits: split.cold });
        edits
    }

    pub fn finish(self) -> Result<Tree> {
        let mut output = rewrite::apply(self.tree, &self.rewrites)?;
        for (root, group) in &self.groups {
            let mut runtime = if root.is_empty() { self.machinery()? } else { self.way_to_machinery(group) };
            if group.is_needed {
                let _ = write!(runtime, "export const group=createGroup(()=>import(\"./cold.js\"));{}", group.tables);
                output.insert(group.cold.clone(), File::new(group.cold_text()? + marks::ending(false)));
            }
            output.insert(group.runtime.clone(), File::new(runtime + marks::ending(false)));
        }
        Ok(output)
    }

    /// What all groups share. It is in main's runtime.js.
    fn machinery(&self) -> Result<String> {
        let mut exported = vec!["arrive", "createGroup", "createTable"];
        let mut rest = String::new();
        if self.uses_api {
            exported.extend(["ready", "onMiss"]);
            // It gives way to the names that are declared here.
            rest = format!("export*from{};", quote(API_SPECIFIER));
        }
        let code = embed::compact(&[ERROR, RUNTIME], &exported)?;
        Ok(format!("{}{code};export{{{}}};{rest}", marks::SPLIT_SIGN, exported.join(",")))
    }

    fn way_to_machinery(&self, group: &Group) -> String {
        let main = quote(&path::specifier(&group.runtime, &self.groups[""].runtime));
        format!("import{{createGroup,createTable}}from{main};export{{arrive}}from{main};")
    }
}

impl Group {
    /// One module imports them all, so that they are one load set and arrive together.
    fn cold_text(&self) -> Result<String> {
        let mut text = "import{arrive,group}from\"./runtime.js\";".to_owned();
        let names: Vec<_> = (0..self.parts.len()).map(|index| format!("part{index}")).collect();
        for (name, part) in names.iter().zip(&self.parts) {
            let _ = write!(text, "import {name} from{};", quote(&path::specifier(&self.cold, part)));
        }
        Ok(format!("{text}{};arrive(group,[{}],helpers)", embed::compact(&[HELPERS], &["helpers"])?, names.join(",")))
    }
}
