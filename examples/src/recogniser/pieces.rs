//! A recording as the networks learnt to hear it: in pieces as long as a sentence, each with a little
//! silence at its ends and at one loudness. Lengths are in frames.

use std::ops::Range;

use super::features::{HOP, OVERLAP};

/// A longer recording is cut at pauses into pieces of such lengths. Attention costs the square of the length.
const PIECE: Range<usize> = 300..800;
/// The stretch over which loudness is measured: to find a pause, and to find where sound begins and ends.
const PAUSE: usize = 10;
const SOUND: usize = 5;
/// The least and the most silence at each end of a piece. The acoustic model normalises over all that it
/// is given, so with much more or less it mishears a lone word.
const MARGIN: Range<usize> = 6..20;

/// Sound has so many times the power of the quietest stretch, within these shares of the loudest's.
const ABOVE_NOISE: f64 = 4.0;
const BELOW_PEAK: [f64; 2] = [1e-6, 0.03];

pub(super) struct Piece {
    /// With mean 0 and variance 1.
    pub samples: Vec<f32>,
    /// The frames of the recording that it covers.
    pub frames: Range<usize>,
    /// The frames of silence that were put before those.
    pub padding: usize,
}

pub(super) fn frames(samples: &[f32]) -> usize {
    samples.len().saturating_sub(OVERLAP) / HOP
}

/// The pieces, in order. Frames that are in none are silent.
pub(super) fn pieces(samples: &[f32]) -> impl Iterator<Item = Piece> {
    let (frames, mut cuts) = (frames(samples), vec![0]);
    while let Some(&start) = cuts.last().filter(|&start| frames - start > PIECE.end) {
        let ends = start + PIECE.start..(start + PIECE.end).min(frames - PIECE.start);
        // Floats that are not negative are in the order of their bits.
        cuts.extend(
            ends.min_by_key(|&end| power(samples, end - PAUSE / 2..end + PAUSE / 2).to_bits()),
        );
    }
    cuts.push(frames);
    (1..cuts.len()).filter_map(move |index| Piece::new(samples, cuts[index - 1]..cuts[index]))
}

impl Piece {
    /// `None` if there is no sound within these frames.
    fn new(samples: &[f32], within: Range<usize>) -> Option<Self> {
        let starts = within.start..(within.end + 1).saturating_sub(SOUND);
        let powers = Vec::from_iter(starts.map(|start| power(samples, start..start + SOUND)));
        let [least, most] = [f64::min, f64::max].map(|pick| powers.iter().copied().reduce(pick));
        let threshold = (ABOVE_NOISE * least?).clamp(most? * BELOW_PEAK[0], most? * BELOW_PEAK[1]);
        let before = powers.iter().position(|&own| own > threshold)?;
        let after = powers.iter().rev().position(|&own| own > threshold)?;

        let [cut_before, cut_after] = [before, after].map(|own| own.saturating_sub(MARGIN.end));
        let [padding, trailing] = [before, after].map(|own| MARGIN.start.saturating_sub(own));
        let frames = within.start + cut_before..within.end - cut_after;
        let kept = &samples[frames.start * HOP..frames.end * HOP + OVERLAP];
        let level = moments(kept).0 as f32;
        let silence = |frames: usize| vec![level; frames * HOP];
        Some(Self {
            samples: standardised([&silence(padding), kept, &silence(trailing)].concat()),
            frames,
            padding,
        })
    }
}

/// The samples must not all be the same.
pub(super) fn standardised(mut samples: Vec<f32>) -> Vec<f32> {
    let (mean, variance) = moments(&samples);
    let scale = variance.sqrt().recip();
    for own in &mut samples {
        *own = ((f64::from(*own) - mean) * scale) as f32;
    }
    samples
}

fn power(samples: &[f32], frames: Range<usize>) -> f64 {
    moments(&samples[frames.start * HOP..frames.end * HOP]).1
}

/// The mean and the variance.
fn moments(samples: &[f32]) -> (f64, f64) {
    let (values, count) = (
        samples.iter().map(|&own| f64::from(own)),
        samples.len() as f64,
    );
    let mean = values.clone().sum::<f64>() / count;
    (
        mean,
        values.map(|own| (own - mean).powi(2)).sum::<f64>() / count,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames of a square wave at each amplitude in turn.
    fn sound(parts: &[(usize, f32)]) -> Vec<f32> {
        let part =
            |&(frames, amplitude): &(usize, f32)| [amplitude, -amplitude].repeat(frames * HOP / 2);
        parts.iter().flat_map(part).chain([0.0; OVERLAP]).collect()
    }

    fn places(samples: &[f32]) -> Vec<(Range<usize>, usize, usize)> {
        Vec::from_iter(pieces(samples).map(|own| (own.frames, own.padding, frames(&own.samples))))
    }

    #[test]
    fn a_long_recording_is_cut_in_the_middle_of_its_pauses() {
        let samples = sound(&[(450, 1.0), (10, 0.0), (590, 1.0), (10, 0.0), (440, 1.0)]);
        let frames = Vec::from_iter(pieces(&samples).map(|own| own.frames));
        assert_eq!(frames, [0..455, 455..1055, 1055..1500]);
    }

    #[test]
    fn long_silence_is_cut_and_a_tight_word_is_padded() {
        // The first stretch that holds sound begins four frames before it, and the margin is 20 more.
        assert_eq!(
            places(&sound(&[(100, 0.01), (30, 1.0), (200, 0.01)])),
            [(76..154, 0, 78)]
        );
        assert_eq!(places(&sound(&[(30, 1.0)])), [(0..30, 6, 42)]);
    }

    #[test]
    fn quiet_speech_beside_a_loud_knock_is_kept() {
        let samples = sound(&[(10, 1e-4), (2, 1.0), (100, 0.01), (10, 1e-4)]);
        assert_eq!(places(&samples), [(0..122, 0, 122)]);
    }

    #[test]
    fn loudness_and_offset_make_no_difference() {
        assert_eq!(standardised(vec![3.0, 1.0]), [1.0, -1.0]);
        assert_eq!(standardised(vec![1e-9, -1e-9]), [1.0, -1.0]);
    }

    #[test]
    fn what_never_changes_or_is_over_at_once_has_no_piece() {
        for samples in [vec![], vec![0.25; 500_000], sound(&[(4, 1.0)])] {
            assert_eq!(places(&samples), []);
        }
    }
}
