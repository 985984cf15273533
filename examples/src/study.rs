//! Reads a words file and its ratings into examples, for `train` and `evaluate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use capt_eval::{ConsensusMethod, SimulatedStudy, Split, Study, split_by_speaker};
use clap::Args;
use clap::builder::ArgPredicate;
use gradation_models::{ContextLevel, Example, RatingScale, Word};
use phono_rules::{Comparer, Policy};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::hypotheses::Hypotheses;
use crate::options::{NotationOptions, ScaleOptions};
use crate::posteriors::PosteriorOptions;
use crate::program::note;
use crate::progress::Progress;
use crate::ratings::{RaterOptions, RatingColumns};
use crate::speech::numbers;
use crate::table::{Column, Row, Table, error_at};
use crate::words::{WordRows, context_columns};

/// Names in the `split` column for rows that are neither fitted nor tested on.
const LEFT_OUT: [&str; 10] = [
    "dev",
    "development",
    "val",
    "valid",
    "validation",
    "eval",
    "holdout",
    "heldout",
    "unused",
    "none",
];

/// The files of a study, and how to read them. Add it with `#[command(flatten)]`.
#[derive(Debug, Clone, Args)]
pub struct StudyOptions {
    /// A table with the columns `item`, `canonical` and `heard`, and optionally `speaker`,
    /// `utterance`, `word`, `split`, `phone_scores`, `phone_times`, `phone_ratings` and
    /// `utterance_rating`. Without RATINGS.csv, it also has a column for each of --raters
    #[arg(value_name = "WORDS.csv", group = "table")]
    pub words: Option<PathBuf>,
    /// A table with the columns `item`, `worker` and `label`
    #[arg(value_name = "RATINGS.csv")]
    pub ratings: Option<PathBuf>,
    /// `--wide`, `--raters` and `--distinct-raters`.
    #[command(flatten)]
    pub layout: RaterOptions,
    /// How ratings become a word's score: mean, paper (WorkerRank's top raters) or default (raters
    /// weighted by reliability). Raters are judged on the training words only
    #[arg(long, value_name = "METHOD", default_value_t)]
    pub consensus: ConsensusMethod,
    /// A recogniser's best few for each word, with the columns `item`, `heard` and `probability`
    #[arg(
        long,
        value_name = "H.csv",
        requires = "words",
        conflicts_with = "posteriors"
    )]
    pub hypotheses: Option<PathBuf>,
    /// `--posteriors` and `--frame-ms`.
    #[command(flatten)]
    pub posteriors: PosteriorOptions,
    /// What a prediction may draw on: word, utterance or speaker. With --posteriors the default is utterance
    #[arg(
        long,
        value_name = "LEVEL",
        default_value_t,
        default_value_if("posteriors", ArgPredicate::IsPresent, "utterance")
    )]
    pub context: ContextLevel,
    /// `--scale` and `--best`.
    #[command(flatten)]
    pub scale: ScaleOptions,
    /// `--notation` and `--heard-notation`.
    #[command(flatten)]
    pub notations: NotationOptions,
    /// Which differences are errors: default, careful (a dropped -ed or -s counts), strict, or
    /// non-rhotic, cot-caught or non-rhotic-cot-caught, each also with careful- before it [default:
    /// default, or that of a model to adapt]
    #[arg(long)]
    pub policy: Option<Policy>,
}

/// What a program needs of a study. The default suits training: the rows whose `split` is `train`,
/// or all where there is no such column.
#[derive(Debug, Clone, Copy, Default)]
pub struct Needs<'a> {
    /// Test words too. Without a `split` column, half of the speakers are held out.
    pub test: bool,
    /// Whether a speaker may have both training and test words.
    pub shared_speakers: bool,
    /// A speaker for every word.
    pub speakers: bool,
    /// A column to read into [`Loaded::groups`].
    pub group: Option<&'a str>,
}

