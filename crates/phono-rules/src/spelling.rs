//! Which letters of an English word spell which of its phones and syllables.

use std::ops::Range;

use crate::Phoneme::{self, *};
use crate::{Phone, Pronunciation};

/// No English word is longer, and the search takes time in proportion to letters × phones.
const LONGEST: usize = 64;

// What an alignment of letters and phones pays for each irregularity.
const SILENT_LETTER: u32 = 4;
const UNWRITTEN_PHONE: u32 = 5;
const ODD_LETTER: u32 = 8;

impl Pronunciation {
    /// The bytes of a word's spelling that stand for each phone. Silent letters are in no range, and a
    /// letter that stands for two phones, such as the *x* of *box*, is in both.
    ///
    /// `None` for a number, and for a pronunciation that holds anything but phones.
    ///
    /// ```
    /// use phono_rules::Pronunciation;
    ///
    /// let spans = "TH AO1 T S".parse::<Pronunciation>()?.spell_phones("thoughts").unwrap();
    /// assert_eq!(Vec::from_iter(spans.into_iter().map(|span| &"thoughts"[span])), ["th", "ough", "t", "s"]);
    /// assert_eq!("B AA1 K S".parse::<Pronunciation>()?.spell_phones("box").unwrap(), [0..1, 1..2, 2..3, 2..3]);
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn spell_phones(&self, spelling: &str) -> Option<Vec<Range<usize>>> {
        let (phonemes, letters) = self.beside(spelling)?;
        let spans = align(&phonemes, &letters);
        let shared = |(index, span): (usize, &Range<usize>)| {
            let before = spans[..index].iter().rfind(|own| !own.is_empty());
            let from_here = spans[index..].iter().find(|own| !own.is_empty());
            let span = match before {
                Some(before) if span.is_empty() && letters[before.end - 1] == 'x' => before,
                _ => from_here.or(before)?,
            };
            Some(byte(spelling, span.start)..byte(spelling, span.end))
        };
        spans.iter().enumerate().map(shared).collect()
    }

    /// Cuts a word's spelling into the letters of each of its [syllables](Self::syllables).
    ///
    /// `None` where some syllable has no letters of its own, as in a number or an abbreviation.
    ///
    /// ```
    /// use phono_rules::Pronunciation;
    ///
    /// let photography: Pronunciation = "F AH0 T AA1 G R AH0 F IY0".parse()?;
    /// assert_eq!(photography.spell_syllables("photography").unwrap(), ["pho", "tog", "ra", "phy"]);
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn spell_syllables<'a>(&self, spelling: &'a str) -> Option<Vec<&'a str>> {
        let (phonemes, letters) = self.beside(spelling)?;
        let spans = align(&phonemes, &letters);
        let syllables: Vec<_> = self.syllables().collect();
        let mut cuts = vec![0];
        for [first, second] in syllables.windows(2).filter_map(<[_]>::first_chunk) {
            let (onset, cut) = (second.span.start, spans[second.span.start].start);
            let is_doubled = |at: usize| matches!(letters.get(at..at + 2), Some(&[a, b]) if a == b && !is_vowel(a));
            // Readers take a vowel letter that ends a stressed syllable for a long one: *le-mon*.
            let wants_consonant = first.stress.is_stressed()
                && first.nucleus + 1 == onset
                && onset < second.nucleus
                && matches!(phonemes[first.nucleus], Aa | Ae | Ah | Eh | Ih | Uh);
            let is_r_before_stress = phonemes[onset - 1] == Er
                && onset == second.nucleus
                && second.stress.is_stressed()
                && cut > 0;
            cuts.push(match letters[spans[onset].clone()] {
                _ if is_doubled(cut) => cut + 1,
                _ if cut >= 2 && is_doubled(cut - 2) && onset == second.nucleus => cut - 1,
                _ if is_r_before_stress => cut - 1,
                ['c', 'k'] => cut + 2,
                ['x'] => cut + 1,
                [letter] if wants_consonant && letter != 'q' => cut + 1,
                _ => cut,
            });
        }
        cuts.push(letters.len());
        let part = |ends: &[usize]| {
            let part = spelling.get(byte(spelling, ends[0])..byte(spelling, ends[1]))?;
            Some(part.trim_matches(['-', ' '])).filter(|part| !part.is_empty())
        };
        cuts.windows(2)
            .map(part)
            .collect::<Option<Vec<_>>>()
            .filter(|_| !syllables.is_empty())
    }

    /// The phonemes and the letters, if they can be aligned.
    fn beside(&self, spelling: &str) -> Option<(Vec<Phoneme>, Vec<char>)> {
        let phonemes = Vec::from_iter(self.phones().map(Phone::nearest_english));
        let letters = Vec::from_iter(spelling.chars().map(|own| own.to_ascii_lowercase()));
        let is_word = phonemes.len() == self.len()
            && letters.len().max(self.len()) <= LONGEST
            && !letters.iter().any(|letter| letter.is_numeric());
        is_word.then_some((phonemes, letters))
    }
}

