//! `--include` and `--exclude`: which code hotcode may touch.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::base::diagnostic::{Diagnostic, project};
use crate::base::glob::Glob;
use crate::base::span::Span;
use crate::syntax::js::source_map::Attached;

#[derive(Default)]
pub struct Filter {
    include: Vec<Rule>,
    exclude: Vec<Rule>,
}

struct Rule {
    glob: Glob,
    has_matched: AtomicBool,
}

/// The stretches of a chunk that must stay as they are, in order.
pub struct Protected(pub Vec<Span>);

impl Protected {
    /// Code that is partly protected, such as a wrapper around many sources, is protected.
    pub fn allows(&self, span: Span) -> bool {
        self.0
            .get(self.0.partition_point(|protected| protected.end <= span.start))
            .is_none_or(|next| next.start >= span.end)
    }
}

/// Tries every rule, so that each learns whether it has matched.
fn any_matches(rules: &[Rule], test: impl Fn(&Glob) -> bool) -> bool {
    rules.iter().filter(|rule| test(&rule.glob)).inspect(|rule| rule.has_matched.store(true, Relaxed)).count() > 0
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self, Diagnostic> {
        let rules = |patterns| {
            Ok(Glob::all(patterns)?
                .into_iter()
                .map(|glob| Rule { glob, has_matched: AtomicBool::new(false) })
                .collect())
        };
        Ok(Self { include: rules(include)?, exclude: rules(exclude)? })
    }

    pub fn protected(&self, id: &str, text: &str, map: Option<&Attached>) -> Result<Protected, Diagnostic> {
        let is_included = self.include.is_empty() | any_matches(&self.include, |glob| glob.matches_chunk(id));
        let is_excluded = any_matches(&self.exclude, |glob| glob.matches_chunk(id));
        let has_rules = !self.include.is_empty() || !self.exclude.is_empty();
        let origins = match map {
            Some(map) if has_rules => Some(map.origins(text)?),
            _ => None,
        };

        let mut verdicts = rustc_hash::FxHashMap::default();
        let mut allows_source = |source| {
            *verdicts.entry(source).or_insert_with(|| {
                let matches = |rules| any_matches(rules, |glob| glob.matches_source(source));
                (is_included | matches(&self.include)) & !(is_excluded | matches(&self.exclude))
            })
        };
        // Text of no known source goes with its chunk.
        let mut protected = Vec::new();
        let mut at = 0;
        let end = (Span::at(text.len() as u32), true);
        for (span, is_allowed) in origins
            .iter()
            .flat_map(|origins| origins.stretches())
            .map(|(span, source)| (span, allows_source(source)))
            .chain([end])
        {
            if span.start > at && (!is_included || is_excluded) {
                protected.push(Span::new(at, span.start));
            }
            if !is_allowed {
                protected.push(span);
            }
            at = span.end;
        }
        Ok(Protected(protected))
    }

    /// A mistyped `--exclude` would expose the very code that it was meant to protect.
    pub fn check_all_matched(&self) -> Result<(), Diagnostic> {
        let rules = self
            .include
            .iter()
            .map(|rule| ("--include", rule))
            .chain(self.exclude.iter().map(|rule| ("--exclude", rule)));
        let idle = rules.into_iter().find(|(_, rule)| !rule.has_matched.load(Relaxed));
        idle.map_or(Ok(()), |(flag, rule)| Err(project::matches_nothing(flag, &rule.glob.pattern, None)))
    }
}
