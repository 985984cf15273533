//! The default consensus and reliability on public crowds with known answers.

use capt_examples::commands::raters::read_gold;
use capt_examples::ratings::{RatingColumns, read_ratings};
use capt_examples::real_data;
use capt_examples::table::Table;
use kappa_agreement::{Correlation, ItemId, Label, Ratings, RatingsBuilder};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use workerrank::{Consensus, DawidSkene, Gold, Method, Suspicion};

/// A set's folder and scale, crowd-kit's Dawid-Skene on it, and the floors of the default's
/// consensus and ranking.
const SETS: [(&str, &str, f64, f64, f64); 4] = [
    ("crowd/web", "1-5", 0.919, 0.945, 0.953),
    ("crowd/trec3", "1-3", 0.406, 0.433, 0.731),
    ("crowd/vcc2020", "1-5", 0.750, 0.746, 0.585),
    ("crowd/weather", "nominal:1-5", 0.840, 0.853, 0.905),
];

fn table(folder: &str, file: &str) -> Table {
    Table::read(real_data::path(&format!("{folder}/{file}.csv"))).unwrap()
}

fn ratings(folder: &str, scale: &str) -> Ratings {
    let (scale, columns) = (scale.parse().unwrap(), RatingColumns::default());
    read_ratings(&table(folder, "ratings"), &scale, &columns).unwrap()
}

fn gold<'a>(folder: &str, ratings: &'a Ratings) -> Gold<'a> {
    read_gold(&table(folder, "gold"), ratings, &RatingColumns::default()).unwrap()
}

/// Spearman between the raters' scores and their kappas on 20 or more gold items.
fn ranking_quality(consensus: &Consensus, gold: &Gold) -> f64 {
    let (scores, kappas): (Vec<f64>, Vec<f64>) = (consensus.raters().iter())
        .zip(gold.check_raters().unwrap())
        .filter(|(_, known)| known.items() >= 20)
        .filter_map(|(standing, known)| Some((standing.score, known.kappa()?)))
        .unzip();
    Correlation::spearman(&scores, &kappas).unwrap().r()
}

/// The share of wrong labels and the mean uncertainty: of all gold items, of the surest fifth and of
/// the least sure fifth.
fn errors_by_doubt(consensus: &Consensus, gold: &Gold) -> [(f64, f64); 3] {
    let judge = |(item, answer): (ItemId, Label)| {
        let verdict = consensus.items()[item.index()];
        (
            verdict.label.map(Label::Category) != Some(answer),
            verdict.uncertainty,
        )
    };
    let mut items: Vec<(bool, f64)> = gold.answers().map(judge).collect();
    items.sort_by(|a, b| a.1.total_cmp(&b.1));
    let fifth = items.len() / 5;
    [&items[..], &items[..fifth], &items[items.len() - fifth..]].map(|part| {
        let wrong = part.iter().filter(|item| item.0).count() as f64;
        let doubt: f64 = part.iter().map(|item| item.1).sum();
        (wrong / part.len() as f64, doubt / part.len() as f64)
    })
}

#[test]
#[ignore = "needs the real data"]
fn the_default_beats_dawid_skene_and_ranks_raters_as_gold_does() {
    for (folder, scale, crowd_kit, consensus_floor, ranking_floor) in SETS {
        let ratings = ratings(folder, scale);
        let gold = gold(folder, &ratings);
        let quality = |labels: &[_]| {
            let score = gold.check_labels(labels).unwrap();
            match ratings.scale().is_ordered() {
                true => score.kappa().unwrap(),
                false => score.accuracy().unwrap(),
            }
        };
        let [mean, paper, default] = [Method::Mean, Method::Paper, Method::Default]
            .map(|method| Consensus::new(&ratings, method).unwrap());
        let dawid_skene = quality(&DawidSkene::new(&ratings).unwrap().labels());
        let (reached, ranking) = (quality(&default.labels()), ranking_quality(&default, &gold));
        let [all, surest, least_sure] = errors_by_doubt(&default, &gold);
        println!(
            "{folder}: default {reached:.4}, Dawid-Skene {dawid_skene:.4}, mean {:.4}, paper {:.4}; \
             ranking {ranking:.4}, WorkerRank {:.4}; \
             labels wrong {:.3}, expected {:.3}; wrong in the surest fifth {:.3}, the least sure {:.3}",
            quality(&mean.labels()),
            quality(&paper.labels()),
            ranking_quality(&paper, &gold),
            all.0,
            all.1,
            surest.0,
            least_sure.0,
        );
        assert!(surest.0 < least_sure.0, "{folder}");
        assert!((dawid_skene - crowd_kit).abs() < 0.01, "{folder}");
        assert!(
            reached > crowd_kit && reached >= consensus_floor,
            "{folder}"
        );
        assert!(ranking >= ranking_floor, "{folder}");
    }
}

