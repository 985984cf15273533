//! A corpus's stored form, in which shards travel between processes.

use std::collections::BTreeMap;

use phono_rules::Phone;
use serde::{Deserialize, Serialize};

use super::{Analyser, Corpus, Method, Sets};
use crate::TableError;
use crate::audio::error::{AudioError, SAMPLE_RATES, check_count};
use crate::audio::{ANALYSIS_RATE, auditory, paper};

/// The format also fixes what each method measures.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Corpus")]
pub(super) struct Stored {
    format: u32,
    method: Method,
    rate: Option<u32>,
    counts: BTreeMap<Phone, u64>,
    sums: Sets,
}

impl From<Corpus> for Stored {
    fn from(corpus: Corpus) -> Self {
        Self {
            format: FORMAT,
            method: corpus.method,
            rate: corpus.analyser.map(|(rate, _)| rate),
            counts: corpus.counts,
            sums: corpus.sets,
        }
    }
}

impl TryFrom<Stored> for Corpus {
    type Error = AudioError;

    fn try_from(stored: Stored) -> Result<Self, AudioError> {
        if stored.format != FORMAT {
            return Err(AudioError::Table(TableError::Version {
                found: stored.format,
                supported: FORMAT,
            }));
        }
        let mut corpus = Self::new(stored.method)?;
        if stored.rate.is_some() || !stored.counts.is_empty() {
            let rate = stored.rate.unwrap_or(0);
            let rates = *SAMPLE_RATES.start() as usize..=ANALYSIS_RATE as usize;
            check_count("the sample rate in Hz", rate as usize, rates)?;
            corpus.analyser = Some((rate, Analyser::new(stored.method, rate)?));
        }
        if let Some(phone) = stored.misfit() {
            return Err(AudioError::StoredSums(phone));
        }
        (corpus.sets, corpus.counts) = (stored.sums, stored.counts);
        Ok(corpus)
    }
}

impl Stored {
    /// A phone whose sums are missing, uncounted, in the wrong set or of the wrong shape.
    fn misfit(&self) -> Option<Phone> {
        let [vowel, consonant, formants] = match self.method {
            Method::Auditory(_) => auditory::WIDTHS,
            Method::Paper(_) => paper::WIDTHS,
        };
        let sets = [
            (&self.sums.vowels, vowel, true),
            (&self.sums.consonants, consonant, false),
            (&self.sums.formants, formants, true),
        ];
        let counted = |phone| self.counts.get(&phone).is_some_and(|&count| count > 0);
        let stray = sets.into_iter().find_map(|(set, width, of_vowels)| {
            set.misshapen(width).or_else(|| {
                let mut phones = set.phones().into_iter();
                phones.find(|&phone| phone.is_vowel() != of_vowels || !counted(phone))
            })
        });
        let mut summed = self.sums.vowels.phones();
        summed.extend(self.sums.consonants.phones());
        summed.sort_unstable();
        let mut phones = self.counts.keys().copied();
        stray.or_else(|| phones.find(|phone| summed.binary_search(phone).is_err()))
    }
}
