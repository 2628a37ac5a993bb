//! The scripts that vpt adds: the loader in main, and with each library the one that announces it.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;

use super::users::{self, View, is_final};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::Graph;
use crate::input::libraries::Library;
use crate::input::marks;
use crate::syntax::js::{self, embed, quote};

const LOADER: &str = include_str!("../../../runtime-js/libraries/loader.js");
const GATE: &str = include_str!("../../../runtime-js/libraries/gate.js");
const START: &str = include_str!("../../../runtime-js/libraries/start.js");
const NAMESPACE: &str = include_str!("../../../runtime-js/lowering/modules.js");

/// Fields that only these sources know.
const PRIVATE_FIELDS: [&str; 7] = ["calls", "hasStarted", "holds", "onLate", "shownAt", "start", "takers"];

pub struct Generator<'a> {
    pub graph: &'a Graph<'a>,
    /// The path of the loader.
    pub loader: &'a str,
    pub features: Vec<&'static str>,
}

impl Generator<'_> {
    fn compact(&self, sources: &[&str], kept: &[&str]) -> Result<String> {
        embed::compact_with(sources, kept, &self.features, &PRIVATE_FIELDS)
    }

    pub fn loader(&self, libraries: &[Library]) -> Result<File> {
        let api = path::specifier(self.loader, self.graph.project.api.as_deref().unwrap_or_default());
        let names = serde_json::to_string(&Vec::from_iter(libraries.iter().map(|library| &library.name)))?;
        let given = format!(
            "const NAMES={};const ENTRIES={};const FAILURE_HANDLER=()=>require({}).onLoadFailure.handler",
            js::escape_line_separators(&names),
            quote(&format!("{}/", path::dir_of(self.loader))),
            quote(&api)
        );
        let gate = if self.features.contains(&"pages") { GATE } else { "" };
        Ok(File::new(self.compact(&[&given, LOADER, gate], &[])? + marks::ending(false)))
    }

    /// For a library that webpack's registry will run, once `parts` have put it there.
    pub fn entry_of_parts(&self, number: usize, entry: &str, parts: &[String]) -> Result<File> {
        let loads = parts.iter().map(|part| format!("require({});", quote(&path::specifier(entry, part))));
        self.entry(number, entry, "", &String::from_iter(loads), &[])
    }

    pub fn entry_of_script(&self, number: usize, entry: &str, script: FileId, views: &BTreeSet<View>) -> Result<File> {
        let node = &self.graph[script];
        let attributes = if node.name().ends_with(".json") { "with{type:\"json\"}" } else { "" };
        let specifier = quote(&path::specifier(entry, node.id()));
        let has_bindings = users::has_bindings(self.graph, script);
        let is_required =
            !has_bindings || views.contains(&View::Required) || views.contains(&View::TranspiledNamespace);
        let mut imports = if has_bindings { format!("import{specifier}{attributes};") } else { String::new() };
        let mut code = if is_required { format!("const required=require({specifier});") } else { String::new() };

        let mut members = Vec::new();
        for (index, view) in views.iter().enumerate() {
            match view {
                View::Export(name) if has_bindings => {
                    let _ = write!(imports, "import{{{} as $v{index}}}from{specifier}{attributes};", quote(name));
                    members.push(match is_final(self.graph, script, name) {
                        true => format!("[{}]:$v{index}", quote(name)),
                        false => format!("get {}(){{return $v{index}}}", quote(name)),
                    });
                }
                View::Namespace => _ = write!(imports, "import*as $v from{specifier}{attributes};"),
                _ => {}
            }
        }
        code.extend(has_bindings.then(|| format!("const bindings={{{}}};", members.join(","))));
        let value = |view: &View| match view {
            View::Export(_) if has_bindings => "bindings",
            View::Export(name) if name == "default" => "required&&required.__esModule?required:{default:required}",
            View::Required | View::Export(_) => "required",
            View::TranspiledNamespace => "namespaceOf(required)",
            View::Namespace => "$v",
        };
        let mut values = vec!["0"; views.iter().map(|view| view.index() + 1).max().unwrap_or(0)];
        views.iter().for_each(|view| values[view.index()] = value(view));
        self.entry(number, entry, &imports, &code, &values)
    }

    fn entry(&self, number: usize, entry: &str, imports: &str, code: &str, views: &[&str]) -> Result<File> {
        let given = format!("const LOADER=require({})", quote(&path::specifier(entry, self.loader)));
        let own = format!("{code}arrive({number},[{}])", views.join(","));
        let code = self.compact(&[&given, START, NAMESPACE, &own], &["required"])?;
        Ok(File::new(format!("{imports}{code};export{{}}{}", marks::ending(false))))
    }
}