/// A study, and where it came from.
#[derive(Debug)]
pub struct Loaded {
    /// The examples.
    pub study: Study,
    /// The files' names, or what was simulated.
    pub source: String,
    /// Whether no files were given.
    pub is_simulated: bool,
    /// Each word's cell in the column [`Needs::group`], by the study's indices.
    pub groups: Vec<String>,
}

impl StudyOptions {
    /// A comparer with the policy that was named, or else the default one.
    pub fn comparer(&self) -> Comparer {
        Comparer::new(self.policy.unwrap_or_default())
    }

    /// The files that are read, which no output may overwrite.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let named = [&self.words, &self.ratings, &self.hypotheses]
            .into_iter()
            .flatten();
        named.cloned().chain(self.posteriors.vocabulary())
    }

    /// Reads the files or, without any, simulates the paper's study.
    pub fn load(&self, needs: Needs) -> Result<Loaded> {
        match &self.words {
            Some(words) => self.read(words, self.ratings.as_ref().unwrap_or(words), needs),
            None if self.posteriors.posteriors.is_some() => {
                bail!("--posteriors needs a WORDS.csv with the prompts")
            }
            None => self.simulate(needs),
        }
    }

    fn simulate(&self, needs: Needs) -> Result<Loaded> {
        if self.scale.rating_scale()? != RatingScale::GRADES {
            bail!("--scale and --best describe a RATINGS.csv, and none was given");
        }
        let simulated = SimulatedStudy::new(0)?;
        let words = simulated.words.iter();
        let groups = match needs.group {
            None => Vec::new(),
            Some("speaker") => words.map(|word| word.speaker.clone()).collect(),
            Some("word") => words.map(|word| word.spelling.clone()).collect(),
            Some(other) => {
                bail!("the simulated study has `speaker` and `word` to group by, not `{other}`")
            }
        };
        Ok(Loaded {
            study: simulated.study(self.consensus)?,
            source:
                "A simulated study of made-up words, whose figures say nothing about real speech"
                    .to_owned(),
            is_simulated: true,
            groups,
        })
    }

    fn read(&self, words_path: &Path, ratings_path: &Path, needs: Needs) -> Result<Loaded> {
        let scale = self.scale.rating_scale()?;
        let table = Table::read(words_path)?;
        let columns = RatingColumns {
            other: needs.group.map(str::to_owned),
            ..RatingColumns::default()
        };
        // A sheet's ratings are read first, so that a row of totals is not taken for a bad word.
        let is_one_sheet = words_path == ratings_path;
        let own_ratings = if is_one_sheet {
            WordRows::of(
                &table,
                self.notations,
                &["item"],
                self.posteriors.posteriors.is_some(),
            )?;
            let mut layout = self.layout.clone();
            layout.wide |= table.rows(&["item", "worker", "label"]).is_err();
            Some(layout.read(&table, &self.scale.scale, &columns, None)?)
        } else {
            None
        };
        let Sheet {
            items,
            words,
            groups,
            finer,
        } = self.read_words(&table, needs, scale)?;
        drop(table);
        let (words_name, ratings_name) = (words_path.display(), ratings_path.display());
        let mut lines = FxHashMap::with_capacity_and_hasher(items.len(), FxBuildHasher);
        for (item, line) in &items {
            if let Some(first) = lines.insert(&**item, line) {
                bail!(error_at(
                    &words_name,
                    *line,
                    format_args!("the item `{item:.60}` is also on line {first}")
                ));
            }
        }
        let is_known = |item: &str| match lines.contains_key(item) {
            true => Ok(()),
            false => Err(anyhow!(
                "the item `{item:.60}` is not in {words_name}; ids are text, so leading zeros count"
            )),
        };
        let ratings = match own_ratings {
            Some(ratings) => ratings,
            None => {
                let table = Table::read(ratings_path)?;
                (self.layout).read(&table, &self.scale.scale, &columns, Some(&is_known))?
            }
        };
        drop(lines);
        let words = words
            .into_iter()
            .map(|(index, word, split)| (&items[index].0, word, split));

        let progress = Progress::new("judging raters");
        let source = match is_one_sheet {
            true => words_name.to_string(),
            false => format!("{words_name} with {ratings_name}"),
        };
        let mut study =
            Study::with_progress(words, &ratings, scale, self.consensus, |done, total| {
                progress.set(done, total)
            })
            .with_context(|| source.clone())?;
        if !finer.is_empty() {
            for (examples, indices) in [
                (&mut study.train, &study.train_indices),
                (&mut study.test, &study.test_indices),
            ] {
                let add = |(example, &index): (_, &usize)| finer[index].add_to(example);
                *examples = std::mem::take(examples)
                    .into_iter()
                    .zip(indices)
                    .map(add)
                    .collect::<Result<_, _>>()?;
            }
        }
        if study.unrated > 0 {
            note(format_args!(
                "{} word(s) have no rating in {ratings_name}, and are left out",
                study.unrated
            ));
        }
        if needs.test && study.test.is_empty() {
            bail!(
                "{source}: no rated word has `test` in the column `split`; remove that column to split by speaker"
            );
        }
        Ok(Loaded {
            study,
            source,
            is_simulated: false,
            groups,
        })
    }

    fn read_words(&self, table: &Table, needs: Needs, scale: RatingScale) -> Result<Sheet> {
        let speaker: &[&str] = if needs.speakers { &["speaker"] } else { &[] };
        let required = [
            &["item"],
            context_columns(self.context),
            speaker,
            needs.group.as_slice(),
        ]
        .concat();
        let recordings = self.posteriors.folder(self.notations)?;
        let mut rows = WordRows::of(table, self.notations, &required, recordings.is_some())?;
        let finer_columns = [
            rows.optional("phone_ratings")?,
            rows.optional("utterance_rating")?,
        ];
        let split_column = rows.optional("split")?;
        let group_column = needs
            .group
            .map(|name| rows.optional(name))
            .transpose()?
            .flatten();
        let splits_by_speaker = needs.test && split_column.is_none();
        let mut hypotheses = Hypotheses::open(self.hypotheses.as_deref(), self.notations)?;
        // A row that is left out is still part of its utterance's prompt.
        let mut prompts = Vec::new();

        let mut sheet = Sheet::default();
        let mut speakers: FxHashMap<String, (Split, usize)> = FxHashMap::default();
        let (progress, lines) = (Progress::new("reading words"), table.line_count());
        while let Some(found) = rows.next_word()? {
            let (row, item) = (found.row, &*found.item);
            progress.set(row.line(), lines);
            sheet.items.push((item.into(), row.line()));
            let word = found.with_hypotheses(hypotheses.as_mut())?;
            prompts.extend(recordings.as_ref().map(|_| word.clone()));
            let split =
                split_column.map_or(Ok(Some(Split::Train)), |column| read_split(&row, column))?;
            let Some(split) = split else { continue };
            match word.speaker() {
                None if splits_by_speaker => bail!(row.error(
                    "the word has no `speaker`; test words are held out by speaker, unless a column `split` \
                     says `train` or `test`"
                )),
                None if needs.speakers => bail!(row.error("column `speaker`: the cell is empty")),
                Some(name) if needs.test && !needs.shared_speakers => {
                    check_one_split(&mut speakers, name, split, row.line(), table)?;
                }
                _ => {}
            }
            sheet
                .groups
                .extend(group_column.map(|column| row.name(column).into_owned()));
            if finer_columns != [None; 2] {
                sheet
                    .finer
                    .push(FinerRatings::read(&row, finer_columns, &word, scale)?);
            }
            sheet.words.push((sheet.items.len() - 1, word, split));
        }
        hypotheses.map(Hypotheses::finish).transpose()?;
        if let Some(recordings) = recordings {
            let used = sheet
                .words
                .iter()
                .filter(|entry| needs.test || entry.2 == Split::Train);
            let used = FxHashSet::from_iter(used.map(|entry| entry.1.utterance()));
            let (rows, prompts): (Vec<usize>, _) = prompts
                .into_iter()
                .enumerate()
                .filter(|own| used.contains(&own.1.utterance()))
                .unzip();
            let mut heard = FxHashMap::from_iter(
                rows.into_iter()
                    .zip(recordings.attach(prompts, &self.comparer())?),
            );
            for (row, word, _) in &mut sheet.words {
                if let Some(heard) = heard.remove(row) {
                    *word = heard;
                }
            }
        }

        if sheet.items.is_empty() {
            bail!("{} has no rows below its header", table.name());
        }
        if let left_out @ 1.. = sheet.items.len() - sheet.words.len() {
            note(format_args!(
                "{}: {left_out} row(s) are in neither `train` nor `test`, and are left out",
                table.name()
            ));
        }
        if splits_by_speaker {
            let splits =
                split_by_speaker(sheet.words.iter().map(|entry| &entry.1)).with_context(|| {
                    format!(
                        "{} has no column `split`, so it is split by speaker",
                        table.name()
                    )
                })?;
            sheet
                .words
                .iter_mut()
                .zip(splits)
                .for_each(|(entry, split)| entry.2 = split);
        }
        Ok(sheet)
    }
}

