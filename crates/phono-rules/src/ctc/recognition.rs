//! A prompt's words and phones among a recogniser's frames.

use std::ops::Range;

use super::goodness::{Goodness, forced_rows};
use super::lattice::Lattice;
use super::slot::{Slot, forgive};
use super::viterbi::{Path, Role, Sound, best_path, spread};
use super::vocabulary::{BLANK, phoneme};
use super::{CtcError, Posteriors};
use crate::comparison::check_accepted;
use crate::{
    Comparer, Costs, Phone, PromptWord, Pronunciation, Segmentation, WordContext, WordPlace,
};

/// The best reading has a wrong, missing or added phone where that is e⁴ times as probable.
const EDIT: f64 = 4.0;
/// A stray sound that is further than this from both words belongs to neither.
const PAUSE_SECONDS: f64 = 0.3;

/// A recording against its prompt. See [`Comparer::compare_posteriors`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recognition {
    /// The best reading, with its errors and its extra speech.
    pub heard: Pronunciation,
    /// When each of its phones was said.
    pub seconds: Vec<Range<f64>>,
    /// Which of them belong to each word, and which to none.
    pub segmentation: Segmentation,
    /// Every word of the prompt, in order.
    pub words: Vec<RecognisedWord>,
}

/// One word of a [`Recognition`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecognisedWord {
    /// The accepted pronunciation that fits the frames best.
    pub accepted: usize,
    /// Its phones and gaps, in order; none for a word without pronunciations.
    ///
    /// A gap has a slot for each sound that was added in it, or else one. An empty gap has none beside
    /// a phone that was left out, whose slot holds the same frames. That between two words is the first's.
    pub slots: Vec<Slot>,
    /// When it was said; `None` if nothing was heard for it.
    pub seconds: Option<Range<f64>>,
    /// How many seconds it lasts in the forced alignment that gives its phones' [`Goodness`].
    pub forced_seconds: f64,
}

