//! `vpt sass` and `vpt codec`: the processes in which `vpt place` has Sass compiled and files shrunk.

use std::time::Duration;

use anyhow::Result;

use crate::base::child::{Blob, serve};
use crate::codec::Job;
use crate::place::preprocessor::{Reply, Request};
use crate::syntax::style::sass;

/// For one sheet. The largest style kits take less than a second.
const SASS_TIME: Duration = Duration::from_secs(10);

/// For one file. The lossy search in a photograph of the largest size takes about a minute.
const CODEC_TIME: Duration = Duration::from_secs(300);

pub fn sass() -> Result<()> {
    serve(SASS_TIME, |Request { entry, files, .. }| -> Reply {
        sass::compile(&entry, &files.into_iter().map(|(name, Blob(bytes))| (name, bytes)).collect())
    })
}

pub fn codec() -> Result<()> {
    serve(CODEC_TIME, |(job, Blob(bytes)): (Job, Blob)| job.run(&bytes).map(Blob))
}
