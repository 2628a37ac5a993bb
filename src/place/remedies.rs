//! The settings that might make an app fit. Only a plan that is made with one can tell what it gains.

use anyhow::Result;

use super::placement::Placement;
use super::settings::{Cdn, Settings};
use super::trial::{Sizes, Trial};
use crate::base::consent::Consent;
use crate::base::diagnostic::limits::Setting;

/// As long as a usual one.
const SAMPLE_BASE: &str = "https://cdn.example.com/app/";

pub struct Remedy {
    pub settings: Vec<Setting>,
    pub sizes: Sizes,
}

/// Tries each that `settings` lacks. If none is enough alone, also all that gain together.
pub fn try_all(
    refused: &Placement<'_>,
    settings: &Settings,
    measure: impl Fn(&Settings) -> Result<Sizes>,
) -> Result<Vec<Remedy>> {
    let remedy = |chosen: Vec<Setting>| {
        let sizes = measure(&chosen.iter().fold(settings.clone(), with))?;
        anyhow::Ok(Remedy { settings: chosen, sizes })
    };
    let lacking = Setting::ALL.into_iter().filter(|setting| is_lacking(settings, setting));
    let mut remedies = lacking.map(|setting| remedy(vec![setting])).collect::<Result<Vec<_>>>()?;
    let tried =
        |trial: &Trial| Remedy { settings: vec![Setting::Async(trial.pattern.clone())], sizes: trial.sizes.clone() };
    remedies.splice(0..0, refused.trials.iter().map(tried));
    remedies.retain(|remedy| remedy.sizes.excess < refused.excess());
    if remedies.len() > 1 && remedies.iter().all(|remedy| remedy.sizes.excess > 0) {
        // A CDN takes more than a flag, so it comes last.
        let all: Vec<_> = remedies.iter().flat_map(|remedy| &remedy.settings).cloned().collect();
        let flags: Vec<_> = all.iter().filter(|setting| **setting != Setting::Cdn).cloned().collect();
        let mut lists = vec![flags, all];
        lists.dedup();
        for chosen in lists.into_iter().filter(|chosen| chosen.len() > 1) {
            if let Some(together) = remedy(chosen).ok().filter(|together| together.sizes.excess == 0) {
                remedies.push(together);
                break;
            }
        }
    }
    Ok(remedies)
}

fn is_lacking(settings: &Settings, setting: &Setting) -> bool {
    match setting {
        Setting::MoveAssets => settings.move_assets != Consent::All,
        Setting::Lossy => settings.lossy != Consent::All,
        Setting::DropUnused => settings.drop_unused != Consent::All,
        Setting::Cdn => settings.cdn.is_none(),
        Setting::Async(pattern) => !settings.libraries.contains(pattern),
    }
}

fn with(settings: Settings, setting: &Setting) -> Settings {
    match setting {
        Setting::MoveAssets => Settings { move_assets: Consent::All, ..settings },
        Setting::Lossy => Settings { lossy: Consent::All, ..settings },
        Setting::DropUnused => Settings { drop_unused: Consent::All, ..settings },
        Setting::Cdn => Settings { cdn: Some(Cdn { base: SAMPLE_BASE.to_owned(), include: Consent::All }), ..settings },
        Setting::Async(pattern) => {
            Settings { libraries: [&settings.libraries[..], std::slice::from_ref(pattern)].concat(), ..settings }
        }
    }
}
