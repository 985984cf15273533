//! From what should have been said and what was heard, to the errors.

mod result;
mod stress;

use serde::{Deserialize, Serialize};

pub use result::{Comparison, Forgiven};
pub use stress::MisplacedStress;

use crate::alignment::check_length;
use crate::policy::Word;
use crate::{
    AlignError, Aligner, Alignment, Costs, MAX_ACCEPTED, Phone, Phoneme, PhoneticCosts, Policy,
    Segment,
};

/// The share of a consonant's deletion within which two alignments are about as cheap: a little
/// more than what parts two neighbouring vowels, such as `ih` and `iy`.
const CLEARLY_CLOSER: f32 = 3.0 / 32.0;

/// What is known about a word besides its phones. Each part lets the default policy forgive more.
///
/// ```
/// use phono_rules::{Comparer, Notation::Arpabet, Phoneme, WordContext};
///
/// // "heat to", with one t for both words.
/// let context = WordContext { next: Some(Phoneme::T.phone()), ..WordContext::default() };
/// let (heat, heard) = (Arpabet.parse("HH IY1 T")?, Arpabet.parse("HH IY")?);
/// assert!(Comparer::default().compare_in(&[heat], &heard, context)?.errors().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WordContext<'a> {
    /// The written word, in any case, for the weak forms of function words.
    pub spelling: Option<&'a str>,
    /// The sound heard just before the word.
    pub previous: Option<Phone>,
    /// The sound heard just after the word.
    pub next: Option<Phone>,
}

impl<'a> From<&'a str> for WordContext<'a> {
    fn from(spelling: &'a str) -> Self {
        Self {
            spelling: Some(spelling),
            ..Self::default()
        }
    }
}

/// Finds the errors in what was heard: a [`Policy`] with an [`Aligner`].
///
/// ```
/// use phono_rules::{Comparer, Notation};
///
/// let accepted = Notation::Arpabet.parse_accepted("EY1 K IH0 NG")?;
/// let heard = Notation::Ipa.parse("ætʃɪŋ")?;
/// let comparison = Comparer::default().compare(&accepted, &heard)?;
/// let rules: Vec<String> = comparison.rules().map(|rule| rule.to_string()).collect();
/// assert_eq!(rules, ["ey → ae / # _ k", "k → ch / ey _ ih"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparer<C = PhoneticCosts> {
    policy: Policy,
    #[serde(rename = "costs")]
    aligner: Aligner<C>,
}

impl Comparer {
    /// A comparer with the default costs.
    pub fn new(policy: Policy) -> Self {
        Self::with_costs(policy, PhoneticCosts::default())
    }
}

impl Default for Comparer {
    fn default() -> Self {
        Self::new(Policy::default())
    }
}

impl From<Policy> for Comparer {
    fn from(policy: Policy) -> Self {
        Self::new(policy)
    }
}

impl<C: Costs> Comparer<C> {
    /// A comparer that aligns with other costs.
    pub const fn with_costs(policy: Policy, costs: C) -> Self {
        Self {
            policy,
            aligner: Aligner::new(costs),
        }
    }

    /// The policy.
    pub const fn policy(&self) -> Policy {
        self.policy
    }

    /// The aligner.
    pub const fn aligner(&self) -> &Aligner<C> {
        &self.aligner
    }

    /// Compares what was heard with the closest of a word's accepted pronunciations: the one with
    /// the fewest errors, then the cheapest alignment, then the first. Errors are blamed on a later
    /// pronunciation only if it is clearly closer, by a share of what deleting a consonant costs,
    /// since dictionaries list the usual one first.
    ///
    /// # Errors
    /// If there is no accepted pronunciation or more than [`MAX_ACCEPTED`], if `heard` or all of
    /// them together have more than [`MAX_PHONES`](crate::MAX_PHONES) phones, or if a cost is invalid.
    #[inline]
    pub fn compare(
        &self,
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
    ) -> Result<Comparison, AlignError> {
        self.compare_in(accepted, heard, WordContext::default())
    }

