//! Section 3 of Jia et al.: the phones that the learners' first language lacks are the harder ones.

use kappa_agreement::{Correlation, ranks};
use phono_rules::{Phone, Phoneme};
use serde::{Deserialize, Serialize};

use super::{Diagnosis, PhoneProfile, Scope};

/// Up to this many phones, a p-value counts every way to choose those that are lacking.
const MAX_EXACT: usize = 100;

/// Which phones the learners' first language lacks, and whether they are harder. See [`Diagnosis::transfer`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transfer {
    /// The corpus's phones that the first language lacks, the hardest first.
    pub lacking: Vec<Phone>,
    /// A test for each [`Scope`] that has ranked phones of both kinds.
    pub tests: Vec<TransferTest>,
}

/// The ranked phones that the first language lacks, against those that it has. Each phone counts once,
/// however often it occurs, since the claim is about phones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TransferTest {
    /// Over which phones.
    pub scope: Scope,
    /// How many the first language lacks.
    pub lacking: usize,
    /// How many it has.
    pub shared: usize,
    /// The mean correct rate of those that it lacks.
    pub lacking_correct_rate: f64,
    /// The mean correct rate of those that it has.
    pub shared_correct_rate: f64,
    /// How many of the [hardest](Diagnosis::hardest) it lacks. The paper has five of seven consonants.
    pub lacking_of_hardest: usize,
    /// How many the hardest are.
    pub hardest: usize,
    /// The share of pairs of one of each kind in which the lacking one is harder, with a tie as a half.
    /// It is Mann and Whitney's U over the number of pairs, and 0.5 if the first language does not matter.
    pub harder_share: f64,
    /// The one-sided p-value of that test. It is exact, ties included, for up to 100 phones.
    pub p_value: f64,
}

impl Diagnosis {
    /// Marks the phones that are not among `first_language`, and tests whether they are harder.
    ///
    /// Phones are matched by their [broad](Phone::broad) forms, so `pʰ` counts as `p` and `e` as `ɛ`.
    /// An open `a` also counts as `ɑ`, and `ə` as `ʌ` in a corpus that has only the latter, as CMUdict does.
    ///
    /// ```
    /// use capt_eval::Diagnosis;
    /// use phono_rules::{Phoneme::{F, S, T, Th}, PhoneCounts};
    ///
    /// let mut counts = PhoneCounts::new();
    /// for (target, correct) in [(Th, 60), (F, 95), (S, 90)] {
    ///     counts.record(Some(target.phone()), target.phone().into(), correct);
    ///     counts.record(Some(target.phone()), T.phone().into(), 100 - correct);
    /// }
    /// let transfer = Diagnosis::new(&counts)?.transfer([F, S].map(|own| own.phone()));
    /// assert_eq!((transfer.lacking, transfer.tests[0].harder_share), (vec![Th.phone()], 1.0));
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    pub fn transfer(&self, first_language: impl IntoIterator<Item = Phone>) -> Transfer {
        let schwa = Phoneme::Ax.phone();
        let has_schwa = self.phones.iter().any(|own| own.phone == schwa);
        let key = |phone: Phone| match phone.broad() {
            open if open.arpabet() == Some("a") => Phoneme::Aa.phone(),
            broad if broad == schwa && !has_schwa => Phoneme::Ah.phone(),
            broad => broad,
        };
        let known = std::collections::BTreeSet::from_iter(first_language.into_iter().map(key));
        let lacks = |profile: &PhoneProfile| !known.contains(&key(profile.phone));
        let test = |scope: Scope| {
            let (rates, is_lacking): (Vec<f64>, Vec<bool>) = self
                .ranked(scope)
                .map(|own| (own.correct_rate, lacks(own)))
                .unzip();
            let of = |values: &[f64], kind: bool| {
                Vec::from_iter(
                    values
                        .iter()
                        .zip(&is_lacking)
                        .filter(|own| *own.1 == kind)
                        .map(|own| *own.0),
                )
            };
            let [lacking, shared] = [true, false].map(|kind| of(&rates, kind));
            if lacking.is_empty() || shared.is_empty() {
                return None;
            }
            let ranks = ranks(&rates).ok()?;
            let (rank_sum, count) = (of(&ranks, true).iter().sum::<f64>(), lacking.len() as f64);
            let easier_pairs = rank_sum - count * (count + 1.0) / 2.0;
            let mean = |rates: &[f64]| rates.iter().sum::<f64>() / rates.len() as f64;
            let hardest = self.hardest(scope);
            Some(TransferTest {
                scope,
                lacking: lacking.len(),
                shared: shared.len(),
                lacking_correct_rate: mean(&lacking),
                shared_correct_rate: mean(&shared),
                lacking_of_hardest: hardest.iter().filter(|own| lacks(own)).count(),
                hardest: hardest.len(),
                harder_share: 1.0 - easier_pairs / (count * shared.len() as f64),
                p_value: if ranks.len() <= MAX_EXACT {
                    exact_p(&ranks, lacking.len(), rank_sum)
                } else {
                    approximate_p(&ranks, &is_lacking)
                },
            })
        };
        Transfer {
            lacking: self
                .phones
                .iter()
                .filter(|own| lacks(own))
                .map(|own| own.phone)
                .collect(),
            tests: Scope::ALL.into_iter().filter_map(test).collect(),
        }
    }
}

/// The share of the ways to choose `chosen` of the `ranks` whose sum is at most `sum`.
fn exact_p(ranks: &[f64], chosen: usize, sum: f64) -> f64 {
    // Tied ranks may end in a half.
    let doubled = |rank: f64| (2.0 * rank) as usize;
    let mut ways = vec![vec![0.0; 2 * chosen * ranks.len() + 1]; chosen + 1];
    ways[0][0] = 1.0;
    for &rank in ranks {
        for size in (0..chosen).rev() {
            let (fewer, more) = ways.split_at_mut(size + 1);
            for (to, from) in more[0].iter_mut().skip(doubled(rank)).zip(&fewer[size]) {
                *to += from;
            }
        }
    }
    ways[chosen][..=doubled(sum)].iter().sum::<f64>() / ways[chosen].iter().sum::<f64>()
}

/// Student's t on the ranks, which is close to the exact test for many phones.
fn approximate_p(ranks: &[f64], is_lacking: &[bool]) -> f64 {
    let kinds = Vec::from_iter(is_lacking.iter().map(|&own| f64::from(own)));
    match Correlation::pearson(&kinds, ranks) {
        Ok(found) if found.r() < 0.0 => found.p_value() / 2.0,
        Ok(found) => 1.0 - found.p_value() / 2.0,
        Err(_) => 1.0,
    }
}