impl<C: Costs> Comparer<C> {
    /// Finds each word and phone of `prompt` in a CTC recogniser's frames, with the probability of every
    /// substitution, deletion and insertion.
    ///
    /// Words may be skipped, repeated or added. Time and memory grow linearly with the recording.
    /// Only the policy counts here, since the frames themselves decide the alignment.
    ///
    /// ```
    /// use phono_rules::{Comparer, Lexicon, Notation, Phoneme, Posteriors, Vocabulary};
    ///
    /// let vocabulary = Vocabulary::new(["<pad>", "TH", "S", "AO"], Notation::Arpabet)?;
    /// let frames = [[0.0, 0.2, 0.8, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    /// let posteriors = Posteriors::new(frames.as_flattened(), [3, 4], &vocabulary)?;
    ///
    /// let lexicon = Lexicon::parse("thaw TH AO1", Notation::Arpabet)?;
    /// let found = Comparer::default().compare_posteriors(&lexicon.prompt("Thaw!"), &posteriors)?;
    /// let th = found.words[0].slots.iter().find(|slot| slot.target.is_some()).unwrap();
    /// assert!((th.correct() - 0.2).abs() < 1e-6);
    /// assert!(th.errors().any(|(said, p)| said == Phoneme::S.phone().into() && p > 0.79));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the vocabulary lacks a phone of each pronunciation of a word, there are fewer frames than phones, or past
    /// [`Posteriors::MAX_STEPS`].
    pub fn compare_posteriors(
        &self,
        prompt: &[PromptWord<'_>],
        posteriors: &Posteriors,
    ) -> Result<Recognition, CtcError> {
        let mut path = best_path(prompt, &usable(prompt, posteriors)?, posteriors, EDIT, &[])?;
        place_strays(&mut path.sounds, prompt, &path.accepted, posteriors);
        let vocabulary = &posteriors.vocabulary;
        let segment = |sound: &Sound| vocabulary.0.sounds[sound.number].segment();
        let heard: Pronunciation = path.sounds.iter().filter_map(segment).collect();
        let span = |index: usize| {
            let is_before =
                |own: &Sound| own.word < index || own.word == index && own.role == Role::Stray;
            path.sounds.partition_point(is_before)
                ..path.sounds.partition_point(|own| own.word <= index)
        };
        let mut spans = Vec::from_iter((0..prompt.len()).map(span));
        self.yield_to_unknown(prompt, &mut spans, &heard)?;
        for (word, span) in spans
            .iter()
            .enumerate()
            .filter(|own| prompt[own.0].accepted.is_empty())
        {
            for sound in &mut path.sounds[span.clone()] {
                (sound.word, sound.role) = (word, Role::Added(0));
            }
        }
        let forced = forced_rows(prompt, &path, posteriors)?;
        let Path { sounds, accepted } = path;
        let time = |half: usize| {
            posteriors
                .start_of(half / 2)
                .midpoint(posteriors.start_of(half.div_ceil(2)))
        };
        let seconds = Vec::from_iter(
            spread(&sounds, posteriors)
                .into_iter()
                .map(|own| time(own.start)..time(own.end)),
        );
        let heard = heard.with_pauses(&seconds);

        let segmentation = Segmentation::new(prompt, spans, &heard);
        let reading = BestReading {
            posteriors,
            lattice: Lattice::new(posteriors, &sounds),
            sounds: &sounds,
            seconds: &seconds,
        };
        let mut known = (0..0, reading.lattice.outcomes(0..0));
        let recognise = |((word, place), (accepted, forced)): (
            (&PromptWord<'_>, &WordPlace),
            (usize, Vec<_>),
        )| {
            let span = place.span.clone();
            let slots = word
                .accepted
                .get(accepted)
                .map_or_else(Vec::new, |canonical| {
                    let mut slots = reading.slots(canonical, span.clone(), &forced, &mut known);
                    let context = WordContext {
                        spelling: Some(word.spelling),
                        previous: place.previous,
                        next: place.next,
                    };
                    forgive(&mut slots, canonical, context, self.policy());
                    slots
                });
            let seconds =
                (!span.is_empty()).then(|| seconds[span.start].start..seconds[span.end - 1].end);
            let placed = || {
                forced
                    .iter()
                    .filter(|rows: &&Range<usize>| !rows.is_empty())
            };
            let ends = placed().next().zip(placed().next_back());
            RecognisedWord {
                forced_seconds: ends.map_or(0.0, |(first, last)| {
                    posteriors.start_of(last.end) - posteriors.start_of(first.start)
                }),
                accepted,
                slots,
                seconds,
            }
        };
        let words = prompt
            .iter()
            .zip(&segmentation.words)
            .zip(accepted.into_iter().zip(forced))
            .map(recognise)
            .collect();
        Ok(Recognition {
            heard,
            seconds,
            segmentation,
            words,
        })
    }
}

struct BestReading<'a> {
    posteriors: &'a Posteriors,
    lattice: Lattice<'a>,
    sounds: &'a [Sound],
    seconds: &'a [Range<f64>],
}

impl BestReading<'_> {
    /// The slots of the word whose sounds are `span`. `known` holds the outcomes that were last asked
    /// for, since all the phones of skipped words ask for the same.
    fn slots(
        &self,
        canonical: &Pronunciation,
        span: Range<usize>,
        forced: &[Range<usize>],
        known: &mut (Range<usize>, Vec<f32>),
    ) -> Vec<Slot> {
        let mut slots = Vec::with_capacity(2 * canonical.len() + 1);
        for (target, index, replaced) in places(canonical, self.sounds, span.clone()) {
            if known.0 != replaced {
                *known = (replaced.clone(), self.lattice.outcomes(replaced.clone()));
            }
            let (sound, seconds) = if replaced.is_empty() {
                // At the start of a word, an empty place lies just before its first sound.
                let time = match replaced.start == span.start && !span.is_empty() {
                    true => self.seconds[span.start].start,
                    false => self.seconds[..replaced.start]
                        .last()
                        .map_or(0.0, |own| own.end),
                };
                (BLANK, time..time)
            } else {
                (
                    self.sounds[replaced.start].number,
                    self.seconds[replaced.start].clone(),
                )
            };
            let mut slot = Slot::new(
                (target, index),
                sound,
                seconds,
                &self.posteriors.vocabulary,
                known.1.clone(),
            );
            if target.is_some() {
                slot.goodness =
                    Goodness::of(self.posteriors, slot.expected(), forced[index].clone());
            }
            slots.push(slot);
        }
        slots
    }
}

