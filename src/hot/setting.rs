//! Whether DevTools has hot reload on.

use std::path::Path;

use crate::base::file::File;
use crate::host::{PRIVATE_PROJECT_FILE, PROJECT_FILE};
use crate::store;
use crate::syntax::json::Json;

/// `read` gives the project file of that name. The private one wins, and absent counts as on.
pub fn is_on(read: impl Fn(&str) -> Option<File>) -> bool {
    let value = |name: &str| {
        let json = Json::parse(name, &read(name)?).ok()?;
        json.root().get("setting").get("compileHotReLoad").value()?.as_bool()
    };
    value(PRIVATE_PROJECT_FILE).or_else(|| value(PROJECT_FILE)).unwrap_or(true)
}

/// By the project files that lie in `dir` now.
pub fn is_on_in(dir: &Path) -> bool {
    is_on(|name| store::read_file(&dir.join(name)).ok())
}
