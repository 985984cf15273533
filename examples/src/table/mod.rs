//! Tables as people save them.
//!
//! Columns are found by name, in any case and order. The separator may be a comma, a semicolon
//! or a tab. A byte-order mark, any line ending, a title above the header, empty rows, extra
//! columns and spaces around cells make no difference. Errors name the file, the line and the cause.
//!
//! ```
//! use capt_examples::table::Table;
//!
//! let table = Table::from_text("marks.csv", "Spring term\n\nItem;Mark\n007;2,5\n");
//! let mut rows = table.rows(&["item", "mark"])?;
//! let (item, mark) = (rows.column("item")?, rows.column("mark")?);
//! while let Some(row) = rows.next_row()? {
//!     assert_eq!((&*row.id(item)?, row.number(mark)?, row.line()), ("007", 2.5, 4));
//! }
//! # anyhow::Ok(())
//! ```

mod header;
mod records;
mod row;
#[cfg(test)]
mod tests;
mod text;

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, anyhow, bail};

pub use header::same_name;
use records::Records;
pub(crate) use records::line_ends;
pub use row::{Column, Row};
pub use text::{MAX_FILE_BYTES, read_text};

fn without_byte_order_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

/// An error at a line of a file.
pub fn error_at(file: impl Display, line: usize, cause: impl Display) -> anyhow::Error {
    anyhow!("{file}, line {line}: {cause}")
}

/// The text of a table, with the name that errors give it.
#[derive(Debug, Clone)]
pub struct Table {
    name: String,
    text: String,
}

impl Table {
    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            name: path.display().to_string(),
            text: read_text(path)?,
        })
    }

    /// A table that is already in memory, such as a built-in input.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: without_byte_order_mark(text.into()),
        }
    }

    /// The name that errors give this table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// About how many lines the table has, for a progress bar.
    pub fn line_count(&self) -> usize {
        1 + records::line_ends(self.text.as_bytes())
    }

    /// The rows below the first line that names all the `required` columns.
    ///
    /// With no required column, the header is the first line that is as wide as the table.
    pub fn rows(&self, required: &[&str]) -> Result<Rows<'_>> {
        let records = header::find(self, required)?;
        Ok(Rows {
            table: self,
            header: records.cells().map(str::to_owned).collect(),
            header_line: records.line(),
            needed_cells: 0,
            records,
        })
    }
}

/// A cursor over a table's rows, which reuses one buffer.
#[derive(Debug)]
pub struct Rows<'t> {
    table: &'t Table,
    header: Vec<String>,
    header_line: usize,
    /// A row must reach the last column that has been asked for.
    needed_cells: usize,
    records: Records<'t>,
}

impl Rows<'_> {
    /// The column with this name.
    pub fn column(&mut self, name: &str) -> Result<Column> {
        self.optional(name)?.ok_or_else(|| {
            let cause = header::missing_columns(&[name], &self.header);
            error_at(&self.table.name, self.header_line, cause)
        })
    }

    /// The column with this name, if there is one. Two of them are an error.
    pub fn optional(&mut self, name: &str) -> Result<Option<Column>> {
        let mut found = (0..self.header.len()).filter(|&i| same_name(&self.header[i], name));
        let Some(index) = found.next() else {
            return Ok(None);
        };
        if found.next().is_some() {
            let cause = format!("two columns are named `{name}`; rename or remove one");
            bail!(error_at(&self.table.name, self.header_line, cause));
        }
        self.needed_cells = self.needed_cells.max(index + 1);
        Ok(Some(Column(index)))
    }

    /// Every column with its name as written, which may be empty, from left to right.
    pub fn all_columns(&mut self) -> Vec<(Column, String)> {
        let named = self
            .header
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(0, |i| i + 1);
        self.needed_cells = named;
        (0..named)
            .map(|i| (Column(i), self.header[i].clone()))
            .collect()
    }

    /// Whether any cell may be in quotes.
    pub fn has_quotes(&self) -> bool {
        self.records.has_quotes
    }

    /// The line that holds the column names, counted from 1.
    pub fn header_line(&self) -> usize {
        self.header_line
    }

    /// An error that names the file and the header's line.
    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        error_at(&self.table.name, self.header_line, cause)
    }

    /// The next row that is not empty. A row whose cells do not fit the header is an error.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        let Some(row) = self.next_unchecked() else {
            return Ok(None);
        };
        row.check()?;
        Ok(Some(row))
    }

    /// The next row that is not empty, for callers that [check](Row::check) it and carry on.
    pub fn next_unchecked(&mut self) -> Option<Row<'_>> {
        while self.records.advance() {
            // Files that were joined end to end repeat their header.
            if !self.records.cells().eq(&self.header) {
                return Some(Row(self));
            }
        }
        None
    }
}
