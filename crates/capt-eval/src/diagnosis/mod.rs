//! The experiment of Jia et al.: which phones a group of learners gets wrong, and whether they
//! confuse those that sound alike.

mod association;
mod profile;
mod transfer;

use perceptual_distance::DistanceTable;
use phono_rules::{Outcome, Phone, PhoneCounts};
use serde::{Deserialize, Serialize};

use crate::Error;
pub use association::{Association, Claim, MAX_DIAGNOSED_PHONES, PhonePair, Scope};
pub use profile::{Mispronunciation, PhoneProfile};
pub use transfer::{Transfer, TransferTest};

/// The paper lists this many of the hardest and of the easiest vowels and consonants.
const LISTED: usize = 7;

/// The settings of a [`Diagnosis`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredParams")]
pub struct DiagnosisParams {
    common_rate: f64,
    least_total: u64,
}

#[derive(Deserialize)]
struct StoredParams {
    common_rate: f64,
    least_total: u64,
}

impl TryFrom<StoredParams> for DiagnosisParams {
    type Error = Error;

    fn try_from(stored: StoredParams) -> Result<Self, Error> {
        Self::new(stored.common_rate, stored.least_total)
    }
}

impl Default for DiagnosisParams {
    /// A confusion is common from 2 %, and a phone is ranked from 10 occurrences.
    fn default() -> Self {
        Self {
            common_rate: 0.02,
            least_total: 10,
        }
    }
}

impl DiagnosisParams {
    /// A confusion is common if it takes at least `common_rate` of a phone's occurrences. A phone
    /// that occurs fewer than `least_total` times is profiled, but not ranked or correlated.
    ///
    /// # Errors
    /// Unless `common_rate` is from 0 to 1.
    pub fn new(common_rate: f64, least_total: u64) -> Result<Self, Error> {
        Error::check_range("the rate of a common confusion", common_rate, 0.0..=1.0)?;
        Ok(Self {
            common_rate,
            least_total,
        })
    }

    /// The least share of a phone's occurrences that makes a confusion common.
    pub fn common_rate(&self) -> f64 {
        self.common_rate
    }

    /// The fewest occurrences with which a phone is ranked and correlated.
    pub fn least_total(&self) -> u64 {
        self.least_total
    }

    /// Runs the experiment.
    ///
    /// # Errors
    /// If no phone was counted, or more than [`MAX_DIAGNOSED_PHONES`] different ones.
    pub fn run(&self, counts: &PhoneCounts, distances: &DistanceTable) -> Result<Diagnosis, Error> {
        let inventory = association::inventory(counts, distances)?;
        let profile = |phone| PhoneProfile::new(phone, counts, distances, self.common_rate);
        let mut phones: Vec<PhoneProfile> = counts.phones().filter_map(profile).collect();
        if phones.is_empty() {
            return Err(Error::NoPhones);
        }
        phones.sort_by(|a, b| {
            a.correct_rate
                .total_cmp(&b.correct_rate)
                .then(b.total.cmp(&a.total))
        });
        let mut diagnosis = Diagnosis {
            params: *self,
            practice: practice(&phones),
            phones,
            insertions: counts.insertions(),
            pairs: Vec::new(),
            correlations: Vec::new(),
        };
        diagnosis.pairs =
            association::pairs(diagnosis.ranked(Scope::All), &inventory, counts, distances);
        diagnosis.correlations = association::all(&diagnosis);
        Ok(diagnosis)
    }
}

