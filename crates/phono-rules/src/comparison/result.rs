//! A word's errors, and the differences that are not errors.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::policy::Word;
use crate::{
    AlignError, Alignment, Edit, Leniency, MAX_ACCEPTED, Op, Outcome, Phone, Policy, Rule,
    RuleKind, Segment,
};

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
#[serde(try_from = "Unchecked")]
pub struct Comparison {
    accepted: usize,
    assessed: bool,
    strict: bool,
    pub(super) alignment: Alignment,
    errors: SmallVec<Edit, 3>,
    forgiven: Vec<Forgiven>,
}

impl Comparison {
    #[inline]
    pub(super) fn without_differences(
        accepted: usize,
        alignment: Alignment,
        policy: Policy,
    ) -> Self {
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

    /// The errors for each canonical phone, which insertions can take past 1. `None` if there is
    /// no canonical phone, or the word was not assessed.
    pub fn error_rate(&self) -> Option<f64> {
        let phones = self.alignment.lengths().0;
        (self.assessed && phones > 0).then(|| self.errors.len() as f64 / phones as f64)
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
        let written = |phone: Phone| if self.strict { phone } else { phone.broad() };
        let at = |index: usize| {
            canonical
                .get(index)
                .and_then(|own| own.phone())
                .map(written)
        };
        for edit in &self.errors {
            let span = edit.canonical_span();
            let target = at(span.start).filter(|_| !span.is_empty());
            let found = [target, at(span.start.wrapping_sub(1)), at(span.end)];
            if found != [edit.rule.target(), edit.rule.left(), edit.rule.right()] {
                return Err(AlignError::OtherWord { rule: edit.rule });
            }
        }
        let phones = canonical.iter().filter(|_| self.assessed);
        Ok(phones.filter_map(|segment| segment.phone()).map(written))
    }

    /// Sorts the differences in the alignment into errors and what `policy` forgives.
    pub(super) fn judge(&mut self, policy: Policy, word: &Word<'_>) {
        let only_noise =
            !word.heard.is_empty() && word.heard.iter().all(|&segment| segment == Segment::NOISE);
        if only_noise
            || word
                .canonical
                .iter()
                .any(|segment| segment.phone().is_none())
        {
            self.assessed = false;
            return;
        }
        let Comparison {
            alignment,
            errors,
            forgiven,
            ..
        } = self;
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
            if policy.is_strict() {
                errors.push(edit);
                continue;
            }
            let rule = match (
                policy.excuse(word, alignment.ops(), index, edit),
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
            // Where the broad phones hide a difference that counts, the target was not said as it should be.
            let distortion = || {
                let outcome = Outcome::Distorted(rule.target()?);
                Rule::of_change(rule.target(), outcome, rule.left(), rule.right())?.broad()
            };
            errors.push(Edit {
                rule: rule.broad().or_else(distortion).unwrap_or(rule),
                ..edit
            });
        }
    }

    /// Whether `edits` stand in columns of their own kinds, in order.
    fn has_columns_for(&self, mut edits: impl Iterator<Item = Edit>) -> bool {
        let mut columns = self.alignment.columns();
        edits.all(|edit| {
            let op = match edit.rule.kind() {
                RuleKind::Insertion => Op::Insert,
                RuleKind::Deletion => Op::Delete,
                _ => Op::Pair,
            };
            let place = (op, edit.canonical, edit.heard);
            self.assessed && columns.any(|own| (own.op, own.canonical, own.heard) == place)
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    accepted: usize,
    assessed: bool,
    strict: bool,
    alignment: Alignment,
    errors: SmallVec<Edit, 3>,
    forgiven: Vec<Forgiven>,
}

impl TryFrom<Unchecked> for Comparison {
    type Error = &'static str;

    fn try_from(stored: Unchecked) -> Result<Self, Self::Error> {
        let loaded = Self {
            accepted: stored.accepted,
            assessed: stored.assessed,
            strict: stored.strict,
            alignment: stored.alignment,
            errors: stored.errors,
            forgiven: stored.forgiven,
        };
        let fits = loaded.accepted < MAX_ACCEPTED
            && loaded.has_columns_for(loaded.errors.iter().copied())
            && loaded.has_columns_for(loaded.forgiven.iter().map(|own| own.edit));
        fits.then_some(loaded)
            .ok_or("the comparison's indices do not fit its alignment")
    }
}
