//! What WeChat accepts.

use crate::base::path;

pub const PACKAGE_LIMIT: u64 = 2 * 1024 * 1024;
pub const APP_LIMIT: u64 = 30 * 1024 * 1024;
pub const SERVICE_PROVIDER_LIMIT: u64 = 20 * 1024 * 1024;
pub const PRELOAD_LIMIT: u64 = PACKAGE_LIMIT;
pub const MAX_SUBPACKAGES: usize = 100;

/// The server has counted up to 166 KiB more than the local compiler, so packages are not filled to the limit.
pub const DEFAULT_BUDGET: u64 = 1_900_000;

const UPLOADED_EXTENSIONS: [&str; 25] = [
    "js", "json", "wxml", "wxss", "wxs", "png", "jpg", "jpeg", "gif", "svg", "cer", "cert", "crt", "mp3", "aac", "m4a",
    "mp4", "wav", "ogg", "silk", "wasm", "br", "cur", "ico", "skel",
];

/// Whether everything in a directory of this name vanishes on upload.
pub fn drops_directory(name: &str) -> bool {
    name == "node_modules" || (name.len() > 4 && name.starts_with("__") && name.ends_with("__"))
}

pub fn uploads(file: &str) -> bool {
    let extension = path::extension(file);
    UPLOADED_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        && !path::dir_of(file).split('/').any(drops_directory)
}

/// The files of the developer tools, which lie beside the app and are no part of it.
pub fn is_project_file(file: &str) -> bool {
    matches!(file, "project.config.json" | "project.private.config.json")
}
