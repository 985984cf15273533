//! One learner's history, in a few kilobytes.

mod fading;
mod habit;

use std::collections::BTreeMap;

use phono_rules::{Outcome, Phoneme, Stress};
use serde::{Deserialize, Serialize};

use fading::Fading;
pub use fading::{Standing, Trend};
use habit::{Habit, Skill};

use crate::error::Error;
use crate::evidence::Word;
use crate::feedback::{Feedback, Priority};
use crate::grading::prediction::Prediction;
use crate::grading::sentence::{GradedSentence, Verdict};
use crate::model::{from_versioned_json, to_json, version};

/// The most kinds of error that are kept apart. A rare and stale one makes room, and still counts for its sound.
const HABITS: usize = 64;

/// Before any attempt, a learner is taken to get this share of sounds wrong, as firmly as if so many were heard.
const FIRST_RATE: f64 = 0.1;
const FIRST_ATTEMPTS: f64 = 20.0;
/// Before any attempt, one kind of error is taken to be this share of a sound's errors.
const FIRST_SHARE: f64 = 0.1;

/// What one learner gets wrong now, and what is getting better. It takes each graded sentence in turn, and
/// stays at about 5 kB of JSON however many there are.
///
/// An error counts by its confidence, so doubtful ones add up, and it counts half after 30 more attempts at
/// its sound. Native variants do not count. A sound is known by its
/// [nearest English phoneme](phono_rules::Phone::nearest_english), with schwa apart from the vowel of *cup*.
///
/// ```
/// use gradation_models::{Grader, Progress, Trend};
/// use phono_rules::{Lexicon, Notation, Phoneme};
///
/// let lexicon = Lexicon::parse("think TH IH1 NG K", Notation::Arpabet)?;
/// let say = |heard| Grader::english().grade_sentence("think", &lexicon, Notation::Ipa.parse(heard).unwrap());
///
/// let mut progress = Progress::new();
/// for _ in 0..10 {
///     progress.add(&say("sɪŋk")?);
/// }
/// assert_eq!(progress.priorities(3)[0].target, Some(Phoneme::Th.phone()));
///
/// let mut progress = Progress::from_json(&progress.to_json())?;
/// for _ in 0..10 {
///     progress.add(&say("θɪŋk")?);
/// }
/// let standing = progress.contrast(Phoneme::Th, Phoneme::S.phone());
/// assert_eq!((standing.attempts, standing.errors, standing.trend), (20, 10.0, Trend::Improving));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Progress(History);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct History {
    words: u64,
    skipped: u64,
    /// The attempts and the errors.
    skills: BTreeMap<Skill, (u64, Fading<[u32; 1]>)>,
    /// In the order of their keys.
    habits: Vec<Habit>,
}

impl Progress {
    /// The format that this library writes. It reads this and every earlier one.
    pub const FORMAT_VERSION: u64 = 1;

    /// A learner who has said nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the learner's next sentence. If that was no attempt at its prompt, its words count as skipped.
    pub fn add(&mut self, sentence: &GradedSentence) {
        for word in &sentence.words {
            self.add_verdict(&word.verdict, &Feedback::new());
        }
    }

    /// Takes the learner's next word. `feedback` says which errors are too mild to become priorities.
    pub fn add_verdict(&mut self, verdict: &Verdict, feedback: &Feedback) {
        match verdict {
            Verdict::Graded(word, prediction) if prediction.is_attempt(word) => {
                self.0.add_word(word, prediction, feedback)
            }
            Verdict::Graded(..) | Verdict::Skipped => {
                self.0.skipped = self.0.skipped.saturating_add(1)
            }
            Verdict::Abstained(..) | Verdict::Unknown => return,
        }
        self.0.words = self.0.words.saturating_add(1);
    }

