//! How each rater turns a true class into a label.
//!
//! The smooth part of a rater's table is `P(label | class) ∝ exp(skill · closeness + lean[label])`.
//! Closeness has two terms on an ordered scale, minus the distance and minus its square, so that
//! the data decide between sharp and bell-shaped errors; on a nominal scale it is whether the label
//! is the class. Skills and leans have normal priors, whose means and variances are estimated from
//! the crowd. The smooth table is in turn the mean of a Dirichlet prior on the rater's own counts.

use kappa_agreement::Scale;

use crate::parallel;
use crate::posterior::{self, FLOOR};

/// The smooth table counts for this many of a rater's ratings in each class.
const SMOOTH_RATINGS: f64 = 30.0;
/// The variance of a skill or a lean across the crowd, before any rater is seen.
const START_VARIANCE: f64 = 0.5;
/// The starting variance counts for this many raters.
const START_RATERS: f64 = 10.0;
const RATERS_PER_CHUNK: usize = 256;

#[derive(Clone)]
struct Habits {
    skill: [f64; 2],
    lean: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Variances {
    skill: [f64; 2],
    lean: f64,
}

struct Rater {
    habits: Habits,
    /// The posterior variances of the habits; `None` for a rater without evidence.
    doubt: Option<Variances>,
}

/// What is known of raters before their own ratings are seen.
struct Prior {
    /// By class, then label.
    closeness: Vec<[f64; 2]>,
    mean: Habits,
    variances: Variances,
}

pub(super) struct Crowd {
    prior: Prior,
    raters: Vec<Rater>,
}

impl Crowd {
    pub fn new(scale: &Scale, raters: usize) -> Self {
        let graded = scale.is_ordered() && scale.category_count() > 2;
        let mean = Habits {
            skill: if graded { [0.5, 0.5] } else { [1.0, 0.0] },
            lean: vec![0.0; scale.category_count()],
        };
        let rater = |_| Rater {
            habits: mean.clone(),
            doubt: None,
        };
        Self {
            raters: (0..raters).map(rater).collect(),
            prior: Prior {
                closeness: closeness(scale.category_count(), graded),
                mean,
                variances: Variances {
                    skill: [START_VARIANCE; 2],
                    lean: START_VARIANCE,
                },
            },
        }
    }

    /// Moves every rater some Newton steps towards their counts in `tables`, and replaces the
    /// counts with the probability of each label given each class.
    pub fn learn(&mut self, tables: &mut [f64], steps: usize) {
        let (prior, classes) = (&self.prior, self.prior.mean.lean.len());
        let tables = tables.chunks_exact_mut(classes * classes);
        let mut work: Vec<_> = self.raters.iter_mut().zip(tables).collect();
        parallel::map_chunks(&mut work, RATERS_PER_CHUNK, |_, chunk| {
            let mut smooth = vec![0.0; (classes + 2) * classes];
            for (rater, counts) in chunk {
                rater.learn(prior, counts, steps, &mut smooth);
            }
        });
        self.update_prior();
    }

    fn update_prior(&mut self) {
        let seen: Vec<(&Habits, Variances)> = (self.raters.iter())
            .filter_map(|rater| Some((&rater.habits, rater.doubt?)))
            .collect();
        if seen.is_empty() {
            return;
        }
        let Prior {
            mean, variances, ..
        } = &mut self.prior;
        for term in 0..2 {
            (mean.skill[term], variances.skill[term]) = moments(
                seen.iter()
                    .map(|(habits, doubt)| (habits.skill[term], doubt.skill[term])),
            );
        }
        variances.lean = 0.0;
        let classes = mean.lean.len();
        for label in 0..classes {
            let (lean, variance) = moments(
                seen.iter()
                    .map(|(habits, doubt)| (habits.lean[label], doubt.lean)),
            );
            mean.lean[label] = lean;
            variances.lean += variance / classes as f64;
        }
    }
}

/// The mean and variance of a habit across the crowd, from each rater's estimate and its variance.
fn moments(raters: impl ExactSizeIterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let count = raters.len() as f64;
    let mean = raters.clone().map(|(habit, _)| habit).sum::<f64>() / count;
    let squares = raters.map(|(habit, doubt)| (habit - mean).powi(2) + doubt);
    let squares = squares.sum::<f64>() + START_RATERS * START_VARIANCE;
    (mean, squares / (count + START_RATERS))
}

impl Rater {
    fn learn(&mut self, prior: &Prior, counts: &mut [f64], steps: usize, smooth: &mut [f64]) {
        let classes = self.habits.lean.len();
        let totals = posterior::class_totals(counts, classes);
        if totals.iter().all(|&total| total == 0.0) {
            self.habits.clone_from(&prior.mean);
        } else {
            for _ in 0..steps {
                self.habits.fill(prior, smooth);
                let skill = self.habits.step_skill(prior, counts, &totals, smooth);
                self.habits.fill(prior, smooth);
                let lean = self.habits.step_lean(prior, counts, &totals, smooth);
                self.doubt = Some(Variances { skill, lean });
            }
        }
        self.habits.fill(prior, smooth);
        for (label, counts) in counts.chunks_exact_mut(classes).enumerate() {
            for (class, count) in counts.iter_mut().enumerate() {
                let smoothed = *count + SMOOTH_RATINGS * smooth[class * classes + label];
                *count = (smoothed / (totals[class] + SMOOTH_RATINGS)).max(FLOOR);
            }
        }
    }
}

impl Habits {
    /// Writes the smooth table, by class and then label. Two rows after it are working space.
    fn fill(&self, prior: &Prior, smooth: &mut [f64]) {
        let classes = self.lean.len();
        let (table, factors) = smooth.split_at_mut(classes * classes);
        let (by_distance, by_label) = factors.split_at_mut(classes);
        // Closeness depends on the distance alone, and the first row has every distance.
        for (factor, near) in by_distance.iter_mut().zip(&prior.closeness) {
            *factor = self.skill[0] * near[0] + self.skill[1] * near[1];
        }
        by_label.copy_from_slice(&self.lean);
        posterior::exponentiate(by_distance);
        posterior::exponentiate(by_label);
        for (class, row) in table.chunks_exact_mut(classes).enumerate() {
            for (label, cell) in row.iter_mut().enumerate() {
                *cell = by_distance[class.abs_diff(label)] * by_label[label] + f64::MIN_POSITIVE;
            }
            posterior::normalise(row);
        }
    }

