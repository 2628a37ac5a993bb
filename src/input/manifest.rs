//! What a bundler says about its chunks: Vite's manifest, the metafile of esbuild or Bun, or the list that one of
//! vpt's own plugins writes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::threads::Interface;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::syntax::js::source_map::source_name;

#[derive(Clone, Default)]
pub struct Manifest {
    /// By the path of the chunk.
    pub chunks: BTreeMap<String, Chunk>,
    /// Stylesheets that belong to no chunk, as when Vite writes one for the whole build.
    pub loose_styles: Vec<String>,
    /// Whether one of vpt's plugins wrote it.
    pub is_from_plugin: bool,
    /// The files of the app whose content the bundler has taken into a chunk.
    pub bundled_files: BTreeSet<String>,
    /// Under hot reload, the source of each file that vpt has made of one of webpack's modules.
    pub module_files: BTreeMap<String, String>,
    /// By the path of each source that has `'use worker'` or `'use shared'`.
    pub threads: BTreeMap<String, ThreadModule>,
}

/// A bundler drops the directive, and may make an async function a plain one. So a plugin reads the source.
#[derive(Clone, Deserialize)]
pub struct ThreadModule {
    /// The chunk that has its exports.
    pub script: String,
    #[serde(flatten)]
    pub interface: Interface,
}

#[derive(Clone, Default)]
pub struct Chunk {
    /// The name that an entry was given in the bundler's `input`.
    entry_name: Option<String>,
    /// The source file that the chunk stands for.
    pub source: Option<String>,
    /// The sources in it, with their bytes.
    pub inputs: Vec<(String, u64)>,
    /// The source of each of webpack's modules in it, by its ID.
    pub modules: BTreeMap<String, String>,
    pub styles: Vec<String>,
    /// Whether it is CommonJS, as webpack's are.
    is_script: bool,
}

impl Chunk {
    /// The source that it stands for, or else the largest in it.
    pub fn main_source(&self) -> Option<&str> {
        self.source.as_deref().or_else(|| self.largest_source())
    }

    pub fn largest_source(&self) -> Option<&str> {
        self.inputs.iter().max_by_key(|(_, bytes)| *bytes).map(|(source, _)| source.as_str())
    }
}