    /// Adds what the same learner said afterwards, as if each of those sentences were [added](Self::add) here.
    /// The order matters, since later attempts count for more.
    pub fn merge(&mut self, later: &Self) {
        let (own, later) = (&mut self.0, &later.0);
        for habit in &later.habits {
            own.extend_habit(habit, own.attempts(habit.skill));
        }
        for (&skill, (attempts, errors)) in &later.skills {
            let (so_far, own) = own.skills.entry(skill).or_default();
            own.extend(errors, *so_far);
            *so_far = so_far.saturating_add(*attempts);
        }
        own.words = own.words.saturating_add(later.words);
        own.skipped = own.skipped.saturating_add(later.skipped);
        own.make_room();
    }

    /// The words that were graded, the skipped ones included.
    pub const fn words(&self) -> u64 {
        self.0.words
    }

    /// The words that were left out, or for which something else altogether was said. They are no attempt at any sound.
    pub const fn skipped(&self) -> u64 {
        self.0.skipped
    }

    /// How the learner stands with a sound, whatever is said for it.
    pub fn sound(&self, sound: Phoneme) -> Standing {
        self.0.standing(Skill::Sound(sound))
    }

    /// Each sound that was attempted.
    pub fn sounds(&self) -> impl Iterator<Item = (Phoneme, Standing)> {
        let sounds = self.0.skills.keys().filter_map(|skill| skill.sound());
        sounds.map(|sound| (sound, self.sound(sound)))
    }

    /// How the learner stands with saying `said` for a sound; [`Outcome::Nothing`] is to leave it out.
    pub fn contrast(&self, sound: Phoneme, said: impl Into<Outcome>) -> Standing {
        let (skill, history) = (Skill::Sound(sound), &self.0);
        let attempts = history.attempts(skill);
        let habit = history
            .find((skill, said.into(), false))
            .ok()
            .map(|at| &history.habits[at]);
        let (errors, recent) =
            habit.map_or((0.0, 0.0), |own| (own.errors.total(), own.recent(attempts)));
        Standing::new(attempts, errors, recent, FIRST_SHARE * history.usual_rate())
    }

    /// Each sound, with each thing that was said for it: up to 64 of the commonest and latest.
    pub fn contrasts(&self) -> impl Iterator<Item = (Phoneme, Outcome, Standing)> {
        let pairs = self
            .0
            .habits
            .iter()
            .filter_map(|own| Some((own.skill.sound()?, own.outcome)));
        pairs.map(|(sound, said)| (sound, said, self.contrast(sound, said)))
    }

    /// How the learner stands with adding sounds. Each word is an attempt.
    pub fn added_sounds(&self) -> Standing {
        self.0.standing(Skill::Added)
    }

    /// How the learner stands with word stress. An attempt is a word of several syllables that was heard with its stress.
    pub fn stress(&self) -> Standing {
        self.0.standing(Skill::Stress)
    }

