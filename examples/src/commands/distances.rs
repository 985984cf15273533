//! The `distances` program: how far apart phones sound.

mod report;
pub mod segments;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};
use perceptual_distance::DistanceTable;
use perceptual_distance::audio::{AuditoryParams, Method};
use phono_rules::Phone;
use serde::Serialize;

use crate::options::NotationOptions;
use crate::output::{TextTable, decimal, write_json};
use crate::{program, save};
use segments::Segments;

/// The neighbours that are listed for each phone.
const NEIGHBOURS: usize = 3;

/// A phone with fewer segments than this is pointed out.
const FEW_SEGMENTS: u64 = 10;

/// Shows how far apart phones sound, in your recordings or in the built-in American English table
#[derive(Debug, Parser)]
#[command(name = "distances")]
pub struct Args {
    /// A table with the columns file, start_s, end_s, phone and, for several voices, speaker. Each
    /// file is a WAV file, relative to the table
    #[arg(value_name = "SEGMENTS.csv")]
    segments: Option<PathBuf>,
    /// How to measure the segments
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    method: MethodName,
    /// The share of the default method's distance that comes from articulatory features and not from
    /// the audio, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "SHARE", requires = "segments")]
    articulatory_weight: Option<f64>,
    #[command(flatten)]
    notation: NotationOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a page with a heat map and dendrograms
    #[arg(long, value_name = "R.html")]
    report: Option<PathBuf>,
    /// Store the table, for a Rust program to load as a `DistanceTable`
    #[arg(long, value_name = "T.json")]
    out: Option<PathBuf>,
    /// Write the matrix and the costs of deletion and insertion for a spreadsheet
    #[arg(long, value_name = "T.csv")]
    csv: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum MethodName {
    /// Jia et al.: LPC spectra for vowels and 17 features for consonants
    Paper,
    /// What is audible through noise, with articulatory features
    #[default]
    Default,
}

impl Args {
    fn method(&self) -> Result<Method> {
        Ok(match (self.method, self.articulatory_weight) {
            (MethodName::Default, None) => Method::default(),
            (MethodName::Default, Some(articulatory_weight)) => Method::Auditory(AuditoryParams {
                articulatory_weight,
            }),
            (MethodName::Paper, _) if self.segments.is_none() => bail!(
                "--method paper needs a SEGMENTS.csv: the built-in table is measured by the default method"
            ),
            (MethodName::Paper, None) => Method::paper(),
            (MethodName::Paper, Some(_)) => {
                bail!("the paper's method has no --articulatory-weight")
            }
        })
    }
}

/// A table and where it came from.
struct Outcome {
    table: DistanceTable,
    source: String,
    /// The number of segments of each phone, where they were measured in this run.
    counts: Option<Vec<u64>>,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let method = args.method()?;
    let read = |path| Segments::read(path, args.notation.heard());
    let segments = args.segments.as_deref().map(read).transpose()?;
    let stored = serde_json::to_string(&DistanceTable::american_english())?;
    let outputs = [
        (&args.report, save::PAGE),
        (&args.out, &stored),
        (&args.csv, save::DISTANCES_CSV),
    ];
    let audio = segments.iter().flat_map(Segments::files);
    save::check_outputs(&outputs, args.segments.iter().chain(audio))?;
    let outcome = match &segments {
        Some(segments) => measure(segments, method)?,
        None => Outcome {
            table: DistanceTable::american_english(),
            source: "The built-in table of American English, from CMU ARCTIC and LJ Speech."
                .to_owned(),
            counts: None,
        },
    };

