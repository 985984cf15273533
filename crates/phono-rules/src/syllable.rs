//! Syllables, and the regular endings of English words.

use std::ops::Range;

use smallvec::SmallVec;

use crate::Phoneme::{self, *};
use crate::{Phone, Pronunciation, Segment, Stress};

/// One syllable of a [`Pronunciation`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Syllable {
    /// Its segments. Those before the nucleus are the onset, and those after it the coda.
    pub span: Range<usize>,
    /// The index of its vowel, or of its syllabic consonant.
    pub nucleus: usize,
    /// Its stress, as far as the transcription gives it.
    pub stress: Stress,
}

impl Pronunciation {
    /// The syllables of a word, from left to right. A word without a vowel has none.
    ///
    /// Consonants between two vowels go to the second, as far as an English word could start with them.
    ///
    /// ```
    /// use phono_rules::{Pronunciation, Stress};
    ///
    /// let computer: Pronunciation = "K AH0 M P Y UW1 T ER0".parse()?;
    /// let syllables: Vec<_> = computer.syllables().collect();
    /// assert_eq!(Vec::from_iter(syllables.iter().map(|own| own.span.clone())), [0..3, 3..6, 6..8]);
    /// assert_eq!((syllables[1].nucleus, syllables[1].stress), (5, Stress::Primary));
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn syllables(&self) -> impl Iterator<Item = Syllable> {
        let mut nuclei = nuclei(self).peekable();
        let mut start = 0;
        std::iter::from_fn(move || {
            let nucleus = nuclei.next()?;
            let end = nuclei.peek().map_or(self.len(), |&next| {
                (nucleus + 1..next)
                    .find(|&at| is_onset(&self[at..next]))
                    .unwrap_or(next)
            });
            Some(Syllable {
                span: std::mem::replace(&mut start, end)..end,
                nucleus,
                stress: self[nucleus].stress(),
            })
        })
    }

    /// The index at which a regular *-ed* or *-s* starts, if the word ends as one with that ending would.
    ///
    /// Sounds alone cannot tell *fined* from *find*. A spelling can.
    ///
    /// ```
    /// use phono_rules::Pronunciation;
    ///
    /// let (fined, wishes): (Pronunciation, Pronunciation) = ("f ay n d".parse()?, "w ih sh ih z".parse()?);
    /// assert_eq!((fined.ending(Some("fined")), fined.ending(Some("find"))), (Some(3), None));
    /// assert_eq!(wishes.ending(None), Some(3));
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn ending(&self, spelling: Option<&str>) -> Option<usize> {
        ending(self, spelling)
    }
}

/// The indices of the vowels and the syllabic consonants.
pub(crate) fn nuclei(segments: &[Segment]) -> impl Iterator<Item = usize> {
    (0..segments.len()).filter(|&at| segments[at].phone().is_some_and(Phone::is_syllabic))
}

fn phoneme(segment: &Segment) -> Option<Phoneme> {
    segment.phone().map(Phone::nearest_english)
}

fn is_onset(cluster: &[Segment]) -> bool {
    let phonemes: Option<SmallVec<Phoneme, 4>> = cluster.iter().take(4).map(phoneme).collect();
    match phonemes.as_deref() {
        Some(&[only]) => only != Ng,
        Some(
            [P | B | T | D | K | G | F | Th | Sh, R]
            | [P | B | K | G | F | S, L]
            | [T | D | K | G | Th | S, W]
            | [P | B | K | G | F | V | M | Hh, Y]
            | [S, P | T | K | M | N | F]
            | [S, P | T | K, R]
            | [S, P | K, L | Y]
            | [S, K, W],
        ) => true,
        _ => false,
    }
}

pub(crate) fn ending(segments: &[Segment], spelling: Option<&str>) -> Option<usize> {
    let from_end = |back: usize| phoneme(segments.get(segments.len().checked_sub(back)?)?);
    let (last, before) = (from_end(1)?, from_end(2)?);
    let is_voiceless = matches!(before, P | T | K | F | Th | S | Sh | Ch);
    let length = match (from_end(3), before, last) {
        (Some(T | D), Ih | Ah | Ax, D) | (Some(S | Z | Sh | Zh | Ch | Jh), Ih | Ah | Ax, Z) => 2,
        // No stem ends in one of these vowels: *red*, *his*.
        (_, Ih | Eh | Ae | Uh, _) => return None,
        (_, _, T | S) if is_voiceless => 1,
        (_, _, D | Z) if !is_voiceless => 1,
        _ => return None,
    };
    let is_spelled = spelling.is_none_or(|word| {
        let word = word.trim_end_matches(|letter: char| !letter.is_alphabetic());
        let word = word.to_lowercase();
        match last {
            T | D => ["ed", "'d", "’d"].iter().any(|end| word.ends_with(end)),
            _ => word.ends_with('s'),
        }
    });
    let start = segments.len() - length;
    (is_spelled && nuclei(&segments[..start]).next().is_some()).then_some(start)
}
