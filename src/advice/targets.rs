//! The files that advice tries to take out of their packages, and what holds them there.

use std::cmp::Reverse;

use crate::base::ids::{FileId, PackageId};
use crate::base::retention::Retention;
use crate::base::search::Found;
use crate::graph::Node;
use crate::host;
use crate::place::Placement;
use crate::place::holders::{Holders, Needs};

/// A change that frees less is not worth a word.
const LEAST_BYTES: u64 = 2048;

/// How many of a package's heaviest holders are weighed.
const SHORTLIST: usize = 64;

/// What `vpt why` has been asked about.
pub struct Question<'a> {
    pub name: &'a str,
    /// The files of main that it means.
    pub files: Found<FileId>,
}

pub struct Targets<'a> {
    pub placement: &'a Placement<'a>,
    pub question: Option<&'a Question<'a>>,
    /// Main, and then the subpackage that is furthest over its limit, if any is.
    pub packages: Vec<Crowd<'a>>,
}

/// The files of one package.
pub struct Crowd<'a> {
    pub package: PackageId,
    pub holders: Holders<'a>,
    pub retention: Retention<Option<FileId>>,
    /// Those for which no change has been found yet.
    pub wanted: Found<FileId>,
}

impl<'a> Targets<'a> {
    pub fn of(placement: &'a Placement<'a>, needs: &'a Needs<'a>, question: Option<&'a Question<'a>>) -> Self {
        let packages = &placement.layout.packages;
        let excess = |package: &PackageId| {
            packages.limit(*package).map_or(0, |limit| placement.uploaded_bytes(*package).saturating_sub(limit))
        };
        let fullest = packages.ids().skip(1).filter(|it| question.is_none() && excess(it) > 0).max_by_key(excess);
        let crowd = |package: PackageId| {
            let holders = Holders::of(placement, needs, package);
            let all = || placement.contents[package].iter().filter_map(|file| file.node).collect();
            let wanted = question.map_or_else(all, |question| question.files.clone());
            Crowd { package, retention: holders.retention(), holders, wanted }
        };
        Self { placement, question, packages: [PackageId::MAIN].into_iter().chain(fullest).map(crowd).collect() }
    }

    pub fn main(&self) -> &Crowd<'a> {
        &self.packages[0]
    }

    /// The least that a change must be able to free of what is wanted, for it to be tried.
    pub fn least_bytes(&self) -> u64 {
        if self.question.is_some() { 1 } else { LEAST_BYTES }
    }

    /// Whether enough of what is wanted passes `test`. All files are, if the whole app is too large.
    pub fn include(&self, test: impl Fn(&Node) -> bool) -> bool {
        let graph = self.placement.graph();
        let bytes_in = |crowd: &Crowd<'_>| -> u64 {
            crowd.wanted.iter().filter(|file| test(&graph[**file])).map(|file| crowd.holders.bytes(*file)).sum()
        };
        self.packages.iter().map(bytes_in).sum::<u64>() >= self.least_bytes()
            || (self.placement.total_bytes() > host::APP_LIMIT && graph.nodes.values().any(test))
    }

    /// `is_freed` gets the root of a package, and the name that a file of it has in the input.
    pub fn strike(&mut self, is_freed: impl Fn(&str, &str) -> bool) {
        let graph = self.placement.graph();
        for Crowd { package, wanted, .. } in &mut self.packages {
            let root = &self.placement.layout.packages[*package].root;
            wanted.retain(|file| !is_freed(root, graph.project.origin_of(graph[*file].name())));
        }
    }

    /// The files of `crowd` that pass `test` and alone keep the most in it, the heaviest first.
    pub fn shortlist(&self, crowd: &Crowd<'_>, test: impl Fn(FileId) -> bool) -> Vec<FileId> {
        let mut holders: Vec<_> = crowd.retention.nodes().flatten().filter(|file| test(*file)).collect();
        holders.retain(|holder| crowd.retained(*holder) >= LEAST_BYTES && self.bears_on_question(crowd, *holder));
        holders.sort_by_key(|holder| Reverse(crowd.retained(*holder)));
        holders.truncate(SHORTLIST);
        holders
    }

    pub fn bears_on_question(&self, Crowd { retention, wanted, .. }: &Crowd<'_>, holder: FileId) -> bool {
        let is_kept = |file: &FileId| retention.contains(Some(*file)) && retention.keeps(Some(holder), Some(*file));
        self.question.is_none() || wanted.iter().take(SHORTLIST).any(is_kept)
    }
}

impl Crowd<'_> {
    /// The bytes of `holder`, and of all that only it keeps here.
    pub fn retained(&self, holder: FileId) -> u64 {
        self.retention.retained(Some(holder))
    }

    /// Those of them that are wanted.
    pub fn prize(&self, holder: FileId) -> u64 {
        let kept = self.retention.kept_by(Some(holder)).flatten();
        kept.filter(|file| self.wanted.contains(file)).map(|file| self.holders.bytes(file)).sum()
    }

    pub fn overlap(&self, one: FileId, other: FileId) -> bool {
        self.retention.keeps(Some(one), Some(other)) || self.retention.keeps(Some(other), Some(one))
    }
}
