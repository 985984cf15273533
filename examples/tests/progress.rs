//! Whether a learner's progress foresees that learner's errors, on L2-ARCTIC.

use std::collections::BTreeMap;

use capt_examples::real_data;
use gradation_models::{Feedback, Grader, Progress, Verdict, Word};
use phono_rules::{Outcome, Phoneme};

/// A sound, and one thing said for it or `None` for any error.
type Event = (Phoneme, Option<Outcome>);

/// Each sound's attempts, and how often each event happened.
#[derive(Default)]
struct Counts(BTreeMap<Phoneme, f64>, BTreeMap<Event, f64>);

impl Counts {
    fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut counts = Self::default();
        for (word, prediction) in verdicts.into_iter().filter_map(Verdict::graded) {
            for phone in word.accepted()[0].phones() {
                *counts.0.entry(phone.nearest_english()).or_default() += 1.0;
            }
            for error in prediction
                .errors
                .iter()
                .filter(|own| own.mitigation.is_none())
            {
                for said in [None, Some(error.rule().outcome())] {
                    if let Some(target) = error.rule().target() {
                        *counts
                            .1
                            .entry((target.nearest_english(), said))
                            .or_default() += 1.0;
                    }
                }
            }
        }
        counts
    }

    fn rate(&self, event: Event) -> f64 {
        self.1.get(&event).unwrap_or(&0.0) / self.0.get(&event.0).unwrap_or(&1.0)
    }
}

/// The Brier score of each forecast over the second halves: the mean squared error of its probability
/// that an attempt is wrong, and the sum of that over all that may be said for the sound. The first
/// language's rates are taken with the speaker, and without.
#[test]
#[ignore = "needs the real data"]
fn the_first_half_foresees_the_second_better_than_the_first_language_does() {
    let mut speakers: BTreeMap<(String, String), Vec<Verdict>> = BTreeMap::new();
    let mut table = csv::Reader::from_path(real_data::path("learners/utterances.csv")).unwrap();
    for row in table.records().map(Result::unwrap) {
        let verdict = Verdict::of(Word::arpabet(&row[3], &row[4]).unwrap(), &Grader::english());
        speakers
            .entry((row[2].into(), row[1].into()))
            .or_default()
            .push(verdict);
    }
    let everyone = Counts::of(speakers.values().flatten());
    let (mut sums, mut attempts, mut wins) = ([[0.0; 3]; 2], 0.0, 0);
    for (speaker, verdicts) in &speakers {
        let (first, second) = verdicts.split_at(verdicts.len() / 2);
        let mut progress = Progress::new();
        first
            .iter()
            .for_each(|own| progress.add_verdict(own, &Feedback::new()));
        let others = || {
            speakers
                .iter()
                .filter(|own| own.0.0 == speaker.0 && own.0 != speaker)
                .flat_map(|own| own.1)
        };
        let (without, with) = (Counts::of(others()), Counts::of(others().chain(first)));
        let (truth, before) = (Counts::of(second), sums[0]);
        for &event in everyone.1.keys() {
            let own = event.1.map_or_else(
                || progress.sound(event.0),
                |said| progress.contrast(event.0, said),
            );
            let (count, rate) = (truth.0.get(&event.0).unwrap_or(&0.0), truth.rate(event));
            for (sum, forecast) in sums[usize::from(event.1.is_some())].iter_mut().zip([
                own.rate,
                with.rate(event),
                without.rate(event),
            ]) {
                *sum += count * (rate * (1.0 - forecast).powi(2) + (1.0 - rate) * forecast.powi(2));
            }
        }
        attempts += truth.0.values().sum::<f64>();
        wins += usize::from(sums[0][0] - before[0] < sums[0][1] - before[1]);
    }
    println!(
        "{attempts} attempts; progress is better for {wins} of {} speakers",
        speakers.len()
    );
    for (what, sums) in ["sounds", "contrasts"].into_iter().zip(sums) {
        let [own, with, without] = sums.map(|own| own / attempts);
        println!(
            "{what}: progress {own:.4}, first language {with:.4}, and without the speaker {without:.4}"
        );
        assert!(own < with && own < without);
    }
}
