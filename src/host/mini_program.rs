//! Mini Programs.

use super::{Host, Loader, MIB};

pub const MINI_PROGRAM: Host = Host {
    entry: "app",
    config: "app.json",
    main_limit: 2 * MIB,
    subpackage_limit: Some(2 * MIB),
    // DevTools' code quality scan wants main under this.
    default_main_budget: 1_500_000,
    has_pages: true,
    loader: Loader::RequireAsync,
    can_drop_unused: true,
    code_extensions: &["js", "wxml", "wxss", "wxs"],
    asset_extensions: &[
        "json", "png", "jpg", "jpeg", "gif", "svg", "cer", "cert", "crt", "mp3", "aac", "m4a", "mp4", "wav", "ogg",
        "silk", "wasm", "br", "cur", "ico", "skel",
    ],
    vanishing_extensions: &[
        "css", "ttf", "otf", "woff", "woff2", "eot", "webp", "avif", "bmp", "apng", "mov", "webm", "flac", "glb",
        "gltf",
    ],
};

/// For all that the pages of one package preload.
pub const PRELOAD_LIMIT: u64 = 2 * MIB;

/// The npm packages that each key of `useExtendedLib` supplies, with no files in the app.
pub const EXTENDED_LIBRARIES: [(&str, &str); 3] =
    [("weui", "weui-miniprogram"), ("kbone", "miniprogram-element"), ("kbone", "miniprogram-render")];
