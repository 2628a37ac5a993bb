//! Carries a profile over to a build that it was not recorded on.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::hotcode::build::{Build, Chunk};
use crate::hotcode::filter::Filter;
use crate::hotcode::fingerprint::{self, Fingerprint};
use crate::hotcode::profile::{ChunkKey, Coverage, Profile};

/// For each movable block, from block 1 on: whether it has run, or `None` if the profile does not know it.
pub type Verdicts = Vec<Option<bool>>;

pub struct Matcher<'a> {
    profile: &'a Profile,
    /// Of several functions that look alike, all count as hot if one is.
    has_run: FxHashMap<Fingerprint, bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        let mut has_run = FxHashMap::default();
        for Coverage { ran, functions } in profile.chunks.values() {
            functions.iter().zip(&ran[1..]).for_each(|(function, ran)| *has_run.entry(*function).or_default() |= ran);
        }
        Self { profile, has_run }
    }

    pub fn verdicts(&self, chunk: &Chunk<'_>) -> Result<Verdicts, Diagnostic> {
        if let Some(ran) = chunk.coverage(self.profile)? {
            return Ok(chunk
                .blocks
                .iter()
                .zip(ran)
                .filter(|(block, _)| block.is_movable())
                .map(|(_, ran)| Some(*ran))
                .collect());
        }
        let functions = fingerprint::of_functions(&chunk.parsed, &chunk.blocks, chunk.text);
        Ok(functions.iter().map(|function| self.has_run.get(function).copied()).collect())
    }

    /// Whether each block is known not to have run. In code that has changed, that is known only of functions.
    pub fn cold_blocks(&self, chunk: &Chunk<'_>) -> Result<Vec<bool>, Diagnostic> {
        if let Some(ran) = chunk.coverage(self.profile)? {
            return Ok(ran.iter().map(|ran| !ran).collect());
        }
        let mut cold = vec![false; chunk.blocks.len()];
        for (verdict, is_cold) in self.verdicts(chunk)?.into_iter().zip(&mut cold[1..]) {
            *is_cold = verdict == Some(false);
        }
        Ok(cold)
    }
}

/// Marks each missed function as hot. If the profile is of an earlier build, that takes the `build` that missed.
pub fn record_misses(profile: &mut Profile, misses: &[(ChunkKey, usize)], build: Option<&Build<'_>>) -> Result<()> {
    let is_unknown =
        |key: &ChunkKey| !profile.chunks.contains_key(key) && misses.iter().any(|(missed, _)| missed == key);
    if let Some(build) = build.filter(|_| misses.iter().any(|(key, _)| !profile.chunks.contains_key(key))) {
        let matcher = Matcher::new(profile);
        let carried = build.visit(&Filter::default(), |chunk| {
            if !is_unknown(&chunk.key) {
                return Ok(None);
            }
            // What the profile does not know counts as hot, and that is every block but the functions that match.
            let mut ran = vec![true; chunk.blocks.len()];
            matcher
                .verdicts(chunk)?
                .into_iter()
                .zip(&mut ran[1..])
                .for_each(|(verdict, ran)| *ran = verdict.unwrap_or(true));
            Ok(Some((
                chunk.key.clone(),
                Coverage { ran, functions: fingerprint::of_functions(&chunk.parsed, &chunk.blocks, chunk.text) },
            )))
        })?;
        profile.chunks.extend(carried.into_iter().filter_map(|visited| visited.made));
    }
    for (key, block) in misses {
        let ran = profile.chunks.get_mut(key).and_then(|coverage| coverage.ran.get_mut(*block));
        *ran.ok_or_else(|| hotcode::miss_of_other_build(&key.id))? = true;
    }
    Ok(())
}
