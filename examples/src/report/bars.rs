//! Horizontal bar charts.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{Chart, GRID, PALETTE, axis, font, label, label_width, tick};

const BAR_PIXELS: u32 = 22;

/// One bar.
#[derive(Debug, Clone)]
pub struct Bar {
    name: String,
    value: f64,
    interval: Option<(f64, f64)>,
    colour: usize,
}

impl Bar {
    /// A bar from zero to `value`.
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self {
            name: name.into(),
            value,
            interval: None,
            colour: 0,
        }
    }

    /// Adds a whisker from the low to the high end.
    pub fn with_interval(self, interval: impl Into<Option<(f64, f64)>>) -> Self {
        Self {
            interval: interval.into(),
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

/// Draws bars from top to bottom, half a page wide.
pub fn bar_chart(bars: &[Bar], axis_title: &str) -> Result<Chart> {
    let ends = bars.iter().flat_map(|bar| {
        let (low, high) = bar.interval.unwrap_or_default();
        [0.0, bar.value, low, high]
    });
    let mut values = axis(ends.clone());
    if ends.into_iter().all(|end| end >= 0.0) {
        values.start = 0.0;
    }
    let rows = bars.len().max(1);
    Chart::draw((470, 62 + BAR_PIXELS * rows as u32), |canvas| {
        let mut plot = ChartBuilder::on(canvas)
            .margin(10)
            .margin_left(label_width(bars.iter().map(|bar| bar.name.as_str())))
            .x_label_area_size(42)
            .build_cartesian_2d(values.clone(), 0.0..rows as f64)?;
        plot.configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .x_labels(6)
            .x_label_formatter(&tick)
            .label_style(font(HPos::Center))
            .x_desc(axis_title)
            .draw()?;
        for (row, bar) in bars.iter().enumerate() {
            let y = (rows - row) as f64 - 0.5;
            let area = plot.plotting_area();
            area.draw(&Rectangle::new(
                [(0.0, y - 0.36), (bar.value, y + 0.36)],
                PALETTE[bar.colour].mix(0.8).filled(),
            ))?;
            if let Some((low, high)) = bar.interval {
                area.draw(&ErrorBar::new_horizontal(
                    y,
                    low,
                    bar.value,
                    high,
                    BLACK.filled(),
                    6,
                ))?;
            }
            let (left, middle) = plot.backend_coord(&(values.start, y));
            canvas.draw_text(&label(&bar.name), &font(HPos::Right), (left - 6, middle))?;
        }
        Ok(())
    })
}