/// Adds raters who give the same random labels to a share of the items. Returns the new consensus,
/// and the share of all raters that rank below the best of the newcomers.
fn invade(ratings: &Ratings, raters: usize, share: f64, seed: u64) -> (Consensus, f64) {
    let mut random = Pcg64::seed_from_u64(seed);
    let (grades, mut builder) = (
        ratings.scale().names(),
        RatingsBuilder::new(ratings.scale()),
    );
    for (item, row) in ratings
        .items()
        .names()
        .zip(ratings.by_item().unwrap().iter())
    {
        for (rater, label) in row.iter() {
            let rater = ratings.raters().name(rater).unwrap();
            builder.push(&item, &rater, &grades[label.index()]).unwrap();
        }
    }
    let mut items: Vec<_> = ratings.items().names().collect();
    items.shuffle(&mut random);
    for item in &items[..(share * items.len() as f64) as usize] {
        let label = &grades[random.random_range(..grades.len())];
        (0..raters).for_each(|n| builder.push(item, &format!("added {n}"), label).unwrap());
    }
    let invaded = builder.build().unwrap();
    let consensus = Consensus::new(&invaded, Method::Default).unwrap();
    let is_added = |&rater: &_| invaded.raters().name(rater).unwrap().starts_with("added");
    let ranking = consensus.ranking();
    let best = ranking.iter().position(is_added).unwrap();
    (consensus, 1.0 - best as f64 / ranking.len() as f64)
}

fn colluders(consensus: &Consensus) -> usize {
    let suspicions = consensus.raters().iter().map(|rater| rater.suspicion);
    (suspicions.filter(|found| matches!(found, Some(Suspicion::Colluder { .. })))).count()
}

#[test]
#[ignore = "needs the real data"]
fn random_raters_and_colluders_rank_low() {
    let sets = SETS.map(|set| (set.0, set.1));
    for (folder, scale) in sets.into_iter().chain([("crowd/accents", "1-7")]) {
        let ratings = ratings(folder, scale);
        let clean = Consensus::new(&ratings, Method::Default).unwrap();
        let (mut random, mut bloc, mut named, mut kept) = (0.0_f64, 0.0_f64, Vec::new(), 1.0_f64);
        for seed in 0..10 {
            random = random.max(invade(&ratings, 1, 1.0, seed).1);
            let (consensus, place) = invade(&ratings, 10, 0.2, seed);
            let same =
                (consensus.items().iter().zip(clean.items())).filter(|(a, b)| a.label == b.label);
            kept = kept.min(same.count() as f64 / clean.items().len() as f64);
            bloc = bloc.max(place);
            named.push(colluders(&consensus));
        }
        println!(
            "{folder}, worst of 10: random rater in the bottom {:.1}%, colluders in the bottom {:.1}%, \
             {:.1}% of labels unchanged; named as colluders {named:?}, and {} before",
            100.0 * random,
            100.0 * bloc,
            100.0 * kept,
            colluders(&clean),
        );
        assert!(random <= 0.2 && bloc <= 0.5, "{folder}");
        assert!(named == [10; 10] && colluders(&clean) == 0, "{folder}");
    }
}

#[test]
#[ignore = "needs the real data"]
fn a_panel_of_experts_is_trusted_and_outlasts_colluders() {
    for folder in ["marked", "recognised"] {
        let ratings = ratings(folder, "1-4");
        let consensus = Consensus::new(&ratings, Method::Default).unwrap();
        let scores: Vec<f64> = consensus
            .items()
            .iter()
            .flat_map(|item| item.score)
            .collect();
        let r = Correlation::pearson(&scores, &ratings.item_means().unwrap()).unwrap();
        let weights: Vec<f64> = consensus
            .raters()
            .iter()
            .map(|rater| rater.weight)
            .collect();
        println!(
            "{folder}: weights {weights:.2?}, r with the mean {:.3}",
            r.r()
        );
        assert!(
            consensus
                .raters()
                .iter()
                .all(|rater| rater.suspicion.is_none())
        );
        assert!(r.r() > 0.95);

        let (invaded, place) = invade(&ratings, 10, 0.2, 0);
        assert_eq!(colluders(&invaded), 10);
        assert!(place < 10.5 / invaded.raters().len() as f64);
    }
}

