//! project.config.json: how the developer tools will treat the directory.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, project};
use crate::base::path;
use crate::base::tree::Tree;
use crate::syntax::json::{Field, Json};
use crate::{host, store};

pub const NAME: &str = "project.config.json";

const TRANSPILERS: [&str; 3] = ["es6", "enhance", "swc"];

#[derive(Default)]
pub struct Tools {
    pub json: Option<Json>,
    /// The directory of app.json.
    pub app_root: String,
    /// Whether the file lies outside the input, where vpt cannot edit it.
    pub is_outside: bool,
    ignored: Vec<Rule>,
    included: Vec<Rule>,
}

/// An element of `packOptions.ignore` or `include`. Its text is in lower case, as the tools compare it.
enum Rule {
    File(String),
    Folder(String),
    Prefix(String),
    Suffix(String),
    Glob(globset::GlobMatcher),
    Pattern(regex::Regex),
}

impl Tools {
    /// Reads the project file in `tree`, or else the one that will govern `destination`.
    pub fn read(tree: &Tree, destination: Option<&Path>) -> Result<Self, Diagnostic> {
        let inside = tree.get(NAME).map(|file| Json::parse(NAME, file)).transpose()?;
        let is_outside = inside.is_none();
        let Some(json) = inside.or_else(|| governing(destination?)) else { return Ok(Self::default()) };
        let root = json.root();
        let app_root =
            declared_root(&json).ok_or_else(|| root.get("miniprogramRoot").expected("a path inside the project"))?;
        // A copy of the project's file in the output directory still names the directory that it is in.
        let is_app_here =
            is_outside || (!tree.contains_key(&path::under(&app_root, "app.json")) && tree.contains_key("app.json"));
        TRANSPILERS.into_iter().try_for_each(|setting| root.get("setting").get(setting).flag().map(drop))?;
        let rules =
            |key| root.get("packOptions").get(key).items()?.iter().map(Rule::parse).collect::<Result<Vec<_>, _>>();
        let (ignored, included) = (rules("ignore")?, rules("include")?);
        Ok(Self {
            app_root: if is_app_here { String::new() } else { app_root },
            is_outside,
            ignored,
            included,
            json: Some(json),
        })
    }

    fn is_on(&self, setting: &str) -> bool {
        self.json.as_ref().is_some_and(|json| json.root().get("setting").get(setting).flag().unwrap_or_default())
    }

    /// Whether the tools transpile scripts again before they upload them.
    pub fn transpiles(&self) -> bool {
        TRANSPILERS.into_iter().any(|setting| self.is_on(setting))
    }

    /// The settings whose `ignore` exempts a script from that.
    pub fn exemption_lists(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once("babelSetting").chain(self.is_on("swc").then_some("swcSetting"))
    }

    pub fn exempts(&self, script: &str) -> bool {
        let covers = |pattern: &str| {
            pattern == script || pattern.strip_suffix("/*").is_some_and(|dir| path::is_inside(script, dir))
        };
        self.exemption_lists().all(|list| {
            let patterns = self
                .json
                .iter()
                .flat_map(|json| json.root().get("setting").get(list).get("ignore").items().unwrap_or_default());
            patterns.into_iter().any(|pattern| pattern.string().is_ok_and(covers))
        })
    }

    pub fn ignores(&self, file: &str) -> bool {
        let matches = |rules: &[Rule]| {
            !rules.is_empty() && {
                let file = file.to_lowercase();
                rules.iter().any(|rule| rule.matches(&file))
            }
        };
        matches(&self.ignored) && !matches(&self.included)
    }

    /// Whether `file` is sent to the server, and so counts towards its package.
    pub fn uploads(&self, file: &str) -> bool {
        host::uploads(file) && !host::is_project_file(file) && !self.ignores(file)
    }
}

fn declared_root(json: &Json) -> Option<String> {
    let declared = json.root().get("miniprogramRoot");
    declared.value().map_or(Some(String::new()), |root| path::join("", &root.as_str()?.replace('\\', "/")))
}

/// The project file in or above `destination` that has it as the app's root.
fn governing(destination: &Path) -> Option<Json> {
    let destination = store::real_path(destination).ok()?;
    destination.ancestors().find_map(|dir| {
        let json = Json::parse(&dir.join(NAME).display().to_string(), &store::read_file(&dir.join(NAME)).ok()?).ok()?;
        (store::real_path(&dir.join(declared_root(&json)?)).ok()? == destination).then_some(json)
    })
}

impl Rule {
    fn parse(field: &Field<'_>) -> Result<Self, Diagnostic> {
        let value = field.get("value");
        let text = value.string()?;
        let lower = text.to_lowercase();
        let as_path = || path::join("", &lower.replace('\\', "/")).unwrap_or_default();
        let invalid = |cause: &dyn std::fmt::Display| project::bad_pattern(cause, value.excerpt());
        Ok(match field.get("type").string()? {
            "file" => Self::File(as_path()),
            "folder" => Self::Folder(as_path()),
            "prefix" => Self::Prefix(lower),
            "suffix" => Self::Suffix(lower),
            "glob" => {
                let glob = globset::GlobBuilder::new(lower.trim_start_matches("./").trim_start_matches('/'))
                    .literal_separator(true)
                    .build();
                Self::Glob(glob.map_err(|cause| invalid(&cause))?.compile_matcher())
            }
            "regexp" => Self::Pattern(
                regex::RegexBuilder::new(text).case_insensitive(true).build().map_err(|cause| invalid(&cause))?,
            ),
            _ => return Err(field.get("type").expected("file, folder, prefix, suffix, glob or regexp")),
        })
    }

    fn matches(&self, file: &str) -> bool {
        match self {
            Self::File(name) => file == name,
            Self::Folder(dir) => !dir.is_empty() && path::is_inside(file, dir),
            Self::Prefix(prefix) => path::name_of(file).starts_with(prefix),
            Self::Suffix(suffix) => file.ends_with(suffix),
            Self::Glob(glob) => glob.is_match(file),
            Self::Pattern(pattern) => pattern.is_match(file),
        }
    }
}
