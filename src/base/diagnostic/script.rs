//! Messages about the text of a script.

use super::{Diagnostic, Excerpt, grouped};

pub fn syntax_error(reason: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("syntax-error", tr!("syntax error in {file}: {reason}", file = at.file, reason))
        .at(at)
        .help(tr!("fix the source, and make sure that the bundler writes plain JavaScript"))
}

pub fn too_deep(brackets: usize, chain: u32, else_ifs: u32, at: Excerpt) -> Diagnostic {
    let [brackets, chain, else_ifs] = [brackets as u64, chain.into(), else_ifs.into()].map(grouped);
    Diagnostic::error("too-deep", tr!("{file} nests too deeply", file = at.file))
        .at(at)
        .note(tr!(
            "the limits are {brackets} open brackets, {chain} tokens in one chain of operators, \
         and {else_ifs} `else if`s in a row",
            brackets,
            chain,
            else_ifs
        ))
        .help(tr!("break up the expression; deep data fits in a string for JSON.parse"))
}

pub fn bad_source_map(file: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad-source-map", tr!("the source map {file} cannot be read: {cause}", file, cause))
        .help(tr!("build again, or delete the map"))
}

pub fn cannot_lower(cause: &anyhow::Error, at: Excerpt) -> Diagnostic {
    Diagnostic::error("cannot-lower", tr!("cannot rewrite this for an older JavaScript: {cause}", cause))
        .at(at)
        .help(tr!("set the bundler's target to es2018, so that it rewrites this itself"))
}

pub fn needs_transpiler(syntax: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("needs-transpiler", tr!("{file} has {syntax}, which only DevTools' transpiler takes", file = at.file, syntax))
        .at(at)
        .help(tr!("set `es6` in project.config.json and keep the script out of `babelSetting.ignore`, or let your bundler compile it"))
}

pub fn source_phase(at: Excerpt) -> Diagnostic {
    Diagnostic::error("source-phase", tr!("source phase imports are not supported"))
        .at(at)
        .help(tr!("load WebAssembly with WXWebAssembly.instantiate"))
}

pub fn unknown_attribute(at: Excerpt) -> Diagnostic {
    Diagnostic::error("unknown-attribute", tr!("unknown import attribute in {file}", file = at.file))
        .at(at)
        .help(tr!("the only attribute is `with { type: 'json' }`"))
}

pub fn type_syntax_error(reason: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("type-syntax-error", tr!("syntax error in {file}: {reason}", file = at.file, reason))
        .at(at)
        .help(tr!("fix the source"))
}

pub fn unreadable_wxs(cause: &anyhow::Error, at: Excerpt) -> Diagnostic {
    Diagnostic::error("unreadable-wxs", tr!("syntax error in the wxs of {file}: {cause}", file = at.file, cause))
        .at(at)
        .help(tr!("fix the source"))
}
