//! Where each word starts and ends in the heard string.
//!
//! One dynamic programme runs through all the words and their pronunciations. Its own prices are in
//! units of an ordinary deletion, so that they suit any costs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::alignment::{SegmentCosts, validate};
use crate::policy::ends_in_schwa;
use crate::{AlignError, Costs, Phone, Phoneme, PromptWord, Pronunciation, Segment};

/// Skipping costs less a phone than deleting, and once for a run of words.
const SKIP_RUN: f32 = 0.5;
const SKIP_PHONE: f32 = 0.625;
/// Extra speech costs more than one insertion and less than two.
const EXTRA_RUN: f32 = 0.875;
const EXTRA_PHONE: f32 = 0.375;
/// An unknown word takes phones cheaply, and best about as many as its spelling suggests.
const UNKNOWN_PHONE: f32 = 0.375;
const UNKNOWN_MISFIT: f32 = 0.125;
/// However cheaply a sound drops within a word, it is evidence of where the word is.
const LEAST_GAP: f32 = 0.875;
/// A pause inside a word. With it, a stray phone across a pause costs more than extra speech does.
const PAUSE_INSIDE: f32 = 0.5;
/// Decides which of two words gets a phone that either could have.
const NUDGE: f32 = 1.0 / 64.0;

/// The cheapest way found to reach a place in the heard string, and where its last step began.
#[derive(Clone, Copy)]
struct Path {
    cost: f32,
    start: u32,
}

impl Path {
    const NONE: Self = Self {
        cost: f32::INFINITY,
        start: 0,
    };

    fn plus(self, cost: f32) -> Self {
        Self {
            cost: self.cost + cost,
            ..self
        }
    }

    fn or_cheaper(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}

/// For one word and one end in the heard string, how to go back.
#[derive(Clone, Copy)]
struct Trace {
    /// Where the word starts if it is said and ends here.
    said_from: u16,
    /// Where the word ends if the next starts here: earlier, if extra speech lies between.
    extra_from: u16,
    /// Whether the word is skipped, if the next is said from here.
    skipped: bool,
    /// Whether the word is skipped, if the next is skipped here.
    skipped_in_run: bool,
}

struct Search<'a, C> {
    costs: SegmentCosts<'a, C>,
    heard: &'a [Segment],
    unit: f32,
    /// What taking each heard segment costs a word that has begun already.
    pauses: Vec<f32>,
    /// These costs and the pairings include that.
    insertions: Vec<f32>,
    /// For each canonical phone, the cost of pairing it with each heard segment.
    pairings: FxHashMap<Option<Phone>, Vec<f32>>,
}

