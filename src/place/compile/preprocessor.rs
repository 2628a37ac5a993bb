//! The compilers of Sass and Less. Both languages are programs, which may never end or overflow the stack, so each
//! compiler is a process of its own. It answers each line of JSON with another.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub entry: String,
    /// All that `entry` may read, in base64, by their paths from the app's root.
    pub files: BTreeMap<String, String>,
    /// Those of Less's `globalVars`.
    pub variables: Value,
}

/// The CSS, or why there is none.
pub type Reply = Result<String, String>;

impl Request {
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.to_owned(), BASE64_STANDARD.encode(bytes));
    }

    pub fn decoded_files(self) -> anyhow::Result<BTreeMap<String, Vec<u8>>> {
        self.files.into_iter().map(|(name, text)| Ok((name, BASE64_STANDARD.decode(text)?))).collect()
    }
}

/// The processes that are waiting for a request. One is started only when all the others are busy.
#[derive(Default)]
pub struct Preprocessors {
    sass: Mutex<Vec<Process>>,
    less: Mutex<Vec<Process>>,
}

impl Preprocessors {
    pub fn compile(&self, request: &Request) -> Reply {
        let is_less = request.entry.ends_with(".less");
        let idle = || if is_less { &self.less } else { &self.sass }.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut process = match waiting {
            Some(process) => process,
            None => Process::start(if is_less { less_command() } else { sass_command() }?)?,
        };
        let reply = process.ask(request).ok_or("its compiler has crashed, or has taken too long")?;
        idle().push(process);
        reply
    }
}

fn sass_command() -> Result<Command, String> {
    let mut command = Command::new(std::env::current_exe().map_err(|cause| cause.to_string())?);
    command.arg("sass");
    Ok(command)
}

/// The npm package sets these variables.
fn less_command() -> Result<Command, String> {
    let missing = "vpt can compile Less only as an npm package, with its optional dependency `less` installed";
    let (node, script) = std::env::var_os("VPT_NODE").zip(std::env::var_os("VPT_LESS")).ok_or(missing)?;
    let mut command = Command::new(node);
    command.arg(script);
    Ok(command)
}

struct Process(Child);

impl Process {
    fn start(mut command: Command) -> Result<Self, String> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        child.map(Self).map_err(|cause| format!("its compiler does not start: {cause}"))
    }

    fn ask(&mut self, request: &Request) -> Option<Reply> {
        let line = serde_json::to_string(request).ok()? + "\n";
        self.0.stdin.as_mut()?.write_all(line.as_bytes()).ok()?;
        let mut reply = String::new();
        BufReader::new(self.0.stdout.as_mut()?).read_line(&mut reply).ok()?;
        serde_json::from_str(&reply).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
