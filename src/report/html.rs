//! The page of `--report`: one file that loads nothing.

use serde::Serialize;

use super::plan::Plan;
use super::shrunk;
use crate::base::file::File;
use crate::base::language::Language;
use crate::place::Placement;

const PAGE: &str = include_str!("../../report-page/page.html");
const STYLE: &str = include_str!("../../report-page/page.css");
const VENDOR: &str = include_str!("../../report-page/vendor/d3-hierarchy.min.js");
const CHINESE: &str = include_str!("../../report-page/zh.json");
const SCRIPTS: [&str; 9] = [
    include_str!("../../report-page/text.js"),
    include_str!("../../report-page/tiles.js"),
    include_str!("../../report-page/treemap.js"),
    include_str!("../../report-page/lists.js"),
    include_str!("../../report-page/shrunk.js"),
    include_str!("../../report-page/lines.js"),
    include_str!("../../report-page/overview.js"),
    include_str!("../../report-page/details.js"),
    include_str!("../../report-page/page.js"),
];

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    plan: &'a Plan<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<shrunk::Pictures<'a>>,
}

pub fn page(placement: &Placement<'_>, plan: &Plan<'_>) -> anyhow::Result<String> {
    let pictures = shrunk::pictures(placement);
    // With no `<`, a name cannot end the script element or open a comment in it.
    let data = serde_json::to_string(&Data { plan, pictures })?.replace('<', "\\u003c");
    let language = Language::current();
    let words = if language == Language::Chinese { CHINESE.replace('<', "\\u003c") } else { "{}".to_owned() };
    let script = format!("const LANGUAGE = '{}', WORDS = {words}\n{}", language.tag(), SCRIPTS.concat());
    let fill = |part: &str| {
        part.replace("/*{{css}}*/", STYLE).replace("/*{{vendor}}*/", VENDOR).replace("/*{{script}}*/", &script)
    };
    Ok(PAGE.split("{{data}}").map(fill).collect::<Vec<_>>().join(&data))
}

/// Whether `file` is such a page, from this version of vpt or an earlier one.
pub fn is_page(file: &File) -> bool {
    file.contains("<title>Package report · vpt</title>")
}
