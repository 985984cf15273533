//! Simulated crowds of several kinds, with their true grades.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use workerrank::{Category, Gold, ItemId, Ratings, Scale};

/// How a rater answers.
#[derive(Debug, Clone, Copy)]
pub enum Habit {
    /// Perceives the item's place on the scale with this bias and noise, both in grades.
    Grader { bias: f64, noise: f64 },
    /// Knows the answer this often, and guesses otherwise.
    Knower(f64),
    /// Knows the answer this often, and otherwise gives a favourite label.
    Leaner(f64, usize),
    /// Reads the scale upside down.
    Reversed,
    /// Knows the answer this often. Otherwise knows which pair of categories it is in, and picks the
    /// first of the pair so often.
    Confuser(f64, f64),
}

pub const GUESSER: Habit = Habit::Knower(0.0);

#[derive(Debug, Clone)]
pub struct Design {
    pub scale: &'static str,
    /// Each grade is this many times as common as the one before.
    pub skew: f64,
    pub items: usize,
    pub per_item: usize,
    pub raters: usize,
    /// The standard deviation of the error that all of an item's graders share.
    pub illusion: f64,
    /// The habit of a rater, from the rater's place from 0 to 1 and a random number from 0 to 1.
    pub habit: fn(f64, f64) -> Habit,
}

pub const GRADERS: Design = Design {
    scale: "1-5",
    skew: 1.0,
    items: 1500,
    per_item: 5,
    raters: 60,
    illusion: 0.0,
    habit: |place, chance| Habit::Grader {
        bias: 1.6 * (chance - 0.5),
        noise: 0.3 + 1.2 * place,
    },
};

pub fn kinds() -> Vec<(&'static str, Design)> {
    let nominal = Design {
        scale: "nominal:1-4",
        ..GRADERS
    };
    let binary = Design {
        scale: "1-2",
        ..GRADERS
    };
    let with = |design: &Design, habit| Design {
        habit,
        ..design.clone()
    };
    let alike: fn(f64, f64) -> Habit = |_, _| Habit::Grader {
        bias: 0.0,
        noise: 0.8,
    };
    let mixed: fn(f64, f64) -> Habit = |place, _| Habit::Knower(0.15 + 0.75 * place);
    vec![
        ("biased graders", GRADERS),
        ("graders who are alike", with(&GRADERS, alike)),
        (
            "shared errors",
            Design {
                illusion: 0.5,
                ..GRADERS
            },
        ),
        (
            "mostly one grade",
            Design {
                scale: "1-4",
                skew: 0.3,
                per_item: 3,
                ..GRADERS
            },
        ),
        (
            "a small panel",
            Design {
                raters: 4,
                per_item: 4,
                items: 200,
                ..GRADERS
            },
        ),
        (
            "five ratings a rater",
            Design {
                raters: 1500,
                ..GRADERS
            },
        ),
        (
            "eleven grades",
            Design {
                scale: "0-10",
                ..GRADERS
            },
        ),
        (
            "some read the scale upside down",
            with(&GRADERS, |place, chance| match place < 0.2 {
                true => Habit::Reversed,
                false => (GRADERS.habit)(place, chance),
            }),
        ),
        ("grades known or guessed", with(&GRADERS, mixed)),
        ("categories", with(&nominal, mixed)),
        (
            "twenty categories",
            Design {
                scale: "nominal:1-20",
                ..with(&nominal, mixed)
            },
        ),
        (
            "categories that come in pairs",
            with(&nominal, |place, chance| {
                Habit::Confuser(0.1 + 0.6 * place, chance.sqrt())
            }),
        ),
        (
            "most raters guess",
            with(&nominal, |place, _| match place < 0.6 {
                true => GUESSER,
                false => Habit::Knower(0.8),
            }),
        ),
        (
            "a third always say 1",
            with(&nominal, |place, _| match place < 0.33 {
                true => Habit::Leaner(0.0, 0),
                false => Habit::Knower(0.7),
            }),
        ),
        (
            "a few experts",
            Design {
                per_item: 10,
                ..with(&nominal, |place, _| match place < 0.1 {
                    true => Habit::Knower(0.95),
                    false => Habit::Knower(0.25),
                })
            },
        ),
        (
            "yes or no, with leanings",
            with(&binary, |place, chance| {
                Habit::Leaner(0.2 + 0.6 * place, usize::from(chance < 0.3))
            }),
        ),
        (
            "rare categories, with leanings",
            Design {
                scale: "nominal:1-3",
                skew: 0.3,
                ..with(&nominal, |place, chance| {
                    Habit::Leaner(0.3 + 0.6 * place, (3.0 * chance * chance) as usize)
                })
            },
        ),
        (
            "yes or no, with shared errors",
            Design {
                illusion: 0.5,
                per_item: 10,
                ..binary.clone()
            },
        ),
        (
            "a rare yes",
            Design {
                skew: 0.1,
                ..with(&binary, |place, _| Habit::Knower(0.3 + 0.6 * place))
            },
        ),
    ]
}

