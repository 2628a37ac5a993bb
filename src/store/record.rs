//! The record that vpt leaves in its output: which files it wrote, and all of the input that is no longer there.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::original::{Likeness, Original};
use super::{is_contained, merge};
use crate::base::diagnostic::files;
use crate::base::file::{Age, File};
use crate::base::memo::Memo;
use crate::base::output::{Output, StandIn};
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;

/// The later one is for a record that leaves originals to the input.
const VERSION: u32 = 2;
const VERSION_WITH_INPUTS: u32 = 3;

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
}

pub fn is_record(name: &str) -> bool {
    name == Stage::Place.record_name() || name == Stage::Hotcode.record_name()
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Its own file's.
    #[serde(skip)]
    pub name: &'static str,
    version: u32,
    pub settings: serde_json::Value,
    /// Hashes of the files that passed through unchanged.
    pub copied: BTreeMap<String, String>,
    /// Hashes of the files that vpt made or changed.
    pub generated: BTreeMap<String, String>,
    pub originals: BTreeMap<String, Original>,
    /// The directories in which originals may lie, from the record's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<String>,
    /// Those of `originals` that are from a build which a later one has replaced.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub stale: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub executable: BTreeSet<String>,
    /// Those that not everyone may read, each with the bits of its mode that are withheld.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub private: BTreeMap<String, u32>,
    /// In a directory that began as an `--out`, the input files that someone else put there.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub strangers: BTreeSet<String>,
    /// What vpt wrote to the settings files, by which its changes are told from those that are made afterwards.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub texts: BTreeMap<String, String>,
}

impl Record {
    /// The record of a run that made `output` from `input`.
    /// `stays_in_input` tells whether a file will still be on disk afterwards, in one of `inputs`.
    pub fn of(
        stage: Stage,
        input: &Tree,
        output: &Output,
        (inputs, stays_in_input): (Vec<String>, impl Fn(&str) -> bool + Sync),
        memo: &Memo<Original>,
    ) -> Self {
        let passes = |name: &str| input.get(name).zip(output.files.get(name)).is_some_and(|(a, b)| a.hash == b.hash);
        let gone: Vec<_> = input.iter().filter(|(name, _)| !passes(name)).collect();
        let names_where = |test: fn(&File) -> bool| {
            gone.iter().filter(|(_, file)| test(file)).map(|(name, _)| (*name).clone()).collect()
        };
        let private = gone.iter().filter(|(_, file)| file.access.withheld != 0);
        let keep = |name: &str, file: &File| match output.stand_ins.get(name).filter(|_| stays_in_input(name)) {
            Some(StandIn { content, shipped }) => {
                let model = shipped.as_ref().map_or(&[][..], |shipped| output.files[shipped].bytes());
                Original::Elsewhere {
                    hash: file.digest(),
                    stand_in: Likeness::new(content.bytes(), shipped.clone(), model),
                }
            }
            None => memo.get(file.hash, || Original::pack(file)),
        };
        let pack = |(name, file): &(&String, &File)| ((*name).clone(), keep(name, file));
        let mut record = Self {
            name: stage.record_name(),
            version: VERSION,
            settings: output.settings.clone(),
            originals: gone.par_iter().map(pack).collect(),
            stale: names_where(|file| file.age == Age::Stale),
            executable: names_where(|file| file.access.is_executable),
            private: private.map(|(name, file)| ((*name).clone(), file.access.withheld)).collect(),
            ..Self::default()
        };
        if record.originals.values().any(|original| matches!(original, Original::Elsewhere { .. })) {
            (record.version, record.inputs) = (VERSION_WITH_INPUTS, inputs);
        }
        for (name, file) in output.files.iter() {
            let hashes = if passes(name) { &mut record.copied } else { &mut record.generated };
            hashes.insert(name.clone(), digest(file));
            let may_be_merged = host::is_project_file(name) || (merge::is_mergeable(name) && !passes(name));
            if may_be_merged && let Ok(text) = file.text(name) {
                record.texts.insert(name.clone(), text.to_owned());
            }
        }
        record
    }

    pub fn read(stage: Stage, on_disk: &Tree) -> Result<Option<Self>> {
        let name = stage.record_name();
        let Some(file) = on_disk.get(name) else { return Ok(None) };
        let record: Option<Self> = serde_json::from_str(file.text(name)?).ok();
        let is_sound = |record: &Self| {
            (1..=VERSION_WITH_INPUTS).contains(&record.version)
                && record.names().chain(record.originals.keys()).all(|name| is_contained(name))
        };
        let record = record.filter(is_sound).ok_or_else(|| files::damaged_record(name))?;
        Ok(Some(Self { name, ..record }))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.copied.keys().chain(self.generated.keys())
    }

    pub fn hash_of(&self, name: &str) -> Option<&String> {
        self.generated.get(name).or_else(|| self.copied.get(name))
    }

    /// Whether `file` is what vpt left at `name`. Version 1 hashed the bytes as they were.
    pub fn wrote(&self, name: &str, file: &File) -> bool {
        self.hash_of(name).is_some_and(|hash| *hash == file.digest() || *hash == digest(file))
    }

    /// Whether a bundler has written code into `tree` since this run. Hashed chunks come with a new manifest.
    pub fn is_outdated(&self, tree: &Tree) -> bool {
        let (rewritten, added): (Vec<_>, Vec<_>) = (tree.iter())
            .filter(|(name, file)| !self.wrote(name, file))
            .map(|(name, _)| name.as_str())
            .partition(|name| self.hash_of(name).is_some());
        let has_script = |names: &[&str]| names.iter().any(|name| path::is_script(name));
        let may_be_manifest = |name: &&str| name.ends_with(".json") && !merge::is_mergeable(name);
        has_script(&rewritten) || (has_script(&added) && rewritten.iter().any(may_be_manifest))
    }
}

/// A hash that stays the same when git changes the line endings.
pub fn digest(file: &File) -> String {
    match file.contains("\r\n").then(|| str::from_utf8(file.bytes())) {
        Some(Ok(text)) => File::new(text.replace("\r\n", "\n")).digest(),
        _ => file.digest(),
    }
}