/// The record of a run holds this file, so a new field needs a default.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PluginManifest {
    vpt_chunks: BTreeMap<String, PluginChunk>,
    #[serde(default)]
    loose_styles: Vec<String>,
    #[serde(default)]
    bundled_files: BTreeSet<String>,
    #[serde(default)]
    threads: BTreeMap<String, ThreadModule>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct PluginChunk {
    source: Option<String>,
    inputs: Vec<(String, u64)>,
    modules: BTreeMap<String, String>,
    styles: Vec<String>,
    is_script: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ViteChunk {
    file: String,
    name: Option<String>,
    src: Option<String>,
    #[serde(default)]
    is_entry: bool,
    #[serde(default)]
    css: Vec<String>,
}

#[derive(Deserialize)]
struct Metafile {
    #[serde(rename = "inputs")]
    _inputs: serde::de::IgnoredAny,
    outputs: BTreeMap<String, MetafileOutput>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetafileOutput {
    entry_point: Option<String>,
    css_bundle: Option<String>,
    #[serde(default)]
    inputs: BTreeMap<String, MetafileInput>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetafileInput {
    bytes_in_output: u64,
}

impl Manifest {
    /// `None` if `file` is not a manifest.
    pub fn parse(file: &File, tree: &Tree) -> Option<Self> {
        let text = file.text("").ok()?;
        let manifest = if let Ok(listed) = serde_json::from_str(text) {
            Self::from_plugin(listed, tree)
        } else if let Ok(metafile) = serde_json::from_str(text) {
            Self::from_metafile(metafile, tree)
        } else {
            Self::from_vite(serde_json::from_str(text).ok()?)?
        };
        (!manifest.chunks.is_empty()).then_some(manifest)
    }

    fn from_plugin(listed: PluginManifest, tree: &Tree) -> Self {
        let PluginManifest { vpt_chunks, loose_styles, bundled_files, threads } = listed;
        let chunks =
            vpt_chunks.into_iter().map(|(file, PluginChunk { source, inputs, modules, styles, is_script })| {
                // A bundler knows only the sizes from before minifying.
                let before = inputs.iter().map(|(_, bytes)| bytes).sum::<u64>().max(1);
                let after = tree.get(&file).map_or(0, File::size).min(before);
                let inputs =
                    inputs.into_iter().map(|(input, bytes)| (source_name(&input), bytes * after / before)).collect();
                let modules = modules.into_iter().map(|(id, source)| (id, source_name(&source))).collect();
                let source = source.as_deref().map(source_name);
                (file, Chunk { entry_name: None, source, inputs, modules, styles, is_script })
            });
        Self { chunks: chunks.collect(), loose_styles, is_from_plugin: true, bundled_files, threads, ..Self::default() }
    }

    fn from_vite(listed: BTreeMap<String, ViteChunk>) -> Option<Self> {
        let has_entry = listed.values().any(|chunk| chunk.is_entry);
        let is_loose =
            |file: &&String| file.ends_with(".css") && !listed.values().any(|chunk| chunk.css.contains(file));
        let loose_styles = listed.values().map(|chunk| &chunk.file).filter(is_loose).cloned().collect();
        let chunks = listed.into_values().filter(|chunk| path::is_script(&chunk.file)).map(|chunk| {
            let entry_name = if chunk.is_entry { chunk.name } else { None };
            let source = chunk.src.as_deref().map(source_name);
            (chunk.file, Chunk { entry_name, source, styles: chunk.css, ..Chunk::default() })
        });
        has_entry.then(|| Self { chunks: chunks.collect(), loose_styles, ..Self::default() })
    }

    /// Its paths begin wherever the bundler ran, so the part to cut is the one that makes the most of them exist.
    fn from_metafile(Metafile { outputs, .. }: Metafile, tree: &Tree) -> Self {
        let cut = |name: &str, segments: usize| {
            name.replace('\\', "/").split('/').skip(segments).collect::<Vec<_>>().join("/")
        };
        let deepest = outputs.keys().map(|name| name.split(['/', '\\']).count()).min().unwrap_or(1);
        let found = |segments: &usize| outputs.keys().filter(|name| tree.contains_key(&cut(name, *segments))).count();
        let segments = (0..deepest).rev().max_by_key(found).unwrap_or(0);
        let chunks = outputs.iter().filter(|(name, _)| path::is_script(name)).map(|(name, output)| {
            let chunk = Chunk {
                source: output.entry_point.as_deref().map(source_name),
                inputs: output
                    .inputs
                    .iter()
                    .map(|(source, input)| (source_name(source), input.bytes_in_output))
                    .collect(),
                styles: output.css_bundle.iter().map(|style| cut(style, segments)).collect(),
                ..Chunk::default()
            };
            (cut(name, segments), chunk)
        });
        let loose = outputs.iter().filter(|(name, output)| name.ends_with(".css") && output.entry_point.is_some());
        let loose_styles = loose.map(|(name, _)| cut(name, segments)).collect();
        Self { chunks: chunks.collect(), loose_styles, ..Self::default() }
    }

    /// Notes that `sources` have left the chunks that had them, for the script `part`.
    pub fn move_sources(&mut self, sources: &BTreeSet<&str>, part: &str) {
        let mut inputs = BTreeMap::new();
        for chunk in self.chunks.values_mut() {
            inputs.extend(chunk.inputs.extract_if(.., |(source, _)| sources.contains(source.as_str())));
        }
        if !inputs.is_empty() {
            self.chunks.insert(
                part.to_owned(),
                Chunk { inputs: inputs.into_iter().collect(), is_script: true, ..Chunk::default() },
            );
        }
    }

    /// The source that a plugin has made the module `script` from, or else that script.
    pub fn thread_source<'a>(&'a self, script: &'a str) -> &'a str {
        self.threads.iter().find(|(_, module)| module.script == script).map_or(script, |(source, _)| source)
    }

    pub fn lists_module(&self, file: &str) -> bool {
        self.chunks.get(file).is_some_and(|chunk| !chunk.is_script)
    }

    pub fn lists_script(&self, file: &str) -> bool {
        self.chunks.get(file).is_some_and(|chunk| chunk.is_script)
    }

    /// The chunk that was built for `route`: by its name, else by its source's path, else by its own less the hash.
    pub fn entry_for(&self, route: &str) -> Option<&String> {
        let named = self.chunks.iter().find(|(_, chunk)| chunk.entry_name.as_deref() == Some(route));
        let sourced = || {
            self.chunks.iter().filter_map(|(file, chunk)| Some((file, path::without_extension(chunk.source.as_ref()?))))
        };
        let ends_in_route =
            |source: &str| source.strip_suffix(route).is_some_and(|dir| dir.is_empty() || dir.ends_with('/'));
        let is_hashed = |file: &str| {
            file.strip_prefix(route).is_some_and(|rest| rest.starts_with(['-', '.']) && !rest.contains('/'))
        };
        (named.map(|(file, _)| file))
            .or_else(|| {
                sourced()
                    .filter(|(_, source)| ends_in_route(source))
                    .min_by_key(|(_, source)| source.len())
                    .map(|(file, _)| file)
            })
            .or_else(|| sourced().map(|(file, _)| file).find(|file| is_hashed(file)))
    }
}
