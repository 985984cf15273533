//! From what should have been said and what was heard, to the errors.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::alignment::check_length;
use crate::policy::Word;
use crate::{
    AlignError, Aligner, Alignment, Costs, Edit, Leniency, MAX_ACCEPTED, Op, Outcome, Phone,
    PhoneticCosts, Policy, Rule, Segment,
};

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

/// A difference that the policy does not count as an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Forgiven {
    /// The difference, with the phones exactly as they were transcribed.
    pub edit: Edit,
    /// Why it is no error.
    pub reason: Leniency,
}

/// How what was heard differs from the closest accepted pronunciation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    accepted: usize,
    assessed: bool,
    strict: bool,
    alignment: Alignment,
    errors: SmallVec<[Edit; 3]>,
    forgiven: Vec<Forgiven>,
}

impl Comparison {
    #[inline]
    fn without_differences(accepted: usize, alignment: Alignment, policy: Policy) -> Self {
        Self {
            accepted,
            assessed: true,
            strict: policy.is_strict(),
            alignment,
            errors: SmallVec::new(),
            forgiven: Vec::new(),
        }
    }

    /// The index of the closest accepted pronunciation, to which canonical indices refer.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// False if the word was heard only as `spn`, or its canonical form has a segment without a
    /// phone. Such a word has no errors, but is not known to be right.
    pub fn is_assessed(&self) -> bool {
        self.assessed
    }

    /// The alignment, with a column for every segment whatever the policy forgives.
    pub fn alignment(&self) -> &Alignment {
        &self.alignment
    }

    /// The errors, from left to right. Unless the policy is strict, their rules have
    /// [broad](Phone::broad) phones, so that one error gives one rule in any notation.
    #[inline]
    pub fn errors(&self) -> &[Edit] {
        &self.errors
    }

    /// The rules of the errors, from left to right.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.errors.iter().map(|edit| edit.rule)
    }

    /// The differences that are not errors, from left to right.
    #[inline]
    pub fn forgiven(&self) -> &[Forgiven] {
        &self.forgiven
    }

    /// The phones that were assessed, as the errors' rules write them.
    pub(crate) fn canonical_phones(
        &self,
        accepted: &[impl AsRef<[Segment]>],
    ) -> Result<impl Iterator<Item = Phone>, AlignError> {
        let canonical = accepted
            .get(self.accepted)
            .ok_or(AlignError::AcceptedCount {
                count: accepted.len(),
            })?
            .as_ref();
        self.alignment
            .check_lengths((canonical.len(), self.alignment.lengths().1))?;
        let phones = canonical
            .iter()
            .filter(|_| self.assessed)
            .filter_map(|segment| segment.phone());
        Ok(phones.map(|phone| if self.strict { phone } else { phone.broad() }))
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
    /// the fewest errors, then the cheapest alignment, then the first.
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
        let candidate = |index: usize| {
            let canonical = accepted[index].as_ref();
            let (alignment, cost) = self.aligner.cheapest_of_segments(canonical, heard)?;
            Ok((
                self.judge(
                    index,
                    Word {
                        canonical,
                        heard,
                        context,
                    },
                    alignment,
                ),
                cost,
            ))
        };
        let rank = |(comparison, cost): &(Comparison, f32)| {
            (!comparison.assessed, comparison.errors.len(), *cost)
        };
        let mut best = candidate(0)?;
        for index in 1..accepted.len() {
            let other = candidate(index)?;
            if rank(&other) < rank(&best) {
                best = other;
            }
        }
        Ok(best.0)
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
        Ok(self.judge(
            0,
            Word {
                canonical,
                heard,
                context: context.into(),
            },
            alignment,
        ))
    }

    #[inline]
    fn judge(&self, accepted: usize, word: Word<'_>, alignment: Alignment) -> Comparison {
        let mut comparison = Comparison::without_differences(accepted, alignment, self.policy);
        let only_noise =
            !word.heard.is_empty() && word.heard.iter().all(|&segment| segment == Segment::NOISE);
        if only_noise
            || word
                .canonical
                .iter()
                .any(|segment| segment.phone().is_none())
        {
            comparison.assessed = false;
            return comparison;
        }
        let Comparison {
            alignment,
            errors,
            forgiven,
            ..
        } = &mut comparison;
        for (index, column) in alignment.columns().enumerate() {
            if column.op == Op::Pair
                && word.canonical[column.canonical].phone() == word.heard[column.heard].phone()
                && word.heard[column.heard].mark().is_none()
            {
                continue;
            }
            let Some(edit) = Edit::in_column(column, word.canonical, word.heard) else {
                continue;
            };
            if self.policy.is_strict() {
                errors.push(edit);
                continue;
            }
            let rule = match (
                self.policy.excuse(&word, alignment.ops(), index, edit),
                edit.rule.outcome(),
            ) {
                (None, _) => edit.rule,
                // An acceptable phone, badly made, is a distortion of the target.
                (Some(_), Outcome::Distorted(_)) => {
                    let distortion = edit
                        .rule
                        .outcome()
                        .map(|said| edit.rule.target().unwrap_or(said));
                    Rule::of_change(
                        edit.rule.target(),
                        distortion,
                        edit.rule.left(),
                        edit.rule.right(),
                    )
                    .unwrap_or(edit.rule)
                }
                (Some(reason), _) => {
                    forgiven.push(Forgiven { edit, reason });
                    continue;
                }
            };
            errors.push(Edit {
                rule: rule.broad().unwrap_or(rule),
                ..edit
            });
        }
        comparison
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
