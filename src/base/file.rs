//! A file's content, held in memory.

use std::borrow::Cow;
use std::sync::Arc;

use super::diagnostic::{Diagnostic, Excerpt, files};
use super::span::Span;

#[derive(Clone)]
pub struct File {
    /// Text if it is UTF-8, which is checked once.
    content: Arc<Result<String, Vec<u8>>>,
    pub hash: u64,
    pub age: Age,
    pub access: Access,
    /// Whether it only takes the place of an original that is gone. It can be explained, but must not be written.
    pub is_stand_in: bool,
}

/// What is kept of a file's permissions.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub is_executable: bool,
    /// The bits of its mode for the group and for others, if those may not read it.
    pub withheld: u32,
}

/// When a file was written, as seen from vpt's last run in its directory. The newest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    /// Since then, or there was no such run.
    New,
    /// Before it, and the run left the file as it was.
    Kept,
    /// Before it, and the file has been recovered from the run's record.
    Restored,
    /// Restored, and from a build that a later one has replaced.
    Stale,
}

impl File {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
        let content = String::from_utf8(bytes).map_err(std::string::FromUtf8Error::into_bytes);
        Self { hash, content: Arc::new(content), age: Age::New, access: Access::default(), is_stand_in: false }
    }

    /// The hash, as vpt's records have it.
    pub fn digest(&self) -> String {
        format!("{:016x}", self.hash)
    }

    /// The text of a file that users write for vpt, which editors and shells on Windows also save as UTF-16.
    pub fn decoded(&self, name: &str) -> Result<Cow<'_, str>, Diagnostic> {
        match encoding_rs::UTF_8.decode(self.bytes()) {
            (text, _, false) => Ok(text),
            _ => self.text(name).map(Into::into),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.as_ref().as_ref().map_or_else(|bytes| &bytes[..], |text| text.as_bytes())
    }

    pub fn size(&self) -> u64 {
        self.bytes().len() as u64
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.bytes(), text.as_bytes()).is_some()
    }

    /// The text without its byte order mark. `name` is for the message.
    pub fn text(&self, name: &str) -> Result<&str, Diagnostic> {
        let text = self.content.as_ref().as_ref().map_err(|bytes| {
            let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            files::not_utf8(name, Excerpt::new(name, before, Span::at(before.len() as u32)))
        })?;
        Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
    }
}
