//! Trees that learn how listeners score each phone, and their scaling into beliefs.

use kappa_agreement::Correlation;

use super::{Row, covariates_at, least};
use crate::belief::Fitted;
use crate::belief::forest::Forest;
use crate::belief::profile::slot_site;
use crate::belief::sites::SiteMeans;
use crate::belief::stage::{self, ALONE, FEATURES, Features, Stage};
use crate::evidence::{Input, Place};
use crate::grading::context::{ContextLevel, Tally};
use crate::grading::grader::Parts;
use crate::parallel;
use crate::scale::logistic;
use crate::severity::link::COVARIATES;
use crate::training::boosting::boost;
use crate::training::profile;

const TREE_FOLDS: usize = 4;

/// A stage for each level of context that most words have, its r on them all when held out, and each
/// row's held-out tally without context.
pub(super) fn fit(
    rows: &mut [Row],
    input: Input,
    parts: &Parts,
    progress: &mut dyn FnMut(usize),
) -> (Fitted, [Option<f64>; 3], Vec<Tally>) {
    let targets = parallel::map(rows, Row::phone_targets);
    let difficulty = add_difficulty(rows, &targets);
    let (rows, mut stages, mut correlations, mut alone) =
        (&*rows, [None, None, None], [None; 3], Vec::new());
    for (index, level) in ContextLevel::ALL.into_iter().enumerate() {
        let Some(features) = features_at(rows, &alone, level, parts) else {
            continue;
        };
        let width = if index == 0 { ALONE } else { FEATURES };
        let (forest, held_out) = grow(rows, &features, &targets, width);
        let ask = |(row, features): (&Row, &Vec<Features>)| {
            Vec::from_iter(
                features
                    .iter()
                    .map(|own| stage::ask(&held_out[row.fold % TREE_FOLDS], own)),
            )
        };
        let phones = Vec::from_iter(rows.iter().zip(&features).map(ask));
        let mut stage = Stage {
            forest,
            slope: 1.2,
            shift: 0.7,
            gap_shift: 0.0,
        };
        let tallies = scale(rows, &phones, &mut stage);
        let (scores, rated): (Vec<f64>, Vec<f64>) = tallies
            .iter()
            .zip(rows)
            .map(|(own, row)| (own.sums()[0], row.example.score()))
            .unzip();
        correlations[index] = Correlation::pearson(&scores, &rated)
            .ok()
            .map(|found| found.r());
        if index == 0 {
            alone = tallies;
        }
        stages[index] = Some(stage);
        progress(index + 1);
    }
    (
        Fitted {
            input,
            difficulty,
            stages,
        },
        correlations,
        alone,
    )
}

/// Scales the stages of an earlier fit to new ratings, with their trees as they are. Returns each row's
/// tally without context.
pub(super) fn rescale(rows: &[Row], parts: &Parts, fitted: &mut Fitted) -> Vec<Tally> {
    let mut alone = vec![Tally::default(); rows.len()];
    for (stage, level) in fitted.stages.iter_mut().zip(ContextLevel::ALL) {
        let (Some(stage), Some(features)) = (stage, features_at(rows, &alone, level, parts)) else {
            continue;
        };
        let phones = Vec::from_iter(features.iter().map(|row| {
            row.iter()
                .map(|own| stage::ask(&stage.forest, own))
                .collect()
        }));
        let tallies = scale(rows, &phones, stage);
        if level == ContextLevel::Word {
            alone = tallies;
        }
    }
    alone
}

/// Gives each row the difficulty of its phones in the other folds, and returns that over all.
fn add_difficulty(rows: &mut [Row], targets: &[Vec<f64>]) -> SiteMeans {
    // The last is of no fold, and so counts all.
    let mut difficulties = parallel::map(&Vec::from_iter(0..=profile::FOLDS), |&fold| {
        let mut means = SiteMeans::default();
        for (row, targets) in rows.iter().zip(targets).filter(|own| own.0.fold != fold) {
            let phones = row
                .word
                .slots
                .iter()
                .filter(|slot| slot.place == Place::Phone);
            phones
                .zip(targets)
                .for_each(|(slot, &lost)| means.add(slot_site(row.example.word(), slot), lost));
        }
        means
    });
    for row in rows {
        stage::add_difficulty(
            &mut row.word.features,
            row.example.word(),
            &row.word.slots,
            &difficulties[row.fold],
        );
    }
    difficulties.pop().unwrap_or_default()
}

