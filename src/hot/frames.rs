//! The text around a script, by which `hot.js` runs it, and the update that an entry carries.

use anyhow::Result;

use super::scripts::{Script, Scripts};
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::input::entries::EntryKind;
use crate::input::framework::Framework;
use crate::input::marks::{HOT_CONTEXT, MARKER};
use crate::syntax::js::edit::{Edits, Spliced};
use crate::syntax::js::source_map::{self, Attached, Stretch};
use crate::syntax::js::{quote, sloppy_comment_end};

const APP: &str = "app.js";

/// All that an entry needs and that differs from the baseline.
pub struct Update<'a> {
    /// That of the entry's own file.
    pub revision: u64,
    pub carried: Vec<Carried<'a>>,
    /// By ID, from those modules upwards, the modules that load each.
    pub users: Vec<(&'a str, Vec<&'a str>)>,
}

pub struct Carried<'a> {
    pub script: &'a Script<'a>,
    pub revision: u64,
    pub is_new: bool,
}

/// A script, and its source map if it has one, by their names in the whole output.
type Written = Vec<(String, File)>;

pub struct Frames {
    /// Those of the last baseline.
    baselines: Memo<Result<Written, Diagnostic>>,
    stretches: Memo<Result<Stretch, Diagnostic>>,
}

impl Default for Frames {
    fn default() -> Self {
        Self { baselines: Memo::remembering(), stretches: Memo::remembering() }
    }
}

impl Frames {
    pub fn sweep(&mut self, has_restarted: bool) {
        self.stretches.sweep(false);
        if has_restarted {
            self.baselines.sweep(false);
        }
    }

    pub fn baseline(&self, scripts: &Scripts<'_>, script: &Script<'_>, stamp: u128) -> Result<Written> {
        let (header, mut footer) = if script.is_framed {
            (opening(scripts, script), "\n})".to_owned())
        } else if script.file.contains(HOT_CONTEXT) {
            (format!("(function({HOT_CONTEXT}){{"), "\n}).call(this)".to_owned())
        } else {
            Default::default()
        };
        if script.path == APP {
            footer += &stamp_comment(stamp);
        }
        let key = (scripts.name_in_output(script.path), hashes(scripts, script), &header, &footer);
        Ok(self.baselines.get(key, || wrapped(scripts, script, &header, &footer))?)
    }

    pub fn updated(&self, scripts: &Scripts<'_>, entry: &Script<'_>, update: &Update<'_>) -> Result<Written> {
        let users = serde_json::to_string(&update.users)?;
        let footer = format!("\n}},{{revision:{},users:{users},files:[", update.revision);
        let mut stretches = vec![self.stretch(scripts, entry, entry.path, &opening(scripts, entry), &footer)?];
        for Carried { script, revision, is_new } in &update.carried {
            let id = script.module.map_or_else(|| "void 0".to_owned(), |module| quote(scripts.graph()[module].id()));
            let row = format!("[{},{id},{revision},{is_new},", quote(script.path));
            // Its code starts on a line of its own, where a comment for sloppy mode does no harm.
            stretches.push(Stretch::of(format!("{row}function(module,exports,{HOT_CONTEXT},require){{")));
            stretches.push(self.stretch(scripts, script, entry.path, "", "\n}],")?);
        }
        stretches.push(Stretch::of("]})".to_owned()));
        let name = scripts.name_in_output(entry.path);
        let (text, map) = source_map::join(&stretches, entry.path)?;
        Ok(vec![(format!("{name}.map"), map), (name, File::new(text))])
    }

