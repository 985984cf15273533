//! Audio that breaks other tools.

use perceptual_distance::audio::{
    AudioError, BarkRates, Corpus, FeatureExtractor, Framing, Lpc, LpcParams, MAX_LPC_ORDER, Mfcc,
    MfccParams, Recording, Segment, Window,
};

use crate::signals::{corpus, largest_change, methods, segments, sentence, tone, voiced};
use crate::{assert_close, assert_refused};

/// The step-down recursion: a filter is stable if every reflection coefficient is within ±1.
pub fn is_stable(filter: &[f64]) -> bool {
    let mut a = filter.to_vec();
    while let [_, .., k] = a[..] {
        if k.is_nan() || k.abs() >= 1.0 {
            return false;
        }
        let order = a.len() - 1;
        a = (0..order)
            .map(|i| (a[i] - k * a[order - i]) / (1.0 - k * k))
            .collect();
    }
    true
}

fn degenerate_signals() -> [Vec<f32>; 5] {
    [
        vec![0.0; 9600],
        vec![0.5; 9600],
        tone(1000.0, 16_000, 0.6),
        tone(61.3, 16_000, 0.6),
        [1.0, -1.0].repeat(4800),
    ]
}

#[test]
fn silence_and_pure_tones_have_finite_features_and_distances() {
    for samples in degenerate_signals() {
        let found = FeatureExtractor::new(16_000)
            .unwrap()
            .measure(&samples)
            .unwrap();
        let mut values = found
            .mfccs
            .iter()
            .chain([&found.energy, &found.zero_crossing_rate]);
        assert!(values.all(|value| value.is_finite()));
        assert_close(found.bark_rates.iter().sum(), 1.0, 1e-5);
        for method in methods() {
            let table = corpus(method, &samples, 16_000).table().unwrap();
            assert!(
                table
                    .matrix()
                    .concat()
                    .iter()
                    .flatten()
                    .all(|d| (0.0..=1.0).contains(d))
            );
        }
    }
}

#[test]
fn silence_and_pure_tones_have_stable_filters_at_order_40_and_beyond() {
    assert!(is_stable(&[1.0, -1.8, 0.9]) && !is_stable(&[1.0, -2.1, 0.9]));
    for samples in degenerate_signals() {
        for order in [16, 40, MAX_LPC_ORDER] {
            for (window, pre_emphasis_hz) in [(Window::Hann, Some(50.0)), (Window::Gaussian, None)]
            {
                let framing = Framing {
                    window,
                    ..Framing::default()
                };
                let lpc = Lpc::new(
                    16_000,
                    LpcParams {
                        framing,
                        order,
                        pre_emphasis_hz,
                    },
                )
                .unwrap();
                assert!(
                    lpc.compute(&samples[..1200]).unwrap().rows().all(is_stable),
                    "order {order}"
                );
                let spectra = lpc
                    .spectra(&samples[..1200], &[0.0, 1000.0, 8000.0])
                    .unwrap();
                assert!(spectra.as_slice().iter().all(|value| value.is_finite()));
            }
        }
    }
}

#[test]
fn a_segment_shorter_than_a_frame_is_one_padded_frame() {
    let framing = Framing::default();
    let frames = framing.frames(&[0.5; 160], 16_000).unwrap();
    assert_eq!(
        frames.as_slice(),
        [&[0.0; 120][..], &[0.5; 160], &[0.0; 120]].concat()
    );

    for samples in [tone(1000.0, 16_000, 0.010), vec![0.0; 160], vec![0.3]] {
        let rows = [
            Mfcc::new(16_000, MfccParams::default())
                .unwrap()
                .compute(&samples)
                .unwrap()
                .rows()
                .len(),
            Lpc::new(16_000, LpcParams::default())
                .unwrap()
                .compute(&samples)
                .unwrap()
                .rows()
                .len(),
            BarkRates::new(16_000, framing)
                .unwrap()
                .compute(&samples)
                .unwrap()
                .rows()
                .len(),
            framing.zero_crossings(&samples, 16_000).unwrap().len(),
            framing.energies(&samples, 16_000).unwrap().len(),
        ];
        assert_eq!(rows, [1; 5]);
    }
}

