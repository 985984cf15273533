//! From sound to phone posteriors: wav2vec 2.0, and our phone head on it.

mod features;
mod head;
mod hub;
mod layers;
mod pieces;
pub mod sound;
#[cfg(test)]
mod tests;
mod wav2vec2;
mod weights;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use head::Head;
pub use hub::ACOUSTIC_MODEL;
use wav2vec2::Wav2Vec2;
use weights::Weights;

/// The log probability of a phone where there is no sound at all.
const UNHEARD: f32 = -25.0;

const BLANK: usize = 0;

/// What a recording sounds like.
#[derive(Debug, Clone)]
pub struct Heard {
    /// The log probability of each token, frame after frame. There is at least one frame.
    pub posteriors: Vec<f32>,
    /// The accuracy that experts give to speech that sounds like this on the whole, from 0 to 1.
    pub impression: f64,
}

/// Hears phones, in frames of 20 ms. It knows nothing of the prompt.
pub struct Recogniser {
    model: Wav2Vec2,
    head: Head,
}

impl Recogniser {
    /// Loads the acoustic model from a folder, or without one from Hugging Face.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let (head, path) = (Head::built_in()?, hub::weights(folder)?);
        let read = || {
            let depth = head.layers.last().copied().unwrap_or_default();
            let model = Wav2Vec2::read(&mut Weights::new(File::open(&path)?)?, depth)?;
            ensure!(head.fits(&model), "its weights are those of another model");
            Ok(model)
        };
        let model =
            read().with_context(|| format!("cannot use {} as {ACOUSTIC_MODEL}", path.display()))?;
        Ok(Self { model, head })
    }

    /// The blank, and then the phones in ARPAbet.
    pub fn tokens(&self) -> &[String] {
        &self.head.tokens
    }

    /// A frame in which nothing is heard.
    pub fn silence(&self) -> Vec<f32> {
        let mut silence = vec![UNHEARD; self.tokens().len()];
        silence[BLANK] = 0.0;
        silence
    }

    /// Listens to samples at [`sound::RATE`]. `progress` is told how many frames are done, of how many.
    pub fn hear(&self, samples: &[f32], mut progress: impl FnMut(usize, usize)) -> Heard {
        let (tokens, frames) = (self.tokens().len(), pieces::frames(samples).max(1));
        let (mut posteriors, mut impressions, mut sounds) =
            (self.silence().repeat(frames), 0.0, 0.0);
        for piece in pieces::pieces(samples) {
            progress(piece.frames.start, frames);
            let heard = self.head.apply(self.model.hidden_states(&piece.samples));
            let found = heard.posteriors.chunks_exact(tokens).zip(heard.impressions);
            for (frame, (found, impression)) in piece.frames.zip(found.skip(piece.padding)) {
                posteriors[frame * tokens..][..tokens].copy_from_slice(found);
                let sounding = f64::from(-found[BLANK].exp_m1());
                impressions += sounding * f64::from(impression);
                sounds += sounding;
            }
        }
        Heard {
            posteriors,
            impression: if sounds > 0.0 {
                (impressions / sounds).clamp(0.0, 1.0)
            } else {
                0.0
            },
        }
    }
}
