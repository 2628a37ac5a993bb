//! The small scripts between the host and the runtime: shells, bridges, and the frames around copies.

use super::RealmWriter;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Unit};
use crate::place::assign::Artifact;
use crate::place::compile::capsule;
use crate::place::emit::launch::StandIns;
use crate::place::emit::layout::{Layout, Placed};
use crate::place::link::Analysis;
use crate::syntax::js::quote;

impl RealmWriter<'_> {
    pub(super) fn write_shells(&mut self) {
        let Analysis { graph, inline, .. } = self.analysis;
        for shell in self.shells().filter(|shell| !inline.contains(&shell.copy.artifact.file())) {
            self.written.add_script(&shell.path, &shell_call(self.analysis, self.layout, self.stand_ins, shell));
        }
        let bridges: Vec<_> = self.capsules().filter(|(_, placed)| !self.layout.holds_content(graph, placed)).collect();
        for (script, bridge) in bridges {
            let native = self.layout.path_from(script, bridge.copy.package);
            self.written
                .add_own(&bridge.path, &capsule::bridge(&path::specifier(bridge.path.as_str(), native.as_str())));
        }
    }
}

/// Whether `script` is a game.js that must be started as by `import()`, since it awaits.
pub fn starts_later(graph: &Graph<'_>, script: FileId) -> bool {
    graph.may_await(script) && graph.awaits(script)
}

/// The call by which the file that the host runs has the runtime run the module.
pub fn shell_call(
    Analysis { graph, registrations, inline, .. }: &Analysis<'_>,
    layout: &Layout,
    stand_ins: &StandIns,
    shell: &Placed,
) -> String {
    let module = shell.copy.artifact.file();
    let script = graph[module].script();
    let is_inline = inline.contains(&module);
    // Another realm's copy of a page is only required, but the host itself loads any copy of a component.
    let is_loaded = |unit: &&Unit<'_>| {
        !unit.entry.is_pinned || layout.packages.realm_of(layout.packages.containing(unit.route)) == shell.copy.realm
    };
    let registrar = graph.unit_of(module).filter(is_loaded).and_then(|unit| unit.entry.kind.registrar());
    let own_module = if script.is_required || is_inline { "module" } else { "void 0" };
    let managed = if registrations.is_managed { registrar } else { None };
    let arguments = match managed {
        Some(registrar) if registrations.defaults.contains(&module) => format!(",{own_module},{registrar}"),
        Some(_) => format!(",{own_module},null"),
        None if script.is_required && is_inline => ",module,void 0,module".to_owned(),
        None if script.is_required || is_inline => format!(",{own_module}"),
        None => String::new(),
    };
    let table = path::specifier(shell.path.as_str(), layout.table_path(shell.copy.package).as_str());
    let method = if is_inline {
        "run"
    } else if starts_later(graph, module) {
        "importLater"
    } else {
        "importSync"
    };
    let call = format!("require({}).{method}({}{arguments})", quote(&table), quote(&script.id));
    let (header, footer) = copy_frame(graph, layout, shell).unwrap_or_default();
    header + &call + &footer + &stand_ins.calls(graph, layout, shell).unwrap_or_default()
}

/// The text before and after one of several copies of a script that the host runs, by which only the first of them runs.
pub fn copy_frame(graph: &Graph<'_>, layout: &Layout, placed: &Placed) -> Option<(String, String)> {
    let file = placed.copy.artifact.file();
    let script = graph[file].as_script()?;
    let is_component = graph[file].unit.is_some();
    // The runtime already runs a module once.
    let is_for_host = if graph[file].is_module() { is_component } else { placed.copy.artifact == Artifact::File(file) };
    (is_for_host && layout.is_copied(placed)).then(|| {
        let copies =
            path::specifier(placed.path.as_str(), layout.library_file(placed.copy.realm, "copies.js").as_str());
        let method = if is_component { "component" } else { "script" };
        let header =
            format!("require({}).{method}({},module,function(module,exports){{", quote(&copies), quote(&script.id));
        (header, "\n})".to_owned())
    })
}