    /// One Newton step, at most 1 long, in the two skills. Returns their posterior variances.
    fn step_skill(
        &mut self,
        prior: &Prior,
        counts: &[f64],
        totals: &[f64],
        smooth: &[f64],
    ) -> [f64; 2] {
        let classes = totals.len();
        let mut curvature = prior.variances.skill.map(f64::recip);
        let mut slope = [0, 1].map(|t| (prior.mean.skill[t] - self.skill[t]) * curvature[t]);
        let mut coupling = 0.0;
        for (class, total) in totals.iter().enumerate() {
            let row = class * classes..(class + 1) * classes;
            let cells = smooth[row.clone()].iter().zip(&prior.closeness[row]);
            let mean = [0, 1].map(|t| cells.clone().map(|(p, near)| p * near[t]).sum::<f64>());
            for (label, (p, near)) in cells.enumerate() {
                let centred = [near[0] - mean[0], near[1] - mean[1]];
                for term in 0..2 {
                    slope[term] += counts[label * classes + class] * centred[term];
                    curvature[term] += total * p * centred[term] * centred[term];
                }
                coupling += total * p * centred[0] * centred[1];
            }
        }
        let determinant = curvature[0] * curvature[1] - coupling * coupling;
        let step = [0, 1].map(|t| curvature[1 - t] * slope[t] - coupling * slope[1 - t]);
        let divisor = determinant.max(step[0].abs()).max(step[1].abs());
        self.skill = [0, 1].map(|term| self.skill[term] + step[term] / divisor);
        [curvature[1] / determinant, curvature[0] / determinant]
    }

    /// One step in each lean, with the expected count as a bound on the curvature. Returns their
    /// mean posterior variance.
    fn step_lean(&mut self, prior: &Prior, counts: &[f64], totals: &[f64], smooth: &[f64]) -> f64 {
        let (classes, precision) = (totals.len(), prior.variances.lean.recip());
        let mut variance = 0.0;
        for (label, counts) in counts.chunks_exact(classes).enumerate() {
            let chances = smooth[label..].iter().step_by(classes);
            let expected: f64 = chances.zip(totals).map(|(p, total)| p * total).sum();
            let pull = (prior.mean.lean[label] - self.lean[label]) * precision;
            let slope = counts.iter().sum::<f64>() - expected + pull;
            self.lean[label] += (slope / (expected + precision)).clamp(-1.0, 1.0);
            variance += (expected + precision).recip();
        }
        variance / classes as f64
    }
}

/// Each term is scaled to a standard deviation of ½, so that one prior suits every scale.
fn closeness(classes: usize, graded: bool) -> Vec<[f64; 2]> {
    let mut cells: Vec<[f64; 2]> = (0..classes * classes)
        .map(|cell| (cell / classes).abs_diff(cell % classes) as f64)
        .map(|steps| match graded {
            true => [-steps, -steps * steps],
            false => [-steps.min(1.0), 0.0],
        })
        .collect();
    let count = cells.len() as f64;
    for term in 0..=usize::from(graded) {
        let mean = cells.iter().map(|cell| cell[term]).sum::<f64>() / count;
        let squares: f64 = cells.iter().map(|cell| (cell[term] - mean).powi(2)).sum();
        let scale = 2.0 * (squares / count).sqrt();
        cells.iter_mut().for_each(|cell| cell[term] /= scale);
    }
    cells
}
