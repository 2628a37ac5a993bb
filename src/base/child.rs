//! Work that may never end, overflow the stack or crash is done by a process of its own. That answers each line of JSON
//! with another.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::language::{self, Language};

/// Bytes that go through JSON as base64.
pub struct Blob(pub Vec<u8>);

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

pub enum Failure {
    NoStart(std::io::Error),
    /// It has crashed, or has taken too long.
    NoReply,
}

/// Processes of one kind that are waiting for a request. One is started only when all the others are busy.
#[derive(Default)]
pub struct Children(Mutex<Vec<Process>>);

impl Children {
    pub fn ask<Reply: DeserializeOwned>(
        &self,
        command: impl FnOnce() -> std::io::Result<Command>,
        request: &impl Serialize,
    ) -> Result<Reply, Failure> {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut process = waiting.map_or_else(|| Process::start(command()?), Ok).map_err(Failure::NoStart)?;
        let reply = process.ask(request).ok_or(Failure::NoReply)?;
        idle().push(process);
        Ok(reply)
    }
}

/// One of vpt's hidden commands.
pub fn own_command(name: &str) -> std::io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(name);
    Ok(command)
}

/// The child's side. It exits if one answer takes longer than `time_limit`.
pub fn serve<Request: DeserializeOwned, Reply: Serialize>(
    time_limit: Duration,
    answer: impl Fn(Request) -> Reply,
) -> anyhow::Result<()> {
    for line in std::io::stdin().lines() {
        let request = serde_json::from_str(&line?)?;
        let (finished, end) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if end.recv_timeout(time_limit) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(1);
            }
        });
        let reply = answer(request);
        drop(finished);
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}

struct Process(Child);

impl Process {
    fn start(mut command: Command) -> std::io::Result<Self> {
        command.env(language::VARIABLE, Language::current().tag());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn ask<Reply: DeserializeOwned>(&mut self, request: &impl Serialize) -> Option<Reply> {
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
