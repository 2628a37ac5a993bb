//! The page of `--report`: one file that loads nothing.

use super::plan::Plan;
use crate::base::file::File;

const PAGE: &str = include_str!("../../report-page/page.html");
const STYLE: &str = include_str!("../../report-page/page.css");
const VENDOR: &str = include_str!("../../report-page/vendor/d3-hierarchy.min.js");
const SCRIPTS: [&str; 6] = [
    include_str!("../../report-page/text.js"),
    include_str!("../../report-page/tiles.js"),
    include_str!("../../report-page/treemap.js"),
    include_str!("../../report-page/lists.js"),
    include_str!("../../report-page/details.js"),
    include_str!("../../report-page/page.js"),
];

pub fn page(plan: &Plan<'_>) -> anyhow::Result<String> {
    // With no `<`, a name cannot end the script element or open a comment in it.
    let data = serde_json::to_string(plan)?.replace('<', "\\u003c");
    let fill = |part: &str| {
        part.replace("/*{{css}}*/", STYLE)
            .replace("/*{{vendor}}*/", VENDOR)
            .replace("/*{{script}}*/", &SCRIPTS.concat())
    };
    Ok(PAGE.split("{{data}}").map(fill).collect::<Vec<_>>().join(&data))
}

/// Whether `file` is such a page, from this version of vpt or an earlier one.
pub fn is_page(file: &File) -> bool {
    file.contains("<title>Package report · vpt</title>")
}
