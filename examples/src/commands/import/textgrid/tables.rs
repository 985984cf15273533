//! From tiers of words and phones to the words and segments tables.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use phono_rules::{Lexicon, Notation};

use super::file::Interval;
use super::labels::{self, Label};
use super::{Utterance, folder};
use crate::output::TextTable;
use crate::program::note;

/// A note names at most this many places.
const LISTED: usize = 10;

/// What a corpus of TextGrids holds.
#[derive(Debug)]
pub struct Tables {
    /// A row for each word.
    pub words: TextTable,
    /// A row for each phone that was heard.
    pub segments: TextTable,
    /// The number of speakers.
    pub speakers: usize,
    /// How the phones are written.
    pub notation: Notation,
}

/// What was not imported as it stands, by what the user is told of it.
#[derive(Default)]
struct Notes(BTreeMap<&'static str, Vec<String>>);

impl Notes {
    fn add(&mut self, what: &'static str, utterance: &Utterance, interval: &Interval) {
        let place = format!(
            "{}, line {} (`{:.60}`)",
            utterance.file.display(),
            interval.line,
            interval.label
        );
        self.0.entry(what).or_default().push(place);
    }

    fn print(self) {
        for (what, places) in self.0 {
            let more = if places.len() > LISTED { "; …" } else { "" };
            note(format_args!(
                "{} {what}: {}{more}",
                places.len(),
                places[..places.len().min(LISTED)].join("; ")
            ));
        }
    }
}

type Phone<'a> = (&'a Interval, &'a Label);

impl Tables {
    /// `out` is the folder that the tables will be in.
    pub(super) fn new(
        utterances: &[Utterance],
        notation: Notation,
        lexicon: Option<&Lexicon>,
        out: &Path,
    ) -> Result<Self> {
        let texts = BTreeSet::from_iter(
            utterances
                .iter()
                .flat_map(|own| &own.phones)
                .map(|own| own.label.as_str()),
        );
        let labels = BTreeMap::from_iter(
            texts
                .into_iter()
                .map(|text| (text, Label::read(text, notation))),
        );
        let has_errors = labels.values().any(|own| own.is_error);
        let has_l1 = has_errors
            && utterances
                .iter()
                .all(|own| folder::first_language(&own.speaker).is_some());
        let columns = [
            "item",
            "speaker",
            "utterance",
            "word",
            "canonical",
            "heard",
            "phone_times",
        ];
        let mut tables = Self {
            words: TextTable::new(columns.into_iter().chain(has_l1.then_some("l1"))),
            segments: TextTable::new(["file", "speaker", "start_s", "end_s", "phone"]),
            speakers: BTreeSet::from_iter(utterances.iter().map(|own| &own.speaker)).len(),
            notation,
        };
        let (mut notes, mut unread, mut spoken) = (Notes::default(), None, 0);
        for utterance in utterances {
            let phones = utterance
                .phones
                .iter()
                .map(|own| (own, &labels[own.label.as_str()]));
            let phones: Vec<Phone> = phones.filter(|own| !own.1.is_pause()).collect();
            spoken += phones.len();
            for (interval, _) in phones.iter().filter(|own| own.1.is_unread) {
                notes.add(
                    "label(s) cannot be read, and became <unk> or spn",
                    utterance,
                    interval,
                );
                unread.get_or_insert((0, utterance, *interval)).0 += 1;
            }
            tables.add_segments(utterance, &phones, out);
            let l1 = folder::first_language(&utterance.speaker).filter(|_| has_l1);
            for (position, (word, phones)) in by_word(utterance, phones, &mut notes)
                .into_iter()
                .enumerate()
            {
                let side = |side: fn(&Label) -> &str| {
                    Vec::from_iter(
                        phones
                            .iter()
                            .map(|own| side(own.1))
                            .filter(|own| !own.is_empty()),
                    )
                    .join(" ")
                };
                let canonical = match (lexicon, word) {
                    (Some(lexicon), Some(word)) => look_up(lexicon, &word.label, notation)
                        .unwrap_or_else(|| {
                            notes.add(
                                "word(s) are not in the lexicon, and will not be assessed",
                                utterance,
                                word,
                            );
                            "spn".to_owned()
                        }),
                    _ => side(|own| &own.canonical),
                };
                let times = phones.iter().flat_map(|(interval, label)| {
                    let Range { start, end } = interval.seconds;
                    label
                        .heard
                        .split_whitespace()
                        .map(move |_| format!("{start}-{end}"))
                });
                let cells = [
                    format!("{}.{position}", utterance.id),
                    utterance.speaker.clone(),
                    utterance.id.clone(),
                    word.map_or(String::new(), |own| own.label.clone()),
                    if canonical.is_empty() {
                        "spn".to_owned()
                    } else {
                        canonical
                    },
                    side(|own| &own.heard),
                    Vec::from_iter(times).join(" "),
                ];
                tables
                    .words
                    .row(cells.into_iter().chain(l1.map(String::from)));
            }
        }
        ensure!(spoken > 0, "the tiers of phones hold only pauses");
        if let Some((count, utterance, first)) = unread {
            ensure!(
                2 * count < spoken,
                "{}, line {}: `{:.60}` is not {notation}, nor are {count} of the {spoken} labels; check --notation and --phones-tier",
                utterance.file.display(),
                first.line,
                first.label
            );
        }
        notes.print();
        if !has_errors && lexicon.is_none() {
            note(
                "no label marks an error, so `canonical` equals `heard`; --look-up takes it from a lexicon",
            );
        }
        let missing = BTreeSet::from_iter(
            utterances
                .iter()
                .filter_map(|own| own.recording.as_ref().err()),
        );
        if let Some(first) = missing.first() {
            note(format_args!(
                "segments.csv names {} recording(s) that are not there, such as {}; pass --audio if they are elsewhere",
                missing.len(),
                first.display()
            ));
        }
        Ok(tables)
    }

    fn add_segments(&mut self, utterance: &Utterance, phones: &[Phone], out: &Path) {
        let (Ok(recording) | Err(recording)) = &utterance.recording;
        let file = folder::relative(recording, out);
        for (interval, label) in phones
            .iter()
            .filter(|own| !own.1.heard.is_empty() && !own.0.seconds.is_empty())
        {
            let Range { start, end } = interval.seconds;
            self.segments.row([
                &file,
                &utterance.speaker,
                &start.to_string(),
                &end.to_string(),
                &label.heard,
            ]);
        }
    }
}

/// Each word with its phones. Without a tier of words, the utterance is one.
fn by_word<'a>(
    utterance: &'a Utterance,
    phones: Vec<Phone<'a>>,
    notes: &mut Notes,
) -> Vec<(Option<&'a Interval>, Vec<Phone<'a>>)> {
    let Some(words) = &utterance.words else {
        return Vec::from_iter((!phones.is_empty()).then_some((None, phones)));
    };
    let mut words = Vec::from_iter(
        words
            .iter()
            .filter(|own| !labels::is_pause(&own.label))
            .map(|own| (own, Vec::new())),
    );
    for (interval, label) in phones {
        let middle = interval.seconds.start.midpoint(interval.seconds.end);
        let distance = |&at: &usize| {
            (words[at].0.seconds.start - middle).max(middle - words[at].0.seconds.end)
        };
        let next = words.partition_point(|own| own.0.seconds.end <= middle);
        let nearest = (next.saturating_sub(1)..words.len().min(next + 1))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        // Annotators put an added or a missing sound in the pause beside its word.
        match nearest.filter(|at| distance(at) <= 0.0 || label.is_error) {
            Some(at) => words[at].1.push((interval, label)),
            None => notes.add(
                "phone(s) lie in no word, and are only in segments.csv",
                utterance,
                interval,
            ),
        }
    }
    for (word, _) in words.iter().filter(|own| own.1.is_empty()) {
        notes.add("word(s) have no phones, and are left out", utterance, word);
    }
    words
        .into_iter()
        .filter(|own| !own.1.is_empty())
        .map(|(word, phones)| (Some(word), phones))
        .collect()
}

/// The accepted pronunciations of a label, as a cell. Of several words, each has its first.
fn look_up(lexicon: &Lexicon, label: &str, notation: Notation) -> Option<String> {
    let render = |said: &phono_rules::Pronunciation| notation.render(said).ok();
    let words = lexicon.prompt(label);
    let (cells, between): (Option<Vec<_>>, _) = match &words[..] {
        [word] => (word.accepted.iter().map(render).collect(), " | "),
        _ => (
            words
                .iter()
                .map(|own| render(own.accepted.first()?))
                .collect(),
            " ",
        ),
    };
    Some(cells?.join(between)).filter(|own| !own.is_empty())
}
