//! The correlations between learners' errors and perceptual distance.

use std::collections::BTreeSet;

use kappa_agreement::Correlation;
use perceptual_distance::DistanceTable;
use phono_rules::{Outcome, Phone, PhoneClass, PhoneCounts};
use serde::{Deserialize, Serialize};

use super::{Diagnosis, PhoneProfile};
use crate::Error;

/// The most different phones, in the corpus and the table together, that a diagnosis pairs up.
pub const MAX_DIAGNOSED_PHONES: usize = 2048;

/// Which phones a table or a correlation is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Every phone. Pairs include a vowel with a consonant, which are far apart and seldom confused.
    All,
    /// Vowels, and pairs of two vowels.
    Vowels,
    /// Consonants, and pairs of two consonants.
    Consonants,
}

impl Scope {
    /// The three scopes.
    pub const ALL: [Self; 3] = [Self::All, Self::Vowels, Self::Consonants];

    /// `all`, `vowels` or `consonants`.
    pub const fn name(self) -> &'static str {
        ["all", "vowels", "consonants"][self as usize]
    }

    /// Whether a phone is in this scope.
    pub fn contains(self, phone: Phone) -> bool {
        self == Self::All || (self == Self::Vowels) == PhoneClass::Vowel.contains(phone)
    }
}

/// A relation that Jia et al. report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// Their main claim: the nearer two phones sound, the more often one is said for the other.
    /// It predicts a negative correlation over the [pairs](Diagnosis::pairs).
    RateByDistance,
    /// A phone that is far from the others (equation 4) is said correctly more often.
    CorrectByApd,
    /// A phone that is far from its own confusions (equation 5) is said correctly more often.
    CorrectByConfusionApd,
    /// The comparison of Tables 7 to 10: equation 4 for the easiest phones, and equation 5 for the
    /// hardest. Confusions are nearer than the average phone, so the change of measure alone
    /// produces a positive correlation. It is here to show that, and is no evidence.
    CorrectByMixedApd,
}

impl Claim {
    /// The four claims.
    pub const ALL: [Self; 4] = [
        Self::RateByDistance,
        Self::CorrectByApd,
        Self::CorrectByConfusionApd,
        Self::CorrectByMixedApd,
    ];
}

/// One claim's correlations. Each is `None` with fewer than two points, or if a side is constant.
///
/// Intervals and p-values take the points as independent. Pairs that share a phone are not quite,
/// so theirs are somewhat narrow.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Association {
    /// What is correlated.
    pub claim: Claim,
    /// Over which phones.
    pub scope: Scope,
    /// Pearson's r.
    pub pearson: Option<Correlation>,
    /// Spearman's ρ.
    pub spearman: Option<Correlation>,
}

/// A canonical phone, and another that could be said for it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PhonePair {
    /// The canonical phone.
    pub phone: Phone,
    /// The other phone.
    pub heard: Phone,
    /// `M(heard, phone)`, which is 0 for most pairs.
    pub rate: f64,
    /// The perceptual distance between the two.
    pub distance: f64,
}

/// The phones of the table, and all that were meant or said.
pub(super) fn inventory(
    counts: &PhoneCounts,
    distances: &DistanceTable,
) -> Result<BTreeSet<Phone>, Error> {
    let mut phones: BTreeSet<Phone> = counts
        .phones()
        .chain(distances.phones().iter().copied())
        .collect();
    for confusion in counts.phones().flat_map(|phone| counts.confusions(phone)) {
        if let Outcome::Phone(heard) = confusion.outcome {
            phones.insert(heard);
        }
    }
    Error::check_limit("different phones", phones.len(), MAX_DIAGNOSED_PHONES)?;
    Ok(phones)
}

pub(super) fn pairs<'a>(
    ranked: impl Iterator<Item = &'a PhoneProfile>,
    inventory: &BTreeSet<Phone>,
    counts: &PhoneCounts,
    distances: &DistanceTable,
) -> Vec<PhonePair> {
    let pairs_of = |&PhoneProfile { phone, total, .. }: &PhoneProfile| {
        let others = inventory.iter().filter(move |&&heard| heard != phone);
        others.map(move |&heard| PhonePair {
            phone,
            heard,
            rate: counts.count(heard, phone) as f64 / total as f64,
            distance: distances.distance(phone, heard),
        })
    };
    ranked.flat_map(pairs_of).collect()
}

pub(super) fn all(diagnosis: &Diagnosis) -> Vec<Association> {
    let test = |claim, scope| {
        let (distances, rates): (Vec<f64>, Vec<f64>) =
            diagnosis.points(claim, scope).into_iter().unzip();
        Association {
            claim,
            scope,
            pearson: Correlation::pearson(&distances, &rates).ok(),
            spearman: Correlation::spearman(&distances, &rates).ok(),
        }
    };
    Claim::ALL
        .into_iter()
        .flat_map(|claim| Scope::ALL.map(|scope| test(claim, scope)))
        .collect()
}

impl Diagnosis {
    /// The points behind a correlation, as (distance, rate).
    fn points(&self, claim: Claim, scope: Scope) -> Vec<(f64, f64)> {
        let overall = |profile: &PhoneProfile| Some((profile.apd?, profile.correct_rate));
        let confused =
            |profile: &PhoneProfile| Some((profile.confusion_apd?, profile.correct_rate));
        match (claim, scope) {
            (Claim::RateByDistance, _) => (self.pairs.iter())
                .filter(|pair| scope.contains(pair.phone) && scope.contains(pair.heard))
                .map(|pair| (pair.distance, pair.rate))
                .collect(),
            (Claim::CorrectByApd, _) => self.ranked(scope).filter_map(overall).collect(),
            (Claim::CorrectByConfusionApd, _) => self.ranked(scope).filter_map(confused).collect(),
            (Claim::CorrectByMixedApd, Scope::All) => [Scope::Vowels, Scope::Consonants]
                .map(|scope| self.points(claim, scope))
                .concat(),
            (Claim::CorrectByMixedApd, _) => (self.easiest(scope).into_iter().filter_map(overall))
                .chain(self.hardest(scope).into_iter().filter_map(confused))
                .collect(),
        }
    }
}
