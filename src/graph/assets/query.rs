//! From a path as it is written to a query of the assets.

use std::borrow::Cow;

use super::index::{Assets, Base, Query};
use crate::base::path;
use crate::syntax::reference::{Mention, Pattern, Usage};

impl Query {
    /// What `mention` names when it is read from `dir`. `None` if it is sure to name nothing.
    pub fn from(dir: &str, mention: &Mention, assets: &Assets<'_>) -> Option<Self> {
        let Mention { pattern, usage, .. } = mention;
        let is_open = *usage != Usage::Shown && pattern.rest.is_empty() && !assets.host.is_asset(&pattern.start);
        let known = if pattern.rest.is_empty() && !is_open { &pattern.start } else { pattern.dir() };
        if pattern.start.is_empty() || !assets.knows_names(&decoded(known)) {
            return None;
        }
        let start = path::under(&path::join_url(dir, &decoded(pattern.dir())), &decoded(pattern.stem()));
        Some(Self { base: Base::Root, pattern: Pattern { start, rest: pattern.rest.clone() }, is_open })
    }

    /// What `mention` names from wherever it is read.
    pub fn from_anywhere(mention: &Mention, assets: &Assets<'_>) -> Option<Self> {
        let written = &mention.pattern;
        if !written.has_known_start() {
            return Self::after_computed_start(mention, assets);
        }
        let query = Self::from("", mention, assets)?;
        // A bare word such as `a/b` is seldom a path, so it is tried from the root alone.
        let is_relative = !written.is_absolute() && (!query.is_open || path::is_relative(&written.start));
        Some(Self { base: if is_relative { Base::AnyDirectory } else { Base::Root }, ..query })
    }

    /// For `cdn + '/img/' + name + '.png'`, or `name + '_on.png'`.
    fn after_computed_start(Mention { pattern, .. }: &Mention, assets: &Assets<'_>) -> Option<Self> {
        let mut known = pattern.rest.iter().map(|text| decoded(text).into_owned()).skip_while(String::is_empty);
        let first = known.next()?;
        let rest: Vec<_> = known.collect();
        let is_open = rest.is_empty() && !assets.host.is_asset(&first);
        let has_end = assets.host.is_asset(pattern.end());
        let Some((_, start)) = first.split_once('/') else {
            let pattern = Pattern { start: String::new(), rest: [vec![first], rest].concat() };
            return has_end.then_some(Self { base: Base::Root, pattern, is_open: false });
        };
        let start = path::under(&path::join_url("", path::dir_of(start)), path::name_of(start));
        // With no end either, as in `host + '/user/' + id`, it is tried from the root alone.
        let base = if has_end { Base::AnyDirectory } else { Base::Root };
        let may_match = assets.knows_names(path::dir_of(&start)) && (has_end || !start.is_empty());
        may_match.then_some(Self { base, pattern: Pattern { start, rest }, is_open })
    }

    /// All in the directory of `mention`, as far as that is spelled out: `/img/`, for `/img/{kind}/a.png`.
    pub fn around(mention: &Mention, assets: &Assets<'_>) -> Option<Self> {
        let mut dirs = path::ancestors(&mention.pattern.start);
        let dir = dirs.find(|dir| assets.knows_names(dir)).filter(|dir| !dir.trim_matches(['.', '/']).is_empty())?;
        let extension = format!(".{}", path::extension(mention.pattern.end()));
        let pattern = Pattern { start: format!("{dir}/"), rest: vec![extension] };
        Self::from_anywhere(&Mention { pattern, keys: Vec::new(), ..*mention }, assets)
    }
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}
