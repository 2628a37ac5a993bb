//! project.config.json: how the developer tools will treat the directory.

use serde_json::{Map, Value};

use super::pack_rules::PackRules;
use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::{self, Host, MINI_GAME, MINI_PROGRAM, PRIVATE_PROJECT_FILE, PROJECT_FILE};
use crate::syntax::json::Json;

/// The settings that vpt acts on, and that must be true or false.
const FLAGS: [&str; 7] =
    ["es6", "enhance", "swc", "minified", "ignoreUploadUnusedFiles", "uglifyFileName", "condition"];

/// The keys that name a directory of something other than the app.
const SIDE_ROOTS: [&str; 8] = [
    "cloudfunctionRoot",
    "cloudfunctionTemplateRoot",
    "cloudcontainerRoot",
    "cloudbaseRoot",
    "qcloudRoot",
    "pluginRoot",
    "jsserverRoot",
    "testRoot",
];

#[derive(Clone)]
pub struct Tools {
    pub host: &'static Host,
    pub file: Option<ProjectFile>,
    /// The directory of app.json or game.json.
    pub app_root: String,
    /// Cloud functions and the like, from the project's root.
    side_roots: Vec<String>,
    /// Those that lie under the app's root, from there.
    pub side_dirs: Vec<String>,
    /// `setting`. That of the private project file has no part in a build.
    settings: Map<String, Value>,
    ignored: PackRules,
    included: PackRules,
    /// The `libVersion` of each project file, where that is a number.
    libraries: Vec<Vec<u32>>,
}

#[derive(Clone)]
pub struct ProjectFile {
    pub json: Json,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    /// In the input, so the output has a copy that vpt may edit.
    Inside,
    /// Elsewhere, naming the output as its app.
    OverOutput,
    /// Elsewhere, naming the input as its app.
    OverInput,
}

impl Tools {
    /// Reads the project file in `tree`, or else the one `outside`.
    pub fn read(tree: &Tree, outside: Option<ProjectFile>) -> Result<Self, Diagnostic> {
        let inside = tree.get(PROJECT_FILE).map(|file| Json::parse(PROJECT_FILE, file)).transpose()?;
        let inside = inside.map(|json| ProjectFile { json, location: Location::Inside });
        let Some(file) = inside.or(outside) else { return Ok(Self::with_no_file(tree)) };
        let root = file.json.root();
        let declared = declared_root(&file.json);
        let declared =
            declared.ok_or_else(|| root.get("miniprogramRoot").expected(tr!("a path inside the project")))?;
        // A copy of the project's file in the output directory still names the directory that it is in.
        let has_app = |dir: &str| host::HOSTS.iter().any(|host| tree.contains_key(&path::under(dir, host.config)));
        let is_app_here = file.location != Location::Inside || (!has_app(&declared) && has_app(""));
        let is_game = root.get("compileType").as_str().is_some_and(|kind| kind == "game");

        let setting = root.get("setting");
        FLAGS.into_iter().try_for_each(|flag| setting.get(flag).flag().map(drop))?;
        let settings = setting.value().and_then(Value::as_object).cloned().unwrap_or_default();
        let side_root = |key: &&str| path::join("", &root.get(key).as_str()?.replace('\\', "/"));
        let side_roots: Vec<_> = SIDE_ROOTS.iter().filter_map(side_root).filter(|dir| !dir.is_empty()).collect();
        let side_dirs = side_roots.iter().filter_map(|dir| path::strip_dir(dir, &declared));
        let side_dirs = side_dirs.filter(|inside| !inside.is_empty()).map(str::to_owned).collect();
        let app_root = if is_app_here { String::new() } else { declared };
        let private = tree.get(PRIVATE_PROJECT_FILE).and_then(|file| Json::parse(PRIVATE_PROJECT_FILE, file).ok());
        let library =
            |json: &Json| json.root().get("libVersion").as_str()?.split('.').map(|it| it.parse().ok()).collect();
        Ok(Self {
            libraries: private.iter().chain([&file.json]).filter_map(library).collect(),
            host: host_of(tree, &app_root, is_game),
            side_roots,
            side_dirs,
            app_root,
            settings,
            ignored: PackRules::parse(&root.get("packOptions").get("ignore"))?,
            included: PackRules::parse(&root.get("packOptions").get("include"))?,
            file: Some(file),
        })
    }

