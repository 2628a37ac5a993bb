//! The profile: which blocks of which chunks have run. Users keep it in git, so the same content has the same text.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;

use super::digits::{decode_bits, encode_bits, encode_counts};
use super::outline::Outline;
use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::base::file::File;
use crate::syntax::json::{Field, Json};

const VERSION: u64 = 1;

/// Short lines keep a change to a few of them.
const LINE_LENGTH: usize = 96;

/// A chunk's module ID and the hash of its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey {
    pub id: String,
    pub hash: String,
}

#[derive(Clone, Debug)]
pub struct Coverage {
    pub ran: Vec<bool>,
    pub outline: Outline,
}

impl Coverage {
    /// From the texts of a profile or a console line. `None` if they are damaged.
    pub fn decode(blocks: usize, ran: &str, functions: &str, spacing: &str) -> Option<Self> {
        Some(Self { ran: decode_bits(ran, blocks)?, outline: Outline::decode(functions, spacing, blocks)? })
    }
}

#[derive(Default)]
pub struct Profile {
    pub chunks: BTreeMap<ChunkKey, Coverage>,
}

impl Profile {
    pub fn parse(name: &str, file: &File) -> Result<Self> {
        let text = file.decoded(name)?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let json = Json::parse_lenient(name, &text)?;
        let root = json.root();
        match root.get("version").value().and_then(serde_json::Value::as_u64) {
            Some(VERSION) if root.get("chunks").value().is_some() => {}
            version => return Err(hotcode::not_a_profile(name, version.filter(|version| *version > VERSION)).into()),
        }
        let mut profile = Self::default();
        for chunk in root.get("chunks").items()? {
            let key =
                ChunkKey { id: chunk.get("id").string()?.to_owned(), hash: chunk.get("hash").string()?.to_owned() };
            let count = chunk.get("blocks").value().and_then(serde_json::Value::as_u64).unwrap_or(0) as usize;
            let [ran, functions, spacing] = ["ran", "functions", "spacing"].map(|key| joined(&chunk.get(key)));
            let coverage = Coverage::decode(count, &ran?, &functions?, &spacing?);
            profile.merge(
                key,
                coverage.ok_or_else(|| {
                    chunk.expected(tr!("as `vpt hotcode collect` wrote it; restore the file, or train again"))
                })?,
            )?;
        }
        Ok(profile)
    }

    /// A block that has run in either has run.
    pub fn merge(&mut self, key: ChunkKey, other: Coverage) -> Result<(), Diagnostic> {
        let Some(coverage) = self.chunks.get_mut(&key) else {
            self.chunks.insert(key, other);
            return Ok(());
        };
        if coverage.ran.len() != other.ran.len() {
            return Err(hotcode::other_code(&key.id));
        }
        coverage.ran.iter_mut().zip(other.ran).for_each(|(ran, also)| *ran |= also);
        if coverage.outline.spacing.is_empty() && !other.outline.functions.is_empty() {
            coverage.outline = other.outline;
        }
        Ok(())
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.chunks
            .range(ChunkKey { id: id.to_owned(), hash: String::new() }..)
            .next()
            .is_some_and(|(key, _)| key.id == id)
    }

    /// Whether it has a script that is the entry at `route` with a bundler's hash in its name.
    pub fn has_hashed_entry(&self, route: &str) -> bool {
        let later = self.chunks.range(ChunkKey { id: route.to_owned(), hash: String::new() }..);
        let mut endings = later.map_while(|(key, _)| key.id.strip_prefix(route));
        endings.any(|ending| ending.starts_with(['-', '.']) && !ending.contains('/'))
    }

    /// How many blocks have run, and how many there are.
    pub fn totals(&self) -> (usize, usize) {
        let all = || self.chunks.values().flat_map(|coverage| &coverage.ran);
        (all().filter(|ran| **ran).count(), all().count())
    }

    pub fn to_text(&self) -> String {
        let lines = |text: &[u8]| {
            text.chunks(LINE_LENGTH).map(|line| String::from_utf8_lossy(line).into_owned()).collect::<Vec<_>>()
        };
        let chunks = self.chunks.iter().map(|(ChunkKey { id, hash }, Coverage { ran, outline })| {
            json!({
                "id": id,
                "hash": hash,
                "blocks": ran.len(),
                "ran": lines(encode_bits(ran).as_bytes()),
                "functions": lines(outline.functions.as_flattened()),
                "spacing": lines(encode_counts(&outline.spacing).as_bytes()),
            })
        });
        format!("{:#}\n", json!({ "version": VERSION, "chunks": chunks.collect::<Vec<_>>() }))
    }
}

fn joined(lines: &Field<'_>) -> Result<String, Diagnostic> {
    lines.items()?.iter().map(Field::string).collect()
}
