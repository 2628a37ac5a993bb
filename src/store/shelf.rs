//! The cache of shrunk files, which all of a user's projects share. A fault here costs only time, so none is reported.

use std::fs;
use std::path::PathBuf;
use std::sync::Once;
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

use crate::base::memo::key_of;
use crate::codec::Shelf;

const DAY: Duration = Duration::from_hours(24);

/// An entry that has not been read for this long is deleted.
const LIFETIME: Duration = Duration::from_hours(30 * 24);

pub struct DiskShelf {
    dir: Option<PathBuf>,
    is_prepared: Once,
}

impl Default for DiskShelf {
    fn default() -> Self {
        let chosen = std::env::var_os("VPT_CACHE_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("vpt")));
        Self { dir: root.map(|root| root.join("shrunk")), is_prepared: Once::new() }
    }
}

impl DiskShelf {
    fn path(&self, key: u128) -> Option<PathBuf> {
        Some(self.dir.as_ref()?.join(format!("{key:032x}")))
    }

    /// Makes the directory, for its owner alone, and clears it of old entries.
    fn prepare(&self) -> Option<()> {
        let dir = self.dir.as_ref()?;
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(dir).ok()?;
        for entry in fs::read_dir(dir).ok()?.flatten() {
            let is_entry =
                entry.file_name().as_encoded_bytes().get(..32).is_some_and(|key| key.iter().all(u8::is_ascii_hexdigit));
            if is_entry && entry.metadata().is_ok_and(|about| age(&about) > LIFETIME) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Some(())
    }
}

fn age(about: &fs::Metadata) -> Duration {
    about.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// It covers the key too, so an entry under a wrong name is damaged.
fn checksum(key: u128, bytes: &[u8]) -> [u8; 16] {
    key_of((key, bytes)).to_le_bytes()
}

impl Shelf for DiskShelf {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let entry = fs::read(&path).ok()?;
        let (sum, bytes) = entry.split_first_chunk()?;
        if fs::metadata(&path).is_ok_and(|about| age(&about) > DAY) {
            let _ = fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        (*sum == checksum(key, bytes)).then(|| bytes.to_vec())
    }

    /// A reader that meets half an entry finds its checksum wrong.
    fn put(&self, key: u128, bytes: &[u8]) {
        self.is_prepared.call_once(|| _ = self.prepare());
        if let Some(path) = self.path(key) {
            let _ = fs::write(path, [&checksum(key, bytes), bytes].concat());
        }
    }
}
