//! The language that vpt speaks. Its messages are written in English, and `locales/` has each in Chinese.

use std::sync::OnceLock;

/// Like `format!`, for what a user reads. Each `{name}` is listed after the text, alone or as `name = value`.
macro_rules! tr {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($english:literal $(,)?) => {
        $crate::base::language::translated($english)
    };
    ($english:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {{
        let ($($name,)+) = ($(tr!(@value $name $($value)?).to_string(),)+);
        match $crate::base::language::translation($english) {
            Some(text) => rust_i18n::replace_patterns(&text, &[$(stringify!($name)),+], &[$($name),+]),
            // `concat!` makes it an error to leave a name out of the list.
            None => format!(concat!($english) $(, $name = $name)+),
        }
    }};
}

/// It overrules the system's language, and tells vpt's child processes theirs.
pub const VARIABLE: &str = "VPT_LANG";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

static CHOSEN: OnceLock<Language> = OnceLock::new();

impl Language {
    /// `tag` is such as `zh`, `zh-Hans-CN` or `zh_CN.UTF-8`.
    pub fn of(tag: &str) -> Self {
        let name = tag.trim().split(['-', '_', '.']).next().unwrap_or_default();
        if name.eq_ignore_ascii_case("zh") { Self::Chinese } else { Self::English }
    }

    /// It has no effect once anything has been said.
    pub fn choose(self) {
        CHOSEN.get_or_init(|| self);
    }

    pub fn current() -> Self {
        let asked = || std::env::var(VARIABLE).ok().filter(|tag| !tag.is_empty());
        *CHOSEN.get_or_init(|| Self::of(&asked().or_else(sys_locale::get_locale).unwrap_or_default()))
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }
}

/// `None` if English will have to do.
pub fn translation(english: &str) -> Option<String> {
    match Language::current() {
        Language::English => None,
        other => crate::_rust_i18n_try_translate(other.tag(), english).map(Into::into),
    }
}

pub fn translated(english: &str) -> String {
    translation(english).unwrap_or_else(|| english.to_owned())
}