pub struct Crowd {
    pub scale: Scale,
    /// Item, rater and grade, each counted from 0.
    pub rows: Vec<(usize, usize, usize)>,
    pub truth: Vec<usize>,
    pub random: Pcg64,
}

fn normal(random: &mut Pcg64) -> f64 {
    (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0
}

impl Design {
    pub fn simulate(&self, seed: u64) -> Crowd {
        let (scale, mut random): (Scale, _) =
            (self.scale.parse().unwrap(), Pcg64::seed_from_u64(seed));
        let grades = scale.category_count();
        let habits: Vec<Habit> = (0..self.raters)
            .map(|rater| (self.habit)(rater as f64 / self.raters as f64, random.random()))
            .collect();
        let volumes: Vec<f64> = (habits.iter().map(|_| normal(&mut random).exp())).collect();
        let shares: Vec<f64> = (0..grades as i32).map(|n| self.skew.powi(n)).collect();
        let (mut rows, mut truth) = (Vec::new(), Vec::new());
        for item in 0..self.items {
            let grade = draw(&shares, &mut random);
            let seen = grade as f64 + self.illusion * normal(&mut random);
            let mut free = volumes.clone();
            for _ in 0..self.per_item {
                let rater = draw(&free, &mut random);
                free[rater] = 0.0;
                let label = match habits[rater] {
                    Habit::Grader { bias, noise } => {
                        let place = seen + bias + noise * normal(&mut random);
                        (place.round() as usize).min(grades - 1)
                    }
                    Habit::Knower(skill) | Habit::Leaner(skill, _) if random.random_bool(skill) => {
                        grade
                    }
                    Habit::Knower(_) => random.random_range(..grades),
                    Habit::Leaner(_, favourite) => favourite,
                    Habit::Confuser(skill, _) if random.random_bool(skill) => grade,
                    Habit::Confuser(_, lean) => {
                        grade / 2 * 2 + usize::from(!random.random_bool(lean))
                    }
                    Habit::Reversed => grades - 1 - grade,
                };
                rows.push((item, rater, label));
            }
            truth.push(grade);
        }
        Crowd {
            scale,
            rows,
            truth,
            random,
        }
    }
}

fn draw(weights: &[f64], random: &mut Pcg64) -> usize {
    let mut left = random.random::<f64>() * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or(0)
}

impl Crowd {
    /// Adds raters, with the last ids, who give the same random labels to a share of the items.
    /// Each strays to a label of their own on a share `stray` of those.
    pub fn invade(&mut self, raters: usize, share: f64, stray: f64) {
        let first = self.rows.iter().map(|row| row.1 + 1).max().unwrap();
        let grades = self.scale.category_count();
        for item in 0..self.truth.len() {
            if self.random.random_bool(share) {
                let agreed = self.random.random_range(..grades);
                for rater in first..first + raters {
                    let own = self.random.random_range(..grades);
                    let strays = self.random.random_bool(stray);
                    self.rows
                        .push((item, rater, if strays { own } else { agreed }));
                }
            }
        }
    }

    pub fn ratings(&self) -> Ratings {
        let (items, raters, labels): (Vec<_>, Vec<_>, Vec<_>) = (self.rows.iter())
            .map(|&(item, rater, grade)| (item, rater, self.scale.values()[grade]))
            .collect();
        Ratings::from_values(&self.scale, &items, &raters, &labels).unwrap()
    }

    pub fn answers(&self) -> Vec<Category> {
        let category = |&grade: &usize| self.scale.category_at(grade).unwrap();
        self.truth.iter().map(category).collect()
    }

    pub fn gold<'a>(&self, ratings: &'a Ratings) -> Gold<'a> {
        let mut gold = Gold::new(ratings);
        for (answer, item) in self.answers().into_iter().zip(0..) {
            let answer = workerrank::Label::Category(answer);
            gold.insert(ItemId::new(item), answer).unwrap();
        }
        gold
    }
}
