//! The record that vpt leaves in its output: which files it wrote, and how to get the input back.
//!
//! Every command first undoes the earlier run. That one rule gives the idle second run, the rebuild over
//! placed output, and questions asked of a placed directory.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{delta, is_contained};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::tree::Tree;

const VERSION: u32 = 1;

/// The two halves of vpt. Each keeps its own record, so that `place` can run on hotcode's output.
#[derive(Clone, Copy)]
pub enum Stage {
    Place,
    Hotcode,
}

impl Stage {
    /// WeChat does not upload this extension.
    pub const fn record_name(self) -> &'static str {
        match self {
            Self::Place => "vpt.lock",
            Self::Hotcode => "vpt-hotcode.lock",
        }
    }

    /// The settings that this stage last ran with, if it has run.
    pub fn settings<T: serde::de::DeserializeOwned>(self, on_disk: &Tree) -> Result<Option<T>> {
        let record = on_disk.get(self.record_name()).map(|file| Record::parse(self.record_name(), file)).transpose()?;
        Ok(record.and_then(|record| serde_json::from_value(record.settings).ok()))
    }

    /// What this stage was given, with anything written since on top.
    pub fn undo(self, on_disk: &Tree) -> Result<Tree> {
        let mut tree = on_disk.clone();
        let Some(file) = tree.remove(self.record_name()) else { return Ok(tree) };
        let record = Record::parse(self.record_name(), &file)?;
        let is_intact = |name: &String| on_disk.get(name).is_some_and(|file| record.wrote(name, file));
        tree.retain(|name, _| !(record.generated.contains_key(name) && is_intact(name)));
        for (_, file) in tree.iter_mut().filter(|(name, _)| is_intact(name)) {
            file.age = file.age.max(Age::Kept);
        }
        for (name, Original { base, delta }) in &record.originals {
            if tree.contains_key(name) || !base.iter().all(is_intact) {
                continue;
            }
            let base = base.as_ref().map_or(&[][..], |base| on_disk[base].bytes());
            let bytes = delta::decode(delta, base).ok_or_else(|| files::damaged_record(self.record_name()))?;
            let mut file = File::new(bytes);
            file.age = if record.stale.contains(name) { Age::Stale } else { Age::Restored };
            tree.insert(name.clone(), file);
        }
        Ok(tree)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    settings: serde_json::Value,
    /// Hashes of the files that passed through unchanged.
    pub copied: BTreeMap<String, String>,
    /// Hashes of the files that vpt made or changed.
    pub generated: BTreeMap<String, String>,
    pub originals: BTreeMap<String, Original>,
    /// Those of `originals` that are from a build which a later one has replaced.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub stale: BTreeSet<String>,
}

/// An input file that is no longer there as it was.
#[derive(Serialize, Deserialize)]
pub struct Original {
    pub base: Option<String>,
    pub delta: String,
}

impl Record {
    pub fn new(settings: serde_json::Value, originals: BTreeMap<String, Original>) -> Self {
        Self {
            version: VERSION,
            settings,
            copied: BTreeMap::new(),
            generated: BTreeMap::new(),
            originals,
            stale: BTreeSet::new(),
        }
    }

    pub fn parse(name: &str, file: &File) -> Result<Self> {
        let record: Option<Self> = serde_json::from_str(file.text(name)?).ok();
        let is_sound = |record: &Self| {
            record.version == VERSION && record.names().chain(record.originals.keys()).all(|name| is_contained(name))
        };
        Ok(record.filter(is_sound).ok_or_else(|| files::damaged_record(name))?)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.copied.keys().chain(self.generated.keys())
    }

    pub fn wrote(&self, name: &str, file: &File) -> bool {
        self.generated.get(name).or_else(|| self.copied.get(name)) == Some(&digest(file))
    }
}

pub fn digest(file: &File) -> String {
    format!("{:016x}", file.hash)
}