    /// What to practise now, most urgent first: the errors that were lately made more often than chance
    /// explains, by how often and how severely.
    ///
    /// No words are stored, so a priority has no [examples](Priority::examples);
    /// [`Exercises`](crate::Exercises) finds words for it. Its occurrences are the recent ones.
    pub fn priorities(&self, limit: usize) -> Vec<Priority> {
        let habits = self.0.habits.iter();
        let mut ranked =
            Vec::from_iter(habits.filter_map(|own| own.priority(self.0.attempts(own.skill))));
        ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        ranked.truncate(limit);
        ranked
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// [`Error::NewerFormat`] or [`Error::Damaged`].
    pub fn from_json(json: &str) -> Result<Self, Error> {
        from_versioned_json(json, Self::FORMAT_VERSION)
    }

    /// The progress as JSON, with its format version.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

impl History {
    fn attempts(&self, skill: Skill) -> u64 {
        self.skills.get(&skill).map_or(0, |own| own.0)
    }

    /// The learner's error rate over all sounds.
    fn usual_rate(&self) -> f64 {
        let sounds = self.skills.iter().filter(|own| own.0.sound().is_some());
        let start = (FIRST_ATTEMPTS, FIRST_ATTEMPTS * FIRST_RATE);
        let (attempts, errors) = sounds.fold(start, |sums, (_, own)| {
            (sums.0 + own.0 as f64, sums.1 + own.1.total())
        });
        (errors / attempts).min(1.0)
    }

    fn standing(&self, skill: Skill) -> Standing {
        let (attempts, errors) = self.skills.get(&skill).copied().unwrap_or_default();
        Standing::new(
            attempts,
            errors.total(),
            errors.recent(attempts)[0],
            self.usual_rate(),
        )
    }

    fn add_word(&mut self, word: &Word, prediction: &Prediction, feedback: &Feedback) {
        let Some(canonical) = prediction.canonical(word) else {
            return;
        };
        let shows_stress = |phones: &[phono_rules::Segment]| {
            phones.iter().any(|own| own.stress() == Stress::Primary)
        };
        let has_stress = shows_stress(canonical)
            && shows_stress(word.heard().best())
            && canonical.syllables().nth(1).is_some();
        let sounds = canonical.iter().filter_map(|&own| Skill::of(own));
        for skill in sounds
            .chain([Skill::Added])
            .chain(has_stress.then_some(Skill::Stress))
        {
            let attempts = &mut self.skills.entry(skill).or_default().0;
            *attempts = attempts.saturating_add(1);
        }
        for error in prediction
            .errors
            .iter()
            .filter(|own| own.mitigation.is_none())
        {
            let stake = feedback.stake(word, prediction, error);
            let later = canonical
                .get(error.edit.canonical_span().end..)
                .unwrap_or_default();
            let attempt = |skill| {
                let again = later
                    .iter()
                    .filter(|&&own| Skill::of(own) == Some(skill))
                    .count();
                self.attempts(skill).saturating_sub(again as u64).max(1)
            };
            // An error in another accepted pronunciation may be of a sound that was never attempted.
            if let Some(habit) = Habit::one(word, error, stake, attempt)
                && let Some((_, errors)) = self.skills.get_mut(&habit.skill)
            {
                let confidence = error.confidence.get();
                errors.extend(
                    &Fading::one(habit.errors.last_attempt(), confidence, [confidence]),
                    0,
                );
                self.extend_habit(&habit, 0);
            }
        }
        self.make_room();
    }

    fn find(&self, key: (Skill, Outcome, bool)) -> Result<usize, usize> {
        self.habits.binary_search_by_key(&key, Habit::key)
    }

    fn extend_habit(&mut self, later: &Habit, start: u64) {
        let at = self.find(later.key()).unwrap_or_else(|at| {
            self.habits.insert(
                at,
                Habit {
                    errors: Fading::NONE,
                    ..later.clone()
                },
            );
            at
        });
        self.habits[at].errors.extend(&later.errors, start);
        self.habits[at].example.clone_from(&later.example);
    }

    fn make_room(&mut self) {
        while self.habits.len() > HABITS {
            // Of two that are both long past, the one that was once a habit stays.
            let worth = |own: &Habit| {
                let attempts = self.attempts(own.skill);
                let age = attempts.saturating_sub(own.errors.last_attempt());
                own.recent(attempts) / (1.0 + age as f64) + own.errors.total().min(10.0) / 1000.0
            };
            let least = self
                .habits
                .iter()
                .map(worth)
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1));
            self.habits.remove(least.map_or(0, |own| own.0));
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "version::<_, { Progress::FORMAT_VERSION }>")]
    format_version: u64,
    progress: History,
}

impl From<Progress> for Stored {
    fn from(Progress(progress): Progress) -> Self {
        Self {
            format_version: Progress::FORMAT_VERSION,
            progress,
        }
    }
}

impl TryFrom<Stored> for Progress {
    type Error = &'static str;

    fn try_from(Stored { progress, .. }: Stored) -> Result<Self, Self::Error> {
        let is_attempted =
            |own: &Habit| (1..=progress.attempts(own.skill)).contains(&own.errors.last_attempt());
        let is_sound = progress.skipped <= progress.words
            && progress
                .skills
                .values()
                .all(|own| own.1.last_attempt() <= own.0)
            && progress.habits.len() <= HABITS
            && progress.habits.iter().all(is_attempted)
            && progress.habits.is_sorted_by(|a, b| a.key() < b.key());
        match is_sound {
            true => Ok(Self(progress)),
            false => Err("a learner's counts contradict each other"),
        }
    }
}
