//! The command lines of `vpt place` and of the commands around it.

use std::path::PathBuf;

use clap::Args;

use crate::host;
use crate::syntax::js::lower::Edition;

#[derive(Args)]
pub struct PlaceArgs {
    /// A project as DevTools opens it, or a bundler's output with app.json or game.json
    pub dir: PathBuf,
    #[command(flatten)]
    pub options: PlaceOptions,
}

#[derive(Args, Default)]
pub struct PlaceOptions {
    /// Write here and leave DIR as it is
    #[arg(long)]
    pub out: Option<PathBuf>,
    /// Rewrite DIR even if it looks like source, as a build does that git tracks or that has no manifest
    #[arg(long, conflicts_with = "out")]
    pub in_place: bool,
    /// Go on where a file in --out has been edited, and keep that as NAME.edited
    #[arg(long)]
    pub force: bool,
    /// Place again whenever DIR changes. Needs --out
    #[arg(long)]
    pub watch: bool,
    /// Check and report, but write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Fail if main needs a costly move that the file of --plan does not have
    #[arg(long)]
    pub frozen: bool,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Print the whole plan as JSON
    #[arg(long)]
    pub json: bool,
    /// Write a treemap of the plan to an HTML file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Settings as JSON
    #[arg(skip)]
    pub plugin_options: Option<String>,
    #[command(flatten)]
    pub settings: SettingFlags,
}

// The flags that shape the plan. A doc comment here would become the help of each command that takes them.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Settings")]
pub struct SettingFlags {
    /// Settings to read [default: vpt.config.json in DIR, here, or beside DIR]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Vite's manifest or esbuild's metafile [default: found in DIR]
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// The most that a generated subpackage holds [default: 1900000]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u64).range(1..=host::MAX_BUDGET))]
    pub budget: Option<u64>,
    /// Copy shared files and move pages until main is no larger; 0 asks for the smallest main [default: 1500000, more for a game]
    #[arg(long, value_name = "BYTES")]
    pub main_budget: Option<u64>,
    /// Keep the costly moves in this file, and make them again in later runs
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Move images and other assets too. This says that no path of theirs comes from your server
    #[arg(long)]
    pub move_assets: bool,
    /// Let images change in ways that are hard to see, while a package is over its mark
    #[arg(long)]
    pub lossy: bool,
    /// Drop rules, glyphs and assets that nothing could name. This says that your server sends no class names or paths
    #[arg(long)]
    pub drop_unused: bool,
    /// Serve images from this URL, and write them to a directory for you to upload [default: `cdn.out`, or vpt-cdn]
    #[arg(long, value_name = "URL")]
    pub cdn: Option<String>,
    /// The newest syntax to write [default: es2018, or ES5 if the project's settings transpile]
    #[arg(long, ignore_case = true)]
    pub target: Option<Edition>,
    /// Minify scripts [default: the project's `minified` setting]
    #[arg(long, overrides_with = "no_minify")]
    pub minify: bool,
    /// Do not minify, whatever the project says
    #[arg(long)]
    pub no_minify: bool,
    /// Run these chunks at the first use of one of their bindings. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub lazy: Vec<String>,
    /// Download this library when it is needed; what uses it waits. A glob or an npm package. May be repeated
    #[arg(long = "async", value_name = "LIBRARY")]
    pub libraries: Vec<String>,
    /// Take these chunks to begin with 'use worker', which bundlers drop. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub use_worker: Vec<String>,
    /// Take these chunks to begin with 'use shared'. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub use_shared: Vec<String>,
}

#[derive(Args)]
pub struct WhyArgs {
    /// A file, a page, a component or its tag, an npm package, or a source file
    pub name: String,
    /// A build, placed or not [default: dist if there is one, else .]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub settings: SettingFlags,
}

#[derive(Args)]
pub struct DiffArgs {
    /// What `vpt place --json` printed before a change
    pub old: PathBuf,
    /// What it prints after
    pub new: PathBuf,
    /// Write Markdown, for a pull request
    #[arg(long)]
    pub markdown: bool,
    /// Exit with 1 if main, before any moves, has grown by more
    #[arg(long, value_name = "BYTES")]
    pub max_growth: Option<u64>,
}

#[derive(Args)]
pub struct PluginArgs {
    /// The app's source, if its markup and assets are to come from there
    #[arg(long)]
    pub source: Option<PathBuf>,
    /// Settings as JSON, over those of vpt.config.json
    #[arg(long)]
    pub options: String,
    /// Also place when a file changes between builds
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// What `vpt place` was given. Alone, a placed directory, which is compared with the input that its record holds
    pub input: PathBuf,
    /// What vpt made of it
    pub output: Option<PathBuf>,
    /// Answer requests from this HAR, or from JSON that maps URLs to bodies
    #[arg(long, value_name = "FILE")]
    pub replies: Option<PathBuf>,
    /// Also open this route with its query, such as /pages/item/index?id=7. May be repeated
    #[arg(long, value_name = "URL")]
    pub visit: Vec<String>,
    /// Write the pages side by side to this HTML file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}
