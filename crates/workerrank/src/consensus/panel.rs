//! How far each method trusts each rater.

use kappa_agreement::{RaterId, Ratings};
use serde::{Deserialize, Serialize};

use crate::blocs::Blocs;
use crate::classes::Classes;
use crate::error::are_fractions;
use crate::evidence::Evidence;
use crate::reliability::{Reliabilities, SURELY};
use crate::{Error, Ranking, continuous, habits, posterior};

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
    /// The weight of the rater's vote, from 0 to 1. The most trusted rater has 1, and so have all
    /// where the ratings [cannot tell them apart](crate::Consensus::tells_raters_apart).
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
        self.score + SURELY * self.standard_error.unwrap_or(0.0) < 0.0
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
    /// The answers say little about the items: the score is below 0.2 and three standard errors
    /// below the crowd's, and the ratings follow the items less than a third as far as the crowd's do.
    Spammer,
    /// The rater is one of a bloc who agree with each other, but not with raters who in turn agree
    /// among themselves. A bloc shares one voice.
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
    /// Whether the beliefs come from a model of the raters, and so say more than the vote does.
    pub is_modelled: bool,
}

impl Panel {
    pub fn of_equals(table: &Ratings, judged: &[bool]) -> Result<Self, Error> {
        let standings = vec![Standing::EQUAL; table.raters().len()];
        Self::by_vote(table, judged, standings, &Blocs::none(table.raters().len()))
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
        Self::by_vote(table, judged, standings, &Blocs::none(table.raters().len()))
    }

    /// Beliefs are shares of the votes, with one more vote that breaks ties. That is split as two
    /// ratings of the judged items that agree by chance are, and so favours the commonest class.
    fn by_vote(
        table: &Ratings,
        judged: &[bool],
        standings: Vec<Standing>,
        blocs: &Blocs,
    ) -> Result<Self, Error> {
        let (rows, classes) = (table.by_item()?, table.scale().category_count());
        let weight =
            |rater: &RaterId| standings[rater.index()].weight * blocs.voices[rater.index()];
        let mut beliefs = posterior::blank_beliefs(table)?;
        let (mut prior, mut seconded) = (vec![1.0; classes], Vec::with_capacity(rows.len()));
        for (item, (row, votes)) in rows
            .iter()
            .zip(beliefs.chunks_exact_mut(classes))
            .enumerate()
        {
            (row.iter()).for_each(|(rater, label)| votes[label.index()] += weight(&rater));
            seconded.push(blocs.is_seconded(row.ids.iter().copied().filter(|r| weight(r) > 0.0)));
            if judged[item] {
                posterior::add(&mut prior, votes);
            }
        }
        prior.iter_mut().for_each(|count| *count *= *count);
        posterior::normalise(&mut prior);
        for votes in beliefs.chunks_exact_mut(classes) {
            posterior::add(votes, &prior);
            posterior::normalise(votes);
        }
        Ok(Self {
            weights: rows.ids().iter().map(weight).collect(),
            biases: Vec::new(),
            is_modelled: false,
            standings,
            seconded,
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
        let evidence = Evidence::new(&classes.table, judged, gold.iter().map(class).collect())?;
        let blocs = Blocs::find(&evidence)?;
        let reliabilities = Reliabilities::new(&evidence, &blocs);
        let mut votes = Vec::from_iter(reliabilities.raters.iter().map(|rater| rater.weight()));
        let modelled = (reliabilities.can_judge)
            .then(|| habits::beliefs(&evidence, &blocs, &votes, progress))
            .transpose()?;
        let mut biases = Vec::new();
        if classes.are_bands() && reliabilities.can_judge {
            let habits = continuous::fit(ratings.values_by_item()?, &blocs, judged, gold, &votes);
            biases = habits.biases;
            if votes.iter().any(|&vote| vote != votes[0]) {
                votes = habits.precisions;
            }
        }
        let greatest = votes.iter().copied().fold(0.0, f64::max);
        let raters = reliabilities.raters.iter().zip(&blocs.membership);
        let standings = Vec::from_iter(raters.zip(votes).map(|((rater, bloc), vote)| {
            Standing {
                score: rater.score,
                standard_error: Some(rater.standard_error),
                weight: vote / greatest,
                suspicion: (bloc.map(|bloc| Suspicion::Colluder { bloc }))
                    .or(rater.is_spammer.then_some(Suspicion::Spammer)),
            }
        }));
        let mut panel = Self::by_vote(&classes.table, judged, standings, &blocs)?;
        if let Some(beliefs) = modelled {
            (panel.beliefs, panel.biases, panel.is_modelled) = (beliefs, biases, true);
        }
        Ok(panel)
    }
}
