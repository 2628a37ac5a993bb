//! One placing, from the files that have been read to those that are written. `vpt place` and the plugins share it.

mod cdn;
mod history;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

pub use self::history::History;
use super::config::Config;
use super::inputs::{check_report_path, keep_apart, read_project};
use crate::advice::Advice;
use crate::base::diagnostic::Diagnostic;
use crate::base::tree::Tree;
use crate::hot::Mode;
use crate::input::Project;
use crate::passes::{Driver, Remarks};
use crate::place::{self, Placement};
use crate::report;
use crate::report::plan::Plan;
use crate::store::{self, Stage, Target};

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
    pub written: Written,
    /// Empty if none is due.
    pub summary: String,
}

pub struct Written {
    /// How many files changed.
    pub changed: usize,
    /// When the last was in place.
    pub at: Instant,
}

impl Job<'_> {
    /// `is_input_whole` is asked before anything is written.
    pub fn run(mut self, history: &mut History, is_input_whole: &mut dyn FnMut() -> bool) -> Result<Outcome> {
        let mut project = self.read_project()?;
        let Self { mut input, mut warnings, config, target, .. } = self;
        let mode = history.choose_mode(&project, &input, &target, config)?;
        project.is_hot = mode == Mode::Hot;
        let driver = Driver { chosen: &config.passes(), settings: &config.settings, cache: &history.cache };
        // A watcher follows the plan, but it is no release, and so leaves the file alone.
        let plan_file = if config.destination.is_live { None } else { config.plan.as_ref() };
        let is_first = history.is_first();
        let finish = |placement: Placement<'_>, remarks: Remarks, driver: &Driver<'_>| {
            let Driver { settings, cache, .. } = *driver;
            let advice = advice_if_needed(&placement, &project, driver, config);
            let placement = &place::checked(placement, settings, cache, &advice.remedies)?;
            warnings.extend(remarks.warnings);
            anyhow::ensure!(is_input_whole(), tr!("the input has changed since it was read"));
            // The reports come before the limits, since they show what to do about a refusal.
            history.json = write_reports(placement, config, &advice, &warnings)?;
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
            let summary = match (config.quiet || config.json, is_first) {
                (true, _) => String::new(),
                (false, true) => remarks.summary + &report::summary::summary(placement),
                (false, false) => restart.unwrap_or_default(),
            };
            let earlier = config.destination.is_live.then(|| placement.to_earlier());
            Ok((Outcome { written, summary }, earlier))
        };
        let (outcome, earlier) = match plan_file {
            Some(plan_file) => plan_file.follow(&driver, &project, finish)?,
            None => driver.run(&project, |placement, remarks| finish(placement, remarks, &driver))?,
        };
        history.cache.earlier = earlier.unwrap_or_default();
        history.tell(&warnings);
        Ok(outcome)
    }

    /// What vpt itself writes beside the app is taken out of the input first.
    fn read_project(&mut self) -> Result<Project> {
        let Self { dir, input, config, target, .. } = self;
        let out = config.destination.out.as_deref();
        let shipped = out.unwrap_or(dir);
        if let Some(file) = &config.report {
            check_report_path(file, shipped, report::html::is_page)?;
            keep_apart(dir, file, input)?;
        }
        if let Some(plan) = &config.plan {
            if !config.destination.dry_run {
                plan.check_path(shipped)?;
            }
            keep_apart(dir, &plan.path, input)?;
        }
        cdn::keep_apart(dir, config, input)?;
        let mut project = read_project(dir, input, out, config.manifest.as_deref())?;
        project.is_in_place = target.is_in_place();
        project.bystanders = target.bystanders()?.subtree(&project.tools.app_root);
        Ok(project)
    }
}

/// Advice costs several more plans, so it is worked out only for a report or a refusal.
fn advice_if_needed(placement: &Placement<'_>, project: &Project, driver: &Driver<'_>, config: &Config) -> Advice {
    let is_shown = config.json || config.report.is_some() || placement.excess() > 0;
    if is_shown && !driver.settings.is_development {
        Advice::of(placement, project, driver, None)
    } else {
        Advice::default()
    }
}

/// Returns the plan, if `--json` asks for it.
fn write_reports(
    placement: &Placement<'_>,
    config: &Config,
    advice: &Advice,
    warnings: &[Diagnostic],
) -> Result<Option<String>> {
    if !config.json && config.report.is_none() {
        return Ok(None);
    }
    let plan = Plan::of(placement, &config.settings, advice, warnings);
    if let Some(file) = &config.report {
        store::write_file(file, report::html::page(placement, &plan)?.as_bytes())?;
    }
    Ok(config.json.then(|| serde_json::to_string_pretty(&plan)).transpose()?)
}
