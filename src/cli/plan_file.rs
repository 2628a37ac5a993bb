//! `--plan`: a file for git, with the costly moves and the packages' sizes. docs/release.md describes it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use crate::base::diagnostic::{Diagnostic, plan as messages};
use crate::base::file::File;
use crate::input::Project;
use crate::passes::{Driver, Remarks};
use crate::place::{CostlyMoves, Placement};
use crate::store;
use crate::syntax::json::Json;

const VERSION: u64 = 1;

/// How often a plan with new moves is made again with those given.
const MOST_REPLANS: usize = 3;

pub struct PlanFile {
    pub path: PathBuf,
    pub is_frozen: bool,
}

/// A file that is not there yet has no moves.
pub fn read_moves(path: &Path) -> Result<CostlyMoves, Diagnostic> {
    if !path.exists() {
        return Ok(CostlyMoves::default());
    }
    let (name, file) = (path.display().to_string(), store::read_file(path)?);
    let text = file.decoded(&name)?;
    if text.lines().any(|line| line.starts_with("<<<<<<<")) {
        return Err(messages::has_conflict(&name));
    }
    let json = Json::parse_lenient(&name, &text)?;
    let [version, moves] = ["version", "moves"].map(|key| json.root().get(key));
    match (version.value().and_then(serde_json::Value::as_u64), moves.value()) {
        (Some(newer), _) if newer > VERSION => Err(messages::too_new(&name, newer)),
        (Some(VERSION), Some(value)) => {
            let mut read = CostlyMoves::deserialize(value).map_err(|_| messages::not_a_plan(&name, moves.excerpt()))?;
            read.pages = read.pages.iter().map(|dir| dir.replace('\\', "/").trim_matches('/').to_owned()).collect();
            Ok(read)
        }
        _ => Err(messages::not_a_plan(&name, version.excerpt())),
    }
}

impl PlanFile {
    /// A bundler empties the directory that is `shipped`, and the upload would take the file.
    pub fn check_path(&self, shipped: &Path) -> Result<()> {
        match store::name_within(shipped, &self.path)? {
            Some(_) => Err(messages::inside_output(&self.path, shipped).into()),
            None => Ok(()),
        }
    }

    /// Like [`Driver::run`], and `finish` gets the driver of the last run. A plan with new moves is made again with those
    /// given, so that the next run, which reads them from the file, comes to the same bytes.
    pub fn follow<T>(
        &self,
        driver: &Driver<'_>,
        project: &Project,
        finish: impl FnOnce(Placement<'_>, Remarks, &Driver<'_>) -> Result<T>,
    ) -> Result<T> {
        if self.is_frozen && !self.path.exists() {
            return Err(messages::missing(&self.path).into());
        }
        let mut settings = driver.settings.clone();
        let mut finish = Some(finish);
        let mut replans = 0;
        loop {
            let driver = Driver { settings: &settings, ..*driver };
            let round = driver.run(project, |placement, remarks| {
                let made = placement.costly_moves();
                let new = made.without(&settings.planned_moves);
                if !new.is_empty() && self.is_frozen {
                    let budget = settings.main_budget(project.host());
                    return Err(messages::frozen(&self.path, budget, [&new.pages, &new.copies, &new.waiting]).into());
                } else if !new.is_empty() && replans < MOST_REPLANS {
                    return Ok(ControlFlow::Continue(made));
                }
                let finish = finish.take().expect("only the last round finishes");
                finish(placement, remarks, &driver).map(ControlFlow::Break)
            })?;
            match round {
                ControlFlow::Continue(made) => settings.planned_moves = made,
                ControlFlow::Break(result) => return Ok(result),
            }
            replans += 1;
        }
    }

    /// A file that says the same already is left as it is, with its line ends.
    pub fn write(&self, placement: &Placement<'_>) -> Result<()> {
        let plan = json!({ "version": VERSION, "moves": placement.costly_moves(), "kilobytes": kilobytes(placement) });
        let is_current = |file: File| {
            let stored = file.decoded("").and_then(|text| Json::parse_lenient("", &text));
            stored.is_ok_and(|stored| stored.root().value() == Some(&plan))
        };
        if self.is_frozen || store::read_file(&self.path).is_ok_and(is_current) {
            return Ok(());
        }
        store::write_file(&self.path, format!("{plan:#}\n").as_bytes())
    }
}

/// Rounded, so that a small edit changes no line. The packages of lazy code change their names, and so count as one.
fn kilobytes(placement: &Placement<'_>) -> BTreeMap<String, u64> {
    let packages = &placement.layout.packages;
    let mut bytes = BTreeMap::new();
    for package in packages.uploaded() {
        let name = match packages[package].is_generated() {
            true => format!("{}/*", packages.generated_dir()),
            false => packages[package].label().to_owned(),
        };
        *bytes.entry(name).or_insert(0) += placement.package_bytes(package);
    }
    bytes.into_iter().map(|(name, bytes)| (name, bytes.div_ceil(1024))).collect()
}
