//! How one recogniser errs on well-said speech.

use std::fmt;
use std::sync::Arc;

use phono_rules::{Outcome, Phoneme};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::sites::{Context, NARROWEST, Site, SiteMeans, UNIT, short, units};
use crate::error::Error;
use crate::evidence::{Findings, Heard, Input, Place, Slot, Word};
use crate::model::{from_versioned_json, version};
use crate::scale::Probability;

/// How often a typical recogniser invents the error that it reports: at a phone, and in a gap.
const TYPICAL_RATE: [f64; 2] = [0.03, 0.002];

/// How one recogniser errs on well-said speech: which errors it invents, and where.
///
/// A grader believes an error less, the more often the recogniser reports it of speech that is right.
/// [`Profile::fit`] needs no ratings. [`Profile::typical`] is built in, and is what hypotheses, scores
/// and posteriors get by default. [`Grader::with_profile`](crate::Grader::with_profile) puts one to use.
/// Clones share their data.
///
/// ```
/// use gradation_models::{Feedback, Grader, Profile, Word};
///
/// // This recogniser often takes a well-said v for b.
/// let mut well_said = Vec::new();
/// for heard in ["v ow t", "b ow t", "v ow t"].repeat(100) {
///     well_said.push(Word::arpabet("v ow t", heard)?);
/// }
/// let profile = Profile::fit(&well_said, &Grader::english(), &Feedback::new())?;
///
/// let grader = Grader::english().with_profile(Profile::from_json(&profile.to_json())?);
/// let belief = |heard| Ok::<_, Box<dyn std::error::Error>>(grader.grade(&Word::arpabet("v ow t", heard)?)?.errors[0].confidence);
/// assert!(belief("b ow t")? < belief("w ow t")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub struct Profile(pub(crate) Option<Arc<Habits>>);

impl Profile {
    /// The format that this library writes. It reads this and every earlier one.
    pub const FORMAT_VERSION: u64 = 1;

    /// A recogniser of which nothing more is known. It is as noisy as the one that the built-in model's
    /// belief was fitted on, which gets about an eighth of well-said phones wrong.
    pub const fn typical() -> Self {
        Self(None)
    }

    /// The kind of output that it was fitted on; `None` for the typical profile, which fits any.
    pub fn input(&self) -> Option<Input> {
        self.habits().map(|habits| habits.input)
    }

    /// Whether the profile applies to this kind of output. One of a recogniser's best guess and one
    /// of its hypotheses stand in for each other.
    pub fn fits(&self, heard: &Heard) -> bool {
        self.input()
            .is_none_or(|own| own.is_like(heard.input().unwrap_or(Input::OneBest)))
    }

    /// The number of words that it was fitted on.
    pub fn words(&self) -> usize {
        self.habits().map_or(0, |habits| habits.words)
    }

    /// The recogniser's errors for each well-said phone, where it was fitted.
    pub fn error_rate(&self) -> Option<f64> {
        self.habits().map(|habits| habits.error_rate(false))
    }

    /// The share of its well-said words that feedback flagged, when they were held out. A profile that
    /// a grader learnt with its ratings has none.
    pub fn flagged(&self) -> Option<Probability> {
        self.habits()?.flagged
    }

    /// The errors that the recogniser invents, commonest first, each with how often it did. The
    /// phoneme is `None` for an added sound.
    pub fn false_alarms(&self) -> Vec<(Option<Phoneme>, Outcome, f64)> {
        let all = self
            .habits()
            .into_iter()
            .flat_map(|habits| &habits.errors.sums);
        let widest = all.filter(|entry| entry.0.0.0 == 0);
        let mut found =
            Vec::from_iter(widest.map(|(key, &sum)| (key.0.1.1, key.1, sum as f64 / UNIT)));
        found.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        found
    }

    /// Reads a profile from JSON.
    ///
    /// # Errors
    /// As [`Model::from_json`](crate::Model::from_json).
    pub fn from_json(json: &str) -> Result<Self, Error> {
        from_versioned_json(json, Self::FORMAT_VERSION)
    }

    /// The profile as JSON. Equal profiles give equal text.
    pub fn to_json(&self) -> String {
        crate::model::to_json(self)
    }

    pub(crate) fn habits(&self) -> Option<&Habits> {
        self.0.as_deref()
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profile")
            .field("input", &self.input())
            .field("words", &self.words())
            .finish_non_exhaustive()
    }
}

/// The counts behind a fitted [`Profile`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Habits {
    input: Input,
    pub words: usize,
    /// What every error's log odds are lowered by.
    #[serde(deserialize_with = "super::stage::bounded")]
    pub caution: f64,
    pub flagged: Option<Probability>,
    /// The attempts at each phone and gap, with their weakness.
    weakness: SiteMeans,
    errors: ErrorSums,
}

