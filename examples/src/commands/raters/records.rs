//! A record for each rater and item, and the JSON and CSV that hold them.

use std::borrow::Cow;

use anyhow::Result;
use kappa_agreement::{Category, ItemId, RaterId, Scale};
use serde::{Serialize, Serializer};
use workerrank::{Group, Method, Need, Suspicion};

use super::agreement::Coefficients;
use super::findings::Findings;
use crate::output::csv_text;

#[derive(Serialize)]
pub struct Worker<'a> {
    pub worker: Cow<'a, str>,
    pub score: f64,
    pub standard_error: Option<f64>,
    pub weight: f64,
    pub suspicion: Option<&'static str>,
    pub bloc: Option<u32>,
    pub ratings: usize,
    pub overlap: usize,
    pub bias: Option<f64>,
    pub repetition: Option<f64>,
    pub group: usize,
    pub gold_items: usize,
    pub gold_accuracy: Option<f64>,
    pub gold_kappa: Option<f64>,
}

#[derive(Serialize)]
pub struct Item<'a> {
    pub item: Cow<'a, str>,
    pub score: Option<f64>,
    pub label: Option<Label<'a>>,
    pub uncertainty: f64,
    pub ratings: usize,
    pub need: Option<Need>,
}

/// A label is a number in JSON where its name is one.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Label<'a> {
    Number(serde_json::Number),
    Name(Cow<'a, str>),
}

fn label(scale: &Scale, category: Category) -> Option<Label<'_>> {
    let name = scale.name(category)?;
    Some(name.parse().map_or(Label::Name(name.into()), Label::Number))
}

impl Findings<'_> {
    /// Blocs and groups are counted from 1.
    pub fn worker(&self, id: RaterId) -> Worker<'_> {
        let standing = self.consensus.raters()[id.index()];
        let profile = self.diagnostics.raters()[id.index()];
        let gold = self.gold.as_ref().map(|gold| gold.raters[id.index()]);
        Worker {
            worker: self.ratings.raters().name(id).unwrap_or_default(),
            score: standing.score,
            standard_error: standing.standard_error,
            weight: standing.weight,
            suspicion: standing.suspicion.map(Suspicion::name),
            bloc: match standing.suspicion {
                Some(Suspicion::Colluder { bloc }) => Some(bloc + 1),
                _ => None,
            },
            ratings: profile.ratings,
            overlap: profile.overlap,
            bias: profile.bias,
            repetition: profile.repetition,
            group: profile.group + 1,
            gold_items: gold.map_or(0, |gold| gold.items()),
            gold_accuracy: gold.and_then(|gold| gold.accuracy()),
            gold_kappa: gold.and_then(|gold| gold.kappa()),
        }
    }

    /// Best first.
    pub fn workers(&self) -> impl Iterator<Item = Worker<'_>> {
        self.ranking.iter().map(|&id| self.worker(id))
    }

    pub fn item(&self, id: ItemId) -> Item<'_> {
        let verdict = self.consensus.items()[id.index()];
        Item {
            item: self.ratings.items().name(id).unwrap_or_default(),
            score: verdict.score,
            label: (verdict.label).and_then(|category| label(self.ratings.scale(), category)),
            uncertainty: verdict.uncertainty,
            ratings: self.consensus.weights(id).len(),
            need: verdict.need,
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.ratings.items().iter().map(|id| self.item(id))
    }
}

/// The first lines of the two CSV files.
pub const ITEMS_HEADER: &str = "item,score,label,uncertainty,ratings,need";
pub const WORKERS_HEADER: &str = "worker,score,standard_error,weight,suspicion,bloc,ratings,overlap,bias,\
    repetition,group,gold_items,gold_accuracy,gold_kappa";

pub fn items_csv(findings: &Findings) -> Result<Vec<u8>> {
    to_csv(findings.items().map(|mut item| {
        keep_as_text(&mut item.item);
        if let Some(Label::Name(name)) = &mut item.label {
            keep_as_text(name);
        }
        item
    }))
}

pub fn workers_csv(findings: &Findings) -> Result<Vec<u8>> {
    to_csv(findings.workers().map(|mut worker| {
        keep_as_text(&mut worker.worker);
        worker
    }))
}

fn keep_as_text(cell: &mut Cow<str>) {
    if let Cow::Owned(text) = csv_text(cell) {
        *cell = text.into();
    }
}

fn to_csv(mut records: impl Iterator<Item = impl Serialize>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.try_for_each(|record| writer.serialize(record))?;
    Ok(writer.into_inner()?)
}

#[derive(Serialize)]
pub struct Json<'a> {
    source: &'a str,
    method: Method,
    scale: String,
    ratings: usize,
    repeated_rows: usize,
    conflicting_repeats: usize,
    agreement: &'a Coefficients,
    agreement_without_suspects: &'a Coefficients,
    distribution: Vec<Grade<'a>>,
    groups: &'a [Group],
    gold: Option<GoldCheck>,
    raters_told_apart: bool,
    #[serde(serialize_with = "each_worker")]
    workers: &'a Findings<'a>,
    #[serde(serialize_with = "each_item")]
    items: &'a Findings<'a>,
}

#[derive(Serialize)]
struct Grade<'a> {
    label: Option<Label<'a>>,
    ratings: u64,
    without_suspects: u64,
    kappa: Option<f64>,
}

#[derive(Serialize)]
struct GoldCheck {
    items: usize,
    accuracy: Option<f64>,
    kappa: Option<f64>,
}

fn each_worker<S: Serializer>(findings: &&Findings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.workers())
}

fn each_item<S: Serializer>(findings: &&Findings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.items())
}

impl<'a> Json<'a> {
    pub fn new(findings: &'a Findings<'a>) -> Self {
        let (ratings, diagnostics) = (findings.ratings, &findings.diagnostics);
        let grade = |category: Category| Grade {
            label: label(ratings.scale(), category),
            ratings: diagnostics.before().distribution[category.index()],
            without_suspects: diagnostics.after().distribution[category.index()],
            kappa: findings.category_kappa(category),
        };
        Self {
            source: &findings.source,
            method: findings.consensus.method(),
            scale: ratings.scale().to_string(),
            ratings: ratings.len(),
            repeated_rows: ratings.repeats().rows,
            conflicting_repeats: ratings.repeats().conflicts.len(),
            agreement: &findings.before,
            agreement_without_suspects: &findings.after,
            distribution: ratings.scale().categories().map(grade).collect(),
            groups: diagnostics.groups(),
            gold: findings.gold.as_ref().map(|gold| GoldCheck {
                items: gold.unaided.items(),
                accuracy: gold.unaided.accuracy(),
                kappa: gold.unaided.kappa(),
            }),
            raters_told_apart: findings.consensus.tells_raters_apart(),
            workers: findings,
            items: findings,
        }
    }
}
