//! What a name that is given to `vpt why` means.

use rayon::prelude::*;

use super::sources::{Source, sources_of};
use crate::base::diagnostic::closest;
use crate::base::ids::PackageId;
use crate::base::path;
use crate::place::Placement;
use crate::place::emit::Shipped;

/// A file that ships.
pub struct Listed<'a> {
    pub package: PackageId,
    pub file: &'a Shipped,
    sources: Vec<Source>,
}

/// A way to understand a name: how many of a file's bytes it then means, if any.
type Reading<'a> = dyn Fn(&Listed<'_>) -> Option<u64> + 'a;

pub struct Names<'a> {
    placement: &'a Placement<'a>,
    files: Vec<Listed<'a>>,
}

impl<'a> Names<'a> {
    pub fn of(placement: &'a Placement<'a>) -> Self {
        let files =
            placement.contents.iter().flat_map(|(package, files)| files.iter().map(move |file| (package, file)));
        let listed = |(package, file)| Listed { package, file, sources: sources_of(placement, file) };
        Self { placement, files: Vec::from_iter(files).into_par_iter().map(listed).collect() }
    }

    /// The files that `name` means, each with the bytes of it that are meant. The surest reading that finds any wins.
    pub fn find(&self, name: &str) -> Vec<(&Listed<'a>, u64)> {
        let placement = self.placement;
        let graph = self.placement.graph();
        let uses = &graph.project.entries.uses;
        let tag = name.trim_matches(['<', '>']);
        let tagged: Vec<_> =
            uses.iter().filter(|used| used.tag.as_deref() == Some(tag)).map(|it| &*it.component).collect();

        let whole = |test: &dyn Fn(&str) -> bool, Listed { file, .. }: &Listed<'_>| {
            (test(placement.input_name(file)) || test(file.name.as_str())).then_some(file.bytes)
        };
        let of_unit = |test: &dyn Fn(&str) -> bool, Listed { file, .. }: &Listed<'_>| {
            file.node.and_then(|node| graph.unit_of(node)).filter(|unit| test(unit.route)).map(|_| file.bytes)
        };
        let part = |test: &dyn Fn(&Source) -> bool, listed: &Listed<'_>| {
            listed.sources.iter().filter(|source| test(source)).map(|source| source.bytes).reduce(|a, b| a + b)
        };
        let is_asset = |Listed { file, .. }: &Listed<'_>| file.node.is_some() && placement.script_in(file).is_none();
        let readings: [&Reading<'_>; 10] = [
            &|listed| whole(&|file| file == name, listed),
            &|listed| of_unit(&|route| route == name, listed),
            &|listed| part(&|source| source.npm.as_deref() == Some(name), listed),
            &|listed| of_unit(&|route| tagged.contains(&route), listed),
            // A bundler lists an asset among the sources of the chunk that has its path.
            &|listed| whole(&|file| is_asset(listed) && name.contains('.') && ends_in(file, name), listed),
            &|listed| part(&|source| ends_in(&source.path, name), listed),
            &|listed| whole(&|file| ends_in(file, name), listed),
            // A chunk's name without its hash.
            &|listed| whole(&|file| file.rsplit_once('-').is_some_and(|(stem, _)| ends_in(stem, name)), listed),
            &|listed| whole(&|file| path::is_inside(file, name), listed),
            &|listed| Some(placement.contents_of_part(listed.file)?.iter().find(|it| it.is_named(name))?.bytes),
        ];
        let read = |reading: &Reading<'_>| -> Vec<_> {
            self.files.iter().filter_map(|listed| Some((listed, reading(listed)?))).collect()
        };
        readings.into_iter().map(read).find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn closest(&self, name: &str) -> Option<&str> {
        let sources = self.files.iter().flat_map(|listed| &listed.sources);
        let files = self.files.iter().map(|listed| self.placement.input_name(listed.file));
        let tags = self.placement.graph().project.entries.uses.iter().filter_map(|used| used.tag.as_deref());
        closest(name, sources.map(|source| source.npm.as_deref().unwrap_or(&source.path)).chain(files).chain(tags))
    }
}

/// Whether `name` is the last names of the path `file`, with or without its extension.
pub fn ends_in(file: &str, name: &str) -> bool {
    path::tails(file).any(|tail| tail == name || path::without_extension(tail) == name)
}
