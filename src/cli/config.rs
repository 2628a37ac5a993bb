//! vpt.config.json: the flags of `vpt place` as a file, and the settings that have no flag.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use crate::base::consent::Consent;
use crate::base::diagnostic::{self, Diagnostic, closest, project, shrink};
use crate::base::file::File;
use crate::base::tree::Tree;
use crate::cli::args::{PlaceOptions, SettingFlags};
use crate::cli::hotcode_step::{Command, Step};
use crate::cli::plan_file::{self, PlanFile};
use crate::host;
use crate::input::classify::CDN_DIR;
use crate::passes::Pass;
use crate::place::{Cdn, DEFAULT_PLACEHOLDER, Settings};
use crate::store::Destination;
use crate::syntax::js::lower::Edition;
use crate::syntax::json::{Field, Json};

use crate::input::CONFIG_NAME as NAME;

/// npm/vpt/vpt.schema.json describes the same keys, and a test holds the two together.
const KEYS: [&str; 28] = [
    "$schema",
    "out",
    "inPlace",
    "manifest",
    "budget",
    "mainBudget",
    "keepInMain",
    "moveAssets",
    "lossy",
    "dropUnused",
    "cdn",
    "pluginBytes",
    "target",
    "minify",
    "lazy",
    "async",
    "useWorker",
    "useShared",
    "dryRun",
    "watch",
    "quiet",
    "json",
    "report",
    "plan",
    "frozen",
    "components",
    "preload",
    "hotcode",
];

const CDN_KEYS: [&str; 3] = ["base", "include", "out"];

const HOTCODE_KEYS: [&str; 6] = ["command", "profile", "include", "exclude", "send", "keepSwitch"];

/// Those that say where and when to write, which for a plugin is the bundler's to say.
const COMMAND_KEYS: [&str; 7] = ["$schema", "out", "inPlace", "manifest", "dryRun", "watch", "json"];

/// The flags or a plugin's options, over the file, over the defaults.
pub struct Config {
    pub destination: Destination,
    pub manifest: Option<PathBuf>,
    /// The file that was read, or would have been.
    pub path: PathBuf,
    pub quiet: bool,
    pub json: bool,
    pub report: Option<PathBuf>,
    pub plan: Option<PlanFile>,
    /// Where the images for the CDN go, if there is one.
    pub cdn_dir: Option<PathBuf>,
    /// What to do to the scripts before they are placed.
    pub hotcode: Option<Step>,
    pub settings: Settings,
}

impl Config {
    /// The passes that the settings ask for, in order.
    pub fn passes(&self) -> Vec<&dyn Pass> {
        self.hotcode.iter().map(|step| step as &dyn Pass).collect()
    }