/// Where the letter of this index starts.
fn byte(spelling: &str, index: usize) -> usize {
    let letter = spelling.char_indices().nth(index);
    letter.map_or(spelling.len(), |own| own.0)
}

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter) || letter.is_alphabetic() && !letter.is_ascii()
}

/// The ways to write a phoneme, besides vowel letters for a vowel and doubling for a consonant.
fn graphemes(phoneme: Phoneme) -> &'static [&'static str] {
    match phoneme {
        Er => &["r", "re"],
        Aa | Ao | Aw | Ow | Uw | Ay | Ey => {
            &["aw", "ow", "ew", "igh", "eigh", "augh", "ough", "eau"]
        }
        Ae | Ah | Ax | Eh | Ih | Iy | Oy | Uh => &[],
        B => &["b"],
        Ch => &["ch", "tch", "t", "ti", "c"],
        D => &["d"],
        Dh | Th => &["th"],
        F => &["f", "ph", "gh"],
        G => &["g", "gh", "gu", "x"],
        Hh => &["h", "wh"],
        Jh => &["j", "g", "dg", "dj", "d", "gi"],
        K => &["k", "c", "ck", "ch", "q", "x"],
        L => &["l"],
        M => &["m", "mb", "mn"],
        N => &["n", "kn"],
        Ng => &["ng", "n"],
        P => &["p"],
        R => &["r", "wr", "rh"],
        S => &["s", "c", "sc", "z", "ps"],
        Sh => &["sh", "ti", "ci", "si", "ssi", "sci", "ch", "s", "c", "t"],
        T => &["t", "d", "th"],
        V => &["v", "f"],
        W => &["w", "wh", "u"],
        Y => &["y", "i"],
        Z => &["z", "s", "x"],
        Zh => &["s", "si", "g", "z"],
    }
}

/// What it costs to take `letters` for `phoneme`; `None` if they cannot be.
fn cost(phoneme: Phoneme, letters: &[char]) -> Option<u32> {
    let is_listed = |letters: &[char]| {
        let is_same = |way: &&str| way.chars().eq(letters.iter().copied());
        graphemes(phoneme).iter().any(is_same)
    };
    let vowels = letters.iter().take_while(|&&own| is_vowel(own)).count();
    match (phoneme, &letters[vowels..]) {
        _ if is_listed(letters) => Some(0),
        // The y of *computer* is part of its u.
        (Y, []) if vowels == 0 => Some(1),
        _ if letters.is_empty() => Some(UNWRITTEN_PHONE),
        (Er, ['r'] | ['r', 'r']) => Some(0),
        (_, []) if phoneme.is_vowel() => Some(vowels as u32 - 1),
        (_, &[a, b]) if vowels == 0 && a == b && is_listed(&[a]) => Some(0),
        _ => (letters.len() == 1).then_some(ODD_LETTER),
    }
}

/// The letters of each phoneme in the cheapest alignment. Silent letters are in no span.
fn align(phonemes: &[Phoneme], letters: &[char]) -> Vec<Range<usize>> {
    // For so many phonemes and letters: the least cost, and the last phoneme's letters.
    let lead_in = (0..=letters.len()).map(|count| (count as u32 * SILENT_LETTER, 0..0));
    let mut rows: Vec<Vec<(u32, Range<usize>)>> = vec![lead_in.collect()];
    for (index, &phoneme) in phonemes.iter().enumerate() {
        let mut row: Vec<(u32, Range<usize>)> = Vec::new();
        for end in 0..=letters.len() {
            let spelled = (end.saturating_sub(4)..=end).filter_map(|start| {
                Some((
                    rows[index][start].0 + cost(phoneme, &letters[start..end])?,
                    start..end,
                ))
            });
            let silent = row
                .last()
                .map(|last| (last.0 + SILENT_LETTER, last.1.clone()));
            row.extend(spelled.chain(silent).min_by_key(|step| step.0));
        }
        rows.push(row);
    }
    let mut end = letters.len();
    let step_back = |row: &Vec<(u32, Range<usize>)>| {
        let span = row[end].1.clone();
        end = span.start;
        span
    };
    let mut spans: Vec<_> = rows[1..].iter().rev().map(step_back).collect();
    spans.reverse();
    spans
}