    /// `script` as a stretch of the file `holder`. One with no map is its own source.
    fn stretch(
        &self,
        scripts: &Scripts<'_>,
        script: &Script<'_>,
        holder: &str,
        header: &str,
        footer: &str,
    ) -> Result<Stretch> {
        let key = (script.path, hashes(scripts, script), path::dir_of(holder), header, footer);
        let make = || {
            let text = script.file.text(script.path)?;
            let (new, attached) = edited(scripts, script, header, footer)?;
            let attached = attached.or_else(|| script.module.map(|_| Attached::identity(script.path, text)));
            let map = attached.map(|map| map.shifted(text, &[new.offsets], &new.text, holder)).transpose()?;
            Ok(Stretch { text: new.text.into(), map })
        };
        Ok(self.stretches.get(key, make)?)
    }

    /// Changes nothing but app.js.
    pub fn stamp_app(&self, scripts: &Scripts<'_>, stamp: u128, output: &mut Tree) -> Result<()> {
        if let Some(script) = scripts.by_path.get(APP) {
            output.extend(wrapped(scripts, script, "", &stamp_comment(stamp))?);
        }
        Ok(())
    }
}

fn stamp_comment(stamp: u128) -> String {
    format!("\n// Run {:016x}", stamp as u64)
}

/// `require` is assigned and not hidden, so that the tools still see what the script needs.
fn opening(scripts: &Scripts<'_>, script: &Script<'_>) -> String {
    let graph = scripts.graph();
    let runtime = scripts.placement.layout.library_file(script.realm, "hot.js");
    let mut frame = format!("path:{}", quote(script.path));
    if let Some(module) = script.module {
        frame += &format!(",id:{}", quote(graph[module].id()));
        if script.is_entry {
            let entry = match graph.project.framework {
                _ if graph.entry_kind(module) != Some(EntryKind::Page) => "component",
                _ if !graph.project.is_generated(graph[module].name()) => "page",
                Some(Framework::Taro) => "reactPage",
                _ => "frameworkPage",
            };
            frame += &format!(",entry:{}", quote(entry));
        }
    }
    let runtime = quote(&path::specifier(script.path, runtime.as_str()));
    format!(
        "require=require({runtime}).open(require,{{{frame}}});require.run(module,function(module,exports,{HOT_CONTEXT}){{"
    )
}

fn map_of<'s>(scripts: &'s Scripts<'_>, script: &Script<'_>) -> Option<&'s File> {
    scripts.placement.output.get(&format!("{}.map", script.path))
}

fn hashes(scripts: &Scripts<'_>, script: &Script<'_>) -> (u64, Option<u64>) {
    (script.file.hash, map_of(scripts, script).map(|map| map.hash))
}

/// `script` between two texts, with no line at another number; and the map that it had, whose comment it has lost.
fn edited(
    scripts: &Scripts<'_>,
    script: &Script<'_>,
    header: &str,
    footer: &str,
) -> Result<(Spliced, Option<Attached>), Diagnostic> {
    let text = script.file.text(script.path)?;
    let attached = Attached::find(&scripts.placement.output, script.path, text);
    let mut edits = Edits::default();
    edits.wrap(Span::between(sloppy_comment_end(text).unwrap_or(0), text.len()), format!("{MARKER}{header}"), footer);
    if text.starts_with("#!") {
        edits.replace(Span::new(0, 2), "//");
    }
    if let Some(map) = &attached {
        map.remove_comment(&mut edits);
    }
    Ok((edits.apply(text), attached))
}

fn wrapped(scripts: &Scripts<'_>, script: &Script<'_>, header: &str, footer: &str) -> Result<Written, Diagnostic> {
    let name = scripts.name_in_output(script.path);
    let (mut file, mut map) = (script.file.clone(), map_of(scripts, script).cloned());
    if !header.is_empty() || !footer.is_empty() {
        let (Spliced { mut text, offsets, .. }, attached) = edited(scripts, script, header, footer)?;
        if let Some(attached) = attached {
            map = Some(attached.shifted(script.file.text(script.path)?, &[offsets], &text, script.path)?);
            text += &attached.comment_for(script.path);
        }
        file = File::new(text);
    }
    Ok(map.map(|map| (format!("{name}.map"), map)).into_iter().chain([(name, file)]).collect())
}
