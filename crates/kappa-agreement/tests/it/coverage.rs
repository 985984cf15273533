//! Simulated studies show that 95 % intervals cover the population's value about 95 % of the time.
//!
//! For the full table: `cargo test --release -p kappa-agreement coverage -- --ignored --nocapture`.

use kappa_agreement::{
    Agreement, Correlation, Error, IccForm, Interval, Metric, Ratings, Scale, Weights,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

type Estimate = Result<(f64, Interval), Error>;
type Statistic = (&'static str, fn(&Ratings) -> Estimate);

fn summary(agreement: Result<Agreement, Error>) -> Estimate {
    agreement.map(|agreement| (agreement.value(), agreement.interval()))
}

const COEFFICIENTS: [Statistic; 11] = [
    ("Conger (Cohen)", |r| {
        summary(r.conger(&Weights::Unweighted))
    }),
    ("Conger (Cohen), quadratic", |r| {
        summary(r.conger(&Weights::Quadratic))
    }),
    ("Fleiss (Scott)", |r| {
        summary(r.fleiss(&Weights::Unweighted))
    }),
    ("Light, linear", |r| summary(r.light(&Weights::Linear))),
    ("Gwet AC1", |r| summary(r.gwet(&Weights::Unweighted))),
    ("Gwet AC2, quadratic", |r| {
        summary(r.gwet(&Weights::Quadratic))
    }),
    ("Brennan-Prediger", |r| {
        summary(r.brennan_prediger(&Weights::Unweighted))
    }),
    ("alpha, nominal", |r| summary(r.alpha(Metric::Nominal))),
    ("alpha, ordinal", |r| summary(r.alpha(Metric::Ordinal))),
    ("alpha, interval", |r| summary(r.alpha(Metric::Interval))),
    ("alpha, ratio", |r| summary(r.alpha(Metric::Ratio))),
];

/// A rating is the item's normal score, plus the rater's bias, plus normal noise.
#[derive(Debug, Clone, Copy)]
struct Study {
    items: usize,
    raters: usize,
    noise: f64,
    missing: f64,
}

const STUDIES: [Study; 5] = [
    Study {
        items: 60,
        raters: 4,
        noise: 0.7,
        missing: 0.2,
    },
    Study {
        items: 30,
        raters: 2,
        noise: 0.7,
        missing: 0.0,
    },
    Study {
        items: 50,
        raters: 3,
        noise: 0.2,
        missing: 0.0,
    },
    Study {
        items: 100,
        raters: 5,
        noise: 2.0,
        missing: 0.2,
    },
    Study {
        items: 300,
        raters: 3,
        noise: 0.7,
        missing: 0.5,
    },
];

fn normal(rng: &mut Pcg64) -> f64 {
    let (radius, angle): (f64, f64) = (rng.random(), rng.random());
    (-2.0 * (1.0 - radius).ln()).sqrt() * (std::f64::consts::TAU * angle).cos()
}

impl Study {
    fn scores(&self, biases: &[f64], rng: &mut Pcg64) -> Vec<Vec<Option<f64>>> {
        let row = |_| {
            let item = normal(rng);
            let rating = |bias| {
                (!rng.random_bool(self.missing)).then(|| item + bias + self.noise * normal(rng))
            };
            biases.iter().map(rating).collect()
        };
        (0..self.items).map(row).collect()
    }

    /// Fixed raters, who cut their scores into four grades of unequal frequency.
    fn grades(&self, rng: &mut Pcg64) -> Ratings {
        let biases: Vec<f64> = (0..self.raters).map(|rater| 0.1 * rater as f64).collect();
        let mut rows = self.scores(&biases, rng);
        for score in rows.iter_mut().flatten().flatten() {
            *score = 1.0 + [0.0, 0.8, 1.5].iter().filter(|&&cut| *score > cut).count() as f64;
        }
        Ratings::from_matrix(&Scale::integers(1, 4).unwrap(), &rows).unwrap()
    }

    fn coefficient_coverage(
        &self,
        population: usize,
        runs: usize,
        rng: &mut Pcg64,
    ) -> Vec<(String, f64)> {
        let population = Self {
            items: population,
            ..*self
        }
        .grades(rng);
        let samples: Vec<Ratings> = (0..runs).map(|_| self.grades(rng)).collect();
        let of = |(name, statistic): Statistic| {
            let truth = statistic(&population).unwrap().0;
            (
                name.to_owned(),
                share(
                    samples
                        .iter()
                        .map(|s| statistic(s).unwrap().1.contains(truth)),
                ),
            )
        };
        COEFFICIENTS.map(of).into()
    }

    /// Raters drawn anew for each study, as the two-way models assume; without bias for one-way.
    fn icc_coverage(&self, runs: usize, rng: &mut Pcg64) -> Vec<(String, f64)> {
        let mut of = |form: IccForm, bias: f64, counted_bias: f64| {
            let truth = 1.0 / (1.0 + counted_bias.powi(2) + self.noise.powi(2));
            let covers = |_| {
                let biases: Vec<f64> = (0..self.raters).map(|_| bias * normal(rng)).collect();
                let ratings =
                    Ratings::from_matrix(&Scale::continuous(), &self.scores(&biases, rng));
                ratings
                    .unwrap()
                    .icc(form)
                    .unwrap()
                    .interval()
                    .contains(truth)
            };
            (form.to_string(), share((0..runs).map(covers)))
        };
        let bias = 0.3 * self.noise;
        vec![
            of(IccForm::OneWay, 0.0, 0.0),
            of(IccForm::Agreement, bias, bias),
            of(IccForm::Consistency, bias, 0.0),
        ]
    }

    fn correlation_coverage(&self, runs: usize, rng: &mut Pcg64) -> Vec<(String, f64)> {
        let pearson = 1.0 / (1.0 + self.noise.powi(2));
        let spearman = 6.0 / std::f64::consts::PI * (pearson / 2.0).asin();
        let mut of = |correlate: fn(&[f64], &[f64]) -> Result<Correlation, Error>, truth| {
            share((0..runs).map(|_| {
                let rows = Self {
                    missing: 0.0,
                    ..*self
                }
                .scores(&[0.0; 2], rng);
                let (x, y): (Vec<_>, Vec<_>) =
                    rows.iter().filter_map(|row| row[0].zip(row[1])).unzip();
                correlate(&x, &y).unwrap().interval().contains(truth)
            }))
        };
        vec![
            ("Pearson".into(), of(Correlation::pearson, pearson)),
            ("Spearman".into(), of(Correlation::spearman, spearman)),
        ]
    }

    fn coverage(&self, population: usize, runs: usize) -> Vec<(String, f64)> {
        let rng = &mut Pcg64::seed_from_u64(1);
        [
            self.coefficient_coverage(population, runs, rng),
            self.icc_coverage(runs, rng),
            self.correlation_coverage(runs, rng),
        ]
        .concat()
    }
}

fn share(outcomes: impl ExactSizeIterator<Item = bool>) -> f64 {
    let runs = outcomes.len() as f64;
    outcomes.filter(|&covered| covered).count() as f64 / runs
}

/// With 800 runs, a coverage of 95 % is measured to within about 2.5 points.
#[test]
fn intervals_cover_about_95_percent() {
    for (name, coverage) in STUDIES[0].coverage(30_000, 800) {
        assert!(
            (0.91..=0.975).contains(&coverage),
            "{name} covers {coverage}"
        );
    }
}

#[test]
#[ignore = "slow in a debug build"]
#[expect(clippy::disallowed_macros, reason = "it prints the manual's table")]
fn intervals_cover_about_95_percent_in_every_study() {
    println!("{STUDIES:#?}");
    let columns = STUDIES.map(|study| study.coverage(1_000_000, 4000));
    for (row, (name, _)) in columns[0].iter().enumerate() {
        let percents = columns
            .each_ref()
            .map(|column| format!("{:.1}", 100.0 * column[row].1));
        println!("| {name} | {} |", percents.join(" | "));
    }
    for (name, coverage) in columns.concat() {
        assert!(
            (0.925..=0.975).contains(&coverage),
            "{name} covers {coverage}"
        );
    }
}
