//! Gathers labelled segments, one at a time, and turns them into a table.

mod stored;

use std::collections::BTreeMap;

use phono_rules::Phone;
#[cfg(feature = "rayon")]
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::auditory::{self, AuditoryAnalyser, AuditoryParams};
use super::error::AudioError;
use super::moments::{Moments, Observation};
use super::paper::{self, PaperAnalyser, PaperParams};
use super::recording::{Recording, Segment};
use crate::DistanceTable;
use crate::table::check_size;

/// How distances are measured.
///
/// ```
/// use perceptual_distance::audio::{AuditoryParams, Corpus, Method, PaperParams};
///
/// let audio_alone = Method::Auditory(AuditoryParams { articulatory_weight: 0.0 });
/// let paper = Method::Paper(PaperParams { lpc_order: 12, ..PaperParams::default() });
/// for method in [Method::default(), audio_alone, paper] {
///     Corpus::new(method)?;
/// }
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The default: masked spectra and formants, with articulatory features.
    Auditory(AuditoryParams),
    /// The method of Jia, Leung, Tian, Cai and Meng.
    Paper(PaperParams),
}

impl Method {
    /// The paper's method with its default settings.
    pub fn paper() -> Self {
        Self::Paper(PaperParams::default())
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::Auditory(AuditoryParams::default())
    }
}

/// What is measured in one segment.
pub(super) struct Measurements {
    pub spectrum: Observation,
    pub formants: Option<Observation>,
}

/// Vowels and consonants are summed apart, since a voice shifts them differently.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sets {
    pub vowels: Moments,
    pub consonants: Moments,
    pub formants: Moments,
}

#[derive(Debug, Clone)]
enum Analyser {
    Auditory(AuditoryAnalyser),
    Paper(PaperAnalyser),
}

impl Analyser {
    fn new(method: Method, rate: u32) -> Result<Self, AudioError> {
        Ok(match method {
            Method::Auditory(_) => Self::Auditory(AuditoryAnalyser::new(rate)?),
            Method::Paper(params) => Self::Paper(PaperAnalyser::new(params, rate)?),
        })
    }

    fn measure(
        &self,
        recording: &Recording,
        segment: &Segment,
    ) -> Result<Measurements, AudioError> {
        let span = recording.span(&segment.seconds)?;
        match self {
            Self::Auditory(analyser) => Ok(analyser.measure(segment.phone, recording, span)),
            Self::Paper(analyser) => analyser.measure(segment.phone, &recording.samples()[span]),
        }
    }
}

/// The running sums of a corpus of labelled speech. See the [module](super) for an example.
///
/// No audio is kept: memory grows with speakers × phones, and not with the number of segments. The
/// table is the same to the last bit in whatever order segments are added or shards are merged. A
/// call that fails adds nothing. A corpus serialises, so a shard can be measured on another machine.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "stored::Stored", into = "stored::Stored")]
pub struct Corpus {
    method: Method,
    /// The recordings' sample rate and the analysis for it, once there is a segment.
    analyser: Option<(u32, Analyser)>,
    sets: Sets,
    counts: BTreeMap<Phone, u64>,
}

impl Corpus {
    /// An empty corpus.
    ///
    /// # Errors
    ///
    /// If one of the method's settings is out of range.
    pub fn new(method: Method) -> Result<Self, AudioError> {
        match method {
            Method::Auditory(params) => params.check()?,
            Method::Paper(params) => params.check()?,
        }
        Ok(Self {
            method,
            analyser: None,
            sets: Sets::default(),
            counts: BTreeMap::new(),
        })
    }

    /// Measures one segment and adds it.
    ///
    /// # Errors
    ///
    /// If the segment does not lie in the recording (see [`Recording::segment`]), or the recording
    /// covers another band than those before it.
    pub fn add(&mut self, recording: &Recording, segment: &Segment) -> Result<(), AudioError> {
        self.add_all(recording, std::slice::from_ref(segment))
            .map_err(|error| match error {
                AudioError::InSegment { cause, .. } => *cause,
                other => other,
            })
    }