#[test]
#[ignore = "needs the real data"]
fn the_listeners_whom_the_organisers_rejected_rank_low() {
    let ratings = ratings("crowd/vcc2020", "1-5");
    let ranking = Consensus::new(&ratings, Method::Default).unwrap().ranking();
    let workers = table("crowd/vcc2020", "workers");
    let mut rows = workers.rows(&["worker", "state"]).unwrap();
    let (worker, state) = (
        rows.column("worker").unwrap(),
        rows.column("state").unwrap(),
    );
    let mut places = Vec::new();
    while let Some(row) = rows.next_row().unwrap() {
        if row.text(state) == "Invalid" {
            let id = ratings.raters().find(row.text(worker)).unwrap();
            places.push(ranking.iter().position(|&rater| rater == id).unwrap() + 1);
        }
    }
    places.sort_unstable();
    println!("rejected listeners rank {places:?} of {}", ranking.len());
    assert!(places[places.len() / 2] > ranking.len() / 2);
}

/// No gold here, so one half of the raters is the measure of the other.
#[test]
#[ignore = "needs the real data"]
fn half_of_the_accent_raters_foresee_the_other_half() {
    let ratings = ratings("crowd/accents", "1-7");
    assert_eq!(ratings.raters().len(), 1141);
    let halves = [0, 1].map(|half| ratings.filter(|_, rater| rater.index() % 2 == half));
    assert_eq!(halves[0].items(), halves[1].items());
    let others = halves[1].item_means().unwrap();
    let [mean, default] = [Method::Mean, Method::Default].map(|method| {
        let consensus = Consensus::new(&halves[0], method).unwrap();
        let scores: Vec<f64> = consensus
            .items()
            .iter()
            .flat_map(|item| item.score)
            .collect();
        Correlation::pearson(&scores, &others).unwrap().r()
    });
    println!("crowd/accents, r with the other half's mean: default {default:.3}, mean {mean:.3}");
    assert!(default > mean - 0.01);
}

#[test]
#[ignore = "needs the real data"]
fn repeated_rows_count_once() {
    let (scale, columns) = ("1-3".parse().unwrap(), RatingColumns::default());
    let table = table("crowd/trec3", "ratings_with_repeats");
    let repeated = read_ratings(&table, &scale, &columns).unwrap();
    assert_eq!(repeated.len(), ratings("crowd/trec3", "1-3").len());
    let labels = Consensus::new(&repeated, Method::Default).unwrap().labels();
    let score = gold("crowd/trec3", &repeated)
        .check_labels(&labels)
        .unwrap();
    println!(
        "crowd/trec3 with its repeats: {:.4}",
        score.kappa().unwrap()
    );
    assert!(score.kappa() > Some(SETS[1].2));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_thousand_raters_who_all_rate_a_thousand_items_are_ranked() {
    let mut random = Pcg64::seed_from_u64(1);
    let skills: Vec<f64> = (0..1000).map(|rater| f64::from(rater) / 1000.0).collect();
    let mut answer = |truth: u8, skill: f64| match random.random_bool(skill) {
        true => Some(truth),
        false => Some(random.random_range(1..=4)),
    };
    let rows: Vec<Vec<_>> = ((1..=4).cycle().take(1000))
        .map(|truth| skills.iter().map(|&skill| answer(truth, skill)).collect())
        .collect();
    let ratings = Ratings::from_matrix(&"1-4".parse().unwrap(), &rows).unwrap();
    for method in [Method::Paper, Method::Default] {
        let started = std::time::Instant::now();
        let consensus = Consensus::new(&ratings, method).unwrap();
        let scores: Vec<f64> = consensus.raters().iter().map(|rater| rater.score).collect();
        let rho = Correlation::spearman(&scores, &skills).unwrap().r();
        println!(
            "1,000 × 1,000, {method}: Spearman with skill {rho:.3} in {:.1?}",
            started.elapsed()
        );
        assert!(rho > 0.99);
        assert_eq!(colluders(&consensus), 0);
    }
}
