//! `vpt place`.

use anyhow::Result;

use crate::base::diagnostic;
use crate::base::tree::Tree;
use crate::cli::args::PlaceArgs;
use crate::cli::config::Config;
use crate::cli::inputs::{adopt_manifest, open_target};
use crate::cli::job::{History, Job, Outcome, Written};
use crate::cli::watch::{Input, Watcher};
use crate::input::tools::Tools;
use crate::report::{self, plan};
use crate::store::{self, Workspace};

pub fn run(args @ PlaceArgs { dir, options }: &PlaceArgs) -> Result<()> {
    // The directory may not be there yet, so this first look at the settings does without it.
    match Config::load(options, dir, &Tree::default()) {
        config if options.watch => watch(args, &config?),
        Ok(config) if config.destination.is_live => watch(args, &config),
        config => {
            let is_json = config.map_or(options.json, |config| config.json);
            let mut history = History::default();
            let outcome = place_once(args, &mut history, &store::Cache::default(), &mut || true);
            tell_json(is_json, &outcome, &mut history)?;
            outcome.map(drop)
        }
    }
}

fn watch(args: &PlaceArgs, config: &Config) -> Result<()> {
    config.destination.out.as_ref().ok_or_else(diagnostic::place::watch_needs_out)?;
    config.destination.check(&args.dir)?;
    let mut history = History::default();
    let outputs = config.destination.out.iter().chain(&config.report);
    let mut watcher = Watcher::new(&args.dir, &config.path, outputs, history.hot_setting.clone())?;
    let mut files = store::Cache::remembering();
    loop {
        let outcome = place_once(args, &mut history, &files, &mut || watcher.confirm() != Input::Outdated);
        history.cache.sweep(outcome.is_err());
        files.sweep(outcome.is_err());
        // What is wrong with a half-written input is not worth telling.
        if let Input::Whole(since) = watcher.confirm() {
            tell_json(config.json, &outcome, &mut history)?;
            match outcome {
                Ok(_) if config.quiet || config.json => {}
                Ok(Written { changed, at }) => {
                    let (elapsed, dir) = (format!("{:.1}", (at - since).as_secs_f64() * 1000.0), args.dir.display());
                    report::print(&tr!(
                        "Placed in {elapsed} ms. Files changed: {changed}. Watching {dir}\n",
                        elapsed,
                        changed,
                        dir
                    ))?;
                }
                Err(error) => diagnostic::print_error(&error),
            }
        }
        watcher.wait_briefly()?;
    }
}

fn tell_json(is_json: bool, outcome: &Result<Written>, history: &mut History) -> Result<()> {
    let json = match (outcome, history.json.take()) {
        (Err(failure), plan) if is_json || plan.is_some() => Some(plan::with_failure(plan.as_deref(), failure)?),
        (_, plan) => plan,
    };
    json.map_or(Ok(()), |json| report::print(&(json + "\n")))
}

fn place_once(
    PlaceArgs { dir, options }: &PlaceArgs,
    history: &mut History,
    files: &store::Cache,
    is_input_whole: &mut dyn FnMut() -> bool,
) -> Result<Written> {
    let workspace = Workspace::open(dir, files)?;
    let (mut input, undone) = workspace.unplaced()?;
    let config = Config::load(options, dir, &input)?;
    // Only a bundler writes a manifest, wherever that lies.
    if let Some(manifest) = &config.manifest {
        let root = Tools::read(&input, None)?.app_root;
        adopt_manifest(dir, &mut input, &root, manifest)?;
    }
    let target = open_target(workspace, &mut input, &config.destination, files)?;
    let Outcome { written, summary } =
        Job { dir, input, warnings: Vec::from_iter(undone), config: &config, target }.run(history, is_input_whole)?;
    report::print(&summary)?;
    Ok(written)
}
