//! `split`: the cold functions of startup code move into lazy chunks, and stubs stay in their place.
//!
//! A stub calls an entry of its chunk's table: `m(a){return table[7](this,a,captured)}`. Until the cold chunk has
//! filled the table in, each entry reports a miss.

mod captures;
mod chunk;
mod context;
mod function;
pub mod matching;
mod startup;

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;

use self::matching::Matcher;
use self::startup::Startup;
use super::build::{Build, Rewrite};
use super::filter::Filter;
use super::inline::ERROR;
use super::profile::Profile;
use crate::base::diagnostic::hotcode;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::input::marks::HOTCODE_MARKER;
use crate::input::{API_SPECIFIER, Project};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{embed, quote};

const SPLIT: &str = include_str!("../../../runtime-js/hotcode/split.js");
const MOVED: &str = include_str!("../../../runtime-js/hotcode/moved.js");

#[derive(Default)]
pub struct Outcome {
    /// The functions of startup code that are large enough to move, and those of them that the profile knows.
    pub functions: usize,
    pub matched: usize,
    pub moved: usize,
}

pub fn split(build: &Build, project: &Project, filter: &Filter, profile: &Profile) -> Result<(Tree, Outcome)> {
    let (startup, matcher) = (Startup::find(build, project)?, Matcher::new(profile));
    let dir = build.tree.unused_dir("vpt-hotcode");
    let runtime = path::under(&dir, "runtime.js");
    let visited = build.visit(filter, |chunk| {
        let Some(timing) = startup.timing(&chunk.key.id).filter(|_| chunk::can_split(chunk)) else { return Ok(None) };
        let verdicts = matcher.verdicts(chunk)?;
        Ok(Some((chunk::split(chunk, &verdicts, timing), verdicts)))
    })?;

    let (mut outcome, mut rewrites, mut names) = (Outcome::default(), Vec::new(), BTreeSet::new());
    let (mut tables, mut imports, mut installers) = (String::new(), String::new(), Vec::new());
    let mut hot: Vec<(&str, Edits)> = Vec::new();
    for visited in visited {
        let (id, mut edits) = (visited.id, Edits::default());
        let (split, verdicts) = visited.made.unwrap_or_default();
        outcome.functions += verdicts.len();
        outcome.matched += verdicts.iter().flatten().count();
        if let Some(split) = split {
            let index = installers.len();
            outcome.moved += split.moved;
            // First among the imports, so that the table is there even if a cycle calls in early.
            edits.insert(
                split.start,
                format!(";import{{table{index} as {}}}from{};", split.table, quote(&path::specifier(id, &runtime))),
            );
            edits.extend(&split.hot);
            let _ = write!(
                tables,
                "export const table{index}=createTable({index},{},{},{});",
                visited.first,
                split.table_length,
                quote(&split.header)
            );
            let mut parts = Vec::new();
            for edits in split.cold {
                let (name, variable) = (cold_name(build, id, &mut names), format!("part{}", names.len()));
                let _ = write!(imports, "import {variable} from{};", quote(&path::specifier(&runtime, &name)));
                parts.push(variable);
                rewrites.push(Rewrite { id, name, edits });
            }
            installers.push(format!("installer([{}])", parts.join(",")));
        }
        hot.push((id, edits));
    }
    if outcome.matched == 0 && !build.scripts.iter().any(|id| profile.has_id(id)) {
        return Err(hotcode::unused_profile(&build.scripts, profile.chunks.keys().next().map(|key| &*key.id)).into());
    } else if installers.is_empty() {
        return Ok((build.tree.clone(), outcome));
    }

    for (id, edits) in &mut hot {
        startup
            .api_uses(id)
            .iter()
            .for_each(|specifier| edits.replace(*specifier, quote(&path::specifier(id, &runtime))));
    }
    let hot = hot.into_iter().filter(|(_, edits)| !edits.is_empty()).map(|(id, edits)| Rewrite {
        id,
        name: id.to_owned(),
        edits,
    });
    let mut output = build.rewrite(hot.chain(rewrites).collect())?;

    // `export *` passes on the rest of the API, and gives way to the names that are declared here.
    let (api, kept) = match startup.uses_api() {
        true => (
            format!("export{{ready,onMiss}};export*from{};", quote(API_SPECIFIER)),
            &["createTable", "ready", "onMiss"][..],
        ),
        false => (String::new(), &["createTable"][..]),
    };
    output.insert(
        runtime,
        File::new(format!("{};{tables}{api}{HOTCODE_MARKER}", embed::compact(&[ERROR, SPLIT], kept)?)),
    );
    // One module imports them all, so that they are one load set and arrive together.
    let cold = format!(
        "{imports}{};export default[{}]{HOTCODE_MARKER}",
        embed::compact(&[MOVED], &["installer"])?,
        installers.join(",")
    );
    output.insert(path::under(&dir, "cold.js"), File::new(cold));
    Ok((output, outcome))
}

/// Beside the hot chunk, so that an `import()` in a moved function means the same.
fn cold_name(build: &Build, id: &str, taken: &mut BTreeSet<String>) -> String {
    let stem = path::without_extension(id);
    let mut names =
        std::iter::once(format!("{stem}.cold.js")).chain((2..).map(|number| format!("{stem}.cold{number}.js")));
    names.find(|name| !build.tree.contains_key(name) && taken.insert(name.clone())).unwrap_or_default()
}
