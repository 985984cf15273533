//! From a CTC recogniser's frames to graded sentences.

use anyhow::Result;
use gradation_models::{GradedSentence, Grader};
use phono_rules::{Comparer, Lexicon, Notation, Outcome, Phoneme, Posteriors, Vocabulary};
use rand::RngExt;

use super::{Job, Prepared, job, with_peer};
use crate::arrays::Arrays;
use crate::inputs::seeded;
use crate::inputs::words::{Dictionary, Reading};

pub(super) const JOBS: &[Job] = &[
    job("ctc", 20, "seconds", |size, words| {
        prepare(size, words, false)
    }),
    job("ctc-sentences", 3600, "seconds", |size, words| {
        prepare(size, words, false)
    }),
    job("ctc-passage", 600, "seconds", |size, words| {
        prepare(size, words, true)
    }),
];

/// The blank, then the phonemes.
const TOKENS: usize = 1 + Phoneme::COUNT;
const FRAMES_A_SECOND: usize = 50;

struct Recordings {
    lexicon: Lexicon,
    vocabulary: Vocabulary,
    /// Each prompt, and its logits.
    all: Vec<(String, Vec<f32>)>,
}

/// Sentences of ten words, or one passage of them. Each phone stands out of noise for one or two
/// frames, and blanks bring it to a tenth of a second on average.
fn prepare(seconds: usize, dictionary: &Dictionary, is_passage: bool) -> Prepared {
    let (rng, (lexicon, readings)) = (&mut seeded(), dictionary.readings(4 * seconds + 10)?);
    let (mut all, mut frames) = (Vec::<(String, Vec<f32>)>::new(), 0);
    for Reading { prompt, heard } in readings {
        let mut logits = Vec::new();
        for phone in Notation::Arpabet.parse(&heard)?.phones() {
            let marked =
                std::iter::repeat_n(1 + phone.nearest_english().index(), rng.random_range(1..=2));
            for token in marked.chain(std::iter::repeat_n(0, rng.random_range(1..=6))) {
                logits.extend(
                    (0..TOKENS).map(|own| {
                        rng.random_range(0.0..5.0) + if own == token { 9.0 } else { 0.0 }
                    }),
                );
            }
        }
        frames += logits.len() / TOKENS;
        match all.last_mut().filter(|_| is_passage) {
            Some(passage) => {
                passage.0 += &prompt;
                passage.1.append(&mut logits);
            }
            None => all.push((prompt, logits)),
        }
        if frames >= seconds * FRAMES_A_SECOND {
            break;
        }
    }
    let tokens = ["<pad>"].into_iter().chain(Phoneme::ALL.map(Phoneme::name));
    let vocabulary = Vocabulary::new(tokens, Notation::Arpabet)?;
    with_peer(
        Recordings {
            lexicon,
            vocabulary,
            all,
        },
        Recordings::grade,
        |own, _, arrays| own.export(arrays),
    )
}

impl Recordings {
    fn posteriors(&self, logits: &[f32]) -> Result<Posteriors> {
        Ok(Posteriors::new(
            logits,
            [logits.len() / TOKENS, TOKENS],
            &self.vocabulary,
        )?)
    }

    fn grade(&self) -> Result<Vec<GradedSentence>> {
        let grade = |(prompt, logits): &(String, Vec<f32>)| {
            Ok(Grader::english().grade_sentence(
                prompt,
                &self.lexicon,
                &self.posteriors(logits)?,
            )?)
        };
        self.all.iter().map(grade).collect()
    }

    /// Each recording's frames, sounds and slots; the sounds of its best reading; which of them each
    /// slot replaces; and the probability of each token there.
    fn export(&self, arrays: &Arrays) -> Result<()> {
        let (mut sizes, mut sounds, mut slots, mut answer) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (prompt, logits) in &self.all {
            let found = Comparer::default()
                .compare_posteriors(&self.lexicon.prompt(prompt), &self.posteriors(logits)?)?;
            sounds.extend(
                found
                    .heard
                    .phones()
                    .map(|own| 1 + own.nearest_english().index()),
            );
            let before = slots.len();
            for (word, place) in found.words.iter().zip(&found.segmentation.words) {
                let mut start = place.span.start;
                for slot in &word.slots {
                    let end = start + usize::from(slot.heard != Outcome::Nothing);
                    slots.push([std::mem::replace(&mut start, end), end]);
                    answer.extend(slot.outcomes().map(|own| own.1));
                }
            }
            sizes.extend([
                logits.len() / TOKENS,
                found.heard.len(),
                slots.len() - before,
            ]);
        }
        for (name, values) in [
            ("sizes", sizes),
            ("sounds", sounds),
            ("slots", slots.concat()),
        ] {
            arrays.integers(name, values.into_iter().map(|own| own as i64))?;
        }
        arrays.reals("logits", self.all.iter().flat_map(|own| &own.1).copied())?;
        arrays.reals("answer", answer)
    }
}
