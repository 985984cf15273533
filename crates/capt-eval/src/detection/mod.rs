//! How well a system detects and diagnoses mispronunciations.

mod counts;

use std::fmt;
use std::str::FromStr;

use phono_rules::{
    Aligner, Comparer, Comparison, Costs, Edit, Forgiven, Outcome, Phone, Policy, Segment,
    UnitCosts, WordContext,
};
use serde::{Deserialize, Serialize};

use crate::Error;
pub use counts::DetectionCounts;

/// How a detector's phones are matched with a listener's. Published figures use both ways, and F1
/// differs between them by several points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    /// `canonical`: both are aligned with the canonical phones. Each canonical phone is a decision,
    /// and so is each phone that either side inserts.
    #[default]
    Canonical,
    /// `three-alignments`: the detector's phones are also aligned with the listener's, as in the
    /// widely copied scoring script of `cageyoko/CTC-Attention-Mispronunciation`.
    /// Each phone that the listener heard or missed is a
    /// decision, so a phone that only the detector inserts costs it nothing.
    ThreeAlignments,
}

impl Convention {
    /// Both conventions, the default first.
    pub const ALL: [Self; 2] = [Self::Canonical, Self::ThreeAlignments];

    /// The name that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Canonical => "canonical",
            Self::ThreeAlignments => "three-alignments",
        }
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Convention {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |convention: &Self| convention.name().eq_ignore_ascii_case(name.trim());
        let found = Self::ALL.into_iter().find(is_named);
        found.ok_or_else(|| Error::UnknownConvention(name.to_owned()))
    }
}

/// Scores a detector's phones against a listener's.
///
/// It aligns at unit cost, as published work does, unless it is given
/// [another comparer](Self::with_comparer).
///
/// ```
/// use capt_eval::{DetectionCounts, DetectionScorer};
/// use phono_rules::Pronunciation;
///
/// let [think, heard, detected] = ["th ih ng k", "s ih ng", "f ih ng k"].map(str::parse::<Pronunciation>);
/// let mut corpus = DetectionCounts::default();
/// corpus.merge(&DetectionScorer::default().score(&[think?], &heard?, &detected?)?);
/// // It found the first error but misheard it, and missed the second.
/// assert_eq!((corpus.diagnosis_errors, corpus.recall()), (1, Some(0.5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DetectionScorer<C = UnitCosts> {
    comparer: Comparer<C>,
    convention: Convention,
}

impl Default for DetectionScorer {
    fn default() -> Self {
        Self::new(Policy::default(), Convention::default())
    }
}

impl DetectionScorer {
    /// A scorer that takes `policy` for what is an error, on both sides. Published figures count
    /// every difference, which is [`Policy::strict`].
    pub const fn new(policy: Policy, convention: Convention) -> Self {
        Self::with_comparer(Comparer::with_costs(policy, UnitCosts), convention)
    }
}

impl<C: Costs> DetectionScorer<C> {
    /// A scorer that aligns with the comparer's costs. The phone error rate stays at unit cost.
    pub const fn with_comparer(comparer: Comparer<C>, convention: Convention) -> Self {
        Self {
            comparer,
            convention,
        }
    }

    /// The counts of one word or utterance. They are all zero where the listener heard only noise.
    ///
    /// # Errors
    /// As [`Comparer::compare`].
    pub fn score(
        &self,
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
        detected: &[Segment],
    ) -> Result<DetectionCounts, Error> {
        self.score_in(accepted, heard, detected, WordContext::default())
    }

    /// As [`score`](Self::score), for a word whose spelling or neighbours are known.
    ///
    /// # Errors
    /// As [`Comparer::compare`].
    pub fn score_in(
        &self,
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
        detected: &[Segment],
        context: WordContext<'_>,
    ) -> Result<DetectionCounts, Error> {
        let [counts] = self.score_by([self.convention], accepted, heard, detected, context)?;
        Ok(counts)
    }

    /// As [`score_in`](Self::score_in), by several conventions at once, which share their alignments.
    ///
    /// # Errors
    /// As [`Comparer::compare`].
    pub fn score_by<const N: usize>(
        &self,
        conventions: [Convention; N],
        accepted: &[impl AsRef<[Segment]>],
        heard: &[Segment],
        detected: &[Segment],
        context: WordContext<'_>,
    ) -> Result<[DetectionCounts; N], Error> {
        let listener = self.comparer.compare_in(accepted, heard, context)?;
        if !listener.is_assessed() {
            return Ok([DetectionCounts::default(); N]);
        }
        let target = &accepted[listener.accepted()..=listener.accepted()];
        let mut detector = self.comparer.compare_in(accepted, detected, context)?;
        // Errors can be matched only against one pronunciation; no errors need no matching.
        let mut is_other_variant = detector.accepted() != listener.accepted();
        if is_other_variant && !detector.errors().is_empty() {
            detector = self.comparer.compare_in(target, detected, context)?;
            is_other_variant = false;
        }

        let (said, found) = (self.sounds(heard), self.sounds(detected));
        let recognition = DetectionCounts {
            phone_errors: Aligner::new(UnitCosts).distance(&said, &found)? as u64,
            heard_phones: said.len() as u64,
            ..DetectionCounts::default()
        };
        let canonical = target[0].as_ref();
        let mut all = [recognition; N];
        for (convention, counts) in conventions.into_iter().zip(&mut all) {
            match convention {
                Convention::ThreeAlignments if !is_other_variant => {
                    self.count_by_heard([canonical, heard, detected], &listener, &detector, counts)?
                }
                // A detector that heard another accepted pronunciation accepts every phone.
                _ => count_by_canonical(
                    canonical.len(),
                    listener.errors(),
                    detector.errors(),
                    counts,
                ),
            }
        }
        Ok(all)
    }

