//! Has each job done once: in this run, and in all that share its cache on disk.

use std::sync::{Arc, OnceLock};

use super::{Job, MOST_BYTES};
use crate::base::child::{Blob, Children, own_command};
use crate::base::file::File;
use crate::base::memo::{self, Memo};

/// To be raised whenever a job would give other bytes than before, as after an update of a codec.
const REVISION: u32 = 1;

/// Where results outlast the run. It may lose any.
pub trait Shelf: Send + Sync {
    fn get(&self, key: u128) -> Option<Vec<u8>>;
    fn put(&self, key: u128, bytes: &[u8]);
}

pub struct Codecs {
    children: Children,
    shelf: Box<dyn Shelf>,
    /// A thread that wants what another is making waits for that.
    results: Memo<Arc<OnceLock<Option<File>>>>,
}

impl Codecs {
    pub fn new(shelf: Box<dyn Shelf>) -> Self {
        Self { children: Children::default(), shelf, results: Memo::remembering() }
    }

    /// `None` if the job cannot be done, or has crashed.
    pub fn run(&self, job: &Job, bytes: &[u8]) -> Option<File> {
        if bytes.len() > MOST_BYTES {
            return None;
        }
        let key = memo::key_of((env!("CARGO_PKG_VERSION"), REVISION, job, bytes));
        let make = || {
            let result = self.shelf.get(key).or_else(|| self.ask(key, job, bytes))?;
            (!result.is_empty()).then(|| File::new(result))
        };
        self.results.get(key, Arc::default).get_or_init(make).clone()
    }

    /// Likewise, and also if the result is no smaller.
    pub fn shrink(&self, job: &Job, bytes: &[u8]) -> Option<File> {
        self.run(job, bytes).filter(|result| result.bytes().len() < bytes.len())
    }

    /// No bytes stand for no result. A crash is not kept, since a lack of memory may have caused it.
    fn ask(&self, key: u128, job: &Job, bytes: &[u8]) -> Option<Vec<u8>> {
        let reply: Option<Blob> = self.children.ask(|| own_command("codec"), &(job, Blob(bytes.to_vec()))).ok()?;
        let result = reply.map(|Blob(result)| result).unwrap_or_default();
        self.shelf.put(key, &result);
        Some(result)
    }

    pub fn sweep(&mut self, failed: bool) {
        self.results.sweep(failed);
    }
}
