//! Rules at their places in a word.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Column, Outcome, Pronunciation, Rule, Segment};

/// A rule with its place in the canonical and in the heard string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    /// What changed, and in which context.
    pub rule: Rule,
    /// The index of the target, or for an insertion that of the canonical phone after it.
    pub canonical: usize,
    /// The index of the outcome, or for a deletion that of the heard phone after it.
    pub heard: usize,
}

/// An edit does not fit the pronunciation that it is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("{} does not apply at canonical index {}, or is out of order", .0.rule, .0.canonical)]
pub struct MisplacedEdit(pub Edit);

impl Edit {
    /// The difference in one column, with narrow phones. Noise makes none.
    #[inline]
    pub(crate) fn in_column(
        column: Column,
        canonical: &[Segment],
        heard: &[Segment],
    ) -> Option<Self> {
        let phone = |index: usize| canonical.get(index).and_then(|segment| segment.phone());
        let target = match column.canonical_index() {
            Some(index) => Some(phone(index)?),
            None => None,
        };
        let outcome = column
            .heard_index()
            .map_or(Some(Outcome::Nothing), |index| Outcome::of(heard[index]))?;
        let left = phone(column.canonical.wrapping_sub(1));
        let right = phone(column.canonical + usize::from(target.is_some()));
        let rule = Rule::of_change(target, outcome, left, right)?;
        Some(Self {
            rule,
            canonical: column.canonical,
            heard: column.heard,
        })
    }

    /// The canonical phones that the edit replaces: one, or none for an insertion.
    #[inline]
    pub fn canonical_span(self) -> Range<usize> {
        self.canonical
            ..self
                .canonical
                .saturating_add(usize::from(self.rule.target().is_some()))
    }

    /// The heard phones that the edit produces: one, or none for a deletion.
    #[inline]
    pub fn heard_span(self) -> Range<usize> {
        self.heard
            ..self
                .heard
                .saturating_add(usize::from(self.rule.outcome() != Outcome::Nothing))
    }
}

impl Pronunciation {
    /// What comes of making `edits`, which are in order, to this canonical pronunciation.
    ///
    /// ```
    /// use phono_rules::{Comparer, Pronunciation};
    ///
    /// let (bad, heard): (Pronunciation, Pronunciation) = ("b ae d".parse()?, "b ae t ah".parse()?);
    /// let comparison = Comparer::default().compare(&[&bad], &heard)?;
    /// assert_eq!(bad.apply(comparison.errors())?, heard);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an edit is out of order, or its target is not the phone at its index.
    pub fn apply(&self, edits: &[Edit]) -> Result<Self, MisplacedEdit> {
        let mut said = Self::new();
        let mut done = 0;
        for &edit in edits {
            let kept = self.get(done..edit.canonical).ok_or(MisplacedEdit(edit))?;
            let found = self.get(edit.canonical).and_then(|segment| segment.phone());
            if edit
                .rule
                .target()
                .is_some_and(|target| found.is_none_or(|found| found.broad() != target.broad()))
            {
                return Err(MisplacedEdit(edit));
            }
            kept.iter()
                .copied()
                .chain(edit.rule.outcome().segment())
                .for_each(|segment| said.push(segment));
            done = edit.canonical_span().end;
        }
        self[done..].iter().for_each(|&segment| said.push(segment));
        Ok(said)
    }
}
