//! What is believed of each item, from a model of how each rater turns a true class into a label.
//!
//! A *habit* is one way to do that: to give the class, to give a grade so many steps off, to turn the
//! scale upside down, or to give one label whatever the item. The crowd is a mixture of habits. A
//! rater's mixture is drawn towards the crowd's, and their table of confusions towards that mixture,
//! each as far as the spread between raters says. Tables and beliefs are fitted in turn, as in
//! Dawid-Skene.
//!
//! Part of each belief is the weighted vote: most of it where raters are alike or little known.

use crate::blocs::Blocs;
use crate::evidence::Evidence;
use crate::posterior::{self, FLOOR, ItemRow};
use crate::{Error, parallel};

/// The vote's share of a belief where raters are all alike. The rest breaks ties.
const MOST_VOTE: f64 = 0.8;
/// Its least share on a graded scale. Without it, errors that raters share pass for evidence, and
/// the classes drift away from the grades that they are named after.
const LEAST_VOTE: f64 = 0.25;
/// A vote is close if it is won by less than two against one is.
const CLOSE_VOTE: f64 = 1.0 / 3.0;
/// The fit ends when a round moves less than this much probability on the average item.
const TOLERANCE: f64 = 1e-4;
const MAX_ROUNDS: usize = 40;
const RATERS_PER_CHUNK: usize = 256;

