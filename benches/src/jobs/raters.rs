//! The judging of raters.

use workerrank::{Consensus, DawidSkeneParams, Method, WorkerRank};

use super::{Job, Prepared, alone, job, with_peer};
use crate::inputs::ratings::Crowd;

pub(super) const JOBS: &[Job] = &[
    job("workerrank", 156_709, "ratings", |size, _| {
        rank(Crowd::sparse(size, 287, 3))
    }),
    job("dawid-skene", 1_000_000, "ratings", |size, _| {
        dawid_skene(Crowd::sparse(size, size.div_ceil(1000).max(10), 5))
    }),
    job("crowd-workerrank", 1_000_000, "ratings", |size, _| {
        rank(Crowd::open(size))
    }),
    job("crowd-dawid-skene", 1_000_000, "ratings", |size, _| {
        dawid_skene(Crowd::open(size))
    }),
    job("consensus", 1_000_000, "ratings", |size, _| {
        consensus(Crowd::open(size))
    }),
    job("panel-consensus", 1000, "items", |size, _| {
        consensus(Crowd::complete(size, 1000))
    }),
];

/// The rater graph and WorkerRank.
fn rank(crowd: Crowd) -> Prepared {
    with_peer(
        crowd,
        |crowd| Ok(WorkerRank::default().fit(&crowd.table()?)?),
        |crowd, ranking, arrays| {
            crowd.record(arrays)?;
            arrays.reals("answer", ranking.scores().iter().copied())
        },
    )
}

/// Eight rounds of Dawid-Skene.
fn dawid_skene(crowd: Crowd) -> Prepared {
    with_peer(
        crowd,
        |crowd| {
            let params = DawidSkeneParams::default().max_iterations(8).tolerance(0.0);
            Ok(params.fit(&crowd.table()?)?)
        },
        |crowd, model, arrays| {
            crowd.record(arrays)?;
            let items = crowd.table()?.items().iter();
            let probabilities = items.filter_map(|item| model.probabilities(item));
            arrays.reals("answer", probabilities.flatten().copied())
        },
    )
}

fn consensus(crowd: Crowd) -> Prepared {
    alone(crowd, |crowd| {
        Ok(Consensus::new(&crowd.table()?, Method::Default)?)
    })
}
