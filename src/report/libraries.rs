//! What is told of the libraries that `async` names.

use serde::Serialize;

use crate::base::ids::{FileId, PackageId};
use crate::base::search::Found;
use crate::base::wording::some_of;
use crate::graph::Node;
use crate::place::Placement;

/// How many pages a sentence names.
const NAMED: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Library<'a> {
    pub name: &'a str,
    /// Of it and of what it needs outside main.
    pub bytes: u64,
    pub packages: Found<&'a str>,
    pub waiting_pages: Vec<&'a str>,
    /// Its scripts outside main.
    #[serde(skip)]
    scripts: Found<FileId>,
}

/// One for each name, which an npm package may have for several scripts.
pub fn libraries<'a>(placement: &'a Placement<'_>) -> Vec<Library<'a>> {
    let graph = placement.graph();
    let all = &graph.project.libraries;
    let library = |name: &'a str| {
        let is_meant = |number: &usize| all.list[*number].name == name;
        let entries = (0..all.list.len()).filter(is_meant).filter_map(|number| graph.module(&all.list[number].entry));
        let mut scripts = graph.closure(entries, Node::synchronous_needs);
        scripts.retain(|script| !placement.reasons.contains_key(script));
        let outside = placement.contents.iter().filter(|(package, _)| *package != PackageId::MAIN);
        let files = outside.flat_map(|(package, files)| files.iter().map(move |file| (package, file)));
        let files = Vec::from_iter(files.filter(|(_, file)| file.node.is_some_and(|node| scripts.contains(&node))));
        let waiting = all.awaited.iter().filter(|(_, libraries)| libraries.iter().any(is_meant));
        Library {
            name,
            bytes: files.iter().map(|(_, file)| file.bytes).sum(),
            packages: files.iter().map(|(package, _)| placement.layout.packages[*package].label()).collect(),
            waiting_pages: waiting.map(|(route, _)| route.as_str()).collect(),
            scripts,
        }
    };
    Found::from_iter(all.list.iter().map(|library| library.name.as_str())).into_iter().map(library).collect()
}

impl Library<'_> {
    pub fn has(&self, script: FileId) -> bool {
        self.scripts.contains(&script)
    }

    pub fn who_waits(&self) -> String {
        let pages = some_of(&self.waiting_pages, NAMED);
        match self.waiting_pages.len() {
            0 => tr!("no page waits for it"),
            1 => tr!("{pages} waits for it", pages),
            _ => tr!("{pages} wait for it", pages),
        }
    }
}
