//! The trace of each expected phone, whether or not the best reading has it.

use std::ops::Range;

use super::viterbi::{Path, Role, Sound, best_path, spread};
use super::vocabulary::BLANK;
use super::{CtcError, Posteriors};
use crate::PromptWord;

/// A price of an edit so high that nearly every phone of the prompt is given a frame.
const FORCED: f64 = 30.0;
/// Extra speech of this many sounds is hidden from the forced alignment.
const SURELY_EXTRA: usize = 3;

/// How strongly the frames show an expected phone, where a forced alignment of the prompt puts it.
///
/// Where the policy forgives something else in its place, each measure is at least the probability of that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goodness {
    /// Its probability in its best frame.
    pub peak: f64,
    /// Its probability, summed over its frames.
    pub frames: f64,
    /// Its share of all the sounds in them.
    pub purity: f64,
}

impl Goodness {
    pub(super) const NONE: Self = Self {
        peak: 0.0,
        frames: 0.0,
        purity: 0.0,
    };

    pub(super) fn of(posteriors: &Posteriors, sound: usize, rows: Range<usize>) -> Self {
        let own = || rows.clone().map(|row| posteriors.probability(row, sound));
        let (frames, all): (f64, f64) = (
            own().sum(),
            rows.clone()
                .map(|row| 1.0 - posteriors.probability(row, BLANK))
                .sum(),
        );
        Self {
            peak: own().fold(0.0, f64::max),
            frames,
            purity: frames / all.max(frames).max(1e-6),
        }
    }

    pub(super) fn at_least(self, least: f64) -> Self {
        Self {
            peak: self.peak.max(least),
            frames: self.frames.max(least),
            purity: self.purity.max(least),
        }
    }
}

/// For each phone of each word as `best` pronounces it, its rows in a forced alignment. A phone for which
/// there is no room has none.
pub(super) fn forced_rows(
    prompt: &[PromptWord<'_>],
    best: &Path,
    posteriors: &Posteriors,
) -> Result<Vec<Vec<Range<usize>>>, CtcError> {
    let chosen = Vec::from_iter(
        prompt
            .iter()
            .zip(&best.accepted)
            .map(|(word, &own)| Vec::from_iter((own < word.accepted.len()).then_some(own))),
    );
    // Otherwise a word could be put on its false start, and its goodness be that of another attempt.
    let is_extra =
        |sound: &Sound| sound.role == Role::Stray || prompt[sound.word].accepted.is_empty();
    let mut hidden = vec![false; posteriors.rows()];
    for run in best
        .sounds
        .chunk_by(|a, b| is_extra(a) && is_extra(b))
        .filter(|run| run.len() >= SURELY_EXTRA)
    {
        hidden[run[0].rows.start..run[run.len() - 1].rows.end].fill(true);
    }
    let forced = best_path(prompt, &chosen, posteriors, FORCED, &hidden)?;
    let phones =
        |(word, &own): (&PromptWord<'_>, &usize)| word.accepted.get(own).map_or(0, |own| own.len());
    let mut rows = Vec::from_iter(
        prompt
            .iter()
            .zip(&best.accepted)
            .map(|own| vec![0..0; phones(own)]),
    );
    for (sound, halves) in forced.sounds.iter().zip(spread(&forced.sounds, posteriors)) {
        if let Role::Phone(index) = sound.role {
            rows[sound.word][index] = halves.start / 2..halves.end.div_ceil(2);
        }
    }
    Ok(rows)
}