#[derive(Default)]
struct Sheet {
    /// Every item with its line, used or not.
    items: Vec<(Box<str>, usize)>,
    /// Those that are used, each with its index in `items`.
    words: Vec<(usize, Word, Split)>,
    groups: Vec<String>,
    /// For each of `words`, if the table has such columns.
    finer: Vec<FinerRatings>,
}

/// The listeners' scores for a word's phones and for its utterance.
struct FinerRatings {
    phones: Vec<f64>,
    utterance: Option<f64>,
}

impl FinerRatings {
    /// Either cell may be empty.
    fn read(
        row: &Row,
        columns: [Option<Column>; 2],
        word: &Word,
        scale: RatingScale,
    ) -> Result<Self> {
        let read = |column: Option<Column>, count: usize| {
            let Some(column) = column.filter(|&own| !row.is_missing(own)) else {
                return Ok(Vec::new());
            };
            let scores = numbers(row.text(column)).and_then(|all| match all.len() {
                found if found == count => {
                    all.into_iter().map(|own| Ok(scale.score(own)?)).collect()
                }
                found => bail!("expected {count} rating(s), and there are {found}"),
            });
            scores.map_err(|error| row.error_in(column, error))
        };
        Ok(Self {
            phones: read(columns[0], word.accepted()[0].len())?,
            utterance: read(columns[1], 1)?.pop(),
        })
    }

