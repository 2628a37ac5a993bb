//! What each file of a project is to its app. That is decided once, here.

use super::tools::Tools;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    App,
    /// In a package that the developer tools have built from npm.
    BuiltNpm,
    /// From a build that a later one has replaced.
    Outdated,
    /// It serves the project's developers. It is part of the app only if the app can load it.
    Tooling {
        is_ignored: bool,
    },
    /// `packOptions.ignore` keeps it out of the upload.
    Ignored,
    /// In a cloud function, or under another root that the project file names.
    Beside,
}

impl Class {
    /// `name` is one of `tree`.
    pub fn of(tree: &Tree, tools: &Tools, name: &str, is_outdated: bool) -> Self {
        if tools.is_beside_app(name) {
            Self::Beside
        } else if is_tooling(tree, name) && !(tools.includes(name) && tools.host.uploads(name)) {
            Self::Tooling { is_ignored: tools.ignores(name) }
        } else if tools.ignores(name) {
            Self::Ignored
        } else if path::is_built_npm(name) {
            Self::BuiltNpm
        } else if is_outdated {
            Self::Outdated
        } else {
            Self::App
        }
    }

    /// Whether it was written or built for the app, as opposed to lying among its files.
    pub fn is_for_app(self) -> bool {
        matches!(self, Self::App | Self::BuiltNpm | Self::Outdated)
    }

    pub fn is_tooling(self) -> bool {
        matches!(self, Self::Tooling { .. })
    }

    /// Whether the developer tools would offer it to the upload, so that a running app could find it.
    pub fn is_offered(self) -> bool {
        self.is_for_app() || self == Self::Tooling { is_ignored: false }
    }
}

const ROOT_FILES: [&str; 9] = [
    "vpt.plan.json",
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "yarn.lock",
    "jsconfig.json",
    "biome.json",
];

/// Where `--cdn` writes images by default.
pub const CDN_DIR: &str = "vpt-cdn";

/// The extensions of private keys.
const KEYS: [&str; 4] = ["key", "pem", "p12", "pfx"];

/// Beside a package.json, the code in these is for Node.
const ROOT_DIRS: [&str; 9] = ["test", "tests", "__tests__", "e2e", "scripts", "build", "tools", "typings", "coverage"];

/// `file` is one of `tree`.
pub fn is_tooling(tree: &Tree, file: &str) -> bool {
    let name = path::name_of(file);
    let is_code = is_code(file);
    let is_test = is_code && matches!(path::extension(path::without_extension(name)), "test" | "spec");
    let is_profile = name.ends_with(".json") && tree.get(file).is_some_and(is_profile);
    let is_key = KEYS.contains(&path::extension(name));
    if name.starts_with('.') || name.ends_with(".d.ts") || is_key || is_test || is_profile {
        return true;
    }
    match file.split_once('/') {
        Some((CDN_DIR, _)) => true,
        Some((dir, _)) if dir.starts_with('.') => !host::MINI_PROGRAM.is_asset(file) || name.ends_with(".json"),
        Some((dir, _)) => is_code && ROOT_DIRS.contains(&dir) && tree.contains_key("package.json"),
        None => marks_a_project(file),
    }
}

/// Whether `file` is one that lies at the root of a project, and that no bundler writes.
pub fn marks_a_project(file: &str) -> bool {
    let is_config = is_code(file) && (file.contains(".config.") || file.to_lowercase().starts_with("gulpfile."));
    let is_settings = [".eslintrc", ".prettierrc", ".babelrc"].iter().any(|start| file.starts_with(start))
        || (file.starts_with("tsconfig") && file.ends_with(".json"));
    !file.contains('/') && (is_config || is_settings || ROOT_FILES.contains(&file))
}

/// Whether `vpt hotcode collect` wrote `file`. In a native project it lies among the app's own.
fn is_profile(file: &File) -> bool {
    const START: &[u8] = br#"{"version":1,"chunks":[{"id":"#;
    file.text("").is_ok_and(|text| {
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(START.len()).eq(START.iter().copied())
    })
}

fn is_code(file: &str) -> bool {
    path::is_script(file) || matches!(path::extension(file), "ts" | "mts" | "cts")
}
