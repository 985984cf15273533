//! What to give a learner to say, for a priority.

use std::ops::Range;

use phono_rules::{
    Diacritic, Letters, Lexicon, Outcome, Phone, Phoneme, Pronunciation, Segment, Stress,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::change::sound;
use super::{Contrast, Position, Priority, SilentLetters, word_list};

/// Sounds that many learners find hard, so that a word with one is no easy place to practise another.
const HARD: [Phoneme; 6] = [
    Phoneme::Th,
    Phoneme::Dh,
    Phoneme::R,
    Phoneme::Er,
    Phoneme::Zh,
    Phoneme::V,
];

/// Finds minimal pairs, practice words and prompts for a [`Priority`].
///
/// The words are everyday English and inoffensive, and are said as your lexicon has them, so a British one
/// gives British pairs. Make one and keep it: that looks up 17,000 words.
///
/// ```
/// use gradation_models::{Exercises, Grader};
/// use phono_rules::{Lexicon, Pronunciation};
///
/// let lexicon = Lexicon::parse("think TH IH1 NG K\nsink S IH1 NG K\nthumb TH AH1 M\nmouth M AW1 TH\ni AY1", Default::default())?;
/// let graded = Grader::english().grade_sentence("think", &lexicon, "S IH NG K".parse::<Pronunciation>()?)?;
/// let (priority, exercises) = (&graded.priorities(&lexicon)[0], Exercises::new(&lexicon));
///
/// let exercise = exercises.exercise(priority, 5);
/// assert_eq!((&*exercise.pairs[0].target.word, &*exercise.pairs[0].other), ("think", "sink"));
/// assert_eq!(exercise.words.len(), 2); // The th of *mouth* is not at the start.
/// assert_eq!(exercises.prompts(priority, ["I sink", "I think"]), ["I think"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Exercises<'a> {
    lexicon: &'a Lexicon,
    /// Commonest first.
    entries: Vec<Entry<'a>>,
    /// The commonest entry with these sounds.
    by_sounds: FxHashMap<Vec<Phoneme>, usize>,
}

#[derive(Debug, Clone)]
struct Entry<'a> {
    word: &'a str,
    accepted: &'a [Pronunciation],
    difficulty: f64,
}

/// Words to say for one priority, easiest first: short, common, and free of other hard sounds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exercise {
    /// Words that differ by just the error. Stress, a silent letter and an unclear sound have none.
    pub pairs: Vec<MinimalPair>,
    /// Words with the sound in the same position, the same silent letters, or the same pattern of stress.
    pub words: Vec<PracticeWord>,
}

/// Two words that the error would make the same: *ship* and *sheep*.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MinimalPair {
    /// The word with the sound to practise.
    pub target: PracticeWord,
    /// What the error turns it into.
    pub other: String,
}

/// A word to say.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PracticeWord {
    /// The word, in lower case.
    pub word: String,
    /// The bytes of the letters to attend to.
    pub letters: Range<usize>,
}

impl<'a> Exercises<'a> {
    /// Looks up the practice words. Those that the lexicon lacks are not used.
    pub fn new(lexicon: &'a Lexicon) -> Self {
        let entry = |(rank, word)| {
            let accepted = lexicon.get(word)?;
            Some(Entry {
                word,
                accepted,
                difficulty: difficulty(rank, accepted),
            })
        };
        let entries = Vec::from_iter(word_list::words().enumerate().filter_map(entry));
        let sounds = |(index, entry): (usize, &Entry)| (phonemes(&entry.accepted[0]), index);
        Self {
            lexicon,
            by_sounds: entries.iter().enumerate().rev().map(sounds).collect(),
            entries,
        }
    }

