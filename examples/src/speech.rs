//! Heard phones with their scores and times.

use anyhow::{Result, anyhow};
use gradation_models::Heard;
use phono_rules::{Notation, Pronunciation};

use crate::options::NotationOptions;
use crate::table::{Column, Row, Rows};
use crate::words::read_heard;

/// The columns `heard`, `phone_scores` and `phone_times`.
#[derive(Debug)]
pub struct SpeechColumns {
    heard: Option<Column>,
    scores: Option<Column>,
    times: Option<Column>,
}

impl SpeechColumns {
    /// Finds those that the table has.
    pub fn new(rows: &mut Rows) -> Result<Self> {
        Ok(Self {
            heard: rows.optional("heard")?,
            scores: rows.optional("phone_scores")?,
            times: rows.optional("phone_times")?,
        })
    }

    /// Reads a row's speech. Without `heard`, the scores are of the first of `canonical`.
    pub fn read(
        &self,
        row: &Row,
        notations: NotationOptions,
        canonical: &[Pronunciation],
    ) -> Result<Heard> {
        let said = match self.heard {
            Some(column) => Said::read(row.speech(column)?, notations)
                .map_err(|error| row.error_in(column, error))?,
            None => Said::of(canonical.first().cloned().unwrap_or_default()),
        };
        let blame = |column| move |error| row.error_in(column, format_args!("{error:#}"));
        let heard = match self.scores {
            Some(column) => said.with_scores(row.text(column)).map_err(blame(column))?,
            None => notations.evidence(&said.phones),
        };
        match self.times.filter(|&column| !row.text(column).is_empty()) {
            Some(column) => said
                .with_times(heard, row.text(column))
                .map_err(blame(column)),
            None => Ok(heard),
        }
    }

    /// Reads a row's `heard` alone.
    pub fn phones(&self, row: &Row, notations: NotationOptions) -> Result<Pronunciation> {
        self.heard.map_or_else(
            || Ok(Pronunciation::new()),
            |column| read_heard(row, column, notations),
        )
    }

    /// Whether the table has scores or times.
    pub fn has_measures(&self) -> bool {
        self.scores.or(self.times).is_some()
    }
}

/// The numbers of a cell, between spaces. Each has a decimal point or a decimal comma.
pub fn numbers(text: &str) -> Result<Vec<f64>> {
    let number = |own: &str| {
        own.replace(',', ".")
            .parse()
            .map_err(|_| anyhow!("`{own:.60}` is not a number; put a space between numbers"))
    };
    text.split_whitespace().map(number).collect()
}

/// Phones as they were written. An aligner has a value for each token, which may be a pause or several phones.
#[derive(Debug)]
pub struct Said<'a> {
    /// The phones.
    pub phones: Pronunciation,
    written: Option<(&'a str, Notation)>,
}

impl<'a> Said<'a> {
    /// Reads phones in the notation of what was heard.
    pub fn read(text: &'a str, notations: NotationOptions) -> Result<Self> {
        Ok(Self {
            phones: notations.parse_heard(text)?,
            written: Some((text, notations.heard())),
        })
    }

    fn of(phones: Pronunciation) -> Self {
        Self {
            phones,
            written: None,
        }
    }

    /// One value for each phone, from one for each token between spaces if there are that many.
    fn by_phone<T: Clone>(&self, values: Vec<T>) -> Result<Vec<T>> {
        let Some((text, notation)) = self.written else {
            return Ok(values);
        };
        let end = |token: &str| token.as_ptr().addr() - text.as_ptr().addr() + token.len();
        let ends = Vec::from_iter(text.split_whitespace().map(end));
        if values.len() != ends.len() {
            return Ok(values);
        }
        let spans = notation.parse_with_spans(text)?.1;
        let tokens = spans
            .iter()
            .map(|span| ends.partition_point(|&end| end <= span.start));
        Ok(tokens
            .filter_map(|token| values.get(token).cloned())
            .collect())
    }

    /// The phones with a score from 0 to 1 for each, as in `0.9 0.05 1`.
    pub fn with_scores(&self, scores: &str) -> Result<Heard> {
        Ok(Heard::from_confidences(
            self.phones.clone(),
            self.by_phone(numbers(scores)?)?,
        )?)
    }

    /// `heard`, which is these phones, with the seconds of each, as in `0.10-0.18 0.18-0.3`.
    pub fn with_times(&self, heard: Heard, times: &str) -> Result<Heard> {
        let range = |own: &str| {
            // An exponent may have a minus too.
            let split =
                |(at, _)| match numbers(&format!("{} {}", &own[..at], &own[at + 1..])).as_deref() {
                    Ok(&[start, end]) => Some(start..end),
                    _ => None,
                };
            let found = own.match_indices('-').take(2).find_map(split);
            found.ok_or_else(|| {
                anyhow!("`{own:.60}` is not a start and an end in seconds, such as 0.1-0.25")
            })
        };
        Ok(heard.with_times(
            self.by_phone(times.split_whitespace().map(range).collect::<Result<_>>()?)?,
        )?)
    }
}
