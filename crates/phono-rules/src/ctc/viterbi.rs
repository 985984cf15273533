//! The best reading of a prompt: which sound of the frames goes with which of its phones.
//!
//! Each phone of each pronunciation is a *node*, and a *junction* lies before each word and after the
//! last. Scores are log probabilities, less a price for each departure from the prompt.

use std::ops::{Range, RangeInclusive};

use super::vocabulary::{BLANK, phoneme};
use super::{CtcError, Posteriors, band};
use crate::{Phoneme, PromptWord};

/// These prices are in edits: wrong, missing or added phones. Skipping costs less a phone than deleting, and once for a run of words.
const SKIP_RUN: f64 = 0.5;
const SKIP_PHONE: f64 = 0.625;
/// Extra speech costs as much as an added phone at first, and then less.
const EXTRA_RUN: f64 = 0.625;
const EXTRA_PHONE: f64 = 0.375;
/// A vowel for a consonant, or the reverse, costs this much more than another wrong phone.
const UNLIKE: f64 = 0.125;

/// A recogniser marks a sound with a frame or two. It is taken to last up to this much longer on
/// each side, as far as halfway to the next.
const SPREAD_SECONDS: f64 = 0.1;

const NEVER: f64 = f64::NEG_INFINITY;

/// One sound of the best reading.
#[derive(Debug, Clone)]
pub(super) struct Sound {
    pub rows: Range<usize>,
    /// Its number in the vocabulary.
    pub number: usize,
    /// The word that it is in, or before.
    pub word: usize,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It stands for the phone with this index, rightly or wrongly.
    Phone(usize),
    /// It is added before the phone with this index.
    Added(usize),
    /// It lies before the word.
    Stray,
}

/// The sounds in order, and which pronunciation of each word they go with.
pub(super) struct Path {
    pub sounds: Vec<Sound>,
    pub accepted: Vec<usize>,
}

/// A state, or the step by which one was reached.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Via {
    /// The node's own phoneme sounds.
    Own,
    /// The likeliest sound does, in a node's place or after it, or at a junction.
    Other,
    Blank,
    /// A blank between two sounds of extra speech.
    Within,
    /// From the node, or the word, before. No frame passes.
    Before,
    /// Likewise, by skipping the word before.
    Skip,
    /// From being ready at this node or junction.
    Here,
    /// The same sound goes on.
    Stay,
}

/// The best score of each state so far.
#[derive(Clone, Copy)]
struct Scores {
    own: f64,
    other: f64,
    blank: f64,
    within: f64,
}

/// How a node or a junction was reached in one row.
#[derive(Clone, Copy)]
struct Trace {
    /// What it was ready after, at the start of the row.
    ready: Via,
    /// For a node, how its own phoneme came to sound. For a junction, the state before `within`.
    own: Via,
    other: Via,
    /// At a junction: the pronunciation that led to it, and whether a skip to it goes on from another.
    accepted: u8,
    in_run: bool,
}

/// A word's place among the states: its junction, then the nodes of each pronunciation.
struct Layout {
    junction: usize,
    chains: Vec<Range<usize>>,
    skip: f64,
}

struct Graph<'a> {
    posteriors: &'a Posteriors,
    edit: f64,
    hidden: &'a [bool],
    /// One for each word, and one for the last junction.
    words: Vec<Layout>,
    /// The phoneme of each node. A junction's is not read.
    phonemes: Vec<Phoneme>,
    band: Vec<RangeInclusive<usize>>,
}

/// The log probabilities of one row.
struct Emission {
    phonemes: [f64; Phoneme::COUNT],
    blank: f64,
    likeliest: f64,
    is_vowel: bool,
    /// 0 if the likeliest sound is that of the row before, and so may go on.
    lasts: f64,
}

fn best<const N: usize>(choices: [(f64, Via); N]) -> (f64, Via) {
    let better = |best: (f64, Via), next: (f64, Via)| if next.0 > best.0 { next } else { best };
    choices.into_iter().fold(choices[0], better)
}

