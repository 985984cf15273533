//! Features against hand calculations, and their limits.

use perceptual_distance::audio::{
    BARK_EDGES_HZ, BarkRates, Frames, Framing, Lpc, LpcParams, MAX_LPC_ORDER, MAX_MEL_FILTERS,
    MAX_SPECTRUM_POINTS, Mfcc, MfccParams, Recording,
};

use crate::signals::{sentence, tone};
use crate::{assert_close, assert_refused};

#[test]
fn zero_crossings_follow_equation_2() {
    // The signs + − − 0 + + − + take steps of 2, 0, 1, 1, 0, 2 and 2.
    let samples = [0.5, -0.5, -1.0, 0.0, 1.0, 0.5, -2.0, 1.0];
    let framing = Framing {
        frame_s: 0.001,
        ..Framing::default()
    };
    assert_eq!(framing.zero_crossings(&samples, 8000).unwrap(), [4.0]);
    assert_eq!(framing.energies(&samples, 8000).unwrap(), [7.75]);
}

#[test]
fn bark_rates_follow_equation_3() {
    // Amplitudes of 1 and 2 in bands 9 and 17 are powers of 1 and 4.
    let centre = |band: usize| (BARK_EDGES_HZ[band - 1] + BARK_EDGES_HZ[band]) / 2.0;
    let [low, high] = [9, 17].map(|band| tone(centre(band), 16_000, 0.1));
    let mix: Vec<f32> = low
        .iter()
        .zip(high)
        .map(|(low, high)| low + 2.0 * high)
        .collect();
    let rates = BarkRates::new(16_000, Framing::default())
        .unwrap()
        .compute(&mix)
        .unwrap()
        .mean();
    assert_close(rates[8], 0.2, 2e-3);
    assert_close(rates[16], 0.8, 2e-3);
}

#[test]
fn a_frame_is_the_same_wherever_it_falls_in_a_batch() {
    let samples = sentence(110.0, 16_000).repeat(5);
    let mfcc = Mfcc::new(16_000, MfccParams::default()).unwrap();
    let lpc = Lpc::new(
        16_000,
        LpcParams {
            pre_emphasis_hz: None,
            ..LpcParams::default()
        },
    )
    .unwrap();
    let (cepstra, filters) = (
        mfcc.compute(&samples).unwrap(),
        lpc.compute(&samples).unwrap(),
    );
    assert_eq!(cepstra.rows().len(), 298);
    for (index, (cepstra, filter)) in cepstra.rows().zip(filters.rows()).enumerate() {
        let frame = &samples[160 * index..][..400];
        assert_eq!(mfcc.compute(frame).unwrap().as_slice(), cepstra);
        assert_eq!(lpc.compute(frame).unwrap().as_slice(), filter);
    }
}

#[test]
fn a_recordings_level_ignores_its_pauses_and_its_offset() {
    for pause in [0, 64_000] {
        let mut samples = tone(500.0, 16_000, 1.0);
        samples.resize(16_000 + pause, 0.0);
        samples.iter_mut().for_each(|x| *x = 0.01 * *x + 0.3);
        let recording = Recording::new(&samples, 16_000).unwrap();
        let speech = recording.segment(0.0..1.0).unwrap();
        let power = speech.iter().map(|&x| f64::from(x * x)).sum::<f64>() / 16_000.0;
        assert_close(power, 1.0, 0.02);
    }
}

#[test]
fn resampling_does_not_shift_the_audio() {
    let expected = Recording::new(&tone(300.0, 16_000, 0.5), 16_000).unwrap();
    for rate in [22_050, 44_100, 48_000, 96_000] {
        let found = Recording::new(&tone(300.0, rate, 0.5), rate).unwrap();
        assert_eq!(found.samples().len(), 8000);
        // One sample late would be 0.17 off.
        for index in 1000..7000 {
            assert_close(
                found.samples()[index].into(),
                expected.samples()[index].into(),
                0.1,
            );
        }
    }
}

#[test]
fn settings_past_their_limits_are_refused_by_name() {
    let (mfcc, lpc) = (MfccParams::default(), LpcParams::default());
    let framing = |frame_s, hop_s| Framing {
        frame_s,
        hop_s,
        ..Framing::default()
    };
    assert_refused(Recording::new(&[], 16_000), "no samples");
    assert_refused(Recording::new(&[0.0], 0), "sample rate in Hz is 0");
    assert_refused(Recording::new(&[0.0], 384_001), "from 4000 to 384000");
    assert_refused(Recording::new(&[2e10], 16_000), "sample 0");
    assert_refused(
        framing(f64::NAN, 0.01).energies(&[0.0], 16_000),
        "frame_s is NaN",
    );
    assert_refused(framing(0.025, 0.0).energies(&[0.0], 16_000), "hop_s is 0");
    assert_refused(
        framing(1.0, 0.01).energies(&[0.0], 96_000),
        "samples in a frame",
    );
    assert_refused(
        framing(1.0, 0.01).frames(&vec![0.0; 11_000_000], 16_000),
        "feature values",
    );
    assert_refused(
        Mfcc::new(
            16_000,
            MfccParams {
                filters: MAX_MEL_FILTERS + 1,
                ..mfcc
            },
        ),
        "filters",
    );
    assert_refused(
        Mfcc::new(
            16_000,
            MfccParams {
                coefficients: 41,
                ..mfcc
            },
        ),
        "coefficients",
    );
    assert_refused(
        Mfcc::new(
            16_000,
            MfccParams {
                fft_length: Some(256),
                ..mfcc
            },
        ),
        "fft_length",
    );
    assert_refused(
        Mfcc::new(
            16_000,
            MfccParams {
                high_hz: 0.0,
                ..mfcc
            },
        ),
        "high_hz",
    );
    assert_refused(
        Lpc::new(
            16_000,
            LpcParams {
                order: MAX_LPC_ORDER + 1,
                ..lpc
            },
        ),
        "order",
    );
    let lpc = Lpc::new(16_000, lpc).unwrap();
    assert_refused(lpc.spectra(&[0.0], &[8001.0]), "frequency in Hz is 8001");
    assert_refused(
        lpc.spectra(&[0.0], &[0.0; MAX_SPECTRUM_POINTS + 1]),
        "number of frequencies",
    );

    let recording = Recording::new(&vec![0.0; 4000 * 61], 4000).unwrap();
    assert_refused(recording.segment(0.0..60.5), "length in seconds is 60.5");
    for seconds in [-0.1..0.1, 0.2..0.2, 0.3..0.2, f64::NAN..0.1] {
        assert_refused(recording.segment(seconds), "end after it starts");
    }
}

#[test]
fn stored_frames_are_checked() {
    let load = serde_json::from_str::<Frames<f32>>;
    assert_eq!(load("[[1, 2], [3, 6]]").unwrap().mean(), [2.0, 4.0]);
    assert_refused(load("[[1, 2], [3]]"), "length of a row");
    assert_refused(load("[[]]"), "no samples");
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_nothing() {
    use crate::signals::{corpus, methods};
    let samples = sentence(110.0, 16_000).repeat(15);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            (
                Mfcc::new(16_000, MfccParams::default())
                    .unwrap()
                    .compute(&samples)
                    .unwrap(),
                Lpc::new(16_000, LpcParams::default())
                    .unwrap()
                    .compute(&samples)
                    .unwrap(),
                BarkRates::new(16_000, Framing::default())
                    .unwrap()
                    .compute(&samples)
                    .unwrap(),
                methods().map(|method| corpus(method, &samples, 16_000).table().unwrap()),
            )
        })
    };
    assert!(on(1) == on(3));
}
