//! A recogniser's probabilities for each frame of a recording.

use std::fmt;

use super::vocabulary::{BLANK, Tokens};
use super::{CtcError, Vocabulary};

/// No sound is less probable than this, beside the frame's likeliest, so that any reading is possible.
const FLOOR: f32 = 1e-11;
/// A value this far below the frame's greatest is under the floor.
const NEGLIGIBLE: f32 = -26.0;
/// A fused token gets a row for its last sound from this probability up.
const FUSED: f32 = 0.02;

/// A CTC recogniser's output for one recording: frames × tokens.
///
/// [`Comparer::compare_posteriors`](crate::Comparer::compare_posteriors) holds it against a prompt.
///
/// ```
/// use phono_rules::{Notation, Posteriors, Vocabulary};
///
/// let vocabulary = Vocabulary::new(["<pad>", "S", "OW"], Notation::Arpabet)?;
/// let logits = [0.0, 9.0, 0.0, /**/ 9.0, 0.0, 0.0, /**/ 0.0, 0.0, 9.0];
/// let posteriors = Posteriors::new(&logits, [3, 3], &vocabulary)?.with_frame_seconds(0.04)?;
/// assert_eq!(posteriors.seconds(), 0.12);
/// # Ok::<(), phono_rules::CtcError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Posteriors {
    pub(super) vocabulary: Vocabulary,
    /// Rows × sounds, each as a share of its row's greatest. A row is a frame, or follows one to
    /// hold the last sounds of its fused tokens.
    values: Vec<f32>,
    /// The sum of each row.
    totals: Vec<f32>,
    /// The frame of each row.
    frame_of: Vec<u32>,
    frames: usize,
    frame_seconds: f64,
}

impl Posteriors {
    /// The most frames: an hour at 10 ms each.
    pub const MAX_FRAMES: usize = 360_000;
    /// The most steps of the search against a prompt, each a frame with a phone that may be said in
    /// it. An hour of ordinary reading takes about a fifth of them.
    pub const MAX_STEPS: usize = 1 << 28;

    /// Takes a matrix of `[frames, tokens]`, one frame after another, with frames of 20 ms.
    ///
    /// The values are logits or natural-log probabilities. If all lie from 0 to 1 they are taken as plain
    /// probabilities, and a frame of zeros as padding.
    ///
    /// # Errors
    /// If the shape fits neither the values nor the vocabulary, for NaN or positive infinity, or past
    /// [`Self::MAX_FRAMES`].
    pub fn new(
        values: &[f32],
        [frames, columns]: [usize; 2],
        vocabulary: &Vocabulary,
    ) -> Result<Self, CtcError> {
        let (tokens, known) = (vocabulary.tokens(), &*vocabulary.0);
        if columns != tokens {
            return Err(CtcError::Columns {
                frames,
                columns,
                tokens,
            });
        }
        CtcError::limit("frames", frames, Self::MAX_FRAMES)?;
        if values.len() != frames * tokens {
            return Err(CtcError::Values {
                values: values.len(),
                frames,
                tokens,
            });
        }
        let are_plain = values.iter().all(|value| (0.0..=1.01).contains(value));
        let mut posteriors = Self {
            vocabulary: vocabulary.clone(),
            values: Vec::with_capacity(frames * known.sounds.len()),
            totals: Vec::with_capacity(frames),
            frame_of: Vec::with_capacity(frames),
            frames,
            frame_seconds: 0.02,
        };
        // The fused tokens' probabilities at their peaks, since their last sounds last had a row.
        let mut peaks = vec![0.0; known.tails.len()];
        // Letters are joined over the whole recording. Otherwise one frame at a time is enough.
        let (width, batch) = (
            known.heads.len(),
            if known.spelled.is_empty() { 1 } else { frames },
        );
        let mut weights = vec![0.0; width * batch];
        for (frame, row) in values.chunks(tokens).enumerate() {
            let own = &mut weights[frame % batch * width..][..tokens];
            if are_plain {
                let total: f32 = row.iter().sum();
                own.iter_mut()
                    .zip(row)
                    .for_each(|(weight, value)| *weight = value / total.max(f32::MIN_POSITIVE));
            } else {
                softmax(frame, row, own)?;
            }
            if (frame + 1) % batch == 0 {
                for (column, phone) in (tokens..).zip(&known.spelled) {
                    phone.join(&mut weights, width, column, &known.blanks);
                }
                for (frame, weights) in (frame + 1 - batch..).zip(weights.chunks(width)) {
                    posteriors.push_frame(frame, known, weights, &mut peaks);
                }
            }
        }
        posteriors.push_tails(frames.saturating_sub(1), known, &mut peaks);
        Ok(posteriors)
    }

