//! Sounds that one transcription writes as one segment and another as two.

use super::site::{Site, Sound, is_centring, is_weak, lax};
use super::{Accent, Leniency};
use crate::Phoneme::{Ah, Ax, Er, Ih, R, Uh};
use crate::{Diacritic, Op, Phone, Segment};

/// Forgives a pair and the gap beside it, where the two segments on one side spell the one on the other.
pub(super) fn excuse(site: &Site<'_>, ops: &[Op], index: usize) -> Option<Leniency> {
    let beside = &ops[index.saturating_sub(1)..ops.len().min(index + 2)];
    if beside.iter().all(|&op| op == Op::Pair) {
        return None;
    }
    let (canonical, heard) = (site.edit.canonical, site.edit.heard);
    let fused = |first: Op, second: Op, canonical: usize, heard: usize| {
        let (canonical, heard) = (&site.word.canonical[canonical..], &site.word.heard[heard..]);
        match (first, second) {
            (Op::Pair, Op::Insert) | (Op::Insert, Op::Pair) => {
                spells(canonical[0], heard, site.accent)
            }
            (Op::Pair, Op::Delete) | (Op::Delete, Op::Pair) => {
                spells(heard[0], canonical, site.accent)
            }
            _ => None,
        }
    };
    let with_next = ops
        .get(index + 1)
        .and_then(|&next| fused(ops[index], next, canonical, heard));
    with_next.or_else(|| {
        let previous = ops[index.checked_sub(1)?];
        let (canonical, heard) = (
            canonical - usize::from(previous != Op::Insert),
            heard - usize::from(previous != Op::Delete),
        );
        fused(previous, ops[index], canonical, heard)
    })
}

/// Whether the first two of `parts` are another spelling of `whole`.
fn spells(whole: Segment, parts: &[Segment], accent: Accent) -> Option<Leniency> {
    let weak = is_weak(whole);
    let (whole, first, second) = (whole.phone()?, parts[0].phone()?, parts[1].phone()?);
    let before_vowel = parts
        .get(2)
        .and_then(|own| own.phone())
        .is_some_and(Phone::is_vowel);
    let centring = is_centring(whole);
    let same_start = lax(whole.first_letter().english()) == lax(first.nearest_english());
    let same = match Sound::of(Some(second)) {
        Sound::Is(R) if centring => {
            return (same_start && !accent.rhotic).then_some(Leniency::Accent);
        }
        Sound::Is(R) => match whole.nearest_english() {
            Er => match first.nearest_english() {
                Ax | Ah | Er => true,
                // *Derive* and *accurate*, where the r starts the next syllable.
                Ih | Uh => weak && before_vowel,
                _ => false,
            },
            vowel => whole.has(Diacritic::Rhotic) && vowel == first.nearest_english(),
        },
        Sound::Is(Ax | Ah) if centring => same_start && !parts[1].stress().is_stressed(),
        _ if whole.has(Diacritic::Syllabic) => {
            matches!(first.nearest_english(), Ax | Ah | Ih)
                && !parts[0].stress().is_stressed()
                && whole.nearest_english() == second.nearest_english()
        }
        _ if whole.letter_count() == 1 => false,
        _ => {
            let starts_a_syllable = first.is_vowel() && !second.is_vowel() && before_vowel;
            !starts_a_syllable
                && first
                    .join(second)
                    .is_some_and(|joined| joined.broad() == whole.broad())
        }
    };
    same.then_some(Leniency::Spelling)
}
