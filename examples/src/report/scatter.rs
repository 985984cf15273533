//! Scatter plots.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{Chart, GRID, PALETTE, axis, font, label, tick};

/// Of more points than this, an evenly spaced sample is drawn.
const MAX_POINTS: usize = 3000;

/// More points than this are drawn small and translucent, unless they have a name.
const CROWD: usize = 200;

const WIDTH: i32 = 470;
const LINE_PIXELS: i32 = 11;

/// One point.
#[derive(Debug, Clone)]
pub struct Point {
    at: (f64, f64),
    name: Option<String>,
    colour: usize,
}

impl Point {
    /// A point without a label.
    pub fn new(x: f64, y: f64) -> Self {
        Self {
            at: (x, y),
            name: None,
            colour: 0,
        }
    }

    /// Writes a name beside the point, if the earlier names leave room.
    pub fn labelled(self, name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// Uses this colour of the [`PALETTE`].
    pub fn coloured(self, index: usize) -> Self {
        Self {
            colour: index % PALETTE.len(),
            ..self
        }
    }
}

/// A scatter plot, half a page wide.
#[derive(Debug, Clone, Default)]
pub struct Scatter<'a> {
    /// What the horizontal axis shows.
    pub x_title: &'a str,
    /// What the vertical axis shows.
    pub y_title: &'a str,
    /// Whether to give both axes one range and draw the line y = x.
    pub diagonal: bool,
    /// What each colour of the [`PALETTE`] means, in order. An empty name is left out.
    pub legend: &'a [&'a str],
}

impl Scatter<'_> {
    /// Draws the points.
    pub fn draw(&self, points: &[Point]) -> Result<Chart> {
        let xs = points.iter().map(|point| point.at.0);
        let ys = points.iter().map(|point| point.at.1);
        let (x_axis, y_axis) = if self.diagonal {
            let both = axis(xs.chain(ys));
            (both.clone(), both)
        } else {
            (axis(xs), axis(ys))
        };
        Chart::draw((WIDTH as u32, 400), |canvas| {
            let mut plot = ChartBuilder::on(canvas)
                .margin(10)
                .margin_top(24)
                .x_label_area_size(42)
                .y_label_area_size(56)
                .build_cartesian_2d(x_axis.clone(), y_axis)?;
            plot.configure_mesh()
                .max_light_lines(0)
                .bold_line_style(GRID)
                .x_labels(7)
                .y_labels(7)
                .x_label_formatter(&tick)
                .y_label_formatter(&tick)
                .label_style(font(HPos::Center))
                .x_desc(self.x_title)
                .y_desc(self.y_title)
                .draw()?;
            let area = plot.plotting_area();
            if self.diagonal {
                area.draw(&PathElement::new(
                    [(x_axis.start, x_axis.start), (x_axis.end, x_axis.end)],
                    BLACK.mix(0.4),
                ))?;
            }
            let mut taken = Vec::new();
            for point in points
                .iter()
                .step_by(points.len().div_ceil(MAX_POINTS).max(1))
            {
                let is_small = points.len() > CROWD && point.name.is_none();
                let (radius, opacity) = if is_small { (2, 0.4) } else { (4, 0.85) };
                area.draw(&Circle::new(
                    point.at,
                    radius,
                    PALETTE[point.colour].mix(opacity).filled(),
                ))?;
                if let Some(name) = &point.name {
                    let name = label(name);
                    if let Some(start) =
                        place_label(&name, plot.backend_coord(&point.at), &mut taken)
                    {
                        canvas.draw_text(&name, &font(HPos::Left), start)?;
                    }
                }
            }
            let mut left = 70;
            let entries = self.legend.iter().zip(PALETTE);
            for (name, colour) in entries.filter(|(name, _)| !name.is_empty()) {
                canvas.draw(&Circle::new((left, 10), 4, colour.filled()))?;
                canvas.draw_text(&label(name), &font(HPos::Left), (left + 8, 10))?;
                left += 26 + 7 * label(name).chars().count() as i32;
            }
            Ok(())
        })
    }
}

/// Where a name starts so that it stays on the canvas and covers none of those already placed,
/// which are kept as (left, right, middle).
fn place_label(
    name: &str,
    (x, y): (i32, i32),
    taken: &mut Vec<(i32, i32, i32)>,
) -> Option<(i32, i32)> {
    let width = 7 * name.chars().count() as i32;
    let centred = x - width / 2;
    let places = [
        (x + 6, y),
        (x - 6 - width, y),
        (centred, y - LINE_PIXELS),
        (centred, y + LINE_PIXELS),
    ];
    let is_free = |&(left, middle): &(i32, i32)| {
        let covers = |other: &(i32, i32, i32)| {
            left < other.1 && other.0 < left + width && (middle - other.2).abs() < LINE_PIXELS
        };
        left >= 0 && left + width <= WIDTH && !taken.iter().any(covers)
    };
    let (left, middle) = places.into_iter().find(is_free)?;
    taken.push((left, left + width, middle));
    Some((left, middle))
}
