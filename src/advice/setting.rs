//! The settings that advice may name.

use serde_json::{Map, Value, json};

use crate::base::consent::Consent;
use crate::place::{Cdn, DEFAULT_PLACEHOLDER, Settings};

/// As long as a usual one.
const SAMPLE_BASE: &str = "https://cdn.example.com/app/";

#[derive(Clone, PartialEq, Eq)]
pub enum Setting {
    SmallestMain,
    /// With the glob that is to go from `keepInMain`.
    Release(String),
    /// With the library's name.
    Async(String),
    MoveAssets,
    Lossy,
    DropUnused,
    Cdn,
    /// With the component's route.
    Placeholder(String),
}

impl Setting {
    pub fn apply(&self, settings: &mut Settings) {
        match self {
            Self::SmallestMain => settings.main_budget = Some(0),
            Self::Release(glob) => settings.keep_in_main.retain(|other| other != glob),
            Self::Async(library) => settings.libraries.push(library.clone()),
            Self::MoveAssets => settings.move_assets = Consent::All,
            Self::Lossy => settings.lossy = Consent::All,
            Self::DropUnused => settings.drop_unused = Consent::All,
            Self::Cdn => settings.cdn = Some(Cdn { base: SAMPLE_BASE.to_owned(), include: Consent::All }),
            Self::Placeholder(route) => settings.components.push((route.clone(), DEFAULT_PLACEHOLDER.to_owned())),
        }
    }

    fn key(&self) -> &'static str {
        match self {
            Self::SmallestMain => "mainBudget",
            Self::Release(_) => "keepInMain",
            Self::Async(_) => "async",
            Self::MoveAssets => "moveAssets",
            Self::Lossy => "lossy",
            Self::DropUnused => "dropUnused",
            Self::Cdn => "cdn",
            Self::Placeholder(_) => "components",
        }
    }

    /// Its key in vpt.config.json, with the value that gives the settings that it has been `applied` to.
    pub fn as_json(&self, applied: &Settings) -> (String, Value) {
        let value = match self {
            Self::SmallestMain => json!(0),
            Self::Release(_) => json!(applied.keep_in_main),
            Self::Async(_) => json!(applied.libraries),
            Self::MoveAssets | Self::Lossy | Self::DropUnused => json!(true),
            Self::Cdn => json!({ "base": SAMPLE_BASE }),
            Self::Placeholder(_) => {
                Map::from_iter(applied.components.iter().map(|(name, tag)| (name.clone(), json!(tag)))).into()
            }
        };
        (self.key().to_owned(), value)
    }

    /// Its flag, or else its key.
    fn flag(&self) -> String {
        match self {
            Self::SmallestMain => "--main-budget 0".to_owned(),
            Self::Async(library) if library.contains([' ', '[']) => format!("--async \"{library}\""),
            Self::Async(library) => format!("--async {library}"),
            Self::MoveAssets => "--move-assets".to_owned(),
            Self::Lossy => "--lossy".to_owned(),
            Self::DropUnused => "--drop-unused".to_owned(),
            Self::Cdn => "--cdn URL".to_owned(),
            Self::Release(name) | Self::Placeholder(name) => format!("`{}` ({name})", self.key()),
        }
    }

    /// A clause in the imperative, with what the user has to vouch for.
    pub fn advice(settings: &[Self], current: &Settings) -> String {
        // `--async` takes the place of the whole list, so the libraries that it has now must be named again.
        let has_library = settings.iter().any(|setting| matches!(setting, Self::Async(_)));
        let kept = if has_library { &current.libraries[..] } else { &[] };
        let kept = kept.iter().map(|library| Self::Async(library.clone()).flag());
        let flag = Vec::from_iter(kept.chain(settings.iter().map(Self::flag))).join(" ");
        let [only] = settings else { return tr!("if the app allows each of them, use {flag}", flag) };
        let condition = match only {
            Self::Release(glob) => return tr!("take \"{glob}\" out of `keepInMain`", glob),
            Self::Placeholder(route) => {
                return tr!("if it may appear after its page does, list {route} under `components`", route);
            }
            Self::SmallestMain => tr!("more pages may wait for a download, and shared files may ship more than once"),
            Self::Async(_) => tr!("what uses this library may wait for its download"),
            Self::MoveAssets => tr!("your server sends no paths of the app's own files"),
            Self::Lossy => tr!("images may change in ways that are hard to see"),
            Self::DropUnused => tr!("your server sends no class names or paths"),
            Self::Cdn => tr!("a CDN can serve your images, and your server sends no paths of them"),
        };
        tr!("if {condition}, pass {flag} or set `{key}`", condition, flag, key = only.key())
    }
}