pub(super) fn word_spans<C: Costs>(
    costs: &C,
    prompt: &[PromptWord<'_>],
    heard: &[Segment],
) -> Result<Vec<Range<usize>>, AlignError> {
    let mut search = Search::new(costs, heard)?;
    let width = heard.len() + 1;
    let mut start = vec![Path::NONE; width];
    start[0].cost = 0.0;
    // The cost of being ready for the next word at each place, and of that after a skipped word.
    let mut ready: Vec<f32> = search
        .with_extra(&start)
        .iter()
        .map(|path| path.cost)
        .collect();
    let mut skipping = vec![f32::INFINITY; width];
    let mut traces = Vec::with_capacity(prompt.len() * width);
    for word in prompt {
        let phones = word.accepted.iter().map(|own| own.len()).min().unwrap_or(1);
        let skip = search.unit * SKIP_PHONE * phones as f32;
        let said = search.say(word, &ready, skip)?;
        let open = search.unit * SKIP_RUN;
        for (at, followed) in search.with_extra(&said).into_iter().enumerate() {
            skipping[at] = skip + skipping[at].min(ready[at] + open);
            let skipped = skipping[at] <= followed.cost;
            ready[at] = skipping[at].min(followed.cost);
            traces.push(Trace {
                said_from: said[at].start as u16,
                extra_from: followed.start as u16,
                skipped,
                skipped_in_run: skipping[at] <= ready[at] + open,
            });
        }
    }

    let mut spans = Vec::with_capacity(prompt.len());
    let (mut at, mut in_run) = (heard.len(), false);
    for traces in traces.chunks_exact(width).rev() {
        in_run = if in_run {
            traces[at].skipped_in_run
        } else {
            traces[at].skipped
        };
        let end = if in_run {
            at
        } else {
            usize::from(traces[at].extra_from)
        };
        at = if in_run {
            at
        } else {
            usize::from(traces[end].said_from)
        };
        spans.push(at..end);
    }
    spans.reverse();
    Ok(spans)
}

impl<'a, C: Costs> Search<'a, C> {
    fn new(costs: &'a C, heard: &'a [Segment]) -> Result<Self, AlignError> {
        let unit = validate(costs.deletion(Phoneme::T.phone()))?;
        let costs = SegmentCosts(costs);
        let pause = |own: &Segment| {
            if own.follows_pause() {
                unit * PAUSE_INSIDE
            } else {
                0.0
            }
        };
        let insertions = heard
            .iter()
            .map(|own| Ok(validate(costs.insertion(*own))?.max(unit * LEAST_GAP) + pause(own)))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            costs,
            heard,
            unit,
            pauses: heard.iter().map(pause).chain([0.0]).collect(),
            insertions,
            pairings: FxHashMap::default(),
        })
    }

    /// The cheapest way to each place from the ends of a word, with or without extra speech.
    fn with_extra(&self, ends: &[Path]) -> Vec<Path> {
        let mut running = Path::NONE;
        let step = |(at, end): (usize, &Path)| {
            let direct = Path {
                cost: end.cost,
                start: at as u32,
            };
            let best = direct.or_cheaper(running);
            // Noise is no part of a word, however short it is.
            let open = if self.heard.get(at) == Some(&Segment::NOISE) {
                0.0
            } else {
                EXTRA_RUN
            };
            // What follows a pause is a run of its own.
            let is_parted = self.heard.get(at).is_some_and(|own| own.follows_pause());
            running = running
                .plus(if is_parted { self.unit * open } else { 0.0 })
                .or_cheaper(direct.plus(self.unit * open))
                .plus(self.unit * EXTRA_PHONE);
            best
        };
        ends.iter().enumerate().map(step).collect()
    }

    /// The cheapest way to say `word` so that it ends at each place.
    fn say(
        &mut self,
        word: &PromptWord<'_>,
        ready: &[f32],
        skip: f32,
    ) -> Result<Vec<Path>, AlignError> {
        if word.accepted.is_empty() {
            return Ok(self.say_unknown(word.spelling, ready));
        }
        let mut ends = vec![Path::NONE; ready.len()];
        let split = Vec::from_iter(
            word.accepted
                .iter()
                .filter_map(|own| with_schwas_apart(own)),
        );
        for canonical in word.accepted.iter().chain(&split) {
            for (best, path) in ends.iter_mut().zip(self.say_as(canonical, ready)?) {
                *best = best.or_cheaper(path);
            }
        }
        // One `spn` or `<unk>` may stand for the whole word.
        for (at, _) in self
            .heard
            .iter()
            .enumerate()
            .filter(|(_, own)| own.phone().is_none())
        {
            ends[at + 1] = ends[at + 1].or_cheaper(Path {
                cost: ready[at] + skip,
                start: at as u32,
            });
        }
        Ok(ends)
    }

    fn say_as(&mut self, canonical: &[Segment], ready: &[f32]) -> Result<Vec<Path>, AlignError> {
        // A pause before the word's first segment is not inside it.
        let mut row: Vec<Path> = (ready.iter().zip(&self.pauses).zip(0..))
            .map(|((cost, pause), start)| Path {
                cost: cost - pause,
                start,
            })
            .collect();
        let nudge = self.unit * NUDGE;
        let lead_in = LeadIn::of(canonical);
        for (at, &segment) in self.heard.iter().enumerate() {
            let cost = self.insertions[at]
                + if lead_in.welcomes(segment) {
                    -nudge
                } else {
                    nudge
                };
            row[at + 1] = row[at + 1].or_cheaper(row[at].plus(cost));
        }
        for (index, &target) in canonical.iter().enumerate() {
            // A sound that two words share goes to the second, whose first syllable it starts.
            let deletion = validate(self.costs.deletion(target))?.max(self.unit * LEAST_GAP)
                + if index == 0 { nudge } else { 0.0 };
            self.price_pairings(target)?;
            let mut diagonal = row[0];
            row[0] = diagonal.plus(deletion);
            let mut left = row[0];
            for ((above, &pairing), &insertion) in row[1..]
                .iter_mut()
                .zip(&self.pairings[&target.phone()])
                .zip(&self.insertions)
            {
                left = diagonal
                    .plus(pairing)
                    .or_cheaper(above.plus(deletion))
                    .or_cheaper(left.plus(insertion));
                diagonal = std::mem::replace(above, left);
            }
        }
        for (at, (path, pause)) in (0..).zip(row.iter_mut().zip(&self.pauses)) {
            path.cost += if path.start == at { *pause } else { 0.0 };
        }
        Ok(row)
    }

    fn price_pairings(&mut self, target: Segment) -> Result<(), AlignError> {
        if !self.pairings.contains_key(&target.phone()) {
            let price = |(&said, &pause): (&Segment, &f32)| {
                if said.phone() == target.phone() {
                    Ok(pause)
                } else {
                    Ok(
                        validate(self.costs.substitution(target, said))?.min(2.0 * self.unit)
                            + pause,
                    )
                }
            };
            let prices = self
                .heard
                .iter()
                .zip(&self.pauses)
                .map(price)
                .collect::<Result<_, _>>()?;
            self.pairings.insert(target.phone(), prices);
        }
        Ok(())
    }

    fn say_unknown(&self, spelling: &str, ready: &[f32]) -> Vec<Path> {
        // A digit or a sign is read as a word of its own.
        let expected = spelling
            .chars()
            .map(|letter| if letter.is_alphabetic() { 0.875 } else { 4.0 })
            .sum::<f32>()
            .min(30.0);
        let longest = 2 * expected as usize + 4;
        let ending_at = |end: usize| {
            (end.saturating_sub(longest)..end).fold(Path::NONE, |best, start| {
                let length = (end - start) as f32;
                let cost = UNKNOWN_PHONE * length + UNKNOWN_MISFIT * (length - expected).abs();
                best.or_cheaper(Path {
                    cost: ready[start] + self.unit * cost,
                    start: start as u32,
                })
            })
        };
        (0..ready.len()).map(ending_at).collect()
    }
}

