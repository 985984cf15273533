//! Reads a recogniser's best few readings of each word.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use gradation_models::{Heard, Word};
use phono_rules::{Pronunciation, Segment};
use rustc_hash::FxHashMap;

use crate::names::check_table;
use crate::options::NotationOptions;
use crate::program::note;
use crate::table::{Table, error_at};
use crate::words::read_heard;

/// What stands for probabilities that were all rounded to zero: nearly complete doubt.
const ROUNDED_AWAY: f64 = 1e-6;

/// A table with the columns `item`, `heard` and `probability`.
///
/// ```
/// use capt_examples::{hypotheses::Hypotheses, options::NotationOptions, table::Table};
/// use gradation_models::Word;
///
/// let table = Table::from_text("h.csv", "item,heard,probability\na,S IH N,0.6\na,TH IH N,0.2\n");
/// let mut hypotheses = Hypotheses::read(&table, NotationOptions::default())?;
/// let word = hypotheses.attach("a", Word::arpabet("TH IH N", "S IH N")?)?;
/// assert_eq!(word.heard().hypotheses().len(), 2);
/// hypotheses.finish()?;
/// # anyhow::Ok(())
/// ```
#[derive(Debug)]
pub struct Hypotheses {
    file: String,
    by_item: FxHashMap<Box<str>, Entry>,
    /// The phones of all the readings, end to end.
    phones: Vec<Segment>,
    /// How many words had no hypotheses, and the first of them.
    without: Option<(usize, String)>,
}

#[derive(Debug, Default)]
struct Entry {
    /// The line of the item's first hypothesis.
    line: usize,
    readings: Vec<(Range<usize>, f64)>,
    /// Why one of its rows cannot be read.
    fault: Option<String>,
    is_used: bool,
}

impl Hypotheses {
    /// Reads the table. An item's rows need not stand together. A bad cell fails only its own item,
    /// in [`attach`](Self::attach).
    pub fn read(table: &Table, notations: NotationOptions) -> Result<Self> {
        // Those of sentences may be named by utterance.
        let has = |name| table.rows(&[name, "heard", "probability"]).is_ok();
        let name = if !has("item") && has("utterance") {
            "utterance"
        } else {
            "item"
        };
        check_table(table.rows(&[name, "heard", "probability"])?, Some(name))?;
        let mut rows = table.rows(&[name, "heard", "probability"])?;
        let (item, heard, probability) = (
            rows.column(name)?,
            rows.column("heard")?,
            rows.column("probability")?,
        );
        let mut by_item: FxHashMap<Box<str>, Entry> = FxHashMap::default();
        let mut phones = Vec::new();
        while let Some(row) = rows.next_row()? {
            let id = row.id(item)?;
            let entry = match by_item.get_mut(&*id) {
                Some(entry) => entry,
                None => by_item.entry(id.into()).or_insert(Entry {
                    line: row.line(),
                    ..Entry::default()
                }),
            };
            let reading = || match row.number(probability)? {
                chance @ 0.0..=1.0 => Ok((read_heard(&row, heard, notations)?, chance)),
                other => Err(row.error_in(
                    probability,
                    format_args!("{other} is not a probability from 0 to 1"),
                )),
            };
            match reading() {
                Ok((heard, chance)) => {
                    entry
                        .readings
                        .push((phones.len()..phones.len() + heard.len(), chance));
                    phones.extend_from_slice(&heard);
                }
                Err(error) => _ = entry.fault.get_or_insert(error.to_string()),
            }
        }
        if by_item.is_empty() {
            bail!("{} holds no hypotheses", table.name());
        }
        Ok(Self {
            file: table.name().to_owned(),
            by_item,
            phones,
            without: None,
        })
    }

    /// Reads the file that `--hypotheses` names, if it names one.
    pub fn open(path: Option<&Path>, notations: NotationOptions) -> Result<Option<Self>> {
        path.map(|path| Self::read(&Table::read(path)?, notations))
            .transpose()
    }

