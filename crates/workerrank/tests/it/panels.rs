//! Small panels of honest raters, on items that mostly have one grade.

#![allow(
    clippy::disallowed_macros,
    reason = "the manual quotes the figures that these tests print"
)]

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use workerrank::{Consensus, Method, Ratings};

/// A cell's wrong labels tell something from this many up.
const ENOUGH_WRONG: usize = 400;

#[derive(Debug, Clone, Copy)]
enum Slip {
    /// To any other grade.
    Anywhere,
    /// To a neighbouring grade.
    NextDoor,
    /// To any other grade, and each rater at a rate from 2 % to the cell's.
    Uneven,
    /// To any other of four unordered categories. The majority, with ties drawn by lot, stands in for
    /// the median.
    Unordered,
    /// To the other of two grades.
    YesOrNo,
}

#[derive(Debug, Clone, Copy)]
struct Cell {
    items: usize,
    raters: usize,
    /// The share of the items that have grade 1. The others have 2, 3 or 4.
    good: f64,
    slips: f64,
    kind: Slip,
}

#[derive(Debug, Default)]
struct Outcome {
    studies: usize,
    default_wrong: usize,
    median_wrong: usize,
    with_suspects: usize,
    told_apart: usize,
}

impl Cell {
    fn study(&self, random: &mut Pcg64, outcome: &mut Outcome) {
        let rates = Vec::from_iter((0..self.raters).map(|_| match self.kind {
            Slip::Uneven => random.random_range(0.02..=self.slips),
            _ => self.slips,
        }));
        let (scale, grades) = match self.kind {
            Slip::Unordered => ("nominal:1-4", 4),
            Slip::YesOrNo => ("1-2", 2),
            _ => ("1-4", 4),
        };
        let (mut truth, mut rows) = (Vec::new(), Vec::new());
        for _ in 0..self.items {
            let grade: u32 = match random.random_bool(self.good) {
                true => 1,
                false => random.random_range(2..=grades),
            };
            let rate = |&rate: &f64| match (random.random_bool(rate), self.kind) {
                (false, _) => grade,
                (true, Slip::NextDoor) if grade == 1 || grade < 4 && random.random() => grade + 1,
                (true, Slip::NextDoor) => grade - 1,
                (true, _) => 1 + (grade + random.random_range(..grades - 1)) % grades,
            };
            rows.push(Vec::from_iter(rates.iter().map(rate).map(Some)));
            truth.push(grade);
        }
        let ratings = Ratings::from_matrix(&scale.parse().unwrap(), &rows).unwrap();
        let consensus = Consensus::new(&ratings, Method::Default).unwrap();
        for ((row, label), grade) in rows.iter_mut().zip(consensus.labels()).zip(truth) {
            row.sort_unstable();
            let middle = [row[(self.raters - 1) / 2], row[self.raters / 2]];
            let runs = row.chunk_by(|a, b| a == b);
            let longest = runs.max_by_key(|run| (run.len(), random.random::<u32>()));
            let median = match self.kind {
                Slip::Unordered => longest.unwrap()[0].unwrap(),
                _ => middle.iter().flatten().sum::<u32>().div_ceil(2),
            };
            outcome.default_wrong += usize::from(label.index() as u32 + 1 != grade);
            outcome.median_wrong += usize::from(median != grade);
        }
        let raters = consensus.raters();
        outcome.studies += 1;
        outcome.with_suspects += usize::from(raters.iter().any(|rater| rater.suspicion.is_some()));
        outcome.told_apart += usize::from(consensus.tells_raters_apart());
    }
}

/// Runs studies of about `items_a_cell` items in all in each cell.
fn check(sizes: &[usize], panels: &[usize], items_a_cell: usize) {
    let (mut random, mut faults) = (Pcg64::seed_from_u64(1), Vec::new());
    for kind in [
        Slip::Anywhere,
        Slip::NextDoor,
        Slip::Uneven,
        Slip::Unordered,
        Slip::YesOrNo,
    ] {
        let mut cells = Vec::new();
        for (&items, &raters) in (sizes.iter()).flat_map(|n| panels.iter().map(move |r| (n, r))) {
            for (good, slips) in [0.5, 0.8, 0.95, 0.99]
                .into_iter()
                .flat_map(|good| [0.02, 0.1, 0.2].map(|slips| (good, slips)))
            {
                let cell = Cell {
                    items,
                    raters,
                    good,
                    slips,
                    kind,
                };
                let mut outcome = Outcome::default();
                (0..items_a_cell / items).for_each(|_| cell.study(&mut random, &mut outcome));
                cells.push((cell, outcome));
            }
        }
        let (mut worst, mut telling) = (0.0_f64, 0);
        for (cell, found) in &cells {
            let (ours, theirs) = (found.default_wrong as f64, found.median_wrong as f64);
            if found.default_wrong.max(found.median_wrong) >= ENOUGH_WRONG {
                (worst, telling) = (worst.max(ours / theirs), telling + 1);
            }
            // A rarer count may be over by what chance allows.
            let luck = f64::from(found.median_wrong < ENOUGH_WRONG) * 3.0 * (theirs + 1.0).sqrt();
            if ours > 1.1 * theirs + luck || found.with_suspects > 2 + found.studies / 100 {
                faults.push(format!("{cell:?}: {found:?}"));
            }
        }
        let sum =
            |part: fn(&Outcome) -> usize| cells.iter().map(|cell| part(&cell.1)).sum::<usize>();
        let (studies, suspects) = (sum(|o| o.studies), sum(|o| o.with_suspects));
        println!(
            "{kind:?}: {telling} of {} cells tell; wrong labels over the median's {:.2} in all, {worst:.2} at worst; \
             of {studies} studies, {suspects} name a suspect and {} tell raters apart",
            cells.len(),
            sum(|o| o.default_wrong) as f64 / sum(|o| o.median_wrong) as f64,
            sum(|o| o.told_apart),
        );
        assert!(100 * suspects <= studies);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_default_is_as_safe_as_the_median_on_a_few_panels() {
    check(&[10, 60], &[2, 5], 600);
}

#[test]
#[ignore = "slow without optimisation"]
fn the_default_is_as_safe_as_the_median_on_every_panel() {
    check(&[10, 30, 100, 300], &[2, 3, 4, 5, 7, 9], 30_000);
}