/// `canonical` with the vowels of British *near*, *square* and *cure* as two phones, if it has one.
/// Recognisers write them so, and the schwa would otherwise go to the next word.
fn with_schwas_apart(canonical: &[Segment]) -> Option<Pronunciation> {
    let is_split = |own: &Segment| {
        own.phone()
            .filter(|&own| own.arpabet().is_none() && ends_in_schwa(own))
    };
    let split = |own: &Segment| match is_split(own) {
        Some(vowel) => [
            Some(Phone::from_letter(vowel.first_letter()).into()),
            Some(Phoneme::Ax.into()),
        ],
        None => [Some(*own), None],
    };
    canonical.iter().find_map(is_split)?;
    Some(canonical.iter().flat_map(split).flatten().collect())
}

/// What learners add before a word. Any other stray phone goes to the word before.
enum LeadIn {
    /// *School* as *eschool*.
    Vowel,
    /// *Apple* as *happle*.
    Glottal,
    Nothing,
}

impl LeadIn {
    fn of(canonical: &[Segment]) -> Self {
        let mut phonemes = canonical
            .iter()
            .filter_map(|own| own.phone())
            .map(Phone::nearest_english);
        match (phonemes.next(), phonemes.next()) {
            (Some(Phoneme::S), Some(second)) if !second.is_vowel() => Self::Vowel,
            (Some(first), _) if first.is_vowel() => Self::Glottal,
            _ => Self::Nothing,
        }
    }

    fn welcomes(&self, stray: Segment) -> bool {
        stray.phone().is_some_and(|phone| match self {
            Self::Vowel => phone.nearest_english().is_vowel(),
            Self::Glottal => phone == Phone::GLOTTAL_STOP || phone.nearest_english() == Phoneme::Hh,
            Self::Nothing => false,
        })
    }
}
