//! Agreement and correlation.

use anyhow::Result;
use kappa_agreement::{
    Agreement, Contingency, Correlation, IccForm, Metric, Ratings, Scale, Weights,
};

use super::{Job, Prepared, alone, job, with_peer};
use crate::arrays::Arrays;
use crate::inputs::ratings::{Crowd, GRADES, pairs, scores};

pub(super) const JOBS: &[Job] = &[
    job("kappa", 10_000_000, "pairs", |size, _| kappa(size)),
    job("alpha", 100_000, "items", |size, _| {
        alpha(Crowd::complete(size, 5))
    }),
    job("alpha-shuffled", 100_000, "items", |size, _| {
        alpha(Crowd::complete(size, 5).shuffled())
    }),
    job("fleiss", 100_000, "items", |size, _| {
        let run = |crowd: &Crowd| Ok(crowd.table()?.fleiss(&Weights::Unweighted)?);
        with_peer(Crowd::complete(size, 5), run, record_agreement)
    }),
    job("pearson", 1_000_000, "pairs", |size, _| {
        with_peer(
            scores(size),
            |(x, y)| Ok(Correlation::pearson(x, y)?),
            record_correlation,
        )
    }),
    job("spearman", 1_000_000, "pairs", |size, _| {
        with_peer(
            scores(size),
            |(x, y)| Ok(Correlation::spearman(x, y)?),
            record_correlation,
        )
    }),
    job("crowd-alpha", 1_000_000, "ratings", |size, _| {
        alone(Crowd::open(size), |crowd| {
            Ok(crowd.table()?.alpha(Metric::Ordinal)?)
        })
    }),
    job("conger", 1_000_000, "ratings", |size, _| {
        alone(Crowd::open(size), |crowd| {
            Ok(crowd.table()?.conger(&Weights::Quadratic)?)
        })
    }),
    job("light", 1_000_000, "ratings", |size, _| {
        alone(Crowd::open(size), |crowd| {
            Ok(crowd.table()?.light(&Weights::Quadratic)?)
        })
    }),
    job("icc", 1_000_000, "ratings", |size, _| {
        alone(Crowd::open(size), |crowd| {
            Ok(crowd.table()?.icc(IccForm::Agreement)?)
        })
    }),
    job("text-table", 1_000_000, "ratings", |size, _| {
        text_table(&Crowd::open(size))
    }),
];

/// A table from ids and labels that are text.
fn text_table(crowd: &Crowd) -> Prepared {
    alone(crowd.lines(), |text| {
        let rows = text.lines().map(|line| {
            let mut cells = line.split([',']);
            let mut cell = || cells.next().unwrap_or_default();
            (cell(), cell(), cell())
        });
        Ok(Ratings::from_rows(&Scale::integers(1, GRADES)?, rows)?)
    })
}

fn kappa(count: usize) -> Prepared {
    with_peer(
        pairs(count),
        |(first, second)| {
            let table = Contingency::from_slices(&Scale::integers(1, GRADES)?, first, second)?;
            Ok(table.cohen(&Weights::Quadratic)?)
        },
        |(first, second), kappa, arrays| {
            arrays.integers("first", first.iter().copied())?;
            arrays.integers("second", second.iter().copied())?;
            arrays.reals("answer", [kappa.value()])
        },
    )
}

fn alpha(crowd: Crowd) -> Prepared {
    with_peer(
        crowd,
        |crowd| Ok(crowd.table()?.alpha(Metric::Ordinal)?),
        record_agreement,
    )
}

fn record_agreement(crowd: &Crowd, found: Agreement, arrays: &Arrays) -> Result<()> {
    crowd.record(arrays)?;
    arrays.reals("answer", [found.value()])
}

fn record_correlation(
    (x, y): &(Vec<f64>, Vec<f64>),
    found: Correlation,
    arrays: &Arrays,
) -> Result<()> {
    arrays.reals("x", x.iter().copied())?;
    arrays.reals("y", y.iter().copied())?;
    arrays.reals("answer", [found.r()])
}
