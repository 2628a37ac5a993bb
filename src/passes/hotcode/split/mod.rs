//! `split`: the cold functions of startup code move into lazy chunks, and stubs stay in their place.
//!
//! A stub calls an entry of its chunk's table. Until the cold code has arrived, each entry reports a miss.

mod chunk;
mod handlers;
pub mod matching;
mod output;
pub mod passed;
mod standing;
mod subpackages;

use anyhow::Result;

use self::chunk::Splitter;
use self::handlers::Handlers;
use self::matching::Matcher;
use self::output::{Fate, Wait, Writer};
use self::passed::{Passed, Reason};
use self::standing::{Standing, Standings, Treatment};
use super::build::{Build, Chunk, Visited};
use super::filter::Filter;
use super::profile::Profile;
use crate::base::diagnostic::{Diagnostic, hotcode};
use crate::base::tree::Tree;
use crate::graph::Graph;

#[derive(Default)]
pub struct Outcome {
    /// The functions of startup code that are large enough to move, and those of them that the profile knows.
    pub functions: usize,
    pub matched: usize,
    pub moved: usize,
    pub passed: Passed,
    pub warning: Option<Diagnostic>,
}

pub fn split(build: &Build<'_>, graph: &Graph<'_>, filter: &Filter, profile: &Profile) -> Result<(Tree, Outcome)> {
    let matcher = Matcher::new(profile);
    let standings = Standings::find(build, graph, profile, &matcher)?;
    let handlers = Handlers::find(graph);
    let visited = build.visit(filter, |chunk| {
        let standing = standings.of(chunk.node.expect("each script of an app is in its graph"));
        Ok(decide(chunk, standing, profile, &matcher, &handlers)?)
    })?;

    let outcome = sum_up(&visited, graph, &standings);
    if outcome.matched == 0 {
        build.check_is_trained(profile)?;
    }
    if outcome.moved == 0 {
        return Ok((build.tree.clone(), outcome));
    }
    let root_of = |script: &Visited<'_, Fate>| script.node.map_or("", |node| subpackages::root_of(graph, node));
    let roots = visited.iter().filter(|script| script.made.split.is_some()).map(root_of).collect();
    let mut writer = Writer::new(&build.tree, &roots);
    for script in visited {
        let root = root_of(&script);
        let api_user = script.node.filter(|node| standings.is_of_app(*node)).map(|node| &graph[node]);
        writer.add(script, root, api_user);
    }
    Ok((writer.finish()?, outcome))
}

fn decide(
    chunk: &Chunk<'_>,
    standing: Standing,
    profile: &Profile,
    matcher: &Matcher<'_>,
    handlers: &Handlers<'_>,
) -> Result<Fate, Diagnostic> {
    let treatment = match standing {
        Standing::Lazy => return Ok(Fate::default()),
        Standing::Waiting => return Ok(Fate { wait: Wait::of(chunk), ..Fate::default() }),
        Standing::Startup(treatment) => treatment,
    };
    let verdicts = matcher.verdicts(chunk)?;
    let splitter = Splitter { chunk, verdicts: &verdicts, handlers };
    let (split, mut passed) = match treatment {
        Treatment::Split(timing) => splitter.split(timing),
        Treatment::Whole(reason) => (None, splitter.pass_over(reason)),
    };
    let functions = chunk.blocks.iter().filter(|block| block.is_movable()).count();
    let matched = verdicts[1..=functions].iter().flatten().count();
    if matched == 0 && !profile.has_id(&chunk.key.id) {
        let reason = if chunk.excluded.allows(chunk.blocks[0].span) { Reason::NeverLoaded } else { Reason::Excluded };
        passed.insert(reason, chunk.text.len() as u64);
    }
    Ok(Fate { split, wait: None, functions, matched, passed })
}

fn sum_up(visited: &[Visited<'_, Fate>], graph: &Graph<'_>, standings: &Standings) -> Outcome {
    let mut outcome = Outcome::default();
    for Visited { made: fate, .. } in visited {
        outcome.functions += fate.functions;
        outcome.matched += fate.matched;
        outcome.moved += fate.split.as_ref().map_or(0, |split| split.stubs);
        for (reason, bytes) in &fate.passed {
            *outcome.passed.entry(*reason).or_default() += bytes;
        }
    }
    if let Some(bytes) = outcome.passed.get(&Reason::UnopenedPage) {
        let kept = visited.iter().filter(|visited| visited.made.passed.contains_key(&Reason::UnopenedPage));
        let keepers = standings.keepers(graph, kept.filter_map(|visited| visited.node));
        let route = |script| graph.unit_of(script).map_or(graph[script].name(), |unit| unit.route);
        outcome.warning = Some(hotcode::unopened_pages(&keepers.into_iter().map(route).collect::<Vec<_>>(), *bytes));
    }
    outcome
}
