//! The `align` program.

mod listing;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{ArgGroup, Parser};
use phono_rules::{Comparer, RuleCounts, WordContext};

use crate::options::{NotationOptions, PolicyOption};
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::{self, LexiconOptions, PromptOptions};
use crate::save;
use crate::table::{Table, read_text};
use crate::words::{WordRow, WordRows};
use listing::Listing;

/// Worked examples from the two papers, and a native speaker's *water*.
const BUILT_IN: &str = "item,canonical,heard
aching,ey k ih ng,ae ch ih ng
salient,s ey l iy ax n t,s ae l ax n t
rater,r ey t er,r iy t ax
north,n ao r th,l ao f
bad,b ae d,b ae t ah
water,W AO1 T ER0,w ao dx axr
";

/// Aligns what was heard with what should have been said, and names each error as a rule.
///
/// Without arguments it aligns a few built-in examples. A row that cannot be read is reported, the
/// others are still aligned, and the exit status is 1.
#[derive(Debug, Parser)]
#[command(name = "align", group = ArgGroup::new("lookup").args(["text", "variants"]))]
#[command(mut_arg("lexicon", |own| own.requires("lookup")))]
#[command(group = ArgGroup::new("changes").args(["add_words", "pronounce"]).multiple(true).requires("text"))]
pub struct Args {
    /// A table with the columns `canonical` and `heard`, and optionally `item` and `word`
    #[arg(value_name = "WORDS.csv", conflicts_with_all = ["heard", "canonical", "text"])]
    words: Option<PathBuf>,
    #[command(flatten)]
    single: PromptOptions,
    #[command(flatten)]
    lexicon: LexiconOptions,
    #[command(flatten)]
    notations: NotationOptions,
    #[command(flatten)]
    policy: PolicyOption,
    /// Also list each rule with the rate at which it applies in its context
    #[arg(long, conflicts_with = "prompt")]
    rates: bool,
    /// Learn rules from the table, and print the lexicon with up to N mispronunciations of each
    /// word as Kaldi's lexiconp.txt, in its own spellings and phones
    #[arg(long, value_name = "N", requires = "lexicon", conflicts_with_all = ["prompt", "rates", "json"])]
    variants: Option<usize>,
    /// Write the variants for OpenFst instead: PREFIX.fst.txt, PREFIX.phones.txt and PREFIX.words.txt
    #[arg(long, value_name = "PREFIX", requires = "variants")]
    openfst: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<ExitCode> {
    let comparer = args.policy.comparer();
    if let Some(limit) = args.variants {
        return print_network(args, &comparer, limit, out).map(|()| ExitCode::SUCCESS);
    }
    let mut listing = Listing::new(comparer.policy(), args.json);
    match (&args.single.canonical, &args.single.text) {
        (Some(_), _) => {
            let item = args.single.item();
            if let Err(error) = align_word(args, &comparer, item, &mut listing) {
                listing.bad_row(item, &error)?;
            }
        }
        (_, Some(text)) => {
            let heard = args.single.heard(args.notations)?;
            listing.utterance(
                &comparer.compare_utterance(text, &args.lexicon.read(args.notations)?, &heard)?,
                &heard,
            )?;
        }
        _ => align_table(args, &comparer, &mut listing)?,
    }
    listing.finish(out)
}

fn align_word(args: &Args, comparer: &Comparer, item: &str, listing: &mut Listing) -> Result<()> {
    let accepted = args.single.accepted(args.notations)?;
    let heard = args.single.heard(args.notations)?;
    let comparison = comparer.compare_in(
        &accepted,
        &heard,
        args.single
            .word
            .as_deref()
            .map(WordContext::from)
            .unwrap_or_default(),
    )?;
    listing.word(item, &accepted, &heard, &comparison, None)
}

fn align_table(args: &Args, comparer: &Comparer, listing: &mut Listing) -> Result<()> {
    let table = read_table(args)?;
    let lines = table.line_count();
    let mut rows = WordRows::new(&table, args.notations, &[])?;
    let progress = Progress::new("aligning");
    let mut counts = RuleCounts::new();
    while let Some(row) = rows.next_or_bad() {
        match row.as_ref().map(|word| (word, compare(comparer, word))) {
            Ok((word, Ok(comparison))) => {
                progress.set(word.row.line(), lines);
                listing.word(&word.item, &word.canonical, &word.heard, &comparison, None)?;
                if args.rates {
                    counts.add(&word.canonical, &comparison)?;
                }
            }
            Ok((word, Err(error))) => listing.bad_row(&word.item, &error)?,
            Err(bad) => listing.bad_row(&bad.item, &bad.error)?,
        }
    }
    if args.rates {
        listing.rates(counts.rates());
    }
    Ok(())
}

fn print_network(
    args: &Args,
    comparer: &Comparer,
    limit: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let path = args
        .lexicon
        .lexicon
        .as_ref()
        .context("--variants needs --lexicon")?;
    let (table, dictionary) = (read_table(args)?, read_text(path)?);
    prompt::parse_lexicon(path, &dictionary, args.notations, true)?;
    let mut rows = WordRows::new(&table, args.notations, &[])?;
    let mut counts = RuleCounts::new();
    while let Some(word) = rows.next_word()? {
        counts.add(&word.canonical, &compare(comparer, &word)?)?;
    }
    let network =
        counts
            .generalise()
            .extend_dictionary(&dictionary, args.notations.canonical(), limit)?;
    let Some(prefix) = &args.openfst else {
        return Ok(out.write_all(network.to_lexiconp().as_bytes())?);
    };
    let texts = network.to_openfst();
    let files = [
        (".fst.txt", texts.fst),
        (".phones.txt", texts.input_symbols),
        (".words.txt", texts.output_symbols),
    ];
    let files = files.map(|(ending, text)| {
        let mut path = prefix.clone().into_os_string();
        path.push(ending);
        (PathBuf::from(path), text)
    });
    for (path, _) in &files {
        save::check_target(path, args.words.iter().chain(args.lexicon.files()))?;
    }
    for (path, text) in &files {
        save::write_file(path, text)?;
        writeln!(out, "wrote {}", path.display())?;
    }
    Ok(())
}

fn compare(comparer: &Comparer, word: &WordRow<'_>) -> Result<phono_rules::Comparison> {
    let compared = comparer.compare_in(&word.canonical, &word.heard, word.context());
    compared.map_err(|error| word.row.error(error))
}

fn read_table(args: &Args) -> Result<Table> {
    args.words.as_ref().map_or_else(
        || {
            note("no table was given, so these are built-in, made-up examples");
            Ok(Table::from_text("the built-in examples", BUILT_IN))
        },
        Table::read,
    )
}