    fn with_no_file(tree: &Tree) -> Self {
        Self {
            host: host_of(tree, "", false),
            file: None,
            app_root: String::new(),
            side_roots: Vec::new(),
            side_dirs: Vec::new(),
            settings: Map::new(),
            ignored: PackRules::default(),
            included: PackRules::default(),
            libraries: Vec::new(),
        }
    }

    pub fn is_library_older_than(&self, version: [u32; 3]) -> bool {
        let is_older = |given: &Vec<u32>| given.iter().chain(&[0; 3]).take(3).lt(&version);
        self.libraries.iter().any(is_older)
    }

    /// Either setting runs both the minifier and the prefixer.
    pub fn minifies_styles(&self) -> bool {
        self.is_on("minifyWXSS") || self.is_on("postcss")
    }

    pub fn is_on(&self, setting: &str) -> bool {
        self.settings.get(setting) == Some(&Value::Bool(true))
    }

    /// Whether the tools turn modules into CommonJS.
    pub fn transpiles(&self) -> bool {
        self.writes_es5() || self.uses_swc()
    }

    /// Whether they also turn newer syntax into ES5.
    pub fn writes_es5(&self) -> bool {
        self.is_on("es6") || self.is_on("enhance")
    }

    /// Whether swc takes Babel's place.
    fn uses_swc(&self) -> bool {
        let is_chosen = match self.settings.get("disableSWC") {
            None => self.is_on("swc"),
            Some(Value::Null) => self.writes_es5(),
            Some(is_off) => *is_off == false,
        };
        is_chosen && !self.is_on("compileWorklet")
    }

    /// Whether the tools rename scripts, which they call code protection.
    pub fn protects_code(&self) -> bool {
        self.is_on("uglifyFileName")
    }

