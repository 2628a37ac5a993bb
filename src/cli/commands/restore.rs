//! `vpt restore`.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::project;
use crate::base::path;
use crate::base::wording::{Noun, counted};
use crate::cli::inputs::ADOPTED_MANIFEST;
use crate::host;
use crate::input::marks::is_leftover;
use crate::report;
use crate::store::{Cache, OnEdit, Workspace};

pub fn run(dir: &Path, force: bool) -> Result<()> {
    let workspace = Workspace::open(dir, &Cache::default())?;
    let mut original = workspace.original(if force { OnEdit::SetAside } else { OnEdit::Refuse })?;
    if !workspace.has_record()
        && original.iter().any(|(name, file)| host::is_config(&path::with_extension(name, "json")) && is_leftover(file))
    {
        return Err(project::placed_without_record(dir).into());
    }
    original.retain(|name, _| !name.ends_with(ADOPTED_MANIFEST));
    report::print(&match workspace.restore(&original)? {
        0 => tr!("There is nothing of vpt's in {dir}.\n", dir = dir.display()),
        changed => tr!("Restored {dir}: {files} changed.\n", dir = dir.display(), files = counted(changed, Noun::File)),
    })
}
