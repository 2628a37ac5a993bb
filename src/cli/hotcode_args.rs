//! The command line of `vpt hotcode`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::passes::hotcode::listen::DEFAULT_ADDRESS;

#[derive(Subcommand)]
pub enum Hotcode {
    /// Add probes, so that the app prints which code has run
    #[command(visible_alias = "instrument")]
    Slot {
        #[command(flatten)]
        build: BuildArgs,
        #[command(flatten)]
        send: SendArgs,
    },
    /// Merge what an app has printed or posted into a profile
    Collect(CollectArgs),
    /// Replace code that never ran with traps that fail loudly
    #[command(visible_alias = "prune")]
    Remove {
        #[command(flatten)]
        trained: TrainedArgs,
        /// Leave the cases of a switch alone
        #[arg(long)]
        keep_switch: bool,
    },
    /// Move the cold functions of startup code into chunks that download just after startup
    Split(TrainedArgs),
    /// Keep all the code, log each cold block that runs, and go on recording
    Debug {
        #[command(flatten)]
        trained: TrainedArgs,
        #[command(flatten)]
        send: SendArgs,
    },
    /// Show the source of a HotcodeError's number or, with none, what a profile covers
    Explain {
        /// The number from the error
        id: Option<String>,
        /// The build, before or after hotcode and place [default: dist if there is one, else .]
        dir: Option<PathBuf>,
        /// The profile to show the coverage of
        #[arg(long, value_name = "FILE")]
        profile: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct BuildArgs {
    /// The bundler's output
    pub dir: PathBuf,
    /// Write here and leave DIR as it is
    #[arg(long)]
    pub out: Option<PathBuf>,
    /// Rewrite DIR even if it looks like source, as a build does that git tracks or that has no manifest
    #[arg(long, conflicts_with = "out")]
    pub in_place: bool,
    /// Go on where a file in --out has been edited, and keep that as NAME.edited
    #[arg(long)]
    pub force: bool,
    /// Touch only these chunks or, with source maps, these sources. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave these chunks or sources whole. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
}

#[derive(Args)]
pub struct TrainedArgs {
    #[command(flatten)]
    pub build: BuildArgs,
    /// The profile that `collect` wrote
    #[arg(long, value_name = "FILE")]
    pub profile: PathBuf,
}

#[derive(Args)]
pub struct SendArgs {
    /// Also post the record here, to `collect --listen`
    #[arg(long = "send", value_name = "URL")]
    pub url: Option<String>,
}

#[derive(Args)]
pub struct CollectArgs {
    /// Saved console text [default: standard input]
    #[arg(value_name = "LOG")]
    pub logs: Vec<PathBuf>,
    /// The profile to create or add to
    #[arg(long, value_name = "FILE")]
    pub profile: PathBuf,
    /// The build that reported the misses, if the profile is of an earlier one
    #[arg(long, value_name = "DIR")]
    pub build: Option<PathBuf>,
    /// Receive posts until stopped. A phone needs an address on the LAN, such as 0.0.0.0:7878
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = DEFAULT_ADDRESS)]
    pub listen: Option<String>,
}
