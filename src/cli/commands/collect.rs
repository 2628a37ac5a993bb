//! `vpt hotcode collect`.

use std::path::Path;

use anyhow::Result;

use crate::base::diagnostic::{Diagnostic, files, hotcode};
use crate::base::wording::grouped;
use crate::cli::hotcode_args::CollectArgs;
use crate::cli::hotcode_step::read_profile;
use crate::cli::inputs::Original;
use crate::passes::hotcode::build::Build;
use crate::passes::hotcode::lines::{self, Log};
use crate::passes::hotcode::listen::Listener;
use crate::passes::hotcode::profile::Profile;
use crate::passes::hotcode::split::matching::record_misses;
use crate::report;
use crate::store;

pub fn run(args: &CollectArgs) -> Result<()> {
    let standard_input = (args.logs.is_empty() && args.listen.is_none()).then_some(Path::new("-"));
    let logs: Vec<_> =
        args.logs.iter().map(|log| log.as_path()).chain(standard_input).map(read_log).collect::<Result<_>>()?;
    let original = args.build.as_deref().map(Original::open).transpose()?;
    let build = original.as_ref().map(Original::build);
    if !logs.is_empty() {
        merge(args, build.as_ref(), logs)?;
    }
    let Some(address) = &args.listen else { return Ok(()) };
    // A profile that cannot be read is better found out now than after an hour of testing.
    existing(&args.profile)?;
    let listener = Listener::bind(address)?;
    report::print(&tr!(
        "Listening on {url}. The profile is saved after each post; stop with Ctrl+C.\n",
        url = listener.url()
    ))?;
    listener.serve(|post| merge(args, build.as_ref(), vec![parse_log(&tr!("the post"), post)?]));
    Ok(())
}

fn read_log(path: &Path) -> Result<Log> {
    let (name, file) = match path.to_str() {
        Some("-") => {
            (tr!("standard input"), store::read_stream(std::io::stdin(), 0, Path::new(&tr!("standard input")))?)
        }
        _ => (path.display().to_string(), store::read_file(path)?),
    };
    // The records are ASCII, so it does not matter what a console in another encoding has put around them.
    parse_log(&name, &encoding_rs::UTF_8.decode(file.bytes()).0)
}

fn parse_log(name: &str, text: &str) -> Result<Log> {
    let log = lines::read(name, text)?;
    if log.reports.is_empty() && log.misses.is_empty() { Err(hotcode::no_records(name).into()) } else { Ok(log) }
}

fn existing(profile: &Path) -> Result<Profile> {
    if profile.try_exists().map_err(|cause| files::cannot_read(profile, &cause))? {
        read_profile(profile)
    } else {
        Ok(Profile::default())
    }
}

fn merge(args: &CollectArgs, build: Option<&Build<'_>>, logs: Vec<Log>) -> Result<()> {
    let _lock = store::lock_for_update(&args.profile)?;
    let mut profile = existing(&args.profile)?;
    let (before, _) = profile.totals();
    for log in logs {
        log.warnings.iter().for_each(Diagnostic::print);
        log.reports.into_iter().try_for_each(|(key, coverage)| profile.merge(key, coverage))?;
        record_misses(&mut profile, &log.misses, build)?;
    }
    store::write_file(&args.profile, profile.to_text().as_bytes())?;

    let (ran, all) = profile.totals();
    let percent = 100 * ran / all.max(1);
    let [ran, all, new, chunks] = [ran, all, ran - before, profile.chunks.len()].map(|count| grouped(count as u64));
    report::print(&tr!(
        "{ran} of {all} blocks have run ({percent}), {new} of them new. Chunks: {chunks}\n",
        ran,
        all,
        percent = format!("{percent}%"),
        new,
        chunks
    ))
}