/// The probability of each class, by item. `weights` are those of the raters' votes.
pub(crate) fn beliefs(
    evidence: &Evidence,
    blocs: &Blocs,
    weights: &[f64],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<f64>, Error> {
    let (rows, classes, judged) = (evidence.rows, evidence.classes, evidence.judged);
    let is_graded = evidence.table.scale().is_ordered() && classes > 2;
    let mut tables = vec![0.0; posterior::table_cells(evidence.table)?];
    let mut beliefs = posterior::blank_beliefs(evidence.table)?;
    let weight = |rater: usize| weights[rater] * blocs.voices[rater];
    let vote = |item: usize, row: ItemRow, votes: &mut [f64]| {
        votes.fill(0.0);
        match evidence.known(item) {
            Some(class) => votes[class] = 1.0,
            None => (row.iter())
                .for_each(|(rater, label)| votes[label.index()] += weight(rater.index())),
        }
        posterior::normalise(votes);
    };
    // Raters are learnt from the vote's winners. Its shares would make a class of every lone slip.
    posterior::update_beliefs(rows, classes, &mut beliefs, |item, row, belief, _| {
        vote(item, row, belief);
        keep_winners(belief, is_graded);
        0.0
    });
    let winners = beliefs.clone();
    let is_telling = |(item, row): (usize, ItemRow)| {
        evidence.is_test(item) || judged[item] && blocs.is_seconded(row.ids.iter().copied())
    };
    let telling = Vec::from_iter(rows.iter().enumerate().map(is_telling));
    let judged_count = judged.iter().filter(|&&judged| judged).count();
    posterior::tally(rows, classes, &beliefs, |item| telling[item], &mut tables);
    let (mut crowd, mut share) = (Crowd::new(evidence, is_graded, &tables), 0.0);
    for round in 0..MAX_ROUNDS {
        progress(round, MAX_ROUNDS);
        let mut prior = posterior::class_totals(&tables, classes);
        prior.iter_mut().for_each(|count| *count += 1.0);
        posterior::normalise(&mut prior);
        let least = f64::from(is_graded) * LEAST_VOTE;
        share = least + (MOST_VOTE - least) * crowd.learn(&mut tables);
        for (table, &voice) in tables.chunks_mut(classes * classes).zip(&blocs.voices) {
            if voice < 1.0 {
                table.iter_mut().for_each(|p| *p = p.powf(voice));
            }
        }
        let moved = posterior::update_beliefs(
            rows,
            classes,
            &mut beliefs,
            #[inline(always)]
            |item, row, belief, new| {
                if evidence.known(item).is_some() {
                    return 0.0;
                }
                posterior::infer(row, &prior, &tables, new);
                let winners = &winners[item * new.len()..];
                (new.iter_mut().zip(winners)).for_each(|(p, won)| *p += share * (won - *p));
                f64::from(judged[item]) * posterior::replace(belief, new)
            },
        );
        if moved < TOLERANCE * judged_count as f64 {
            break;
        }
        posterior::tally(rows, classes, &beliefs, |item| telling[item], &mut tables);
    }
    // In the answer, the shares say how close the vote was.
    posterior::update_beliefs(rows, classes, &mut beliefs, |item, row, belief, votes| {
        vote(item, row, votes);
        for ((p, vote), won) in belief.iter_mut().zip(votes).zip(&winners[item * classes..]) {
            *p = (*p + share * (*vote - won)).clamp(0.0, 1.0);
        }
        0.0
    });
    progress(MAX_ROUNDS, MAX_ROUNDS);
    Ok(beliefs)
}

/// Gives all of a vote's `shares` to its median if the classes are graded, or else to its majority.
/// A class that loses by less than [`CLOSE_VOTE`] keeps a part.
fn keep_winners(shares: &mut [f64], is_graded: bool) {
    let (greatest, mut below) = (shares[posterior::most_probable(shares)], 0.0_f64);
    for share in shares.iter_mut() {
        let (from, to) = (below, below + *share);
        below = to;
        *share = match is_graded {
            true => to.min(0.5 + CLOSE_VOTE / 2.0) - from.max(0.5 - CLOSE_VOTE / 2.0),
            false => share.min(*share + CLOSE_VOTE - greatest),
        }
        .max(0.0);
    }
    posterior::normalise(shares);
}

struct Crowd {
    classes: usize,
    /// For each habit, the cell of a rater's table that it puts each class in.
    habits: Vec<Vec<usize>>,
    /// Where the mixture starts, which counts for one rating: the true class as often as ratings
    /// match the vote, and the other habits alike.
    start: Vec<f64>,
    mixture: Vec<f64>,
    /// By rater: how many of their ratings came from each habit.
    uses: Vec<f64>,
    /// The [`spread`] of raters around the crowd's mixture, and around their own. It is the say that
    /// one rating has against that mixture.
    spreads: [f64; 2],
}

impl Crowd {
    /// `tables` count each rater's labels against the vote.
    fn new(evidence: &Evidence, is_graded: bool, tables: &[f64]) -> Self {
        let (classes, last) = (evidence.classes, evidence.classes - 1);
        let habit = |label: &dyn Fn(usize) -> usize| {
            Vec::from_iter((0..classes).map(|class| label(class) * classes + class))
        };
        let mut habits = vec![habit(&|class| class)];
        habits.extend((0..classes).map(|label| habit(&|_| label)));
        if is_graded || classes == 2 {
            habits.push(habit(&|class| last - class));
            for steps in 1..=last / 2 {
                habits.push(habit(&|class| class.saturating_sub(steps)));
                habits.push(habit(&|class| last.min(class + steps)));
            }
        }
        let diagonals = (tables.chunks_exact(classes * classes))
            .flat_map(|table| table.iter().step_by(classes + 1));
        let right = (diagonals.sum::<f64>() + 1.0) / (tables.iter().sum::<f64>() + 2.0);
        let mut start = vec![(1.0 - right) / (habits.len() - 1) as f64; habits.len()];
        start[0] = right;
        Self {
            classes,
            uses: vec![0.0; evidence.raters * habits.len()],
            mixture: start.clone(),
            spreads: [0.0; 2],
            start,
            habits,
        }
    }

    /// Writes the crowd's mixture, moved towards a rater's `uses` of each habit, and its table.
    fn mix(&self, uses: &[f64], mixture: &mut [f64], table: &mut [f64]) {
        for ((share, used), usual) in mixture.iter_mut().zip(uses).zip(&self.mixture) {
            *share = usual + self.spreads[0] * (used - usual);
        }
        posterior::normalise(mixture);
        table.fill(FLOOR);
        for (habit, share) in self.habits.iter().zip(&*mixture) {
            habit.iter().for_each(|&cell| table[cell] += share);
        }
    }

    /// Replaces each rater's counts with the probability of each label given each class. Returns the
    /// crowd's share in the mixture behind the average rating: 1 if raters are alike.
    fn learn(&mut self, tables: &mut [f64]) -> f64 {
        let (classes, size) = (self.classes, self.habits.len());
        let buffers = || (vec![0.0; size], vec![0.0; classes * classes]);
        let (mut mixture, mut usual) = buffers();
        self.mix(&vec![0.0; size], &mut mixture, &mut usual);
        let mut uses = std::mem::take(&mut self.uses);
        let raters = (uses.chunks_exact_mut(size)).zip(tables.chunks_exact_mut(classes * classes));
        let learn = |_, raters: &mut [(&mut [f64], &mut [f64])]| {
            let (mut mixture, mut table) = buffers();
            let (mut sums, mut spreads) = (vec![0.0; size], [[0.0; 2]; 2]);
            for (uses, counts) in raters {
                self.mix(uses, &mut mixture, &mut table);
                (table.iter_mut().zip(&**counts)).for_each(|(p, count)| *p = count / *p);
                for ((used, habit), share) in uses.iter_mut().zip(&self.habits).zip(&mixture) {
                    *used = share * habit.iter().map(|&cell| table[cell]).sum::<f64>();
                }
                self.mix(uses, &mut mixture, &mut table);
                let totals = posterior::class_totals(counts, classes);
                // Where raters differ, a busy one is one of the crowd like any other.
                let say = (1.0 + self.spreads[0] * totals.iter().sum::<f64>()).recip();
                (sums.iter_mut().zip(&**uses)).for_each(|(sum, used)| *sum += say * used);
                for (sums, table) in spreads.iter_mut().zip([&usual, &table]) {
                    posterior::add(sums, &spread(counts, &totals, table));
                }
                let own = self.spreads[1];
                for ((count, p), total) in counts.iter_mut().zip(&table).zip(totals.iter().cycle())
                {
                    *count = (p + own * (*count - p)) / (1.0 + own * (total - 1.0));
                }
            }
            (sums, spreads)
        };
        let chunks = parallel::map_chunks(&mut Vec::from_iter(raters), RATERS_PER_CHUNK, learn);
        // One more rating, which shows no spread, keeps the ratios finite.
        let mut spreads = [[0.0, 1.0]; 2];
        self.mixture.clone_from(&self.start);
        for (sums, found) in chunks {
            posterior::add(&mut self.mixture, &sums);
            posterior::add(spreads.as_flattened_mut(), found.as_flattened());
        }
        let alike = self.mixture.iter().sum::<f64>() / (1.0 + uses.iter().sum::<f64>());
        posterior::normalise(&mut self.mixture);
        self.spreads = spreads.map(|[excess, most]| (excess / most).clamp(0.0, 0.5));
        self.uses = uses;
        alike
    }
}

/// How much further `counts` lie from a `table` than chance would put them, and how much they would
/// if each class always got one label. Over many raters, the ratio estimates `1 / (1 + α)` for a
/// Dirichlet distribution of concentration `α` around the table.
fn spread(counts: &[f64], totals: &[f64], table: &[f64]) -> [f64; 2] {
    let (mut excess, mut most) = (0.0, 0.0);
    for ((count, p), &total) in counts.iter().zip(table).zip(totals.iter().cycle()) {
        if total > 1.5 {
            excess += (count - total * p).powi(2) / total - p * (1.0 - p);
            most += (total - 1.0) * p * (1.0 - p);
        }
    }
    [excess, most]
}
