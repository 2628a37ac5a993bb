//! Recognises a framework's build, and knows its ways.

use crate::base::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Uni { has_vue_2: bool },
    Taro,
    Mpx,
}

/// Where uni-app has its runtime, and all of npm.
const UNI_VENDOR: &str = "common/vendor.js";

impl Framework {
    pub fn of(tree: &Tree) -> Option<Self> {
        // A file that each always writes, and a word of its runtime there that minifying leaves alone.
        let marks = [
            // With Vue 2 it is built by webpack, whose runtime has a file of its own.
            (Self::Uni { has_vue_2: tree.contains_key("common/runtime.js") }, UNI_VENDOR, ".createSubpackageApp"),
            (Self::Taro, "app.js", "__taroAppConfig"),
            (Self::Mpx, "app.js", ".currentCtorType"),
        ];
        let found = marks.into_iter().find(|(_, name, word)| tree.get(*name).is_some_and(|file| file.contains(word)));
        found.map(|(framework, ..)| framework)
    }

    pub fn is_uni(self) -> bool {
        matches!(self, Self::Uni { .. })
    }

    /// Whether `script` is its runtime, which wraps `Component` as the app starts and then calls it by that name.
    pub fn wraps_component_in(self, script: &str) -> bool {
        self.is_uni() && script == UNI_VENDOR
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Uni { .. } => "uni-app",
            Self::Taro => "Taro",
            Self::Mpx => "Mpx",
        }
    }

    /// The names of its functions that make a page or a component.
    pub fn registrars(self) -> &'static [&'static str] {
        match self {
            Self::Uni { .. } => &["createPage", "createComponent"],
            Self::Taro | Self::Mpx => &[],
        }
    }

    /// A word that only such functions have, for a build that has renamed them.
    pub fn sign_of_registrar(self) -> Option<&'static str> {
        match self {
            Self::Uni { .. } => None,
            Self::Taro => Some("getMiniLifecycleImpl"),
            Self::Mpx => Some("currentCtor"),
        }
    }

    /// The shared properties in which each page leaves something for its own registration.
    pub fn registration_keys(self) -> &'static [&'static str] {
        match self {
            Self::Uni { .. } => &["__webpack_require_UNI_MP_PLUGIN__"],
            Self::Taro => &[],
            Self::Mpx => &[
                "currentCtor",
                "currentCtorType",
                "currentInject",
                "currentModuleId",
                "currentResource",
                "currentResourceType",
                "currentSrcMode",
            ],
        }
    }

    /// What it makes of `import()`.
    pub fn loss(self) -> String {
        match self {
            Self::Uni { has_vue_2: true } => {
                tr!("puts the target of each import(), and every library, in the main package")
            }
            Self::Uni { .. } => tr!("turns each import() into a string, and puts every library in the main package"),
            Self::Taro => tr!("loads the target of each import() with its importer"),
            Self::Mpx => tr!("loads the target of an import() with a <script> tag, which WeChat does not have"),
        }
    }

    pub fn plugin_advice(self) -> String {
        match self {
            Self::Uni { has_vue_2: true } => {
                tr!("use the plugin vpt/uni: `configureWebpack: { plugins: [require('vpt/uni')()] }` in vue.config.js")
            }
            Self::Uni { .. } => tr!("use the plugin vpt/uni: `plugins: [uni(), vpt()]` in vite.config.js"),
            Self::Taro => tr!("use the plugin vpt/taro: `plugins: ['vpt/taro']` in config/index.js"),
            Self::Mpx => tr!("use the plugin vpt/mpx: `new VptPlugin()` among webpack's plugins"),
        }
    }
}
