//! Tells the files that serve a project's developers from those of its app.

use crate::base::path;
use crate::base::tree::Tree;
use crate::host;

const ROOT_FILES: [&str; 8] = [
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "yarn.lock",
    "jsconfig.json",
    "biome.json",
];

/// Beside a package.json, the code in these is for Node.
const ROOT_DIRS: [&str; 9] = ["test", "tests", "__tests__", "e2e", "scripts", "build", "tools", "typings", "coverage"];

/// `file` is one of `tree`.
pub fn is_tooling(tree: &Tree, file: &str) -> bool {
    let name = path::name_of(file);
    let is_code = is_code(file);
    let is_test = is_code && matches!(path::extension(path::without_extension(name)), "test" | "spec");
    if name.starts_with('.') || name.ends_with(".d.ts") || name.ends_with(".key") || is_test || is_profile(tree, file) {
        return true;
    }
    match file.split_once('/') {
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
fn is_profile(tree: &Tree, file: &str) -> bool {
    const START: &[u8] = br#"{"version":1,"chunks":[{"id":"#;
    let text = tree.get(file).filter(|_| file.ends_with(".json")).and_then(|json| json.text(file).ok());
    text.is_some_and(|text| {
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(START.len()).eq(START.iter().copied())
    })
}

fn is_code(file: &str) -> bool {
    path::is_script(file) || matches!(path::extension(file), "ts" | "mts" | "cts")
}