    /// As [`compare`](Self::compare), for a word whose spelling or neighbours are known.
    ///
    /// ```
    /// use phono_rules::{Comparer, Notation::Arpabet};
    ///
    /// let (and, heard) = (Arpabet.parse("AE1 N D")?, Arpabet.parse("ax n")?);
    /// assert!(Comparer::default().compare_in(&[and], &heard, "and")?.errors().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`compare`](Self::compare).
    #[inline]
    pub fn compare_in<'a>(
        &self,
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
        context: impl Into<WordContext<'a>>,
    ) -> Result<Comparison, AlignError> {
        check_accepted(accepted)?;
        let said_exactly = |canonical: &[Segment]| {
            canonical.len() == heard.len()
                && canonical
                    .iter()
                    .zip(heard)
                    .all(|(a, b)| a.phone() == b.phone() && a.mark().or(b.mark()).is_none())
        };
        if let Some(index) = accepted
            .iter()
            .position(|canonical| said_exactly(canonical.as_ref()))
        {
            return Ok(Comparison::without_differences(
                index,
                Alignment::pairs(heard.len()),
                self.policy,
            ));
        }
        let context = context.into();
        let blank =
            |index| Comparison::without_differences(index, Alignment::default(), self.policy);
        let rank = |own: &Comparison, cost: f32| (!own.is_assessed(), own.errors().len(), cost);
        let mut best = blank(0);
        let mut least = self.try_one(accepted[0].as_ref(), heard, context, &mut best)?;
        for (index, canonical) in accepted.iter().enumerate().skip(1) {
            let mut other = blank(index);
            let cost = self.try_one(canonical.as_ref(), heard, context, &mut other)?;
            let handicap = if other.errors().is_empty() {
                0.0
            } else {
                CLEARLY_CLOSER * self.aligner.costs().deletion(Phoneme::T.phone())
            };
            if rank(&other, cost + handicap) < rank(&best, least) {
                (best, least) = (other, cost);
            }
        }
        Ok(best)
    }

    /// Fills in `comparison`, which is too large to move cheaply, and gives the alignment's cost.
    fn try_one(
        &self,
        canonical: &[Segment],
        heard: &[Segment],
        context: WordContext<'_>,
        comparison: &mut Comparison,
    ) -> Result<f32, AlignError> {
        let cost;
        (comparison.alignment, cost) = self.aligner.cheapest_of_segments(canonical, heard)?;
        comparison.judge(
            self.policy,
            &Word {
                canonical,
                heard,
                context,
            },
        );
        Ok(cost)
    }

    /// Finds the errors in an alignment that the caller already has.
    ///
    /// ```
    /// use phono_rules::{Comparer, Pronunciation, WordContext};
    ///
    /// let (north, heard): (Pronunciation, Pronunciation) = ("n ao r th".parse()?, "n ao f".parse()?);
    /// let comparison = Comparer::default().compare_aligned(&north, &heard, "MMMD".parse()?, WordContext::default())?;
    /// assert_eq!(comparison.errors()[0].rule.to_string(), "r → f / ao _ th");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the alignment is of strings of other lengths.
    pub fn compare_aligned<'a>(
        &self,
        canonical: &[Segment],
        heard: &[Segment],
        alignment: Alignment,
        context: impl Into<WordContext<'a>>,
    ) -> Result<Comparison, AlignError> {
        alignment.check_lengths((canonical.len(), heard.len()))?;
        let mut comparison = Comparison::without_differences(0, alignment, self.policy);
        let context = context.into();
        comparison.judge(
            self.policy,
            &Word {
                canonical,
                heard,
                context,
            },
        );
        Ok(comparison)
    }
}

#[inline]
pub(crate) fn check_accepted(accepted: &[impl AsRef<[Segment]>]) -> Result<(), AlignError> {
    if !(1..=MAX_ACCEPTED).contains(&accepted.len()) {
        return Err(AlignError::AcceptedCount {
            count: accepted.len(),
        });
    }
    check_length(
        accepted
            .iter()
            .map(|canonical| canonical.as_ref().len())
            .sum(),
    )
}
