//! What several commands read.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::{files, project};
use crate::base::file::File;
use crate::base::path;
use crate::base::terminal::command_with;
use crate::base::tree::Tree;
use crate::host::PROJECT_FILE;
use crate::input::manifest::Manifest;
use crate::input::tools::{Location, ProjectFile, Tools, declared_root};
use crate::input::{Origin, Project, layouts};
use crate::passes::hotcode::build::Build;
use crate::store::{self, Cache, Destination, OnEdit, Target, Workspace};
use crate::syntax::json::Json;

/// Where a manifest from outside the directory joins the input, so that the record keeps it.
pub const ADOPTED_MANIFEST: &str = ".vite/named-manifest.json";

/// The build to answer questions about, when none is named.
pub fn default_dir() -> &'static Path {
    Path::new(if Path::new("dist").is_dir() { "dist" } else { "." })
}

/// A directory with both halves of vpt undone, so that any command can follow any other there.
pub struct Original {
    pub input: Tree,
    pub tools: Tools,
    /// `None` if it holds no app. Hotcode also takes plain scripts.
    project: Option<Project>,
}

impl Original {
    pub fn open(dir: &Path) -> Result<Self> {
        Self::of(dir, Workspace::open(dir, &Cache::default())?.original(OnEdit::Refuse)?)
    }

    /// `input` holds the files of `dir`, with both halves undone.
    pub fn of(dir: &Path, mut input: Tree) -> Result<Self> {
        let tools = Tools::read(&input, None)?;
        let is_app = input.contains_key(&path::under(&tools.app_root, tools.host.config));
        let project = is_app.then(|| read_project(dir, &mut input, None, None)).transpose()?;
        Ok(Self { input, tools, project })
    }

    pub fn build(&self) -> Build<'_> {
        let tree = self.input.subtree(&self.tools.app_root);
        match &self.project {
            Some(project) => Build::of_app(project, tree, &Default::default(), &Default::default()),
            None => Build::of_scripts(tree, &self.tools),
        }
    }
}

/// Where to write what is made of `input`, which was read from `workspace`. That is never source, unless the user says so.
/// What lies in an `--out` is taken out of `input`.
pub fn open_target<'a>(
    workspace: Workspace,
    input: &mut Tree,
    destination: &'a Destination,
    cache: &'a Cache,
) -> Result<Target<'a>> {
    layouts::check_is_built(&workspace.dir, input)?;
    if let Some(out) = &destination.out {
        if let Some(inside) = store::name_within(&workspace.dir, out)? {
            input.retain(|name, _| !path::is_inside(name, &inside));
        }
    } else if !destination.may_rewrite_source
        && let Some(sign) = workspace.sign_of_source(input)
    {
        if destination.dry_run {
            return Ok(Target::nowhere(destination, cache));
        }
        let out = workspace.dir.join(input.unused_dir("dist"));
        let command = command_with(&["--out".as_ref(), out.strip_prefix(".").unwrap_or(&out).as_ref()]);
        return Err(files::looks_like_source(&workspace.dir, &sign, &command).into());
    }
    Target::open(workspace, destination, cache)
}

/// A report names source files, so it must not lie where it could ship. It replaces only an earlier one of its kind.
pub fn check_report_path(report: &Path, shipped: &Path, is_report: fn(&File) -> bool) -> Result<()> {
    if store::real_path(report)?.starts_with(store::real_path(shipped)?) {
        return Err(files::report_inside(report, shipped).into());
    }
    if store::read_file(report).is_ok_and(|file| file.size() > 0 && !is_report(&file)) {
        return Err(files::report_replaces(report).into());
    }
    Ok(())
}

/// `file` is one that vpt keeps beside the app, such as a plan or a report, and so is no input even if it lies in `dir`.
pub fn keep_apart(dir: &Path, file: &Path, input: &mut Tree) -> Result<()> {
    if let Some(name) = store::name_within(dir, file)? {
        input.remove(&name);
    }
    Ok(())
}

/// `input` holds the files of `dir`.
pub fn read_project(dir: &Path, input: &mut Tree, out: Option<&Path>, manifest: Option<&Path>) -> Result<Project> {
    layouts::check_is_built(dir, input)?;
    let tools = read_tools(dir, input, out)?;
    let manifest = manifest.map(|file| adopt_manifest(dir, input, &tools.app_root, file)).transpose()?;
    Project::read(input, tools, &Origin { dir, manifest: manifest.as_deref(), is_in_place: out.is_none() })
}

/// `input` holds the files of `dir`.
pub fn read_tools(dir: &Path, input: &Tree, out: Option<&Path>) -> Result<Tools> {
    let outside = governing(out.unwrap_or(dir), Location::OverOutput).or_else(|| governing(dir, Location::OverInput));
    Ok(Tools::read(input, outside)?)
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

/// The name under the app's root of the manifest `file`. One from elsewhere joins `input`.
pub fn adopt_manifest(dir: &Path, input: &mut Tree, root: &str, file: &Path) -> Result<String> {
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
