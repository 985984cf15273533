//! A signal with the spectra and dynamics of speech.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use rand::RngExt;

use super::seeded;

/// Samples a second.
pub const RATE: u32 = 16_000;

/// The length of each sound, in samples.
const SOUND: usize = 1600;

/// When each sound of [`speech`] starts and ends, in seconds.
pub fn sounds(seconds: usize) -> impl Iterator<Item = Range<f64>> {
    let start = |sound| (sound * SOUND) as f64 / f64::from(RATE);
    (0..seconds * RATE as usize / SOUND).map(move |sound| start(sound)..start(sound + 1))
}

/// Sounds of 100 ms: pulses or noise through three resonances, over a noise floor.
pub fn speech(seconds: usize) -> Vec<f32> {
    let rng = &mut seeded();
    let mut samples = Vec::new();
    while samples.len() < seconds * RATE as usize {
        let period = rng.random_bool(0.7).then(|| rng.random_range(70..160));
        let mut formants = [300.0..800.0, 900.0..2200.0, 2400.0..3400.0]
            .map(|hz| Resonance::new(rng.random_range(hz)));
        let gain = rng.random_range(0.002..0.02);
        for time in 0..SOUND {
            let noise: f32 = rng.random_range(-1.0..1.0);
            let source = period.map_or(0.2 * noise, |period| f32::from(time % period == 0));
            let voice: f32 = formants
                .iter_mut()
                .map(|formant| formant.filter(source))
                .sum();
            samples.push(gain * voice + 1e-3 * noise);
        }
    }
    samples
}

/// A two-pole filter, 100 Hz wide.
struct Resonance {
    feedback: [f32; 2],
    past: [f32; 2],
}

impl Resonance {
    fn new(hz: f32) -> Self {
        let radius = (-PI * 100.0 / RATE as f32).exp();
        Self {
            feedback: [
                2.0 * radius * (TAU * hz / RATE as f32).cos(),
                -radius * radius,
            ],
            past: [0.0; 2],
        }
    }

    fn filter(&mut self, input: f32) -> f32 {
        let output = input + self.feedback[0] * self.past[0] + self.feedback[1] * self.past[1];
        self.past = [output, self.past[0]];
        output
    }
}