    /// `input` holds the files of `dir`.
    pub fn load(flags: &PlaceOptions, dir: &Path, input: &Tree) -> Result<Self> {
        let (path, file) = find(flags, dir, input)?;
        let name = path.display().to_string();
        let json = Json::parse_lenient(&name, &file.decoded(&name)?)?;
        let overrides =
            Json::parse_lenient(&tr!("the plugin's options"), flags.plugin_options.as_deref().unwrap_or("{}"))?;
        check_keys(&json.root(), &KEYS)?;
        check_keys(&overrides.root(), &KEYS.into_iter().filter(|key| !COMMAND_KEYS.contains(key)).collect::<Vec<_>>())?;

        let is_overridden = |key: &str| overrides.root().get(key).value().is_some();
        let get = |key: &str| if is_overridden(key) { overrides.root().get(key) } else { json.root().get(key) };
        let base_of = |key| match path.parent() {
            Some(dir) if !is_overridden(key) => dir,
            _ => Path::new(""),
        };
        let path_at = |key| optional(&get(key), |field| file_path(field, base_of(key)));
        let flag_at = |key| get(key).flag();
        let bytes_at = |key, least, most| optional(&get(key), |field| bytes(field, least, most));
        let configured_out = path_at("out")?;
        let is_live = flags.watch | flag_at("watch")?;
        let cdn_dir = optional(&get("cdn").get("out"), |field| file_path(field, base_of("cdn")))?;
        let quiet = flags.quiet | flag_at("quiet")?;
        let plan = flags.settings.plan.clone().or(path_at("plan")?);
        let is_frozen = flags.frozen | flag_at("frozen")?;
        if is_frozen && plan.is_none() {
            return Err(diagnostic::plan::frozen_without_plan().into());
        }
        let mut settings = Settings {
            preload: get("preload")
                .members()?
                .iter()
                .map(|(route, globs)| Ok(((*route).to_owned(), strings(globs)?)))
                .collect::<Result<_>>()?,
            lazy: strings(&get("lazy"))?,
            libraries: strings(&get("async"))?,
            use_worker: strings(&get("useWorker"))?,
            use_shared: strings(&get("useShared"))?,
            budget: bytes_at("budget", 1, host::MAX_BUDGET)?.unwrap_or(host::DEFAULT_BUDGET),
            main_budget: bytes_at("mainBudget", 0, host::APP_LIMIT)?,
            keep_in_main: strings(&get("keepInMain"))?,
            move_assets: consent(&get("moveAssets"))?,
            lossy: consent(&get("lossy"))?,
            drop_unused: consent(&get("dropUnused"))?,
            cdn: cdn(&get("cdn"), flags.settings.cdn.as_deref())?,
            shows_progress: !quiet,
            plugin_bytes: plugin_bytes(&get("pluginBytes"))?,
            is_development: is_live,
            target: optional(&get("target"), target)?,
            minify: optional(&get("minify"), Field::flag)?,
            components: components(&get("components"))?,
            planned_moves: plan.as_deref().map(plan_file::read_moves).transpose()?.unwrap_or_default(),
        };
        flags.settings.overrule(&mut settings)?;
        Ok(Self {
            destination: Destination {
                out: if flags.in_place { None } else { flags.out.clone().or(configured_out) },
                may_rewrite_source: flags.in_place | flag_at("inPlace")?,
                is_forced: flags.force,
                dry_run: flags.dry_run | flag_at("dryRun")?,
                is_live,
                is_bundlers: false,
            },
            manifest: flags.settings.manifest.clone().or(path_at("manifest")?),
            path: path.clone(),
            quiet,
            json: flags.json | flag_at("json")?,
            report: flags.report.clone().or(path_at("report")?),
            plan: plan.map(|path| PlanFile { path, is_frozen }),
            cdn_dir: settings.cdn.is_some().then(|| cdn_dir.unwrap_or_else(|| CDN_DIR.into())),
            hotcode: optional(&get("hotcode"), |field| hotcode(field, base_of("hotcode")))?,
            settings,
        })
    }
}

impl SettingFlags {
    /// Puts each flag that is given in the place of its setting.
    pub fn overrule(&self, settings: &mut Settings) -> Result<(), Diagnostic> {
        let lists = [
            (&self.lazy, &mut settings.lazy),
            (&self.libraries, &mut settings.libraries),
            (&self.use_worker, &mut settings.use_worker),
            (&self.use_shared, &mut settings.use_shared),
        ];
        for (flag, list) in lists.into_iter().filter(|(flag, _)| !flag.is_empty()) {
            list.clone_from(flag);
        }
        let consents = [
            (self.move_assets, &mut settings.move_assets),
            (self.lossy, &mut settings.lossy),
            (self.drop_unused, &mut settings.drop_unused),
        ];
        for (_, consent) in consents.into_iter().filter(|(is_given, _)| *is_given) {
            *consent = Consent::All;
        }
        if let Some(base) = &self.cdn {
            let include = settings.cdn.take().map_or(Consent::All, |cdn| cdn.include);
            settings.cdn = Some(Cdn { base: cdn_base(base)?, include });
        }
        settings.budget = self.budget.unwrap_or(settings.budget);
        settings.main_budget = self.main_budget.or(settings.main_budget);
        settings.target = self.target.or(settings.target);
        if self.minify || self.no_minify {
            settings.minify = Some(self.minify);
        }
        Ok(())
    }
}

fn check_keys(settings: &Field<'_>, known: &[&str]) -> Result<(), Diagnostic> {
    let Some((key, field)) = settings.members()?.into_iter().find(|(key, _)| !known.contains(key)) else {
        return Ok(());
    };
    let shown: Vec<_> = known.iter().copied().filter(|key| *key != "$schema").collect();
    Err(project::unknown_key(key, closest(key, known.iter().copied()), &shown, field.excerpt()))
}

fn find(flags: &PlaceOptions, dir: &Path, input: &Tree) -> Result<(PathBuf, File)> {
    if let (None, Some(file)) = (&flags.settings.config, input.get(NAME)) {
        return Ok((dir.join(NAME), file.clone()));
    }
    let nearby =
        [dir.join(NAME), PathBuf::from(NAME), dir.join("..").join(NAME)].into_iter().find(|path| path.is_file());
    Ok(match flags.settings.config.clone().or(nearby) {
        Some(path) => (path.clone(), crate::store::read_file(&path)?),
        None => (NAME.into(), File::new("{}")),
    })
}