    fn add_to(&self, mut example: Example) -> Result<Example, gradation_models::Error> {
        if !self.phones.is_empty() {
            example = example.with_phone_scores(self.phones.iter().copied())?;
        }
        match self.utterance {
            Some(score) => example.with_utterance_score(score),
            None => Ok(example),
        }
    }
}

/// `None` for a row that is left out. A slip of the pen must not drop a row, so it is refused.
fn read_split(row: &Row, column: Column) -> Result<Option<Split>> {
    let name = row.id(column)?;
    let is_among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    if is_among(&["train", "training"]) {
        Ok(Some(Split::Train))
    } else if is_among(&["test", "testing"]) {
        Ok(Some(Split::Test))
    } else if is_among(&LEFT_OUT) {
        Ok(None)
    } else {
        Err(row.error_in(
            column,
            format_args!("`{name:.60}` is not `train`, `test`, or `unused` for a row to leave out"),
        ))
    }
}

fn check_one_split(
    seen: &mut FxHashMap<String, (Split, usize)>,
    speaker: &str,
    split: Split,
    line: usize,
    table: &Table,
) -> Result<()> {
    match seen.get(speaker) {
        Some(&(first, first_line)) if first != split => {
            let cause = format!(
                "the speaker `{speaker:.60}` has both training and test words (see line {first_line}), which \
                 flatters the predictors; remove the column `split` to split by speaker, or pass --shared-speakers"
            );
            bail!(error_at(table.name(), line, cause))
        }
        Some(_) => {}
        None => {
            seen.insert(speaker.to_owned(), (split, line));
        }
    }
    Ok(())
}