    /// Whether vpt can change the settings with which the output is uploaded.
    pub fn is_editable(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.location == Location::Inside)
    }

    pub fn minifies(&self) -> bool {
        self.is_on("minified")
    }

    /// Whether the scripts, markup and JSON that the tools' analyser cannot reach are left out of the upload.
    pub fn drops_unused(&self) -> bool {
        self.host.can_drop_unused && self.is_on("ignoreUploadUnusedFiles")
    }

    /// The plugin `name` of `useCompilerPlugins`: that name, or an array of it and its options.
    fn plugin(&self, name: &str) -> Option<&Value> {
        self.settings.get("useCompilerPlugins")?.as_array()?.iter().find(|plugin| *plugin == name || plugin[0] == name)
    }

    pub fn has_plugin(&self, name: &str) -> bool {
        self.plugin(name).is_some()
    }

    /// The variables that every Less file is given.
    pub fn less_variables(&self) -> Value {
        self.plugin("less").map(|plugin| plugin[1]["globalVars"].clone()).unwrap_or_default()
    }

    /// The extensions that a page's style may have, the one that wins first.
    pub fn style_extensions(&self) -> Vec<&'static str> {
        let compiled = [("less", "less"), ("sass", "scss"), ("sass", "sass")].into_iter();
        compiled.filter(|(plugin, _)| self.has_plugin(plugin)).map(|(_, extension)| extension).chain(["wxss"]).collect()
    }

    /// The file of `tree` that the tools bring into every other Less or Sass file with this extension.
    pub fn common_style<'t>(&self, tree: &'t Tree, extension: &str) -> Option<&'t str> {
        const LESS: (&str, &str, &str) = ("lessSetting", "commonUseFilePath", "app.less");
        const SCSS: (&str, &str, &str) = ("sassSetting", "scssCommonUseFilePath", "global.scss");
        const SASS: (&str, &str, &str) = ("sassSetting", "sassCommonUseFilePath", "global.sass");
        let choices: &[_] = match extension {
            "less" => &[LESS],
            "scss" => &[SCSS, SASS],
            "sass" => &[SASS, SCSS],
            _ => &[],
        };
        choices.iter().find_map(|(setting, key, usual)| {
            let declared = self.settings.get(*setting).and_then(|setting| setting[key].as_str());
            let name = path::join("", declared.filter(|name| !name.is_empty()).unwrap_or(usual))?;
            Some(tree.get_key_value(&name)?.0.as_str())
        })
    }

    /// What `minifyWXMLSetting` has for `template` alone. It goes by the path, and so would not follow a move.
    pub fn own_template_setting(&self, template: &str) -> Option<&Value> {
        self.settings.get("minifyWXMLSetting")?.get(template).filter(|_| self.is_on("minifyWXML"))
    }

    /// The value of the option `key` when `template` is minified, unless it has its default.
    pub fn template_option(&self, template: &str, key: &str) -> Option<bool> {
        let global = || self.settings.get("minifyWXMLSetting")?["global"][key].as_bool();
        self.own_template_setting(template).and_then(|own| own[key].as_bool()).or_else(global)
    }

    /// The settings whose `ignore` may exempt a script from being transpiled and minified, in some version of the tools.
    pub fn exemption_lists(&self) -> Vec<&'static str> {
        let may_use_swc = self.is_on("swc") || self.settings.get("disableSWC").is_some_and(|off| *off != true);
        if may_use_swc { vec!["babelSetting", "swcSetting"] } else { vec!["babelSetting"] }
    }

    /// Where the project has the transpiler put its helpers, if not in the usual place.
    pub fn helper_dirs(&self) -> impl Iterator<Item = String> {
        let declared = |list| path::join("", self.settings.get(list)?["outputPath"].as_str()?);
        self.exemption_lists().into_iter().filter_map(declared).filter(|dir| !dir.is_empty())
    }

    pub fn exempts(&self, script: &str) -> bool {
        let list = if self.uses_swc() { "swcSetting" } else { "babelSetting" };
        let patterns = self.settings.get(list).and_then(|setting| setting["ignore"].as_array());
        patterns.into_iter().flatten().filter_map(Value::as_str).any(|pattern| exemption_covers(pattern, script))
    }

    pub fn ignores(&self, file: &str) -> bool {
        self.ignored.matches(file) && !self.includes(file)
    }

    /// Whether `file` is to be uploaded even if nothing names it.
    pub fn includes(&self, file: &str) -> bool {
        self.included.matches(file)
    }

    /// `file` is by its path from the project's root.
    pub fn is_in_side_root(&self, file: &str) -> bool {
        self.side_roots.iter().any(|dir| path::is_inside(file, dir))
    }

    pub fn is_beside_app(&self, file: &str) -> bool {
        self.side_dirs.iter().any(|dir| path::is_inside(file, dir))
    }

    /// Whether `file` is sent to the server, as it is or compiled, and so counts towards its package.
    pub fn uploads(&self, file: &str) -> bool {
        let is_compiled = || self.host.has_pages && self.style_extensions().contains(&path::extension(file));
        (self.host.uploads(file) || is_compiled()) && !self.ignores(file)
    }
}

/// The project file decides only if the directory has both app.json and game.json. Either may be plain data there.
fn host_of(tree: &Tree, app_root: &str, is_declared_game: bool) -> &'static Host {
    let has = |host: &Host| tree.contains_key(&path::under(app_root, host.config));
    if has(&MINI_GAME) && (is_declared_game || !has(&MINI_PROGRAM)) { &MINI_GAME } else { &MINI_PROGRAM }
}

/// The tools look for the `dir/` of `dir/*` anywhere in the path.
pub fn exemption_covers(pattern: &str, script: &str) -> bool {
    let dir = pattern.strip_suffix('*').filter(|dir| dir.ends_with('/') && !dir.starts_with(['.', '/', '\\']));
    pattern == script || dir.is_some_and(|dir| script.contains(dir))
}

/// The directory that a project file names as the app's, unless that is outside the project.
pub fn declared_root(json: &Json) -> Option<String> {
    let declared = json.root().get("miniprogramRoot");
    declared.value().map_or(Some(String::new()), |root| path::join("", &root.as_str()?.replace('\\', "/")))
}
