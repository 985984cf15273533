//! Counts the phones of a table, and the decisions of its detector.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use capt_eval::{Convention, DetectionCounts, DetectionScorer, SimulatedStudy};
use phono_rules::PhoneCounts;

use super::Args;
use crate::progress::Progress;
use crate::table::Table;
use crate::words::{WordRows, read_heard};

/// An error lists at most this many first languages.
const LISTED_LANGUAGES: usize = 30;

#[derive(Debug, Default)]
pub(super) struct Corpus {
    pub source: String,
    pub is_simulated: bool,
    pub rows: usize,
    /// Rows that were heard only as noise.
    pub unassessed: usize,
    pub counts: PhoneCounts,
    /// By each convention, the chosen one first. Empty without a `detected` column.
    pub detection: Vec<(Convention, DetectionCounts)>,
}

impl Corpus {
    pub fn read(table: &Table, args: &Args) -> Result<Self> {
        let required: &[&str] = if args.l1.is_some() { &["l1"] } else { &[] };
        let mut rows = WordRows::new(table, args.notations, required)?;
        let (l1, detected) = (rows.optional("l1")?, rows.optional("detected")?);
        let mut corpus = Self {
            source: table.name().to_owned(),
            ..Self::default()
        };
        let mut conventions = Convention::ALL;
        conventions.sort_by_key(|&convention| convention != args.convention);
        if detected.is_some() {
            corpus.detection = conventions
                .map(|convention| (convention, Default::default()))
                .into();
        }
        let scorer = DetectionScorer::new(args.policy.policy, args.convention);

        let wanted = args.l1.as_deref().map(|name| name.trim().to_lowercase());
        let mut others = BTreeSet::new();
        let comparer = args.policy.comparer();
        let (progress, lines) = (Progress::new("aligning"), table.line_count());
        while let Some(word) = rows.next_word()? {
            progress.set(word.row.line(), lines);
            if let (Some(wanted), Some(column)) = (&wanted, l1) {
                let language = word.row.name(column);
                if language.to_lowercase() != *wanted {
                    if others.len() < LISTED_LANGUAGES {
                        others.insert(format!("`{language:.60}`"));
                    }
                    continue;
                }
            }
            let comparison = (comparer.compare_in(&word.canonical, &word.heard, word.context()))
                .map_err(|error| word.row.error(error))?;
            corpus.counts.add(&word.canonical, &comparison)?;
            corpus.rows += 1;
            corpus.unassessed += usize::from(!comparison.is_assessed());
            if let Some(column) = detected {
                let detected = read_heard(&word.row, column, args.notations)?;
                let scored = scorer
                    .score_by(
                        conventions,
                        &word.canonical,
                        &word.heard,
                        &detected,
                        word.context(),
                    )
                    .map_err(|error| word.row.error_in(column, error))?;
                corpus
                    .detection
                    .iter_mut()
                    .zip(&scored)
                    .for_each(|((_, all), own)| all.merge(own));
            }
        }
        match &args.l1 {
            Some(name) if corpus.rows == 0 && !others.is_empty() => bail!(
                "{}: no row has the first language `{name}`; the column `l1` has {}",
                table.name(),
                Vec::from_iter(others).join(", ")
            ),
            _ if corpus.rows == 0 => bail!("{} has no rows below its header", table.name()),
            _ => Ok(corpus),
        }
    }

    pub fn simulated(args: &Args) -> Result<Self> {
        let (study, comparer) = (
            SimulatedStudy::with_speakers(0, 20)?,
            args.policy.comparer(),
        );
        let mut counts = PhoneCounts::new();
        for word in &study.words {
            let accepted = [&word.canonical];
            counts.add(&accepted, &comparer.compare(&accepted, &word.heard)?)?;
        }
        Ok(Self {
            source: "20 simulated learners, reading made-up words".to_owned(),
            is_simulated: true,
            rows: study.words.len(),
            counts,
            ..Self::default()
        })
    }
}
