//! `vpt hotcode`.

use std::path::Path;

use anyhow::Result;

use super::collect;
use crate::base::diagnostic::project::placed_without_record;
use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::base::output::Output;
use crate::cli::hotcode_args::{BuildArgs, Hotcode, TrainedArgs};
use crate::cli::hotcode_step::{Command, Step, read_profile};
use crate::cli::inputs::{Original, default_dir, open_target};
use crate::input::marks::is_leftover;
use crate::passes::hotcode::explain;
use crate::report;
use crate::store::{Cache, Destination, OnEdit, Stage, Workspace};

pub fn run(command: &Hotcode) -> Result<()> {
    match command {
        Hotcode::Slot { build, send } => transform(build, Command::Slot { send: send.url.clone(), profile: None }),
        Hotcode::Collect(args) => collect::run(args),
        Hotcode::Remove { trained: TrainedArgs { build, profile }, keep_switch } => {
            transform(build, Command::Remove { profile: profile.clone(), keep_switch: *keep_switch })
        }
        Hotcode::Split(TrainedArgs { build, profile }) => transform(build, Command::Split { profile: profile.clone() }),
        Hotcode::Debug { trained: TrainedArgs { build, profile }, send } => {
            transform(build, Command::Slot { send: send.url.clone(), profile: Some(profile.clone()) })
        }
        Hotcode::Explain { id, dir, profile } => explain(id.as_deref(), dir.as_deref(), profile.as_deref()),
    }
}

fn transform(args: &BuildArgs, command: Command) -> Result<()> {
    let cache = Cache::default();
    let (out, may_rewrite_source, is_forced) = (args.out.clone(), args.in_place, args.force);
    let destination = Destination { out, may_rewrite_source, is_forced, ..Destination::default() };
    let workspace = Workspace::open(&args.dir, &cache)?;
    let mut input = workspace.original(OnEdit::Refuse)?;
    let target = open_target(workspace, &mut input, &destination, &cache)?;
    let original = Original::of(&args.dir, input)?;
    let build = original.build();
    if build.scripts.is_empty() {
        let refusal = if build.tree.values().any(is_leftover) { placed_without_record } else { hotcode::no_scripts };
        return Err(refusal(&args.dir).into());
    }
    let step = Step { command, include: args.include.clone(), exclude: args.exclude.clone() };
    let (tree, remarks) = step.transform(&build)?;
    let output = Output::nesting(&tree, &original.tools.app_root, &original.input);
    target.write(Stage::Hotcode, &original.input, output)?;
    remarks.warnings.iter().for_each(Diagnostic::print);
    report::print(&remarks.summary)
}

/// The number and the directory may come in either order, or alone.
fn explain(first: Option<&str>, second: Option<&Path>, profile: Option<&Path>) -> Result<()> {
    let words: Vec<&Path> = first.map(Path::new).into_iter().chain(second).collect();
    let number = |word: &Path| word.to_str()?.trim_start_matches('#').parse::<usize>().ok();
    let dir = words.iter().copied().find(|word| number(word).is_none()).unwrap_or_else(|| default_dir());
    let open = || Original::open(dir);
    match (words.iter().find_map(|word| number(word)), profile) {
        (Some(number), _) => report::print(&explain::locate(&open()?.build(), number)?.render()),
        (None, Some(profile)) => report::print(&explain::coverage(&open()?.build(), &read_profile(profile)?)?),
        (None, None) => Err(hotcode::needs_profile().into()),
    }
}
