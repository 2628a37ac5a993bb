//! The compilers of Sass and Less. Both languages are programs, which may never end, so each compiler is a child process.

use std::collections::BTreeMap;
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::child::{Blob, Children, Failure, own_command};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub entry: String,
    /// All that `entry` may read, by their paths from the app's root.
    pub files: BTreeMap<String, Blob>,
    /// Those of Less's `globalVars`.
    pub variables: Value,
}

/// The CSS, or why there is none.
pub type Reply = Result<String, String>;

impl Request {
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.to_owned(), Blob(bytes.to_vec()));
    }
}

#[derive(Default)]
pub struct Preprocessors {
    sass: Children,
    less: Children,
}

impl Preprocessors {
    pub fn compile(&self, request: &Request) -> Reply {
        let reply = if request.entry.ends_with(".less") {
            let command = less_command()?;
            self.less.ask(|| Ok(command), request)
        } else {
            self.sass.ask(|| own_command("sass"), request)
        };
        reply.map_err(|failure| match failure {
            Failure::NoStart(cause) => tr!("its compiler does not start: {cause}", cause),
            Failure::NoReply => tr!("its compiler has crashed, or has taken too long"),
        })?
    }
}

/// The npm package sets these variables.
fn less_command() -> Result<Command, String> {
    let missing = tr!("vpt can compile Less only as an npm package, with its optional dependency `less` installed");
    let (node, script) = std::env::var_os("VPT_NODE").zip(std::env::var_os("VPT_LESS")).ok_or(missing)?;
    let mut command = Command::new(node);
    command.arg(script);
    Ok(command)
}
