//! The weighted vote, and how much of each belief it decides.

use super::Reliabilities;
use super::blocs::Voices;
use crate::posterior::{self, ItemRow};

/// The vote's share in a crowd where a few raters have all the weight.
const UNEQUAL_SHARE: f64 = 0.4;
/// With two classes no grade can drift into its neighbour, and what tells raters apart is mostly a
/// lean, to which a vote is blind.
const UNEQUAL_SHARE_OF_TWO: f64 = 0.1;
/// The vote's share in a crowd where nobody has rated enough to be modelled.
const SPARSE_SHARE: f64 = 0.3;
/// A rater with this many ratings is half known.
const HALF_KNOWN: f64 = 10.0;

/// The model needs the vote against two faults. Many poor raters who share an error outweigh a few
/// good ones, which matters as far as the weights are unequal (Kish's loss of effective sample
/// size). And the tables of raters with few ratings fit their own noise.
pub(super) fn share(reliabilities: &Reliabilities, classes: usize) -> f64 {
    let (mut ratings, mut sum, mut squares, mut unknown) = (0.0, 0.0, 0.0, 0.0);
    for rater in &reliabilities.raters {
        let weight = rater.vote_weight();
        ratings += rater.items;
        sum += rater.items * weight;
        squares += rater.items * weight * weight;
        unknown += rater.items * HALF_KNOWN / (HALF_KNOWN + rater.items);
    }
    if ratings == 0.0 {
        return SPARSE_SHARE;
    }
    let inequality = 1.0 - sum * sum / (ratings * squares);
    let most = match classes {
        2 => UNEQUAL_SHARE_OF_TWO,
        _ => UNEQUAL_SHARE,
    };
    (most * inequality).max(SPARSE_SHARE * unknown / ratings)
}

/// Adds an item's weighted votes to `shares`, and scales them to sum to 1.
#[inline(always)]
pub(super) fn vote(row: ItemRow, voices: Voices, weights: &[f64], shares: &mut [f64]) {
    for (place, (rater, label)) in row.iter().enumerate() {
        shares[label.index()] += voices.of(place) * weights[rater.index()];
    }
    posterior::normalise(shares);
}
