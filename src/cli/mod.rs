//! The command line.

mod args;
mod commands;
mod config;
mod help;
mod hotcode_args;
mod hotcode_step;
mod inputs;
mod job;
mod plan_file;
mod watch;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use self::args::{DiffArgs, PlaceArgs, PluginArgs, VerifyArgs, WhyArgs};
use crate::report;

const EXAMPLES: &str = "\
Examples:
  vpt place . --out dist       a native project; open dist in DevTools
  vpt place dist               after the bundler, as \"postbuild\" in package.json
  vpt verify . dist            is the placed app the same?
  vpt why lodash-es            what keeps it in the main package?
  vpt help hotcode             how to trim code that never runs";

const PLACE_EXAMPLES: &str = "\
Examples:
  vpt place . --out dist                         a native project, with no bundler
  vpt place . --out dist --main-budget 0         the smallest main package
  vpt place dist                                 a bundler's output, in place
  vpt place dist --out miniprogram --watch       beside the bundler's watch mode
  vpt place dist --dry-run --report size.html    see what is where
  vpt place dist --lazy \"common/echarts-*.js\"    run that chunk at its first use";

const VERIFY_EXAMPLES: &str = "\
Examples:
  npx vpt verify . dist                          a native project, and its output
  npx vpt verify dist                            a build that was placed in place, or by a plugin
  npx vpt verify . dist --replies shop.har --visit \"/pages/item/index?id=7\"
  npx vpt verify . dist --report verify.html";

const WHY_EXAMPLES: &str = "\
Examples:
  vpt why dayjs
  vpt why van-calendar .
  vpt why images/banner.png . --main-budget 0
  vpt why src/utils/format.ts build";

const DIFF_EXAMPLES: &str = "\
Examples:
  vpt diff old.json new.json
  vpt diff old.json new.json --markdown --max-growth 50000";

const HOTCODE_EXAMPLES: &str = "\
Examples:
  vpt hotcode slot dist --out slotted            then place it, and use the app
  vpt hotcode collect console.log --profile hotcode.json
  vpt hotcode split dist --profile hotcode.json  then place it
  vpt hotcode remove dist --profile hotcode.json --include \"node_modules/**\"
  vpt hotcode explain 1234";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(vpt completions bash)
  vpt completions powershell | Out-String | Invoke-Expression";

/// Fits a WeChat Mini Program or Mini Game into its packages, from a native project or a bundler's output.
#[derive(Parser)]
#[command(name = "vpt", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of help, messages and reports [default: VPT_LANG, or else the system's]
    #[arg(long, global = true, value_parser = ["zh", "en"], ignore_case = true, display_order = 100)]
    lang: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Divide an app among the main package and subpackages
    #[command(after_help = PLACE_EXAMPLES)]
    Place(PlaceArgs),
    /// Run an app before and after placing, and compare what its pages show and do
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(VerifyArgs),
    /// Show where something lies, what keeps it there, and what would take it out of main
    #[command(after_help = WHY_EXAMPLES)]
    Why(WhyArgs),
    /// Compare two plans that `vpt place --json` has printed
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(DiffArgs),
    /// Record which code runs, then remove the rest or move it out of the main package
    #[command(subcommand, after_help = HOTCODE_EXAMPLES)]
    Hotcode(hotcode_args::Hotcode),
    /// Undo all that vpt has done to a directory
    #[command(after_help = "Example:\n  vpt restore dist")]
    Restore {
        /// A directory that `place` or `hotcode` has written
        dir: PathBuf,
        /// Also undo generated files that were edited since, and keep each beside its original as NAME.edited
        #[arg(long)]
        force: bool,
    },
    /// Print the entries of a source directory as JSON, for a bundler's `input`
    #[command(after_help = "Example:\n  vpt entries src > entries.json")]
    Entries {
        /// The directory that holds app.json or project.config.json
        #[arg(value_name = "SRC")]
        source: PathBuf,
    },
    /// Print a script that teaches a shell to complete vpt's commands
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },
    /// Work for one of the plugins in vpt's npm package
    #[command(hide = true)]
    Plugin(PluginArgs),
    /// Compile Sass for another process of vpt
    #[command(hide = true)]
    Sass,
    /// Shrink images and fonts for another process of vpt
    #[command(hide = true)]
    Codec,
}

impl Cli {
    pub fn run(&self) -> anyhow::Result<()> {
        match &self.command {
            Command::Place(args) => commands::place::run(args),
            Command::Verify(args) => commands::verify::run(args),
            Command::Why(args) => commands::why::run(args),
            Command::Diff(args) => commands::diff::run(args),
            Command::Hotcode(command) => commands::hotcode::run(command),
            Command::Restore { dir, force } => commands::restore::run(dir, *force),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Self::shown_commands(), "vpt", &mut script);
                report::print(&String::from_utf8(script)?)
            }
            Command::Entries { source } => commands::entries::run(source),
            Command::Plugin(args) => commands::plugin::run(args),
            Command::Sass => commands::children::sass(),
            Command::Codec => commands::children::codec(),
        }
    }

    /// clap_complete would offer the hidden commands too.
    fn shown_commands() -> clap::Command {
        let all = Self::command();
        let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        clap::Command::new("vpt").version(env!("CARGO_PKG_VERSION")).subcommands(shown)
    }
}
