//! Paths inside a Mini Program: relative to its root and separated by `/` on every platform.

use relative_path::RelativePath;

macro_rules! path_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(String);

        impl $name {
            pub fn new(path: impl Into<String>) -> Self {
                Self(path.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    };
}

path_type! {
    /// Where the user has a file.
    InputPath
}

path_type! {
    /// Where vpt puts a file.
    OutputPath
}

/// The directory that holds `file`; empty at the root.
pub fn dir_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(dir, _)| dir)
}

pub fn name_of(file: &str) -> &str {
    file.rsplit_once('/').map_or(file, |(_, name)| name)
}

pub fn extension(file: &str) -> &str {
    name_of(file).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn without_extension(file: &str) -> &str {
    match extension(file) {
        "" => file,
        extension => &file[..file.len() - extension.len() - 1],
    }
}

/// Bundlers end a chunk's name with `-` and eight characters, which may hold another `-`.
pub fn without_hash(file: &str) -> &str {
    let stem = without_extension(file);
    let parts = stem.len().checked_sub(9).and_then(|end| stem.split_at_checked(end));
    parts.filter(|(_, hash)| hash.starts_with('-')).map_or(file, |(name, _)| name)
}

/// `chart-*.js` for `chart-B4x_9aQ1.js`. `None` if the end of its name is more likely a word, as in `user-settings.js`.
pub fn with_star_for_hash(file: &str) -> Option<String> {
    let start = without_hash(file);
    let hash = without_extension(file).get(start.len()..)?;
    let is_word = hash.chars().all(|character| character.is_ascii_lowercase() || character == '-');
    (!is_word && !hash.contains('/')).then(|| format!("{start}-*.{}", extension(file)))
}

pub fn with_extension(file: &str, extension: &str) -> String {
    format!("{}.{extension}", without_extension(file))
}

/// `file` under `dir`, which may be the root.
pub fn under(dir: &str, file: &str) -> String {
    if dir.is_empty() { file.to_owned() } else { format!("{dir}/{file}") }
}

/// What is left of `file` below `dir`, if it lies there.
pub fn strip_dir<'a>(file: &'a str, dir: &str) -> Option<&'a str> {
    if dir.is_empty() { Some(file) } else { file.strip_prefix(dir)?.strip_prefix('/') }
}

pub fn is_inside(file: &str, dir: &str) -> bool {
    strip_dir(file, dir).is_some()
}

/// Follows `target` from `dir`, or from the root if it begins with `/`. `None` if that leaves the root.
pub fn join(dir: &str, target: &str) -> Option<String> {
    let base = if target.starts_with('/') { "" } else { dir };
    let joined = RelativePath::new(base).join_normalized(target).into_string();
    (joined != ".." && !joined.starts_with("../")).then_some(joined)
}

/// Like [`join`], but as in a URL: a `..` at the root stays there.
pub fn join_url(dir: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { dir };
    let joined = RelativePath::new(base).join_normalized(target);
    joined.iter().skip_while(|segment| *segment == "..").collect::<Vec<_>>().join("/")
}

/// The `./` or `../` path by which the file `from` names `to`.
pub fn specifier(from: &str, to: &str) -> String {
    let path = RelativePath::new(dir_of(from)).relative(to).into_string();
    if path.starts_with("../") || path == ".." { path } else { format!("./{path}") }
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// Each directory above `file`, nearest first, ending with the root.
pub fn ancestors(file: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dir_of(file)), |dir| (!dir.is_empty()).then(|| dir_of(dir)))
}

/// The directory `depth` names above `file`, as a path from the root with a `/` at each end.
pub fn directory_url(file: &str, depth: usize) -> String {
    format!("/{}", under(ancestors(file).nth(depth - 1).expect("a file that moves keeps its whole path"), ""))
}

/// How many names the path of `dir` has.
pub fn depth(dir: &str) -> usize {
    if dir.is_empty() { 0 } else { dir.split('/').count() }
}

/// How many names two directories begin with in common.
pub fn shared_depth(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other && !one.is_empty()).count()
}

/// The deepest directory that is or holds both.
pub fn shared_dir<'a>(one: &'a str, other: &str) -> &'a str {
    std::iter::once(one).chain(ancestors(one)).nth(depth(one) - shared_depth(one, other)).unwrap_or("")
}

/// `file` itself, and what is left of it after each `/`.
pub fn tails(file: &str) -> impl Iterator<Item = &str> {
    std::iter::once(file).chain(file.match_indices('/').map(|(slash, _)| &file[slash + 1..]))
}

pub fn is_script(file: &str) -> bool {
    matches!(extension(file), "js" | "mjs" | "cjs")
}

/// Whether `file` is part of a package that the developer tools have built from npm.
pub fn is_built_npm(file: &str) -> bool {
    dir_of(file).split('/').any(|dir| dir == "miniprogram_npm")
}

/// The npm package that a source path lies in.
pub fn npm_package(source: &str) -> Option<&str> {
    let (_, inside) = source.rsplit_once("node_modules/").or_else(|| source.rsplit_once("miniprogram_npm/"))?;
    let segments = if inside.starts_with('@') { 2 } else { 1 };
    Some(inside.match_indices('/').nth(segments - 1).map_or(inside, |(end, _)| &inside[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_stays_inside_the_root() {
        assert_eq!(join("a/b", "../c.js").as_deref(), Some("a/c.js"));
        assert_eq!(join("a/b", "/c.js").as_deref(), Some("c.js"));
        assert_eq!(join("a", "../../c.js"), None);
        assert_eq!(join("", "/../c.js"), None);
    }

    #[test]
    fn npm_packages_are_named_with_their_scope() {
        assert_eq!(npm_package("../node_modules/.pnpm/a@1/node_modules/@s/a/x.js"), Some("@s/a"));
        assert_eq!(npm_package("src/a.js"), None);
    }
}
