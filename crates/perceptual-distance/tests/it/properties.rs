//! No audio or setting makes an analysis panic or return NaN.

use perceptual_distance::Phoneme::{Aa, Iy, S, T};
use perceptual_distance::audio::{
    BarkRates, Corpus, Framing, Lpc, LpcParams, Mfcc, MfccParams, Recording, Segment, Window,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::input_cases::is_stable;
use crate::seeded;
use crate::signals::methods;

/// Noise and steady stretches, from the smallest number to the largest sample.
fn audio() -> impl Strategy<Value = Vec<f32>> {
    let gain = select(vec![0.0, 1e-44, 1e-20, 1e-3, 1.0, 1e10]);
    let stretch = (vec(-1.0f32..=1.0, 1..40), gain, select(vec![1, 2, 40])).prop_map(
        |(wave, gain, times)| Vec::from_iter(wave.iter().map(|x| x * gain)).repeat(times),
    );
    vec(stretch, 1..4).prop_map(|stretches| stretches.concat())
}

fn rate() -> impl Strategy<Value = u32> {
    select(vec![4000, 8000, 11_025, 16_000, 16_002, 44_100, 384_000])
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn features_are_finite(
        samples in audio(),
        rate in rate(),
        frame_s in 0.001..0.04,
        window in select(vec![Window::Hann, Window::Hamming, Window::Gaussian, Window::Rectangular]),
        order in 1usize..48,
        filters in 1usize..80,
    ) {
        let framing = Framing { frame_s, hop_s: 0.01, window };
        let params = MfccParams { framing, filters, coefficients: filters.min(13), ..MfccParams::default() };
        let cepstra = Mfcc::new(rate, params)?.compute(&samples)?;
        let rates = BarkRates::new(rate, framing)?.compute(&samples)?;
        prop_assert!(cepstra.as_slice().iter().chain(rates.as_slice()).all(|x| x.is_finite()));
        let order = order.min(framing.frames(&samples, rate)?.width() - 1);
        let lpc = Lpc::new(rate, LpcParams { framing, order, ..LpcParams::default() })?;
        prop_assert!(lpc.compute(&samples)?.rows().all(is_stable));
    }

    #[test]
    fn any_segments_of_any_audio_make_a_table(
        samples in audio(),
        rate in rate(),
        times in vec((0.0..1.0, 1e-6..=1.0), 4),
    ) {
        let recording = Recording::new(&samples, rate)?;
        let end = recording.duration_s() + 0.01;
        for method in methods() {
            let mut corpus = Corpus::new(method)?;
            for (phoneme, &(start, share)) in [Aa, Iy, S, T].into_iter().zip(&times) {
                let seconds = start * end..(start + share * (1.0 - start)) * end;
                corpus.add(&recording, &Segment { speaker: "", phone: phoneme.phone(), seconds })?;
            }
            let table = corpus.table()?;
            prop_assert!(table.distance(Aa, Iy) > 0.0 && table.distance(S, Aa) <= 1.0);
        }
    }
}
