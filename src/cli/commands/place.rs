//! `vpt place`.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use super::cdn;
use super::inputs::{adopt_manifest, check_report_path, keep_plan_apart, open_target, read_project};
use crate::advice::Advice;
use crate::base::diagnostic::{self, Diagnostic};
use crate::base::tree::Tree;
use crate::cli::args::PlaceArgs;
use crate::cli::config::Config;
use crate::cli::watch::{HotSetting, Input, Watcher};
use crate::hot::{self, Mode};
use crate::input::Project;
use crate::input::tools::{Location, Tools};
use crate::passes::{Driver, Remarks};
use crate::place::{self, Placement};
use crate::report;
use crate::report::plan::{self, Plan};
use crate::store::{self, DiskShelf, Stage, Target, Workspace};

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

/// What one rebuild leaves for the next.
pub struct History {
    pub cache: place::Cache,
    /// The identities of the last success's warnings. `None` before the first.
    warnings: Option<BTreeSet<String>>,
    /// For `--json`, which is printed once it is known how the run has ended.
    plan: Option<Value>,
    session: hot::Session,
    /// For the watcher to see DevTools change it.
    pub hot_setting: HotSetting,
}

impl Default for History {
    fn default() -> Self {
        Self {
            cache: place::Cache::new(DiskShelf::default()),
            warnings: None,
            plan: None,
            session: Default::default(),
            hot_setting: Default::default(),
        }
    }
}

impl History {
    /// `input` is the whole directory that `project` was read from.
    fn choose_mode(&self, project: &Project, input: &Tree, target: &Target<'_>, config: &Config) -> Result<Mode> {
        let (Some(out), true) = (&config.destination.out, config.destination.is_live) else { return Ok(Mode::Plain) };
        let outside = project.tools.file.as_ref().filter(|file| file.location == Location::OverOutput);
        let outside = outside.and_then(|file| Path::new(&file.json.name).parent());
        let is_on = match outside {
            Some(dir) => hot::setting::is_on_in(dir),
            None => hot::setting::is_on(|name| target.shared_file(name, input.get(name))),
        };
        self.hot_setting.set(store::real_path(outside.unwrap_or(out))?, is_on);
        Ok(if is_on { Mode::of(project) } else { Mode::Plain })
    }

    /// Prints those of `warnings` that the last success did not have.
    fn tell(&mut self, warnings: &[Diagnostic]) {
        let told = self.warnings.replace(warnings.iter().map(Diagnostic::identity).collect()).unwrap_or_default();
        warnings.iter().filter(|warning| !told.contains(&warning.identity())).for_each(Diagnostic::print);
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
    let json = match (outcome, history.plan.take()) {
        (Err(failure), plan) if is_json || plan.is_some() => Some(plan::with_failure(plan, failure)),
        (_, plan) => plan,
    };
    json.map_or(Ok(()), |json| report::print(&format!("{json:#}\n")))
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

/// One placing, with all that it needs read.
pub struct Job<'a> {
    pub dir: &'a Path,
    /// The files of `dir`.
    pub input: Tree,
    /// Those from reading it.
    pub warnings: Vec<Diagnostic>,
    pub config: &'a Config,
    pub target: Target<'a>,
}

pub struct Outcome {
    written: Written,
    /// Empty if none is due.
    pub summary: String,
}

struct Written {
    /// How many files changed.
    changed: usize,
    /// When the last was in place.
    at: Instant,
}

impl Job<'_> {
    /// `is_input_whole` is asked before anything is written.
    pub fn run(self, history: &mut History, is_input_whole: &mut dyn FnMut() -> bool) -> Result<Outcome> {
        let Self { dir, mut input, mut warnings, config, target } = self;
        keep_report_apart(dir, config, &mut input)?;
        if let (Some(plan), false) = (&config.plan, config.destination.dry_run) {
            plan.check_path(config.destination.out.as_deref().unwrap_or(dir))?;
        }
        keep_plan_apart(dir, config, &mut input)?;
        cdn::keep_apart(dir, config, &mut input)?;
        let mut project = read_project(dir, &mut input, config.destination.out.as_deref(), config.manifest.as_deref())?;
        project.is_in_place = target.is_in_place();
        project.bystanders = target.bystanders()?.subtree(&project.tools.app_root);
        let mode = history.choose_mode(&project, &input, &target, config)?;
        project.is_hot = mode == Mode::Hot;
        let driver = Driver { chosen: &config.passes(), settings: &config.settings, cache: &history.cache };
        // A watcher follows the plan, but it is no release, and so leaves the file alone.
        let plan_file = config.plan.as_ref().filter(|_| !config.destination.is_live);
        let finish = |placement: Placement<'_>, remarks: Remarks, driver: &Driver<'_>| {
            let Driver { settings, cache, .. } = *driver;
            let has_advice = config.json || config.report.is_some() || placement.excess() > 0;
            let advice = match has_advice && !settings.is_development {
                true => Advice::of(&placement, &project, driver, None),
                false => Advice::default(),
            };
            let placement = &place::checked(placement, settings, cache, &advice.remedies)?;
            warnings.extend(remarks.warnings);
            anyhow::ensure!(is_input_whole(), tr!("the input has changed since it was read"));
            // The reports come before the limits, since they show what to do about a refusal.
            history.plan = write_reports(placement, config, &advice, &warnings)?;
            placement.diagnostics.check()?;

            let mut output = placement.whole_output(&mut input, settings)?;
            cdn::write(config, &placement.savings.published)?;
            let restart = history.session.rewrite(mode, placement, &mut output.files)?;
            let changed = target.write(Stage::Place, &input, output).inspect_err(|_| history.session.forget())?;
            let written = Written { changed, at: Instant::now() };
            if let (Some(plan_file), false) = (plan_file, config.destination.dry_run) {
                plan_file.write(placement)?;
            }
            warnings.extend(placement.diagnostics.warnings());
            let has_summary = history.warnings.is_none() && !config.quiet && !config.json;
            let summary = has_summary.then(|| remarks.summary + &report::summary::summary(placement));
            let summary = summary.or(restart.filter(|_| !config.quiet && !config.json));
            let earlier = config.destination.is_live.then(|| placement.to_earlier());
            Ok((Outcome { written, summary: summary.unwrap_or_default() }, earlier))
        };
        let (outcome, earlier) = match plan_file {
            Some(plan_file) => plan_file.follow(&driver, &project, finish)?,
            None => driver.run(&project, |placement, remarks| finish(placement, remarks, &driver))?,
        };
        history.cache.earlier = earlier.unwrap_or_default();
        history.tell(&warnings);
        Ok(outcome)
    }
}

/// The report must not ship, or be read as input next time.
fn keep_report_apart(dir: &Path, config: &Config, input: &mut Tree) -> Result<()> {
    let Some(report) = &config.report else { return Ok(()) };
    check_report_path(report, config.destination.out.as_deref().unwrap_or(dir), report::html::is_page)?;
    if let Some(name) = store::name_within(dir, report)? {
        input.remove(&name);
    }
    Ok(())
}

/// Returns the plan, if `--json` asks for it.
fn write_reports(
    placement: &Placement<'_>,
    config: &Config,
    advice: &Advice,
    warnings: &[Diagnostic],
) -> Result<Option<Value>> {
    if !config.json && config.report.is_none() {
        return Ok(None);
    }
    let plan = Plan::of(placement, &config.settings, advice, warnings);
    if let Some(file) = &config.report {
        store::write_file(file, report::html::page(placement, &plan)?.as_bytes())?;
    }
    Ok(config.json.then(|| serde_json::to_value(&plan)).transpose()?)
}
