//! Messages about the module graph and its placing.

use super::{Diagnostic, Excerpt, Severity, listed};

fn suggestion(similar: Option<&str>) -> String {
    similar.map(|name| format!("did you mean `{name}`? If not, ")).unwrap_or_default()
}

pub fn missing_script(specifier: &str, similar: Option<&str>, is_bundled: bool, at: Excerpt) -> Diagnostic {
    let cure = match is_bundled {
        true => "run the bundler again, so that it writes the whole build",
        false => "correct the path, and see that `packOptions.ignore` does not name the file",
    };
    Diagnostic::error(
        "missing-script",
        format!("{} imports `{specifier}`, which is not a script in the directory", at.file),
    )
    .at(at)
    .help(format!("{}{cure}", suggestion(similar)))
}

pub fn required_json(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "required-json",
        format!("{} requires `{specifier}`, but WeChat's `require` reads no JSON", at.file),
    )
    .at(at)
    .help("write `import data from … with { type: 'json' }`, or make the file a script")
}

pub fn outside_directory(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("outside-directory", format!("{} imports `{specifier}`, which is outside the directory", at.file))
        .at(at)
        .help("WeChat uploads only the directory: let the bundler include that file")
}

const PACKAGE_CURE: &str =
    "build miniprogram_npm before vpt runs (in DevTools: Tools, Build npm), or let the bundler include it";

pub fn unknown_package(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("unknown-package", format!("nothing provides `{specifier}`")).at(at).help(PACKAGE_CURE)
}

pub fn missing_export(name: &str, module: &str, similar: Option<&str>, is_bundled: bool, at: Excerpt) -> Diagnostic {
    let cure = match is_bundled {
        true => "the two files may be from different builds: empty the directory and build again",
        false => "export it, or take the import out",
    };
    Diagnostic::error("missing-export", format!("{module} does not export `{name}`"))
        .at(at)
        .help(format!("{}{cure}", suggestion(similar)))
}

pub fn ambiguous_export(name: &str, module: &str, [first, second]: [&str; 2], at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "ambiguous-export",
        format!("`{name}` is ambiguous in {module}: `export *` finds it in both {first} and {second}"),
    )
    .at(at)
    .help(format!("export the one that you mean by name from {module}"))
}

pub fn out_of_reach(script: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "out-of-reach",
        format!("{} needs {script} at once, but runs outside the subpackage {root}", at.file),
    )
    .at(at)
    .help(format!("move {script} to the main package, or load it with import() or require.async"))
}

pub fn shared_registration(chunk: &str, entries: &[&str], at: Option<Excerpt>) -> Diagnostic {
    let shared = Diagnostic::error(
        "shared-registration",
        format!("{} both register from {chunk}", entries.join(" and ")),
    )
    .note("a chunk runs once, and WeChat takes a registration only while it loads that page or component")
    .help("keep pages and components out of the bundler's manual chunks, or have each `export default` its options");
    at.into_iter().fold(shared, Diagnostic::at)
}

pub fn registers_nothing(entry: &str) -> Diagnostic {
    Diagnostic::error("registers-nothing", format!("the page {entry} neither calls Page() nor has a default export")).help(
        "if its source has `export default`, the bundler dropped it: set `preserveEntrySignatures: 'allow-extension'`",
    )
}

pub fn wrong_module_type(file: &str, asked_for_json: bool, at: Excerpt) -> Diagnostic {
    match asked_for_json {
        true => Diagnostic::error("wrong-module-type", format!("{file} is imported as JSON, but is a script"))
            .help("leave out the `type` attribute"),
        false => Diagnostic::error("wrong-module-type", format!("{file} is JSON, but is imported as a script"))
            .help("add `with { type: 'json' }`"),
    }
    .at(at)
}

pub fn cannot_be_lazy(chunk: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("cannot-be-lazy", format!("{chunk} cannot be lazy: {reason}"))
        .help("narrow the glob of --lazy, or load the chunk with import()")
}

pub fn deferred_commonjs(script: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "deferred-commonjs",
        format!("{script} cannot be deferred: names that come from CommonJS are not known until it has run"),
    )
    .at(at)
    .help("import it plainly, and name it with --lazy")
}

pub fn watch_needs_out() -> Diagnostic {
    Diagnostic::error("watch-needs-out", "--watch needs --out")
        .help("the bundler keeps writing to DIR, so vpt must write elsewhere; open that directory in DevTools")
}

pub fn no_static_graph(chunk: &str) -> Diagnostic {
    Diagnostic::warning(
        "no-static-graph",
        format!("{chunk} is from Rspack or webpack, whose module output has no static graph"),
    )
    .note("vpt cannot see which chunks an entry needs at once, or which load together")
    .help("build with Vite, Rolldown, Rollup or esbuild")
}

