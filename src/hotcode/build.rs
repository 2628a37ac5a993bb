//! A bundler's output as hotcode sees it: scripts made of numbered blocks.

use anyhow::Result;
use rayon::prelude::*;

use super::blocks::{self, Block};
use super::filter::{Filter, Protected};
use super::profile::{ChunkKey, Profile};
use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::input::marks::{HOTCODE_MARKER, is_leftover};
use crate::input::tools::Tools;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::parse::{ALL_NAMES, Parsed, parse};
use crate::syntax::js::source_map::Attached;

pub struct Build {
    /// The whole directory as the bundler left it.
    pub input: Tree,
    pub root: String,
    /// The files under the app's root.
    pub tree: Tree,
    pub scripts: Vec<String>,
}

/// A parsed script. It lives only as long as one worker's visit.
pub struct Chunk<'a> {
    pub key: ChunkKey,
    pub text: &'a str,
    pub parsed: Parsed,
    pub blocks: Vec<Block>,
    pub protected: Protected,
}

/// What a visit made of a script.
pub struct Visited<'a, T> {
    pub id: &'a str,
    /// The number of its block 0. Blocks are numbered through the whole build, and by nothing but the build.
    pub first: usize,
    pub blocks: usize,
    pub made: T,
}

/// A text made from a script, and where it goes.
pub struct Rewrite<'a> {
    pub id: &'a str,
    pub name: String,
    pub edits: Edits,
}

impl Build {
    /// `stale` are the files under the app's root that only an earlier build used. They stay out of the output.
    pub fn new(input: Tree, stale: &[String]) -> Result<Self> {
        let tools = Tools::read(&input, None)?;
        let mut tree = input.subtree(&tools.app_root);
        stale.iter().for_each(|name| _ = tree.remove(name));
        let scripts =
            tree.iter().filter(|(name, file)| path::is_script(name) && !is_leftover(file) && !tools.ignores(name));
        Ok(Self { scripts: scripts.map(|(name, _)| name.clone()).collect(), root: tools.app_root, tree, input })
    }

    pub fn text(&self, id: &str) -> Result<&str, Diagnostic> {
        self.tree[id].text(id)
    }

    /// Parses each script in parallel, and hands it to `visit`.
    pub fn visit<T: Send>(
        &self,
        filter: &Filter,
        visit: impl Fn(&Chunk<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<Visited<'_, T>>> {
        let one = |id: &String| {
            let text = self.text(id)?;
            let parsed = parse(id, text, ALL_NAMES)?;
            let protected = filter.protected(id, text, Attached::find(&self.tree, id, text).as_ref())?;
            let chunk = Chunk { key: key_of(id, text), text, blocks: blocks::find(&parsed, text), parsed, protected };
            Ok((chunk.blocks.len(), visit(&chunk)?))
        };
        let results: Vec<Result<_>> = self.scripts.par_iter().with_max_len(1).map(one).collect();
        let (mut visited, mut first) = (Vec::new(), 0);
        for (id, result) in self.scripts.iter().zip(results) {
            let (blocks, made) = result?;
            visited.push(Visited { id, first, blocks, made });
            first += blocks;
        }
        filter.check_all_matched()?;
        Ok(visited)
    }

    /// Refuses a profile that does not describe this very code.
    pub fn check_profile(&self, profile: &Profile) -> Result<(), Diagnostic> {
        let mut is_used = false;
        for id in self.scripts.iter().filter(|id| profile.has_id(id)) {
            is_used = true;
            if !profile.chunks.contains_key(&key_of(id, self.text(id)?)) {
                return Err(hotcode::other_code(id));
            }
        }
        if is_used {
            Ok(())
        } else {
            Err(hotcode::unused_profile(&self.scripts, profile.chunks.keys().next().map(|key| &*key.id)))
        }
    }

    /// The app's files with `rewrites` made, and their source maps with them.
    pub fn rewrite(&self, rewrites: Vec<Rewrite<'_>>) -> Result<Tree> {
        let apply = |Rewrite { id, name, mut edits }: Rewrite<'_>| -> Result<_> {
            let text = self.text(id)?;
            let attached = Attached::find(&self.tree, id, text);
            attached.iter().for_each(|map| map.remove_comment(&mut edits));
            let mut spliced = edits.apply(text);
            let map =
                attached.as_ref().map(|map| map.shifted(text, &[spliced.offsets], &spliced.text, &name)).transpose()?;
            spliced.text.push_str(HOTCODE_MARKER);
            spliced.text.extend(attached.as_ref().map(|map| map.comment_for(&name)));
            Ok((id.to_owned(), name, File::new(spliced.text), map, attached.and_then(|map| map.name)))
        };
        let applied: Vec<Result<_>> = rewrites.into_par_iter().with_max_len(1).map(apply).collect();
        let mut output = self.tree.clone();
        for result in applied {
            let (id, name, code, map, old_map) = result?;
            output.insert(name.clone(), code);
            if let Some(map) = map {
                if let Some(old_map) = old_map.filter(|old_map| *old_map != format!("{id}.map")) {
                    output.remove(&old_map);
                }
                output.insert(format!("{name}.map"), map);
            }
        }
        Ok(output)
    }
}

/// Line endings do not count, since git may change them on checkout. If that changes the blocks, their count tells.
fn key_of(id: &str, text: &str) -> ChunkKey {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    text.split('\r').for_each(|piece| hasher.update(piece.as_bytes()));
    ChunkKey { id: id.to_owned(), hash: format!("{:016x}", hasher.digest()) }
}

impl Chunk<'_> {
    /// Which blocks have run. `None` if training never loaded the chunk.
    pub fn coverage<'p>(&self, profile: &'p Profile) -> Result<Option<&'p [bool]>, Diagnostic> {
        match profile.chunks.get(&self.key) {
            Some(coverage) if coverage.ran.len() != self.blocks.len() => Err(hotcode::other_code(&self.key.id)),
            coverage => Ok(coverage.map(|coverage| &coverage.ran[..])),
        }
    }

    /// The outermost of the blocks that pass `test`, in the order of the text.
    pub fn outermost(&self, mut test: impl FnMut(usize, &Block) -> bool) -> Vec<usize> {
        let mut taken: std::collections::BTreeMap<u32, Span> = Default::default();
        let mut is_chosen = |number: &usize| {
            let block = &self.blocks[*number];
            let is_inside =
                taken.range(..=block.span.start).next_back().is_some_and(|(_, span)| block.span.start < span.end);
            let is_chosen = !is_inside && self.protected.allows(block.span) && test(*number, block);
            taken.extend(block.stretches().iter().filter(|_| is_chosen).map(|span| (span.start, *span)));
            is_chosen
        };
        blocks::in_text_order(&self.blocks).into_iter().filter(|number| is_chosen(number)).collect()
    }
}