/// The best path through the pronunciations that are `allowed` for each word, where an edit costs `edit`, and any `hidden` rows are blank.
pub(super) fn best_path(
    prompt: &[PromptWord<'_>],
    allowed: &[Vec<usize>],
    posteriors: &Posteriors,
    edit: f64,
    hidden: &[bool],
) -> Result<Path, CtcError> {
    let graph = Graph::new(prompt, allowed, posteriors, edit, hidden);
    let mut starts = vec![0];
    for band in &graph.band {
        starts.push(starts[starts.len() - 1] + graph.states(band).len());
    }
    CtcError::limit(
        "steps of the search",
        starts[graph.band.len()],
        Posteriors::MAX_STEPS,
    )?;
    let traces = graph.search(starts[graph.band.len()]);
    let mut path = graph.trace_back(|row, state| {
        traces[starts[row] + state - graph.states(&graph.band[row]).start]
    });
    for (own, allowed) in path.accepted.iter_mut().zip(allowed) {
        *own = allowed.get(*own).copied().unwrap_or(0);
    }
    Ok(path)
}

impl<'a> Graph<'a> {
    fn new(
        prompt: &[PromptWord<'_>],
        allowed: &[Vec<usize>],
        posteriors: &'a Posteriors,
        edit: f64,
        hidden: &'a [bool],
    ) -> Self {
        let (mut words, mut phonemes) = (Vec::new(), Vec::new());
        // A last junction, with no word after it, ends the graph.
        for word in prompt.iter().zip(allowed).map(Some).chain([None]) {
            let accepted = word
                .into_iter()
                .flat_map(|(word, allowed)| allowed.iter().map(|&own| &word.accepted[own]));
            let junction = phonemes.len();
            phonemes.push(Phoneme::Ah);
            let chains = Vec::from_iter(accepted.map(|canonical| {
                let start = phonemes.len();
                phonemes.extend(canonical.phones().map(phoneme));
                start..phonemes.len()
            }));
            let shortest = chains.iter().map(Range::len).min().unwrap_or(0);
            words.push(Layout {
                junction,
                chains,
                skip: edit * SKIP_PHONE * shortest as f64,
            });
        }
        Self {
            posteriors,
            edit,
            hidden,
            words,
            phonemes,
            band: band::band(prompt, posteriors),
        }
    }

    fn states(&self, band: &RangeInclusive<usize>) -> Range<usize> {
        self.words[*band.start()].junction..self.words[*band.end()].junction + 1
    }

    fn emission(&self, row: usize, previous: &mut usize) -> Emission {
        if self.hidden.get(row) == Some(&true) {
            return Emission {
                phonemes: [NEVER; Phoneme::COUNT],
                blank: 0.0,
                likeliest: NEVER,
                is_vowel: false,
                lasts: NEVER,
            };
        }
        let mut most = [0.0; Phoneme::COUNT];
        // Nothing sounds after the last row, where only what is ready counts.
        let row = row.min(self.posteriors.rows() - 1);
        let (values, likeliest) = (self.posteriors.row(row), self.posteriors.likeliest(row));
        for (phoneme, value) in self.posteriors.vocabulary.0.phonemes.iter().zip(values) {
            if let Some(phoneme) = phoneme {
                most[phoneme.index()] = value.max(most[phoneme.index()]);
            }
        }
        Emission {
            phonemes: most.map(|own: f32| own.ln().into()),
            blank: values[BLANK].ln().into(),
            likeliest: values[likeliest].ln().into(),
            is_vowel: self.posteriors.vocabulary.0.phonemes[likeliest]
                .is_some_and(Phoneme::is_vowel),
            lasts: if std::mem::replace(previous, likeliest) == likeliest {
                0.0
            } else {
                NEVER
            },
        }
    }

    /// The traces of each row's states, one row after another.
    fn search(&self, steps: usize) -> Vec<Trace> {
        let edit = self.edit;
        let never = Scores {
            own: NEVER,
            other: NEVER,
            blank: NEVER,
            within: NEVER,
        };
        let mut scores = vec![never; self.phonemes.len()];
        scores[0].blank = 0.0;
        let (mut traces, mut previous) = (Vec::with_capacity(steps), BLANK);
        for (row, band) in self.band.iter().enumerate() {
            let emission = self.emission(row, &mut previous);
            let (mut said, mut accepted, mut skipped, mut in_run) = (NEVER, 0, NEVER, false);
            for index in band.clone() {
                let word = &self.words[index];
                // The sounds before a word without pronunciations are that word.
                let is_unknown = word.chains.is_empty() && index + 1 < self.words.len();
                let opening = if is_unknown { 0.0 } else { edit * EXTRA_RUN };
                let at = &mut scores[word.junction];
                let extra = best([(at.within, Via::Within), (at.other, Via::Other)]);
                let (ready, how) = best([
                    (said, Via::Before),
                    (at.blank, Via::Blank),
                    extra,
                    (skipped, Via::Skip),
                ]);
                let other = best([
                    (at.other + emission.lasts, Via::Stay),
                    (extra.0 - edit * EXTRA_PHONE, extra.1),
                    (ready - opening - edit * EXTRA_PHONE, Via::Here),
                ]);
                at.other = other.0 + emission.likeliest;
                at.within = extra.0 + emission.blank;
                at.blank = ready + emission.blank;
                traces.push(Trace {
                    ready: how,
                    own: extra.1,
                    other: other.1,
                    accepted,
                    in_run,
                });
                if index == *band.end() {
                    break;
                }
                in_run = skipped >= ready - edit * SKIP_RUN;
                skipped = skipped.max(ready - edit * SKIP_RUN) - word.skip;
                (said, accepted) = (if is_unknown { ready } else { NEVER }, 0);
                for (number, chain) in word.chains.iter().enumerate() {
                    let mut before = ready;
                    for node in chain.clone() {
                        let own = self.phonemes[node];
                        let is_last = node + 1 == chain.end;
                        traces.push(step(
                            &mut scores[node],
                            &mut before,
                            own,
                            is_last,
                            edit,
                            &emission,
                        ));
                    }
                    if before > said {
                        (said, accepted) = (before, number as u8);
                    }
                }
            }
        }
        traces
    }

    fn trace_back(&self, trace: impl Fn(usize, usize) -> Trace) -> Path {
        let mut path = Path {
            sounds: Vec::new(),
            accepted: vec![0; self.words.len() - 1],
        };
        let (mut row, mut word) = (self.posteriors.rows(), self.words.len() - 1);
        // The index of the node in its pronunciation; none at the word's junction.
        let (mut phone, mut state): (Option<usize>, _) = (None, Via::Here);
        let mut end = None;
        loop {
            let layout = &self.words[word];
            let at = phone.map_or(layout.junction, |phone| {
                layout.chains[path.accepted[word]].start + phone
            });
            if matches!(state, Via::Own | Via::Other | Via::Blank | Via::Within) {
                let Some(earlier) = row.checked_sub(1) else {
                    break;
                };
                row = earlier;
            }
            let trace = trace(row, at);
            state = match (state, phone) {
                (Via::Blank, _) => Via::Here,
                (Via::Within, _) => trace.own,
                (Via::Own | Via::Other, _) => {
                    let via = if state == Via::Own {
                        trace.own
                    } else {
                        trace.other
                    };
                    let rows = row..*end.get_or_insert(row + 1);
                    if via == Via::Stay {
                        continue;
                    }
                    end = None;
                    let number = match state {
                        Via::Own => self.likeliest_of(self.phonemes[at], rows.clone()),
                        _ => self.posteriors.likeliest(row),
                    };
                    let role = match phone {
                        None => Role::Stray,
                        Some(phone) if via == Via::Before => Role::Phone(phone),
                        Some(phone) => Role::Added(phone + 1),
                    };
                    path.sounds.push(Sound {
                        rows,
                        number,
                        word,
                        role,
                    });
                    via
                }
                (Via::Before, Some(index)) => {
                    phone = index.checked_sub(1);
                    Via::Here
                }
                (Via::Before, None) => {
                    word -= 1;
                    path.accepted[word] = trace.accepted.into();
                    let chain = self.words[word].chains.get(path.accepted[word]);
                    phone = chain.and_then(|chain| chain.len().checked_sub(1));
                    Via::Here
                }
                (Via::Skip, _) => {
                    word -= 1;
                    if trace.in_run { Via::Skip } else { Via::Here }
                }
                (Via::Here | Via::Stay, _) => trace.ready,
            };
        }
        // Two phones that share one sound need a blank between them. The second keeps it.
        path.sounds.dedup_by(|earlier, later| {
            let is_shared = earlier.number == later.number && earlier.rows.end == later.rows.start;
            if is_shared {
                later.rows.start = earlier.rows.start;
            }
            is_shared
        });
        path.sounds.reverse();
        path
    }

    /// The likeliest of a phoneme's sounds in some rows.
    fn likeliest_of(&self, phoneme: Phoneme, rows: Range<usize>) -> usize {
        let phonemes = &self.posteriors.vocabulary.0.phonemes;
        let weight = |sound: usize| -> f32 {
            rows.clone()
                .map(|row| self.posteriors.row(row)[sound])
                .sum()
        };
        let sounds = (0..phonemes.len()).filter(|&sound| phonemes[sound] == Some(phoneme));
        sounds
            .max_by(|&a, &b| weight(a).total_cmp(&weight(b)))
            .unwrap_or(BLANK)
    }
}

/// Takes one node through one row. `before` is the score of being ready for it, and becomes that of
/// being past it. What follows a word's last node belongs to the next junction.
#[inline]
fn step(
    at: &mut Scores,
    before: &mut f64,
    own: Phoneme,
    is_last: bool,
    edit: f64,
    emission: &Emission,
) -> Trace {
    let (ready, how) = best([
        (at.own, Via::Own),
        (at.blank, Via::Blank),
        (at.other, Via::Other),
        (*before - edit, Via::Before),
    ]);
    let inside = if is_last { NEVER } else { ready };
    let unlike = if own.is_vowel() == emission.is_vowel {
        0.0
    } else {
        edit * UNLIKE
    };
    let right = best([(at.own, Via::Stay), (*before, Via::Before)]);
    let other = best([
        (at.other + emission.lasts, Via::Stay),
        (*before - edit - unlike, Via::Before),
        (inside - edit, Via::Here),
    ]);
    at.own = right.0 + emission.phonemes[own.index()];
    at.other = other.0 + emission.likeliest;
    at.blank = inside + emission.blank;
    *before = ready;
    Trace {
        ready: how,
        own: right.1,
        other: other.1,
        accepted: 0,
        in_run: false,
    }
}

/// How long each sound lasts, in halves of rows.
pub(super) fn spread(sounds: &[Sound], posteriors: &Posteriors) -> Vec<Range<usize>> {
    let (reach, last) = (
        2 * posteriors.rows_in(SPREAD_SECONDS),
        2 * posteriors.rows(),
    );
    let widen = |(at, Sound { rows, .. }): (usize, &Sound)| {
        let start = sounds[..at]
            .last()
            .map_or(0, |other| other.rows.end + rows.start);
        let end = sounds
            .get(at + 1)
            .map_or(last, |other| rows.end + other.rows.start);
        start.max((2 * rows.start).saturating_sub(reach))..end.min(2 * rows.end + reach)
    };
    sounds.iter().enumerate().map(widen).collect()
}
