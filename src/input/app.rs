//! app.json: the pages and packages that the user declared.

use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, project};
use crate::base::path;
use crate::syntax::json::{Field, Json};

pub struct App {
    pub json: Json,
    /// The spelling of `subPackages` that WeChat will read.
    pub subpackages_key: &'static str,
    pub subpackages: Vec<Subpackage>,
    /// The roots of the subpackages that an earlier run generated.
    pub stale_roots: Vec<String>,
    pub workers: Option<Workers>,
    /// `resolveAlias`, longest prefix first.
    aliases: Vec<(String, String)>,
}

pub struct Subpackage {
    pub root: String,
    pub name: Option<String>,
    pub has_pages: bool,
    pub is_independent: bool,
}

pub struct Workers {
    pub root: String,
    pub is_subpackage: bool,
}

impl App {
    pub fn parse(json: Json) -> Result<Self, Diagnostic> {
        let root = json.root();
        root.members()?;
        if root.get("pages").items()?.is_empty() {
            return Err(root.get("pages").expected("an array with at least one page"));
        }
        let has = |key| root.get(key).value().is_some();
        if has("subpackages") && !root.get("subPackages").items()?.iter().all(is_generated_field) {
            return Err(project::both_spellings(root.get("subPackages").excerpt()));
        }
        let subpackages_key = if has("subpackages") { "subpackages" } else { "subPackages" };

        let (mut subpackages, mut stale_roots) = (Vec::<Subpackage>::new(), Vec::new());
        for declared in root.get(subpackages_key).items()? {
            let dir = inner_path(&declared.get("root"), "")?;
            if is_generated_field(&declared) {
                stale_roots.push(dir);
                continue;
            }
            let overlaps = |other: &&Subpackage| {
                other.root == dir || path::is_inside(&other.root, &dir) || path::is_inside(&dir, &other.root)
            };
            if let Some(other) = subpackages.iter().find(overlaps) {
                return Err(project::roots_overlap(&dir, &other.root, declared.get("root").excerpt()));
            } else if declared.get("pages").value().is_none() {
                return Err(declared.get("pages").expected("an array, even if it is empty"));
            }
            let name = declared.get("name").string().ok().map(str::to_owned);
            if name.is_some() && subpackages.iter().any(|other| other.name == name) {
                return Err(declared.get("name").expected("a name that no other subpackage has"));
            }
            let has_pages = !declared.get("pages").items()?.is_empty();
            subpackages.push(Subpackage {
                root: dir,
                name,
                has_pages,
                is_independent: declared.get("independent").flag()?,
            });
        }

        let workers = root.get("workers");
        let workers = match workers.value() {
            None => None,
            Some(Value::String(_)) => Some(Workers { root: inner_path(&workers, "")?, is_subpackage: false }),
            Some(_) => Some(Workers {
                root: inner_path(&workers.get("path"), "")?,
                is_subpackage: workers.get("isSubpackage").flag()?,
            }),
        };
        let mut aliases = Vec::new();
        for (pattern, target) in root.get("resolveAlias").members()? {
            aliases.push((pattern.trim_end_matches('*').to_owned(), target.string()?.trim_end_matches('*').to_owned()));
        }
        aliases.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));

        let app = Self { subpackages_key, subpackages, stale_roots, workers, aliases, json };
        app.check_main_pages()?;
        Ok(app)
    }

    fn check_main_pages(&self) -> Result<(), Diagnostic> {
        let root = self.json.root();
        let tabs = root.get("tabBar").get("list").items()?.into_iter().map(|tab| tab.get("pagePath"));
        for page in root.get("pages").items()?.into_iter().chain(tabs.filter(|tab| tab.value().is_some())) {
            if let Some(subpackage) = self.subpackage_of(&inner_path(&page, "")?) {
                return Err(project::main_page_in_subpackage(page.string()?, &subpackage.root, page.excerpt()));
            }
        }
        Ok(())
    }

    pub fn subpackage_of(&self, file: &str) -> Option<&Subpackage> {
        self.subpackages.iter().find(|subpackage| path::is_inside(file, &subpackage.root))
    }

    /// The user's own subpackages as app.json has them, in the order of [`Self::subpackages`].
    pub fn subpackage_fields(&self) -> Result<Vec<Field<'_>>, Diagnostic> {
        let declared = self.json.root().get(self.subpackages_key).items()?;
        Ok(declared.into_iter().filter(|field| !is_generated_field(field)).collect())
    }

    /// The path from the root that an alias stands for.
    pub fn expand_alias(&self, specifier: &str) -> Option<String> {
        self.aliases.iter().find_map(|(prefix, target)| Some(format!("/{target}{}", specifier.strip_prefix(prefix)?)))
    }
}

/// The path that `field` names below `dir`. It may not lead out of the app.
pub fn inner_path(field: &Field<'_>, dir: &str) -> Result<String, Diagnostic> {
    let joined = path::join(dir, field.string()?.trim_start_matches('/'))
        .filter(|joined| !joined.is_empty() && !joined.contains('\\'));
    joined.ok_or_else(|| field.expected("a path inside the app, written with `/`"))
}

fn is_generated_field(declared: &Field<'_>) -> bool {
    declared.value().is_some_and(is_generated)
}

/// Whether an element of `subPackages` is one that vpt writes.
pub fn is_generated(declared: &Value) -> bool {
    let (Some(name), Some(root)) = (declared["name"].as_str(), declared["root"].as_str()) else { return false };
    is_generated_name(name) && root.starts_with("sub") && path::name_of(root) == name
}

pub fn is_generated_name(name: &str) -> bool {
    name.strip_prefix("p_")
        .is_some_and(|digits| digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
