//! Messages about the host's limits: sizes, counts, and what startup code may not do.

use super::{Diagnostic, Excerpt, grouped, listed};

/// A static import that would help if it were an `import()`.
pub struct Cut {
    pub at: Excerpt,
    pub imported: String,
    pub bytes: u64,
}

impl Cut {
    fn advice(&self) -> String {
        let Excerpt { file, line, column, .. } = &self.at;
        format!("at {file}:{line}:{column}, load {} with import() instead", self.imported)
    }
}

fn chain_note(chain: &[&str]) -> String {
    let shown = match chain.len() {
        0..=12 => chain.join(" -> "),
        length => {
            format!("{} -> ({} more) -> {}", chain[..5].join(" -> "), length - 10, chain[length - 5..].join(" -> "))
        }
    };
    format!("it is startup code because of {shown}")
}

fn size_note(what: &str, files: &[(&str, u64)]) -> String {
    let lines: Vec<_> = files.iter().map(|(name, bytes)| format!("{:>10}  {name}", grouped(*bytes))).collect();
    format!("{what}, in bytes:\n{}", listed(&lines))
}

pub fn await_in_startup(at: Excerpt, chain: &[&str], cut: Option<Cut>) -> Diagnostic {
    let cure = "move the await into an async function, or into a module that is only loaded with import()";
    Diagnostic::error(
        "await-in-startup",
        format!("top-level await in {}, but WeChat must start a page at once", at.file),
    )
    .at(at)
    .note(chain_note(chain))
    .help(cut.map_or(cure.to_owned(), |cut| cut.advice()))
}

/// A size that is over its limit.
#[derive(Clone, Copy)]
pub struct Excess {
    bytes: u64,
    limit: u64,
}

impl Excess {
    pub fn of(bytes: u64, limit: u64) -> Option<Self> {
        (bytes > limit).then_some(Self { bytes, limit })
    }
}

impl std::fmt::Display for Excess {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { bytes, limit } = *self;
        write!(formatter, "{} bytes, {} over the limit of {}", grouped(bytes), grouped(bytes - limit), grouped(limit))
    }
}

pub fn package_too_large(
    package: &str,
    excess: Excess,
    files: &[(&str, u64)],
    chain: &[&str],
    cut: Option<Cut>,
) -> Diagnostic {
    let mut error = Diagnostic::error("package-too-large", format!("the package {package} is {excess}"))
        .note(size_note("its largest files", files));
    if let [_, .., last] = chain {
        error = error.note(format!("{last} is its largest script; {}", chain_note(chain)));
    }
    let cure = "load what can wait with import(), and serve large assets from a CDN; \
                `vpt why NAME` shows what keeps a file here";
    let Some(cut) = cut else { return error.help(cure) };
    let advice = format!("{}: that frees {} bytes", cut.advice(), grouped(cut.bytes));
    if excess.bytes.saturating_sub(cut.bytes) <= excess.limit {
        error.help(advice).at(cut.at)
    } else {
        error.note(format!("{advice}, which is not enough")).help(cure)
    }
}

pub fn chunk_too_large(chunk: &str, excess: Excess) -> Diagnostic {
    Diagnostic::error("chunk-too-large", format!("the chunk {chunk} is {excess}"))
        .help("vpt can divide a chunk only at its functions: minify it, or split its data among several files")
}

pub fn app_too_large(excess: Excess, files: &[(&str, u64)]) -> Diagnostic {
    Diagnostic::error("app-too-large", format!("the whole app is {excess}"))
        .note(size_note("its largest files", files))
        .help("serve large assets from a CDN, or trim libraries with `vpt hotcode remove`")
}

pub fn too_many_subpackages(count: usize, most: usize, budget: u64) -> Diagnostic {
    Diagnostic::error("too-many-subpackages", format!("the app needs {count} subpackages, and WeChat allows {most}"))
        .help(format!("merge some of your own subpackages, or raise --budget from {}", grouped(budget)))
}

pub fn near_the_limit(package: &str, bytes: u64) -> Diagnostic {
    Diagnostic::warning(
        "near-the-limit",
        format!("the package {package} is {} bytes, close to the limit", grouped(bytes)),
    )
    .note("the upload server has been reported to count up to 166 KiB more than this")
}

pub fn over_lesser_limit(account: &str, excess: Excess) -> Diagnostic {
    Diagnostic::warning("over-lesser-limit", format!("{account} could not upload this app: it is {excess}"))
}

pub fn preloads_too_much(package: &str, excess: Excess, preloaded: &[(&str, u64)]) -> Diagnostic {
    Diagnostic::warning("preloads-too-much", format!("the pages of the package {package} preload {excess}"))
        .note(size_note("the packages that they preload", preloaded))
        .help("name fewer packages in `preloadRule`")
}
