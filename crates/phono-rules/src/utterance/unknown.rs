//! The edges of a word whose pronunciation is not known.

use std::ops::Range;

use super::WordPlace;
use crate::{AlignError, Comparer, Costs, MAX_PHONES, PromptWord, Segment, WordContext};

/// The most phones that a word gives up at one edge.
const MOST_YIELDED: usize = 3;

impl<C: Costs> Comparer<C> {
    /// Gives an unknown word the phones at its neighbours' edges, where that leaves them fewer errors.
    ///
    /// The search for words knows no policy. It takes the first sound of *Tarvo* for the d that natives
    /// drop in *and Tarvo*, and *and* would be blamed for it.
    pub(crate) fn yield_to_unknown(
        &self,
        prompt: &[PromptWord<'_>],
        spans: &mut [Range<usize>],
        heard: &[Segment],
    ) -> Result<(), AlignError> {
        for second in 1..prompt.len() {
            let (first, edge) = (second - 1, spans[second].start);
            let known = match [first, second].map(|own| prompt[own].accepted.is_empty()) {
                [false, true] => first,
                [true, false] => second,
                _ => continue,
            };
            let span = spans[known].clone();
            if spans[first].end != edge || span.len() > MAX_PHONES {
                continue;
            }
            let mut best = (usize::MAX, edge);
            for yielded in 0..span.len().min(MOST_YIELDED + 1) {
                let (kept, edge) = if known == first {
                    (span.start..edge - yielded, edge - yielded)
                } else {
                    (edge + yielded..span.end, edge + yielded)
                };
                let WordPlace { previous, next, .. } =
                    WordPlace::new(kept.clone(), prompt.get(known + 1), heard);
                let context = WordContext {
                    spelling: Some(prompt[known].spelling),
                    previous,
                    next,
                };
                let errors = self
                    .compare_in(&prompt[known].accepted, &heard[kept], context)?
                    .errors()
                    .len();
                if errors < best.0 {
                    best = (errors, edge);
                }
            }
            (spans[first].end, spans[second].start) = (best.1, best.1);
        }
        Ok(())
    }
}
