//! What several commands read.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::project;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::PROJECT_FILE;
use crate::hotcode::build::Build;
use crate::hotcode::profile::Profile;
use crate::input::manifest::Manifest;
use crate::input::tools::{Location, ProjectFile, Tools, declared_root};
use crate::input::{Origin, Project};
use crate::store::{self, Stage};
use crate::syntax::json::Json;

const ADOPTED_MANIFEST: &str = ".vite/named-manifest.json";

/// The build to answer questions about, when none is named.
pub fn default_dir() -> &'static Path {
    Path::new(if Path::new("dist").is_dir() { "dist" } else { "." })
}

/// Undoes both halves of vpt, so that any command can follow any other in one directory.
pub fn read_build(on_disk: &Tree) -> Result<Build> {
    Build::new(Stage::Hotcode.undo(&Stage::Place.undo(on_disk)?)?)
}

pub fn read_profile(path: &Path) -> Result<Profile> {
    Profile::parse(&path.display().to_string(), &store::read_file(path)?)
}

/// `input` holds the files of `dir`.
pub fn read_project(dir: &Path, input: &mut Tree, out: Option<&Path>, manifest: Option<&Path>) -> Result<Project> {
    let outside = governing(out.unwrap_or(dir), Location::OverOutput).or_else(|| governing(dir, Location::OverInput));
    let tools = Tools::read(input, outside)?;
    let manifest = manifest.map(|file| adopt_manifest(dir, input, &tools.app_root, file)).transpose()?;
    Project::read(input, tools, &Origin { dir, manifest: manifest.as_deref(), is_in_place: out.is_none() })
}

/// The project file in or above `app` that has it as the app's root.
fn governing(app: &Path, location: Location) -> Option<ProjectFile> {
    let app = store::real_path(app).ok()?;
    app.ancestors().find_map(|dir| {
        let file = dir.join(PROJECT_FILE);
        let json = Json::parse(&file.display().to_string(), &store::read_file(&file).ok()?).ok()?;
        (store::real_path(&dir.join(declared_root(&json)?)).ok()? == app).then_some(ProjectFile { json, location })
    })
}

/// The name under the app's root of the manifest `file`. One from elsewhere joins `input`, so that the record keeps it.
fn adopt_manifest(dir: &Path, input: &mut Tree, root: &str, file: &Path) -> Result<String> {
    let inside = store::name_within(&dir.join(root), file)?.filter(|name| input.contains_key(&path::under(root, name)));
    let name = match inside {
        Some(name) => name,
        None => {
            input.insert(path::under(root, ADOPTED_MANIFEST), store::read_file(file)?);
            ADOPTED_MANIFEST.to_owned()
        }
    };
    Manifest::parse(&input[&path::under(root, &name)], &Tree::default())
        .ok_or_else(|| project::not_a_manifest(file))?;
    Ok(name)
}
