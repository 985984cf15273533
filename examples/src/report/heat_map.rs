//! Heat maps.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{Chart, GRID, extent, font, label, label_width};

const KEY_STEPS: i32 = 20;
const KEY_STEP_PIXELS: i32 = 6;

/// A grid of cells, darker where the value is greater, with a key to the colours.
#[derive(Debug, Clone)]
pub struct HeatMap<'a> {
    /// The rows' names, from top to bottom.
    pub rows: &'a [String],
    /// The columns' names, from left to right.
    pub columns: &'a [String],
    /// What the rows are.
    pub row_title: &'a str,
    /// What the columns are.
    pub column_title: &'a str,
    /// If given, each cell also shows its value with this many decimals.
    pub decimals: Option<usize>,
}

impl HeatMap<'_> {
    /// Draws `value(row, column)`. A cell without a value is left white.
    pub fn draw(&self, value: impl Fn(usize, usize) -> Option<f64>) -> Result<Chart> {
        let (rows, columns) = (self.rows.len(), self.columns.len());
        let cells: Vec<(usize, usize, f64)> = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| (row, column)))
            .filter_map(|(row, column)| Some((row, column, value(row, column)?)))
            .collect();
        let (low, high) = extent(cells.iter().map(|cell| cell.2));
        let side = (900 / columns.max(1)).clamp(12, if columns > 8 { 28 } else { 56 }) as i32;
        let column_labels = label_width(self.columns.iter().map(String::as_str)) as i32;
        let upright = column_labels <= side + 8;
        let left = 22 + label_width(self.rows.iter().map(String::as_str)) as i32;
        let top = 22 + if upright { 20 } else { column_labels };
        let corner =
            |row: usize, column: usize| (left + side * column as i32, top + side * row as i32);
        let (right, bottom) = corner(rows, columns);
        let size = (right.max(left + 230) as u32 + 10, bottom as u32 + 36);

        Chart::draw(size, |canvas| {
            let turned = |anchor| font(anchor).transform(FontTransform::Rotate270);
            canvas.draw_text(
                self.column_title,
                &font(HPos::Center),
                ((left + right) / 2, 10),
            )?;
            canvas.draw_text(
                self.row_title,
                &turned(HPos::Center),
                (10, (top + bottom) / 2),
            )?;
            for (row, name) in self.rows.iter().enumerate() {
                canvas.draw_text(
                    &label(name),
                    &font(HPos::Right),
                    (left - 5, corner(row, 0).1 + side / 2),
                )?;
            }
            for (column, name) in self.columns.iter().enumerate() {
                let (style, gap) = if upright {
                    (font(HPos::Center), 10)
                } else {
                    (turned(HPos::Left), 5)
                };
                canvas.draw_text(
                    &label(name),
                    &style,
                    (corner(0, column).0 + side / 2, top - gap),
                )?;
            }
            canvas.draw(&Rectangle::new([(left, top), (right, bottom)], GRID))?;
            for &(row, column, value) in &cells {
                let depth = if high > low {
                    (value - low) / (high - low)
                } else {
                    0.5
                };
                let (x, y) = corner(row, column);
                canvas.draw(&Rectangle::new(
                    [(x, y), (x + side - 1, y + side - 1)],
                    shade(depth).filled(),
                ))?;
                if let Some(places) = self.decimals {
                    let ink = font(HPos::Center).color(if depth > 0.55 { &WHITE } else { &BLACK });
                    canvas.draw_text(
                        &format!("{value:.places$}"),
                        &ink,
                        (x + side / 2, y + side / 2),
                    )?;
                }
            }

            let places = self.decimals.unwrap_or(2);
            let (key_x, key_y) = (left + 40, bottom + 20);
            for step in 0..KEY_STEPS {
                let x = key_x + step * KEY_STEP_PIXELS;
                let colour = shade(f64::from(step) / f64::from(KEY_STEPS - 1));
                canvas.draw(&Rectangle::new(
                    [(x, key_y - 6), (x + KEY_STEP_PIXELS, key_y + 6)],
                    colour.filled(),
                ))?;
            }
            let key_end = key_x + KEY_STEPS * KEY_STEP_PIXELS;
            canvas.draw_text(
                &format!("{low:.places$}"),
                &font(HPos::Right),
                (key_x - 5, key_y),
            )?;
            canvas.draw_text(
                &format!("{high:.places$}"),
                &font(HPos::Left),
                (key_end + 5, key_y),
            )?;
            Ok(())
        })
    }
}

/// From pale blue at 0 to dark blue at 1.
fn shade(depth: f64) -> RGBColor {
    let blend = |pale: f64, dark: f64| (pale + depth * (dark - pale)) as u8;
    RGBColor(blend(240.0, 8.0), blend(246.0, 60.0), blend(252.0, 125.0))
}
