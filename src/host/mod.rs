//! What WeChat accepts, from a Mini Program and from a Mini Game.

pub mod api;
mod game;
mod mini_program;

pub use self::game::MINI_GAME;
pub use self::mini_program::{EXTENDED_LIBRARIES, MINI_PROGRAM, PRELOAD_LIMIT};
use crate::base::path;

pub const HOSTS: [&Host; 2] = [&MINI_PROGRAM, &MINI_GAME];

/// The hosts of other companies, which also take an app.json, each with the extension of its templates.
pub const OTHER_HOSTS: [(&str, &str); 7] = [
    ("Alipay", "axml"),
    ("Douyin", "ttml"),
    ("QQ", "qml"),
    ("Baidu", "swan"),
    ("Kuaishou", "ksml"),
    ("JD", "jxml"),
    ("Xiaohongshu", "xhsml"),
];

const MIB: u64 = 1024 * 1024;

pub const APP_LIMIT: u64 = 30 * MIB;
pub const MAX_SUBPACKAGES: usize = 100;

/// Some accounts may upload no more than this.
pub const LESSER_APP_LIMIT: u64 = 20 * MIB;

/// The most that `--budget` can be, and what it is by default.
pub const MAX_BUDGET: u64 = 2 * MIB;
pub const DEFAULT_BUDGET: u64 = 1_900_000;

/// The server has counted up to 166 KiB more than the local compiler, so packages are not filled to the limit.
const MARGIN: u64 = MAX_BUDGET - DEFAULT_BUDGET;

/// Above this, a package counts as near its `limit`. A larger budget moves the mark, and a smaller one does not.
pub fn near_limit_mark(limit: u64, budget: u64) -> u64 {
    budget.max(limit - MARGIN)
}

/// The room that a package keeps for a plugin whose size is not given. No local tool can see it.
pub const PLUGIN_BYTES: u64 = 500 * 1024;

/// The developer tools neither transpile nor minify a script of this many characters.
pub const UNTOUCHED_SCRIPT_LENGTH: usize = 2_048_000;

/// The first base library that reads `.wasm.br`.
pub const PACKED_WASM_LIBRARY: [u32; 3] = [2, 14, 0];

pub const PROJECT_FILE: &str = "project.config.json";
pub const PRIVATE_PROJECT_FILE: &str = "project.private.config.json";

pub struct Host {
    /// The route of the script that runs first, and the JSON file that describes the app.
    pub entry: &'static str,
    pub config: &'static str,
    /// Of the main package, and of an independent subpackage.
    pub main_limit: u64,
    /// Of any other.
    pub subpackage_limit: Option<u64>,
    pub default_main_budget: u64,
    /// If not, there is no markup either, and every path of an asset is read from the app's root.
    pub has_pages: bool,
    pub loader: Loader,
    /// Whether the upload can leave out the files that its analyser does not reach.
    pub can_drop_unused: bool,
    code_extensions: &'static [&'static str],
    asset_extensions: &'static [&'static str],
    /// What apps try to ship, and the upload drops with no error.
    vanishing_extensions: &'static [&'static str],
}

/// How code gets at another package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loader {
    /// `require.async` hands over one script. The package's other files stay out of reach.
    RequireAsync,
    /// `wx.loadSubpackage` runs the package's entry. From then on, any code can reach all of its files.
    LoadSubpackage,
}

impl Host {
    pub fn uploads(&self, file: &str) -> bool {
        let extension = path::extension(file);
        (self.code_extensions.contains(&extension) || self.asset_extensions.contains(&extension))
            && !is_project_file(file)
            && !path::dir_of(file).split('/').any(|dir| dir == "node_modules")
    }

    /// Whether an app could mean to show or read `file`, be it uploaded or not.
    pub fn is_asset(&self, file: &str) -> bool {
        let mut known = self.asset_extensions.iter().chain(self.vanishing_extensions);
        let extension = path::extension(file);
        known.any(|known| known.eq_ignore_ascii_case(extension)) && !is_project_file(file)
    }

    pub fn entry_script(&self) -> String {
        format!("{}.js", self.entry)
    }
}

/// Whether an app could mean to show `file`, by its name.
pub fn is_image(file: &str) -> bool {
    let extensions = ["png", "jpg", "jpeg", "svg", "gif", "webp", "apng", "avif", "bmp"];
    extensions.iter().any(|known| known.eq_ignore_ascii_case(path::extension(file)))
}

/// Whether `file` is, by its name, the one that describes an app.
pub fn is_config(file: &str) -> bool {
    HOSTS.iter().any(|host| host.config == path::name_of(file))
}

/// Whether the developer tools are reported to drop a directory of this name, though the command line uploads it.
pub fn may_drop_directory(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// Whether a script is not safe in a directory of this name.
pub fn is_unsafe_directory(name: &str) -> bool {
    name == "node_modules" || may_drop_directory(name)
}

/// The files of the developer tools, which lie beside the app and are no part of it.
pub fn is_project_file(file: &str) -> bool {
    matches!(file, PROJECT_FILE | PRIVATE_PROJECT_FILE)
}
