//! `vpt diff`.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::{Diagnostic, plan as messages};
use crate::cli::args::DiffArgs;
use crate::report::diff::{Difference, Snapshot};
use crate::{report, store};

pub fn run(DiffArgs { old, new, markdown, max_growth }: &DiffArgs) -> Result<()> {
    let difference = Difference::between(&read(old)?, &read(new)?);
    report::print(&if *markdown { difference.as_markdown() } else { difference.as_text() })?;
    match max_growth {
        Some(most) if difference.growth_of_main() > *most => {
            Err(messages::grown(difference.growth_of_main(), *most).into())
        }
        _ => Ok(()),
    }
}

fn read(path: &Path) -> Result<Snapshot, Diagnostic> {
    let name = path.display().to_string();
    serde_json::from_str(&store::read_file(path)?.decoded(&name)?)
        .map_err(|cause| messages::not_comparable(&name, &cause))
}
