//! The ratings: from a file, or simulated.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use kappa_agreement::{MAX_CATEGORIES, Ratings, RatingsBuilder, Scale};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Args;
use crate::program::note;
use crate::ratings::{NAME_THE_RATERS, RaterOptions, RatingColumns, WideTable, long_rows};
use crate::table::Table;

/// The ratings, and what to call them.
pub fn read(args: &Args, columns: &RatingColumns) -> Result<(String, Ratings)> {
    let table = args.ratings.as_ref().map(Table::read).transpose()?;
    let scale = match (&args.scale, &table) {
        (Some(scale), _) => scale.clone(),
        (None, Some(table)) if args.nominal => categories_in(table, columns, &args.layout)?,
        (None, _) => Scale::integers(1, 4)?,
    };
    let scale = match args.nominal {
        true => scale.to_nominal()?,
        false => scale,
    };
    let Some(table) = table else {
        return Ok(("A simulated study".into(), simulate(&scale)?));
    };
    let ratings = args.layout.read(&table, &scale, columns, None)?;
    Ok((table.name().into(), ratings))
}

/// The labels that a table holds. `Cat` is `cat`, and `3.0` is `3`.
fn categories_in(table: &Table, columns: &RatingColumns, layout: &RaterOptions) -> Result<Scale> {
    let (mut rows, labels) = if layout.is_wide() {
        let wide = WideTable::new(table, columns, layout)?;
        (wide.rows, wide.raters)
    } else {
        let mut rows = long_rows(table, columns)?;
        let label = rows.column(&columns.label)?;
        (rows, vec![(label, String::new())])
    };
    let takes_all = layout.takes_all();
    let mut spellings = vec![BTreeSet::new(); labels.len()];
    while let Some(row) = rows.next_row()? {
        for (&(column, _), seen) in labels.iter().zip(&mut spellings) {
            if !row.is_missing(column) && !seen.contains(&*row.name(column)) {
                seen.insert(row.name(column).into_owned());
            }
            if seen.len() > MAX_CATEGORIES {
                let mut cause = format!("there are more than {MAX_CATEGORIES} different labels");
                if takes_all {
                    cause += &format!("; if it is no rater's, {NAME_THE_RATERS}");
                }
                return Err(row.error_in(column, cause));
            }
        }
    }
    // Each label's last spelling in the alphabet, and the columns that have it.
    let mut found: BTreeMap<String, (&str, BTreeSet<usize>)> = BTreeMap::new();
    let number = |name: &str| name.replace(',', ".").parse::<f64>().ok();
    let are_numbers = spellings
        .iter()
        .flatten()
        .all(|name| number(name).is_some());
    let key = |name: &str| match number(name).filter(|_| are_numbers) {
        Some(number) => number.to_string(),
        None => name.to_lowercase(),
    };
    for (place, seen) in spellings.iter().enumerate() {
        for name in seen {
            let (spelling, places) = found.entry(key(name)).or_default();
            *spelling = name.as_str().max(spelling);
            places.insert(place);
        }
    }
    for ((_, rater), seen) in labels.iter().zip(&spellings) {
        let is_shared = |name: &String| found[&key(name)].1.len() > 1;
        if takes_all && labels.len() > 1 && !seen.is_empty() && !seen.iter().any(is_shared) {
            bail!(
                "{}: column `{rater}` shares no label with another; {NAME_THE_RATERS}, or declare the labels with --scale",
                table.name()
            );
        }
    }
    let names: Vec<&str> = (found.iter())
        .map(|(key, (spelling, _))| if are_numbers { key } else { *spelling })
        .collect();
    match names[..] {
        [] => bail!("{} holds no ratings", table.name()),
        [only] => bail!(
            "{} has no label but `{only}`; declare the others with --scale",
            table.name()
        ),
        _ => note(format_args!(
            "the labels in {} are {:.400}",
            table.name(),
            names.join(", ")
        )),
    }
    Ok(Scale::nominal(names)?)
}

/// Each simulated rater's name, share of the items, bias and noise, the last two on a scale from 0
/// to 1.
const RATERS: [(&str, f64, f64, f64); 9] = [
    ("careful-1", 0.7, 0.0, 0.15),
    ("careful-2", 0.6, 0.0, 0.2),
    ("careful-3", 0.5, 0.0, 0.2),
    ("hurried-1", 0.5, 0.0, 0.45),
    ("hurried-2", 0.4, 0.0, 0.55),
    ("harsh", 0.5, 0.2, 0.2),
    ("lenient", 0.5, -0.2, 0.2),
    ("newcomer", 0.03, 0.0, 0.2),
    ("guesser", 1.0, 0.0, f64::INFINITY),
];

fn simulate(scale: &Scale) -> Result<Ratings> {
    let (mut random, mut builder) = (Pcg64::seed_from_u64(1), RatingsBuilder::new(scale));
    let (low, high) = match *scale == Scale::continuous() {
        true => (0.0, 100.0),
        false => scale.bounds(),
    };
    let value = |place: f64| {
        let (place, grades) = (place.clamp(0.0, 0.999), scale.values());
        let grade = grades.get((place * grades.len() as f64) as usize);
        grade.copied().unwrap_or(low + place * (high - low))
    };
    for number in 1..=200 {
        let (item, truth) = (format!("word-{number:03}"), random.random::<f64>().powi(2));
        for (rater, share, bias, noise) in RATERS {
            let error = random.random::<f64>() - random.random::<f64>();
            let place = match noise.is_infinite() {
                true => random.random(),
                false => truth + bias + noise * error,
            };
            if random.random_bool(share) {
                builder.push_value(&item, rater, value(place))?;
            }
        }
        if random.random_bool(0.3) {
            let agreed = value(random.random());
            for rater in ["copier-1", "copier-2", "copier-3"] {
                builder.push_value(&item, rater, agreed)?;
            }
        }
    }
    Ok(builder.build()?)
}
