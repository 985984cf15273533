//! How far each method trusts each rater.

use kappa_agreement::Ratings;
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::error::are_fractions;
use crate::{Error, Ranking, anchored, continuous, posterior};

/// What a [`Consensus`](crate::Consensus) makes of one rater.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// How reliable the rater is; higher is better.
    ///
    /// Under the default method it is the kappa that the rater is expected to have with the true
    /// grades (quadratic, or unweighted on a nominal scale): 1 is perfect and 0 is chance. It does
    /// not grow with the number of ratings. With little overlap it stays near the crowd's.
    ///
    /// Under the paper's method it is the WorkerRank score, and under the mean it is 1.
    pub score: f64,
    /// How doubtful the score is. Only the default method has it.
    pub standard_error: Option<f64>,
    /// The weight of the rater's vote, from 0 to 1. The most trusted rater has 1.
    pub weight: f64,
    /// Why the rater is not to be trusted, if so.
    pub suspicion: Option<Suspicion>,
}

impl Standing {
    const EQUAL: Self = Self {
        score: 1.0,
        standard_error: None,
        weight: 1.0,
        suspicion: None,
    };

    /// Whether the rater surely does worse than chance, as one who reads the scale upside down.
    pub(super) fn is_contrary(&self) -> bool {
        self.score + 3.0 * self.standard_error.unwrap_or(0.0) < 0.0
    }

    pub(super) fn is_valid(&self) -> bool {
        self.score.is_finite() && are_fractions(self.standard_error.iter().chain([&self.weight]))
    }
}

/// A reason to look at a rater's work. It is statistical evidence, and no proof of intent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Suspicion {
    /// The answers say little about the items: the score is below 0.2, and two standard errors
    /// below the crowd's.
    Spammer,
    /// The rater is one of a bloc who agree with each other, but not with raters who in turn agree
    /// among themselves. A bloc has one voice.
    Colluder {
        /// Which bloc, counted from 0.
        bloc: u32,
    },
    /// The rater is outside the paper's covering set, and has no weight.
    BelowCut,
}

impl Suspicion {
    /// `spammer`, `colluder` or `below_cut`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spammer => "spammer",
            Self::Colluder { .. } => "colluder",
            Self::BelowCut => "below_cut",
        }
    }
}

/// A method's view of the raters, and what it believes of the items.
pub(super) struct Panel {
    pub standings: Vec<Standing>,
    /// Of each rating, by item.
    pub weights: Vec<f64>,
    /// Whether each item has more than one independent rating that counts.
    pub seconded: Vec<bool>,
    /// What is taken off each rater's values before they are averaged; empty for nothing.
    pub biases: Vec<f64>,
    /// By item and class.
    pub beliefs: Vec<f64>,
}

impl Panel {
    pub fn of_equals(table: &Ratings, judged: &[bool]) -> Result<Self, Error> {
        Self::by_vote(table, judged, vec![Standing::EQUAL; table.raters().len()])
    }

    pub fn of_covering_set(
        table: &Ratings,
        judged: &[bool],
        ranking: &Ranking,
    ) -> Result<Self, Error> {
        let cut = |&score| Standing {
            score,
            standard_error: None,
            weight: 0.0,
            suspicion: Some(Suspicion::BelowCut),
        };
        let mut standings: Vec<Standing> = ranking.scores().iter().map(cut).collect();
        for rater in ranking.covering_set(table)? {
            let standing = &mut standings[rater.index()];
            (standing.weight, standing.suspicion) = (1.0, None);
        }
        Self::by_vote(table, judged, standings)
    }

    /// Beliefs are shares of the votes, with one more vote split as those of the judged items are.
    fn by_vote(table: &Ratings, judged: &[bool], standings: Vec<Standing>) -> Result<Self, Error> {
        let (rows, classes) = (table.by_item()?, table.scale().category_count());
        let mut beliefs = posterior::blank_beliefs(table)?;
        let (mut prior, mut seconded) = (vec![1.0; classes], Vec::with_capacity(rows.len()));
        for ((row, votes), &judged) in
            (rows.iter().zip(beliefs.chunks_exact_mut(classes))).zip(judged)
        {
            (row.iter())
                .for_each(|(rater, label)| votes[label.index()] += standings[rater.index()].weight);
            seconded.push(votes.iter().sum::<f64>() > 1.0);
            if judged {
                posterior::add(&mut prior, votes);
            }
        }
        posterior::normalise(&mut prior);
        for votes in beliefs.chunks_exact_mut(classes) {
            posterior::add(votes, &prior);
            posterior::normalise(votes);
        }
        let weights = (rows.ids().iter()).map(|rater| standings[rater.index()].weight);
        Ok(Self {
            weights: weights.collect(),
            standings,
            seconded,
            biases: Vec::new(),
            beliefs,
        })
    }

    pub fn of_model(
        ratings: &Ratings,
        classes: &Classes,
        judged: &[bool],
        gold: &[Option<f64>],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, Error> {
        let class = |value: &Option<f64>| value.map(|value| classes.of(value) as u16);
        let known: Vec<Option<u16>> = gold.iter().map(class).collect();
        let anchored::Fit {
            beliefs,
            reliabilities,
            blocs,
        } = anchored::fit(&classes.table, judged, &known, progress)?;

        let (mut votes, mut biases) = (reliabilities.vote_weights(), Vec::new());
        if classes.are_bands() {
            let habits = continuous::fit(ratings.values_by_item()?, &blocs, judged, gold, &votes);
            (votes, biases) = (habits.precisions, habits.biases);
        }
        let greatest = votes.iter().copied().fold(0.0, f64::max);
        let standings: Vec<Standing> = (reliabilities
            .raters
            .iter()
            .zip(&blocs.membership)
            .zip(votes))
        .map(|((rater, bloc), vote)| Standing {
            score: rater.kappa,
            standard_error: Some(rater.standard_error),
            weight: vote / greatest,
            suspicion: (bloc.map(|bloc| Suspicion::Colluder { bloc })).or(reliabilities
                .is_spammer(rater)
                .then_some(Suspicion::Spammer)),
        })
        .collect();
        let (mut weights, mut seconded) = (Vec::with_capacity(classes.table.len()), Vec::new());
        for (item, row) in classes.table.by_item()?.iter().enumerate() {
            let (voices, raters) = (blocs.voices(item), row.ids.iter().enumerate());
            weights.extend(raters.map(|(n, rater)| voices.of(n) * standings[rater.index()].weight));
            seconded.push(voices.total() > 1.5);
        }
        Ok(Self {
            standings,
            weights,
            seconded,
            biases,
            beliefs,
        })
    }
}
