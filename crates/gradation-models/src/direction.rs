//! The check that ratings run the right way.

use kappa_agreement::Correlation;

use crate::Error;

/// So rarely do ratings that have nothing to do with the errors look reversed by chance.
const SIGNIFICANCE: f64 = 0.05;

/// Refuses ratings that improve with the errors, given each word's share of wrong phones and its score.
pub(crate) fn check(words: impl IntoIterator<Item = (f64, f64)>) -> Result<(), Error> {
    let (errors, scores): (Vec<f64>, Vec<f64>) = words.into_iter().unzip();
    match Correlation::pearson(&errors, &scores) {
        Ok(found) if found.n() > 3 && found.r() < 0.0 && found.p_value() < SIGNIFICANCE => {
            Err(Error::Reversed {
                correlation: found.r(),
                words: found.n(),
            })
        }
        _ => Ok(()),
    }
}

/// How wrong a word is, before any model: its errors for each canonical phone, up to 1.
pub(crate) fn wrong_share(errors: usize, phones: usize) -> f64 {
    (errors as f64 / phones as f64).min(1.0)
}