    if let Some(path) = &args.report {
        report::page(&outcome)?.save(path)?;
    }
    if let Some(path) = &args.out {
        save::write_file(path, serde_json::to_vec(&outcome.table)?)?;
    }
    if let Some(path) = &args.csv {
        save::write_file(path, spreadsheet(&outcome.table).to_csv()?)?;
    }
    if args.json {
        return write_json(out, &Json::new(&outcome, args.method));
    }
    writeln!(out, "{}\n", crate::output::plain(&outcome.source))?;
    for (title, phones) in classes(&outcome.table) {
        writeln!(
            out,
            "{title}: distances × 100\n\n{}",
            matrix(&outcome.table, &phones)
        )?;
    }
    write!(out, "Nearest neighbours\n\n{}", neighbours(&outcome))?;
    Ok(())
}

fn measure(segments: &Segments, method: Method) -> Result<Outcome> {
    let corpus = segments.measure(method)?;
    let table = corpus.table().with_context(|| segments.name().to_owned())?;
    let counts: Vec<u64> = table
        .phones()
        .iter()
        .map(|&phone| corpus.segments_of(phone))
        .collect();
    let rare = table
        .phones()
        .iter()
        .filter(|&&phone| corpus.segments_of(phone) < FEW_SEGMENTS);
    let rare = Vec::from_iter(rare.map(|&phone| name(phone)));
    if !rare.is_empty() {
        program::note(format_args!(
            "fewer than {FEW_SEGMENTS} segments, so rough distances: {}",
            rare.join(" ")
        ));
    }
    let source = format!(
        "{} segments of {} phones in {}, by the {} method.",
        counts.iter().sum::<u64>(),
        counts.len(),
        segments.name(),
        if matches!(method, Method::Paper(_)) {
            "paper's"
        } else {
            "default"
        },
    );
    Ok(Outcome {
        table,
        source,
        counts: Some(counts),
    })
}

/// A phone's ARPAbet name in capitals, or its IPA if it has none.
fn name(phone: Phone) -> String {
    phone
        .arpabet()
        .map_or_else(|| phone.label(), str::to_uppercase)
}

/// The vowels and the consonants, each if there are at least two.
fn classes(table: &DistanceTable) -> Vec<(&'static str, Vec<Phone>)> {
    let (vowels, consonants): (Vec<Phone>, _) =
        table.phones().iter().partition(|phone| phone.is_vowel());
    let mut classes = vec![("Vowels", vowels), ("Consonants", consonants)];
    classes.retain(|(_, phones)| phones.len() > 1);
    classes
}

/// The costs of deleting and of inserting a phone, where the method measures them.
fn gap_costs(table: &DistanceTable, phone: Phone) -> [Option<f64>; 2] {
    [table.deletion(phone), table.insertion(phone)]
        .map(|cost| table.has_gap_costs().then_some(cost))
}

fn matrix(table: &DistanceTable, phones: &[Phone]) -> TextTable {
    let mut text = TextTable::new(
        [String::new()]
            .into_iter()
            .chain(phones.iter().copied().map(name)),
    );
    for &a in phones {
        let cells = phones
            .iter()
            .map(|&b| decimal(table.get(a, b).map(|d| 100.0 * d), 0));
        text.row([name(a)].into_iter().chain(cells));
    }
    text
}

fn neighbours(Outcome { table, counts, .. }: &Outcome) -> TextTable {
    let header = [
        "phone",
        "IPA",
        "nearest",
        "second",
        "third",
        "APD",
        "deletion",
        "insertion",
    ];
    let mut text = TextTable::new(
        header
            .into_iter()
            .chain(counts.as_ref().map(|_| "segments")),
    );
    for (index, &phone) in table.phones().iter().enumerate() {
        let mut row = vec![name(phone), phone.to_string()];
        let nearest = table.neighbours(phone);
        row.extend((0..NEIGHBOURS).map(|rank| {
            nearest.get(rank).map_or(String::new(), |&(other, d)| {
                format!("{:<2} {d:.2}", name(other))
            })
        }));
        row.push(decimal(table.average_distance(phone), 2));
        row.extend(gap_costs(table, phone).map(|cost| decimal(cost, 2)));
        row.extend(counts.as_ref().map(|counts| counts[index].to_string()));
        text.row(row);
    }
    text
}

fn spreadsheet(table: &DistanceTable) -> TextTable {
    let header = ["phone", "deletion", "insertion"].map(String::from);
    let mut text = TextTable::new(
        header
            .into_iter()
            .chain(table.phones().iter().copied().map(name)),
    );
    for (&phone, distances) in table.phones().iter().zip(table.matrix()) {
        let numbers = gap_costs(table, phone).into_iter().chain(distances);
        let cells =
            numbers.map(|number| number.map_or(String::new(), |number| format!("{number:.4}")));
        text.row([name(phone)].into_iter().chain(cells));
    }
    text
}

/// Every list is in the order of `phones`.
#[derive(Serialize)]
struct Json<'a> {
    method: MethodName,
    phones: Vec<String>,
    matrix: Vec<Vec<Option<f64>>>,
    deletion: Vec<Option<f64>>,
    insertion: Vec<Option<f64>>,
    apd: Vec<Option<f64>>,
    neighbours: Vec<Vec<Neighbour>>,
    segments: Option<&'a [u64]>,
}

#[derive(Serialize)]
struct Neighbour {
    phone: String,
    distance: f64,
}

impl<'a> Json<'a> {
    fn new(Outcome { table, counts, .. }: &'a Outcome, method: MethodName) -> Self {
        let phones = || table.phones().iter().copied();
        let nearest = |phone| {
            let nearest = table.neighbours(phone).into_iter().take(NEIGHBOURS);
            nearest
                .map(|(other, distance)| Neighbour {
                    phone: name(other),
                    distance,
                })
                .collect()
        };
        Self {
            method,
            phones: phones().map(name).collect(),
            matrix: table.matrix(),
            deletion: phones().map(|phone| gap_costs(table, phone)[0]).collect(),
            insertion: phones().map(|phone| gap_costs(table, phone)[1]).collect(),
            apd: phones()
                .map(|phone| table.average_distance(phone))
                .collect(),
            neighbours: phones().map(nearest).collect(),
            segments: counts.as_deref(),
        }
    }
}
