//! Messages about the module graph and its placing.

use super::{Diagnostic, Excerpt, Severity, listed};

fn suggestion(similar: Option<&str>) -> String {
    similar.map(|name| tr!("did you mean `{name}`? If not, ", name)).unwrap_or_default()
}

pub fn missing_script(specifier: &str, similar: Option<&str>, is_bundled: bool, at: Excerpt) -> Diagnostic {
    let cure = match is_bundled {
        true => tr!("run the bundler again, so that it writes the whole build"),
        false => tr!("correct the path, and see that `packOptions.ignore` does not name the file"),
    };
    Diagnostic::error(
        "missing-script",
        tr!("{file} imports `{specifier}`, which is not a script in the directory", file = at.file, specifier),
    )
    .at(at)
    .help(suggestion(similar) + &cure)
}

pub fn required_json(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "required-json",
        tr!("{file} requires `{specifier}`, but WeChat's `require` reads no JSON", file = at.file, specifier),
    )
    .at(at)
    .help(tr!("write `import data from … with { type: 'json' }`, or make the file a script"))
}

pub fn outside_directory(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "outside-directory",
        tr!("{file} imports `{specifier}`, which is outside the directory", file = at.file, specifier),
    )
    .at(at)
    .help(tr!("WeChat uploads only the directory: let the bundler include that file"))
}

fn package_cure() -> String {
    tr!("build miniprogram_npm before vpt runs (in DevTools: Tools, Build npm), or let the bundler include it")
}

pub fn unknown_package(specifier: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("unknown-package", tr!("nothing provides `{specifier}`", specifier)).at(at).help(package_cure())
}

pub fn missing_export(name: &str, module: &str, similar: Option<&str>, is_bundled: bool, at: Excerpt) -> Diagnostic {
    let cure = match is_bundled {
        true => tr!("the two files may be from different builds: empty the directory and build again"),
        false => tr!("export it, or take the import out"),
    };
    Diagnostic::error("missing-export", tr!("{module} does not export `{name}`", module, name))
        .at(at)
        .help(suggestion(similar) + &cure)
}

pub fn ambiguous_export(name: &str, module: &str, [first, second]: [&str; 2], at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "ambiguous-export",
        tr!(
            "`{name}` is ambiguous in {module}: `export *` finds it in both {first} and {second}",
            name,
            module,
            first,
            second
        ),
    )
    .at(at)
    .help(tr!("export the one that you mean by name from {module}", module))
}

pub fn out_of_reach(script: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "out-of-reach",
        tr!("{file} needs {script} at once, but runs outside the subpackage {root}", file = at.file, script, root),
    )
    .at(at)
    .help(tr!("move {script} to the main package, or load it with import() or require.async", script))
}

pub fn shared_registration(chunk: &str, entries: &[&str], at: Option<Excerpt>) -> Diagnostic {
    let shared = Diagnostic::error(
        "shared-registration",
        tr!("{entries} both register from {chunk}", entries = entries.join(&tr!(" and ")), chunk),
    )
    .note(tr!("a chunk runs once, and WeChat takes a registration only while it loads that page or component"))
    .help(tr!(
        "keep pages and components out of the bundler's manual chunks, or have each `export default` its options"
    ));
    at.into_iter().fold(shared, Diagnostic::at)
}

pub fn registers_nothing(entry: &str) -> Diagnostic {
    Diagnostic::error("registers-nothing", tr!("the page {entry} neither calls Page() nor has a default export", entry)).help(
        tr!("if its source has `export default`, the bundler dropped it: set `preserveEntrySignatures: 'allow-extension'`"),
    )
}

pub fn wrong_module_type(file: &str, asked_for_json: bool, at: Excerpt) -> Diagnostic {
    match asked_for_json {
        true => Diagnostic::error("wrong-module-type", tr!("{file} is imported as JSON, but is a script", file))
            .help(tr!("leave out the `type` attribute")),
        false => Diagnostic::error("wrong-module-type", tr!("{file} is JSON, but is imported as a script", file))
            .help(tr!("add `with { type: 'json' }`")),
    }
    .at(at)
}

pub fn cannot_be_lazy(chunk: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("cannot-be-lazy", tr!("{chunk} cannot be lazy: {reason}", chunk, reason))
        .help(tr!("narrow the glob of --lazy, or load the chunk with import()"))
}

pub fn deferred_commonjs(script: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "deferred-commonjs",
        tr!("{script} cannot be deferred: names that come from CommonJS are not known until it has run", script),
    )
    .at(at)
    .help(tr!("import it plainly, and name it with --lazy"))
}

pub fn watch_needs_out() -> Diagnostic {
    Diagnostic::error("watch-needs-out", tr!("--watch needs --out"))
        .help(tr!("the bundler keeps writing to DIR, so vpt must write elsewhere; open that directory in DevTools"))
}

pub fn no_static_graph(chunk: &str) -> Diagnostic {
    Diagnostic::warning(
        "no-static-graph",
        tr!("{chunk} is from Rspack or webpack, whose module output has no static graph", chunk),
    )
    .note(tr!("vpt cannot see which chunks an entry needs at once, or which load together"))
    .help(tr!("build with Vite, Rolldown, Rollup or esbuild"))
}

