//! One phone's rates and distances.

use perceptual_distance::DistanceTable;
use phono_rules::{Confusion, Outcome, Phone, PhoneCounts};
use serde::{Deserialize, Serialize};

/// How a group of learners says one phone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PhoneProfile {
    /// The canonical phone.
    pub phone: Phone,
    /// How often it should have been said.
    pub total: u64,
    /// How often it was said correctly.
    pub correct: u64,
    /// `C(p)`, as a fraction.
    pub correct_rate: f64,
    /// All that it was wrongly said as, the commonest first: Tables 5 and 6.
    pub confusions: Vec<Mispronunciation>,
    /// Its average perceptual distance to the other vowels, or consonants: equation 4.
    pub apd: Option<f64>,
    /// Its average perceptual distance to its common confusions, deletion included: equation 5.
    ///
    /// Where none is common the commonest stands in, so that easy phones have a value too.
    /// Distorted and unrecognisable sounds do not say what the phone became, and are left out.
    pub confusion_apd: Option<f64>,
}

/// One wrong outcome of a phone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mispronunciation {
    /// What was heard.
    pub heard: Outcome,
    /// How often.
    pub count: u64,
    /// `M(p_m, p)`, as a fraction.
    pub rate: f64,
    /// The perceptual distance from the phone, or the cost of its deletion.
    pub distance: f64,
    /// Whether the rate reaches [`DiagnosisParams::common_rate`](super::DiagnosisParams::common_rate).
    pub is_common: bool,
}

impl PhoneProfile {
    pub(super) fn new(
        phone: Phone,
        counts: &PhoneCounts,
        distances: &DistanceTable,
        common_rate: f64,
    ) -> Option<Self> {
        let measure = |Confusion {
                           outcome,
                           count,
                           rate,
                           ..
                       }| Mispronunciation {
            heard: outcome,
            count,
            rate,
            distance: match outcome.segment() {
                Some(heard) => distances.segment_distance(phone.into(), heard),
                None => distances.deletion(phone),
            },
            is_common: rate >= common_rate,
        };
        let confusions: Vec<_> = counts.confusions(phone).into_iter().map(measure).collect();
        let averaged = (confusions.iter())
            .filter(|confusion| matches!(confusion.heard, Outcome::Phone(_) | Outcome::Nothing))
            .enumerate()
            .filter(|(place, confusion)| confusion.is_common || *place == 0)
            .map(|(_, confusion)| confusion.heard.phone());
        Some(Self {
            phone,
            total: counts.total(phone),
            correct: counts.correct(phone),
            correct_rate: counts.correct_rate(phone)?,
            apd: distances.average_distance(phone),
            confusion_apd: distances.average_distance_to(phone, averaged),
            confusions,
        })
    }

    /// The common confusions, the commonest first.
    pub fn common(&self) -> impl Iterator<Item = &Mispronunciation> {
        self.confusions
            .iter()
            .filter(|confusion| confusion.is_common)
    }
}