    /// The word with its item's hypotheses in place of what was heard, or as it was if there are none.
    pub fn attach(&mut self, item: &str, word: Word) -> Result<Word> {
        match self.heard(item, word.heard().best())? {
            Some(heard) => word
                .with_heard(heard)
                .map_err(|error| self.error(item, error)),
            None => Ok(word),
        }
    }

    /// An item's hypotheses, if it has any. `best` stands in where their probabilities are all 0.
    pub fn heard(&mut self, item: &str, best: &Pronunciation) -> Result<Option<Heard>> {
        let Some(entry) = self.by_item.get_mut(item) else {
            self.without.get_or_insert_with(|| (0, item.to_owned())).0 += 1;
            return Ok(None);
        };
        entry.is_used = true;
        if let Some(fault) = &entry.fault {
            bail!("{fault}");
        }
        let heard = if entry.readings.iter().all(|reading| reading.1 == 0.0) {
            Heard::from_probabilities([(best.clone(), ROUNDED_AWAY)])
        } else {
            let reading =
                |(span, chance): &(Range<usize>, f64)| (self.phones[span.clone()].into(), *chance);
            Heard::from_probabilities(entry.readings.iter().map(reading))
        };
        heard.map(Some).map_err(|error| self.error(item, error))
    }

    fn error(&self, item: &str, cause: gradation_models::Error) -> anyhow::Error {
        error_at(
            &self.file,
            self.by_item[item].line,
            format_args!("item `{item:.60}`: {cause}"),
        )
    }

    /// Call this after the last word. Either file may cover only a part of the other, but where each
    /// has items that the other lacks, their ids probably differ by mistake.
    pub fn finish(self) -> Result<()> {
        let Some((count, first)) = self.without else {
            return Ok(());
        };
        let unused = self.by_item.iter().filter(|(_, entry)| !entry.is_used);
        if let Some((item, entry)) = unused.min_by_key(|(_, entry)| entry.line) {
            let cause = format!(
                "no word is named `{item:.60}`, and the word `{first:.60}` has no hypotheses; \
                 ids are text, so leading zeros count"
            );
            bail!(error_at(&self.file, entry.line, cause));
        }
        note(format_args!(
            "{}: {count} word(s), such as `{first:.60}`, have no hypotheses, and are taken as heard",
            self.file
        ));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attach(rows: &str, items: &[&str]) -> Result<Vec<Word>> {
        let table = Table::from_text("h.csv", format!("item,heard,probability\n{rows}"));
        let mut hypotheses = Hypotheses::read(&table, NotationOptions::default())?;
        let word = Word::arpabet("s ow", "s uw")?;
        let words = items
            .iter()
            .map(|item| hypotheses.attach(item, word.clone()))
            .collect::<Result<_>>()?;
        hypotheses.finish().map(|()| words)
    }

    #[test]
    fn missing_mass_is_doubt() {
        let words = attach("a,s ow,0.1\nb,s ow,0.0000\nc,s,1\na,,0.3\n", &["a", "b"]).unwrap();
        assert!(
            words[0].heard().best().is_empty() && (words[0].heard().doubt() - 0.6).abs() < 1e-12
        );
        assert!(words[1].heard().best().to_string() == "s uw" && words[1].heard().doubt() > 0.999);
    }

    #[test]
    fn bad_tables_are_refused_with_the_line() {
        for (rows, message) in [
            (
                "01,s ow,60\n",
                "line 2: column `probability`: 60 is not a probability",
            ),
            (
                "01,s ow,0.7\n01,s,0.7\n",
                "line 2: item `01`: the hypotheses' probabilities sum to 1.4",
            ),
            (
                "1,s ow,0.7\n",
                "line 2: no word is named `1`, and the word `01` has no hypotheses",
            ),
        ] {
            let error = attach(rows, &["01"]).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
