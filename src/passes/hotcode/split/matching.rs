//! Carries a profile over to a build that it was not recorded on.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::passes::hotcode::build::{Build, Chunk};
use crate::passes::hotcode::filter::Filter;
use crate::passes::hotcode::fingerprint::Fingerprint;
use crate::passes::hotcode::outline::{Outline, Stretch};
use crate::passes::hotcode::profile::{ChunkKey, Coverage, Profile};

/// For each block: whether it has run, or `None` if the profile does not know it.
pub type Verdicts = Vec<Option<bool>>;

/// Of several functions or stretches that look alike, a block counts as hot if it is in any.
pub struct Matcher<'a> {
    profile: &'a Profile,
    functions: FxHashMap<Fingerprint, bool>,
    stretches: FxHashMap<Stretch, Vec<bool>>,
}

impl<'a> Matcher<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        let mut matcher = Self { profile, functions: FxHashMap::default(), stretches: FxHashMap::default() };
        for Coverage { ran, outline } in profile.chunks.values() {
            for (function, ran) in outline.functions.iter().zip(&ran[1..]) {
                *matcher.functions.entry(*function).or_default() |= ran;
            }
            for (stretch, blocks) in outline.stretches(ran.len()) {
                let known = matcher.stretches.entry(stretch).or_insert_with(|| vec![false; blocks.len()]);
                known.iter_mut().zip(&ran[blocks]).for_each(|(known, ran)| *known |= ran);
            }
        }
        matcher
    }

    pub fn verdicts(&self, chunk: &Chunk<'_>) -> Result<Verdicts, Diagnostic> {
        if let Some(ran) = chunk.coverage(self.profile)? {
            return Ok(ran.iter().copied().map(Some).collect());
        }
        let Chunk { parsed, blocks, text, .. } = chunk;
        let outline = Outline::of(parsed, blocks, text);
        let mut verdicts = vec![None; blocks.len()];
        let mut known_bodies = FxHashSet::default();
        for (number, function) in (1..).zip(&outline.functions) {
            verdicts[number] = self.functions.get(function).copied();
            if verdicts[number].is_some() {
                known_bodies.insert(blocks[number].span);
            }
        }
        for (stretch, numbers) in outline.stretches(blocks.len()) {
            for (number, ran) in numbers.zip(self.stretches.get(&stretch).into_iter().flatten()) {
                // A stretch may run on into a function that has been edited.
                if blocks[number].host.is_some_and(|host| known_bodies.contains(&host)) {
                    verdicts[number] = Some(*ran);
                }
            }
        }
        Ok(verdicts)
    }
}

/// Marks each missed block as hot. If the profile is of an earlier build, that takes the `build` that missed.
pub fn record_misses(profile: &mut Profile, misses: &[(ChunkKey, usize)], build: Option<&Build<'_>>) -> Result<()> {
    let is_unknown =
        |key: &ChunkKey| !profile.chunks.contains_key(key) && misses.iter().any(|(missed, _)| missed == key);
    if let Some(build) = build
        && misses.iter().any(|(key, _)| !profile.chunks.contains_key(key))
    {
        let matcher = Matcher::new(profile);
        let carried = build.visit(&Filter::default(), |chunk| {
            if !is_unknown(&chunk.key) {
                return Ok(None);
            }
            // What the profile does not know counts as hot.
            let ran = matcher.verdicts(chunk)?.into_iter().map(|verdict| verdict.unwrap_or(true)).collect();
            let outline = Outline::of(&chunk.parsed, &chunk.blocks, chunk.text);
            Ok(Some((chunk.key.clone(), Coverage { ran, outline })))
        })?;
        profile.chunks.extend(carried.into_iter().filter_map(|visited| visited.made));
    }
    for (key, block) in misses {
        let ran = profile.chunks.get_mut(key).and_then(|coverage| coverage.ran.get_mut(*block));
        *ran.ok_or_else(|| hotcode::miss_of_other_build(&key.id))? = true;
    }
    Ok(())
}
