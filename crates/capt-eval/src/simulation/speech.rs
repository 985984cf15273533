//! Made-up words, and learners who mispronounce them.

use std::collections::BTreeSet;

use phono_rules::Phoneme::{self, *};
use phono_rules::Pronunciation;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::{SimulatedWord, normal};
use crate::Split;

/// The paper's learners each read 86 prompts with 436 different words.
const VOCABULARY: usize = 436;
const PROMPTS: usize = 86;
/// Its 156,709 ratings from about 500 tasks come to about this many words a speaker.
const WORDS_READ: usize = 624;

const ONSETS: &[Phoneme] = &[
    P, B, T, D, K, G, F, V, Th, Dh, S, Z, Sh, Hh, Ch, Jh, M, N, L, R, W, Y, T, D, S, R, Dh,
];
const VOWELS: &[Phoneme] = &[
    Aa, Ae, Ah, Ao, Aw, Ax, Ay, Eh, Er, Ey, Ih, Iy, Ow, Oy, Uh, Uw, Ax, Ih, Iy, Ae,
];
const CODAS: &[Phoneme] = &[
    P, T, D, K, G, F, V, Th, S, Z, Ch, Jh, M, N, Ng, L, R, T, D, N, R, Z,
];

/// What a phone becomes (`None` is its deletion) and how often, after Tables 1, 2 and 5 of Jia et al.
const HABITS: &[(Phoneme, Option<Phoneme>, f64)] = &[
    (Er, Some(Ax), 0.407),
    (Er, Some(Eh), 0.066),
    (Aa, Some(Ao), 0.383),
    (Aa, Some(Ax), 0.054),
    (Ax, None, 0.126),
    (Ih, Some(Iy), 0.066),
    (Uh, Some(Uw), 0.233),
    (Eh, Some(Ae), 0.171),
    (Eh, Some(Ih), 0.034),
    (Ae, Some(Aa), 0.137),
    (Ae, Some(Ax), 0.082),
    (Ae, Some(Eh), 0.042),
    (Ey, Some(Eh), 0.085),
    (Ey, Some(Ih), 0.051),
    (R, None, 0.358),
    (R, Some(W), 0.057),
    (Z, Some(S), 0.383),
    (Z, None, 0.029),
    (Th, Some(F), 0.377),
    (Jh, None, 0.130),
    (Jh, Some(Ch), 0.120),
    (V, Some(F), 0.327),
    (V, Some(W), 0.039),
    (D, None, 0.153),
    (D, Some(T), 0.107),
    (Dh, Some(D), 0.236),
    (Dh, None, 0.028),
];
/// How often any phone slips to another of its kind, and a vowel follows a final consonant.
const SLIP_RATE: f64 = 0.02;
const EPENTHESIS_RATE: f64 = 0.04;
const EPENTHESIS_COST: f64 = 0.6;

/// How much each phone's change to each other one, or in the last place to nothing, annoys listeners.
type Costs = [[f64; Phoneme::COUNT + 1]; Phoneme::COUNT];

/// Every speaker's reading of the same prompts. Every second speaker is for training.
pub(super) fn words(speakers: usize, rng: &mut Pcg64Mcg) -> Vec<SimulatedWord> {
    let prompts = prompts(rng);
    let costs: Costs =
        std::array::from_fn(|_| std::array::from_fn(|_| 0.1 + 1.9 * rng.random::<f64>().powi(2)));
    let mut words = Vec::with_capacity(speakers * WORDS_READ);
    for index in 0..speakers {
        let speaker = format!("s{:04}", index + 1);
        let accent = rng.random_range(0.6..1.9);
        for (number, prompt) in (1..).zip(&prompts) {
            let utterance = format!("{speaker}-{number:02}");
            for (place, (spelling, canonical)) in (1..).zip(prompt) {
                let (heard, cost) = say(canonical, accent, &costs, rng);
                // Listeners also hear what no transcription shows.
                let unwritten = 0.2 * (accent - 1.25) + normal(rng) * (0.15 + 0.35 * cost.min(1.0));
                words.push(SimulatedWord {
                    item: format!("{utterance}-{place}"),
                    speaker: speaker.clone(),
                    utterance: utterance.clone(),
                    spelling: spelling.clone(),
                    canonical: canonical.iter().copied().collect(),
                    heard,
                    severity: (1.0 + cost + unwritten).clamp(1.0, 4.0),
                    split: [Split::Train, Split::Test][index % 2],
                });
            }
        }
    }
    words
}

fn prompts(rng: &mut Pcg64Mcg) -> Vec<Vec<(String, Vec<Phoneme>)>> {
    let mut vocabulary = BTreeSet::new();
    while vocabulary.len() < VOCABULARY {
        let mut word = Vec::new();
        for _ in 0..pick(&[1, 1, 2, 2, 3], rng) {
            word.extend([pick(ONSETS, rng), pick(VOWELS, rng)]);
        }
        if rng.random_bool(0.8) {
            word.push(pick(CODAS, rng));
        }
        vocabulary.insert(word);
    }
    let mut text: Vec<Vec<Phoneme>> = vocabulary.into_iter().collect();
    text.shuffle(rng);
    // A few words recur, as function words do.
    while text.len() < WORDS_READ {
        text.push(text[rng.random_range(0..30)].clone());
    }
    text.shuffle(rng);
    let mut prompts = vec![Vec::new(); PROMPTS];
    for (index, word) in text.into_iter().enumerate() {
        let names: Vec<&str> = word.iter().map(|phoneme| phoneme.name()).collect();
        prompts[index % PROMPTS].push((names.join("-"), word));
    }
    prompts
}

/// What a learner says for a word, and the summed cost of the errors.
fn say(word: &[Phoneme], accent: f64, costs: &Costs, rng: &mut Pcg64Mcg) -> (Pronunciation, f64) {
    let (mut heard, mut cost) = (Pronunciation::new(), 0.0);
    for (place, &phoneme) in word.iter().enumerate() {
        let mut luck = rng.random::<f64>() / accent;
        let habit = HABITS
            .iter()
            .filter(|habit| habit.0 == phoneme)
            .find(|habit| {
                luck -= habit.2;
                luck < 0.0
            });
        let said = match habit {
            Some(habit) => habit.1,
            None if luck < SLIP_RATE => {
                Some(pick(if phoneme.is_vowel() { VOWELS } else { ONSETS }, rng))
            }
            None => Some(phoneme),
        };
        if said != Some(phoneme) {
            let prominence = if place == 0 { 1.4 } else { 1.0 };
            cost +=
                prominence * costs[phoneme.index()][said.map_or(Phoneme::COUNT, Phoneme::index)];
        }
        if let Some(said) = said {
            heard.push(said.into());
        }
    }
    if word.last().is_some_and(|last| !last.is_vowel()) && rng.random_bool(EPENTHESIS_RATE * accent)
    {
        heard.push(Ax.into());
        cost += EPENTHESIS_COST;
    }
    (heard, cost)
}

fn pick<T: Copy>(choices: &[T], rng: &mut Pcg64Mcg) -> T {
    choices[rng.random_range(0..choices.len())]
}