    /// Measures several segments of one recording, in parallel with the `rayon` feature, and adds them.
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add). The first faulty segment is named by [`AudioError::InSegment`].
    pub fn add_all(
        &mut self,
        recording: &Recording,
        segments: &[Segment],
    ) -> Result<(), AudioError> {
        let rate = recording.rate();
        self.check_rate(rate)?;
        let mut fresh = None;
        let analyser = match &self.analyser {
            Some((_, analyser)) => analyser,
            None => fresh.insert(Analyser::new(self.method, rate)?),
        };
        #[cfg(feature = "rayon")]
        let each = segments.par_iter();
        #[cfg(not(feature = "rayon"))]
        let each = segments.iter();
        let results: Vec<_> = each
            .map(|segment| analyser.measure(recording, segment))
            .collect();
        let placed = results.into_iter().enumerate().map(|(index, result)| {
            result.map_err(|cause| AudioError::InSegment {
                index,
                cause: Box::new(cause),
            })
        });
        for (segment, measured) in segments.iter().zip(placed.collect::<Result<Vec<_>, _>>()?) {
            if let Some(analyser) = fresh.take() {
                self.analyser = Some((rate, analyser));
            }
            self.record(segment, &measured);
        }
        Ok(())
    }

    fn record(&mut self, &Segment { speaker, phone, .. }: &Segment, measured: &Measurements) {
        let Sets {
            vowels,
            consonants,
            formants,
        } = &mut self.sets;
        let class = if phone.is_vowel() { vowels } else { consonants };
        class.add(speaker, phone, &measured.spectrum);
        if let Some(observation) = &measured.formants {
            formants.add(speaker, phone, observation);
        }
        self.count(phone, 1);
    }

    fn count(&mut self, phone: Phone, more: u64) {
        let count = self.counts.entry(phone).or_default();
        *count = count.saturating_add(more);
    }

    fn check_rate(&self, found: u32) -> Result<(), AudioError> {
        match self.analyser {
            Some((expected, _)) if expected != found => {
                Err(AudioError::MixedRates { expected, found })
            }
            _ => Ok(()),
        }
    }

    /// Adds all the segments of another corpus. Speakers of the same name are the same speaker.
    ///
    /// ```
    /// use perceptual_distance::Phoneme::S;
    /// use perceptual_distance::audio::{Corpus, Method, Recording, Segment};
    ///
    /// let recording = Recording::new(&[0.5, 0.0, -0.5].repeat(600), 16_000)?;
    /// let mut whole = Corpus::new(Method::default())?;
    /// for speaker in ["ann", "bob"] {
    ///     let mut shard = Corpus::new(Method::default())?;
    ///     shard.add(&recording, &Segment { speaker, phone: S.phone(), seconds: 0.0..0.1 })?;
    ///     whole.merge(&shard)?;
    /// }
    /// assert_eq!(whole.segments_of(S), 2);
    /// # Ok::<(), perceptual_distance::audio::AudioError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it has another method, or its recordings cover another band.
    pub fn merge(&mut self, other: &Self) -> Result<(), AudioError> {
        if self.method != other.method {
            return Err(AudioError::MixedMethods);
        }
        if let Some(analyser) = &other.analyser {
            self.check_rate(analyser.0)?;
            self.analyser.get_or_insert_with(|| analyser.clone());
        }
        self.sets.vowels.merge(&other.sets.vowels);
        self.sets.consonants.merge(&other.sets.consonants);
        self.sets.formants.merge(&other.sets.formants);
        other
            .counts
            .iter()
            .for_each(|(&phone, &count)| self.count(phone, count));
        Ok(())
    }

    /// How many segments of a phone have been added.
    pub fn segments_of(&self, phone: impl Into<Phone>) -> u64 {
        self.counts.get(&phone.into()).copied().unwrap_or(0)
    }

    /// The distances between the phones so far: vowels first, each class in the order of its labels.
    ///
    /// # Errors
    ///
    /// If there are fewer than two different phones, or more than
    /// [`MAX_TABLE_PHONES`](crate::MAX_TABLE_PHONES).
    pub fn table(&self) -> Result<DistanceTable, AudioError> {
        check_size(self.counts.len())?;
        let mut phones = Vec::from_iter(self.counts.keys().copied());
        phones.sort_by_cached_key(|phone| (!phone.is_vowel(), phone.label()));
        Ok(match self.method {
            Method::Auditory(params) => auditory::table(params, phones, &self.sets)?,
            Method::Paper(_) => paper::table(phones, &self.sets)?,
        })
    }
}
