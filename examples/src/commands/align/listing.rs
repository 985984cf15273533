//! What `align` prints: a table, or JSON.

use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use anyhow::Result;
use phono_rules::{
    Comparison, Leniency, Policy, PromptWord, Pronunciation, Reading, Rule, RuleRate, Segment,
    Utterance,
};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::output::{TextTable, percent};

#[derive(Serialize)]
struct Aligned<'a> {
    item: &'a str,
    ops: &'a phono_rules::Alignment,
    rules: Vec<Rule>,
    forgiven: Vec<Excused>,
    accepted: usize,
    assessed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<Range<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ambiguous: Option<bool>,
}

#[derive(Serialize)]
struct Excused {
    rule: Rule,
    reason: Leniency,
}

/// The results so far. JSON is kept as text, which is far smaller than the comparisons.
pub(super) struct Listing {
    policy: Policy,
    words: Words,
    extra: Vec<phono_rules::ExtraSpeech>,
    rates: Option<Vec<RuleRate>>,
    failures: usize,
}

enum Words {
    Json(Vec<u8>),
    Table(TextTable),
}

impl Listing {
    pub(super) fn new(policy: Policy, json: bool) -> Self {
        let words = if json {
            Words::Json(Vec::new())
        } else {
            Words::Table(TextTable::new([
                "item",
                "canonical / heard",
                "ops",
                "errors",
            ]))
        };
        Self {
            policy,
            words,
            extra: Vec::new(),
            rates: None,
            failures: 0,
        }
    }

    pub(super) fn word(
        &mut self,
        item: &str,
        accepted: &[Pronunciation],
        heard: &[Segment],
        comparison: &Comparison,
        span: Option<Range<usize>>,
    ) -> Result<()> {
        // Only a word of a sentence has a span, and its item is its spelling.
        let ambiguous = span.as_ref().map(|_| {
            PromptWord {
                spelling: item,
                accepted: accepted.into(),
            }
            .is_ambiguous()
        });
        let table = match &mut self.words {
            Words::Table(table) => table,
            Words::Json(text) => {
                let forgiven = comparison.forgiven().iter().map(|own| Excused {
                    rule: own.edit.rule,
                    reason: own.reason,
                });
                let aligned = Aligned {
                    item,
                    ops: comparison.alignment(),
                    rules: comparison.rules().collect(),
                    forgiven: forgiven.collect(),
                    accepted: comparison.accepted(),
                    assessed: comparison.is_assessed(),
                    span,
                    ambiguous,
                };
                return push_json(text, &aligned);
            }
        };
        let [canonical, heard] = side_by_side(&accepted[comparison.accepted()], heard, comparison);
        let mut errors = comparison.rules().map(|rule| rule.to_string());
        let verdict = match (comparison.is_assessed(), ambiguous) {
            (false, _) => "not assessed",
            (true, Some(true)) => "none; ambiguous: either reading passes",
            (true, _) => "none",
        };
        let first = errors.next().unwrap_or(verdict.to_owned());
        table.row([
            item,
            &canonical,
            &comparison.alignment().to_string(),
            &first,
        ]);
        table.row(["", &heard, "", &errors.next().unwrap_or_default()]);
        for error in errors {
            table.row(["", "", "", &error]);
        }
        Ok(())
    }

    pub(super) fn bad_row(&mut self, item: &str, error: &anyhow::Error) -> Result<()> {
        self.failures += 1;
        let error = format!("{error:#}");
        match &mut self.words {
            Words::Json(text) => {
                push_json(text, &serde_json::json!({ "item": item, "error": error }))?
            }
            Words::Table(table) => {
                _ = table.row([item, "", "", &format!("cannot be read: {error}")])
            }
        }
        Ok(())
    }

    pub(super) fn utterance(&mut self, utterance: &Utterance, heard: &[Segment]) -> Result<()> {
        self.extra.clone_from(&utterance.extra);
        let show = |span: &Range<usize>| Pronunciation::from(&heard[span.clone()]).to_string();
        for position in 0..=utterance.words.len() {
            let extra = utterance
                .extra
                .iter()
                .find(|extra| extra.position == position);
            if let (Words::Table(table), Some(extra)) = (&mut self.words, extra) {
                table.row(["", &show(&extra.span), "", "extra speech"]);
            }
            let Some(word) = utterance.words.get(position) else {
                break;
            };
            let (item, span) = (&word.spelling, word.span.clone());
            let (status, remark) = match &word.reading {
                Reading::Said(comparison) => {
                    self.word(
                        item,
                        &word.accepted,
                        &heard[span.clone()],
                        comparison,
                        Some(span),
                    )?;
                    continue;
                }
                Reading::Skipped => ("skipped", "skipped"),
                Reading::Unknown => ("unknown", "not in the lexicon"),
            };
            match &mut self.words {
                Words::Json(text) => push_json(
                    text,
                    &serde_json::json!({ "item": item, "ops": "", "rules": [], "assessed": false, "status": status, "span": span }),
                )?,
                Words::Table(table) => _ = table.row([item, &show(&span), "", remark]),
            }
        }
        Ok(())
    }

    pub(super) fn rates(&mut self, rates: Vec<RuleRate>) {
        self.rates = Some(rates);
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> Result<ExitCode> {
        match &self.words {
            Words::Json(words) => {
                write!(out, r#"{{"policy":"{}","words":["#, self.policy)?;
                out.write_all(words)?;
                write!(out, r#"],"extra":{}"#, serde_json::to_string(&self.extra)?)?;
                if let Some(rates) = &self.rates {
                    write!(out, r#","rates":{}"#, serde_json::to_string(rates)?)?;
                }
                writeln!(out, "}}")?;
            }
            Words::Table(table) => {
                writeln!(
                    out,
                    "{table}\nComparison policy: {}. M is paired, D deleted and I inserted.",
                    self.policy
                )?;
                if let Some(rates) = &self.rates {
                    write!(out, "\n{}", rate_table(rates))?;
                }
            }
        }
        if self.failures == 0 {
            return Ok(ExitCode::SUCCESS);
        }
        crate::program::note(format_args!(
            "rows that could not be read: {}",
            self.failures
        ));
        Ok(ExitCode::FAILURE)
    }
}

fn push_json(list: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    if !list.is_empty() {
        list.push(b',');
    }
    Ok(serde_json::to_writer(list, value)?)
}

/// The two strings with their columns lined up, and `-` in each gap.
fn side_by_side(canonical: &[Segment], heard: &[Segment], comparison: &Comparison) -> [String; 2] {
    let label = |segments: &[Segment], index: Option<usize>| {
        index.map_or("-".to_owned(), |index| segments[index].to_string())
    };
    let mut lines = [String::new(), String::new()];
    for column in comparison.alignment().columns() {
        let cells = [
            label(canonical, column.canonical_index()),
            label(heard, column.heard_index()),
        ];
        let width = cells[0].width().max(cells[1].width()) + 1;
        for (line, cell) in lines.iter_mut().zip(cells) {
            line.push_str(&cell);
            line.extend(std::iter::repeat_n(' ', width - cell.width()));
        }
    }
    lines
}

fn rate_table(rates: &[RuleRate]) -> TextTable {
    let mut table = TextTable::new(["rule", "count", "opportunities", "rate"]);
    for own in rates {
        table.row([
            own.rule.to_string(),
            own.count.to_string(),
            own.opportunities.to_string(),
            percent(own.rate),
        ]);
    }
    table
}
