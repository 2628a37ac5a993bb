//! A plugin counts towards the package that declares it, though no local tool can see its size.

use super::packages::Packages;
use crate::base::diagnostic::{Diagnostic, closest, limits};
use crate::base::ids::PackageId;
use crate::host;
use crate::input::Project;
use crate::input::app::own_subpackages;

pub struct Plugin {
    pub name: String,
    pub package: PackageId,
    /// `None` unless `pluginBytes` gives it.
    pub bytes: Option<u64>,
}

#[derive(Default)]
pub struct Plugins {
    pub list: Vec<Plugin>,
    /// For one whose size is not given.
    guess: u64,
}

impl Plugins {
    pub fn read(project: &Project, packages: &Packages, sizes: &[(String, u64)]) -> Result<Self, Diagnostic> {
        let mut plugins: Vec<Plugin> = Vec::new();
        // How a game's plugins are counted is not known, so only a size that is given counts there.
        let guess = if project.host().has_pages { host::PLUGIN_BYTES } else { 0 };
        for config in project.app.configs() {
            for (declared, root) in own_subpackages(config)?.into_iter().chain([(config.root(), String::new())]) {
                let package = packages.with_root(&root).expect("each subpackage is declared");
                for (name, _) in declared.get("plugins").members()? {
                    plugins.retain(|other| other.name != name || other.package != package);
                    let bytes = sizes.iter().find(|(sized, _)| sized == name).map(|(_, bytes)| *bytes);
                    plugins.push(Plugin { name: name.to_owned(), package, bytes });
                }
            }
        }
        let names = || plugins.iter().map(|plugin| plugin.name.as_str());
        match sizes.iter().find(|(sized, _)| !names().any(|name| name == sized)) {
            Some((unknown, _)) => Err(limits::unknown_plugin(unknown, closest(unknown, names()))),
            None => Ok(Self { list: plugins, guess }),
        }
    }

    pub fn of(&self, package: PackageId) -> impl Iterator<Item = &Plugin> {
        self.list.iter().filter(move |plugin| plugin.package == package)
    }

    /// The room that `package` keeps for its plugins.
    pub fn reserved(&self, package: PackageId) -> u64 {
        self.of(package).map(|plugin| plugin.bytes.unwrap_or(self.guess)).sum()
    }

    /// The part of that which is no guess.
    pub fn known(&self, package: PackageId) -> u64 {
        self.of(package).filter_map(|plugin| plugin.bytes).sum()
    }
}
