//! Splits text into records, and knows the line that each starts on.

use csv::{Reader, ReaderBuilder, StringRecord};

/// A cursor over the records that hold something.
#[derive(Debug)]
pub(super) struct Records<'t> {
    text: &'t str,
    separator: u8,
    reader: Reader<&'t [u8]>,
    record: StringRecord,
    /// The current record's bytes in `text`.
    start: usize,
    end: usize,
    line: usize,
    pub(super) has_quotes: bool,
}

impl<'t> Records<'t> {
    pub(super) fn new(text: &'t str, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let record = StringRecord::new();
        Self {
            text,
            separator,
            reader,
            record,
            start: 0,
            end: 0,
            line: 1,
            has_quotes: text.contains('"'),
        }
    }

    /// Moves to the next record, and says whether there is one.
    pub(super) fn advance(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        // Reading cannot fail: the text is in memory, is UTF-8, and may have any number of cells.
        while self.reader.read_record(&mut self.record).unwrap_or(false) {
            // The reader's own line count misses empty lines and lone carriage returns.
            let gap = bytes[self.end..]
                .iter()
                .take_while(|b| matches!(b, b'\r' | b'\n'))
                .count();
            let start = self.end + gap;
            self.line += line_ends(&bytes[self.start..start]);
            self.start = start;
            self.end = self.reader.position().byte() as usize;
            if self.cells().any(|cell| !cell.is_empty()) {
                return true;
            }
        }
        false
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn separator(&self) -> u8 {
        self.separator
    }

    pub(super) fn len(&self) -> usize {
        self.record.len()
    }

    /// The number of cells up to the last one that holds something.
    pub(super) fn width(&self) -> usize {
        (0..self.len())
            .rfind(|&i| !self.cell(i).is_empty())
            .map_or(0, |i| i + 1)
    }

    #[inline]
    pub(super) fn cell(&self, index: usize) -> &str {
        self.record.get(index).map_or("", tidy)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(tidy)
    }

    /// Whether a cell opens with a quote that does not close at the cell's end. The reader lets
    /// such a quote swallow separators and whole rows.
    pub(super) fn has_stray_quote(&self) -> bool {
        if !self.has_quotes {
            return false;
        }
        let mut rest = &self.text.as_bytes()[self.start..self.end];
        let ends_cell = |byte: &u8| [self.separator, b'\r', b'\n'].contains(byte);
        while !rest.is_empty() {
            let quoted = rest[0] == b'"';
            // A doubled quote reads as one quoted run that is followed at once by another.
            while let Some(inside) = rest.strip_prefix(b"\"") {
                let Some(close) = inside.iter().position(|&b| b == b'"') else {
                    return true;
                };
                rest = &inside[close + 1..];
            }
            let tail = rest.iter().position(ends_cell).unwrap_or(rest.len());
            if quoted && !rest[..tail].trim_ascii().is_empty() {
                return true;
            }
            rest = rest.get(tail + 1..).unwrap_or_default();
        }
        false
    }
}

/// A cell without its padding.
#[inline]
fn tidy(cell: &str) -> &str {
    let bytes = cell.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic)
        && bytes.last().is_some_and(u8::is_ascii_graphic)
    {
        return cell;
    }
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'));
    // After `, ` the reader takes a cell's quotes for part of its text.
    match trimmed
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
    {
        Some(inside) if cell.starts_with(' ') => inside.trim(),
        _ => trimmed,
    }
}

/// Counts LF, CRLF and lone CR line ends.
pub(crate) fn line_ends(bytes: &[u8]) -> usize {
    let mut previous = 0;
    let ends_line = |&&byte: &&u8| {
        let after_return = std::mem::replace(&mut previous, byte) == b'\r';
        byte == b'\r' || (byte == b'\n' && !after_return)
    };
    bytes.iter().filter(ends_line).count()
}
