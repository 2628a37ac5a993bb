//! One text, and one map, of several.

use std::sync::Arc;

use anyhow::Result;
use oxc_sourcemap::{ConcatSourceMapBuilder, SourceMap};

use super::lines::Lines;
use crate::base::file::File;
use crate::base::path;

/// Some whole lines, with their map.
#[derive(Clone)]
pub struct Stretch {
    pub text: Arc<str>,
    pub map: Option<File>,
}

impl Stretch {
    /// With no map.
    pub fn of(text: String) -> Self {
        Self { text: text.into(), map: None }
    }
}

/// The text of `script`, and the map to store beside it. DevTools finds that with no comment.
pub fn join(stretches: &[Stretch], script: &str) -> Result<(String, File)> {
    let (mut text, mut line) = (String::new(), 0);
    let mut maps = Vec::new();
    for stretch in stretches {
        if let Some(map) = &stretch.map {
            maps.push((SourceMap::from_json_string(map.text(script)?)?, line));
        }
        text.extend([&stretch.text, "\n"]);
        line += Lines::new(&stretch.text).position(stretch.text.len() as u32).0 + 1;
    }
    let mut joined = ConcatSourceMapBuilder::from_owned_sourcemaps(maps).into_sourcemap();
    joined.set_file(path::name_of(script));
    Ok((text, File::new(joined.to_json_string())))
}
