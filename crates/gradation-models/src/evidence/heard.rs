//! What a transcriber or a recogniser heard.

use std::ops::Range;

use phono_rules::{MAX_PHONES, Pronunciation};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::Error;
use crate::scale::Probability;

/// Printed probabilities are rounded, so they may sum to a little more than 1.
const MAX_MASS: f64 = 1.05;

/// One thing that may have been said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hypothesis {
    /// Its phones.
    pub phones: Pronunciation,
    /// Its share of the hypotheses' probability.
    pub probability: Probability,
}

/// What was heard for a word or a sentence: one transcription, a recogniser's best few, or one
/// with a confidence for each phone.
///
/// A plain [`Pronunciation`] converts into a certain one.
///
/// ```
/// use gradation_models::Heard;
///
/// let heard = Heard::from_probabilities([("th ih n".parse()?, 0.2), ("s ih n".parse()?, 0.6)])?;
/// assert_eq!(heard.best().to_string(), "s ih n");
/// assert!((heard.hypotheses()[0].probability.get() - 0.75).abs() < 1e-12);
/// assert!((heard.doubt() - 0.2).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Heard {
    hypotheses: SmallVec<[Hypothesis; 1]>,
    mass: Probability,
    confidences: Option<Box<[Probability]>>,
    narrow: bool,
}

impl Heard {
    /// The most hypotheses for one word or sentence.
    pub const MAX_HYPOTHESES: usize = 256;
    /// The most phones in all of them together.
    pub const MAX_TOTAL_PHONES: usize = 32_768;

    /// A recogniser's best few. Their probabilities are scaled to sum to 1, and what was missing is
    /// kept as [doubt](Self::doubt). Equal hypotheses are merged, and impossible ones left out.
    ///
    /// # Errors
    /// For a probability outside 0 to 1, a sum of 0 or of more than 1, no hypothesis, or too many.
    pub fn from_probabilities(
        hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
    ) -> Result<Self, Error> {
        let mut hypotheses = collect(hypotheses)?;
        let probabilities = hypotheses.iter().map(|entry| entry.1);
        Error::check_each("probability", "from 0 to 1", probabilities, |p| {
            (0.0..=1.0).contains(&p)
        })?;
        sort(&mut hypotheses);
        let mass: f64 = hypotheses.iter().map(|entry| entry.1).sum();
        if mass <= 0.0 || mass > MAX_MASS {
            return Err(Error::Mass(mass));
        }
        Ok(Self::from_weights(hypotheses, mass))
    }

    /// A recogniser's best few with natural-log scores on any base line, higher being better. Only
    /// their differences count, so there is no [doubt](Self::doubt).
    ///
    /// ```
    /// use gradation_models::Heard;
    ///
    /// let heard = Heard::from_log_scores([("s ih n".parse()?, -1204.0), ("th ih n".parse()?, -1204.0 - 3_f64.ln())])?;
    /// assert!((heard.hypotheses()[0].probability.get() - 0.75).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For a score that is NaN or positive infinity, no possible hypothesis, or too many.
    pub fn from_log_scores(
        hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
    ) -> Result<Self, Error> {
        let mut hypotheses = collect(hypotheses)?;
        let scores = || hypotheses.iter().map(|entry| entry.1);
        Error::check_each("log score", "a number below infinity", scores(), |score| {
            score < f64::INFINITY
        })?;
        let best = scores().fold(f64::NEG_INFINITY, f64::max);
        if best == f64::NEG_INFINITY {
            return Err(Error::Mass(0.0));
        }
        hypotheses
            .iter_mut()
            .for_each(|entry| entry.1 = (entry.1 - best).exp());
        Ok(Self::from_weights(hypotheses, 1.0))
    }

    /// One transcription with the recogniser's confidence in each of its phones.
    ///
    /// An error is as likely as the phone that was heard for it. A deletion has no phone, and is as
    /// likely as the less certain of its neighbours.
    ///
    /// # Errors
    /// Unless there is one confidence from 0 to 1 for each phone. Pauses are not phones.
    pub fn from_confidences(
        phones: Pronunciation,
        confidences: impl IntoIterator<Item = f64>,
    ) -> Result<Self, Error> {
        let confidences: Vec<f64> = confidences.into_iter().take(MAX_PHONES + 1).collect();
        Error::limit("heard phones", phones.len(), MAX_PHONES)?;
        Error::length("confidences", phones.len(), confidences.len())?;
        Error::check_each(
            "confidence",
            "from 0 to 1",
            confidences.iter().copied(),
            |p| (0.0..=1.0).contains(&p),
        )?;
        Ok(Self {
            confidences: Some(confidences.into_iter().map(Probability::clamped).collect()),
            ..phones.into()
        })
    }

