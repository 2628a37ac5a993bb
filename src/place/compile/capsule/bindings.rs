//! Connects a chunk's imports and exports to other modules.

use super::Builder;
use crate::base::ids::FileId;
use crate::graph::ScriptKind;
use crate::place::link::Analysis;
use crate::place::link::{Key, Origin};
use crate::scan::{Import, Member};
use crate::syntax::js::quote;

impl Builder<'_> {
    fn subscribe(&mut self, source: FileId, variable: &str, value: &str) {
        if self.variables.insert(variable.to_owned()) {
            self.sources.entry(source).or_default().push(format!("{variable}={value}"));
        }
    }

    /// A variable that holds one field of the source's record.
    fn record_field(&mut self, source: FileId, field: &str) -> String {
        let index = self.source_index(source);
        let variable = format!("{}{field}{index}", self.prefix);
        self.subscribe(source, &variable, &format!("{}s.{field}", self.prefix));
        variable
    }

    pub(super) fn bind_import(&mut self, import: &Import, Origin { node: source, key }: &Origin) {
        let (prefix, Analysis { graph, exposure, .. }) = (self.prefix, self.analysis);
        let Some(name) = import.uses.first().map(|used| &used.reference.name) else { return };
        let is_early = |used| exposure.is_early(graph, self.id, import.request, used);
        let early: Vec<_> = import.uses.iter().map(is_early).collect();

        // What reads the binding once its module has finished, and what does so at any time.
        let mut plain = name.to_string();
        match key {
            Key::Namespace => self.subscribe(*source, name, &format!("{prefix}s.namespace")),
            Key::DeferredNamespace => self.subscribe(*source, name, &format!("{prefix}s.deferred()")),
            Key::Slot(slot) => self.subscribe(*source, name, &format!("{prefix}v[{slot}]")),
            Key::Absent => _ = self.variables.insert(name.to_string()),
            Key::Property(property) => plain = format!("{}[{}]", self.record_field(*source, "view"), quote(property)),
        }
        let checked = match key {
            // The variable is undefined until the source has finished. Till then its reader answers, or throws.
            Key::Slot(slot) if early.contains(&true) => {
                format!("({name}||{}[{slot}]())", self.record_field(*source, "readers"))
            }
            _ => plain.clone(),
        };
        let wake = self.wake_sleepers(import, *source, key);
        let [plain, checked] = [plain, checked].map(|read| match key {
            _ if wake.is_empty() => read,
            // A value that is there shows that the module has run, so most reads pay one test.
            Key::Slot(_) if *source == self.node.imported(import.request) => format!("({name}||({wake}{read}))"),
            _ => format!("({wake}{read})"),
        });

        for (used, is_early) in import.uses.iter().zip(early) {
            let read = if is_early { &checked } else { &plain };
            if used.reference.is_write() {
                used.reference.redirect(&mut self.edits, &format!("{prefix}w.{name}"));
            } else if name != read.as_str() {
                used.reference.redirect(&mut self.edits, read);
            }
        }
        // With no setter, a write throws the TypeError that it should.
        if import.uses.iter().any(|used| used.reference.is_write()) {
            self.accessors.push(format!("get {name}(){{return {checked}}}"));
        }
    }

    /// Reads `ns.name` from a plain variable, wherever nothing could tell.
    pub(super) fn bypass_namespace(&mut self, member: &Member) {
        let (Analysis { graph, linked, exposure, deferral, .. }, import) =
            (self.analysis, &self.node.facts().module.imports[member.import]);
        let Origin { node: module, key: Key::Namespace } = linked[self.id].imports[member.import] else { return };
        let exports = match &linked[module].namespace {
            Some(namespace) if graph[module].kind() == ScriptKind::Chunk => &namespace.exports[..],
            _ => &[],
        };
        let found =
            exports.binary_search_by(|(name, _)| name.as_str().cmp(&member.name)).map(|index| &exports[index].1);
        let Ok(&Origin { node: source, key: Key::Slot(slot) }) = found else { return };
        let has_run = !(exposure.is_early(graph, self.id, import.request, &import.uses[member.used])
            || deferral.may_sleep(module)
            || deferral.may_sleep(source));
        if has_run && (!member.is_callee || graph[source].facts().module.locals[slot].ignores_receiver) {
            let index = self.source_index(source);
            let variable = format!("{}n{index}_{slot}", self.prefix);
            self.subscribe(source, &variable, &format!("{}v[{slot}]", self.prefix));
            self.edits.replace(member.span, variable);
        }
    }

    /// Calls, each with its comma, that run the deferred chunks which an import leads to or through.
    fn wake_sleepers(&mut self, import: &Import, source: FileId, key: &Key) -> String {
        let deferral = &self.analysis.deferral;
        let direct = self.node.imported(import.request);
        let is_written_out = self.node.facts().requests[import.request].is_deferred;
        let sleepers = [
            (direct, deferral.is_named(direct) && !is_written_out),
            (source, source != direct && deferral.may_sleep(source) && *key != Key::DeferredNamespace),
        ];
        sleepers
            .into_iter()
            .filter(|(_, sleeps)| *sleeps)
            .map(|(node, _)| format!("{}(),", self.record_field(node, "wake")))
            .collect()
    }

    /// A write that goes through a setter is published whatever its form: assignment, update, pattern or loop head.
    pub(super) fn catch_writes(&mut self) {
        let prefix = self.prefix;
        let read = &self.analysis.linked[self.id].read_slots;
        for (slot, local) in self
            .node
            .facts()
            .module
            .locals
            .iter()
            .enumerate()
            .filter(|(slot, local)| read.contains(slot) && !local.late_writes.is_empty())
        {
            let name = &local.name;
            self.accessors.push(format!(
                "get {name}(){{return {name}}},set {name}({prefix}v){{{prefix}e({slot},{name}={prefix}v)}}"
            ));
            local.late_writes.iter().for_each(|write| write.redirect(&mut self.edits, &format!("{prefix}w.{name}")));
        }
    }
}
