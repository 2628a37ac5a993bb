//! What the user asks of `place`.

use super::costly::CostlyMoves;
use crate::base::consent::Consent;
use crate::graph;
use crate::host::Host;
use crate::syntax::js::lower::Edition;

/// The tag that stands in for a component on its way, unless the user names another.
pub const DEFAULT_PLACEHOLDER: &str = "view";

/// All that shapes the output. The record keeps it, so a new field needs a default.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    pub budget: u64,
    /// `None` leaves a script to the tools if the project's settings transpile it.
    pub target: Option<Edition>,
    /// Components to give a placeholder, each with that placeholder.
    pub components: Vec<(String, String)>,
    /// Routes, each with globs for the modules that it will soon import.
    pub preload: Vec<(String, Vec<String>)>,
    /// Globs for the chunks that run at the first use of one of their bindings.
    pub lazy: Vec<String>,
    /// Globs or npm packages: the libraries that are downloaded when they are needed.
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Globs for the chunks from which a bundler has dropped `'use worker'`, and `'use shared'`.
    #[serde(default)]
    pub use_worker: Vec<String>,
    #[serde(default)]
    pub use_shared: Vec<String>,
    /// `None` leaves it to the project's `minified`.
    #[serde(default)]
    pub minify: Option<bool>,
    /// Moves that cost something are made only while main is larger than this.
    #[serde(default)]
    pub main_budget: Option<u64>,
    /// Globs for the files and routes that stay where they are.
    #[serde(default)]
    pub keep_in_main: Vec<String>,
    #[serde(default)]
    pub move_assets: Consent,
    #[serde(default)]
    pub lossy: Consent,
    #[serde(default)]
    pub drop_unused: Consent,
    #[serde(default)]
    pub cdn: Option<Cdn>,
    /// The sizes of plugins, by their names in app.json.
    #[serde(default)]
    pub plugin_bytes: Vec<(String, u64)>,
    /// Those of `--plan`, which are made whether main needs them or not.
    #[serde(default, skip_serializing_if = "CostlyMoves::is_empty")]
    pub planned_moves: CostlyMoves,
    /// Whether the output is for the simulator, which runs it whatever its size.
    #[serde(skip)]
    pub is_development: bool,
    #[serde(skip)]
    pub shows_progress: bool,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Cdn {
    /// It ends in `/`, and needs no escape in a string, an attribute or a `url()`.
    pub base: String,
    pub include: Consent,
}

impl Settings {
    pub fn graph_options(&self) -> graph::Options<'_> {
        graph::Options {
            target: self.target,
            components: &self.components,
            keep_in_main: &self.keep_in_main,
            use_worker: &self.use_worker,
            use_shared: &self.use_shared,
            move_assets: self.move_assets.clone(),
            for_cdn: self.cdn.as_ref().map(|cdn| cdn.include.clone()).unwrap_or_default(),
        }
    }

    pub fn main_budget(&self, host: &Host) -> u64 {
        self.main_budget.unwrap_or(host.default_main_budget).min(host.main_limit)
    }
}