    /// At least one weight must be positive.
    pub(crate) fn from_weights(mut weighted: Vec<(Pronunciation, f64)>, mass: f64) -> Self {
        weighted.retain(|entry| entry.1 > 0.0);
        sort(&mut weighted);
        weighted.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = weighted.iter().map(|entry| entry.1).sum();
        let share = |(phones, weight)| Hypothesis {
            phones,
            probability: Probability::clamped(weight / total),
        };
        Self {
            hypotheses: weighted.into_iter().map(share).collect(),
            mass: Probability::clamped(mass),
            confidences: None,
            narrow: false,
        }
    }

    /// Says that this is as narrow a transcription as the accepted pronunciations are.
    ///
    /// A word whose pronunciations show phonetic detail, such as aspiration, is then
    /// graded as [narrow](crate::Word::narrow). Against a broad one, no detail can be wrong.
    #[must_use]
    pub fn narrow(self) -> Self {
        Self {
            narrow: true,
            ..self
        }
    }

    pub(crate) fn is_narrow(&self) -> bool {
        self.narrow
    }

    /// The most probable phones.
    #[inline]
    pub fn best(&self) -> &Pronunciation {
        &self.hypotheses[0].phones
    }

    /// The hypotheses, most probable first. There is at least one, and their probabilities sum to 1.
    #[inline]
    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    /// The probability that the recogniser kept for none of the hypotheses.
    #[inline]
    pub fn doubt(&self) -> f64 {
        1.0 - self.mass.get()
    }

    /// The confidence in each phone, where that is what was given.
    #[inline]
    pub fn confidences(&self) -> Option<&[Probability]> {
        self.confidences.as_deref()
    }

    /// The phones of the best hypothesis in `span`, with their confidences.
    pub(crate) fn part(&self, span: Range<usize>) -> Self {
        let confidences = self.confidences().map(|all| all[span.clone()].into());
        Self {
            confidences,
            ..Pronunciation::from(&self.best()[span]).into()
        }
    }

    #[inline]
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let lengths = || {
            self.hypotheses
                .iter()
                .map(|hypothesis| hypothesis.phones.len())
        };
        Error::limit("heard phones", lengths().max().unwrap_or(0), MAX_PHONES)?;
        Error::limit(
            "phones in all the hypotheses",
            lengths().sum(),
            Self::MAX_TOTAL_PHONES,
        )
    }
}

/// Sorted, so that sums do not depend on the order in which the hypotheses came.
fn sort(hypotheses: &mut [(Pronunciation, f64)]) {
    hypotheses.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
}

fn collect(
    hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
) -> Result<Vec<(Pronunciation, f64)>, Error> {
    let hypotheses: Vec<_> = hypotheses.into_iter().collect();
    Error::limit("hypotheses", hypotheses.len(), Heard::MAX_HYPOTHESES)?;
    if hypotheses.is_empty() {
        Err(Error::Empty("hypothesis"))
    } else {
        Ok(hypotheses)
    }
}

impl From<Pronunciation> for Heard {
    #[inline]
    fn from(phones: Pronunciation) -> Self {
        let certain = Hypothesis {
            phones,
            probability: Probability::CERTAIN,
        };
        Self {
            hypotheses: SmallVec::from_buf([certain]),
            mass: Probability::CERTAIN,
            confidences: None,
            narrow: false,
        }
    }
}

impl From<&Pronunciation> for Heard {
    fn from(phones: &Pronunciation) -> Self {
        phones.clone().into()
    }
}

#[derive(Deserialize)]
struct Stored {
    hypotheses: SmallVec<[Hypothesis; 1]>,
    mass: Probability,
    confidences: Option<Box<[Probability]>>,
    #[serde(default)]
    narrow: bool,
}

impl TryFrom<Stored> for Heard {
    type Error = Error;

    fn try_from(
        Stored {
            hypotheses,
            mass,
            confidences,
            narrow,
        }: Stored,
    ) -> Result<Self, Error> {
        Error::limit("hypotheses", hypotheses.len(), Self::MAX_HYPOTHESES)?;
        let total: f64 = hypotheses
            .iter()
            .map(|hypothesis| hypothesis.probability.get())
            .sum();
        if (total - 1.0).abs() > 1e-6
            || !hypotheses.is_sorted_by(|a, b| a.probability >= b.probability)
        {
            return Err(Error::Damaged(
                "the hypotheses must be in order, and their probabilities sum to 1".into(),
            ));
        }
        if let Some(confidences) = &confidences {
            Error::length("hypotheses beside confidences", 1, hypotheses.len())?;
            Error::length("confidences", hypotheses[0].phones.len(), confidences.len())?;
        }
        Ok(Self {
            hypotheses,
            mass,
            confidences,
            narrow,
        })
    }
}