pub fn stock_build(framework: &str, loss: &str, advice: &str) -> Diagnostic {
    Diagnostic::new(
        "stock-build",
        Severity::Info,
        format!("this is a build of {framework}, in which import() loads nothing later"),
    )
    .note(format!("by itself, {framework} {loss}"))
    .help(format!("to have import() load a subpackage, {advice}"))
}

pub fn import_made_string(specifier: &str, advice: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "import-made-string",
        format!("uni-app has turned the import() of `{specifier}` into a string, which loads nothing"),
    )
    .at(at)
    .help(advice)
}

pub fn instrumented() -> Diagnostic {
    Diagnostic::warning("instrumented", "this build is instrumented: it records which code runs")
        .help("it is for training and testing; do not release it")
}

pub fn unreached(scripts: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "unreached",
        format!("no entry reaches these scripts, so they are left out:\n{}", listed(scripts)),
    )
}

pub fn unknown_component(name: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error(
        "unknown-component",
        format!("`components` in vpt.config.json names `{name}`, which nothing uses"),
    )
    .help(format!("{}give a path or a tag from `usingComponents`", suggestion(similar)))
}

pub fn markup_out_of_reach(file: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("out-of-reach", format!("{} needs {file}, but lies outside the subpackage {root}", at.file))
        .at(at)
        .help(format!("move what it needs of {file} to a file of the main package"))
}

pub fn not_minified(script: &str) -> Diagnostic {
    Diagnostic::warning("not-minified", format!("{script} ships as it is written, since the minifier cannot read it"))
        .help("if its size matters, minify it yourself")
}

pub fn component_stays(route: &str, reason: &str) -> Diagnostic {
    Diagnostic::warning("component-stays", format!("the component {route} stays in the main package: {reason}"))
}

pub fn not_uploaded(file: &str) -> Diagnostic {
    Diagnostic::error("not-uploaded", format!("the app needs {file}, which would not be uploaded"))
        .help("take it out of `packOptions.ignore`, and out of any directory named node_modules")
}

pub fn vanishing(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "vanishing",
        format!("WeChat does not upload these files, so the app will not find them:\n{}", listed(files)),
    )
    .help(
        "use an extension that it uploads, in lower case, or serve them from a CDN; \
         list them in `packOptions.ignore` if the app does not need them",
    )
}

pub fn unused_sheets(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "unused-sheets",
        format!("no script or manifest claims these stylesheets, so no page gets them:\n{}", listed(files)),
    )
    .help("`@import` one from a wxss file to use it")
}

pub fn may_vanish(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "may-vanish",
        format!(
            "DevTools is reported to upload no directory named like __x__, so the app may not find these:\n{}",
            listed(files)
        ),
    )
    .help("rename the directory")
}

pub fn transpiled_again(settings: &str, crowded: Option<&str>) -> Diagnostic {
    let cause = format!("{settings} has the tools transpile the output again");
    match crowded {
        Some(package) => Diagnostic::error(
            "transpiled-again",
            format!("{cause}, which could push the package {package} over the limit"),
        ),
        None => Diagnostic::warning("transpiled-again", format!("{cause}, which makes it larger and slower")),
    }
    .help("set `es6`, `enhance` and `swc` to false there; vpt's output needs none of them")
}

pub fn exempt_by_move(script: &str, moved: &str, settings: &str) -> Diagnostic {
    let message = format!("{script} moves to {moved}, where `babelSetting.ignore` would keep it from being transpiled");
    Diagnostic::error("exempt-by-move", message)
        .help(format!("list single files there in {settings}, or name {script} in `keepInMain`"))
}

pub fn unprotectable(script: &str) -> Diagnostic {
    let message = format!("{script} needs vpt's runtime, which code protection hides from miniprogram_npm");
    Diagnostic::error("unprotectable", message)
        .help("turn `uglifyFileName` off in project.config.json, or copy the package out of miniprogram_npm")
}

pub fn unknown_name(name: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error("unknown-name", format!("no chunk, source file or npm package is named `{name}`"))
        .help(format!("{}build with source maps or a metafile, so that vpt can see inside chunks", suggestion(similar)))
}

pub fn unknown_route(route: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error("unknown-route", format!("`preload` in vpt.config.json names `{route}`, which is not a page"))
        .help(format!("{}give a route that app.json lists", suggestion(similar)))
}

pub fn not_preloaded(route: &str, modules: &[&str], reason: &str) -> Diagnostic {
    Diagnostic::warning(
        "not-preloaded",
        format!("{route} does not preload these modules, since {reason}:\n{}", listed(modules)),
    )
}
