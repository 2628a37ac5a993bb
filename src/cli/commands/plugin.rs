//! `vpt plugin`: the process that does the work for the plugins in vpt's npm package. It lives as long as the bundler, so
//! that a rebuild is incremental. Each line of its input is a request as JSON, and gets one line in reply.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::diagnostic::{Diagnostics, print_error, render_error};
use crate::base::glob::Glob;
use crate::base::path;
use crate::base::tree::Tree;
use crate::cli::args::{PlaceOptions, PluginArgs};
use crate::cli::config::Config;
use crate::cli::job::{History, Job};
use crate::cli::watch::Watcher;
use crate::host::PROJECT_FILE;
use crate::input::libraries::library_name;
use crate::input::manifest::Manifest;
use crate::input::tools::{Location, ProjectFile, Tools};
use crate::input::{CONFIG_NAME, Project};
use crate::place::sources::Sources;
use crate::scan::threads::read_source;
use crate::store::{self, Destination, Target, Workspace};
use crate::syntax::js::source_map::source_name;
use crate::syntax::json::Json;
use crate::{hot, report};

/// The plugin writes it into the build.
const MANIFEST_NAME: &str = "vpt-manifest.json";

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// A build has begun, so its directory is not to be read until it asks to be placed.
    Begin,
    Sources {
        bundles_commonjs: bool,
    },
    Resolve {
        importer: String,
        specifier: String,
    },
    /// Whether the build that is to end in `out` will be reloaded in place, as far as can be told before it has.
    IsHot {
        out: PathBuf,
    },
    HasLibraries,
    /// Which of these sources `async` names. The bundler must keep those apart from the rest.
    Libraries {
        sources: Vec<String>,
    },
    /// The interface of a source that seems to have `'use worker'` or `'use shared'`.
    Thread {
        name: String,
        code: String,
        is_entry: bool,
    },
    Place(Dirs),
}

#[derive(Clone, Deserialize)]
struct Dirs {
    /// Where the bundler has written.
    build: PathBuf,
    /// Where it would have written without the plugin.
    out: PathBuf,
}

enum Event {
    Request(String),
    FileChanged,
    Closed,
}

pub fn run(args: &PluginArgs) -> Result<()> {
    let (sender, events) = channel();
    let mut server = Server::new(args, sender.clone());
    std::thread::spawn(move || {
        let requests = std::io::stdin().lines().map_while(Result::ok).map(Event::Request);
        requests.chain([Event::Closed]).try_for_each(|event| sender.send(event))
    });

    for event in events {
        match event {
            Event::Request(line) => {
                let reply = match server.answer(serde_json::from_str(&line)?) {
                    Ok(value) => json!({ "value": value }),
                    Err(error) => json!({ "error": plain(&render_error(&error)) }),
                };
                report::print(&format!("{reply}\n"))?;
            }
            Event::FileChanged => server.place_between_builds(),
            Event::Closed => break,
        }
    }
    Ok(())
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

struct Build {
    workspace: Workspace,
    input: Tree,
    identity: u64,
}

/// Changes with any file of `input`, and with the settings.
fn identity(input: &Tree) -> u64 {
    let files: Vec<_> = input.iter().map(|(name, file)| (name, file.hash)).collect();
    let settings = [CONFIG_NAME, PROJECT_FILE].map(|name| store::read_file(Path::new(name)).ok().map(|file| file.hash));
    FxBuildHasher.hash_one((files, settings))
}

struct Server<'a> {
    args: &'a PluginArgs,
    sender: Sender<Event>,
    history: History,
    files: store::Cache,
    sources: Option<Sources>,
    /// What `async` named when the settings were last sound.
    libraries: Vec<String>,
    /// `None` before the first build has ended.
    dirs: Option<Dirs>,
    is_building: bool,
    /// As it was told, if the last placing failed.
    last_error: Option<String>,
    /// The `identity` of what was last placed, unless that failed.
    last_placed: Option<u64>,
}

impl<'a> Server<'a> {
    fn new(args: &'a PluginArgs, sender: Sender<Event>) -> Self {
        let files = if args.watch { store::Cache::remembering() } else { store::Cache::default() };
        Self {
            args,
            sender,
            history: History::default(),
            files,
            sources: None,
            libraries: Vec::new(),
            dirs: None,
            is_building: true,
            last_error: None,
            last_placed: None,
        }
    }

    fn answer(&mut self, request: Request) -> Result<Value> {
        Ok(match request {
            Request::Begin => {
                self.is_building = true;
                Value::Null
            }
            Request::Sources { bundles_commonjs } => {
                let sources = Sources::of(self.read_project()?, bundles_commonjs);
                json!(self.sources.insert(sources))
            }
            Request::Resolve { importer, specifier } => {
                json!(self.sources.as_ref().and_then(|sources| sources.lead(&importer, &specifier)))
            }
            Request::IsHot { out } => {
                let dirs = [Some(&*out), self.args.source.as_deref(), Some(Path::new(""))].into_iter().flatten();
                let read = |name: &str| dirs.clone().find_map(|dir| store::read_file(&dir.join(name)).ok());
                json!(self.args.watch && hot::setting::is_on(read))
            }
            Request::HasLibraries => json!(!self.library_patterns().is_empty()),
            Request::Libraries { sources } => {
                let globs = Glob::all(self.library_patterns())?;
                let name = |source: &String| globs.iter().find_map(|glob| library_name(&source_name(source), glob));
                json!(Vec::from_iter(sources.iter().map(name)))
            }
            Request::Thread { name, code, is_entry } => {
                let mut faults = Diagnostics::default();
                let interface = read_source(&name, code.trim_start_matches('\u{feff}'), is_entry, &mut faults)?;
                faults.check()?;
                faults.warnings().for_each(|warning| warning.print());
                json!(interface)
            }
            Request::Place(dirs) => {
                self.is_building = false;
                let is_first = self.dirs.replace(dirs.clone()).is_none();
                let watchers = if is_first && self.args.watch { self.watchers(&dirs)? } else { Vec::new() };
                let summary = self.place(&dirs, self.read_build(&dirs));
                // Only now is it known where DevTools keeps its settings.
                for mut watcher in watchers {
                    let sender = self.sender.clone();
                    std::thread::spawn(
                        move || while watcher.wait().is_ok() && sender.send(Event::FileChanged).is_ok() {},
                    );
                }
                json!(plain(&summary?))
            }
        })
    }

