//! Agreement and the judging of raters.

use anyhow::Result;
use kappa_agreement::{Agreement, Contingency, Metric, Scale, Weights};
use workerrank::{DawidSkene, DawidSkeneParams, Ranking, WorkerRank};

use super::Work;
use crate::arrays::Arrays;
use crate::inputs::ratings::{Crowd, GRADES, pairs};

fn record_crowd(crowd: &Crowd, arrays: &Arrays) -> Result<()> {
    arrays.integers("items", crowd.items.iter().copied())?;
    arrays.integers("raters", crowd.raters.iter().copied())?;
    arrays.integers("labels", crowd.labels.iter().copied())
}

/// Quadratic kappa of two raters.
pub(super) struct Kappa(Vec<i64>, Vec<i64>);

impl Kappa {
    pub fn new(count: usize) -> Self {
        let (first, second) = pairs(count);
        Self(first, second)
    }
}

impl Work for Kappa {
    type Answer = Agreement;

    fn run(&self) -> Result<Agreement> {
        let table = Contingency::from_slices(&Scale::integers(1, GRADES)?, &self.0, &self.1)?;
        Ok(table.cohen(&Weights::Quadratic)?)
    }

    fn record(&self, kappa: Agreement, arrays: &Arrays) -> Result<()> {
        arrays.integers("first", self.0.iter().copied())?;
        arrays.integers("second", self.1.iter().copied())?;
        arrays.reals("answer", [kappa.value()])
    }
}

/// Ordinal alpha of five raters.
pub(super) struct Alpha(Crowd);

impl Alpha {
    pub fn new(items: usize) -> Self {
        Self(Crowd::complete(items, 5))
    }
}

impl Work for Alpha {
    type Answer = Agreement;

    fn run(&self) -> Result<Agreement> {
        Ok(self.0.table()?.alpha(Metric::Ordinal)?)
    }

    fn record(&self, alpha: Agreement, arrays: &Arrays) -> Result<()> {
        record_crowd(&self.0, arrays)?;
        arrays.reals("answer", [alpha.value()])
    }
}

/// The rater graph and WorkerRank.
pub(super) struct Rank(pub Crowd);

impl Work for Rank {
    type Answer = Ranking;

    fn run(&self) -> Result<Ranking> {
        Ok(WorkerRank::default().fit(&self.0.table()?)?)
    }

    fn record(&self, ranking: Ranking, arrays: &Arrays) -> Result<()> {
        record_crowd(&self.0, arrays)?;
        arrays.reals("answer", ranking.scores().iter().copied())
    }
}

/// Eight rounds of Dawid-Skene.
pub(super) struct ErrorRates(pub Crowd);

impl Work for ErrorRates {
    type Answer = DawidSkene;

    fn run(&self) -> Result<DawidSkene> {
        let params = DawidSkeneParams::default().max_iterations(8).tolerance(0.0);
        Ok(params.fit(&self.0.table()?)?)
    }

    fn record(&self, model: DawidSkene, arrays: &Arrays) -> Result<()> {
        record_crowd(&self.0, arrays)?;
        let items = self.0.table()?.items().iter();
        arrays.reals(
            "answer",
            items
                .filter_map(|item| model.probabilities(item))
                .flatten()
                .copied(),
        )
    }
}
