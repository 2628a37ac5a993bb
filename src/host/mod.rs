//! What WeChat accepts.

use crate::base::path;

pub const PACKAGE_LIMIT: u64 = 2 * 1024 * 1024;
pub const APP_LIMIT: u64 = 30 * 1024 * 1024;
pub const SERVICE_PROVIDER_LIMIT: u64 = 20 * 1024 * 1024;
pub const PRELOAD_LIMIT: u64 = PACKAGE_LIMIT;
pub const MAX_SUBPACKAGES: usize = 100;

/// The server has counted up to 166 KiB more than the local compiler, so packages are not filled to the limit.
pub const DEFAULT_BUDGET: u64 = 1_900_000;

/// Above this, a package counts as near the limit. A larger budget moves the mark, and a smaller one does not.
pub fn near_limit_mark(budget: u64) -> u64 {
    budget.max(DEFAULT_BUDGET)
}

/// DevTools' code quality scan wants main under this.
pub const DEFAULT_MAIN_BUDGET: u64 = 1_500_000;

/// The developer tools neither transpile nor minify a script of this many characters.
pub const UNTOUCHED_SCRIPT_LENGTH: usize = 2_048_000;

pub const PROJECT_FILE: &str = "project.config.json";
pub const PRIVATE_PROJECT_FILE: &str = "project.private.config.json";

/// The npm packages that each key of `useExtendedLib` supplies, with no files in the app.
pub const EXTENDED_LIBRARIES: [(&str, &str); 3] =
    [("weui", "weui-miniprogram"), ("kbone", "miniprogram-element"), ("kbone", "miniprogram-render")];

const CODE_EXTENSIONS: [&str; 4] = ["js", "wxml", "wxss", "wxs"];

const ASSET_EXTENSIONS: [&str; 21] = [
    "json", "png", "jpg", "jpeg", "gif", "svg", "cer", "cert", "crt", "mp3", "aac", "m4a", "mp4", "wav", "ogg", "silk",
    "wasm", "br", "cur", "ico", "skel",
];

/// What apps try to ship, and the upload drops with no error.
const VANISHING_EXTENSIONS: [&str; 15] =
    ["css", "ttf", "otf", "woff", "woff2", "eot", "webp", "avif", "bmp", "apng", "mov", "webm", "flac", "glb", "gltf"];

/// Whether the developer tools are reported to drop a directory of this name, though the command line uploads it.
pub fn may_drop_directory(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// Whether a script is not safe in a directory of this name.
pub fn is_unsafe_directory(name: &str) -> bool {
    name == "node_modules" || may_drop_directory(name)
}

pub fn uploads(file: &str) -> bool {
    let extension = path::extension(file);
    (CODE_EXTENSIONS.contains(&extension) || ASSET_EXTENSIONS.contains(&extension))
        && !is_project_file(file)
        && !path::dir_of(file).split('/').any(|dir| dir == "node_modules")
}

/// Whether an app could mean to show or read `file`, be it uploaded or not.
pub fn is_asset(file: &str) -> bool {
    let extension = path::extension(file);
    ASSET_EXTENSIONS.iter().chain(&VANISHING_EXTENSIONS).any(|known| known.eq_ignore_ascii_case(extension))
        && !is_project_file(file)
}

/// The files of the developer tools, which lie beside the app and are no part of it.
pub fn is_project_file(file: &str) -> bool {
    matches!(file, PROJECT_FILE | PRIVATE_PROJECT_FILE)
}