    fn read_project(&self) -> Result<Project> {
        let dir = self.args.source.as_ref().context("there is no --source")?;
        let tree = store::read_tree(dir, &self.files)?;
        let json = store::read_file(Path::new(PROJECT_FILE)).and_then(|file| Json::parse(PROJECT_FILE, &file));
        let tools = Tools::read(&tree, json.ok().map(|json| ProjectFile { json, location: Location::OverOutput }))?;
        Project::of_sources(tree, tools, dir)
    }

    /// A change of markup needs no build, and frameworks copy static files without one.
    fn watchers(&self, dirs: &Dirs) -> Result<Vec<Watcher>> {
        let report = self.read_config(dirs, &Tree::default()).ok().and_then(|config| config.report);
        let watcher = |dir: &PathBuf| {
            let outputs = std::iter::once(&dirs.out).chain(&report);
            Watcher::new(dir, Path::new(CONFIG_NAME), outputs, self.history.hot_setting.clone())
        };
        std::iter::once(&dirs.build).chain(&self.args.source).map(watcher).collect()
    }

    /// There is no build to fail, so a new error is only printed.
    fn place_between_builds(&mut self) {
        let (Some(dirs), false) = (self.dirs.clone(), self.is_building) else { return };
        let build = self.read_build(&dirs);
        // The build's own writes are reported too. To place it again would undo what other plugins have edited since.
        let is_placed = build.as_ref().is_ok_and(|build| Some(build.identity) == self.last_placed);
        if is_placed && !self.history.hot_setting.is_outdated() {
            return;
        }
        let told = self.last_error.clone();
        match self.place(&dirs, build) {
            // Its standard output is the plugin's.
            Ok(summary) => eprint!("{}", plain(&summary)),
            Err(error) if self.last_error != told => print_error(&error),
            Err(_) => {}
        }
    }

    /// Returns the summary, if one is due.
    fn place(&mut self, dirs: &Dirs, build: Result<Build>) -> Result<String> {
        let identity = build.as_ref().ok().map(|build| build.identity);
        let outcome = build.and_then(|build| self.run_job(dirs, build));
        self.last_placed = if outcome.is_ok() { identity } else { None };
        self.history.cache.sweep(outcome.is_err());
        self.files.sweep(outcome.is_err());
        self.last_error = outcome.as_ref().err().map(render_error);
        outcome
    }

    fn run_job(&mut self, dirs: &Dirs, Build { workspace, mut input, .. }: Build) -> Result<String> {
        let manifest = input.get(MANIFEST_NAME).and_then(|file| Manifest::parse(file, &input));
        manifest.context("the plugin has not described the build")?;
        let config = self.read_config(dirs, &input)?;
        let mut target = Target::open(workspace, &config.destination, &self.files)?;
        target.inputs.extend(self.args.source.clone());
        target.adopt_strangers(&mut input);
        let dir = self.args.source.as_ref().unwrap_or(&dirs.out);
        Ok(Job { dir, input, warnings: Vec::new(), config: &config, target }
            .run(&mut self.history, &mut || true)?
            .summary)
    }

    fn read_build(&self, dirs: &Dirs) -> Result<Build> {
        let mut input = self.read_unbundled(dirs)?;
        let workspace = Workspace::open(&dirs.build, &self.files)?;
        input.append(&mut workspace.unplaced()?.0);
        Ok(Build { identity: identity(&input), workspace, input })
    }

    fn read_unbundled(&self, dirs: &Dirs) -> Result<Tree> {
        let Some((dir, sources)) = self.args.source.as_ref().zip(self.sources.as_ref()) else {
            return Ok(Tree::default());
        };
        let mut tree = sources.unbundled(store::read_tree(dir, &self.files)?);
        // The source may be the project's root, and so hold what is built from it.
        for built in [&dirs.build, &dirs.out] {
            if let Some(inside) = store::name_within(dir, built)? {
                tree.retain(|name, _| !path::is_inside(name, &inside));
            }
        }
        Ok(tree)
    }

    /// Faulty settings are told of when the build is placed. It must be whole by then, for their cure to show.
    fn library_patterns(&mut self) -> &[String] {
        // There may be no build yet. Any directory in the project's root stands for it.
        let dir = self.args.source.as_deref().unwrap_or(Path::new("build"));
        if let Ok(config) = Config::load(&self.flags(), dir, &Tree::default()) {
            self.libraries = config.settings.libraries;
        }
        &self.libraries
    }

    fn flags(&self) -> PlaceOptions {
        PlaceOptions { plugin_options: Some(self.args.options.clone()), ..PlaceOptions::default() }
    }

    fn read_config(&self, dirs: &Dirs, input: &Tree) -> Result<Config> {
        let PluginArgs { source, watch, .. } = self.args;
        let mut config = Config::load(&self.flags(), source.as_ref().unwrap_or(&dirs.build), input)?;
        config.destination =
            Destination { out: Some(dirs.out.clone()), is_live: *watch, is_bundlers: true, ..Destination::default() };
        config.settings.is_development = *watch;
        Ok(Config { manifest: None, json: false, ..config })
    }
}
