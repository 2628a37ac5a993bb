//! All that the app's code could spell.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::{FileId, IdVec};
use crate::base::memo::Memo;
use crate::base::path;
use crate::graph::{EdgeKind, Graph, Node, Role};
use crate::host::api;
use crate::input::entries::EntryKind;
use crate::syntax::js::parse::{NO_NAMES, parse};
use crate::syntax::template;
use crate::syntax::words::{JOINTS, Words, is_in_name};

pub type WordCache = Memo<Arc<Words>>;

/// Assets that are text which code may show.
const DATA: [&str; 5] = ["json", "txt", "xml", "csv", "plist"];

/// A longer name is kept unread, since the search is quadratic.
const MOST_CLASS_BYTES: usize = 256;

pub struct Vocabulary {
    words: Words,
    /// Those of `words.starts` that may also have anything before them.
    middles: Vec<String>,
    /// For a sheet, the joints that a template which it styles puts between computed values, as in `{{block}}--{{state}}`.
    open_joints: FxHashMap<FileId, FxHashSet<String>>,
}

impl Vocabulary {
    pub fn of(graph: &Graph<'_>, cache: &WordCache) -> Self {
        let read = |file: FileId| {
            cache.get((graph[file].name(), graph[file].file.hash), || Arc::new(words_of(graph, &graph[file])))
        };
        let by_file: IdVec<FileId, _> =
            Vec::from_iter(graph.nodes.ids()).into_par_iter().map(read).collect::<Vec<_>>().into_iter().collect();
        let mut words = Words::default();
        by_file.values().for_each(|own| words.extend(own));
        let is_middle = |word: &&String| words.ends.contains(*word) && word.contains(JOINTS);
        Self {
            middles: words.starts.iter().filter(is_middle).cloned().collect(),
            open_joints: open_joints(graph, &by_file),
            words,
        }
    }

    pub fn has_glyph(&self, glyph: char) -> bool {
        self.words.glyphs.contains(&glyph)
    }

    /// Whether an element that `sheet` styles could have `class`.
    pub fn may_name(&self, class: &str, sheet: FileId) -> bool {
        let Words { starts, ends, .. } = &self.words;
        let mut cuts = class.char_indices().map(|(at, _)| at).chain([class.len()]);
        api::is_built_in_class(class)
            || class.len() > MOST_CLASS_BYTES
            || !class.chars().all(is_in_name)
            || self.can_assemble(class)
            || cuts.any(|at| starts.contains(&class[..at]) || ends.contains(&class[at..]))
            || self
                .middles
                .iter()
                .chain(self.open_joints.get(&sheet).into_iter().flatten())
                .any(|part| class.contains(part))
    }

    /// For a path that is put together in some way that the search for paths does not follow.
    pub fn may_name_file(&self, name: &str) -> bool {
        let stem = path::without_extension(path::name_of(name));
        stem.split(|character| !is_in_name(character)).all(|word| self.words.whole.contains(word) || word.is_empty())
    }

    /// Whether `name` is words and numbers, with joints between them that some code has.
    fn can_assemble(&self, name: &str) -> bool {
        let Words { whole, keys, joints, .. } = &self.words;
        let is_word = |text: &str| whole.contains(text) || keys.contains(text);
        let is_part = |text: &str| {
            let letters = text.trim_end_matches(|character: char| character.is_ascii_digit());
            is_word(text) || whole.contains(letters) || (letters.is_empty() && !text.is_empty())
        };
        // Where a part may begin.
        let mut beginnings = vec![0];
        for (at, _) in name.match_indices(JOINTS) {
            if beginnings.iter().any(|start| *start < at && is_part(&name[*start..at])) {
                beginnings
                    .extend(joints.iter().filter(|joint| name[at..].starts_with(*joint)).map(|joint| at + joint.len()));
            }
        }
        beginnings.into_iter().any(|start| is_part(&name[start..]))
    }
}

fn words_of(graph: &Graph<'_>, node: &Node) -> Words {
    let (name, text) = (node.name(), node.text());
    let mut words = Words::default();
    match &node.role {
        Role::Template(_) => return template::words(text),
        Role::Wxs(_) => return template::wxs_words(text),
        Role::Style(_) => {}
        Role::Asset(_) if !DATA.contains(&path::extension(name)) || graph.project.class(name).is_tooling() => {}
        Role::Script(_) if !name.ends_with(".json") => match parse(name, text, NO_NAMES) {
            Ok(parsed) => words.add_module(&parsed.module),
            Err(_) => words.add_unreadable(text),
        },
        _ => match serde_json::from_str(text) {
            Ok(json) => words.add_json(&json),
            Err(_) => words.add_text(text),
        },
    }
    words
}

fn open_joints(graph: &Graph<'_>, words: &IdVec<FileId, Arc<Words>>) -> FxHashMap<FileId, FxHashSet<String>> {
    let mut by_sheet: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    let mut add = |style: Option<FileId>, joints: &FxHashSet<&String>| {
        for sheet in
            graph.closure(style, |node| node.targets_where(|kind| matches!(kind, EdgeKind::Markup | EdgeKind::Sheet)))
        {
            by_sheet.entry(sheet).or_default().extend(joints.iter().copied().cloned());
        }
    };
    let mut of_pages = FxHashSet::default();
    for unit in graph.units.values() {
        let files = graph.closure(unit.template, Node::markup);
        let joints: FxHashSet<_> = files.iter().flat_map(|file| &words[*file].joints).collect();
        if !joints.is_empty() {
            add(unit.style, &joints);
        }
        // The joints of a wxs file are most often those of a date.
        if unit.entry.kind == EntryKind::Page {
            of_pages.extend(
                files.iter().filter(|file| graph[**file].as_template().is_some()).flat_map(|file| &words[*file].joints),
            );
        }
    }
    add(graph.app().and_then(|app| app.style), &of_pages);
    by_sheet
}
