//! project.config.json: how the developer tools will treat the directory.

use super::json::{Field, Json};
use crate::diagnostic::{Diagnostic, project};
use crate::store::Tree;
use crate::{host, path};

pub const NAME: &str = "project.config.json";

#[derive(Default)]
pub struct Tools {
    pub json: Option<Json>,
    /// The directory of app.json.
    pub app_root: String,
    /// Whether the tools transpile scripts again before they upload them.
    pub transpiles: bool,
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
    pub fn read(tree: &Tree) -> Result<Self, Diagnostic> {
        let parse = |name| tree.get(name).map(|file| Json::parse(name, file)).transpose();
        let (Some(json), private) = (parse(NAME)?, parse("project.private.config.json")?) else { return Ok(Self::default()) };
        let root = json.root();
        let declared = root.get("miniprogramRoot");
        let app_root = match declared.value() {
            None => String::new(),
            Some(_) => path::join("", &declared.string()?.replace('\\', "/")).ok_or_else(|| declared.expected("a path inside the project"))?,
        };
        // A copy of the project's file in the output directory still names the directory that it is in.
        let is_copy = !tree.contains_key(&path::under(&app_root, "app.json")) && tree.contains_key("app.json");
        let transpiles = ["es6", "enhance", "swc"].into_iter().any(|key| {
            let private = private.as_ref().map(|private| private.root().get("setting").get(key));
            root.get("setting").get(key).is_true() || private.is_some_and(|setting| setting.is_true())
        });
        let rules = |key| root.get("packOptions").get(key).items()?.iter().map(Rule::parse).collect::<Result<Vec<_>, _>>();
        let (ignored, included) = (rules("ignore")?, rules("include")?);
        Ok(Self { app_root: if is_copy { String::new() } else { app_root }, transpiles, ignored, included, json: Some(json) })
    }

    pub fn ignores(&self, file: &str) -> bool {
        let matches = |rules: &[Rule]| !rules.is_empty() && {
            let file = file.to_lowercase();
            rules.iter().any(|rule| rule.matches(&file))
        };
        matches(&self.ignored) && !matches(&self.included)
    }

    /// Whether `file` is sent to the server, and so counts towards its package.
    pub fn uploads(&self, file: &str) -> bool {
        host::uploads(file) && !host::is_project_file(file) && !self.ignores(file)
    }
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
                let glob = globset::GlobBuilder::new(lower.trim_start_matches("./").trim_start_matches('/')).literal_separator(true).build();
                Self::Glob(glob.map_err(|cause| invalid(&cause))?.compile_matcher())
            }
            "regexp" => Self::Pattern(regex::RegexBuilder::new(text).case_insensitive(true).build().map_err(|cause| invalid(&cause))?),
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