#[test]
fn segments_of_10_ms_are_measured() {
    use perceptual_distance::Phoneme::{F, S, Sh};
    let recording = Recording::new(&sentence(110.0, 16_000), 16_000).unwrap();
    for method in methods() {
        let mut corpus = Corpus::new(method).unwrap();
        for mut segment in segments("ann") {
            segment.seconds = segment.seconds.start + 0.04..segment.seconds.start + 0.05;
            corpus.add(&recording, &segment).unwrap();
        }
        let table = corpus.table().unwrap();
        assert_eq!(table.phones().len(), 6);
        assert!(table.distance(S, Sh) < table.distance(S, F));
    }
}

#[test]
fn frames_are_sized_from_the_rate() {
    for (rate, width) in [(8000, 200), (16_000, 400), (44_100, 1103), (48_000, 1200)] {
        let frames = Framing::default()
            .frames(&tone(440.0, rate, 1.0), rate)
            .unwrap();
        assert_eq!((frames.rows().len(), frames.width()), (98, width));
    }
}

#[test]
fn features_cover_the_same_band_at_every_rate() {
    let measure = |rate| {
        let samples = voiced([500.0, 1500.0, 2500.0], 110.0, rate, 0.2);
        FeatureExtractor::new(rate)
            .unwrap()
            .measure(&samples)
            .unwrap()
    };
    let expected = measure(16_000);
    for rate in [8000, 44_100, 48_000] {
        let found = measure(rate);
        for (&found, &expected) in found.bark_rates.iter().zip(&expected.bark_rates) {
            assert_close(found, expected, 0.01);
        }
        if rate > 16_000 {
            // The zeroth coefficient is the level, which grows with the samples in a frame. The
            // FFT's bins fall elsewhere in each filter; 2 is 0.3 dB in each of the 40.
            for (&found, &expected) in found.mfccs.iter().zip(&expected.mfccs).skip(1) {
                assert_close(found, expected, 2.0);
            }
        }
    }
}

#[test]
fn distances_are_the_same_at_higher_rates() {
    for method in methods() {
        let expected = corpus(method, &sentence(110.0, 16_000), 16_000);
        for rate in [22_050, 44_100, 48_000] {
            let change = largest_change(&corpus(method, &sentence(110.0, rate), rate), &expected);
            assert!(change < 0.01, "{change} at {rate} Hz by {method:?}");
        }
    }
}

#[test]
fn telephone_speech_is_compared_only_with_audio_of_its_band() {
    for method in methods() {
        let mut narrow = corpus(method, &sentence(110.0, 8000), 8000);
        let wide = sentence(110.0, 48_000);
        let refused = narrow.add_all(&Recording::new(&wide, 48_000).unwrap(), &segments("bob"));
        assert_eq!(
            refused,
            Err(AudioError::MixedRates {
                expected: 8000,
                found: 16_000
            })
        );
        narrow
            .add_all(
                &Recording::resampled(&wide, 48_000, 8000).unwrap(),
                &segments("bob"),
            )
            .unwrap();
        assert_eq!(narrow.table().unwrap().phones().len(), 6);
    }
}

#[test]
fn a_sample_that_is_not_finite_is_named() {
    for (value, name) in [
        (f32::NAN, "NaN"),
        (f32::INFINITY, "inf"),
        (f32::NEG_INFINITY, "-inf"),
    ] {
        // It lies after the last whole frame.
        let mut samples = vec![0.1; 450];
        samples[449] = value;
        let place = format!("sample 449 is {name}");
        assert_refused(Recording::new(&samples, 44_100), &place);
        assert_refused(
            FeatureExtractor::new(16_000).unwrap().measure(&samples),
            &place,
        );
        assert_refused(
            Mfcc::new(16_000, MfccParams::default())
                .unwrap()
                .compute(&samples),
            &place,
        );
        assert_refused(
            Lpc::new(16_000, LpcParams::default())
                .unwrap()
                .compute(&samples),
            &place,
        );
    }
}

#[test]
fn a_segment_may_end_10_ms_past_the_end_and_no_more() {
    let recording = Recording::new(&sentence(110.0, 16_000), 16_000).unwrap();
    assert_eq!(recording.segment(0.5..0.61).unwrap().len(), 1600);
    for method in methods() {
        let mut corpus = Corpus::new(method).unwrap();
        let mut labels = segments("ann");
        labels[5] = Segment {
            seconds: 0.5..0.611,
            ..labels[5].clone()
        };
        assert_refused(
            corpus.add_all(&recording, &labels),
            "segment 5: the segment from 0.5 s to 0.611 s runs past the end of the recording, at 0.600 s",
        );
        assert_eq!(corpus.segments_of(labels[0].phone), 0);
    }
}