    /// The same, with frames of another length than 0.02 s.
    ///
    /// # Errors
    /// Unless `seconds` is from 0.001 to 1.
    pub fn with_frame_seconds(self, seconds: f64) -> Result<Self, CtcError> {
        if !(0.001..=1.0).contains(&seconds) {
            return Err(CtcError::FrameSeconds(seconds));
        }
        Ok(Self {
            frame_seconds: seconds,
            ..self
        })
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The length of the recording.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 * self.frame_seconds
    }

    fn push(&mut self, frame: usize, weights: impl Iterator<Item = (usize, f32)>) {
        let start = self.values.len();
        self.values.resize(start + self.sounds(), 0.0);
        let row = &mut self.values[start..];
        weights.for_each(|(sound, weight)| row[sound] += weight);
        row[BLANK] = row[BLANK].max(FLOOR * FLOOR);
        let scale = greatest(row).recip();
        row.iter_mut()
            .for_each(|own| *own = (*own * scale).max(FLOOR));
        self.totals.push(row.iter().sum());
        self.frame_of.push(frame as u32);
    }

    fn push_frame(&mut self, frame: usize, known: &Tokens, weights: &[f32], peaks: &mut [f32]) {
        let fused = || known.tails.iter().map(|tail| weights[tail.0]);
        let lasting: f32 = fused().zip(&*peaks).map(|(now, peak)| now.min(*peak)).sum();
        if 2.0 * lasting < peaks.iter().sum() {
            self.push_tails(frame - 1, known, peaks);
        }
        for (peak, now) in peaks.iter_mut().zip(fused()) {
            *peak = peak.max(now);
        }
        self.push(
            frame,
            known.heads.iter().copied().zip(weights.iter().copied()),
        );
    }

    /// Adds a row after `frame` for the last sounds of the fused tokens that end in it.
    fn push_tails(&mut self, frame: usize, known: &Tokens, peaks: &mut [f32]) {
        let total: f32 = peaks.iter().sum();
        if total >= FUSED {
            let sounds = known.tails.iter().map(|tail| tail.1);
            let silent = (BLANK, (1.0 - total).max(0.0));
            self.push(frame, sounds.zip(peaks.iter().copied()).chain([silent]));
        }
        peaks.fill(0.0);
    }

    /// The number of sounds, with the blank.
    pub(super) fn sounds(&self) -> usize {
        self.vocabulary.0.sounds.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.frame_of.len()
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.sounds()..][..self.sounds()]
    }

    pub(super) fn probability(&self, row: usize, sound: usize) -> f64 {
        (self.row(row)[sound] / self.totals[row]).into()
    }

    /// The likeliest sound of a row apart from the blank.
    pub(super) fn likeliest(&self, row: usize) -> usize {
        let sounds = &self.row(row)[1..];
        let most = greatest(sounds);
        1 + sounds.iter().position(|&own| own == most).unwrap_or(0)
    }

    /// When a row starts, or for the number of rows when the last one ends.
    pub(super) fn start_of(&self, row: usize) -> f64 {
        let Some(&frame) = self.frame_of.get(row) else {
            return self.seconds();
        };
        let is_tail = row > 0 && self.frame_of[row - 1] == frame;
        (f64::from(frame) + if is_tail { 0.5 } else { 0.0 }) * self.frame_seconds
    }

    /// How many rows last about so long.
    pub(super) fn rows_in(&self, seconds: f64) -> usize {
        (seconds / self.frame_seconds).ceil() as usize
    }
}

fn greatest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::NEG_INFINITY, f32::max)
}

fn softmax(frame: usize, logits: &[f32], weights: &mut [f32]) -> Result<(), CtcError> {
    let (most, mut total) = (greatest(logits), 0.0);
    for (token, (&value, weight)) in logits.iter().zip(&mut *weights).enumerate() {
        *weight = match value - most {
            ..NEGLIGIBLE => 0.0,
            below @ ..=0.0 => below.exp(),
            _ => {
                return Err(CtcError::Value {
                    frame,
                    token,
                    value,
                });
            }
        };
        total += *weight;
    }
    weights.iter_mut().for_each(|weight| *weight /= total);
    Ok(())
}

impl fmt::Debug for Posteriors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Posteriors")
            .field("frames", &self.frames)
            .field("tokens", &self.vocabulary.tokens())
            .finish_non_exhaustive()
    }
}
