//! Phones that a recogniser writes with two tokens: in the IPA one letter a token, or as TIMIT's closure
//! and release.

use crate::{Diacritic, Phone, Phoneme};

/// A phone that is written with two tokens in turn.
#[derive(Debug, PartialEq)]
pub(super) struct Spelled {
    pub phone: Phone,
    first: usize,
    second: usize,
}

/// The phones to put together, given each token's own phone. A vocabulary without `aɪ` is taken to
/// spell out its diphthongs, and one without `tʃ` its affricates.
pub(super) fn spelled(tokens: &[Option<Phone>], has_letters: bool) -> Vec<Spelled> {
    use Phoneme::{Aw, Ay, B, Ch, D, Ey, G, Jh, K, Ow, Oy, P, T};
    let lacks = |own: Phoneme| {
        !tokens
            .iter()
            .flatten()
            .any(|token| token.broad() == own.phone())
    };
    let find = |phone: Phone| {
        let mut parts = phone
            .parts()
            .map(|part| tokens.iter().position(|&own| own == Some(part)));
        Some(Spelled {
            phone,
            first: parts.next()??,
            second: parts.next()??,
        })
    };
    let kinds = [&[Ay, Aw, Ey, Ow, Oy][..], &[Ch, Jh]];
    let wanted = kinds
        .into_iter()
        .filter(|kind| has_letters && lacks(kind[0]))
        .flatten();
    let column = |phone: Phone| tokens.iter().position(|&own| own == Some(phone));
    let released = |(stop, release): (Phoneme, Phoneme)| {
        Some(Spelled {
            phone: release.phone(),
            first: column(stop.phone().with(Diacritic::Unreleased)?).filter(|_| !has_letters)?,
            second: column(release.phone())?,
        })
    };
    let stops = [P, B, T, D, K, G]
        .map(|own| (own, own))
        .into_iter()
        .chain([(T, Ch), (D, Jh)]);
    wanted
        .filter_map(|own| find(own.phone()))
        .chain(stops.filter_map(released))
        .collect()
}

impl Spelled {
    /// In frames × `width` probabilities, moves to `column` the share of the first letter that the
    /// second follows, and to the blank the share of the second that the first precedes. Only the
    /// `blanks` may lie between the two, so a word delimiter keeps them apart.
    pub fn join(&self, frames: &mut [f32], width: usize, column: usize, blanks: &[usize]) {
        let Some(&blank) = blanks.first() else { return };
        let passes = |frame: &[f32], token: usize| {
            frame[token] + blanks.iter().map(|&own| frame[own]).sum::<f32>()
        };
        let mut follows = vec![0.0];
        for frame in frames.chunks(width).rev() {
            follows
                .push(frame[self.second] + passes(frame, self.first) * follows[follows.len() - 1]);
        }
        let mut precedes = 0.0;
        for (frame, follows) in frames.chunks_mut(width).zip(follows.iter().rev().skip(1)) {
            let moved = [
                frame[self.first] * follows.min(1.0),
                frame[self.second] * f32::min(precedes, 1.0),
            ];
            precedes = frame[self.first] + passes(frame, self.second) * precedes;
            frame[self.first] -= moved[0];
            frame[column] += moved[0];
            frame[self.second] -= moved[1];
            frame[blank] += moved[1];
        }
    }
}
