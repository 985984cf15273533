//! Word stress on the wrong syllable.

use serde::{Deserialize, Serialize};

use super::Comparison;
use crate::syllable::nuclei;
use crate::{Column, Edit, Op, Outcome, Phoneme, Rule, Segment, Stress};

/// The main stress of a word, heard on a syllable that no accepted pronunciation stresses.
///
/// Syllables are those of the canonical pronunciation, and count from 0. `Display` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MisplacedStress {
    /// The syllable that should have it.
    pub expected: u16,
    /// The syllable that had it.
    pub heard: u16,
}

impl Comparison {
    /// The misplaced stress, if both sides mark stress and it is on the wrong syllable.
    ///
    /// The edit gives its place: the vowel that should have been stressed, as a distortion of that
    /// vowel. `accepted` and `heard` are what was compared.
    ///
    /// ```
    /// use phono_rules::{Comparer, Notation::Arpabet};
    ///
    /// let (hotel, heard) = ([Arpabet.parse("HH OW0 T EH1 L")?], Arpabet.parse("HH OW1 T EH0 L")?);
    /// let comparison = Comparer::default().compare(&hotel, &heard)?;
    /// let (stress, edit) = comparison.misplaced_stress(&hotel, &heard).unwrap();
    /// assert_eq!((stress.expected, stress.heard, edit.canonical), (1, 0, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn misplaced_stress(
        &self,
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
    ) -> Option<(MisplacedStress, Edit)> {
        let is_primary = |segment: &Segment| segment.stress() == Stress::Primary;
        let canonical = accepted.get(self.accepted())?.as_ref();
        if !heard.iter().any(is_primary)
            || self.alignment.lengths() != (canonical.len(), heard.len())
        {
            return None;
        }
        // The usual case is settled before the syllables are listed.
        let is_in_place = |own: Column| {
            own.op == Op::Pair
                && is_primary(&canonical[own.canonical])
                && is_primary(&heard[own.heard])
        };
        if self.alignment.columns().any(is_in_place) {
            return None;
        }
        let is_nucleus = |column: &Column| {
            column.op != Op::Insert && nuclei(&canonical[column.canonical..][..1]).count() == 1
        };
        let syllables: Vec<Column> = self.alignment.columns().filter(is_nucleus).collect();
        let was_stressed = |syllable: &usize| {
            let column = syllables[*syllable];
            column.op == Op::Pair && is_primary(&heard[column.heard])
        };
        let is_accepted = |syllable: usize| {
            accepted.iter().map(AsRef::as_ref).any(|own| {
                nuclei(own).count() == syllables.len()
                    && nuclei(own)
                        .nth(syllable)
                        .is_some_and(|at| is_primary(&own[at]))
            })
        };
        let mut stressed = (0..syllables.len()).filter(was_stressed);
        if stressed.clone().any(is_accepted) {
            return None;
        }
        // Of two main stresses, as CMUdict gives *thirteen*, the later is the citation form's.
        let expected = syllables
            .iter()
            .rposition(|own| is_primary(&canonical[own.canonical]))?;
        let misplaced = MisplacedStress {
            expected: expected as u16,
            heard: stressed.next()? as u16,
        };
        // If that syllable is lost, the loss is the error.
        let column = Some(syllables[expected]).filter(|own| own.op == Op::Pair)?;
        let phone = |at: usize| Some(canonical.get(at)?.phone()?.broad());
        let (at, vowel) = (column.canonical, phone(column.canonical)?);
        let rule = Rule::of_change(
            Some(vowel),
            Outcome::Distorted(vowel),
            phone(at.wrapping_sub(1)),
            phone(at + 1),
        )?;
        let edit = Edit {
            rule,
            canonical: at,
            heard: column.heard,
        };
        Some((misplaced, edit))
    }
}

impl MisplacedStress {
    /// Whether moving the stress brings `edit` with it: a full vowel in a weak syllable that took
    /// the stress, or a weak vowel in the syllable that lost it.
    pub fn explains(self, canonical: &[Segment], edit: Edit) -> bool {
        use Phoneme::{Ah, Ax, Er, Ih, Uh};
        let said = edit.rule.outcome().phone().map(|own| own.nearest_english());
        let is_in = |syllable: u16| {
            edit.rule.target().is_some()
                && nuclei(canonical).nth(syllable.into()) == Some(edit.canonical)
        };
        said.is_some_and(|said| {
            is_in(self.expected) && matches!(said, Ah | Ax | Er | Ih | Uh)
                || is_in(self.heard)
                    && said.is_vowel()
                    && !canonical[edit.canonical].stress().is_stressed()
        })
    }

    /// Whether natives move the stress so too: from the last syllable to an earlier one with
    /// secondary stress, as they do in *afternoon tea*.
    pub fn is_rhythmic(self, canonical: &[Segment]) -> bool {
        let stress = nuclei(canonical)
            .nth(self.heard.into())
            .map(|at| canonical[at].stress());
        stress == Some(Stress::Secondary)
            && usize::from(self.expected) + 1 == nuclei(canonical).count()
    }
}

impl std::fmt::Display for MisplacedStress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [heard, expected] = [self.heard, self.expected].map(|own| u32::from(own) + 1);
        write!(f, "stress on syllable {heard}, not {expected}")
    }
}
