//! The text around a chunk's code.

use std::fmt::Write;

use super::{Builder, list};
use crate::graph::ScriptKind;
use crate::input::marks::{HOT_CONTEXT, MARKER};
use crate::place::link::Analysis;
use crate::place::link::{Key, Origin};
use crate::scan::RequestKind;
use crate::syntax::js::quote;

impl Builder<'_> {
    pub(super) fn traits(&mut self, is_startup: bool) -> String {
        let Analysis { graph, linked, exposure, registrations, deferral, .. } = self.analysis;
        let mut traits = Vec::new();
        if let Some(namespace) = &linked[self.id].namespace {
            let exports = namespace.exports.iter().map(|(name, Origin { node, key })| {
                let key = match key {
                    Key::Slot(slot) => slot.to_string(),
                    Key::Property(property) => quote(property),
                    Key::Namespace => "null".to_owned(),
                    Key::DeferredNamespace => "false".to_owned(),
                    Key::Absent => unreachable!("a namespace has only the names that resolve"),
                };
                let source = if *node == self.id { String::new() } else { format!(",{}", self.source_index(*node)) };
                format!("[{},{key}{source}]", quote(name))
            });
            traits.push(format!("exports:{}", list(exports)));
            if !namespace.commonjs_stars.is_empty() {
                traits.push(format!(
                    "stars:{}",
                    list(namespace.commonjs_stars.iter().map(|star| self.source_index(*star).to_string()))
                ));
            }
        }
        if self.sources.len() > self.dependencies {
            traits.push(format!(
                "from:{}",
                list(self.sources.keys().skip(self.dependencies).map(|source| quote(&graph[*source].script().id)))
            ));
        }
        let requests = || {
            (0..self.node.facts().requests.len())
                .filter(|request| self.node.facts().requests[*request].kind == RequestKind::Static)
        };
        if requests().any(|request| deferral.defers(self.node, request)) {
            let index = |request| {
                self.sources.get_index_of(&self.node.imported(request)).expect("every request has a source") as isize
            };
            traits.push(format!(
                "order:{}",
                list(requests().map(|request| {
                    if deferral.defers(self.node, request) { !index(request) } else { index(request) }.to_string()
                }))
            ));
        }
        let flags = [
            ("lazy", deferral.may_sleep(self.id)),
            ("startup", is_startup && self.analysis.unloader().is_some()),
            ("hoists", exposure.is_read_early(self.id)),
            ("awaits", self.node.facts().module.top_level_await.is_some()),
            ("commonjs", self.node.is_commonjs()),
            ("wrapped", self.node.kind() == ScriptKind::Wrapped),
        ];
        traits.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| format!("{flag}:1")));
        if let Some(entry) = registrations.owners.get(&self.id)
            && registrations.is_managed
        {
            traits.push(format!("entry:{}", quote(&graph[*entry].script().id)));
        }
        if traits.is_empty() { String::new() } else { format!(",{{{}}}", traits.join(",")) }
    }

    pub(super) fn header(&self, preamble: &str) -> String {
        let prefix = self.prefix;
        let facts = &self.node.facts();
        let dependencies = list(
            self.sources
                .keys()
                .take(self.dependencies)
                .map(|dependency| quote(&self.analysis.graph[*dependency].script().id)),
        );
        // A transpiled script sees whatever `define` the host has.
        let hidden = facts.hidden_names.iter().filter(|name| self.node.has_bindings() || **name != "define");
        let hidden: String = hidden.flat_map(|name| [",", name]).collect();
        let mut header = format!("{MARKER}module.exports=[{dependencies},function({prefix}e,{prefix}c{hidden}){{");
        if self.node.script().is_strict {
            header.push_str("\"use strict\";");
        }
        if !self.variables.is_empty() {
            let _ = write!(header, "var {};", Vec::from_iter(self.variables.iter().map(String::as_str)).join(","));
        }
        if facts.module.uses_meta {
            let hot = if self.analysis.graph.project.is_hot { format!(",hot:{HOT_CONTEXT}") } else { String::new() };
            let _ = write!(header, "var {prefix}m={{__proto__:null,url:{}{hot}}};", quote(&self.node.script().id));
        }
        // vpt's own modules get their ways into the runtime.
        let hooks = [
            ("retry", facts.maker.is_split_runtime),
            ("unload", self.analysis.unloader() == Some(self.id)),
            ("onProgress", self.analysis.progress_reporter() == Some(self.id)),
        ];
        for (hook, _) in hooks.into_iter().filter(|(_, is_given)| *is_given) {
            let _ = write!(header, "{prefix}m.{hook}={prefix}c.{hook};");
        }
        let _ = write!(header, "{preamble}return{{");
        if !self.variables.is_empty() {
            let setter = |assignments: &Vec<String>| match assignments.is_empty() {
                true => String::new(),
                false => format!("({prefix}v,{prefix}s)=>{{{}}}", assignments.join(";")),
            };
            let _ = write!(header, "setters:{},", list(self.sources.values().map(setter)));
        }
        let asynchronous = if facts.module.top_level_await.is_some() { "async " } else { "" };
        let star = if self.analysis.exposure.is_read_early(self.id) { "*" } else { "" };
        format!("{header}{asynchronous}{star}execute(){{")
    }

    pub(super) fn prologue(&self) -> String {
        let prefix = self.prefix;
        let facts = &self.node.facts();
        let mut prologue = String::new();
        if !self.accessors.is_empty() {
            let _ = write!(prologue, "var {prefix}w={{{}}};", self.accessors.join(","));
        }
        if facts.module.has_anonymous_default && !self.node.script().is_transpiled {
            // The chunk may declare an `Object` of its own.
            let _ = write!(prologue, "({{}}).constructor.defineProperty({prefix}d,\"name\",{{value:\"default\"}});");
        }
        if self.analysis.exposure.is_read_early(self.id) {
            let _ = write!(
                prologue,
                "{prefix}c.readers={};yield;",
                list(facts.module.locals.iter().map(|local| format!("()=>{}", local.name)))
            );
        }
        if self.node.kind() == ScriptKind::Mixed {
            prologue.push_str(&self.commonjs_names());
        }
        prologue
    }

    /// Gives `module` and `exports` their values, if it uses them.
    pub(super) fn commonjs_names(&self) -> String {
        let names = [("module", "module"), ("exports", "module.exports")].into_iter();
        let used = names.filter(|(name, _)| self.node.facts().hidden_names.contains(name));
        used.map(|(name, value)| format!("{name}={}c.{value};", self.prefix)).collect()
    }

    /// Offers its `module.exports` to the modules that import it.
    pub(super) fn exposure(&self) -> String {
        format!(";{0}c.expose({0}c.module.exports)", self.prefix)
    }

    /// It starts on a new line, since the chunk may end in a line comment.
    pub(super) fn epilogue(&self) -> String {
        let prefix = self.prefix;
        let linked = &self.analysis.linked[self.id];
        let mut epilogue = "\n".to_owned();
        if !linked.read_slots.is_empty()
            || linked.namespace.as_ref().is_some_and(|namespace| !namespace.commonjs_stars.is_empty())
        {
            let _ = write!(
                epilogue,
                ";{prefix}e({})",
                list(self.node.facts().module.locals.iter().map(|local| local.name.to_string()))
            );
        }
        if self.node.kind() == ScriptKind::Mixed {
            epilogue.push_str(&self.exposure());
        }
        epilogue
    }
}
