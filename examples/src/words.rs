//! Reads words: what should have been said, and what was heard.

use std::borrow::Cow;

use anyhow::Result;
use gradation_models::{ContextLevel, Heard, Word};
use phono_rules::{Pronunciation, WordContext};

use crate::hypotheses::Hypotheses;
use crate::names::check_table;
use crate::options::NotationOptions;
use crate::speech::SpeechColumns;
use crate::table::{Column, Row, Rows, Table};

/// Why a row cannot have both.
pub const NOT_WITH_HYPOTHESES: &str = "`phone_scores` and `phone_times` are of `heard`, which --hypotheses replaces; leave out one or the other";

/// One row of a words file. A field is `None` where its column is absent or its cell is empty.
#[derive(Debug, Clone)]
pub struct WordRow<'r> {
    /// The row itself, for its line and for errors that name it.
    pub row: Row<'r>,
    /// The item's id, or without an `item` column the row's number from 1.
    pub item: Cow<'r, str>,
    /// The accepted pronunciations.
    pub canonical: Vec<Pronunciation>,
    /// What was heard, which may be nothing.
    pub heard: Pronunciation,
    /// Who spoke.
    pub speaker: Option<Cow<'r, str>>,
    /// The utterance that the word is part of.
    pub utterance: Option<Cow<'r, str>>,
    /// The spelling, from the `word` column.
    pub spelling: Option<Cow<'r, str>>,
    /// What was heard with its scores or times, where the table has those.
    scored: Option<Heard>,
    notations: NotationOptions,
}

impl WordRow<'_> {
    /// What the row says about the word besides its phones.
    pub fn context(&self) -> WordContext<'_> {
        self.spelling
            .as_deref()
            .map(WordContext::from)
            .unwrap_or_default()
    }

    /// The row as a word to grade, with its spelling, speaker and utterance.
    pub fn to_word(&self) -> Result<Word> {
        let word = Word::new(
            self.canonical.iter().cloned(),
            self.scored
                .clone()
                .unwrap_or_else(|| self.notations.evidence(&self.heard)),
        );
        let word = word.map_err(|error| self.row.error(error))?;
        let word = self
            .spelling
            .iter()
            .fold(word, |word, text| word.with_spelling(text));
        let word = self
            .speaker
            .iter()
            .fold(word, |word, text| word.with_speaker(text));
        Ok(self
            .utterance
            .iter()
            .fold(word, |word, text| word.with_utterance(text)))
    }

    /// The same, with its item's hypotheses as what was heard, if there are any.
    pub fn with_hypotheses(&self, hypotheses: Option<&mut Hypotheses>) -> Result<Word> {
        match hypotheses {
            Some(_) if self.scored.is_some() => Err(self.row.error(NOT_WITH_HYPOTHESES)),
            Some(hypotheses) => hypotheses.attach(&self.item, self.to_word()?),
            None => self.to_word(),
        }
    }
}

/// The columns without which `--context` would do nothing.
pub fn context_columns(level: ContextLevel) -> &'static [&'static str] {
    match level {
        ContextLevel::Word => &[],
        ContextLevel::Utterance => &["utterance"],
        ContextLevel::Speaker => &["speaker"],
    }
}

/// A row that cannot be read.
#[derive(Debug)]
pub struct BadRow {
    /// The item's id, as far as it can be told.
    pub item: String,
    /// Its utterance, likewise.
    pub utterance: String,
    /// Names the file, the line and the cause.
    pub error: anyhow::Error,
}

/// A cursor over the rows of a words file.
///
/// ```
/// use capt_examples::{options::NotationOptions, table::Table, words::WordRows};
///
/// let table = Table::from_text("w.csv", "item,canonical,heard\na,TH IH N,Q9\nb,TH IH N,S IH N\n");
/// let mut words = WordRows::new(&table, NotationOptions::default(), &[])?;
/// assert_eq!(words.next_or_bad().unwrap().unwrap_err().item, "a");
/// assert_eq!(words.next_word()?.unwrap().heard.len(), 3);
/// # anyhow::Ok(())
/// ```
#[derive(Debug)]
pub struct WordRows<'t> {
    rows: Rows<'t>,
    columns: Columns,
    notations: NotationOptions,
    rows_read: usize,
}

#[derive(Debug)]
struct Columns {
    item: Option<Column>,
    canonical: Column,
    /// None where posteriors stand in.
    speech: Option<SpeechColumns>,
    speaker: Option<Column>,
    utterance: Option<Column>,
    word: Option<Column>,
}

