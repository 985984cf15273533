//! The report page: a heat map, dendrograms and each phone's neighbours.

use anyhow::Result;
use perceptual_distance::{Dendrogram, Linkage};
use phono_rules::Phone;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Outcome, classes, name, neighbours};
use crate::report::{Chart, HeatMap, PALETTE, Report, font};

/// The height of one phone's row in a dendrogram, in pixels.
const ROW: u32 = 20;

pub(super) fn page(outcome: &Outcome) -> Result<Report> {
    let table = &outcome.table;
    let mut trees = Vec::new();
    for (title, phones) in classes(table) {
        trees.push((title, Dendrogram::new(table, phones, Linkage::Average)?));
    }
    let leaves: Vec<Phone> = trees.iter().flat_map(|(_, tree)| tree.leaves()).collect();
    let mut order = table.phones().to_vec();
    order.sort_by_cached_key(|phone| {
        (
            !phone.is_vowel(),
            leaves.iter().position(|leaf| leaf == phone),
        )
    });
    let names = Vec::from_iter(order.iter().copied().map(name));

    let mut report = Report::new("Perceptual distances");
    report.text(&outcome.source);
    let heat_map = HeatMap {
        rows: &names,
        columns: &names,
        row_title: "phone",
        column_title: "phone",
        decimals: None,
    };
    report.section("Distances").chart(
        heat_map.draw(|row, column| table.get(order[row], order[column]))?,
        "Pale cells are phones that sound alike. Phones are in the order of the dendrograms.",
    );
    if !table.has_gap_costs() {
        report.text("The paper's method scales vowels and consonants apart, and has no distance between them.");
    }
    report.section("Clusters");
    for (title, tree) in &trees {
        report.chart(
            dendrogram(tree)?,
            &format!("{title}, joined by average linkage."),
        );
    }
    report
        .section("Nearest neighbours")
        .text("APD is the average distance from a vowel to the other vowels, or from a consonant to the other consonants.")
        .table(&neighbours(outcome));
    Ok(report)
}

/// Draws the phones from top to bottom, with the tree growing to the right.
fn dendrogram(tree: &Dendrogram) -> Result<Chart> {
    let leaves = tree.leaves();
    let top = leaves.len() as f64;
    let level =
        |phone: &Phone| top - 0.5 - leaves.iter().take_while(|&leaf| leaf != phone).count() as f64;
    let highest = tree.merges().last().map_or(1.0, |merge| merge.height);
    Chart::draw((470, 70 + ROW * leaves.len() as u32), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .margin_left(56)
            .x_label_area_size(48)
            .build_cartesian_2d(0.0..1.05 * highest, 0.0..top)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(6)
            .x_desc("distance")
            .label_style(("sans-serif", 15))
            .draw()?;
        for phone in &leaves {
            let (x, y) = chart.backend_coord(&(0.0, level(phone)));
            canvas.draw_text(&name(*phone), &font(HPos::Right), (x - 6, y))?;
        }
        let mut nodes = Vec::from_iter(tree.phones().iter().map(|phone| (0.0, level(phone))));
        for merge in tree.merges() {
            let (a, b, x) = (nodes[merge.left], nodes[merge.right], merge.height);
            chart.draw_series([PathElement::new(
                [a, (x, a.1), (x, b.1), b],
                PALETTE[0].stroke_width(2),
            )])?;
            nodes.push((x, (a.1 + b.1) / 2.0));
        }
        Ok(())
    })
}
