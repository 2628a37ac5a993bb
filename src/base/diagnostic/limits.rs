//! Messages about the host's limits: sizes, counts, and what startup code may not do.

use super::{Diagnostic, Excerpt, Severity, grouped, listed};

/// A static import that would help if it were an `import()`.
pub struct Cut {
    pub at: Excerpt,
    pub imported: String,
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

pub fn package_too_large(package: &str, excess: Excess, files: &[(&str, u64)], chain: &[&str]) -> Diagnostic {
    let mut error = Diagnostic::error("package-too-large", format!("the package {package} is {excess}"))
        .note(size_note("its largest files", files));
    if let [_, .., last] = chain {
        error = error.note(format!("{last} is its largest script; {}", chain_note(chain)));
    }
    error.help("`vpt why NAME` shows what keeps a file here")
}

/// `at` is the directive of its largest module.
pub fn worker_too_large(excess: Excess, files: &[(&str, u64)], at: Excerpt) -> Diagnostic {
    Diagnostic::error("worker-too-large", format!("the worker's package is {excess}"))
        .at(at)
        .note(size_note("its largest files", files))
        .note("WeChat gives a worker one package, so import() frees none of it")
        .help("keep large data outside the worker, and pass it in as an argument")
}

/// Something that has a part in a package's being too large.
pub enum Hint<'a> {
    Remedy {
        advice: &'a str,
        at: Option<&'a Excerpt>,
        bytes: u64,
        is_enough: bool,
    },
    Unnamed(&'a str, u64),
    /// A file, and the route whose rule keeps it out of a subpackage.
    Preload(&'a str, &'a str),
    Plugin(&'a str, u64),
}

pub fn with_hints(error: Diagnostic, hints: &[Hint<'_>]) -> Diagnostic {
    let first_cure = hints.iter().position(|hint| matches!(hint, Hint::Remedy { is_enough: true, .. }));
    hints.iter().enumerate().fold(error, |error, (index, hint)| match *hint {
        Hint::Remedy { advice, at, bytes, .. } if Some(index) == first_cure => {
            let cure = tr!("{advice}: that frees {bytes} bytes", advice, bytes = grouped(bytes));
            at.into_iter().cloned().fold(error, Diagnostic::at).help(cure)
        }
        Hint::Remedy { advice, bytes, is_enough: true, .. } => {
            error.note(tr!("{advice}: that frees {bytes} bytes, which is enough too", advice, bytes = grouped(bytes)))
        }
        Hint::Remedy { advice, bytes, .. } => {
            error.note(tr!("{advice}: that frees {bytes} bytes, which is not enough", advice, bytes = grouped(bytes)))
        }
        Hint::Unnamed(asset, bytes) => error.note(format!(
            "nothing names {asset} ({} bytes); if the app does not use it, list it in `packOptions.ignore`",
            grouped(bytes)
        )),
        Hint::Preload(file, route) => {
            error.note(format!("{file} could leave, but then the `preloadRule` of {route} would preload too much"))
        }
        Hint::Plugin(name, bytes) => error.note(format!("the plugin {name} is {} bytes of that", grouped(bytes))),
    })
}

pub fn unknown_plugin(name: &str, similar: Option<&str>) -> Diagnostic {
    let cure =
        similar.map_or("name a key of `plugins` in app.json".to_owned(), |similar| format!("did you mean {similar}?"));
    Diagnostic::error("unknown-plugin", format!("`pluginBytes` names {name}, and the app declares no such plugin"))
        .help(cure)
}

/// The room that a package keeps for its plugins.
pub struct Reserve<'a> {
    pub package: &'a str,
    pub plugins: Vec<&'a str>,
    pub bytes: u64,
    pub is_guess: bool,
}

impl Reserve<'_> {
    fn tell(&self, severity: Severity, code: &'static str, outcome: &str) -> Diagnostic {
        let Self { package, plugins, bytes, is_guess } = self;
        let what = if plugins.len() == 1 { "plugin" } else { "plugins" };
        let title = format!(
            "the package {package} needs {} bytes for the {what} {}, {outcome}",
            grouped(*bytes),
            plugins.join(", ")
        );
        let told = Diagnostic::new(code, severity, title);
        if *is_guess {
            told.help("that size is a guess: give the true one with `pluginBytes` in vpt.config.json")
        } else {
            told
        }
    }

    pub fn keeps_out(&self, file: &str) -> Diagnostic {
        self.tell(Severity::Info, "plugin-room", &format!("so {file} stays in main"))
    }

    pub fn lowers_budget(&self, budget: u64) -> Diagnostic {
        self.tell(Severity::Info, "plugin-room", &format!("so vpt aims at {} bytes for the rest", grouped(budget)))
    }

    pub fn is_not_there(&self, room: u64) -> Diagnostic {
        self.tell(Severity::Warning, "no-room-for-plugin", &format!("and has only {} left", grouped(room)))
    }
}

pub fn plugin_of_one_subpackage(name: &str, root: &str) -> Diagnostic {
    Diagnostic::new(
        "plugin-in-main",
        Severity::Info,
        format!("only the subpackage {root} uses the plugin {name}, which counts towards main"),
    )
    .help(format!("declare it under `plugins` of {root} in app.json"))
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
