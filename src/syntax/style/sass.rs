//! Compiles Sass, from files that are held in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use grass_compiler::sass_value::{ArgumentResult, SassNumber, Value};
use grass_compiler::{Builtin, ErrorKind, Fs, InputSyntax, Options, Visitor};

use crate::base::path;

/// By their paths from the app's root.
#[derive(Debug)]
struct Files<'a>(&'a BTreeMap<String, Vec<u8>>);

/// The CSS for the file `entry` of `files`, or why there is none.
pub fn compile(entry: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<String, String> {
    let files = Files(files);
    // The tools read even a `.sass` file as SCSS, unless it is imported.
    let options = Options::default().fs(&files).load_path("/").input_syntax(InputSyntax::Scss).quiet(true);
    let options = options.add_custom_fn("random", Builtin::new(longest_random));
    grass_compiler::from_path(format!("/{entry}"), &options).map_err(|error| match error.kind() {
        ErrorKind::ParseError { message, loc, .. } => {
            format!("{}:{}: {message}", name_of(loc.file.name().as_ref()), loc.begin.line + 1)
        }
        _ => tr!("it imports a file that is not text"),
    })
}

/// The count must be the same in every run.
fn longest_random(mut arguments: ArgumentResult, _: &mut Visitor<'_>) -> grass_compiler::Result<Value> {
    Ok(arguments.default_arg(0, "limit", Value::Dimension(SassNumber::new_unitless(0.123_456_789_1))))
}

fn name_of(file: &Path) -> String {
    path::join_url("", &file.to_string_lossy().replace('\\', "/"))
}

impl Fs for Files<'_> {
    fn is_dir(&self, dir: &Path) -> bool {
        let dir = name_of(dir);
        self.0.keys().any(|name| path::is_inside(name, &dir))
    }

    fn is_file(&self, file: &Path) -> bool {
        self.0.contains_key(&name_of(file))
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&name_of(file)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn canonicalize(&self, file: &Path) -> io::Result<PathBuf> {
        Ok(format!("/{}", name_of(file)).into())
    }
}
