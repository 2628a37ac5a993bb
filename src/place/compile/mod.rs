//! From each file to the bytes that ship, and so to its size. Paths are *holes*, to be filled once all is placed.

mod asset;
pub mod capsule;
mod commonjs;
pub mod config;
mod holes;
mod markup;
pub mod preprocessor;
mod script;
pub mod sizes;
mod style;
mod template;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::holes::Surroundings;
pub use self::markup::{Markup, overlaid};
use self::preprocessor::Preprocessors;
use self::script::Code;
pub use self::script::{CompiledScript, Compiler};
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, place};
use crate::base::file::File;
use crate::base::ids::{FileId, IdVec};
use crate::base::memo::Memo;
use crate::graph::{Overlay, Role};
use crate::syntax::style::Style;

pub struct CompileCache {
    code: Memo<Result<Arc<Code>, Diagnostic>>,
    pub maps: Memo<Result<File, Diagnostic>>,
    /// The bytes that Less or Sass makes of a sheet.
    styles: Memo<Result<u64, String>>,
    preprocessors: Preprocessors,
    /// A template or a sheet with its edits, and what the tools make of such a sheet.
    overlaid: Memo<File>,
    recounts: Memo<Arc<Style>>,
}

impl CompileCache {
    pub fn remembering() -> Self {
        Self {
            code: Memo::remembering(),
            maps: Memo::remembering(),
            styles: Memo::remembering(),
            preprocessors: Preprocessors::default(),
            overlaid: Memo::remembering(),
            recounts: Memo::remembering(),
        }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.code.sweep(failed);
        self.maps.sweep(failed);
        self.styles.sweep(failed);
        self.overlaid.sweep(failed);
        self.recounts.sweep(failed);
    }
}

/// A file as it ships if nothing moves.
pub enum Compiled {
    Script(CompiledScript),
    /// A template, a style or wxs.
    Markup(Markup),
    /// A unit's JSON, or an asset.
    Plain(Weighed),
}

impl Compiled {
    /// As the server will count it, but for what the tools add to a script.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Script(script) => script.code.file.size(),
            Self::Markup(Markup { body, .. }) | Self::Plain(body) => body.bytes,
        }
    }
}

#[derive(Clone)]
pub struct Weighed {
    pub file: File,
    /// As the server will count it, once the developer tools have compiled it.
    pub bytes: u64,
}

impl Weighed {
    /// For a file that the tools leave as it is.
    pub fn exact(file: File) -> Self {
        Self { bytes: file.size(), file }
    }
}

impl Compiler<'_> {
    pub fn compile_all(&self, faults: &mut Diagnostics) -> Result<IdVec<FileId, Compiled>, Diagnostics> {
        let files = Vec::from_iter(self.analysis.graph.nodes.ids()).into_par_iter().with_max_len(1);
        let results: Vec<_> = files.map(|file| self.compile_file(file, &Overlay::default())).collect();
        let compiled: IdVec<FileId, _> = results.into_iter().filter_map(|result| faults.keep(result)).collect();
        faults.check()?;
        let mut rough = Vec::new();
        for (file, compiled) in compiled.iter() {
            let name = self.analysis.graph[file].name();
            match compiled {
                Compiled::Script(script) if script.code.defeats_minifier => faults.push(place::not_minified(name)),
                Compiled::Markup(Markup { why_rough: Some(reason), .. }) => rough.push((name, reason)),
                _ => {}
            }
        }
        if let Some((sheet, reason)) = rough.iter().min() {
            faults.push(diagnostic::markup::rough_count(sheet, rough.len() - 1, reason));
        }
        Ok(compiled)
    }

    /// A script has its node's own overlay, whatever this one is.
    pub fn compile_file(&self, file: FileId, overlay: &Overlay) -> Result<Compiled, Diagnostic> {
        let graph = &self.analysis.graph;
        let node = &graph[file];
        Ok(match &node.role {
            Role::Script(_) => Compiled::Script(self.compile_at_home(file)?),
            Role::Template(parsed) => {
                Compiled::Markup(Markup::new(node, template::compile(graph.project, node, parsed, overlay, self.cache)))
            }
            Role::Style(parsed) => {
                let (body, why_rough) = style::compile(graph, file, parsed, overlay, self.cache);
                Compiled::Markup(Markup { why_rough, ..Markup::new(node, body) })
            }
            Role::Wxs(_) => Compiled::Markup(Markup::new(node, Weighed::exact(node.file.clone()))),
            Role::Config(_) => Compiled::Plain(config::compile(graph.project, node.name(), node.file.clone())),
            Role::Asset(_) => Compiled::Plain(asset::compile(graph.project, node, overlay)),
        })
    }
}