    /// Up to `count` minimal pairs, and as many words.
    pub fn exercise(&self, priority: &Priority, count: usize) -> Exercise {
        let (mut pairs, mut words) = (Vec::new(), Vec::new());
        let said = priority.outcome.phone().map(Phone::nearest_english);
        let target = priority.target.map(Phone::nearest_english);
        for entry in &self.entries {
            let phones = &entry.accepted[0];
            let Some(at) = places(priority, entry.word, phones).next() else {
                continue;
            };
            // However the learner reads the word, it must have the sound.
            if !entry
                .accepted
                .iter()
                .all(|own| places(priority, entry.word, own).next().is_some())
            {
                continue;
            }
            let others = phones
                .phones()
                .map(Phone::nearest_english)
                .filter(|&own| Some(own) != target);
            let distractions = others
                .filter(|own| HARD.contains(own) || Some(*own) == said)
                .count();
            let difficulty = entry.difficulty + distractions as f64;
            words.push((difficulty, entry, at, ""));
            if let Some(other) = self.turned(entry, at, priority) {
                pairs.push((difficulty.max(other.difficulty), entry, at, other.word));
            }
        }
        let pair = |(target, other): (_, &str)| MinimalPair {
            target,
            other: other.to_owned(),
        };
        Exercise {
            pairs: easiest(pairs, priority, count).map(pair).collect(),
            words: easiest(words, priority, count).map(|own| own.0).collect(),
        }
    }

    /// Those of your prompts that practise the priority, best first: the ones with the most different words
    /// that have the sound in the same position, for their length.
    pub fn prompts<P: AsRef<str>>(
        &self,
        priority: &Priority,
        prompts: impl IntoIterator<Item = P>,
    ) -> Vec<P> {
        let merit = |prompt: P| {
            let words = self.lexicon.prompt(prompt.as_ref());
            let practises = |word: &&phono_rules::PromptWord| {
                word.accepted
                    .first()
                    .is_some_and(|own| places(priority, word.spelling, own).next().is_some())
            };
            let mut found = Vec::from_iter(
                words
                    .iter()
                    .filter(practises)
                    .map(|own| own.spelling.to_lowercase()),
            );
            found.sort_unstable();
            found.dedup();
            let merit = found.len() as f64 / (words.len() as f64).sqrt();
            (!found.is_empty()).then_some((merit, prompt))
        };
        let mut ranked = Vec::from_iter(prompts.into_iter().filter_map(merit));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|own| own.1).collect()
    }

    /// The word that this one becomes with the error at this phone.
    fn turned(&self, entry: &Entry, at: usize, priority: &Priority) -> Option<&Entry<'a>> {
        let said = match priority.outcome {
            _ if priority.stress.is_some() || priority.silent.is_some() => return None,
            Outcome::Nothing => None,
            outcome => Some(Segment::new(outcome.phone()?)),
        };
        let mut phones = entry.accepted[0].to_vec();
        phones.splice(at..at + usize::from(priority.target.is_some()), said);
        let other = &self.entries[*self.by_sounds.get(&phonemes(&phones))?];
        let stressed = |own: &Pronunciation| {
            own.syllables()
                .position(|own| own.stress == Stress::Primary)
        };
        let are_alike =
            |a: &Pronunciation| other.accepted.iter().any(|b| phonemes(a) == phonemes(b));
        let is_pair = stressed(&entry.accepted[0]) == stressed(&other.accepted[0])
            && other.accepted.len() <= entry.accepted.len()
            && !entry.accepted.iter().any(are_alike);
        is_pair.then_some(other)
    }
}

fn phonemes(phones: &[Segment]) -> Vec<Phoneme> {
    phones.iter().flat_map(|own| own.phonemes()).collect()
}

/// One more syllable weighs as much as two clusters, or as being about seven times rarer.
fn difficulty(rank: usize, accepted: &[Pronunciation]) -> f64 {
    let phones = &accepted[0];
    let clusters = phones
        .array_windows()
        .filter(|[a, b]| is_consonant(a) && is_consonant(b))
        .count();
    // The very commonest words, and those with several readings, are mostly said weakly or are homographs.
    let is_slippery = rank < 100 || accepted.len() > 1;
    let rarity = (rank.max(300) as f64).ln();
    2.0 * phones.syllables().count() as f64
        + clusters as f64
        + rarity
        + 3.0 * f64::from(is_slippery)
}

fn is_consonant(segment: &Segment) -> bool {
    segment.phone().is_some_and(|own| !own.is_vowel())
}

