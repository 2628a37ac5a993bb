//! The directory of the images that the user uploads to a CDN.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::shrink;
use crate::base::path;
use crate::base::tree::Tree;
use crate::cli::config::Config;
use crate::store;

/// They must not ship, or be read as input next time. `input` holds the files of `dir`.
pub fn keep_apart(dir: &Path, config: &Config, input: &mut Tree) -> Result<()> {
    let Some(cdn_dir) = &config.cdn_dir else { return Ok(()) };
    let shipped = config.destination.out.as_deref().unwrap_or(dir);
    let is_inside = |inner, outer| anyhow::Ok(store::real_path(inner)?.starts_with(store::real_path(outer)?));
    if is_inside(cdn_dir, shipped)? && !config.destination.dry_run {
        return Err(shrink::cdn_inside(cdn_dir, shipped).into());
    } else if is_inside(dir, cdn_dir)? {
        return Err(shrink::cdn_holds_input(cdn_dir, dir).into());
    }
    if let Some(inside) = store::name_within(dir, cdn_dir)? {
        // The user may keep other files there, which the app may need.
        input.retain(|name, file| path::dir_of(name) != inside || !path::name_of(name).contains(&file.digest()));
    }
    Ok(())
}

/// Earlier images stay, since versions of the app that are out still ask for them.
pub fn write(config: &Config, images: &Tree) -> Result<()> {
    let (Some(dir), false) = (&config.cdn_dir, config.destination.dry_run) else { return Ok(()) };
    for (name, image) in images.iter() {
        let path = dir.join(name);
        if !store::read_file(&path).is_ok_and(|there| there.hash == image.hash) {
            store::write_file(&path, image.bytes())?;
        }
    }
    Ok(())
}
