//! Converts between byte offsets and a source map's lines and UTF-16 columns.

pub struct Lines {
    /// Where each line starts, and last where the text ends.
    starts: Vec<u32>,
    /// The byte and UTF-16 offsets just after each character whose two lengths differ.
    wide: Vec<(u32, u32)>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut starts = vec![0];
        let mut wide = Vec::new();
        let mut surplus = 0;
        for (offset, character) in text.char_indices().filter(|(_, character)| !matches!(character, ' '..='~')) {
            let end = (offset + character.len_utf8()) as u32;
            if !character.is_ascii() {
                surplus += (character.len_utf8() - character.len_utf16()) as u32;
                wide.push((end, end - surplus));
            }
            let is_lone_return = character == '\r' && !text[offset + 1..].starts_with('\n');
            if is_lone_return || matches!(character, '\n' | '\u{2028}' | '\u{2029}') {
                starts.push(end);
            }
        }
        starts.push(text.len() as u32 + 1);
        Self { starts, wide }
    }

    fn units(&self, offset: u32) -> u32 {
        let before = &self.wide[..self.wide.partition_point(|(bytes, _)| *bytes <= offset)];
        before.last().map_or(offset, |(bytes, units)| units + offset - bytes)
    }

    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        let &[start, next] = self.starts.get(line as usize..)?.first_chunk()?;
        let wanted = self.units(start).checked_add(column)?;
        let before = &self.wide[..self.wide.partition_point(|(_, units)| *units <= wanted)];
        let offset = before.last().map_or(wanted, |(bytes, units)| bytes.saturating_add(wanted - units));
        (offset < next).then_some(offset)
    }

    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        (line as u32, self.units(offset) - self.units(self.starts[line]))
    }
}