/// The phones of a word at which the error could be made; for an added sound, the phones after it.
fn places(priority: &Priority, word: &str, phones: &Pronunciation) -> impl Iterator<Item = usize> {
    let only = match (&priority.stress, &priority.silent) {
        (Some(stress), _) => {
            let syllables = Vec::from_iter(phones.syllables());
            let same = syllables
                .get(stress.stressed)
                .filter(|_| syllables.len() == stress.syllables.len());
            Some(
                same.filter(|own| own.stress == Stress::Primary)
                    .map(|own| own.nucleus),
            )
        }
        (_, Some(silent)) => {
            let letters = word
                .to_lowercase()
                .contains(&silent.letters)
                .then(|| Letters::new(word, phones))
                .flatten();
            let is_it = |bytes| {
                let own = SilentLetters::at(word, bytes);
                (&own.letters, own.before) == (&silent.letters, silent.before)
            };
            let is_here =
                |at: &usize| silent_at(letters.as_ref(), priority, *at).is_some_and(is_it);
            Some((0..=phones.len()).find(is_here))
        }
        _ => None,
    };
    let (target, end) = (
        priority.target.map(Phone::nearest_english),
        phones.len() - usize::from(priority.target.is_some()),
    );
    (0..=end).filter(move |&at| match (only, priority.position) {
        (Some(only), _) => only == Some(at),
        _ if target.is_some() && sound(phones[at]) != target => false,
        _ if !invites(priority, phones, at) => false,
        (_, Some(Position::Initial)) => at == 0,
        (_, Some(Position::Final)) => at == end && at > 0,
        (_, Some(Position::Medial)) => 0 < at && at < end,
        (_, None) => true,
    })
}

fn silent_at(letters: Option<&Letters>, priority: &Priority, at: usize) -> Option<Range<usize>> {
    letters?.misread_as(priority.outcome.phone()?, at)
}

/// Whether a place tempts a learner to the error. Any word could have a sound added, but few invite it.
fn invites(priority: &Priority, phones: &Pronunciation, at: usize) -> bool {
    if priority.contrasts.contains(&Contrast::Detail {
        diacritic: Diacritic::Aspirated,
        wanted: true,
    }) {
        return phones
            .syllables()
            .any(|own| own.span.start == at && (at == 0 || own.stress.is_stressed()));
    }
    if priority.target.is_some() {
        return true;
    }
    let (before, after) = phones.split_at(at);
    match (before, after) {
        _ if priority.contrasts.contains(&Contrast::NasalEnding) => {
            let sound = |own: Option<&Segment>| sound(*own?);
            sound(before.last()) == Some(Phoneme::Ng)
                && !matches!(sound(after.first()), Some(Phoneme::G | Phoneme::K))
        }
        // A consonant is added beside a vowel, and a vowel to break up or to release consonants.
        ([.., beside], _) | ([], [beside, ..])
            if priority.outcome.phone().is_some_and(|own| !own.is_vowel()) =>
        {
            !is_consonant(beside)
        }
        ([], [first, second, ..]) => phonemes(&[*first]) == [Phoneme::S] && is_consonant(second),
        ([.., last], next) => is_consonant(last) && next.first().is_none_or(is_consonant),
        _ => false,
    }
}

/// The easiest candidates, less any that differs from an easier one only by an ending.
fn easiest<'a>(
    mut candidates: Vec<(f64, &'a Entry, usize, &'a str)>,
    priority: &Priority,
    count: usize,
) -> impl Iterator<Item = (PracticeWord, &'a str)> {
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken: Vec<(&str, &Pronunciation)> = Vec::new();
    let chosen = candidates
        .into_iter()
        .filter_map(move |(_, entry, at, other)| {
            let (word, phones) = (entry.word, &entry.accepted[0]);
            let extends = |long: &str, stem: &str| {
                let ending = long.strip_prefix(stem.trim_end_matches('e'));
                ending.is_some_and(|own| ["s", "es", "ed", "ing"].contains(&own))
            };
            let is_repeat = |&(other, own): &(&str, &Pronunciation)| {
                own == phones || extends(word, other) || extends(other, word)
            };
            if taken.iter().any(is_repeat) {
                return None;
            }
            taken.push((word, phones));
            let letters = Letters::new(word, phones)?;
            let letters = match priority.silent {
                Some(_) => silent_at(Some(&letters), priority, at)?,
                None => letters.phones().nth(if priority.target.is_some() {
                    at
                } else {
                    at.saturating_sub(1)
                })?,
            };
            Some((
                PracticeWord {
                    word: word.to_owned(),
                    letters,
                },
                other,
            ))
        });
    chosen.take(count)
}