fn optional<'a, T>(
    field: &Field<'a>,
    read: impl Fn(&Field<'a>) -> Result<T, Diagnostic>,
) -> Result<Option<T>, Diagnostic> {
    field.value().map(|_| read(field)).transpose()
}

fn file_path(field: &Field<'_>, base: &Path) -> Result<PathBuf, Diagnostic> {
    Ok(base.join(field.string()?.replace('\\', "/")))
}

fn hotcode(field: &Field<'_>, base: &Path) -> Result<Step, Diagnostic> {
    check_keys(field, &HOTCODE_KEYS)?;
    let profile = || file_path(&field.get("profile"), base);
    let send = optional(&field.get("send"), Field::string)?.map(str::to_owned);
    let command = match field.get("command").string() {
        Ok("slot") => Command::Slot { send, profile: None },
        Ok("debug") => Command::Slot { send, profile: Some(profile()?) },
        Ok("split") => Command::Split { profile: profile()? },
        Ok("remove") => Command::Remove { profile: profile()?, keep_switch: field.get("keepSwitch").flag()? },
        _ => return Err(field.get("command").expected(tr!("\"slot\", \"debug\", \"split\" or \"remove\""))),
    };
    Ok(Step { command, include: strings(&field.get("include"))?, exclude: strings(&field.get("exclude"))? })
}

fn bytes(field: &Field<'_>, least: u64, most: u64) -> Result<u64, Diagnostic> {
    let is_valid = |bytes: &f64| bytes.fract() == 0.0 && (least as f64..=most as f64).contains(bytes);
    let bytes = field.value().and_then(serde_json::Value::as_f64).filter(is_valid).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| {
        field.expected(tr!("a whole number of bytes from {least} to {most}, without quotes", least, most))
    })
}

fn target(field: &Field<'_>) -> Result<Edition, Diagnostic> {
    Edition::from_str(field.string()?.trim(), true)
        .map_err(|_| field.expected(tr!("a year from es2018 to es2025, or esnext")))
}

/// A list of strings, or one alone.
fn strings(field: &Field<'_>) -> Result<Vec<String>, Diagnostic> {
    let items = if field.as_str().is_some() { vec![field.clone()] } else { field.items()? };
    items.iter().map(|item| item.string().map(str::to_owned)).collect()
}

fn consent(field: &Field<'_>) -> Result<Consent, Diagnostic> {
    Ok(match (field.flag(), strings(field)) {
        (Ok(true), _) => Consent::All,
        (Ok(false), _) => Consent::No,
        (_, Ok(globs)) => Consent::Matching(globs),
        _ => return Err(field.expected(tr!("true, false, or a list of globs"))),
    })
}

/// `flag` is the base that the command line gives.
fn cdn(field: &Field<'_>, flag: Option<&str>) -> Result<Option<Cdn>, Diagnostic> {
    check_keys(field, &CDN_KEYS)?;
    let base = match flag {
        Some(base) => base,
        None if field.value().is_some() => field.get("base").string()?,
        None => return Ok(None),
    };
    let include = optional(&field.get("include"), consent)?.unwrap_or(Consent::All);
    Ok(Some(Cdn { base: cdn_base(base)?, include }))
}

fn cdn_base(base: &str) -> Result<String, Diagnostic> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-._~:/%@".contains(character);
    let rest = ["https://", "http://", "cloud://"].iter().find_map(|scheme| base.trim().strip_prefix(scheme));
    if !rest
        .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_alphanumeric()) && rest.chars().all(is_plain))
    {
        return Err(shrink::bad_cdn_base(base));
    }
    Ok(format!("{}/", base.trim().trim_end_matches('/')))
}

fn plugin_bytes(field: &Field<'_>) -> Result<Vec<(String, u64)>, Diagnostic> {
    let sized = |(name, size): (&str, Field<'_>)| Ok((name.to_owned(), bytes(&size, 0, host::MAX_BUDGET)?));
    field.members()?.into_iter().map(sized).collect()
}

/// A list of names, or an object that gives each name its placeholder.
fn components(field: &Field<'_>) -> Result<Vec<(String, String)>, Diagnostic> {
    match field.members() {
        Ok(members) => members
            .iter()
            .map(|(name, placeholder)| Ok(((*name).to_owned(), placeholder.string()?.to_owned())))
            .collect(),
        Err(_) => {
            field.items()?.iter().map(|name| Ok((name.string()?.to_owned(), DEFAULT_PLACEHOLDER.to_owned()))).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_has_the_same_keys() {
        let schema: serde_json::Value = serde_json::from_str(include_str!("../../npm/vpt/vpt.schema.json")).unwrap();
        assert!(schema["properties"].as_object().unwrap().keys().eq(super::KEYS));
    }
}