pub fn stock_build(framework: &str, loss: &str, advice: &str) -> Diagnostic {
    Diagnostic::new(
        "stock-build",
        Severity::Info,
        tr!("this is a build of {framework}, in which import() loads nothing later", framework),
    )
    .note(tr!("by itself, {framework} {loss}", framework, loss))
    .help(tr!("to have import() load a subpackage, {advice}", advice))
}

pub fn import_made_string(specifier: &str, advice: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "import-made-string",
        tr!("uni-app has turned the import() of `{specifier}` into a string, which loads nothing", specifier),
    )
    .at(at)
    .help(advice)
}

pub fn instrumented() -> Diagnostic {
    Diagnostic::warning("instrumented", tr!("this build is instrumented: it records which code runs"))
        .help(tr!("it is for training and testing; do not release it"))
}

pub fn unreached(scripts: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "unreached",
        tr!("no entry reaches these scripts, so they are left out:\n{list}", list = listed(scripts)),
    )
}

pub fn unknown_component(name: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error(
        "unknown-component",
        tr!("`components` in vpt.config.json names `{name}`, which nothing uses", name),
    )
    .help(tr!("{suggestion}give a path or a tag from `usingComponents`", suggestion = suggestion(similar)))
}

pub fn markup_out_of_reach(file: &str, root: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(
        "out-of-reach",
        tr!("{user} needs {file}, but lies outside the subpackage {root}", user = at.file, file, root),
    )
    .at(at)
    .help(tr!("move what it needs of {file} to a file of the main package", file))
}

pub fn not_minified(script: &str) -> Diagnostic {
    Diagnostic::warning(
        "not-minified",
        tr!("{script} ships as it is written, since the minifier cannot read it", script),
    )
    .help(tr!("if its size matters, minify it yourself"))
}

pub fn component_stays(route: &str, reason: &str) -> Diagnostic {
    Diagnostic::warning(
        "component-stays",
        tr!("the component {route} stays in the main package: {reason}", route, reason),
    )
}

pub fn not_uploaded(file: &str) -> Diagnostic {
    Diagnostic::error("not-uploaded", tr!("the app needs {file}, which would not be uploaded", file))
        .help(tr!("take it out of `packOptions.ignore`, and out of any directory named node_modules"))
}

pub fn vanishing(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "vanishing",
        tr!("WeChat does not upload these files, so the app will not find them:\n{list}", list = listed(files)),
    )
    .help(tr!("use an extension that it uploads, in lower case, or serve them from a CDN; \
         list them in `packOptions.ignore` if the app does not need them"))
}

pub fn unused_sheets(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "unused-sheets",
        tr!("no script or manifest claims these stylesheets, so no page gets them:\n{list}", list = listed(files)),
    )
    .help(tr!("`@import` one from a wxss file to use it"))
}

pub fn may_vanish(files: &[&str]) -> Diagnostic {
    Diagnostic::warning(
        "may-vanish",
        tr!(
            "DevTools is reported to upload no directory named like __x__, so the app may not find these:\n{list}",
            list = listed(files)
        ),
    )
    .help(tr!("rename the directory"))
}

pub fn transpiled_again(settings: &str, crowded: Option<&str>) -> Diagnostic {
    let cause = tr!("{settings} has the tools transpile the output again", settings);
    match crowded {
        Some(package) => Diagnostic::error(
            "transpiled-again",
            tr!("{cause}, which could push the package {package} over the limit", cause, package),
        ),
        None => Diagnostic::warning("transpiled-again", tr!("{cause}, which makes it larger and slower", cause)),
    }
    .help(tr!("set `es6`, `enhance` and `swc` to false there; vpt's output needs none of them"))
}

pub fn exempt_by_move(script: &str, moved: &str, settings: &str) -> Diagnostic {
    let message = tr!(
        "{script} moves to {moved}, where `babelSetting.ignore` would keep it from being transpiled",
        script,
        moved
    );
    Diagnostic::error("exempt-by-move", message).help(tr!(
        "list single files there in {settings}, or name {script} in `keepInMain`",
        settings,
        script
    ))
}

pub fn unprotectable(script: &str) -> Diagnostic {
    let message = tr!("{script} needs vpt's runtime, which code protection hides from miniprogram_npm", script);
    Diagnostic::error("unprotectable", message)
        .help(tr!("turn `uglifyFileName` off in project.config.json, or copy the package out of miniprogram_npm"))
}

pub fn unknown_name(name: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error("unknown-name", tr!("no chunk, source file or npm package is named `{name}`", name)).help(tr!(
        "{suggestion}build with source maps or a metafile, so that vpt can see inside chunks",
        suggestion = suggestion(similar)
    ))
}

pub fn unknown_route(route: &str, similar: Option<&str>) -> Diagnostic {
    Diagnostic::error("unknown-route", tr!("`preload` in vpt.config.json names `{route}`, which is not a page", route))
        .help(tr!("{suggestion}give a route that app.json lists", suggestion = suggestion(similar)))
}

pub fn not_preloaded(route: &str, modules: &[&str], reason: &str) -> Diagnostic {
    Diagnostic::warning(
        "not-preloaded",
        tr!("{route} does not preload these modules, since {reason}:\n{list}", route, reason, list = listed(modules)),
    )
}
