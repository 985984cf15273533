//! Results as readable tables, JSON and CSV. Text from users' files stays text in each.

use std::borrow::Cow;
use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use kappa_agreement::{Correlation, Interval};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// What a table shows where a figure is undefined.
pub const UNDEFINED: &str = "–";

/// One long cell does not widen its column past this.
const MAX_COLUMN_WIDTH: usize = 80;

/// Running text is broken at this width.
const LINE_WIDTH: usize = 100;

/// Text that is safe to print: control characters, which could move the cursor or recolour the
/// terminal, and those that reverse the direction of writing, are spelled out.
pub fn plain(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if acts(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// A figure with `places` decimals, or a dash where it is undefined.
pub fn decimal(value: impl Into<Option<f64>>, places: usize) -> String {
    let Some(value) = value.into() else {
        return UNDEFINED.into();
    };
    let text = format!("{value:.places$}");
    match text.trim_matches(['-', '0', '.']) {
        "" => text.replace('-', ""),
        _ => text,
    }
}

/// A fraction as a percentage with one decimal, or a dash where it is undefined.
pub fn percent(fraction: impl Into<Option<f64>>) -> String {
    fraction
        .into()
        .map_or(UNDEFINED.into(), |value| format!("{:.1}%", 100.0 * value))
}

/// Anything that prints, such as an estimate with its interval, or a dash where it is undefined.
pub fn shown(value: Option<impl Display>) -> String {
    value.map_or(UNDEFINED.into(), |value| value.to_string())
}

/// A p-value to four decimals, or a dash where it is undefined.
pub fn p_value(p: Option<f64>) -> String {
    match p {
        Some(p) if p < 1e-4 => "<0.0001".into(),
        _ => decimal(p, 4),
    }
}

/// An interval's two ends, as JSON and charts take them.
pub fn ends(interval: Interval) -> (f64, f64) {
    (interval.low(), interval.high())
}

/// A correlation, if it has enough pairs for an interval and a p-value.
pub fn testable(correlation: Option<Correlation>) -> Option<Correlation> {
    correlation.filter(|found| found.n() > 3)
}

/// A correlation's p-value as a table shows it.
pub fn significance(correlation: Option<Correlation>) -> String {
    p_value(testable(correlation).map(|found| found.p_value()))
}

/// Writes a value as one line of JSON.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    // The serialiser's many small writes are cheaper on a concrete buffer than through `dyn`.
    let mut buffer = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut buffer, value).map_err(io::Error::from)?;
    writeln!(buffer)?;
    Ok(buffer.flush()?)
}

/// Rows under a header, for the terminal (`Display`), a [report](crate::report) or a CSV file.
///
/// ```
/// use capt_examples::output::TextTable;
///
/// let mut table = TextTable::new(["word", "score"]);
/// table.row(["think", "3.25"]);
/// assert_eq!(table.to_string(), "word   score\n─────  ─────\nthink   3.25\n");
/// ```
#[derive(Debug, Clone)]
pub struct TextTable {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    /// A table with these column names.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row. Cells that it lacks are empty.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        let mut row: Vec<String> = cells.into_iter().map(Into::into).collect();
        debug_assert!(row.len() <= self.header.len());
        row.resize(self.header.len(), String::new());
        self.rows.push(row);
        self
    }

    /// The column names.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// For each column, whether it holds only figures, and so is aligned to the right.
    pub(crate) fn figure_columns(&self) -> Vec<bool> {
        let is_figure = |cell: &str| {
            cell == UNDEFINED
                || cell
                    .chars()
                    .all(|c| c.is_ascii_digit() || "+-.,%<()[] ".contains(c))
        };
        (0..self.header.len())
            .map(|i| self.rows.iter().all(|row| is_figure(&row[i])))
            .collect()
    }

    /// The table as CSV. A cell that a spreadsheet would run as a formula gets a leading `'`.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in std::iter::once(&self.header).chain(&self.rows) {
            for cell in row {
                writer.write_field(&*csv_text(cell))?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.into_inner()?)
    }
}

/// A table with its heading and its explanation, for the terminal (`Display`) or a
/// [report](crate::report::Report::add).
#[derive(Debug, Clone)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// How to read the table.
    pub text: String,
    /// The figures.
    pub table: TextTable,
}

impl Section {
    /// A section of these parts.
    pub fn new(title: impl Into<String>, text: impl Into<String>, table: TextTable) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            table,
        }
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\n{}\n\n{}",
            plain(&self.title),
            paragraph(&self.text),
            self.table
        )
    }
}

/// [Plain](plain) text, broken into lines that fit a terminal.
pub fn paragraph(text: &str) -> String {
    textwrap::fill(&plain(text), LINE_WIDTH)
}

/// Text that a spreadsheet shows and does not compute, as it would `=A1`, `+49123` or `-007`.
pub fn csv_text(cell: &str) -> Cow<'_, str> {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

impl Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to_right = self.figure_columns();
        let mut widths = vec![0; self.header.len()];
        for row in std::iter::once(&self.header).chain(&self.rows) {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = plain(cell).width().clamp(*width, MAX_COLUMN_WIDTH);
            }
        }
        let rule: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
        let mut line = String::new();
        for row in [&self.header, &rule].into_iter().chain(&self.rows) {
            line.clear();
            for ((cell, width), &right) in row.iter().zip(&widths).zip(&to_right) {
                let cell = plain(cell);
                let gap = width.saturating_sub(cell.width());
                let (before, after) = if right { (gap, 0) } else { (0, gap) };
                write!(line, "{:before$}{cell}{:after$}  ", "", "")?;
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_printed_width() {
        let mut table = TextTable::new(["id", "n"]);
        table.row(["汉字", "1"]).row(["t\u{361}s", "20"]);
        assert_eq!(
            table.to_string(),
            "id     n\n────  ──\n汉字   1\nt\u{361}s    20\n"
        );
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(plain("a\u{1b}[31m\nθ"), "a\\u{1b}[31m\\nθ");
    }

    #[test]
    fn formulas_stay_text_in_csv() {
        let mut table = TextTable::new(["id", "other"]);
        table.row(["=1+1", "-007"]).row(["@a,b", "+49123"]);
        assert_eq!(
            table.to_csv().unwrap(),
            b"id,other\n'=1+1,'-007\n\"'@a,b\",'+49123\n"
        );
    }
}