/// The forest of all the rows, and one without each fold.
fn grow(
    rows: &[Row],
    features: &[Vec<Features>],
    targets: &[Vec<f64>],
    width: usize,
) -> (Forest, Vec<Forest>) {
    let mut forests = parallel::map(&Vec::from_iter(0..=TREE_FOLDS), |&fold| {
        let kept = rows
            .iter()
            .zip(features.iter().zip(targets))
            .filter(|own| own.0.fold % TREE_FOLDS != fold);
        let pairs =
            kept.flat_map(|(_, (features, targets))| features.iter().zip(targets.iter().copied()));
        boost(&Vec::from_iter(pairs), width)
    });
    (forests.pop().unwrap_or_default(), forests)
}

/// Scales `stage` so that what its trees say of each row's `phones` gives the words' ratings, and returns
/// the rows' tallies then.
fn scale(rows: &[Row], phones: &[Vec<f64>], stage: &mut Stage) -> Vec<Tally> {
    let log_odds = |row: usize, &[slope, shift, gap_shift]: &[f64; 3]| {
        rows[row]
            .word
            .scaled(&phones[row], slope, [shift, gap_shift])
    };
    let found = least(
        rows,
        [stage.slope, stage.shift, stage.gap_shift],
        |row, at| rows[row].loss(&log_odds(row, at)),
    );
    [stage.slope, stage.shift, stage.gap_shift] = found;
    (0..rows.len())
        .map(|row| rows[row].word.tally_at(&log_odds(row, &found)))
        .collect()
}

/// The features of each row's phones, as [`covariates_at`] has them.
fn features_at(
    rows: &[Row],
    alone: &[Tally],
    level: ContextLevel,
    parts: &Parts,
) -> Option<Vec<Vec<Features>>> {
    let features = |(row, covariates): (&Row, [f64; COVARIATES])| {
        row.word
            .features
            .iter()
            .map(|&own| stage::in_context(own, &covariates, row.word.delivery))
            .collect()
    };
    Some(
        rows.iter()
            .zip(covariates_at(rows, alone, level, parts.typical)?)
            .map(features)
            .collect(),
    )
}

impl Row<'_> {
    /// What the trees are to learn of each phone: its own rating, or else its part of the word's.
    ///
    /// A word's rating says how much its phones lost in all, and the signs say which. The numbers are
    /// fitted to the training words of speechocean762: a middling rating stands for about one faulty
    /// phone, the worst for most of them, and the first phone is the least likely.
    fn phone_targets(&self) -> Vec<f64> {
        let phones = || {
            self.word
                .slots
                .iter()
                .zip(&self.losses)
                .filter(|own| own.0.place == Place::Phone)
        };
        if let Some(rated) = phones().map(|own| *own.1).collect() {
            return rated;
        }
        let (lost, count) = ((self.example.score() - 1.0) / 3.0, self.word.features.len());
        let blame = |(index, own): (usize, &Features)| {
            let place = if index == 0 {
                -0.8
            } else {
                0.3 * f64::from(index + 1 == count)
            };
            0.6 * f64::from(own[0]) + place
        };
        let starts = Vec::from_iter(self.word.features.iter().enumerate().map(blame));
        let spread = 0.29 + 0.35 * lost.powi(4);
        let total = lost * (spread * count as f64 + 0.45 * (1.0 - spread));
        let shifted = |shift: f64| starts.iter().map(move |own| logistic(own + shift));
        let halve = |[low, high]: [f64; 2], _| match low.midpoint(high) {
            middle if shifted(middle).sum::<f64>() > total => [low, middle],
            middle => [middle, high],
        };
        shifted((0..20).fold([-30.0, 30.0], halve)[0]).collect()
    }
}
