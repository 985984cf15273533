//! Made-up raters, and the tasks that they take.

use std::cmp::Reverse;

use kappa_agreement::{Ratings, RatingsBuilder, Scale};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::{SimulatedRater, SimulatedWord, normal};
use crate::Error;

/// For every 100 speakers the paper has 200 tasks and 287 raters. Each task is done three times.
const TASKS_PER_SPEAKER: usize = 2;
const RATERS_PER_100_SPEAKERS: usize = 287;
const ASSIGNMENTS: usize = 3;
const SPAMMER_SHARE: f64 = 0.1;

pub(super) fn rate(
    words: &[SimulatedWord],
    speakers: usize,
    rng: &mut Pcg64Mcg,
) -> Result<(Vec<SimulatedRater>, Ratings), Error> {
    let mut utterances: Vec<&[SimulatedWord]> =
        words.chunk_by(|a, b| a.utterance == b.utterance).collect();
    utterances.shuffle(rng);
    let tasks = TASKS_PER_SPEAKER * speakers;
    let raters = raters(
        (RATERS_PER_100_SPEAKERS * speakers).div_ceil(100),
        tasks,
        rng,
    );

    let mut ratings = RatingsBuilder::new(&Scale::integers(1, 4)?);
    let mut open: Vec<(usize, usize)> = (0..tasks).map(|task| (task, ASSIGNMENTS)).collect();
    for rater in &raters {
        // Always taking the emptiest tasks fills every one, and gives nobody a task twice.
        open.shuffle(rng);
        open.sort_by_key(|&(_, places)| Reverse(places));
        for (task, places) in &mut open[..rater.tasks] {
            *places -= 1;
            for word in utterances
                .iter()
                .skip(*task)
                .step_by(tasks)
                .copied()
                .flatten()
            {
                ratings.push_value(&word.item, &rater.name, rater.grade(word.severity, rng))?;
            }
        }
    }
    Ok((raters, ratings.build()?))
}

/// Everyone takes one task, and a few take many.
fn raters(count: usize, tasks: usize, rng: &mut Pcg64Mcg) -> Vec<SimulatedRater> {
    let rater = |number| SimulatedRater {
        name: format!("w{number:04}"),
        tasks: 1,
        bias: 0.2 * normal(rng),
        noise: rng.random_range(0.15..0.7),
        is_spammer: rng.random_bool(SPAMMER_SHARE),
    };
    let mut raters: Vec<SimulatedRater> = (1..=count).map(rater).collect();
    let mut left = tasks * ASSIGNMENTS - count;
    while left > 0 {
        let rater = &mut raters[(rng.random::<f64>().powi(3) * count as f64) as usize];
        if rater.tasks < tasks {
            rater.tasks += 1;
            left -= 1;
        }
    }
    raters
}

impl SimulatedRater {
    fn grade(&self, severity: f64, rng: &mut Pcg64Mcg) -> f64 {
        if self.is_spammer {
            f64::from(rng.random_range(1..=4))
        } else {
            (severity + self.bias + self.noise * normal(rng))
                .round()
                .clamp(1.0, 4.0)
        }
    }
}
