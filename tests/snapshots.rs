//! Snapshots of what `vpt place` writes and says. The JavaScript tests check behaviour; these show
//! a reviewer every change of layout or wording.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use walkdir::WalkDir;

/// The record and the runtime change often, and say nothing about the example.
const LEFT_OUT: [&str; 2] = ["vpt.lock", "vpt/runtime.js"];
const PACKAGE_LIMIT: usize = 2 * 1024 * 1024;

const SKELETON: [(&str, &str); 5] = [
    ("app.json", r#"{ "pages": ["home"] }"#),
    ("app.js", "App({ load: () => import('./lazy.js') })\n"),
    ("home.js", "Page({})\n"),
    ("home.wxml", "<view/>\n"),
    ("lazy.js", "export const v = 1\n"),
];

/// Paths are relative to `cwd`, so that no message holds a temporary directory's name.
fn vpt(cwd: &Path, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_vpt"))
        .args(args)
        .current_dir(cwd)
        .envs([("NO_COLOR", "1"), ("VPT_LANG", "en")])
        .output()
        .unwrap()
}

/// Places `SKELETON` with `files` on top, and returns the refusal.
fn refusal(files: &[(&str, &str)], flags: &[&str]) -> String {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in SKELETON.iter().chain(files) {
        let path = root.path().join("dist").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = vpt(root.path(), &[&["place", "dist"], flags].concat());
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{message}");
    message.replace(std::path::MAIN_SEPARATOR, "/")
}

fn padding(bytes: usize) -> String {
    format!("export const padding = String('{}')\n", "x".repeat(bytes))
}

/// A startup chain that ends in `last`.
fn chain(last: &str) -> [(&str, &str); 3] {
    [("app.js", "import './via.js'\nApp({})\n"), ("via.js", "import './last.js'\n"), ("last.js", last)]
}

#[test]
fn example_output() {
    let root = tempfile::tempdir().unwrap();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/example");
    let output = vpt(root.path(), &["place", example, "--out", "out"]);
    assert!(output.status.success(), "{output:?}");

    let out = root.path().join("out");
    let mut listing = String::new();
    for entry in WalkDir::new(&out).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&out).unwrap().to_str().unwrap();
        let name = name.replace('\\', "/");
        if path.is_file() && !LEFT_OUT.contains(&name.as_str()) {
            let text = fs::read_to_string(&path).unwrap();
            listing += &format!("==> {name}\n{}\n\n", text.trim_end());
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn await_in_startup_code() {
    let message = refusal(&chain("export const config = await load()\n"), &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn main_over_the_limit() {
    let (last, home) = (padding(PACKAGE_LIMIT * 2 / 3), padding(PACKAGE_LIMIT / 2) + "Page({})\n");
    let message = refusal(&[&chain(&last)[..], &[("home.js", &home)]].concat(), &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn lazy_chunk_over_the_limit() {
    let message = refusal(&[("lazy.js", &padding(PACKAGE_LIMIT))], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn missing_chunk() {
    let message = refusal(&[("lazy.js", "import './gone.js'\n")], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn missing_export() {
    let lazy = "import { colour } from './dep.js'\n";
    let dep = "export const color = 1\n";
    let message = refusal(&[("lazy.js", lazy), ("dep.js", dep)], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn ambiguous_export() {
    let files = [
        ("lazy.js", "import { v } from './all.js'\n"),
        ("all.js", "export * from './a.js'\nexport * from './b.js'\n"),
        ("a.js", "export const v = 1\n"),
        ("b.js", "export const v = 2\n"),
    ];
    let message = refusal(&files, &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn duplicate_export() {
    let message = refusal(&[("lazy.js", "let a, b\nexport { a, b as a }\n")], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn missing_entry_script() {
    let message = refusal(&[("app.json", r#"{ "pages": ["home", "cart"] }"#)], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn import_from_outside() {
    let message = refusal(&[("lazy.js", "import '../outside.js'\n")], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn syntax_error_on_a_minified_line() {
    let filler = "f(1);".repeat(2000);
    let lazy = format!("export{{}};{filler}let a=;{filler}");
    let message = refusal(&[("lazy.js", &lazy)], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn malformed_app_json() {
    let message = refusal(&[("app.json", "{\n  \"pages\": [\n}\n")], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn deep_nesting() {
    let (open, close) = ("(".repeat(500_000), ")".repeat(500_000));
    let lazy = format!("export const v = {open}1{close}");
    let message = refusal(&[("lazy.js", &lazy)], &[]);
    insta::assert_snapshot!(message);
}

#[test]
fn out_inside_the_input() {
    let message = refusal(&[("lib/a.js", "")], &["--out", "dist/lib"]);
    insta::assert_snapshot!(message);
}

#[test]
fn out_holds_a_strangers_file() {
    let message = refusal(&[("../out/app.js", "// mine\n")], &["--out", "out"]);
    insta::assert_snapshot!(message);
}
