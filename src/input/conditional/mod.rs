//! Conditional compiling, which the tools do before all else if `setting.condition` is on. vpt keeps WeChat's branches.

mod condition;
mod json;
mod lines;

use anyhow::Result;
use rayon::prelude::*;

use super::pack_rules::Glob;
use super::tools::Tools;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::syntax::json::Json;

/// WeChat, among the platforms that the tools build for.
const PLATFORM: &str = "mini-weixin";

/// `tree` holds the files under the app's root. What is left gives the tools nothing more to do.
pub fn compile(tree: &mut Tree, tools: &Tools) -> Result<()> {
    if !tools.is_on("condition") {
        return Ok(());
    }
    let files: Vec<_> = tree.iter().filter(|(name, _)| !tools.is_beside_app(name)).collect();
    let compiled: Vec<_> = files.into_par_iter().map(|(name, file)| (name.clone(), compile_file(name, file))).collect();
    for (name, text) in compiled {
        if let Some(text) = text? {
            tree.replace_content(&name, text);
        }
    }
    drop_files_of_other_platforms(tree, tools)
}

/// `None` if it stays as it is. So does a file that the tools cannot read.
fn compile_file(name: &str, file: &File) -> Result<Option<File>> {
    match (path::extension(name), file.text(name)) {
        ("json", Ok(text)) if text.contains("mini-") => Json::parse(name, file).map_or(Ok(None), |it| json::merge(&it)),
        ("js" | "ts" | "wxs" | "wxml" | "wxss" | "less" | "scss", Ok(text))
            if text.contains("#if") || text.contains("#define") =>
        {
            Ok(lines::select(name, text)?.map(File::new))
        }
        _ => Ok(None),
    }
}

/// Follows app.json's `static`, and takes it out: a file that vpt moves or adds might come under one of its patterns.
fn drop_files_of_other_platforms(tree: &mut Tree, tools: &Tools) -> Result<()> {
    let name = tools.host.config;
    let Some(config) = tree.get(name).map(|file| Json::parse(name, file)).transpose()? else { return Ok(()) };
    let rules = config.root().get("static").items()?;
    for rule in &rules {
        if rule.get("platforms").items()?.iter().any(|platform| platform.as_str() == Some(PLATFORM)) {
            continue;
        }
        // The tools join it to `miniprogramRoot`, so a leading `/` matches nothing unless there is one.
        let written = rule.get("pattern").string()?;
        let pattern = if tools.app_root.is_empty() { written } else { written.trim_start_matches('/') };
        let pattern = pattern.trim_start_matches("./");
        let glob = Glob::new(pattern);
        tree.retain(|file, _| !file.starts_with(pattern) && !glob.as_ref().is_some_and(|glob| glob.matches(file)));
    }
    if !rules.is_empty() {
        let editor = config.edit()?;
        editor.remove(&["static"]);
        tree.replace_content(name, editor.finish());
    }
    Ok(())
}
