//! Mini Games.

use super::{Host, Loader, MARGIN, MIB};

pub const MINI_GAME: Host = Host {
    entry: "game",
    config: "game.json",
    main_limit: 4 * MIB,
    subpackage_limit: None,
    default_main_budget: 4 * MIB - MARGIN,
    has_pages: false,
    loader: Loader::LoadSubpackage,
    can_drop_unused: false,
    code_extensions: &["js"],
    asset_extensions: &[
        "3ds", "aac", "ani", "astc", "atlas", "bin", "bmp", "br", "ccz", "cer", "csv", "cur", "dae", "dat", "dbbin",
        "dbmv", "dds", "etc", "fbx", "fnt", "gif", "glb", "gltf", "gz", "ico", "jpeg", "jpg", "json", "ktx", "lani",
        "lav", "lh", "lm", "lmani", "lmat", "lml", "ls", "lsani", "ltc", "m4a", "mipmaps", "mp3", "mp4", "mtl", "obj",
        "ogg", "part", "pkm", "plist", "png", "prefab", "proto", "pvr", "scene", "silk", "sk", "skel", "stl", "svg",
        "swf", "tt", "ttf", "txt", "wasm", "wav", "xml", "zip",
    ],
    vanishing_extensions: &[
        "apng", "avif", "basis", "drc", "exr", "flac", "frag", "glsl", "hdr", "ktx2", "mov", "otf", "tga", "tmx",
        "vert", "webm", "webp", "woff", "woff2",
    ],
};
