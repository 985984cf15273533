//! The default method: a hierarchical model of raters' confusions, anchored to a weighted vote.
//!
//! Expectation and maximisation alternate as in Dawid-Skene, with three changes. Raters who answer
//! as a bloc count as one ([`blocs`]). A rater's table is drawn towards a smooth one that knows the
//! order of the grades and what the crowd is like ([`confusion`]). And part of every belief is a
//! [`mod@vote`] weighted by [`reliability`]: left alone, the model takes errors that raters share for
//! evidence, and its classes drift away from the grades that they are named after.

mod blocs;
mod confusion;
mod reliability;
mod vote;

use kappa_agreement::{Ratings, Weights};

use crate::Error;
use crate::posterior;
pub(crate) use blocs::Blocs;
use confusion::Crowd;
pub(crate) use reliability::Reliabilities;
use vote::vote;

/// The weight of the model's own belief in a vote, against that of the average rater. It decides the
/// vote where only worthless raters took part.
const MODEL_VOTE: f64 = 0.01;
/// The fit ends when a round moves less than this much probability on the average item.
const TOLERANCE: f64 = 1e-4;
const MAX_ROUNDS: usize = 40;

pub(crate) struct Fit {
    /// The probability of each class, by item.
    pub beliefs: Vec<f64>,
    pub reliabilities: Reliabilities,
    pub blocs: Blocs,
}

/// Fits the raters to the `judged` items, and applies them to all. `gold` has each item's known
/// class, or is empty.
pub(crate) fn fit(
    table: &Ratings,
    judged: &[bool],
    gold: &[Option<u16>],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Fit, Error> {
    let (rows, classes) = (table.by_item()?, table.scale().category_count());
    let mut tables = posterior::blank_tables(table)?;
    let mut beliefs = posterior::blank_beliefs(table)?;
    let distances = Weights::default_for(table.scale()).matrix(table.scale())?;
    progress(0, MAX_ROUNDS);
    let known = |item: usize| gold.get(item).copied().flatten().map(usize::from);
    for (item, class) in (0..gold.len()).filter_map(|item| Some((item, known(item)?))) {
        beliefs[item * classes + class] = 1.0;
    }
    let is_test = |item: usize| judged[item] && known(item).is_some();
    posterior::tally(rows, classes, &beliefs, is_test, &mut tables);
    let tested = Reliabilities::new(&tables, &distances);
    let blocs = Blocs::find(table, judged, &tested.proven(), &distances)?;
    // An item with one voice would only tell how well its rater agrees with themselves.
    let telling: Vec<bool> = (0..rows.len())
        .map(|item| judged[item] && (known(item).is_some() || blocs.voices(item).total() > 1.5))
        .collect();
    let judged_count = judged.iter().filter(|&&judged| judged).count();

    let start = tested.start_weights();
    posterior::update_beliefs(rows, classes, &[], &mut beliefs, |item, row, belief, _| {
        if known(item).is_none() {
            vote(row, blocs.voices(item), &start, belief);
        }
        0.0
    });
    let mut crowd = Crowd::new(table.scale(), table.raters().len());
    let mut round = 0;
    loop {
        let prior = class_shares(&beliefs, judged, classes);
        posterior::tally(rows, classes, &beliefs, |item| telling[item], &mut tables);
        let reliabilities = Reliabilities::new(&tables, &distances);
        let weights = reliabilities.vote_weights();
        let share = vote::share(&reliabilities, classes);
        let model_vote = MODEL_VOTE * reliabilities.mean_vote_weight();
        crowd.learn(&mut tables, if round == 0 { 3 } else { 1 });
        let moved = posterior::update_beliefs(
            rows,
            classes,
            &tables,
            &mut beliefs,
            #[inline(always)]
            |item, row, belief, new| {
                posterior::fetch_ahead(rows, item, &weights, |rater, _| [rater]);
                if known(item).is_some() {
                    return 0.0;
                }
                let voices = blocs.voices(item);
                let before = posterior::most_probable(belief);
                let held = belief[before];
                posterior::infer(row, |place| voices.of(place), &prior, &tables, new);
                (belief.iter_mut().zip(&*new)).for_each(|(vote, p)| *vote = model_vote * p);
                vote(row, voices, &weights, belief);
                for (belief, inferred) in belief.iter_mut().zip(new) {
                    *belief = *inferred + share * (*belief - *inferred);
                }
                f64::from(judged[item]) * (belief[before] - held).abs()
            },
        );
        round += 1;
        if round == MAX_ROUNDS || moved < TOLERANCE * judged_count as f64 {
            progress(MAX_ROUNDS, MAX_ROUNDS);
            posterior::tally(rows, classes, &beliefs, |item| telling[item], &mut tables);
            return Ok(Fit {
                beliefs,
                reliabilities: Reliabilities::new(&tables, &distances),
                blocs,
            });
        }
        progress(round, MAX_ROUNDS);
    }
}

/// Each class's share of the judged items, by Laplace's rule.
fn class_shares(beliefs: &[f64], judged: &[bool], classes: usize) -> Vec<f64> {
    let mut shares = vec![1.0; classes];
    for (belief, _) in (beliefs.chunks_exact(classes).zip(judged)).filter(|(_, judged)| **judged) {
        posterior::add(&mut shares, belief);
    }
    posterior::normalise(&mut shares);
    shares
}