    /// A segment as the policy tells sounds apart. Noise is no sound.
    fn sound(&self, segment: Segment) -> Option<Outcome> {
        let outcome = Outcome::of(segment)?;
        let is_strict = self.comparer.policy().is_strict();
        Some(outcome.map(|phone| if is_strict { phone } else { phone.broad() }))
    }

    fn sounds(&self, segments: &[Segment]) -> Vec<Outcome> {
        segments
            .iter()
            .filter_map(|&segment| self.sound(segment))
            .collect()
    }

    fn count_by_heard(
        &self,
        [canonical, heard, detected]: [&[Segment]; 3],
        listener: &Comparison,
        detector: &Comparison,
        counts: &mut DetectionCounts,
    ) -> Result<(), Error> {
        let mut detected_as = vec![Outcome::Nothing; heard.len()];
        for column in self
            .comparer
            .aligner()
            .align_segments(heard, detected)?
            .columns()
        {
            let sound = column
                .heard_index()
                .and_then(|index| self.sound(detected[index]));
            match (column.canonical_index(), sound) {
                (Some(index), Some(sound)) => detected_as[index] = sound,
                (None, Some(_)) => counts.uncounted_insertions += 1,
                (_, None) => {}
            }
        }
        for column in listener.alignment().columns() {
            let is_here =
                |edit: &&Edit| (edit.canonical, edit.heard) == (column.canonical, column.heard);
            let error = listener
                .errors()
                .iter()
                .find(is_here)
                .map(|edit| edit.rule.outcome());
            let Some(index) = column.heard_index() else {
                counts.decide(error, change_at(detector.errors(), column.canonical));
                continue;
            };
            let Some(said) = self.sound(heard[index]) else {
                continue;
            };
            let target = column
                .canonical_index()
                .and_then(|index| self.sound(canonical[index]));
            let found = detected_as[index];
            let forgives = |Forgiven { edit, .. }: &Forgiven| {
                edit.canonical == column.canonical
                    && edit.rule.target().is_some() == target.is_some()
                    && edit.rule.outcome().map(Phone::broad) == found
            };
            let is_accepted = found == target.unwrap_or(Outcome::Nothing)
                || (error.is_none() && found == said)
                || detector.forgiven().iter().any(forgives);
            counts.decide(error.map(|_| said), (!is_accepted).then_some(found));
        }
        Ok(())
    }
}

/// What the canonical phone at `index` wrongly became, if anything.
fn change_at(errors: &[Edit], index: usize) -> Option<Outcome> {
    let change = at(errors, index)
        .iter()
        .find(|edit| edit.rule.target().is_some());
    change.map(|edit| edit.rule.outcome())
}

/// The insertions before the canonical phone at `index`, and its own error.
fn at(errors: &[Edit], index: usize) -> &[Edit] {
    let rest = &errors[errors.partition_point(|edit| edit.canonical < index)..];
    &rest[..rest.partition_point(|edit| edit.canonical == index)]
}

fn count_by_canonical(
    phones: usize,
    listener: &[Edit],
    detector: &[Edit],
    counts: &mut DetectionCounts,
) {
    for index in 0..=phones {
        let (listener, detector) = (at(listener, index), at(detector, index));
        if index < phones {
            counts.decide(change_at(listener, index), change_at(detector, index));
        }
        if listener.is_empty() && detector.is_empty() {
            continue;
        }
        let inserted = |errors: &[Edit]| -> Vec<Outcome> {
            let insertions = errors.iter().filter(|edit| edit.rule.target().is_none());
            insertions.map(|edit| edit.rule.outcome()).collect()
        };
        // In one gap, equal insertions are matched first, and the others in turn.
        let (mut said, mut found) = (inserted(listener), inserted(detector));
        said.retain(|outcome| {
            let same = found.iter().position(|other| other == outcome);
            counts.correct_diagnoses += u64::from(same.is_some());
            same.map(|place| found.remove(place)).is_none()
        });
        for place in 0..said.len().max(found.len()) {
            counts.decide(said.get(place).copied(), found.get(place).copied());
        }
    }
}
