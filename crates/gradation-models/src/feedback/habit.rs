//! Doubtful errors that add up to a habit.
//!
//! A belief assumes that the learner makes an error as seldom as others do. Where the same error keeps
//! turning up, the learner's own rate replaces that assumption (empirical Bayes). Each time that the
//! sound is said without the error lowers the rate, so a recogniser's stray false alarms never add up.

use phono_rules::{Outcome, Phone, Phoneme};
use rustc_hash::FxHashMap;

use super::sum;
use crate::evidence::Word;
use crate::grading::prediction::{GradedError, Prediction};

/// The rate of any one error that a belief assumes, and the number of attempts that this is worth.
pub(crate) const USUAL_RATE: f64 = 0.02;
const USUAL_ATTEMPTS: f64 = 10.0;
/// Rounds of expectation-maximisation.
const ROUNDS: usize = 30;

/// Each error that is a matter of belief, with its word and its confidence in the light of the others.
pub(super) fn confidences<'w>(
    graded: &[(&'w Word, &'w Prediction)],
) -> Vec<(&'w Word, &'w Prediction, &'w GradedError, f64)> {
    let mut attempts = [0_usize; Phoneme::COUNT + 1];
    let index =
        |target: Option<Phone>| target.map_or(Phoneme::COUNT, |own| own.nearest_english().index());
    let mut groups: FxHashMap<(usize, Outcome), Vec<_>> = FxHashMap::default();
    for &(word, prediction) in graded {
        let Some(placement) = prediction
            .placement
            .as_ref()
            .filter(|_| prediction.is_believed())
        else {
            continue;
        };
        // A word is one attempt not to add a sound.
        let phones = word
            .accepted()
            .get(placement.accepted)
            .into_iter()
            .flat_map(|own| own.phones());
        phones
            .map(Some)
            .chain([None])
            .for_each(|target| attempts[index(target)] += 1);
        for error in prediction
            .errors
            .iter()
            .filter(|error| error.stress.is_none())
        {
            let group = groups
                .entry((index(error.rule().target()), error.rule().outcome()))
                .or_default();
            group.push((word, prediction, error, error.confidence.get()));
        }
    }
    for (&(target, _), group) in groups.iter_mut().filter(|own| own.1.len() > 1) {
        let others = attempts[target].max(group.len()) as f64 - 1.0;
        for _ in 0..ROUNDS {
            let total = sum(group.iter().map(|own| own.3));
            for (_, _, error, now) in group.iter_mut() {
                let rate = ((total - *now + USUAL_ATTEMPTS * USUAL_RATE)
                    / (others + USUAL_ATTEMPTS))
                    .max(USUAL_RATE);
                let (alone, gain) = (
                    error.confidence.get(),
                    rate / (1.0 - rate) / (USUAL_RATE / (1.0 - USUAL_RATE)),
                );
                *now = alone * gain / (alone * gain + 1.0 - alone);
            }
        }
    }
    groups.into_values().flatten().collect()
}
