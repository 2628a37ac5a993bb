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
        tr!(
            "at {file}:{line}:{column}, load {imported} with import() instead",
            file,
            line,
            column,
            imported = self.imported
        )
    }
}

fn chain_note(chain: &[&str]) -> String {
    let shown = match chain.len() {
        0..=12 => chain.join(" -> "),
        length => {
            let skipped = tr!("({count} more)", count = length - 10);
            format!("{} -> {skipped} -> {}", chain[..5].join(" -> "), chain[length - 5..].join(" -> "))
        }
    };
    tr!("it is startup code because of {shown}", shown)
}

fn size_note(what: String, files: &[(&str, u64)]) -> String {
    let lines: Vec<_> = files.iter().map(|(name, bytes)| format!("{:>10}  {name}", grouped(*bytes))).collect();
    tr!("{what}, in bytes:\n{list}", what, list = listed(&lines))
}

pub fn await_in_startup(at: Excerpt, chain: &[&str], cut: Option<Cut>) -> Diagnostic {
    let cure = tr!("move the await into an async function, or into a module that is only loaded with import()");
    Diagnostic::error(
        "await-in-startup",
        tr!("top-level await in {file}, but WeChat must start a page at once", file = at.file),
    )
    .at(at)
    .note(chain_note(chain))
    .help(cut.map_or(cure, |cut| cut.advice()))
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
        let [bytes, excess, limit] = [bytes, bytes - limit, limit].map(grouped);
        formatter.write_str(&tr!("{bytes} bytes, {excess} over the limit of {limit}", bytes, excess, limit))
    }
}

pub fn package_too_large(package: &str, excess: Excess, files: &[(&str, u64)], chain: &[&str]) -> Diagnostic {
    let mut error = Diagnostic::error("package-too-large", tr!("the package {package} is {excess}", package, excess))
        .note(size_note(tr!("its largest files"), files));
    if let [_, .., last] = chain {
        error = error.note(tr!("{last} is its largest script; {chain_note}", last, chain_note = chain_note(chain)));
    }
    error.help(tr!("`vpt why NAME` shows what keeps a file here"))
}

/// `at` is the directive of its largest module.
pub fn worker_too_large(excess: Excess, files: &[(&str, u64)], at: Excerpt) -> Diagnostic {
    Diagnostic::error("worker-too-large", tr!("the worker's package is {excess}", excess))
        .at(at)
        .note(size_note(tr!("its largest files"), files))
        .note(tr!("WeChat gives a worker one package, so import() frees none of it"))
        .help(tr!("keep large data outside the worker, and pass it in as an argument"))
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
        Hint::Unnamed(asset, bytes) => error.note(tr!(
            "nothing names {asset} ({bytes} bytes); if the app does not use it, list it in `packOptions.ignore`",
            asset,
            bytes = grouped(bytes)
        )),
        Hint::Preload(file, route) => error.note(tr!(
            "{file} could leave, but then the `preloadRule` of {route} would preload too much",
            file,
            route
        )),
        Hint::Plugin(name, bytes) => {
            error.note(tr!("the plugin {name} is {bytes} bytes of that", name, bytes = grouped(bytes)))
        }
    })
}

pub fn unknown_plugin(name: &str, similar: Option<&str>) -> Diagnostic {
    let cure =
        similar.map_or(tr!("name a key of `plugins` in app.json"), |similar| tr!("did you mean {similar}?", similar));
    Diagnostic::error("unknown-plugin", tr!("`pluginBytes` names {name}, and the app declares no such plugin", name))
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
        let what = if plugins.len() == 1 { tr!("plugin") } else { tr!("plugins") };
        let title = tr!(
            "the package {package} needs {bytes} bytes for the {what} {plugins}, {outcome}",
            package,
            bytes = grouped(*bytes),
            what,
            plugins = plugins.join(", "),
            outcome
        );
        let told = Diagnostic::new(code, severity, title);
        if *is_guess {
            told.help(tr!("that size is a guess: give the true one with `pluginBytes` in vpt.config.json"))
        } else {
            told
        }
    }

    pub fn keeps_out(&self, file: &str) -> Diagnostic {
        self.tell(Severity::Info, "plugin-room", &tr!("so {file} stays in main", file))
    }

    pub fn lowers_budget(&self, budget: u64) -> Diagnostic {
        self.tell(
            Severity::Info,
            "plugin-room",
            &tr!("so vpt aims at {budget} bytes for the rest", budget = grouped(budget)),
        )
    }

    pub fn is_not_there(&self, room: u64) -> Diagnostic {
        self.tell(Severity::Warning, "no-room-for-plugin", &tr!("and has only {room} left", room = grouped(room)))
    }
}

pub fn plugin_of_one_subpackage(name: &str, root: &str) -> Diagnostic {
    Diagnostic::new(
        "plugin-in-main",
        Severity::Info,
        tr!("only the subpackage {root} uses the plugin {name}, which counts towards main", root, name),
    )
    .help(tr!("declare it under `plugins` of {root} in app.json", root))
}

pub fn chunk_too_large(chunk: &str, excess: Excess) -> Diagnostic {
    Diagnostic::error("chunk-too-large", tr!("the chunk {chunk} is {excess}", chunk, excess))
        .help(tr!("vpt can divide a chunk only at its functions: minify it, or split its data among several files"))
}

pub fn app_too_large(excess: Excess, files: &[(&str, u64)]) -> Diagnostic {
    Diagnostic::error("app-too-large", tr!("the whole app is {excess}", excess))
        .note(size_note(tr!("its largest files"), files))
        .help(tr!("serve large assets from a CDN, or trim libraries with `vpt hotcode remove`"))
}

pub fn too_many_subpackages(count: usize, most: usize, budget: u64) -> Diagnostic {
    Diagnostic::error(
        "too-many-subpackages",
        tr!("the app needs {count} subpackages, and WeChat allows {most}", count, most),
    )
    .help(tr!("merge some of your own subpackages, or raise --budget from {budget}", budget = grouped(budget)))
}

pub fn near_the_limit(package: &str, bytes: u64) -> Diagnostic {
    Diagnostic::warning(
        "near-the-limit",
        tr!("the package {package} is {bytes} bytes, close to the limit", package, bytes = grouped(bytes)),
    )
    .note(tr!("the upload server has been reported to count up to 166 KiB more than this"))
}

pub fn over_lesser_limit(is_game: bool, excess: Excess) -> Diagnostic {
    let account = if is_game { tr!("a game without virtual payment") } else { tr!("a service provider") };
    Diagnostic::warning(
        "over-lesser-limit",
        tr!("{account} could not upload this app: it is {excess}", account, excess),
    )
}

pub fn preloads_too_much(package: &str, excess: Excess, preloaded: &[(&str, u64)]) -> Diagnostic {
    Diagnostic::warning(
        "preloads-too-much",
        tr!("the pages of the package {package} preload {excess}", package, excess),
    )
    .note(size_note(tr!("the packages that they preload"), preloaded))
    .help(tr!("name fewer packages in `preloadRule`"))
}
