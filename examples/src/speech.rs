//! Heard phones with their scores and times.

use anyhow::{Result, anyhow};
use gradation_models::Heard;
use phono_rules::Pronunciation;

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
            Some(column) => Said::read(row.text(column), notations)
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
pub struct Said {
    /// The phones.
    pub phones: Pronunciation,
    /// The number of tokens between spaces, and the one that each phone starts in.
    tokens: usize,
    token_of: Vec<usize>,
}

impl Said {
    /// Reads phones in the notation of what was heard.
    pub fn read(text: &str, notations: NotationOptions) -> Result<Self> {
        let phones = notations.parse_heard(text)?;
        let ends = text
            .split_whitespace()
            .map(|own| own.as_ptr().addr() - text.as_ptr().addr() + own.len());
        let (ends, spans) = (
            Vec::from_iter(ends),
            notations.heard().parse_with_spans(text)?.1,
        );
        Ok(Self {
            phones,
            tokens: ends.len(),
            token_of: spans
                .iter()
                .map(|span| ends.partition_point(|&end| end <= span.start))
                .collect(),
        })
    }

    fn of(phones: Pronunciation) -> Self {
        Self {
            tokens: phones.len(),
            token_of: (0..phones.len()).collect(),
            phones,
        }
    }

    /// One value for each phone, from one for each token if there are that many.
    fn by_phone<T: Clone>(&self, values: Vec<T>) -> Vec<T> {
        match values.len() == self.tokens {
            true => self
                .token_of
                .iter()
                .filter_map(|&token| values.get(token).cloned())
                .collect(),
            false => values,
        }
    }

    /// The phones with a score from 0 to 1 for each, as in `0.9 0.05 1`.
    pub fn with_scores(&self, scores: &str) -> Result<Heard> {
        Ok(Heard::from_confidences(
            self.phones.clone(),
            self.by_phone(numbers(scores)?),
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
            self.by_phone(times.split_whitespace().map(range).collect::<Result<_>>()?),
        )?)
    }
}
