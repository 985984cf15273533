//! An utterance as a whole.

use phono_rules::{Phoneme, Segment};
use serde::{Deserialize, Serialize};

use super::phones::{GradedPhone, Likeness};
use super::sentence::Verdict;
use crate::error::Abstention;
use crate::evidence::Timing;

/// A recogniser leaves this share of the scale in doubt on phones that are plainly right.
const FLOOR: f64 = 0.015;
/// Listeners mind the first errors most: accuracy falls with the log of this plus the mean loss.
const FIRST_ERRORS: f64 = 0.1;
/// What each phone of an added word costs, as a share of the scale.
const ADDED: f64 = 0.3;

/// An attempt at the prompt is at least this like the words that were said, less `FEW_PHONES` over the
/// root of their phones. Or else it has a `CONTAINED` share of all the prompt's phones among other speech.
const ATTEMPT: f64 = 0.59;
const FEW_PHONES: f64 = 0.45;
const CONTAINED: f64 = 0.8;

/// In seconds: a phone of native reading, and a pause between two words that stands out.
const NATIVE_PACE: f64 = 0.09;
const LONG_PAUSE: f64 = 0.3;

/// How a whole utterance went. The three measures run from 0 to 100.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How well its phones were said: 100 for a reading without errors.
    ///
    /// It falls with the mean score of the phones, fastest at first. Added sounds and words count as
    /// errors, and fillers and repeats do not. Skipped words take away their share. `None` if no word has a score.
    pub accuracy: Option<f64>,
    /// The share of the words that were said, and not skipped or lost in noise. Words that the lexicon
    /// lacks are left out; `None` if all are.
    pub completeness: Option<f64>,
    /// How evenly it flowed, by its pace and its pauses. It needs times, and two words.
    pub fluency: Option<f64>,
    /// Whether it was an attempt at the prompt at all, and not silence, noise or other words. A
    /// [sentence](crate::GradedSentence) that was not gives no sound to practise.
    pub on_prompt: bool,
}

/// For a sentence that was stored without one.
impl Default for Summary {
    fn default() -> Self {
        Self {
            accuracy: None,
            completeness: None,
            fluency: None,
            on_prompt: true,
        }
    }
}

impl Summary {
    /// The summary of words that were graded one by one, in the order in which they were said. A
    /// [`GradedSentence`](crate::GradedSentence) has its own.
    pub fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let (mut totals, mut timed) = (Totals::default(), Vec::new());
        for verdict in verdicts {
            let phones = verdict
                .graded()
                .map(|(word, prediction)| prediction.phones_spelled(word, None))
                .unwrap_or_default();
            totals.add(verdict, &phones);
            timed.extend(
                verdict
                    .graded()
                    .and_then(|own| Some((own.0.heard().seconds()?, phones.len()))),
            );
        }
        totals.summary(Timing::of(timed.into_iter()))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Totals {
    /// The words that the lexicon has, and those of them that were said.
    known: usize,
    said: usize,
    /// The phones of skipped words; those of graded words, and their summed loss, each from 0 to 1.
    skipped: usize,
    phones: usize,
    loss: f64,
    likeness: Likeness,
}

impl Totals {
    pub fn add(&mut self, verdict: &Verdict, phones: &[GradedPhone]) {
        self.known += usize::from(*verdict != Verdict::Unknown);
        match verdict {
            Verdict::Skipped => self.skipped += phones.len(),
            Verdict::Graded(word, prediction)
                if word.heard().best().is_empty() && prediction.is_unsaid() =>
            {
                self.skipped += phones.len()
            }
            Verdict::Graded(word, prediction) => {
                let added = prediction
                    .errors
                    .iter()
                    .filter(|error| error.rule().target().is_none());
                let added =
                    added.map(|error| 1.0 + error.confidence.get() * (error.severity - 1.0));
                self.loss += phones
                    .iter()
                    .map(|own| own.score)
                    .chain(added)
                    .map(loss)
                    .sum::<f64>();
                self.phones += phones.len();
                self.said += 1;
                let own = prediction.likeness(word);
                self.likeness.shared += own.shared;
                self.likeness.expected += own.expected;
                self.likeness.heard += own.heard;
            }
            Verdict::Abstained(_, Abstention::NotAssessed) | Verdict::Unknown => {}
            Verdict::Abstained(..) => self.said += 1,
        }
    }

    /// Counts the stretch `span` of `heard`, which belongs to no word.
    pub fn add_extra(&mut self, heard: &[Segment], span: std::ops::Range<usize>) {
        use Phoneme::{Aa, Ah, Eh, Er, Hh, M, Uh};
        let sounds = |all: &[Segment]| Vec::from_iter(all.iter().flat_map(|own| own.phonemes()));
        let own = sounds(&heard[span.clone()]);
        let is_filler = own
            .iter()
            .all(|own| [Aa, Ah, Eh, Er, Hh, M, Uh].contains(own));
        // A false start is said again, more or less, and a repeat was said just before.
        let near = 2 * own.len();
        let sides = [
            &heard[span.start.saturating_sub(near)..span.start],
            &heard[span.end..heard.len().min(span.end + near)],
        ];
        let is_repeat = sides.into_iter().map(sounds).any(|side| {
            let pairs = std::collections::BTreeSet::from_iter(side.windows(2));
            own.len() > 1
                && 2 * own.windows(2).filter(|pair| pairs.contains(pair)).count() >= own.len()
        });
        if !is_filler && !is_repeat {
            self.loss += ADDED * own.len() as f64;
            self.likeness.heard += own.len();
        }
    }

    pub fn summary(&self, timing: Option<Timing>) -> Summary {
        let all = (self.phones + self.skipped) as f64;
        let accuracy = || {
            let mean = (self.loss / self.phones.max(1) as f64).min(1.0);
            100.0 * self.phones as f64 / all
                * (1.0 - (mean / FIRST_ERRORS).ln_1p() / FIRST_ERRORS.recip().ln_1p())
        };
        let is_contained = all > 0.0 && self.likeness.shared >= CONTAINED * all;
        Summary {
            accuracy: (all > 0.0).then(accuracy),
            completeness: (self.known > 0).then(|| 100.0 * self.said as f64 / self.known as f64),
            fluency: timing.filter(|own| own.words > 1).map(fluency),
            on_prompt: self.known == 0
                || self.said > 0 && self.phones == 0
                || self.likeness.share()
                    >= ATTEMPT - FEW_PHONES / (self.likeness.expected.max(1) as f64).sqrt()
                || is_contained,
        }
    }
}

fn loss(score: f64) -> f64 {
    (((score - 1.0) / 3.0 - FLOOR) / (1.0 - FLOOR)).clamp(0.0, 1.0)
}

/// The two weights are in the ratio that best follows the experts of speechocean762's training speakers.
fn fluency(timing: Timing) -> f64 {
    let slowness = (timing.pace() / NATIVE_PACE).ln().max(0.0);
    (100.0 - 30.0 * slowness - 23.0 * (timing.pause() / LONG_PAUSE).ln_1p()).max(0.0)
}