impl<'t> WordRows<'t> {
    /// Finds the columns `canonical` and `heard`, and any others that are `also_required`.
    pub fn new(
        table: &'t Table,
        notations: NotationOptions,
        also_required: &[&str],
    ) -> Result<Self> {
        Self::of(table, notations, also_required, false)
    }

    /// The same, but where the words `are_recorded` as posteriors, each needs an `utterance` and no `heard`.
    pub fn of(
        table: &'t Table,
        notations: NotationOptions,
        also_required: &[&str],
        are_recorded: bool,
    ) -> Result<Self> {
        let find = |speech| table.rows(&[&["canonical", speech], also_required].concat());
        let open = || match are_recorded {
            true => find("utterance"),
            false => find("heard").or_else(|error| find("phone_scores").map_err(|_| error)),
        };
        check_table(open()?, Some("item"))?;
        let mut rows = open()?;
        let columns = Columns {
            item: rows.optional("item")?,
            canonical: rows.column("canonical")?,
            speech: (!are_recorded)
                .then(|| SpeechColumns::new(&mut rows))
                .transpose()?,
            speaker: rows.optional("speaker")?,
            utterance: rows.optional("utterance")?,
            word: rows.optional("word")?,
        };
        Ok(Self {
            rows,
            columns,
            notations,
            rows_read: 0,
        })
    }

    /// A further column, such as `split`, to read from [`WordRow::row`].
    pub fn optional(&mut self, name: &str) -> Result<Option<Column>> {
        self.rows.optional(name)
    }

    /// The next word, for programs that stop at a bad row.
    pub fn next_word(&mut self) -> Result<Option<WordRow<'_>>> {
        self.next_or_bad().transpose().map_err(|bad| bad.error)
    }

    /// The next word or bad row, for programs that report a bad row and carry on.
    pub fn next_or_bad(&mut self) -> Option<Result<WordRow<'_>, BadRow>> {
        let row = self.rows.next_unchecked()?;
        self.rows_read += 1;
        let (columns, notations) = (&self.columns, self.notations);
        let item = || match columns.item {
            Some(column) => row.id(column),
            None => Ok(self.rows_read.to_string().into()),
        };
        let filled = |column: Option<Column>| row.optional_name(column?);
        let read = || {
            row.check()?;
            let item = item()?;
            let canonical = notations.parse_accepted(row.speech(columns.canonical)?);
            let canonical = canonical.map_err(|error| row.error_in(columns.canonical, error))?;
            let (heard, scored) = match (&columns.speech, columns.utterance) {
                (Some(speech), _) if !speech.has_measures() => {
                    (speech.phones(&row, notations)?, None)
                }
                (Some(speech), _) => {
                    let scored = speech.read(&row, notations, &canonical)?;
                    (scored.best().clone(), Some(scored))
                }
                (None, utterance) => {
                    utterance.map(|own| row.id(own)).transpose()?;
                    (Pronunciation::new(), None)
                }
            };
            Ok(WordRow {
                row,
                item,
                canonical,
                heard,
                scored,
                speaker: filled(columns.speaker),
                utterance: filled(columns.utterance),
                spelling: filled(columns.word),
                notations,
            })
        };
        Some(read().map_err(|error| BadRow {
            item: item().unwrap_or_default().into_owned(),
            utterance: filled(columns.utterance).unwrap_or_default().into_owned(),
            error,
        }))
    }
}

/// Reads a cell of phones in the notation of what was heard.
pub fn read_heard(row: &Row, column: Column, notations: NotationOptions) -> Result<Pronunciation> {
    notations
        .parse_heard(row.speech(column)?)
        .map_err(|error| row.error_in(column, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_hold_their_variants_and_optional_cells() {
        let table = Table::from_text(
            "w.csv",
            "Speaker,canonical,heard,word\n01,DH AH | DH IY,,\n",
        );
        let mut words = WordRows::new(&table, NotationOptions::default(), &[]).unwrap();
        let word = words.next_word().unwrap().unwrap();
        assert_eq!(
            (&*word.item, word.canonical.len(), word.heard.len()),
            ("1", 2, 0)
        );
        assert_eq!((word.speaker.as_deref(), word.spelling), (Some("01"), None));
    }

    #[test]
    fn a_wrong_phone_is_named_with_its_line() {
        let table = Table::from_text("w.csv", "item,canonical,heard\n\na,K AE T,K XX T\n");
        let mut words = WordRows::new(&table, NotationOptions::default(), &[]).unwrap();
        let error = words.next_word().unwrap_err().to_string();
        assert!(
            error.starts_with("w.csv, line 3: column `heard`") && error.contains("XX"),
            "{error}"
        );
    }
}
