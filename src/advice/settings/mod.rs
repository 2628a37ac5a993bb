//! The settings that are worth a trial. Those that assume least come first.

mod libraries;

use crate::advice::proposal::Proposal;
use crate::advice::setting::Setting;
use crate::advice::targets::Targets;
use crate::base::consent::Consent;
use crate::base::glob::Glob;
use crate::base::ids::FileId;
use crate::graph::{Node, Pin, Role};
use crate::host;
use crate::input::entries::EntryKind;
use crate::place::Settings;
use crate::place::assign::Reason;

const MOST_COMPONENTS: usize = 2;

/// A smaller component is not worth a placeholder.
const LEAST_COMPONENT_BYTES: u64 = 20_000;

pub fn propose(targets: &Targets<'_>, settings: &Settings) -> Vec<Proposal> {
    let plain = |setting| Proposal::of_settings(vec![setting], None, settings);
    let mut proposals = Vec::from_iter(smallest_main(targets, settings).map(plain));
    proposals.extend(release(targets, settings).map(plain));
    proposals.extend(libraries::propose(targets, settings));
    proposals.extend(for_assets(targets, settings).map(plain));
    proposals.extend(placeholders(targets, settings));
    proposals
}

fn smallest_main(targets @ Targets { placement, .. }: &Targets<'_>, settings: &Settings) -> Option<Setting> {
    // Within its budget, vpt makes no costly move, and shrinks nothing.
    let has_slack = placement.over_budget(settings) == 0;
    let could_gain = placement.reasons.values().any(|reason| matches!(reason, Reason::WithinBudget))
        || targets.include(|node| node.as_script().is_none());
    (has_slack && could_gain).then_some(Setting::SmallestMain)
}

/// The glob of `keepInMain` that holds the most.
fn release(targets: &Targets<'_>, settings: &Settings) -> Option<Setting> {
    let graph = targets.placement.graph();
    let heaviest = *targets.shortlist(targets.main(), |file| graph[file].pin == Some(Pin::Kept)).first()?;
    let mut globs = Glob::all(&settings.keep_in_main).ok()?.into_iter();
    globs.find(|glob| graph.is_named_by(heaviest, glob)).map(|glob| Setting::Release(glob.pattern))
}

fn for_assets(targets: &Targets<'_>, settings: &Settings) -> impl Iterator<Item = Setting> + use<> {
    let placement = targets.placement;
    let packages = &placement.layout.packages;
    let is_sheet = |node: &Node| matches!(node.role, Role::Style(_));
    let is_image = |node: &Node| node.is_asset() && host::is_image(node.name());
    let is_over_mark = |package| {
        let mark = packages.limit(package).map(|limit| host::near_limit_mark(limit, settings.budget));
        mark.is_some_and(|mark| placement.uploaded_bytes(package) > mark)
    };
    let is_pressed = placement.over_budget(settings) > 0 || placement.excess() > 0 || packages.ids().any(is_over_mark);
    let has_picture = |node: &Node| is_image(node) || (is_sheet(node) && node.file.contains("data:image/"));
    // A small asset may keep a large page.
    let has_pinned = placement.graph().nodes.values().any(|node| node.is_asset() && node.pin.is_some());
    let worthwhile = [
        (Setting::MoveAssets, settings.move_assets != Consent::All && has_pinned),
        (Setting::Lossy, settings.lossy != Consent::All && is_pressed && targets.include(has_picture)),
        (
            Setting::DropUnused,
            settings.drop_unused != Consent::All && targets.include(|it| it.is_unnamed || is_sheet(it)),
        ),
        (Setting::Cdn, settings.cdn.is_none() && targets.include(|node| is_image(node) && !node.is_unnamed)),
    ];
    worthwhile.into_iter().filter_map(|(setting, is_worthwhile)| is_worthwhile.then_some(setting))
}

fn placeholders(targets: &Targets<'_>, settings: &Settings) -> Vec<Proposal> {
    let graph = targets.placement.graph();
    let main = targets.main();
    let could_wait = |file: FileId| {
        let unit = graph.unit_of(file).filter(|unit| unit.script == file && unit.entry.kind == EntryKind::Component);
        let is_free =
            graph[file].pin.is_none() && graph[file].hold.is_none() && !graph.placeholders.contains_key(&file);
        is_free && unit.is_some_and(|unit| !unit.entry.is_pinned) && main.retained(file) >= LEAST_COMPONENT_BYTES
    };
    let mut chosen: Vec<FileId> = Vec::new();
    for component in targets.shortlist(main, could_wait) {
        if chosen.len() < MOST_COMPONENTS && !chosen.iter().any(|other| main.overlap(*other, component)) {
            chosen.push(component);
        }
    }
    let proposal = |script: FileId| {
        let setting = Setting::Placeholder(graph.unit_of(script)?.route.to_owned());
        Some(Proposal::of_settings(
            vec![setting],
            Some(graph.project.origin_of(graph[script].name()).to_owned()),
            settings,
        ))
    };
    chosen.into_iter().filter_map(proposal).collect()
}
