//! One row, and its cells as text, ids and numbers.

use std::borrow::Cow;
use std::fmt::Display;

use anyhow::{Result, bail};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Rows, error_at};

/// What spreadsheets, R, pandas, Praat and people write in a cell that has no value.
const NO_VALUE: [&str; 6] = ["", "NA", "N/A", "#N/A", "<NA>", "--undefined--"];

/// The same in a cell of phones, where case matters: `na` is speech in the IPA, and `nA` in X-SAMPA.
const NO_PHONES: [&str; 12] = [
    "NA",
    "N/A",
    "n/a",
    "N/a",
    "<NA>",
    "NaN",
    "NULL",
    "null",
    "None",
    "\\N",
    "undefined",
    "--undefined--",
];

/// A column of a table, from [`Rows::column`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(pub(super) usize);

/// The row that a [`Rows`] cursor stands on.
#[derive(Debug, Clone, Copy)]
pub struct Row<'r>(pub(super) &'r Rows<'r>);

impl<'r> Row<'r> {
    /// The line that the row starts on, counted from 1.
    pub fn line(&self) -> usize {
        self.0.records.line()
    }

    /// An error that names this row's file and line.
    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        error_at(&self.0.table.name, self.line(), cause)
    }

    /// An error that names this row's file and line, and a column.
    pub fn error_in(&self, column: Column, cause: impl Display) -> anyhow::Error {
        let name = self.0.header.get(column.0).map_or("", String::as_str);
        self.error(format_args!("column `{name}`: {cause}"))
    }

    /// Fails if the row's cells cannot be matched to the header's columns.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let Rows {
            records,
            header,
            needed_cells,
            ..
        } = self.0;
        self.check_quotes()?;
        let (cells, columns) = (records.len(), header.len());
        if cells < *needed_cells {
            bail!(self.error(format_args!(
                "the row has only {cells} of the header's {columns} cells"
            )));
        }
        if cells > columns && records.width() > columns {
            bail!(self.error(format_args!(
                "the row has {cells} cells but the header has {columns}; a cell that holds {:?} must be in quotes",
                char::from(records.separator())
            )));
        }
        Ok(())
    }

    /// Fails if a quote may have joined cells or rows.
    #[inline]
    pub fn check_quotes(&self) -> Result<()> {
        if self.0.records.has_stray_quote() {
            bail!(self.error(
                "a cell opens with a quote (\") that does not close at its end; \
                 put the whole cell in quotes and double those inside it, as in \"\"\"TINk\""
            ));
        }
        Ok(())
    }

    /// A cell of phones. A mark for a missing value is an error, and not speech.
    #[inline]
    pub fn speech(&self, column: Column) -> Result<&'r str> {
        let text = self.text(column);
        let is_excel_error = text.starts_with('#')
            && [
                "#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!",
            ]
            .contains(&text);
        if is_excel_error || NO_PHONES.contains(&text) {
            bail!(self.error_in(
                column,
                format_args!("`{text}` marks a missing value; fill it in, or remove the row")
            ));
        }
        Ok(text)
    }

    /// A [name](Self::name), unless the cell is empty or marks a missing value. *Na* is a name.
    #[inline]
    pub fn optional_name(&self, column: Column) -> Option<Cow<'r, str>> {
        (!NO_VALUE.contains(&self.text(column))).then(|| self.name(column))
    }

    /// A cell's text, without the spaces around it.
    #[inline]
    pub fn text(&self, column: Column) -> &'r str {
        self.0.records.cell(column.0)
    }

    /// A cell's text in composed form, so that names that look the same are the same.
    #[inline]
    pub fn name(&self, column: Column) -> Cow<'r, str> {
        let text = self.text(column);
        if text.is_ascii() || is_nfc(text) {
            text.into()
        } else {
            text.nfc().collect()
        }
    }

    /// A [name](Self::name) that must not be empty. Ids are text: `007` is not `7`.
    #[inline]
    pub fn id(&self, column: Column) -> Result<Cow<'r, str>> {
        let id = self.name(column);
        match &*id {
            "" => Err(self.error_in(column, "the cell is empty")),
            "#N/A" => Err(self.error_in(column, "`#N/A` marks a missing value")),
            _ => Ok(id),
        }
    }

    /// Whether a cell is empty, or has a mark such as `NA` or `#N/A`.
    #[inline]
    pub fn is_missing(&self, column: Column) -> bool {
        let text = self.text(column);
        NO_VALUE.iter().any(|mark| text.eq_ignore_ascii_case(mark))
    }

    /// A finite number, with a decimal point or a decimal comma.
    #[inline]
    pub fn number(&self, column: Column) -> Result<f64> {
        let text = self.text(column);
        let parsed = match text.split_once(',') {
            None => text.parse(),
            Some((whole, fraction)) => {
                // Programs that write decimal commas do not separate cells with commas too.
                if self.0.records.separator() == b','
                    && fraction.len() == 3
                    && !whole.starts_with('0')
                {
                    bail!(self.error_in(
                        column,
                        format_args!("the comma in `{text}` may mark decimals or thousands; write {whole}.{fraction} or {whole}{fraction}")
                    ));
                }
                format!("{whole}.{fraction}").parse()
            }
        };
        match parsed {
            Ok(number) if f64::is_finite(number) => Ok(number),
            _ if text.is_empty() => Err(self.error_in(column, "the cell is empty")),
            _ => Err(self.error_in(column, format_args!("`{text:.60}` is not a number"))),
        }
    }
}
