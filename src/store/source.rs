//! Tells a directory that people edit from one that a bundler writes.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::base::path;
use crate::base::tree::Tree;
use crate::host;
use crate::input::framework::Framework;
use crate::input::tools::Tools;
use crate::input::{classify, has_manifest};

const APP_DIRS: [&str; 3] = ["miniprogram", "minigame", "src"];

/// The end of a sentence such as "It looks like source: …". `tree` holds the files of `dir`.
pub fn sign(dir: &Path, tree: &Tree) -> Option<String> {
    if let Some(file) = tree.keys().find(|name| classify::marks_a_project(name)) {
        return Some(tr!("it holds {file}", file));
    }
    let is_typescript_entry = |name: &&String| {
        let has = |extension| tree.contains_key(&path::with_extension(name, extension));
        name.ends_with(".ts")
            && !path::is_built_npm(name)
            && (has("wxml") || (host::is_config(&path::with_extension(name, "json")) && has("json")))
    };
    if let Some(file) = tree.keys().find(is_typescript_entry) {
        return Some(tr!("{file} is TypeScript", file));
    }
    if is_native_project(dir, tree) {
        return Some(tr!("it is a DevTools project, with no sign of a bundler or a framework"));
    }
    let repository = super::real_path(dir).ok()?.ancestors().position(|above| above.join(".git").exists())?;
    let Some(tracked) = tracked_files(dir) else {
        return (repository == 0).then(|| tr!("it is a git repository"));
    };
    let is_own_script = |name: &&str| path::is_script(name) && !path::is_built_npm(name) && tree.contains_key(*name);
    tracked.split('\0').find(is_own_script).map(|file| tr!("git tracks {file}", file))
}

/// Whether nothing shows that the project's app can be built again.
fn is_native_project(dir: &Path, tree: &Tree) -> bool {
    let Ok(tools) = Tools::read(tree, None) else { return false };
    // DevTools' own templates keep the app in such a directory, beside the project file.
    let is_app_of_template = super::real_path(dir).is_ok_and(|dir| {
        let is_named_so = dir.file_name().is_some_and(|name| APP_DIRS.iter().any(|known| name == *known));
        is_named_so && dir.with_file_name(host::PROJECT_FILE).exists()
    });
    let app = tree.subtree(&tools.app_root);
    (tools.file.is_some() || is_app_of_template) && !has_manifest(&app) && Framework::of(&app).is_none()
}

/// Their paths from `dir`, each ended by a NUL. `None` if git is missing, or refuses.
fn tracked_files(dir: &Path) -> Option<String> {
    let mut git = Command::new("git");
    // A repository's settings can name a program for this, and a hook sets paths that hold only in its own directory.
    git.args(["-c", "core.fsmonitor=false", "-C"]).arg(dir).args(["ls-files", "-z"]);
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    let output = git.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
