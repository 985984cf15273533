//! Means by phone and context, each shrunk towards that of the wider context.

use phono_rules::{Phone, Phoneme, Segment};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Sums are whole multiples of one over this, so that they do not depend on the order of the words.
pub(super) const UNIT: f64 = 256.0;

/// A mean is shrunk by so many attempts: for the phone, for the phone at a word's edge or not, and for
/// the phone between its neighbours.
const SHRINKAGE: [f64; 3] = [30.0, 30.0, 15.0];

pub(super) fn units(value: f64) -> u64 {
    (value * UNIT).round() as u64
}

/// A phone or a gap, with what is on each side of it. `None` is a gap, or the edge of the word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Site(Option<Phoneme>, pub Option<Phoneme>, Option<Phoneme>);

/// A site with as much of its sides as an index into [`SHRINKAGE`] keeps.
pub(super) type Context = (usize, Site);
pub(super) const NARROWEST: usize = 2;

impl Site {
    pub fn of(canonical: &[Segment], index: usize, is_gap: bool) -> Self {
        let phoneme = |at: usize| canonical.get(at)?.phone().map(Phone::nearest_english);
        Self(
            phoneme(index.wrapping_sub(1)),
            phoneme(index).filter(|_| !is_gap),
            phoneme(index + usize::from(!is_gap)),
        )
    }

    /// Widest first.
    pub(super) fn contexts(self) -> [Context; 3] {
        let Self(left, target, right) = self;
        let any = Some(Phoneme::Ax);
        [
            (0, Self(None, target, None)),
            (1, Self(left.and(any), target, right.and(any))),
            (NARROWEST, self),
        ]
    }
}

/// For each context, its attempts and the sum of a value over them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(Site, u32, u32)>", from = "Vec<(Site, u32, u32)>")]
pub(crate) struct SiteMeans {
    sums: FxHashMap<Context, [u64; 2]>,
    /// The same over all phones, and over all gaps.
    totals: [[u64; 2]; 2],
}

impl SiteMeans {
    pub fn add(&mut self, site: Site, value: f64) {
        self.add_sums(site, [1, units(value)]);
    }

    fn add_sums(&mut self, site: Site, sums: [u64; 2]) {
        let add = |known: &mut [u64; 2]| *known = [known[0] + sums[0], known[1] + sums[1]];
        site.contexts()
            .into_iter()
            .for_each(|context| add(self.sums.entry(context).or_default()));
        add(&mut self.totals[usize::from(site.1.is_none())]);
    }

    /// The attempts at all phones, or at all gaps.
    pub fn attempts(&self, is_gap: bool) -> f64 {
        self.totals[usize::from(is_gap)][0] as f64
    }

    /// How far the mean at a phone is above that of all phones.
    pub fn excess(&self, site: Site) -> f64 {
        let overall = self.totals[0][1] as f64 / UNIT / (self.attempts(false) + 1.0);
        self.shrunk(site, overall, |_, sum| sum) - overall
    }

    /// The mean of another value for each attempt at a site. `sum` gives its sum in a context, and is
    /// also told this table's own.
    pub(super) fn shrunk(
        &self,
        site: Site,
        overall: f64,
        sum: impl Fn(Context, u64) -> u64,
    ) -> f64 {
        site.contexts().into_iter().fold(overall, |wider, context| {
            let ([attempts, own], shrinkage) = (
                self.sums.get(&context).copied().unwrap_or_default(),
                SHRINKAGE[context.0],
            );
            (sum(context, own) as f64 / UNIT + shrinkage * wider) / (attempts as f64 + shrinkage)
        })
    }
}

/// No corpus within the limits has a sum that is cut short.
pub(super) fn short(sum: u64) -> u32 {
    u32::try_from(sum).unwrap_or(u32::MAX)
}

impl From<SiteMeans> for Vec<(Site, u32, u32)> {
    fn from(means: SiteMeans) -> Self {
        let narrowest = means.sums.into_iter().filter(|own| own.0.0 == NARROWEST);
        let mut stored = Self::from_iter(
            narrowest.map(|((_, site), sums)| (site, short(sums[0]), short(sums[1]))),
        );
        stored.sort_unstable();
        stored
    }
}

impl From<Vec<(Site, u32, u32)>> for SiteMeans {
    fn from(stored: Vec<(Site, u32, u32)>) -> Self {
        let mut means = Self::default();
        stored
            .into_iter()
            .for_each(|(site, attempts, sum)| means.add_sums(site, [attempts.into(), sum.into()]));
        means
    }
}
