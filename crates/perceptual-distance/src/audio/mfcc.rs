//! Mel-frequency cepstral coefficients.

use pulp::{Simd, WithSimd, bytemuck};
use serde::{Deserialize, Serialize};

use super::error::{AudioError, SAMPLE_RATES, check_count, check_range};
use super::filterbank::Filterbank;
use super::frames::{Frames, unpack};
use super::framing::{Framer, Framing};
use super::spectrum::Spectrum;

/// The most mel filters.
pub const MAX_MEL_FILTERS: usize = 512;

/// A band's power counts as at least this, −100 dB, so that silence has a logarithm.
const POWER_FLOOR: f32 = 1e-10;

/// Which formula turns hertz into mels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MelScale {
    /// Linear below 1 kHz and logarithmic above: librosa's default.
    #[default]
    Slaney,
    /// `2595 log₁₀(1 + f / 700)`: HTK's and Kaldi's.
    Htk,
}

impl MelScale {
    /// Slaney's scale has 15 mels below 1 kHz, and 27 for each factor of 6.4 above.
    fn mel(self, hz: f64) -> f64 {
        match self {
            Self::Slaney if hz < 1000.0 => hz * 0.015,
            Self::Slaney => 15.0 + 27.0 * (hz / 1000.0).log(6.4),
            Self::Htk => 2595.0 * (1.0 + hz / 700.0).log10(),
        }
    }

    fn hz(self, mel: f64) -> f64 {
        match self {
            Self::Slaney if mel < 15.0 => mel / 0.015,
            Self::Slaney => 1000.0 * 6.4f64.powf((mel - 15.0) / 27.0),
            Self::Htk => 700.0 * (10f64.powf(mel / 2595.0) - 1.0),
        }
    }

    /// Triangles of unit area, evenly spaced in mels over `band`.
    pub(super) fn filters(self, count: usize, band: (f64, f64), spectrum: &Spectrum) -> Filterbank {
        let (low, high) = (self.mel(band.0), self.mel(band.1));
        let edges: Vec<f64> = (0..count + 2)
            .map(|edge| self.hz(low + (high - low) * edge as f64 / (count + 1) as f64))
            .collect();
        Filterbank::new(count, spectrum.bins(), |filter, bin| {
            let (left, centre, right) = (edges[filter], edges[filter + 1], edges[filter + 2]);
            let hz = bin as f64 * spectrum.bin_hz();
            let height = ((hz - left) / (centre - left)).min((right - hz) / (right - centre));
            height.max(0.0) * 2.0 / (right - left)
        })
    }
}

/// The settings of [`Mfcc`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MfccParams {
    /// The frames.
    pub framing: Framing,
    /// The length of the FFT. The default is the frame's, rounded up to a power of two.
    pub fft_length: Option<usize>,
    /// The number of mel filters. The default is 40.
    pub filters: usize,
    /// The number of coefficients, the zeroth included. The default is 13.
    pub coefficients: usize,
    /// The bottom of the lowest filter. The default is 0 Hz.
    pub low_hz: f64,
    /// The top of the highest filter. The default is 8 kHz at every sample rate, so that a filter
    /// always means the same band. One above half of the rate hears silence.
    pub high_hz: f64,
    /// How the filters are spaced.
    pub scale: MelScale,
}

impl Default for MfccParams {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            fft_length: None,
            filters: 40,
            coefficients: 13,
            low_hz: 0.0,
            high_hz: 8000.0,
            scale: MelScale::Slaney,
        }
    }
}

/// Computes MFCCs: the orthonormal cosine transform of mel band powers in decibels.
///
/// The values are librosa's with `center=False` and `top_db=None`.
///
/// ```
/// use perceptual_distance::audio::{Mfcc, MfccParams};
///
/// let tone: Vec<f32> = (0..16_000).map(|i| (i as f32 * 0.2).sin()).collect();
/// let cepstra = Mfcc::new(16_000, MfccParams::default())?.compute(&tone)?;
/// assert_eq!((cepstra.rows().len(), cepstra.width()), (98, 13));
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Mfcc {
    spectrum: Spectrum,
    filters: Filterbank,
    cosine: Filterbank,
}

impl Mfcc {
    /// Prepares for audio at `rate` samples a second.
    ///
    /// # Errors
    ///
    /// If the rate or a setting is out of range.
    pub fn new(rate: u32, params: MfccParams) -> Result<Self, AudioError> {
        let spectrum = Spectrum::new(Framer::new(&params.framing, rate)?, params.fft_length)?;
        check_count("filters", params.filters, 1..=MAX_MEL_FILTERS)?;
        check_count("coefficients", params.coefficients, 1..=params.filters)?;
        check_range("low_hz", params.low_hz, 0.0..=f64::from(rate) / 2.0)?;
        let highest = f64::from(*SAMPLE_RATES.end()) / 2.0;
        check_range("high_hz", params.high_hz, params.low_hz + 10.0..=highest)?;
        let band = (params.low_hz, params.high_hz);
        Ok(Self {
            filters: params.scale.filters(params.filters, band, &spectrum),
            cosine: Filterbank::cosine(params.coefficients, params.filters),
            spectrum,
        })
    }

    /// The coefficients of every frame.
    ///
    /// # Errors
    ///
    /// If there are no samples, or one is not finite.
    pub fn compute(&self, samples: &[f32]) -> Result<Frames<f32>, AudioError> {
        Frames::compute(
            &self.spectrum.framer,
            samples,
            self.cosine.len(),
            |signal, first, rows| {
                pulp::Arch::new().dispatch(Batch {
                    mfcc: self,
                    signal,
                    first,
                    rows,
                });
            },
        )
    }
}

/// Consecutive frames, which are filtered as many at a time as a vector has lanes.
struct Batch<'a> {
    mfcc: &'a Mfcc,
    signal: &'a [f32],
    first: usize,
    rows: &'a mut [f32],
}

impl WithSimd for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Mfcc {
            spectrum,
            filters,
            cosine,
        } = self.mfcc;
        let (lanes, width) = (S::F32_LANES, cosine.len());
        let mut buffers = spectrum.buffers();
        let vectors = |length| vec![simd.splat_f32s(0.0); length];
        let mut powers = vectors(spectrum.bins());
        let mut bands = vectors(filters.len());
        let mut cepstra = vectors(width);
        for (group, rows) in self.rows.chunks_mut(lanes * width).enumerate() {
            for lane in 0..(rows.len() / width).min(lanes) {
                let frame = spectrum
                    .framer
                    .frame(self.signal, self.first + group * lanes + lane);
                let bins = bytemuck::cast_slice_mut::<_, f32>(&mut powers).chunks_exact_mut(lanes);
                for (bin, &power) in bins.zip(spectrum.power(frame, &mut buffers)) {
                    bin[lane] = power;
                }
            }
            filters.apply_lanes(simd, &powers, &mut bands);
            for band in bytemuck::cast_slice_mut::<_, f32>(&mut bands) {
                *band = band.max(POWER_FLOOR).ln() * (10.0 * std::f32::consts::LOG10_E);
            }
            cosine.apply_lanes(simd, &bands, &mut cepstra);
            unpack(bytemuck::cast_slice(&cepstra), lanes, rows);
        }
    }
}