/// The indices of each word's pronunciations that the recogniser could report.
fn usable(prompt: &[PromptWord<'_>], posteriors: &Posteriors) -> Result<Vec<Vec<usize>>, CtcError> {
    let known = &posteriors.vocabulary.0.phonemes;
    let missing = |own: &Pronunciation| {
        own.phones()
            .find(|&phone| !known.contains(&Some(phoneme(phone))))
    };
    let (mut usable, mut phones) = (Vec::with_capacity(prompt.len()), 0);
    for word in prompt {
        let own = Vec::from_iter(
            (0..word.accepted.len()).filter(|&at| missing(&word.accepted[at]).is_none()),
        );
        if let Some(first) = word.accepted.first() {
            check_accepted(&word.accepted)?;
            if let Some(phone) = missing(first).filter(|_| own.is_empty()) {
                let word = crate::notation::excerpt(word.spelling);
                return Err(CtcError::MissingPhone { phone, word });
            }
        }
        phones += own
            .iter()
            .map(|&at| word.accepted[at].len())
            .min()
            .unwrap_or(0);
        usable.push(own);
    }
    let frames = posteriors.frames();
    if frames < phones.max(1) {
        return Err(CtcError::TooFewFrames { frames, phones });
    }
    Ok(usable)
}

/// Gives the sounds before an unknown word to that word, and a lone one to the nearer word that it
/// touches. The others are extra speech.
fn place_strays(
    sounds: &mut [Sound],
    prompt: &[PromptWord<'_>],
    accepted: &[usize],
    posteriors: &Posteriors,
) {
    for at in 0..sounds.len() {
        if sounds[at].role != Role::Stray {
            continue;
        }
        let word = sounds[at].word;
        let pause = |first: &Sound, second: &Sound| {
            let seconds =
                posteriors.start_of(second.rows.start) - posteriors.start_of(first.rows.end);
            (seconds <= PAUSE_SECONDS).then_some(seconds)
        };
        let before = at
            .checked_sub(1)
            .and_then(|other| Some((pause(&sounds[other], &sounds[at])?, other)));
        let after = sounds
            .get(at + 1)
            .and_then(|other| Some((pause(&sounds[at], other)?, at + 1)));
        let neighbours = || before.into_iter().chain(after);
        if prompt.get(word).is_some_and(|own| own.accepted.is_empty()) {
            sounds[at].role = Role::Added(0);
        } else if neighbours().all(|own| sounds[own.1].role != Role::Stray)
            && let Some((_, nearer)) = neighbours().min_by(|a, b| a.0.total_cmp(&b.0))
        {
            let owner = sounds[nearer].word;
            let phones = prompt[owner]
                .accepted
                .get(accepted[owner])
                .map_or(0, |own| own.len());
            sounds[at].word = owner;
            sounds[at].role = Role::Added(if nearer < at { phones } else { 0 });
        }
    }
}

/// Each slot of a word as its target and index, with the sounds of `span` that are in it: one or none.
fn places(
    canonical: &Pronunciation,
    sounds: &[Sound],
    span: Range<usize>,
) -> Vec<(Option<Phone>, usize, Range<usize>)> {
    let follows_word = sounds[..span.start]
        .last()
        .is_some_and(|own| own.role != Role::Stray);
    let has = |at: usize, role: Role| at < span.end && sounds[at].role == role;
    let (mut places, mut at, mut is_taken) = (Vec::new(), span.start, follows_word);
    for (index, target) in canonical.phones().map(Some).chain([None]).enumerate() {
        while has(at, Role::Added(index)) {
            places.push((None, index, at..at + 1));
            (at, is_taken) = (at + 1, true);
        }
        let is_left_out = target.is_some() && !has(at, Role::Phone(index));
        if !is_taken && !is_left_out {
            places.push((None, index, at..at));
        }
        if target.is_some() {
            let end = at + usize::from(!is_left_out);
            places.push((target, index, at..end));
            (at, is_taken) = (end, is_left_out);
        }
    }
    places
}
