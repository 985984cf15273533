//! How one recogniser errs on well-said speech.

use std::fmt;
use std::sync::Arc;

use phono_rules::{Outcome, Phone, Phoneme};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::evidence::{Findings, Heard, Input, Place, Slot, Word};
use crate::model::{from_versioned_json, version};

/// Sums are whole multiples of one over this, so that they do not depend on the order of the words.
const UNIT: f64 = 256.0;

/// A rate in a narrower context is shrunk towards that in the wider one by so many attempts: for the
/// phone, for the phone at a word's edge or not, and for the phone between its neighbours.
const SHRINKAGE: [f64; 3] = [30.0, 30.0, 12.0];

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
    /// belief was fitted on, which gets about a sixth of well-said phones wrong.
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
        self.input().is_none_or(|own| own.is_like(heard.input().unwrap_or(Input::OneBest)))
    }

    /// The number of words that it was fitted on.
    pub fn words(&self) -> usize {
        self.habits().map_or(0, |habits| habits.words)
    }

    /// The recogniser's errors for each well-said phone, where it was fitted.
    pub fn error_rate(&self) -> Option<f64> {
        self.habits().map(|habits| habits.rates[0])
    }

    /// The errors that the recogniser invents, commonest first, each with how often it did. The
    /// phoneme is `None` for an added sound.
    pub fn false_alarms(&self) -> Vec<(Option<Phoneme>, Outcome, f64)> {
        let all = self.habits().into_iter().flat_map(|habits| &habits.errors);
        let widest = all.filter(|entry| entry.0.0.width == 0);
        let mut found = Vec::from_iter(widest.map(|(key, &sum)| (key.0.target, key.1, sum as f64 / UNIT)));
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

/// A phone or a gap, with some of what is around it. `None` is a gap, or the edge of the word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Site {
    target: Option<Phoneme>,
    sides: [Option<Phoneme>; 2],
    /// The index into [`SHRINKAGE`].
    width: usize,
}

impl Site {
    fn of(canonical: &[phono_rules::Segment], index: usize, is_gap: bool) -> Self {
        let phoneme = |at: usize| canonical.get(at)?.phone().map(Phone::nearest_english);
        Self {
            target: phoneme(index).filter(|_| !is_gap),
            sides: [phoneme(index.wrapping_sub(1)), phoneme(index + usize::from(!is_gap))],
            width: 2,
        }
    }

    /// The same site in each context, widest first.
    fn contexts(self) -> [Self; 3] {
        let sides = [[None; 2], self.sides.map(|own| own.and(Some(Phoneme::Ax))), self.sides];
        std::array::from_fn(|width| Self {
            sides: sides[width],
            width,
            ..self
        })
    }
}

/// The counts behind a fitted [`Profile`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Habits {
    input: Input,
    words: usize,
    /// What every error's log odds are lowered by, to keep false alarms rare.
    pub caution: f64,
    /// For each site, its attempts and their summed weakness.
    sites: FxHashMap<Site, [u64; 2]>,
    /// The summed probability of each error.
    errors: FxHashMap<(Site, Outcome), u64>,
    /// The rate of errors at phones and in gaps, and the mean weakness of phones.
    rates: [f64; 3],
}

fn units(value: f64) -> u64 {
    (value * UNIT).round() as u64
}

