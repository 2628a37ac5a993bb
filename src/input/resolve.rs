//! From a specifier to a file, as bundlers and WeChat read it.

use super::{API_SPECIFIER, Project};
use crate::base::path;

pub enum Resolution {
    Found {
        file: String,
        /// Whether the host's `require` reads the specifier the same way.
        suits_host: bool,
    },
    /// A path to a file that is not there.
    Missing,
    Outside,
    /// A name that no `miniprogram_npm` provides.
    UnknownPackage,
}

pub fn resolve(project: &Project, importer: &str, specifier: &str) -> Resolution {
    if let Some(api) = project.api.as_ref().filter(|_| specifier == API_SPECIFIER) {
        return Resolution::Found { file: api.clone(), suits_host: false };
    }
    let alias = project.app.expand_alias(specifier).filter(|_| !path::is_relative(specifier));
    if let Some(found) = alias.and_then(|target| complete(project, &path::join("", &target)?, false)) {
        return found;
    }
    if specifier.starts_with('/') || path::is_relative(specifier) {
        let Some(base) = path::join(path::dir_of(importer), specifier) else { return Resolution::Outside };
        // A specifier is a URL, so a bundler may have escaped it.
        let decoded = percent_encoding::percent_decode_str(&base).decode_utf8_lossy();
        return match complete(project, &base, false).or_else(|| complete(project, &decoded, false)) {
            Some(Resolution::Found { file, suits_host }) => {
                let suits_host = suits_host && !specifier.starts_with('/') && file.starts_with(&base);
                Resolution::Found { file, suits_host }
            }
            _ => Resolution::Missing,
        };
    }
    let mut in_npm =
        path::ancestors(importer).filter_map(|dir| path::join(dir, &format!("miniprogram_npm/{specifier}")));
    (in_npm.find_map(|base| complete(project, &base, true)))
        // WeChat also takes `utils/a.js` for `./utils/a.js`.
        // To ESM that is a package, so it must not be the importer's sibling.
        .or_else(|| {
            complete(
                project,
                &path::join(path::dir_of(importer), specifier).filter(|_| specifier.contains('/'))?,
                false,
            )
        })
        .unwrap_or(Resolution::UnknownPackage)
}

fn complete(project: &Project, base: &str, is_npm: bool) -> Option<Resolution> {
    let candidates = [
        (base.to_owned(), base.ends_with(".js")),
        (format!("{base}.js"), true),
        (format!("{base}.mjs"), false),
        (format!("{base}.cjs"), false),
        (path::under(base, "index.js"), is_npm),
        (path::under(base, "index.mjs"), false),
    ];
    let (file, suits_host) = candidates
        .into_iter()
        .find(|(file, _)| (path::is_script(file) || file.ends_with(".json")) && project.tree.contains_key(file))?;
    Some(Resolution::Found { file, suits_host })
}
