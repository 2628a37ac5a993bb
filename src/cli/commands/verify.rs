//! `vpt verify`: reads both apps, and has the runner in the npm package compare them.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::base::diagnostic::{shrink, verify as messages};
use crate::base::language::{self, Language};
use crate::base::path;
use crate::base::tree::Tree;
use crate::cli::args::{PlaceOptions, VerifyArgs};
use crate::cli::config::Config;
use crate::cli::inputs::{check_report_path, read_project, read_tools};
use crate::input::Project;
use crate::passes::Driver;
use crate::place::{self, Settings};
use crate::store::{self, Cache, DiskShelf, OnEdit, Workspace};
use crate::verify::{self, Job, Moves, Upload};

/// A report of any version has one.
const REPORT_TITLES: [&str; 2] = ["<title>Verification · vpt</title>", "<title>验证 · vpt</title>"];

pub fn run(args: &VerifyArgs) -> Result<()> {
    // The npm package sets these variables.
    let (node, runner) =
        std::env::var_os("VPT_NODE").zip(std::env::var_os("VPT_RUNNER")).ok_or_else(messages::needs_node)?;
    let (dir, out) = (args.input.as_path(), args.output.as_deref().unwrap_or(&args.input));
    if let Some(report) = &args.report {
        check_report_path(report, out, |file| REPORT_TITLES.iter().any(|title| file.contains(title)))?;
    }

    let settings: Option<Settings> = Workspace::open(out, &Cache::default())?.place_settings();
    if settings.is_none() && args.output.is_none() {
        return Err(messages::not_placed(dir).into());
    }
    let mut input = read_input(dir, out)?;
    let mut config = Config::load(&PlaceOptions::default(), dir, &input)?;
    config.settings = settings.unwrap_or(config.settings);
    let project = read_project(dir, &mut input, Some(out), config.manifest.as_deref())?;
    if !project.host().has_pages {
        return Err(messages::no_pages().into());
    }

    let cache = &place::Cache::new(DiskShelf::default());
    let rebuilt = unmoved(&project, &input, &config.settings, cache)?;
    let driver = Driver { chosen: &config.passes(), settings: &config.settings, cache };
    let moves = driver.run(&project, |placement, _| Ok(Moves::of(&placement, &config.settings)));
    let mut job = Job {
        input: upload(dir, rebuilt.as_ref().unwrap_or(&input), out)?,
        output: upload(out, &store::read_tree(out, &Cache::default())?, out)?,
        is_rebuilt: rebuilt.is_some(),
        moves: moves.inspect_err(|cause| messages::moves_unknown(cause).print()).unwrap_or_default(),
        visits: &args.visit,
        replies: args.replies.as_deref(),
        report: args.report.as_deref(),
        json: args.json,
    };
    job.identify_assets(&config.settings, &cache.codecs);
    hand_over(&job, Command::new(node).arg(runner).env(language::VARIABLE, Language::current().tag()))
}

/// The files of `dir` as they were before vpt ran there, if it has.
fn read_input(dir: &Path, out: &Path) -> Result<Tree> {
    let mut input = Workspace::open(dir, &Cache::default())?.original(OnEdit::SetAside)?;
    if let Some(inside) = store::name_within(dir, out)?.filter(|inside| !inside.is_empty()) {
        input.retain(|name, _| !path::is_inside(name, &inside));
    }
    let stand_ins = input.values().filter(|file| file.is_stand_in).count();
    if stand_ins > 0 {
        shrink::explained_as_shrunk(stand_ins).print();
    }
    Ok(input)
}

/// What `vpt place` makes of `input` if it may move nothing. `None` if `input` runs as it is.
fn unmoved(project: &Project, input: &Tree, settings: &Settings, cache: &place::Cache) -> Result<Option<Tree>> {
    let settings = &verify::moving_nothing(settings);
    Driver { chosen: &[], settings, cache }.run(project, |placement, _| {
        let build = || Ok(placement.whole_output(&mut input.clone(), settings)?.files);
        verify::needs_vpt(&placement).then(build).transpose()
    })
}

/// `tree` holds the files of `dir`.
fn upload(dir: &Path, tree: &Tree, out: &Path) -> Result<Upload> {
    let tools = read_tools(dir, tree, Some(out))?;
    Upload::of(tree.subtree(&tools.app_root), &tools)
}

/// Ends this process as the runner ends, which has said all that there is to say.
fn hand_over(job: &Job<'_>, runner: &mut Command) -> Result<()> {
    let mut child = runner.stdin(Stdio::piped()).spawn().map_err(|cause| messages::no_start(&cause))?;
    let mut pipe = BufWriter::new(child.stdin.take().expect("it is piped"));
    // A runner that lacks a package ends before it has read anything.
    let _ = serde_json::to_writer(&mut pipe, job).map(|()| pipe.flush());
    drop(pipe);
    std::process::exit(child.wait()?.code().unwrap_or(1))
}