impl Habits {
    /// Counts what the recogniser gave for well-said words.
    pub fn of<'a>(input: Input, words: impl Iterator<Item = (&'a Word, &'a Findings, &'a [Slot])>) -> Self {
        let mut habits = Self::empty(input, 0, 0.0);
        for (word, findings, slots) in words {
            habits.words += 1;
            let canonical = &word.accepted()[findings.placement.accepted];
            for index in 0..=canonical.len() {
                habits.count(Site::of(canonical, index, true), [1, 0], []);
            }
            for slot in slots.iter().filter(|slot| slot.place != Place::Stress) {
                let is_attempt = !slot.is_gap() && slot.accepted == findings.placement.accepted;
                let sums = if is_attempt { [1, units(slot.weakness)] } else { [0; 2] };
                let errors = named(findings, slot).map(|(said, share)| (said, units(slot.wrong * share)));
                habits.count(Site::of(&word.accepted()[slot.accepted], slot.index, slot.is_gap()), sums, errors);
            }
        }
        habits.with_rates()
    }

    fn empty(input: Input, words: usize, caution: f64) -> Self {
        Self {
            input,
            words,
            caution,
            sites: FxHashMap::default(),
            errors: FxHashMap::default(),
            rates: [0.0; 3],
        }
    }

    fn count(&mut self, site: Site, sums: [u64; 2], errors: impl IntoIterator<Item = (Outcome, u64)>) {
        for context in site.contexts() {
            let known = self.sites.entry(context).or_default();
            *known = [known[0] + sums[0], known[1] + sums[1]];
        }
        for (said, sum) in errors.into_iter().filter(|own| own.1 > 0) {
            for context in site.contexts() {
                *self.errors.entry((context, said)).or_default() += sum;
            }
        }
    }

    fn with_rates(self) -> Self {
        let of = |site: &Site, is_gap: bool| site.width == 0 && site.target.is_none() == is_gap;
        let sum = |is_gap, k: usize| self.sites.iter().filter(|own| of(own.0, is_gap)).map(|own| own.1[k]).sum::<u64>() as f64;
        let rate = |is_gap| {
            let errors = self.errors.iter().filter(|own| of(&own.0.0, is_gap)).map(|own| own.1);
            (errors.sum::<u64>() as f64 / UNIT + 1.0) / (sum(is_gap, 0) + 1.0)
        };
        Self {
            rates: [rate(false), rate(true), sum(false, 1) / UNIT / (sum(false, 0) + 1.0)],
            ..self
        }
    }

    /// The signs that the profile gives a slot: its usual weakness, and how familiar its errors are.
    pub fn at(&self, word: &Word, findings: &Findings, slot: &Slot) -> (f64, f64) {
        let site = Site::of(&word.accepted()[slot.accepted], slot.index, slot.is_gap());
        let contexts = site.contexts().map(|own| (own, self.sites.get(&own).copied().unwrap_or_default()));
        let shrunk = |overall: f64, sum: &dyn Fn(Site, u64) -> u64| {
            contexts.iter().fold(overall, |wider, &(site, [attempts, weakness])| {
                let shrinkage = SHRINKAGE[site.width];
                (sum(site, weakness) as f64 / UNIT + shrinkage * wider) / (attempts as f64 + shrinkage)
            })
        };
        let kind = usize::from(slot.is_gap());
        let familiar = |(said, share): (Outcome, f64)| {
            let count = |site, _| self.errors.get(&(site, said)).copied().unwrap_or(0);
            let rate = shrunk(self.rates[kind] * usual_share(site.target, said), &count);
            slot.wrong * share * (rate / TYPICAL_RATE[kind]).ln()
        };
        let errors = named(findings, slot).filter(|_| slot.wrong > 0.01);
        let weakness = if slot.is_gap() { 0.0 } else { shrunk(self.rates[2], &|_, sum| sum) - self.rates[2] };
        (weakness, errors.map(familiar).sum())
    }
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "version::<_, { Profile::FORMAT_VERSION }>")]
    format_version: u64,
    /// `None` for the typical profile.
    recogniser: Option<StoredHabits>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredHabits {
    input: Input,
    words: usize,
    #[serde(deserialize_with = "super::stage::bounded")]
    caution: f64,
    sites: Vec<StoredSite>,
}

/// The phoneme before, the target and the one after; attempts; summed weakness; summed errors.
type StoredSite = ([Option<Phoneme>; 3], u32, u32, Vec<(Outcome, u32)>);

impl From<Profile> for Stored {
    fn from(profile: Profile) -> Self {
        let short = |sum: u64| u32::try_from(sum).unwrap_or(u32::MAX);
        let store = |habits: &Habits| {
            let mut sites = std::collections::BTreeMap::<Site, StoredSite>::new();
            for (&site, sums) in habits.sites.iter().filter(|own| own.0.width == 2) {
                sites.insert(site, ([site.sides[0], site.target, site.sides[1]], short(sums[0]), short(sums[1]), Vec::new()));
            }
            for (&(site, said), &sum) in &habits.errors {
                if let Some(stored) = sites.get_mut(&site) {
                    let at = stored.3.partition_point(|own| own.0 < said);
                    stored.3.insert(at, (said, short(sum)));
                }
            }
            StoredHabits {
                input: habits.input,
                words: habits.words,
                caution: habits.caution,
                sites: sites.into_values().collect(),
            }
        };
        Self {
            format_version: Profile::FORMAT_VERSION,
            recogniser: profile.habits().map(store),
        }
    }
}

impl From<Stored> for Profile {
    fn from(stored: Stored) -> Self {
        Self(stored.recogniser.map(|own| {
            let mut habits = Habits::empty(own.input, own.words, own.caution);
            for ([left, target, right], attempts, weakness, errors) in own.sites {
                let site = Site {
                    target,
                    sides: [left, right],
                    width: 2,
                };
                let errors = errors.into_iter().map(|(said, sum)| (said, sum.into()));
                habits.count(site, [attempts.into(), weakness.into()], errors);
            }
            Arc::new(habits.with_rates())
        }))
    }
}
