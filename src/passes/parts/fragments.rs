//! The app's code as a graph of *fragments*: stretches of a script that could lie in another file.

use std::ops::Range;

use crate::base::ids::{FileId, Id, IdVec};
use crate::base::span::Span;
use crate::graph::Graph;

pub type FragmentId = usize;

pub struct Fragment {
    pub script: FileId,
    pub span: Span,
    /// About what it weighs as it ships.
    pub bytes: u64,
    pub needs: Vec<FragmentId>,
    /// What a script's body needs too, unless that script is divided.
    pub needs_if_whole: Vec<FragmentId>,
}

/// Each script has a *body*, which is all that is in no other fragment. The bodies come first.
pub struct Fragments {
    pub list: Vec<Fragment>,
    /// For each script, its other fragments, in the order of the text.
    inner: IdVec<FileId, Range<FragmentId>>,
}

impl std::ops::Index<FragmentId> for Fragments {
    type Output = Fragment;
    fn index(&self, fragment: FragmentId) -> &Fragment {
        &self.list[fragment]
    }
}

pub fn body(script: FileId) -> FragmentId {
    script.index()
}

impl Fragments {
    /// `bytes` has what each script weighs.
    pub fn new(graph: &Graph<'_>, bytes: &IdVec<FileId, u64>) -> Self {
        let whole = |script: FileId| Fragment {
            script,
            span: Span::whole(graph[script].text()),
            bytes: bytes[script],
            needs: Vec::new(),
            needs_if_whole: Vec::new(),
        };
        Self { list: graph.scripts().map(whole).collect(), inner: graph.scripts().map(|_| 0..0).collect() }
    }

    /// Makes a fragment of each of `spans`, which are in order.
    pub fn divide(&mut self, script: FileId, spans: impl Iterator<Item = Span>) {
        let Fragment { span: whole, bytes: total, .. } = self[body(script)];
        let first = self.list.len();
        for span in spans {
            let bytes = total * u64::from(span.size()) / u64::from(whole.size());
            self.list[body(script)].bytes -= bytes;
            self.list.push(Fragment { script, span, bytes, needs: vec![body(script)], needs_if_whole: Vec::new() });
        }
        self.inner[script] = first..self.list.len();
        self.list[body(script)].needs_if_whole.extend(self.inner[script].clone());
    }

    pub fn inner(&self, script: FileId) -> Range<FragmentId> {
        self.inner[script].clone()
    }

    pub fn is_body(&self, fragment: FragmentId) -> bool {
        fragment < self.inner.len()
    }

    /// The fragment that holds `span` of `script`.
    pub fn at(&self, script: FileId, span: Span) -> FragmentId {
        let inner = self.inner(script);
        let next = inner.start + self.list[inner.clone()].partition_point(|fragment| fragment.span.end < span.end);
        if inner.contains(&next) && self[next].span.contains(span) { next } else { body(script) }
    }

    pub fn add_need(&mut self, user: FragmentId, needed: FragmentId) {
        self.list[user].needs.push(needed);
    }

    /// `fragment` never leaves its file.
    pub fn fix(&mut self, fragment: FragmentId) {
        self.add_need(body(self[fragment].script), fragment);
    }
}
