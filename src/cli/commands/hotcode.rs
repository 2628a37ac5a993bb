//! `vpt hotcode`.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use super::collect;
use super::inputs::{default_dir, open_build, open_target, read_build, read_profile, read_project};
use crate::base::diagnostic::project::placed_without_record;
use crate::base::diagnostic::{grouped, hotcode};
use crate::base::output::Output;
use crate::base::terminal::{HEADING, printable};
use crate::base::tree::Tree;
use crate::cli::hotcode_args::{BuildArgs, Hotcode, TrainedArgs};
use crate::hotcode::build::Build;
use crate::hotcode::filter::Filter;
use crate::hotcode::{explain, remove, slot, split};
use crate::input::marks::is_leftover;
use crate::report;
use crate::store::{Cache, Destination, Stage, Workspace};

pub fn run(command: &Hotcode) -> Result<()> {
    match command {
        Hotcode::Slot { build, send } => instrument(build, &slot::Options { send: send.url.as_deref(), debug: None }),
        Hotcode::Collect(args) => collect::run(args),
        Hotcode::Remove { trained, keep_switch } => transform(&trained.build, |build, filter| {
            let output = remove::remove(build, filter, &read_profile(&trained.profile)?, *keep_switch)?;
            Ok((savings(build, &output), output))
        }),
        Hotcode::Split(trained) => transform(&trained.build, |build, filter| split(trained, build, filter)),
        Hotcode::Debug { trained, send } => instrument(
            &trained.build,
            &slot::Options { send: send.url.as_deref(), debug: Some(&read_profile(&trained.profile)?) },
        ),
        Hotcode::Explain { id, dir, profile } => explain(id.as_deref(), dir.as_deref(), profile.as_deref()),
    }
}

/// Reads a build, lets `change` make a summary and the output, and writes both.
fn transform(args: &BuildArgs, change: impl FnOnce(&Build, &Filter) -> Result<(String, Tree)>) -> Result<()> {
    let cache = Cache::default();
    let destination =
        Destination { out: args.out.clone(), may_rewrite_source: args.in_place, ..Destination::default() };
    let workspace = Workspace::open(&args.dir, &cache)?;
    let build = read_build(&workspace)?;
    let target = open_target(workspace, &build.input, &destination, &cache)?;
    if build.scripts.is_empty() {
        let refusal = if build.tree.values().any(is_leftover) { placed_without_record } else { hotcode::no_scripts };
        return Err(refusal(&args.dir).into());
    }
    let (summary, output) = change(&build, &Filter::new(&args.include, &args.exclude)?)?;
    target.write(Stage::Hotcode, &build.input, Output::nesting(&output, &build.root, &build.input))?;
    report::print(&summary)
}

fn instrument(args: &BuildArgs, options: &slot::Options<'_>) -> Result<()> {
    transform(args, |build, filter| {
        let (output, probes) = slot::instrument(build, filter, options)?;
        Ok((
            format!(
                "Probed {} blocks. Use the app, then give its console to `vpt hotcode collect`.\n",
                grouped(probes as u64)
            ),
            output,
        ))
    })
}

fn split(args: &TrainedArgs, build: &Build, filter: &Filter) -> Result<(String, Tree)> {
    let project = read_project(&args.build.dir, &mut build.input.clone(), None, None)?;
    project.entries.faults.check()?;
    let (output, split::Outcome { functions, matched, moved }) =
        split::split(build, &project, filter, &read_profile(&args.profile)?)?;
    let share = if functions == 0 { 100.0 } else { 100.0 * matched as f64 / functions as f64 };
    let [functions, moved] = [functions, moved].map(|count| grouped(count as u64));
    let outcome = format!(
        "\nThe profile matched {share:.1}% of {functions} functions in startup code; \
         the rest count as hot. {moved} moved.\n"
    );
    Ok((savings(build, &output) + &outcome, output))
}

/// The bytes of each script before and after.
fn savings(build: &Build, output: &Tree) -> String {
    let sizes: Vec<_> =
        build.scripts.iter().map(|id| (printable(id), build.tree[id].size(), output[id].size())).collect();
    let total = ("in all".to_owned(), sizes.iter().map(|row| row.1).sum(), sizes.iter().map(|row| row.2).sum());
    let mut text = format!("{HEADING}{:>12} {:>12} {:>7}  chunk{HEADING:#}\n", "before", "after", "saved");
    for (name, before, after) in sizes.into_iter().chain([total]) {
        let saved = 100.0 * (before as f64 - after as f64) / before.max(1) as f64;
        let _ = writeln!(text, "{:>12} {:>12} {saved:>6.1}%  {name}", grouped(before), grouped(after));
    }
    text
}

/// The number and the directory may come in either order, or alone.
fn explain(first: Option<&str>, second: Option<&Path>, profile: Option<&Path>) -> Result<()> {
    let words: Vec<&Path> = first.map(Path::new).into_iter().chain(second).collect();
    let number = |word: &Path| word.to_str()?.trim_start_matches('#').parse::<usize>().ok();
    let dir = words.iter().copied().find(|word| number(word).is_none()).unwrap_or_else(|| default_dir());
    let build = || open_build(dir);
    match (words.iter().find_map(|word| number(word)), profile) {
        (Some(number), _) => report::print(&explain::locate(&build()?, number)?.render()),
        (None, Some(profile)) => report::print(&explain::coverage(&build()?, &read_profile(profile)?)?),
        (None, None) => Err(hotcode::needs_profile().into()),
    }
}
