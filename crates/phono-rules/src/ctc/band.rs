//! Which words of a long prompt may be said in each frame.
//!
//! Runs of phonemes that are both in the prompt and in the likeliest sounds are anchors. The longest
//! chain of anchors that keeps its order guides the search, however much is skipped or repeated. The
//! band around that guide has a size that is linear in the frames and the words.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Posteriors;
use super::vocabulary::{BLANK, phoneme};
use crate::{Phoneme, PromptWord};

/// A prompt of up to this many words is searched whole.
const SHORT: usize = 32;
/// The phonemes in an anchor.
const ANCHOR: usize = 5;
/// A run that the prompt repeats is tried in this many places, those nearest to an even pace.
const PLACES: usize = 8;
/// The band holds the words that the guide passes within this many seconds, and so many more.
const SLACK_SECONDS: f64 = 2.5;
const SLACK_WORDS: usize = 8;

/// A row, and the number of words before it.
type Point = (usize, usize);

/// For each row and for the end, the fewest and the most words that may have been passed.
pub(super) fn band(
    prompt: &[PromptWord<'_>],
    posteriors: &Posteriors,
) -> Vec<RangeInclusive<usize>> {
    let (rows, words) = (posteriors.rows(), prompt.len());
    if words <= SHORT {
        return vec![0..=words; rows + 1];
    }
    let mut points = vec![(0, 0)];
    points.extend(longest_chain(&anchors(prompt, posteriors)));
    points.push((rows + 1, words));
    let mut guide = Vec::with_capacity(rows + 1);
    for pair in points.windows(2) {
        let ((start, first), (end, last)) = (pair[0], pair[1]);
        guide.extend((0..end - start).map(|step| first + (last - first) * step / (end - start)));
    }
    let slack = posteriors.rows_in(SLACK_SECONDS);
    let around = |row: usize| {
        let first = row.checked_sub(slack).map_or(0, |early| guide[early]);
        let last = guide.get(row + slack).copied().unwrap_or(words);
        first.saturating_sub(SLACK_WORDS)..=words.min(last + SLACK_WORDS)
    };
    (0..=rows).map(around).collect()
}

/// Each anchor's point and its phone in the prompt, by row, and within a row from the last phone back.
fn anchors(prompt: &[PromptWord<'_>], posteriors: &Posteriors) -> Vec<(Point, usize)> {
    let (mut expected, mut word_of) = (Vec::new(), Vec::new());
    for (index, word) in prompt.iter().enumerate() {
        expected.extend(
            word.accepted
                .iter()
                .take(1)
                .flat_map(|own| own.phones().map(phoneme)),
        );
        word_of.resize(expected.len(), index);
    }
    let mut places: FxHashMap<&[Phoneme], Vec<usize>> = FxHashMap::default();
    for (at, run) in expected.windows(ANCHOR).enumerate() {
        places.entry(run).or_default().push(at);
    }

    let (mut heard, mut row_of, mut previous) = (Vec::new(), Vec::new(), BLANK);
    for row in 0..posteriors.rows() {
        let is_blank = posteriors.row(row)[BLANK] > 0.99;
        let sound = if is_blank {
            BLANK
        } else {
            posteriors.likeliest(row)
        };
        if std::mem::replace(&mut previous, sound) != sound {
            heard.extend(posteriors.vocabulary.0.phonemes[sound]);
            row_of.resize(heard.len(), row);
        }
    }

    let mut anchors = Vec::new();
    for (at, run) in heard.windows(ANCHOR).enumerate() {
        let all = places.get(run).map_or(&[][..], Vec::as_slice);
        let even = all.partition_point(|&place| place * heard.len() < at * expected.len());
        let first = even
            .saturating_sub(PLACES / 2)
            .min(all.len().saturating_sub(PLACES));
        let nearest = all[first..].iter().take(PLACES).rev();
        anchors.extend(nearest.map(|&place| ((row_of[at], word_of[place]), place)));
    }
    anchors
}

/// The points of the longest subsequence whose phones rise, by patience sorting.
fn longest_chain(anchors: &[(Point, usize)]) -> Vec<Point> {
    // The anchor that ends the best chain of each length, and the anchor before each.
    let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, anchor) in anchors.iter().enumerate() {
        let length = ends.partition_point(|&end| anchors[end].1 < anchor.1);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut chain = Vec::from_iter(backwards.map(|index| anchors[index].0));
    chain.reverse();
    chain
}