impl Habits {
    /// Counts what the recogniser gave for well-said words.
    pub fn of<'a>(
        input: Input,
        words: impl Iterator<Item = (&'a Word, &'a Findings, &'a [Slot])>,
    ) -> Self {
        let (mut count, mut weakness, mut errors) = (0, SiteMeans::default(), ErrorSums::default());
        for (word, findings, slots) in words {
            count += 1;
            let canonical = &word.accepted()[findings.placement.accepted];
            (0..=canonical.len())
                .for_each(|index| weakness.add(Site::of(canonical, index, true), 0.0));
            for slot in slots.iter().filter(|slot| slot.place != Place::Stress) {
                let site = slot_site(word, slot);
                if !slot.is_gap() && slot.accepted == findings.placement.accepted {
                    weakness.add(site, slot.weakness);
                }
                named(findings, slot)
                    .for_each(|(said, share)| errors.add(site, said, units(slot.wrong * share)));
            }
        }
        Self {
            input,
            words: count,
            caution: 0.0,
            flagged: None,
            weakness,
            errors,
        }
    }

    /// The errors for each phone, or for each gap.
    pub fn error_rate(&self, is_gap: bool) -> f64 {
        (self.errors.totals[usize::from(is_gap)] as f64 / UNIT + 1.0)
            / (self.weakness.attempts(is_gap) + 1.0)
    }

    /// The signs that the profile gives a slot: its usual weakness, and how familiar its errors are.
    pub fn at(&self, word: &Word, findings: &Findings, slot: &Slot) -> (f64, f64) {
        let site = slot_site(word, slot);
        let familiar = |(said, share): (Outcome, f64)| {
            let overall = self.error_rate(slot.is_gap()) * usual_share(site.1, said);
            let rate = self.weakness.shrunk(site, overall, |context, _| {
                self.errors.sums.get(&(context, said)).copied().unwrap_or(0)
            });
            slot.wrong * share * (rate / TYPICAL_RATE[usize::from(slot.is_gap())]).ln()
        };
        let errors = named(findings, slot).filter(|_| slot.wrong > 0.01);
        (
            if slot.is_gap() {
                0.0
            } else {
                self.weakness.excess(site)
            },
            errors.map(familiar).sum(),
        )
    }
}

pub(crate) fn slot_site(word: &Word, slot: &Slot) -> Site {
    Site::of(&word.accepted()[slot.accepted], slot.index, slot.is_gap())
}

/// A slot's errors by their nearest phonemes, with their shares.
fn named<'a>(findings: &'a Findings, slot: &'a Slot) -> impl Iterator<Item = (Outcome, f64)> + 'a {
    slot.errors.iter().map(|&(number, share)| {
        let said = findings.errors[number as usize].edit.rule.outcome();
        (said.map(|phone| phone.nearest_english().phone()), share)
    })
}

/// About what share of a recogniser's errors at a phone have this outcome, before any are counted.
fn usual_share(target: Option<Phoneme>, said: Outcome) -> f64 {
    match (target, said.phone()) {
        (Some(_), None) => 0.3,
        (Some(target), Some(said)) if target.is_vowel() != said.is_vowel() => 0.005,
        _ => 0.03,
    }
}

/// The summed probability of each error in each context.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(Site, Outcome, u32)>", from = "Vec<(Site, Outcome, u32)>")]
struct ErrorSums {
    sums: FxHashMap<(Context, Outcome), u64>,
    /// At all phones, and in all gaps.
    totals: [u64; 2],
}

impl ErrorSums {
    fn add(&mut self, site: Site, said: Outcome, sum: u64) {
        for context in site.contexts().into_iter().filter(|_| sum > 0) {
            *self.sums.entry((context, said)).or_default() += sum;
        }
        self.totals[usize::from(site.1.is_none())] += sum;
    }
}

impl From<ErrorSums> for Vec<(Site, Outcome, u32)> {
    fn from(errors: ErrorSums) -> Self {
        let narrowest = errors.sums.into_iter().filter(|own| own.0.0.0 == NARROWEST);
        let mut stored =
            Self::from_iter(narrowest.map(|(((_, site), said), sum)| (site, said, short(sum))));
        stored.sort_unstable();
        stored
    }
}

impl From<Vec<(Site, Outcome, u32)>> for ErrorSums {
    fn from(stored: Vec<(Site, Outcome, u32)>) -> Self {
        let mut errors = Self::default();
        stored
            .into_iter()
            .for_each(|(site, said, sum)| errors.add(site, said, sum.into()));
        errors
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "version::<_, { Profile::FORMAT_VERSION }>")]
    format_version: u64,
    /// `None` for the typical profile. It must be there, so that no other file passes for that.
    #[serde(deserialize_with = "Option::deserialize")]
    recogniser: Option<Habits>,
}

impl From<Profile> for Stored {
    fn from(profile: Profile) -> Self {
        Self {
            format_version: Profile::FORMAT_VERSION,
            recogniser: profile.0.map(Arc::unwrap_or_clone),
        }
    }
}

impl From<Stored> for Profile {
    fn from(stored: Stored) -> Self {
        Self(stored.recogniser.map(Arc::new))
    }
}