/// What a group of learners gets wrong, how that relates to perceptual distance, and what they
/// should practise: Tables 1 to 10 of Jia et al. for any corpus.
///
/// ```
/// use capt_eval::{Diagnosis, Scope};
/// use phono_rules::{Phoneme::{F, S, Th}, PhoneCounts};
///
/// // From transcriptions, fill the counts with `PhoneCounts::add`.
/// let mut counts = PhoneCounts::new();
/// for (target, said, times) in [(Th, Th, 60), (Th, F, 40), (S, S, 99), (S, Th, 1)] {
///     counts.record(Some(target.phone()), said.phone().into(), times);
/// }
/// let diagnosis = Diagnosis::new(&counts)?;
/// assert_eq!(diagnosis.hardest(Scope::Consonants)[0].correct_rate, 0.6);
/// assert_eq!(diagnosis.practice[0].to_string(), "th → f");
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The settings that were used.
    pub params: DiagnosisParams,
    /// Every canonical phone, from the lowest correct rate up.
    pub phones: Vec<PhoneProfile>,
    /// What was inserted and how often, the commonest first.
    pub insertions: Vec<(Outcome, u64)>,
    /// Each ranked phone with every other phone of the corpus or the table, confused or not.
    pub pairs: Vec<PhonePair>,
    /// Each [`Claim`] in each [`Scope`].
    pub correlations: Vec<Association>,
    /// The phones that have a common confusion, the most pressing first.
    pub practice: Vec<Practice>,
}

impl Diagnosis {
    /// The experiment with the default settings and the built-in distances.
    ///
    /// # Errors
    /// As [`DiagnosisParams::run`].
    pub fn new(counts: &PhoneCounts) -> Result<Self, Error> {
        DiagnosisParams::default().run(counts, &DistanceTable::american_english())
    }

    /// The phones that occur often enough to rank, from the lowest correct rate up.
    pub fn ranked(&self, scope: Scope) -> impl Iterator<Item = &PhoneProfile> {
        let counts = move |profile: &&PhoneProfile| {
            profile.total >= self.params.least_total && scope.contains(profile.phone)
        };
        self.phones.iter().filter(counts)
    }

    /// The seven hardest phones, or the harder half of fewer than fourteen: Tables 1, 2, 9 and 10.
    pub fn hardest(&self, scope: Scope) -> Vec<&PhoneProfile> {
        let listed = self.ranked(scope).count().div_ceil(2).min(LISTED);
        self.ranked(scope).take(listed).collect()
    }

    /// The seven easiest phones, the easiest first, or the easier half: Tables 3, 4, 7 and 8.
    pub fn easiest(&self, scope: Scope) -> Vec<&PhoneProfile> {
        let mut ranked: Vec<_> = self.ranked(scope).collect();
        ranked.reverse();
        ranked.truncate((ranked.len() / 2).min(LISTED));
        ranked
    }

    /// The correlation that tests one claim.
    pub fn correlation(&self, claim: Claim, scope: Scope) -> Option<&Association> {
        self.correlations
            .iter()
            .find(|found| (found.claim, found.scope) == (claim, scope))
    }
}

/// A phone to practise, against what it is commonly said as. It prints as `er → ax, eh`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Practice {
    /// The phone.
    pub phone: Phone,
    /// Its common confusions, the commonest first.
    pub confusions: Vec<Mispronunciation>,
    /// Their summed counts times distances, as a share of that sum over the whole list: frequent
    /// errors and those that sound far off come first.
    pub share: f64,
}

impl std::fmt::Display for Practice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let said: Vec<String> = self
            .confusions
            .iter()
            .map(|c| c.heard.to_string())
            .collect();
        write!(f, "{} → {}", self.phone.label(), said.join(", "))
    }
}

fn practice(phones: &[PhoneProfile]) -> Vec<Practice> {
    let entry = |profile: &PhoneProfile| Practice {
        phone: profile.phone,
        confusions: profile.common().copied().collect(),
        share: profile.common().map(|c| c.count as f64 * c.distance).sum(),
    };
    let mut list: Vec<Practice> = phones
        .iter()
        .map(entry)
        .filter(|entry| entry.share > 0.0)
        .collect();
    let whole: f64 = list.iter().map(|entry| entry.share).sum();
    list.iter_mut().for_each(|entry| entry.share /= whole);
    list.sort_by(|a, b| b.share.total_cmp(&a.share));
    list
}
