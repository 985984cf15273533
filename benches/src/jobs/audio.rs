//! Spectral analysis and distances. Setting up filters and transforms is part of the time.

use anyhow::Result;
use perceptual_distance::DistanceTable;
use perceptual_distance::audio::{
    Corpus, Frames, Framing, Lpc, LpcParams, Method, Mfcc, MfccParams, Recording, Segment, Window,
};

use super::{Job, Prepared, alone, job, with_peer};
use crate::arrays::Arrays;
use crate::inputs::speech::{RATE, sounds, speech};

pub(super) const JOBS: &[Job] = &[
    job("mfcc", 600, "seconds", |size, _| mfcc(size)),
    job("lpc", 600, "seconds", |size, _| lpc(size)),
    job("distance-table", 600, "seconds", |size, _| {
        table(size, Method::default())
    }),
    job("paper-distance-table", 600, "seconds", |size, _| {
        table(size, Method::paper())
    }),
];

/// 13 MFCCs from 40 filters, on frames of 25 ms every 10 ms.
fn mfcc(seconds: usize) -> Prepared {
    with_peer(
        speech(seconds),
        |samples| Ok(Mfcc::new(RATE, MfccParams::default())?.compute(samples)?),
        |samples, frames, arrays| record(samples, &frames, arrays),
    )
}

/// LPC of order 16 with Praat's window: a Gaussian twice as long as its nominal 25 ms.
fn lpc(seconds: usize) -> Prepared {
    with_peer(
        speech(seconds),
        |samples| {
            let framing = Framing {
                frame_s: 0.05,
                hop_s: 0.01,
                window: Window::Gaussian,
            };
            let params = LpcParams {
                framing,
                ..LpcParams::default()
            };
            Ok(Lpc::new(RATE, params)?.compute(samples)?)
        },
        |samples, frames, arrays| record(samples, &frames, arrays),
    )
}

fn record<T: Copy + Into<f64>>(samples: &[f32], frames: &Frames<T>, arrays: &Arrays) -> Result<()> {
    arrays.reals("samples", samples.iter().copied())?;
    arrays.reals("answer", frames.as_slice().iter().copied())
}

/// From samples and segments to the distances between their phones.
fn table(seconds: usize, method: Method) -> Prepared {
    let phones = DistanceTable::american_english().phones().to_vec();
    let segments: Vec<_> = (sounds(seconds).zip(phones.into_iter().cycle()))
        .map(|(seconds, phone)| Segment {
            speaker: "one",
            phone,
            seconds,
        })
        .collect();
    alone(
        (speech(seconds), segments, method),
        |(samples, segments, method)| {
            let mut corpus = Corpus::new(*method)?;
            corpus.add_all(&Recording::new(samples, RATE)?, segments)?;
            Ok(corpus.table()?.matrix())
        },
    )
}
