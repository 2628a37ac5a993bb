//! Names the plugins that have decided something, and those that need not be in main.

use std::collections::BTreeSet;

use crate::base::diagnostic::Diagnostics;
use crate::base::diagnostic::limits::{self, Reserve};
use crate::base::ids::PackageId;
use crate::host;
use crate::place::assign::{Reason, Shortage};
use crate::place::packages::PackageKind;
use crate::place::placement::Placement;
use crate::place::settings::Settings;

pub fn report(placement: &Placement<'_>, settings: &Settings, faults: &mut Diagnostics) {
    let Placement { plugins, layout, .. } = placement;
    let graph = placement.graph();
    for package in plugins.list.iter().map(|plugin| plugin.package).collect::<BTreeSet<_>>() {
        let Some(limit) = layout.packages.limit(package) else { continue };
        let reserve = Reserve {
            package: layout.packages[package].label(),
            plugins: plugins.of(package).map(|plugin| plugin.name.as_str()).collect(),
            bytes: plugins.reserved(package),
            is_guess: plugins.of(package).any(|plugin| plugin.bytes.is_none()),
        };
        let bytes = placement.package_bytes(package);
        let left = limit.saturating_sub(reserve.bytes);
        let room = host::near_limit_mark(limit, settings.budget).saturating_sub(bytes);
        let is_kept_out = |file| matches!(placement.reasons.get(&file), Some(Reason::NoRoom(Shortage::Package(Some(full)))) if *full == package);
        let kept_out = placement.contents[PackageId::MAIN]
            .iter()
            .filter(|file| file.bytes <= room && file.node.is_some_and(is_kept_out));
        if bytes > left && placement.uploaded_bytes(package) <= limit {
            faults.push(reserve.is_not_there(limit - bytes));
        } else if let Some(file) = kept_out.max_by_key(|file| file.bytes) {
            faults.push(reserve.keeps_out(placement.input_name(file)));
        } else if package == PackageId::MAIN
            && left < settings.main_budget(graph.project.host())
            && has_costly_move(placement)
        {
            faults.push(reserve.lowers_budget(left));
        }
    }
    for plugin in plugins.of(PackageId::MAIN) {
        let users = graph.users_of_plugin(&plugin.name).flat_map(|file| layout.contents_of(graph, file));
        let packages = Vec::from_iter(users.map(|placed| placed.copy.package).collect::<BTreeSet<_>>());
        if let [only] = packages[..]
            && matches!(layout.packages[only].kind, PackageKind::User { .. })
        {
            faults.push(limits::plugin_of_one_subpackage(&plugin.name, &layout.packages[only].root));
        }
    }
}

fn has_costly_move(placement: &Placement<'_>) -> bool {
    let layout = &placement.layout;
    let is_with_pages = |package| layout.packages[package].kind == PackageKind::Pages;
    layout.placed.iter().any(|placed| placement.is_costly(placed) || is_with_pages(placed.copy.package))
}
