//! How different an error sounds from its target, and how wrong.

use perceptual_distance::DistanceTable;
use phono_rules::{Outcome, Pronunciation, Rule, RuleKind, Segment};
use serde::{Deserialize, Serialize};

use super::cues::Cues;
use super::features::Description;
use crate::evidence::{Finding, Findings, Mitigation, Reading};
use crate::scale::Probability;

/// The perceptual distance of a rule's change, from 0 to 1.
#[inline]
pub(crate) fn distance(table: &DistanceTable, rule: Rule) -> f64 {
    match (rule.target(), rule.outcome()) {
        (Some(target), Outcome::Distorted(said)) if said == target => table.distortion(target),
        (Some(target), outcome) => match outcome.segment() {
            Some(said) => table.segment_distance(Segment::new(target), said),
            None => table.deletion(target),
        },
        (None, outcome) => match outcome.phone() {
            Some(added) => table.insertion(added),
            None => mean(table.phones().iter().map(|&phone| table.insertion(phone))),
        },
    }
}

/// A table has at least two phones, so none of the lists that are averaged is empty.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count.max(1) as f64
}

/// Places a change on the line from an accented phone, at 0, to an unspecified wrong one, at 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Perception {
    distances: DistanceTable,
    /// The distance that stands for 0.
    accented: Probability,
    /// The distance that stands for 1.
    wrong: Probability,
    /// A model of format 1 has none. It goes by distance alone, and does not hear stress.
    #[serde(default)]
    cues: Option<Cues>,
}

impl Perception {
    /// A wrong phone is taken to be as far off as the others of its class are on average.
    pub fn new(distances: DistanceTable, cues: Option<Cues>) -> Self {
        let over_phones = |measure: &dyn Fn(phono_rules::Phone) -> f64| {
            Probability::clamped(mean(distances.phones().iter().map(|&phone| measure(phone))))
        };
        let accented = over_phones(&|phone| distances.distortion(phone));
        let wrong = over_phones(&|phone| distances.average_distance(phone).unwrap_or(1.0));
        Self {
            distances,
            accented,
            wrong,
            cues,
        }
    }

    pub fn cues(&self) -> Option<&Cues> {
        self.cues.as_ref()
    }

    /// What a narrow transcription's forgiven details multiply the word's own burden by.
    ///
    /// No rated corpus has such details. Each counts as an accented phone does, or as its share of
    /// one by distance.
    #[inline]
    pub fn accent(&self, details: &[Rule], is_diluted: bool) -> f64 {
        // What one accented phone adds to a word of speechocean762, where one expert marks it and
        // where all agree on it.
        let accented = if is_diluted { 0.65 } else { 3.1 };
        let share =
            |&rule| (distance(&self.distances, rule) / self.accented.get().max(1e-6)).min(1.0);
        1.0 + accented * details.iter().map(share).sum::<f64>()
    }

    /// The errors of a reading whose burdens add up. Native variants count once, so that any number
    /// of them stays minor.
    #[inline]
    pub fn charged(&self, findings: &Findings, reading: &Reading) -> impl Iterator<Item = usize> {
        let mut has_variant = false;
        reading
            .errors
            .iter()
            .map(|&error| error as usize)
            .filter(move |&error| {
                let is_variant =
                    findings.errors[error].mitigation == Some(Mitigation::NativeVariant);
                !(is_variant && self.cues.is_some() && std::mem::replace(&mut has_variant, true))
            })
    }

    /// What the weights need to know of an error in `canonical`.
    #[inline]
    pub fn describe(&self, canonical: &Pronunciation, error: &Finding) -> Description {
        let rule = error.edit.rule;
        let distance = distance(&self.distances, rule);
        let span = (self.wrong.get() - self.accented.get()).max(1e-6);
        let relative = (distance - self.accented.get()) / span;
        let (wrongness, share) = match &self.cues {
            Some(cues) => (
                cues.wrongness(canonical, error, distance, relative),
                cues.share(error),
            ),
            None => (by_distance_alone(rule, distance, relative), 1.0),
        };
        Description {
            rule,
            at: error.edit.canonical,
            is_stress: error.stress.is_some(),
            shares_kind: self.cues.is_some(),
            wrongness: wrongness as f32,
            share,
            distance,
        }
    }
}

fn by_distance_alone(rule: Rule, distance: f64, relative: f64) -> f64 {
    match (rule.kind(), rule.outcome()) {
        (RuleKind::Distortion, _) => 0.0,
        (_, Outcome::Unrecognisable) => 1.0,
        (RuleKind::Insertion, _) => distance,
        // The first step out of a phoneme costs the most. The weights were learnt between 0 and 1,
        // and are not trusted far outside.
        _ if relative > 0.0 => relative.sqrt().min(1.25),
        _ => relative.max(-0.25),
    }
}
