//! Dictionary words, and a learner's mispronunciations of them.

use anyhow::{Context, Result};
use gradation_models::{Example, Word};
use phono_rules::{Lexicon, Notation, Pronunciation};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::seeded;

const VOWELS: [&str; 15] = [
    "AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW",
];
const CONSONANTS: [&str; 24] = [
    "B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N", "NG", "P", "R", "S", "SH", "T",
    "TH", "V", "W", "Y", "Z", "ZH",
];

/// Pronunciations in ARPAbet.
#[derive(Debug)]
pub struct Dictionary(Vec<String>);

/// One word as it should be said and as it was heard, in ARPAbet.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// The dictionary's pronunciation.
    pub canonical: String,
    /// The same with one or two edits.
    pub heard: String,
    /// A grade from 1 to 4 that follows the edits, with noise.
    pub grade: f64,
}

/// A sentence as it was shown and as it was heard.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The words' spellings.
    pub prompt: String,
    /// Their phones in ARPAbet, without word boundaries.
    pub heard: String,
}

impl Attempt {
    /// Both pronunciations, read.
    ///
    /// # Errors
    /// If the dictionary was not ARPAbet.
    pub fn parse(&self) -> Result<(Pronunciation, Pronunciation)> {
        let parse = |text| {
            Notation::Arpabet
                .parse(text)
                .with_context(|| format!("reading {text}"))
        };
        Ok((parse(&self.canonical)?, parse(&self.heard)?))
    }
}

impl Dictionary {
    /// One pronunciation a line, or `None` if there is none.
    pub fn from_lines(text: &str) -> Option<Self> {
        let words: Vec<String> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(String::from)
            .collect();
        (!words.is_empty()).then_some(Self(words))
    }

    /// Made-up words of one to four syllables, about as long as CMUdict's.
    pub fn simulated() -> Self {
        let rng = &mut seeded();
        let word = |_| {
            let mut phones = Vec::new();
            for syllable in 0..rng.random_range(1..=4) {
                phones.push(pick(&CONSONANTS, rng).to_owned());
                phones.push(format!("{}{}", pick(&VOWELS, rng), u8::from(syllable == 0)));
                phones.extend(
                    rng.random_bool(0.5)
                        .then(|| pick(&CONSONANTS, rng).to_owned()),
                );
            }
            phones.join(" ")
        };
        Self((0..100_000).map(word).collect())
    }

    /// The text of a lexicon, with made-up spellings.
    pub fn lexicon(&self, words: usize) -> String {
        let entries = self.0.iter().cycle().take(words).enumerate();
        entries
            .map(|(number, phones)| format!("{} {phones}\n", spelling(number)))
            .collect()
    }

    /// A lexicon, and sentences of ten of its words, a third of them mispronounced.
    ///
    /// # Errors
    /// If the dictionary was not ARPAbet.
    pub fn readings(&self, words: usize) -> Result<(Lexicon, Vec<Reading>)> {
        let rng = &mut seeded();
        let reading = |_| {
            let word = |_| {
                let number = rng.random_range(0..self.0.len());
                let heard = match rng.random_ratio(1, 3) {
                    true => mispronounce(&self.0[number], rng).heard,
                    false => self.0[number].clone(),
                };
                (spelling(number) + " ", heard + " ")
            };
            let (prompt, heard) = (0..10).map(word).unzip();
            Reading { prompt, heard }
        };
        let lexicon = Lexicon::parse(&self.lexicon(self.0.len()), Notation::Arpabet)?;
        Ok((lexicon, (0..words.div_ceil(10)).map(reading).collect()))
    }

    /// The [`attempts`](Self::attempts) as rated words, a hundred from each speaker.
    ///
    /// # Errors
    /// If the dictionary was not ARPAbet.
    pub fn examples(&self, count: usize) -> Result<Vec<Example>> {
        let example = |(number, attempt): (usize, Attempt)| {
            let word = Word::arpabet(&attempt.canonical, &attempt.heard)?;
            let word = word.with_speaker(&speaker(number, count).to_string());
            Ok(Example::new(word, [attempt.grade])?)
        };
        self.attempts(count)
            .into_iter()
            .enumerate()
            .map(example)
            .collect()
    }

    /// Random words, each with one or two random substitutions, deletions or insertions.
    pub fn attempts(&self, count: usize) -> Vec<Attempt> {
        let rng = &mut seeded();
        (0..count)
            .map(|_| mispronounce(&self.0[rng.random_range(0..self.0.len())], rng))
            .collect()
    }
}

/// Who said one of `count` words. There are at least ten speakers.
pub(super) fn speaker(number: usize, count: usize) -> usize {
    number / (count / 10).clamp(1, 100)
}

/// A different string of letters for every number.
fn spelling(number: usize) -> String {
    let digits = format!("{number:06}").into_bytes();
    digits
        .iter()
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}

fn mispronounce(canonical: &str, rng: &mut Pcg64) -> Attempt {
    let mut phones: Vec<&str> = canonical.split_whitespace().collect();
    let mut grade: f64 = rng.random_range(0.5..1.5);
    for _ in 0..rng.random_range(1..=2) {
        let place = rng.random_range(0..phones.len());
        let vowel = phones[place].starts_with(['A', 'E', 'I', 'O', 'U']);
        let alike: &[&str] = if vowel { &VOWELS } else { &CONSONANTS };
        match rng.random_range(0..5) {
            0 if phones.len() > 1 => {
                phones.remove(place);
                grade += 1.4;
            }
            1 => {
                phones.insert(
                    place,
                    pick(if rng.random() { &VOWELS } else { &CONSONANTS }, rng),
                );
                grade += 0.5;
            }
            _ => {
                let bare = phones[place].trim_end_matches(['0', '1', '2']);
                let others: Vec<&str> = alike
                    .iter()
                    .copied()
                    .filter(|&phone| phone != bare)
                    .collect();
                phones[place] = pick(&others, rng);
                grade += if vowel { 0.7 } else { 1.1 };
            }
        }
    }
    Attempt {
        canonical: canonical.to_owned(),
        heard: phones.join(" "),
        grade: grade.round().clamp(1.0, 4.0),
    }
}

fn pick<'a>(phones: &[&'a str], rng: &mut Pcg64) -> &'a str {
    phones.choose(rng).copied().unwrap_or_default()
}
