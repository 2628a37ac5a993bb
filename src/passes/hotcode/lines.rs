//! The console lines that an app prints, and reading them back from whatever a console made of them.
//!
//! ```text
//! vpt-hotcode:1:ID:HASH:RUN:CHECKSUM:PART/PARTS:TEXT;    the parts join to COUNT.BITS.FINGERPRINTS.SPACING
//! vpt-hotcode:1:ID:HASH:miss:BLOCK;                      from a split build
//! ```
//!
//! Each report holds all that its chunk has run so far, so only the last of a run has to be whole.

use std::sync::LazyLock;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;

use super::profile::{ChunkKey, Coverage};
use crate::base::diagnostic::{Diagnostic, Excerpt, hotcode};
use crate::base::span::Span;

const PREFIX: &str = "vpt-hotcode";

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?-u)^:1:([\w./~-]+):([0-9a-f]{16}):(?:miss:(\d{1,9});|([\w-]+):(?:(\d{7}):(\d{1,6})/(\d{1,6}):([\w.-]*);)?)";
    Regex::new(pattern).expect("the pattern is a constant")
});

/// What names a chunk in a line. `~` stands for `%`, which a console would take for a format.
pub fn subject(ChunkKey { id, hash }: &ChunkKey) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'/').remove(b'-').remove(b'_');
    format!("{}:{hash}", utf8_percent_encode(id, ESCAPED).to_string().replace('%', "~"))
}

#[derive(Default)]
pub struct Log {
    pub reports: Vec<(ChunkKey, Coverage)>,
    pub misses: Vec<(ChunkKey, usize)>,
    pub warnings: Vec<Diagnostic>,
}

/// The parts of one report that have been seen, by number.
#[derive(Default)]
struct Parts<'a> {
    checksum: &'a str,
    count: usize,
    texts: std::collections::BTreeMap<usize, &'a str>,
    /// The last line, until the report is whole.
    unfinished: Option<Span>,
}

/// Fails if a report is damaged and no later one makes up for it: its blocks would be taken for cold.
pub fn read(name: &str, text: &str) -> Result<Log, Diagnostic> {
    let mut log = Log::default();
    let mut runs: IndexMap<(ChunkKey, &str), Parts<'_>> = IndexMap::new();
    let mut superseded = Vec::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), PREFIX) {
        let span = Span::new(start as u32, (start + PREFIX.len()) as u32);
        let rest = &text[start + PREFIX.len()..];
        let Some(fields) = LINE.captures(rest) else {
            // Otherwise it is only a mention, such as a file's name.
            if rest.is_empty()
                || rest.starts_with(['\r', '\n', '…'])
                || (rest.starts_with(':') && !rest.starts_with(": "))
            {
                return Err(hotcode::cut_line(Excerpt::new(name, text, span)));
            }
            continue;
        };
        let field = |index| fields.get(index).map_or("", |field| field.as_str());
        let number = |index| field(index).parse().unwrap_or(0);
        let key = ChunkKey {
            id: percent_decode_str(&field(1).replace('~', "%")).decode_utf8_lossy().into_owned(),
            hash: field(2).to_owned(),
        };
        if fields.get(3).is_some() {
            log.misses.push((key, number(3)));
            continue;
        }
        let parts = runs.entry((key.clone(), field(4))).or_default();
        if fields.get(5).is_none() {
            parts.unfinished = Some(span);
            continue;
        } else if parts.checksum != field(5) {
            superseded.extend(parts.unfinished);
            *parts = Parts { checksum: field(5), count: number(7), ..Parts::default() };
        } else if parts.texts.get(&number(6)) == Some(&field(8)) {
            continue;
        }
        parts.texts.insert(number(6), field(8));
        let coverage = parts.coverage();
        parts.unfinished = coverage.is_none().then_some(span);
        log.reports.extend(coverage.map(|coverage| (key, coverage)));
    }
    if let Some(span) = runs.values().find_map(|parts| parts.unfinished) {
        return Err(hotcode::cut_line(Excerpt::new(name, text, span)));
    }
    log.warnings.extend(
        superseded.first().map(|span| hotcode::cut_line_made_up_for(superseded.len(), Excerpt::new(name, text, *span))),
    );
    Ok(log)
}

impl Parts<'_> {
    fn coverage(&self) -> Option<Coverage> {
        let report: String = (self.texts.len() == self.count).then(|| self.texts.values().copied().collect())?;
        let mut fields = report.split('.');
        let count = fields.next()?.parse().ok()?;
        let bits = fields.next()?;
        let functions = fields.next()?;
        let coverage = Coverage::decode(count, bits, functions, fields.next().unwrap_or(""))?;
        (checksum(&report).to_string() == self.checksum).then_some(coverage)
    }
}

/// The same as in `runtime-js/hotcode/recorder.js`.
fn checksum(text: &str) -> u32 {
    1_000_000 + text.bytes().fold(0, |sum, byte| (sum * 131 + u32::from(byte)) % 8_999_993)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn printed(id: &str, ran: &[bool]) -> (ChunkKey, String) {
        let key = ChunkKey { id: id.to_owned(), hash: "0123456789abcdef".to_owned() };
        let report = format!("{}.{}.", ran.len(), crate::passes::hotcode::digits::encode_bits(ran));
        let (first, second) = report.split_at(report.len() / 2);
        let start = format!("{PREFIX}:1:{}:run:{}", subject(&key), checksum(&report));
        (key, format!("12:00:01 {start}:1/2:{first}; app.js:1\r\n\"{start}:2/2:{second};\"\n"))
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn any_name_and_bits_come_back(id in "\\PC{1,20}", ran in prop::collection::vec(any::<bool>(), 1..200)) {
            let (key, text) = printed(&id, &ran);
            let log = read("log", &text).unwrap();
            prop_assert!(matches!(&log.reports[..], [(found, coverage)] if *found == key && coverage.ran == ran));
        }

        #[test]
        fn damage_never_gives_other_bits(
            ran in prop::collection::vec(any::<bool>(), 1..200),
            at: prop::sample::Index,
            length in 0..40usize,
            noise in "\\PC{0,3}",
        ) {
            let (_, mut text) = printed("app.js", &ran);
            let start = at.index(text.len());
            text.replace_range(start..text.len().min(start + length), &noise);
            let reports = read("log", &text).map(|log| log.reports).unwrap_or_default();
            prop_assert!(reports.iter().all(|(_, coverage)| coverage.ran == ran));
        }
    }
}
